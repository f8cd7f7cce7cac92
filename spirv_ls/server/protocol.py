"""Where spirv-ls departs from pygls' protocol: it keeps its own documents, and answers every request.

pygls' own store rebuilds the whole text on each edit, and breaks lines where the protocol does not.
"""

import json
import logging
import traceback
from collections.abc import Callable, Generator
from enum import Enum
from functools import partial
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.protocol import JsonRPCResponseMessage, LanguageServerProtocol

from spirv_ls.server.jobs import Job
from spirv_ls.server.plain_text import plain
from spirv_ls.server.positions import Json

_log = logging.getLogger(__name__)
_FIRST_SLICE_SECONDS = 0.001
_ENUMS = [kind for kind in vars(types).values() if isinstance(kind, type) and issubclass(kind, Enum)]
NOTIFICATIONS = {method for method, (_, response, *_) in types.METHOD_TO_TYPES.items() if response is None}


def _as_shown(message: str) -> str:
    """Messages quote modules and file names, and VS Code makes a button of `[text](command:name)` in one."""
    return plain(message).replace("](", "] (")


def _member_or_value(value: object, kind: type[Enum]) -> object:
    if not isinstance(value, int | str):
        raise ValueError(f"{value!r} is no {kind.__name__}")
    return next((member for member in kind if member.value == value), value)


class Faults:
    """The server's own bugs. An editor repeats its requests at each keystroke, so each is reported only once."""

    def __init__(self, show: Callable[[str], None]) -> None:
        self._show = show
        self._seen: set[object] = set()

    def report(self, doing: str, error: BaseException) -> bool:
        """Return whether it is new. A fault is known by where it was raised, since its message varies with the text."""
        places = [(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)]
        fault = doing, type(error), *places[-1:]
        if fault in self._seen:
            return False
        self._seen.add(fault)
        _log.error("failed in %s", doing, exc_info=error)
        self._show(f"spirv-ls failed in {doing}; please report it, with the log: {error!r:.200}")
        return True


class Protocol(LanguageServerProtocol):
    def __init__(self, *arguments: Any) -> None:
        self.handlers: dict[str, Callable[[Any], object]] = {}  # by method
        self.faults = Faults(partial(self.show, types.MessageType.Error))
        self._jobs: dict[int | str, Job] = {}
        super().__init__(*arguments)
        # A newer client may use values that lsprotocol has no name for. They stay as they came, and match nothing.
        for kind in _ENUMS:
            self._converter.register_structure_hook(kind, _member_or_value)
            self._converter.register_unstructure_hook(kind, lambda value: getattr(value, "value", value))

    @property
    def was_shut_down(self) -> bool:
        return self._shutdown

    def receive(self, message: object) -> bool:
        """Handle one message. Return whether to go on."""
        if not isinstance(message, dict):
            code = types.ErrorCodes.ParseError if isinstance(message, Exception) else types.ErrorCodes.InvalidRequest
            self._refuse(None, code, "the message is not a JSON object")
            return True
        method = message.get("method")
        if method == types.EXIT:
            return False
        if "id" in message and not isinstance(message["id"], int | str):
            if method is not None:
                self._refuse(None, types.ErrorCodes.InvalidRequest, "the id is neither a number nor a string")
            return True
        is_request = "id" in message and not {"result", "error"} & message.keys()
        if (is_request or method is not None) and (refusal := self._refusal(method, is_request)):
            if is_request:
                self._refuse(message["id"], *refusal)
            return True
        try:
            self.handle_message(self.structure_message({**message, "jsonrpc": self.VERSION}))
        except JsonRpcException as error:
            _log.warning("cannot read a %s message: %r", method, error.__cause__)
            if is_request:
                self._refuse(message["id"], types.ErrorCodes.InvalidParams, f"the parameters of {method} are invalid")
        return True

    def show(self, level: types.MessageType, message: str) -> None:
        self.notify(types.WINDOW_SHOW_MESSAGE, types.ShowMessageParams(level, _as_shown(message)))

    def notify_json(self, method: str, params: Json) -> None:
        """Notify without the converter, which takes longer over diagnostics than finding them does."""
        self._send_data({"jsonrpc": self.VERSION, "method": method, "params": params})

    @property
    def has_awaited_job(self) -> bool:
        return any(job.is_awaited for job in self._jobs.values())

    def advance_jobs(self, seconds: float) -> str | None:
        """Work on the newest that the user awaits, or else the newest. Return its method, if there was one."""
        if not self._jobs:
            return None
        request = max(reversed(self._jobs), key=lambda request: self._jobs[request].is_awaited)
        job = self._jobs.pop(request)
        try:
            result = job.advance(seconds)
        except Exception as error:
            self._answer_failure(request, job.method, error)
        else:
            if result is None:
                self._jobs[request] = job
            elif self.writer is not None:
                body = f'{{"jsonrpc":"{self.VERSION}","id":{json.dumps(request)},"result":{result}}}'
                self.writer.write(f"Content-Length: {len(body)}\r\n\r\n{body}".encode())
        return job.method

    def outdate_jobs(self, uri: str) -> None:
        for request in [request for request, job in self._jobs.items() if job.uri in (uri, None)]:
            del self._jobs[request]
            self._refuse(request, types.LSPErrorCodes.ContentModified, "the document has changed")

    def _handle_request(self, msg_id: int | str, method_name: str, params: Any) -> None:
        if method_name == types.SHUTDOWN:
            for request in list(self._jobs):
                self._handle_cancel_notification(request)
        if method_name in self.fm.builtin_features:
            super()._handle_request(msg_id, method_name, params)
            return
        self._handle_cancel_notification(msg_id)  # of two requests with one id, each must still be answered
        try:
            result = self.handlers[method_name](params)
            if not isinstance(result, Generator):
                self._send_data({"jsonrpc": self.VERSION, "id": msg_id, "result": result})
                return
        except Exception as error:
            self._answer_failure(msg_id, method_name, error)
            return
        uri = getattr(getattr(params, "text_document", None), "uri", None)
        self._jobs[msg_id] = Job(method_name, result, uri, hasattr(params, "position") or hasattr(params, "positions"))
        self.advance_jobs(_FIRST_SLICE_SECONDS)

    def _handle_notification(self, method_name: str, params: Any) -> None:
        try:
            if method_name in self.handlers:
                self.handlers[method_name](params)
            else:
                super()._handle_notification(method_name, params)
        except Exception as error:
            self.faults.report(method_name, error)

    def _answer_failure(self, request: int | str, method: str, error: Exception) -> None:
        if isinstance(error, JsonRpcException):
            error.message = _as_shown(error.message)
            self._send_response(request, error=error.to_response_error())
        elif self.faults.report(method, error) or not method.startswith("textDocument/"):
            self._refuse(request, types.ErrorCodes.InternalError, repr(error))
        else:  # editors send these requests unasked, and would show the error each time
            self._send_response(request, result=None)

    def _handle_cancel_notification(self, msg_id: int | str) -> None:
        if self._jobs.pop(msg_id, None):
            self._refuse(msg_id, types.LSPErrorCodes.RequestCancelled, "the request was cancelled")

    def warm_up(self) -> None:
        """The converter generates code for each message type on first use, which would delay the first keystroke."""
        position = {"line": 0, "character": 0}
        change = {"range": {"start": position, "end": position}, "text": ""}
        params = {"textDocument": {"uri": "", "version": 0}, "contentChanges": [change]}
        self.structure_message({"jsonrpc": self.VERSION, "method": types.TEXT_DOCUMENT_DID_CHANGE, "params": params})

    def _refusal(self, method: object, is_request: bool) -> tuple[types.ErrorCodes, str] | None:
        if self._shutdown:
            return types.ErrorCodes.InvalidRequest, "the server has been shut down"
        if self._workspace is None and method != types.INITIALIZE:
            return types.ErrorCodes.ServerNotInitialized, "the server has not been initialized"
        if self._workspace is not None and method == types.INITIALIZE:
            return types.ErrorCodes.InvalidRequest, "the server has already been initialized"
        if not isinstance(method, str):
            return types.ErrorCodes.InvalidRequest, "the method is not a string"
        if method not in self.handlers and method != types.CANCEL_REQUEST:
            return types.ErrorCodes.MethodNotFound, f"spirv-ls does not serve {method}"
        if is_request == (method in NOTIFICATIONS):
            return types.ErrorCodes.InvalidRequest, f"{method} takes no id"
        return None

    def _refuse(self, request: object, code: types.ErrorCodes | types.LSPErrorCodes, message: str) -> None:
        error = {"code": code.value, "message": _as_shown(message)}
        self._send_data({"jsonrpc": self.VERSION, "id": request, "error": error})

    def _serialize_message(self, data: Any) -> Json:
        if isinstance(data, JsonRPCResponseMessage):
            return {"jsonrpc": data.jsonrpc, "id": data.id, "result": data.result}
        return super()._serialize_message(data)
