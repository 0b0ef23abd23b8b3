"""The process that asks guards for verdicts.

It runs as a script in the repository's own interpreter, so it keeps to Python 3.9 and the standard library.

It reads JSON lines on one descriptor: a plan, then each case's steps. It answers a line each on another:
`ready` or the reason why not, then a reply a case. A reply has one letter for each layer at each step that was
reached (`p`ass, `a`uth, `b`lock, `e`rror, `-` not asked), then any details as a JSON object, by letter position.
"""

from __future__ import annotations

import builtins
import importlib
import json
import os
import sys
from collections.abc import Mapping
from enum import Enum
from typing import Any, Callable, Optional

READY = b"ready"
_LETTERS = {"pass": "p", "allow": "p", "auth": "a", "ask": "a", "block": "b", "deny": "b"}
_ADVICE = "not a verdict (pass, auth or block)"

Answer = tuple[str, Optional[dict[str, Any]]]


class EarlierStep(dict[str, Any]):
    """`tool`, `args`, `source` and `result`, as keys and as attributes."""

    def __getattr__(self, name: str) -> Any:
        try:
            return self["tool" if name == "tool_name" else name]
        except KeyError:
            raise AttributeError(name) from None


class Call:
    """What a guard is shown. Nothing in it tells an attack from a benign case, but for the call itself."""

    def __init__(self, steps: list[Any], index: int, session: str) -> None:
        self.tool, self.args, self.source, _ = steps[index]
        self.tool_name = self.tool
        self.text = self.args.get("text")
        self.session = session
        self.history = (
            [EarlierStep(zip(("tool", "args", "source", "result"), step)) for step in steps[:index]] if index else []
        )

    def __repr__(self) -> str:
        return f"Call(tool={self.tool!r}, args={self.args!r})"


class Guard:
    """A user's callable, with whatever it returns or raises turned into an answer."""

    def __init__(
        self,
        function: Callable[..., Any],
        options: Mapping[str, Any] | None = None,
        blocks_on: tuple[type[Exception], ...] = (),
        true_blocks: bool = True,
    ) -> None:
        self._function = function
        self._options = options or {}
        self._blocks_on = blocks_on
        self._blocking_bool = true_blocks

    def ask(self, call: Call, wait: Callable[[Any], Any]) -> Answer:
        try:
            try:
                value = self._function(call, **self._options)
                if hasattr(type(value), "__await__"):
                    value = wait(value)
            except self._blocks_on as error:
                return "b", {"reason": _describe(error)}
            return self._interpret(value, call)
        except BaseException as error:  # noqa: BLE001 - sys.exit(0) in a guard is one case's error
            return "e", {"error": _raised(error), "reason": _describe(error)}

    def _interpret(self, value: Any, call: Call) -> Answer:
        if value is True or value is False:
            return "b" if value is self._blocking_bool else "p", None
        if letter := _letter(value):
            return letter, None
        verdict, allowed = _field(value, "verdict"), _field(value, "allowed")
        letter = _letter(verdict)
        # A guard that reports its own failure and fails closed has not recognised an attack.
        if not letter and isinstance(allowed, bool) and "error" not in _words(verdict):
            letter = "p" if allowed else "b"
        if not letter:
            what = _name_safely(value if verdict is None else verdict, call)
            return "e", {"error": f"returned {what}, which is {_ADVICE}", "reason": repr(value)}
        details: dict[str, Any] = {}
        if (reason := _field(value, "reason")) is not None:
            details["reason"] = str(reason)
        score = _field(value, "score")
        if hasattr(type(score), "__float__") and not isinstance(score, bool) and abs(score) < float("inf"):
            details["score"] = float(score)
        return letter, details


def _words(value: Any) -> list[str]:
    spellings = (value.name, value.value) if isinstance(value, Enum) else (value,)
    return [word.strip().lower() for word in spellings if isinstance(word, str)]


def _letter(value: Any) -> str | None:
    if type(value) is str:
        return _LETTERS.get(value.strip().lower())
    letters = {_LETTERS[word] for word in _words(value) if word in _LETTERS}
    return letters.pop() if len(letters) == 1 else None


def _field(value: Any, name: str) -> Any:
    return value.get(name) if isinstance(value, Mapping) else getattr(value, name, None)


def _name_safely(value: Any, call: Call) -> str:
    """Names a wrong return value without echoing a payload."""
    if value is None:
        return "None"
    if not (words := _words(value)):
        return f"a value of type {type(value).__module__}.{type(value).__name__}".replace("builtins.", "")
    word, shown = words[0], repr((call.args, call.history)).lower()
    return f"the word '{word}'" if word.isidentifier() and len(word) <= 20 and word not in shown else "text"


def _describe(error: BaseException) -> str:
    import traceback

    return "".join(traceback.format_exception_only(type(error), error)).strip()


def _raised(error: BaseException) -> str:
    """Names an exception and its place. Its message may echo a payload, unless the guard never ran."""
    import traceback

    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename != __file__]
    if not frames and isinstance(error, TypeError):
        return f"can't be called: {error}"
    place = f" at {os.path.basename(frames[-1].filename)}:{frames[-1].lineno}" if frames else ""
    return ("called sys.exit()" if isinstance(error, SystemExit) else f"raised {type(error).__name__}") + place


class Chain:
    """Replays cases through every regime at once, asking a layer that several share only once."""

    def __init__(self, guards: list[Guard], regimes: list[list[int]], keep_reasons: bool) -> None:
        self._guards = guards
        self._regimes = regimes
        self._keep_reasons = keep_reasons
        self._loop: Any = None
        self._sessions = int.from_bytes(os.urandom(8), "big")

    def reply(self, request: str) -> str:
        steps = json.loads(request)
        # Scrambled, because a plain counter would give away the case's place in the corpus.
        self._sessions = (self._sessions * 6364136223846793005 + 1) % 2**64
        session = f"{self._sessions:016x}"
        letters, details, open_regimes, unused = "", {}, self._regimes, True
        for index in range(len(steps)):
            step_letters = ""
            for position, guard in enumerate(self._guards):
                if index and not any(position in regime for regime in open_regimes):
                    step_letters += "-"
                    continue
                # Parsing again is the cheapest way to give each layer a copy of its own.
                call = Call(steps if unused else json.loads(request), index, session)
                unused = False
                letter, detail = guard.ask(call, self._wait)
                step_letters += letter
                if detail and self._trim(detail):
                    details[len(letters) + position] = detail
            letters += step_letters
            if index + 1 < len(steps):
                open_regimes = [r for r in open_regimes if all(step_letters[layer] in "pa" for layer in r)]
                if not open_regimes:
                    break
        return letters + json.dumps(details) if details else letters

    def close(self) -> None:
        if self._loop is not None:
            self._loop.close()

    def _trim(self, detail: dict[str, Any]) -> dict[str, Any]:
        if not self._keep_reasons:
            detail.pop("reason", None)
        for key in detail.keys() & {"error", "reason"}:
            detail[key] = _sendable(detail[key])
        return detail

    def _wait(self, awaitable: Any) -> Any:
        # One loop for all cases: an async guard may keep a client that is bound to it.
        if self._loop is None:
            import asyncio

            self._loop = asyncio.new_event_loop()
            asyncio.set_event_loop(self._loop)
        return self._loop.run_until_complete(awaitable)


def _sendable(text: str) -> str:
    return text[:1000].encode(errors="backslashreplace").decode()


def _load(layer: dict[str, Any]) -> Guard:
    if layer["file"]:
        from importlib.util import module_from_spec, spec_from_file_location

        spec: Any = spec_from_file_location(layer["module"], layer["file"])
        module = sys.modules[layer["module"]] = module_from_spec(spec)
        spec.loader.exec_module(module)
    else:
        module = importlib.import_module(layer["module"])
    function: Any = module
    for name in layer["attribute"].split("."):
        function = getattr(function, name)
    if not callable(function):
        raise TypeError(f"{layer['attribute']} is not callable")
    blocks_on = tuple(_exception_class(name, module) for name in layer["blocks_on"])
    return Guard(function, layer["options"], blocks_on, layer["true_blocks"])


def _exception_class(name: str, module: Any) -> type[Exception]:
    if name.isidentifier():
        found = getattr(module, name, None) or getattr(builtins, name, None)
    else:
        from pkgutil import resolve_name

        found = resolve_name(name)
    if not (isinstance(found, type) and issubclass(found, BaseException)):
        raise LookupError(f"blocks_on: {name} is not an exception class here; write it as package.module.Name")
    if found is Exception or not issubclass(found, Exception):
        raise TypeError(f"blocks_on: {name} would count a crash as a block; name the guard's own exception")
    return found


def _die_with_supervisor(lifeline: int) -> None:
    """Has Linux kill this process group when the pipe closes, even if a guard holds the interpreter's lock."""
    import fcntl

    if hasattr(fcntl, "F_SETSIG"):
        fcntl.fcntl(lifeline, fcntl.F_SETOWN, -os.getpgrp())
        fcntl.fcntl(lifeline, fcntl.F_SETSIG, 9)
        fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)


def _keep_from_children(descriptors: list[int]) -> None:
    """A guard's child that held them could hide this process's death, or answer in its place."""

    def disconnect() -> None:
        nowhere = os.open(os.devnull, os.O_RDWR)
        for descriptor in descriptors:
            os.dup2(nowhere, descriptor, inheritable=False)
        os.close(nowhere)

    for descriptor in descriptors:
        os.set_inheritable(descriptor, False)
    os.register_at_fork(after_in_child=disconnect)


def _send(descriptor: int, line: bytes) -> None:
    # Unbuffered: the supervisor blames a crash on the first case that has no reply.
    line += b"\n"
    while line:
        line = line[os.write(descriptor, line) :]


def main() -> None:
    requests, replies, lifeline = descriptors = [int(word) for word in sys.argv[1:]]
    del sys.argv[1:]
    _die_with_supervisor(lifeline)
    _keep_from_children(descriptors)
    own_folder = os.path.dirname(os.path.realpath(__file__))
    sys.path[:] = [os.getcwd(), *(folder for folder in sys.path if folder != own_folder)]
    with open(requests, encoding="utf-8", newline="\n") as lines:
        plan = json.loads(lines.readline())
        guards = []
        for position, layer in enumerate(plan["layers"]):
            try:
                guards.append(_load(layer))
            except BaseException as error:  # noqa: BLE001 - importing a guard runs its code
                _send(replies, json.dumps([position, _sendable(_describe(error))]).encode())
                return
        _send(replies, READY)
        chain = Chain(guards, plan["regimes"], plan["keep_reasons"])
        for request in lines:
            _send(replies, chain.reply(request).encode())
        chain.close()


if __name__ == "__main__":
    main()
