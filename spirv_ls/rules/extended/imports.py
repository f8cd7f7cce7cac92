"""What holds for extended sets in general, and for the non-semantic ones."""

from spirv_ls.checking.context import Context
from spirv_ls.model.facts import Facts
from spirv_ls.model.imports import import_named, import_of
from spirv_ls.rules.extended.call_types import reject_types_and_functions
from spirv_ls.rules.extended.references import STRING, expect_reference, expect_void
from spirv_ls.rules.extended.reflection import CLSPV
from spirv_ls.rules.extended.sets import OTHER_SETS, Call, extended_rule
from spirv_ls.rules.framework.registry import rule
from spirv_ls.rules.quirks import Quirk
from spirv_ls.spec.opcodes import EXTENDED_OPCODES
from spirv_ls.syntax.instruction import Instruction
from spirv_ls.syntax.statement import Related, Remedy, Statement
from spirv_ls.syntax.wording import quote

_GRAPH_DEBUG_INFO = "NonSemantic.Graph.DebugInfo"
# The first and the last version of each set whose name ends in one. None means that any later version is accepted.
_VERSIONS = {
    "NonSemantic.Shader.DebugInfo": (100, None),
    CLSPV: (1, 7),
    _GRAPH_DEBUG_INFO: (1, 1),
    "Arm.ExperimentalMLOperations": (1, 1),
}


@rule("import-version", "OpExtInstImport")
def import_version(cx: Context, inst: Instruction) -> None:
    name, written = cx.statement.name, inst.written[0]
    imported = import_named(cx.facts, name)
    if imported is None or imported.family not in _VERSIONS or written.text == f'"{imported.family}"':
        return
    (first, last), version = _VERSIONS[imported.family], imported.version
    if version is None or version < first or version > (last or version):
        known = f"{first} or later" if last is None else f"from {first} to {last}" if last > first else first
        is_used = any(import_of(cx.facts, user) for user in cx.facts.users(name))
        with Quirk.IMPORT_VERSION(cx, imported.family, is_used):
            cx.error(written, f"`{imported.family}.` must end in its version: {known}")
    elif imported.family == _GRAPH_DEBUG_INFO and not cx.facts.has_extension("SPV_ARM_graph"):
        message = f"`{imported.family}` needs the extension `SPV_ARM_graph`"
        cx.error(written, message, code="missing-extension", remedy=Remedy(extensions=("SPV_ARM_graph",)))


@extended_rule("not-a-value", OTHER_SETS)
def operands_are_values(cx: Context, call: Call) -> None:
    if not call.imported.non_semantic and call.imported.family != "DebugInfo":
        reject_types_and_functions(cx, call.arguments)


@extended_rule("debug-operand", "NonSemantic.DebugPrintf")
def debug_printf(cx: Context, call: Call) -> None:
    expect_void(cx, call)
    if call.name == "DebugPrintf":
        expect_reference(cx, call, call.arguments[0], STRING)


@rule("forward-references", "OpExtInstWithForwardRefsKHR")
def forward_references(cx: Context, inst: Instruction) -> None:
    imported = import_named(cx.facts, inst.written[1].text)
    if imported is not None and not imported.non_semantic:
        message = f"`{inst.name}` is only for non-semantic sets, and {quote(imported.family)} is not one"
        cx.fail(inst.written[1], message, *cx.defined(inst.written[1]))
    definitions = [cx.facts.definition(operand.text) for operand in inst.written[3:] if operand.is_id]
    if all(found is not None and found.position < cx.statement.position for found in definitions):
        cx.error(None, f"`{inst.name}` must refer to an id that is defined later; write `OpExtInst` instead")


@rule("non-semantic-use", EXTENDED_OPCODES)
def result_is_unused(cx: Context, inst: Instruction) -> None:
    """A module must mean the same without its non-semantic instructions, so nothing else may use their results."""
    # A `void` result is already refused wherever it is used. Other results are rare, so their users can be walked.
    imported = import_named(cx.facts, inst.written[1].text)
    if imported is None or not imported.non_semantic or cx.result_type.is_void:
        return
    name = cx.statement.name
    defined = Related(cx.statement, 0, f"{quote(name)} is defined here")
    for user in cx.facts.users(name):
        if user.position > cx.statement.position and _is_semantic(cx.facts, user):
            message = f"{quote(name)} comes from a non-semantic instruction, so only other such instructions can use it"
            cx.error(Related(user, user.words.index(name), ""), message, defined)


def _is_semantic(facts: Facts, statement: Statement) -> bool:
    if statement.op is None or statement.op.name not in EXTENDED_OPCODES:
        return statement.op is not None
    imported = import_of(facts, statement)
    return imported is not None and not imported.non_semantic
