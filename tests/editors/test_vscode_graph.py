"""The control-flow graph, in real VS Code."""

from tests.editors.support import eventually, place, with_function
from tests.editors.vscode import window


def test_graph(host, source):
    markup = '"<img src=x><b>&amp;</b>"'
    text = with_function(2000).replace("OpStore %slot %capped", f"OpStore %slot %capped {markup}")
    source.write_text(text)
    with window(host, source) as code:
        code.page.locator(".codelens-decoration a", has_text="control-flow graph").first.click()
        graph = code.webview()
        labels, current = graph.locator(".block .label").all_text_contents, graph.locator(".current .label")
        eventually(labels, ["%entry", "%work", "%done"])
        assert sorted(graph.locator(".edge text").all_text_contents()) == ["", "false", "merge", "true"]
        assert f"OpStore %slot %capped {markup}" in graph.locator(".line").all_text_contents()
        assert graph.locator("img, b").count() == 0

        code.go_to("OpStore")
        eventually(current.all_text_contents, ["%work"])
        graph.locator(".block", has_text="OpReturn").click()
        eventually(code.cursor, place("%done = "))
        eventually(current.all_text_contents, ["%done"])
        code.press("End", "Enter")
        code.page.keyboard.insert_text("OpBranch %last\n%last = OpLabel")
        eventually(labels, ["%entry", "%work", "%done", "%last"])

        box = graph.locator(".block rect").first.bounding_box
        before = box()
        graph.locator("#zoom-out").click()
        eventually(lambda: box()["width"] < before["width"])
        before = box()
        code.page.mouse.move(before["x"] + 5, before["y"] + 5)
        code.page.mouse.down()
        code.page.mouse.move(before["x"] + 5, before["y"] + 105, steps=3)
        code.page.mouse.up()
        eventually(lambda: round(box()["y"] - before["y"]), 100)

        code.page.locator(".tab", has_text=source.name).click()
        for label in ("%b500", "%b1500"):
            code.go_to_place(place(f"{label} = ", text)[0] + 2, 1)
            eventually(current.all_text_contents, [label])
        assert graph.locator("#caption").inner_text() == "%chain: the 120 of 2,000 blocks nearest to the cursor"
        assert code.notifications() == ""
