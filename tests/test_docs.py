"""Every link, anchor and source path in the manual leads somewhere, as does every page that the code names."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", ROOT / "examples/README.md", *sorted(ROOT.glob("docs/**/*.md"))]
PACKAGES = [path.parent for path in ROOT.glob("*/patentcat*/__init__.py")]


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links_and_source_paths_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"
    for path in re.findall(r"`(?:python )?(\w+/[\w/]+\.(?:py|js))\b", prose(page)):
        assert any((folder / path).exists() for folder in (ROOT, *PACKAGES)), path


def test_the_code_names_pages_that_exist():
    sources = [ROOT / "docker-compose.yml", *(path for package in PACKAGES for path in package.rglob("*.py"))]
    named = {page for source in sources for page in re.findall(r"docs/[\w/-]+\.md", source.read_text("utf-8"))}
    assert named and [page for page in named if not (ROOT / page).exists()] == []
