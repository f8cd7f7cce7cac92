"""Completion, snippets, signature help, rename and format in real Neovim."""

import pytest

from spirv_ls.ide.formatting import format_text
from tests.editors.support import EXAMPLE, eventually
from tests.support import analyse, module_with

RECORD = "; aligned\n" + format_text(
    module_with("%local = OpVariable %p_record Function", annotations='OpMemberName %record 1 "normal"')
)


@pytest.fixture
def editing(start, source):
    def editing(text):
        source.write_text(text)
        editor = start(source, "set completeopt=menuone,noselect autoindent").attached()
        editor.lua("vim.lsp.completion.enable(true, vim.lsp.get_clients()[1].id, 0)")  # 0.11 needs it for snippets
        return editor

    return editing


def test_skeleton_then_a_construct(editing):
    editor = editing("")
    editor.type("i  vert")
    editor.complete("vertex")
    eventually(lambda: "OpFunctionEnd" in editor.text())
    editor.type("<Esc>:lua vim.snippet.stop()<CR>/OpStore<CR>Oloo")
    editor.complete("loop")
    eventually(lambda: "OpLoopMerge" in editor.text())
    assert format_text(editor.text()) == editor.text()
    assert [found.message.split(";")[0] for found in analyse(editor.text()).diagnostics()] == [
        "`%condition` is not defined"
    ]


def test_member_by_name_then_its_pointer_type_then_a_capability(editing):
    editor = editing(RECORD)
    editor.type("/OpReturn<CR>O%at = OpAccessChain %t %local %nor")
    editor.complete("normal")
    eventually(editor.line, "%at = OpAccessChain %t %local %u1")
    editor.type("<Esc>0f=f%lcw")
    editor.complete("%_ptr_Function_v3f32")
    eventually(lambda: "OpTypePointer Function %v3f32" in editor.text())
    editor.type("<Esc>o%slope = OpDPdxF %f32 %f0<Esc>FFa")
    editor.complete("OpDPdxFine")
    eventually(lambda: "OpCapability DerivativeControl" in editor.text())
    assert analyse(editor.text()).diagnostics() == []


def test_extension_name(editing):
    editor = editing("OpCapability RayQueryKHR\n")
    editor.type('oOpExtension "')
    editor.complete("SPV_KHR_ray_query")
    eventually(editor.line, 'OpExtension "SPV_KHR_ray_query"')


def test_signature_rename_and_format(editing):
    editor = editing(EXAMPLE.replace(" = ", "  =  "))
    editor.type("/OpStore<CR>w:lua vim.lsp.buf.signature_help()<CR>")
    shown = "vim.b.lsp_floating_preview and vim.fn.getbufline(vim.fn.winbufnr(vim.b.lsp_floating_preview), 1, '$')"
    assert "OpStore <Pointer> <Object> [Memory access]" in eventually(lambda: editor.lua(shown))
    editor.type("/%float_2<CR>:lua vim.lsp.buf.rename('float_9')<CR>")
    eventually(lambda: "%float_2" not in editor.text())
    editor.type(":lua vim.lsp.buf.format()<CR>")
    eventually(editor.text, format_text(EXAMPLE.replace("%float_2", "%float_9")))
