import errno
import itertools
import os
import shutil
import signal
import sys
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version
from pathlib import Path

import pytest

import patentcat
from patentcat.bundles.store import STARTER, Store
from patentcat.errors import BundleError, InputError, PatentcatError, UnknownModelError
from patentcat_cli.main import main


@pytest.fixture
def store(tmp_path, model):
    store = Store(tmp_path / "models")
    store.publish(model)
    return store


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_retraining_adds_a_version(store, multi_label_model):
    first = contents(store.folder("energy", 1))
    assert [store.publish(multi_label_model).version for _ in range(9)] == list(range(2, 11))
    assert contents(store.folder("energy", 1)) == first
    assert store.resolve("energy") == store.resolve(None) == ("energy", 10)
    assert not patentcat.load("energy@1", store.root).multi_label
    assert patentcat.load(store.folder("energy", 2)).multi_label


def test_two_trainings_at_once_get_two_versions(store, model, multi_label_model):
    both_have_a_number = threading.Barrier(2)

    def write_extras(numbered, folder):
        (folder / "README.md").write_text(str(numbered.version))
        both_have_a_number.wait(60)

    with ThreadPoolExecutor() as threads:
        published = list(threads.map(store.publish, [model, multi_label_model], [write_extras] * 2))
    assert sorted(one.version for one in published) == [2, 3]
    for one in published:
        folder = store.folder("energy", one.version)
        assert (patentcat.load(folder).version, patentcat.load(folder).multi_label) == (one.version, one.multi_label)
        assert (folder / "README.md").read_text() == str(one.version)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_kill_at_any_step_leaves_the_store_valid(store, model):
    """Kills a publication before its first step on the file system, before its second, and so on to the end."""
    for fatal in itertools.count():
        if not (child := os.fork()):
            steps = itertools.count()

            def step(event, _, steps=steps, fatal=fatal):
                if event in ("open", "os.mkdir", "os.rename", "shutil.rmtree") and next(steps) == fatal:
                    os.kill(os.getpid(), signal.SIGKILL)

            try:
                sys.addaudithook(step)
                store.publish(model)
            finally:
                os._exit(0)
        killed = os.WIFSIGNALED(os.waitpid(child, 0)[1])
        assert all(store.load("energy", number).classes == model.classes for number in store.versions("energy"))
        if not killed:
            break
    assert fatal > 10
    assert len(store.versions("energy")) == 3  # The last kill came just after the rename.


def test_only_old_drafts_are_cleared_away(store, model):
    old, recent = store.root / "energy" / ".draft-old", store.root / "energy" / ".draft-recent"
    old.mkdir()
    recent.mkdir()
    os.utime(old, (0, 0))
    store.publish(model)
    assert (old.exists(), recent.exists()) == (False, True)


@pytest.mark.parametrize("name", ["..", "../models/energy", "energy/1", "/energy", ".draft", "energy\n", "a\0"])
def test_a_name_stays_inside_the_folder(store, model, name):
    with pytest.raises(UnknownModelError):
        store.resolve(name)
    with pytest.raises(InputError):
        store.publish(model.model_copy(update={"name": name}))
    with pytest.raises(InputError):
        store.unpin(name)


def test_the_starter_stands_behind_the_folder(tmp_path, model):
    store = Store(tmp_path / "nothing yet")
    assert "imaging" in store.load(*store.resolve(None)).classes
    store.publish(model.model_copy(update={"name": STARTER}))
    assert store.load(*store.resolve(None)).classes == model.classes


def test_a_model_that_may_not_be_read_is_not_passed_over(store, monkeypatch):
    def iterdir(folder, real=Path.iterdir):
        if folder.name == "energy":
            raise PermissionError(errno.EACCES, "Permission denied")
        return real(folder)

    monkeypatch.setattr(Path, "iterdir", iterdir)
    assert store.resolve(STARTER)[0] == STARTER
    with pytest.raises(BundleError, match="Permission denied"):
        store.resolve(None)


def test_pinning_from_the_command_line(store, model, capsys):
    def models(*words):
        status = main(["models", *words, "--models", str(store.root)])
        return status, " ".join("".join(capsys.readouterr()).split())

    store.publish(model)
    assert models("pin", "energy@1")[0] == 0
    store.publish(model)
    assert patentcat.load("energy", store.root).version == 1
    assert "energy@1 pinned" in models()[1]
    (store.folder("energy", 2) / "manifest.json").unlink()
    assert "energy@2 cannot be opened" in models()[1]
    for words, cause in [
        (["pin", "energy@2"], "manifest.json is missing"),
        (["pin", "energy@4"], "Its versions are: 1, 2, 3"),
        (["pin", "energy"], "Name the version"),
        (["unpin", "enrgy"], "Did you mean 'energy'?"),
    ]:
        status, said = models(*words)
        assert status == 1
        assert cause in said
    assert store.pinned("energy") == 1
    assert models("unpin", "energy")[0] == 0
    assert store.resolve("energy") == ("energy", 3)


def test_a_pin_to_a_lost_version_is_not_passed_over(store):
    (store.root / "energy" / "PINNED").write_text("5\n")
    with pytest.raises(BundleError, match="patentcat models unpin energy"):
        store.resolve("energy")


def test_a_number_is_never_used_again(store, model):
    shutil.rmtree(store.folder("energy", store.publish(model).version))
    assert store.publish(model).version == 3
    shutil.rmtree(store.root / "energy")
    assert store.publish(model).version == 4
    assert store.publish(model.model_copy(update={"name": STARTER})).version > 1


@pytest.mark.parametrize("recorded", [True, False])
def test_the_first_model_stays_the_default_until_another_is_chosen(store, model, capsys, recorded):
    if not recorded:
        (store.root / ".default").unlink()
    store.publish(model.model_copy(update={"name": "power"}))
    assert patentcat.load(None, store.root).name == "energy"
    for name, status in ("power", 0), ("powr", 1), ("energy@1", 1):
        assert main(["models", "default", name, "--models", str(store.root)]) == status
    assert patentcat.load(None, store.root).name == "power"
    main(["models", "--models", str(store.root)])
    assert "power@1 default" in " ".join(capsys.readouterr().out.split())
    shutil.rmtree(store.root / "power")
    with pytest.raises(UnknownModelError, match="patentcat models default NAME"):
        store.resolve(None)


def test_with_no_stored_default_it_is_the_model_that_was_there_first(store, model, connect):
    for name in "aero", "power":
        store.publish(model.model_copy(update={"name": name}))
    (store.root / ".default").unlink()
    os.utime(store.folder("energy", 1), (1e9, 1e9))
    assert connect(models=store.root).post("/classify", json={"title": "Rotor"}).status_code == 200
    assert store.default_model() == "energy"
    store.publish(model)
    shutil.rmtree(store.folder("energy", 1))
    assert store.default_model() == "energy"


def test_a_named_folder_must_exist(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert patentcat.load().name == STARTER
    assert main(["models", "--models", "typo"]) == 1
    assert main(["serve", "--port", "0", "--models", "typo"]) == 1
    assert capsys.readouterr().err.count("no folder of models typo") == 2
    monkeypatch.setenv("PATENTCAT_MODELS", "typo")
    with pytest.raises(InputError, match="typo"):
        patentcat.load()


def test_a_models_folder_means_that_model(store, model):
    store.publish(model)
    paths = [f"{store.root}/energy{end}" for end in ("", "/", "@1", "/1")]
    assert [patentcat.load(path).version for path in paths] == [2, 2, 1, 1]
    for end in "enrgy", "energy/3", "":
        with pytest.raises(UnknownModelError):
            patentcat.load(store.root / end)


def test_the_version_of_the_program(capsys):
    assert main(["--version"]) == 0
    assert capsys.readouterr().out == f"patentcat {version('patentcat')}\n"


def failing(error):
    def fail(*args, **options):
        raise error

    return fail


@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EROFS])
def test_a_store_that_cannot_be_written_is_noticed_before_training(tmp_path, monkeypatch, capsys, code):
    monkeypatch.setattr(tempfile, "TemporaryFile", failing(OSError(code, os.strerror(code))))
    monkeypatch.setattr("patentcat_training.workflow.cross_validate", failing(AssertionError("trained")))
    examples = Path(__file__).parents[3] / "examples" / "energy.csv"
    assert main(["train", str(examples), "--name", "energy", "--models", str(tmp_path)]) == 1
    assert os.strerror(code) in " ".join(capsys.readouterr().err.split())


def test_a_disk_that_fills_up_leaves_the_store_as_it_was(store, model):
    with pytest.raises(PatentcatError, match="Free some space"):
        store.publish(model, failing(OSError(errno.ENOSPC, "No space left on device")))
    assert [path.name for path in (store.root / "energy").iterdir()] == ["1"]
    assert store.publish(model).version == 2


@pytest.mark.parametrize(
    ("error", "said"), [(MemoryError(), "not enough memory"), (OSError(errno.ENOSPC, "No space"), "disk is full")]
)
def test_running_out_of_room_is_said_plainly(monkeypatch, capsys, error, said):
    monkeypatch.setattr(Store, "names", failing(error))
    assert main(["models"]) == 1
    assert said in " ".join(capsys.readouterr().err.split())
