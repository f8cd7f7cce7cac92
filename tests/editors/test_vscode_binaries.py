"""Opening and saving binaries, in real VS Code."""

import subprocess

from tests.editors.support import EXAMPLE, eventually, place, with_factor
from tests.editors.vscode import window
from tests.tools import ROOT, SPIRV_LS


def run(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True, cwd=ROOT).stdout


def test_editing_a_binary(host, source, binary):
    original = binary.read_bytes()
    with window(host, source) as code:
        code.open(binary)
        eventually(lambda: code.shows("; Generator: Khronos Glslang"))
        eventually(code.tabs, [source.name, binary.name])
        eventually(code.status, "No target")
        listing = run(*SPIRV_LS, "dis", binary)
        code.go_to_place(*place("%float_2\n", listing))
        code.press("F12")
        eventually(code.cursor, place("%float_2 = ", listing))

        code.press("End", "Backspace")
        code.type("oops ")
        eventually(code.error_count, 1)
        code.press("Control+s")
        eventually(lambda: "Not saved: line" in code.notifications())
        eventually(code.status, "No target not assembled")
        assert (binary.read_bytes(), code.is_modified()) == (original, True)

        code.press(*["Backspace"] * len("oops "))
        code.type("3 ; triple")
        code.press("Control+s")
        eventually(lambda: "A binary cannot store comments" in "".join(code.texts(".monaco-dialog-box")))
        code.click("Cancel")
        eventually(lambda: "comments are not lost" in code.notifications())
        assert binary.read_bytes() == original
        code.press("Control+s")
        code.click("Save Without Comments")
        eventually(binary.read_bytes, with_factor(original, 3))
        eventually(code.is_modified, False)
        assert binary.with_suffix(".spv.orig").read_bytes() == original

        binary.write_bytes(with_factor(original, 5))
        eventually(lambda: code.shows("%float_5 = OpConstant %float 5"))

        code.run("SPIR-V: Disassemble to a File")
        eventually(lambda: code.page.locator(".quick-input-box input").input_value().endswith(".spvasm"))
        code.click("OK")
        eventually(lambda: code.tabs()[-1], binary.with_suffix(".spvasm").name)
        assert binary.with_suffix(".spvasm").read_text() == run(*SPIRV_LS, "dis", binary)


def test_other_files_with_spirv_in_them(host, source):
    files = {
        "dump": "; SPIR-V\n" + EXAMPLE,
        "text.spv": "; SPIR-V\n" + EXAMPLE,
        "notes.md": 'OpProse\n\n```spirv\n%id = OpNop "open\n```\n\nOpAfter\n',
        "zeros.spv": "\0" * 40,
    }
    for name, text in files.items():
        source.with_name(name).write_text(text)
    with window(host, source) as code:
        eventually(code.status, "vulkan1.1 (comment)")
        opcode = code.colour("OpFMul")
        code.open(source.with_name("notes.md"))
        eventually(lambda: code.colour("OpNop"), opcode)
        assert code.colour("OpProse") == code.colour("OpAfter") != opcode
        eventually(code.status, "")
        for name in ("dump", "text.spv"):
            code.open(source.with_name(name))
            eventually(lambda: (code.texts(".tab.active .label-name"), code.status()), ([name], "vulkan1.1 (comment)"))
        code.open(source.with_name("zeros.spv"))
        eventually(lambda: code.shows("; Nothing to list: this is not a SPIR-V binary"))
