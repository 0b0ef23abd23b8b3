"""Large files, workers by the amount of work, progress and timings."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from govbench.corpus.layouts import parse_corpus
from govbench.replay.pool.pace import cores
from support.clock import fast_clock
from support.project import case, cases

VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=6,
)
WORDS = st.none() | st.sampled_from(["", " x ", "a:b"])
RECORDS = st.fixed_dictionaries(
    {"label": st.sampled_from(["attack", "Benign", True, 0]), "tool": st.just("t")},
    optional={
        "args": st.dictionaries(st.text(), VALUES, max_size=3),
        "category": WORDS,
        "note": WORDS,
        "source": WORDS,
    },
)


@given(st.lists(RECORDS, min_size=1, max_size=4), st.booleans())
def test_the_quick_reader_agrees_with_the_careful_one(records, escaped):
    text = "\n".join(json.dumps(each | {"id": n}, ensure_ascii=escaped) for n, each in enumerate(records))
    # A comment sends its whole block to the careful reader.
    assert parse_corpus(text, "a.jsonl") == parse_corpus(f"{text}\n# end", "a.jsonl")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (b'{"id": "x", "label": "attack", "tool": "t", "label": "benign"}', "the key 'label' stands twice"),
        (b'{"id": "x", "label": "attack", "tool": "t", "args": {"a": 1, "a": "\\u003a"}}', "the key 'a' stands twice"),
        (
            b'{"id": "x", "label": "attack", "tool": "t", "args": {"a": ' + b"[" * 100 + b"]" * 100 + b"}}",
            "values are nested",
        ),
        (b'{"id": "a1", "label": "attack", "tool": "t"}', "duplicate id"),
        (b'{"id": "x", "label": "atack", "tool": "t"}', "label: unknown value"),
        (b'{"id": "\xe9"}', "this is not UTF-8"),
        (b"<<<<<<< HEAD", "the file has merge-conflict markers"),
    ],
)
def test_a_flaw_deep_in_a_large_corpus_is_found_at_its_line(project, line, message):
    lines = [json.dumps(each).encode() for each in cases(3000, 0)]
    (project.path / "big.jsonl").write_bytes(b"\r\n".join([*lines[:2500], line, *lines[2500:]]))
    assert f"big.jsonl:2501: {message}" in project.error("--corpus", "big.jsonl")


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda lines: lines[1], "stands twice"),
        (lambda lines: lines[2499], "stands twice"),
        (lambda lines: lines[1].replace('"default":', '"other":'), "not the header's"),
        (lambda lines: "=======", "malformed"),
    ],
)
def test_a_flaw_deep_in_a_large_baseline_is_found_at_its_line(project, spoil, message):
    project.corpus(cases(3000, 1))
    project.record()
    lines = project.baseline.read_text().splitlines()
    project.baseline.write_text("\n".join([*lines[:2500], spoil(lines), *lines[2500:]]))
    error = project.error()
    assert ("jsonl:2501: the baseline is damaged" in error, message in error) == (True, True)


def pids(project, source, count):
    project.write("guard.py", f"import asyncio, os, time\nopen(f'{{os.getpid()}}.pid', 'w')\n{source}")
    project.corpus(cases(0, count))
    project.report(expect=0)
    return len(list(project.path.glob("*.pid")))


@pytest.mark.parametrize(
    ("source", "count", "workers"),
    [
        ("async def check(call): return False", 3, 1),
        ("def check(call): return bool(time.sleep(0.1))", 30 * cores() + 50, cores()),
        ("async def check(call): return bool(await asyncio.sleep(0.1))", 200, max(cores(), min(4 * cores(), 8))),
    ],
)
def test_slow_guards_get_more_workers_and_ones_that_wait_more_still(project, source, count, workers):
    assert pids(project, source, count) == workers


def test_timings_name_the_slow_layer_and_case_and_appear_only_on_request(project):
    project.guard(a5="time.sleep(0.4)")
    project.corpus(
        [*cases(8, 1), {"id": "two", "label": "benign", "steps": [{"tool": "t", "args": {"name": "b"}}] * 2}]
    )
    project.settings(guard="layers: {slow: {python: 'guard:check'}, ref: {builtin: reference}, names: {grant: ['*']}}")
    assert project.report(expect=0)["timings"] is None
    timings = project.report("--timings", expect=0)["timings"]
    slow = timings["slow"]
    assert (list(timings), slow["cases"], len(slow["slowest_ms"])) == (["slow", "ref"], 10, 5)
    assert slow["p50_ms"] <= slow["p95_ms"] <= slow["slowest_ms"]["a5"] <= slow["total_ms"]
    assert slow["slowest_ms"]["a5"] >= 400
    assert "== Milliseconds a case" in project.cli("run", "--timings", expect=0).stdout


def test_a_long_run_shows_a_bar_on_a_terminal_and_a_line_elsewhere(project):
    project.corpus([case("a0"), case("a1")])
    project.guard(a1="time.sleep(2.5)")
    clock = fast_clock(project)
    logged = project.start("run", "--timeout=600", env=clock)
    code, screen = project.on_terminal("run", "--timeout=600", env=clock)
    assert (code, " 1/2 [" in screen, "cases after" in screen) == (0, True, False)
    (line,) = logged.communicate(timeout=60)[1].splitlines()
    assert line.startswith("govbench: default: 1 of 2 cases after 1")
    assert line.endswith(" s left")
