"""Studies on Dask. Each test's scheduler and workers are its own, on loopback."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

import bgb_analyse as api
from bgb_analyse.analysis import cluster, executor
from tests.cli.conftest import bgb as bgb

PACKAGE = Path(api.__file__).parent
LOOPBACK = "127.0.0.1"
DOOM = """
import os

def start(self, start=Beetle.start):
    if os.environ.get("DOOMED") and self.legs > 1:
        os.kill(os.getpid(), 9)
    return start(self)

Beetle.start = start
"""


@contextmanager
def scheduler():
    from distributed import LocalCluster

    quiet = {"dashboard_address": f"{LOOPBACK}:0", "scheduler_kwargs": {"dashboard": False}}
    with LocalCluster(n_workers=0, host=LOOPBACK, **quiet) as local:
        yield local


@contextmanager
def worker(local, folder, source=PACKAGE.parent, **variables):
    """With a cache of its own, and no nanny to start it again."""
    command = [sys.executable, "-m", "distributed.cli.dask_worker", local.scheduler_address]
    command += ["--host", LOOPBACK, "--dashboard-address", f"{LOOPBACK}:0"]
    command += ["--no-nanny", "--no-dashboard", "--nthreads", "1"]
    env = os.environ | {"PYTHONPATH": str(source), "BGB_CACHE_DIR": str(folder / "workers")}
    before = len(local.scheduler.workers)
    with subprocess.Popen(command, cwd=folder, env=env | variables) as process:
        try:
            local.wait_for_workers(before + 1, timeout=300)
            yield process
        finally:
            process.kill()


@pytest.fixture(scope="module")
def local(tmp_path_factory):
    with scheduler() as local, worker(local, tmp_path_factory.mktemp("worker")):
        yield local


@contextmanager
def nothing_made_here():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(executor, "STUDIES", {})
        yield


@pytest.mark.slow
def test_a_sweep_survives_the_death_of_one_worker_of_two(local, examples, tmp_path):
    plugin = tmp_path / "beetle.py"
    plugin.write_text((examples / "plugins/beetle.py").read_text("utf-8") + DOOM, "utf-8")

    def swept(**given):
        options = api.Options(plugins=plugin, players=1, matches=200, cache=False, **given)
        found = api.sweep(examples / "plugins/beetle.md", {"legs": "0..11"}, options)
        return [point.tables for point in found.points]

    with worker(local, tmp_path, DOOMED="yes") as doomed, nothing_made_here():
        there = swept(cluster=local.scheduler_address)
        assert doomed.wait(timeout=60) == -signal.SIGKILL
    assert there == swept()


@pytest.mark.slow
@pytest.mark.parametrize(
    "words", [["analyse"], ["compare", "--set=fine=1", "--metric=lying.habit.typical"], ["check"]]
)
def test_a_command_gives_the_same_json_with_trained_players(local, bgb, examples, tmp_path, words):
    script = tmp_path / "fish.rules"
    script.write_text((examples / "tall_fish.rules").read_text("utf-8").replace("(12,", "(3,"))
    words = [*words, script, "--players", 3, "--effort", "quick", "--matches", 400, "--json", "-"]
    with nothing_made_here():
        there = bgb(*words, "--no-cache", "--cluster", local.scheduler_address)
    assert json.loads(there.out) == json.loads(bgb(*words).out)


@pytest.mark.slow
def test_what_a_cluster_made_is_cached_here(local, examples):
    def lengths(**given):
        options = api.Options(
            plugins=examples / "plugins/beetle.py", players=1, matches=80, **given
        )
        with nothing_made_here():
            return api.analyse(examples / "plugins/beetle.md", options, metrics="stuck").tables

    assert lengths(cluster=local.scheduler_address) == lengths()


@pytest.mark.slow
def test_a_mistake_in_play_reads_as_it_does_here(local, bgb, script):
    path = script('game("Bad", players=2)\nwin(players[10 // (roll(6) - 1) % 2])\n')
    there, here = bgb(path, "--cluster", local.scheduler_address), bgb(path)
    assert (there.code, there.err) == (2, here.err)
    assert "To see the whole match" in there.err


@pytest.mark.slow
def test_a_cluster_with_no_workers_or_another_version_is_refused(
    bgb, examples, tmp_path, monkeypatch
):
    other = tmp_path / "other" / PACKAGE.name
    shutil.copytree(PACKAGE, other, ignore=shutil.ignore_patterns("__pycache__"))
    (other / "version.py").write_text('__version__ = "0.0.1"\n')
    monkeypatch.setattr(cluster, "PATIENCE_FOR_A_WORKER", 0.2)
    with scheduler() as local:
        words = "check", examples / "pig.md", "--cluster", local.scheduler_address
        empty = bgb(*words)
        with worker(local, tmp_path, other.parent):
            [address], unlike = local.scheduler.workers, bgb(*words)
    assert empty.code == unlike.code == 2
    assert "has no workers" in empty.err
    assert "another version" in unlike.err
    assert address in unlike.err


@pytest.mark.slow
def test_a_check_that_loses_its_scheduler_blames_no_design(bgb, examples, tmp_path, monkeypatch):
    result = cluster.Cluster._result
    with scheduler() as local, worker(local, tmp_path):

        def cut_off(self, future):
            local.sync(local.scheduler.close)
            return result(self, future)

        monkeypatch.setattr(cluster.Cluster, "_result", cut_off)
        done = bgb("check", examples / "pig.md", "--no-cache", "--cluster", local.scheduler_address)
    assert done.code == 2
    assert "error: Lost touch with the cluster" in done.err


@pytest.mark.slow
@pytest.mark.parametrize("form", ["tcp://{}:{}", "tpc://{}:{}", "{}:{}x"])
def test_an_unreachable_scheduler_is_an_error(bgb, examples, monkeypatch, form):
    monkeypatch.setattr(cluster, "PATIENCE", 0.2)
    with socket.create_server((LOOPBACK, 0)) as reserved:
        address = form.format(*reserved.getsockname())
    done = bgb(examples / "pig.md", "--cluster", address)
    assert done.code == 2
    assert done.err.startswith(f"error: Cannot reach a Dask scheduler at {address}.")


def test_a_missing_extra_is_named(bgb, examples, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    done = bgb("sweep", examples / "liars_dice.md", "--vary", "dice=1,2", "--cluster", "unused")
    assert done.code == 2
    assert " -m pip install distributed`" in done.err
