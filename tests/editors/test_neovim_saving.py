"""The status and the settings, in real Neovim, which on Linux watches no files."""

from tests.editors.support import EXAMPLE, PLAIN_EXAMPLE, eventually


def test_project_file_counts_at_once_and_its_mistake_is_on_its_line(start, source, tmp_path):
    source.write_text(PLAIN_EXAMPLE)
    editor = start(source).attached()
    eventually(editor.status, "No target")
    project = tmp_path / "spirv-ls.toml"
    project.write_text('target-env = "spv1.4"\n')
    eventually(editor.status, "spv1.4 (spirv-ls.toml)")

    editor.type(f":split {project}<CR>oout-dri = 'x'<Esc>:w<CR>")
    eventually(editor.problems, [(2, 1)])
    editor.type("dd:w<CR>")
    eventually(editor.problems, [])


def test_status_follows_a_checkout(editor, source):
    editor.type(":w<CR>")
    eventually(editor.status, "vulkan1.1 (comment), assembled")
    source.write_text(EXAMPLE.replace("OpFMul", "OpFAdd"))
    eventually(editor.status, "vulkan1.1 (comment), out of date")


def test_target_list_starts_with_the_one_in_force(editor):
    editor.api.exec_lua("vim.ui.select = function(items) vim.g.first = items[1].name end")
    editor.type(":SpirvTarget<CR>")
    eventually(lambda: editor.lua("vim.g.first"), "vulkan1.1")
