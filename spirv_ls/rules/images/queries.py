"""Questions about an image's size, levels, samples and format."""

from contextlib import suppress

from spirv_ls.checking.context import Context
from spirv_ls.model.types import Unknown
from spirv_ls.rules.framework import patterns as p
from spirv_ls.rules.framework.patterns import expect_result, shape, vector_of
from spirv_ls.rules.framework.registry import rule
from spirv_ls.rules.images.access import CODE, check_coordinate
from spirv_ls.rules.images.types import MIPMAPPED, Image, image_in, refuse_dims, require_field, sampled_image_in
from spirv_ls.rules.shared.operands import require, takes
from spirv_ls.rules.shared.reach import need_derivatives
from spirv_ls.syntax.instruction import Instruction
from spirv_ls.syntax.wording import plural, quote

takes(CODE, "OpImageQueryFormat OpImageQueryOrder OpImageQueryLevels OpImageQuerySamples", p.INT)


@rule(CODE, "OpImageQueryFormat OpImageQueryOrder")
def channels(cx: Context, inst: Instruction) -> None:
    refuse_dims(cx, inst.operands[0], f"`{inst.name}`", image_in(cx, inst.operands[0]), "TileImageDataEXT")


@rule(CODE, "OpImageQuerySamples")
def samples(cx: Context, inst: Instruction) -> None:
    image = image_in(cx, inst.operands[0])
    require_field(cx, inst.operands[0], f"`{inst.name}`", image, "Dim", "2D")
    require_field(cx, inst.operands[0], f"`{inst.name}`", image, "MS", "1")


@rule(CODE, "OpImageQueryLevels")
def levels(cx: Context, inst: Instruction) -> None:
    _check_has_levels(cx, inst, image_in(cx, inst.operands[0]))


@rule(CODE, "OpImageQuerySizeLod")
def size_of_level(cx: Context, inst: Instruction) -> None:
    source, level = inst.operands
    with suppress(Unknown):
        require(cx, level, p.INT32)
    image = image_in(cx, source)
    require_field(cx, source, f"`{inst.name}`", image, "MS", "0")
    _check_has_levels(cx, inst, image)
    _expect_size(cx, inst, image)


@rule(CODE, "OpImageQuerySize")
def size(cx: Context, inst: Instruction) -> None:
    source = inst.operands[0]
    image = image_in(cx, source)
    refuse_dims(cx, source, f"`{inst.name}`", image, "SubpassData", "TileImageDataEXT")
    if image.dim in MIPMAPPED and not image.is_multisampled and image.field("Sampled") == "1":
        message = f"{quote(image.type.name)} has a size for each level of detail: use `OpImageQuerySizeLod`"
        cx.error(source, message, image.related("Sampled"), code="image-kind")
    _expect_size(cx, inst, image)


@rule(CODE, "OpImageQueryLod")
def level_of_detail(cx: Context, inst: Instruction) -> None:
    source, coordinate = inst.operands
    need_derivatives(cx, inst, f"`{inst.name}`")
    with suppress(Unknown):
        expect_result(cx, inst, vector_of(2, p.FLOAT, "a vector of two floats"))
    image = sampled_image_in(cx, source)
    require_field(cx, source, f"`{inst.name}`", image, "Dim", *MIPMAPPED)
    check_coordinate(cx, coordinate, p.FLOATS32, image.axes)


def _check_has_levels(cx: Context, inst: Instruction, image: Image) -> None:
    require_field(cx, inst.operands[0], f"`{inst.name}`", image, "Dim", *MIPMAPPED)
    with cx.under_vulkan("StandaloneSpirv-OpImageQuerySizeLod-04659"):
        require_field(cx, inst.operands[0], f"`{inst.name}`", image, "Sampled", "1")


def _expect_size(cx: Context, inst: Instruction, image: Image) -> None:
    count = (2 if image.dim == "Cube" else image.axes) + image.is_arrayed
    wanted = f"{plural(count, 'component')} for {'an arrayed' if image.is_arrayed else 'a'} `{image.dim}` image"
    expect_result(cx, inst, p.INTS & shape(wanted, lambda t: t.count in (count, None)))
