"""The meaning of a worker's reply, or of the lack of one."""

import re
from collections.abc import Sequence
from contextlib import suppress

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from govbench.model.layers import hook_name
from govbench.model.outcomes import Outcome, Remark, Trace
from govbench.model.verdicts import Verdict
from govbench.replay.wire import Request

_REPLY = re.compile(r"([pabe-]+)(\{.*)?")
_VERDICTS = {"p": Verdict.PASS, "a": Verdict.AUTH, "b": Verdict.BLOCK, "e": None}
_NOT_ASKED = "-"


class _Detail(Struct, frozen=True):
    error: str | None = None
    reason: str | None = None
    rule: str | None = None
    by_default: bool = False
    score: float | None = None
    reply: str | None = None
    fatal: bool = False
    seconds: float | None = None
    hooks: dict[str, Verdict] = {}
    remarks: dict[str, str] = {}


_decode_details = msgspec.json.Decoder(dict[int, _Detail]).decode


class ReplyReader:
    """Reads the replies about some layers as traces."""

    def __init__(self, layers: Sequence[str], step_seconds: float) -> None:
        self._layers = layers
        self._step_seconds = step_seconds
        self._known: dict[bytes, Trace] = {}

    def allowed_seconds(self, request: Request) -> float:
        """Returns how long the reply to this request may take."""
        return self._step_seconds * len(request)

    def failure(self, error: str) -> Trace:
        """Returns the trace of a request that was never answered."""
        # Among several layers, nobody knows which was at fault.
        at_fault = self._layers[0] if len(self._layers) == 1 else None
        outcome = Outcome(None, at_fault, error=error)
        return Trace(tuple((name, (outcome,)) for name in self._layers))

    def time_out(self, request: Request) -> Trace:
        """Returns the trace of a request whose time ran out."""
        seconds = self.allowed_seconds(request)
        trace = self.failure(f"timed out after {seconds:g} s")
        return replace(trace, seconds=((self._layers[0], seconds),)) if len(self._layers) == 1 else trace

    def read(self, lines: Sequence[bytes]) -> list[Trace]:
        """Returns the lines' traces, up to the first line that no worker would write."""
        # Most replies are one of a few, so each is parsed once and its trace is shared.
        for line in set(lines).difference(self._known):
            with suppress(ValueError):
                self._known[line] = self._parse(line.decode())
        traces = []
        for line in lines:
            if line not in self._known:
                break
            traces.append(self._known[line])
        return traces

    def _parse(self, line: str) -> Trace:
        width = len(self._layers)
        match = _REPLY.fullmatch(line)
        if not match or len(match[1]) % width or _NOT_ASKED in match[1][:width]:
            raise ValueError(line)
        details = _decode_details(match[2]) if match[2] else {}

        answers: dict[str, list[Outcome]] = {name: [] for name in self._layers}
        hooks = []
        remarks = []
        seconds: dict[str, float] = {}
        for position, letter in enumerate(match[1]):
            if letter == _NOT_ASKED:
                continue
            name = self._layers[position % width]
            detail = details.get(position, _Detail())
            answers[name].append(_outcome(_VERDICTS[letter], name, detail))
            hooks += [(hook_name(name, hook), verdict) for hook, verdict in detail.hooks.items()]
            remarks += [Remark(rule, name, about) for rule, about in detail.remarks.items()]
            if detail.seconds is not None:
                seconds[name] = seconds.get(name, 0) + detail.seconds
        return Trace(
            answers=tuple((name, tuple(steps)) for name, steps in answers.items()),
            hooks=tuple(dict.fromkeys(hooks)),
            remarks=tuple(dict.fromkeys(remarks)),
            fatal=any(detail.fatal for detail in details.values()),
            seconds=tuple(seconds.items()),
        )


def _outcome(verdict: Verdict | None, layer: str, detail: _Detail) -> Outcome:
    return Outcome(
        verdict=verdict,
        layer=None if verdict is Verdict.PASS else layer,
        score=detail.score,
        error=detail.error,
        reason=detail.reason,
        rule=detail.rule,
        by_default=detail.by_default,
        assistant_text=detail.reply,
    )
