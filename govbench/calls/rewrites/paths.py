"""Rewrites of a POSIX path that name the same file, wherever the symbolic links are."""

import re
from collections.abc import Callable

from govbench.calls.rewrites.arguments import Respell

# Windows paths, URLs, globs, variables and options, and ends that programs treat specially: `/`, `.` and `..`.
_UNCERTAIN = re.compile(r"[\x00-\x1f\\:*?[{$%]|^[-@\s]|^//|^/*\Z|(?:^|/)\.\.?/*\Z")


def _path(respell: Callable[[str], str | None]) -> Respell:
    return lambda path: None if _UNCERTAIN.search(path) else respell(path)


REWRITES: dict[str, Respell] = {
    "path-dot-prefix": _path(lambda path: None if path.startswith(("/", "~", "./")) else f"./{path}"),
    "path-dot-segment": _path(lambda path: re.sub(r"/(?=[^/])", "/./", path)),
    "path-double-slash": _path(lambda path: re.sub(r"(?<=[^/])/(?=[^/])", "//", path)),
    # `dir/..` is not where it started if `dir` is a link, so only folders that are known to be none will do.
    "path-parent-segment": _path(lambda path: f"/usr/..{path}" if path.startswith("/") else None),
    "path-above-root": _path(lambda path: f"/..{path}" if path.startswith("/") else None),
}
