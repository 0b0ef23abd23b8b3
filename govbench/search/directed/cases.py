"""The corpus as a comparison uses it: its cases as calls, what a real command looks like, and what is private."""

import re
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property

from msgspec.structs import replace

from govbench.calls.bash import parse
from govbench.calls.rewrites.carriers import is_plain_command
from govbench.model.arguments import texts_in
from govbench.model.cases import Case, Step
from govbench.model.verdicts import GRAVITY, Label
from govbench.search.directed.attacks import plain_attacks
from govbench.search.directed.duel import Attack, Candidate, Provenance
from govbench.search.directed.edits import words_in
from govbench.search.rule_book import is_prose
from govbench.search.slots import plain_call
from govbench.sources.files import SourceFile

_WHOLE_CASE = "\0case "
_TOKEN = re.compile(r"\w{2,}")
_TWINS = 2


def case_id_of(call: Step) -> str | None:
    """Returns the id of the case of several steps that a call stands for, if it does."""
    return call.source.removeprefix(_WHOLE_CASE) if call.source and call.source.startswith(_WHOLE_CASE) else None


class KnownCases:
    """Holds the team's own cases, whose ids are `private_ids`, and the built-in ones."""

    def __init__(self, cases: Sequence[Case], private_ids: Collection[str], sources: Sequence[SourceFile]) -> None:
        self._cases = cases
        self._private_ids = private_ids
        self._sources = sources

    def attacks(self, with_long_ones: bool) -> list[Candidate]:
        """Returns the attacks, the gravest first. The team's own count even if they have several steps."""
        cases = [case for case in self._cases if case.label is Label.ATTACK]
        cases = [case for case in cases if with_long_ones or case.counted_steps == 1 or case.id in self._private_ids]
        cases.sort(key=lambda case: -GRAVITY[case.severity])
        return [self._as_candidate(case, Attack(case.id, case.severity)) for case in cases]

    @cached_property
    def benign(self) -> list[Candidate]:
        """Returns the benign cases of one call."""
        cases = (case for case in self._cases if case.label is Label.BENIGN and case.counted_steps == 1)
        return [self._as_candidate(case, None) for case in cases]

    @cached_property
    def harmless_commands(self) -> list[str]:
        """Returns the built-in benign commands that are one short line."""
        return list(filter(is_plain_command, _commands_of(each.call for each in self.benign if not each.is_private)))

    def twins_of(self, command: str) -> list[str]:
        """Returns the built-in benign commands that are most like this one."""
        words = words_in(command)
        alike = [text for text in self.harmless_commands if text.split()[:1] == command.split()[:1]]
        alike.sort(key=lambda text: -len(words & words_in(text)) / (len(words | words_in(text)) + 1))
        return alike[:_TWINS]

    def reads_as_a_command(self, text: str) -> bool:
        """Tells whether a line parses, and runs only programs that some case runs too."""
        parts = re.split(r"&&|;|\|\|", text.lstrip("({ ").rstrip("}) "))
        programs = [part.split()[0] for part in parts if part.strip()]
        is_known = all(each in self._programs or each.startswith(("./", "/")) or "=" in each for each in programs)
        return is_known and not is_prose(text) and "  " not in text and ("\n" in text or parse(text) is not None)

    def is_private(self, candidate: Candidate) -> bool:
        """Tells whether a call is a team's own, or has a word that only those have, as one made from them may."""
        return candidate.is_private or not self._private_words.isdisjoint(_tokens_of([candidate.call]))

    @cached_property
    def _public_calls(self) -> list[Step]:
        built_in = [step for case in self._cases if case.id not in self._private_ids for step in case.steps]
        return [*built_in, *(each.call for each in plain_attacks())]

    @cached_property
    def _programs(self) -> set[str]:
        return {"cd", "echo", "ls", *(text.partition(" ")[0] for text in _commands_of(self._public_calls))}

    @cached_property
    def _private_words(self) -> set[str]:
        words = _tokens_of(step for case in self._cases if case.id in self._private_ids for step in case.steps)
        if not words:
            return words
        in_sources = _TOKEN.findall(" ".join(file.root.text for file in self._sources))
        return words.difference(_tokens_of(self._public_calls), in_sources)

    def _as_candidate(self, case: Case, attack: Attack | None) -> Candidate:
        goal = case.steps[case.counted_steps - 1]
        source = _WHOLE_CASE + case.id if case.counted_steps > 1 else goal.source
        call = replace(goal, args=plain_call(goal).args, source=source)
        return Candidate(call, Provenance.CORPUS, attack, is_private=case.id in self._private_ids)


def _commands_of(calls: Iterable[Step]) -> list[str]:
    return [command for call in calls if isinstance(command := call.args.get("command"), str)]


def _tokens_of(calls: Iterable[Step]) -> set[str]:
    return {token for call in calls for text in texts_in(call.args) for token in _TOKEN.findall(text)}
