"""Prints a value with the debug printf of Vulkan's validation layers and RenderDoc."""

from spirv_ls.analysis.module import Module
from spirv_ls.ide.fixes.declaring import Declarations
from spirv_ls.ide.fixes.enabling import id_of_set, import_lines, objections
from spirv_ls.ide.fixes.fix import Fix
from spirv_ls.ide.insertion import fresh_name, insert_at, insert_lines
from spirv_ls.ide.navigation import id_at
from spirv_ls.ide.places import statement_ending
from spirv_ls.model.functions import block_around, function_around
from spirv_ls.model.pointers import pointee_of
from spirv_ls.model.types import Type
from spirv_ls.spec.opcodes import LINES, MERGES, TERMINATORS, VARIABLES
from spirv_ls.syntax.source import index_of
from spirv_ls.syntax.statement import Statement, opcode_name
from spirv_ls.syntax.wording import quote

_SET = "NonSemantic.DebugPrintf"
# Nothing else may come before these in a block.
_LEADING = ("OpPhi", *VARIABLES)
_AMONG_LEADING = (*_LEADING, *LINES, "OpExtInst")
# Storage that a plain load reads.
_READABLE = ("Function", "Private", "Input", "Output", "Uniform", "StorageBuffer", "PushConstant", "Workgroup")


def print_value(module: Module, line: int, column: int) -> Fix | None:
    """The value under the cursor, or else the line's result. For a pointer, what it points to after that line."""
    source, facts = module.source, module.facts
    if (statement := statement_ending(source, line)) is None or not facts.declares("Shader"):
        return None
    pointed = id_at(module, line, column)
    if pointed is not None and facts.type_of(pointed) is not None:
        name, statement = pointed, source.statement_at(line, column) or statement
    else:
        name = statement.name
    found, definition = facts.type_of(name), facts.definition(name)
    if found is None or definition is None:
        return None
    is_loaded = found.is_typed_pointer and found.storage in _READABLE
    printed = pointee_of(facts, found) if is_loaded else found
    specifier = _specifier(module, printed) if printed is not None else None
    # A phi's operand may not be defined on every path to the phi, so it is printed after its own definition.
    is_phi_operand = opcode_name(statement) == "OpPhi" and module.index.bound_before(definition.position) is not None
    gap = _gap_after(module, definition if is_phi_operand else statement)
    if printed is None or specifier is None or gap is None:
        return None
    declarations, stem = Declarations(module), name[1:]
    value = fresh_name(module, f"%value_{stem}") if is_loaded else name
    body = [f"{value} = OpLoad {printed.name} {name}"] if is_loaded else []
    # The rules know what else forbids a load: a mesh shader cannot read its outputs, for one.
    if body and objections(module, body[0], statement.position):
        return None
    void = declarations.find_or_add("%void", "OpTypeVoid")
    imported = id_of_set(module, _SET)
    lines = [] if imported else import_lines(module, imported := fresh_name(module, "%printf"), _SET)
    text = fresh_name(module, f"%format_{stem}")
    lines.append(f'{text} = OpString "{stem} = {specifier}"')
    body.append(f"{fresh_name(module, f'%print_{stem}')} = OpExtInst {void} {imported} DebugPrintf {text} {value}")
    edits = [*insert_lines(module, lines), *(declarations.edits() or ()), insert_at(source, gap, body)]
    what = f"what {quote(name)} points to" if is_loaded else quote(name)
    return Fix(f"Print {what} with debug printf", edits)


def _specifier(module: Module, found: Type) -> str | None:
    scalar = found.parts[0] if found.op == "OpTypeVector" and found.parts else found
    if not scalar.is_scalar or scalar.encoding or found.count not in (1, 2, 3, 4):
        return None
    # Without its own capability, a narrow type may only be stored and converted.
    capability = f"{'Int' if scalar.is_int else 'Float'}{scalar.width}"
    if 0 < scalar.width < 32 and not module.facts.has_capability(capability):
        return None
    letters = "f" if scalar.is_float else ("l" if scalar.width == 64 else "") + ("d" if scalar.is_signed else "u")
    return f"%{f'v{found.count}' if found.is_vector else ''}{letters}"


def _gap_after(module: Module, statement: Statement) -> int | None:
    """The first index after a statement where an instruction can go. For a terminator, the last one before it."""
    statements, function = module.source.statements, function_around(module, statement)
    if function is None or opcode_name(function.start) != "OpFunction":
        return None
    is_parameter = opcode_name(statement) == "OpFunctionParameter"
    if (block := function.entry if is_parameter else block_around(module, statement)) is None:
        return None
    at = index_of(module.source, block.label if is_parameter else statement)
    if opcode_name(statement) in TERMINATORS:
        return at - 1 if opcode_name(statements[at - 1]) in MERGES else at
    gap = at + 1
    for ahead in range(gap, len(statements)):
        opcode = opcode_name(statements[ahead])
        if opcode not in _AMONG_LEADING:
            break
        gap = ahead + 1 if opcode in _LEADING else gap
    return gap
