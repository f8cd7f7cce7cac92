"""The capabilities that each target environment takes without an extension."""

from spirv_ls.checking.context import Context
from spirv_ls.rules.framework.registry import rule
from spirv_ls.rules.quirks import Quirk
from spirv_ls.syntax.instruction import Instruction
from spirv_ls.syntax.wording import one_of, quote


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Vulkan takes all others that its SPIR-V version has.
_NOT_IN_VULKAN = _names(
    "Addresses AtomicStorage DeviceEnqueue Float16Buffer GenericPointer Groups ImageBasic ImageMipmap ImageReadWrite "
    "ImageRect Kernel Linkage LiteralSampler NamedBarrier PipeStorage Pipes SampledRect SubgroupDispatch "
    "UniformDecoration Vector16"
)

# What each release adds: for any module, and for one that declares ImageBasic.
_OPENCL = {
    "1.2": (
        _names("Addresses Float16 Float16Buffer Float64 ImageBasic Int8 Int16 Int64 Kernel Linkage Vector16"),
        _names("Image1D ImageBuffer LiteralSampler Sampled1D SampledBuffer"),
    ),
    "2.0": (_names("DeviceEnqueue GenericPointer Groups Pipes"), _names("ImageReadWrite")),
    "2.2": (_names("PipeStorage SubgroupDispatch"), _names("")),
}


@rule("target-capability", "OpCapability")
def capability_suits_target(cx: Context, inst: Instruction) -> None:
    operand, target = inst.operands[0], cx.facts.settings.target or ""
    name, extensions = operand.name, operand.enumerants[0].needs.extensions
    if cx.facts.has_extension(*extensions):
        return
    refused = f"the capability {quote(operand.text)}" + (f" without {one_of(extensions)}" if extensions else "")
    if target.startswith("opencl"):
        release = target.removeprefix("opencl").removesuffix("embedded")
        added = [lists for since, lists in _OPENCL.items() if since <= release]
        if any(name in with_images for _, with_images in added):
            if not cx.facts.has_capability("ImageBasic"):
                cx.error(operand, f"`{target}` takes the capability {quote(operand.text)} only with `ImageBasic`")
        elif not any(name in always for always, _ in added) or (name == "Int64" and target.endswith("embedded")):
            cx.error(operand, f"`{target}` does not take {refused}")
    elif name in _NOT_IN_VULKAN and Quirk.CAPABILITY.is_missed(target):
        with Quirk.CAPABILITY(cx, target):
            cx.error(operand, f"Vulkan does not take {refused}")
    elif name in _NOT_IN_VULKAN:
        cx.vulkan_error(
            operand, "", f"a shader cannot declare {refused}" if not target else f"`{target}` does not take {refused}"
        )
