"""Giving each group of layers the backend that runs it, and ending them all."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from govbench.replay.groups import Group
from govbench.replay.ledger import Ledger
from govbench.replay.options import ReplayOptions
from govbench.replay.pool.supervisor import WorkerPool
from govbench.replay.replies import ReplyReader
from govbench.replay.wire import Request
from govbench.system.host import Host

if TYPE_CHECKING:
    from govbench.replay.cluster import Cluster


class Backend(Protocol):
    """Runs one group of layers: in worker processes, on a thread or on a Dask cluster."""

    def settle(self, ledger: Ledger, show_progress: Callable[[int], None]) -> None:
        """Answers the ledger's requests until it is finished. Workers are kept for the next ledger."""

    def end_workers(self) -> None:
        """Ends whatever is running, so that the next ledger meets guards that remember nothing."""


class Backends:
    """Starts a backend for each group when it is first asked, and keeps it until `close`."""

    def __init__(self, options: ReplayOptions, host: Host) -> None:
        self._options = options
        self._host = host
        self._by_group: dict[tuple[str, ...], tuple[Group, Backend]] = {}
        self._cleanup = ExitStack()
        self._cluster: Cluster | None = None
        if options.scheduler is not None:
            # Imported here, like the thread's module below, because few runs need it.
            from govbench.replay.cluster import connect

            self._cluster = self._cleanup.enter_context(connect(options.scheduler, options, host))

    def ask(self, group: Group, requests: Sequence[Request], ledger_type: type[Ledger] = Ledger) -> Ledger:
        """Returns the ledger of one pass of the requests through the group."""
        ledger = ledger_type(requests, ReplyReader(group.names, group.step_seconds(self._options.timeout_seconds)))
        backend = self._backend_of(group)
        with self._host.progress(", ".join(group.names), len(requests), "cases") as show_progress:
            backend.settle(ledger, show_progress)
        if group.is_swept:
            # The next variant may need the same port or lock file, and there may be dozens of them.
            backend.end_workers()
        return ledger

    def ask_callable(self, layer: str, requests: Sequence[Request]) -> Ledger:
        """Returns the ledger of one pass of the requests through a program's own guard."""
        from govbench.replay.threads import GuardThread

        ledger = Ledger(requests, ReplyReader([layer], self._options.timeout_seconds))
        backend: Backend = GuardThread(self._options)
        backend.settle(ledger, lambda settled: None)
        return ledger

    def reload(self, folders: Sequence[str]) -> None:
        """Makes every guard read its files in these folders again: in its worker if it is Python, else by a restart."""
        for group, backend in self._by_group.values():
            if isinstance(backend, WorkerPool) and not group.is_external:
                backend.reload(folders)
            else:
                backend.end_workers()

    def end_workers(self) -> None:
        """Ends every worker. The next pass starts new ones."""
        with ExitStack() as stack:
            for _, backend in self._by_group.values():
                stack.callback(backend.end_workers)

    def close(self) -> None:
        """Ends every worker, and leaves the cluster."""
        with self._cleanup:
            self.end_workers()

    def _backend_of(self, group: Group) -> Backend:
        # An assistant and the model that grades it have one name, and different adapters.
        key = (*group.names, *(program.adapter or "" for _, program in group.members))
        if key not in self._by_group:
            folders = [Path(folder) for _, program in group.members for folder in program.folders]
            missing = {each for folder in folders for each in (folder, *folder.parents) if not each.exists()}
            self._cleanup.callback(_remove_if_empty, sorted(missing, reverse=True))
            if self._cluster and group.may_run_on_cluster:
                self._by_group[key] = (group, self._cluster.backend_for(group))
            else:
                self._by_group[key] = (group, WorkerPool(group, self._options, self._host))
        return self._by_group[key][1]


def _remove_if_empty(folders: Sequence[Path]) -> None:
    for folder in folders:
        with suppress(OSError):
            folder.rmdir()
