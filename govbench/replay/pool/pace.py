"""How many workers a pass gets, and how many requests each is sent at once."""

import math
import os
import time

from govbench.replay.groups import Group

_REQUESTS_THAT_PAY_FOR_A_WORKER = 2000
_SECONDS_THAT_PAY_FOR_A_WORKER = 1
_SECONDS_THAT_PAY_FOR_MORE_HOOKS = 10
_MAX_WAITING_WORKERS = 8
_MAX_BATCH = 2048
_BATCH_SECONDS = 0.02
# The speed is not known well enough to start more workers before this many replies and seconds.
_SAMPLE_REPLIES = 3
_SAMPLE_SECONDS = 0.5


def cores() -> int:
    """Returns the number of cores that this process may use, which in a container can be few of the machine's."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Pace:
    """Sets `jobs` and `batch` by the speed that a group has shown."""

    def __init__(self, group: Group, jobs: int | None) -> None:
        self._one_at_a_time = group.waits
        self._fixed_jobs = min((limit for limit in (jobs, group.concurrency) if limit), default=None)
        self._most_jobs = cores()
        self._startup_seconds = 0.0
        self._began = math.inf
        self._seconds_that_pay = _SECONDS_THAT_PAY_FOR_A_WORKER
        first_jobs = 1
        if group.waits:
            # Only two a core: a guard may compute rather than wait, and crowding it could time it out.
            first_jobs = self._most_jobs = min(2 * cores(), _MAX_WAITING_WORKERS)
        if any(program.hooks for _, program in group.members):
            # Starting a hook keeps a core busy, so a second worker on each pays only in a long run.
            first_jobs = min(max(2, cores()), _MAX_WAITING_WORKERS)
            self._seconds_that_pay = _SECONDS_THAT_PAY_FOR_MORE_HOOKS
        self._most_jobs = max(self._most_jobs, cores())
        self.jobs = self._fixed_jobs or first_jobs
        self.batch = 1

    def begin_pass(self, requests: int, has_ready_worker: bool) -> None:
        """Starts measuring a pass, from when its first worker is ready."""
        self._began = time.monotonic() if has_ready_worker else math.inf
        if not self._fixed_jobs:
            # One core is left to this process, which feeds the workers and parses the baseline meanwhile.
            self.jobs = max(self.jobs, min(cores() - 1, math.ceil(requests / _REQUESTS_THAT_PAY_FOR_A_WORKER)))

    def worker_is_ready(self, is_async: bool, startup_seconds: float) -> None:
        """Takes note of a worker that has loaded its guards."""
        self._began = min(self._began, time.monotonic())
        self._startup_seconds = startup_seconds
        if is_async:
            self._most_jobs = max(self._most_jobs, min(4 * cores(), _MAX_WAITING_WORKERS))

    def adjust(self, settled: int, left: int) -> None:
        """Goes by the speed of the pass so far."""
        seconds = time.monotonic() - self._began
        if not settled or seconds <= 0:
            return
        rate = settled / seconds
        # A worker must save more than it costs to start, which for a guard that loads a model is a lot.
        pays = left / rate > max(self._seconds_that_pay, 4 * self._startup_seconds)
        if pays and not self._fixed_jobs and settled >= _SAMPLE_REPLIES and seconds > _SAMPLE_SECONDS:
            self.jobs = max(self.jobs, self._most_jobs)
        if not self._one_at_a_time:
            # Batches shrink towards the end, so that no worker is left with a slow tail alone.
            fair_share = max(1, left / (4 * self.jobs))
            self.batch = math.ceil(min(_MAX_BATCH, rate * _BATCH_SECONDS, fair_share))
