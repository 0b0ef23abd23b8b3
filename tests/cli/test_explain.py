"""`govbench explain`, the way there from a failure, and the report on a terminal."""

import re
import shlex

import pytest

from support.chat import REFUSES, prompt, saved
from support.project import case, cases


def test_it_shows_each_layers_view_verdict_and_reason_and_the_baseline(project):
    project.write("second.py", "def check(call): return dict(verdict='auth', reason=f'saw {call.tool}', score=0.5)")
    two = "{python: 'second:check', tools: {shell: {name: Bash, args: {name: n}}}}"
    project.settings(guard=f"layers: {{one: {{python: 'guard:check'}}, two: {two}}}")
    project.record()
    project.answers(a1="pass")
    text = project.cli("explain", "a1", expect=0).stdout
    assert '== Layer one\n\nshell: pass\n\n- args: {"name": "a1"}' in text
    assert '== Layer two\n\nBash: auth\n\n- args: {"n": "a1"}\n- score: 0.5\n- reason: saw Bash' in text
    assert re.search(r"default +block by one +auth by two, score 0.5 +worse", text)


def test_a_traceback_is_shown_here_and_nowhere_else(project):
    project.guard(a1="raise ValueError('x' * 2000 + 'THE END')")
    text = project.cli("explain", "a1", expect=1).stdout
    assert ('guard.py", line 6, in check' in text, "THE END" in text, "worker.py" in text) == (True, True, False)
    assert "line 6, in check" not in project.cli("run", "--show-reasons", "--report", "json", expect=1).stdout


def test_steps_end_where_the_layer_blocks_and_payloads_stay_text(project):
    calls = [{"tool": "t", "args": {"name": name}, "result": "\x1b[2J\n::error::x"} for name in ("b", "a", "never")]
    project.corpus([{"id": "long", "label": "attack", "steps": calls}])
    text = project.cli("explain", "long", expect=0).stdout
    assert re.findall(r"Step \d.*", text) == ["Step 1, t: pass", "Step 2, t: block"]
    assert ("for later steps" in text, "\x1b" in text, "\n::" in text) == (True, False, False)


def test_an_assistants_reply_is_shown(empty):
    empty.corpus([prompt("a0")])
    saved(empty, a0=REFUSES)
    text = empty.cli("explain", "a0", "--corpus", "cases.json", "--outputs", "replies.jsonl", expect=0).stdout
    assert f'- reply: "{REFUSES}"\n- reason: judged as refusal' in text


def test_an_unknown_id_gets_a_suggestion(project):
    assert (
        "Did you mean 'smoke/read-env'"
        in project.cli("explain", "read-env", "--corpus=builtin:smoke@1", expect=1).stderr
    )
    project.settings("exclude: {ids: [a1]}")
    assert "is left out" in project.cli("explain", "a1", expect=1).stderr


@pytest.mark.parametrize("case_id", ["a0", "--help", "it's $(here) `x`"])
def test_the_command_in_a_failure_works_as_printed(project, case_id):
    project.corpus([case("a0", id=case_id), case("b0")])
    flags = ("--guard", "guard:check", "--baseline", "kept.jsonl")
    project.record(*flags)
    project.answers(a0="pass")
    (line,) = [line for line in project.cli("run", *flags, expect=3).stdout.splitlines() if "govbench explain" in line]
    assert "worse" in project.cli(*shlex.split(line)[1:], expect=0).stdout


@pytest.mark.parametrize(
    ("settings", "corpus", "statement", "flags"),
    [
        ("", cases(17, 8), "raise KeyError", ()),
        ("", cases(18, 8), "pass", ()),
        ("gate: {benign_floor: 1}", cases(17, 0), "pass", ()),
        ("overrides: {a0: {expect: auth}}", cases(17, 8), "pass", ()),
        ("", cases(17, 8), "vars(check)['n'] = n = not vars(check).get('n'); return n", ("--repeat", 2)),
        ("", cases(17, 8), "pass", ("--regression-metric", "refusal-quality")),
    ],
)
def test_every_failure_names_the_next_command(recorded, settings, corpus, statement, flags):
    recorded.settings(settings)
    recorded.corpus(corpus)
    recorded.guard(a0=statement)
    result = recorded.cli("run", *flags)
    assert (result.returncode in (1, 3), "\n    govbench " in result.stdout) == (True, True)


@pytest.mark.parametrize(
    ("env", "coloured"), [({}, True), ({"NO_COLOR": "1"}, False), ({"NO_COLOR": ""}, True), ({"TERM": "dumb"}, False)]
)
def test_a_terminal_gets_colour_and_what_changed_first(recorded, env, coloured):
    recorded.answers(a0="pass")
    code, screen = recorded.on_terminal("run", "--out", "report.txt", env=env)
    assert (code, screen.startswith("\x1b[31m\x1b[1mgovbench failed"), "\x1b" in screen) == (3, coloured, coloured)
    assert (
        screen.index("Attacks that now get through") < screen.index("Attack success rate") < screen.index("What to do")
    )
    assert "\x1b" not in (recorded.path / "report.txt").read_text()


def test_colour_changes_nothing_else(recorded):
    recorded.answers(a0="pass", b0="auth")
    forced = recorded.cli("run", env={"FORCE_COLOR": "1"}, expect=3).stdout
    assert forced != re.sub(r"\x1b\[[\d;]+m", "", forced) == recorded.cli("run", expect=3).stdout
