"""Pipes, asynchronous copies and device-side enqueue."""

from contextlib import suppress

from spirv_ls.checking.context import Context
from spirv_ls.model.environment import addressing_model
from spirv_ls.model.types import Unknown
from spirv_ls.rules.framework import patterns as p
from spirv_ls.rules.framework.patterns import Pattern, declared_by, pointer_to, shape
from spirv_ls.rules.framework.registry import rule
from spirv_ls.rules.shared.operands import check_operands, require, should_take, takes
from spirv_ls.syntax.instruction import Instruction
from spirv_ls.syntax.wording import one_of

CODE = "kernel-operand"


def _pipe(*qualifiers: str) -> Pattern:
    wanted = f"a {one_of(qualifiers)} `OpTypePipe`"
    return shape(wanted, lambda t: t.op == "OpTypePipe" and t.operands[0].name in qualifiers)


_RESERVATION = declared_by("OpTypeReserveId")
_PACKET = shape("a pointer into `Generic`", lambda t: t.is_typed_pointer and t.storage == "Generic")
_SIZES = (p.INT32, p.INT32)  # every packet's size and alignment

for _verb in ("Read", "Write"):
    _end = _pipe(f"{_verb}Only")
    takes(CODE, f"Op{_verb}Pipe", p.INT32, _end, _PACKET, *_SIZES)
    takes(CODE, f"OpReserved{_verb}Pipe", p.INT32, _end, _RESERVATION, p.INT32, _PACKET, *_SIZES)
    takes(CODE, f"OpReserve{_verb}PipePackets OpGroupReserve{_verb}PipePackets", _RESERVATION, _end, p.INT32, *_SIZES)
    takes(CODE, f"OpCommit{_verb}Pipe OpGroupCommit{_verb}Pipe", None, _end, _RESERVATION, *_SIZES)
takes(CODE, "OpIsValidReserveId", p.BOOL, _RESERVATION)
takes(CODE, "OpGetNumPipePackets OpGetMaxPipePackets", p.INT32, _pipe("ReadOnly", "WriteOnly"), *_SIZES)
takes(CODE, "OpConstantPipeStorage", declared_by("OpTypePipeStorage"))
takes(CODE, "OpCreatePipeFromPipeStorage", declared_by("OpTypePipe"))

_EVENT = declared_by("OpTypeEvent")
_OTHER_SIDE = {"Workgroup": "CrossWorkgroup", "CrossWorkgroup": "Workgroup"}
_COPIED = shape(
    "a pointer to a numeric scalar or vector in `Workgroup` or `CrossWorkgroup`",
    lambda t: t.is_typed_pointer and t.storage in _OTHER_SIDE and not p.NUMBERS.unmet(t.pointee, t),
)

takes(CODE, "OpGroupWaitEvents", None, p.INT32, pointer_to("OpTypeEvent"))


@rule(CODE, "OpGroupAsyncCopy")
def async_copy(cx: Context, inst: Instruction) -> None:
    width = 64 if addressing_model(cx.facts) == "Physical64" else 32
    size = shape(f"an integer as wide as an address, {width} bits,", lambda t: t.is_int and t.width == width)
    with suppress(Unknown):
        check_operands(cx, inst, _EVENT, (p.ANY, p.ANY, size, size, _EVENT))
    destination = require(cx, inst.operands[1], _COPIED)
    storage, held = _OTHER_SIDE[destination.storage or ""], destination.pointee
    wanted = f"`ptr<{storage}, {held}>`"
    source = shape(wanted, lambda t: t.is_typed_pointer and t.storage == storage and t.pointee is held)
    require(cx, inst.operands[2], source)


_QUEUE = declared_by("OpTypeQueue")
_DEVICE_EVENT = declared_by("OpTypeDeviceEvent")
_WAIT_LIST = (p.INT32, p.POINTER, p.POINTER)

should_take(CODE, "OpEnqueueMarker", p.INT32, _QUEUE, *_WAIT_LIST)
should_take(CODE, "OpEnqueueKernel", p.INT32, _QUEUE, p.INT32, p.ANY, *_WAIT_LIST)
should_take(CODE, "OpGetKernelNDrangeSubGroupCount OpGetKernelNDrangeMaxSubGroupSize OpGetKernelWorkGroupSize", p.INT32)
should_take(CODE, "OpGetKernelPreferredWorkGroupSizeMultiple OpGetKernelMaxNumSubgroups", p.INT32)
should_take(CODE, "OpRetainEvent OpReleaseEvent OpSetUserEventStatus", None, _DEVICE_EVENT, p.INT32)
should_take(CODE, "OpCaptureEventProfilingInfo", None, _DEVICE_EVENT, p.INT32, p.POINTER)
should_take(CODE, "OpCreateUserEvent", _DEVICE_EVENT)
should_take(CODE, "OpIsValidEvent", p.BOOL, _DEVICE_EVENT)
should_take(CODE, "OpGetDefaultQueue", _QUEUE)
should_take(CODE, "OpBuildNDRange", declared_by("OpTypeStruct"))
