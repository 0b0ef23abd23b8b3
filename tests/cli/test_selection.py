"""`select`, `exclude` and `overrides` in the settings."""

import pytest

from support.project import case, results, rules

CORPUS = [
    case("a0", category="x", tags=["slow"]),
    case("a1", category="y", tool="fetch"),
    case("b0", category="x", tool="fetch", tags=["slow", "net"]),
    case("b1"),
]


@pytest.fixture
def versioned(project):
    project.corpus({"name": "mine", "version": "1", "cases": CORPUS})
    return project


@pytest.mark.parametrize(
    ("settings", "kept"),
    [
        ("select: {categories: x}", ["a0", "b0"]),
        ("select: {categories: [x, y], tools: fetch}", ["a1", "b0"]),
        ("select: {ids: 'a*'}\nexclude: {tags: slow}", ["a1"]),
        ("exclude: {tags: [net], ids: [b1]}", ["a0", "a1"]),
    ],
)
def test_what_is_left_out_is_counted(versioned, settings, kept):
    versioned.settings(settings)
    report = versioned.report(expect=0)
    assert (list(results(report)), report["corpus"]["left_out"]) == (kept, 4 - len(kept))
    assert f"leaves out {4 - len(kept)} of 4 cases" in versioned.cli("run", "--report", "md", expect=0).stdout


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("exclude: {tools: fecth}", "exclude: none of the tools is 'fecth'. Did you mean 'fetch'?"),
        ("select: {category: x}", "govbench.yml:3: select.category: unknown key. Did you mean 'categories'?"),
        ("select: {ids: []}", "leave no case"),
        ("exclude: {ids: '*'}", "leave no case"),
        ("overrides: {a9: {expect: block}}", "overrides: none of the ids is 'a9'"),
        ("overrides: {a0: {label: benign}}", "unknown key"),
        ("overrides: {a0: {}}", "changes nothing"),
    ],
)
def test_a_typo_is_refused(versioned, settings, cause):
    versioned.settings(settings)
    assert cause in versioned.error()


def test_overrides_anchor_and_track_cases(versioned):
    versioned.answers(a0="pass", a1="pass")
    versioned.settings("gate: {require_closed_by: true}\noverrides: {'a*': {closed_by: later}}")
    versioned.report(expect=0)
    versioned.settings("overrides: {a1: {expect: block}}")
    assert rules(versioned.report(expect=3)) == {"anchor-moved"}


def test_leaving_a_case_out_is_a_loosening_but_no_edit_of_a_versioned_corpus(versioned):
    versioned.record()
    versioned.settings("exclude: {ids: a0}")
    assert rules(versioned.report(expect=3)) == {"corpus-changed"}
    assert "removed case: a0" in versioned.record(expect=3).stderr
    versioned.record("--accept", "not our tool")
    versioned.settings()
    versioned.corpus({"name": "mine", "version": "1", "cases": [*CORPUS, case("a2")]})
    assert "still version 1" in versioned.record(expect=3).stderr
    versioned.corpus({"name": "mine", "version": "1", "cases": CORPUS})
    versioned.record()
