"""Corrects the result type of an instruction. That is never certain: an operand may be what is wrong."""

from collections.abc import Iterator
from contextlib import suppress

from spirv_ls.analysis.module import Module
from spirv_ls.ide.fixes.declaring import Declarations
from spirv_ls.ide.fixes.fix import Fix
from spirv_ls.ide.insertion import Edit
from spirv_ls.ide.places import operand_span
from spirv_ls.ide.results import result_of
from spirv_ls.model.types import Unknown
from spirv_ls.spec.opcodes import VARIABLES
from spirv_ls.syntax.statement import Finding, Statement, opcode_name
from spirv_ls.syntax.wording import quote

_OPERANDS_TRIED = 4
# The author chooses the result type of these, so a mismatch is more likely a mistake somewhere else.
_DECLARING = ("OpFunction", "OpFunctionParameter", *VARIABLES)


def result_type(module: Module, finding: Finding) -> Iterator[Fix]:
    statement, remedy = finding.statement, finding.remedy
    if statement.result_type is None or finding.word < statement.opcode_index:
        return
    if remedy and remedy.declaration:
        yield _change_to_pointer(module, statement, *remedy.declaration.split()[1:])
    elif remedy and remedy.word and finding.is_at("IdResultType"):
        yield _change(module, statement, remedy.word)
    elif not remedy:
        for name in _fitting(module, statement):
            yield _change(module, statement, name)


def settled_type(module: Module, finding: Finding) -> Iterator[Fix]:
    """For a result type that is not defined, such as the placeholder of a snippet."""
    statement = finding.statement
    if statement.op is None or not finding.is_at("IdResultType"):
        return
    result = result_of(module.facts, statement.op, _operands(statement))
    if result is not None and result.storage is not None:
        yield _change_to_pointer(module, statement, result.storage, result.type.name)
    else:
        for name in [result.type.name] if result else _fitting(module, statement):
            yield _change(module, statement, name)


def _operands(statement: Statement) -> tuple[str, ...]:
    """The words after the result type."""
    return statement.operands_from("IdResultType")[1:]


def _change_to_pointer(module: Module, statement: Statement, storage: str, pointee: str) -> Fix:
    declarations = Declarations(module)
    fix = _change(module, statement, declarations.pointer(storage, pointee))
    return fix._replace(edits=[*(declarations.edits(statement) or ()), *fix.edits])


def _change(module: Module, statement: Statement, name: str) -> Fix:
    edit = Edit(operand_span(module.source, statement, "IdResultType"), name)
    return Fix(f"Change the result type to {quote(name)}", [edit])


def _fitting(module: Module, statement: Statement) -> Iterator[str]:
    """The types of its operands, their components and Booleans, as far as the rules accept them as its result type."""
    for name in dict.fromkeys(_candidates(module, statement)):
        words = (statement.name, "=", opcode_name(statement), name, *_operands(statement))
        changed = Statement(words, statement.op, statement.name, statement.position, line_starts=statement.line_starts)
        definition = module.facts.definition(name)
        is_visible = definition is not None and definition.position < statement.position
        if name != statement.result_type and is_visible and not module.try_out(changed):
            yield name


def _candidates(module: Module, statement: Statement) -> Iterator[str]:
    facts = module.facts
    if opcode_name(statement) in _DECLARING:
        return
    found = [facts.type_of(word) for word in _operands(statement)[:_OPERANDS_TRIED] if word[0] == "%"]
    for operand in filter(None, found):
        yield operand.name
        with suppress(Unknown):
            yield operand.element.name if operand.is_vector or operand.is_matrix else operand.name
    if statement.op is not None and statement.op.category == "Relational_and_Logical" and any(found):
        for boolean in facts.statements("OpTypeBool"):
            yield boolean.name
            yield from (v.name for v in facts.statements("OpTypeVector") if v.operand("Component Type") == boolean.name)
