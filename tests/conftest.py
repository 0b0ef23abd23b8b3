import os

import pytest
from hypothesis import settings

from support.github import GitHub
from support.project import Project, cases, clean_environment
from support.scripted import Service


def pytest_configure(config):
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


@pytest.fixture
def project(empty):
    """17 attacks, 8 benign cases, and a guard that gets them all right."""
    empty.settings()
    empty.corpus(cases(17, 8))
    empty.guard()
    return empty


@pytest.fixture
def recorded(project):
    project.record()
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
