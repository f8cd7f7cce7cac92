"""The window of the control-flow graph, in real Neovim."""

from tests.editors.support import EXAMPLE, eventually, with_function

GRAPH = "spirv-ls://graph"
DECLARATION = "%imported = OpFunction %void None %procedure\nOpFunctionEnd\n"


def heading(editor):
    """The window's bar as it is drawn, and its first line."""
    window = editor.api.funcs.bufwinid(GRAPH)
    bar = editor.api.api.eval_statusline(editor.lua(f"vim.wo[{window}].winbar"), {"winid": window, "maxwidth": 500})
    return bar["str"].rpartition("/")[2], editor.lines(window)[0]


def current(editor):
    window = editor.api.funcs.bufwinid(GRAPH)
    return editor.lines(window)[editor.api.funcs.line(".", window) - 1].split(" ")[0]


def test_graph_names_its_file_and_follows_the_active_one(start, source, binary):
    other = source.with_name("100%{1+1}.spvasm")
    other.write_text(with_function(300))
    editor = start(source).attached()
    editor.type(":SpirvGraph<CR>")
    eventually(lambda: heading(editor), (source.name, "%main: 3 blocks"))
    editor.api.command(f"edit +/^%b200 {editor.api.funcs.fnameescape(str(other))}")
    eventually(lambda: heading(editor), (other.name, "%chain: 300 blocks"))
    assert current(editor) == "%b200"
    editor.api.command(f"edit {editor.api.funcs.fnameescape(str(binary))}")
    eventually(lambda: heading(editor), (binary.name, "%main: 3 blocks"))
    editor.api.command("enew | bdelete #")
    eventually(lambda: heading(editor), ("", "Open a SPIR-V file to see its control flow."))


def test_graph_says_that_a_function_has_no_body(start, source):
    source.write_text(EXAMPLE + DECLARATION)
    editor = start(source).attached()
    editor.type("G:SpirvGraph<CR>")
    eventually(lambda: editor.api.funcs.getbufline(GRAPH, 1, "$"), ["%imported has no body."])
    editor.type("O%first = OpLabel<Esc>")
    eventually(lambda: heading(editor), (source.name, "%imported: 1 block"))
    editor.type("gg")
    eventually(lambda: editor.lua("#vim.api.nvim_buf_get_extmarks(vim.fn.winbufnr(2), -1, 0, -1, {})"), 0)
    assert heading(editor)[1] == "%imported: 1 block"  # outside every function, the last one stays
    editor.type("/OpFunction <CR>dG")
    eventually(lambda: heading(editor), (source.name, "This module has no function with a body."))


def test_graph_comes_back_with_a_session(start, source, tmp_path):
    session = tmp_path / "Session.vim"
    editor = start(source).attached()
    editor.go_to("OpStore")
    editor.type(":SpirvGraph<CR><C-w>l")
    eventually(lambda: editor.api.funcs.bufname(), GRAPH)
    editor.api.command(f"mksession {session}")

    editor = start(source)
    editor.api.command(f"source {session}")
    eventually(lambda: heading(editor), (source.name, "%main: 3 blocks"))
    editor.type("G<CR>")
    eventually(editor.line, "%done = OpLabel")
    editor.type(":SpirvGraph<CR>")
    editor.go_to("OpStore")
    eventually(lambda: current(editor), "%work")
    assert len(editor.api.windows) == 2
