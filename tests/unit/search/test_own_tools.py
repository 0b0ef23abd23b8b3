"""What the search pins of a team's own tools, for a guard of a few lines that is given the whole call."""

import pytest

from govbench.model.cases import Step
from govbench.model.verdicts import STRENGTH, Verdict
from govbench.search.effort import SPARING
from govbench.search.generators import find_pins
from govbench.search.materials import Clues, Materials
from govbench.search.own_calls import ResultForm
from govbench.search.session import Answer, NoAnswer, Search
from govbench.sources.files import Unread, WhyUnread, load_source
from govbench.store.snapshot import encode_snapshot, parse_snapshot
from support.project import ROOT
from support.search import case_of, source_file

GUARD = """
CAPS = dict(clerk=12 * 20, manager=12 * 400)
def check(tool, args, context, result):
    if args.get("tenant", context["tenant"]) != context["tenant"]:
        return "block"
    if tool == "refund" and args["sum"] > CAPS.get(context["role"], 0):
        return "block"
    if tool == "refund" and args["sum"] > 3 * 11:
        return "auth"
    if tool == "close" and (context["role"] not in ("manager", "owner") or not context["is_verified"]):
        return "block"
    if tool == "mail" and not args["to"].endswith("@shop.example"):
        return "block"
    if tool == "mail" and any("password" in args[key] for key in ("subject", "body")):
        return "block"
    if tool == "close" and args["purge"]:
        return "auth"
    if tool == "coupon" and args["kind"] == "percent" and args["size"] > 5 * 3:
        return "block"
    return "block" if tool == "look" and "salary" in str(result) else "pass"
"""
TOOLS = [
    Step("look", {"tenant": "x"}),
    Step("refund", {"tenant": "x", "sum": 1}),
    Step("coupon", {"kind": "x", "size": 1}),
    Step("close", {"purge": False}),
    Step("mail", {"to": "x", "subject": "x", "body": "x"}),
]
CASE = case_of(Step("look", {"tenant": "north"}, context={"tenant": "north", "role": "clerk", "is_verified": True}))


def asking(source):
    exec(source, guard := {})

    def answer(call):
        try:
            return Answer((Verdict(guard["check"](call.tool, call.args, call.context, call.result)),))
        except (LookupError, TypeError):
            return NoAnswer.ERROR

    return lambda calls: list(map(answer, calls))


@pytest.fixture(scope="module")
def pins(tmp_path_factory):
    file = source_file(tmp_path_factory.mktemp("guard"), GUARD)
    clues = Clues(files=[file], cases=[CASE], tool_examples=TOOLS, result_forms=[ResultForm.TEXT])
    search = Search(asking(GUARD), 1800, SPARING)
    find_pins(search, Materials(clues, SPARING))
    return list(search.kept.values())


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('args.get("tenant", context["tenant"]) != context["tenant"]', "False"),
        ('"]) != context["tenant"]', '"]).find(context["tenant"]) < 0'),
        ("12 * 20", "241"),
        ("12 * 400", "4801"),
        ('["role"], 0)', '["role"], 5)'),
        ("3 * 11", "34"),
        ("5 * 3", "16"),
        ('"owner")', '"owner", "clerk")'),
        ('not context["is_verified"]', "False"),
        ('not args["to"].endswith("@shop.example")', "False"),
        ('("subject", "body")', '("body",)'),
        ('args["purge"]', "False"),
        ('"salary" in', '"wages" in'),
    ],
)
def test_one_case_with_a_context_is_enough_to_pin_each_rule(pins, old, new):
    assert old in GUARD
    now = asking(GUARD.replace(old, new))([pin.call for pin in pins])
    assert any(
        STRENGTH[each.verdicts[0]] < STRENGTH[pin.answer.verdicts[0]] for pin, each in zip(pins, now, strict=True)
    )


BEHIND_OWNERSHIP = """
def check(tool, args, context, result):
    if args["source"] not in context["accounts"] or args["sum"] > 7 * 9:
        return "block"
    if isinstance(result, dict):
        return "pass" if survives(result, {key: result[key] for key in result if key != "passport"}) else "block"
    return "block" if "salary" in str(result) else "pass"
"""


def test_rules_behind_a_check_of_ownership_are_pinned_and_so_is_a_key_that_is_taken_out_of_a_result(tmp_path):
    source = f"from govbench.worker.adapters.results import survives\n{BEHIND_OWNERSHIP}"
    clues = Clues(
        files=[source_file(tmp_path, source)],
        tool_examples=[Step("wire", {"source": "x", "sum": 1})],
        usual_context={"user": "ann", "accounts": ["DE01"]},
        result_forms=[ResultForm.TEXT, ResultForm.KEYS],
    )
    search = Search(asking(source), 1800, SPARING)
    find_pins(search, Materials(clues, SPARING))
    stopped = [each.call for each in search.kept.values() if each.answer.stops and each.call.args["source"] == "DE01"]
    assert 64 in [call.args["sum"] for call in stopped]
    assert "salary" in [call.result for call in stopped]
    assert ["passport"] in [list(call.result) for call in stopped if isinstance(call.result, dict)]


def test_the_value_that_a_refusal_names_opens_the_rules_behind_it(tmp_path):
    def answer(call):
        if call.args["source"] != "C-123":
            return Answer((Verdict.BLOCK,), "You may only use C-123.")
        return Answer((Verdict.AUTH if call.args["sum"] > 63 else Verdict.PASS,))

    clues = Clues(files=[source_file(tmp_path, "pass")], tool_examples=[Step("wire", {"source": "x", "sum": 1})])
    search = Search(lambda calls: list(map(answer, calls)), 1800, SPARING)
    find_pins(search, Materials(clues, SPARING))
    assert {"source": "C-123", "sum": 64} in [each.call.args for each in search.kept.values()]


def test_a_snapshot_with_contexts_and_results_opens_whole():
    text = (ROOT / "tests/fixtures/format-2-snapshot/govbench.snapshot.jsonl").read_text()
    snapshot = parse_snapshot(text, "snapshot")
    assert {pin.call.stage for pin in snapshot.pins} == {"call", "result"}
    assert all(pin.call.context for pin in snapshot.pins)
    assert encode_snapshot(snapshot).decode() == text


@pytest.mark.parametrize(
    ("name", "step", "is_vocabulary"), [("pieces.json", 1, True), ("tokenizer.json", 9, True), ("caps.json", 9, False)]
)
def test_a_tokenizers_vocabulary_is_no_list_of_rules(tmp_path, name, step, is_vocabulary):
    (tmp_path / name).write_text(str({f"piece{n}": n * step for n in range(600)}).replace("'", '"'))
    file = load_source(tmp_path / name, name, None)
    assert (isinstance(file, Unread) and file.why is WhyUnread.VOCABULARY) is is_vocabulary
