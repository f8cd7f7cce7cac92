"""The control-flow graph, in real VS Code."""

import zipfile
from functools import partial

from tests.editors.geometry import box, faults
from tests.editors.graphs import with_targets
from tests.editors.support import EXAMPLE, eventually, place, with_function
from tests.editors.vscode import window
from tests.tools import corpus

# What the browser has drawn, in its own pixels.
READ_DRAWING = """svg => {
  const boxOf = element => element?.getBoundingClientRect().toJSON();
  const each = (selector, read) => [...svg.querySelectorAll(selector)].map(read);
  return {
    blocks: Object.fromEntries(each(".block", block => [block.querySelector(".label").textContent, boxOf(block)])),
    edges: each(".edge", edge => {
      const [from, to] = edge.querySelector("title").textContent.split(" → ");
      const route = edge.querySelector(".route"), label = edge.querySelector("text");
      const points = route.getAttribute("d").match(/[\\d.]+ [\\d.]+/g)
        .map(pair => new DOMPoint(...pair.split(" ")).matrixTransform(route.getScreenCTM()).toJSON());
      return { from, to, points, text: label?.textContent ?? "", label: boxOf(label) };
    }),
  };
}"""
# In one step, as the graph may be drawn again at any moment.
READ_CURRENT = """body => {
  const block = body.querySelector(".current");
  return block && {
    label: block.querySelector(".label").textContent,
    block: block.getBoundingClientRect().toJSON(),
    room: body.querySelector("svg").getBoundingClientRect().toJSON(),
    letters: block.getScreenCTM().a * parseFloat(getComputedStyle(block).fontSize),
  };
}"""
COUNT_LAYOUTS = """() => {
  const post = Worker.prototype.postMessage;
  window.layouts = { begun: 0, ended: 0, mostAtOnce: 0 };
  Worker.prototype.postMessage = function (message) {
    layouts.mostAtOnce = Math.max(layouts.mostAtOnce, ++layouts.begun - layouts.ended);
    const answer = this.onmessage;
    this.onmessage = event => {
      this.onmessage = answer;
      window.finishLayout = () => { layouts.ended++; answer(event); };
      if (!window.isHeld) finishLayout();
    };
    post.call(this, message);
  };
  window.addEventListener("message", ({ data }) => { window.lastPicture = data.picture ?? window.lastPicture; });
}"""


def caption(code):
    return code.webview().locator("#caption").inner_text()


def reload(code):
    """VS Code restores no tabs while the address names a file to open."""
    code.page.evaluate("history.replaceState(null, '', location.href.replace(/&payload=[^&]*/, ''))")
    with code.page.expect_navigation():
        code.run("Developer: Reload Window")


def readable_block(code):
    """The label of the cursor's block, if all of that is in sight and its letters are large enough."""
    found = code.webview().locator("body").evaluate(READ_CURRENT)
    if found is None:
        return None
    block, room = box(found["block"]), box(found["room"])
    return found["label"] if block.shared(room) == block.shared(block) and found["letters"] >= 10 else None


def test_graph(host, source):
    markup = '"<img src=x><b>&amp;</b>"'
    text = with_function(2000).replace("OpStore %slot %capped", f"OpStore %slot %capped {markup}")
    source.write_text(text)
    with window(host, source) as code:
        code.page.locator(".codelens-decoration a", has_text="control-flow graph").first.click()
        graph = code.webview()
        labels, current = graph.locator(".block .label").all_text_contents, graph.locator(".current .label")
        eventually(labels, ["%entry", "%work", "%done"])
        assert sorted(graph.locator(".edge text").all_text_contents()) == ["false", "merge", "true"]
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

        outline = partial(eventually, graph.locator(".block rect").first.bounding_box)  # there is none in mid-drawing
        before = outline()
        graph.locator("#zoom-out").click()
        eventually(lambda: outline()["width"] < before["width"])
        before = outline()
        code.page.mouse.move(before["x"] + 5, before["y"] + 5)
        code.page.mouse.down()
        code.page.mouse.move(before["x"] + 5, before["y"] + 105, steps=3)
        code.page.mouse.up()
        eventually(lambda: round(outline()["y"] - before["y"]), 100)

        code.page.locator(".tab", has_text=source.name).first.click()
        for label in ("%b500", "%b1500"):
            code.go_to_place(place(f"{label} = ", text)[0] + 2, 1)
            eventually(current.all_text_contents, [label])
        assert caption(code) == f"%chain in {source.name}: the 120 of 2,000 blocks nearest to the cursor"
        assert code.notifications() == ""


def test_graph_is_true_and_readable_follows_files_and_survives_a_reload(host, source, binary):
    text = (corpus() / "samples/faults/nested-loops.spvasm").read_text()
    source.write_text(text)
    library = source.with_name("library.spvasm")
    library.write_text("OpCapability Linkage\n%imported = OpFunction %void None %procedure\nOpFunctionEnd\n")
    with window(host, source) as code:
        code.go_to_place(*place("OpKill", text))
        code.run("SPIR-V: Show Control-Flow Graph")
        eventually(lambda: readable_block(code), "%99")
        assert caption(code) == f"%main in {source.name}: 21 blocks"
        drawing = code.webview().locator("svg").evaluate(READ_DRAWING)
        assert (len(drawing["blocks"]), len(drawing["edges"])) == (21, 34)
        assert faults(drawing) == []

        # With the focus in the graph, the next file must not open on top of it.
        code.webview().locator("#fit").click()
        code.open(library)
        eventually(lambda: caption(code), "library.spvasm has no function with a body.")
        code.go_to_place(2, 1)
        eventually(lambda: caption(code), "%imported in library.spvasm has no body.")
        assert code.webview().locator(".block").count() == 0

        code.open(binary)
        eventually(lambda: f"Control Flow: {binary.name}" in code.tabs())
        eventually(code.page.locator("iframe.webview").count, 1)  # a binary opens by way of a page of its own
        eventually(lambda: caption(code), f"%main in {binary.name}: 3 blocks")
        code.webview().locator(".block", has_text="OpReturn").click()
        last = eventually(lambda: readable_block(code))

        code.webview().locator("#fit").click()  # no editor is active when the window comes back
        reload(code)
        eventually(lambda: readable_block(code), last)
        assert caption(code) == f"%main in {binary.name}: 3 blocks"
        code.page.locator(".tab", has_text=source.name).first.click()
        eventually(lambda: readable_block(code), "%99")

        code.run("View: Close All Editors in Group")
        eventually(lambda: caption(code), "Open a SPIR-V file to see its control flow.")
        assert code.notifications() == ""


def test_typing_does_not_queue_up_layouts(host, source):
    text = EXAMPLE + with_targets([[1, 2], [2], []])
    source.write_text(text)
    with window(host, source) as code:
        code.go_to_place(*place("%b1 = ", text))
        code.run("SPIR-V: Show Control-Flow Graph")
        eventually(lambda: readable_block(code), "%b1")
        in_page = code.webview().locator("body").evaluate
        in_page(COUNT_LAYOUTS)
        in_page("() => { window.isHeld = true; }")  # the first layout lasts as long as the typing
        code.press("End")
        for added in range(1, 6):
            code.page.keyboard.insert_text("\nOpNop")
            eventually(lambda: in_page("() => window.lastPicture?.blocks[1].lines.length"), added + 1)
        eventually(lambda: in_page("() => 'finishLayout' in window"))
        in_page("() => { window.isHeld = false; finishLayout(); }")
        lines = code.webview().locator(".current .line").all_text_contents
        eventually(lines, [*["OpNop"] * 5, "OpBranch %b2"])
        code.page.keyboard.insert_text("e")  # moves no block
        eventually(lambda: "OpNope" in lines())
        assert in_page("() => layouts") == {"begun": 2, "ended": 2, "mostAtOnce": 1}


def test_the_package_has_the_licence_and_source_of_the_layout_library(package):
    with zipfile.ZipFile(package) as archive:
        notices = archive.read("extension/dist/THIRD-PARTY-NOTICES.txt").decode()
    elk = notices[notices.index("# elkjs") :]
    assert "github.com/kieler/elkjs" in elk[:200]
    assert "Eclipse Public License" in elk[:200]
