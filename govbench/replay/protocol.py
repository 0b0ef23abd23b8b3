"""Our side of the exchange with a worker: plans and cases out, replies in."""

import re
from collections.abc import Iterable, Sequence

import msgspec
from msgspec import Struct

from govbench.model.cases import Case
from govbench.model.layers import Layer, Regime
from govbench.model.outcomes import Outcome, Reply
from govbench.model.verdicts import Verdict

_encoder = msgspec.json.Encoder()
_REPLY = re.compile(r"([pabe-]+)(\{.*)?")
_VERDICTS = {"p": Verdict.PASS, "a": Verdict.AUTH, "b": Verdict.BLOCK, "e": None}
_RANKS = "-pabe"


class _Detail(Struct, frozen=True):
    error: str | None = None
    reason: str | None = None
    score: float | None = None


_decode_details = msgspec.json.Decoder(dict[int, _Detail]).decode


def encode_cases(cases: Iterable[Case]) -> bytes:
    """Steps only: a worker is never sent anything that a guard must not see."""
    return _encoder.encode_lines([case.steps[: case.judged_steps] for case in cases])


class Protocol:
    """The layers that the regimes use, by position, and the meaning of a reply about them."""

    def __init__(self, regimes: Sequence[Regime], timeout_seconds: float, keep_reasons: bool) -> None:
        self.names = list(dict.fromkeys(name for regime in regimes for name in regime.layers))
        self.regimes = [[self.names.index(name) for name in regime.layers] for regime in regimes]
        self.keep_reasons = keep_reasons
        self._timeout_seconds = timeout_seconds
        self._known: dict[bytes, Reply] = {}

    def plan(self, layers: Sequence[Layer]) -> bytes:
        by_name = {layer.name: layer for layer in layers}
        used = [by_name[name] for name in self.names]
        return _encoder.encode_lines([{"layers": used, "regimes": self.regimes, "keep_reasons": self.keep_reasons}])

    def allowed_seconds(self, case: Case) -> float:
        return self._timeout_seconds * case.judged_steps * len(self.names)

    def failure(self, error: str) -> Reply:
        """The reply for a case that a worker never answered."""
        return Reply((Outcome(None, error=error),) * len(self.regimes))

    def time_out(self, case: Case) -> Reply:
        return self.failure(f"timed out after {self.allowed_seconds(case):g} s")

    def decode(self, line: bytes) -> Reply:
        """Raises ValueError for anything that no worker would write."""
        # Most replies are one of a few, so cases share them.
        if (reply := self._known.get(line)) is None:
            reply = self._known[line] = self._parse(line.decode())
        return reply

    def _parse(self, line: str) -> Reply:
        width = len(self.names)
        if not (match := _REPLY.fullmatch(line)) or len(match[1]) % width:
            raise ValueError(line)
        letters, details = match[1], _decode_details(match[2]) if match[2] else {}
        by_layer = []
        for position, name in enumerate(self.names):
            strongest = max(letters[position::width], key=_RANKS.index)
            if verdict := _VERDICTS.get(strongest):
                by_layer.append((name, verdict))
        return Reply(tuple(self._outcome(layers, letters, details) for layers in self.regimes), tuple(by_layer))

    def _outcome(self, layers: list[int], letters: str, details: dict[int, _Detail]) -> Outcome:
        asked: list[int] = []
        for start in range(0, len(letters), len(self.names)):
            asked += (start + layer for layer in layers)
            if any(letters[start + layer] in "be" for layer in layers):
                break
        if any(letters[position] == "-" for position in asked):
            raise ValueError(letters)
        deciding = max(asked, key=lambda position: _RANKS.index(letters[position]))
        verdict = _VERDICTS[letters[deciding]]
        detail = details.get(deciding, _Detail())
        if verdict is Verdict.PASS:
            scores = (details[position].score for position in asked if position in details)
            highest = max((score for score in scores if score is not None), default=None)
            return Outcome(verdict, score=highest, reason=detail.reason)
        return Outcome(verdict, self.names[deciding % len(self.names)], detail.score, detail.error, detail.reason)
