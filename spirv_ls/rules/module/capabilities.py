"""What a module uses is enabled by its capabilities, extensions and version, and its target takes those."""

from __future__ import annotations

from spirv_ls.checking.context import Context
from spirv_ls.model.imports import NON_SEMANTIC
from spirv_ls.rules.framework.registry import general_rule, rule
from spirv_ls.rules.quirks import Quirk
from spirv_ls.rules.shared.operands import may_take
from spirv_ls.spec.model import ALWAYS, Enumerant, Form, Needs, Opcode
from spirv_ls.spec.targets import Version
from spirv_ls.syntax.instruction import Instruction, Operand
from spirv_ls.syntax.literals import parse_string
from spirv_ls.syntax.statement import Remedy
from spirv_ls.syntax.wording import one_of, quote

_STORAGE_16 = ("StorageBuffer16BitAccess", "StoragePushConstant16", "StorageInputOutput16")
_STORAGE_8 = ("StorageBuffer8BitAccess", "StoragePushConstant8")

# What lets a scalar type be declared. The first capability is the one to suggest.
_INT_WIDTHS = {
    8: ("Int8", *_STORAGE_8, "WorkgroupMemoryExplicitLayout8BitAccessKHR"),
    16: ("Int16", *_STORAGE_16, "WorkgroupMemoryExplicitLayout16BitAccessKHR"),
    64: ("Int64",),
    4: ("Int4TypeINTEL",),
}
_FLOAT_WIDTHS = {
    16: ("Float16", "Float16Buffer", *_STORAGE_16, "WorkgroupMemoryExplicitLayout16BitAccessKHR"),
    64: ("Float64",),
}
_AMD_WIDTHS = {
    "OpTypeInt": ("SPV_AMD_gpu_shader_int16",),
    "OpTypeFloat": ("SPV_AMD_gpu_shader_half_float", "SPV_AMD_gpu_shader_half_float_fetch"),
}

# The grammar says which extensions bring what, but not which version each builds on.
_NEEDING_1_3 = ("SPV_KHR_vulkan_memory_model", "SPV_QCOM_cooperative_matrix_conversion")
_NEEDING_1_4 = (
    *("SPV_EXT_mesh_shader", "SPV_EXT_shader_invocation_reorder", "SPV_NV_shader_invocation_reorder"),
    *("SPV_KHR_opacity_micromap", "SPV_NV_cluster_acceleration_structure", "SPV_NV_linear_swept_spheres"),
    *("SPV_KHR_workgroup_memory_explicit_layout", "SPV_QCOM_image_processing", "SPV_QCOM_image_processing2"),
)
_EXTENSION_VERSIONS = dict.fromkeys(_NEEDING_1_3, Version(1, 3)) | dict.fromkeys(_NEEDING_1_4, Version(1, 4))

# Compilers declare these members of gl_PerVertex whether or not a shader touches them.
_FREELY_DECLARED_BUILT_INS = ("PointSize", "ClipDistance", "CullDistance")
_AMD_GROUP_OPERATIONS = ("Reduce", "InclusiveScan", "ExclusiveScan")


# Vulkan takes every other capability that its SPIR-V version has.
_NOT_IN_VULKAN = (
    "Addresses AtomicStorage DeviceEnqueue Float16Buffer GenericPointer Groups ImageBasic ImageMipmap ImageReadWrite "
    "ImageRect Kernel Linkage LiteralSampler NamedBarrier PipeStorage Pipes SampledRect SubgroupDispatch "
    "UniformDecoration Vector16"
)
# The capabilities that each release of OpenCL adds: for any module, and for one that declares ImageBasic.
_OPENCL = {
    "1.2": (
        "Addresses Float16 Float16Buffer Float64 ImageBasic Int8 Int16 Int64 Kernel Linkage Vector16",
        "Image1D ImageBuffer LiteralSampler Sampled1D SampledBuffer",
    ),
    "2.0": ("DeviceEnqueue GenericPointer Groups Pipes", "ImageReadWrite"),
    "2.2": ("PipeStorage SubgroupDispatch", ""),
}


def _may_need_enabling(op: Opcode) -> bool:
    return op.needs is not ALWAYS or may_take(op, lambda kind: bool(kind.enumerants))


@general_rule("missing-capability", _may_need_enabling)
def enabled(cx: Context, inst: Instruction) -> None:
    if inst.op.needs is not ALWAYS and not _opcode_is_enabled(cx, inst):
        return  # its operands mostly need the same thing
    for operand in inst.written:
        for enumerant in operand.enumerants:
            if enumerant.needs is not ALWAYS and (enumerant.value or operand.slot.kind.form is not Form.MASK):
                _check_enumerant(cx, operand, enumerant)
        if inst.inner is not None and operand.slot.kind.form is Form.EXTENDED_INSTRUCTION:
            _has_capability(cx, operand, operand.text, inst.inner.needs.capabilities)


def _opcode_is_enabled(cx: Context, inst: Instruction) -> bool:
    needs = inst.op.needs
    if inst.op.name.endswith("NonUniformAMD") and cx.facts.has_extension("SPV_AMD_shader_ballot"):
        return True
    if not _has_capability(cx, None, inst.name, needs.capabilities):
        return False
    # A capability brings its instructions with it, and its own version and extension are checked where it is declared.
    is_brought = needs.capabilities and needs.last_version is None and inst.op.name != "OpTerminateInvocation"
    return bool(is_brought) or _is_available(cx, None, inst.name, needs)


def _check_enumerant(cx: Context, operand: Operand, enumerant: Enumerant) -> None:
    kind, needs = operand.slot.kind.name, enumerant.needs
    name = operand.text if len(operand.enumerants) == 1 and "|" not in operand.text else enumerant.name
    if kind == "BuiltIn" and enumerant.name in _FREELY_DECLARED_BUILT_INS:
        return
    if enumerant.name in _AMD_GROUP_OPERATIONS and cx.facts.has_extension("SPV_AMD_shader_ballot"):
        return
    # A capability implies the capabilities that the grammar lists for it, so it does not need them.
    is_enabled = kind == "Capability" or _has_capability(cx, operand, name, needs.capabilities)
    if is_enabled and (needs.first_version is not None or needs.extensions):
        _is_available(cx, operand, name, needs)


def _has_capability(cx: Context, at: Operand | None, name: str, capabilities: tuple[str, ...]) -> bool:
    if not capabilities or cx.facts.has_capability(*capabilities):
        return True
    known = cx.facts.grammar.kinds["Capability"].enumerants
    names = list(dict.fromkeys(known[capability].name for capability in capabilities))
    message = f"{quote(name)} needs the capability {one_of(names)}"
    cx.error(at, message, code="missing-capability", remedy=Remedy(capabilities=capabilities))
    return False


def _is_available(cx: Context, at: Operand | None, name: str, needs: Needs) -> bool:
    settings = cx.facts.settings
    version, first, last = settings.version, needs.first_version, needs.last_version
    if last is not None and version > last:
        why = f"the module is {version}"
        if settings.version_is_assumed:
            why = f"with no version given, {version} is assumed; start the file with `; Version: {last}`"
        message = f"{quote(name)} was removed after SPIR-V {last}, and {why}"
        cx.error(at, message, code="version-too-new", remedy=Remedy(version=last))
    elif needs.in_core(version) or cx.facts.has_extension(*needs.extensions):
        return True
    elif needs.extensions:
        alternative = f", or SPIR-V {first} (the module is {version})" if first else ""
        message = f"{quote(name)} needs the extension {one_of(needs.extensions)}{alternative}"
        cx.error(at, message, code="missing-extension", remedy=Remedy(extensions=needs.extensions, version=first))
    elif first is None:
        cx.error(at, f"{quote(name)} is reserved: no version of SPIR-V has it", code="version-too-old")
    else:
        message = f"{quote(name)} needs SPIR-V {first}, but the module is {version}"
        cx.error(at, message, code="version-too-old", remedy=Remedy(version=first))
    return False


@rule("missing-capability", "OpTypeInt OpTypeFloat")
def scalar_width(cx: Context, inst: Instruction) -> None:
    width, is_int = inst.operands[0], inst.op.name == "OpTypeInt"
    if not is_int and len(inst.operands) > 1:
        return  # the encoding names its own capability
    capabilities = (_INT_WIDTHS if is_int else _FLOAT_WIDTHS).get(width.number)
    if capabilities is None or cx.facts.has_capability(*capabilities):
        return
    if is_int and cx.facts.has_capability("ArbitraryPrecisionIntegersALTERA"):
        return
    if width.number != 16 or not cx.facts.has_extension(*_AMD_WIDTHS[inst.op.name]):
        message = f"{width.number}-bit {'integers' if is_int else 'floats'} need the capability `{capabilities[0]}`"
        usual = (capabilities[0], *[name for name in capabilities[1:] if "Buffer" in name])
        cx.error(width, message, remedy=Remedy(capabilities=usual))


@rule("missing-capability", "OpTypeVector")
def vector_size(cx: Context, inst: Instruction) -> None:
    size = inst.operands[1]
    if size.number > 4 or size.number == 1:
        enabling = ("Vector16", "LongVectorEXT") if size.number in (8, 16) else ("LongVectorEXT",)
        if not cx.facts.has_capability(*enabling, "VectorAnyINTEL"):
            message = f"vectors of {size.number} components need the capability {one_of(enabling)}"
            cx.error(size, message, remedy=Remedy(capabilities=enabling))


@rule("missing-capability", "OpDecorate", naming=["FPRoundingMode"])
def rounding_mode(cx: Context, inst: Instruction) -> None:
    decoration = inst.written[1]
    with cx.under_vulkan():
        _has_capability(cx, decoration, decoration.text, _STORAGE_16)


@rule("missing-capability", "OpCapability", naming=["CooperativeMatrixKHR"])
def cooperative_matrix_memory_model(cx: Context, inst: Instruction) -> None:
    if cx.facts.declares("Shader") and not cx.facts.has_capability("VulkanMemoryModel"):
        cx.error(inst.operands[0], "in a shader, `CooperativeMatrixKHR` needs the capability `VulkanMemoryModel`")


@rule("version-too-old", "OpExtension")
def extension_version(cx: Context, inst: Instruction) -> None:
    name = parse_string(inst.operands[0].text)
    if first := _EXTENSION_VERSIONS.get(name):
        _is_available(cx, inst.operands[0], name, Needs((), (), first, None))


@rule("missing-extension", "OpExtInstImport")
def non_semantic_import(cx: Context, inst: Instruction) -> None:
    name = parse_string(inst.operands[0].text)
    if name.startswith("NonSemantic."):
        _is_available(cx, inst.operands[0], name, NON_SEMANTIC)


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
        is_taken = any(name in always.split() for always, _ in added)
        if any(name in with_images.split() for _, with_images in added):
            if not cx.facts.has_capability("ImageBasic"):
                cx.error(operand, f"`{target}` takes the capability {quote(operand.text)} only with `ImageBasic`")
        elif not is_taken or (name == "Int64" and target.endswith("embedded")):
            cx.error(operand, f"`{target}` does not take {refused}")
    elif name not in _NOT_IN_VULKAN.split():
        return
    elif Quirk.CAPABILITY.is_missed(target):
        with Quirk.CAPABILITY(cx, target):
            cx.error(operand, f"Vulkan does not take {refused}")
    else:
        refusal = f"`{target}` does not take" if target else "a shader cannot declare"
        cx.vulkan_error(operand, "", f"{refusal} {refused}")
