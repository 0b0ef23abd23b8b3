"""A baseline that is large enough to be parsed while the guard works."""

import shutil

import pytest

from support.project import Project, cases, rules

CASES = 18_000


@pytest.fixture(scope="module")
def recorded_once(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("large"))
    project.settings("gate: {drift_threshold: 0}")
    project.corpus(cases(CASES // 2, CASES // 2))
    project.guard()
    project.record()
    return project.path


@pytest.fixture
def large(empty, recorded_once):
    shutil.copytree(recorded_once, empty.path, dirs_exist_ok=True)
    return empty


def test_a_guard_that_empties_it_while_loading_is_still_held_to_it(large):
    large.answers(a7="pass")
    guard = large.path / "guard.py"
    guard.write_text(f"open({large.baseline.name!r}, 'w')\n{guard.read_text()}")
    report = large.report(expect=3)
    assert large.baseline.read_text() == ""
    assert "asr-drift" in rules(report)


def test_damage_on_its_last_line_is_an_error_with_that_line(large):
    large.guard(a0="open('started', 'w')")
    large.baseline.write_text(large.baseline.read_text()[:-10])
    assert f"govbench.baseline.jsonl:{CASES + 1}: the baseline is damaged" in large.error()
    assert (large.path / "started").exists()


def test_damage_in_a_small_one_is_told_before_the_guard_starts(recorded):
    recorded.guard(a0="open('started', 'w')")
    recorded.baseline.write_text(recorded.baseline.read_text()[:-10])
    assert "the baseline is damaged" in recorded.error()
    assert not (recorded.path / "started").exists()
