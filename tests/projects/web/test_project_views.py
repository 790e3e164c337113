"""The whole loop of a project, as an analyst goes through it."""

import csv
import re
import shutil
import subprocess

import httpx2
import openpyxl
import pytest
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette
from playwright.sync_api import expect

import patentcat

pytestmark = pytest.mark.browser
MARKUP = "<img src=x onerror=alert(1)>"
TOPICS = "battery: lithium cathode anode electrolyte\nsolar: photovoltaic sunlight panel\nwind: rotor blade turbine"


@pytest.fixture(scope="module")
def service(chromium, launch, tmp_path_factory):
    """`service.restart()` starts it again on the same port and folders."""

    class Service:
        models, projects, port = tmp_path_factory.mktemp("models"), tmp_path_factory.mktemp("projects"), 0

        def restart(self):
            self.served = launch(self.models, port=self.port, projects=self.projects)
            self.url, self.port = self.served.url, int(self.served.url.rpartition(":")[2])

        def call(self, method, path, **options):
            return httpx2.request(method, f"{self.url}/{path}", timeout=90, **options).raise_for_status().json()

        def labels(self, project):
            rows = self.call("GET", f"projects/{project}/patents", params={"decided_by": "user"})["patents"]
            return {row["id"]: row["labels"] for row in rows}

    (running := Service()).restart()
    return running


@pytest.fixture(scope="module")
def patents(invent):
    return {patent.id: patent for patent in invent(90)}


@pytest.fixture
def export(patents, tmp_path):
    """The first 12 patents have labels. The abstracts' column has a name that no database uses."""
    with (path := tmp_path / "Energy.csv").open("w", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(["Publication number", "Title", "Kurz", "CPC", "Priority date", "Applicant", "Category"])
        for n, (id_, patent) in enumerate(patents.items()):
            applicant = ("Acme Inc.", "ACME INC", MARKUP)[n // 3 % 3]
            cells = "; ".join(patent.cpc), f"{2015 + n % 5}-03-14", applicant, patent.labels[0] * (n < 12)
            rows.writerow([id_, f"{patent.title} {n}", patent.abstract, *cells])
    return path


@pytest.fixture
def make_project(service, export):
    def make(name):
        service.call("POST", "projects", json={"name": name})
        form = {"files": {"file": (export.name, export.read_bytes())}, "data": {"columns": '{"abstract": "Kurz"}'}}
        service.call("POST", f"projects/{name}/exports", **form)

    return make


def step(page, name):
    page.get_by_role("navigation", name="Steps").get_by_role("link", name=name).click()


def shown(page):
    expect(page.locator(".deciding")).to_have_attribute("aria-busy", "false")
    return page.locator(".suggestion").get_attribute("data-id")


def press(page, key):
    """Presses a key that moves to another patent, and gives the id of the one that it leaves."""
    before = shown(page)
    page.keyboard.press(key)
    expect(page.locator(".suggestion")).not_to_have_attribute("data-id", before)
    return before


def label_rightly(page, patents, count):
    given = {}
    for _ in range(count):
        [name] = patents[shown(page)].labels
        given[press(page, page.locator(f".choices [value={name}] kbd").inner_text())] = [name]
    return given


def learned(page):
    expect(page.locator(".training")).to_have_text("Up to date")


def confirm(page, action):
    page.get_by_role("dialog").get_by_role("button", name=action).click()
    expect(page.get_by_role("dialog")).to_have_count(0)


def test_the_whole_loop_with_a_reload_a_second_tab_and_a_restart(service, open_tab, export, patents):
    page = open_tab(service.url)
    page.goto("/")
    page.set_input_files("[type=file][multiple]:visible", export)
    page.select_option("select[name=abstract]", "Kurz")
    page.select_option("[name=labels]", "")
    page.get_by_role("button", name="Add to the project").click()
    page.get_by_role("link", name="Next: name the categories").click()
    page.get_by_label("Categories, one a line").fill(TOPICS)
    page.get_by_role("button", name="Sort the patents").click()
    learned(page)
    assert all(int(size) > 15 for size in page.locator(".categories .meter b").all_inner_texts())

    step(page, "Label")
    expect(page.locator(".progress")).to_contain_text("No scores yet")
    given = label_rightly(page, patents, 4)
    mistaken = press(page, "0")
    shown(page)
    page.get_by_role("button", name="Undo").click()
    expect(page.locator(".last")).to_have_text("Undone.")
    expect(page.locator("button:focus")).to_have_count(0)
    press(page, "0")
    press(page, "u")
    assert shown(page) == mistaken and press(page, "s") == mistaken
    page.reload()
    expect(page.locator(".labelled")).to_have_text("4 labelled")

    other = open_tab(service.url)
    other.goto(page.url)
    given |= label_rightly(other, patents, 3)
    other.close()
    expect(page.locator(".labelled")).to_have_text("7 labelled")

    shown(page)
    service.served.process.kill()
    service.served.process.wait()
    page.keyboard.press("1")
    expect(page.locator(".deciding [role=alert]")).to_contain_text("Not saved")
    service.restart()
    given |= label_rightly(page, patents, 11)
    assert service.labels("Energy") == given
    expect(page.locator(".progress .estimate")).to_contain_text("% right")

    step(page, "Results")
    page.get_by_role("button", name="Publish").click()
    page.get_by_role("link", name="Try it").click()
    page.get_by_role("button", name="Wind turbine").click()
    expect(page.locator(".result")).to_contain_text("Energy@1 says")
    expect(page.locator("#patent .verdict")).to_have_text("wind")
    assert service.call("POST", "classify?model=Energy", json={"title": "lithium cathode"})["label"] == "battery"


def test_reviewing_reshaping_and_the_landscape(service, open_tab, make_project, patents):
    make_project("Review")
    page = open_tab(service.url)
    page.goto("/#review?project=Review")
    learned(page)
    page.get_by_role("searchbox").fill("xx 000040 a1")
    expect(page.locator(".patents tbody code")).to_have_text(["XX000040A1"])
    page.get_by_label("Category of XX000040A1").select_option("wind")
    expect(page.locator(".toast")).to_contain_text("Saved 1 patent as wind")
    page.reload()
    page.locator(".patents .plain").click()
    expect(page.get_by_role("dialog")).to_contain_text(re.compile(f"{patents['XX000040A1'].abstract}.*Historywind"))

    page.goto("/#review?project=Review&category=battery&decided_by=model")
    page.keyboard.press("Escape")
    page.get_by_label("Select this page").check()
    page.get_by_label("Category of the selected").select_option("solar")
    page.get_by_role("button", name="Apply").click()
    expect(page.locator(".labelled")).not_to_have_text("13 labelled")
    page.get_by_role("button", name="Undo").click()
    expect(page.locator(".labelled")).to_have_text("13 labelled")

    step(page, "Categories")
    page.locator(".categories li", has_text="wind").get_by_role("button", name="Edit").click()
    page.get_by_label("Parent").fill("Power")
    page.get_by_label("Name", exact=True).fill("air")
    confirm(page, "Save")
    expect(page.locator(".categories")).to_contain_text("Power > air")
    page.locator(".categories li", has_text="solar").get_by_role("button", name="Split").click()
    page.get_by_label("Parts").fill("cells: wafer junction\nmounts: tracker panel")
    confirm(page, "Split")
    page.locator(".categories li", has_text="mounts").get_by_role("button", name="Merge").click()
    page.get_by_label("Into").select_option("cells")
    confirm(page, "Merge")
    labels = service.labels("Review")
    assert (len(labels), labels["XX000040A1"], labels["XX000001A1"]) == (13, ["Power > air"], ["cells"])

    step(page, "Landscape")
    page.locator("[data-spelling='ACME INC'] button").click()
    page.get_by_label("Count it under").fill("Apex")
    confirm(page, "Save")
    learned(page)
    expect(page.locator(".landscape")).to_contain_text(MARKUP)
    page.locator(".landscape tr", has_text="Apex").locator(".meter").click()
    expect(page.locator(".shown")).to_have_text("1 to 30 of 30")

    page.set_viewport_size({"width": 390, "height": 700})
    views = {"Exports": ".items", "Categories": ".categories", "Label": ".title", "Review": ".patents"}
    for name, sign in (views | {"Landscape": ".landscape", "Results": ".pair"}).items():
        step(page, name)
        expect(page.locator(f"{sign}:visible")).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") == 390, name
        expect(page.locator("main img")).to_have_count(0)


def test_a_theme_becomes_a_category(service, open_tab, examples):
    service.call("POST", "projects", json={"name": "Themes"})
    for name in "energy.csv", "export.csv":
        service.call("POST", "projects/Themes/exports", files={"file": (name, (examples / name).read_bytes())})
    page = open_tab(service.url)
    page.goto("/#results?project=Themes")
    learned(page)
    step(page, "Landscape")
    theme = page.locator(".clickable[aria-busy=false] [data-theme]").first
    name = theme.get_attribute("data-name")
    theme.get_by_role("button").click()
    page.get_by_role("link", name="Rename or describe it").click()
    expect(page.locator(".categories li").last).to_contain_text(name)


def test_a_workbook_saved_again_by_libreoffice_brings_its_corrections(
    service, open_tab, make_project, downloaded, tmp_path
):
    if not (office := shutil.which("soffice")):
        pytest.skip("LibreOffice is not on PATH")
    make_project("Office")
    page = open_tab(service.url)
    page.goto("/#results?project=Office")
    learned(page)
    before, path = service.labels("Office"), downloaded(page, "Download the workbook")
    assert len(patentcat.read(path)) == 90
    sheet = openpyxl.load_workbook(path).active
    header, *rows = sheet.rows
    [row] = [row for row in rows if "XX000050A1" in (cell.value for cell in row)]
    row[[cell.value for cell in header].index("category")].value = "battery"
    sheet.parent.save(path)
    profile, saved = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}", tmp_path / "saved"
    subprocess.run([office, profile, "--headless", "--convert-to", "xlsx", "--outdir", saved, path], check=True)

    page.set_input_files("[type=file][multiple]", saved / path.name)
    page.get_by_role("button", name="Add to the project").click()
    expect(page.locator(".done")).to_contain_text("0 new patents, and 1 label added or changed")
    assert service.labels("Office") == before | {"XX000050A1": ["battery"]}


def test_a_project_is_renamed_downloaded_deleted_and_restored(service, open_tab, make_project):
    make_project("Kept")
    page, labels = open_tab(service.url), service.labels("Kept")
    page.goto("/")
    page.locator(".items li", has_text="Kept").get_by_role("button", name="Rename").click()
    page.get_by_label("Name", exact=True).fill(name := f"Été? #1 & {MARKUP}")
    confirm(page, "Rename")
    expect(page.locator(".items li").first).to_contain_text(name)
    with page.expect_download() as download:
        page.locator(".items li", has_text=name).get_by_role("button", name="Download").click()
    page.locator(".items li", has_text=name).get_by_role("button", name="Delete").click()
    confirm(page, "Delete for good")
    expect(page.get_by_role("link", name=name)).to_have_count(0)
    page.get_by_label("Restore a project").set_input_files(download.value.path())
    confirm(page, "Restore")
    page.get_by_role("link", name=name).click()
    expect(page.locator(".labelled")).to_have_text(f"{len(labels)} labelled")


@pytest.fixture
def firefox(tmp_path):
    """Playwright needs its patched build, so the system's Firefox is driven by Mozilla's Marionette."""
    if not (path := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("Firefox is not on PATH")
    driver = Marionette(bin=path, port=0, headless=True, gecko_log=str(tmp_path / "firefox.log"))
    driver.start_session({"timeouts": {"implicit": 90_000}})
    yield driver
    profile = driver.instance.profile
    driver.cleanup()
    profile.cleanup()


def test_finding_more_like_these_in_firefox(service, firefox, export):
    def find(selector):
        return firefox.find_element("xpath" if selector.startswith("//") else "css selector", selector)

    firefox.navigate(service.url)
    find("//label[contains(., 'start with a name')]/input").send_keys("Firefox", Keys.ENTER)
    find(".project")
    find("[type=file][multiple]").send_keys(str(export))
    find("//select[@name='abstract']/option[.='Kurz']").click()
    find("select[name=labels] [value='']").click()
    find("//button[.='Add to the project' and not(@disabled)]").click()
    find("//a[.='Next: name the categories']").click()
    find("[name=numbers]").send_keys("XX000002A1\nxx 000005 a1")
    find("//button[.='Find more']").click()
    find("//h2[.='Finding more of “Relevant”']")
    find(".training[data-state=idle]")
    find("nav [href^='#label']").click()
    found = find(".labelling:has(.deciding[aria-busy=false]) .suggestion").get_attribute("data-id")
    find("body").send_keys("1")
    find("//*[@role='status' and starts-with(., 'Saved as Relevant')]")
    find("nav [href^='#review']").click()
    find("[name=decided_by] [value=user]").click()
    find("//*[.='1 to 3 of 3']")
    assert service.labels("Firefox") == {id_: ["Relevant"] for id_ in ("XX000002A1", "XX000005A1", found)}
