"""Prometheus metrics. Labels come from the routes and the bundles, never from a request."""

import asyncio
import math
import os
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate

import numpy as np
from prometheus_client import CollectorRegistry, Counter, Histogram, disable_created_metrics, generate_latest
from prometheus_client.core import GaugeMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector

from patentcat.model.predictions import Predictions
from patentcat.service.catalog import Catalog

_SECONDS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60)
_CONFIDENCES = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99)


class Metrics:
    def __init__(self, catalog: Catalog) -> None:
        disable_created_metrics()  # type: ignore[no-untyped-call]
        registry, version = CollectorRegistry(), ["model", "version"]
        # Finding a series by its labels costs more than counting in it.
        remember = lru_cache(maxsize=4096)

        def counter(name: str, meaning: str, labels: list[str]) -> Counter:
            return Counter(f"patentcat_{name}", meaning, labels, registry=registry)

        self._requests = remember(counter("requests", "Requests answered.", ["route", "method", "status"]).labels)
        self._patents = remember(counter("patents", "Patents put to a model.", version).labels)
        self._abstentions = remember(counter("abstentions", "Patents on which all learners abstained.", version).labels)
        self._off_topic = remember(counter("off_topic", "Patents outside the model's topic.", version).labels)
        self._silences = remember(
            counter("learner_abstentions", "Patents on which a learner abstained.", [*version, "learner"]).labels
        )
        self._seconds = remember(
            Histogram(
                "patentcat_request_seconds", "Time to answer.", ["route"], registry=registry, buckets=_SECONDS
            ).labels
        )
        # A `Histogram` takes one value at a time, a tenth of a batch's time. `_Exposition` makes one of these two.
        self._confidences = remember(counter("confidence_bins", "", [*version, "bin"]).labels)
        self._confidence_sum = remember(counter("confidence_sums", "", version).labels)
        multiprocess = "PROMETHEUS_MULTIPROC_DIR" in os.environ
        counts = MultiProcessCollector(None) if multiprocess else registry  # type: ignore[no-untyped-call]
        self._exposition = _Exposition(counts, catalog)

    def answered(self, route: str, method: str, status: int, seconds: float) -> None:
        self._requests(route, method, status).inc()
        self._seconds(route).observe(seconds)

    def classified(self, predictions: Predictions) -> None:
        model, count = predictions.model, len(predictions.patents)
        version = model.name, model.version
        if count == 1:
            spoke = predictions.known[:, 0].tolist()
            if not math.isnan(best := max(predictions.probabilities[0].tolist())):
                self._confidences(*version, bisect_left(_CONFIDENCES, best)).inc()
                self._confidence_sum(*version).inc(best)
            abstained, off_topic = int(not any(spoke)), int(predictions.off_topic[0])
        else:
            spoke = predictions.known.sum(axis=1).tolist()
            confidence = predictions.probabilities[~np.isnan(predictions.probabilities[:, 0])].max(axis=1)
            for index, times in enumerate(np.bincount(np.searchsorted(_CONFIDENCES, confidence)).tolist()):
                self._confidences(*version, index).inc(times)
            self._confidence_sum(*version).inc(float(confidence.sum()))
            abstained, off_topic = count - int(predictions.known.any(axis=0).sum()), int(predictions.off_topic.sum())
        self._patents(*version).inc(count)
        self._abstentions(*version).inc(abstained)
        self._off_topic(*version).inc(off_topic)
        for learner, times in zip(model.ensemble.members, spoke, strict=True):
            if times < count:
                self._silences(*version, learner).inc(count - times)

    def classified_soon(self, predictions: Predictions) -> None:
        """For work on the event loop: count once the answer has gone out."""
        asyncio.get_running_loop().call_soon(self.classified, predictions)

    def text(self) -> bytes:
        return generate_latest(self._exposition)


class _Exposition(Collector):
    """The counts of all workers, and the versions that the one that is asked holds. All follow the same folder."""

    def __init__(self, counts: Collector, catalog: Catalog) -> None:
        self._counts, self._catalog = counts, catalog

    def collect(self) -> Iterator[Metric]:
        families = {family.name: family for family in self._counts.collect()}
        bins, sums = (families.pop(f"patentcat_confidence_{name}", None) for name in ("bins", "sums"))
        yield from families.values()
        if bins and sums:
            yield _confidence_histogram(bins, sums)
        serving = GaugeMetricFamily("patentcat_serving_version", "The version that a name means.", labels=["model"])
        for reference, model in self._catalog.serving().items():
            if reference == model.name:
                serving.add_metric([model.name], model.version)
        yield serving
        yield GaugeMetricFamily(
            "patentcat_refused_bundles", "Bundles that cannot be loaded.", len(self._catalog.faults())
        )


def _confidence_histogram(bins: Metric, sums: Metric) -> Metric:
    bounds, labels = [*map(str, _CONFIDENCES), "+Inf"], ["model", "version"]
    counts = defaultdict[tuple[str, ...], list[float]](lambda: [0] * len(bounds))
    for sample in bins.samples:
        counts[tuple(map(sample.labels.__getitem__, labels))][int(sample.labels["bin"])] = sample.value
    histogram = HistogramMetricFamily("patentcat_confidence", "The likeliest class's probability.", labels=labels)
    for sample in sums.samples:
        version = tuple(map(sample.labels.__getitem__, labels))
        histogram.add_metric(version, list(zip(bounds, accumulate(counts[version]), strict=True)), sample.value)
    return histogram
