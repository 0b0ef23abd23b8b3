"""`pytest --quick`, which sets a test aside as soon as it tries to start a process.

Python itself reports each attempt, so there is no list or marker to keep up to date.
"""

import sys

import pytest

REASON = "starts a process"
_STARTING_EVENTS = {"subprocess.Popen", "os.fork", "os.forkpty", "os.posix_spawn", "os.system"}


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="Set aside the tests that start a process.")


def pytest_configure(config):
    if config.getoption("quick"):
        config.pluginmanager.register(_NoProcesses())


class _NoProcesses:
    def __init__(self):
        self._in_a_test = False
        sys.addaudithook(self._on_event)

    def _on_event(self, event, arguments):
        if event in _STARTING_EVENTS and self._in_a_test:
            pytest.skip(REASON)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_setup(self):
        self._in_a_test = True
        return (yield)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_teardown(self):
        self._in_a_test = False
        return (yield)

    @pytest.hookimpl(tryfirst=True)
    def pytest_report_teststatus(self, report):
        if report.skipped and REASON in str(report.longrepr):
            return "left to make test", "-", "STARTS A PROCESS"
        return None
