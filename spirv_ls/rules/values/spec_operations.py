"""OpSpecConstantOp: which operations a module may use, and the operation's own rules."""

from contextlib import suppress

from spirv_ls.checking.context import Context
from spirv_ls.model.types import Unknown
from spirv_ls.rules.framework.registry import RULES, rule
from spirv_ls.spec.opcodes import opcodes
from spirv_ls.spec.targets import Version
from spirv_ls.syntax.instruction import Instruction

_TYPE_RULES = ("arithmetic-type", "logic-type", "conversion-type", "composite-type", "cooperative-matrix")
_KERNEL_ONLY = opcodes(
    "ConvertFToS ConvertFToU ConvertSToF ConvertUToF ConvertPtrToU ConvertUToPtr Bitcast GenericCastToPtr "
    "PtrCastToGeneric FNegate FAdd FSub FMul FDiv FRem FMod"
)


@rule("missing-capability", "OpSpecConstantOp")
def operation_is_enabled(cx: Context, inst: Instruction) -> None:
    assert inst.inner is not None
    facts, name, at = cx.facts, inst.inner.name, inst.operands[0]
    capability = "Kernel" if name in _KERNEL_ONLY or "AccessChain" in name else ""
    if name == "OpQuantizeToF16":
        capability = "Shader"
    if capability and not facts.has_capability(capability):
        cx.error(at, f"in a specialisation constant, `{at.text}` needs the capability `{capability}`")
    elif name == "OpUConvert" and not facts.has_capability("Kernel"):
        is_enabled = facts.settings.version >= Version(1, 4) or facts.has_extension("SPV_AMD_gpu_shader_int16")
        if not is_enabled:
            needed = f"SPIR-V 1.4 (the module is {facts.settings.version}) or the capability `Kernel`"
            cx.error(at, f"in a specialisation constant, `{at.text}` needs {needed}", code="version-too-old")


@rule("constant", "OpSpecConstantOp")
def operation(cx: Context, inst: Instruction) -> None:
    assert inst.inner is not None
    unwrapped = Instruction(inst.statement, inst.inner)
    unwrapped.written, unwrapped.complete = [inst.result_type, *inst.operands[1:]], True
    for own in RULES.own_rules(unwrapped):
        if own.code in _TYPE_RULES:
            cx.code = own.code
            with suppress(Unknown):
                own.check(cx, unwrapped)
