"""One mistake gives one error, on the word at fault, and the rest of the file stays alive."""

import pytest

from tests.support import analyse, check, check_fragment, module_with

USE = "%use = OpFAdd %f32 %x %x"
MISTAKES = {
    "misspelt opcode": f"""
        %x = OpFMull %f32 %f0 %f0
        ;    ^^^^^^^ unknown-opcode: did you mean `OpFMul`?
        {USE}""",
    "opcode without Op": f"""
        %x = FMul %f32 %f0 %f0
        ;    ^^^^ unknown-opcode: did you mean `OpFMul`?
        {USE}""",
    "opcode in lower case, below an optional operand": """
        %v = OpVariable %p_f32 Function
        %x = OpLoad %f32 %v
        opStore %v %x
        ^^^^^^^ unknown-opcode: did you mean `OpStore`?
        Store %v %x
        ^^^^^ unknown-opcode: did you mean `OpStore`?""",
    "no spaces around the equals sign": f"""
        OpNop
        %x=OpFNegate %f32 %f0
        ^^^^^^^^^^^^ missing-equals: a space on each side
        {USE}""",
    "no space after the equals sign": f"""
        OpNop
        %x =OpFNegate %f32 %f0
        ^^ missing-equals: a space on each side
        {USE}""",
    "no equals sign": f"""
        OpNop
        %x OpFNegate %f32 %f0
        ^^ missing-equals
        {USE}""",
    "no percent sign": f"""
        OpNop
        x = OpFNegate %f32 %f0
        ^ invalid-id: did you mean `%x`?
        {USE}""",
    "no opcode yet": f"""
        OpNop
        %x =
        ;  ^ missing-opcode
        OpNop
        {USE}""",
    "an equals sign after the opcode": """
        OpNop =
        ;     ^ unexpected-word""",
    "no result": """
        OpFNegate %f32 %f0
        ^^^^^^^^^ missing-result""",
    "a result too many": """
        %x = OpNop
        ^^ unexpected-result""",
    "too few operands": f"""
        %x = OpFMul %f32 %f0
        ;    ^^^^^^ missing-operand: lacks 1 operand: Operand 2
        {USE}""",
    "too many operands": f"""
        %x = OpFNegate %f32 %f0 %f0 %f0
        ;                       ^^^ unexpected-word: takes no more operands
        {USE}""",
    "commas": """
        %x = OpFAdd %f32 %f0, %f0
        ;                   ^ unexpected-word: not commas""",
    "a dot in an id": """
        %x = OpFNegate %f32 %a.b
        ;                   ^^^^ invalid-id""",
    "a misspelt bit": """
        %v = OpVariable %p_f32 Function
        %x = OpLoad %f32 %v Volatile|Alined 4
        ;                   ^^^^^^^^^^^^^^^ unknown-enumerant: did you mean `Aligned`?""",
    "a number for an enumerant": """
        OpDecorate %f0 0
        ;              ^ unknown-enumerant: did you mean `RelaxedPrecision`?""",
    "a misspelt capability, which still counts": """
        OpCapability Flaot16
        ;            ^^^^^^^ unknown-enumerant: did you mean `Float16`?
        %half = OpTypeFloat 16""",
    "a misspelt import": """
        %set = OpExtInstImport "GLSL.std.45"
        ;                      ^^^^^^^^^^^^^ unknown-import: did you mean `GLSL.std.450`?
        %x = OpExtInst %f32 %set Sin %f0""",
    "a misspelt extended instruction": """
        %set = OpExtInstImport "GLSL.std.450"
        %x = OpExtInst %f32 %set sqrt %f0
        ;                        ^^^^ unknown-instruction: did you mean `Sqrt`?""",
    "Op inside OpSpecConstantOp": """
        %x = OpSpecConstantOp %u32 OpIAdd %u1 %u1
        ;                          ^^^^^^ unknown-instruction: did you mean `IAdd`?""",
    "a broken type, with constants of it": """
        %short = OpTypeInt 16
        ;        ^^^^^^^^^ missing-operand
        %one = OpConstant %short 1""",
    "a constant of a misspelt type": """
        %x = OpConstant %f23 1.5
        ;               ^^^^ undefined-id: did you mean `%f32`?""",
    "an unclosed string": """
        OpName %f32 "real
        ;           ^^^^^ unclosed-string
        OpName %u32 "whole number"
        OpName %i32 "signed" """,
    "two unclosed strings": """
        OpName %f32 "real
        ;           ^^^^^ unclosed-string
        OpName %u32 "whole
        ;           ^^^^^^ unclosed-string""",
    "a comment of another language": """
        OpNop
        // nothing
        ^^ unexpected-word: a comment starts with `;`""",
    "a NUL in a comment": """
        OpNop ; a\0b
        ;        ^^ unexpected-word: NUL""",
    "a bad raw word": """
        OpNop !0x100000000
        ;     ^^^^^^^^^^^^ invalid-literal""",
    "OpUnknown without its count": """
        OpUnknown(0)
        ;          ^ malformed-unknown""",
}


@pytest.mark.parametrize("mistake", MISTAKES)
def test_one_mistake_gives_one_error(mistake):
    check_fragment(MISTAKES[mistake])


@pytest.mark.parametrize("broken", ["OpFunctoinEnd", "FunctionEnd"])
def test_a_slip_in_the_end_of_a_function(broken):
    function = "%{0} = OpFunction %void None %procedure\n%{0}_entry = OpLabel\nOpReturn\n{1}\n"
    text = module_with(functions=function.format("f", broken) + function.format("g", "OpFunctionEnd"))
    assert [found.code for found in analyse(text).diagnostics()] == ["unknown-opcode"]


def test_lines_mean_nothing_and_columns_follow_a_string_over_lines():
    check("""
        OpCapability
           Shader OpCapability Linkage OpMemoryModel Logical ; é
        GLSL450 %file
        =
        OpString "one
        twö; " OpName %fiel "x"
        ;             ^^^^^ undefined-id: did you mean `%file`?
    """)


def test_ids_in_raw_words_may_be_definitions():
    check_fragment("""
        %v4 = OpTypeVector %f32 4
        OpUnknown(46, 3) %v4 %null
        %copy = OpCopyObject %v4 %null
    """)
