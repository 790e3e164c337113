"""Prometheus metrics. Labels come from the routes and the bundles, never from a request."""

import asyncio
import os
from collections.abc import Iterator
from functools import lru_cache

import numpy as np
from prometheus_client import CollectorRegistry, Counter, Histogram, disable_created_metrics, generate_latest
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector

from patentcat.arrays import Floats
from patentcat.predictions import Predictions
from patentcat.service.catalog import Catalog

_SECONDS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60)
_CONFIDENCES = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99)


class _Spread(Histogram):
    def observe_all(self, values: Floats) -> None:
        """As `observe` on each, which would take a tenth of a batch's time."""
        self._sum.inc(float(values.sum()))
        for bucket, count in enumerate(np.bincount(np.searchsorted(self._upper_bounds, values)).tolist()):
            self._buckets[bucket].inc(count)


class Metrics:
    def __init__(self, catalog: Catalog) -> None:
        disable_created_metrics()  # type: ignore[no-untyped-call]
        own, version = CollectorRegistry(), ["model", "version"]
        # Finding a series by its labels costs more than counting in it.
        remember = lru_cache(maxsize=4096)

        def counter(name: str, meaning: str, labels: list[str]) -> Counter:
            return Counter(f"patentcat_{name}", meaning, labels, registry=own)

        self._requests = remember(counter("requests", "Requests answered.", ["route", "method", "status"]).labels)
        self._patents = remember(counter("patents", "Patents put to a model.", version).labels)
        self._abstentions = remember(counter("abstentions", "Patents on which all learners abstained.", version).labels)
        self._silences = remember(
            counter("learner_abstentions", "Patents on which a learner abstained.", [*version, "learner"]).labels
        )
        self._seconds = remember(
            Histogram("patentcat_request_seconds", "Time to answer.", ["route"], registry=own, buckets=_SECONDS).labels
        )
        self._confidence = remember(
            _Spread(
                "patentcat_confidence",
                "The likeliest class's probability.",
                version,
                registry=own,
                buckets=_CONFIDENCES,
            ).labels
        )
        self._shown = own
        if "PROMETHEUS_MULTIPROC_DIR" in os.environ:
            self._shown = CollectorRegistry()
            MultiProcessCollector(self._shown)  # type: ignore[no-untyped-call]
        self._shown.register(_Versions(catalog))

    def answered(self, route: str, method: str, status: int, seconds: float) -> None:
        self._requests(route, method, status).inc()
        self._seconds(route).observe(seconds)

    def classified(self, predictions: Predictions) -> None:
        model, count = predictions.model, len(predictions.patents)
        version = model.name, model.version
        if count == 1:
            spoke = predictions.known[:, 0].tolist()
            if answered := any(spoke):
                self._confidence(*version).observe(max(predictions.probabilities[0].tolist()))
            abstained = int(not answered)
        else:
            spoke = predictions.known.sum(axis=1).tolist()
            confidence = predictions.probabilities[predictions.known.any(axis=0)].max(axis=1)
            self._confidence(*version).observe_all(confidence)
            abstained = count - len(confidence)
        self._patents(*version).inc(count)
        self._abstentions(*version).inc(abstained)
        for learner, times in zip(model.ensemble.members, spoke, strict=True):
            if times < count:
                self._silences(*version, learner).inc(count - times)

    def classified_soon(self, predictions: Predictions) -> None:
        """For work on the event loop: count once the answer has gone out."""
        asyncio.get_running_loop().call_soon(self.classified, predictions)

    def text(self) -> bytes:
        return generate_latest(self._shown)


class _Versions(Collector):
    """What the worker that is asked holds. All workers follow the same folder."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog

    def collect(self) -> Iterator[Metric]:
        serving = GaugeMetricFamily("patentcat_serving_version", "The version that a name means.", labels=["model"])
        for reference, model in self._catalog.serving().items():
            if reference == model.name:
                serving.add_metric([model.name], model.version)
        yield serving
        yield GaugeMetricFamily(
            "patentcat_refused_bundles", "Bundles that cannot be loaded.", len(self._catalog.faults())
        )
