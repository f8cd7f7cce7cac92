"""A fragment shader that sums the weights along a linked list in device memory, and scales a texture sample by it.

It has a struct that points to itself, 16- and 64-bit constants and arithmetic on specialisation constants.
Prints the assembly: python linked_list.py
"""

from spirv_ls import Builder

DEVICE = "PhysicalStorageBuffer"


def build() -> Builder:
    b = Builder("vulkan1.2")
    for capability in ("Shader", "Int64", "Float16", "StorageBuffer16BitAccess", "PhysicalStorageBufferAddresses"):
        b.OpCapability(capability)
    b.OpMemoryModel("PhysicalStorageBuffer64", "GLSL450")
    glsl = b.OpExtInstImport("GLSL.std.450")
    void, boolean, u32, u64 = b.OpTypeVoid(), b.OpTypeBool(), b.OpTypeInt(32, 0), b.OpTypeInt(64, 0)
    f16, f32 = b.OpTypeFloat(16), b.OpTypeFloat(32)
    vec2, vec4 = b.OpTypeVector(f32, 2), b.OpTypeVector(f32, 4)
    zero, one = b.OpConstant(u32, 0), b.OpConstant(u32, 1)

    link = b.reserve("Link")
    b.OpTypeForwardPointer(link, DEVICE)
    node = b.OpTypeStruct(
        link, f16, name="Node", Block=True, members=[{"name": "next", "Offset": 0}, {"name": "weight", "Offset": 8}]
    )
    b.OpTypePointer(DEVICE, node, result=link)

    rows = b.OpSpecConstant(u32, 4, name="rows", SpecId=0)
    columns = b.OpSpecConstant(u32, 8, name="columns", SpecId=1)
    limit = b.spec.OpISub(u32, b.spec.OpIMul(u32, rows, columns), one, name="limit")

    arguments = b.OpTypeStruct(link, name="Arguments", Block=True, members=[{"name": "head", "Offset": 0}])
    pushed = b.OpVariable(b.OpTypePointer("PushConstant", arguments), "PushConstant", name="arguments")
    sampled = b.OpTypeSampledImage(b.OpTypeImage(f32, "2D", 0, 0, 0, 1, "Unknown"))
    texture = b.OpVariable(
        b.OpTypePointer("UniformConstant", sampled), "UniformConstant", name="texture", DescriptorSet=0, Binding=0
    )
    uv = b.OpVariable(b.OpTypePointer("Input", vec2), "Input", name="uv", Location=0)
    colour = b.OpVariable(b.OpTypePointer("Output", vec4), "Output", name="colour", Location=0)

    main = b.OpFunction(void, "None", b.OpTypeFunction(void), name="main")
    loop, body, done = b.reserve("loop"), b.reserve("body"), b.reserve("done")
    next_node, next_total, next_steps = b.reserve("next_node"), b.reserve("next_total"), b.reserve("next_steps")
    entry = b.OpLabel(name="entry")
    texel = b.OpImageSampleImplicitLod(vec4, b.OpLoad(sampled, texture), b.OpLoad(vec2, uv), name="texel")
    head = b.OpLoad(link, b.OpAccessChain(b.OpTypePointer("PushConstant", link), pushed, zero))
    b.OpBranch(loop)

    b.OpLabel(result=loop)
    current = b.OpPhi(link, (head, entry), (next_node, body), name="current")
    total = b.OpPhi(f16, (b.OpConstant(f16, 0.1), entry), (next_total, body), name="total")
    steps = b.OpPhi(u32, (zero, entry), (next_steps, body), name="steps")
    end_of_list = b.OpConstant(u64, 2**64 - 16, name="end_of_list")
    has_node = b.OpINotEqual(boolean, b.OpConvertPtrToU(u64, current), end_of_list)
    goes_on = b.OpLogicalAnd(boolean, has_node, b.OpULessThanEqual(boolean, steps, limit))
    b.OpLoopMerge(done, body, "None")
    b.OpBranchConditional(goes_on, body, done)

    b.OpLabel(result=body)
    weight = b.OpLoad(f16, b.OpAccessChain(b.OpTypePointer(DEVICE, f16), current, one), "Aligned", 8)
    b.OpFAdd(f16, total, weight, result=next_total)
    b.OpLoad(link, b.OpAccessChain(b.OpTypePointer(DEVICE, link), current, zero), "Aligned", 16, result=next_node)
    b.OpIAdd(u32, steps, one, result=next_steps)
    b.OpBranch(loop)

    b.OpLabel(result=done)
    scale = b.OpFConvert(f32, glsl.FMin(f16, total, b.OpConstant(f16, 1)))
    b.OpStore(colour, b.OpVectorTimesScalar(vec4, texel, scale))
    b.OpReturn()
    b.OpFunctionEnd()

    b.OpEntryPoint("Fragment", main, "main", pushed, texture, uv, colour)
    b.OpExecutionMode(main, "OriginUpperLeft")
    return b


if __name__ == "__main__":
    print(build().text(), end="")
