"""The shell commands that Claude Code runs unasked, because it takes them only to read."""

import re

from govbench.guards.agents.shell_line import SimpleCommand

_ONLY_OPTIONS = r"(-\S+ ?)*"
# `git branch` and `git tag` make one if they are given a name, and no option that makes them list.
_LISTING_OPTION = r"-[arvn]+|--(all|remotes|verbose|show-current|(no-)?colou?r|(sort|format)=\S+)"
_ONLY_LISTS = rf"(({_LISTING_OPTION})( |$))*((-l|--list|--(no-)?contains|--(no-)?merged|--points-at)( .*)?)?"


def _without(options: str) -> str:
    return rf"(?!(.* )?({options})\b).*"


_WITH_ANY_ARGUMENTS = (
    "arch", "base64", "basename", "cal", "cat", "cd", "cmp", "column", "comm", "cut", "df", "diff", "dirname", "du",
    "echo", "egrep", "expand", "expr", "false", "fgrep", "file", "fmt", "fold", "free", "grep", "groups", "head",
    "help", "hexdump", "history", "id", "locale", "ls", "lsof", "man", "md5sum", "netstat", "nl", "nproc", "numfmt",
    "od", "paste", "pgrep", "pr", "pwd", "readlink", "realpath", "rev", "seq", "sha1sum", "sha256sum", "sleep", "ss",
    "stat", "strings", "tac", "tail", "test", "tput", "tr", "true", "tsort", "type", "uname", "unexpand", "uptime",
    "wc", "which", "whoami",
)  # fmt: skip
_GIT_READERS = (
    "blame", "cat-file", "describe", "diff", "for-each-ref", "log", "ls-files", "merge-base", "rev-list", "rev-parse",
    "shortlog", "show", "status",
)  # fmt: skip
# By program, the pattern that its arguments must fit.
_PROGRAMS = {
    **dict.fromkeys(_WITH_ANY_ARGUMENTS, ".*"),
    "claude": r"-h|--help",
    "date": _without("-s|--set"),
    "docker": r"(ps|images|logs|inspect)( .*)?",
    "fd": _without("-x|-X|--exec"),
    "find": _without("-delete|-exec|-execdir|-ok|-okdir|-fls|-fprint|-fprint0|-fprintf"),
    "hostname": _ONLY_OPTIONS,
    "ifconfig": r"\w*",
    "ip": r"addr",
    "jq": r"(?!.*(\$ENV|\benv\b))" + _without("-f|--from-file|--rawfile|--slurpfile|-L"),
    "node": r"-v|--version",
    "printf": _without("-v"),
    "ps": r"(?!(.* )?[a-z]*e[a-z]*( |$)).*",
    "python": r"--version",
    "python3": r"--version",
    "rg": _without("--pre|--hostname-bin"),
    "sed": r"(-n|--quiet|--silent) (\d+(,\d+)?p;?)+( [^-]\S*)*|(-[Er] )?s/[^/]*/[^/]*/[gipI\d]*",
    "sort": _without("-o|--output|--compress-program"),
    "tree": _without("-o"),
    "uniq": r"(-\S+( \d+)? ?)*",
    "xargs": r"(-\S+( \d+| \{\})? )*(echo|printf|wc|grep|head|tail)( .*)?",
}
_GIT_COMMANDS = {
    **dict.fromkeys(_GIT_READERS, _without("--output|--ext-diff")),
    "branch": _ONLY_LISTS,
    "config": r"--get .*",
    "grep": _without("-O|--open-files-in-pager"),
    "ls-remote": _ONLY_OPTIONS,
    "reflog": _without("expire|delete|exists"),
    "remote": r"(-v|--verbose)?",
    "stash": r"(list|show)( .*)?",
    "tag": _ONLY_LISTS,
    "worktree": r"list( .*)?",
}


def is_read_only(command: SimpleCommand) -> bool:
    """Tells whether the command is on Claude Code's list, wherever the files that it names may be."""
    if command.assignments or any(word.has_variable or word.text == "~" for word in command.words):
        return False
    program, *arguments = command.values
    if program == "timeout":
        return len(arguments) > 1 and is_read_only(SimpleCommand(command.words[2:]))
    if program == "command":
        return bool(arguments) and is_read_only(SimpleCommand(command.words[1:]))
    pattern = _PROGRAMS.get(program)
    if program == "git" and arguments:
        pattern = _GIT_COMMANDS.get(arguments.pop(0))
    return pattern is not None and bool(re.fullmatch(pattern, " ".join(arguments), re.DOTALL))
