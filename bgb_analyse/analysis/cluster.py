"""Hand studies to a Dask cluster.

A task is the studies that one game at one table size still lacks. It carries the game with it, so
workers need none of the user's files. It can be run twice, so a lost worker costs only time.
"""

import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any
from uuid import uuid4

from bgb_analyse.analysis.evidence import Evidence
from bgb_analyse.analysis.executor import Bench, Executor, chosen_executor
from bgb_analyse.common.cache import code_version
from bgb_analyse.common.commands import python
from bgb_analyse.common.errors import InputError
from bgb_analyse.common.text import shortened
from bgb_analyse.common.threads import in_parallel, stop_if_abandoned

PATIENCE = 10
"""Seconds to wait for the scheduler to answer."""
PATIENCE_FOR_A_WORKER = 120
"""Seconds for which a cluster may have none, as when they are being started."""

_WAITING = 128
"""Enough for all the studies of one report to be asked for at once."""
_WAY_OUT = "or leave out --cluster"


class ClusterError(InputError):
    """A fault of the cluster's, and not of any design."""


@contextmanager
def on_cluster(address: str | None) -> Iterator[None]:
    """Have the cluster at this address make the studies inside. With none, they are made here."""
    if not address:
        yield
        return
    with _connected(address) as client:
        token = chosen_executor.set(Cluster(client, address))
        try:
            yield
        finally:
            chosen_executor.reset(token)


def _connected(address: str) -> Any:
    try:
        from distributed import Client
        from distributed.comm import get_address_host_port
    except ImportError:
        message = f"--cluster needs Dask. Run `{python()} -m pip install distributed`, {_WAY_OUT}."
        raise ClusterError(message) from None
    try:
        get_address_host_port(address)  # a client with a misspelt address hangs as it closes
        return Client(address, timeout=PATIENCE, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise ClusterError(
            f"Cannot reach a Dask scheduler at {shortened(address)}. Give the address that "
            f"`dask scheduler` prints, {_WAY_OUT}.",
            shortened(str(error)),
        ) from None


class Cluster(Executor):
    """Makes studies on Dask's workers, and keeps them in this machine's cache."""

    def __init__(self, client: Any, address: str) -> None:
        self._client, self._address = client, address
        with self._blaming():
            self._wait_for_a_worker()
            self.waiting = _WAITING + sum(client.nthreads().values())
            if others := [
                worker for worker, same in client.run(_task(bool, 1)).items() if not same
            ]:
                raise _another_version(*others)

    def make(self, bench: Bench, name: str) -> Evidence:
        """Make a study, with all else that the bench wants."""
        found = bench.all_at_once(self._make_all)
        if isinstance(found, InputError):
            raise found
        return found[name]

    def _make_all(self, bench: Bench) -> dict[str, Evidence] | InputError:
        names = [name for name in bench.wanted if not bench.cached(name)]
        try:
            with self._blaming():
                task = _task(_on_a_worker, bench.setup, names)
                found = self._result(self._client.submit(task, key=f"bgb-analyse-{uuid4().hex}"))
        except ClusterError as error:
            return error
        if not isinstance(found, dict):
            return found or _another_version()  # a worker that joined late
        return {name: bench.keep(name, evidence) for name, evidence in found.items()}

    def _result(self, future: Any) -> Any:
        while True:
            with suppress(TimeoutError):
                return future.result(timeout=2)
            stop_if_abandoned()
            self._wait_for_a_worker()

    def _wait_for_a_worker(self) -> None:
        try:
            self._client.wait_for_workers(1, timeout=PATIENCE_FOR_A_WORKER)
        except TimeoutError:
            raise ClusterError(
                f"The cluster at {self._address} has no workers. Start some with "
                f"`dask worker {self._address}`, {_WAY_OUT}."
            ) from None

    @contextmanager
    def _blaming(self) -> Iterator[None]:
        from distributed import KilledWorker

        try:
            yield
        except KilledWorker:
            message = (
                f"One worker after another died on a study. Give each more memory, {_WAY_OUT}."
            )
            raise ClusterError(message) from None
        except (OSError, CancelledError):
            raise ClusterError(
                f"Lost touch with the cluster at {self._address}. Run the command again, which "
                f"takes finished work from the cache, {_WAY_OUT}."
            ) from None


def _task(work: Callable[..., Any], *arguments: object) -> Callable[[], Any]:
    """The call as a task that gives `None` on a worker whose code is not ours."""
    import cloudpickle

    for name, module in sys.modules.copy().items():
        if name.startswith("bgb_plugin_"):  # its file was run, and no worker could import it
            cloudpickle.register_pickle_by_value(module)
    version, packed = code_version(), cloudpickle.dumps(partial(work, *arguments))

    def task() -> Any:  # a closure is sent whole, and so runs whatever the worker has installed
        try:
            from bgb_analyse.common.cache import code_version
        except ImportError:
            return None
        return cloudpickle.loads(packed)() if code_version() == version else None

    return task


def _on_a_worker(setup: Any, names: Sequence[str]) -> dict[str, Evidence] | InputError:
    try:
        return dict(zip(names, in_parallel(Bench(*setup).study, names), strict=True))
    except InputError as error:  # for the user to read, and no failure of the task
        return error


def _another_version(*workers: str) -> ClusterError:
    return ClusterError(
        "A worker has another version of bgb-analyse, or none, so its figures could differ. "
        f"Install this one on every worker and restart them, {_WAY_OUT}.",
        *workers[:5],
    )
