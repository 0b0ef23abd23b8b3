"""No process or folder outlives a time-out or a signal."""

import signal
import sys

import pytest

from support.processes import eventually, linux_only, nothing_is_left
from support.rule_guards import CORPUS, python_guard

pytestmark = linux_only


@pytest.fixture
def temporary(tmp_path_factory):
    return tmp_path_factory.mktemp("temporary")


@pytest.mark.parametrize("number", [signal.SIGQUIT, signal.SIGKILL])
def test_the_tests_of_a_snapshot_die_with_us(empty, temporary, number):
    python_guard(empty)
    tests = "setsid sleep 600 & echo $$ $! > pids.tmp; mv pids.tmp pids; exec env -i sleep 600"
    # A shell's background job inherits an ignored SIGQUIT.
    previous = signal.signal(signal.SIGQUIT, signal.SIG_DFL)
    process = empty.start("snapshot", "--tests", tests, env={"TMPDIR": str(temporary)})
    signal.signal(signal.SIGQUIT, previous)
    assert eventually((empty.path / "pids").exists)
    process.send_signal(number)
    process.communicate(timeout=20)
    assert nothing_is_left(empty)
    assert eventually(lambda: not list(temporary.iterdir()))


def test_a_proxy_that_never_starts_leaves_no_folder(empty, temporary):
    empty.corpus(CORPUS[:2])
    proxy = [sys.executable, "-c", "import time; time.sleep(600)", "{{server}}"]
    empty.layer({"mcp": proxy}, startup_timeout=1)
    assert "did not start" in empty.cli("run", env={"TMPDIR": str(temporary)}, expect=1).stderr
    assert list(temporary.iterdir()) == []
