"""The log: a JSON object a line on standard error, or plain lines on a terminal. It never holds what a client sent.

A thread does the writing, so a slow reader of the log delays no request.
"""

import atexit
import logging
import os
import threading
import time
import traceback
from contextlib import suppress
from datetime import UTC, datetime
from logging.handlers import QueueHandler, QueueListener
from queue import SimpleQueue
from typing import Any

import msgspec

_PAUSE_SECONDS = 0.1
_ATOMIC_BYTES = 4096
"""A pipe takes this much in one piece, so workers' lines are not cut into each other."""
_MOST_WAITING = 50_000
Entry = tuple[float, str, str, dict[str, Any]]
"""Time, level, event and fields. A `LogRecord` would take several times as long to make, on each request."""
_queue = SimpleQueue[Entry | None]()


def log(level: str, event: str, **fields: Any) -> None:
    if _queue.qsize() < _MOST_WAITING:
        _queue.put((time.time(), level, event, fields))


def describe(error: BaseException) -> dict[str, Any]:
    """Where a fault arose, without its message, which could quote a patent."""
    frames = traceback.extract_tb(error.__traceback__)
    return {"fault": type(error).__name__, "stack": [f"{f.filename}:{f.lineno} in {f.name}" for f in frames[-12:]]}


def start() -> None:
    """Begin to write, in this process. Libraries' warnings, such as uvicorn's, join the log."""
    if not any(isinstance(handler, _Handler) for handler in logging.root.handlers):
        handler, listener = _Handler(_queue), _Listener(_queue)
        handler.setLevel(logging.WARNING)
        logging.root.addHandler(handler)
        logging.captureWarnings(True)
        listener.start()
        atexit.register(listener.drained.wait, 2)  # `stop` would wait for ever on a pipe that nobody reads.
        atexit.register(listener.enqueue_sentinel)


class _Handler(QueueHandler):
    def enqueue(self, record: logging.LogRecord) -> None:
        error = record.exc_info and record.exc_info[1]
        log(record.levelname.lower(), record.name, **(describe(error) if error else {"message": record.getMessage()}))

    def prepare(self, record: logging.LogRecord) -> logging.LogRecord:
        """Unformatted, since an error's message could quote a patent."""
        return record


class _Listener(QueueListener):
    drained, _lines, _terminal = threading.Event(), b"", os.isatty(2)

    def dequeue(self, block: bool) -> Any:
        if _queue.empty():
            self._flush()
            time.sleep(_PAUSE_SECONDS)  # Waking for each line would take the interpreter from each request.
        if (entry := _queue.get()) is None:
            self._flush()
            self.drained.set()
        return entry

    def handle(self, record: Any) -> None:
        line = _line(record, self._terminal)
        if len(self._lines) + len(line) > _ATOMIC_BYTES:
            self._flush()
        self._lines += line

    def _flush(self) -> None:
        lines, self._lines = self._lines, b""
        with suppress(OSError):
            while lines:
                lines = lines[os.write(2, lines) :]


def _line(entry: Entry, terminal: bool) -> bytes:
    when, level, event, fields = entry
    if terminal:
        text = fields.get("message") or " ".join([event, *(f"{key}={value}" for key, value in fields.items())])
        return f"{datetime.fromtimestamp(when):%X} {level:7} {text}\n".encode(errors="replace")
    line = {"time": datetime.fromtimestamp(when, UTC), "level": level, "event": event, "pid": os.getpid(), **fields}
    try:
        return msgspec.json.encode(line) + b"\n"
    except UnicodeError:  # A path that is not valid Unicode.
        return _line((when, level, event, {"message": ascii(fields)}), terminal)
