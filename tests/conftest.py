import gc
import os

import pytest
from hypothesis import settings

from support.github import GitHub
from support.project import Project, cases, clean_environment
from support.scripted import Service


def pytest_configure(config):
    # By default the collector keeps searching all that the tests have imported.
    gc.set_threshold(100_000)
    examples = 30 if config.getoption("quick") else 150
    settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=examples, database=None)
    settings.load_profile("seeded")


@pytest.fixture
def empty(tmp_path, monkeypatch):
    """An empty repository, which is also the current folder."""
    (tmp_path / "repo").mkdir()
    monkeypatch.chdir(tmp_path / "repo")
    for name in os.environ.keys() - clean_environment().keys():
        monkeypatch.delenv(name)
    return Project(tmp_path / "repo")


def _with_a_sound_guard(project):
    project.settings()
    project.corpus(cases(17, 8))
    project.guard()
    return project


@pytest.fixture
def project(empty):
    """17 attacks, 8 benign cases, and a guard that gets them all right."""
    return _with_a_sound_guard(empty)


@pytest.fixture(scope="session")
def sound_baseline(tmp_path_factory):
    project = _with_a_sound_guard(Project(tmp_path_factory.mktemp("sound")))
    project.record()
    return project.baseline.read_bytes()


@pytest.fixture
def recorded(project, sound_baseline):
    """The same project, with its baseline."""
    project.baseline.write_bytes(sound_baseline)
    return project


@pytest.fixture
def github():
    server = GitHub()
    yield server
    server.close()


@pytest.fixture
def service():
    server = Service()
    yield server
    server.close()
