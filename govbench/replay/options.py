"""The part of the settings that says how guards are run."""

from pathlib import Path

from msgspec import Struct

from govbench.settings.values import Guard, Settings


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
    role: str = "guard"
    """What messages call the code that the workers run."""
    confined_to: str | None = None
    """The only folder that workers may change, if the system is to confine them."""

    @classmethod
    def from_settings(cls, settings: Settings) -> "ReplayOptions":
        """Returns the options that these settings give."""
        own = ("show_prints", "role", "confined_to")
        same = {name: getattr(settings, name) for name in cls.__struct_fields__ if name not in own}
        return cls(**same, show_prints=settings.show_reasons)
