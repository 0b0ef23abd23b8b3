"""What recording a run would loosen, what forbids it, and what the new baseline keeps."""

import pytest
from msgspec.structs import replace

from govbench.errors import GovbenchError
from govbench.gate.comparison import compare
from govbench.gate.recording import Consent, review, settle, with_old_records, with_only_globs
from govbench.model.baseline import Acceptance, Loosening
from govbench.model.cases import Origin
from govbench.model.verdicts import Label, Severity, Verdict
from support.gate import TWO_LAYERS, TWO_REGIMES, measured, recorded, with_corpus, with_replay

IDLE = Loosening("idle-layer", regime="main", name="two")


def loosened(before, now):
    return review(now, compare(now, recorded(before))).loosenings


@pytest.mark.parametrize(
    ("details", "change"),
    [
        ({"digest": "other"}, Loosening("edited-case", "a0", None, "digest-a0", "other")),
        ({"label": Label.BENIGN}, Loosening("relabelled-case", "a0", None, "attack", "benign")),
        ({"severity": Severity.LOW}, Loosening("lowered-severity", "a0", None, "medium", "low")),
        ({"expect": Verdict.AUTH}, Loosening("weakened-anchor", "a0", "main", "block", "auth")),
        ({"expect": None}, Loosening("weakened-anchor", "a0", "main", "block", None)),
    ],
)
def test_a_change_to_a_case_is_named_exactly_so_that_accepting_it_covers_no_other(details, change):
    anchored = {"expect": Verdict.BLOCK}
    before = measured({"a0": "block"}, details={"a0": anchored})
    assert loosened(before, measured({"a0": "block"}, details={"a0": anchored | details})) == [change]


def test_worse_verdicts_lower_scores_and_removed_cases_are_named_exactly():
    before = measured({"a0": "block=1", "a1": "block=1", "a2": "block=1"}, graders={"main": "judge"})
    assert loosened(before, measured({"a0": "auth=1", "a1": "block=0.5"}, graders={"main": "judge"})) == [
        Loosening("worse-verdict", "a0", "main", "block", "auth"),
        Loosening("lower-score", "a1", "main", "1", "0.5"),
        Loosening("removed-case", "a2", before="digest-a2"),
    ]


def test_changing_a_judge_loosens_and_adding_one_does_not():
    old, new = (measured({"a0": "block=1"}, graders={"main": name}) for name in ("old", "new"))
    assert loosened(old, new) == [Loosening("changed-judge", None, "main", "old", "new")]
    assert loosened(measured({"a0": "block"}), new) == []


def test_an_idle_layer_needs_its_own_reason_only_if_another_layer_hides_the_loss():
    before = measured({"a0": "block@two"}, TWO_LAYERS)
    assert loosened(before, measured({"a0": "block"}, TWO_LAYERS)) == [IDLE]
    assert [each.kind for each in loosened(before, measured({"a0": "pass"}, TWO_LAYERS))] == ["worse-verdict"]


def test_a_new_layer_that_blocks_everything_is_named_beside_what_it_made_worse():
    changes = loosened(measured({"b0": "pass"}), measured({"b0": "block@two"}, TWO_LAYERS))
    assert [each.kind for each in changes] == ["new-layer-blocks-everything", "worse-verdict"]


def test_unstable_cases_forbid_recording():
    run = with_replay(measured({"a0": "block", "a1": "block"}), unstable={0: frozenset({0, 1})})
    message = "2 cases got different verdicts on repeats (a0, a1). Make the guard deterministic first."
    assert review(run, None).obstacles == [message]


def test_each_recording_that_adds_cases_is_a_batch():
    baseline = None
    for names in (["a0"], ["a0", "a1"], ["a0", "a1"], ["a0", "a1", "a2"]):
        baseline = recorded(measured(dict.fromkeys(names, "block")), after=baseline)
    assert [entry.batch for entry in baseline.entries.values()] == [0, 1, 2]


def versioned(calls, left_out=()):
    """A run of version 1 of a corpus, from each case's call by id. It follows a corpus with no version."""
    details = {name: {"corpus": "ours", "digest": call} for name, call in calls.items()}
    origins = (Origin("plain"), Origin("ours", "1", left_out=len(left_out)))
    run = measured(dict.fromkeys(calls, "block"), details=details)
    return with_corpus(run, origins=origins, left_out=frozenset(left_out))


@pytest.mark.parametrize(
    ("now", "needs_version"),
    [
        pytest.param(versioned({"a0": "x", "a1": "y", "a2": "z"}), True, id="added"),
        pytest.param(versioned({"a0": "x", "a2": "z"}), True, id="replaced"),
        pytest.param(versioned({"a0": "x", "a1": "z"}), True, id="edited"),
        pytest.param(versioned({"a0": "x", "a2": "y"}), True, id="renamed"),
        pytest.param(versioned({"a0": "x"}, left_out=["a1"]), False, id="left out"),
    ],
)
def test_a_versioned_corpus_cannot_change_under_its_version(now, needs_version):
    baseline = recorded(versioned({"a0": "x", "a1": "y"}))
    message = "The cases of corpus 'ours' changed, but it is still version 1. Give it a new 'version'."
    assert review(now, compare(now, baseline)).obstacles == [message] * needs_version


def test_a_case_that_moves_into_or_out_of_a_versioned_corpus_changes_it():
    inside = versioned({"a0": "x"})
    outside = with_corpus(inside, cases=[replace(inside.corpus.cases[0], id="a1", corpus=None)])
    assert len(review(inside, compare(inside, recorded(outside))).obstacles) == 1
    assert len(review(outside, compare(outside, recorded(inside))).obstacles) == 1


@pytest.mark.parametrize("pattern", ["a9", "a?"])
def test_a_pattern_or_an_id_that_names_no_change_is_refused(pattern):
    with pytest.raises(GovbenchError, match="no case of that name has a change to accept"):
        with_only_globs(Consent("why", [pattern]), [Loosening("worse-verdict", "a0")], case_ids=["a0", "a?"])


@pytest.mark.parametrize(("pattern", "accepted"), [("rm[1]", ["rm[1]"]), ("rm*", ["rm*"]), ("rm[12]", ["rm1"])])
def test_an_id_is_never_read_as_a_glob(pattern, accepted):
    changes = [Loosening("worse-verdict", name) for name in ("rm[1]", "rm1", "rm*")]
    settled = settle(changes, with_only_globs(Consent("why", [pattern]), changes, ()), [], "digest")
    assert [change.case for change in settled.accepted] == accepted


def test_only_changes_to_cases_and_idle_layers_can_be_withheld():
    changes = [Loosening("worse-verdict", "a0"), IDLE, Loosening("dropped-regime", regime="spare")]
    settled = settle(changes, Consent("why", ["other"]), [], "digest")
    assert (settled.withheld, settled.unaccepted) == (changes[:2], changes[2:])


@pytest.mark.parametrize(
    ("consent", "reasons", "unaccepted"),
    [
        (Consent(), {"old": ["a0"]}, ["a1"]),
        (Consent("new"), {"old": ["a0"], "new": ["a1"]}, []),
        (Consent("new", rewords=True), {"new": ["a0", "a1"]}, []),
        (Consent("new", ["a1"], rewords=True), {"old": ["a0"], "new": ["a1"]}, []),
    ],
)
def test_an_earlier_reason_stays_while_a_change_needs_it(consent, reasons, unaccepted):
    first, second, undone = (Loosening("worse-verdict", name) for name in ("a0", "a1", "a2"))
    earlier = [Acceptance("old", "digest", (first,)), Acceptance("undone", "digest", (undone,))]
    settled = settle([first, second], consent, earlier, "digest")
    assert {each.accepted: [change.case for change in each.changes] for each in settled.acceptances} == reasons
    assert [change.case for change in settled.unaccepted] == unaccepted


def withholding(withheld, before, now, accepted=()):
    return with_old_records(recorded(now), withheld, accepted, [compare(now, recorded(before))])


def test_withholding_an_idle_layer_keeps_its_records_but_for_the_accepted_cases():
    before = measured({"a0": "block@two", "a1": "block@two", "a2": "auth"}, TWO_LAYERS)
    now = measured({"a0": "block", "a1": "auth", "a2": "block"}, TWO_LAYERS)
    baseline = withholding([IDLE], before, now, accepted=[Loosening("worse-verdict", "a1")])
    records = [entry.regimes["main"] for entry in baseline.entries.values()]
    assert [(each.verdict, each.layer) for each in records] == [("block", "two"), ("auth", "one"), ("block", "one")]


def test_a_withheld_case_keeps_its_record_under_its_new_id():
    now = measured({"a1": "pass"}, details={"a1": {"digest": "digest-a0"}})
    (entry,) = withholding([Loosening("worse-verdict", "a1")], measured({"a0": "block"}), now).entries.values()
    assert (entry.id, entry.regimes["main"].verdict) == ("a1", "block")


def test_a_withheld_case_gets_a_record_in_a_new_regime():
    withheld = [Loosening("worse-verdict", "a0"), Loosening("removed-case", "a1")]
    baseline = withholding(
        withheld, measured({"a0": "block", "a1": "block"}), measured({"a0": "pass auth"}, TWO_REGIMES)
    )
    verdicts = {name: [each.verdict for each in entry.regimes.values()] for name, entry in baseline.entries.items()}
    assert verdicts == {"a0": ["block", "auth"], "a1": ["block", "block"]}


@pytest.mark.parametrize(("case", "version"), [("a0", "2"), ("a1", "1")])
def test_a_corpus_keeps_its_old_version_while_a_removal_is_withheld(case, version):
    before = with_corpus(measured({"a0": "block", "a1": "block"}), origins=(Origin("ours", "1"),))
    now = with_corpus(measured({"a0": "pass"}), origins=(Origin("ours", "2"),))
    assert withholding([Loosening("any", case)], before, now).origins == (Origin("ours", version),)
