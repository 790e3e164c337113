"""The labels that a model was trained on, kept by hash, so that results can show them in place of a guess."""

import hashlib
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from pydantic import Field

from patentcat.component import Component, Stored
from patentcat.patent import Patent
from patentcat.picks import Pick
from patentcat.publications import Number


class TrainingLabels(Component):
    keys: Stored
    """For each patent, a hash of its publication number, or else of its id and text."""
    choices: Stored
    """For each patent, its place in `label_sets`."""
    label_sets: tuple[tuple[str, ...], ...]
    picks: dict[int, Pick] = Field(default_factory=dict)
    """By key, for the patents that `suggest` picked."""

    @classmethod
    def of(cls, patents: Sequence[Patent]) -> "TrainingLabels":
        places: dict[tuple[str, ...], int] = {}
        choices = [places.setdefault(patent.labels or (), len(places)) for patent in patents]
        keys = np.array(list(map(_key, patents)), np.int64)
        picks = {key: patent.picked for key, patent in zip(keys.tolist(), patents, strict=True) if patent.picked}
        return cls(keys=keys, choices=np.array(choices, np.int32), label_sets=tuple(places), picks=picks)

    def find(self, patents: Sequence[Patent]) -> list[tuple[str, ...] | None]:
        return [self._labels.get(_key(patent)) for patent in patents]

    def pick(self, patent: Patent) -> Pick | None:
        return self.picks.get(_key(patent)) if self.picks else None

    @cached_property
    def _labels(self) -> dict[int, tuple[str, ...] | None]:
        """Patents that cannot be told apart, and were labelled differently, have none."""
        labels: dict[int, tuple[str, ...] | None] = {}
        for key, choice in zip(self.keys.tolist(), self.choices.tolist(), strict=True):
            same = labels.setdefault(key, self.label_sets[choice]) == self.label_sets[choice]
            labels[key] = labels[key] if same else None
        return labels


def _key(patent: Patent) -> int:
    number = Number.of(patent.id or "")
    text = number.country + number.serial + number.kind
    if not number.country:
        body = patent.abstract or patent.claims or patent.description
        text += patent.title + body[:1000]
        text += "" if body or (patent.id and patent.title) else "".join(sorted(patent.cpc + patent.ipc))
    digest = hashlib.blake2b(text.encode(errors="replace"), digest_size=8).digest()
    return int.from_bytes(digest, signed=True)
