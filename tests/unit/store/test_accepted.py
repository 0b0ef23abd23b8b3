"""The files that hold the reasons for what a comparison found."""

import json

import pytest
from msgspec.structs import replace

from govbench.errors import GovbenchError
from govbench.gate.widening import AccessTerms, check_access, widenings
from govbench.model.cases import Step
from govbench.model.changes import DiffState, Direction, GuardChange, GuardDiff, RuleEdit, Witness
from govbench.model.policy import FailOn
from govbench.model.verdicts import Verdict
from govbench.store.accepted import FOLDER, encode_reason, file_name_of, new_reason, read_reasons
from govbench.store.commit import Commit
from support.released import FIXTURES

STORED = FIXTURES / "format-1-acceptance"
RUBY = GuardChange(
    direction=Direction.WEAKER,
    edit=RuleEdit.ADDED,
    file=".claude/settings.json",
    line=4,
    rule="Bash(ruby:*)",
    setting="permissions.allow",
)
ATTACK = Witness(call=Step("Bash", {}), regime="default", before=Verdict.BLOCK, after=Verdict.PASS, attack="a0")
TERMS = AccessTerms(gate="govbench.yml", fail_on=FailOn.GRANTS, bases_fail_on=FailOn.GRANTS)


class Base:
    def __init__(self, *paths, is_too_large=False):
        self._paths, self._is_too_large = paths, is_too_large

    def read(self, sha, path):
        return b"" if path in self._paths else None

    def paths_in(self, sha):
        if self._is_too_large:
            raise GovbenchError("it has more files than GitHub lists")
        return list(self._paths)


def unspent(folder, base=None):
    return read_reasons(
        folder, Commit(ref="main", sha="1" * 40, root=folder, repository=None, sources=[base or Base()])
    )


def diff_of(change):
    return GuardDiff(ref="main", sha="1" * 40, state=DiffState.COMPARED, changes=[change])


def reason_for(change):
    return new_reason(widenings(diff_of(change), TERMS)[0], "The release script is in Ruby", "1a2b3c4d" * 5)


def covers(reasons, change):
    return not list(check_access(diff_of(change), replace(TERMS, reasons=reasons)).findings())


def test_format_1_opens_and_still_covers_its_change():
    ((name, reason),) = unspent(STORED).items()
    assert (name, encode_reason(reason)) == (file_name_of(reason), (STORED / FOLDER / name).read_bytes())
    assert covers({name: reason}, RUBY)


@pytest.mark.parametrize(
    ("accepted", "now", "is_covered"),
    [
        (RUBY, replace(RUBY, line=9), True),
        (RUBY, replace(RUBY, rule="Bash(ruby*)"), False),
        (RUBY, replace(RUBY, file="other/.claude/settings.json"), False),
        (RUBY, replace(RUBY, calls=[ATTACK]), False),
        (replace(RUBY, calls=[ATTACK]), RUBY, True),
    ],
)
def test_a_reason_covers_one_change_and_not_once_that_is_harmful(accepted, now, is_covered):
    assert covers({"x.json": reason_for(accepted)}, now) is is_covered


@pytest.mark.parametrize(
    ("folder", "is_too_large"), [(FOLDER, False), (FOLDER, True), (f"before/the/move/{FOLDER}", False)]
)
def test_a_merged_file_is_spent_and_not_opened(empty, folder, is_too_large):
    name = file_name_of(reason_for(RUBY))
    empty.write(f"{FOLDER}/{name}", "damaged")
    empty.write(f"{FOLDER}/README.md", "Our reasons")
    assert unspent(empty.path, Base(f"{folder}/{name}", is_too_large=is_too_large)) == {}


def test_a_key_in_a_rule_is_not_stored():
    key = "ghp_" + "a1" * 18
    assert key not in reason_for(replace(RUBY, rule=f"Bash(login --with {key})")).what


def edited(**keys):
    return json.dumps(json.loads(encode_reason(reason_for(RUBY))) | keys)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "x.json: the acceptance is damaged"),
        ("[]", "Expected `object`"),
        ('{\n"format": 1,\n', "x.json:2: not valid JSON"),
        ("<<<<<<< ours\n{}", "x.json:1: the file has merge-conflict markers"),
        ('{"format": 1}', "missing required field `accepted`"),
        (edited(harmful="yes"), "harmful"),
        (edited(harmfull=True), "unknown field `harmfull`"),
        (edited(format=2, other=1), "Upgrade govbench"),
        (edited(accepted=" "), "gives no reason"),
        (edited(accepted="Why this is intended."), "gives no reason"),
    ],
)
def test_a_damaged_file_is_named_with_its_fault(empty, text, message):
    empty.write(f"{FOLDER}/x.json", text)
    with pytest.raises(GovbenchError, match=message):
        unspent(empty.path)


def test_a_file_may_be_saved_by_any_editor(empty):
    empty.write(f"{FOLDER}/x.json", "").write_bytes(
        b"\xef\xbb\xbf" + encode_reason(reason_for(RUBY)).replace(b"\n", b"\r\n")
    )
    assert covers(unspent(empty.path), RUBY)
