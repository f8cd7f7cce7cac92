"""Image types: their declarations, and what they say about the instructions that use them."""

from typing import NamedTuple

from spirv_ls.checking.context import Context
from spirv_ls.model.types import Type, Unknown
from spirv_ls.rules.framework.patterns import declared_by
from spirv_ls.rules.framework.registry import rule
from spirv_ls.rules.framework.reporting import cited, need_capability
from spirv_ls.rules.shared.operands import require
from spirv_ls.spec.targets import Version
from spirv_ls.syntax.instruction import Instruction, Operand
from spirv_ls.syntax.statement import Related
from spirv_ls.syntax.wording import one_of, quote

CODE = "image-declaration"

IMAGE = declared_by("OpTypeImage")
SAMPLED_IMAGE = declared_by("OpTypeSampledImage")
MIPMAPPED = ("1D", "2D", "3D", "Cube")

_FIELDS = ("Sampled Type", "Dim", "Depth", "Arrayed", "MS", "Sampled", "Image Format")
_RANGES = {"Depth": ("0", "1", "2"), "Arrayed": ("0", "1"), "MS": ("0", "1"), "Sampled": ("0", "1", "2")}
_AXES = {"1D": 1, "Buffer": 1, "3D": 3, "Cube": 3}

# The operands of `OpTypeImage` that these values of Dim require.
_FIXED = {
    "SubpassData": {"Sampled": "2", "Image Format": "Unknown"},
    "TileImageDataEXT": {"Depth": "0", "Arrayed": "0", "Sampled": "2", "Image Format": "Unknown"},
}


class Image(NamedTuple):
    """A view of an `OpTypeImage`, whose fields go by their names in the specification."""

    type: Type

    def operand(self, field: str) -> Operand:
        return self.type.operands[_FIELDS.index(field)]

    def field(self, name: str) -> str:
        operand = self.operand(name)
        return operand.name if operand.enumerants else str(operand.number)

    def related(self, field: str) -> Related:
        message = f"the {field} of {quote(self.type.name)} is set here"
        return Related(self.type.declaration.statement, self.operand(field).index, message)

    @property
    def texel(self) -> Type:
        return self.type.part(0)

    @property
    def dim(self) -> str:
        return self.field("Dim")

    @property
    def format(self) -> str:
        return self.field("Image Format")

    @property
    def is_arrayed(self) -> bool:
        return self.field("Arrayed") == "1"

    @property
    def is_multisampled(self) -> bool:
        return self.field("MS") == "1"

    @property
    def outline(self) -> list[object]:
        """All that it declares but Depth, which is only a hint."""
        return [each.encoded or each.text for each in self.type.operands if each is not self.operand("Depth")]

    @property
    def axes(self) -> int:
        """How many coordinates address a texel in one layer."""
        return _AXES.get(self.dim, 2)


def image_of(found: Type) -> Image:
    """The image in an image or sampled image type. Where that is declared wrongly, the rule ends."""
    image = Image(found.part(0) if found.op == "OpTypeSampledImage" else found)
    if image.type.op != "OpTypeImage" or any(image.field(name) not in values for name, values in _RANGES.items()):
        raise Unknown
    return image


def image_in(cx: Context, operand: Operand) -> Image:
    return image_of(require(cx, operand, IMAGE))


def sampled_image_in(cx: Context, operand: Operand) -> Image:
    return image_of(require(cx, operand, SAMPLED_IMAGE))


def require_field(cx: Context, at: Operand, what: str, image: Image, field: str, *allowed: str) -> None:
    """End the rule with an error unless a field of the image type has one of these values."""
    if image.field(field) not in allowed:
        found = f"that of {quote(image.type.name)} is `{image.field(field)}`"
        message = f"{what} needs an image whose {field} is {one_of(allowed)}, but {found}"
        cx.fail(at, message, image.related(field), code="image-kind")


def refuse_dims(cx: Context, at: Operand, what: str, image: Image, *dims: str) -> None:
    if image.dim in dims:
        message = f"{what} does not work on {quote(image.type.name)}, a `{image.dim}` image"
        cx.fail(at, message, image.related("Dim"), code="image-kind")


def format_sign(image: Image) -> str:
    """The letter that the format's name ends in: "u" for unsigned integers, "i" for signed ones, else nothing."""
    return "u" if image.format.endswith("ui") else "i" if image.format.endswith("i") else ""


def _limit(cx: Context, image: Image, field: str, when: str, *allowed: str) -> None:
    if image.field(field) not in allowed:
        cx.error(image.operand(field), f"{when}{field} must be {one_of(allowed)}, not `{image.field(field)}`")


@rule(CODE, "OpTypeImage")
def image_type(cx: Context, inst: Instruction) -> None:
    image = Image(Type(inst.statement.name, inst, cx.facts))
    for field, value in _FIXED.get(image.dim, {}).items():
        _limit(cx, image, field, f"for `{image.dim}`, ", value)
    for field, values in _RANGES.items():
        _limit(cx, image, field, "", *values)
    if image.is_multisampled and image.field("Sampled") == "2" and image.dim not in _FIXED:
        need_capability(cx, image.operand("MS"), "a multisampled storage image", "StorageImageMultisample")
    if cx.target_is("opencl"):
        _check_for_opencl(cx, inst, image)
    elif cx.vulkan:
        _check_for_vulkan(cx, image)
    _check_texel(cx, image, inst.operands[0])


def _check_for_opencl(cx: Context, inst: Instruction, image: Image) -> None:
    _limit(cx, image, "MS", "in OpenCL, ", "0")
    _limit(cx, image, "Sampled", "in OpenCL, ", "0")
    if image.dim not in ("1D", "2D"):
        _limit(cx, image, "Arrayed", f"in OpenCL, for `{image.dim}`, ", "0")
    if len(inst.operands) == len(_FIELDS):
        cx.error(None, "in OpenCL, an image type ends with its access: `ReadOnly`, `WriteOnly` or `ReadWrite`")


def _check_for_vulkan(cx: Context, image: Image) -> None:
    with cx.under_vulkan("StandaloneSpirv-OpTypeImage-04657"):
        _limit(cx, image, "Sampled", "", "1", "2")
    if image.dim == "SubpassData":
        with cx.under_vulkan("StandaloneSpirv-OpTypeImage-06214"):
            _limit(cx, image, "Arrayed", "for `SubpassData`, ", "0")
    elif image.dim == "Rect":
        with cx.under_vulkan("StandaloneSpirv-OpTypeImage-09638"):
            cx.error(image.operand("Dim"), "there are no `Rect` images; use `2D`")


def _check_texel(cx: Context, image: Image, at: Operand) -> None:
    texel = cx.type_named(at)

    def refuse(wanted: str) -> None:
        cx.fail(at, f"{wanted}, but {cx.describe(at)}", *cx.defined(at))

    if cx.target_is("opencl") and not texel.is_void:
        refuse("in OpenCL, an image's Sampled Type must be `void`")
    if not cx.target_is("vulkan") and not (texel.is_number or (texel.is_void and image.dim != "TileImageDataEXT")):
        refuse("an image's Sampled Type must be a numeric scalar" + ("" if texel.is_void else " or `void`"))
    if not (texel.width == 32 or (texel.is_int and texel.width == 64)):
        with cx.under_vulkan("StandaloneSpirv-OpTypeImage-04656"):
            refuse("an image's Sampled Type must be `f32` or an integer of 32 or 64 bits")
    elif image.format != "Unknown":
        width = 64 if image.format.startswith("R64") else 32
        if bool(format_sign(image)) != texel.is_int or texel.width != width:
            wanted = f"a {width}-bit integer" if format_sign(image) else "`f32`"
            message = f"`{image.format}` needs {wanted} as the Sampled Type, but {cx.describe(at)}"
            cx.vulkan_error(image.operand("Image Format"), "StandaloneSpirv-Image-04965", message, *cx.defined(at))


@rule(CODE, "OpTypeSampledImage")
def sampled_image_type(cx: Context, inst: Instruction) -> None:
    at = inst.operands[0]
    found = cx.type_named(at)
    if found.op != "OpTypeImage":
        cx.fail(at, f"`{inst.name}` needs an `OpTypeImage`, but {cx.describe(at)}", *cx.defined(at))
    image = image_of(found)
    if image.field("Sampled") == "2":
        message = f"{quote(at.text)} is a storage image (its Sampled is `2`), which cannot be sampled"
        cx.error(at, message + cited(cx, "StandaloneSpirv-OpTypeImage-04657"), image.related("Sampled"))
    elif image.dim == "Buffer" and cx.facts.settings.version >= Version(1, 6):
        message = "from SPIR-V 1.6 on, a `Buffer` image cannot be sampled; fetch from the image itself"
        older = Version(1, 5)
        cx.error(at, message + cx.version_advice(older), image.related("Dim"), remedy=cx.version_remedy(older))
