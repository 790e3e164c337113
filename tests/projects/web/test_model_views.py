"""The views of a served model, with projects off."""

import re

import pytest
from playwright.sync_api import expect

import patentcat
from patentcat.bundles.store import Store
from patentcat_training import train

pytestmark = pytest.mark.browser
MARKUP = "<img src=x onerror=alert(1)>"
KEY = "open sesame"


@pytest.fixture(scope="module")
def store(tmp_path_factory, model, multi_label_model, invent, train_on):
    """energy@1 has a class named in markup, energy@2 is plain, `several` is multi-label, and `broken` is damaged."""
    store = Store(tmp_path_factory.mktemp("models"))
    marked = [p._replace(labels=(MARKUP,)) if p.labels == ("wind",) else p for p in invent(30)]
    renamed = multi_label_model.model_copy(update={"name": "several"}), model.model_copy(update={"name": "broken"})
    for one in train_on(marked, "fast").model, model, *renamed:
        store.publish(one)
    (store.folder("broken", 1) / "manifest.json").write_text("{")
    return store


@pytest.fixture(scope="module")
def url(chromium, launch, store):
    return launch(store.root, model="energy", api_key=KEY, projects="off", max_upload_rows=500).url


@pytest.fixture
def page(open_tab, url):
    page = open_tab(url)
    page.add_init_script(f"sessionStorage.setItem('patentcat key', '{KEY}')")
    page.goto("/")
    expect(page).to_have_url(re.compile("model=energy%402"))
    return page


def choose(page, content, name="export.csv"):
    page.get_by_role("link", name="An export").click()
    page.set_input_files("#export [type=file]", {"name": name, "mimeType": "text/csv", "buffer": content})


def labels_in(path):
    return {patent.id: patent.labels for patent in patentcat.read(path) if patent.labels is not None}


def test_pasting_by_keyboard_gives_bars_learners_marked_words_and_the_tree(page):
    expect(page.get_by_role("link", name="Projects")).to_have_count(0)
    page.locator("[name=title]").focus()
    for text in "Rotor BLADES", "A blade on a tower.", "F03D 1/06":
        page.keyboard.type(text)
        page.keyboard.press("Tab")
    page.get_by_text("Claims and description").click()
    page.locator("[name=claims]").fill("1. A blade.")
    page.keyboard.press("Control+Enter")
    expect(page.locator("#patent .verdict")).to_have_text("wind")
    assert {"BLADES", "blade"} <= set(page.locator(".marked mark").all_inner_texts())
    expect(page.locator(".in-claims mark")).to_have_count(0)
    expect(page.locator(".tree code")).to_have_text(["F", "F03", "F03D", "F03D1/00", "F03D1/06"])
    expect(page.locator("#patent")).to_contain_text("patentcat scheme")
    expect(page.locator(".glossary")).to_contain_text("distances between CPC trees")

    page.get_by_role("button", name="MRI coil").click()
    expect(page.locator("#patent .verdict")).to_have_text("Off topic")
    page.get_by_role("button", name="Back to your patent").click()
    expect(page.locator("[name=title]")).to_have_value("Rotor BLADES")
    page.get_by_role("button", name="Clear").click()
    page.get_by_role("button", name="Classify").click()
    expect(page.get_by_role("alert")).to_contain_text("Paste some text")


def test_the_pick_outlasts_a_reload_and_no_answer_stays_under_another_name(page, store, model):
    page.locator("[name=title]").fill("rotor blade nacelle tower cathode anode lithium")
    page.keyboard.press("Enter")
    expect(page.locator(".result")).to_contain_text("energy@2 says")
    page.select_option("[name=model]", "broken")
    expect(page.get_by_role("alert").first).to_contain_text("broken")
    expect(page.locator("#patent .verdict")).to_have_count(0)

    page.select_option("[name=model]", "several")
    page.locator(".result").get_by_role("button", name="battery").click()
    expect(page.locator(".marked mark").first).to_have_text("cathode")
    expect(page.get_by_role("alert")).to_have_count(0)

    page.get_by_role("link", name="Scores").click()
    page.reload()
    expect(page.locator("#scores")).to_contain_text("several@1")
    store.publish(model.model_copy(update={"name": "newer"}))
    page.evaluate("dispatchEvent(new Event('focus'))")
    expect(page.locator("[name=model]")).to_contain_text("newer")


def test_a_first_sort_shows_its_parents_what_it_rests_on_and_that_it_has_no_scores(page, store, examples):
    train(
        examples / "export.csv",
        name="first",
        models=store.root,
        categories=["Power > wind", "Power > solar", "battery"],
    )
    page.goto("/#patent?model=first@1")
    page.locator("[name=cpc]").fill("F03D 1/06")
    page.keyboard.press("Control+Enter")
    expect(page.locator(".result")).to_contain_text(re.compile(r"says\s*Power > wind.*Parents\s*Power.*codes alone"))
    page.get_by_role("link", name="Scores").click()
    expect(page.locator("#scores")).to_contain_text("No scores yet")


def test_uploading_filtering_correcting_and_downloading(page, examples, downloaded):
    choose(page, (examples / "export.csv").read_bytes())
    rows, wind = page.locator(".patents tbody tr"), page.locator(".counts [value=wind]")
    expect(rows).to_have_count(40)
    size = int(wind.locator("b").inner_text())
    wind.click()
    expect(rows).to_have_count(size)
    first, second = rows.locator("code").all_inner_texts()[:2]

    page.get_by_label("A class that the model lacks").fill("tides")
    page.keyboard.press("Enter")
    page.get_by_label(f"Category of {first}").select_option("tides")
    for was, name in ("true", first), ("false", first), ("false", second):
        expect(tick := page.get_by_label(f"Checked {name}")).to_have_attribute("aria-checked", was)
        tick.press("Space")
    expect(page.get_by_text("2 of 40 checked")).to_be_visible()
    checked = {first: ("tides",), second: ("wind",)}
    assert labels_in(downloaded(page, "Download checked rows")) == checked

    page.select_option("[name=version]", "1")
    expect(page.locator("#export .drop")).to_contain_text("energy@1")
    everything = downloaded(page, "Download all rows")
    assert len(patentcat.read(everything)) == 40 and labels_in(everything) == checked
    choose(page, b"id,title\nA,lithium cathode\n")
    expect(rows.locator("code")).to_have_text(["A"])


def test_a_dropped_file_is_paged_searched_whole_and_corrected_in_bulk(page):
    lines = "".join(f"US2017{n:07}A1,rotor blade,{'tower ' * 200}{'leakage' * (n % 2)}\n" for n in range(120))
    files = page.evaluate_handle(
        "text => { const t = new DataTransfer(); t.items.add(new File([text], 'a.csv')); return t }",
        f"id,title,abstract\n{lines}",
    )
    page.dispatch_event("body", "drop", {"dataTransfer": files})
    page.get_by_role("button", name="Next").click()
    expect(page.locator(".shown")).to_have_text("51 to 100 of 120")
    page.get_by_role("searchbox").fill("US 2017/000007")
    expect(page.locator(".patents tbody code")).to_have_text(["US20170000007A1"])
    page.get_by_role("searchbox").fill("Leakage")
    expect(page.locator(".shown")).to_have_text("1 to 50 of 60")

    page.get_by_label("Select this page").check()
    page.get_by_role("button", name="Select all 60").click()
    page.get_by_label("Category of the selected").select_option("solar")
    page.get_by_role("button", name="Apply").click()
    expect(page.locator(".counts [value=solar] b")).to_have_text("60")
    page.get_by_role("button", name="Undo").click()
    expect(page.locator(".counts [value=solar] b")).to_have_text("0")


def test_a_dropped_file_is_sorted_and_filtered_by_confidence(page):
    choose(page, b"id,title\nUS10,lithium cathode\nUS9,Rotor blade\nEP7,photovoltaic panel\nUS100,zzz\n")
    numbers = page.locator(".patents tbody code")
    page.select_option("[name=order]", "number")
    expect(numbers).to_have_text(["EP7", "US9", "US10", "US100"])
    page.select_option("[name=order]", "category")
    expect(numbers).to_have_text(["US10", "EP7", "US9", "US100"])
    page.select_option("[name=order]", "title")
    page.get_by_role("button", name="Reverse").click()
    expect(numbers).to_have_text(["US100", "US9", "EP7", "US10"])
    for end, percentage, left in ("Lowest", "20", 3), ("Highest", "21", 0), ("Highest", "", 3):
        page.get_by_label(f"{end} confidence").fill(percentage)
        expect(page.locator(".shown")).to_contain_text(f"of {left}" if left else "No patent matches")


def test_several_labels_are_added_and_removed(page, downloaded):
    page.select_option("[name=model]", "several")
    choose(page, b"id,title,cpc\nA,rotor blade tower nacelle,F03D1/06\n")
    for name in "solar", "battery":
        page.get_by_label("Category of A").select_option(name)
        expect(page.get_by_label(f"Remove {name}")).to_be_visible()
    page.get_by_label("Remove wind").click()
    assert set(labels_in(downloaded(page, "Download checked rows"))["A"]) == {"solar", "battery"}


def test_a_long_list_of_classes_is_offered_once_it_is_reached(page):
    rows = "".join(f"N{n},rotor blade,{f'kind {n}' if n % 2 else 'wind'}\n" for n in range(80))
    choose(page, f"id,title,label\n{rows}".encode())
    page.get_by_label("Category of N1", exact=True).focus()
    page.get_by_label("Category of N1", exact=True).select_option("kind 79")
    expect(page.locator(".counts [value='kind 79'] b")).to_have_text("2")


def test_corrections_survive_a_declined_file_and_bad_files_say_what_to_do(page):
    choose(page, b"id,title\nA,rotor blade\n")
    page.get_by_label("Category of A").select_option("solar")
    page.once("dialog", lambda asked: asked.dismiss())
    choose(page, b"id,title\nB,rotor blade\n")
    expect(page.get_by_label("Category of A")).to_have_value("solar")
    page.once("dialog", lambda asked: asked.accept())
    choose(page, b'id,title\nA,rotor\nB,"blade\nC,tower\n')
    expect(page.get_by_role("alert")).to_contain_text("Export it again from your database")
    choose(page, b"id,title\n" + b"A,rotor\n" * 600)
    expect(page.get_by_role("alert")).to_contain_text("use the command line")
    choose(page, b"Nr,Inhalt\nC,rotor blade\n")
    expect(page.get_by_role("alert")).to_contain_text("Say which column holds the abstract")
    page.locator("[name=abstract_column]").fill("Inhalt")
    page.keyboard.press("Enter")
    expect(page.locator(".patents select")).to_have_value("wind")


def test_markup_stays_text_and_every_view_fits_a_narrow_window(page):
    page.set_viewport_size({"width": 340, "height": 700})
    page.select_option("[name=version]", "1")
    page.locator("[name=title]").fill(f"rotor {MARKUP} blade")
    page.keyboard.press("Enter")
    expect(page.locator(".marked")).to_contain_text(f"rotor {MARKUP} blade")
    choose(page, f"id,title\n{MARKUP},rotor blade {'x' * 200}\n".encode(), "<b>.csv")
    expect(page.locator(".patents code")).to_have_text(MARKUP)
    for link, view in ("One patent", "#patent"), ("An export", "#export"), ("Scores", "#scores"):
        page.get_by_role("link", name=link).click()
        expect(page.locator(view)).to_be_visible()
        expect(page.locator(view)).to_contain_text(MARKUP)
        assert page.evaluate("document.documentElement.scrollWidth") == 340
    expect(page.locator("main img")).to_have_count(0)


def test_the_key_is_asked_for_until_it_is_right_and_serves_the_docs_too(open_tab, url, examples):
    page = open_tab(url)
    page.goto("/#scores")
    page.get_by_label("API key").press("Escape")
    page.keyboard.type("wrong ✓\n")
    expect(page.get_by_role("alert")).to_contain_text("refused")
    page.keyboard.type(f"{KEY}\n")
    expect(page.locator("#scores .value").first).to_have_text(re.compile(r"\d+\.\d%"))
    expect(page.locator("[name=model]")).to_have_value("energy")
    with page.expect_popup() as opened:
        page.get_by_role("link", name="API").click()
    docs = opened.value
    docs.get_by_text("/upload/workbook", exact=True).click()
    docs.get_by_role("button", name="Try it out").click()
    docs.set_input_files("input[type=file]", examples / "export.csv")
    with docs.expect_response(re.compile("/upload/workbook")) as answer:
        docs.get_by_role("button", name="Execute").click()
    assert answer.value.status == 200, answer.value.text()
