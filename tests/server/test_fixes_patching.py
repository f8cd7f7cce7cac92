"""Four patches to a compiled shader, made as a user would: by typing a little, and taking what the server offers."""

import re

from spirv_ls.ide.formatting import format_text
from tests.server.acting import RESOLVING, Acting
from tests.server.editor import corners, running
from tests.tools import reference_binary, reference_complaint

COMPILED = format_text("""\
; SPIR-V
; Version: 1.3
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
OpSource GLSL 450
OpName %main "main"
OpName %Params "Params"
OpMemberName %Params 0 "scale"
OpMemberName %Params 1 "count"
OpName %u "u"
OpDecorate %Params Block
OpMemberDecorate %Params 0 Offset 0
OpMemberDecorate %Params 1 Offset 4
OpDecorate %u DescriptorSet 0
OpDecorate %u Binding 0
%void = OpTypeVoid
%3 = OpTypeFunction %void
%float = OpTypeFloat 32
%uint = OpTypeInt 32 0
%Params = OpTypeStruct %float %uint
%_ptr_Uniform_Params = OpTypePointer Uniform %Params
%u = OpVariable %_ptr_Uniform_Params Uniform
%int = OpTypeInt 32 1
%int_1 = OpConstant %int 1
%_ptr_Uniform_uint = OpTypePointer Uniform %uint
%main = OpFunction %void None %3
%5 = OpLabel
%14 = OpAccessChain %_ptr_Uniform_uint %u %int_1
%15 = OpLoad %uint %14
OpReturn
OpFunctionEnd
""")


class User(Acting):
    def end_of(self, needle):
        line = self.place_of(needle)[0]
        return line, len(self.lines[line].rstrip("\n"))

    def type(self, needle, text):
        """At the end of the line that holds the needle."""
        self.apply([(self.end_of(needle) * 2, text)])

    async def complete(self, needle, label=None):
        """Take an item, by default the first, at the end of a line, and leave its placeholders as they are."""
        items = await self.buffer.completions(*self.end_of(needle))
        item = items[label] if label else next(iter(items.values()))
        text = re.sub(r"\$\{\d+:([^}]*)}|\$\d+", r"\1", item.text_edit.new_text)
        others = [(corners(edit.range), edit.new_text) for edit in item.additional_text_edits or ()]
        self.apply([*others, (corners(item.text_edit.range), text)])

    async def choose(self, needle, title):
        await self.take((await self.actions(needle))[title])

    async def is_valid(self):
        assert await self.buffer.codes() == []
        return reference_complaint(reference_binary(self.text), "--target-env", "vulkan1.1") == ""


async def test_four_patches(tmp_path):
    async with running(tmp_path, RESOLVING) as editor:
        user = User(editor, COMPILED)

        # A new uniform member, and a read of it.
        user.type("OpTypeStruct", " %v4float")
        await user.choose("%v4float", "Declare '%v4float = OpTypeVector %float 4'")
        await user.choose("OpTypeStruct", "Add 'OpMemberDecorate %Params 2 Offset 16'")
        user.type("%15 =", "\n%at = OpAccessChain %_ptr_Uniform_v4float %u %int_2")
        await user.choose("%at =", "Declare '%_ptr_Uniform_v4float = OpTypePointer Uniform %v4float'")
        await user.choose("%at =", "Declare '%int_2 = OpConstant %int 2'")
        user.type("%at =", "\n%tint = OpLoad %")
        await user.complete("%tint =")
        user.type("%tint =", " %")
        await user.complete("%tint =")
        assert "%tint = OpLoad %v4float %at\n" in user.text
        assert await user.is_valid()

        # A 64-bit operation.
        user.type("%tint =", "\n%wide = OpUConvert %ulong %15")
        await user.choose("%ulong", "Declare '%ulong = OpTypeInt 64 0'")
        assert await user.is_valid()

        # A debug printf.
        await user.choose("%wide =", "Print '%wide' with debug printf")
        assert '"wide = %lu"' in user.text
        assert await user.is_valid()

        # A branch.
        user.type("%print_wide =", "\n%many = OpUGreaterThan %bool %wide %ulong_100")
        await user.choose("%many =", "Declare '%bool = OpTypeBool'")
        await user.choose("%many =", "Declare '%ulong_100 = OpConstant %ulong 100'")
        user.type("%many =", "\nif")
        await user.complete("if\n", "if")
        assert "OpBranchConditional %many " in user.text
        assert await user.is_valid()
