"""What a model can judge: its languages, the codes that exist, and its topic. The rest must not decide a class."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np

from patentcat.component import Component, Stored
from patentcat.kernels.arrays import Bools, Ints
from patentcat.kernels.jit import kernel
from patentcat.model.languages import ENGLISH, Languages, language_name
from patentcat.model.topic import Topic
from patentcat.model.views.base import FIELD_BITS, FeatureBatch, View, pattern_of, with_abstract
from patentcat.patent import CODE_FIELDS, TEXT_FIELDS, Patent
from patentcat.taxonomy.scheme import installed_scheme
from patentcat.taxonomy.trees import LEVEL_BITS, MAIN_GROUP

OFF_TOPIC = "off topic: unlike the patents that the model was trained on"
CODES_ALONE = "classified from its codes alone"
TEXT, CODES = pattern_of(TEXT_FIELDS), pattern_of(CODE_FIELDS)
_INDEXING_GROUPS = 1000
"""Main groups from here on are a separate series in their subclass."""


class Scope(Component):
    reads: int
    """The pattern of the fields that the model reads."""
    leans_on: int
    """Those of them that most training patents have."""
    languages: Languages
    learned: int
    """The mask of the languages that the model has learned."""
    groups: Stored
    """The sorted keys of the main groups that are known to exist."""
    topic: Topic | None

    def readable(self, batch: FeatureBatch) -> dict[int, tuple[Patent, list[str]]]:
        """By row, each patent that has made-up codes or an unlearned language: without those, and notes on them."""
        foreign: dict[int, dict[str, int]] = defaultdict(dict)
        for field in self._fields_in(batch):
            masks = self.languages.of(batch, field)
            for row in _unlearned(masks, self.learned).tolist():
                foreign[row][field] = int(masks[row])
        changed = {}
        for row, fields in foreign.items():
            patent = batch.patents[row]._replace(**dict.fromkeys(fields, ""))  # type: ignore[arg-type]
            changed[row] = with_abstract(patent), [_foreign_note(tuple(fields.items()))]
        if self.reads & CODES:
            for row in _with_made_up_codes(*batch.paths(CODE_FIELDS), batch.present, self.groups).tolist():
                patent, notes = changed.get(row, (batch.patents[row], []))
                patent, codes = self._without_unknown_codes(patent, batch)
                if codes:
                    changed[row] = (
                        patent,
                        [*notes, f"a code of no known main group was not read: {', '.join(codes[:3])}"],
                    )
        return changed

    def read(self, batch: FeatureBatch) -> FeatureBatch:
        """All the patents, as far as they are readable."""
        changed = self.readable(batch)
        patents = [changed[row][0] if row in changed else patent for row, patent in enumerate(batch.patents)]
        return FeatureBatch(patents, batch.trees, batch.backend) if changed else batch

    def off_topic(self, batch: FeatureBatch) -> Bools:
        return self.topic.excludes(batch, self.in_english(batch)) if self.topic else np.zeros(len(batch), np.bool_)

    def in_english(self, batch: FeatureBatch) -> Bools:
        """The patents whose title and abstract have English words, and are in no other language."""
        english: Bools = self.languages.of(batch, "title") | self.languages.of(batch, "abstract") == ENGLISH
        return english

    def remarks(self, batch: FeatureBatch, given: Ints, views: Sequence[View]) -> list[tuple[str, ...]]:
        """For each patent: whether its class rests on codes alone, or else which fields it came without."""
        legible = [False] * len(batch)
        if self.reads & TEXT:
            legible = (self.languages.of(batch, "title") | self.languages.of(batch, "abstract")).tolist()
        if not all(legible):  # Words that are in no dictionary may still be known from training.
            known = [batch.features(view).known for view in views if not view.pattern & CODES]
            legible = np.any([np.array(legible, np.bool_), *known], axis=0).tolist()
        cases = zip(given.tolist(), batch.present.tolist(), map(bool, legible), strict=True)
        reads, leans_on = self.reads, self.leans_on
        return [_remarks(reads, leans_on, *case) for case in cases]

    def _fields_in(self, batch: FeatureBatch) -> list[str]:
        """The text fields to check. Those past the abstract cost a scan, which most batches can be spared."""
        if len(self._text_fields) <= 2:
            return self._text_fields
        present = int(np.bitwise_or.reduce(batch.present))
        return [field for field in self._text_fields if FIELD_BITS[field] & present]

    @cached_property
    def _text_fields(self) -> list[str]:
        return [field for field in TEXT_FIELDS if FIELD_BITS[field] & self.reads]

    def _without_unknown_codes(self, patent: Patent, batch: FeatureBatch) -> tuple[Patent, list[str]]:
        codes, installed = list(dict.fromkeys(patent.cpc + patent.ipc)), installed_scheme() or ()
        rows = _with_made_up_codes(*batch.trees.paths(zip(codes)), np.zeros(len(codes), np.int64), self.groups)
        unknown = [codes[row] for row in rows if f"{codes[row].partition('/')[0]}/00" not in installed]
        dropped = set(unknown)
        cpc, ipc = (tuple(code for code in given if code not in dropped) for given in (patent.cpc, patent.ipc))
        return patent._replace(cpc=cpc, ipc=ipc), unknown


@lru_cache(maxsize=1024)
def _foreign_note(fields: tuple[tuple[str, int], ...]) -> str:
    language = language_name(dict(fields).get("abstract", fields[0][1]))
    return f"{_listed([name for name, _ in fields], 'and')} not read, being in {language}: the model has not learned it"


@lru_cache(maxsize=1024)
def _remarks(reads: int, leans_on: int, given: int, present: int, legible: bool) -> tuple[str, ...]:
    if reads & TEXT and reads & present & CODES and not legible:
        return (CODES_ALONE,)
    missing = [name for name in TEXT_FIELDS if FIELD_BITS[name] & leans_on & ~given]
    if leans_on & CODES and not given & CODES:
        missing.append("codes")
    return (f"no {_listed(missing, 'or')}, which the model leans on",) if missing else ()


def _listed(names: Sequence[str], last: str) -> str:
    return f" {last} ".join(filter(None, (", ".join(names[:-1]), names[-1])))


@kernel
def _unlearned(masks: Ints, learned: int) -> Ints:
    return np.flatnonzero((masks != 0) & (masks & learned == 0))


@kernel
def _with_made_up_codes(paths: Ints, starts: Ints, present: Ints, groups: Ints) -> Ints:
    """A main group past the last of its subclass is made up. One in a gap may be retired, so it needs company."""
    found = np.zeros(len(present), np.bool_)
    for row in range(len(present)):
        real, doubtful, last = present[row] & TEXT > 0, False, 0
        for key in paths[starts[row] : starts[row + 1]]:
            if key & LEVEL_BITS != MAIN_GROUP or key == last:
                continue
            last, following = key, groups[min(np.searchsorted(groups, key), len(groups) - 1)]
            real |= following == key
            if following != key:
                doubtful = True
                found[row] |= following < key or _series(following) != _series(key)
        found[row] |= doubtful and not real
    return np.flatnonzero(found)


@kernel
def _series(key: int) -> tuple[int, bool]:
    """A main group's subclass, and whether it is an indexing group. See `trees` for a key's bits."""
    return key >> 42, key >> 27 & 0x7FFF >= _INDEXING_GROUPS
