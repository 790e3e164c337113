from concurrent.futures import Future

import numpy as np

from patentcat.files.writers import Column, write_table
from patentcat_projects.jobs import inputs, process, tasks
from patentcat_projects.jobs.runner import Runner
from patentcat_projects.operations import exports, labelling
from patentcat_projects.schemas.patents import LabelList
from patentcat_projects.settings import ProjectSettings
from patentcat_projects.store.drafts import draft_model
from patentcat_projects.store.results import Outcome, Queue, Review, Sort
from patentcat_projects.store.shelf import Shelf, lock_in
from patentcat_projects.store.snapshot import snapshot


def test_a_large_project_has_its_order_before_all_is_sorted(tmp_path, invent, monkeypatch):
    patents, shelf, stored = invent(60), Shelf(tmp_path / "projects", ProjectSettings()), []
    cells = [[p.id for p in patents], [p.abstract for p in patents], [p.labels[0] for p in patents[:9]] + [""] * 51]
    with (tmp_path / "export.csv").open("wb") as stream:
        write_table("export.csv", stream, [Column("id"), Column("abstract"), Column("label")], [cells])
    exports.add_export(shelf, folder := shelf.create("mine"), tmp_path / "export.csv", {}, lambda: None)
    with lock_in(folder, "training"):
        assert not tasks.retrain(folder)
    assert tasks.retrain(folder)

    labelling.set_labels(folder, LabelList(labels=[{"id": patents[9].id, "labels": ["battery"]}]))
    write = tasks.write_result
    monkeypatch.setattr(inputs, "SHORTLIST", 20)
    monkeypatch.setattr(tasks, "write_result", lambda base, result: (stored.append(result), write(base, result)))
    assert tasks.retrain(folder)
    assert list(map(type, stored)) == [Queue, Queue, Sort, Review, Outcome]
    assert len(stored[0].picks) == 20 and min(number for number, _ in stored[0].picks) > 9
    with snapshot(folder) as view:
        assert np.allclose(draft_model(view).predict(view.patents()).confidence, view.confidence, equal_nan=True)
    assert max(path.stat().st_nlink for path in (folder / view.sort.model).iterdir()) == 2


def test_a_long_training_holds_up_no_other_project(tmp_path, monkeypatch, until):
    pools = []

    class Pool:
        """Its tasks never end by themselves."""

        def __init__(self, *_):
            self.tasks = {}
            pools.append(self)

        def submit(self, function, *arguments):
            future = Future()
            self.tasks[arguments] = future
            if not arguments:
                future.set_result(0)
            return future

        def shutdown(self, **_):
            for future in self.tasks.values():
                future.cancel()

    monkeypatch.setattr(process, "ProcessPoolExecutor", Pool)
    monkeypatch.setattr("patentcat_projects.jobs.runner.needs_training", lambda *_: True)
    shelf = Shelf(tmp_path, ProjectSettings())
    long, runner = shelf.create("long"), Runner(shelf)
    runner.start()
    until(lambda: pools and ("retrain", long) in pools[0].tasks)
    runner.call("publish", project=long)
    assert len(pools) == 1

    runner.wake(short := shelf.create("short"))
    until(lambda: len(pools) == 2 and ("retrain", short) in pools[1].tasks)
    pools[1].tasks["retrain", short].set_result(True)
    runner.call("assign", project=short)
    assert ("assign",) in pools[1].tasks
    runner.stop()
