"""Reading patents together with what is to be predicted of them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, cast

from patentcat.errors import InputError
from patentcat.files import Reader, known_symbols
from patentcat.files.labels.audit import tidy
from patentcat.files.reader import Columns, Input
from patentcat.model.model import as_patents
from patentcat.patent import Patent
from patentcat.taxonomy.scheme import Scheme
from patentcat_training.data.categories import Category
from patentcat_training.data.dataset import Dataset
from patentcat_training.data.targets import DECISION, LABELS, MAIN_LABEL, balanced, is_code, labelled_for, target_named

Source = Input | Sequence[Input] | Sequence[Patent | Mapping[str, Any]]


@dataclass(frozen=True)
class Labelled:
    """Where labelled patents come from. `tell` is given each thing that the user should know."""

    source: Source
    labels: Input | None = None
    columns: Columns | None = None
    tell: Callable[[str], object] = lambda note: None
    described: Sequence[Category] = ()
    """With categories, no patent needs a label."""

    def patents(self, target: str, *, with_pool: bool = False) -> list[Patent]:
        """Those that have a value for the target, with it as their first label; `with_pool`, then the unlabelled."""
        patents = self._read(target, with_pool)
        labelled = labelled_for(target, patents)
        pool = [patent for patent in patents if patent.labels is None] if with_pool else []
        lack = "an accepted or rejected decision" if target == DECISION else f"a value for the target {target}"
        if not labelled and not self.described:
            raise InputError(f"None of the {len(patents):,} patents has {lack}.")
        if left_out := len(patents) - len(labelled) - len(pool):
            self.tell(f"Left out for want of {lack}: {left_out:,} of {len(patents):,} patents.")
        return self._balanced(labelled) if target == DECISION else labelled + pool

    def dataset(self, target: str, scheme: Scheme) -> Dataset:
        target = target_named(target)
        if self.described and target not in (LABELS, MAIN_LABEL):
            raise InputError(f"Categories describe labels, so they cannot be given for the target {target}.")
        patents = self.patents(target, with_pool=target == LABELS or bool(self.described))
        data = Dataset.of(patents, scheme, target, self.described)
        for warning in data.warnings(patents):
            self.tell(f"Warning: {warning}")
        if data.pool:
            self.tell(f"Unlabelled: {len(data.pool):,} of {len(patents):,} patents.")
        with_scheme = "with" if scheme else "without"
        count = f"{len(data):,}{' labelled' if data.pool else ''}"
        self.tell(f"{count} patents in {len(data.classes):,} classes, {with_scheme} the CPC scheme.")
        return data

    def _read(self, target: str, with_pool: bool) -> list[Patent]:
        if isinstance(self.source, list | tuple) and any(isinstance(x, Patent | Mapping) for x in self.source[:1]):
            if self.labels is not None:
                raise InputError("A list of patents carries its labels itself. Give a table to join labels to it.")
            return tidy(as_patents(self.source))[0]
        columns = ({"labels": DECISION} if target == DECISION else {}) | dict(self.columns or {})
        reader = Reader(cast(Input, self.source), labels=self.labels, columns=columns, tell=self.tell)
        if not is_code(target):
            return reader.patents() if self.described else reader.labelled(with_pool=with_pool)
        patents = [batch.patents[position] for batch, _ in reader.batches() for position in batch.new]
        known = known_symbols(patents)
        return [patent.settled(known) for patent in patents]

    def _balanced(self, decided: list[Patent]) -> list[Patent]:
        if not (kept := balanced(decided)):
            raise InputError(
                f"All {len(decided):,} decisions are the same. Both accepted and rejected ones are needed."
            )
        self.tell(
            f"Balanced: {len(kept) // 2:,} accepted and as many rejected, of {len(decided):,} decided applications."
        )
        return kept
