"""Editing a `.spv` file in real Neovim."""

import shutil

from tests.editors.support import EXAMPLE, eventually, with_factor
from tests.support import binary_of

SET_FACTOR = "/%float_2 = <CR>$r{}"


def test_edit_is_written_into_the_same_words(start, binary):
    original = binary.read_bytes()
    editor = start(binary).attached()
    editor.type("u")
    assert (editor.lines()[0], editor.lua("vim.bo.modified")) == ("; SPIR-V", False)
    editor.run("w", "written")
    assert binary.read_bytes() == original

    editor.type(":SpirvRestart<CR>")
    eventually(editor.status, "No target")
    editor.type("/OpFMul<CR>$<C-]>")
    eventually(editor.line, "%float_2 = OpConstant %float 2")
    editor.type("$r3")
    editor.run("w", "written")
    assert binary.read_bytes() == with_factor(original, 3)
    assert binary.with_suffix(".spv.orig").read_bytes() == original
    eventually(editor.status, "No target, assembled")

    editor.type(":checktime<CR>")
    assert editor.line() == "%float_2 = OpConstant %float 3"  # not listed afresh, which would rename it
    editor.quit("$r4:wq<CR>")
    assert binary.read_bytes() == with_factor(original, 4)


def test_text_that_does_not_assemble_fails_the_write_and_the_quit(start, binary):
    original = binary.read_bytes()
    editor = start(binary).attached()
    editor.type(SET_FACTOR.format("x"))
    eventually(lambda: len(editor.problems()), 1)
    for command in ("wq", "wq!", "x", "wqa", "SpirvAssemble"):
        editor.run(command, "Not saved: line")
    assert (binary.read_bytes(), editor.lua("vim.bo.modified")) == (original, True)


def test_comments_are_dropped_only_with_consent(start, binary):
    original = binary.read_bytes()
    editor = start(binary).attached()
    editor.api.ui_attach(120, 20, True)
    editor.type(SET_FACTOR.format(3) + "A ; triple<Esc>:w<CR>")
    editor.answer("c")
    eventually(lambda: "Not written" in editor.messages())
    assert binary.read_bytes() == original
    editor.type(":w<CR>")
    editor.answer("w")
    eventually(binary.read_bytes, with_factor(original, 3))
    editor.type("0f3r4:w<CR>")
    eventually(binary.read_bytes, with_factor(original, 4))


def test_rebuilt_binary_is_listed_afresh_and_never_overwritten(start, binary):
    original = binary.read_bytes()
    editor = start(binary).attached()
    binary.write_bytes(with_factor(original, 5))
    editor.type(":checktime<CR>")
    eventually(lambda: "%float_5 = OpConstant %float 5" in map(str.strip, editor.lines()))
    editor.attached().type("/OpFMul<CR>$<C-]>")
    eventually(editor.line, "%float_5 = OpConstant %float 5")

    editor.type("$r6")
    eventually(editor.line, "%float_5 = OpConstant %float 6")
    binary.write_bytes(original)
    editor.api.ui_attach(120, 20, True)
    editor.type(":w<CR>")
    editor.answer("c")
    eventually(lambda: "has changed on disk" in editor.messages())
    assert binary.read_bytes() == original
    editor.type(":e!<CR>u")
    eventually(editor.line, "%float_2 = OpConstant %float 2")
    editor.attached().type("$r7:w<CR>")
    eventually(binary.read_bytes, with_factor(original, 7))


def test_part_of_the_text_goes_to_text_files_only(start, binary):
    original = binary.read_bytes()
    editor = start(binary).attached()
    editor.api.chdir(str(binary.parent))
    for command in ("1,5w other.spv", "1,5w! %", "w >> %"):
        editor.run(command, "Not written")
    editor.type(":w all.spvasm<CR>:1,2w part.txt<CR>:1w >> part.txt<CR>")
    listing = editor.lines()
    assert binary.with_name("all.spvasm").read_text().splitlines() == listing
    assert binary.with_name("part.txt").read_text().splitlines() == [*listing[:2], listing[0]]
    assert ([*binary.parent.glob("*.spv")], binary.read_bytes()) == ([binary], original)

    binary.with_name("part.txt").write_text("mine")
    editor.type(":w part.txt<CR>")
    eventually(lambda: "E13" in editor.messages())
    assert binary.with_name("part.txt").read_text() == "mine"


def test_disassemble_to_a_file(start, binary):
    editor = start(binary).attached()
    editor.type(SET_FACTOR.format(3))
    eventually(editor.line, "%float_2 = OpConstant %float 3")
    listing, output = editor.lines(), binary.with_suffix(".spvasm")
    output.write_text("; mine")
    editor.run("SpirvDisassemble", "exists (add ! to override)")
    editor.run("SpirvDisassemble!", "Kept the old text as")
    assert (editor.api.current.buffer.name, editor.lines()) == (str(output), listing)
    editor.api.chdir(str(binary.parent))
    editor.type(":q<CR>:SpirvDisassemble two\\ words.spvasm<CR>")
    eventually(binary.with_name("two words.spvasm").exists)


def test_what_cannot_be_listed_is_left_as_it_was_read(start, binary, tmp_path):
    original = binary.read_bytes()
    editor = start(binary, f"let $PATH = '{tmp_path}'")
    eventually(lambda: "Cannot find spirv-ls" in editor.messages())
    assert editor.lua("{ vim.bo.filetype, vim.bo.modified, vim.bo.readonly }") == ["", False, True]
    assert start(binary, "set binary").lua("vim.bo.filetype") == ""
    assert binary.read_bytes() == original

    binary.write_bytes(bytes(40))
    editor = start(binary)
    assert editor.attached().lines()[1].startswith("; Nothing to list")
    editor.run("w", "Not saved")
    assert binary.read_bytes() == bytes(40)
    binary.write_text("; SPIR-V\n" + EXAMPLE)
    assert start(binary).attached().lines() == binary.read_text().splitlines()


def test_listing_saved_under_another_name_is_a_source(start, binary):
    editor = start(binary).attached()
    editor.api.chdir(str(binary.parent))
    editor.type(":saveas copy.spvasm<CR>")
    eventually(binary.with_name("copy.spv").exists)
    assert binary.with_name("copy.spvasm").read_text().splitlines() == editor.lines()


def test_recovered_edits_are_written_as_a_binary(start, binary, tmp_path):
    original = binary.read_bytes()
    first = start(binary).attached()
    first.type(":set updatecount=1<CR>" + SET_FACTOR.format(3))
    first.run("preserve", "preserved")
    swap = shutil.copy(first.api.funcs.swapname("%"), tmp_path / "copy.swp")
    first.quit(":q!<CR>")

    editor = start(binary).attached()
    editor.type(f":recover! {swap}<CR>")
    eventually(lambda: "%float_2 = OpConstant %float 3" in map(str.strip, editor.lines()))
    editor.type(":w<CR>")
    eventually(binary.read_bytes, with_factor(original, 3))


def listed(editor, window=0):
    return [line.strip() for line in editor.lines(window)]


def rename(editor, name):
    editor.lua(f"vim.lsp.buf.rename('{name}')")
    eventually(lambda: editor.line().startswith(f"{name} = "))
    assert editor.api.current.line.index("Op") == 15


def test_writing_to_another_binary_takes_the_numbers_along(start, binary):
    original, other, new = binary.read_bytes(), binary.with_name("other.spv"), binary.with_name("NEW.SPV")
    other.write_bytes(binary_of(EXAMPLE))
    editor = start(binary).attached()
    editor.api.chdir(str(binary.parent))
    editor.type(SET_FACTOR.format(3))
    editor.run("w other.spv", "E13")
    editor.run("w! other.spv", "written")
    assert (other.read_bytes(), editor.lua("vim.bo.modified")) == (with_factor(original, 3), True)
    assert other.with_suffix(".spv.orig").read_bytes() == binary_of(EXAMPLE)

    binary.unlink()
    editor.run("saveas NEW.SPV", "written")
    assert (new.read_bytes(), editor.lua("vim.bo.modified")) == (with_factor(original, 3), False)
    editor.attached().type("$r4^")
    editor.api.ui_attach(120, 20, True)
    rename(editor, "%factor")
    editor.type(":w<CR>")
    editor.answer("w")
    eventually(new.read_bytes, with_factor(original, 4))
    new.unlink()
    editor.run("w", "written")
    assert (new.read_bytes(), binary.exists()) == (with_factor(original, 4), False)


def test_conflict_offers_compare_overwrite_and_revert(start, binary):
    original = binary.read_bytes()
    editor = start(binary).attached()
    editor.api.ui_attach(120, 20, True)

    def conflict(mine, theirs, command, key=None):
        editor.type(SET_FACTOR.format(mine))
        eventually(lambda: editor.line().endswith(str(mine)))
        binary.write_bytes(with_factor(original, theirs))
        editor.type(f":{command}<CR>")
        if key:
            editor.answer(key)

    conflict(3, 9, "wq", "p")
    eventually(lambda: editor.lua("vim.wo.diff"))
    assert "%float_9 = OpConstant %float 9" in listed(editor, 1)
    editor.type(":only<CR>:w<CR>")
    editor.answer("o")
    eventually(binary.read_bytes, with_factor(original, 3))
    assert binary.with_suffix(".spv.orig").read_bytes() == with_factor(original, 9)
    conflict(4, 8, "w!")
    eventually(binary.read_bytes, with_factor(original, 4))
    conflict(5, 7, "w", "r")
    eventually(lambda: "%float_7 = OpConstant %float 7" in listed(editor))
    assert (binary.read_bytes(), editor.lua("vim.bo.modified")) == (with_factor(original, 7), False)


def test_numbers_and_names_outlast_a_restart(start, binary):
    original = binary.read_bytes()
    editor = start(binary).attached()
    editor.api.ui_attach(120, 20, True)
    editor.type(SET_FACTOR.format(3))
    editor.run("w", "written")
    editor.type(":SpirvRestart<CR>$r4")
    editor.run("w", "written")
    assert binary.read_bytes() == with_factor(original, 4)

    editor.type("^")
    rename(editor, "%factor")
    editor.type(":SpirvRestart<CR>")
    eventually(editor.status, "No target")
    editor.type(":w<CR>")
    editor.answer("s")
    eventually(lambda: b"factor" in binary.read_bytes())
    assert binary.read_bytes()[:20] == original[:20]  # no id is new
    assert "%factor = OpConstant %float 4" in listed(start(binary).attached())


def test_diff_mode_shows_a_binary_and_its_kept_copy(start, binary):
    original, copy = binary.read_bytes(), binary.with_suffix(".spv.orig")
    copy.write_bytes(with_factor(original, 5))
    editor = start(binary).attached()
    editor.api.command(f"vertical diffsplit {editor.api.funcs.fnameescape(str(copy))}")
    assert "%float_5 = OpConstant %float 5" in listed(editor, 1)
    assert "%float_2 = OpConstant %float 2" in listed(editor, 2)
    assert editor.lua("{ vim.wo.diff, vim.bo.readonly }") == [True, True]
    editor.type("/%float_5 = <CR>$r6")
    eventually(lambda: editor.lua("vim.bo.modified"))
    editor.run("w!", "Not saved")
    assert copy.read_bytes() == with_factor(original, 5)


def test_linked_emptied_and_half_written_binary_is_followed(start, binary):
    original, link = binary.read_bytes(), binary.with_name("link.spv")
    link.symlink_to(binary)
    editor = start(link).attached()
    for content, line in [(b"", "; Nothing"), (original[:30], "; Bound"), (with_factor(original, 5), "%float_5 = ")]:
        binary.write_bytes(content)
        editor.type(":checktime<CR>")
        eventually(lambda line=line: any(each.startswith(line) for each in listed(editor)))
    editor.type("/%float_5 = <CR>$r6")
    editor.run("w", "written")
    assert (binary.read_bytes(), link.is_symlink()) == (with_factor(original, 6), True)
