"""A target has each decoration once, and none that contradict each other."""

from __future__ import annotations

from spirv_ls.checking.context import Context
from spirv_ls.model.decorations import Decoration, decoration_in, decorations, is_decorated_again
from spirv_ls.rules.annotations.dispatch import ON_ID, ON_MEMBER
from spirv_ls.rules.framework.registry import rule
from spirv_ls.rules.quirks import Quirk
from spirv_ls.syntax.instruction import Instruction
from spirv_ls.syntax.wording import quote

_MOST_COMPARED = 64  # so that thousands of copies of one line stay linear
_REPEATABLE = ("UserSemantic", "FuncParamAttr", "AliasScopeINTEL", "NoAliasINTEL")
_ONCE_PER_CACHE_LEVEL = ("CacheControlLoadINTEL", "CacheControlStoreINTEL")
_EXCLUSIVE = {
    "Block": "BufferBlock",
    "RowMajor": "ColMajor",
    "Offset": "OffsetIdEXT",
    "ArrayStride": "ArrayStrideIdEXT",
    "Restrict": "Aliased",
    "RestrictPointer": "AliasedPointer",
    "FPFastMathMode": "NoContraction",
}
_RIVALS = _EXCLUSIVE | {rival: name for name, rival in _EXCLUSIVE.items()}


@rule("decoration-repeated", f"{ON_ID} {ON_MEMBER}")
def repeated_or_in_conflict(cx: Context, inst: Instruction) -> None:
    target = inst.written[0]
    member = inst.written[1].number if inst.op.name.startswith("OpMember") else None
    if inst.is_shape or not is_decorated_again(cx.facts, target.text, member):  # only an id's sole decoration is shared
        return
    own, present = decoration_in(inst), decorations(cx.facts, target.text, member)
    same = [] if own.name in _REPEATABLE else present.get(own.name, [])[:_MOST_COMPARED]
    if own.name in _ONCE_PER_CACHE_LEVEL:
        same = [other for other in same if other.value == own.value]
    rivals = present.get(_RIVALS.get(own.name, ""), [])[:_MOST_COMPARED]
    other = next((other for other in same + rivals if _comes_first(other, own)), None)
    if other is None:
        return
    word, subject = own.operand, quote(target.text) if member is None else f"member {member} of {quote(target.text)}"
    if other.name == own.name:
        code, message = "decoration-repeated", f"{subject} is already decorated with `{word.text}`"
    else:
        code, message = "decoration-conflict", f"{subject} cannot be both `{other.operand.text}` and `{word.text}`"
    with Quirk.REPEATED_DECORATION(cx, own, other):
        cx.error(word, message, other.related, *cx.defined(target), code=code)


def _comes_first(other: Decoration, own: Decoration) -> bool:
    """A decoration that a group applies counts as the earlier one, so the direct one is reported."""
    return other.statement.position < own.statement.position or other.group_use is not None
