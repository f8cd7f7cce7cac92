"""The plugin in real Neovim, driven by keystrokes."""

import re
import shutil
import subprocess

import pytest

from spirv_ls import __version__
from tests.editors.neovim import ADD_PLUGIN, IS_ATTACHED
from tests.editors.support import EXAMPLE, PATIENCE, PLAIN_EXAMPLE, eventually, place, with_function
from tests.support import binary_of
from tests.tools import ROOT, program, reference_binary, reference_complaint


def test_jump_break_mend_and_save(editor, source):
    editor.go_to("%value %float_2")
    editor.type("<C-]>")
    eventually(editor.cursor, place("%value = "))

    editor.go_to("%float_2\n")
    editor.type("ciw%uint_0<Esc>")
    eventually(editor.problems, [place("%float_2\n")])
    editor.type("ciw%limit<Esc>")
    eventually(editor.problems, [])

    editor.type(":w<CR>")
    binary = source.with_suffix(".spv")
    eventually(binary.exists)
    assert source.read_text() == EXAMPLE.replace("%value %float_2", "%value %limit")
    assert binary.read_bytes() == reference_binary(source.read_text(), "--target-env", "spv1.3")
    assert reference_complaint(binary.read_bytes(), "--target-env", "vulkan1.1") == ""


@pytest.mark.parametrize(("keys", "extra_lines"), [(":wq<CR>", 0), (":wqa<CR>", 0), (":wq<CR>", 20_000)])
def test_binary_is_there_once_write_and_quit_ends(start, source, keys, extra_lines):
    constants = "".join(f"%extra_{number} = OpConstant %uint {number + 1}\n" for number in range(extra_lines))
    source.write_text(EXAMPLE.replace(" %invocation = ", constants + " %invocation = "))
    start(source).attached().quit("ggO<Esc>" + keys)
    assert reference_complaint(source.with_suffix(".spv").read_bytes()) == ""


def test_write_before_the_server_has_started_is_assembled(source, start):
    command = [program("nvim"), "--headless", "--clean", "-n", "--cmd", ADD_PLUGIN, source, "-c", "wq"]
    subprocess.run(command, check=True, timeout=PATIENCE, capture_output=True)
    assert source.with_suffix(".spv").read_bytes() == binary_of(EXAMPLE)


def test_version_of_the_binary_is_kept_and_shown(start, source):
    source.write_text(PLAIN_EXAMPLE)
    binary = source.with_suffix(".spv")
    binary.write_bytes(reference_binary(PLAIN_EXAMPLE, "--target-env", "spv1.3"))
    editor = start(source).attached()
    editor.type(":%s/%float 2$/%float 3<CR>:w<CR>")
    eventually(editor.status, "No target (1.3, as its binary), assembled")
    assert reference_complaint(binary.read_bytes(), "--target-env", "vulkan1.1") == ""
    assert sorted(source.parent.iterdir()) == [binary, source]


def test_save_that_does_not_assemble_says_so(editor, source):
    editor.go_to("OpFMul")
    editor.type("ciwOpFMull<Esc>:w<CR>")
    eventually(lambda: "Not assembled: line " in editor.messages())
    assert not source.with_suffix(".spv").exists()


@pytest.mark.parametrize("typed", ["", "%", "%lim"])
def test_id_is_completed_with_one_percent_sign(editor, typed):
    editor.go_to("%float_2\n")
    editor.type("C" + typed)
    editor.complete("%limit")
    eventually(editor.line, "%doubled = OpFMul %float %value %limit")


def test_opcode_is_completed_with_its_operands(editor):
    editor.lua("vim.lsp.completion.enable(true, vim.lsp.get_clients()[1].id, 0)")
    editor.go_to("OpStore")
    editor.type("COpSto")
    editor.complete("OpStore")
    eventually(editor.line, "OpStore %pointer %object")
    editor.type("%slot<Tab>")
    eventually(editor.line, "OpStore %slot %object")
    editor.type("%doubled<Esc>")
    eventually(editor.line, "OpStore %slot %doubled")
    eventually(editor.problems, [])


def test_error_is_quick_fixed(editor):
    editor.go_to("ul %float")
    editor.type("x")
    eventually(editor.problems, [place("OpFMul")])
    editor.api.ui_attach(120, 20, True)
    editor.type("gra")
    eventually(lambda: editor.mode() != "n")
    editor.type("1<CR>")
    eventually(editor.line, "%doubled = OpFMul %float %value %float_2")
    eventually(editor.problems, [])


def test_settings_reach_the_server(start, source):
    configure = "lua vim.lsp.config('spirv_ls', { settings = { ['spirv-ls'] = { outDir = 'out' } } })"
    start(source, configure).attached().quit(":wq<CR>")
    assert [path.parent.name for path in source.parent.rglob("*.spv")] == ["out"]


@pytest.mark.parametrize("suffix", [".spvasm32", ".spvasm64"])
def test_other_suffixes_attach(start, source, suffix):
    assert start(source.rename(source.with_suffix(suffix))).attached().lua("vim.bo.filetype") == "spirv"


def test_line_is_commented_out(editor):
    editor.go_to("OpStore")
    editor.type("gcc")
    eventually(editor.line, "; OpStore %slot %capped")


def test_highlighting(start, source):
    words = {
        "%t = OpTypeInt": "Type",
        "OpTypeInt": "Opcode",
        "32": "Number",
        "%1": "Id",
        "2D": "Enumerant",
        "OpenCL_C": "Enumerant",
        "-0x1.8p+3": "Number",
        "p+3": "Number",
        "!7": "Number",
        "; quoted": "String",
        "OpNop": "String",
        "; said": "Comment",
        "OpReturn": "Opcode",
    }
    text = '%t = OpTypeInt 32 %1 2D OpenCL_C -0x1.8p+3 !7 "a \\" ; quoted\nOpNop" ; said "\nOpReturn\n'
    source.write_text(text)
    editor = start(source)

    def group(word):
        editor.api.command(f"goto {text.index(word) + 1}")
        return editor.api.eval("synIDattr(synID(line('.'), col('.'), 1), 'name')").removeprefix("spirv")

    assert {word: group(word) for word in words} == words


def test_missing_server_is_explained(start, source, tmp_path):
    editor = start(source, f"let $PATH = '{tmp_path}'")
    eventually(lambda: "Cannot find spirv-ls. Put it on PATH" in editor.messages())


def test_documented_vim_pack_lines_install_the_plugin(start, source, tmp_path):
    if not start(source).lua("vim.pack ~= nil"):
        pytest.skip("vim.pack came with Neovim 0.12")
    clone = tmp_path / "spirv-ls"
    shutil.copytree(ROOT / "nvim", clone / "nvim")
    for step in ("init", "add .", "-c user.name=test -c user.email=test@example.com commit --message test"):
        subprocess.run([program("git"), *step.split()], cwd=clone, check=True, capture_output=True)
    lines = re.search(r"```lua\n(vim\.pack\.add.*?)```", (ROOT / "docs/editors.md").read_text(), re.DOTALL)[1]
    init = tmp_path / "init.lua"
    init.write_text("vim.fn.confirm = function() return 1 end\n" + lines.replace("/path/to/spirv-ls", str(clone)))
    check = f"lua os.exit(vim.wait({PATIENCE * 1000}, function() return {IS_ATTACHED} end) and 0 or 1)"
    command = [program("nvim"), "--headless", "-n", "-u", init, source, "-c", check]
    subprocess.run(command, check=True, timeout=2 * PATIENCE, stdin=subprocess.DEVNULL)


def test_first_line_gives_the_filetype(start, source):
    for name, first_line, filetype in [("dump", "; SPIR-V\n", "spirv"), ("other", "; SPIR-V is\n", "")]:
        source.with_name(name).write_text(first_line + EXAMPLE)
        assert start(source.with_name(name)).lua("vim.bo.filetype") == filetype


def test_long_message_needs_no_enter(start, source):
    source.write_text(EXAMPLE.replace("OpFMul", "OpFMull"))
    editor = start(source).attached()
    editor.api.ui_attach(60, 20, True)
    editor.type(":w<CR>")
    eventually(lambda: editor.is_prompting() or "Not assembled: line 48: " in editor.messages())
    assert not editor.is_prompting()


def test_status_follows_the_target_and_assembly(editor, source):
    eventually(editor.status, "vulkan1.1 (comment)")
    editor.type(":SpirvTarget vulkan1.2<Tab><CR>")
    eventually(editor.status, "vulkan1.2 (comment)")
    assert editor.lines()[1] == "; spirv-ls: target-env=vulkan1.2"
    editor.type(":SpirvTarget none<CR>")
    eventually(editor.status, "No target")
    editor.type(":SpirvTarget spv1.5<CR>")
    eventually(editor.status, "spv1.5 (settings)")
    editor.run("SpirvTarget vulkan9", "vulkan9 cannot be the target")

    editor.run("SpirvAssemble", "Wrote ")
    eventually(editor.status, "spv1.5 (settings), assembled")
    assert source.with_suffix(".spv").read_bytes() == reference_binary(EXAMPLE, "--target-env", "spv1.3")
    assert "Set in the editor's settings." in editor.api.command_output("SpirvStatus")

    [before] = editor.lua("vim.tbl_map(function(client) return client.id end, vim.lsp.get_clients())")
    editor.type(":SpirvRestart<CR>")
    eventually(editor.status, "spv1.5 (settings)")
    assert editor.lua("vim.lsp.get_clients()[1].id") != before
    editor.type(":SpirvTarget none<CR>")
    eventually(editor.status, "No target")


def test_health_and_help(start, source, tmp_path):
    editor = start(source).attached()
    editor.type(":checkhealth spirv-ls<CR>")
    eventually(lambda: f"OK spirv-ls {__version__}" in "\n".join(editor.lines()))
    assert "ERROR" not in "\n".join(editor.lines())
    editor.type(f":let $PATH = '{tmp_path}' | checkhealth spirv-ls<CR>")
    eventually(lambda: "ERROR Cannot find spirv-ls" in "\n".join(editor.lines()))

    commands = [name for name in editor.api.api.get_commands({}) if name.startswith("Spirv")]
    assert commands
    for name in commands:
        editor.api.command(f"help :{name}")
        assert editor.line() == f"*:{name}*"


def test_graph_follows_the_cursor_and_edits_and_jumps(start, source):
    source.write_text(with_function(3))
    editor = start(source).attached()
    editor.go_to("OpStore")
    editor.type(":SpirvGraph<CR>")

    def graph():
        return [line.split("  ;")[0] for line in editor.lines(2) if line]

    def current():
        return editor.lines(2)[editor.api.windows[1].cursor[0] - 1].split()[0]

    edges = ["  -> %done", "  -> %work", "  -> %done"]
    eventually(graph, ["%main: 3 blocks", "%entry", *edges, "%work", "  -> %done", "%done"])
    eventually(current, "%work")
    editor.type("G2k")
    eventually(current, "%b2")
    editor.type("oOpBranch %last<CR>%last = OpLabel<Esc>")
    eventually(current, "%last")
    editor.type("ggdd")
    editor.type("<C-w>l/-> %b1<CR><CR>")
    eventually(editor.line, "%b1 = OpLabel")
    assert graph()[0] == "%chain: 4 blocks"
    editor.type("<C-w>lq")
    eventually(lambda: len(editor.api.windows), 1)


def test_code_lenses_run(editor):
    params = "{ textDocument = vim.lsp.util.make_text_document_params() }"
    for lens in editor.lua(f"vim.lsp.get_clients()[1]:request_sync('textDocument/codeLens', {params}, 60000).result"):
        editor.api.exec_lua("vim.lsp.get_clients()[1]:exec_cmd(..., { bufnr = 1 })", lens["command"])
    eventually(lambda: len(editor.api.funcs.getqflist()), EXAMPLE.count("%main"))
    eventually(lambda: editor.api.funcs.getbufline("spirv-ls://graph", 1), ["%main: 3 blocks"])
