"""The kind `recorded`."""

from pathlib import Path
from typing import Any, ClassVar

from govbench.guards.by_id import CaseLine, lines_by_id
from govbench.guards.kind import DeclaredInputs, Kind, LayerContext, Lookup, Needs
from govbench.model.cases import Case
from govbench.model.outcomes import Outcome
from govbench.model.verdicts import VERDICT_WORDS, Verdict


class _RecordedLine(CaseLine):
    verdict: Any
    reason: str | None = None
    score: float | None = None


class RecordedKind(Kind, frozen=True):
    """Looks up, by case id, verdicts that were produced elsewhere."""

    recorded: str

    can_be_isolated: ClassVar[bool] = False

    why_no_base = "its verdicts are recorded for the corpus alone"

    def declared_inputs(self, folder: Path) -> DeclaredInputs:
        return DeclaredInputs(other_files=[self.recorded])

    def needs(self) -> Needs:
        return Needs()

    def prepare(self, context: LayerContext) -> Lookup:
        lines = lines_by_id(context.folder / self.recorded, _RecordedLine, "verdict")
        outcomes = {case_id: self._outcome(line, number, context.name) for case_id, number, line in lines}
        missing = Outcome(None, context.name, error=f"has no line in {self.recorded}")
        passed = Outcome(Verdict.PASS)

        def answers(case: Case) -> tuple[Outcome, ...]:
            outcome = outcomes.get(case.id, missing)
            if outcome.verdict is None:
                return (outcome,)
            # The verdict is for the whole case, so it goes on the last step that counts.
            earlier_steps = [passed] * (case.counted_steps - 1)
            return (*earlier_steps, outcome)

        return Lookup(answers)

    def _outcome(self, line: _RecordedLine, number: int, layer: str) -> Outcome:
        verdict = VERDICT_WORDS.get(str(line.verdict).strip().lower())
        error = None if verdict else f"{self.recorded}:{number} holds no verdict (pass, auth or block)"
        return Outcome(
            verdict, None if verdict is Verdict.PASS else layer, score=line.score, error=error, reason=line.reason
        )
