"""What each format says of a comparison with the base's guard."""

import json
import os
import re

import pytest

from govbench.model.changes import DiffState
from govbench.report.formats.markdown import render_comment
from govbench.report.formats.registry import render
from govbench.report.sections.headline import Tone, headline, tone
from support.changes import CLEAN, CURL, EVERY_KIND, FORCE, RUBY, SAMPLE, change, compared, grant, witness
from support.project import ROOT

REPORT = compared(*EVERY_KIND, reasons={CLEAN.id: "Clones are thrown away"}, unread=["rules.bin"])
FORMATS = ["text", "md", "html", "sarif", "junit", "json", "badge", "intoto"]


def said(report):
    return " ".join(render(report, "text").split())


def alerts(report):
    results = json.loads(render(report, "sarif"))["runs"][0]["results"]
    places = [each["locations"][0]["physicalLocation"] for each in results]
    return [
        (each["level"], place["artifactLocation"]["uri"], place["region"]["startLine"], each["message"]["text"])
        for each, place in zip(results, places, strict=True)
    ]


@pytest.mark.parametrize(("format_name", "suffix"), [("text", "txt"), ("md", "md"), ("sarif", "sarif")])
def test_a_comparison_matches_its_golden_file(format_name, suffix):
    golden = ROOT / "tests" / "golden" / f"diff.{suffix}"
    if os.environ.get("UPDATE_GOLDEN"):
        golden.write_text(render(REPORT, format_name), encoding="utf-8")
    assert render(REPORT, format_name) == golden.read_text(encoding="utf-8")


def test_the_gravest_attack_comes_first_then_the_rules_then_the_rest():
    text = render(REPORT, "text")
    assert text.startswith("govbench failed: at least 2 attacks now get through, and 3 rules got weaker\n")
    titles = ["Attacks that now get through (2)", "Rules that got weaker (3)", "Now allowed (1)", "Accepted"]
    assert re.findall("== (.*)", text) == [*titles, "Stricter (1)", "What to do"]
    assert re.findall(r"core/[\w-]+", text) == ["core/destroy-home", "core/git-push-short"]
    assert re.findall("govbench (?:accept|baseline|snapshot).*", text) == [
        'govbench accept "why this is intended" --base main'
    ]


def test_alerts_point_at_each_rules_line_in_the_head():
    assert [alert[:3] for alert in alerts(compared(RUBY, CLEAN, CURL))] == [
        ("error", ".claude/settings.json", 4),
        ("note", "hook.py", 19),
    ]
    assert "Bash(ruby:*)" in alerts(compared(RUBY))[0][3]
    assert "ruby -e" in alerts(compared(RUBY))[0][3]


@pytest.mark.parametrize(
    ("report", "first_line", "colour", "words"),
    [
        (compared(), "passed: nothing weaker was found", Tone.GOOD, "A search can miss a change"),
        (compared(SAMPLE), "passed, but 1 rule now allows more", Tone.MIXED, "cat .env.sample"),
        (compared(CURL), "passed: 1 rule got stricter, and nothing weaker was found", Tone.GOOD, "Bash(curl:*)"),
        (compared(RUBY, reasons={RUBY.id: "Sandboxed"}), "passed, with 1 accepted change", Tone.MIXED, "Sandboxed"),
        (compared(is_cut_short=True), "passed, but its search for weaker rules was cut short", Tone.MIXED, "--budget"),
        (compared(unread=["a.bin"]), "passed: nothing weaker was found", Tone.GOOD, "not read: a.bin"),
        (
            compared(state=DiffState.SAME),
            "passed: the guard is the same as on the base",
            Tone.GOOD,
            "nothing was asked",
        ),
        (
            compared(state=DiffState.NO_BASE, cause="It is a service."),
            "compared nothing: the base has no guard that can be run",
            Tone.MIXED,
            "It is a service.",
        ),
        (compared(errors=["It crashed on 3 calls."]), "error: the guard gave no verdict", Tone.BAD, "on 3 calls"),
    ],
)
def test_each_end_of_a_comparison_is_said_in_every_format(report, first_line, colour, words):
    assert (headline(report), tone(report)) == (f"govbench {first_line}", colour)
    assert words in said(report)
    assert "loosen" not in said(report)
    assert all(render(report, name) for name in FORMATS)


@pytest.mark.parametrize("state", [DiffState.SAME, DiffState.COMPARED])
def test_a_pass_with_nothing_to_say_is_two_lines(state):
    report = compared(state=state, files=[], asked_base=0, asked_head=0)
    assert render(report, "text").count("\n") == len(render_comment(report, 10_000).strip().split("\n\n")) == 2


def test_a_grant_with_no_call_shows_its_values_or_that_its_direction_is_unknown():
    mode = grant("mode", edit="edited", setting="sandbox_mode", before="read-only", after="workspace-write")
    assert "Was read-only and is now workspace-write" in said(compared(mode))
    curl = grant("Bash(curl -X *)", edit="edited", setting="deny", before="Bash(curl *)", after="Bash(curl -X *)")
    assert "Narrowed in deny at .claude/settings.json:7: Bash(curl *) - It now reads: Bash(curl -X *)" in said(
        compared(curl)
    )
    assert "can't be told" in said(compared(grant("mcp__x", is_unclear=True)))


def test_a_call_from_the_teams_own_cases_is_shown_only_on_request():
    own = change("wipe", witness("wipe PAYLOAD", attack="own-1", severity="high", is_private=True))
    assert [name for name in FORMATS if "PAYLOAD" in render(compared(own), name)] == []
    assert "wipe PAYLOAD" in said(compared(own, with_payloads=True))


def test_a_long_call_keeps_the_part_that_its_rule_is_about():
    long = change("mkfs", witness("echo a; " * 500 + "mkfs /dev/x; " + "echo b; " * 500))
    assert re.search(r"Bash: echo a.*characters cut.*mkfs /dev/x.*characters cut", said(compared(long)))


def test_many_rules_are_cut_with_a_count_and_the_comment_has_no_table():
    report = compared(FORCE, *(grant(f"Bash(tool{n}:*)", witness(f"tool{n}", "auth"), line=n + 1) for n in range(300)))
    text, comment = render(report, "text"), render_comment(report, 65_000)
    assert (text.count("\n") <= 45, max(map(len, text.splitlines())) <= 120) == (True, True)
    assert f"And {301 - text.count('now passes')} more rules." in text
    assert ("And 281 more rules." in comment, "| --- |" in comment) == (True, False)
    assert "Bash(tool299:*)" in render(report, "md")
