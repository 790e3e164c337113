"""What a route can reach: the `Service` of its worker, and the `RequestContext` of its request."""

import asyncio
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar, TypeVarTuple

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.types import Receive

from patentcat.bundles.store import Store
from patentcat.model.predictions import Predictions
from patentcat.service.catalog import Catalog
from patentcat.service.http.pools import BoundedPool
from patentcat.service.loading import Loaded
from patentcat.service.metrics import Metrics
from patentcat.settings import ServiceSettings

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")
CONTEXT = "patentcat"
"""The one key that the service adds to an ASGI scope."""


class Service:
    def __init__(self, settings: ServiceSettings, shared: Path | None = None) -> None:
        self.settings = settings
        self.catalog = Catalog(Store(settings.models, settings.model), settings.max_loaded, shared)
        self.metrics = Metrics(self.catalog)
        self.bulk = BoundedPool(2, settings.max_jobs)
        """For large batches and files. They have these threads to themselves, and hold up no single patent."""
        self.light = BoundedPool(4, 4 * settings.max_jobs)
        """For one patent that takes a while, and for listings."""
        self.loader = BoundedPool(4, settings.max_requests)
        self.body_bytes = defaultdict[str, int](int)
        """Received for the requests in flight, by the setting that limits them."""

    @contextmanager
    def running(self) -> Iterator[None]:
        stopping = threading.Event()
        watcher = threading.Thread(target=self.catalog.watch, args=[stopping, self.settings.poll_seconds], daemon=True)
        watcher.start()
        try:
            yield
        finally:
            stopping.set()
            watcher.join(2)
            for pool in self.bulk, self.light, self.loader:
                pool.shutdown(wait=False, cancel_futures=True)


class RequestContext:
    def __init__(self, service: Service, receive: Receive) -> None:
        self.service, self._receive, self._abandoned = service, receive, False
        self.log_fields: dict[str, object] = {}
        """Added to the request's line in the log. Never put here what a client wrote."""

    async def load(self, reference: str | None) -> Loaded:
        """The model that `NAME`, `NAME@VERSION` or None (the default) means now."""
        catalog, loader = self.service.catalog, self.service.loader
        if (loaded := catalog.find(reference)) is None:
            loaded = await asyncio.wrap_future(loader.submit(catalog.fetch, reference))
        self.log_fields.update(model=loaded.model.name, version=loaded.model.version)
        return loaded

    async def body(self) -> bytes:
        """As `Request.body()`, without the generator, which costs a small request more than parsing it."""
        parts, more = [], True
        while more:
            message = await self._receive()
            if message["type"] == "http.disconnect":
                raise ClientDisconnect
            parts.append(message.get("body", b""))
            more = message.get("more_body", False)
        return b"".join(parts)

    async def run(self, pool: BoundedPool, work: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        """Do work in a thread, once the body is read.

        If the client leaves, work that waits is dropped, and work that runs ends at its next `report`.
        """

        async def watch() -> None:
            with suppress(HTTPException):
                while (await self._receive())["type"] != "http.disconnect":
                    pass
            self._abandoned = True
            job.cancel()

        with pool.slot():
            job, watcher = pool.submit(work, *arguments), asyncio.create_task(watch())
            try:
                return await asyncio.wrap_future(job)
            except asyncio.CancelledError:
                if self._abandoned:
                    raise ClientDisconnect from None
                raise
            finally:
                watcher.cancel()

    def report(self, predictions: Predictions) -> None:
        """For work in a thread, after each part: count it, and stop if nobody waits for the rest."""
        self.service.metrics.classified(predictions)
        if self._abandoned:
            raise ClientDisconnect


def context_of(request: Request) -> RequestContext:
    context: RequestContext = request.scope[CONTEXT]
    return context
