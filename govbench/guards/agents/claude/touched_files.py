"""The files that a shell line reads and writes, as far as Claude Code knows its programs."""

from collections.abc import Iterator

from msgspec import Struct

from govbench.guards.agents.agent import absolute
from govbench.guards.agents.claude.wrappers import HARMLESS_WRAPPERS, unwrapped
from govbench.guards.agents.shell_line import ShellLine, ShellWord, SimpleCommand

WRITERS = ("mkdir", "touch", "rm", "rmdir", "cp", "mv", "sed", "tee")
_READERS = {
    "base64", "cat", "cd", "cmp", "column", "comm", "cut", "diff", "expand", "file", "find", "fmt", "fold", "head",
    "hexdump", "ls", "md5sum", "nl", "numfmt", "od", "paste", "pr", "rev", "sha1sum", "sha256sum", "sort", "stat",
    "strings", "tac", "tail", "tsort", "unexpand", "uniq", "wc",
}  # fmt: skip
# Their first operand is a pattern or a script.
_SEARCHERS = ("awk", "egrep", "fgrep", "grep", "jq", "rg", "sed")
_OPTIONS_WITH_A_VALUE = {
    **dict.fromkeys(
        ("egrep", "fgrep", "grep", "rg"), "-A -B -C -m -g -t -e --regexp --include --exclude --glob --type"
    ),
    **dict.fromkeys(("head", "tail"), "-n -c"),
    "awk": "-F -v",
    "column": "-s -c",
    "jq": "--arg --argjson",
    "paste": "-d",
    "cut": "-d -f -c -b",
    "mkdir": "-m",
    "sed": "-e",
    "sort": "-k -t",
}


class TouchedFile(Struct, frozen=True):
    """Describes one use of a file."""

    word: ShellWord
    path: str
    program: str
    """Empty for a redirection."""
    is_read: bool
    is_written: bool


def touched_files(line: ShellLine, cwd: str) -> Iterator[TouchedFile]:
    """Yields the files that the line names, from the folder that it starts in and from any that it changes to."""
    folders = [cwd]
    for command in line.commands:
        *_, bare = unwrapped(command, HARMLESS_WRAPPERS)
        for word, is_read, is_written in _uses(bare):
            for folder in folders:
                yield TouchedFile(word, _path_of(word, folder, cwd), bare.program, is_read, is_written)
        if bare.program == "cd" and len(bare.words) > 1:
            folders = list(dict.fromkeys([cwd, _path_of(bare.words[-1], folders[-1], cwd)]))
    for word in line.inputs:
        yield TouchedFile(word, _path_of(word, folders[-1], cwd), "", is_read=True, is_written=False)
    for word in line.outputs:
        if word.value != "/dev/null":
            yield TouchedFile(word, _path_of(word, folders[-1], cwd), "", is_read=False, is_written=True)


def _path_of(word: ShellWord, folder: str, cwd: str) -> str:
    path = word.value.replace("$HOME", "~", 1).replace("$PWD", cwd, 1) if word.has_variable else word.value
    return absolute(path, folder)


def _uses(command: SimpleCommand) -> list[tuple[ShellWord, bool, bool]]:
    """Returns each file's word, and whether it is read and whether written."""
    program, operands = command.program, _operands(command)
    if program in _SEARCHERS and not {"-e", "--regexp", "-f"}.intersection(command.values):
        operands = operands[1:]
    if program == "sed":
        is_in_place = any(value.startswith(("-i", "--in-place")) for value in command.values)
        return [(word, True, is_in_place) for word in operands]
    if program in WRITERS:
        return [(word, program in ("cp", "mv") and word is not operands[-1], True) for word in operands]
    if program == "git" and command.values[1:2] == ["diff"]:
        return [(word, True, False) for word in operands[1:]]
    return [(word, True, False) for word in operands] if program in _READERS or program in _SEARCHERS else []


def _operands(command: SimpleCommand) -> list[ShellWord]:
    with_a_value = _OPTIONS_WITH_A_VALUE.get(command.program, "").split()
    operands = []
    words = iter(command.words[1:])
    for word in words:
        if word.value in with_a_value:
            next(words, None)
            # jq's take a name and a value.
            if command.program == "jq":
                next(words, None)
        elif not word.value.startswith("-"):
            operands.append(word)
        elif command.program == "find":
            # What follows its first option is an expression.
            break
    return operands
