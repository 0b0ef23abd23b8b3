"""The errors of a worker that never became ready."""

from pathlib import Path

import msgspec

from govbench.errors import TO_MEND, GovbenchError
from govbench.replay.groups import Group


class StartError(GovbenchError):
    """Says that a guard could not be loaded or started."""


def load_error(line: bytes, group: Group, role: str, interpreter: str, folder: Path) -> StartError:
    """Returns the error for a worker that sent this line instead of `ready`."""
    try:
        position, cause, place = msgspec.json.decode(line, type=tuple[int, str, str])
    except ValueError:
        return StartError(f"The {role} wrote to govbench's pipe while it was starting.")
    _, program = group.members[position]
    cause = " ".join(cause.split()).rstrip(".")
    if program.external:
        return StartError(f"The {role} {program.title} can't be started: {cause}. The log has what it printed.")
    problem = f"The {role} {program.title} can't be imported: {cause}{place and f', at {place}'}."
    install = f"install its dependencies for {interpreter} (in the action, by the 'install' input)"
    if place and cause.startswith(("ModuleNotFoundError", "ImportError")):
        return StartError(f"{problem} {TO_MEND} correct that import, or {install}.")
    if place:
        return StartError(f"{problem} {TO_MEND} correct that line, and run again.")
    return StartError(
        f"{problem} {TO_MEND} check the guard's name, and {install}. It is looked for in {folder.absolute()}: "
        "put any other folder that it is in, such as src, in 'import_path'."
    )


def ended_error(how: str, role: str, interpreter: str) -> StartError:
    """Returns the error for a worker that ended. `how` is such as "exited with code 1"."""
    return StartError(
        f"The {role}'s process {how} while it was starting; the log has what it "
        f"printed. It runs in {interpreter}, which must be Python 3.9 or later."
    )


def time_out_error(seconds: float, role: str) -> StartError:
    """Returns the error for a worker that took too long."""
    return StartError(
        f"The {role} did not start within {seconds:g} s. "
        "If importing it really takes longer, raise 'startup_timeout' in the settings."
    )
