"""spirv-val's `max-` and descriptor-layout options."""

import pytest

from spirv_ls.settings import Configuration
from tests.rules.test_limits import indexed, nested, switched
from tests.rules.test_resources import HEAPS
from tests.support import analyse, binary_of, completed, diagnostics_every_way, module_with
from tests.tools import reference_complaint


def numbered(line, count):
    return "".join(line.format(n=n) + "\n" for n in range(count))


def chained(depth):
    declarations = nested("OpTypeArray {} %u1", depth) + f"%deep = OpTypePointer Function %t{depth - 1}"
    body = "%x = OpVariable %deep Function\n%y = OpAccessChain %p_u32 %x" + " %u0" * depth
    return module_with(body, declarations=declarations)


def selections(depth, innermost=""):
    opened = numbered("OpSelectionMerge %m{n} None\nOpBranchConditional %true %in{n} %m{n}\n%in{n} = OpLabel", depth)
    return module_with(
        opened + innermost + "".join(f"OpBranch %m{n}\n%m{n} = OpLabel\n" for n in reversed(range(depth)))
    )


def private(count):
    variables = numbered("%g{n} = OpVariable %private Private", count)
    return module_with(declarations=f"%private = OpTypePointer Private %u32\n{variables}")


LOOP = "OpBranch %h\n%h = OpLabel\nOpLoopMerge %e %c None\nOpBranchConditional %true %c %e\n%c = OpLabel\nOpBranch %h\n"
EMPTY = "OpSelectionMerge %e None\nOpSwitch %u0 %e\n"
SIZED = [
    ("max-struct-members", module_with(declarations="%wide = OpTypeStruct" + " %u32" * 5), 5),
    ("max-struct-members", module_with(declarations="%wide = OpTypeStruct" + " %u32" * 16_400), 16_400),
    ("max-function-args", module_with(declarations="%wide = OpTypeFunction %void" + " %u32" * 300), 300),
    ("max-global-variables", private(3), 3),
    ("max-local-variables", module_with(numbered("%l{n} = OpVariable %p_u32 Function", 1)), 1),
    ("max-access-chain-indexes", chained(4), 4),
    ("max-access-chain-indexes", chained(300), 300),
    ("max-control-flow-nesting-depth", selections(3), 3),
    ("max-control-flow-nesting-depth", selections(2, f"{LOOP}%e = OpLabel\n"), 3),
    ("max-control-flow-nesting-depth", selections(2, f"{EMPTY}%e = OpLabel\n"), 2),
]
# spirv-val 2026.4 documents these two, but refuses the first and takes the second for `max-global-variables`.
UNLIKE_THE_REFERENCE = [
    ("max-struct-depth", module_with(), 1),
    ("max-struct-depth", module_with(declarations=nested("OpTypeStruct {}", 300)), 300),
    ("max-switch-branches", switched(3), 3),
]


def brief(value):
    return "" if "\n" in str(value) else None


def codes(text, **settings):
    return [found.code for found in diagnostics_every_way(text, **settings)]


@pytest.mark.parametrize(("key", "text", "needed"), SIZED + UNLIKE_THE_REFERENCE, ids=brief)
def test_a_module_at_its_limit_and_past_it(key, text, needed):
    assert codes(text, **{key: needed}) == []
    assert codes(text, **{key: needed - 1}) == ["structured-flow" if "flow" in key else "universal-limit"]


@pytest.mark.parametrize(("key", "text", "needed"), SIZED, ids=brief)
def test_spirv_val_draws_the_same_lines(key, text, needed):
    assert not reference_complaint(binary_of(text), f"--{key}", str(needed))
    assert reference_complaint(binary_of(text), f"--{key}", str(needed - 1))


def test_the_limit_on_access_chains_leaves_composites_alone():
    assert codes(indexed(4), max_access_chain_indexes=1) == []
    assert codes(indexed(256), max_access_chain_indexes=300) == ["universal-limit"]


@pytest.mark.parametrize(("result", "is_kept"), [("%x", False), ("%900", False), ("%900", True), ("%3", True)])
def test_a_source_is_held_to_the_bound_that_it_would_get(result, is_kept):
    text = module_with(f"{result} = OpUndef %u32")
    bound = int.from_bytes(binary_of(text, preserve_numeric_ids=is_kept)[12:16], "little")
    assert codes(text, max_id_bound=bound, preserve_numeric_ids=is_kept) == []
    assert codes(text, max_id_bound=bound - 1, preserve_numeric_ids=is_kept) == ["invalid-bound"]


def test_verdicts_follow_a_change_of_limits():
    module = analyse(selections(3), editable=True)
    for flags, count in [({}, 0), ({"max-control-flow-nesting-depth": 2}, 1), ({}, 0), ({"max-id-bound": 9}, 1)]:
        module.configure(Configuration(flags))
        assert len(module.diagnostics()) == count


def heap_of(descriptor, stride):
    text = HEAPS.replace("OpDecorateId %buffers ArrayStrideIdEXT %size", f"OpDecorate %buffers ArrayStride {stride}")
    text = text.replace(
        "%buffers = OpTypeRuntimeArray %descriptor", f"{descriptor}\n%buffers = OpTypeRuntimeArray %one"
    )
    return completed(text)


def verdicts(text, key, layout):
    """Ours, and whether spirv-val objects."""
    complaint = reference_complaint(binary_of(text), "--target-env", "vulkan1.3", f"--{key}", layout)
    return codes(text, target_env="vulkan1.3", **{key: layout}), bool(complaint)


@pytest.mark.parametrize(
    ("key", "descriptor"),
    [
        ("buffer-descriptor-layout", "%one = OpTypeBufferEXT Uniform"),
        ("image-descriptor-layout", "%one = OpTypeImage %f32 2D 0 0 0 1 Unknown"),
    ],
)
@pytest.mark.parametrize(("layout", "fits"), [("48:16", True), ("8:8", True), ("49:16", False), ("32:32", False)])
def test_a_stride_must_fit_the_device_s_descriptors(key, descriptor, layout, fits):
    assert codes(heap_of(descriptor, 48), target_env="vulkan1.3") == []
    assert verdicts(heap_of(descriptor, 48), key, layout) == (([], False) if fits else (["layout-stride"], True))


@pytest.mark.parametrize(("layout", "fits"), [("16:16", True), ("20:4", False)])
def test_a_member_must_lie_after_a_descriptor(layout, fits):
    text = HEAPS.replace("OpMemberDecorateIdEXT %slot 1 OffsetIdEXT %size", "OpMemberDecorate %slot 1 Offset 16")
    text = completed(f"{text}%part = OpUntypedAccessChainKHR %in_heap %slot %samplers %u0")
    assert verdicts(text, "sampler-descriptor-layout", layout) == (([], False) if fits else (["layout-offset"], True))


@pytest.mark.parametrize(
    ("key", "head", "measured"),
    [
        ("sampler-descriptor-layout", "", "%sampler"),
        ("tensor-descriptor-layout", 'OpCapability TensorsARM\nOpExtension "SPV_ARM_tensors"\n', "%tensor"),
    ],
)
@pytest.mark.parametrize(("layout", "fits"), [("32:4", True), ("30:2", False)])
def test_the_size_of_a_descriptor_becomes_a_constant(key, head, measured, layout, fits):
    size = "%tensor = OpTypeTensorARM %u32 %u1\n" * bool(head) + f"%size = OpConstantSizeOfEXT %u32 {measured}"
    text = head + HEAPS.replace("%size = OpConstantSizeOfEXT %u32 %descriptor", size)
    text = completed(f"{text}%part = OpUntypedAccessChainKHR %in_heap %slot %samplers %u0")
    assert verdicts(text, key, layout) == (([], False) if fits else (["layout-offset"], True))
