"""Replaying on a Dask cluster. Each task supervises workers on its node, just as a run on one machine does."""

import logging
import math
import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from govbench.errors import GovbenchError
from govbench.model.outcomes import Trace
from govbench.replay.groups import Group
from govbench.replay.ledger import Ledger
from govbench.replay.options import ReplayOptions
from govbench.replay.pool.pace import cores
from govbench.replay.pool.supervisor import WorkerPool
from govbench.replay.replies import ReplyReader
from govbench.replay.wire import Request
from govbench.system.host import Host

LOCAL = "local"
# Each task loads the guard afresh, so there are only enough to even out the nodes and to bound a loss.
_TASKS_A_THREAD = 3
_CONNECT_SECONDS = 10


class _Task(Struct, frozen=True, kw_only=True):
    requests: Sequence[Request]
    group: Group
    options: ReplayOptions
    commit: str | None
    environment: dict[str, str] | None
    """Ours, for a local cluster. It never leaves this machine."""
    python: str | None


class _Result(Struct, frozen=True, kw_only=True):
    traces: Sequence[Trace] = ()
    abandoned: bool = False
    error: str | None = None
    log: Sequence[str] = ()


@contextmanager
def connect(address: str, options: ReplayOptions, host: Host) -> Iterator["Cluster"]:
    """Connects to the scheduler at the address, or starts a cluster on this machine."""
    if not address.strip():
        raise GovbenchError(f"--scheduler is empty. Give an address, or '{LOCAL}'.")
    try:
        import distributed
    except ImportError:
        raise GovbenchError("--scheduler needs Dask. Install it beside govbench: pip install distributed") from None
    with ExitStack() as stack:
        target: Any = address
        try:
            if address == LOCAL:
                target = stack.enter_context(
                    distributed.LocalCluster(  # type: ignore[no-untyped-call]
                        host="127.0.0.1",
                        n_workers=options.jobs or cores(),
                        threads_per_worker=1,
                        silence_logs=logging.CRITICAL,
                        # With no dashboard, Dask would still serve its other pages on every interface.
                        dashboard_address=None,
                        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
                        worker_dashboard_address=None,
                    )
                )
            client = distributed.Client(target, timeout=_CONNECT_SECONDS)  # type: ignore[no-untyped-call]
        except (OSError, ValueError, RuntimeError) as error:
            raise GovbenchError(f"The Dask scheduler at {address} can't be reached: {error}") from None
        stack.enter_context(client)
        if address == LOCAL:
            # Out of reach of Ctrl-C, which each node would answer with a traceback. We stop them ourselves.
            with _cluster_failures():
                client.run(os.setpgrp)
        yield Cluster(client, address == LOCAL, options, host)


class Cluster(Struct, frozen=True):
    """Holds a connection to a scheduler."""

    client: Any
    is_local: bool
    options: ReplayOptions
    host: Host

    def backend_for(self, group: Group) -> "_ClusterBackend":
        """Returns the backend that runs the group on the cluster's nodes."""
        return _ClusterBackend(self, group)


class _ClusterBackend:
    def __init__(self, cluster: Cluster, group: Group) -> None:
        options, host = cluster.options, cluster.host
        self._client = cluster.client
        self._log = host.log
        self._patience_seconds = options.startup_timeout_seconds
        jobs = 1 if cluster.is_local else options.jobs or 1
        self._empty_task = _Task(
            requests=(),
            group=group,
            options=replace(options, folder=options.folder.absolute(), jobs=jobs, scheduler=None),
            commit=None if cluster.is_local else host.commit(options.folder),
            environment=host.guard_environment() if cluster.is_local else None,
            python=host.python if cluster.is_local else None,
        )

    def settle(self, ledger: Ledger, show_progress: Callable[[int], None]) -> None:
        """Dask runs a dead node's tasks again elsewhere."""
        size = math.ceil(len(ledger.requests) / (_TASKS_A_THREAD * self._await_threads())) or 1
        starts = {}
        for start in range(0, len(ledger.requests), size):
            task = replace(self._empty_task, requests=ledger.requests[start : start + size])
            starts[self._client.submit(_perform, task, pure=False)] = start
        while starts and not ledger.abandoned:
            for future in self._finished(list(starts)):
                self._collect(future, starts.pop(future), ledger)
            show_progress(ledger.settled)

    def end_workers(self) -> None:
        """Each task has ended its own."""

    def _await_threads(self) -> int:
        deadline = time.monotonic() + self._patience_seconds
        while time.monotonic() < deadline:
            with _cluster_failures():
                threads = int(sum(self._client.nthreads().values()))
            if threads:
                return threads
            time.sleep(0.2)
        raise GovbenchError(
            f"The Dask cluster has had no worker for {self._patience_seconds:g} s. "
            "Start one, or raise 'startup_timeout' in the settings."
        )

    def _finished(self, futures: list[Any]) -> list[Any]:
        from distributed import wait

        with _cluster_failures(), suppress(TimeoutError):
            wait(futures, timeout=1, return_when="FIRST_COMPLETED")  # type: ignore[no-untyped-call]
        done = [future for future in futures if future.done()]
        if not done:
            self._await_threads()
        return done

    def _collect(self, future: Any, start: int, ledger: Ledger) -> None:
        with _cluster_failures():
            result: _Result = future.result(timeout=self._patience_seconds)
        for line in result.log:
            self._log(line)
        if result.error:
            raise GovbenchError(f"On a Dask node: {result.error}")
        for position, trace in enumerate(result.traces, start):
            ledger.answered(position, trace)
        ledger.abandoned = ledger.abandoned or result.abandoned


@contextmanager
def _cluster_failures() -> Iterator[None]:
    from asyncio import CancelledError

    try:
        yield
    except (Exception, CancelledError) as error:  # noqa: BLE001 - Dask passes on whatever a node raised
        raise GovbenchError(
            f"The Dask cluster failed ({type(error).__name__}: {error}). Each node needs this version of govbench."
        ) from None


def _perform(task: _Task) -> _Result:
    """Runs on a node."""
    log: list[str] = []
    host = Host(task.environment or dict(os.environ), log.append, python=task.python)
    folder = task.options.folder
    if not folder.is_dir() or (task.commit and host.commit(folder) != task.commit):
        return _Result(error=f"{folder} must be a checkout of the same commit as here.")
    reader = ReplyReader(task.group.names, task.group.step_seconds(task.options.timeout_seconds))
    ledger = Ledger(task.requests, reader)
    pool = WorkerPool(task.group, task.options, host)
    try:
        pool.settle(ledger, lambda settled: None)
    except GovbenchError as error:
        return _Result(error=str(error), log=log)
    pool.end_workers()
    return _Result(traces=ledger.traces, abandoned=ledger.abandoned, log=log)
