"""Fuzzes the request handlers with Hypothesis, for as long as you like:

    python -m tests.server.fuzz SECONDS

It edits small modules at random and sends every request: at places in and beyond the text, with damaged parameters, and
cancelled or overtaken by edits. The conformance cases are among the modules if SPIRV_LS_CORPUS is set.
"""

import logging
import os
import sys
import tempfile
import time
import traceback
from collections import Counter
from pathlib import Path
from random import Random

from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from spirv_ls.explanations import explanations
from tests.edits import random_edit
from tests.library.cases import text_cases
from tests.server.editor import VALID
from tests.server.wire import CAPABLE, Wire, at, every_request, file_requests
from tests.support import binary_of, completed
from tests.tools import EXAMPLES, cache_variables

LONGEST = 5000  # characters of a module
LARGEST = 2**31 - 1
# Invalid parameters may also be refused; nothing may be an internal error.
CANCELLED, MODIFIED, REFUSED, INVALID = -32800, -32801, -32803, -32602

_LITERALS = {"codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": []}}}}
CLIENTS = [CAPABLE, {}, {"general": {"positionEncodings": ["utf-8"]}, "textDocument": _LITERALS}]

_TEXTS = st.text(st.characters(), max_size=8)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | _TEXTS,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(_TEXTS, inner, max_size=2),
    max_leaves=3,
)
INPUTS = st.integers(0, 2**64), st.lists(JSON, min_size=4, max_size=8), st.lists(_TEXTS, min_size=1, max_size=3)


def samples():
    examples = [completed(text) for found in explanations() for text in (found.wrong, found.right) if text]
    return [*examples, *(path.read_text() for path in EXAMPLES.glob("*.spvasm"))]


def damaged(random, value, junk):
    """With one part replaced, removed or added."""
    if not (value and isinstance(value, dict | list)) or random.random() < 0.1:
        return random.choice(junk)
    changed = value.copy()
    key = random.choice(list(value) if isinstance(value, dict) else range(len(value)))
    choice = random.random()
    if choice < 0.2:
        del changed[key]
    elif choice < 0.3 and isinstance(value, dict):
        changed[str(random.choice(junk))] = random.choice(junk)
    else:
        changed[key] = damaged(random, value[key], junk)
    return changed


class _Faults(logging.Handler):
    """What the server logs, rather than pygls about damaged messages."""

    def __init__(self):
        super().__init__(logging.ERROR)
        self.seen = []

    def emit(self, record):
        if record.name.startswith("spirv_ls"):
            self.seen.append(self.format(record))


class Fuzzer:
    def __init__(self, folder, texts):
        self.folder, self.texts = folder, texts
        self.wires = [Wire(client, rootUri=folder.as_uri()) for client in CLIENTS]
        self.counts = Counter()

    def run(self, seed, junk, words):
        random, faults = Random(seed), _Faults()
        logging.getLogger().addHandler(faults)
        with random.choice(self.wires) as wire, tempfile.TemporaryDirectory(dir=self.folder) as folder:
            source = Path(folder, "a b.spvasm")
            uri = random.choice([source.as_uri(), source.as_uri(), "untitled:a", source.as_uri() + "%00"])
            try:
                wire.open(uri, self._text(random))
                for _ in range(4):
                    self._step(random, wire, source, uri, junk, words)
                    assert not faults.seen, faults.seen[0]
            finally:
                logging.getLogger().removeHandler(faults)
                for opened in [*wire.session.documents, *wire.session.binaries]:
                    wire.close(opened)
                wire.received.clear()

    def _text(self, random):
        texts = random.sample(self.texts, 2)
        text = "".join(f"; SPIR-V\n{each}\n" for each in texts) if random.random() < 0.15 else texts[0]
        return text.replace("\n", random.choice(["\n", "\n", "\r\n", "\r"]))

    def _step(self, random, wire, source, uri, junk, words):
        def lines():
            parts = wire.session.documents[uri].modules.modules
            return [line for part in parts[:-1] for line in part.source.lines if line] + parts[-1].source.lines

        def place():
            held = lines()
            line = random.randrange(len(held))
            if random.random() < 0.1:
                return random.choice([at(line, LARGEST), at(len(held), 0), at(LARGEST, LARGEST)])
            return at(line, random.randint(0, len(held[line])))

        def edit():
            span, text = random_edit(random, lines())
            wire.edit(uri, at(*span[:2]), at(*span[2:]), random.choice(words) if random.random() < 0.1 else text)
            self.counts["edits"] += 1
            return at(*span[:2])

        started = {}

        def start(method, params, is_sound=True):
            started[wire.start(method, params)] = method, params, is_sound

        wire.received.clear()
        edited = [edit() for _ in range(random.choice([1, 1, 2, 4]))][-1]
        problems = [found["range"]["start"] for found in wire.diagnostics(uri)] if random.random() < 0.7 else []
        for cursor in (edited, random.choice(problems or [place()]), place()):
            other = random.choice([cursor, place()])
            requests = every_request(uri, cursor, other, random.choice(["%renamed", "%1", *words]))
            for method, params in requests.items():
                start(method, params)
        if random.random() < 0.3:
            requests |= self._with_files(wire, source, uri, "".join(lines()), start)
        for method in random.sample(sorted(requests), 6):
            start(method, damaged(random, requests[method], junk), is_sound=False)
        wire.notify("$/cancelRequest", {"id": random.choice(list(started))})
        if random.random() < 0.2:
            edit()
        wire.settle()
        for number, (method, _, _) in list(started.items()):
            if method == "textDocument/codeAction":
                for action in wire.answers(number)[0].get("result") or ():
                    start("codeAction/resolve", action)
                    start("codeAction/resolve", damaged(random, action, junk), is_sound=False)
        self._judge(wire, uri, started)

    def _with_files(self, wire, source, uri, text, start):
        binary = source.with_name("opened.spv")
        source.write_bytes(text.encode("utf-8", "replace"))
        wire.save(uri)
        saved = source.with_suffix(".spv")
        binary.write_bytes(saved.read_bytes() if saved.exists() else binary_of(VALID))
        revision = wire.ask("spirv-ls/openBinary", {"uri": binary.as_uri()})["result"]["revision"]
        requests = file_requests(uri, binary.as_uri(), binary.with_suffix(".spvasm").as_uri(), text, revision)
        for method, params in requests.items():
            start(method, params)
        return requests

    def _judge(self, wire, uri, started):
        assert [found for found in wire.diagnostics(uri) if found["code"] == "internal-error"] == []
        answers = [each for each in wire.received if "method" not in each]
        assert sorted(each["id"] for each in answers) == sorted(started)
        for answer in answers:
            method, params, is_sound = started[answer["id"]]
            allowed = (CANCELLED, MODIFIED, REFUSED) if is_sound else (CANCELLED, MODIFIED, REFUSED, INVALID)
            assert "error" not in answer or answer["error"]["code"] in allowed, (method, params, answer)
            self.counts["requests"] += 1
            self.counts["with a result"] += bool(answer.get("result"))


def main(seconds):
    texts = samples()
    if os.environ.get("SPIRV_LS_CORPUS"):
        cases = (case for name in ("validator", "real") for case in text_cases(name))
        texts += [case["text"] for case in cases if len(case["text"]) < LONGEST]
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(cache_variables(Path(folder, ".cache")))
        fuzzer, began = Fuzzer(Path(folder), texts), time.monotonic()

        @settings(
            max_examples=20,
            derandomize=False,
            deadline=None,
            database=None,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        )
        @given(*INPUTS)
        def batch(seed, junk, words):
            if time.monotonic() - began < seconds:
                seed += fuzzer.counts["edits"]  # Hypothesis favours a few small numbers
                try:
                    fuzzer.run(seed, junk, words)
                except Exception:
                    fuzzer.counts["failures"] += 1
                    print(f"{traceback.format_exc(limit=-4)}with {(seed, junk, words)!a}", flush=True)

        while time.monotonic() - began < seconds:
            batch()
        print(f"{time.monotonic() - began:.0f} s, {time.process_time():.0f} s of CPU: {dict(fuzzer.counts)}")
    return bool(fuzzer.counts["failures"])


if __name__ == "__main__":
    sys.exit(main(float(sys.argv[1])))
