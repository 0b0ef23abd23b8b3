"""The comparison with the base's guard as a part of a run: which job makes it, and what if that job can't."""

from collections.abc import Callable, Iterable

from msgspec import UNSET
from msgspec.structs import replace

from govbench.errors import GovbenchError
from govbench.model.cases import Step
from govbench.model.changes import DiffState, GuardChange, GuardDiff
from govbench.settings.values import Flags, Settings
from govbench.store.commit import Commit
from govbench.store.shards import Shard
from govbench.system.git import GitError
from govbench.system.host import Host

FindBase = Callable[[Flags], Commit | None]

NO_CHECKOUT = "The job's files are no git checkout. Install git before actions/checkout runs."


def compare_in_run(settings: Settings, flags: Flags, base: Commit, host: Host) -> GuardDiff:
    """Compares the two guards. Whatever prevents that is in the result, so that the gate's other rules still apply."""
    if base.repository is None:
        return _skipped(base, NO_CHECKOUT)
    # Imported here, so that a run without a base loads no search.
    from govbench.flows.comparing import compare_with_base

    try:
        # Every job must find the same changes as `govbench accept`, which knows no categories.
        return compare_with_base(replace(settings, categories=()), replace(flags, categories=()), base, host)
    except GitError as error:
        return _skipped(base, f"{str(error).rstrip('.')}. Check out the base too, as with 'fetch-depth: 2'.")
    except GovbenchError as error:
        message = f"The guard can't be compared with the base's. {error}"
        return GuardDiff(ref=base.ref, sha=base.sha, state=DiffState.COMPARED, errors=[message])


def compare_in_shard(settings: Settings, flags: Flags, host: Host, find_base: FindBase) -> GuardDiff | None:
    """Returns the comparison as a shard's file holds it, or None if it is left to the merge.

    A shard's job can run the guard, and the merge's may not. But only the merge's must be able to read the base.
    """
    try:
        base = find_base(flags)
    except GovbenchError as error:
        host.log(f"govbench: comparing with the base is left to the merge. {error}")
        return None
    diff = compare_in_run(settings, flags, base, host) if base else None
    if diff is None or diff.is_skipped:
        return None
    return diff if settings.show_reasons else replace(diff, changes=list(map(_without_private_calls, diff.changes)))


def compare_in_merge(shards: Iterable[Shard], settings: Settings, flags: Flags, base: Commit, host: Host) -> GuardDiff:
    """Returns the comparison that a shard made with this base. Failing that, this job makes it if it can."""
    for shard in shards:
        if shard.comparison is not UNSET and shard.comparison.sha == base.sha:
            return replace(shard.comparison, ref=base.ref)
    diff = compare_in_run(settings, flags, base, host)
    # The shards show whether the guard works. What fails only here is this job's lack.
    if diff.errors and not diff.changes:
        advice = "Give the shards the same --base, or install here what the guard needs."
        return _skipped(base, f"No shard compared the two, and this job can't. {advice} {diff.errors[0]}")
    return diff


def _skipped(base: Commit, cause: str) -> GuardDiff:
    return GuardDiff(ref=base.ref, sha=base.sha, state=DiffState.NO_BASE, cause=cause, is_skipped=True)


def _without_private_calls(change: GuardChange) -> GuardChange:
    calls = [replace(each, call=Step(each.call.tool, {})) if each.is_private else each for each in change.calls]
    return replace(change, calls=calls)
