"""The optional operands of instructions that sample, read or write an image."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from spirv_ls.checking.context import Context
from spirv_ls.model.types import Type, Unknown
from spirv_ls.rules.framework.patterns import F32, FLOATS32, INT32, INTS, INTS32, UINTS, Pattern, is_vector_of, shape
from spirv_ls.rules.images.types import MIPMAPPED, Image, format_sign, refuse_dims, require_field
from spirv_ls.rules.shared.operands import require, require_constant
from spirv_ls.syntax.instruction import Instruction, Operand
from spirv_ls.syntax.wording import one_of, plural, quote

CODE = "image-operands"

_OFFSETS = ("ConstOffset", "Offset", "ConstOffsets", "Offsets")
_ALLOWING_OFFSET = ("allow-offset-texture-operand", "before-hlsl-legalization")
_FOUR_OFFSETS = shape(
    "an array of 4 vectors of two 32-bit integers",
    lambda t: t.op == "OpTypeArray" and t.count in (4, None) and is_vector_of(t.element, 2, INT32),
)


class Access(NamedTuple):
    """One instruction's use of an image."""

    inst: Instruction
    action: str  # "ImplicitLod", "ExplicitLod", "Gather", "Fetch", "Read" or "Write"
    image: Image
    texel: Type  # what is read or written
    mask: Operand | None
    given: dict[str, list[Operand]]  # each bit of the mask, with its ids

    @property
    def name(self) -> str:
        return f"`{self.inst.name}`"


def operands_given(inst: Instruction) -> tuple[Operand | None, dict[str, list[Operand]]]:
    for index, mask in enumerate(inst.written):
        if mask.slot.kind.name == "ImageOperands":
            ids = iter(inst.written[index + 1 :])
            bits = sorted((bit for bit in mask.enumerants if bit.value), key=lambda bit: bit.value)
            return mask, {bit.name: [next(ids) for _ in bit.parameters] for bit in dict.fromkeys(bits)}
    return None, {}


def check_image_operands(cx: Context, access: Access) -> None:
    image, mask, given = access.image, access.mask, access.given
    if image.is_multisampled and "Sample" not in given:
        message = f"{quote(image.type.name)} is multisampled, so {access.name} needs the image operand `Sample`"
        cx.error(mask, message, image.related("MS"), code=CODE)
    with suppress(Unknown):
        _check_sign(cx, access)
    if mask is None:
        return
    for rivals in (_OFFSETS, ("Lod", "Grad")):
        if len(present := [name for name in rivals if name in given]) > 1:
            cx.fail(mask, f"choose one of {one_of(present)}", code=CODE)
    if cx.target_is("opencl") and (access.action == "Write" or "ConstOffset" in given):
        cx.fail(mask, f"in OpenCL, {access.name} does not take {quote(mask.text)}", code=CODE)
    for name, ids in given.items():
        if name in _ACTIONS and not _goes_with(cx, access, name):
            cx.fail(mask, f"`{name}` does not go with {access.name}: it is for {_ACTIONS[name][0]}", code=CODE)
        if name.startswith("MakeTexel") and "NonPrivateTexel" not in given:
            cx.error(mask, f"`{name}` needs `NonPrivateTexel` too", code=CODE)
        for operand in ids if name in _CHECKS else ():
            with suppress(Unknown):
                _CHECKS[name](cx, access, mask, name, operand)


# Where each image operand is allowed: a description for the message, then the actions.
_ACTIONS = {
    "Bias": ("sampling with an implicit level of detail", "ImplicitLod"),
    "Lod": ("fetching, and sampling with an explicit level of detail", "ExplicitLod", "Fetch"),
    "Grad": ("sampling with an explicit level of detail", "ExplicitLod"),
    "ConstOffsets": ("gathering", "Gather"),
    "Sample": ("fetching, reading and writing", "Fetch", "Read", "Write"),
    "MinLod": ("sampling with an implicit level of detail or with `Grad`", "ImplicitLod"),
    "MakeTexelAvailable": ("writing", "Write"),
    "MakeTexelVisible": ("reading", "Read"),
}


def _goes_with(cx: Context, access: Access, name: str) -> bool:
    if access.action in _ACTIONS[name][1:] or (name == "MinLod" and "Grad" in access.given):
        return True
    if name in ("Bias", "Lod") and access.action == "Gather" and "Dref" not in access.inst.op.name:
        return cx.facts.has_capability("ImageGatherBiasLodAMD")
    return name == "Lod" and access.action in ("Read", "Write") and cx.facts.has_capability("ImageReadWriteLodAMD")


def _level(cx: Context, access: Access, mask: Operand, name: str, operand: Operand) -> None:
    is_whole = name == "Lod" and access.action in ("Fetch", "Read", "Write")
    require_field(cx, mask, f"`{name}`", access.image, "Dim", *MIPMAPPED)
    require_field(cx, mask, f"`{name}`", access.image, "MS", "0")
    require(cx, operand, INT32 if is_whole else F32, role=f"`{name}`")


def _per_axis(image: Image) -> Pattern:
    wanted = f"{plural(image.axes, 'component')}, one for each axis of a `{image.dim}` image,"
    return shape(wanted, lambda t: t.count in (image.axes, None))


def _gradient(cx: Context, access: Access, _mask: Operand, name: str, operand: Operand) -> None:
    require(cx, operand, FLOATS32 & _per_axis(access.image), role=f"`{name}`")


def _offset(cx: Context, access: Access, mask: Operand, name: str, operand: Operand) -> None:
    refuse_dims(cx, mask, f"`{name}`", access.image, "Cube")
    wanted = _FOUR_OFFSETS if name == "ConstOffsets" else INTS32 & _per_axis(access.image)
    require(cx, operand, wanted, role=f"`{name}`")
    if name != "Offset":
        require_constant(cx, operand, f"`{name}`")
    elif access.action != "Gather" and not any(map(cx.has_option, _ALLOWING_OFFSET)):
        message = "`Offset` is only for gathering; use `ConstOffset`, or set `allow-offset-texture-operand`"
        cx.vulkan_error(mask, "RuntimeSpirv-Offset-10213", message, code=CODE)


def _sample(cx: Context, access: Access, mask: Operand, name: str, operand: Operand) -> None:
    require_field(cx, mask, f"`{name}`", access.image, "MS", "1")
    require(cx, operand, INT32, role=f"`{name}`")


_CHECKS: dict[str, Callable[[Context, Access, Operand, str, Operand], None]] = {
    **dict.fromkeys(("Bias", "Lod", "MinLod"), _level),
    **dict.fromkeys(_OFFSETS[:3], _offset),
    "Grad": _gradient,
    "Sample": _sample,
}


def _check_sign(cx: Context, access: Access) -> None:
    image, texel = access.image, access.texel
    extension = next((name for name in ("ZeroExtend", "SignExtend") if name in access.given), None)
    is_result = access.action != "Write" and "Sparse" not in access.inst.op.name
    wanted = UINTS if extension == "ZeroExtend" else INTS
    if extension and is_result and wanted.unmet(texel, texel):
        cx.fail(access.mask, f"`{extension}` gives {wanted.wanted}, but the result type is `{texel}`", code=CODE)
    if format_sign(image) and image.texel.is_int:
        is_signed = extension == "SignExtend" if extension else image.texel.is_signed
        if is_signed != (format_sign(image) == "i"):
            cause = f"`{extension}`" if extension else f"the Sampled Type `{image.texel}`"
            message = f"{cause} makes this access {'' if is_signed else 'un'}signed, unlike the format `{image.format}`"
            at = access.mask if extension else access.inst.operands[0]
            cx.vulkan_error(at, "StandaloneSpirv-Image-04965", message, image.related("Image Format"), code=CODE)
