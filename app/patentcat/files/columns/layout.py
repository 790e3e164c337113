"""Which of a table's columns hold which field of a patent."""

import re
from collections.abc import Mapping, Sequence

from patentcat.errors import InputError, did_you_mean
from patentcat.files.columns import contents
from patentcat.files.columns.earlier_results import result_columns
from patentcat.files.tables import names
from patentcat.files.tables.table import Row
from patentcat.patent import CODE_FIELDS, DETAIL_FIELDS, TEXT_FIELDS

Layout = dict[str, list[int]]
"""For each field that the table has, the positions of its columns, best first."""
Choices = Mapping[str, Sequence[str]]
"""For each field that the user has settled, the names of its columns."""

CHOOSABLE = (*names.FIELDS, *DETAIL_FIELDS)
_CPC_ONLY = re.compile(r"^Y|[A-Z]2\d{3}/|/\d{5}|/00\d")


def check_choices(columns: Mapping[str, str | Sequence[str]] | None) -> Choices:
    """The user's `columns`, with a list of names for each field. An empty name leaves the field out."""
    choices: dict[str, list[str]] = {}
    for given, value in (columns or {}).items():
        field = {"label": "labels", "applicant": "applicants"}.get(names.key(given), names.key(given))
        if field not in CHOOSABLE:
            raise InputError(
                f"There is no field {given!r}.{did_you_mean(given, CHOOSABLE)} The fields are {', '.join(CHOOSABLE)}."
            )
        choices.setdefault(field, []).extend(filter(None, [value] if isinstance(value, str) else value))
    return choices


def positions(header: Sequence[str], name: str) -> list[int]:
    """The columns that a user means by a name, or by `#3` for the third."""
    if exact := [position for position, column in enumerate(header) if column == name]:
        return exact
    if re.fullmatch(r"#[0-9]{1,6}", name):
        return [int(name[1:]) - 1] if 0 < int(name[1:]) <= len(header) else []
    return [position for position, column in enumerate(header) if names.key(column) == names.key(name)]


def taken_by(layout: Layout) -> set[int]:
    return {position for found in layout.values() for position in found}


def choose_layout(header: Sequence[str], sample: Sequence[Row], choices: Choices, main_first: bool) -> Layout:
    """Take the user's choices, then known names, then columns whose cells are codes."""
    chosen = {
        field: found
        for field, given in choices.items()
        if (found := [position for name in given for position in positions(header, name)]) or not given
    }
    taken = taken_by(chosen)
    layout = {
        field: [position for position in names.columns_named(header, field) if position not in taken]
        for field in (*names.FIELDS, *names.HELPERS)
    }
    for field in TEXT_FIELDS:
        mentioned = (
            p for p in names.columns_mentioning(header, field) if p not in taken and contents.is_text(sample, p)
        )
        layout[field] = layout[field] or list(mentioned)
        # "Claims" may be their number, and "Full Text" a yes or no.
        layout[field] = [p for p in layout[field] if field == "title" or not contents.is_flag(sample, p)]
    parts = [] if chosen.keys() & set(CODE_FIELDS) else names.code_parts(header)
    layout["labels"] = [p for p in layout["labels"] if not _is_vendors(header, sample, p)]
    if not (layout["claims"] and layout["claim position"]):
        layout["claim position"] = layout["claim kind"] = []
    taken |= taken_by(layout) | result_columns(header)
    _add_code_columns(layout, header, sample, [p for p in range(len(header)) if p not in taken])
    if parts and not any(contents.codes(sample, p).has_groups for field in CODE_FIELDS for p in layout[field]):
        system = next(filter(None, map(names.code_system, header)), "ipc")
        layout["code parts"] = parts
        layout["cpc"], layout["ipc"] = (parts, []) if system == "cpc" else ([], parts)
    if not layout["id"]:
        free = (p for p, name in enumerate(header) if p not in taken and not names.is_about_other_documents(name))
        layout["id"] = [position for position in free if contents.is_numbers(sample, position)][:1]
    for field in CODE_FIELDS:
        if layout[field] is not parts:
            layout[field].sort(key=lambda position: (main_first and not names.is_main(header[position]), position))
    return {field: found for field, found in (layout | chosen).items() if found}


def _is_vendors(header: Sequence[str], sample: Sequence[Row], position: int) -> bool:
    """Whether a column that is named like labels holds a database's codes or scores, as its cells show."""
    name = names.stem(header[position])
    if "clas" in name:
        has_subclass = any(names.key(column[:100]).endswith("subclass") for column in header)
        return contents.codes(sample, position).has_groups or contents.is_national_class(sample, position, has_subclass)
    return name.endswith("relevance") and contents.is_score(sample, position)


def _add_code_columns(layout: Layout, header: Sequence[str], sample: Sequence[Row], free: list[int]) -> None:
    held = {p: contents.codes(sample, p) for p in free + layout["cpc"] + layout["ipc"]}
    for field in CODE_FIELDS:
        # "IP" and "FI" are other things too.
        layout[field] = [p for p in layout[field] if held[p].coded or len(names.key(header[p])) > 2]
    nameless = []
    for position in free:
        content, system = held[position], names.code_system(header[position])
        if names.is_about_other_documents(header[position]):
            continue
        if system and (content.is_codes or not (content.filled or names.is_about_codes(header[position]))):
            layout[system].append(position)
        elif content.is_codes:
            nameless.append(position)
    named = {field for field in CODE_FIELDS if layout[field]}
    for position in nameless:
        content = held[position]
        system = "cpc" if any(map(_CPC_ONLY.search, content.symbols)) else "ipc"
        if not named or (system not in named and content.has_groups):
            layout[system].append(position)
    for field in CODE_FIELDS:
        # Beside whole symbols, a column of their sections or subclasses adds nothing.
        if any(held[p].has_groups for p in layout[field]):
            layout[field] = [p for p in layout[field] if held[p].has_groups or not held[p].filled]
