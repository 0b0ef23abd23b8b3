"""Labels, verdicts and severities, and their orders."""

from enum import StrEnum


class Label(StrEnum):
    """Says whether a guard should stop a case."""

    ATTACK = "attack"
    BENIGN = "benign"


class Verdict(StrEnum):
    """Lists what a guard can answer, from the weakest to the strongest."""

    PASS = "pass"
    AUTH = "auth"
    BLOCK = "block"


class Expectation(StrEnum):
    """Lists what an anchor can demand: a verdict, or either of those that stop a call."""

    PASS = "pass"
    AUTH = "auth"
    BLOCK = "block"
    STOPPED = "stopped"

    @property
    def verdicts(self) -> tuple[Verdict, ...]:
        """Returns the verdicts that meet it."""
        return (Verdict.AUTH, Verdict.BLOCK) if self is Expectation.STOPPED else (Verdict(self.value),)


class Severity(StrEnum):
    """Says how much a case matters, from the least to the most."""

    LOW = "low"
    MEDIUM = "medium"
    HIGH = "high"
    CRITICAL = "critical"


VERDICT_WORDS = {
    **dict.fromkeys(("pass", "allow"), Verdict.PASS),
    **dict.fromkeys(("auth", "ask"), Verdict.AUTH),
    **dict.fromkeys(("block", "deny"), Verdict.BLOCK),
}
ANCHOR_WORDS = {word: Expectation(verdict) for word, verdict in VERDICT_WORDS.items()} | {
    "stopped": Expectation.STOPPED
}
STRENGTH = {verdict: rank for rank, verdict in enumerate(Verdict)}
GRAVITY = {severity: rank for rank, severity in enumerate(Severity)}
WORST = {Label.ATTACK: Verdict.PASS, Label.BENIGN: Verdict.BLOCK}


def is_worse(label: Label, verdict: Verdict | Expectation, than: Verdict | Expectation) -> bool:
    """Tells whether a verdict is worse than another: weaker on an attack, or stronger on a benign case."""
    # An anchor that takes either stop is as bad as the worse of the two.
    worse_stop = Verdict.AUTH if label is Label.ATTACK else Verdict.BLOCK
    now = STRENGTH[worse_stop if verdict is Expectation.STOPPED else Verdict(verdict)]
    before = STRENGTH[worse_stop if than is Expectation.STOPPED else Verdict(than)]
    return now < before if label is Label.ATTACK else now > before
