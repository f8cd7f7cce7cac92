import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spirv_ls.ide.fixes.catalogue import offers
from spirv_ls.ide.insertion import edited_text
from spirv_ls.syntax.scanner import Span
from tests.ide.fixes.support import all_offers, check_fix, shader, sides, titles
from tests.support import analyse, binary_of
from tests.tools import reference_complaint

TYPES = """
    %three = OpConstant %uint 3
    %v2 = OpTypeVector %float 2
    %v3 = OpTypeVector %float 3
    %v4 = OpTypeVector %float 4
    %m = OpTypeMatrix %v3 2
    %a = OpTypeArray %float %three
    %r = OpTypeRuntimeArray %v3
"""


def block(members, decorations, storage="Uniform", types="", kind="OpDecorate %s Block", **parts):
    """`@` stands for the start of a member's decoration."""
    bound = "OpDecorate %u DescriptorSet 0\nOpDecorate %u Binding 0" * (storage != "PushConstant")
    return shader(
        names="\n".join([bound, kind, decorations.replace("@", "OpMemberDecorate %s ")]),
        declarations=f"{TYPES}{types}\n%s = OpTypeStruct {members}\n%p = OpTypePointer {storage} %s\n"
        f"%u = OpVariable %p {storage}",
        **parts,
    )


def check_layout(title, *arguments, **parts):
    check_fix(title, block(*arguments, **parts), automatic=False, target_env="vulkan1.3")


def test_a_new_last_member():
    check_layout("Add `OpMemberDecorate %s 1 Offset 16`", "%float %v4", "@0 Offset 0\n+@1 Offset 16")


@pytest.mark.parametrize(("last", "new"), [(16, 4), (4, 8)])
def test_a_new_member_in_the_middle_moves_no_other(last, new):
    decorations = f"@0 Offset 0\n+@1 Offset {new}\n@2 Offset {last}"
    check_layout(f"Add `OpMemberDecorate %s 1 Offset {new}`", "%float %float %float", decorations)


def test_a_runtime_array_makes_way():
    decorations = "OpDecorate %r ArrayStride 16\n@0 Offset 0\n+@1 Offset 16\n-@2 Offset 16\n+@2 Offset 32"
    check_layout("Lay out `%s` as std430 (2 changes)", "%v4 %float %r", decorations, "StorageBuffer")


def test_a_misaligned_member():
    check_layout(
        "Change to `OpMemberDecorate %s 1 Offset 16`", "%float %v4", "@0 Offset 0\n-@1 Offset 4\n+@1 Offset 16"
    )


def test_members_that_follow_are_pushed_on():
    decorations = "@0 Offset 0\n-@1 Offset 4\n-@2 Offset 20\n+@1 Offset 16\n+@2 Offset 32"
    check_layout("Lay out `%s` as std140 (2 changes)", "%float %v4 %float", decorations)


@pytest.mark.parametrize(("storage", "stride"), [("Uniform", 16), ("StorageBuffer", 4), ("PushConstant", 4)])
def test_a_stride_follows_the_storage_class(storage, stride):
    line = f"OpDecorate %a ArrayStride {stride}"
    check_layout(f"Add `{line}`", "%a", f"@0 Offset 0\n+{line}", storage)
    check_layout(f"Change to `{line}`", "%a", f"@0 Offset 0\n-OpDecorate %a ArrayStride 2\n+{line}", storage)


def test_a_matrix():
    check_layout("Lay out `%s` as std140 (2 changes)", "%m", "@0 Offset 0\n+@0 ColMajor\n+@0 MatrixStride 16")


def test_without_a_target_new_values_need_no_device_feature():
    text = block("%float %v4", "@0 Offset 0\n+@1 Offset 16")
    check_fix("Add `OpMemberDecorate %s 1 Offset 16`", text, automatic=False)


def test_without_a_target_a_scalar_layout_is_kept():
    text = block("%float %v4 %v2", "@0 Offset 0\n@1 Offset 4\n+@2 Offset 20")
    check_fix("Add `OpMemberDecorate %s 2 Offset 20`", text, automatic=False)


@pytest.mark.parametrize("target", ["vulkan1.0", "vulkan1.1", "vulkan1.3"])
def test_without_a_target_the_advice_holds_in_each(target):
    text = block("%float %v4 %float", "@0 Offset 0\n@1 Offset 2\n@2 Offset 20", version="1.0")
    module = analyse(text)
    [found] = module.diagnostics()
    assert found.message.endswith(": use 16, which suits std140 too")
    fixed = edited_text(module.source.lines, all_offers(module)["Lay out `%s` as std140 (2 changes)"].fix.edits)
    assert "1 Offset 16" in fixed
    assert reference_complaint(binary_of(fixed), "--target-env", target) == ""


def test_a_member_keeps_out_of_the_padding_of_a_row_major_matrix():
    decorations = "@0 RowMajor\n@0 MatrixStride 16\n@0 Offset 0\n+@1 Offset 48"
    check_layout("Add `OpMemberDecorate %s 1 Offset 48`", "%m %float", decorations)


def test_an_offset_that_a_group_gives_is_left_alone():
    decorations = "@0 Offset 0\nOpDecorate %g Offset 2\n%g = OpDecorationGroup\nOpGroupMemberDecorate %g %s 1"
    assert titles(block("%float %float", decorations), target_env="vulkan1.3") == []


def test_a_block_that_is_laid_out():
    text = block("%float", "@0 Offset 0\n+OpDecorate %s Block", kind="")
    check_fix("Add `OpDecorate %s Block`", text, automatic=False, target_env="vulkan1.3")
    check_fix("Add `OpDecorate %s Block`", text, automatic=False)


def test_a_block_gets_its_layout():
    check_layout(
        "Add `OpDecorate %s Block` and lay it out",
        "%v3 %float",
        "+@0 Offset 0\n+@1 Offset 12",
        kind="+OpDecorate %s Block",
    )


def test_an_older_uniform_may_be_either_kind_of_block():
    text = block("%float", "@0 Offset 0\n+OpDecorate %s BufferBlock", kind="", version="1.3")
    check_fix("Add `OpDecorate %s BufferBlock`", text, automatic=False)


def test_a_storage_buffer_is_not_a_buffer_block():
    kind = "-OpDecorate %s BufferBlock\n+OpDecorate %s Block"
    check_layout("Change `BufferBlock` to `Block`", "%float", "@0 Offset 0", "StorageBuffer", kind=kind, version="1.3")


def test_a_struct_that_ends_in_a_runtime_array_is_a_block():
    decorations = "OpDecorate %r ArrayStride 16\n@0 Offset 0\n+OpDecorate %s BufferBlock"
    text = block("%r", decorations, kind="", version="1.3")
    check_fix("Add `OpDecorate %s BufferBlock`", text, automatic=False)
    module = analyse(sides(text)[0])
    line = module.source.line_of(module.facts.definition("%s"))
    assert [offer.code for offer in offers(module, Span(line, 0, line, 0))] == ["type-declaration"]


def test_a_pointer_that_is_stepped():
    text = shader(
        head="OpCapability VariablePointers",
        names="+OpDecorate %p ArrayStride 16",
        declarations="%v3 = OpTypeVector %float 3\n%p = OpTypePointer StorageBuffer %v3\n%null = OpConstantNull %p",
        body="%x = OpPtrAccessChain %p %null %one",
    )
    check_fix("Add `OpDecorate %p ArrayStride 16`", text, automatic=False)


@st.composite
def careless_blocks(draw):
    names, types, decorations = ["%float", "%v2", "%v3", "%v4", "%m"], [], []
    number = st.sampled_from([None, None, 0, 4, 8, 12, 16, 20, 32, 48, 100])
    for name in ["%t0", "%t1", "%t2", "%s"]:
        is_struct = name == "%s" or draw(st.booleans())
        parts = draw(st.lists(st.sampled_from(names), min_size=1, max_size=4 if is_struct else 1))
        types.append(
            f"{name} = OpTypeStruct {' '.join(parts)}" if is_struct else f"{name} = OpTypeArray {parts[0]} %three"
        )
        starts = [f"OpMemberDecorate {name} {at} Offset" for at in range(len(parts))]
        for start in starts if is_struct else [f"OpDecorate {name} ArrayStride"]:
            decorations += [f"{start} {value}" for value in [draw(number)] if value is not None]
        names.append(name)
    storage = draw(st.sampled_from(["Uniform", "StorageBuffer"]))
    return block(" ".join(parts), "\n".join(decorations), storage, "\n".join(types[:-1]), version="1.3")


@settings(max_examples=60, derandomize=True, deadline=None)
@given(careless_blocks(), st.sampled_from(["vulkan1.1", "vulkan1.3"]))
def test_one_fix_makes_any_block_valid(text, target):
    module = analyse(text, target_env=target)
    fixes = [offer.fix for offer in all_offers(module).values() if re.search("layout", offer.code)]
    assert fixes or not module.diagnostics()
    for fix in fixes[:1]:
        fixed = edited_text(module.source.lines, fix.edits)
        assert not analyse(fixed, target_env=target).diagnostics()
        assert reference_complaint(binary_of(fixed), "--target-env", target) == ""
