"""The plugin in real Neovim, driven by keystrokes."""

import re
import shutil
import subprocess
from contextlib import suppress

import pytest

from tests.editors.support import EXAMPLE, PATIENCE, eventually, library, place
from tests.tools import ROOT, program, reference_binary, reference_complaint

ADD_PLUGIN = f"lua vim.opt.runtimepath:prepend([[{ROOT / 'nvim'}]])"
IS_ATTACHED = "#vim.lsp.get_clients({ bufnr = 0, name = 'spirv_ls' }) == 1"


class Neovim:
    def __init__(self, path, *arguments):
        command = [program("nvim"), "--embed", "--headless", "-n", "-i", "NONE", *arguments, str(path)]
        self.api = library("pynvim").attach("child", argv=command)

    def lua(self, expression):
        return self.api.exec_lua(f"return {expression}")

    def attached(self):
        eventually(lambda: self.lua(IS_ATTACHED))
        return self

    def type(self, keys):
        self.api.input(keys)

    def go_to(self, text):
        self.type("{}G{}|".format(*place(text)))

    def cursor(self):
        line, column = self.api.current.window.cursor
        return line, column + 1

    def line(self):
        return self.api.current.line.strip()

    def problems(self):
        return [(found["lnum"] + 1, found["col"] + 1) for found in self.lua("vim.diagnostic.get(0)")]

    def messages(self):
        return self.api.command_output("messages")

    def complete(self, label):
        """Ask for completions, step to one and accept it."""
        self.type("<C-x><C-o>")
        items = eventually(lambda: self.api.funcs.complete_info(["items"])["items"])
        self.type("<C-n>" * ([item["abbr"] for item in items].index(label) + 1) + "<C-y>")

    def quit(self, keys):
        self.type(keys)
        with suppress(EOFError, OSError):
            eventually(lambda: self.lua("false"))


@pytest.fixture
def start(tmp_path, monkeypatch):
    program("spirv-ls")
    for kind in ("CONFIG", "DATA", "STATE"):
        monkeypatch.setenv(f"XDG_{kind}_HOME", str(tmp_path / kind.lower()))
    started = []

    def start(path, *commands):
        arguments = [word for command in (ADD_PLUGIN, *commands) for word in ("--cmd", command)]
        started.append(Neovim(path, "--clean", *arguments))
        return started[-1]

    yield start
    for editor in started:
        with suppress(EOFError, OSError):
            editor.quit("<C-\\><C-n>:qa!<CR>")
        editor.api.close()


@pytest.fixture
def editor(start, source):
    return start(source, "set completeopt=menuone,noselect").attached()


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


def test_save_that_does_not_assemble_says_so(editor, source):
    editor.go_to("OpFMul")
    editor.type("ciwOpFMull<Esc>:w<CR>")
    eventually(lambda: "does not assemble" in editor.messages())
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
