import os
import pickle
import threading
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import chisquare

from bgb_analyse.common import cache, chance, files, kernels, threads
from bgb_analyse.common.errors import InputError
from bgb_analyse.common.places import claim_report


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("BGB_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


def remember(answer, key="key", **options):
    return cache.remember(key, list[float], lambda: np.array([answer]), **options)[0]


def disk_full(*_):
    raise OSError(28, "No space left on device")


def test_the_cache_answers_by_key_and_by_code(folder, monkeypatch):
    assert [remember(1), remember(2), remember(3, key="other")] == [1, 1, 3]
    assert remember(4, use_disk=False) == 4
    monkeypatch.setattr(cache, "code_version", lambda: b"edited")
    assert remember(5) == 5


@pytest.mark.parametrize(
    "damage",
    [
        lambda _: b"",
        lambda old: old[:-3],
        lambda old: old[:-1] + b"\7",
        lambda _: pickle.dumps([9]),
    ],
)
def test_a_damaged_entry_is_computed_again(folder, damage):
    remember(1.5)
    [entry] = folder.iterdir()
    entry.write_bytes(damage(entry.read_bytes()))
    assert [remember(2), remember(3)] == [2, 2]


def test_a_cache_that_cannot_be_written_only_costs_time(folder, monkeypatch):
    folder.write_text("a file where the folder should be")
    assert [remember(1), remember(2)] == [1, 2]
    folder.unlink()
    monkeypatch.setattr(os, "fsync", disk_full)
    assert [remember(3), remember(4)] == [3, 4]
    assert not list(folder.iterdir())


def test_runs_can_share_a_cache(folder):
    answers = threads.in_parallel(lambda n: remember(n % 3, key=n % 3), range(90))
    assert list(answers) == [0, 1, 2] * 30


def test_a_failed_write_leaves_the_last_report_whole(tmp_path, monkeypatch):
    report = tmp_path / "report.html"
    files.write_output(report, "old")
    monkeypatch.setattr(os, "fsync", disk_full)
    with pytest.raises(InputError, match="No space left"):
        files.write_output(report, "new")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [(report.name, "old")]


def test_an_input_is_not_overwritten_through_a_link(tmp_path):
    design, link = tmp_path / "game.md", tmp_path / "link.html"
    design.write_text("mine")
    link.symlink_to(design)
    with pytest.raises(InputError, match="never overwritten"):
        files.guard_inputs(link, [design])
    assert design.read_text() == "mine"


def test_designs_with_one_name_keep_their_own_reports(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    first, second = Path("a/game.md"), Path("b/game.md")
    for design in (first, second):
        design.parent.mkdir()
        design.touch()
    names = [claim_report(design).name for design in (first, second, second, first.resolve())]
    assert names == ["game.html", "game-2.html", "game-2.html", "game.html"]


def test_workers_stop_once_nobody_waits_for_them(monkeypatch):
    monkeypatch.setattr(threads, "cores", lambda: 2)
    started, stopped = threading.Event(), threading.Event()

    def work(item):
        if item == "fails":
            started.wait(60)
            raise InputError("broken")
        started.set()
        try:
            while True:
                threads.stop_if_abandoned()
        finally:
            stopped.set()

    with pytest.raises(InputError):
        list(threads.in_parallel(work, ["fails", "endless"]))
    assert stopped.wait(60)


def test_first_throws_of_neighbouring_matches_and_lanes_are_independent():
    streams, counts = np.zeros(2, np.uint64), np.zeros((6, 6, 6))
    last = 0
    with np.errstate(over="ignore"):
        for match in range(10_000):
            chance.start_streams(streams, 1, match)
            throw, beside = chance.below(streams, 0, 6), chance.below(streams, 1, 6)
            counts[last, throw, beside] += 1
            last = throw
    assert chisquare(counts.ravel()).pvalue > 0.01


@pytest.mark.parametrize("names", ["first, second", "(\n    first,\n    second,\n)"])
def test_a_kernel_is_compiled_afresh_when_any_module_that_it_imports_changes(
    tmp_path, monkeypatch, names
):
    monkeypatch.setattr(kernels, "_ROOT", tmp_path)
    folder = tmp_path / "bgb_analyse"
    folder.mkdir()
    (folder / "top.py").write_text(f"from bgb_analyse import {names}\n")
    prints = set()
    for source in ("A = 1", "A = 2"):
        (folder / "second.py").write_text(source)
        prints.add(kernels._fingerprint.__wrapped__("bgb_analyse.top"))
    assert len(prints) == 2
