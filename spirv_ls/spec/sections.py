"""The order of a module's parts."""

from enum import IntEnum, auto

from spirv_ls.spec.model import Opcode
from spirv_ls.spec.opcodes import EXTENDED_OPCODES, LINES, VARIABLES, makes_constant


class Section(IntEnum):
    CAPABILITIES = auto()
    EXTENSIONS = auto()
    IMPORTS = auto()
    MEMORY_MODEL = auto()
    SAMPLER_ADDRESSING = auto()
    ENTRY_POINTS = auto()
    EXECUTION_MODES = auto()
    SOURCES = auto()
    NAMES = auto()
    PROCESSES = auto()
    ALIAS_SCOPES = auto()
    ANNOTATIONS = auto()
    DECLARATIONS = auto()  # types, constants and global variables
    FUNCTIONS = auto()
    GRAPHS = auto()


_NAMED = {
    name: section
    for section, names in {
        Section.CAPABILITIES: "OpCapability OpConditionalCapabilityINTEL",
        Section.EXTENSIONS: "OpExtension OpConditionalExtensionINTEL",
        Section.IMPORTS: "OpExtInstImport",
        Section.MEMORY_MODEL: "OpMemoryModel",
        Section.SAMPLER_ADDRESSING: "OpSamplerImageAddressingModeNV",
        Section.ENTRY_POINTS: "OpEntryPoint OpConditionalEntryPointINTEL",
        Section.EXECUTION_MODES: "OpExecutionMode OpExecutionModeId",
        Section.SOURCES: "OpString OpSource OpSourceContinued OpSourceExtension",
        Section.NAMES: "OpName OpMemberName",
        Section.PROCESSES: "OpModuleProcessed",
        Section.ALIAS_SCOPES: "OpAliasDomainDeclINTEL OpAliasScopeDeclINTEL OpAliasScopeListDeclINTEL",
        Section.DECLARATIONS: "OpAsmTargetINTEL OpAsmINTEL OpGraphConstantARM",
        Section.GRAPHS: "OpGraphEntryPointARM OpGraphARM OpGraphInputARM OpGraphSetOutputARM OpGraphEndARM",
    }.items()
    for name in names.split()
}

# `section_of` gives FUNCTIONS for these, but they may stand among the declarations too: a variable unless its storage
# class is Function, and an extended instruction if its set is non-semantic or holds debug information.
ALSO_GLOBAL = frozenset({*VARIABLES, "OpUndef", "OpPoisonKHR", *LINES, *EXTENDED_OPCODES})

# Producers and validators disagree on where these go, so they are taken anywhere.
UNPLACED = frozenset({"OpConstantPipeStorage", *(name for name in _NAMED if _NAMED[name] is Section.ALIAS_SCOPES)})


def section_of(op: Opcode) -> Section:
    if op.name in _NAMED:
        return _NAMED[op.name]
    if op.category == "Annotation":
        return Section.ANNOTATIONS
    is_declaration = op.name.startswith("OpType") or makes_constant(op.name)
    return Section.DECLARATIONS if is_declaration else Section.FUNCTIONS
