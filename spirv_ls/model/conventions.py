"""Reads the names that spirv-dis gives to types and constants back into their declarations."""

import re
from collections.abc import Iterator
from typing import Final, NamedTuple

from spirv_ls.syntax.id_names import FLOATS, INTEGERS, PATTERNS

_LONGEST_NAME: Final = 200

_SCALARS: Final = {
    **{name: (opcode,) for opcode, name in PATTERNS.items() if opcode.startswith("OpType") and "{" not in name},
    **{name: ("OpTypeInt", str(width), "1") for width, name in INTEGERS.items()},
    **{f"u{name}": ("OpTypeInt", str(width), "0") for width, name in INTEGERS.items()},
    **{name: ("OpTypeFloat", width) for width, name in FLOATS.items() if width.isdigit()},
    # As diagnostics and hover spell them.
    **{f"i{width}": ("OpTypeInt", str(width), "1") for width in INTEGERS},
    **{f"u{width}": ("OpTypeInt", str(width), "0") for width in INTEGERS},
    **{f"f{width}": ("OpTypeFloat", width) for width in FLOATS if width.isdigit()},
}
_SHAPED: Final = re.compile(r"(v|mat)(2|3|4|8|16)([A-Za-z_]\w*)")
_POINTER: Final = re.compile(r"_ptr_([A-Za-z0-9]+)_(\w+)")
# A name has `n` for a minus sign, and `_` for a point or a plus sign.
_DECIMAL: Final = re.compile(r"(n?)(0|[1-9][0-9]*)(?:_([0-9]+))?(?:(e)([_n]?)([0-9]+))?")
_HEXADECIMAL: Final = re.compile(r"(n?)(0x[0-9a-f]+)(?:_([0-9a-f]+))?(?:(p)([_n]?)([0-9]+))?")


class Reading(NamedTuple):
    """A declaration whose parts are given by name, and may themselves be undeclared."""

    opcode: str
    operands: tuple[str, ...]


def readings(name: str) -> Iterator[Reading]:
    """What an id may stand for. Only the module can tell where the name of one part ends and the next starts."""
    bare = name[1:]
    if len(bare) > _LONGEST_NAME:
        return
    if bare in _SCALARS:
        yield Reading(_SCALARS[bare][0], _SCALARS[bare][1:])
    elif bare in ("true", "false"):
        yield Reading(f"OpConstant{bare.title()}", ("%bool",))
    elif found := _POINTER.fullmatch(bare):
        yield Reading("OpTypePointer", (found[1], "%" + found[2]))
    elif bare.startswith("_runtimearr_"):
        yield Reading("OpTypeRuntimeArray", ("%" + bare.removeprefix("_runtimearr_"),))
    elif bare.startswith("_arr_"):
        for element, length in _splits(bare.removeprefix("_arr_")):
            yield Reading("OpTypeArray", ("%" + element, "%" + length))
    else:
        if found := _SHAPED.fullmatch(bare):
            yield Reading("OpTypeVector" if found[1] == "v" else "OpTypeMatrix", ("%" + found[3], found[2]))
        for type_name, value in _splits(bare):
            if literal := _literal(value):
                yield Reading("OpConstant", ("%" + type_name, literal))


def _splits(text: str) -> list[tuple[str, str]]:
    return [(text[:at], text[at + 1 :]) for at in range(1, len(text) - 1) if text[at] == "_"]


def _literal(value: str) -> str | None:
    found = _DECIMAL.fullmatch(value) or _HEXADECIMAL.fullmatch(value)
    if found is None:
        return None
    sign, whole, fraction, marker, exponent_sign, exponent = found.groups("")
    power = marker and f"{marker}{'-' if exponent_sign == 'n' else '+'}{exponent}"
    return f"{'-' * len(sign)}{whole}{fraction and '.'}{fraction}{power}"
