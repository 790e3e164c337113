"""What a model can judge: its languages, the codes that exist, and its topic. The rest must not decide a class."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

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


class Reading(NamedTuple):
    """Some patents as a model reads them."""

    batch: FeatureBatch
    """Without what the model cannot read."""
    unread: dict[int, list[str]]
    """By row, a note on each thing that was taken out."""
    given: Ints
    """The pattern of the fields that each patent came with."""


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

    def read(self, batch: FeatureBatch) -> Reading:
        """Take out text in a language that was not learned, and codes that do not exist."""
        foreign: dict[int, dict[str, int]] = defaultdict(dict)
        for field in self._fields_in(batch):
            masks = self.languages.of(batch, field)
            for row in _unlearned(masks, self.learned).tolist():
                foreign[row][field] = int(masks[row])
        made_up = []
        if self.reads & CODES:
            made_up = _with_made_up_codes(*batch.paths(CODE_FIELDS), batch.present, self.groups).tolist()
        if not (foreign or made_up):
            return Reading(batch, {}, batch.present)
        patents, unread = list(batch.patents), defaultdict[int, list[str]](list)
        for row, fields in foreign.items():
            patents[row] = with_abstract(patents[row]._replace(**dict.fromkeys(fields, "")))  # type: ignore[arg-type]
            unread[row].append(_foreign_note(tuple(fields.items())))
        for row in made_up:
            patents[row], codes = self._without_unknown_codes(patents[row], batch)
            unread[row] += [f"no such CPC or IPC group, so not read: {', '.join(codes[:3])}"] * bool(codes)
        return Reading(FeatureBatch(patents, batch.trees, batch.backend), unread, batch.present)

    def off_topic(self, batch: FeatureBatch) -> Bools:
        return self.topic.excludes(batch, self.in_english(batch)) if self.topic else np.zeros(len(batch), np.bool_)

    def in_english(self, batch: FeatureBatch) -> Bools:
        """The patents whose title and abstract have English words, and are in no other language."""
        english: Bools = self.languages.of(batch, "title") | self.languages.of(batch, "abstract") == ENGLISH
        return english

    def remarks(self, reading: Reading, views: Sequence[View]) -> list[tuple[str, ...]]:
        """For each patent: what was not read, what is missing, and whether its class rests on codes alone."""
        batch = reading.batch
        legible = [False] * len(batch)
        if self.reads & TEXT:
            legible = (self.languages.of(batch, "title") | self.languages.of(batch, "abstract")).tolist()
        if not all(legible):  # Words that are in no dictionary may still be known from training.
            known = [batch.features(view).known for view in views if not view.pattern & CODES]
            legible = np.any([legible, *known], axis=0).tolist()
        cases = zip(reading.given.tolist(), batch.present.tolist(), map(bool, legible), strict=True)
        remarks = [_remarks(self.reads, self.leans_on, *case) for case in cases]
        for row, notes in reading.unread.items():
            remarks[row] = (*notes, *remarks[row])
        return remarks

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
    missing += ["codes"] * bool(leans_on & CODES and not given & CODES)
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
