import csv
import json
from contextlib import nullcontext

import pytest

from patentcat.taxonomy.scheme import NO_SCHEME
from patentcat_cli.main import main
from patentcat_training.data.dataset import Dataset
from patentcat_training.fitting.search_space import Search
from patentcat_training.studies.sample import sample
from patentcat_training.studies.taxonomy import run_taxonomy

QUICK = ["--budget", "2", "--folds", "2"]


@pytest.fixture(autouse=True)
def in_one_process(monkeypatch, tmp_path):
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")
    monkeypatch.chdir(tmp_path)


def saved(patents, tmp_path):
    fields = ("id", "title", "abstract", "cpc", "ipc", "labels")
    lines = (json.dumps({name: getattr(patent, name) for name in fields}) for patent in patents)
    (tmp_path / "patents.jsonl").write_text("\n".join(lines))
    return "patents.jsonl"


def rows(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


def test_taxonomy_writes_the_papers_tables_and_a_recipe_that_trains(invent, tmp_path):
    patents = [p._replace(labels=("<other>",)) if at % 7 == 0 else p for at, p in enumerate(invent(56))]
    assert main(["experiment", "taxonomy", saved(patents, tmp_path), "--without", "<other>", *QUICK]) == 0
    folder = tmp_path / "experiments" / "taxonomy-1"
    sizes = {"base-learners": 12, "ensembles-in-full": 64, "ensembles": 8, "averages": 8, "codes-alone": 8}
    assert {name: len(rows(folder / f"{name}.csv")) for name in sizes} == sizes
    learners, ensembles = rows(folder / "base-learners.csv"), rows(folder / "ensembles-in-full.csv")
    for first in 0, 4, 8:
        scores = [float(row["CV"]) for row in learners[first : first + 4]]
        assert scores == sorted(scores, reverse=True)
    best = max(ensembles, key=lambda row: float(row["CV"]))
    assert float(best["test"]) > 80 and best["members"] in (folder / "best.toml").read_text()
    page = (folder / "report.html").read_text()
    assert "48 patents in 3 classes" in page and page.count("<svg") == 4 and "<other>" not in page
    assert main(["train", "patents.jsonl", "--name", "best", "--recipe", str(folder / "best.toml")]) == 0


def test_the_test_patents_choose_nothing(invent, monkeypatch):
    def chosen(data):
        found = run_taxonomy(data, NO_SCHEME, 0, Search(budget=2, folds=2), lambda name: nullcontext())
        bases = [(base.setting, base.cross_validated) for own in found.ranked.values() for base in own]
        return found, bases + [(one.fusion, one.cross_validated) for one in found.ensembles]

    data = Dataset.of([patent._replace(cpc=()) for patent in invent(40)], NO_SCHEME)
    before, choices = chosen(data)
    others = dict(zip(before.test.patents, invent(11, seed=1)[1:], strict=True))
    data.patents[:] = [others.get(patent, patent)._replace(cpc=(), labels=patent.labels) for patent in data.patents]
    after, same = chosen(data)
    assert choices == same and [one.tested for one in before.ensembles] != [one.tested for one in after.ensembles]


def test_taxonomy_on_multi_label_text_says_what_it_left_out(invent, tmp_path, capsys):
    patents = [patent._replace(cpc=(), ipc=()) for patent in invent(40, most_labels=2)]
    assert main(["experiment", "taxonomy", saved(patents, tmp_path), "-o", "out", *QUICK]) == 0
    assert len(rows(tmp_path / "out" / "base-learners.csv")) == 4
    assert "Too few patents have CPC" in capsys.readouterr().err


def test_framework_sets_each_design_beside_its_members_and_reads_no_codes(invent, tmp_path):
    patents = [p._replace(title="") for at, p in enumerate(invent(60, most_labels=2)) if at % 3 or at < 27]
    options = ["--target", "main-label", "--tested", "2", "--recipe", "codes-only", "-o", "out"]
    assert main(["experiment", "framework", saved(patents, tmp_path), *options]) == 0
    sizes = {"bagging-and-adaboost": 6, "sections": 1, "label-frequency": 1, "learners": 3, "ensembles-of-ensembles": 6}
    for name, size in (sizes | {"fusions": 6}).items():
        table = rows(tmp_path / "out" / f"{name}.csv")
        assert len(table) == size
        for row in table:
            gain = float(row["ensemble"]) - float(row["mean member"])
            assert float(row["ensemble"]) > 40 and float(row["gain over mean member"]) == pytest.approx(gain, abs=0.11)
    members = rows(tmp_path / "out" / "members.csv")
    assert sum(row["design"] == "bagging of 7" for row in members) == 7
    assert [row["member"] for row in members if row["on its own classes"]] == ["words-rare", "words-common"]
    assert [row["ensemble"] for row in rows(tmp_path / "out" / "further-recipes.csv")] == ["0.0"]


def test_a_large_set_is_cut_down_and_the_cuts_are_told(invent):
    data = Dataset.of([p for at, p in enumerate(invent(90)) if at % 3 or at < 30], NO_SCHEME)
    cut, notes = sample(data, NO_SCHEME, without=[], most_classes=2, most_patents=25, seed=0)
    assert (len(cut), cut.classes) == (25, ("solar", "wind"))
    assert "2 largest of 3 classes" in notes[0] and "25 of 60 patents" in notes[1]


@pytest.mark.parametrize(
    ("count", "options", "message"),
    [
        (30, ["--without", "wnid"], "Did you mean 'wind'"),
        (30, ["--without", "wind", "--without", "solar"], "Too few classes"),
        (30, ["-o", "."], "already in use"),
        (12, [], "20 or more distinct"),
    ],
)
def test_a_study_that_cannot_run_says_why(count, options, message, invent, tmp_path, capsys):
    assert main(["experiment", "taxonomy", saved(invent(count), tmp_path), *options]) == 1
    assert message in capsys.readouterr().err


def test_a_cluster_of_two_workers_gives_the_same_tables(invent, tmp_path):
    distributed = pytest.importorskip("distributed")
    patents = saved([patent._replace(cpc=()) for patent in invent(40)], tmp_path)
    command = ["experiment", "taxonomy", patents, *QUICK]
    assert main([*command, "-o", "here"]) == 0
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(**options) as cluster:
        assert main([*command, "-o", "there", "--scheduler", cluster.scheduler_address]) == 0
        with distributed.Client(cluster) as client:
            done = client.run(lambda dask_worker: dask_worker.state.executed_count)
    assert len(done) == 2 and min(done.values()) > 0
    for name in "trials", "ensembles-in-full":
        assert rows(tmp_path / "there" / f"{name}.csv") == rows(tmp_path / "here" / f"{name}.csv")
