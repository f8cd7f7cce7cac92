import pytest

from spirv_ls.ide.signature_help import signature_at
from tests.ide.cursor import at_cursor
from tests.support import analyse, module_with
from tests.tools import EXAMPLES

PARTS = {
    "head": '%glsl = OpExtInstImport "GLSL.std.450"',
    "declarations": "%measure = OpTypeFunction %f32 %pair %u32",
    "functions": "%f = OpFunction %f32 None %measure\n%values = OpFunctionParameter %pair\nOpFunctionEnd",
}


def shown(line):
    """The label, with the active parameter between stars."""
    found = signature_at(*at_cursor(module_with(line, **PARTS)))
    if found is None:
        return None
    start, end, _ = found.parameters[found.active]
    return f"{found.label[:start]}*{found.label[start:end]}*{found.label[end:]}"


@pytest.mark.parametrize(
    ("line", "label"),
    [
        ("OpStore $0", "OpStore <*Pointer*> <Object> [Memory access]"),
        ("OpStore %p$0", "OpStore <*Pointer*> <Object> [Memory access]"),
        ("OpStore %p %$0", "OpStore <Pointer> <*Object*> [Memory access]"),
        ("OpStore %p\n  $0", "OpStore <Pointer> <*Object*> [Memory access]"),
        ("OpStore %p %v Alig$0", "OpStore <Pointer> <Object> [*Memory access*]"),
        ("OpStore %p %v Aligned|$0", "OpStore <Pointer> <Object> [*Memory access*]"),
        ("OpStore %p %v Aligned $0", "OpStore <Pointer> <Object> Aligned <*Integer*>"),
        ("OpStore $0%p %v Aligned 4", "OpStore <*Pointer*> <Object> Aligned <Integer>"),
        (
            "OpStore %p %v MakePointerAvailable|Aligned 4 $0",
            "OpStore <Pointer> <Object> MakePointerAvailable|Aligned <Integer> <*Scope*>",
        ),
        (
            "OpExecutionMode %main LocalSize 1 $0",
            "OpExecutionMode <Entry Point> LocalSize <x size> <*y size*> <z size>",
        ),
        ("%x = OpAccessChain %t %b %i %j $0", "OpAccessChain <Result type> <Base> [*Indexes*]..."),
        ("%x = OpTypeStruct %a $0%b", "OpTypeStruct [*Member 0 type*]..."),
        ("OpSwitch %u0 %a 1 %b $0", "OpSwitch <Selector> <Default> [*Literal* Label]..."),
        ("OpSwitch %u0 %a 1 %b 2 $0", "OpSwitch <Selector> <Default> [Literal *Label*]..."),
        ("%x = OpPhi %u32 %u0 $0", "OpPhi <Result type> [Value *Parent*]..."),
        ("%x = OpExtInst %f32 %glsl FMix %f0 $0", "OpExtInst <Result type> <Set> FMix <x> <*y*> <a>"),
        ("%x = OpSpecConstantOp %u32 Not $0", "OpSpecConstantOp <Result type> Not <*Operand*>"),
        (
            "%x = OpFunctionCall %f32 %f $0",
            "OpFunctionCall <Result type> <Function> <*%values: array<f32, 2>*> <Argument 1: u32>",
        ),
        ('OpName %u0 "a; $0b"', "OpName <Target> <*Name*>"),
        ('OpName %u0 "a"$0', "OpName <Target> <*Name*>"),
        ("%x = OpVariable $0%t storage_class", "OpVariable <*Result type*> <Storage class> [Initializer]"),
    ],
)
def test_signature(line, label):
    assert shown(line) == label


@pytest.mark.parametrize(
    "line",
    [
        "OpSto$0",
        "OpStore$0",
        "%x $0= OpLabel",
        "OpMisspelt $0",
        "OpBranch %a $0",
        "OpStore ; $0",
        "OpStore %p %v\n$0",
        "OpStore !1 $0",
        "OpStore 1 $0",
    ],
)
def test_no_signature(line):
    assert shown(line) is None


def test_each_operand_of_the_example_has_a_parameter():
    module = analyse((EXAMPLES / "double.spvasm").read_text(), editable=True)
    for statement in module.source.statements:
        for span in module.source.spans(statement)[statement.opcode_index + 1 :]:
            assert signature_at(module, *span[:2]) == signature_at(module, *span[2:]) is not None, statement
