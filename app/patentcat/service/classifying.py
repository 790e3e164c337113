"""JSON in, JSON out: the work behind `/classify` and `/batch`, with no HTTP in it."""

from codecs import BOM_UTF8
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

import msgspec

from patentcat.errors import InputError
from patentcat.model import Model
from patentcat.patent import CODE_FIELDS, TEXT_FIELDS, Patent
from patentcat.predictions import Predictions
from patentcat.service.options import Options
from patentcat.service.refusals import past_limit
from patentcat.settings import ServiceSettings

T = TypeVar("T")
_SLICE = 512
"""Patents handled at once, so that memory stays low and no step keeps other threads waiting."""
_SLICE_PROBABILITIES = 100_000
_TOO_DEEP = "The JSON is nested too deeply: a patent's fields are texts, or lists of texts."
_IN_PARTS = "Send it in parts."
_CODES_AN_EXPLANATION = 50
"""On average. Each code is left out in turn, so codes set the cost."""
_CHARACTERS_A_CODE = 200
"""Room for a title after each code. A longer field is refused unread."""


class _Batch(msgspec.Struct, forbid_unknown_fields=True):
    patents: list[msgspec.Raw]
    """Left unread, so that one bad patent spoils no other."""


_read_batch = msgspec.json.Decoder(_Batch).decode
_read_fields = msgspec.json.Decoder(dict[str, Any]).decode
_encode = msgspec.json.Encoder().encode


class Classifying(NamedTuple):
    model: Model
    options: Options
    limits: ServiceSettings
    report: Callable[[Predictions], None]

    def one(self, body: bytes) -> bytes:
        fields = _decode(_read_fields, body.removeprefix(BOM_UTF8), 'a JSON object such as {"title": "..."}')
        if "patents" in fields:
            raise InputError("/classify takes one patent. Send several to /batch.")
        (result,) = self._results([self._patent(fields, len(body))])
        if "error" in result:
            raise InputError(result["error"])
        return _encode(result)

    def many(self, body: bytes) -> bytes:
        entries = _decode(_read_batch, body.removeprefix(BOM_UTF8), '{"patents": [...]}').patents
        step = max(1, min(_SLICE, _SLICE_PROBABILITIES // self._check_size(len(entries))))
        if self.options.explain:  # Whole, so that its codes are counted before any work is done.
            step = self.limits.max_explained
        parts = [self._slice(entries[start : start + step]) for start in range(0, len(entries), step)]
        return b"".join([b'{"results":[', b",".join(parts), b"]}"])

    def _slice(self, entries: list[msgspec.Raw]) -> memoryview:
        patents, errors = [], {}
        for place, entry in enumerate(entries):
            fields: dict[str, Any] = {}
            try:
                fields = _decode(_read_fields, entry, "a JSON object for each patent")
                patents.append(self._patent(fields, len(entry)))
            except InputError as error:
                given = fields.get("id")
                errors[place] = {"id": str(given) if isinstance(given, str | int) else None, "error": str(error)}
        results = self._results(patents) if patents else []
        for place, failure in errors.items():
            results.insert(place, failure)
        return memoryview(_encode(results))[1:-1]

    def _results(self, patents: list[Patent]) -> list[dict[str, Any]]:
        model, options = self.model, self.options
        most_codes = max(self.limits.max_codes, _CODES_AN_EXPLANATION * self.limits.max_explained)
        if options.explain and sum(len(patent.cpc + patent.ipc) for patent in patents) > most_codes:
            raise past_limit("The batch has too many codes to explain", most_codes, "max_explained", _IN_PARTS)
        thresholds = options.thresholds(model) if options.threshold else None
        predictions = model.predict(
            patents, breakdown=options.breakdown, explain=options.explain, thresholds=thresholds
        )
        self.report(predictions)
        return predictions.results(options.top_k)

    def _patent(self, fields: dict[str, Any], size: int) -> Patent:
        """`size` is the length of its JSON, by which nearly every patent is plainly within the limits."""
        plain = size <= self.limits.max_text and size <= 2 * self.limits.max_codes
        try:
            return Patent.from_fields(fields) if plain else self._large_patent(fields)
        except RecursionError:
            raise InputError(_TOO_DEEP) from None

    def _large_patent(self, fields: dict[str, Any]) -> Patent:
        most_codes, most_text = self.limits.max_codes, self.limits.max_text
        if sum(len(text) for name in TEXT_FIELDS if isinstance(text := fields.get(name), str)) > most_text:
            raise past_limit("The patent has too many characters of text", most_text, "max_text")
        given = [fields.get(name) for name in CODE_FIELDS]
        listed = sum(len(codes) for codes in given if isinstance(codes, list))
        if listed <= most_codes and len(_encode(given)) <= most_codes * _CHARACTERS_A_CODE:
            patent = Patent.from_fields(fields)
            if len(patent.cpc) + len(patent.ipc) <= most_codes:
                return patent
        raise past_limit("The patent has too many codes", most_codes, "max_codes")

    def _check_size(self, count: int) -> int:
        """Refuse a batch that is too large. Returns the number of probabilities in one result."""
        model, options, limits = self.model, self.options, self.limits
        each = min(options.top_k or len(model.classes), len(model.classes))
        each *= 1 + options.breakdown * len(model.ensemble.members)
        if count > limits.max_batch:
            raise past_limit(f"The batch has {count:,} patents", limits.max_batch, "max_batch", _IN_PARTS)
        if options.explain and count > limits.max_explained:
            what = f"The batch has {count:,} patents to explain"
            raise past_limit(what, limits.max_explained, "max_explained", _IN_PARTS)
        if count * each > limits.max_probabilities:
            what, remedy = f"The answer would hold {count * each:,} probabilities", "Use top_k or breakdown=false."
            raise past_limit(what, limits.max_probabilities, "max_probabilities", remedy)
        return each


def _decode(read: Callable[[Any], T], data: bytes | msgspec.Raw, wanted: str) -> T:
    try:
        return read(data)
    except UnicodeDecodeError:
        raise InputError("The text is not UTF-8. Send JSON in UTF-8.") from None
    except RecursionError:
        raise InputError(_TOO_DEEP) from None
    except msgspec.DecodeError as error:
        raise InputError(f"{str(error)[:200]}. Send {wanted}.") from None
