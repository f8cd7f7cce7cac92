"""Qualcomm's weighted sampling and block matching, whose textures must have a decoration."""

from contextlib import suppress

from spirv_ls.checking.context import Context
from spirv_ls.model.decorations import decoration, lacks
from spirv_ls.model.facts import Facts
from spirv_ls.model.types import Unknown
from spirv_ls.rules.framework.patterns import ANY
from spirv_ls.rules.framework.registry import general_rule, rule
from spirv_ls.rules.images.access import CODE as TYPE_CODE
from spirv_ls.rules.images.types import SAMPLED_IMAGE
from spirv_ls.rules.shared.operands import should_take
from spirv_ls.syntax.instruction import Instruction, Operand
from spirv_ls.syntax.statement import Related
from spirv_ls.syntax.wording import quote

CODE = "image-processing"

_DECORATIONS = _WEIGHTS, _TEXTURE, _SAMPLER = ("WeightTextureQCOM", "BlockMatchTextureQCOM", "BlockMatchSamplerQCOM")
_MATCHES = " ".join(
    f"OpImageBlockMatch{how}{sum_of}QCOM" for how in ("", "Window", "Gather") for sum_of in ("SSD", "SAD")
)

should_take(TYPE_CODE, f"OpImageSampleWeightedQCOM {_MATCHES}", None, SAMPLED_IMAGE, ANY, SAMPLED_IMAGE)
should_take(TYPE_CODE, "OpImageBoxFilterQCOM", None, SAMPLED_IMAGE)


@rule(CODE, "OpImageSampleWeightedQCOM")
def weights(cx: Context, inst: Instruction) -> None:
    _require_decoration(cx, inst, inst.operands[2], _WEIGHTS)


@rule(CODE, _MATCHES)
def block_match(cx: Context, inst: Instruction) -> None:
    for operand in inst.operands[0], inst.operands[2]:
        with suppress(Unknown):
            _require_decoration(cx, inst, operand, _TEXTURE)
            if "Window" in inst.op.name:
                _require_decoration(cx, inst, operand, _SAMPLER)


@general_rule(CODE, lambda op: op.category == "Image" and not op.name.endswith(("QCOM", "OpSampledImage")))
def ordinary_use(cx: Context, inst: Instruction) -> None:
    if inst.complete and cx.facts.has_extension("SPV_QCOM_image_processing", "SPV_QCOM_image_processing2"):
        operand = inst.operands[0]
        for load in _sources(cx.facts, operand):
            for reserving in _DECORATIONS if load.op.name == "OpLoad" else ():
                if found := decoration(cx.facts, load.operands[0].text, reserving):
                    cause = f"{quote(load.operands[0].text)} is decorated `{reserving}`"
                    cx.error(operand, f"{cause}, so `{inst.name}` cannot use it", found.related)


def _sources(facts: Facts, operand: Operand) -> tuple[Instruction, Instruction]:
    """The instructions that give an operand its image and its sampler."""
    image = sampler = facts.instruction(operand.text)
    if image is not None and image.op.name == "OpSampledImage":
        image, sampler = (facts.instruction(part.text) for part in image.operands)
    if image is None or sampler is None:
        raise Unknown
    return image, sampler


def _require_decoration(cx: Context, inst: Instruction, operand: Operand, wanted: str) -> None:
    load = _sources(cx.facts, operand)[wanted == _SAMPLER]
    related = [Related(load.statement, 0, "it comes from here"), *cx.defined(operand)]
    part = "sampler" if wanted == _SAMPLER else "image"
    needs = f"`{inst.name}` needs the {part} of {quote(operand.text)} to be loaded from a variable decorated `{wanted}`"
    if load.op.name != "OpLoad":
        cx.fail(operand, f"{needs}, but it comes from `{load.name}`", *related)
    if lacks(cx.facts, load.operands[0].text, wanted):
        cx.fail(operand, f"{needs}, which {quote(load.operands[0].text)} is not", *related)
