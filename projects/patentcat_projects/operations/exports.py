"""Adding and removing exports. A patent that comes again stays one patent, and keeps its labels."""

import re
import secrets
import shutil
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from itertools import count
from pathlib import Path

from patentcat.errors import ConflictError, NotFoundError
from patentcat.families import families
from patentcat.files.labels.overlay import Overlay
from patentcat.files.labels.table_labels import Entry
from patentcat.files.tables.limits import Limits
from patentcat.patent import Patent
from patentcat.service.http.errors import past_limit
from patentcat_projects.operations import search
from patentcat_projects.operations.categories import CategoryNames
from patentcat_projects.operations.labelling import relabelled
from patentcat_projects.operations.reading import Choices, Upload, read_upload
from patentcat_projects.operations.status import describe_export
from patentcat_projects.schemas.projects import Export
from patentcat_projects.store import labels, patents
from patentcat_projects.store.database import Database, now
from patentcat_projects.store.drafts import drop_drafts
from patentcat_projects.store.labels import Judgement
from patentcat_projects.store.patents import StoredExport
from patentcat_projects.store.shelf import Shelf, exports_lock, sync
from patentcat_projects.store.snapshot import Snapshot, forget, snapshot
from patentcat_projects.store.state import State, as_json, revising

_SUFFIXES = re.compile(r"(?:\.[a-z0-9]{1,8}){0,2}$")
_STORED = "[0-9a-f]" * 16 + "*"


def add_export(shelf: Shelf, folder: Path, path: Path, columns: Choices, changed: Callable[[], object]) -> Export:
    """`changed` is called as soon as training can start."""
    settings = shelf.settings
    with exports_lock(folder):
        with snapshot(folder) as view:
            records, known = patents.read_records(view.database), patents.read_exports(view.database)
        _drop_strays(folder, known)
        overlay = Overlay([Entry(patent, list(numbers)) for patent, numbers in records], distinct=True)
        upload = read_upload(path, columns, Limits(settings.max_upload_bytes, settings.max_upload_rows), view, overlay)
        name = secrets.token_hex(8) + _SUFFIXES.findall(path.name.lower())[0]
        stored = StoredExport(path.name, name, now(), columns, upload.patents, 0, upload.notes)
        if not upload.places:
            with snapshot(folder, write=True) as view, revising(view.database) as state:
                stored.labels = _take_labels(view, state, upload, path.name, None)
            changed()
            return describe_export(view, None, stored)
        if len(overlay.entries) > (limit := settings.max_project_patents):
            raise past_limit("The project would have too many patents", limit, "max_project_patents", "Start another.")
        rows = {
            number: patents.encode_record(patent, numbers)
            for number, (patent, numbers, _) in enumerate(overlay.entries)
            if number >= len(records) or patent is not records[number][0]
        }
        # Its text is stored twice: as records, and for searching.
        shelf.check_room(folder, path.stat().st_size + 2 * sum(map(len, rows.values())))
        everything = [entry.patent for entry in overlay.entries]
        kin, ids = families(everything, by_text=False).tolist(), _ids(view.index.ids, everything[len(records) :])
        try:
            shutil.copyfile(path, folder / name)
            sync(folder / name)
            sync(folder)
            with snapshot(folder, write=True) as view, revising(view.database) as state:
                state.patents_revision = state.revision
                number = _insert(view.database, stored, upload.places, ids, kin, rows)
                stored.labels = _take_labels(view, state, upload, path.name, number)
                view.database.execute("UPDATE exports SET json = ? WHERE number = ?", [as_json(stored), number])
        except BaseException:
            (folder / name).unlink(missing_ok=True)
            raise
        changed()
        search.write_text(folder, state.revision, [entry[:2] for entry in overlay.entries])
        with snapshot(folder) as view:
            return describe_export(view, number, stored)


def remove_export(folder: Path, export: int) -> None:
    """Its patents go with their labels, unless another export has them. Labels that were given here hold it back."""
    with exports_lock(folder):
        with snapshot(folder, write=True) as view, revising(view.database) as state:
            database, places = view.database, patents.read_places(view.database)
            if export not in places:
                raise NotFoundError(f"There is no export {export}.")
            staying = {n for other, tables in places.items() if other != export for table in tables for n in table}
            if held := len((labels.given_by_people(database) & view.labels.keys()) - staying):
                raise ConflictError(
                    f"{held:,} patents that only this export has were labelled in the project. Take their labels off"
                    " first, or keep the export."
                )
            patents.remove_export(database, export)
            patents.set_families(database, families(patents.read_patents(database), by_text=False).tolist())
            state.patents_revision = state.oldest_sort = state.revision
            known = patents.read_exports(database)
        forget(folder)
        search.drop_text(folder)
        drop_drafts(folder)
        _drop_strays(folder, known)


def _insert(
    database: Database,
    stored: StoredExport,
    places: list[list[int]],
    ids: Sequence[str],
    kin: Sequence[int],
    records: Mapping[int, str],
) -> int:
    """`ids` are those of the new patents, and `kin` the families of all."""
    query, first = "INSERT INTO exports (json, places) VALUES (?, ?)", len(kin) - len(ids)
    export = database.execute(query, [as_json(stored), as_json(places)]).lastrowid or 0
    patents.set_families(database, kin[:first])
    rows = ((number, id_, export, kin[number]) for number, id_ in enumerate(ids, first))
    database.executemany("INSERT INTO patents VALUES (?, ?, ?, ?)", rows)
    database.executemany("REPLACE INTO records VALUES (?, ?)", records.items())
    return export


def _take_labels(view: Snapshot, state: State, upload: Upload, file: str, export: int | None) -> int:
    """A file does not undo corrections by repeating what it, or the project's workbook, said before."""
    adopt, changed = cache(CategoryNames(state).adopt), dict[int, Judgement]()
    before = labels.from_exports(view.database) if export else set()
    for number, (names, repeated, pick) in upload.labels.items():
        if repeated and number in view.judgements:
            continue
        if (number, names := adopt(names)) not in before and {*names} != {*view.labels.get(number, [None])}:
            said = relabelled(view, number, names)
            changed[number] = Judgement(names, said.pick or pick, confirmed=said.confirmed)
    if changed:
        labels.record(view.database, changed, file, export)
    if replaced := sum(number in view.labels for number in changed):
        upload.notes.append(f"{file} changes {replaced:,} earlier labels. Each patent's history keeps them.")
    return len(changed)


def _ids(taken: Sequence[str], new: Sequence[Patent]) -> list[str]:
    """A patent's own, unless it has none or another patent has it too."""
    used, ids, serials = set(taken), list[str](), count(len(taken) + 1)
    for patent in new:
        id_, serial = patent.id or "", next(serials)
        while not id_.strip(".") or id_ in used:
            id_, serial = f"{patent.id or 'patent'} ({serial})", serial + 1
        used.add(id_)
        ids.append(id_)
    return ids


def _drop_strays(folder: Path, exports: Mapping[int, StoredExport]) -> None:
    """The files of removed exports, and of uploads that were cut short."""
    for path in {*folder.glob(_STORED)} - {folder / export.stored_as for export in exports.values()}:
        path.unlink()
