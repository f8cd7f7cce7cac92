"""A server in this process, spoken to in JSON. The test decides when its pending work runs."""

import gc
import json
from itertools import count

from spirv_ls.server.main import new_session

MOST_SLICES = 200_000  # more is a hang

_FORMATS = ["markdown", "plaintext"]
CAPABLE = {
    "general": {"positionEncodings": ["utf-16"]},
    "experimental": {
        "spirvLsStatus": True,
        "commands": {"commands": ["spirv-ls.showGraph", "spirv-ls.showReferences"]},
    },
    "workspace": {"workspaceEdit": {"documentChanges": True}},
    "textDocument": {
        "completion": {"completionItem": {"snippetSupport": True, "insertReplaceSupport": True}},
        "hover": {"contentFormat": _FORMATS},
        "documentSymbol": {"hierarchicalDocumentSymbolSupport": True},
        "signatureHelp": {
            "signatureInformation": {
                "documentationFormat": _FORMATS,
                "parameterInformation": {"labelOffsetSupport": True},
            }
        },
        "codeAction": {
            "codeActionLiteralSupport": {"codeActionKind": {"valueSet": []}},
            "dataSupport": True,
            "resolveSupport": {"properties": ["edit"]},
        },
    },
}


def at(line, character):
    return {"line": line, "character": character}


def every_request(uri, start, end=None, name="%renamed"):
    """The parameters, by method, of each request that only reads a document."""
    document, span = {"textDocument": {"uri": uri}}, {"start": start, "end": end or start}
    here, within = {**document, "position": start}, {**document, "range": span}
    options = {"options": {"tabSize": 4, "insertSpaces": True}}
    item = {"item": {"name": "f", "kind": 12, "uri": uri, "range": span, "selectionRange": span, "data": "%main"}}
    about_text = {
        **dict.fromkeys(["definition", "typeDefinition", "documentHighlight", "hover", "completion"], here),
        **dict.fromkeys(["signatureHelp", "prepareRename", "prepareCallHierarchy"], here),
        **dict.fromkeys(["documentSymbol", "foldingRange", "codeLens", "semanticTokens/full"], document),
        **dict.fromkeys(["inlayHint", "semanticTokens/range"], within),
        "references": {**here, "context": {"includeDeclaration": True}},
        "rename": {**here, "newName": name},
        "selectionRange": {**document, "positions": [start, span["end"]]},
        "formatting": {**document, **options},
        "rangeFormatting": {**within, **options},
        "onTypeFormatting": {**here, **options, "ch": "\n"},
        "codeAction": {**within, "context": {"diagnostics": []}},
    }
    return {
        **{f"textDocument/{method}": params for method, params in about_text.items()},
        "callHierarchy/incomingCalls": item,
        "callHierarchy/outgoingCalls": item,
        "codeAction/resolve": {"title": "fix", "kind": "quickfix"},
        "workspace/symbol": {"query": name[1:3]},
        "spirv-ls/controlFlowGraph": here,
        "spirv-ls/targetChoices": {"uri": uri, "line": start["line"]},
    }


def file_requests(uri, binary, listing, text, revision=""):
    """Likewise, of each request that reads or writes files."""
    return {
        "spirv-ls/assemble": {"uri": uri, "isModified": True},
        "spirv-ls/disassemble": {"uri": binary, "output": listing},
        "spirv-ls/holdBinary": {"uri": binary, "revision": revision},
        "spirv-ls/listBinary": {"uri": binary},
        "spirv-ls/lostComments": {"uri": binary, "text": text},
        "spirv-ls/mayAutoSave": {"uri": uri, "revision": revision},
        "spirv-ls/openBinary": {"uri": binary},
        "spirv-ls/saveBinary": {"uri": binary, "text": text, "revision": revision},
    }


class Wire:
    def __init__(self, capabilities=CAPABLE, **params):
        self.session = new_session()
        self.session.protocol.set_writer(self)
        self.received = []
        self.versions = {}
        self._numbers = count()
        self.ask("initialize", {"capabilities": capabilities, **params})

    def __enter__(self):
        return self

    def __exit__(self, *_):
        gc.unfreeze()
        gc.enable()

    def write(self, data):
        self.received.append(json.loads(data.partition(b"\r\n\r\n")[2]))

    def send(self, **message):
        self.session.protocol.receive(json.loads(json.dumps({"jsonrpc": "2.0", **message})))

    def notify(self, method, params):
        self.send(method=method, params=params)

    def start(self, method, params):
        """Send a request, and return its id."""
        number = next(self._numbers)
        self.send(id=number, method=method, params=params)
        return number

    def settle(self):
        assert any(not self.session.work() for _ in range(MOST_SLICES)), "the work never ends"

    def answers(self, number):
        return [each for each in self.received if "method" not in each and each["id"] == number]

    def ask(self, method, params):
        """The one answer, once all work is done."""
        number = self.start(method, params)
        self.settle()
        [answer] = self.answers(number)
        self.received.remove(answer)
        return answer

    def sent(self, method):
        return [each["params"] for each in self.received if each.get("method") == method]

    def shown(self):
        return [each["message"] for each in self.sent("window/showMessage")]

    def diagnostics(self, uri):
        self.settle()
        last = [each for each in self.sent("textDocument/publishDiagnostics") if each["uri"] == uri][-1]
        assert last["version"] == self.versions[uri]
        return [found for found in last["diagnostics"] if found["severity"] != 4]

    def open(self, uri, text):
        self.versions[uri] = 0
        item = {"uri": uri, "languageId": "spirv", "version": 0, "text": text}
        self.notify("textDocument/didOpen", {"textDocument": item})

    def edit(self, uri, start, end, text):
        self.versions[uri] += 1
        change = {"range": {"start": start, "end": end}, "text": text}
        document = {"uri": uri, "version": self.versions[uri]}
        self.notify("textDocument/didChange", {"textDocument": document, "contentChanges": [change]})

    def save(self, uri):
        self.notify("textDocument/didSave", {"textDocument": {"uri": uri}})

    def close(self, uri):
        self.notify("textDocument/didClose", {"textDocument": {"uri": uri}})
