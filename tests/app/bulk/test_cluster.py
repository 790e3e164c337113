"""A real scheduler with two worker processes, on this machine."""

import json
import os
import signal
import socket
import time
from concurrent.futures import ThreadPoolExecutor

import platformdirs
import pyarrow.parquet as pq
import pytest

from patentcat.bulk.classify import classify_patents
from patentcat.bulk.cluster.classify import classify_on_cluster
from patentcat.bundles.store import Store
from patentcat.errors import InputError, PatentcatError
from patentcat.files import Reader
from patentcat_cli.main import main

dask = pytest.importorskip("dask")
distributed = pytest.importorskip("distributed")


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    class OwnFolders(distributed.WorkerPlugin):
        data = platformdirs.user_data_path("patentcat")

        def setup(self, worker):
            platformdirs.user_data_path = lambda name: self.data

    settings = {
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
        "local_directory": tmp_path_factory.mktemp("dask"),
    }
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **settings) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        client.register_plugin(OwnFolders())
        yield client


@pytest.fixture
def inputs(tmp_path, invent):
    def files(count, rows, repeats=1):
        paths = [tmp_path / f"in-{number}.csv" for number in range(count)]
        for seed, path in enumerate(paths):
            patents = invent(rows, seed)
            path.write_text(
                "id,title\n" + "".join(f"{p.id}-{n},{p.abstract}\n" for n in range(repeats) for p in patents)
            )
        return paths

    return files


def parts(folder):
    return sorted(folder.glob("[!._]*"))


def stamps(folder):
    return [(part.stat().st_ino, part.stat().st_mtime_ns) for part in parts(folder)]


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
def test_a_worker_killed_mid_job_changes_nothing(client, inputs, model, tmp_path):
    paths, folder = inputs(4, 500, repeats=30), tmp_path / "out.jsonl"
    victim, *_ = pids = list(client.run(os.getpid).values())
    with ThreadPoolExecutor(1) as thread:
        job = thread.submit(classify_on_cluster, client.scheduler.address, paths, model, folder, breakdown=False)
        while not job.done() and not all(client.run(lambda dask_worker: dask_worker.state.executing_count).values()):
            time.sleep(0.005)
        os.kill(victim, signal.SIGKILL)
        assert not job.done()
        summary = job.result()
    assert summary == classify_patents(Reader(paths), model, tmp_path / "one.jsonl", breakdown=False)
    assert b"".join(part.read_bytes() for part in parts(folder)) == (tmp_path / "one.jsonl").read_bytes()
    assert set(client.run(os.getpid).values()) != set(pids)
    assert (folder / "_SUCCESS").exists()
    assert not list(folder.glob(".*"))


def test_a_run_resumes_and_redoes_only_what_is_missing_or_changed(client, inputs, model, tmp_path):
    paths, folder = inputs(4, 9), tmp_path / "out.parquet"
    whole = paths[3].read_text()
    paths[3].write_text(whole + '9,"cut')
    with pytest.raises(PatentcatError, match=r"(?s)in-3.csv, line 11.*1 of 4 inputs failed"):
        classify_on_cluster(client.scheduler.address, paths, model, folder)
    assert not (folder / "_SUCCESS").exists()
    before, stat, notes = stamps(folder), paths[1].stat(), []
    paths[3].write_text(whole)
    paths[1].write_text(paths[1].read_text().replace("XX", "YY"))
    os.utime(paths[1], ns=(stat.st_atime_ns, stat.st_mtime_ns))
    parts(folder)[2].write_bytes(b"damaged")
    summary = classify_on_cluster(client.scheduler.address, paths, model, folder, tell=notes.append)
    assert (stamps(folder)[0], notes[-1]) == (before[0], "Parts kept from an earlier run: 1 of 4.")
    assert pq.read_table(folder)["id"].to_pylist() == [patent.id for patent in Reader(paths).patents()]
    assert summary.patents == summary.counts.total() == 36


def test_parts_of_different_jobs_never_mix(client, inputs, model, train_on, invent, tmp_path):
    paths, folder, address = inputs(2, 3), tmp_path / "out.csv", client.scheduler.address
    classify_on_cluster(address, paths, model, folder, top_k=1)
    before = stamps(folder)
    for message, given, used, options in [
        ("another model", paths, train_on(invent(30, 1)).model, {"top_k": 1}),
        ("another set of options", paths, model, {"top_k": 2}),
        ("another choice of columns", paths, model, {"top_k": 1, "columns": {"abstract": "title"}}),
        ("not from these inputs", paths[:1], model, {"top_k": 1}),
        ("given twice", paths * 2, model, {"top_k": 1}),
        ("apart from the inputs", parts(folder), model, {"top_k": 1}),
    ]:
        with pytest.raises(InputError, match=message):
            classify_on_cluster(address, given, used, folder, **options)
    assert stamps(folder) == before


def test_the_command(client, inputs, model, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Store(tmp_path / "models").publish(model)
    names = [path.name for path in inputs(2, 3)]
    assert main(["classify", *names, "--scheduler", client.scheduler.address, "-o", "out.jsonl"]) == 0
    assert "Classified 6 of 6" in capsys.readouterr().err
    assert json.loads((tmp_path / "out.jsonl" / "_job.json").read_text())["model"].startswith("energy@1 ")


def test_a_scheduler_that_does_not_answer(inputs, model, tmp_path):
    with socket.socket() as deaf, dask.config.set({"distributed.comm.timeouts.connect": "0.2s"}):
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(PatentcatError, match="No Dask scheduler answers"):
            classify_on_cluster(f"tcp://127.0.0.1:{deaf.getsockname()[1]}", inputs(1, 3), model, tmp_path / "out.csv")
    assert not (tmp_path / "out.csv").exists()
