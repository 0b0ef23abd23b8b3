"""Which commands are known to do nothing but start Python."""

import pytest

from govbench.guards.agents.hook_command import UnsureError, launch_of, python_program


@pytest.fixture
def program_of(tmp_path):
    first_lines = {
        "plain": "#!/usr/bin/env python3",
        "flagged": "#!/opt/bin/python3.12 -u",
        "inline.py": "#!/usr/bin/env -S uv run --script",
        "shell": "#!/bin/sh",
    }
    for name, line in first_lines.items():
        (tmp_path / name).write_text(f"{line}\n")
        (tmp_path / name).chmod(0o755)
    environment = {"DIR": str(tmp_path), "HOME": str(tmp_path), "PATH": str(tmp_path)}

    def program_of(command):
        argv = ["/bin/sh", "-c", command]
        program = python_program(argv, launch_of(argv, str(tmp_path), environment))
        return program and program.replace(str(tmp_path), "DIR")

    return program_of


@pytest.mark.parametrize(
    ("command", "program"),
    [
        ('python3 "$DIR"/x.py', "DIR/x.py"),
        ('python "${DIR}/a b.py" --strict', "DIR/a b.py"),
        ('python3 "${UNSET:-.}"/x.py', "./x.py"),
        ('/usr/bin/python3 "$(git rev-parse --show-toplevel)/x.py"', "DIR/x.py"),
        ("$DIR/.venv/bin/python -uB -X utf8 x.py", "x.py"),
        ('cd "$DIR" && PYTHONPATH=src exec python3 -m hooks.guard', "-m"),
        ("env LEVEL=2 python3 -c 'import x; x.main($1) | 2'", "-c"),
        ("$DIR/plain", "DIR/plain"),
        ("~/flagged", "DIR/flagged"),
        ("plain check", "plain"),
        ("./inline.py", "./inline.py"),
        ("uv run --no-project --with pyyaml x.py", "x.py"),
        ("uv run python -m guard", "-m"),
        ("./shell", None),
        ("node x.js", None),
        ("jq -e .ok || exit 2", None),
    ],
)
def test_the_usual_ways_to_start_python_are_known(program_of, command, program):
    assert program_of(command) == program


@pytest.mark.parametrize(
    "command",
    [
        "python3 x.py || exit 2",
        "python3 x.py; exit 0",
        "python3 x.py\npython3 y.py",
        "jq .tool_input | python3 x.py",
        "python3 x.py 2>/dev/null",
        "python3 x.py &",
        'python3 x.py "$(cat)"',
        "python3 x.py `date`",
        "python3 x.py $$",
        "python3 *.py",
        "python3 -I x.py",
        "python3 -",
        "timeout 5 python3 x.py",
        "uv run --env-file .env x.py",
        "./shell x.py",
    ],
)
def test_a_command_that_may_do_more_is_not_forked(program_of, command):
    with pytest.raises(UnsureError):
        program_of(command)
