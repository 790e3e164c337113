"""Runs the service under uvicorn, in this process or in several."""

import gc
import ipaddress
import multiprocessing
import os
import signal
import socket
import sys
import threading
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path

import uvicorn
from starlette.types import ASGIApp
from uvicorn.importer import import_from_string
from uvicorn.supervisors import Multiprocess

from patentcat.errors import InputError, Option
from patentcat.service import logs
from patentcat.settings import ServiceSettings
from patentcat.system.memory import reuse_memory, share_one_heap
from patentcat.system.scratch import scratch_folder, sweep_scratch

_BACKLOG = 2048
_KEEP_ALIVE_SECONDS = 75
"""Longer than proxies commonly keep a connection, so that it is never closed under a request."""
_COMPILING = "Compiling for this processor, which can take a minute. Later starts are quick."


def serve(settings: ServiceSettings, factory: str) -> None:
    """Until SIGTERM or SIGINT, and then until the requests in flight are answered.

    `factory` is the `module:function` with which each worker makes the app, as `app.create_app` does.
    """
    # Cores are used by workers. A pool of threads in each would only have them fight.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    with _listen(settings) as listener:
        host, port = listener.getsockname()[:2]
        logs.start()
        url = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
        logs.log("info", "listening", url=url, message=f"Listening on {url}, with the models in {settings.models}.")
        if settings.workers == 1:
            signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
            uvicorn.Server(_config(settings, factory, None)).run([listener])
            return
        with ExitStack() as stack:
            try:
                scratch = stack.enter_context(scratch_folder())
            except OSError:
                raise InputError("Several workers need a folder that they can write to. Set TMPDIR to one.") from None
            os.environ["PROMETHEUS_MULTIPROC_DIR"] = str(scratch)
            Multiprocess(_config(settings, factory, scratch / "arrays"), [listener]).run()


def _listen(settings: ServiceSettings) -> socket.socket:
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        found = socket.getaddrinfo(settings.host or None, settings.port, family, flags=socket.AI_PASSIVE)[0][4]
        if not (settings.api_key or ipaddress.ip_address(found[0]).is_loopback):
            if not settings.allow_no_key:
                raise InputError(
                    f"Whoever reaches {found[0]} could use this service.",
                    "Set PATENTCAT_API_KEY, or, if no key is wanted, pass {} (PATENTCAT_ALLOW_NO_KEY=1).",
                    Option("allow_no_key"),
                )
            logs.log("warning", "no_key", message="Whoever reaches this address can use it. Set PATENTCAT_API_KEY.")
        listener = socket.create_server(found, family=family, backlog=_BACKLOG)
    except OSError as error:
        cause = str(error.strerror).partition(" (while")[0]
        raise InputError(
            f"Cannot listen on {settings.host}, port {settings.port}: {cause}.",
            "Choose another {} or {}.",
            Option("port"),
            Option("host"),
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _config(settings: ServiceSettings, factory: str, shared: Path | None) -> uvicorn.Config:
    return uvicorn.Config(
        partial(_worker, settings, factory, shared),
        factory=True,
        workers=settings.workers,
        lifespan="on",
        ws="none",
        log_config=None,
        access_log=False,
        proxy_headers=False,
        server_header=False,
        backlog=_BACKLOG,
        timeout_keep_alive=_KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=settings.shutdown_seconds,
        timeout_worker_healthcheck=60,
    )


def _worker(settings: ServiceSettings, factory: str, shared: Path | None) -> ASGIApp:
    share_one_heap()
    reuse_memory()
    if parent := multiprocessing.parent_process():
        threading.Thread(target=_stop_after, args=[parent], daemon=True).start()
    with suppress(OSError):  # One worker needs no temporary folder.
        sweep_scratch()
    gc.disable()  # Imports make many objects and no garbage.
    from patentcat.kernels.jit import on_first_compile

    logs.start()
    on_first_compile(lambda: logs.log("info", "compiling", message=_COMPILING))
    app: ASGIApp = import_from_string(factory)(settings, shared)
    gc.freeze()
    gc.set_threshold(50_000)
    gc.enable()
    # A small request gives up the interpreter at each kernel. Beside a batch, it waits this long to get it back.
    sys.setswitchinterval(0.0002)
    return app


def _stop_after(parent: multiprocessing.process.BaseProcess) -> None:
    """A worker whose supervisor was killed must not keep the port."""
    parent.join()
    signal.raise_signal(signal.SIGTERM)
