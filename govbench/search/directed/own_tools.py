"""An agent's own tools in a comparison: calls to each, and the tools and guards that came or went."""

from collections import defaultdict
from collections.abc import Iterator

from govbench.model.changes import Direction, GrantChange, RuleEdit
from govbench.model.verdicts import Verdict
from govbench.search.directed.duel import Candidate, Duel, Provenance
from govbench.search.directed.leads import Leads
from govbench.search.generators import FOR_OWN_TOOLS
from govbench.search.materials import Clues
from govbench.search.own_calls import own_calls_of, place_of
from govbench.search.tool_schemas import examples_of

_APPROVAL = "approval"


def ask_own_tools(duel: Duel, leads: Leads) -> None:
    """Finds what each side stops of the calls to its own tools, and asks the other side about those."""
    if not leads.head.own_calls and not leads.head.result_forms:
        return
    for search, materials in ((duel.base, leads.base), (duel.head, leads.head)):
        for generator, share in FOR_OWN_TOOLS:
            search.begin_stage(share / 2)
            generator(search, materials)
    duel.begin_stage(1 / 2)
    # These have values of the team's own cases if those call the same tool, or lend their context.
    own_steps = [step for step in leads.head.steps if step.context]
    kept = [each.call for each in (*duel.base.kept.values(), *duel.head.kept.values())]
    private_tools = {each.call.tool for each in (*leads.attacks, *leads.cases.benign) if each.is_private}
    duel.ask_both(
        Candidate(call, Provenance.RULE, is_private=bool(own_steps) or call.tool in private_tools) for call in kept
    )


def changed_tools(duel: Duel, base: Clues, head: Clues) -> Iterator[GrantChange]:
    """Yields each new tool that nothing guards, and each guard that was taken off a tool."""
    before = {tool.name: tool for tool in base.agent_tools}
    now = {tool.name: tool for tool in head.agent_tools}
    stopped = {each.call.tool for each in duel.head.kept.values() if each.answer.stops}
    for name, tool in now.items():
        if name not in (*before, *stopped, "prompt") and not tool.has_own_guard and head.files:
            place = place_of(name, head.files)
            yield GrantChange(
                direction=Direction.WEAKER,
                edit=RuleEdit.ADDED,
                file=place.file,
                line=place.line,
                rule=name,
                setting="the agent's tools",
                calls=own_calls_of(examples_of([(name, tool.schema)]), [], {}),
                verdicts=(Verdict.BLOCK, Verdict.PASS),
                is_measured=False,
            )

    tools_by_guard = defaultdict(list)
    for name, tool in before.items():
        # The prompt is listed only while it has a guard.
        if name in now or (name == "prompt" and now):
            guards = now[name].guards if name in now else ()
            # Where there are as many as before, one may only have a new name, and the calls must tell.
            for guard in tool.guards:
                if guard not in guards and (guard == _APPROVAL or len(guards) < len(tool.guards)):
                    tools_by_guard[guard].append(name)
    for guard, names in tools_by_guard.items() if base.files else ():
        place = place_of(guard.split()[0] if names == ["prompt"] else names[0], base.files)
        calls = [each.candidate.call for each in duel.shifts() if each.is_weaker]
        yield GrantChange(
            direction=Direction.WEAKER,
            edit=RuleEdit.REMOVED,
            file=place.file,
            line=place.line,
            rule=guard,
            setting=f"the guards of {', '.join(names)}",
            before=guard,
            calls=[call for call in calls if call.tool in names],
        )
