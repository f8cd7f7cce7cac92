"""A compute shader that copies each element from one of two buffers, through a pointer chosen by OpSelect.

Prints the assembly: python variable_pointers.py scalar|vector|matrix
"""

import sys

from spirv_ls import Builder, Id

STRIDES = {"scalar": 4, "vector": 16, "matrix": 64}


def build(shape: str) -> Builder:
    b = Builder("vulkan1.2")
    b.OpCapability("Shader")
    b.OpCapability("VariablePointers")
    b.OpMemoryModel("Logical", "GLSL450")
    void, f32, u32 = b.OpTypeVoid(), b.OpTypeFloat(32), b.OpTypeInt(32, 0)
    zero, one = b.OpConstant(u32, 0), b.OpConstant(u32, 1)

    # A variable pointer may not point to a matrix, or into one, so in memory a matrix is an array of its columns.
    column = b.OpTypeVector(f32, 4)
    if shape == "matrix":
        element = b.OpTypeArray(column, b.OpConstant(u32, 4), ArrayStride=16, name="Columns")
    else:
        element = column if shape == "vector" else f32
    elements = b.OpTypeRuntimeArray(element, ArrayStride=STRIDES[shape])
    block = b.OpTypeStruct(elements, name="Buffer", Block=True, members=[{"name": "elements", "Offset": 0}])
    pointer = b.OpTypePointer("StorageBuffer", block)
    even, odd, out = (
        b.OpVariable(pointer, "StorageBuffer", name=name, DescriptorSet=0, Binding=binding)
        for binding, name in enumerate(["even", "odd", "out"])
    )
    uvec3 = b.OpTypeVector(u32, 3)
    invocation = b.OpVariable(b.OpTypePointer("Input", uvec3), "Input", name="invocation", BuiltIn="GlobalInvocationId")

    main = b.OpFunction(void, "None", b.OpTypeFunction(void), name="main")
    b.OpLabel()
    index = b.OpCompositeExtract(u32, b.OpLoad(uvec3, invocation), 0, name="index")
    element_pointer = b.OpTypePointer("StorageBuffer", element)

    def element_of(buffer: Id) -> Id:
        return b.OpAccessChain(element_pointer, buffer, zero, index)

    is_even = b.OpIEqual(b.OpTypeBool(), b.OpBitwiseAnd(u32, index, one), zero)
    source = b.OpSelect(element_pointer, is_even, element_of(even), element_of(odd), name="source")
    value = b.OpLoad(element, source)
    if shape == "matrix":
        columns = [b.OpCompositeExtract(column, value, number) for number in range(4)]
        matrix = b.OpCompositeConstruct(b.OpTypeMatrix(column, 4), *columns, name="matrix")
        value = b.OpCompositeConstruct(element, *(b.OpCompositeExtract(column, matrix, number) for number in range(4)))
    b.OpStore(element_of(out), value)
    b.OpReturn()
    b.OpFunctionEnd()

    b.OpEntryPoint("GLCompute", main, "main", invocation, even, odd, out)
    b.OpExecutionMode(main, "LocalSize", 64, 1, 1)
    return b


if __name__ == "__main__":
    print(build(sys.argv[1] if len(sys.argv) > 1 else "vector").text(), end="")
