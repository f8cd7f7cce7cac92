"""The addressing and memory models suit the module's capabilities and its target."""

from spirv_ls.checking.context import Context
from spirv_ls.rules.framework.registry import rule
from spirv_ls.syntax.instruction import Instruction


@rule("memory-model", "OpMemoryModel")
def models(cx: Context, inst: Instruction) -> None:
    addressing, memory = inst.operands
    is_physical = addressing.name in ("Physical32", "Physical64")
    if memory.name != "Vulkan" and cx.facts.declares("VulkanMemoryModel"):
        cx.error(memory, f"the capability `VulkanMemoryModel` needs the memory model `Vulkan`, not `{memory.text}`")
    if cx.target_is("opencl"):
        if not is_physical:
            cx.error(addressing, f"OpenCL needs `Physical32` or `Physical64` addressing, not `{addressing.text}`")
        if memory.name != "OpenCL":
            cx.error(memory, f"OpenCL needs the memory model `OpenCL`, not `{memory.text}`")
    if is_physical:
        message = f"addressing must be `Logical` or `PhysicalStorageBuffer64`, not `{addressing.text}`"
        cx.vulkan_error(addressing, "StandaloneSpirv-None-04635", message)


@rule("memory-model", "OpSamplerImageAddressingModeNV")
def handle_width(cx: Context, inst: Instruction) -> None:
    width = inst.operands[0]
    if width.number not in (32, 64):
        cx.error(width, f"handles of samplers and images are 32 or 64 bits wide, not {width.number}")
