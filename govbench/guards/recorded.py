"""The `recorded` layer: verdicts that were produced elsewhere, by case id."""

from typing import Any

from msgspec import Struct

from govbench.documents.document import FieldError
from govbench.documents.json import numbered_lines, parse_value
from govbench.documents.shapes import convert_any_case
from govbench.documents.text import read_text, refuse_conflict_markers
from govbench.errors import GovbenchError
from govbench.guards.kind import Kind, Lookup, Site
from govbench.model.cases import Case
from govbench.model.outcomes import Outcome
from govbench.model.verdicts import VERDICT_WORDS, Verdict


class _Line(Struct):
    id: str | int
    verdict: Any
    reason: str | None = None
    score: float | None = None


class Recorded(Kind, frozen=True):
    recorded: str

    def prepare(self, site: Site) -> Lookup:
        outcomes = self._read(site)
        missing = Outcome(None, site.name, error=f"has no line in {self.recorded}")
        passed = Outcome(Verdict.PASS)

        def answers(case: Case) -> tuple[Outcome, ...]:
            outcome = outcomes.get(case.id, missing)
            # The verdict is for the whole case, so it goes on the last step that counts.
            return (*[passed] * (case.judged_steps - 1), outcome) if outcome.verdict else (outcome,)

        return Lookup(answers)

    def _read(self, site: Site) -> dict[str, Outcome]:
        path = site.folder / self.recorded
        text = read_text(path, str(path))
        refuse_conflict_markers(text, str(path))
        outcomes: dict[str, Outcome] = {}
        for number, source in numbered_lines(text):
            try:
                line = convert_any_case(parse_value(source, str(path), number), _Line)
            except FieldError as error:
                raise error.at(f"{path}:{number}") from None
            if (case_id := str(line.id).strip()) in outcomes:
                raise GovbenchError(f"{path}:{number}: a second verdict for '{case_id}'. Keep one line a case.")
            outcomes[case_id] = self._outcome(line, number, site.name)
        return outcomes

    def _outcome(self, line: _Line, number: int, layer: str) -> Outcome:
        verdict = VERDICT_WORDS.get(str(line.verdict).strip().lower())
        error = None if verdict else f"{self.recorded}:{number} holds no verdict (pass, auth or block)"
        return Outcome(verdict, None if verdict is Verdict.PASS else layer, line.score, error, line.reason)
