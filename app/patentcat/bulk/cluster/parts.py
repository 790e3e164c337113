"""A folder of result parts, one for each input, that remembers how each was made.

Names that start with `_` or `.` are bookkeeping, which readers of such folders pass over.
"""

import hashlib
import json
import os
import secrets
import shutil
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from patentcat.bulk.summary import Summary
from patentcat.errors import InputError
from patentcat.files.labels.audit import listed
from patentcat.files.writers import whole_file

_JOB, _RECEIPTS, _SCRATCH, _SUCCESS = "_job.json", "_receipts", ".scratch", "_SUCCESS"


class Part(NamedTuple):
    source: Path
    path: Path

    def finished(self, checksum: str) -> Summary | None:
        """The summary, if the part is there and was made from this content. Any other part is removed."""
        try:
            receipt = json.loads(self._receipt.read_bytes())
            if (receipt["input"], receipt["size"]) == (checksum, self.path.stat().st_size):
                return Summary(**receipt["summary"] | {"counts": Counter(receipt["summary"]["counts"])})
        except (FileNotFoundError, ValueError):
            pass
        self.remove()
        return None

    def finish(self, checksum: str, summary: Summary) -> None:
        receipt = {"input": checksum, "size": self.path.stat().st_size, "summary": vars(summary)}
        with whole_file(self._receipt) as stream:
            stream.write(json.dumps(receipt).encode())

    def remove(self) -> None:
        self._receipt.unlink(missing_ok=True)
        self.path.unlink(missing_ok=True)

    @property
    def _receipt(self) -> Path:
        return self.path.parent / _RECEIPTS / f"{self.path.name}.json"


def open_parts(folder: Path, inputs: Sequence[Path], job: Mapping[str, Any]) -> list[Part]:
    """The part for each input, in a folder that is new or holds only an earlier run of this very job."""
    sources = [path.resolve() for path in inputs]
    if missing := [str(path) for path in inputs if not path.exists()]:
        raise InputError(f"These inputs do not exist: {listed(missing)}.")
    if twice := [str(source) for source, times in Counter(sources).items() if times > 1]:
        raise InputError(f"These inputs are given twice: {listed(twice)}.")
    home = folder.resolve()
    if any(source.is_relative_to(home) or home.is_relative_to(source) for source in sources):
        raise InputError(f"{folder} must lie apart from the inputs. Choose another name.")
    if folder.is_file():
        raise InputError(f"On a cluster, the output is a folder of parts, and {folder} is a file.")
    parts = [Part(source, home / _part_name(source, folder.suffix.lower())) for source in sources]
    folder.mkdir(exist_ok=True)
    present = {path.name for path in folder.glob("[!._]*")}
    if strangers := sorted(present - {part.path.name for part in parts}):
        raise InputError(
            f"{folder} holds files that are not from these inputs: {listed(strangers)}."
            " Give their inputs too, remove them, or choose another output."
        )
    _claim(folder, job, is_unused=not present)
    (folder / _SUCCESS).unlink(missing_ok=True)
    (folder / _RECEIPTS).mkdir(exist_ok=True)
    return parts


def scratch_folder(folder: Path) -> Path:
    """A new folder that the workers can see, which lasts until the job is complete."""
    scratch = folder.resolve() / _SCRATCH / secrets.token_hex(4)
    scratch.mkdir(parents=True)
    return scratch


def close_parts(folder: Path) -> None:
    """Clear away what killed workers left, and mark the folder as complete."""
    for leftover in folder.rglob(".*.part"):
        leftover.unlink(missing_ok=True)
    shutil.rmtree(folder / _SCRATCH, ignore_errors=True)
    (folder / _SUCCESS).touch()


def checksum_of(source: Path) -> str:
    """Of a file's content, or of the names and contents of a folder's files."""
    digest = hashlib.sha256()
    for path in _files(source):
        with path.open("rb") as stream:
            digest.update(os.fsencode(path.relative_to(source)) + hashlib.file_digest(stream, "sha256").digest())
    return digest.hexdigest()


def _files(source: Path) -> Iterable[Path]:
    return filter(Path.is_file, sorted(source.rglob("[!.]*"))) if source.is_dir() else [source]


def _part_name(source: Path, suffix: str) -> str:
    """Inputs in different folders may share a name."""
    return f"{source.name.lstrip('._').partition('.')[0][:50]}-{hashlib.sha256(bytes(source)).hexdigest()[:12]}{suffix}"


def _claim(folder: Path, job: Mapping[str, Any], *, is_unused: bool) -> None:
    written, record = json.dumps(job, indent=1, sort_keys=True), folder / _JOB
    if is_unused and not record.exists():
        with record.open("x") as stream:
            stream.write(written)
    try:
        earlier = json.loads(record.read_bytes())
    except (FileNotFoundError, ValueError):
        raise InputError(f"{folder} does not say how its parts were made. Remove it, or choose another.") from None
    if differing := [name for name, value in json.loads(written).items() if earlier.get(name) != value]:
        raise InputError(
            f"{folder} was begun with another {' and '.join(differing)}: see {record}."
            " Repeat that command, remove the folder, or choose another output."
        )
