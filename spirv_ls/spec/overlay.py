"""Lays a user's grammars over the bundled ones. They are checked whole here, so that nothing later need doubt them."""

import json
import re
from pathlib import Path

from spirv_ls.spec.grammar import CORE_FILE, Grammar, Json, bundled_core, bundled_grammar
from spirv_ls.spec.model import Form, Kind, Opcode

_SET_FILE = re.compile(r"extinst\.(.+)\.grammar\.json")
_CORE_NAME = re.compile(r"Op[A-Z][A-Za-z0-9_]*")
_OTHER_NAME = re.compile(r"(?!Op[A-Z])[A-Za-z0-9_]+")
_KIND_NAME = re.compile(r"[A-Z][A-Za-z0-9_]*")
# These are read by an earlier operand, which only the bundled opcodes are known to have.
_DEPENDENT = (Form.CONSTANT, Form.CASE, Form.EXTENDED_INSTRUCTION, Form.SPEC_OPERATION)


class GrammarError(Exception):
    """Its message is for the user."""


def is_grammar_file(name: str) -> bool:
    return name == CORE_FILE or bool(_SET_FILE.fullmatch(name))


def overlaid_grammar(files: dict[Path, bytes]) -> Grammar:
    """What the files define replaces what is bundled, and what they leave out stays. Raises GrammarError."""
    path = next((path for path in files if path.name == CORE_FILE), None)
    try:
        grammar = Grammar(bundled_core() if path is None else _merged(bundled_core(), json.loads(files[path])))
        _check(grammar.opcodes, _CORE_NAME, 0xFFFF, bundled_grammar().opcodes)
        for name, standard in bundled_grammar().opcodes.items():
            grammar.opcodes[name].name_operands_as(standard)
        for kind in grammar.kinds.values():
            _check_kind(kind)
        for path, data in files.items():
            if found := _SET_FILE.fullmatch(path.name):
                instructions = grammar.add_set(found[1], json.loads(data)).instructions
                _check(instructions, _OTHER_NAME, 0xFFFFFFFF, {})
                for kind in {slot.kind for op in instructions.values() for slot in op.slots}:
                    _check_kind(kind)
    except KeyError as error:
        raise GrammarError(f"{path} is not a sound grammar: it needs {error}, which is missing or unknown") from None
    except (ValueError, TypeError, AttributeError, RecursionError) as error:
        raise GrammarError(f"{path} is not a sound grammar: {error}") from None
    return grammar


def _merged(bundled: Json, own: Json) -> Json:
    kinds = {kind["kind"]: kind for kind in bundled["operand_kinds"]}
    for kind in own.get("operand_kinds", []):
        known = kinds.get(kind["kind"], kind)
        if known["category"] != kind["category"]:
            raise ValueError(f"`{kind['kind']}` must stay a {known['category']}")
        if "enumerants" in kind:
            # The first entry with a value names it.
            kind["enumerants"] += _not_redefined(known["enumerants"], kind["enumerants"], "enumerant")
        kinds[kind["kind"]] = kind
    instructions = own.get("instructions", [])
    instructions += _not_redefined(bundled["instructions"], instructions, "opname")
    return {"operand_kinds": list(kinds.values()), "instructions": instructions}


def _not_redefined(bundled: list[Json], own: list[Json], key: str) -> list[Json]:
    """The bundled entries, less the names that the user's have taken."""
    taken = {name for entry in own for name in (entry[key], *entry.get("aliases", ()))}
    free = [
        ([name for name in (entry[key], *entry.get("aliases", ())) if name not in taken], entry) for entry in bundled
    ]
    return [{**entry, key: names[0], "aliases": names[1:]} for names, entry in free if names]


def _check(opcodes: dict[str, Opcode], spelling: re.Pattern[str], highest: int, bundled: dict[str, Opcode]) -> None:
    for name, op in opcodes.items():
        if type(op.number) is not int or not 0 <= op.number <= highest:
            raise ValueError(f"the opcode of {name!r} must be a whole number from 0 to {highest}")
        if not isinstance(name, str) or not spelling.fullmatch(name) or opcodes[op.name].number != op.number:
            raise ValueError(f"{name!r} cannot name an instruction, or names two")
        if not all(isinstance(text, str) for text in (op.category, *(slot.name for slot in op.slots))):
            raise ValueError(f"the class and the operand names of `{name}` must be strings")
        known = bundled.get(name)
        if known is None:
            if any(part.kind.form in _DEPENDENT for slot in op.slots for part in (slot, *slot.kind.parts)):
                raise ValueError(f"`{name}` has a kind of operand that only the standard instructions can have")
        elif known.needs.first_version is not None and _outline(op) != _outline(known):
            raise ValueError(f"`{name}` must keep the opcode and the required operands that SPIR-V gives it")


def _outline(op: Opcode) -> tuple[object, ...]:
    return op.number, op.has_result, op.has_type, [slot.kind.form for slot in op.slots if not slot.optional]


def _check_kind(kind: Kind) -> None:
    if kind.form is Form.PAIR and (not kind.parts or any(part.kind.form is Form.PAIR for part in kind.parts)):
        raise ValueError(f"the bases of `{kind.name}` must be kinds that are not composite")
    if kind.form in (Form.ENUMERANT, Form.MASK) and not (_KIND_NAME.fullmatch(kind.name) and kind.enumerants):
        raise ValueError(f"the kind {kind.name!r} needs a capitalised name and at least one enumerant")
    for name, enumerant in kind.enumerants.items():
        if not _OTHER_NAME.fullmatch(name) or not 0 <= enumerant.value <= 0xFFFFFFFF:
            raise ValueError(f"{name!r} of `{kind.name}` needs a plain name and a 32-bit value")
        if any(slot.kind.form in _DEPENDENT or not isinstance(slot.name, str) for slot in enumerant.parameters):
            raise ValueError(f"`{name}` has a parameter that an enumerant cannot have")
    for value, enumerant in kind.by_value.items():
        if kind.enumerants[enumerant.name].value != value:
            raise ValueError(f"`{enumerant.name}` of `{kind.name}` has two values")
