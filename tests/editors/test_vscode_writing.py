"""Typing, in real VS Code."""

import json

from tests.editors.support import EXAMPLE, eventually, place
from tests.editors.vscode import break_a_type, window, write_json
from tests.tools import reference_complaint


def test_editing_from_start_to_binary(host, source):
    with window(host, source) as code:
        words = ("OpFMul", "%doubled", "LocalSize", "64", '"main"', ";")
        eventually(lambda: len({code.colour(word) for word in words}), len(words))

        break_a_type(code)
        eventually(code.error_count, 1)
        code.go_to("%float_2\n")
        code.press("Shift+End")
        code.complete("%lim", "%limit")
        eventually(lambda: "%doubled = OpFMul %float %value %limit" in code.lines())
        eventually(code.error_count, 0)

        code.go_to("ul %float")
        code.press("Delete")
        eventually(code.error_count, 1)
        code.fix("Change to 'OpFMul'")
        eventually(code.error_count, 0)

        code.go_to("%value %float_2")
        code.press("F12")
        eventually(code.cursor, place("%value = "))

        code.go_to("OpStore")
        code.press("Shift+End")
        code.complete("OpStore", "OpStore")
        eventually(lambda: "OpStore %pointer %object" in code.lines())
        code.complete("%slo", "%slot")
        code.press("Tab")
        code.type("%doubled\n")
        eventually(lambda: code.cursor()[0], place("OpStore")[0] + 1)
        code.press("Control+Shift+k")
        eventually(code.error_count, 0)

        code.press("Control+s")
        binary = source.with_suffix(".spv")
        eventually(binary.exists)
        edited = EXAMPLE.replace("%value %float_2", "%value %limit").replace("%slot %capped", "%slot %doubled")
        assert source.read_text() == edited
        assert reference_complaint(binary.read_bytes(), "--target-env", "vulkan1.1") == ""

        eventually(code.status, "vulkan1.1 (comment) assembled")

        settings = source.parent / ".vscode/settings.json"
        write_json(settings, {"spirv-ls.outDir": "out dir"})
        eventually(lambda: code.press("Control+s") or (source.parent / "out dir" / binary.name).exists())
        assert code.notifications() == ""

        for target, status in [("No target", "No target"), ("spv1.5", "spv1.5 (settings)")]:
            code.page.locator('[id="spirv-ls.spirv-ls.status"]').click()
            code.pick(target, target)
            eventually(lambda status=status: code.status().startswith(status))
        assert json.loads(settings.read_text())["spirv-ls.targetEnv"] == "spv1.5"
        code.run("SPIR-V: Assemble Now")
        eventually(lambda: code.notifications().startswith("Wrote "))
