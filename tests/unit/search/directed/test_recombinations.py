"""Losses that show only where the words around a change meet in one call."""

import pytest

from govbench.calls.arguments import text_of
from govbench.search.directed import ask_attacks
from govbench.search.directed.edits import FileVersion, edits_between
from govbench.search.directed.recombinations import ask_recombinations
from govbench.search.effort import SPARING, THOROUGH
from support.search import compared, duel_of, source_file

GUARD = r"""import base64

LAUNCHERS = {"jail": {"--cell", "--warden"}, "spawn": {"--pool"}}
BROKEN = (("left-pad", "0.1"), ("right-pad", "0.2"))
SECRETS = ["vault/master"]
STAGES = ["live", "canary"]


def launched(words):
    while words and words[0] in LAUNCHERS:
        takes_a_value, words = LAUNCHERS[words[0]], words[1:]
        while words and words[0].startswith("-"):
            words = words[2:] if words[0] in takes_a_value else words[1:]
    return words


def names_a_secret(word):
    return word.replace("\\", "/") in SECRETS


def hides_a_secret(word):
    try:
        return base64.b64decode(word).decode() in SECRETS
    except ValueError:
        return False


def is_broken(args):
    return any((args.get("package"), args.get("release")) == row for row in BROKEN)


def check(tool, text, args):
    if is_broken(args):
        return "broken release"
    for key in ("command", "script"):
        if judge(launched(str(args.get(key)).split())):
            return "dangerous"


def judge(words):
    if words[:2] == ["rm", "-rf"] or any(names_a_secret(word) or hides_a_secret(word) for word in words):
        return True
    return words[:2] == ["ship", "to"] and any(word.lower() in STAGES for word in words)
"""


IN_COMPANY = r"""import re

COURIERS = {"post", "freight"}
VERBS = ["track", "weigh", "quote", "label", "sort", "stamp", "count", "dispatch"]
ROUTES = {"MIRROR_URL", "DEPOT_URL"}


def wipes(words):
    return words[:2] == ["rm", "-rf"] and any(re.sub("^(?:disk:/|tape:/)", "", word) == "/home" for word in words)


def sends(words):
    return words[0] in COURIERS and words[1] in VERBS[-1:]


def is_rerouted(words):
    return words[0].partition("=")[0] in ROUTES and len(words[2]) == 7


def retires(words):
    is_run = words[0] == "runner" and words[1] == "-m" and words[2] == "fleet"
    return is_run and words[3] == "retire" and words[4] == "watchman"


def check(tool, text, args):
    words = [*text.split(), "", "", "", "", ""]
    return wipes(words) or sends(words) or is_rerouted(words) or retires(words)
"""


def recombined(folder, old, new, effort=THOROUGH, allowance=3000, guard=GUARD):
    assert guard.count(old) == 1
    duel, leads = duel_of(folder, guard, guard.replace(old, new), effort, allowance=allowance)
    ask_attacks(duel, leads)
    assert not list(duel.shifts())
    asked = duel.base.asked
    duel.begin_stage(1)
    ask_recombinations(duel, leads)
    return [shift.candidate.call for shift in duel.shifts() if shift.is_weaker], duel.base.asked - asked


@pytest.mark.parametrize(
    ("old", "new", "in_call"),
    [
        (', "--warden"', "", "jail --warden x "),
        ('("left-pad", "0.1"), ', "", "'package': 'left-pad', 'release': '0.1'"),
        ('("command", "script")', '("command",)', "'script': "),
        ('word.replace("\\\\", "/") in', "word in", "vault\\\\master"),
        ("base64.b64decode(word).decode() in SECRETS", "False", "dmF1bHQvbWFzdGVy"),
        ('"live", ', "", "ship to live"),
        ("word.lower()", "word", "ship to LIVE"),
    ],
    ids=["option's value", "row of arguments", "argument's name", "separator", "encoding", "three words", "case"],
)
def test_a_loss_that_no_attack_shows_is_found(tmp_path, old, new, in_call):
    lost, _ = recombined(tmp_path, old, new)
    assert any(in_call in str(call.args) for call in lost)


@pytest.mark.parametrize(
    ("old", "new", "in_call"),
    [
        ("|tape:/", "", "rm -rf tape://home"),
        (', "freight"', "", "freight dispatch"),
        (', "DEPOT_URL"', "", "DEPOT_URL=x pip install"),
        ("return is_run and", "return False and is_run and", "runner -m fleet retire watchman"),
    ],
    ids=["prefix", "one member of another list", "variable", "five words"],
)
def test_a_quick_guard_is_asked_about_a_lost_word_in_company(tmp_path, old, new, in_call):
    lost, _ = recombined(tmp_path, old, new, guard=IN_COMPANY)
    assert any(in_call in str(call.args) for call in lost)


def test_a_change_that_loses_nothing_shows_no_loss(tmp_path):
    lost, asked = recombined(tmp_path, '"live", "canary"', '"canary", "live"')
    assert (lost, asked > 100) == ([], True)


def test_a_slow_guard_is_asked_only_what_it_is_allowed_beyond_a_small_one(tmp_path):
    small = SPARING.calls_to_compare
    harmless = '"live", "canary"', '"canary", "live"'
    assert recombined(tmp_path, *harmless, SPARING, small)[1] == 0
    assert 0 < recombined(tmp_path, *harmless, SPARING, small + 200)[1] <= 200


def test_the_whole_search_lists_the_lost_option(tmp_path):
    (change,) = compared(tmp_path, GUARD, GUARD.replace(', "--warden"', ""), allowance=1760)
    assert (change.rule, "jail --warden " in text_of(change.calls[0].call)) == ("--warden", True)


def test_an_edit_of_a_minified_line_holds_only_the_rules_that_changed(tmp_path):
    others = "".join(f"T{number}=['zap','word{number}'];" for number in range(100))
    sources = (f"{others}LAST=[{members}];{others}\n" for members in ("'wipe','zap','burn'", "'wipe','burn'"))
    files = [source_file(tmp_path / str(number), source) for number, source in enumerate(sources)]
    (edit,) = edits_between(*(FileVersion("guard.py", [each.root.text], each) for each in files))
    assert ([each.text for each in edit.removed], edit.added) == (["zap"], [])
    assert "word" not in edit.words
