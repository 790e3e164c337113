"""The log: a JSON object a line on standard error, or plain lines on a terminal. It never holds what a client sent.

A thread does the writing, so a slow reader of the log delays no request.
"""

import atexit
import logging
import os
import sys
import threading
import time
import traceback
from collections import deque
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

import msgspec

_PAUSE_SECONDS = 0.1
_ATOMIC_BYTES = 4096
"""A pipe takes this much in one piece, so workers' lines are not cut into each other."""
_waiting: deque[tuple[float, str, str, dict[str, Any]]] = deque(maxlen=50_000)


def log(level: str, event: str, **fields: Any) -> None:
    _waiting.append((time.time(), level, event, fields))


def describe(error: BaseException) -> dict[str, Any]:
    """Where a fault arose, without its message, which could quote a patent."""
    frames = traceback.extract_tb(error.__traceback__)
    return {"fault": type(error).__name__, "stack": [f"{f.filename}:{f.lineno} in {f.name}" for f in frames[-12:]]}


def start() -> None:
    """Begin to write, in this process. Libraries' warnings, such as uvicorn's, join the log."""
    if not any(isinstance(handler, _Handler) for handler in logging.root.handlers):
        logging.root.addHandler(_Handler(logging.WARNING))
        logging.captureWarnings(True)
        stopping = threading.Event()
        writer = threading.Thread(target=_write_until, args=[stopping], daemon=True)
        writer.start()
        atexit.register(writer.join, 2)
        atexit.register(stopping.set)


class _Handler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        error = record.exc_info and record.exc_info[1]
        fields = describe(error) if error else {"message": record.getMessage()}
        log(record.levelname.lower(), record.name, **fields)


def _write_until(stopping: threading.Event) -> None:
    stopped = False
    while not stopped:
        stopped, lines, terminal = stopping.wait(_PAUSE_SECONDS), b"", sys.stderr.isatty()
        while _waiting:
            line = _line(*_waiting.popleft(), terminal)
            if len(lines) + len(line) > _ATOMIC_BYTES:
                lines = _write(lines)
            lines += line
        _write(lines)


def _write(lines: bytes) -> bytes:
    with suppress(OSError):
        while lines:
            lines = lines[os.write(2, lines) :]
    return b""


def _line(when: float, level: str, event: str, fields: dict[str, Any], terminal: bool) -> bytes:
    if terminal:
        text = fields.get("message") or " ".join([event, *(f"{key}={value}" for key, value in fields.items())])
        return f"{datetime.fromtimestamp(when):%X} {level:7} {text}\n".encode(errors="replace")
    entry = {"time": datetime.fromtimestamp(when, UTC), "level": level, "event": event, "pid": os.getpid(), **fields}
    try:
        return msgspec.json.encode(entry) + b"\n"
    except UnicodeError:  # A path that is not valid Unicode.
        return _line(when, level, event, {"message": ascii(fields)}, terminal)
