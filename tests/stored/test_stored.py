"""Bundles as released versions wrote them must open, whole, and give the results that they gave then.

Never change a folder here. For a release, set RELEASED to FORMAT: the last test writes its folder, to be committed.
"""

import json
from pathlib import Path

import pytest

from patentcat.bundles.format import read_bundle, read_manifest, write_bundle
from patentcat.bundles.migrations import FORMAT, migrated
from patentcat.taxonomy.scheme import Scheme

HERE = Path(__file__).parent
RELEASED = 1
PATENTS = [
    {"title": "Rotor BLADES", "abstract": "Batteries (12) in the tower.", "cpc": "F03D7/10", "ipc": "F03D 13/20"},
    {"claims": "1. A photovoltaic module with a lithium cell, 电池, and an inverter."},
    {"ipc": ["H01M 4/08", "H02S 20/12"]},
    {"title": "qzxv"},
]


def flat(value, path=""):
    if isinstance(value, dict | list) and value:
        items = value.items() if isinstance(value, dict) else enumerate(value)
        return {place: leaf for key, item in items for place, leaf in flat(item, f"{path}/{key}").items()}
    return {path: value if isinstance(value, float) else repr(value)}


@pytest.mark.parametrize("folder", sorted(HERE.glob("format-*")), ids=lambda folder: folder.name)
def test_a_stored_bundle_gives_its_results(folder):
    model, expected = read_bundle(folder), json.loads((folder / "expected.json").read_text("utf-8"))
    results, kept = flat(model.classify(expected["patents"])), flat(expected["results"])
    assert {place: results.get(place) for place in kept} == pytest.approx(kept, abs=1e-4)
    assert model.scores == read_manifest(folder)["scores"]
    assert model.trees.scheme.title("F03D7/10") == "tower parts"


def test_format_1_is_migrated_and_can_be_written_again(tmp_path):
    stored, model = json.loads((HERE / "format-1" / "manifest.json").read_bytes()), read_bundle(HERE / "format-1")
    assert (list(model.classes), model.multi_label) == (stored["classes"], stored["multi_label"])
    write_bundle(model, tmp_path)
    assert json.loads((tmp_path / "manifest.json").read_bytes())["format"] == FORMAT
    assert read_bundle(tmp_path).classify(PATENTS) == model.classify(PATENTS)


def test_a_multi_label_manifest_stays_so():
    old = {"format": 1, "classes": ["a", "b"], "multi_label": True}
    assert migrated(old)["categories"] == {"names": ["a", "b"], "multi_label": True}


def test_the_released_format_is_stored(invent, train_on, scheme_file):
    folder = HERE / f"format-{RELEASED}"
    if not folder.exists():
        model = train_on(invent(30), HERE / "every-part.toml", scheme=Scheme.read(scheme_file)).model
        folder.mkdir()
        write_bundle(model, folder)
        expected = {"patents": PATENTS, "results": model.classify(PATENTS)}
        (folder / "expected.json").write_text(json.dumps(expected) + "\n")
        pytest.fail(f"{folder} was missing, and has been written. Commit it.")
    assert json.loads((folder / "manifest.json").read_bytes())["format"] == RELEASED
