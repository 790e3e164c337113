"""JSON in, JSON out: the work behind `/classify` and `/batch`, with no HTTP in it."""

from collections.abc import Callable
from typing import Any, NamedTuple

import msgspec

from patentcat.errors import InputError
from patentcat.model.model import Model
from patentcat.model.predictions import Predictions
from patentcat.patent import Patent
from patentcat.service.api.options import Options
from patentcat.service.api.parsing import id_of, parse_patent, split_batch
from patentcat.service.http.errors import past_limit
from patentcat.settings import ServiceSettings

_SLICE = 512
"""Patents handled at once, so that memory stays low and no step keeps other threads waiting."""
_SLICE_PROBABILITIES = 100_000
_IN_PARTS = "Send it in parts."
_CODES_AN_EXPLANATION = 50
"""On average. Each code is left out in turn, so codes set the cost."""
_encode = msgspec.json.Encoder().encode


class ClassifyJob(NamedTuple):
    model: Model
    options: Options
    limits: ServiceSettings
    report: Callable[[Predictions], None]

    def one(self, body: bytes) -> bytes:
        (result,) = self._results([parse_patent(body, self.limits)])
        if "error" in result:
            raise InputError(result["error"])
        return _encode(result)

    def many(self, body: bytes) -> bytes:
        entries = split_batch(body, self.limits)
        step = max(1, min(_SLICE, _SLICE_PROBABILITIES // self._check_size(len(entries))))
        if self.options.explain:  # Whole, so that its codes are counted before any work is done.
            step = self.limits.max_explained
        parts = [self._slice(entries[start : start + step]) for start in range(0, len(entries), step)]
        return b"".join([b'{"results":[', b",".join(parts), b"]}"])

    def _slice(self, entries: list[msgspec.Raw]) -> memoryview:
        patents, errors, limits = [], {}, self.limits
        for place, entry in enumerate(entries):
            try:
                patents.append(parse_patent(entry, limits))
            except InputError as error:
                errors[place] = {"id": id_of(entry, limits), "error": str(error)}
        results = self._results(patents) if patents else []
        for place, failure in errors.items():
            results.insert(place, failure)
        return memoryview(_encode(results))[1:-1]

    def _results(self, patents: list[Patent]) -> list[dict[str, Any]]:
        model, options = self.model, self.options
        most_codes = max(self.limits.max_codes, _CODES_AN_EXPLANATION * self.limits.max_explained)
        if options.explain and sum(len(patent.cpc + patent.ipc) for patent in patents) > most_codes:
            raise past_limit("The batch has too many codes to explain", most_codes, "max_explained", _IN_PARTS)
        thresholds = model.categories.read_thresholds(options.threshold) if options.threshold else None
        predictions = model.predict(
            patents, breakdown=options.breakdown, explain=options.explain, thresholds=thresholds
        )
        self.report(predictions)
        return predictions.results(options.top_k)

    def _check_size(self, count: int) -> int:
        """Refuse a batch that is too large. Returns the number of probabilities in one result."""
        model, options, limits = self.model, self.options, self.limits
        each = min(options.top_k or len(model.classes), len(model.classes))
        each *= 1 + options.breakdown * len(model.ensemble.members)
        if options.explain and count > limits.max_explained:
            what = f"The batch has {count:,} patents to explain"
            raise past_limit(what, limits.max_explained, "max_explained", _IN_PARTS)
        if count * each > limits.max_probabilities:
            what, remedy = f"The answer would hold {count * each:,} probabilities", "Use top_k or breakdown=false."
            raise past_limit(what, limits.max_probabilities, "max_probabilities", remedy)
        return each
