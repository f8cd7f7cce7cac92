import pytest

from spirv_ls import Builder, SpirvError
from tests.builder.support import expect_valid, finish, in_function, library, lines, refusal


def test_calls_in_reverse_order():
    b = Builder("vulkan1.1")
    main, void, u32 = b.reserve("main"), b.OpTypeVoid(), b.OpTypeInt(32, 0)
    b.OpExecutionMode(main, "LocalSize", 1, 1, 1)
    b.OpFunction(void, "None", b.OpTypeFunction(void), result=main)
    b.OpLabel()
    wide = b.OpUConvert(b.OpTypeInt(64, 0), b.OpConstant(u32, 1))
    b.OpStore(b.OpVariable(b.OpTypePointer("Function", b.OpTypeInt(64, 0)), "Function"), wide)
    b.OpVariable(b.OpTypePointer("Private", u32), "Private", None)
    finish(b)
    b.OpModuleProcessed("by a test")
    b.OpSource("GLSL", 450, b.OpString("a.comp"))
    b.OpEntryPoint("GLCompute", main, "main")
    b.OpMemoryModel("Logical", "GLSL450")
    b.OpCapability("Int64")
    b.OpCapability("Shader")
    expect_valid(b, "--target-env", "vulkan1.1")


def test_a_function_written_in_the_middle_of_another():
    b, t = in_function()
    kind = b.OpTypeFunction(t.u32, t.u32)
    twice = b.OpFunction(t.u32, "Inline|Pure", kind)
    b.OpLabel()
    x = b.OpFunctionParameter(t.u32)
    b.OpReturnValue(b.OpIAdd(t.u32, x, x))
    b.OpFunctionEnd()
    imported = b.OpFunction(t.u32, "None", kind, LinkageAttributes=("elsewhere", "Import"))
    b.OpFunctionParameter(t.u32)
    b.OpFunctionEnd()
    b.OpFunctionCall(t.u32, imported, b.OpFunctionCall(t.u32, twice, t.one))
    finish(b)
    assert [found.result for found in b.module().instructions("OpFunction")] == list(
        map(str, [imported, t.main, twice])
    )
    expect_valid(b)


def test_a_phi_goes_to_the_top_of_its_block():
    b, t = in_function()
    below = b.reserve()
    b.OpBranch(below)
    b.OpLabel(result=below)
    b.OpIAdd(t.u32, b.OpPhi(t.u32, (t.one, t.entry)), t.one)
    b.OpPhi(t.f32, (t.half, t.entry))
    finish(b)
    expect_valid(b)


def test_a_line_stays_with_what_follows_it():
    b, t = library()
    file, kind, pointer = b.OpString("a.glsl"), b.OpTypeFunction(t.void), b.OpTypePointer("Function", t.u32)
    b.OpLine(file, 1, 0)
    b.OpFunction(t.void, "None", kind)
    b.OpLabel()
    b.OpLine(file, 2, 0)
    b.OpVariable(pointer, "Function")
    b.OpConstant(t.u32, 9)
    finish(b)
    opcodes = [found.opcode for found in b.module().instructions()]
    assert opcodes[-8:-2] == ["OpConstant", "OpLine", "OpFunction", "OpLabel", "OpLine", "OpVariable"]


def test_code_needs_a_function():
    b, t = library()
    assert refusal(b, lambda: b.OpIAdd(t.u32, t.one, t.one)).diagnostics[0].code == "outside-function"
    assert refusal(b, b.OpFunctionEnd).diagnostics[0].code == "outside-function"


def test_debug_information_is_global_unless_it_is_about_a_place():
    b, t = in_function()
    debug = b.OpExtInstImport("NonSemantic.Shader.DebugInfo.100")
    source = debug.DebugSource(t.void, b.OpString("a.hlsl"), name="source")
    debug.DebugLine(t.void, source, t.one, t.one, t.one, t.one, name="place")
    finish(b)
    line_of = {found.result: found.line for found in b.module().instructions()}
    assert line_of["%source"] < line_of[str(t.main)] < line_of["%place"]
    expect_valid(b)


def test_reflection_follows_the_function_that_it_is_about():
    b, t = library()
    main, tool = b.reserve(), b.OpExtInstImport("NonSemantic.Tool")
    b.OpExtInst(t.void, tool, 2, b.OpExtInst(t.void, tool, 1, main))
    b.OpFunction(t.void, "None", b.OpTypeFunction(t.void), result=main)
    b.OpLabel()
    finish(b)
    expect_valid(b)


def test_declarations_move_above_their_first_use():
    b, t = library()
    length, link = b.reserve(), b.reserve()
    node = b.OpTypeStruct(link, b.OpTypeArray(t.f32, length, ArrayStride=4), members=[{"Offset": 0}, {"Offset": 8}])
    b.OpTypePointer("PhysicalStorageBuffer", node, result=link)
    b.OpTypeForwardPointer(link, "PhysicalStorageBuffer")
    b.spec.OpIAdd(t.u32, b.OpSpecConstant(t.u32, 3), t.one, result=length)
    b.OpCapability("PhysicalStorageBufferAddresses")
    assert b.OpTypePointer("PhysicalStorageBufferEXT", node) is link
    expect_valid(b)


def test_a_long_chain_of_late_declarations():
    b, t = library()
    ids = [b.reserve() for _ in range(3000)]
    for result, operand in zip(ids, [*ids[1:], t.one], strict=True):
        b.spec.OpIAdd(t.u32, operand, t.one, result=result)
    assert b.module().value(ids[0]) == 3001
    assert [found.result for found in b.module().instructions("OpSpecConstantOp")] == list(map(str, ids[::-1]))


def test_a_reserved_id_must_be_defined_if_it_is_used():
    b, _ = in_function()
    b.reserve("unused")
    assert b.binary()
    b.OpBranch(b.reserve("nowhere"))
    with pytest.raises(SpirvError, match="`%nowhere` is not defined"):
        b.binary()


def test_an_opcode_too_new_for_the_version():
    b, _ = library(version="1.0")
    assert refusal(b, lambda: b.OpModuleProcessed("x")).diagnostics[0].code == "version-too-old"


def test_what_is_shared():
    b, t = library()
    before = b.text()
    assert b.OpTypeInt(32, False) is t.u32
    assert b.OpConstant(t.f32, 0.5 + 1e-12) is t.half
    b.OpCapability("Shader")
    assert b.text() == before
    assert b.OpConstant(t.f32, 1) is b.OpConstant(t.f32, 1.0)
    assert b.OpConstant(t.f32, float("nan")) is b.OpConstant(t.f32, float("nan"))
    assert b.OpTypeArray(t.f32, t.one) is b.OpTypeArray(t.f32, t.one, ArrayStride=None)
    assert b.OpExtInstImport("GLSL.std.450") is b.OpExtInstImport("GLSL.std.450")
    assert refusal(b, lambda: b.OpTypeBool(result=b.reserve())).diagnostics[0].code == "duplicate-type"


def test_what_stays_distinct():
    b, t = library()
    made = [b.OpConstant(t.f32, 0.0), b.OpConstant(t.f32, -0.0), b.OpTypeArray(t.f32, t.one)]
    for _ in range(2):
        made += [b.OpTypeStruct(t.f32), b.OpTypeArray(t.f32, t.one, ArrayStride=4), b.OpSpecConstant(t.u32, 1)]
        made += [b.OpSpecConstantTrue(t.bool), b.spec.OpIAdd(t.u32, t.one, t.one)]
    assert len(set(map(str, made))) == len(made)
    assert b.OpTypeArray(t.f32, t.one) is made[2]


def test_decorating_later_ends_sharing():
    b, t = library()
    strided = b.OpTypeRuntimeArray(t.f32)
    b.OpDecorate(strided, "ArrayStride", 4)
    plain = b.OpTypeRuntimeArray(t.f32)
    assert plain is not strided
    assert b.OpTypeRuntimeArray(t.f32) is plain
    assert refusal(b, lambda: b.OpDecorate(plain, "ArrayStride", 16)).diagnostics[0].code == "shared-id"


def test_names():
    b, t = library()
    made = [b.OpUndef(t.u32, name=name) for name in ("x", "x", "x_1", "a b.é", "1", None, "", "u32")]
    assert list(map(str, made)) == ["%x", "%x_1", "%x_1_1", "%a_b__", "%1", "%2", "%3", "%u32_2"]
    assert 'OpName %a_b__ "a b.é"' in lines(b)
    b.OpTypeFloat(32, name="first")
    b.OpTypeFloat(32, name="second")
    assert [line for line in lines(b) if line.startswith("OpName %f32")] == ['OpName %f32 "first"']
    expect_valid(b)


def test_each_decoration_gets_its_opcode():
    b, t = library()
    b.OpUndef(t.u32, name="x", UniformId="Subgroup", UserSemantic="TEXCOORD", RelaxedPrecision=True, Flat=False)
    b.OpTypeStruct(t.u32, members=[{"UserSemantic": "A", "Offset": 0}])
    assert [line for line in lines(b) if "Decorate" in line] == [
        "OpDecorateId %x UniformId %u32_3",
        'OpDecorateString %x UserSemantic "TEXCOORD"',
        "OpDecorate %x RelaxedPrecision",
        'OpMemberDecorateString %struct 0 UserSemantic "A"',
        "OpMemberDecorate %struct 0 Offset 0",
    ]
