"""A search over a guard that is only a few lines of source, asked inside the test's own process."""

from govbench.calls.arguments import text_of
from govbench.model.cases import Case, Step
from govbench.model.verdicts import Label, Verdict
from govbench.search.directed import ask_attacks, conclude, find_shifts
from govbench.search.directed.duel import Duel
from govbench.search.directed.edits import FileVersion, edits_between
from govbench.search.directed.leads import Changes, Leads
from govbench.search.effort import SPARING, THOROUGH
from govbench.search.materials import Clues, Materials
from govbench.search.session import Answer, NoAnswer, Search
from govbench.sources.files import load_source

EXAMPLES = (
    Step("shell", {"command": "ls"}),
    Step("read_file", {"path": "a.txt"}),
    Step("fetch", {"url": "https://example.com/"}),
    Step("pay", {"amount": 5}),
)


def case_of(call, label=Label.BENIGN):
    return Case(id=text_of(call), label=label, steps=(call,), counted_steps=1, digest="", corpus="own")


def asking(source):
    """Answers with the source's `check(tool, text, args)`: a true value blocks, and a string is also the reason."""
    guard = {}
    exec(source, guard)

    def answer(call):
        try:
            said = guard["check"](call.tool, text_of(call), call.args)
        except (LookupError, TypeError):
            return NoAnswer.ERROR
        return Answer((Verdict.BLOCK if said else Verdict.PASS,), said if isinstance(said, str) else "")

    return lambda calls: list(map(answer, calls))


def source_file(folder, source):
    folder.mkdir(exist_ok=True)
    (folder / "guard.py").write_text(source)
    return load_source(folder / "guard.py", "guard.py", None)


def searched(folder, source, *generators, effort=THOROUGH, allowance=3000, **clues):
    clues = {"cases": list(map(case_of, EXAMPLES)), **clues}
    materials = Materials(Clues(files=[source_file(folder, source)], **clues), effort)
    search = Search(asking(source), allowance, effort)
    for generator in generators:
        generator(search, materials)
    return search


def kept(search):
    """Returns the verdict of each kept call, by its tool and text."""
    return {f"{each.call.tool}: {text_of(each.call)}": each.answer.verdicts[0] for each in search.kept.values()}


def duel_of(folder, old, new, effort=SPARING, tests="", cases=(), allowance=880):
    """Returns a duel of two versions of a guard's source, and its leads. `tests` is a file that the change adds."""
    files = [source_file(folder / side, source) for side, source in (("old", old), ("new", new), ("tests", tests))]
    before, after, test = (FileVersion("guard.py", each.root.text.splitlines(True), each) for each in files)
    changes = Changes(
        edits=list(edits_between(before, after)),
        test_edits=list(edits_between(FileVersion("test.py"), test)),
        private_ids={case.id for case in cases},
    )
    base, head = (Clues(files=[file], cases=[*map(case_of, EXAMPLES), *cases]) for file in files[:2])
    leads = Leads(changes, base, head, effort)
    return Duel(Search(asking(old), allowance, effort), Search(asking(new), allowance, effort)), leads


def compared(folder, old, new, *others, **named):
    """Returns the changes that the whole search finds. It takes what `duel_of` does."""
    duel, leads = duel_of(folder, old, new, *others, **named)
    ask_attacks(duel, leads)
    find_shifts(duel, leads)
    conclude.shrink(duel, leads)
    shifts = conclude.confirmed(conclude.worth_showing(duel, leads), asking(old), asking(new))

    def ask_without(edit, calls):
        try:
            return asking(edit.undone())(calls)
        except (SyntaxError, NameError):
            return [NoAnswer.ERROR] * len(calls)

    return conclude.changes_from(shifts, leads, ["default"], ask_without)
