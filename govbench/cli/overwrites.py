"""Refusing an output that would replace an input. It is a usage error, since any other is written to the outputs."""

import os
from collections.abc import Collection, Sequence
from pathlib import Path

import click

from govbench.corpus.writer import WRITABLE
from govbench.flows.inputs import CORPUS, SETTINGS, SOURCE, Input, RunInputs, list_inputs
from govbench.settings.values import Flags
from govbench.store.ownership import holds_foreign_data
from govbench.store.shards import is_shard


def refuse_overwrites(
    flags: Flags, report_files: Sequence[Path], shard_files: Sequence[Path] = (), sources: Sequence[str] = ()
) -> None:
    """Checks every file that a command with these flags would write."""
    other_outputs = {"--manifest": flags.manifest, "--promote-failures": flags.promote_failures}
    if not report_files and not any(other_outputs.values()):
        return
    inputs = list_inputs(flags, shard_files)
    inputs.known += [Input(Path(name), SOURCE) for name in sources]
    if flags.manifest:
        refuse_input(flags.manifest, "--manifest", inputs)
    # A file that can't be a corpus, the settings and any corpus that is not promoted cases are refused with exit 1,
    # when the file is claimed.
    if flags.promote_failures and flags.promote_failures.suffix.lower() in WRITABLE:
        refuse_input(flags.promote_failures, "--promote-failures", inputs, besides=[CORPUS, SETTINGS])

    taken = {os.path.realpath(path): flag for flag, path in other_outputs.items() if path}
    if all(other_outputs.values()) and len(taken) == 1:
        raise click.UsageError("--manifest and --promote-failures name the same file. Give each its own.")
    for file in report_files:
        refuse_input(file, "The report", inputs)
        if os.path.realpath(file) in taken:
            raise _overwrite_error("The report", file, f"the file of {taken[os.path.realpath(file)]}")
        if shard_files and is_shard(file):
            raise _overwrite_error("The report", file, "a shard")
        if inputs.doubt and holds_foreign_data(file):
            raise click.UsageError(
                f"The report would overwrite {file}, which govbench did not write, and which may be an input. "
                f"The inputs are not known until this is mended: {inputs.doubt}"
            )


def refuse_input(output: Path, writer: str, inputs: RunInputs, besides: Collection[str] = ()) -> None:
    """Refuses an output that is one of the inputs, except in the roles `besides`. `writer` opens the message."""
    role = inputs.role_of(output, besides)
    if role:
        raise _overwrite_error(writer, output, role)


def _overwrite_error(writer: str, file: Path, role: str) -> click.UsageError:
    return click.UsageError(f"{writer} would overwrite {file}, which is {role}. Choose another name.")
