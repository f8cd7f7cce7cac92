"""Instructions, types and values, in the words that a reader would use."""

import math
from contextlib import suppress

from spirv_ls.analysis.module import Module
from spirv_ls.model.constants import Value
from spirv_ls.model.names import debug_name
from spirv_ls.model.scalars import Scalar, exactly
from spirv_ls.model.types import Type, Unknown
from spirv_ls.spec.numbers import F32, Float
from spirv_ls.syntax.statement import Statement
from spirv_ls.syntax.wording import printable

_MOST_PARAMETERS = 12


def shortened(text: str, most: int) -> str:
    """One printable line."""
    text = printable(text[: most + 1].replace("\t", " "))
    return text if len(text) <= most else text[: most - 1] + "…"


def is_numeric(name: str) -> bool:
    return name[1:].isdigit()


def instruction_text(statement: Statement, most_words: int = 24) -> str:
    words = [word[:200] for word in statement.words[:most_words]]
    return " ".join(words) + (" …" if len(statement.words) > most_words else "")


def type_text(module: Module, found: Type) -> str:
    """As `str` gives it, but the types that `str` only names are spelt out."""
    with suppress(Unknown):
        if found.op == "OpTypeFunction":
            parts = [_plain(module, found.part(at)) for at in range(min(len(found.operands), _MOST_PARAMETERS + 1))]
            return f"fn({', '.join(parts[1:])}{', …' if len(parts) < len(found.operands) else ''}) -> {parts[0]}"
    return _plain(module, found)


def _plain(module: Module, found: Type) -> str:
    with suppress(Unknown):
        if found.is_typed_pointer and not found.pointee.is_pointer:
            return f"ptr<{found.storage}, {_plain(module, found.pointee)}>"
        if found.op == "OpTypeSampledImage" and found.part(0).op == "OpTypeImage":
            return f"sampled_{_plain(module, found.part(0))}"
    if found.op == "OpTypeImage":
        sampled_type, dim, depth, arrayed, multisampled, sampled, texel_format = found.operands[:7]
        traits = {"depth": depth, "arrayed": arrayed, "multisampled": multisampled}
        words = [str(module.facts.type_named(sampled_type.text) or sampled_type.text), dim.text]
        words += [trait for trait, operand in traits.items() if operand.number == 1]
        words += ["storage"] if sampled.number == 2 and dim.name != "SubpassData" else []
        return f"image<{', '.join([*words, texel_format.text] if texel_format.number else words)}>"
    if found.is_struct and is_numeric(found.name) and (name := debug_name(module, found.name)):
        return f"struct {name}"
    return found.op.removeprefix("OpType") if not found.operands and str(found) == found.name else str(found)


def function_type_text(module: Module, function: Statement) -> str:
    """The statement may be one whose `OpFunction` is misspelt."""
    place = module.source.grammar.opcodes["OpFunction"].word_of("Function Type")
    found = module.facts.type_named(function.words[place]) if place < len(function.words) else None
    return type_text(module, found) if found is not None else ""


def value_text(value: Value, most: int) -> str:
    """Cut off after about `most` characters, however large or deep it is. `?` is a part that is not known."""
    text = ""
    waiting: list[Value | str] = [value]
    while waiting and len(text) < most:
        part = waiting.pop()
        if isinstance(part, tuple):
            text += "("
            waiting += [")", *[piece for inner in part[:most][::-1] for piece in (inner, ", ")][:-1]]
        else:
            text += part if isinstance(part, str) else "?" if part is None else _shortest(part)
    return text + "…" if waiting else text


def exact_text(scalar: Scalar) -> str:
    """A float has all the digits that a double shows of it."""
    value = scalar.value
    if isinstance(value, float) and not math.isfinite(value):
        return "NaN" if math.isnan(value) else "infinity" if value > 0 else "-infinity"
    return repr(value).lower()


def bits_text(scalar: Scalar) -> str:
    """The bits in hex. Empty for an integer that looks the same in decimal."""
    is_telling = isinstance(scalar.kind, Float) or scalar.bits > 9
    return f"0x{scalar.bits:0{-(-scalar.width // 4)}x}" if is_telling else ""


def _shortest(scalar: Scalar) -> str:
    if scalar.kind == F32 and math.isfinite(scalar.value):
        for digits in range(1, 10):
            rounded = float(f"{scalar.value:.{digits}g}")
            if exactly(rounded, F32) == scalar:
                return repr(rounded)
    return exact_text(scalar)
