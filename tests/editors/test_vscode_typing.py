"""In real VS Code, what is typed in full stays as typed, and the rest takes few keys."""

from spirv_ls.ide.formatting import format_text
from tests.editors.support import EXAMPLE, eventually
from tests.editors.typed import MODULE, START, STORAGE_CLASSES, VARIABLES, keystrokes, storage_classes, without_margins
from tests.editors.vscode import window, write_json
from tests.tools import reference_binary, reference_complaint


def saved(code, source):
    return code.press("Control+s") or "\n".join(line.rstrip() for line in source.read_text().split("\n"))


def test_a_module_typed_key_by_key_gives_the_same_binary(host, source):
    source.write_text(START)
    with window(host, source) as code:
        code.press("Control+End")
        for line, waits, keys in keystrokes(MODULE):
            code.page.keyboard.type(line)
            if waits:
                eventually(lambda last=line[-1]: code.offered() or code.press("Backspace", last))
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

        code.go_to("OpBranch %done")
        code.press("Control+Shift+Enter")
        write("%m = OpIAdd %uint %index %uint_1")
        eventually(code.offered, ["%uint_1", "%uint_16"])
        code.press("Enter")
        eventually(lambda: "%m = OpIAdd %uint %index %uint_1\n" in saved(code, source))
        eventually(code.error_count, 1)
        code.complete("%n = OpIAdd %uint %m %uint_1", "%uint_1")
        eventually(lambda: code.shows("%uint_1 = OpConstant %uint 1"))

        code.complete("\n%more = buffer_v2f", "buffer_v2float")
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
        eventually(lambda: '%second = OpExtInstImport "GLSL.std.450"\n' in saved(code, source))
        eventually(code.error_count, 0)
        eventually(lambda: format_text(saved(code, source)) == saved(code, source))
        text = source.read_text()
        assert reference_complaint(reference_binary(text, "--target-env", "spv1.3"), "--target-env", "vulkan1.1") == ""


def test_a_shader_from_an_empty_file_with_auto_save(host, source):
    write_json(source.parent / ".vscode/settings.json", {"files.autoSave": "afterDelay", "files.autoSaveDelay": 100})
    with window(host, source) as code:
        code.press("Control+a", "Delete")
        code.complete("frag", "fragment")
        code.press("Tab")
        for typed, label in VARIABLES:
            code.complete(f"\n{typed}", label)
        eventually(lambda: storage_classes(source.read_text()), STORAGE_CLASSES)
        eventually(code.status, "No target assembled")
        assert reference_complaint(source.with_suffix(".spv").read_bytes(), "--target-env", "vulkan1.1") == ""
        assert code.notifications() == ""
