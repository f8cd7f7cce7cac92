"""Corrects the result type of an instruction. That is never certain: an operand may be what is wrong."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import Final

from spirv_ls.analysis.module import Module
from spirv_ls.ide.fixes.declaring import Declarations
from spirv_ls.ide.fixes.model import Fix, replace_word
from spirv_ls.ide.results import result_of
from spirv_ls.model.types import Unknown
from spirv_ls.spec.opcodes import VARIABLES
from spirv_ls.syntax.statement import Finding, Statement, opcode_name
from spirv_ls.syntax.wording import quote

_RESULT_TYPE: Final = 3
_OPERANDS_TRIED: Final = 4
# Their result type is a choice that the author made, and it is what they are compared with that may be wrong.
_DECLARING: Final = ("OpFunction", "OpFunctionParameter", *VARIABLES)


def result_type(module: Module, finding: Finding) -> Iterator[Fix]:
    statement, remedy = finding.statement, finding.remedy
    if statement.result_type is None or finding.word < _RESULT_TYPE - 1:
        return
    if remedy and remedy.declaration:
        yield _change_to_pointer(module, statement, *remedy.declaration.split()[1:])
    elif remedy and remedy.word and finding.word == _RESULT_TYPE:
        yield _change(module, statement, remedy.word)
    elif not remedy:
        for name in _fitting(module, statement):
            yield _change(module, statement, name)


def settled_type(module: Module, finding: Finding) -> Iterator[Fix]:
    """For a result type that is not defined, such as the placeholder of a snippet."""
    statement = finding.statement
    if statement.op is None or statement.result_type is None or finding.word != _RESULT_TYPE:
        return
    result = result_of(module.facts, statement.op, statement.words[_RESULT_TYPE + 1 :])
    if result is not None and result.storage is not None:
        yield _change_to_pointer(module, statement, result.storage, result.type.name)
    else:
        for name in [result.type.name] if result else _fitting(module, statement):
            yield _change(module, statement, name)


def _change_to_pointer(module: Module, statement: Statement, storage: str, pointee: str) -> Fix:
    declarations = Declarations(module)
    fix = _change(module, statement, declarations.pointer(storage, pointee))
    return fix._replace(edits=[*(declarations.edits(statement) or ()), *fix.edits])


def _change(module: Module, statement: Statement, name: str) -> Fix:
    edit = replace_word(module.source, statement, _RESULT_TYPE, name)
    return Fix(f"Change the result type to {quote(name)}", [edit])


def _fitting(module: Module, statement: Statement) -> Iterator[str]:
    """Of the types near to those of its operands, the ones with which the rules find nothing wrong."""
    for name in dict.fromkeys(_candidates(module, statement)):
        words = (*statement.words[:_RESULT_TYPE], name, *statement.words[_RESULT_TYPE + 1 :])
        changed = Statement(
            words, statement.op, statement.result, statement.position, line_starts=statement.line_starts
        )
        definition = module.facts.definition(name)
        is_visible = definition is not None and definition.position < statement.position
        if name != statement.result_type and is_visible and not module.try_out(changed):
            yield name


def _candidates(module: Module, statement: Statement) -> Iterator[str]:
    facts = module.facts
    if opcode_name(statement) in _DECLARING:
        return
    found = [facts.type_of(word) for word in statement.words[_RESULT_TYPE + 1 :][:_OPERANDS_TRIED] if word[0] == "%"]
    for operand in filter(None, found):
        yield operand.name
        with suppress(Unknown):
            yield operand.element.name if operand.is_vector or operand.is_matrix else operand.name
    if statement.op is not None and statement.op.category == "Relational_and_Logical" and any(found):
        for boolean in facts.statements("OpTypeBool"):
            yield boolean.words[0]
            yield from (v.words[0] for v in facts.statements("OpTypeVector") if v.words[3:4] == boolean.words[:1])
