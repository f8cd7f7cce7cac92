"""The message loop: messages first, and between them short slices of pending work."""

import json
import os
import queue
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import BinaryIO

_END = object()
_SECONDS_BETWEEN_LOOKS = 0.25


class Output:
    """Ignores failed writes: an editor that quits stops reading at once, but its last save must still be served."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream

    def write(self, data: bytes) -> None:
        with suppress(OSError):
            self._stream.write(data)
            self._stream.flush()

    def close(self) -> None:
        with suppress(OSError):
            self._stream.close()


def run(
    stdin: BinaryIO, handle: Callable[[object], bool], work: Callable[[], bool], is_orphaned: Callable[[], bool]
) -> None:
    """Until the input ends, `handle` returns False, or all is done and the editor has gone.

    `handle` gets decoded JSON, or the exception that decoding raised. `work` does a little, and returns whether more
    may be left.
    """
    inbox: queue.SimpleQueue[object] = queue.SimpleQueue()

    def read() -> None:
        try:
            for body in _bodies(stdin):
                inbox.put(_decoded(body))
        finally:
            inbox.put(_END)

    sys.setswitchinterval(0.0005)  # how long the reader waits for the interpreter while checks run
    threading.Thread(target=read, name="reader", daemon=True).start()
    is_busy = False
    while True:
        try:
            message = inbox.get(block=not is_busy, timeout=_SECONDS_BETWEEN_LOOKS)
        except queue.Empty:
            if not is_busy and is_orphaned():
                return
            is_busy = work()
            continue
        if message is _END or not handle(message):
            return
        is_busy = True


def is_running(process: int) -> bool:
    try:
        if sys.platform == "win32":  # there, `os.kill` ends the process whatever the signal
            import _winapi

            handle = _winapi.OpenProcess(_winapi.SYNCHRONIZE, False, process)
            has_ended = _winapi.WaitForSingleObject(handle, 0) == _winapi.WAIT_OBJECT_0
            _winapi.CloseHandle(handle)
            return not has_ended
        os.kill(process, 0)
    except PermissionError:
        return True
    except (OSError, OverflowError):
        return False
    return True


def _bodies(stream: BinaryIO) -> Iterator[bytes]:
    length = None
    while line := stream.readline():
        name, _, value = line.partition(b":")
        if name.lower() == b"content-length" and value.strip().isdigit():
            length = int(value)
        elif length is not None and not line.strip():
            yield stream.read(length)
            length = None


def _decoded(body: bytes) -> object:
    try:
        # Neovim sends a buffer's bytes as they are, UTF-8 or not; pygls' reader would drop the whole message.
        return json.loads(body.decode("utf-8", "surrogateescape"))
    except (ValueError, RecursionError) as error:
        return error
