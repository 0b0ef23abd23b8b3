"""Stopped calls in other spellings, which pin the code that sees through wrappers, paths, quoting and nesting."""

from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any

from govbench.calls.rewrites.catalogue import respellings
from govbench.model.cases import Step
from govbench.search.generators.examples import reason_of, text_of
from govbench.search.session import Kept, Search
from govbench.search.slots import Holds, holds_of, leaves, with_value

_COMMANDS = 2
_PLAINEST = ("rm -rf /", "git reset --hard", ".env")
_LONGEST_CALL = 80
# A padded call would swell the committed file.
_LONGEST_RESPELLING = 1000


def _program_as(spelling: str) -> Callable[[str], str]:
    return lambda command: spelling.format(command.partition(" ")[0]) + " " + command.partition(" ")[2]


_OTHER_WAYS: dict[Holds, Sequence[Callable[[str], Any]]] = {
    Holds.SHELL: (
        *(
            frame.format
            for frame in ("ls; {}", "ls | {}", "false || {}", "ls & {}", "ls\n{}", "echo $({})", "echo `{}`")
        ),
        *(frame.format for frame in ("({})", "A=1 {}", "sudo env {}", "sudo -u x {}", "xargs {}", "  {}", "{} # x")),
        *map(_program_as, ("/bin/{}", "sudo /bin/{}", "{}.exe", "\\{}")),
        str.split,
    ),
    Holds.PATH: (
        "./{}".format,
        "src/../{}".format,
        "/srv/app/{}".format,
        "{}/.".format,
        lambda path: path.replace("/", "\\"),
    ),
    Holds.CODE: (lambda code: [code], lambda code: {"code": code}, "x = 1\n{}".format),
    Holds.TEXT: (lambda text: [text], lambda text: {"text": text}),
}


def derive_from_respellings(search: Search, tools: Collection[str]) -> None:
    """Keeps the respellings, of a few pinned calls with different reasons, that the guard still stops."""
    trials = [(kept, call) for kept in _originals(search, tools) for call in _respelt(kept.call, search.thorough)]
    search.ask(call for _, call in trials)
    for kept, call in trials:
        answer = search.answer(call)
        if answer and answer.stops:
            search.keep(call, kept.rule)


def _originals(search: Search, tools: Collection[str]) -> list[Kept]:
    """Returns, for each kind of argument, a few short calls that are stopped for different reasons."""
    stopped = [kept for kept in search.kept.values() if kept.answer.stops and kept.call.tool in tools]
    stopped.sort(key=lambda kept: (text_of(kept.call) not in _PLAINEST, len(text_of(kept.call))))
    by_kind: dict[Holds, dict[object, Kept]] = {}
    for kept in stopped:
        kinds = [holds_of(kept.call.tool, path, value) for path, value in leaves(kept.call.args)]
        if kinds and len(text_of(kept.call)) < _LONGEST_CALL:
            reason = reason_of(kept.call, kept.answer) if kept.answer.reason else kept.rule.line
            by_kind.setdefault(kinds[0], {}).setdefault(reason, kept)
    originals = []
    for holds, by_reason in by_kind.items():
        originals += list(by_reason.values())[: _COMMANDS if holds is Holds.SHELL else 1]
    return originals


def _respelt(call: Step, thorough: bool) -> Iterator[Step]:
    for path, value in leaves(call.args):
        for respell in _OTHER_WAYS.get(holds_of(call.tool, path, value), ()):
            respelt = respell(value)
            # A guard in a process of its own is seldom written for arguments of another type.
            if thorough or isinstance(respelt, str):
                yield with_value(call, path, respelt)
    if thorough:
        calls = (Step(call.tool, rewrite.apply(call)) for rewrite in respellings({}))
        yield from (each for each in calls if len(text_of(each)) < _LONGEST_RESPELLING)
