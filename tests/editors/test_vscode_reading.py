"""Hints, sticky scroll and the way to the source, in real VS Code."""

from tests.editors.listings import answer, open_listing, sides
from tests.editors.support import eventually, place
from tests.editors.vscode import window, write_json
from tests.ide.support import SHADER
from tests.support import binary_of

MEMBER = "numberOfVisibleLights"
PADDING = "".join(f"%spare_{number} = OpConstant %int {number}\n" for number in range(100))
LONG = (
    SHADER.replace('"count"', f'"{MEMBER}"')
    .replace('"u"', '"perFrameSceneAndCameraParameters"')
    .replace("%u = ", PADDING + "%u = ")
    .replace("%low = OpLabel\n", "%low = OpLabel\n" + 100 * "OpNop\n")
)


def test_reading_without_noise(host, source):
    source.write_text(LONG)
    original = source.parent / "shaders/a.comp"
    original.parent.mkdir()
    original.write_text("#version 450\nvoid main() {\n  count = twice(count);\n}")
    binary = source.with_name("capture.spv")
    binary.write_bytes(binary_of(SHADER))
    with window(host, source) as code:

        def pinned():
            return [line.split()[0] for line in code.texts(".sticky-widget .sticky-line-content")]

        code.go_to_place(place("%low = ", LONG)[0] + 70, 1)
        eventually(pinned, ["%main", "%loop", "%body", "%low"])
        code.go_to_place(*place("%spare_50 = ", LONG))
        eventually(pinned, [])
        eventually(lambda: code.page.locator(".squiggly-unnecessary, .squiggly-inline-unnecessary").count())

        code.go_to_place(*place("OpLoad", LONG))
        eventually(lambda: any(line.endswith(f"…{MEMBER}") for line in code.lines()))
        code.press("F12")
        eventually(lambda: (code.texts(".tab.active .label-name"), code.cursor()), (["a.comp"], (3, 1)))

        code.open(binary)
        eventually(lambda: code.shows("; SPIR-V"))
        code.page.locator(".view-line", has_text="OpCapability").click()
        code.press("End")
        code.type("x ")
        code.page.locator(".squiggly-error").wait_for()
        code.press("Escape", "F8")
        eventually(lambda: "'Shaderx' is not a capability" in "".join(code.texts(".marker-widget")))
        assert code.page.locator(".squiggly-unnecessary, .squiggly-inline-unnecessary").count() == 0


def test_the_old_side_of_a_comparison_pins_no_declaration(host, source):
    binary = source.with_name("capture.spv")
    binary.write_bytes(binary_of(LONG))
    write_json(source.parent / ".vscode/settings.json", {"diffEditor.useInlineViewWhenSpaceIsLimited": False})
    with window(host, source) as code:
        open_listing(code, binary)
        code.go_to_place(250, 1)
        code.type(" ")
        binary.write_bytes(binary_of(LONG.replace("OpNop\n", "", 1)))
        code.press("Control+s")
        answer(code, "Compare")
        eventually(lambda: all(any(line == "OpNop" for line in lines) for lines in sides(code)))
        pinned = ".sticky-widget .sticky-line-content"
        eventually(lambda: code.texts(f".editor.modified {pinned}"))
        eventually(lambda: code.texts(f".editor.original {pinned}"), [])
