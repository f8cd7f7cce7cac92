"""Tells the editor what the server is busy with, once that has taken a while."""

from concurrent.futures import Future
from time import monotonic

from lsprotocol import types

from spirv_ls.server.protocol import Protocol

_QUIET_SECONDS = 0.3


class Progress:
    def __init__(self, protocol: Protocol) -> None:
        self._protocol = protocol
        self._busy_since: float | None = None
        self._token = 0
        self._permission: Future[object] | None = None
        self._shown: str | None = None

    def show(self, doing: str | None) -> None:
        """Call after each slice of work, with None once there is no more."""
        if doing is None:
            if self._shown is not None:
                self._send(kind="end")
            self._busy_since = self._permission = self._shown = None
        elif self._busy_since is None:
            self._busy_since = monotonic()
        elif self._permission is None:
            if monotonic() - self._busy_since >= _QUIET_SECONDS and self._is_wanted():
                self._token += 1
                params = types.WorkDoneProgressCreateParams(self._token)
                self._permission = self._protocol.send_request(types.WINDOW_WORK_DONE_PROGRESS_CREATE, params)
        elif doing != self._shown and self._permission.done() and self._permission.exception() is None:
            if self._shown is None:
                self._send(kind="begin", title="spirv-ls", message=doing)
            else:
                self._send(kind="report", message=doing)
            self._shown = doing

    def _is_wanted(self) -> bool:
        window = self._protocol.client_capabilities.window
        return bool(window and window.work_done_progress) and not self._protocol.was_shut_down

    def _send(self, **value: str) -> None:
        self._protocol.notify_json(types.PROGRESS, {"token": self._token, "value": value})
