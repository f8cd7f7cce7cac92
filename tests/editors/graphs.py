"""Functions to draw, the server's graphs of them, and the extension's layout of those."""

import json
import os
import subprocess
from itertools import count
from pathlib import Path

from tests.editors.vscode import EXTENSION
from tests.server.wire import Wire
from tests.tools import program

URI = "untitled:graph"
_HEAD = "%f = OpFunction %void None %procedure\n"


def structured(random, size):
    """A function of nested selections, switches and loops, with breaks, continues and early returns."""
    numbers, lines = count(), []

    def label():
        return f"%b{next(numbers)}"

    def begin(name):
        lines.append(f"{name} = OpLabel")
        lines.extend(f"OpStore %{'v' * random.randint(1, 30)} %x" for _ in range(random.randint(0, 4)))

    def region(start, end, room, exits):
        begin(start)
        while room > 2:
            share, merge, kind = random.randint(2, room), label(), random.choice(["if", "if", "loop", "switch"])
            if kind == "loop":
                header, body, latch = label(), label(), label()
                lines.extend([f"OpBranch {header}", f"{header} = OpLabel", f"OpLoopMerge {merge} {latch} None"])
                lines.append(f"OpBranchConditional %c {body} {merge}")
                region(body, latch, share - 4, [merge, latch])
                begin(latch)
                lines.append(random.choice([f"OpBranch {header}", f"OpBranchConditional %c {header} {merge}"]))
            else:
                arms = [label() for _ in range(random.randint(1, 2 if kind == "if" else 6))]
                cases = " ".join(f"{number * 37} {arm}" for number, arm in enumerate(arms))
                both = " ".join([*arms, merge][:2])
                lines.append(f"OpSelectionMerge {merge} None")
                lines.append(f"OpBranchConditional %c {both}" if kind == "if" else f"OpSwitch %n {merge} {cases}")
                for arm, following in zip(arms, [*arms[1:], merge], strict=True):
                    ends = [merge, merge, merge, following if kind == "switch" else None, *exits]
                    region(arm, random.choice(ends), share // len(arms) - 2, exits)
            begin(merge)
            room -= share
        lines.append(f"OpBranch {end}" if end else "OpReturn")

    region(label(), None, size, [])
    return _HEAD + "\n".join(lines) + "\nOpFunctionEnd\n"


def with_targets(targets):
    """A function in which each block branches to the blocks whose numbers are listed for it."""

    def branch(row):
        first, *rest = [f"%b{number}" for number in row]
        if len(rest) > 1:
            return f"OpSwitch %n {first} " + " ".join(f"{case} {name}" for case, name in enumerate(rest))
        return f"OpBranchConditional %c {first} {rest[0]}" if rest else f"OpBranch {first}"

    blocks = (f"%b{number} = OpLabel\n{branch(row) if row else 'OpReturn'}\n" for number, row in enumerate(targets))
    return _HEAD + "".join(blocks) + "OpFunctionEnd\n"


def tangled(random, size):
    """As a kernel may be: with loops that have several entries, blocks that loop to themselves, and dead blocks."""
    return with_targets([random.choices(range(size), k=random.choice([0, 1, 1, 2, 2, 4])) for _ in range(size)])


def wide_switch(cases):
    return with_targets([range(1, cases + 1), *[[cases + 1]] * cases, []])


def graphs_of(texts):
    """The server's graph of every function with a body."""
    graphs, document = [], {"textDocument": {"uri": URI}}
    with Wire() as wire:
        for text in texts:
            wire.open(URI, text)
            for lens in wire.ask("textDocument/codeLens", document)["result"]:
                if lens["command"]["command"] == "spirv-ls.showGraph":
                    here = {**document, "position": lens["range"]["start"]}
                    graphs.append(wire.ask("spirv-ls/controlFlowGraph", here)["result"])
            wire.notify("textDocument/didClose", document)
    return graphs


def build_layout(folder):
    """Bundle the page's layout for Node, and give a function from graphs to their drawings."""
    node, bundle = program("node"), folder / "layout.cjs"
    if not (EXTENSION / "node_modules").exists():
        subprocess.run([program("npm"), "ci"], cwd=EXTENSION, check=True, timeout=300)
    entry = Path(__file__).with_name("graph_layout.mjs")
    command = [program("npx"), "--no", "--", "esbuild", entry, "--bundle", "--platform=node", f"--outfile={bundle}"]
    environment = os.environ | {"NODE_PATH": str(EXTENSION / "node_modules")}
    subprocess.run(command, cwd=EXTENSION, env=environment, check=True, timeout=300)

    def lay_out(graphs):
        done = subprocess.run([node, bundle], input=json.dumps(graphs).encode(), stdout=subprocess.PIPE, check=True)
        return json.loads(done.stdout)

    return lay_out
