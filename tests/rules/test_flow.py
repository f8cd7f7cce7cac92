"""Order, visibility and control flow."""

import pytest

from tests.support import analyse, check, check_body, check_fragment, completed, diagnostics_every_way, expect_marked

LOOP = """
    OpBranch %head
    %head = OpLabel
    OpLoopMerge %done %next None
    OpBranchConditional %true %body %done
    %body = OpLabel
    {body}
    %next = OpLabel
    {next}
    %done = OpLabel
"""
SWITCH = """
    OpSelectionMerge %done None
    OpSwitch %u0 %done 1 %one 2 %two
    {marker}
    %one = OpLabel
    OpBranch {one}
    %two = OpLabel
    OpBranch {two}
    %done = OpLabel
"""
BODIES = {
    "a loop with a break and a continue": LOOP.format(
        body="OpBranchConditional %true %next %done", next="OpBranch %head"
    ),
    "a second branch back": LOOP.format(
        body="OpBranchConditional %true %next %head",
        next="OpBranch %head\n    ;        ^^^^^ structured-flow: only one block may branch back",
    ),
    "a return from a continue construct": LOOP.format(
        body="OpBranch %next",
        next="OpSelectionMerge %last None\n    OpBranchConditional %true %out %last\n    %out = OpLabel\n    OpReturn\n"
        "    ^^^^^^^^ structured-flow: must lead back to the loop header\n    %last = OpLabel\n    OpBranch %head",
    ),
    "falling through to the next case": SWITCH.format(marker="", one="%two", two="%done"),
    "falling through to an earlier case": SWITCH.format(
        marker=";                           ^^^^ structured-flow: list it just before", one="%done", two="%one"
    ),
    "a branch back without a loop": """
        OpBranch %again
        %again = OpLabel
        OpBranch %again
        ;        ^^^^^^ structured-flow: has no `OpLoopMerge`
        %after = OpLabel""",
    "a branch to the first block": """
        OpBranch %entry
        ;        ^^^^^^ control-flow: first block
        %after = OpLabel""",
    "leaving two selections at once": """
        OpSelectionMerge %outer None
        OpBranchConditional %true %a %outer
        %a = OpLabel
        OpSelectionMerge %inner None
        OpBranchConditional %true %b %inner
        %b = OpLabel
        OpBranch %outer
        ;        ^^^^^^ structured-flow: only for `%inner`
        %inner = OpLabel
        OpBranch %outer
        %outer = OpLabel""",
    "a misspelt target, which hides nothing else and causes nothing else": """
        OpSelectionMerge %join None
        OpBranchConditional %true %then %join
        %then = OpLabel
        OpBranch %jion
        ;        ^^^^^ undefined-id: did you mean `%join`?
        %join = OpLabel
        %x = OpPhi %u32 %u0 %entry %f0 %then
        ;                          ^^^ phi-type: `%f0` is `f32`""",
    "a phi that lacks a parent": """
        OpSelectionMerge %join None
        OpBranchConditional %true %then %join
        %then = OpLabel
        OpBranch %join
        %join = OpLabel
        %x = OpPhi %u32 %u0 %entry
        ;    ^^^^^ phi-parents: lacks `%then`""",
    "a phi value from the other side": """
        OpSelectionMerge %join None
        OpBranchConditional %true %then %join
        %then = OpLabel
        %sum = OpIAdd %u32 %u1 %u1
        OpBranch %join
        %join = OpLabel
        %x = OpPhi %u32 %sum %entry %sum %then
        ;               ^^^^ not-dominated""",
    "anything is visible from an unreachable block": """
        OpBranch %live
        %live = OpLabel
        %x = OpFNegate %f32 %f0
        OpReturn
        %dead = OpLabel
        %y = OpFNegate %f32 %x""",
    "a run of instructions after a terminator": """
        OpReturn
        OpNop
        ^^^^^ block-order: needs an `OpLabel`
        OpNop
        %after = OpLabel""",
    "an instruction between a merge and its branch": """
        OpSelectionMerge %join None
        OpNop
        ^^^^^ block-order: directly followed
        OpBranchConditional %true %then %join
        %then = OpLabel
        OpBranch %join
        %join = OpLabel""",
    "a late variable": """
        OpNoLine
        %early = OpVariable %p_f32 Function
        OpNop
        %late = OpVariable %p_f32 Function
        ;       ^^^^^^^^^^ block-order: come first""",
    "a constant in a function": """
        %three = OpConstant %u32 3
        ;        ^^^^^^^^^^ section-order: before the first function
        %sum = OpIAdd %u32 %three %three""",
    "a value in its own definition": """
        %x = OpFNegate %f32 %x
        ;                   ^^ defined-too-late: its own definition""",
    "one target twice, where 1.6 is only assumed": """
        OpBranchConditional %true %next %next
        ;                               ^^^^^ control-flow: `; Version: 1.5`
        %next = OpLabel""",
}


@pytest.mark.parametrize("body", BODIES)
def test_body(body):
    check_body(BODIES[body])


def test_a_kernel_needs_no_structure():
    check("""
        OpCapability Kernel OpCapability Addresses OpCapability Linkage OpMemoryModel Physical64 OpenCL
        %void = OpTypeVoid %type = OpTypeFunction %void
        %f = OpFunction %void None %type %entry = OpLabel OpBranch %again %again = OpLabel OpBranch %again OpFunctionEnd
    """)


def test_a_function_that_never_ends():
    check_fragment("""
        %f = OpFunction %void None %procedure
        %start = OpLabel
        OpReturn
        ^^^^^^^^ block-order: needs an `OpFunctionEnd`""")


def test_calls_name_the_argument_at_fault():
    check_fragment("""
        %type = OpTypeFunction %f32 %f32 %u32
        %a = OpFunctionCall %f32 %f %f0 %i0
        ;                               ^^^ call-type: `u32` for argument 2 of `%f`, but `%i0` is `i32`
        %b = OpFunctionCall %u32 %f %f0 %u0
        ;                   ^^^^ call-type: `f32`, which `%f` returns
        %c = OpFunctionCall %f32 %f %f0
        ;                        ^^ call-type: takes 2 arguments, but is given 1
        %f = OpFunction %f32 None %type
        %x = OpFunctionParameter %f32
        %y = OpFunctionParameter %i32
        ;                        ^^^^ call-type: parameter 2 of `%type`
        %start = OpLabel
        OpReturnValue %u0
        ;             ^^^ call-type: `f32`, which `%f` returns
        OpFunctionEnd""")


@pytest.mark.parametrize(("depth", "codes"), [(1023, []), (1024, ["structured-flow"])])
def test_deep_nesting(depth, codes):
    opening = "".join(
        f"OpSelectionMerge %merge{n} None\nOpBranchConditional %true %t{n} %merge{n}\n%t{n} = OpLabel\n"
        for n in range(depth)
    )
    closing = "".join(f"OpBranch %merge{n}\n%merge{n} = OpLabel\n" for n in reversed(range(depth)))
    assert [found.code for found in diagnostics_every_way(completed(opening + closing))] == codes


def test_unused_ids_are_hints_unless_seen_from_outside():
    text = """OpCapability Shader OpCapability Linkage OpMemoryModel Logical GLSL450
OpName %named "named" OpDecorate %tuned SpecId 0 OpDecorate %f LinkageAttributes "f" Export
%void = OpTypeVoid %u32 = OpTypeInt 32 0 %type = OpTypeFunction %void %pointer = OpTypePointer Function %u32
%named = OpConstant %u32 1
^^^^^^ hint unused-id
%tuned = OpSpecConstant %u32 1
%f = OpFunction %void None %type %entry = OpLabel %variable = OpVariable %pointer Function
%effect = OpLoad %u32 %variable Volatile
%plain = OpLoad %u32 %variable
^^^^^^ hint unused-id
%call = OpFunctionCall %void %f
OpReturn
%dead = OpLabel OpUnreachable
^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ hint unreachable-block
OpFunctionEnd"""
    expect_marked(text, lambda plain: analyse(plain).hints() + diagnostics_every_way(plain))


def test_comments_silence_a_code_on_a_line():
    check_body("""
        %a = OpFNegate %f32 %u0 ; spirv-ls: ignore=arithmetic-type
        ; spirv-ls: ignore=undefined-id, arithmetic-type
        %b = OpFAdd %f32 %u0 %nothing
        %c = OpFNegate %f32 %u0 ; spirv-ls: ignore=logic-type
        ;                   ^^^ arithmetic-type""")


def test_a_leading_comment_silences_a_code_in_the_file():
    check_fragment("""
        ; spirv-ls: ignore=not-a-value,undefined-id, target-env=spv1.5
        %a = OpFAdd %f32 %f32 %nothing
        %b = OpLogicalNot %bool %u0
        ;                       ^^^ logic-type""")


@pytest.mark.parametrize(("declared", "severity"), [("%u32", "warning "), ("%f32", "")])
def test_a_function_may_leave_out_only_its_last_parameters(declared, severity):
    check_fragment(f"""
        %takes_two = OpTypeFunction %void %u32 %f32
        %f = OpFunction %void None %takes_two
        ;                          ^^^^^^^^^^ {severity}call-type: declares 1
        %x = OpFunctionParameter {declared}
        %start = OpLabel
        OpReturn
        OpFunctionEnd
    """)


def test_raw_words_do_not_excuse_a_result_type_that_comes_later():
    check_fragment("""
        %seven = OpConstant %later !7 !0
        ;                   ^^^^^^ defined-too-late
        %later = OpTypeInt 64 1
    """)


def test_an_alias_scope_follows_its_domain():
    check_fragment("""
        OpCapability MemoryAccessAliasingINTEL
        OpExtension "SPV_INTEL_memory_access_aliasing"
        %scope = OpAliasScopeDeclINTEL %domain
        ;                              ^^^^^^^ defined-too-late
        %domain = OpAliasDomainDeclINTEL
    """)
