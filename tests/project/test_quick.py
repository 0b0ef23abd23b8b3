"""`make test-quick` runs a test only if it starts no process, however it would start one."""

import sys

from support.distribution import execute
from support.project import ROOT

TESTS = """
import os, subprocess, pytest

@pytest.fixture
def started():
    subprocess.run(["touch", "ran"])

def test_pure(): pass
def test_wrong(): assert False
def test_by_a_fixture(started): pass
def test_by_a_shell(): os.system("touch ran")
def test_by_a_fork(): os.fork() or os.execlp("touch", "touch", "ran")

def test_that_catches_errors():
    try:
        subprocess.run(["touch", "ran"])
    except Exception:
        pass
"""


def test_a_test_that_would_start_a_process_is_counted_apart_and_the_others_run(empty):
    empty.write("test_some.py", TESTS)
    command = [sys.executable, "-m", "pytest", "--disable-plugin-autoload", "-p", "support.quick", "--quick"]
    assert "1 failed, 1 passed, 4 left to make test" in execute(
        empty.path, *command, expect=1, PYTHONPATH=ROOT / "tests"
    )
    assert not (empty.path / "ran").exists()
