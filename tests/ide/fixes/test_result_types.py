from tests.ide.fixes.support import check_fix, shader

PARTS = {
    "entry": "%v",
    "declarations": """
        %bool = OpTypeBool
        %s = OpTypeStruct %uint %float
        %p_s = OpTypePointer Private %s
        %p_uint = OpTypePointer Private %uint
        %v = OpVariable %p_s Private
    """,
}


def test_a_load():
    body = "-%x = OpLoad %float %v\n+%x = OpLoad %s %v"
    check_fix("Change the result type to `%s`", shader(body=body, **PARTS), automatic=False)


def test_an_access_chain_gets_its_pointer_type_declared():
    text = shader(
        entry="%v",
        declarations=PARTS["declarations"] + "+%_ptr_Private_float = OpTypePointer Private %float",
        body="-%x = OpAccessChain %p_uint %v %one\n+%x = OpAccessChain %_ptr_Private_float %v %one",
    )
    check_fix("Change the result type to `%_ptr_Private_float`", text, automatic=False)


def test_an_access_chain_takes_a_pointer_type_that_is_there():
    body = "-%x = OpAccessChain %p_uint %v\n+%x = OpAccessChain %p_s %v"
    check_fix("Change the result type to `%p_s`", shader(body=body, **PARTS), automatic=False)


def test_a_placeholder_gives_way_to_the_type_that_the_operands_settle():
    for rest, settled in [
        ("OpLoad %result_type %v", "%s"),
        ("OpAccessChain %result_type %v", "%p_s"),
        ("OpFMul %result_type %half_way %half_way", "%float"),
        ("OpIEqual %result_type %one %one", "%bool"),
    ]:
        body = f"-%x = {rest}\n+%x = {rest.replace('%result_type', settled)}"
        check_fix(f"Change the result type to `{settled}`", shader(body=body, **PARTS), automatic=False)


def test_a_placeholder_gets_its_pointer_type_declared():
    text = shader(
        entry="%v",
        declarations=PARTS["declarations"] + "+%_ptr_Private_float = OpTypePointer Private %float",
        body="-%x = OpAccessChain %result_type %v %one\n+%x = OpAccessChain %_ptr_Private_float %v %one",
    )
    check_fix("Change the result type to `%_ptr_Private_float`", text, automatic=False)


def test_a_type_that_only_the_operands_suggest_is_a_choice():
    for wrong, right in (("OpULessThan %uint", "OpULessThan %bool"), ("OpIAdd %float", "OpIAdd %uint")):
        body = f"-%x = {wrong} %one %one\n+%x = {right} %one %one"
        check_fix(f"Change the result type to `{right.split()[1]}`", shader(body=body, **PARTS), automatic=False)
