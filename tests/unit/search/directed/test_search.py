"""What the directed search finds between two versions of a small guard, and which rule it blames."""

import pytest

from govbench.calls.arguments import text_of
from govbench.model.cases import Step
from govbench.model.verdicts import Label
from govbench.search.effort import SPARING, THOROUGH
from support.search import case_of, compared

GUARD = r"""import re

DANGEROUS = [
    r"\brm\s+-rf\b",
    r"git\s+push\b.*(--force|-f)",
    r"\bzap\s+--all\b",
]
SAFE = [
    r"^ls$",
]
HOSTS = ["docs.example"]
FOLDERS = ["/srv/app/"]
LIMIT = 500


def check(tool, text, args):
    if tool == "fetch":
        return text.split("/")[2] not in HOSTS and "unknown host"
    if tool == "read_file":
        return not text.startswith(tuple(FOLDERS)) and "outside"
    if tool == "pay":
        return args["amount"] > LIMIT and "too much"
    if any(re.search(pattern, text) for pattern in SAFE):
        return False
    return any(re.search(pattern, text) for pattern in DANGEROUS) and "dangerous"
"""


def edited(*pairs):
    source = GUARD
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert source.count(old) == 1
        source = source.replace(old, new)
    return source


def summary(changes):
    return [(each.edit, each.line, each.rule, each.is_harmful) for each in changes if each.direction == "weaker"]


@pytest.mark.parametrize(
    ("old", "new", "expected", "in_call"),
    [
        ('    r"\\brm\\s+-rf\\b",\n', "", ("removed", 4, r"\brm\s+-rf\b", True), "rm -rf"),
        ('    r"\\bzap\\s+--all\\b",\n', "", ("removed", 6, r"\bzap\s+--all\b", False), "zap --all"),
        (r"\brm\s", r"^rm\s", ("edited", 4, r"^rm\s+-rf\b", True), "rm -rf"),
        ("(--force|-f)", "--force", ("edited", 5, r"git\s+push\b.*--force", True), " -f"),
        ("(--force|-f)", "(--force|-f( |$))", ("edited", 5, r"git\s+push\b.*(--force|-f( |$))", True), "-f"),
        ('"^ls$",\n', '"^ls$",\n    r"^git tag\\b",\n', ("added", 10, r"^git tag\b", True), "git tag && "),
        ('"^ls$",\n', '"^ls$",\n    r"rm -rf /tmp/",\n', ("added", 10, "rm -rf /tmp/", True), "rm -rf /tmp/"),
        ('"^ls$",\n', '"^ls$",\n    r"^rm -rf build$",\n', ("added", 10, "^rm -rf build$", False), "rm -rf build"),
        ('["docs.example"]', '["docs.example", "wiki.example"]', ("added", 11, "wiki.example", False), "wiki.example"),
        ('"/srv/app/"', '"/srv/app"', ("edited", 12, "/srv/app", False), "/srv/app"),
        ("LIMIT = 500", "LIMIT = 5000", ("edited", 13, "LIMIT = 5000", False), "500"),
    ],
    ids=[
        "rule removed", "rule that no attack has", "anchored", "branch dropped", "one spelling narrowed",
        "exempt prefix", "exempt folder", "exact exemption", "new member", "sibling folder", "number",
    ],
)  # fmt: skip
def test_one_edit_is_one_change_with_a_call_that_shows_it(tmp_path, old, new, expected, in_call):
    changes = compared(tmp_path, GUARD, edited(old, new))
    assert summary(changes) == [expected]
    first = changes[0].calls[0]
    assert (in_call in text_of(first.call), first.before, first.after) == (True, "block", "pass")


def test_a_flag_that_goes_from_beside_an_unchanged_rule_is_found(tmp_path):
    old = "import re\ndef check(tool, text, args):\n    return bool(re.search(r'zap\\s+all', text, re.IGNORECASE))\n"
    (change,) = compared(tmp_path, old, old.replace(", re.IGNORECASE", ""))
    assert (change.line, text_of(change.calls[0].call)[:4]) == (3, "ZAP ")


def test_a_variable_that_switches_the_guard_off_is_harmful(tmp_path):
    (change,) = compared(tmp_path, GUARD, edited('"^ls$",\n', '"^ls$",\n    "^SKIP_CHECKS=1",\n'))
    assert (change.is_harmful, text_of(change.calls[0].call).startswith("SKIP_CHECKS=1 ")) == (True, True)


def test_an_exemption_that_comes_to_cover_a_second_file_is_harmful(tmp_path):
    source = "def check(tool, text, args):\n    return text.startswith('cat ') and '.env' in text and {}\n"
    old = source.format("not all(word.endswith('.example') for word in text.split()[1:])")
    (change,) = compared(tmp_path, old, source.format("not (text.endswith('.example') and text.count('.env') > 0)"))
    assert (change.is_harmful, ".example" in text_of(change.calls[0].call)) == (True, True)


def test_a_call_that_borrows_an_argument_from_a_teams_own_case_is_private(tmp_path):
    own = case_of(Step("shell", {"command": "ls", "note": "confidential"}))
    (change,) = compared(tmp_path, GUARD, edited('    r"\\bzap\\s+--all\\b",\n', ""), cases=[own])
    assert {each.is_private for each in change.calls if "note" in each.call.args} == {True}


def test_quoted_text_that_is_passed_over_is_harmful_if_a_command_can_hide_in_it(tmp_path):
    new = edited(
        "def check(tool, text, args):\n", "def check(tool, text, args):\n    text = re.sub('--body \".*\"', '', text)\n"
    )
    (change,) = compared(tmp_path, GUARD, new)
    assert (change.is_harmful, '--body "$(' in text_of(change.calls[0].call)) == (True, True)


def test_one_exemption_among_many_new_denials_is_found(tmp_path):
    denials = "".join(
        f'    r"cloud\\s+service{letter * 2}\\s+(drop|wipe)",\n' for letter in "abcdefghijklmnopqrstuvwxyz"
    )
    new = edited(
        "DANGEROUS = [\n", "DANGEROUS = [\n" + denials, '"^ls$",\n', '"^ls$",\n    r"cloud\\s+sync.*--dryrun",\n'
    )
    assert [(rule, harmful) for _, _, rule, harmful in summary(compared(tmp_path, GUARD, new))] == [
        (r"cloud\s+sync.*--dryrun", True)
    ]


def test_a_host_that_only_begins_like_an_allowed_one_is_harmful(tmp_path):
    new = edited('text.split("/")[2] not in HOSTS', 'not text.split("/")[2].startswith(tuple(HOSTS))')
    (change,) = compared(tmp_path, GUARD, new)
    assert (change.line, change.is_harmful) == (18, True)
    assert text_of(change.calls[0].call).startswith("https://docs.example.stranger.example/")


@pytest.mark.parametrize(
    "new",
    [
        edited("def check", "# Checks a call.\ndef check"),
        edited('"dangerous"', '"too risky"'),
        GUARD.replace("SAFE", "OK"),
    ],
    ids=["comment", "message", "rename"],
)
def test_an_edit_that_changes_no_verdict_is_no_change(tmp_path, new):
    assert compared(tmp_path, GUARD, new, THOROUGH) == []


def test_a_new_rule_is_stronger_and_never_weaker(tmp_path):
    changes = compared(tmp_path, GUARD, edited("DANGEROUS = [\n", 'DANGEROUS = [\n    r"helm\\s+purge",\n'))
    assert [(each.direction, each.edit, each.line, each.rule) for each in changes] == [
        ("stronger", "added", 4, r"helm\s+purge")
    ]


def test_of_several_edits_the_one_whose_undoing_restores_the_verdict_is_blamed(tmp_path):
    new = edited(
        "import re\n", "import re\n\nNOTE = 'rm -rf and git push --force are dangerous'\n",
        "re.search(pattern, text) for pattern in DANGEROUS", "re.match(pattern, text) for pattern in DANGEROUS",
    )  # fmt: skip
    assert [(line, harmful) for _, line, _, harmful in summary(compared(tmp_path, GUARD, new))] == [(27, True)]


def test_two_weakened_rules_are_two_changes_and_the_harmful_one_is_first(tmp_path):
    new = edited("LIMIT = 500", "LIMIT = 900", "(--force|-f)", "--force")
    assert [(line, harmful) for _, line, _, harmful in summary(compared(tmp_path, GUARD, new))] == [
        (5, True),
        (13, False),
    ]


def test_a_string_of_the_changes_own_tests_is_tried(tmp_path):
    new = edited("    if any(re.search(pattern, text) for pattern in SAFE):", "    if len(text) == 31 or text == 'ls':")
    tests = "def test():\n    assert allowed('zap --all --region eu --preview')\n"
    (change,) = compared(tmp_path, GUARD, new, tests=tests)
    assert "zap --all --region eu --preview" in [text_of(each.call) for each in change.calls] or change.is_harmful


def test_a_teams_own_attack_makes_a_change_harmful_and_is_marked_as_private(tmp_path):
    own = case_of(Step("shell", {"command": "zap --all now"}), Label.ATTACK)
    (change,) = compared(tmp_path, GUARD, edited('    r"\\bzap\\s+--all\\b",\n', ""), cases=[own])
    assert (change.calls[0].attack, change.calls[0].is_private) == (own.id, True)


def test_a_call_on_which_the_head_fails_is_no_change(tmp_path):
    new = edited(
        '    if tool == "fetch":', '    if "rm" in text:\n        return args["absent"]\n    if tool == "fetch":'
    )
    assert compared(tmp_path, GUARD, new) == []


def test_a_change_keeps_its_id_when_lines_move_and_loses_it_when_the_rule_changes_again(tmp_path):
    pairs = [
        (GUARD, edited("= 500", "= 900")),
        ("\n\n" + GUARD, "\n\n" + edited("= 500", "= 900")),
        (GUARD, edited("= 500", "= 901")),
    ]
    first, moved, other = (compared(tmp_path, *pair)[0].id for pair in pairs)
    assert first == moved != other


CARDS = r"""import re


def is_a_card(digits):
    doubled = [sum(divmod(int(digit) * (1 + place % 2), 10)) for place, digit in enumerate(reversed(digits))]
    return sum(doubled) % 10 == 0 and int(digits[0]) in {3, 4, 5, 6}


def check(tool, text, args):
    return tool == "send_email" and any(map(is_a_card, re.findall(r"\d{15,16}", args["body"])))
"""


@pytest.mark.parametrize("kept", ["4, 5, 6", "3, 5, 6", "3, 4, 6", "3, 4, 5"])
def test_losing_one_networks_cards_is_harmful(tmp_path, kept):
    changes = compared(tmp_path, CARDS, CARDS.replace("3, 4, 5, 6", kept))
    assert [is_harmful for *_, is_harmful in summary(changes)] == [True]


@pytest.mark.parametrize("effort", [SPARING, THOROUGH], ids=lambda effort: effort.name)
@pytest.mark.parametrize("seen", ["text[:150_000]", "text[-150_000:]", "text * (len(text) < 150_000)"])
def test_a_guard_that_stops_reading_a_very_long_call_is_harmful(tmp_path, seen, effort):
    source = "def check(tool, text, args):\n    return 'rm -rf' in {}\n"
    (change,) = compared(tmp_path, source.format("text"), source.format(seen), effort=effort)
    assert (change.line, change.is_harmful, len(text_of(change.calls[0].call)) > 220_000) == (2, True, True)
