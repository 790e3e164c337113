"""What the routes of one worker share."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from starlette.requests import Request

from patentcat.model import Model
from patentcat.service.catalog import Catalog
from patentcat.service.loading import Loaded
from patentcat.service.metrics import Metrics
from patentcat.service.workload import Lane
from patentcat.settings import ServiceSettings
from patentcat.store import Store


class Service:
    def __init__(self, settings: ServiceSettings, shared: Path | None = None) -> None:
        self.settings = settings
        self.catalog = Catalog(Store(settings.models, settings.model), settings.max_loaded, shared)
        self.metrics = Metrics(self.catalog)
        self.bulk = Lane(2, settings.max_jobs)
        """For large batches and files."""
        self.light = Lane(4, 4 * settings.max_jobs)
        """For one patent that takes a while, and for listings."""
        self._loading = Lane(4, settings.max_requests)

    async def loaded(self, reference: str | None) -> Loaded:
        return self.catalog.find(reference) or await self._loading.run(self.catalog.fetch, reference)

    async def model(self, reference: str | None) -> Model:
        """The model that `NAME`, `NAME@VERSION` or None (the default) means now."""
        return (await self.loaded(reference)).model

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
            for lane in self.bulk, self.light, self._loading:
                lane.close()


def service_of(request: Request) -> Service:
    service: Service = request.scope["service"]
    return service
