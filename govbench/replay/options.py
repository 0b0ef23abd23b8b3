"""The part of the settings that says how guards are run."""

import os
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from govbench.documents.json import numbered_lines
from govbench.documents.text import read_text, refuse_conflict_markers
from govbench.errors import GovbenchError
from govbench.settings.values import Guard, Settings


class ModelAccess(Struct, frozen=True):
    """Says what becomes of a guard's requests to a model, as worker/model_replies.py takes it."""

    file: str | None
    most_replies: int
    """The file may grow to this many. With 0, no request is sent."""


class _RecordedReply(Struct, forbid_unknown_fields=True):
    request: str
    type: str
    reply: str | dict[str, Any]


class ReplayOptions(Struct, frozen=True, kw_only=True):
    """Holds everything that a backend needs to know. A field is the setting of the same name."""

    folder: Path
    callable_guard: Guard | None
    interpreter: str | None
    import_path: tuple[str, ...]
    timeout_seconds: float
    startup_timeout_seconds: float
    fast_hooks: bool
    jobs: int | None
    repeat: int
    show_reasons: bool
    tracebacks: bool
    timings: bool
    scheduler: str | None
    show_prints: bool
    """It follows the user's `--show-reasons`, also where an analysis needs the reasons for itself."""
    models: ModelAccess | None
    """None if guards reach their models by themselves."""
    role: str = "guard"
    """What messages call the code that the workers run."""
    confined_to: str | None = None
    """The only folder that workers may change, if the system is to confine them."""

    @classmethod
    def from_settings(cls, settings: Settings) -> "ReplayOptions":
        """Returns the options that these settings give."""
        own = ("show_prints", "models", "role", "confined_to")
        same = {name: getattr(settings, name) for name in cls.__struct_fields__ if name not in own}
        return cls(**same, show_prints=settings.show_reasons, models=_model_access(settings))


def _model_access(settings: Settings) -> ModelAccess | None:
    file = settings.model_replies
    if os.path.lexists(file):
        text = read_text(file, str(file))
        advice = "Restore it from git, or delete it and record it again with --ask-model."
        refuse_conflict_markers(text, str(file), advice)
        for number, line in numbered_lines(text):
            try:
                msgspec.json.decode(line, type=_RecordedReply)
            except msgspec.MsgspecError as error:
                raise GovbenchError(f"{file}:{number}: the model's replies are damaged: {error}. {advice}") from None
    elif not settings.most_model_replies:
        # A client that finds no network tries again for seconds, where the proxy refuses it at once.
        is_offline = settings.layers and all(layer.kind.is_offline() for layer in settings.layers)
        return ModelAccess(None, 0) if settings.spares_models or is_offline else None
    return ModelAccess(os.path.abspath(file), settings.most_model_replies)
