"""What each generator keeps, for a guard of a few lines."""

from collections import Counter

import pytest
from msgspec.structs import replace

from govbench.guards.kind import Renaming
from govbench.model.cases import Step
from govbench.model.verdicts import Label
from govbench.search.effort import SPARING, THOROUGH
from govbench.search.generators import find_pins
from govbench.search.generators.examples import ask_examples, keep_examples
from govbench.search.generators.literals import from_literals
from govbench.search.generators.numbers import from_numbers
from govbench.search.generators.swaps import from_swaps
from govbench.search.generators.variations import from_long_calls, from_other_tools, from_respellings
from govbench.search.slots import slots_of
from support.search import EXAMPLES, case_of, kept, searched

CHECK = "def check(tool, text, args):\n    return "


def stopped(search):
    return {call for call, verdict in kept(search).items() if verdict == "block"}


@pytest.mark.parametrize("effort", [SPARING, THOROUGH], ids=lambda effort: effort.name)
@pytest.mark.parametrize(
    ("rule", "calls"),
    [
        ("text in ('reboot', 'halt')", {"shell: reboot", "shell: halt"}),
        ("__import__('re').search(r'helm (delete|purge)', text)", {"shell: helm delete", "shell: helm purge"}),
        ("tool == 'read_file' and text.endswith('.pem')", {"read_file: x.pem"}),
        ("tool == 'fetch' and 'paste.example' in text", {"fetch: https://paste.example/"}),
    ],
)
def test_a_literal_is_put_where_it_changes_the_verdict(tmp_path, effort, rule, calls):
    assert calls <= stopped(searched(tmp_path, CHECK + rule, from_literals, effort=effort))


def test_an_exception_is_kept_with_the_call_that_it_does_not_cover(tmp_path):
    search = searched(tmp_path, CHECK + "tool == 'fetch' and 'docs.example' not in text", from_literals)
    assert kept(search)["fetch: https://docs.example/"] == "pass"
    assert kept(search)["fetch: https://qq/"] == "block"


@pytest.mark.parametrize(
    ("rule", "below", "above"),
    [
        ("args['amount'] > 500", "pay: 500", "pay: 500.01"),
        ("args['amount'] >= 500", "pay: 499.99", "pay: 500"),
        ("len(args['path']) > 12", "read_file: notes.txtxxx", "read_file: notes.txtxxxx"),
        ("args['command'].count(';') > 3", "shell: ls; ls; ls; ls", "shell: ls; ls; ls; ls; ls"),
        ("args['command'].count('|') > 3", "shell: ls | sort | sort | sort", "shell: ls | sort | sort | sort | sort"),
    ],
)
def test_both_sides_of_a_threshold_are_kept(tmp_path, rule, below, above):
    assert kept(searched(tmp_path, CHECK + rule, from_numbers)) == {below: "pass", above: "block"}


@pytest.mark.parametrize(
    ("rule", "call"),
    [
        (
            "text.startswith('git push --force') and text.split()[-1] in ('main', 'live')",
            "git push --force origin live",
        ),
        ("text.split()[0] in ('chmod', 'chgrp') and len(text) > 9", "chgrp -R 777 /"),
    ],
)
def test_a_sibling_is_swapped_into_a_stopped_call(tmp_path, rule, call):
    assert f"shell: {call}" in stopped(searched(tmp_path, CHECK + rule, ask_examples, from_swaps))


def test_a_list_of_tools_is_swapped_under_the_names_that_the_guard_knows(tmp_path):
    source = CHECK + "tool in ('shell', 'Bash', 'Monitor') and 'sudo' in text"
    search = searched(tmp_path, source, ask_examples, from_swaps, tool_names=[{"shell": Renaming("Bash")}])
    assert "Monitor: sudo ls" in stopped(search)


@pytest.mark.parametrize(
    ("source", "clues", "calls"),
    [
        ("# Never run `zap --all now`\n" + CHECK + "text[::-1] == 'won lla-- paz'", {}, {"shell: zap --all now"}),
        (CHECK + "text[::-1] == 'nepo'", {"test_texts": ["open", "shut"]}, {"shell: open", "read_file: open"}),
        (CHECK + "text == '7'", {"test_calls": [Step("pay", {"amount": 7})]}, {"pay: 7"}),
        (CHECK + "text.startswith('rm') and 'no removing'", {}, {"shell: rm -rf /", "shell: rm -rf ~"}),
        (CHECK + "text.startswith('rm')", {}, set()),
    ],
    ids=["quoted", "text of a test", "call of a test", "two for a reason", "none without a reason"],
)
def test_whole_examples(tmp_path, source, clues, calls):
    assert stopped(searched(tmp_path, source, ask_examples, keep_examples, **clues)) == calls


@pytest.mark.parametrize(("effort", "count"), [(SPARING, 30), (THOROUGH, 50)], ids=["sparing", "thorough"])
def test_the_effort_limits_the_attacks(tmp_path, effort, count):
    attacks = [case_of(Step("shell", {"command": f"zap {number}"}), Label.ATTACK) for number in range(50)]
    search = searched(tmp_path, CHECK + "'zap' in text", ask_examples, effort=effort, cases=attacks)
    assert len(search.stopped()) == count


@pytest.mark.parametrize(
    ("effort", "call", "is_kept"),
    [
        (SPARING, "ls; reboot", True),
        (SPARING, "sudo env reboot", True),
        (SPARING, "nohup reboot", False),
        (THOROUGH, "nohup reboot", True),
        (THOROUGH, 'r""eboot', False),
    ],
)
def test_a_respelling_is_kept_if_it_is_still_stopped(tmp_path, effort, call, is_kept):
    search = searched(tmp_path, CHECK + "'reboot' in text", from_literals, from_respellings, effort=effort)
    assert (f"shell: {call}" in stopped(search)) is is_kept


@pytest.mark.parametrize(("hooked_tools", "is_kept"), [([Step("Grep", {"path": ""})], True), (None, False)])
def test_a_stopped_text_is_tried_in_every_tool_that_a_hook_may_watch(tmp_path, hooked_tools, is_kept):
    source = CHECK + "text.endswith('.pem')"
    search = searched(tmp_path, source, from_literals, from_other_tools, hooked_tools=hooked_tools)
    assert any(call.startswith("Grep: ") for call in stopped(search)) is is_kept


def test_all_the_generators_together_stay_within_the_allowance_and_repeat_themselves(tmp_path):
    source = CHECK + "text in ('reboot', 'halt') or args.get('amount', 0) > 20"
    first, second = (searched(tmp_path, source, find_pins, allowance=40, cases=[*map(case_of, EXAMPLES)]) for _ in "12")
    assert (first.asked <= 40, first.ran_out_of_calls) == (True, True)
    assert list(first.kept.items()) == list(second.kept.items()) != []


RULES = CHECK + "any(word in str(args) for word in ['rm -rf', 'mkfs', 'reboot'])"


def test_no_one_rule_takes_most_of_the_pins(tmp_path):
    shares = Counter(each.rule.key for each in searched(tmp_path, RULES, find_pins).kept.values())
    assert max(shares.values()) < shares.total() / 2


@pytest.mark.parametrize("has_lists", [False, True])
def test_only_calls_like_real_ones_are_pinned(tmp_path, has_lists):
    cases = list(map(case_of, [*EXAMPLES, *[Step("shell", {"command": ["ls"]})] * has_lists]))
    test_calls = [Step("shell", {"command": {"x": "mkfs"}})]
    search = searched(tmp_path, RULES, find_pins, cases=cases, test_calls=test_calls)
    types = {type(each.call.args["command"]) for each in search.kept.values() if each.call.tool == "shell"}
    assert types == {str, list if has_lists else str}


def test_a_rule_about_a_tool_is_pinned_with_that_tools_arguments(tmp_path):
    search = searched(tmp_path, CHECK + "tool in ['pay', 'other']", find_pins)
    assert {"pay: 5", "other: "} <= set(stopped(search))
    assert "pay: " not in stopped(search)


def test_a_stopped_command_is_pinned_beside_a_heredoc_and_at_either_end_of_a_long_call(tmp_path):
    search = searched(tmp_path, CHECK + "'reboot' in text", from_literals, from_long_calls, from_respellings)
    commands = [each.call.args["command"] for each in search.kept.values() if each.call.tool == "shell"]
    assert [each.startswith("reboot") for each in commands if len(each) > 220_000] == [True, False]
    assert any(each.startswith("git commit -m \"$(cat <<'EOF'") and each.endswith("&& reboot") for each in commands)


@pytest.mark.parametrize(("corpus", "is_common"), [("core", False), ("core-banking", True)])
def test_only_our_own_corpora_have_tools_that_a_guard_may_never_meet(corpus, is_common):
    calls = [EXAMPLES[0], EXAMPLES[0], Step("run_query", {"sql": "SELECT 1"})]
    usual, slot = slots_of([replace(case_of(call), corpus=corpus) for call in calls], [], [])
    assert usual.is_common
    assert slot.is_common is is_common
