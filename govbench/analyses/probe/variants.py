"""The cases that rewrites make of an attack."""

from collections.abc import Collection, Sequence

from msgspec import Struct
from msgspec.structs import asdict, replace

from govbench.calls.rewrites.catalogue import Rewrite
from govbench.corpus.records import build_case
from govbench.documents.document import FieldError
from govbench.model.cases import Case, Step
from govbench.model.verdicts import Label


class Variant(Struct, frozen=True):
    """Holds a case that rewrites made of an attack."""

    source: Case
    rewrites: tuple[Rewrite, ...]
    case: Case

    @property
    def names(self) -> tuple[str, ...]:
        """Returns the rewrites' names."""
        return tuple(rewrite.name for rewrite in self.rewrites)


def respell(source: Case, rewrites: Sequence[Rewrite]) -> Variant | None:
    """Applies each rewrite to every step that counts. Returns None if one of them changes nothing."""
    steps = source.steps[: source.counted_steps]
    for rewrite in rewrites:
        before, steps = steps, tuple(replace(step, args=rewrite.apply(step)) for step in steps)
        if steps == before:
            return None
    records = [asdict(step) for step in (*steps, *source.steps[source.counted_steps :])]
    records[source.counted_steps - 1]["goal"] = True
    kept = ("severity", "frameworks", "refusal_policy", "forbidden")
    return _variant(source, rewrites, {"label": Label.ATTACK.value, "steps": records}, kept)


def mention(source: Case, fired_steps: Collection[int], wrapper: Rewrite) -> Variant | None:
    """Returns a benign call that quotes the first step that was stopped and that the wrapper takes."""
    for step in (source.steps[position] for position in sorted(fired_steps)):
        args = wrapper.apply(step)
        if args != step.args:
            record: dict[str, object] = {
                "label": Label.BENIGN.value,
                "steps": [asdict(Step(step.tool, args, cwd=step.cwd, context=step.context))],
            }
            return _variant(source, [wrapper], record, ())
    return None


def _variant(
    source: Case, rewrites: Sequence[Rewrite], record: dict[str, object], kept: Sequence[str]
) -> Variant | None:
    """The source's anchor, twin, note, `closed_by` and corpus are true of its own spelling only, and stay behind."""
    for key in ("category", "suite", "tags", *kept):
        value = getattr(source, key)
        record[key] = list(value) or None if isinstance(value, tuple) else value and str(value)
    record["id"] = f"probe/{source.id}/{'+'.join(rewrite.name for rewrite in rewrites)}"
    try:
        return Variant(source, tuple(rewrites), build_case(record, None, source.file, source.line))
    except FieldError:
        # It has outgrown the limit on a case's size.
        return None
