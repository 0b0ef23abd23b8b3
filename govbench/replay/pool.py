"""Supervising workers: keeping them fed, timing each case, and replacing the ones that die or hang."""

import math
import os
import selectors
import time
from collections import deque

import msgspec

from govbench.errors import GovbenchError
from govbench.model.outcomes import Reply
from govbench.replay.host import Host
from govbench.replay.ledger import Ledger
from govbench.replay.prints import Prints
from govbench.replay.process import WorkerProcess
from govbench.replay.protocol import Protocol, encode_cases
from govbench.replay.worker import READY
from govbench.settings.values import Settings

_MAX_BATCH = 1024
_CASES_THAT_PAY_FOR_A_WORKER = 2000
_EXIT_SECONDS = 2


def replay_in_workers(ledger: Ledger, protocol: Protocol, settings: Settings, host: Host) -> None:
    """Settles the ledger. However this returns or raises, no worker outlives it."""
    with selectors.DefaultSelector() as selector:
        pool = _Pool(ledger, protocol, settings, host, selector)
        try:
            pool.run()
        finally:
            pool.kill()


class _Worker:
    def __init__(self, process: WorkerProcess, deadline: float) -> None:
        self.process = process
        self.deadline = deadline
        self.ready = False
        self.in_flight: deque[int] = deque()


class _Pool:
    def __init__(
        self,
        ledger: Ledger,
        protocol: Protocol,
        settings: Settings,
        host: Host,
        selector: selectors.BaseSelector,
    ) -> None:
        self._ledger = ledger
        self._protocol = protocol
        self._settings = settings
        self._host = host
        self._selector = selector
        self._interpreter = host.interpreter(settings.interpreter)
        self._prints = Prints(host.log)
        self._workers: list[_Worker] = []
        by_work = math.ceil(len(ledger.cases) / _CASES_THAT_PAY_FOR_A_WORKER)
        self._jobs = settings.jobs or min(os.cpu_count() or 1, by_work)

    def run(self) -> None:
        while not self._ledger.finished:
            while len(self._workers) < min(self._jobs, len(self._ledger.waiting)):
                self._start()
            for worker in self._workers:
                self._feed(worker)
            self._wait_until(min(worker.deadline for worker in self._workers))
            for worker in list(self._workers):
                self._attend(worker)
        self._let_exit([worker.process for worker in self._workers if worker.ready and not worker.in_flight])

    def kill(self) -> None:
        for worker in self._workers:
            worker.process.kill()
        self._prints.finish()

    def _wait_until(self, deadline: float) -> None:
        self._selector.select(min(max(0, deadline - time.monotonic()), 3600))

    def _start(self) -> None:
        settings, environment = self._settings, self._host.guard_environment()
        process = WorkerProcess(self._interpreter, settings.folder, environment, self._selector, self._prints)
        self._workers.append(_Worker(process, time.monotonic() + settings.startup_timeout_seconds))
        process.send(self._protocol.plan(settings.layers))

    def _feed(self, worker: _Worker) -> None:
        waiting = self._ledger.waiting
        # Batches shrink towards the end, so that no worker is left with the slow tail alone.
        size = min(_MAX_BATCH, math.ceil(len(waiting) / (4 * self._jobs)))
        if not worker.ready or len(worker.in_flight) >= size:
            return
        batch = [waiting.popleft() for _ in range(size)]
        was_idle = not worker.in_flight
        worker.in_flight += batch
        worker.process.send(encode_cases(map(self._ledger.cases.__getitem__, batch)))
        if was_idle:
            self._restart_clock(worker)

    def _restart_clock(self, worker: _Worker) -> None:
        worker.deadline = math.inf
        if worker.in_flight:
            case = self._ledger.cases[worker.in_flight[0]]
            worker.deadline = time.monotonic() + self._protocol.allowed_seconds(case)

    def _attend(self, worker: _Worker) -> None:
        # Replies are read before the clock is, so a pause in this process can't cause a time-out.
        overdue = time.monotonic() >= worker.deadline
        lines = worker.process.exchange()
        if not worker.ready:
            self._await_start(worker, lines, overdue)
        elif not self._record(worker, lines):
            self._retire(worker, self._protocol.failure("wrote something that is not a reply to govbench's pipe"))
        elif worker.process.ended:
            self._retire(worker, self._protocol.failure(f"{worker.process.kill()} before it answered"))
        elif lines:
            self._restart_clock(worker)
        elif overdue:
            self._retire(worker, self._protocol.time_out(self._ledger.cases[worker.in_flight[0]]))

    def _record(self, worker: _Worker, lines: list[bytes]) -> bool:
        """Whether every line was a reply to a case."""
        decode, answered, in_flight = self._protocol.decode, self._ledger.answered, worker.in_flight
        try:
            for line in lines:
                reply = decode(line)
                answered(in_flight.popleft(), reply)
        except (ValueError, IndexError):
            return False
        return True

    def _retire(self, worker: _Worker, blame: Reply) -> None:
        worker.process.kill()
        self._workers.remove(worker)
        if worker.in_flight:
            self._ledger.failed(worker.in_flight.popleft(), blame)
            self._ledger.waiting.extendleft(reversed(worker.in_flight))

    def _await_start(self, worker: _Worker, lines: list[bytes], overdue: bool) -> None:
        if lines == [READY]:
            worker.ready, worker.deadline = True, math.inf
        elif lines:
            raise self._load_error(lines[0])
        elif worker.process.ended:
            raise GovbenchError(
                f"The guard's process {worker.process.kill()} while it was starting; the log has what it "
                f"printed. It runs in {self._interpreter}, which must be Python 3.9 or later."
            )
        elif overdue:
            raise GovbenchError(
                f"The guard did not start within {self._settings.startup_timeout_seconds:g} s. "
                "If importing it really takes longer, raise 'startup_timeout' in the settings."
            )

    def _load_error(self, line: bytes) -> GovbenchError:
        try:
            position, cause = msgspec.json.decode(line, type=tuple[int, str])
        except ValueError:
            return GovbenchError("The guard wrote to govbench's pipe while it was starting.")
        layer = next(layer for layer in self._settings.layers if layer.name == self._protocol.names[position])
        return GovbenchError(
            f"The guard {layer.module}:{layer.attribute} can't be imported: {' '.join(cause.split())}. "
            f"It is loaded by {self._interpreter}, from {self._settings.folder.absolute()}. Check its name, and "
            "that its dependencies are installed there (in the action, by the 'install' input)."
        )

    def _let_exit(self, processes: list[WorkerProcess]) -> None:
        for worker in self._workers:
            if worker.process in processes:
                worker.process.end_requests()
            else:
                worker.process.kill()
        deadline = time.monotonic() + _EXIT_SECONDS
        while not all(process.ended for process in processes) and time.monotonic() < deadline:
            self._wait_until(deadline)
            for process in processes:
                process.exchange()
