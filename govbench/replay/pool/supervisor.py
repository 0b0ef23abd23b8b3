"""Supervising workers: keeping them fed, timing each request, and replacing the ones that die or hang."""

import math
import selectors
import sys
import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import ExitStack

from govbench.model.outcomes import Trace
from govbench.replay.groups import Group
from govbench.replay.ledger import Ledger
from govbench.replay.options import ReplayOptions
from govbench.replay.pool import startup
from govbench.replay.pool.case_folders import CaseFolders
from govbench.replay.pool.pace import Pace
from govbench.replay.pool.prints import Prints
from govbench.replay.pool.process import WorkerProcess
from govbench.replay.wire import encode_plan, encode_reload, encode_requests
from govbench.system.host import Host
from govbench.worker.serve import READY, READY_ASYNC

_EXIT_SECONDS = 2
_GATHERING_SECONDS = 0.002
_LARGE_BATCH = 256


class _Worker:
    def __init__(self, process: WorkerProcess, case_folders: CaseFolders | None) -> None:
        self.process = process
        self.case_folders = case_folders
        self.started = time.monotonic()
        self.deadline = math.inf
        self.ready = False
        self.spent = False
        """It must not be given another request: it is isolated, or its guard broke."""
        self.in_flight: deque[int] = deque()

    @property
    def is_idle(self) -> bool:
        return self.ready and not self.in_flight


class WorkerPool:
    """Is the backend that runs a group of layers in worker processes on this machine."""

    def __init__(self, group: Group, options: ReplayOptions, host: Host) -> None:
        self._group = group
        self._options = options
        self._host = host
        self._interpreter = sys.executable if group.in_our_python else host.interpreter(options.interpreter)
        self._environment = host.guard_environment(options.interpreter)
        self._pace = Pace(group, options.jobs)
        self._workers: list[_Worker] = []
        self._prints = Prints(host.log, options.show_prints)
        self._selector = selectors.PollSelector()
        self._scratch = ""
        self._cleanup = ExitStack()

    def settle(self, ledger: Ledger, show_progress: Callable[[int], None]) -> None:
        """Answers the ledger's requests. If that fails or is interrupted, no worker is left running."""
        try:
            self._supervise(ledger, show_progress)
        except BaseException:
            self._kill_workers()
            raise
        # Their replies would be taken for answers to the next ledger.
        for worker in [each for each in self._workers if each.in_flight]:
            self._remove(worker)

    def reload(self, folders: Sequence[str]) -> None:
        """Has the workers load afresh the guard's modules that are in these folders."""
        for worker in list(self._workers):
            if not worker.is_idle:
                self._remove(worker)
                continue
            worker.ready = False
            worker.started = time.monotonic()
            worker.deadline = worker.started + self._options.startup_timeout_seconds
            worker.process.send(encode_reload(folders))

    def end_workers(self) -> None:
        """Lets idle workers exit by themselves, so that a guard's exit handlers run, and then kills what is left."""
        try:
            for worker in [each for each in self._workers if not each.is_idle]:
                self._remove(worker)
            for worker in self._workers:
                worker.process.end_requests()
            deadline = time.monotonic() + _EXIT_SECONDS
            while not all(worker.process.ended for worker in self._workers) and time.monotonic() < deadline:
                self._wait_until(deadline)
                for worker in self._workers:
                    worker.process.exchange()
        finally:
            self._kill_workers()

    def _kill_workers(self) -> None:
        for worker in list(self._workers):
            self._remove(worker)
        self._prints.finish()
        self._cleanup.close()
        self._scratch = ""

    def _supervise(self, ledger: Ledger, show_progress: Callable[[int], None]) -> None:
        pace = self._pace
        self._remove_those_that_died_idle()
        pace.begin_pass(len(ledger.requests), has_ready_worker=any(worker.ready for worker in self._workers))
        while not ledger.finished:
            pace.adjust(ledger.settled, len(ledger.waiting))
            while len(self._workers) < min(pace.jobs, len(ledger.waiting)):
                self._start()
            for worker in self._workers:
                self._feed(worker, ledger)
            if pace.batch >= _LARGE_BATCH:
                # Waking for every reply would take the processor from the workers.
                time.sleep(_GATHERING_SECONDS)
            self._wait_until(min(worker.deadline for worker in self._workers))
            for worker in list(self._workers):
                self._attend(worker, ledger)
            show_progress(ledger.settled)

    def _remove_those_that_died_idle(self) -> None:
        """No request is to blame for that."""
        for worker in [each for each in self._workers if each.ready]:
            if worker.process.exchange() or worker.process.ended:
                self._remove(worker)

    def _wait_until(self, deadline: float) -> None:
        self._selector.select(min(max(0, deadline - time.monotonic()), 1))

    def _start(self) -> None:
        confined_to = None if self._group.is_service else self._options.confined_to
        needs_scratch = any(program.in_our_python or program.needs_scratch for _, program in self._group.members)
        if not self._scratch and (self._group.copies is not None or needs_scratch):
            # Imported here because it is slow to load, and most groups need no folder.
            from tempfile import TemporaryDirectory

            scratch = TemporaryDirectory(prefix="govbench-", dir=confined_to, ignore_cleanup_errors=True)
            self._scratch = self._cleanup.enter_context(scratch)
        plan = encode_plan(self._group, self._options, self._scratch)
        folder, environment, case_folders = self._options.folder, self._environment, None
        if self._group.copies is not None:
            case_folders = CaseFolders(self._scratch, self._group.copies)
            folder, environment = case_folders.folder, case_folders.environment(environment)
        with ExitStack() as stack:
            confine = None
            if confined_to:
                from govbench.replay.confinement import confining_to

                confine = stack.enter_context(confining_to(confined_to))
            process = WorkerProcess(
                self._interpreter, folder, environment, self._selector, self._prints, self._options.role, confine
            )
        worker = _Worker(process, case_folders)
        worker.deadline = worker.started + self._options.startup_timeout_seconds
        self._workers.append(worker)
        worker.process.send(plan)

    def _feed(self, worker: _Worker, ledger: Ledger) -> None:
        size = min(self._pace.batch, len(ledger.waiting))
        if not worker.ready or len(worker.in_flight) >= size:
            return
        batch = [ledger.waiting.popleft() for _ in range(size)]
        was_idle = worker.is_idle
        worker.in_flight += batch
        worker.process.send(encode_requests([ledger.requests[position] for position in batch]))
        if was_idle:
            _restart_clock(worker, ledger)

    def _attend(self, worker: _Worker, ledger: Ledger) -> None:
        # The clock is read before the replies are, so a pause in this process can't cause a time-out.
        overdue = time.monotonic() >= worker.deadline
        lines = worker.process.exchange()
        reader = ledger.reader
        if not worker.ready:
            try:
                self._await_start(worker, lines, overdue)
            except startup.StartError:
                worker.process.kill()
                self._prints.explain_failed_start(worker.process.last_prints)
                raise
        elif not _record(worker, lines, ledger):
            self._retire(worker, ledger, reader.failure("wrote something that is not a reply to govbench's pipe"))
        elif worker.spent:
            self._retire(worker, ledger, blame=None)
        elif worker.process.ended:
            self._retire(worker, ledger, reader.failure(f"{worker.process.kill()} before it answered"))
        elif lines:
            _restart_clock(worker, ledger)
        elif overdue:
            self._retire(worker, ledger, reader.time_out(ledger.requests[worker.in_flight[0]]))

    def _await_start(self, worker: _Worker, lines: list[bytes], overdue: bool) -> None:
        role = self._options.role
        if lines in ([READY], [READY_ASYNC]):
            self._pace.worker_is_ready(lines == [READY_ASYNC], time.monotonic() - worker.started)
            worker.ready = True
            worker.deadline = math.inf
        elif lines:
            raise startup.load_error(lines[0], self._group, role, self._interpreter, self._options.folder)
        elif worker.process.ended:
            raise startup.ended_error(worker.process.kill(), role, self._interpreter)
        elif overdue:
            raise startup.time_out_error(self._options.startup_timeout_seconds, role)

    def _retire(self, worker: _Worker, ledger: Ledger, blame: Trace | None) -> None:
        """Ends the worker, blames the request that it was on, and puts its other requests back."""
        self._remove(worker)
        if blame and worker.in_flight:
            ledger.failed(worker.in_flight.popleft(), blame)
        ledger.waiting.extendleft(reversed(worker.in_flight))

    def _remove(self, worker: _Worker) -> None:
        worker.process.kill()
        self._workers.remove(worker)
        if worker.case_folders:
            worker.case_folders.remove()


def _restart_clock(worker: _Worker, ledger: Ledger) -> None:
    worker.deadline = math.inf
    if worker.in_flight:
        worker.deadline = time.monotonic() + ledger.reader.allowed_seconds(ledger.requests[worker.in_flight[0]])


def _record(worker: _Worker, lines: list[bytes], ledger: Ledger) -> bool:
    """Enters the replies in the ledger, and tells whether every line was a reply to a request."""
    traces = ledger.reader.read(lines)
    asked = len(worker.in_flight)
    for trace in traces[:asked]:
        if trace.fatal:
            ledger.failed(worker.in_flight.popleft(), trace)
            worker.spent = True
            return True
        ledger.answered(worker.in_flight.popleft(), trace)
    worker.spent = bool(traces and worker.case_folders)
    return len(lines) == len(traces) <= asked
