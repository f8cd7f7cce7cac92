"""In real Neovim, what is typed in full stays as typed, and the rest takes few keys."""

from functools import partial

import pytest

from spirv_ls.ide.formatting import format_text
from tests.editors.support import EXAMPLE, eventually, place
from tests.editors.typed import (
    FRAGMENT_STOPS,
    MODULE,
    START,
    STORAGE_CLASSES,
    VARIABLES,
    keystrokes,
    storage_classes,
    without_margins,
)
from tests.tools import corpus, reference_binary, reference_complaint


@pytest.fixture
def editing(start, source):
    """With the default 'completeopt', and a menu that opens by itself."""

    def editing(text):
        source.write_text(text)
        editor = start(source).attached()
        editor.lua("vim.lsp.completion.enable(true, vim.lsp.get_clients()[1].id, 0, { autotrigger = true })")
        return editor

    return editing


def text_of(editor):
    return "".join(f"{line.rstrip()}\n" for line in editor.lines())


def take_first(editor, typed, label):
    editor.type(typed)
    assert editor.ask_for_list()[:1] == [label]
    editor.type("<C-n><C-y>")
    eventually(lambda: label not in editor.offered())  # a key sent sooner would come before a snippet's own


def type_module(editor, text):
    editor.type("Go")
    for line, waits, keys in keystrokes(text):
        editor.type(line.replace("<", "<lt>"))
        if waits:
            eventually(editor.line, line)
            assert editor.ask_for_list()
        editor.type("".join(f"<{key}>" for key in keys))
    editor.type("<Esc>:write<CR>")


def test_a_module_typed_key_by_key_is_aligned_and_gives_the_same_binary(editing, source):
    editor = editing(START)
    type_module(editor, MODULE)
    eventually(lambda: text_of(editor), MODULE + "\n")
    eventually(source.with_suffix(".spv").exists)
    assert source.with_suffix(".spv").read_bytes()[12:] == reference_binary(MODULE)[12:]


@pytest.mark.parametrize("name", ["ray-generation", "cooperative-matrix"])
def test_a_compiler_s_module_typed_key_by_key_gives_the_same_binary(editing, source, name):
    text = (corpus() / f"samples/real/{name}.spvasm").read_text()
    editor = editing("")
    editor.api.command("setlocal formatoptions-=r")
    type_module(editor, text)
    eventually(lambda: without_margins(source.read_text()), without_margins(text))
    eventually(source.with_suffix(".spv").exists)
    assert source.with_suffix(".spv").read_bytes()[12:] == reference_binary(text)[12:]


def test_declaring_snippets_and_their_fixes(editing):
    editor = editing(format_text(EXAMPLE.replace("%uint_0", "%uint_16")))
    choose = partial(take_first, editor)
    editor.type("/OpStore<CR>o%m = OpIAdd %uint %index %uint_1")
    assert editor.ask_for_list() == ["%uint_1", "%uint_16"]
    choose("<CR>%n = OpIAdd %uint %m %uint_1", "%uint_1")
    assert "%m = OpIAdd %uint %index %uint_1\n" in text_of(editor)
    eventually(lambda: "%uint_1 = OpConstant %uint 1" in text_of(editor))
    choose("<CR>%more = buffer_v2f", "buffer_v2float")
    choose("builtin_LocalInvocationIn", "builtin_LocalInvocationIndex")
    eventually(editor.line, "%value_0 = OpLoad %uint %gl_LocalInvocationIndex")
    choose("lane<Tab><CR>%at = OpAccessCh", "OpAccessChain")
    eventually(editor.line, "%at = OpAccessChain %result_type %base %indexes")
    editor.type("%more<Tab>")
    eventually(editor.mode, "s")
    editor.type("%uint_16 %lane<Tab>")
    eventually(editor.mode, "s")
    editor.type("<CR><Esc>k")
    eventually(lambda: len(editor.problems()), 1)
    editor.lua("vim.lsp.buf.code_action({ apply = true, filter = function(a) return a.title:find('result type') end })")
    eventually(editor.line, "%at = OpAccessChain %_ptr_StorageBuffer_v2float %more %uint_16 %lane")

    choose("o%pair = OpLoa", "OpLoad")
    editor.type("%at<Tab>")
    eventually(editor.mode, "s")
    editor.type("%v2float<CR>OpNop<Esc>")
    eventually(lambda: f"%pair = OpLoad %v2float %at\n{' ' * 15}OpNop\n" in text_of(editor))

    choose("6Go%second = OpExtInstIm", "OpExtInstImport")
    eventually(lambda: editor.offered()[:1], ["GLSL.std.450"])
    editor.type("<C-n><Tab>")
    eventually(editor.line, '%second = OpExtInstImport "GLSL.std.450"')
    text = text_of(editor)
    assert format_text(text) == text
    assert reference_complaint(reference_binary(text, "--target-env", "spv1.3"), "--target-env", "vulkan1.1") == ""


def test_a_shader_from_an_empty_file(editing, source):
    editor = editing("")
    take_first(editor, "ifrag", "fragment")
    for _ in range(FRAGMENT_STOPS):
        eventually(editor.mode, "s")
        editor.type("<Tab>")
    eventually(editor.line, "%value = OpLoad %v4float %in_color")
    for typed, label in VARIABLES:
        take_first(editor, f"<CR>{typed}", label)
        eventually(editor.mode, "s")
    editor.type("<Esc>:write<CR>")
    eventually(editor.status, "No target, assembled")
    assert storage_classes(source.read_text()) == STORAGE_CLASSES
    assert reference_complaint(source.with_suffix(".spv").read_bytes(), "--target-env", "vulkan1.1") == ""


@pytest.mark.parametrize("margin", ["", "  ", "\t"])
def test_lines_that_start_together_go_on_so(editing, margin):
    text = "".join(f"{margin}{line}\n" for line in ("OpCapability Shader", "%void = OpTypeVoid", "%a = OpLabel"))
    editor = editing(text)
    editor.type("Go%b = OpLabel<CR>OpNop<Esc>gg=G")
    eventually(lambda: text_of(editor), f"{text}{margin}%b = OpLabel\n{margin}OpNop\n")


def test_brackets_go_by_function(editing):
    editor = editing(MODULE)
    for keys, reached in [
        ("]]", "%main ="),
        ("]]", "%count_up ="),
        ("[]", "OpFunctionEnd"),
        ("[[", "%main ="),
        ("gg02]]", "%count_up ="),
        ("``", "; Version"),
        ("v][<Esc>", "OpFunctionEnd"),
    ]:
        editor.type(keys)
        eventually(editor.cursor, place(reached, MODULE))
