"""`--scheduler`, on real Dask clusters."""

import json
import os
import signal
import socket
import subprocess
import sys

import pytest

from support.clock import fast_clock
from support.git import start_repository
from support.processes import eventually, linux_only
from support.project import clean_environment, verdicts
from support.spread import uneven

JSON = ("run", "--report", "json")


@pytest.fixture
def cluster(empty, request):
    """A cluster with as many nodes as the test's parameter says."""
    # Imported here, or every one of pytest's workers would pay for it.
    from distributed import LocalCluster

    quiet = {"dashboard_address": None, "scheduler_kwargs": {"dashboard": False, "dashboard_address": "127.0.0.1:0"}}
    with LocalCluster(host="127.0.0.1", n_workers=request.param, threads_per_worker=1, **quiet) as started:
        yield started


@pytest.mark.parametrize("cluster", [2], indirect=True)
def test_two_nodes_give_the_same_bytes_as_one_job_also_when_one_is_killed(empty, cluster):
    uneven(empty)
    start_repository(empty)
    alone = empty.cli(*JSON, "--jobs", 1, expect=3).stdout
    assert empty.cli(*JSON, "--scheduler", cluster.scheduler_address, expect=3).stdout == alone
    nodes = set(cluster.scheduler.workers)
    empty.write("kill-a-node", "")
    assert empty.cli(*JSON, "--scheduler", cluster.scheduler_address, expect=3).stdout == alone
    assert ((empty.path / "killed").exists(), len(nodes - set(cluster.scheduler.workers))) == (True, 1)


@pytest.mark.parametrize("cluster", [1], indirect=True)
def test_a_guard_that_cannot_start_and_a_cluster_without_workers_are_errors(project, cluster):
    assert "On a Dask node: The guard no:x" in project.error("--scheduler", cluster.scheduler_address, "--guard=no:x")
    cluster.scale(0)
    cluster.sync(cluster._correct_state)
    project.settings("startup_timeout: 1")
    assert "has had no worker for 1 s" in project.error("--scheduler", cluster.scheduler_address)


@linux_only
def test_a_local_cluster_listens_on_loopback_only_and_supervises_as_usual(project):
    look = (
        "import psutil; command = psutil.Process().parent().parent(); "
        "print(*{each.laddr.ip for p in [command, *command.children()] for each in p.net_connections()}, "
        "os.environ.get('GITHUB_TOKEN'))"
    )
    project.guard(a0=look, a1="time.sleep(600)", a2="os._exit(0)")
    result = project.cli(
        *JSON, "--scheduler=local", "--jobs=2", "--timeout=3", "--show-reasons", env={"GITHUB_TOKEN": "x"}, expect=1
    )
    assert result.stderr == "guard: 127.0.0.1 None\n"
    assert list(verdicts(json.loads(result.stdout)).values())[:4] == ["block", "error", "error", "block"]


def test_a_scheduler_that_is_not_there_is_an_error(project):
    assert "--scheduler is empty" in project.error("--scheduler=")
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        assert "can't be reached" in project.error("--scheduler", address, env=fast_clock(project))


def test_ctrl_c_ends_a_local_cluster_quietly(project):
    project.guard(a0="open('started', 'w'); time.sleep(600)")
    command = [sys.executable, "-m", "govbench", "run", "--scheduler=local", "--jobs=1", "--timeout=600"]
    process = subprocess.Popen(
        command,
        env=clean_environment(),
        stderr=subprocess.PIPE,
        process_group=0,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    assert eventually((project.path / "started").exists)
    os.killpg(process.pid, signal.SIGINT)
    assert (process.communicate(timeout=60)[1], process.returncode) == (b"", 130)
