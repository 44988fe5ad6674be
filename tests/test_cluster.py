"""Sweeps on a Dask cluster of two worker processes on 127.0.0.1, each with a store of its own."""

import os
import socket
import subprocess
import sys
import threading
import time
from pathlib import Path

import distributed
import pandas as pd
import psutil
import pytest
from typer.testing import CliRunner

import test_notebooks
from nuruk import cli, cluster, experiment, keys, llm, models, train
from nuruk.errors import NurukError

ROWS = pd.DataFrame(
    {"text": [f"{letter * n}?" for letter in "xyz" for n in range(1, 7)], "label": list("ab") * 9}
)
ARMS = {"few": ROWS[:6], "all": ROWS}


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    local = {"host": "127.0.0.1", "dashboard_address": None, "n_workers": 0, "memory_limit": 0}
    with (
        distributed.LocalCluster(**local) as scheduler,
        distributed.Client(scheduler, set_as_default=False) as own,
    ):
        command = [Path(sys.executable).with_name("dask"), "worker", scheduler.scheduler_address]
        command += ["--host", "127.0.0.1", "--no-nanny", "--no-dashboard", "--nthreads", "1"]
        homes = [tmp_path_factory.mktemp("worker") for _ in range(2)]
        workers = [subprocess.Popen(command, env=os.environ | {"NURUK_HOME": str(home)}) for home in homes]
        try:
            own.wait_for_workers(2, timeout=120)
            yield own
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()


@pytest.fixture
def on_cluster(client, tmp_path, monkeypatch):
    """Call it to go on with the cluster and an empty store."""

    def switch():
        monkeypatch.setenv("NURUK_HOME", str(tmp_path / "other"))
        monkeypatch.setenv(cluster.ADDRESS_VARIABLE, client.scheduler.address)

    return switch


def classified(tiny, steps):
    model, recipe = models.resolve(tiny("bert")), train.Recipe(steps, 0.003, batch_size=4)
    return experiment.compare_classifiers(model, ARMS, ROWS, recipe, 3, dataset="letters", size=6)


def test_results_equal_the_local_ones_and_a_rerun_needs_no_worker(tiny, client, on_cluster, monkeypatch):
    local = classified(tiny, 12)
    assert local.groupby(["arm", "seed"]).predicted.agg(tuple).nunique() > 1
    on_cluster()
    monkeypatch.setattr(models, "load", None)  # in this process only
    pd.testing.assert_frame_equal(classified(tiny, 12), local)
    assert list(client.run(lambda: "torch" in sys.modules).values()) == [True, True]
    monkeypatch.delenv(cluster.ADDRESS_VARIABLE)
    pd.testing.assert_frame_equal(classified(tiny, 12), local)


def test_tuned_weights_travel_to_the_workers_and_back(tiny, on_cluster):
    def tuned_twice():
        def tune(model, answer, seed):
            return train.tune_generator(
                model, ["one?"], [answer], train.Recipe(60, 0.01, seed=seed), train.Lora()
            )

        def run(answer, seed):
            again = tune(first, answer, seed)
            return again.losses, llm.load(again.model).generate(["one?"], temperature=0)[0].text

        first = tune(models.resolve(tiny("llama")), "first", 0).model
        return experiment.sweep(run, [("yes", 1), ("no", 2), ("비", 3)])

    local = tuned_twice()
    on_cluster()
    assert tuned_twice() == [(pytest.approx(losses, rel=1e-2), said) for losses, said in local]
    assert [said for _, said in local] == ["yes", "no", "비"]


def test_a_workers_error_comes_back_in_its_own_words(tiny, on_cluster):
    on_cluster()
    model, recipe = models.resolve(tiny("llama")), train.Recipe(1, 0.01, max_length=2)
    with pytest.raises(NurukError, match="No row fits"):
        experiment.sweep(train.tune_generator, [(model, [f"{n}?"], ["yes"], recipe, None) for n in range(4)])


def test_a_worker_with_other_code_is_refused(tiny, on_cluster, monkeypatch):
    on_cluster()
    monkeypatch.setattr(keys, "code_version", lambda module: "older")
    with pytest.raises(NurukError, match="another version"):
        classified(tiny, 1)


@pytest.mark.slow
@pytest.mark.parametrize("number", ["01", "05"])
def test_a_notebook_gives_the_same_results_on_the_cluster(number, client, tmp_path, monkeypatch):
    def results(*options):
        # Notebook 01 tunes the first seed's models ahead of its sweep, to show their replies.
        options = ("-p", "beyond", "false", "-p", "seeds", "2", *options)
        return pd.read_csv(test_notebooks.run(tmp_path, number, *options) / name)

    name = f"{number}_results.csv"
    local = results()
    monkeypatch.setenv("NURUK_HOME", str(tmp_path / "other"))
    with distributed.get_task_stream(client) as tasks:
        pd.testing.assert_frame_equal(results("--scheduler", client.scheduler.address), local)
    assert len(tasks.data) >= 3


def test_killing_a_worker_in_mid_tuning_loses_nothing(tiny, client, on_cluster):
    local, killed = classified(tiny, 60), []
    processes = client.run(os.getpid)

    def kill_one_at_work():
        while not (busy := [worker for worker, tasks in client.processing().items() if tasks]):
            time.sleep(0.01)
        time.sleep(0.2)
        killed.extend(client.processing()[busy[0]])
        psutil.Process(processes[busy[0]]).kill()

    on_cluster()
    threading.Thread(target=kill_one_at_work, daemon=True).start()
    pd.testing.assert_frame_equal(classified(tiny, 60), local)
    assert killed and len(client.nthreads()) == 1


def test_a_scheduler_that_does_not_answer_is_named_before_any_work(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv(cluster.ADDRESS_VARIABLE, "")
    monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 1)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unused.getsockname()[1]}"
        result = CliRunner().invoke(cli.app, ["run", "05", "--scheduler", address])
    assert (result.exit_code, f"No Dask scheduler answers at {address}" in result.output) == (2, True)
    assert not (tmp_path / "runs").exists()
