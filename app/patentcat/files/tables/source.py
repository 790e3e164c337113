"""The bytes of a file, packed or not, held to the limits."""

import gzip
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, cast

from patentcat.errors import DamagedFileError, FileTooLargeError, InputError, LimitError
from patentcat.files.tables.limits import ALWAYS_UNPACKED, LARGEST_DOCUMENT, MOST_EXPANSION, Limits
from patentcat.system.zips import ZIP_DAMAGE


class Source:
    """A file that knows how much of it has been read."""

    def __init__(self, path: Path, limits: Limits) -> None:
        self.path, self.limits = path, limits
        self.name, self.size = str(path), path.stat().st_size
        self._packing = path.suffix.lower()
        inner = path.with_suffix("") if self._packing == ".gz" else path
        self._member = _only_member(path) if self._packing == ".zip" else None
        self.suffix = (Path(self._member.filename) if self._member else inner).suffix.lower()
        self._raw: IO[bytes] | None = None

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        self.check_size(self._member.file_size if self._member else self.size)
        with self.path.open("rb") as raw:
            self._raw = raw
            try:
                if self._member:
                    with zipfile.ZipFile(raw) as archive, archive.open(self._member) as stream:
                        yield stream
                else:
                    yield cast(IO[bytes], _Unpacked(raw, self)) if self._packing == ".gz" else raw
            except (EOFError, gzip.BadGzipFile, zlib.error, zipfile.BadZipFile) as error:
                raise DamagedFileError(f"{self.name} is cut off, or is not packed as its name says: {error}.") from None

    def progress(self) -> float:
        return 1.0 if self._raw is None or self._raw.closed else self._raw.tell() / max(self.size, 1)

    def check_size(self, unpacked: int) -> None:
        if unpacked > self.limits.size:
            raise FileTooLargeError(
                f"{self.name} holds more than the limit of {self.limits.size / 1e6:,g} MB.", "Split it."
            )
        if unpacked > max(ALWAYS_UNPACKED, MOST_EXPANSION * self.size):
            raise LimitError(
                f"{self.name} unpacks to over {MOST_EXPANSION} times its size, which is the limit."
                " If it does list patents, save it as plain CSV."
            )

    def check_document(self, unpacked: int) -> None:
        """As `check_size`, for what must be in memory all at once."""
        self.check_size(unpacked)
        if unpacked > LARGEST_DOCUMENT:
            raise LimitError(
                f"{self.name} must be read whole, and is past the limit of {LARGEST_DOCUMENT / 1e9:g} GB for that."
                " Save it as CSV, JSON lines or Parquet, which may be of any size."
            )


def _only_member(path: Path) -> zipfile.ZipInfo:
    """Patent offices publish each of their bulk files as an archive of its own."""
    try:
        with zipfile.ZipFile(path) as archive:
            members = [m for m in archive.infolist() if not m.is_dir() and not Path(m.filename).name.startswith(".")]
            if len(members) == 1:
                archive.open(members[0]).close()
                return members[0]
    except (*ZIP_DAMAGE, ValueError) as error:
        raise InputError(f"{path} is cut off, is locked or is not a ZIP archive ({error}).") from None
    raise InputError(f"{path} holds {len(members):,} files. Unpack it, and name those to read.")


class _Unpacked(gzip.GzipFile):
    def __init__(self, raw: IO[bytes], source: Source) -> None:
        super().__init__(fileobj=raw)
        self._source = source

    def read(self, size: Any = -1) -> bytes:
        self._source.check_size(self.tell())
        return super().read(size)

    def read1(self, size: int = -1) -> bytes:
        self._source.check_size(self.tell())
        return super().read1(size)
