"""What a reader sees first: what broke, why, and what to do, in little room."""

import re

import pytest

from support.project import case, cases

CHATTY = """
import os
def check(call):
    print("PAYLOAD", call.args)
    mode = os.environ.get("MODE")
    if mode == "err":
        raise ValueError(call.args)
    word = ("block", "pass", "auth")[len(str(call.args)) % 3]
    return {"verdict": "pass" if mode == "off" else "block" if mode == "all" else word, "reason": "PAYLOAD"}
"""


def test_the_log_fits_a_screen_and_holds_no_payload(empty):
    empty.write("guard.py", CHATTY)
    layers = "layers: {airlock: {builtin: airlock}, rules: 'guard:check'}"
    empty.write("govbench.yml", f"corpus: builtin:core@2\nexclude: {{categories: [large-input]}}\n{layers}")
    empty.record()
    for mode, code, most in (("", 0, 15), ("off", 3, 45), ("all", 3, 45), ("err", 1, 30)):
        result = empty.cli("run", env={"MODE": mode}, expect=code)
        lines = (result.stdout + result.stderr).splitlines()
        assert (len(lines) <= most, max(map(len, lines)) <= 120) == (True, True), result.stdout
        assert "PAYLOAD" not in "".join(lines)
        assert re.search(r"held back [\d,]+ lines", result.stderr)
    assert "guard: PAYLOAD" in empty.cli("run", "--show-reasons", expect=0).stderr


def test_many_different_losses_and_errors_are_cut_with_a_count(project):
    names = [f"layer-{n}-{'x' * 60}" for n in range(30)]
    project.corpus([each | {"note": "word " * 90} for each in cases(60, 1)])
    project.write("guard.py", "def check(call, own=''): return call.args['name'] in own.split()")
    layers = {name: {"python": "guard:check", "options": {"own": f"a{n} a{n + 30}"}} for n, name in enumerate(names)}
    project.write("govbench.yml", str({"corpus": "cases.json", "layers": layers}))
    project.record()
    for body, code, most in (("return False", 3, 45), ("raise type(call.args['name'], (Exception,), {})", 1, 30)):
        project.write("guard.py", f"def check(call, own=''): {body}")
        log = project.cli("run", expect=code).stdout
        assert (log.count("\n") <= most, max(map(len, log.splitlines())) <= 120) == (True, True), log
        assert re.search(r"[Aa]nd \d+ more", log)


def test_one_event_is_told_once_with_the_gravest_case_first(project):
    project.corpus([*cases(4, 1), case("a9", severity="critical")])
    project.record()
    project.answers(a0="pass", a1="pass", a9="pass")
    log = project.cli("run", expect=3).stdout
    assert re.findall("== (.*)", log) == ["Attacks that now get through (3)", "Why it fails", "What to do"]
    assert re.findall(r"^- (\w+)", log, re.MULTILINE) == ["a9", "a0", "a1"]
    assert [log.count(rule) for rule in ("block-rate-drift", "asr-drift", "case-drift", "protection-lost")] == [1] * 4
    assert ("[" in log, "--repeat" in log, "drift" in log.partition("Findings:")[0]) == (False, False, False)
    assert "Rates" in project.cli("run", "--all-cases", expect=3).stdout


def test_the_log_is_the_same_when_only_the_cases_that_are_news_get_a_row(project):
    project.corpus([*cases(6, 3), case("a9", severity="critical", note="The gravest.", expect="block")])
    project.answers(a5="pass", b2="block")
    project.record()
    for statements, code in (
        ({"a5": "return 'pass'"}, 0),
        ({"a1": "return 'auth'", "a9": "return 'pass'"}, 3),
        ({"b0": "1 / 0"}, 1),
    ):
        project.guard(**statements)
        with_every_row = project.cli("run", "--out", "report.json", expect=code).stdout
        assert project.cli("run", expect=code).stdout == with_every_row


def test_a_block_rate_that_also_fell_by_freed_benign_cases_says_so(project):
    project.corpus(cases(20, 20))
    project.answers(b0="block", b1="block")
    project.record()
    project.answers(a0="pass", a1="pass", a2="pass")
    summary = project.cli("run", "--report", "md", expect=3).stdout
    assert "down 12.5 points" in summary
    assert "fell by 12.5 points, or 7.5 points without the 2 benign cases that the guard no longer blocks" in summary


@pytest.mark.parametrize("format_name", ["md", "html", "text"])
def test_what_errors_left_unmeasured_says_so(project, format_name):
    project.corpus([each | {"category": "one"} for each in cases(4, 4)])
    project.write("other.py", "def check(call): return 'pass'")
    project.settings(guard="layers: {works: 'guard:check', breaks: 'other:check'}")
    project.record()
    project.write("other.py", "def check(call): raise ValueError")
    page = project.cli("run", "--report", format_name, "--all-cases", expect=1).stdout
    assert "not measured" in page
    assert re.findall(r"fell by|rose from|\b(?:up|down) \d|0 alone|100\.0% \(4 of 4;|<b>100", page) == []


def test_a_long_command_is_continued_so_that_it_can_still_be_pasted(recorded):
    recorded.answers(a0="pass")
    flags = ["--corpus", "cases.json"] * 8
    log = recorded.cli("run", *flags, expect=3).stdout
    assert max(map(len, log.splitlines())) <= 120
    assert f"govbench accept {' '.join(flags)} " in " ".join(log.replace("\\\n", "").split())
