"""A fragment shader that copies N colour input attachments, and a depth and a stencil one, to its outputs.

Prints the assembly: python copy_attachments.py 4
"""

import sys

from spirv_ls import Builder, Id


def build(colours: int, depth: bool = True, stencil: bool = True) -> Builder:
    b = Builder("vulkan1.1")
    b.OpCapability("Shader")
    b.OpMemoryModel("Logical", "GLSL450")
    void, f32, i32 = b.OpTypeVoid(), b.OpTypeFloat(32), b.OpTypeInt(32, 1)
    outputs: list[Id] = []

    def read(name: str, component: Id, index: int) -> Id:
        b.OpCapability("InputAttachment")
        image = b.OpTypeImage(component, "SubpassData", 0, 0, 0, 2, "Unknown")
        attachment = b.OpVariable(
            b.OpTypePointer("UniformConstant", image),
            "UniformConstant",
            name=name,
            DescriptorSet=0,
            Binding=len(outputs),
            InputAttachmentIndex=index,
        )
        here = b.OpConstantNull(b.OpTypeVector(i32, 2))
        return b.OpImageRead(b.OpTypeVector(component, 4), b.OpLoad(image, attachment), here)

    def write(name: str, kind: Id, value: Id, location: int | None = None, built_in: str | None = None) -> None:
        output = b.OpVariable(b.OpTypePointer("Output", kind), "Output", name=name, Location=location, BuiltIn=built_in)
        b.OpStore(output, value)
        outputs.append(output)

    main = b.OpFunction(void, "None", b.OpTypeFunction(void), name="main")
    b.OpLabel()
    for index in range(colours):
        write(f"colour{index}_out", b.OpTypeVector(f32, 4), read(f"colour{index}_in", f32, index), location=index)
    # Depth and stencil are two aspects of one attachment.
    if depth:
        b.OpExecutionMode(main, "DepthReplacing")
        write("depth_out", f32, b.OpCompositeExtract(f32, read("depth_in", f32, colours), 0), built_in="FragDepth")
    if stencil:
        b.OpCapability("StencilExportEXT")
        b.OpExtension("SPV_EXT_shader_stencil_export")
        b.OpExecutionMode(main, "StencilRefReplacingEXT")
        u32 = b.OpTypeInt(32, 0)
        value = b.OpBitcast(i32, b.OpCompositeExtract(u32, read("stencil_in", u32, colours), 0))
        write("stencil_out", i32, value, built_in="FragStencilRefEXT")
    b.OpReturn()
    b.OpFunctionEnd()

    b.OpEntryPoint("Fragment", main, "main", *outputs)
    b.OpExecutionMode(main, "OriginUpperLeft")
    return b


if __name__ == "__main__":
    print(build(int(sys.argv[1]) if len(sys.argv) > 1 else 2).text(), end="")
