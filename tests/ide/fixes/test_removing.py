from tests.ide.fixes.support import check_fix, shader


def test_an_unused_id_goes_with_its_names_and_decorations():
    names = '-OpName %s "s"\n-OpMemberName %s 0 "m"\nOpName %main "main"\n-OpMemberDecorate %s 0 Offset 0'
    text = shader(names=names, declarations="-%s = OpTypeStruct %uint ; and its comment")
    check_fix("Remove `%s` with its names and decorations", text, automatic=False)


def test_an_unused_function_goes_whole():
    function = "-%f = OpFunction %void None %fn\n-%start = OpLabel\n-OpReturn\n-OpFunctionEnd\n"
    text = shader(names='-OpName %start "start"') + function
    check_fix("Remove `%f` with its names and decorations", text, automatic=False)


def test_what_shares_its_line_stays():
    body = "-%a = OpNot %uint %one OpNop ; c\n+ OpNop ; c"
    check_fix("Remove `%a`", shader(body=body), automatic=False)


def test_a_repeated_decoration():
    line = "OpDecorate %one RelaxedPrecision"
    text = shader(
        names="OpDecorate %c SpecId 1\n-OpDecorate %c SpecId 2\n" + line, declarations="%c = OpSpecConstant %uint 1"
    )
    check_fix("Remove the decoration", text, automatic=False)
