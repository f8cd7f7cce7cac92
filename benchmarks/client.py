"""A blocking client for a real server process. It does as little as it can, since its time is in every figure."""

import json
import subprocess
import time
from contextlib import suppress
from pathlib import Path

CAPABILITIES = {
    "experimental": {"commands": {"commands": ["spirv-ls.showGraph", "spirv-ls.showReferences"]}},
    "textDocument": {
        "completion": {"completionItem": {"snippetSupport": True}},
        "documentSymbol": {"hierarchicalDocumentSymbolSupport": True},
        "codeAction": {
            "codeActionLiteralSupport": {"codeActionKind": {"valueSet": []}},
            "dataSupport": True,
            "resolveSupport": {"properties": ["edit"]},
        },
    },
}


class Client:
    def __init__(self, command, path):
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._document = {"uri": path.resolve().as_uri()}
        self._requests = self._version = 0
        self._published = {}
        self.request("initialize", processId=None, rootUri=None, capabilities=CAPABILITIES)
        self.notify("initialized")

    def notify(self, method, **params):
        self._send({"method": method, "params": params})

    def request(self, method, **params):
        self._requests += 1
        self._send({"id": self._requests, "method": method, "params": params})
        answer = self._receive(lambda message: message.get("id") == self._requests)
        if "error" in answer:
            raise RuntimeError(f"{method}: {answer['error']}")
        return answer["result"]

    def ask(self, method, line=None, column=None, **params):
        if line is not None:
            params["position"] = {"line": line, "character": column}
        return self.request(f"textDocument/{method}", textDocument=self._document, **params)

    def ask_without_waiting(self, method):
        self._requests += 1
        params = {"textDocument": self._document}
        self._send({"id": self._requests, "method": f"textDocument/{method}", "params": params})

    def open(self, text):
        self.notify(
            "textDocument/didOpen", textDocument={**self._document, "languageId": "spirv", "version": 0, "text": text}
        )

    def change(self, line, column, end_line, end_column, text):
        self._version += 1
        edited = {"start": {"line": line, "character": column}, "end": {"line": end_line, "character": end_column}}
        document = {**self._document, "version": self._version}
        self.notify("textDocument/didChange", textDocument=document, contentChanges=[{"range": edited, "text": text}])

    def diagnostics(self):
        """Those of the latest version."""
        if self._published.get("version") != self._version:
            self._receive(lambda _: self._published.get("version") == self._version)
        return self._published["diagnostics"]

    def save(self):
        self.notify("textDocument/didSave", textDocument=self._document)
        self._receive(lambda message: message.get("method") in ("window/logMessage", "window/showMessage"))

    def close_document(self):
        self.notify("textDocument/didClose", textDocument=self._document)
        self.ask("definition", 0, 0)  # answered once the closing is done
        self._version, self._published = 0, {}

    def peak_megabytes(self):
        return self.megabytes("VmHWM")

    def megabytes(self, measure="VmRSS"):
        with suppress(OSError):
            status = Path(f"/proc/{self._process.pid}/status").read_text()
            return int(status.partition(f"{measure}:")[2].split()[0]) / 1024

    def close(self):
        self.request("shutdown")
        self.notify("exit")
        self._process.communicate()

    def _send(self, message):
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self._process.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self._process.stdin.flush()

    def _receive(self, is_awaited):
        while True:
            length = int(self._process.stdout.readline().partition(b":")[2])
            while self._process.stdout.readline().strip():
                pass
            message = json.loads(self._process.stdout.read(length))
            if message.get("method") == "textDocument/publishDiagnostics":
                self._published = message["params"]
            if is_awaited(message):
                return message


def timed(action, *arguments, **named):
    start = time.perf_counter()
    action(*arguments, **named)
    return time.perf_counter() - start
