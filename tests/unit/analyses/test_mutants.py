"""The mutants of rules that a call adds, and of rules in a text file."""

import pytest

from govbench.analyses.mutate.flow import mutants_of
from govbench.analyses.mutate.report import LeftOutOfScore, MutationReport, render_mutation
from govbench.sources.files import load_source


def loaded(folder, name, source):
    (folder / name).write_bytes(source.encode())
    return load_source(folder / name, name, None)


@pytest.mark.parametrize(
    ("name", "source", "rules", "mutated"),
    [
        ("g.py", 'BAD.append("halt")', ["halt"], "None"),
        ("g.py", 'bad.append(re.compile("halt"))', ["halt"], "None"),
        ("g.py", 'rules.add(Rule("halt", "It stops the machine"))', ["halt"], "None"),
        ("g.py", 'guard.deny(command="halt", reason="no")', ["halt"], "None"),
        ("g.py", 'def f():\n    self.denied.insert(0, "halt")', ["halt"], "def f():\n    None"),
        ("g.js", 'bad.push("halt");', ["halt"], "null;"),
        ("g.py", 'def f():\n    found.append("halt")', [], None),
        ("g.py", 'sys.path.append("lib")', [], None),
        ("g.py", 'BAD.append(os.getenv("MORE"))', [], None),
    ],
)
def test_a_rule_that_a_call_adds_is_a_rule_and_is_dropped(tmp_path, name, source, rules, mutated):
    file = loaded(tmp_path, name, source)
    assert [rule.text for rule in file.rules] == rules
    assert [mutant.source.decode() for mutant in mutants_of(file)] == [mutated] * len(rules)


@pytest.mark.parametrize(("start", "end"), [("", "\n"), ("\ufeff", "\r\n")])
def test_each_line_of_a_text_file_is_a_rule_and_is_dropped(tmp_path, start, end):
    lines = ["halt", "# why", "", "(a|b)x{1,2}  # why", "mkfs,high"]
    file = loaded(tmp_path, "deny.txt", start + end.join(lines))
    rules = [(rule.text, rule.node.line) for rule in file.rules]
    assert rules == [("halt", 1), ("(a|b)x{1,2}", 4), ("mkfs,high", 5), ("mkfs", 5), ("high", 5)]
    mutants = list(mutants_of(file))
    assert [mutant.line for mutant in mutants] == [1, 4, 5, 4, 4]
    assert mutants[0].source.decode() == start + end.join(lines[1:])


def test_the_score_says_what_it_left_out():
    report = MutationReport(caught=2, total=2, left_out=LeftOutOfScore(files=["a.bin"], rules=["g.py:3"], mutants=2))
    text = render_mutation(report, "text")
    assert "2 of 2 mutants (100.0%), leaving out 1 file, 1 rule, 2 unsafe mutants" in text
    assert "g.py:3" in text
