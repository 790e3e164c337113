"""The words and codes that set each class apart. They come from counts, so any kind of model can have them."""

from collections.abc import Callable, Iterator

import numpy as np
from scipy.sparse import csr_array

from patentcat.kernels.arrays import Bools, Floats
from patentcat.model.model import Model
from patentcat.patent import CODE_FIELDS, TEXT_FIELDS
from patentcat_training.fitting.term_table import TermTable
from patentcat_training.report.layout.page import MOST_ROWS, Cell, Chips, ReportTable

_MOST_WORDS, _MOST_CODES = 10, 5
_LEAST_EVIDENCE = 3.3
"""Half the G statistic that chance alone reaches one time in a hundred."""


def telling_terms(model: Model, terms: TermTable, members: Bools, note: str) -> ReportTable:
    """`members` is [patent, class]. Only the kinds of term that the model reads are listed."""
    read = {field for view in model.ensemble.views for field in view.fields}
    header: list[str] = ["Class"]
    columns: list[list[Cell]] = [list(model.classes)]
    if read.intersection(TEXT_FIELDS):
        header.append("Words")
        columns.append(list(_chips(terms.words, members, _MOST_WORDS, lambda column: (terms.word(column), ""))))
    if read.intersection(CODE_FIELDS):
        header.append("Codes")
        symbols, title = terms.symbols, model.trees.scheme.title
        columns.append(list(_chips(terms.codes, members, _MOST_CODES, lambda at: (symbols[at], title(symbols[at])))))
    rows = [[column[at] for column in columns] for at in np.argsort(-members.sum(axis=0), kind="stable")]
    return ReportTable(f"Telling {' and '.join(header[1:]).lower()}", header, rows, note, folded=len(rows) > MOST_ROWS)


def _chips(
    table: "csr_array[np.float32]", members: Bools, most: int, describe: Callable[[int], tuple[str, str]]
) -> Iterator[Chips]:
    """For each class, the terms with the highest G statistic among those more common inside it than outside."""
    has_any = np.diff(table.indptr) > 0
    members = members & has_any[:, None]
    counts, everyone = csr_array(csr_array(members.T, dtype=np.float32) @ table), int(has_any.sum())
    totals = np.bincount(table.indices, minlength=table.shape[1])
    for at, size in enumerate(members.sum(axis=0).tolist()):
        span = slice(*counts.indptr[at : at + 2])
        columns, inside = counts.indices[span], counts.data[span].astype(np.float64)
        total = totals[columns].astype(np.float64)
        evidence = _entropy(total, everyone) - _entropy(inside, size) - _entropy(total - inside, everyone - size)
        evidence *= (inside > 1) & (inside * everyone > total * size)
        chips = {}
        for best in np.argsort(-evidence, kind="stable")[:most]:
            if evidence[best] >= _LEAST_EVIDENCE:
                term, title = describe(columns[best])
                tip = f"In {inside[best]:,.0f} of these {size:,} patents and {total[best] - inside[best]:,.0f} others."
                chips[term] = f"{title}\n{tip}".strip()
        yield Chips(chips)


def _entropy(some: Floats, of: int) -> Floats:
    """Of a split into `some` and the rest, times `of`."""
    parts = np.array([some, of - some])
    entropy: Floats = -(parts * np.log(parts.clip(1) / max(of, 1))).sum(axis=0)
    return entropy
