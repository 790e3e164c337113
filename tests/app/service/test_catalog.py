import mmap
import shutil

import pytest

from patentcat.bundles.store import Store
from patentcat.errors import BundleError, UnknownModelError
from patentcat.model.model import Model
from patentcat.service.catalog import Catalog

PATENT = {"title": "Rotor blade", "cpc": "F03D1/06"}


@pytest.fixture
def catalog(energy_store):
    catalog = Catalog(energy_store, 2)
    catalog.refresh()
    return catalog


def largest(folder):
    return max(folder.glob("*.npy"), key=lambda path: path.stat().st_size)


def serving(catalog, reference="energy"):
    catalog.refresh()
    return catalog.find(reference).model.version


def test_a_version_is_warm_before_it_takes_traffic(catalog, energy_store, model, monkeypatch):
    during = []
    monkeypatch.setattr(Model, "warm_up", lambda self: during.append(catalog.find(None).model.version))
    energy_store.publish(model)
    assert serving(catalog, None) == 2
    assert during == [1]


def test_rolling_back_and_forward(catalog, energy_store, model):
    energy_store.publish(model)
    energy_store.pin("energy", 1)
    energy_store.publish(model)
    assert serving(catalog) == 1
    assert catalog.fetch("energy@3").model.version == 3
    energy_store.unpin("energy")
    assert serving(catalog) == 3
    shutil.rmtree(energy_store.folder("energy", 3))
    assert serving(catalog) == 2
    assert catalog.find("energy@3") is None


def test_a_half_copied_version_waits_until_it_is_whole(catalog, energy_store):
    first, second = energy_store.folder("energy", 1), energy_store.folder("energy", 2)
    second.mkdir()
    assert serving(catalog) == 1
    shutil.copy(first / "manifest.json", second)
    assert serving(catalog) == serving(Catalog(energy_store, 1)) == 1
    assert "is missing" in catalog.faults()["energy", 2]
    with pytest.raises(BundleError, match="is missing"):
        catalog.fetch("energy@2")
    shutil.copytree(first, second, dirs_exist_ok=True)
    assert serving(catalog) == 2
    assert not catalog.faults()


def test_a_bad_pin_leaves_the_served_version(catalog, energy_store):
    (energy_store.root / "energy" / "PINNED").write_text("7")
    assert serving(catalog) == 1


def test_a_folder_that_is_replaced_is_read_again(catalog, energy_store, multi_label_model):
    shutil.rmtree(energy_store.folder("energy", 1))
    energy_store.folder("energy", energy_store.publish(multi_label_model).version).rename(
        energy_store.folder("energy", 1)
    )
    assert serving(catalog) == 1
    assert catalog.find(None).model.multi_label


@pytest.mark.parametrize("damage", [lambda size: b"", lambda size: bytes(size)], ids=["cut", "overwritten"])
def test_damage_on_disk_does_not_reach_a_mapped_model(energy_store, tmp_path, damage):
    workers = [Catalog(energy_store, 1, tmp_path / "shared") for _ in range(2)]
    answers = [worker.fetch(None).model.classify([PATENT]) for worker in workers]
    assert answers == [energy_store.load("energy", 1).classify([PATENT])] * 2
    array = workers[1].find("energy").model.seen
    while hasattr(array, "base"):
        array = array.base
    assert isinstance(array, mmap.mmap)
    assert len(list((tmp_path / "shared").iterdir())) == 1
    for path in energy_store.folder("energy", 1).glob("*.npy"):
        path.write_bytes(damage(path.stat().st_size))
    assert serving(workers[0]) == 1
    assert workers[0].find(None).model.classify([PATENT]) == answers[0]
    assert "does not match its checksum" in workers[0].faults()["energy", 1]
    del workers, array
    assert not list((tmp_path / "shared").iterdir())


def test_with_nowhere_to_share_a_worker_keeps_its_own_copy(energy_store, tmp_path):
    assert (
        Catalog(energy_store, 1, tmp_path / "no" / "folder").fetch(None).model.classify([PATENT])[0]["label"] == "wind"
    )


def test_the_least_used_version_makes_room(energy_store, model):
    for _ in range(3):
        energy_store.publish(model)
    catalog = Catalog(energy_store, 3)
    catalog.refresh()
    for version in 1, 2, 1, 3:
        catalog.fetch(f"energy@{version}")
    catalog.refresh()
    assert catalog.serving().keys() == {"energy", "energy@1", "energy@3"}


def test_a_second_model_does_not_break_the_default(catalog, energy_store, model):
    energy_store.publish(model.model_copy(update={"name": "power"}))
    catalog.refresh()
    assert catalog.fetch(None).model.name == "energy"
    restarted = Catalog(energy_store, 1)
    restarted.refresh()
    assert restarted.ready
    assert restarted.fetch(None).model.name == "energy"
    energy_store.set_default("power")
    catalog.refresh()
    assert catalog.fetch(None).model.name == "power"


def test_models_reports_the_version_that_the_default_serves(connect, energy_store, model):
    energy_store.publish(model)
    client = connect(model="energy@1")
    _, energy = client.get("/models").json()["models"]
    assert (energy["version"], energy["versions"], energy["default"]) == (1, [1, 2], True)
    assert not client.get("/models/energy@2").json()["default"]


def test_no_other_model_stands_in_for_a_lost_default(catalog, energy_store, model):
    shutil.rmtree(energy_store.root / "energy")
    catalog.refresh()
    assert not catalog.ready
    with pytest.raises(UnknownModelError):
        catalog.fetch(None)
    energy_store.publish(model)
    assert serving(catalog, None) == 2
    assert catalog.ready


def test_a_first_model_takes_over_from_the_starter(tmp_path, model):
    catalog = Catalog(Store(tmp_path), 1)
    catalog.refresh()
    assert catalog.find(None).model.name == "biomedical"
    catalog.store.publish(model)
    catalog.refresh()
    assert catalog.find(None).model.name == "energy"


def test_not_ready_without_the_default_model(tmp_path, model):
    catalog = Catalog(Store(tmp_path, "energy"), 1)
    catalog.refresh()
    assert not catalog.ready
    with pytest.raises(UnknownModelError):
        catalog.fetch(None)
    catalog.store.publish(model)
    catalog.refresh()
    assert catalog.ready


def test_models_reports_versions_and_damage(connect, energy_store, model, until):
    energy_store.publish(model)
    largest(energy_store.folder("energy", 2)).write_bytes(b"")
    (energy_store.root / "hollow" / "1").mkdir(parents=True)
    client = connect(model="energy")
    until(lambda: client.get("/ready").status_code == 200)
    starter, energy, hollow = client.get("/models").json()["models"]
    assert (starter["name"], starter["default"]) == ("biomedical", False)
    assert "imaging" in starter["classes"]
    assert (energy["version"], energy["versions"], energy["default"]) == (1, [1, 2], True)
    assert energy["classes"] == ["battery", "solar", "wind"]
    assert "does not match its checksum" in energy["problems"][0]
    assert hollow["version"] is None
    assert "manifest.json is missing" in hollow["problems"][0]
    assert client.get("/models/energy").json()["scores"] == model.scores
    assert client.post("/classify?model=energy@2", json=PATENT).status_code == 409
    assert client.get("/models/energi").status_code == 404
    assert "patentcat_refused_bundles 1.0" in client.get("/metrics").text
