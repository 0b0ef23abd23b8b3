"""Reading the base's gate, from a commit that is held in memory."""

import pytest

from govbench.errors import GovbenchError
from govbench.settings.merge import read_settings
from govbench.settings.values import Flags
from govbench.store.commit import Commit
from govbench.store.target import read_target
from support.released import FIXTURES

SETTINGS = "corpus: cases.json\nguard: guard:check\n"
BASELINE = (FIXTURES / "format-1/govbench.baseline.jsonl").read_text()


class InMemory:
    def __init__(self, files):
        self.files = files

    def read(self, sha, path):
        return self.files[path].encode() if path in self.files else None

    def paths_in(self, sha):
        return list(self.files)


class Unreachable:
    def read(self, sha, path):
        raise GovbenchError("it can't be read")


def target_of(project, *sources, settings=SETTINGS, **flags):
    project.write("govbench.yml", settings)
    commit = Commit(ref="main", sha="1" * 40, root=project.path, repository=None, sources=sources)
    return read_target(commit, Flags(**flags), read_settings(Flags(**flags)))


@pytest.mark.parametrize(
    ("files", "baseline_path", "moved_from", "repointed"),
    [
        ({"govbench.yml": SETTINGS}, "govbench.baseline.jsonl", None, None),
        ({"govbench.yml": SETTINGS + "baseline: old.jsonl"}, "old.jsonl", None, "govbench.baseline.jsonl"),
        ({"old/govbench.yml": SETTINGS}, "old/govbench.baseline.jsonl", "old/govbench.yml", None),
        ({"gate.yaml": SETTINGS}, "govbench.baseline.jsonl", "gate.yaml", None),
    ],
)
def test_the_bases_own_settings_say_where_its_baseline_is(empty, files, baseline_path, moved_from, repointed):
    target = target_of(empty, InMemory(files | {baseline_path: BASELINE}))
    assert (target.baseline_path, target.moved_from, target.repointed_baseline) == (
        baseline_path,
        moved_from,
        repointed,
    )
    assert target.baseline.entries


def test_an_unrelated_gate_that_is_gone_is_not_ours(empty):
    target = target_of(empty, InMemory({"other/govbench.yml": "corpus: other.json\nguard: other:check\n"}))
    assert (target.policy, target.baseline, target.moved_from) == (None, None, None)


@pytest.mark.parametrize("name", ["govbench.yml", "govbench.baseline.jsonl", "govbench.snapshot.jsonl"])
def test_a_broken_file_needs_an_acceptance_of_exactly_that_content(empty, name):
    one, other = (target_of(empty, InMemory({"govbench.yml": SETTINGS, name: text})) for text in ("[", "[["))
    (broken,) = one.broken_files
    assert broken.error.startswith(f"In the base, main: 1111111:{name}")
    assert (broken.loosening.name, broken.loosening == other.broken_files[0].loosening) == (name, False)


def test_a_file_from_a_later_govbench_is_an_error_that_no_reason_lifts(empty):
    with pytest.raises(GovbenchError, match=r"In the base, main: .*Upgrade govbench"):
        target_of(empty, InMemory({"govbench.yml": SETTINGS, "govbench.baseline.jsonl": '{"format":2}'}))


def test_the_next_source_is_asked_only_if_one_fails(empty):
    assert target_of(empty, Unreachable(), InMemory({"govbench.yml": SETTINGS})).policy
    assert target_of(empty, InMemory({}), Unreachable()).policy is None
    with pytest.raises(GovbenchError, match="In the base, main: it can't be read"):
        target_of(empty, Unreachable())


@pytest.mark.parametrize(
    ("settings", "rewired"),
    [
        (SETTINGS, ()),
        (SETTINGS.replace("check", "other"), ("layer default changed",)),
        (SETTINGS + "import_path: src", ("import_path changed",)),
    ],
)
def test_a_change_of_wiring_is_described(empty, settings, rewired):
    assert target_of(empty, InMemory({"govbench.yml": SETTINGS}), settings=settings).rewired == rewired
