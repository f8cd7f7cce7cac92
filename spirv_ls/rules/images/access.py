"""Sampling, gathering, fetching, reading and writing texels."""

from contextlib import suppress

from spirv_ls.checking.context import Context
from spirv_ls.model.facts import Facts
from spirv_ls.model.types import Type, Unknown
from spirv_ls.rules.framework import patterns as p
from spirv_ls.rules.framework.patterns import Pattern, declared_by, expect_result, lanes, pointer_to, shape
from spirv_ls.rules.framework.registry import rule
from spirv_ls.rules.framework.reporting import cited, need_capability
from spirv_ls.rules.images.operands import Access, check_image_operands, operands_given
from spirv_ls.rules.images.types import Image, image_in, image_of, refuse_dims, require_field, sampled_image_in
from spirv_ls.rules.shared.operands import require, require_constant, takes
from spirv_ls.rules.shared.reach import need_derivatives, only_in_models
from spirv_ls.rules.synchronisation.atomics import is_half_vector
from spirv_ls.syntax.instruction import Instruction, Operand
from spirv_ls.syntax.wording import plural, quote

CODE = "image-type"

_NUMBERS32 = lanes("a 32-bit numeric scalar or vector", lambda t: t.width == 32)
_FOUR_NUMBERS = shape("a vector of 4 numbers", lambda t: t.is_vector and t.element.is_number and t.count in (4, None))
_SPARSE = shape(
    "a struct of an integer residency code and a texel", lambda t: t.is_struct and t.count == 2 and t.part(0).is_int
)

_SAMPLES = [f"Sample{kind}{lod}Lod" for kind in ("", "Dref", "Proj", "ProjDref") for lod in ("Implicit", "Explicit")]
_RESERVED = " ".join(f"OpImageSparse{name}" for name in _SAMPLES if "Proj" in name)
_STORAGE_CAPABILITIES = {"1D": "Image1D", "Rect": "ImageRect", "Buffer": "ImageBuffer"}
_ATOMIC_FORMATS = ("R32i", "R32ui", "R32f", "R64i", "R64ui")


def _plain_and_sparse(*names: str) -> str:
    return " ".join(f"OpImage{name}" + f" OpImageSparse{name}" * ("Proj" not in name) for name in names)


takes(CODE, "OpImageSparseTexelsResident", p.BOOL, p.INT)
takes(CODE, "OpDepthAttachmentReadEXT", p.F32, p.INT32)
takes(CODE, "OpStencilAttachmentReadEXT", p.INT32, p.INT32)


@rule("version-too-old", _RESERVED)
def reserved(cx: Context, inst: Instruction) -> None:
    cx.error(None, f"`{inst.name}` is reserved: no version of SPIR-V has it; divide the coordinate yourself")


@rule(CODE, _plain_and_sparse(*_SAMPLES))
def sample(cx: Context, inst: Instruction) -> None:
    name, what, (source, coordinate, *_) = inst.op.name, f"`{inst.name}`", inst.operands
    action = "ImplicitLod" if name.endswith("ImplicitLod") else "ExplicitLod"
    if action == "ImplicitLod":
        need_derivatives(cx, inst, what)
    image = sampled_image_in(cx, source)
    require_field(cx, source, what, image, "MS", "0")
    if "Proj" in name:
        require_field(cx, source, what, image, "Dim", "1D", "2D", "3D", "Rect")
        require_field(cx, source, what, image, "Arrayed", "0")
    takes_integers = action == "ExplicitLod" and not ("Proj" in name or "Dref" in name)
    size = image.axes + (image.is_arrayed or "Proj" in name)
    check_coordinate(cx, coordinate, _NUMBERS32 if takes_integers else p.FLOATS32, size)
    if "Dref" in name:
        _check_depth_reference(cx, inst, image)
    _finish(cx, inst, action, image, p.NUMBER if "Dref" in name else _FOUR_NUMBERS)


@rule(CODE, _plain_and_sparse("Gather", "DrefGather"))
def gather(cx: Context, inst: Instruction) -> None:
    what, (source, coordinate, third, *_) = f"`{inst.name}`", inst.operands
    image = sampled_image_in(cx, source)
    require_field(cx, source, what, image, "MS", "0")
    require_field(cx, source, what, image, "Dim", "2D", "Cube", "Rect")
    check_coordinate(cx, coordinate, p.FLOATS32, image.axes + image.is_arrayed)
    if "Dref" in inst.op.name:
        _check_depth_reference(cx, inst, image)
    else:
        with suppress(Unknown):
            require(cx, third, p.INT32)
            if cx.vulkan:
                with cx.under_vulkan("StandaloneSpirv-OpImageGather-04664"):
                    require_constant(cx, third)
    _finish(cx, inst, "Gather", image, _FOUR_NUMBERS)


@rule(CODE, _plain_and_sparse("Fetch"))
def fetch(cx: Context, inst: Instruction) -> None:
    what, (source, coordinate, *_) = f"`{inst.name}`", inst.operands
    image = image_in(cx, source)
    refuse_dims(cx, source, what, image, "Cube")
    require_field(cx, source, what, image, "Sampled", "1")
    check_coordinate(cx, coordinate, p.INTS32, image.axes + image.is_arrayed)
    _finish(cx, inst, "Fetch", image, _FOUR_NUMBERS)


@rule(CODE, _plain_and_sparse("Read"))
def read(cx: Context, inst: Instruction) -> None:
    image = _storage_image(cx, inst, "Read")
    texel = p.NUMBERS
    if cx.target_is("opencl"):
        texel = p.FLOAT if image.field("Depth") != "0" else _FOUR_NUMBERS
    if image.dim == "SubpassData":
        only_in_models(cx, None, "reading `SubpassData`", ("Fragment",))
        with suppress(Unknown):
            _check_subpass_coordinate(cx, inst.operands[1])
    _finish(cx, inst, "Read", image, texel)
    with cx.under_vulkan("StandaloneSpirv-Result-04780"):
        _texel_given(cx, inst, _FOUR_NUMBERS)


@rule(CODE, "OpImageWrite")
def write(cx: Context, inst: Instruction) -> None:
    image = _storage_image(cx, inst, "Write")
    texel = require(cx, inst.operands[2], p.NUMBERS & _made_of(image))
    check_image_operands(cx, Access(inst, "Write", image, texel, *operands_given(inst)))


@rule(CODE, "OpColorAttachmentReadEXT")
def read_attachment(cx: Context, inst: Instruction) -> None:
    source, *samples = inst.operands
    image = image_in(cx, source)
    require_field(cx, source, f"`{inst.name}`", image, "Dim", "TileImageDataEXT")
    expect_result(cx, inst, p.NUMBERS & _made_of(image))
    for operand in samples:
        require(cx, operand, p.INT32)


def _storage_image(cx: Context, inst: Instruction, action: str) -> Image:
    what, (target, coordinate, *_) = f"`{inst.name}`", inst.operands
    image = image_in(cx, target)
    refuse_dims(cx, target, what, image, "TileImageDataEXT", *["SubpassData"] * (inst.op.name != "OpImageRead"))
    require_field(cx, target, what, image, "Sampled", "0", "2")
    if image.field("Sampled") == "2":
        if capability := _STORAGE_CAPABILITIES.get(image.dim):
            need_capability(cx, target, f"access to a `{image.dim}` storage image", capability)
        if image.is_arrayed and image.dim == "Cube":
            need_capability(cx, target, "access to an array of `Cube` storage images", "ImageCubeArray")
        if image.is_arrayed and image.is_multisampled:
            need_capability(cx, target, "access to an array of multisampled storage images", "ImageMSArray")
    if image.format == "Unknown" and image.dim != "SubpassData":
        with cx.under_vulkan():
            need_capability(cx, target, f"{what} on the format `Unknown`", f"StorageImage{action}WithoutFormat")
    check_coordinate(cx, coordinate, _NUMBERS32, _storage_axes(image))
    return image


def _storage_axes(image: Image) -> int:
    """Without a sampler, the faces of a cube count as layers."""
    return 3 if image.dim == "Cube" else image.axes + image.is_arrayed


def check_coordinate(cx: Context, operand: Operand, pattern: Pattern, size: int) -> None:
    enough = shape(f"at least {plural(size, 'component')}", lambda t: (t.count or size) >= size)
    with suppress(Unknown):
        require(cx, operand, pattern & enough)


def _check_depth_reference(cx: Context, inst: Instruction, image: Image) -> None:
    with cx.under_vulkan("StandaloneSpirv-OpImage-04777"):
        refuse_dims(cx, inst.operands[0], "comparing depths", image, "3D")
    with suppress(Unknown):
        require(cx, inst.operands[2], p.F32)


def _check_subpass_coordinate(cx: Context, operand: Operand) -> None:
    if not _is_zero(cx.facts, operand.text):
        message = f"`SubpassData` is read at the constant (0, 0), which {quote(operand.text)} is not"
        cx.error(operand, message + cited(cx, "StandaloneSpirv-SubpassData-04660"), *cx.defined(operand))


def _is_zero(facts: Facts, name: str) -> bool:
    definition = facts.instruction(name)
    if definition is None:
        raise Unknown
    if definition.op.name == "OpConstantComposite":
        return all(facts.integer_named(part) == 0 for part in definition.operands[:2])
    return definition.op.name == "OpConstantNull"


def _made_of(image: Image, void_is_any: bool = True) -> Pattern:
    texel = image.texel
    if not (texel.is_number or texel.is_void):
        raise Unknown
    wanted = f"the image's Sampled Type, `{texel}`, in each component"
    return shape(wanted, lambda t: t.component is texel or (texel.is_void and void_is_any))


def _texel_given(cx: Context, inst: Instruction, pattern: Pattern) -> Type:
    if "Sparse" not in inst.op.name:
        return expect_result(cx, inst, pattern)
    result = expect_result(cx, inst, _SPARSE)
    texel = result.part(1)
    if failed := pattern.unmet(texel, texel):
        message = f"`{inst.name}` needs {failed.wanted} for its texel, but member 1 of `{result}` is `{texel}`"
        cx.fail(inst.result_type, message, *cx.defined(inst.result_type))
    return texel


def _finish(cx: Context, inst: Instruction, action: str, image: Image, pattern: Pattern) -> None:
    texel = _texel_given(cx, inst, pattern & _made_of(image, "Dref" not in inst.op.name))
    check_image_operands(cx, Access(inst, action, image, texel, *operands_given(inst)))


@rule(CODE, "OpImageTexelPointer OpUntypedImageTexelPointerEXT")
def texel_pointer(cx: Context, inst: Instruction) -> None:
    what, (*_, source, coordinate, sample_index) = f"`{inst.name}`", inst.operands
    is_typed = inst.op.name == "OpImageTexelPointer"
    if is_typed:
        image = image_of(require(cx, source, pointer_to("OpTypeImage")).pointee)
    else:
        require(cx, source, declared_by("OpTypeUntypedPointerKHR"))
        named = inst.operands[0]
        if cx.type_named(named).op != "OpTypeImage":
            cx.fail(named, f"{what} needs an `OpTypeImage`, but {cx.describe(named)}", *cx.defined(named))
        image = image_of(cx.type_named(named))
    refuse_dims(cx, source, what, image, "SubpassData", "TileImageDataEXT")
    if image.is_arrayed:
        require_field(cx, source, f"with layers, {what}", image, "Dim", "1D", "2D", "Cube")
    size = _storage_axes(image)
    with suppress(Unknown):
        require(cx, coordinate, p.INTS32 & shape(plural(size, "component"), lambda t: t.count in (size, None)))
    with suppress(Unknown):
        require(cx, sample_index, p.INT)
        if not image.is_multisampled and cx.facts.integer_named(sample_index) != 0:
            message = f"{quote(image.type.name)} is not multisampled, so Sample must be the constant 0"
            cx.error(sample_index, message, image.related("MS"))
    result = expect_result(cx, inst, shape("a pointer into `Image`", lambda t: t.storage == "Image"))
    if result.is_typed_pointer and _holds_halves(cx, image, result.pointee):
        return
    if result.is_typed_pointer and result.pointee is not image.texel:
        cx.mismatch(inst.result_type, f"to give a pointer to the image's Sampled Type, `{image.texel}`")
    with cx.under_vulkan(f"StandaloneSpirv-{inst.op.name}-{'04658' if is_typed else '11416'}"):
        require_field(cx, source, what, image, "Image Format", *_ATOMIC_FORMATS)


def _holds_halves(cx: Context, image: Image, texel: Type) -> bool:
    """Whether atomics may take a whole texel of 16-bit floats at once."""
    is_texel = is_half_vector(texel) and image.format == ("Rg16f" if texel.count == 2 else "Rgba16f")
    return is_texel and image.texel.is_float and cx.facts.has_capability("AtomicFloat16VectorNV")
