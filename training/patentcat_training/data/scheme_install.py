"""Installing the official CPC title list for this user, from a file or from its publisher."""

import http.client
import re
import tempfile
from os import PathLike
from pathlib import Path
from urllib.parse import urljoin
from urllib.request import Request, urlopen

from patentcat.errors import InputError
from patentcat.taxonomy.scheme import NO_SCHEME, Scheme, installed_path, installed_scheme

PUBLISHER = "https://www.cooperativepatentclassification.org/cpcSchemeAndDefinitions/bulk"
_LINK = re.compile(r"""href=["']([^"']*CPCTitleList(\d{6})\.zip)["']""", re.IGNORECASE)
_MOST_BYTES = 100 << 20


def install_scheme(source: str = PUBLISHER) -> Scheme:
    """`source` is a file, its address, or the address of a page that links to it. A bad one changes nothing."""
    target = installed_path()
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent) as folder:
        draft = Path(folder, "the download")
        if source.startswith(("https://", "http://")):
            draft.write_bytes(_download(source if source.lower().endswith(".zip") else _newest_link(source)))
            scheme = Scheme.read(draft)
        else:
            scheme = Scheme.read(source)
            draft.write_bytes(Path(source).read_bytes())
        draft.replace(target)
    installed_scheme.cache_clear()
    return scheme


def _newest_link(page: str) -> str:
    links = {edition: link for link, edition in _LINK.findall(_download(page).decode(errors="replace"))}
    if not links:
        raise InputError(f"{page} links to no CPCTitleList*.zip. Download the list, and run: patentcat scheme FILE")
    link: str = urljoin(page, links[max(links)])
    if not link.startswith(("https://", "http://")):
        raise InputError(f"{page} links to {link}, which is not on the web.")
    return link


def _download(address: str) -> bytes:
    try:
        with urlopen(Request(address, headers={"User-Agent": "patentcat"}), timeout=60) as response:
            content: bytes = response.read(_MOST_BYTES)
    except (OSError, http.client.HTTPException) as error:
        raise InputError(
            f"Could not fetch {address} ({error}). Download the CPC title list, and run: patentcat scheme FILE"
        ) from error
    return content


def chosen_scheme(choice: str | PathLike[str] | None) -> Scheme:
    """That in a file; none for "none"; or else the installed one, if there is one."""
    if choice is None:
        return installed_scheme() or NO_SCHEME
    return NO_SCHEME if choice == "none" else Scheme.read(Path(choice))
