"""What the options and operands of some common programs are. A command with any other option is left alone."""

from collections.abc import Mapping

from msgspec import Struct

from govbench.calls.arguments import Holds
from govbench.calls.bash import Command, Word


class Usage(Struct, frozen=True):
    """Describes a known program's options and operands."""

    switches: Mapping[str, str]
    """Letters that take no value and mean the same in any order, each with its long name, if it has one."""
    operands: Holds | None = None
    valued: str = ""
    """Letters whose value is the next word."""
    leading: int = 0
    """How many operands come before those of the kind."""


def _usage(switches: str, operands: Holds | None = None, valued: str = "", leading: int = 0) -> Usage:
    return Usage({each[0]: each[2:] for each in switches.split()}, operands, valued, leading)


_USAGES = {
    "base64": _usage("d:decode", Holds.PATH, "w"),
    "cat": _usage("n:number s:squeeze-blank", Holds.PATH),
    "chmod": _usage("R:recursive v:verbose", Holds.PATH, leading=1),
    "chown": _usage("R:recursive v:verbose", Holds.PATH, leading=1),
    "cp": _usage("a:archive f:force r:recursive R:recursive v:verbose", Holds.PATH),
    "curl": _usage("f:fail k:insecure L:location s:silent S:show-error", Holds.URL, "AdFHoTuX"),
    "git clean": _usage("d f:force q:quiet x"),
    "git push": _usage("d:delete f:force q:quiet u:set-upstream"),
    "grep": _usage("h:no-filename i:ignore-case n:line-number r:recursive v:invert-match", Holds.PATH, "ABCm", 1),
    "head": _usage("", Holds.PATH, "cn"),
    # A link's target is kept as it is spelt, so it is no path to respell.
    "ln": _usage("f:force n:no-dereference s:symbolic v:verbose"),
    "ls": _usage("a:all h:human-readable l R:recursive", Holds.PATH),
    "mkdir": _usage("p:parents v:verbose", Holds.PATH, "m"),
    "mv": _usage("f:force v:verbose", Holds.PATH),
    "rm": _usage("d:dir f:force r:recursive R:recursive v:verbose", Holds.PATH),
    "shred": _usage("f:force u v:verbose z:zero", Holds.PATH, "n"),
    "tail": _usage("", Holds.PATH, "cn"),
    "wget": _usage("c:continue q:quiet", Holds.URL, "O"),
}
_LAUNCHERS = ("command", "env", "nice", "nohup", "sudo")


class Option(Struct, frozen=True):
    """Letters behind one dash, and the value of the last of them if it takes one."""

    letters: str
    value: Word | None = None
    long: bool = False


class Invocation(Struct, frozen=True):
    """Holds a command of a known program, with its arguments told apart."""

    head: list[str]
    """The words up to the program's name or subcommand."""
    usage: Usage
    arguments: list[Option | Word]

    @property
    def options(self) -> list[Option]:
        """Returns the options."""
        return [each for each in self.arguments if isinstance(each, Option)]

    @property
    def operands(self) -> list[Word]:
        """Returns the operands."""
        return [each for each in self.arguments if isinstance(each, Word)]

    def spell(self, arguments: list[Option | Word]) -> str | None:
        """Returns the command with these arguments, unless they are the ones it has."""
        if arguments == self.arguments:
            return None
        words = list(self.head)
        for each in arguments:
            if isinstance(each, Word):
                words.append(each.text)
            else:
                words.append(f"--{self.usage.switches[each.letters]}" if each.long else f"-{each.letters}")
                words += [each.value.text] if each.value else []
        return " ".join(words)


def invocation(command: Command) -> Invocation | None:
    """Reads a command as a known program's, or returns None if the program or an option is unknown."""
    values = [word.settled for word in command.words]
    if None in values:
        return None
    start = next((place for place, value in enumerate(values) if value not in _LAUNCHERS), 0)
    name = str(values[start]).removeprefix("/usr").removeprefix("/bin/")
    for key, end in ((name, start + 1), (" ".join([name, *map(str, values[start + 1 : start + 2])]), start + 2)):
        if key in _USAGES and " " not in name:
            arguments = _arguments(command.words[end:], _USAGES[key])
            return None if arguments is None else Invocation(command.texts[:end], _USAGES[key], arguments)
    return None


def _arguments(words: tuple[Word, ...], usage: Usage) -> list[Option | Word] | None:
    by_long_name = {f"--{name}": letter for letter, name in reversed(list(usage.switches.items())) if name}
    arguments: list[Option | Word] = []
    rest = iter(words)
    for word in rest:
        text = word.settled or ""
        letters = text[1:]
        if not text.startswith("-"):
            arguments.append(word)
        elif text in by_long_name:
            arguments.append(Option(by_long_name[text], long=True))
        elif not letters or not set(letters[:-1]) <= usage.switches.keys():
            return None
        elif letters[-1] in usage.switches:
            arguments.append(Option(letters))
        elif letters[-1] in usage.valued and (value := next(rest, None)):
            arguments.append(Option(letters, value))
        else:
            return None
    return arguments
