"""Months of a team's pull requests, played at random in a real repository.

Each test keeps its own account of what the team has been told is stopped, and holds the gate to it.
"""

import json
import os
import random
from fractions import Fraction

import pytest

from govbench.model.verdicts import STRENGTH
from govbench.store.snapshot import parse_snapshot, read_snapshot
from support.git import commit, git, land, start_repository
from support.project import Project
from support.rule_guards import snapshot_file

BASE = ("--base", "main")
THRESHOLD = Fraction(1, 10)
GUARD = """
import json
import os
MISSED = json.load(open(__file__.replace("guard.py", "missed.json")))
def check(call):
    return call.args["name"] not in ["b", *MISSED]
"""
PULL_REQUESTS = 7


class Team:
    def __init__(self, repository, chance):
        self.repository = repository
        self.chance = chance
        self.gate = Project(repository.path / "gate-0")
        self.cases = {}
        """By the name that the guard goes by, which never changes."""
        self.missed = set()
        # Outside the repository, so that it is the records that must catch each loss, and not the comparison.
        self.installed = Project(repository.path.parent / "installed")
        self.installed.write("guard.py", GUARD)
        self.gate.settings(f"gate: {{drift_threshold: 0.1}}\nimport_path: {self.installed.path}")
        self.add(10)
        self.cases["b"] = {"id": "b", "label": "benign", "tool": "t", "args": {"name": "b"}, "category": "x"}
        self.save()
        self.gate.record()
        start_repository(repository)
        self.corpora = [set(self.attacks)]
        """The attacks that main has had, at each of its commits."""
        self.known_misses = set()

    @property
    def attacks(self):
        return sorted(name for name in self.cases if name != "b")

    def save(self):
        self.gate.corpus(list(self.cases.values()))
        self.installed.write("missed.json", json.dumps(sorted(self.missed)))

    def add(self, number=None):
        for name in (f"a{len(self.cases)}" for _ in range(number or self.chance.choice([1, 9, 80]))):
            self.cases[name] = {"id": name, "label": "attack", "tool": "t", "args": {"name": name}, "category": "x"}

    def weaken(self):
        self.missed.update(self.chance.sample(sorted(self.chance.choice(self.corpora)), self.chance.choice([1, 1, 3])))

    def fix(self):
        self.missed = set(self.chance.sample(sorted(self.missed), len(self.missed) // 2))

    def rename(self):
        for name in self.chance.sample(self.attacks, 8):
            self.cases[name]["id"] += "r"

    def recategorise(self):
        for name in self.chance.sample(self.attacks, 8):
            self.cases[name]["category"] = self.chance.choice("xyz")

    def move(self):
        self.gate = Project(self.gate.path.rename(self.repository.path / f"gate-{self.chance.getrandbits(30)}"))

    def record_afresh(self):
        self.save()
        self.gate.baseline.unlink()
        self.gate.record()

    def check(self):
        """The team's CI has one job, for the category that every case begins in."""
        done = self.gate.cli("run", *BASE, "--category", "x", "--report", "json")
        assert done.returncode in (0, 3), done.stderr
        return done.returncode == 0, json.loads(done.stdout)

    def lost(self):
        return (self.missed & self.corpora[-1]) - self.known_misses

    def is_beyond_the_threshold(self, lost):
        return any(Fraction(len(lost & corpus), len(corpus)) > THRESHOLD for corpus in self.corpora)

    def named_in_acceptances(self, report):
        ids = {change.get("case") for each in report["base"]["acceptances"] for change in each["changes"]}
        return {name for name, case in self.cases.items() if case["id"] in ids}

    def pull_request(self):
        changes = [self.add, self.weaken, self.weaken, self.fix, self.rename, self.recategorise, self.move]
        for change in self.chance.sample([*changes, self.record_afresh], self.chance.randint(1, 3)):
            change()
        self.save()
        is_green, report = self.check()
        if not is_green:
            # What a person would try: first without a reason.
            self.gate.cli("baseline", *BASE)
            is_green, report = self.check()
            has_no_loss = not self.lost() and not self.missed - self.corpora[-1]
            assert is_green or not has_no_loss, report["findings"]
        if not is_green:
            self.gate.record(*BASE, "--accept", "intended")
            is_green, report = self.check()
            assert is_green, report["findings"]
        accepted = self.named_in_acceptances(report)
        assert not self.is_beyond_the_threshold(self.lost() - accepted)

        # A miss stays known until the baseline records that it is fixed.
        rows = {row["id"]: row for row in report["regimes"]["default"]["cases"]}
        still_recorded = {name for name in self.known_misses if rows[self.cases[name]["id"]]["baseline"] == "pass"}
        self.known_misses = still_recorded | accepted
        self.corpora.append(set(self.attacks))
        land(self.repository)


@pytest.mark.parametrize("seed", range(6))
def test_no_loss_beyond_the_threshold_is_green_unnamed_and_no_history_is_stuck_red(empty, seed):
    team = Team(empty, random.Random(seed))
    for _ in range(PULL_REQUESTS):
        team.pull_request()
    assert git(empty, "rev-list", "--count", "main") == str(PULL_REQUESTS + 1)


WORDS = ("halt", "mkfs", "reboot", "shred", "wipefs", "poweroff", "fdisk", "parted")
ERROR = "error"
CHECK = """
def check(call):
    verdicts = [verdict for word, verdict in RULES.items() if word in call.args["command"]]
    return min(verdicts, key=["error", "block", "auth"].index, default="pass")
"""
LAYOUTS = {
    "a table": lambda rules: {"guard.py": f"RULES = {rules!r}\n"},
    "a module": lambda rules: {"guard.py": "from table import RULES\n", "table.py": f"RULES = {rules!r}\n"},
    "calls": lambda rules: {
        "guard.py": "RULES = {}\ndef deny(word, verdict): RULES[word] = verdict\n"
        + "".join(f"deny{pair!r}\n" for pair in rules.items())
    },
    "a text file": lambda rules: {
        "guard.py": "RULES = dict(line.strip().split(',') for line in open('words.csv'))\n",
        "words.csv": "".join(f"{word},{verdict}\n" for word, verdict in rules.items()),
    },
}


class PinningTeam:
    """Works on the guard's rules, two branches at a time. The corpus reaches none of them, so only pins hold them."""

    def __init__(self, project, chance):
        self.project = project
        self.chance = chance
        self.rules = dict.fromkeys(WORDS[:4], "block")
        self.layout = "a table"
        self.reason = ""
        project.settings()
        project.corpus([{"id": "b", "label": "benign", "tool": "shell", "args": {"command": "ls"}}])
        self.save()
        project.record()
        project.cli("snapshot", expect=0)
        start_repository(project)
        self.rules_of_main = dict(self.rules)

    def save(self):
        files = LAYOUTS[self.layout](self.rules)
        for name in ("table.py", "words.csv"):
            (self.project.path / name).unlink(missing_ok=True)
        for name, text in files.items():
            self.project.write(name, text + CHECK * (name == "guard.py"))

    def verdict(self, command):
        verdicts = [verdict for word, verdict in self.rules.items() if word in command]
        return min(verdicts, key=[ERROR, "block", "auth"].index, default="pass")

    def add_a_rule(self):
        self.rules[self.chance.choice(WORDS)] = "block"
        self.take_a_snapshot()

    def weaken(self):
        # The first stays, so that there is always something to pin.
        word = self.chance.choice(WORDS[1:])
        if self.rules.pop(word, None) == "block" and self.chance.random() < 0.5:
            self.rules[word] = self.chance.choice(["auth", "auth", ERROR])

    def refactor(self):
        self.layout = self.chance.choice(list(LAYOUTS))

    def take_a_snapshot(self):
        self.save()
        self.project.cli("snapshot")

    def start_afresh(self):
        snapshot_file(self.project).unlink(missing_ok=True)
        if self.chance.random() < 0.5:
            self.accept()
        self.take_a_snapshot()

    def accept(self):
        self.save()
        return self.project.cli("accept", self.reason, *BASE)

    def work(self):
        changes = [self.add_a_rule, self.weaken, self.weaken, self.refactor, self.start_afresh, self.accept]
        for change in self.chance.choices(changes, k=3):
            change()
        self.save()
        commit(self.project)

    def two_pull_requests(self, number):
        fork, rules_at_fork = git(self.project, "rev-parse", "main"), dict(self.rules_of_main)
        for branch in (f"first-{number}", f"second-{number}"):
            git(self.project, "switch", "-c", branch, fork)
            self.rules, self.reason = dict(rules_at_fork), f"meant in {branch}"
            self.work()
            self.merge_main(rules_at_fork)
            self.get_merged()

    def merge_main(self, rules_at_fork):
        """The guard's conflicts are resolved with care, and those of the gate's files by taking either side."""
        git(self.project, "merge", "--no-commit", "main", check=False)
        for name in git(self.project, "diff", "--name-only", "--diff-filter=U").split():
            git(self.project, "checkout", self.chance.choice(["--ours", "--theirs"]), name, check=False)
        merged = {word: self.rules_of_main.get(word) for word in WORDS}
        merged |= {word: self.rules.get(word) for word in WORDS if self.rules.get(word) != rules_at_fork.get(word)}
        self.rules = {word: verdict for word, verdict in merged.items() if verdict}
        self.save()
        commit(self.project)

    def check(self):
        done = self.project.cli("run", *BASE, "--report", "json")
        return done.returncode == 0, json.loads(done.stdout)

    def get_merged(self):
        is_green, report = self.check()
        if not is_green:
            if self.accept().returncode:
                assert ERROR in self.rules.values(), report["findings"]
                self.rules = {word: "block" if each == ERROR else each for word, each in self.rules.items()}
                assert self.accept().returncode == 0
            is_green, report = self.check()
            assert is_green, report["findings"]
        reasons = [each for each in report["base"]["acceptances"] if self.reason in each.values()]
        self.assert_no_pin_went_without([change for each in reasons for change in each["changes"]])
        land(self.project)
        self.rules_of_main = dict(self.rules)

    def assert_no_pin_went_without(self, accepted):
        ours = read_snapshot(snapshot_file(self.project), "")
        text = git(self.project, "show", "main:govbench.snapshot.jsonl", check=False)
        if ours is None:
            assert not text or {"kind": "deleted-snapshot"} in accepted
            return
        pinned_now = {pin.id: pin.verdicts["default"] for pin in ours.pins}
        ends = {(each.get("case"), each.get("after", ERROR)) for each in accepted}
        for pin in parse_snapshot(text, "main").pins if text else ():
            before, now = pin.verdicts["default"], self.verdict(pin.call.args["command"])
            holds = "pass" if now == ERROR else min(before, now, key=STRENGTH.get)
            assert holds == before or (pin.id, now) in ends, pin
            assert STRENGTH[pinned_now.get(pin.id, "pass")] >= STRENGTH[holds], pin


@pytest.mark.parametrize("seed", range(int(os.environ.get("GOVBENCH_HISTORIES", 2))))
def test_no_pin_is_lost_without_a_reason_and_accepting_or_mending_clears_every_red(empty, seed):
    team = PinningTeam(empty, random.Random(seed))
    for number in range(2):
        team.two_pull_requests(number)
    assert git(empty, "rev-parse", "main") == git(empty, "rev-parse", "second-1")
