"""The page, in real browsers, against the real command."""

import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=90_000)


@pytest.fixture(scope="package")
def chromium():
    if not (path := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-background-networking"])


@pytest.fixture
def open_tab(chromium):
    """`open_tab(url)` gives a tab, which must raise no script error and ask nothing of another host."""
    pages, faults = [], []

    def tab(url):
        pages.append(page := chromium.new_page(base_url=url))
        page.set_default_timeout(90_000)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda sent: sent.url.startswith((url, "blob:", "data:")) or faults.append(sent.url))
        page.on("console", lambda said: "Content Security Policy" in said.text and faults.append(said.text))
        return page

    yield tab
    for page in pages:
        page.close()
    assert not faults


@pytest.fixture
def downloaded(tmp_path):
    """`downloaded(page, button)` presses a button, and gives the path of the file that comes."""

    def press(page, button):
        with page.expect_download() as download:
            page.get_by_role("button", name=button).click()
        download.value.save_as(path := tmp_path / download.value.suggested_filename)
        return path

    return press


@pytest.fixture(scope="package")
def examples():
    return Path(__file__).parents[3] / "examples"
