"""Drives real Neovim, by keystrokes."""

from contextlib import suppress

from tests.editors.support import eventually, library, place
from tests.tools import ROOT, program

ADD_PLUGIN = f"lua vim.opt.runtimepath:prepend([[{ROOT / 'nvim'}]])"
IS_ATTACHED = "#vim.lsp.get_clients({ bufnr = 0, name = 'spirv_ls' }) == 1"

IS_ANSWERED = """not vim.iter(vim.tbl_values(vim.lsp.get_clients()[1].requests))
    :any(function(request) return request.method == 'textDocument/completion' end)"""


class Neovim:
    def __init__(self, path, *arguments):
        command = [program("nvim"), "--embed", "--headless", "-n", "-i", "NONE", *arguments, str(path)]
        self.api = library("pynvim").attach("child", argv=command)

    def is_prompting(self):
        """Nothing else may be asked of Neovim while it is."""
        return self.mode().startswith("r")

    def mode(self):
        """Neovim answers once it has taken all keys, those that a snippet feeds itself included."""
        return self.api.api.get_mode()["mode"]

    def answer(self, key):
        eventually(self.is_prompting)
        self.type(key)

    def run(self, command, message):
        """Type a command, and wait for what it says."""
        # Neovim serves requests while a write waits for the server, but takes a key only after it has spoken.
        self.type("<Cmd>let g:caught_up = 1<CR>")
        eventually(lambda: self.lua("vim.g.caught_up"))
        self.api.command("unlet g:caught_up | messages clear")
        self.type(f":{command}<CR>")
        eventually(lambda: message in self.messages())

    def lines(self, window=0):
        return self.lua(f"vim.api.nvim_buf_get_lines(vim.fn.winbufnr({window}), 0, -1, true)")

    def status(self):
        return self.lua("require('spirv-ls').status()")

    def lua(self, expression):
        return self.api.exec_lua(f"return {expression}")

    def attached(self):
        eventually(lambda: self.lua(IS_ATTACHED))
        return self

    def type(self, keys):
        self.api.input(keys)

    def go_to(self, text):
        self.type("{}G{}|".format(*place(text)))

    def text(self):
        return "".join(f"{line}\n" for line in self.lines())

    def cursor(self):
        line, column = self.api.current.window.cursor
        return line, column + 1

    def line(self):
        return self.api.current.line.strip()

    def problems(self):
        problems = self.lua("vim.diagnostic.get(0, { severity = { min = 'WARN' } })")
        return [(found["lnum"] + 1, found["col"] + 1) for found in problems]

    def messages(self):
        return self.api.command_output("messages")

    def offered(self):
        return [item["abbr"] or item["word"] for item in self.api.funcs.complete_info(["items"])["items"]]

    def ask_for_list(self):
        """Give the completions at the cursor, with no other request under way whose answer could replace them."""
        eventually(lambda: self.lua(IS_ANSWERED))
        self.lua("vim.lsp.completion.get()")
        eventually(lambda: self.lua(IS_ANSWERED))
        return self.offered()

    def complete(self, label):
        """Ask for completions, step to one and accept it."""
        self.type("<C-x><C-o>")
        self.type("<C-n>" * (eventually(self.offered).index(label) + 1) + "<C-y>")

    def quit(self, keys):
        self.type(keys)
        with suppress(EOFError, OSError):
            eventually(lambda: self.lua("false"))
