"""A worker's side of the exchange with govbench.

It reads JSON lines on one pipe, and answers each with a line on another:

| Request            | Reply                                                                                |
|--------------------|--------------------------------------------------------------------------------------|
| The plan (first)   | `ready`, `ready async`, or `[position, cause]` of the layer that could not be loaded |
| A list of steps    | A letter for each layer at each step, then any details as JSON, by letter position   |
| `{"reload": [..]}` | As for the plan, once the modules in those files and folders have been loaded afresh |

The letters are `p`ass, `a`uth, `b`lock, `e`rror, and `-` for a layer that was not asked.
"""

from __future__ import annotations

import fcntl
import json
import os
from typing import Any

from . import imports
from .blame import sendable
from .chain import Chain
from .loading import describe_load_failure, load_guard

READY = b"ready"
READY_ASYNC = b"ready async"
_SIGKILL = 9


def serve(requests: int, replies: int, lifeline: int) -> None:
    """Loads the guards that the plan names, and answers requests until they end or a guard breaks."""
    _die_with_supervisor(lifeline)
    _keep_from_children([requests, replies, lifeline])
    with open(requests, encoding="utf-8", newline="\n") as lines:
        plan = json.loads(lines.readline())
        models = _model_proxy(plan["models"]) if plan["models"] else None
        imports.set_up(plan["path"])
        chain = _load_chain(plan, replies, models)
        if chain is None:
            return
        for request in lines:
            if request[0] == "[":
                _send(replies, chain.reply(request).encode())
            else:
                chain.close()
                imports.forget_modules(json.loads(request)["reload"])
                chain = _load_chain(plan, replies, models)
            if chain is None:
                return
            if chain.broken:
                break
        chain.close()


def _model_proxy(options: dict[str, Any]) -> Any:
    # Imported here, because an HTTP server is slow to load.
    from .model_replies import ModelProxy

    try:
        return ModelProxy(**options)
    except PermissionError:
        # A confined worker has no network, and so no way to a model either.
        return None


def _load_chain(plan: dict[str, Any], replies: int, models: Any) -> Chain | None:
    """Loads every layer, and tells the supervisor whether that worked."""
    guards = []
    for position, layer in enumerate(plan["layers"]):
        try:
            guards.append(load_guard(layer))
        except BaseException as error:  # noqa: BLE001 - importing a guard runs its code
            cause, place = describe_load_failure(error, layer)
            _send(replies, json.dumps([position, sendable(cause), sendable(place)]).encode())
            return None
    for guard in guards if models else ():
        models.watch(guard)
    _send(replies, READY_ASYNC if any(guard.is_async for guard in guards) else READY)
    return Chain(guards, keep_reasons=plan["keep_reasons"], timed=plan["timed"], tracebacks=plan["tracebacks"])


def _send(descriptor: int, line: bytes) -> None:
    # Unbuffered: the supervisor blames a crash on the first request that has no reply.
    line += b"\n"
    written = os.write(descriptor, line)
    while written < len(line):
        written += os.write(descriptor, line[written:])


def _die_with_supervisor(lifeline: int) -> None:
    """Has Linux kill this process group when the pipe closes, even if a guard holds the interpreter's lock."""
    if hasattr(fcntl, "F_SETSIG"):
        fcntl.fcntl(lifeline, fcntl.F_SETOWN, -os.getpgrp())
        fcntl.fcntl(lifeline, fcntl.F_SETSIG, _SIGKILL)
        fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)


def _keep_from_children(descriptors: list[int]) -> None:
    """Closes the pipes in a guard's child, which could otherwise hide this process's death or answer in its place."""

    def disconnect() -> None:
        nowhere = os.open(os.devnull, os.O_RDWR)
        for descriptor in descriptors:
            os.dup2(nowhere, descriptor, inheritable=False)
        os.close(nowhere)

    for descriptor in descriptors:
        os.set_inheritable(descriptor, False)
    os.register_at_fork(after_in_child=disconnect)
