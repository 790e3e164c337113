import random
import zipfile

import pandas as pd
import pytest

from patentcat.bundles import archive
from patentcat.bundles.store import Store
from patentcat_cli.main import main
from patentcat_training.evaluation.comparison import compare
from patentcat_training.evaluation.estimates import sample_record
from patentcat_training.evaluation.evaluate import evaluate
from patentcat_training.report.card import write_card


@pytest.fixture
def export(tmp_path, model, invent):
    store = Store(tmp_path / "mine")
    store.publish(model, lambda model, folder: write_card(model, folder, invent(60), f"Such as {invent(1)[0].id}."))

    def run(*options):
        path = tmp_path / "energy.zip"
        assert main(["models", "export", "energy", "-o", str(path), "--models", str(store.root), *options]) == 0
        return path

    return run


def imported(path, *options):
    store = Store(path.parent / "theirs")
    status = main(["models", "import", str(path), "--models", str(store.root), *options])
    assert bool(status) == (store.names() == ["biomedical"])
    return None if status else store


def test_an_export_answers_alike_and_names_no_training_patent(export, model, invent):
    path = export()
    with zipfile.ZipFile(path) as file:
        content = b"".join(map(file.read, file.namelist()))
    assert not [patent.id for patent in invent(60) if patent.id.encode() in content]
    store = imported(path)
    copy, patents = store.load("energy", 1), invent(9, seed=1)
    assert copy.classify(patents) == model.model_copy(update={"version": 1}).classify(patents)
    assert copy.classify(patents, explain=True)
    assert not any(map(copy.has_seen, invent(60)))
    assert "labels.csv" not in (store.folder("energy", 1) / "README.md").read_text()
    assert imported(path).versions("energy") == [1, 2]


@pytest.mark.parametrize("is_zip", [True, False])
def test_an_export_replaces_only_an_export(export, is_zip):
    path = export()
    assert export() == path
    with zipfile.ZipFile(path, "a") as file:
        file.writestr("notes.txt", "mine")
    path.write_bytes(mine := path.read_bytes() if is_zip else b"mine")
    assert main(["models", "export", "energy", "-o", str(path), "--models", str(path.parent / "mine")]) == 1
    assert path.read_bytes() == mine


def test_an_export_under_way_has_nothing_beside_its_output(export, tmp_path, monkeypatch):
    before, seen, write = set(tmp_path.iterdir()), [], archive.write_bundle
    monkeypatch.setattr(archive, "write_bundle", lambda *given: (write(*given), seen.append(set(tmp_path.iterdir()))))
    export()
    assert seen == [before]


def test_an_export_keeps_no_key_of_the_random_sample(export, tmp_path, model, invent):
    record = sample_record([(["wind"], ["wind"])], invent(1), 60)
    Store(tmp_path / "mine").publish(model.model_copy(update={"scores": model.scores | {"sample": record}}))
    with zipfile.ZipFile(export()) as file:
        assert str(record["keys"][0]).encode() not in file.read("manifest.json")


def test_scores_of_an_imported_model_say_that_it_may_know_the_patents(export, model, invent):
    copy, notes = imported(export()).load("energy", 1), []
    assert "too good" in evaluate(copy, invent(9))[1]["warnings"][0]
    compare(copy, model, pd.DataFrame({"title": ["Rotor", "Anode"], "label": ["wind", "battery"]}), tell=notes.append)
    assert sum("too good" in note for note in notes) == 1


def test_the_training_patents_go_along_when_asked_for(export, invent):
    store, first = imported(export("--with-patents"), "--name", "power"), invent(1)[0]
    assert store.load("power", 1).has_seen(first)
    assert first.id in (store.folder("power", 1) / "labels.csv").read_text()


@pytest.mark.parametrize("name", ["../outside", "sub/manifest.json", "..\\manifest.json", "run.py"])
def test_a_file_with_other_entries_is_refused(export, name, capsys):
    with zipfile.ZipFile(path := export(), "a") as file:
        file.writestr(name, "x")
    assert not imported(path)
    assert "models export" in " ".join(capsys.readouterr().err.split())


@pytest.mark.parametrize("limit", ["MOST_BYTES", "MOST_FILES"])
def test_an_oversized_file_is_refused(export, monkeypatch, limit):
    monkeypatch.setattr(archive, limit, 3)
    assert not imported(export())


def test_a_damaged_file_is_refused(export):
    path, rng = export(), random.Random(0)
    whole = path.read_bytes()
    for at in [0, *rng.sample(range(len(whole) - 200), 10)]:
        for content in whole[:at], whole[:at] + rng.randbytes(200) + whole[at + 200 :]:
            path.write_bytes(content)
            assert not imported(path)
