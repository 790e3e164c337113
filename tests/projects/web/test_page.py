"""The page, in a real browser, against the real command."""

import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

import patentcat
from patentcat.bundles.store import Store

pytestmark = pytest.mark.browser
EXPORT = Path(__file__).parents[3] / "examples" / "export.csv"
MARKUP = "<img src=x onerror=alert(1)>"
KEY = "open sesame"
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-background-networking"])


@pytest.fixture(scope="module")
def url(browser, launch, tmp_path_factory, model, multi_label_model, invent, train_on):
    """energy@1 has a class named in markup, energy@2 is plain, and `several` is multi-label."""
    store = Store(tmp_path_factory.mktemp("models"))
    marked = [p._replace(labels=(MARKUP,)) if p.labels == ("wind",) else p for p in invent(30)]
    for own in train_on(marked, "fast").model, model, multi_label_model.model_copy(update={"name": "several"}):
        store.publish(own)
    return launch(store.root, model="energy", api_key=KEY).url


@pytest.fixture
def stranger(browser, url):
    """A tab without the key. It must raise no script error, and ask nothing of another host."""
    page, faults = browser.new_page(base_url=url), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda sent: sent.url.startswith((url, "blob:", "data:")) or faults.append(sent.url))
    page.on("console", lambda said: "Content Security Policy" in said.text and faults.append(said.text))
    yield page
    page.close()
    assert not faults


@pytest.fixture
def page(stranger):
    stranger.add_init_script(f"sessionStorage.setItem('patentcat key', '{KEY}')")
    stranger.goto("/")
    expect(stranger.locator("#view-scores")).to_contain_text("energy@2")
    return stranger


def choose(page, content, name="export.csv"):
    page.get_by_role("link", name="An export").click()
    page.set_input_files("#file", {"name": name, "mimeType": "text/csv", "buffer": content})


def downloaded(page, button, tmp_path):
    with page.expect_download() as download:
        page.get_by_role("button", name=button).click()
    download.value.save_as(path := tmp_path / download.value.suggested_filename)
    return {patent.id: patent.labels for patent in patentcat.read(path)}


def test_pasting_by_keyboard_gives_bars_learners_marked_words_and_the_tree(page):
    page.get_by_label("Title", exact=True).first.focus()
    for text in "Rotor BLADES", "A blade on a tower.", "F03D 1/06":
        page.keyboard.type(text)
        page.keyboard.press("Tab")
    page.keyboard.press("Control+Enter")
    expect(page.locator("#result .verdict")).to_have_text("wind")
    expect(page.locator(".bars .meter")).to_have_count(3)
    assert {"BLADES", "blade"} <= set(page.locator(".marked mark").all_inner_texts())
    expect(page.locator(".tree code")).to_have_text(["F", "F03", "F03D", "F03D1/00", "F03D1/06"])
    expect(page.locator("#details thead")).to_contain_text("cpc-tree")
    expect(page.locator("#details td[title=Abstained]")).to_have_count(3)


def test_an_empty_form_and_an_unknown_text_say_what_to_do(page):
    page.get_by_role("button", name="Classify").click()
    expect(page.get_by_role("alert")).to_contain_text("Paste some text")
    page.locator("[name=title]").fill("zzz")
    page.keyboard.press("Enter")
    expect(page.locator("#result")).to_contain_text("Add more text or codes")


def test_uploading_filtering_correcting_and_downloading(page, tmp_path):
    choose(page, EXPORT.read_bytes())
    rows = page.locator("#patents tbody tr")
    expect(rows).to_have_count(40)
    page.get_by_role("button", name="Patent", exact=True).click()
    expect(rows.first).to_contain_text("XX0002001A1")
    wind = page.locator("#counts button[value=wind]")
    size = int(wind.locator("b").inner_text())
    wind.click()
    expect(rows).to_have_count(size)
    first, second, third = rows.locator("code").all_inner_texts()[:3]

    page.get_by_label("A class that the model lacks").fill("tides")
    page.keyboard.press("Enter")
    page.get_by_label(f"Category of {first}").select_option("tides")
    page.get_by_label(f"Category of {second}").press("ArrowUp")
    page.get_by_label(f"Checked {third}").press("Space")
    expect(wind.locator("b")).to_have_text(str(size - 2))
    checked = {first: ("tides",), second: ("solar",), third: ("wind",)}
    assert downloaded(page, "Download checked rows", tmp_path) == checked

    page.get_by_label("Version").select_option("1")
    expect(page.locator("#drop")).to_contain_text("energy@1")
    everything = downloaded(page, "Download all rows", tmp_path)
    assert len(everything) == 40 and checked.items() <= everything.items() and (MARKUP,) in everything.values()


def test_a_dropped_file_is_paged_and_filtered_by_confidence(page):
    text = "id,title\n" + "".join(f"N{n},{'rotor blade tower' if n else 'zzz'}\n" for n in range(120))
    files = page.evaluate_handle(
        "text => { const t = new DataTransfer(); t.items.add(new File([text], 'a.csv')); return t }", text
    )
    page.dispatch_event("body", "drop", {"dataTransfer": files})
    expect(page.locator("#shown")).to_have_text("1 to 50 of 120")
    for _ in range(2):
        page.get_by_role("button", name="Next").click()
    expect(page.locator("#shown")).to_have_text("101 to 120 of 120")
    page.get_by_label("Confidence to").fill("10")
    expect(page.locator("#patents tbody code")).to_have_text(["N0"])


def test_several_labels_are_added_and_removed(page, tmp_path):
    page.get_by_label("Model").first.select_option("several")
    expect(page.locator("#view-scores")).to_contain_text("Micro-F1")
    choose(page, b"id,title,cpc\nA,rotor blade tower nacelle,F03D1/06\n")
    for name in "solar", "battery":
        page.get_by_label("Category of A").select_option(name)
    page.get_by_label("Remove wind").click()
    assert set(downloaded(page, "Download checked rows", tmp_path)["A"]) == {"solar", "battery"}


def test_a_long_list_of_classes_is_offered_once_it_is_reached(page):
    rows = "".join(f"N{n},rotor blade,{f'own {n}' if n % 2 else 'wind'}\n" for n in range(80))
    choose(page, f"id,title,label\n{rows}".encode())
    choice = page.get_by_label("Category of N1", exact=True)
    choice.focus()
    expect(choice).to_have_value("own 1")
    choice.select_option("own 79")
    expect(page.locator("#counts button[value='own 79'] b")).to_have_text("2")


def test_corrections_survive_a_declined_or_bad_second_file(page):
    choose(page, b"id,title\nA,rotor blade\n")
    page.get_by_label("Category of A").select_option("solar")
    page.once("dialog", lambda asked: asked.dismiss())
    choose(page, b"id,title\nB,rotor blade\n")
    page.once("dialog", lambda asked: asked.accept())
    choose(page, b"Nr,Inhalt\nC,rotor blade\n")
    expect(page.get_by_role("alert")).to_contain_text("“abstract” under “Name the columns”")
    expect(page.get_by_label("Category of A")).to_have_value("solar")
    page.locator("[name=abstract_column]").fill("Inhalt")
    page.keyboard.press("Enter")
    expect(page.locator("#patents select")).to_have_value("wind")


def test_markup_stays_text_and_every_view_fits_a_narrow_window(page):
    page.set_viewport_size({"width": 340, "height": 700})
    page.get_by_label("Version").select_option("1")
    page.locator("[name=title]").fill(f"rotor {MARKUP} blade")
    page.keyboard.press("Enter")
    expect(page.locator(".marked")).to_contain_text(f"rotor {MARKUP} blade")
    choose(page, f"id,title\n{MARKUP},rotor blade {'x' * 200}\n".encode(), "<b>.csv")
    expect(page.locator("#patents code")).to_have_text(MARKUP)
    for link, view in ("One patent", "patent"), ("An export", "export"), ("Scores", "scores"):
        page.get_by_role("link", name=link).click()
        expect(page.locator(f"#view-{view}")).to_be_visible()
        expect(page.locator(f"#view-{view}")).to_contain_text(MARKUP)
        assert page.evaluate("document.documentElement.scrollWidth") == 340
    expect(page.locator("main img")).to_have_count(0)


def test_the_key_is_asked_for_until_it_is_right_and_serves_the_docs_too(stranger):
    stranger.goto("/#scores")
    stranger.get_by_label("API key").fill("wrong ✓")
    stranger.keyboard.press("Enter")
    expect(stranger.get_by_role("dialog")).to_contain_text("refused")
    stranger.keyboard.type(f"{KEY}\n")
    expect(stranger.locator("#view-scores .value").first).to_have_text(re.compile(r"\d+\.\d%"))
    with stranger.expect_popup() as opened:
        stranger.get_by_role("link", name="API").click()
    docs = opened.value
    docs.get_by_text("/upload/workbook", exact=True).click()
    docs.get_by_role("button", name="Try it out").click()
    docs.set_input_files("input[type=file]", EXPORT)
    with docs.expect_response(re.compile("/upload/workbook")) as answer:
        docs.get_by_role("button", name="Execute").click()
    assert answer.value.status == 200, answer.value.text()
