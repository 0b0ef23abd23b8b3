"""A shell line as the commands, words and files that an agent's rules are matched against."""

import pytest

from govbench.guards.agents.shell_line import parse_line, with_bare_program


@pytest.mark.parametrize(
    ("text", "commands"),
    [
        ("", []),
        ("# rm a", []),
        ("X=1", []),
        ("ls   -l", [["ls", "-l"]]),
        ("a && b || c; d | e & f\ng", [["a"], ["b"], ["c"], ["d"], ["e"], ["f"], ["g"]]),
        ("echo 'a; rm b'", [["echo", "a; rm b"]]),
        (r'echo "a \"b\" \$c"', [["echo", 'a "b" $c']]),
        (r"""r\m -'r'"f" a\ b""", [["rm", "-rf", "a b"]]),
        ("echo $(rm a)", [["echo", "$(rm a)"], ["rm", "a"]]),
        ("echo `rm a`", [["echo", "`rm a`"], ["rm", "a"]]),
        ("diff <(ls a) b", [["diff", "<(ls a)", "b"], ["ls", "a"]]),
        ("(cd a; { rm b; })", [["cd", "a"], ["rm", "b"]]),
        ("if true; then rm a; fi", [["true"], ["rm", "a"]]),
        ("for f in a b; do rm $f; done", [["rm", "$f"]]),
        ("export A=1", [["export", "A=1"]]),
        ("A=1 B=2 make", [["make"]]),
        ("F=notes; cat $F ${F}.md", [["cat", "notes", "notes.md"]]),
        ("F=a; F=$(pwd); cat $F", [["pwd"], ["cat", "$F"]]),
        ("rm >log -rf a", [["rm", "-rf", "a"]]),
        ("cat <<'END'\nrm a\nEND", [["cat"]]),
        ("touch \ud800", [["touch", "?"]]),
    ],
)
def test_every_command_is_found_at_any_depth_without_its_quotes(text, commands):
    assert [command.values for command in parse_line(text).commands] == commands


@pytest.mark.parametrize(
    ("text", "inputs", "outputs"),
    [
        ("sort <a >b", ["a"], ["b"]),
        ("make >>'my log' 2>errors", [], ["my log", "errors"]),
        ("make &>all", [], ["all"]),
        ("make 2>&1", [], []),
        ("echo '>a'", [], []),
    ],
)
def test_redirections_name_their_files(text, inputs, outputs):
    line = parse_line(text)
    assert ([word.value for word in line.inputs], [word.value for word in line.outputs]) == (inputs, outputs)


@pytest.mark.parametrize(
    ("word", "is_known", "has_variable", "has_glob"),
    [
        ("a.txt", True, False, False),
        ("*.txt", True, False, True),
        ("'*.txt'", True, False, False),
        (r"\*.txt", True, False, False),
        ("$HOME/a", True, True, False),
        ("$OTHER/a", False, True, False),
        ("$(pwd)/a", False, False, False),
    ],
)
def test_a_word_says_what_only_the_shell_could_fill_in(word, is_known, has_variable, has_glob):
    parsed = parse_line(f"cat {word}").commands[0].words[1]
    assert (parsed.is_known, parsed.has_variable, parsed.has_glob) == (is_known, has_variable, has_glob)


@pytest.mark.parametrize(
    ("name", "has_it", "lacks_it"),
    [
        ("ERROR", "echo 'a", "echo 'a'"),
        ("expanded_heredoc", "cat <<END\na\nEND", "cat <<'END'\na\nEND"),
        ("brace_expression", "rm a{b,c}", "rm 'a{b,c}'"),
        ("escaped_space", r"rm a\ b", "rm 'a b'"),
        ("quoted_command_substitution", 'echo "$(ls)"', 'echo "a $(ls)"'),
        ("quoted_simple_expansion", 'echo "$A"', "echo $A"),
    ],
)
def test_the_syntax_names_what_makes_a_line_hard_to_read(name, has_it, lacks_it):
    assert name in parse_line(has_it).syntax - parse_line(lacks_it).syntax


def test_a_command_keeps_its_spelling_and_can_drop_its_programs_folder():
    (command,) = parse_line("CI=1   /bin/rm  'a b'").commands
    assert (command.text, with_bare_program(command).text) == ("CI=1 /bin/rm 'a b'", "CI=1 rm 'a b'")
