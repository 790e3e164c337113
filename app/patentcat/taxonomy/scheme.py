"""The official CPC scheme: each symbol's title, and the hierarchy of subgroups that symbols don't show."""

import io
import re
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import platformdirs

from patentcat.errors import InputError
from patentcat.system.zips import ZIP_DAMAGE

_LINE = re.compile(r"([A-HY](?:\d\d(?:[A-Z](?:\d{1,4}/\d{2,6})?)?)?)\t(\d*)\t(.*)")
_REFERENCE = re.compile(r"\s*\([^()]*\)")


@dataclass(frozen=True, eq=False)
class Scheme:
    """With no entries, as in `NO_SCHEME`, the hierarchy is the one that the symbols spell out."""

    titles: Mapping[str, str] = field(default_factory=dict)
    """Titles as published: `title` gives them without references."""
    parents: Mapping[str, str] = field(default_factory=dict)
    """The parent of each group whose parent is not the one that its symbol implies."""
    _plain: dict[str, str] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def read(cls, path: str | Path) -> "Scheme":
        """Read the publisher's `CPCTitleList*.zip`, or one of the text files in it."""
        titles: dict[str, str] = {}
        parents: dict[str, str] = {}
        above: dict[int, str] = {}
        for line in _lines(Path(path)):
            if match := _LINE.match(line):
                symbol, dots, titles[symbol] = match[1], match[2], match[3]
                if dots:
                    above[int(dots)] = symbol
                    parent = above.get(int(dots) - 1, "")
                    if parent[:4] == symbol[:4] and parent != _implied_parent(symbol):
                        parents[symbol] = parent
        if not titles:
            raise InputError(
                f"{path} is not the CPC title list: it has no line of symbol, level and title, with tabs between."
            )
        return cls(titles, parents)

    def __contains__(self, symbol: object) -> bool:
        return symbol in self.titles

    def __bool__(self) -> bool:
        return bool(self.titles)

    def lineage(self, symbol: str) -> list[str]:
        """The symbols from the section down to `symbol`. A code the scheme lacks hangs from its main group."""
        line: list[str] = []
        while symbol and symbol not in line:
            line.append(symbol)
            symbol = self.parents.get(symbol) or _implied_parent(symbol)
        return line[::-1]

    def title(self, symbol: str) -> str:
        """The title without references to other places; "" where it is not known."""
        if symbol not in self._plain:
            title, found = self.titles.get(symbol, ""), 1
            if not title:
                return ""
            while found and "(" in title:
                title, found = _REFERENCE.subn("", title)
            self._plain[symbol] = " ".join(title.replace("{", "").replace("}", "").split())
        return self._plain[symbol]

    def part_for(self, symbols: Iterable[str]) -> "Scheme":
        """What a model trained on `symbols` needs: their subclasses whole, and all the other main groups."""
        subclasses = {symbol[:4] for symbol in symbols}
        kept = [s for s in self.titles if s[:4] in subclasses or len(s) <= 4 or s.endswith("/00")]
        return Scheme({s: self.title(s) for s in kept}, {s: self.parents[s] for s in kept if s in self.parents})


NO_SCHEME = Scheme()


def installed_path() -> Path:
    """Where `patentcat scheme` keeps the title list."""
    return platformdirs.user_data_path("patentcat") / "cpc-title-list"


@cache
def installed_scheme() -> Scheme | None:
    path = installed_path()
    return Scheme.read(path) if path.exists() else None


def _implied_parent(symbol: str) -> str:
    group, slash, subgroup = symbol.partition("/")
    if slash:
        return symbol[:4] if subgroup == "00" else f"{group}/00"
    return symbol[: {4: 3, 3: 1}.get(len(symbol), 0)]


def _lines(path: Path) -> Iterator[str]:
    try:
        if path.is_file() and zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                for name in sorted(n for n in archive.namelist() if n.lower().endswith(".txt")):
                    yield from io.TextIOWrapper(archive.open(name), encoding="utf-8-sig", errors="replace")
        else:
            with path.open(encoding="utf-8-sig", errors="replace") as lines:
                yield from lines
    except ZIP_DAMAGE as error:
        raise InputError(f"{path} is damaged ({error}). Download it again.") from error
