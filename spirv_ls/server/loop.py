"""The message loop: messages first, and between them short slices of pending work."""

from __future__ import annotations

import queue
import sys
import threading
from collections.abc import Callable
from typing import Any, BinaryIO

from pygls import io_


class _Inbox:
    """Takes the protocol's place for pygls' reader, so that all that it does on its thread is to queue JSON."""

    def __init__(self) -> None:
        self.messages: queue.SimpleQueue[object] = queue.SimpleQueue()
        self.handle_message = self.messages.put

    @staticmethod
    def structure_message(data: dict[str, Any]) -> dict[str, Any]:
        return data


_END = object()


def run(stdin: BinaryIO, handle: Callable[[object], bool], work: Callable[[], bool]) -> None:
    """Until the input ends or `handle` returns False. `work` does a little, and returns whether more is left.

    `handle` gets decoded JSON, or the exception that decoding raised.
    """
    inbox = _Inbox()

    def read() -> None:
        try:
            protocol: Any = inbox
            io_.run(threading.Event(), stdin, protocol, error_handler=lambda error, _: inbox.messages.put(error))
        finally:
            inbox.messages.put(_END)

    sys.setswitchinterval(0.0005)  # how long the reader waits for the interpreter while checks run
    threading.Thread(target=read, name="reader", daemon=True).start()
    is_busy = False
    while True:
        try:
            message = inbox.messages.get(block=not is_busy)
        except queue.Empty:
            is_busy = work()
            continue
        if message is _END or not handle(message):
            return
        is_busy = True
