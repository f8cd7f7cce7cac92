"""The way to the source, and what an opened binary leaves out, in real Neovim."""

from tests.editors.support import eventually, place
from tests.ide.support import SHADER
from tests.support import binary_of


def test_any_opcode_leads_to_its_source_line(start, source):
    source.write_text(SHADER)
    source.with_name("a.comp").write_text("#version 450\nvoid main() {\n  count = twice(count);\n}")
    editor = start(source).attached()
    editor.type("{}G{}|".format(*place("OpLoad", SHADER)) + ":lua vim.lsp.buf.definition()<CR>")
    eventually(editor.line, "count = twice(count);")


def test_opened_binary_has_no_unused_id_hints(start, source):
    binary = source.with_name("capture.spv")
    binary.write_bytes(binary_of(SHADER.replace("%bool = ", "%spare = OpTypeSampler\n%bool = ")))
    editor = start(binary).attached()
    editor.type("/OpCapability<CR>Ax<Esc>")
    eventually(editor.problems)
    assert editor.lua("vim.diagnostic.get(0, { severity = 'HINT' })") == []
