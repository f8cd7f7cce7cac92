import pytest

from spirv_ls.ide.formatting import format_text
from tests.ide.choosing import chosen, errors, labels
from tests.support import binary_of, module_with
from tests.tools import reference_complaint

CONSTRUCTS = ["if", "ifelse", "loop", "switch"]


@pytest.mark.parametrize(
    ("name", "target"),
    [("compute", "vulkan1.1"), ("vertex", "vulkan1.1"), ("fragment", "vulkan1.3"), ("kernel", "opencl1.2")],
)
def test_skeleton_is_valid_and_formatted(name, target):
    text = chosen(f"  {name[:3]}$0")
    assert errors(text) == []
    assert reference_complaint(binary_of(text), "--target-env", target) == ""
    assert format_text(text) == text


def test_skeletons_are_only_for_a_file_without_instructions():
    assert labels("; new\n$0")[:4] == ["compute", "vertex", "fragment", "kernel"]
    assert "compute" not in labels("OpCapability Shader\ncomp$0")


@pytest.mark.parametrize("inner", CONSTRUCTS)
@pytest.mark.parametrize("outer", CONSTRUCTS)
def test_constructs_nest_with_fresh_labels(outer, inner):
    text = chosen(module_with(f"{outer}$0"), outer)
    arm = next(f"%{label} = OpLabel\n" for label in ("then", "loop_body", "case") if f"%{label} =" in text)
    text = chosen(text.replace(arm, f"{arm}{inner}$0\n"), inner)
    assert errors(text) == []
    assert reference_complaint(binary_of(text)) == ""


def test_condition_is_the_nearest_boolean():
    text = chosen(module_with("%near = OpIEqual %bool %u0 %u1\nif$0"))
    assert "OpBranchConditional %near %then %if_end" in text


def test_phi_follows_the_block_that_is_split():
    text = chosen(module_with("if$0\nOpBranch %next\n%next = OpLabel\n%x = OpPhi %u32 %u0 %entry"))
    assert "OpPhi %u32 %u0 %if_end" in text
    assert errors(text) == []


def test_construct_is_aligned_like_its_neighbours():
    text = chosen("; aligned\n" + format_text(module_with("OpNop")).replace("OpNop", "loop$0"))
    assert format_text(text) == text


@pytest.mark.parametrize(
    "body",
    [
        "OpBranch %a\nif$0\n%a = OpLabel",
        "if$0\nOpLoopMerge %a %b None\nOpBranch %a\n%a = OpLabel",
        "if$0 OpNop",
        "if$0\n%v = OpVariable %p_u32 Function",
    ],
)
def test_no_construct_where_it_cannot_stand(body):
    assert "if" not in labels(module_with(body))


def test_no_construct_outside_functions():
    assert "if" not in labels(module_with(declarations="if$0"))
