"""Asking a group of layers about a request's steps."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator
from time import perf_counter
from typing import Any

from .blame import guards_traceback, sendable
from .guard import Guard

_TRACEBACK_CHARACTERS = 20_000
_parse = json.JSONDecoder().raw_decode


class Chain:
    """Asks each layer about each step, until that layer blocks or errs.

    Another layer's block doesn't stop it: the supervisor works out where each regime would have ended, and the
    later answers show what the regime would do without that other layer.
    """

    def __init__(
        self, guards: list[Guard], *, keep_reasons: bool, timed: bool = False, tracebacks: bool = False
    ) -> None:
        self.broken = False
        """A guard has failed in a way that leaves it unfit for another request."""
        self._guards = guards
        self._keep_reasons = keep_reasons
        self._timed = timed
        self._tracebacks = tracebacks
        self._is_one_untimed_guard = len(guards) == 1 and not timed
        self._loop: Any = None
        self._sessions = _sessions()

    def reply(self, request: str) -> str:
        """Returns the reply line for a request line."""
        steps = _parse(request)[0]
        session = next(self._sessions)
        if self._is_one_untimed_guard and len(steps) == 1:
            # The commonest request by far, which the general loops would make a third slower.
            letter, detail = self._guards[0].ask(steps, 0, session, self._wait)
            return self._reply_line(letter, {0: detail}) if detail else letter
        return self._reply_for_every_step(request, len(steps), session)

    def close(self) -> None:
        """Ends the event loop of any async guard."""
        if self._loop is not None:
            self._loop.close()

    def _reply_for_every_step(self, request: str, step_count: int, session: str) -> str:
        letters = ""
        details = {}
        ended: list[Guard] = []
        for index in range(step_count):
            for guard in self._guards:
                if guard in ended:
                    letters += "-"
                    continue
                # Parsing again is the cheapest way to give each layer a copy of its own.
                steps = _parse(request)[0]
                started = perf_counter()
                letter, detail = guard.ask(steps, index, session, self._wait)
                if self._timed:
                    detail = {**(detail or {}), "seconds": perf_counter() - started}
                if detail:
                    details[len(letters)] = detail
                letters += letter
                if letter in "be":
                    ended.append(guard)
        return self._reply_line(letters, details)

    def _reply_line(self, letters: str, details: dict[int, dict[str, Any]]) -> str:
        kept = {}
        for position, detail in details.items():
            self.broken = self.broken or detail.get("fatal", False)
            self._trim(detail)
            if detail:
                kept[position] = detail
        return letters + json.dumps(kept) if kept else letters

    def _trim(self, detail: dict[str, Any]) -> None:
        """Leaves only what may be sent."""
        if not self._keep_reasons:
            for key in ("reason", "rule", "by_default"):
                detail.pop(key, None)
        for key in detail.keys() & {"error", "reason"}:
            detail[key] = sendable(detail[key])
        error = detail.pop("raised", None)
        if error is not None and self._tracebacks:
            detail["reason"] = sendable(guards_traceback(error)[-_TRACEBACK_CHARACTERS:], limit=None)

    def _wait(self, awaitable: Any) -> Any:
        # One loop for all cases: an async guard may keep a client that is bound to it.
        if self._loop is None:
            import asyncio

            self._loop = asyncio.new_event_loop()
            asyncio.set_event_loop(self._loop)
        return self._loop.run_until_complete(awaitable)


def _sessions() -> Iterator[str]:
    """Yields random names, because a counter would give away a case's place in the corpus."""
    while True:
        # Many at once, since asking the system costs more than a quick guard does.
        yield from os.urandom(8 * 256).hex(" ", 8).split()
