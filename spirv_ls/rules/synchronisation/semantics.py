"""Memory semantics operands of atomics and barriers."""

from contextlib import suppress
from typing import NamedTuple

from spirv_ls.checking.context import Context
from spirv_ls.model.environment import memory_model
from spirv_ls.model.types import Unknown
from spirv_ls.rules.framework.registry import general_rule
from spirv_ls.rules.framework.reporting import cited, need_capability
from spirv_ls.rules.synchronisation.scopes import fixed_word
from spirv_ls.syntax.instruction import Instruction, Operand
from spirv_ls.syntax.wording import one_of, quote

_ACQUIRING = ("Acquire", "AcquireRelease")
_RELEASING = ("Release", "AcquireRelease")
_ORDERS = ("Acquire", "Release", "AcquireRelease", "SequentiallyConsistent")
_VULKAN_MEMORIES = ("UniformMemory", "WorkgroupMemory", "ImageMemory", "OutputMemory")
_VUID = "StandaloneSpirv-MemorySemantics-"
_UNEQUAL_VUID = "StandaloneSpirv-UnequalMemorySemantics-"

# The orders that make no sense for an instruction, with Vulkan's number for the rule.
_SENSELESS_ORDERS = {
    "OpAtomicLoad": (_RELEASING, "10868"),
    "OpAtomicStore": (_ACQUIRING, "10867"),
    "OpAtomicFlagClear": (_ACQUIRING, "10867"),
}
_ONLY_ORDER = {"OpControlBarrierArriveINTEL": "Release", "OpControlBarrierWaitINTEL": "Acquire"}


class _Semantics(NamedTuple):
    operand: Operand
    value: int | None  # None if it is not fixed
    bits: tuple[str, ...]

    def has(self, *names: str) -> bool:
        return any(name in self.bits for name in names)

    def __str__(self) -> str:
        if self.value is None:
            return f"{quote(self.operand.text)} is not fixed and may be `Relaxed`"
        return f"{quote(self.operand.text)} is `{'|'.join(self.bits) or 'Relaxed'}` ({self.value:#x})"


@general_rule("memory-semantics", lambda op: op.category in ("Atomic", "Barrier"))
def semantics(cx: Context, inst: Instruction) -> None:
    if not inst.complete:
        return
    scope = [operand for operand in inst.written if operand.slot.kind.name == "IdScope"][-1:]
    read = []
    for operand in inst.written:
        if operand.slot.kind.name == "IdMemorySemantics":
            with suppress(Unknown):
                found = _read(cx, operand)
                _check(cx, inst, found)
                _check_for_vulkan(cx, inst, found, scope[0])
                read.append(found)
    if len(read) == 2:
        _check_unequal(cx, *read)
    elif read and read[0].operand.slot.name == "Unequal" and not cx.findings:
        _check_unequal(cx, _Semantics(inst.operands[2], None, ()), read[0])


def _read(cx: Context, operand: Operand) -> _Semantics:
    value = fixed_word(cx, operand, "memory semantics")
    if value is None:
        raise Unknown
    known = cx.facts.grammar.kinds["MemorySemantics"].by_value
    return _Semantics(operand, value, tuple(bit.name for number, bit in known.items() if value & number))


def _report(cx: Context, found: _Semantics, vuid: str, problem: str) -> None:
    cx.error(found.operand, f"{problem}, but {found}" + cited(cx, vuid), *cx.defined(found.operand))


def _report_for_vulkan(cx: Context, found: _Semantics, vuid: str, problem: str) -> None:
    """The Vulkan memory model brings these rules to any target."""
    if memory_model(cx.facts) == "Vulkan" and not cx.target_is("vulkan"):
        _report(cx, found, vuid, f"with the Vulkan memory model, {problem}")
    elif cx.vulkan:
        cx.vulkan_error(found.operand, vuid, f"{problem}, but {found}", *cx.defined(found.operand))


def _check(cx: Context, inst: Instruction, found: _Semantics) -> None:
    for bit in found.bits:
        if bit in ("UniformMemory", "OutputMemory", "MakeAvailable", "MakeVisible", "Volatile"):
            capability = "Shader" if bit == "UniformMemory" else "VulkanMemoryModel"
            need_capability(cx, found.operand, f"`{bit}`, which {quote(found.operand.text)} includes,", capability)
    orders = [bit for bit in found.bits if bit in _ORDERS]
    if len(orders) > 1:
        _report(cx, found, _VUID + "10865", "memory semantics have one order at most")
        raise Unknown
    senseless, number = _SENSELESS_ORDERS.get(inst.op.name, ((), ""))
    if found.has(*senseless):
        _report(cx, found, _VUID + number, f"`{inst.name}` cannot have the order {one_of(senseless)}")
    for bit, needed, number in (("MakeAvailable", _RELEASING, "10872"), ("MakeVisible", _ACQUIRING, "10873")):
        if found.has(bit) and not found.has(*needed):
            _report(cx, found, _VUID + number, f"`{bit}` needs the order {one_of(needed)}")
    if found.has("Volatile") and inst.op.category != "Atomic":
        _report(cx, found, _VUID + "13551", "only atomics can be `Volatile`")


def _check_for_vulkan(cx: Context, inst: Instruction, found: _Semantics, scope: Operand) -> None:
    is_ordered, names_memory = found.has(*_ORDERS), found.has(*_VULKAN_MEMORIES)
    if found.has("SequentiallyConsistent"):
        _report_for_vulkan(cx, found, _VUID + "10866", "the strongest order is `AcquireRelease`")
    elif inst.op.name == "OpMemoryBarrier" and not is_ordered:
        _report_for_vulkan(cx, found, _VUID + "10869", f"`{inst.name}` needs the order {one_of(_ORDERS[:3])}")
    elif is_ordered and not names_memory:
        _report_for_vulkan(cx, found, _VUID + "10870", f"an order needs a memory to act on, {one_of(_VULKAN_MEMORIES)}")
    elif names_memory and not is_ordered:
        _report_for_vulkan(cx, found, _VUID + "10871", f"naming a memory needs the order {one_of(_ORDERS[:3])}")
    elif is_ordered and (only := _ONLY_ORDER.get(inst.op.name)) and not found.has(only):
        _report_for_vulkan(cx, found, "", f"`{inst.name}` can have no order other than `{only}`")
    elif is_ordered:
        invocation = cx.facts.grammar.kinds["Scope"].enumerants["Invocation"]
        if cx.facts.integer_named(scope) == invocation.value:
            problem = "with the memory scope `Invocation`, semantics must be `Relaxed`"
            _report_for_vulkan(cx, found, "StandaloneSpirv-None-04641", problem)


def _check_unequal(cx: Context, equal: _Semantics, unequal: _Semantics) -> None:
    """A failed compare-exchange only reads, and does no more than one that succeeds."""
    if unequal.has(*_RELEASING):
        _report(cx, unequal, _UNEQUAL_VUID + "10875", "a failed exchange writes nothing, so Unequal cannot release")

    def adds(*bits: str) -> bool:
        return any(unequal.has(bit) and not equal.has(bit) for bit in bits)

    is_stronger = unequal.has("Acquire") and not equal.has(*_ORDERS)
    if is_stronger or adds("SequentiallyConsistent"):
        _report(cx, unequal, _UNEQUAL_VUID + "10876", f"{equal}, so Unequal cannot have a stronger order")
    if adds(*_VULKAN_MEMORIES):
        _report_for_vulkan(cx, unequal, _UNEQUAL_VUID + "10877", f"{equal}, so Unequal cannot name other memories")
    if adds("MakeVisible"):
        _report(cx, unequal, _UNEQUAL_VUID + "10878", f"{equal}, so Unequal cannot have `MakeVisible`")
    if equal.has("Volatile") != unequal.has("Volatile"):
        _report(cx, unequal, _UNEQUAL_VUID + "10879", f"{equal}, and Unequal must agree with it on `Volatile`")
