"""Gives numeric ids the names that spirv-dis would. Ids are numbered by position, so the binary is unchanged."""

from spirv_ls.analysis.module import Module
from spirv_ls.binary.spelling import spell_number
from spirv_ls.ide.insertion import Edit
from spirv_ls.ide.places import statement_ending
from spirv_ls.model.names import naming_statement
from spirv_ls.spec.model import Form
from spirv_ls.steps import Steps
from spirv_ls.syntax.header import header_end
from spirv_ls.syntax.id_names import NAMING, Namer, friendly_name, legal_name
from spirv_ls.syntax.instruction import Instruction
from spirv_ls.syntax.literals import parse_string
from spirv_ls.syntax.matcher import match
from spirv_ls.syntax.scanner import Span
from spirv_ls.syntax.statement import opcode_name, position_of

_MOST_DIGITS = 9


def is_numeric(name: str) -> bool:
    return name[:1] == "%" and name.isascii() and name[1:].isdigit() and name[1] != "0" and len(name) <= _MOST_DIGITS


def can_name_on(module: Module, line: int) -> bool:
    """Whether a line has a numeric id for which there is a better name."""
    if (statement := statement_ending(module.source, line)) is None:
        return False
    for name in filter(is_numeric, statement.words[:16]):
        definition = module.facts.definition(name)
        if definition is not None and (opcode_name(definition) in NAMING or naming_statement(module, name)):
            return True
    return False


def numbers_matter(module: Module) -> bool:
    """Whether this or another assembler is told to keep the numbers."""
    header = module.source.lines[: header_end(module.source)]
    return module.settings.preserve_numeric_ids or any("--preserve-numeric-ids" in line for line in header)


def friendly_names(module: Module) -> Steps[dict[str, str]]:
    """The new name of each id that gets one."""
    index, namer, names = module.index, Namer(), dict[str, str]()
    for statement in sorted((s for opcode in NAMING for s in index.by_opcode.get(opcode, ())), key=position_of):
        yield
        opcode, name = opcode_name(statement), statement.result or statement.operand("Target")
        is_of_use = opcode != "OpDecorate" or "BuiltIn" in statement.words
        is_once = statement.result is None or len(index.definitions[name]) == 1
        if not (is_of_use and is_once and is_numeric(name)) or name in names or statement.has_raw_words:
            continue
        operands, number = _as_listed(module, match(statement, module.facts), names), int(name[1:])
        if operands is not None and (wanted := friendly_name(opcode, operands, number)) is not None:
            wanted, names[name] = legal_name(wanted, number, keeps_numbers=False), name
            # A name that starts with a digit is no better than the number, which then stays.
            while not wanted[0].isdigit() and names[name] in index.mentions:
                names[name] = "%" + namer.take(wanted)
    return {old: new for old, new in names.items() if new != old}


def _as_listed(module: Module, instruction: Instruction, names: dict[str, str]) -> list[str] | None:
    """The operands in the one spelling that a listing has, such as "16" for `0x10`. None if any is broken."""
    if not instruction.complete or instruction.findings:
        return None
    parts = []
    for operand in instruction.written:
        form = operand.slot.kind.form
        if form is Form.CONSTANT:
            declared = module.facts.type_named(instruction.result_type)
            kind = declared.number_type if declared is not None else None
            if kind is None or (text := spell_number(list(operand.encoded), kind)) is None:
                return None
        elif form is Form.ID:
            text = names.get(operand.text, operand.text)[1:]
        elif form is Form.STRING:
            text = parse_string(operand.text)
        else:
            text = operand.name if operand.enumerants else str(operand.number)
        parts.append(text)
    return parts


def renaming_edits(module: Module, renamed: dict[str, str]) -> Steps[list[Edit]]:
    """A result grows to the left where there is room, so that its opcode stays in its column."""
    source, edits = module.source, []
    for statement in source.statements:
        if not renamed.keys().isdisjoint(statement.words):
            for word, span in zip(statement.words, source.spans(statement), strict=True):
                if (new := renamed.get(word)) is not None:
                    indent = source.lines[span.line][: span.column]
                    if word is statement.result and indent and not indent.strip(" "):
                        span, new = Span(span.line, 0, *span[2:]), new.rjust(span.end_column)
                    edits.append(Edit(span, new))
            yield
    return edits
