import shutil
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from patentcat.taxonomy import Prototypes, Scheme
from patentcat.taxonomy.scheme import installed_scheme
from patentcat_cli.main import main


@pytest.fixture
def scheme_command(capsys):
    yield lambda *words: (main(["scheme", *map(str, words)]), "".join(capsys.readouterr()))
    main(["scheme", "--remove"])


def test_the_hierarchy_and_titles(scheme_file):
    scheme = Scheme.read(scheme_file)
    assert scheme.lineage("F03D7/10") == ["F", "F03", "F03D", "F03D7/00", "F03D7/06", "F03D7/08", "F03D7/10"]
    assert scheme.lineage("F03D7/999")[-2:] == ["F03D7/00", "F03D7/999"]
    assert [scheme.title(code) for code in ("F03D7/00", "F03D7/08", "F24J2/02")] == ["nacelle", "blade parts", ""]


def test_trees_gain_the_subgroups_between(scheme_file):
    prototypes = [["F03D7/00"], ["F03D7/08"]]
    assert Prototypes(prototypes).distances([["F03D7/10"]]).tolist() == [[1, 1]]
    assert Prototypes(prototypes, scheme=Scheme.read(scheme_file)).distances([["F03D7/10"]]).tolist() == [[3, 1]]


def test_a_model_keeps_what_it_needs_and_takes_unknown_codes(scheme_file, invent, train_on):
    patents = [patent for patent in invent(45) if patent.labels != ("solar",)]
    model = train_on(patents, scheme=Scheme.read(scheme_file)).model
    assert [code in model.trees.scheme for code in ("F03D7/10", "H02S20/00", "H02S20/10")] == [True, True, False]
    unknown, made_up = model.classify([{"cpc": "F03D7/123"}, {"cpc": "F03D999/99"}])
    assert (unknown["label"], made_up["label"]) == ("wind", None)


def test_installing_from_a_file_and_a_bad_one_changes_nothing(scheme_command, scheme_file, tmp_path):
    assert "No scheme" in scheme_command("--status")[1]
    assert scheme_command(scheme_file)[0] == 0
    (tmp_path / "notes.txt").write_text("hello")
    status, said = scheme_command(tmp_path / "notes.txt")
    assert (status, "is not the CPC title list" in said) == (1, True)
    installed_scheme.cache_clear()
    assert "F03D7/10" in installed_scheme()


def test_installing_the_newest_edition_that_a_page_links_to(scheme_command, scheme_file, tmp_path):
    shutil.copy(scheme_file, tmp_path)
    (tmp_path / "index.html").write_text(f'<a href="CPCTitleList201901.zip"></a><a href="{scheme_file.name}"></a>')
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.01}).start()
        try:
            address = f"http://127.0.0.1:{server.server_port}/"
            assert "Could not fetch" in scheme_command(f"{address}missing.zip")[1]
            assert scheme_command(address)[0] == 0
        finally:
            server.shutdown()
    assert "F03D7/10" in installed_scheme()


@pytest.mark.real_data
def test_the_official_list(real_data):
    scheme = Scheme.read(real_data / "scheme" / "CPCTitleList202505.zip")
    assert scheme.lineage("A61B5/0055")[-3:] == ["A61B5/00", "A61B5/0048", "A61B5/0055"]
