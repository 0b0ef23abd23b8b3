"""The one list of the files that a run reads, so that no output replaces one."""

import os
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from govbench.corpus.sources import find_files
from govbench.errors import GovbenchError
from govbench.flows.shards import flags_of_shard
from govbench.settings.merge import USUAL_NAMES, read_settings
from govbench.settings.values import CorpusSpec, Flags, Settings
from govbench.store.accepted import reason_files
from govbench.store.ownership import holds_foreign_data
from govbench.store.shards import read_shard
from govbench.store.snapshot import read_snapshot

SETTINGS = "the settings"
CORPUS = "a corpus"
BASELINE = "the baseline"
SNAPSHOT = "the snapshot"
ACCEPTANCE = "an acceptance"
SOURCE = "a source of the guard"


class Input(Struct, frozen=True):
    """Names a file or folder that a run reads."""

    path: Path
    role: str
    """What it is to the run, in words for a message."""

    def holds(self, path: Path) -> bool:
        """Tells whether writing to `path` would replace this input, or a user's file inside it."""
        own, other = os.path.realpath(self.path), os.path.realpath(path)
        if os.path.isdir(own):
            return Path(other).is_relative_to(own) and holds_foreign_data(path)
        # On some file systems, two spellings of a name are one file.
        return own == other or (os.path.exists(own) and os.path.exists(other) and os.path.samefile(own, other))


class RunInputs(Struct):
    """Lists a run's inputs, as far as they can be found."""

    known: list[Input] = []
    doubt: str | None = None
    """Why the list may lack some, such as a mistake in the settings."""

    def role_of(self, path: Path, besides: Collection[str] = ()) -> str | None:
        """Returns what the run needs the file for, leaving the roles `besides` out of account."""
        for each in self.known:
            if each.role not in besides and each.holds(path):
                return each.role
        return None


def list_inputs(flags: Flags, shard_files: Sequence[Path] = ()) -> RunInputs:
    """Returns what a command with these flags reads. It never fails: bad input is reported by the command itself."""
    inputs = RunInputs()
    _add_inputs_of(flags, inputs)
    for file in shard_files:
        inputs.known.append(Input(file, "a shard"))
        try:
            _add_inputs_of(flags_of_shard(read_shard(file)), inputs)
        except GovbenchError as error:
            inputs.doubt = str(error)
    return inputs


def _add_inputs_of(flags: Flags, inputs: RunInputs) -> None:
    """What a flag sets aside is listed too, since the next run without that flag needs it."""
    known = inputs.known
    settings_files = [flags.config] if flags.config else USUAL_NAMES
    known += [Input(Path(name), SETTINGS) for name in settings_files]
    known += _corpus_files(CorpusSpec(spec, Path()) for spec in flags.corpus or ())
    if flags.outputs:
        known.append(Input(Path(flags.outputs), "the saved replies"))
    if flags.baseline:
        known.append(Input(Path(flags.baseline), BASELINE))
        known.append(Input(Settings(baseline=Path(flags.baseline)).snapshot, SNAPSHOT))
    try:
        settings = read_settings(Flags(config=flags.config))
    except GovbenchError as error:
        inputs.doubt = str(error)
        return
    known += [Input(settings.baseline, BASELINE), Input(settings.snapshot, SNAPSHOT)]
    known.append(Input(settings.model_replies, "the recorded replies of a model"))
    known += _corpus_files(settings.corpus)
    known += [Input(path, ACCEPTANCE) for path in reason_files(settings.folder)]
    known += [Input(settings.folder / name, SOURCE) for name in files_behind_snapshot(settings)]
    for layer in settings.layers:
        known += [Input(path, f"an input of the layer {layer.name}") for path in layer.input_paths(settings.folder)]


def _corpus_files(specs: Iterable[CorpusSpec]) -> list[Input]:
    files = []
    for spec, folder in specs:
        with suppress(GovbenchError):
            files += [Input(file.path, CORPUS) for file in find_files(spec, folder)]
    return files


def files_behind_snapshot(settings: Settings) -> list[str]:
    """Returns the guard's sources as its snapshot knows them, since the settings don't name them all."""
    with suppress(GovbenchError):
        snapshot = read_snapshot(settings.snapshot, restart_command="")
        if snapshot:
            return [*snapshot.files, *filter(None, [snapshot.choice.tools])]
    return []
