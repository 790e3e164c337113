"""Drafts an abstract for each patent that a reader reads, and writes the rows back with them."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any

from patentcat.errors import InputError, column_option
from patentcat.files.columns.export import RowBatch
from patentcat.files.input_columns import InputColumns
from patentcat.files.reader import Reader
from patentcat.files.replacing import check_replaceable, starts_with
from patentcat.files.writers import Block, Column, whole_file, write_lines, write_table
from patentcat.patent import Patent
from patentcat_training.studies.summaries.drafts import Draft, Drafter
from patentcat_training.studies.summaries.rouge import rouge

_COLUMNS = ("draft abstract", "draft note")


@dataclass
class DraftTotals:
    """What a run came to. A patent counts once, however many rows it has."""

    sources: Counter[str | None] = field(default_factory=Counter)
    scores: list[dict[str, float]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def check_sources(reader: Reader, sources: tuple[str, ...]) -> None:
    if not any(source in export.layout for export in reader.exports for source in sources):
        raise InputError(
            f"No column is known to hold the {' or the '.join(sources)}, which a draft is made from.",
            "Name one with {}.",
            column_option(sources[0]),
        )


def draft_files(
    reader: Reader,
    drafter: Drafter,
    output: Path | None,
    *,
    most_scored: int,
    each: Callable[[Patent, Draft, int, float], None] = lambda patent, draft, done, share: None,
) -> DraftTotals:
    """`each` is given every patent and its draft, how many are then done, and what share of the input that is."""
    outcome = DraftTotals()
    if output:
        check_replaceable(output, _holds_drafts)

    def drafted() -> Iterator[tuple[RowBatch, list[Draft]]]:
        before = 0.0
        for batch, share in reader.batches():
            drafts, new = [], set(batch.new)
            for position, patent in enumerate(batch.patents):
                drafts.append(draft := drafter(patent))
                if position in new:
                    outcome.sources[draft.source] += 1
                    if patent.abstract and draft.text and len(outcome.scores) < most_scored:
                        outcome.scores.append(rouge(patent.abstract, draft.text))
                    part = (share - before) * (position + 1) / len(batch.patents)
                    each(patent, draft, outcome.sources.total(), before + part)
            before = share
            yield batch, drafts

    if output is None:
        for _ in drafted():
            pass
        return outcome
    with whole_file(output) as stream:
        if output.suffix.lower() == ".jsonl":
            for batch, drafts in drafted():
                write_lines(stream, (_record(batch.patents[position], drafts[position]) for position in batch.new))
        else:
            inputs = InputColumns(reader.exports, with_results=True)
            blocks = (_block(inputs, batch, drafts) for batch, drafts in drafted())
            outcome.notes += write_table(output, stream, _header(inputs.columns), blocks)
    return outcome


def _holds_drafts(path: Path) -> bool:
    if path.suffix.lower() == ".jsonl":
        return starts_with(path, rb'\{"id":[^\n]*?,"(?:draft|error)":')
    return Reader(path).exports[0].table.header[-1].startswith(_COLUMNS[-1])


def _record(patent: Patent, draft: Draft) -> dict[str, Any]:
    if not draft.text:
        return {"id": patent.id, "error": draft.note}
    return {"id": patent.id, "draft": draft.text, "source": draft.source}


def _header(inputs: list[Column]) -> list[Column]:
    """Beside an earlier run's columns, ours are numbered."""
    taken = {column.name.casefold() for column in inputs}
    names = ([name if run == 1 else f"{name} ({run})" for name in _COLUMNS] for run in count(1))
    return inputs + [Column(name) for name in next(pair for pair in names if taken.isdisjoint(pair))]


def _block(inputs: InputColumns, batch: RowBatch, drafts: list[Draft]) -> Block:
    by_row = [drafts[owner] for owner in batch.owners]
    return [*inputs.block(batch.fields, batch.rows), [draft.text for draft in by_row], [draft.note for draft in by_row]]
