"""Joining an image with a sampler, and where the result may go."""

from contextlib import suppress

from spirv_ls.checking.context import Context
from spirv_ls.engine.skeleton import LABELS
from spirv_ls.model.facts import Facts, query
from spirv_ls.model.types import Unknown
from spirv_ls.rules.framework.patterns import declared_by, expect_result, expect_result_type
from spirv_ls.rules.framework.registry import rule
from spirv_ls.rules.images.access import CODE
from spirv_ls.rules.images.types import SAMPLED_IMAGE, image_in, image_of, sampled_image_in
from spirv_ls.rules.shared.operands import require
from spirv_ls.spec.model import Opcode
from spirv_ls.syntax.instruction import Instruction
from spirv_ls.syntax.statement import Related, Statement, first_from
from spirv_ls.syntax.wording import quote


@rule(CODE, "OpSampledImage")
def join(cx: Context, inst: Instruction) -> None:
    source, sampler = inst.operands
    with suppress(Unknown):
        require(cx, sampler, declared_by("OpTypeSampler"))
    wanted, found = image_of(expect_result(cx, inst, SAMPLED_IMAGE)), image_in(cx, source)
    if wanted.outline != found.outline:
        cx.mismatch(source, f"an image like {quote(wanted.type.name)}, which is in its result type")


@rule(CODE, "OpImage")
def split(cx: Context, inst: Instruction) -> None:
    source = inst.operands[0]
    expect_result_type(cx, inst, sampled_image_in(cx, source).type, f"{{}}, the image in {quote(source.text)}")


@rule("sampled-image-use", "OpSampledImage")
def uses(cx: Context, inst: Instruction) -> None:
    """A sampled image may be used only in its own block, so its users are few enough to walk."""
    statement = cx.statement
    function, name = cx.facts.function_around(statement), statement.name
    if function is None or cx.facts.definition(name) is None:
        return
    labels = _labels(cx.facts, function.name)
    following = first_from(labels, statement.position)
    made = Related(statement, 0, f"{quote(name)} is made here")
    for user in cx.facts.users(name):
        if user.op is None or user.has_raw_words or user.position < statement.position:
            continue
        at = Related(user, user.words.index(name), "")
        if not _may_take_one(cx.facts, user.op):
            message = f"{quote(name)} comes from `{inst.name}`, so only an instruction that samples can take it"
            cx.error(at, f"{message}; pass on the image and the sampler instead", made)
        elif following < len(labels) and labels[following].position < user.position:
            cx.error(at, f"{quote(name)} is made in another block; repeat its `{inst.name}` in this one", made)


def _may_take_one(facts: Facts, op: Opcode) -> bool:
    if op.name == "OpStore":
        return facts.has_capability("BindlessTextureNV")
    return op.category == "Image" or op.name in ("OpCopyObject", "OpConvertSampledImageToUNV")


@query
def _labels(facts: Facts, function: str) -> list[Statement]:
    definition = facts.definition(function)
    return facts.within(LABELS, definition) if definition is not None else []
