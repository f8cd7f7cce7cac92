"""In real VS Code, what is typed in full stays as typed, and the rest takes few keys."""

import os
import signal

from spirv_ls.ide.formatting import format_text
from tests.editors.support import EXAMPLE, eventually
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
from tests.editors.vscode import TRUSTING, script, serving, window, write_json
from tests.tools import program, reference_binary, reference_complaint


def saved(code, source):
    """Ask for a save, and give what the file holds now: maybe older text, or none while VS Code writes it."""
    code.press("Control+s")
    return "\n".join(line.rstrip() for line in source.read_text().split("\n"))


def test_a_module_typed_key_by_key_gives_the_same_binary(host, source):
    source.write_text(START)
    with window(host, source) as code:
        code.press("Control+End")
        for line, waits, keys in keystrokes(MODULE):
            if waits:
                code.type_for_list(line)
                eventually(code.offered)
            else:
                code.page.keyboard.type(line)
            code.press(*keys)
        eventually(lambda: without_margins(saved(code, source)), without_margins(MODULE))
        binary = source.with_suffix(".spv")
        eventually(lambda: binary.exists() and binary.read_bytes()[12:], reference_binary(MODULE)[12:])


def test_declaring_snippets_and_their_fixes(host, source):
    source.write_text(format_text(EXAMPLE.replace("%uint_0", "%uint_16")))
    with window(host, source) as code:

        def write(typed):
            for number, part in enumerate(typed.split("\t")):
                code.press(*["Tab"] * bool(number))
                code.type(part)

        def end_line(aligned):
            code.press("Enter")
            eventually(lambda: f"\n{aligned}\n" in saved(code, source))

        def finished():
            text = saved(code, source)
            return '%second = OpExtInstImport "GLSL.std.450"\n' in text and format_text(text) == text and text

        code.go_to("OpBranch %done")
        code.press("Control+Shift+Enter")
        code.type_for_list("%m = OpIAdd %uint %index %uint_1")
        eventually(code.offered, ["%uint_1", "%uint_16"])
        end_line("          %m = OpIAdd %uint %index %uint_1")
        eventually(code.error_count, 1)
        code.complete("%n = OpIAdd %uint %m %uint_1", "%uint_1")
        eventually(lambda: code.shows("%uint_1 = OpConstant %uint 1"))
        end_line("          %n = OpIAdd %uint %m %uint_1")

        code.complete("%more = buffer_v2f", "buffer_v2float")
        code.complete("builtin_LocalInvocationIn", "builtin_LocalInvocationIndex")
        write("lane\t")
        code.complete("\n%at = OpAccessCh", "OpAccessChain")
        code.type("%more")
        eventually(lambda: code.offered()[:1], ["%more"])
        write("\t%uint_16 %lane\t")
        code.complete("%", "%_ptr_StorageBuffer_v2float")

        code.complete("\n%pair = OpLoa", "OpLoad")
        code.type("%at\n")
        eventually(code.error_count, 1)
        code.press("ArrowUp")
        code.fix("result type to")
        eventually(lambda: "%pair = OpLoad %v2float %at\n" in saved(code, source))

        code.go_to_place(6, 1)
        code.press("Control+Enter")
        code.page.keyboard.insert_text("%second = ")  # not aligned, as when the next key overtakes the `=`
        code.complete("OpExtInstIm", "OpExtInstImport")
        eventually(lambda: code.offered()[:1], ["GLSL.std.450"])
        write("GLSL.std.450\t")
        text = eventually(finished)
        eventually(code.error_count, 0)
        assert reference_complaint(reference_binary(text, "--target-env", "spv1.3"), "--target-env", "vulkan1.1") == ""


def test_a_shader_from_an_empty_file_with_auto_save(host, source):
    write_json(source.parent / ".vscode/settings.json", {"files.autoSave": "afterDelay", "files.autoSaveDelay": 100})
    with window(host, source) as code:
        code.press("Control+a", "Delete")
        code.complete("frag", "fragment")
        code.press(*["Tab"] * FRAGMENT_STOPS)
        for typed, label in VARIABLES:
            code.complete(f"\n{typed}", label)
        eventually(lambda: storage_classes(source.read_text()), STORAGE_CLASSES)
        eventually(code.status, "No target assembled")
        assert reference_complaint(source.with_suffix(".spv").read_bytes(), "--target-env", "vulkan1.1") == ""
        assert code.notifications() == ""


def test_a_list_opens_although_the_typing_has_overtaken_the_server(package, source, tmp_path):
    home, heard, process = tmp_path / "code", tmp_path / "heard", tmp_path / "process"
    script(tmp_path / "server", f'echo $$ > "{process}"\nexec "{program("spirv-ls")}" "$@"')
    script(home / "bin/spirv-ls", f'[ "$1" = --version ] || tee "{heard}" | "{tmp_path}/server" "$@"')
    with serving(home, package, TRUSTING) as host, window(host, source) as code:

        def overtake(asked, rest):
            """The answer for what is typed first comes only after the rest."""
            server, before = int(process.read_text()), len(heard.read_bytes())
            os.kill(server, signal.SIGSTOP)
            code.type(asked)
            eventually(lambda: b"textDocument/completion" in heard.read_bytes()[before:])
            code.type(rest)
            eventually(lambda: f'"text":"{rest[-1]}"'.encode() in heard.read_bytes()[before:])
            os.kill(server, signal.SIGCONT)

        code.go_to("%value %float_2")
        code.press("Shift+End")
        overtake("%value", " %float_")
        eventually(lambda: code.offered()[:1], ["%float_2"])
        overtake("n", "7")  # nothing starts with `%float_n`
        eventually(code.offered, ["%float_n7"])
        code.press("Backspace")
        eventually(code.offered, [])
