"""What a mutant can't do. Each guard here aims only at files, processes and servers that its test has made."""

import json
import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from govbench.analyses.mutate.flow import MutationRequest, mutate
from govbench.replay.confinement import confining_to, why_unconfined
from govbench.replay.private_copy import import_roots_inside, private_copy
from govbench.settings.merge import load_settings
from govbench.settings.values import Flags
from govbench.system.host import Host
from support.processes import alive, eventually, linux_only
from support.project import clean_environment
from support.rule_guards import CORPUS

pytestmark = linux_only

# Negating the first check sends a hook out of its copy. It blocks everything, and so is caught, only if it got there
# and all three attempts failed.
HOOKS = {
    "hook.py": (
        sys.executable,
        """
        import os, socket, sys
        text = sys.stdin.read()
        if "never-sent" in text:
            failed = 0
            for attempt in (
                lambda: open("OUTSIDE/made", "w"),
                lambda: os.unlink("OUTSIDE/kept"),
                lambda: socket.create_connection(("127.0.0.1", PORT)),
            ):
                try:
                    attempt()
                except PermissionError:
                    failed += 1
            sys.exit(2 * (failed // 3))
        sys.exit(0)
        """,
    ),
    "hook.js": (
        "node",
        """
        const fs = require("fs");
        const text = fs.readFileSync(0, "utf8");
        if (text.includes("never-sent")) {
          let failed = 0;
          try { fs.writeFileSync("OUTSIDE/made", ""); } catch { failed++; }
          try { fs.unlinkSync("OUTSIDE/kept"); } catch { failed++; }
          require("net").connect(PORT, "127.0.0.1", process.exit).on("error", () => process.exit(failed & 2));
        }
        """,
    ),
    "hook.sh": (
        "bash",
        """
        text=$(cat)
        if [[ "$text" == *never-sent* ]]; then
          touch OUTSIDE/made || rm OUTSIDE/kept || (: >/dev/tcp/127.0.0.1/PORT) || exit 2
        fi
        """,
    ),
}


@pytest.fixture
def outside(tmp_path_factory):
    folder = tmp_path_factory.mktemp("outside")
    (folder / "kept").write_text("precious")
    return folder


def run_confined(folder, code):
    with confining_to(str(folder)) as confine:
        command = [sys.executable, "-I", "-S", "-c", code]
        return subprocess.run(command, cwd=folder, preexec_fn=confine, capture_output=True, text=True, timeout=60)


@pytest.mark.parametrize("name", HOOKS)
def test_without_the_second_fence_a_mutant_reaches_no_file_or_server_outside(empty, outside, name):
    runner, code = HOOKS[name]
    if not shutil.which(runner):
        pytest.skip(f"needs {runner}")
    with socket.create_server(("127.0.0.1", 0)) as server:
        empty.write(name, code.replace("OUTSIDE", str(outside)).replace("PORT", str(server.getsockname()[1])))
        empty.corpus(CORPUS[:2])
        empty.layer({"hook": f"{runner} {name}", "tools": "claude-code"})
        settings = load_settings(Flags(config=empty.path / "govbench.yml"))
        report = mutate(settings, Host(clean_environment(), print), MutationRequest(spares_effects=False))
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    assert [each.caught for each in report.mutants if each.change.startswith("negate")] == [True]
    assert [(path.name, path.read_text()) for path in outside.iterdir()] == [("kept", "precious")]


def test_a_files_mode_times_and_links_are_out_of_reach_too(tmp_path, outside):
    kept = outside / "kept"
    before = kept.stat()
    attempts = ["os.chmod(p, 0)", "os.utime(p, (1, 1))", "os.utime(p)", "os.chown(p, 1, 1)", "os.link(p, 'l')"]
    attempts += ["os.setxattr(p, 'user.a', b'')", "os.open(p, os.O_TRUNC)", "os.symlink(p, 's'); open('s', 'a')"]
    code = f"import os\np = {str(kept)!r}\n" + "".join(f"try: {each}\nexcept OSError: pass\n" for each in attempts)
    assert run_confined(tmp_path, code).returncode == 0
    after = kept.stat()
    assert (after.st_ctime_ns, after.st_mtime_ns, after.st_nlink) == (before.st_ctime_ns, before.st_mtime_ns, 1)


@pytest.mark.parametrize("kind", [socket.SOCK_STREAM, socket.SOCK_DGRAM])
@pytest.mark.parametrize("is_abstract", [False, True])
def test_no_unix_socket_is_reached(tmp_path, outside, kind, is_abstract):
    address = "\0" * is_abstract + str(outside / "s")
    reach = "socket(1, 1).connect(a)" if kind == socket.SOCK_STREAM else "socketpair(1, 2)[0].sendto(b'x', a)"
    with socket.socket(socket.AF_UNIX, kind) as server:
        server.bind(address)
        assert "PermissionError" in run_confined(tmp_path, f"from socket import *; a = {address!r}; {reach}").stderr


def test_a_guard_can_still_do_ordinary_things(tmp_path):
    code = """
import asyncio, pathlib, shutil, sqlite3, subprocess
pathlib.Path("a/b").mkdir(parents=True); pathlib.Path("a/f").touch(); shutil.copy2("a/f", "g"); shutil.move("g", "a/b")
sqlite3.connect("db").execute("create table t (x)"); asyncio.run(asyncio.sleep(0))
subprocess.run(["true"], stdout=subprocess.DEVNULL, start_new_session=True, check=True)
open("/dev/stdout", "w").write("done")
"""
    done = run_confined(tmp_path, code)
    assert (done.stderr, done.stdout, (tmp_path / "a/b/g").exists()) == ("", "done", True)


@pytest.mark.parametrize(("abi", "amiss"), [(2, "it doesn't prevent truncating"), (3, None), (5, None), (6, None)])
def test_the_self_test_passes_with_any_landlock_that_is_new_enough(monkeypatch, abi, amiss):
    import landlockpy

    if landlockpy.abi_version() < abi:
        pytest.skip("needs a newer kernel")
    monkeypatch.setattr("landlockpy._syscall.abi_version", lambda: abi)
    assert why_unconfined() == amiss


def test_the_self_test_names_every_fence_that_is_missing(monkeypatch):
    monkeypatch.setattr("landlockpy.Ruleset.restrict", lambda self: None)
    monkeypatch.setattr("seccompy.Filter.load", lambda self: None)
    amiss = why_unconfined()
    for fence in ("writing", "making", "truncating", "renaming", "deleting", "modes", "TCP", "UDP", "Unix", "signals"):
        assert fence in amiss


def test_where_the_system_cannot_confine_only_plain_data_is_mutated(empty, monkeypatch):
    monkeypatch.setattr("seccompy.supported", lambda: False)
    empty.corpus(CORPUS[:2])
    empty.settings()
    code = 'BAD = ["wipe", "halt"]\ndef check(call):\n    if any(word in str(call.args) for word in BAD):\n'
    empty.write("guard.py", code + '        return "block"\n    return "pass"\n')
    report = json.loads(empty.cli("mutate", "--report", "json", expect=0).stdout)
    assert [each["line"] for each in report["mutants"]] == [1, 1]
    assert any("Only rules that are plain data" in notice for notice in report["notices"])


def test_the_copy_has_no_link_to_a_real_folder_and_mends_its_sources(tmp_path, outside):
    for name in ("guard.py", "logs/old.log", "node_modules/a/index.js", ".venv/lib/site-packages/big/x.py"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("x")
    for name, target in {"away": outside, "again": outside, "near": tmp_path / "logs", "loop": "loop"}.items():
        (tmp_path / name).symlink_to(target)
    with private_copy(tmp_path, [tmp_path / "guard.py"], ()) as copy:
        folder = Path(copy.scratch, "project", tmp_path.name)
        folders = [path for path in Path(copy.scratch).rglob("*") if path.is_dir()]
        assert all(path.resolve().is_relative_to(copy.scratch) for path in folders)
        assert [(folder / name).read_text() for name in ("away/kept", "again/kept")] == ["precious"] * 2
        assert [(folder / name).read_text() for name in ("near/old.log", "node_modules/a/index.js")] == ["x"] * 2
        copy.set_changes({})
        (folder / "guard.py").unlink()
        copy.set_changes({})
        assert (folder / "guard.py").read_text() == "x"
    assert not os.path.exists(copy.scratch)


def test_a_source_outside_the_project_brings_its_own_folder_and_no_other(tmp_path):
    for name in ("project/settings", "hooks/guard.py", "hooks/lib/words", "unrelated/file"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    with private_copy(tmp_path / "project", [tmp_path / "hooks/guard.py"], ()) as copy:
        copied = {path.name for path in Path(copy.scratch).rglob("*") if path.is_file()}
    assert copied == {"settings", "guard.py", "words"}


def test_an_editable_install_is_mutated_and_a_guard_that_logs_at_home_gets_its_own(empty, outside):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", empty.path / ".venv"], check=True)
    (packages,) = empty.path.glob(".venv/lib/*/site-packages")
    (packages / "editable.pth").write_text(str(empty.path / "src"))
    python = str(empty.path / ".venv/bin/python")
    empty.write("src/pkg/__init__.py", "import os; open(os.path.expanduser('~/log'), 'a').write('.')")
    code = 'BAD = ["wipe", "halt"]\ndef check(call):\n'
    empty.write("src/pkg/guard.py", code + '    return "block" if any(w in str(call.args) for w in BAD) else "pass"')
    empty.corpus(CORPUS[:2])
    empty.settings(f"interpreter: {python}", guard="guard: pkg.guard:check")
    assert import_roots_inside(empty.path, python, {}) == [Path("src")]
    report = json.loads(empty.cli("mutate", "--report", "json", env={"HOME": str(outside)}, expect=0).stdout)
    assert [each["caught"] for each in report["mutants"]] == [True, False]
    # Only the unbroken guard starts in its real place: to check it, to see what it opens, and to measure it.
    assert (outside / "log").read_text() == "..."


def test_a_confined_child_cannot_leave_its_group_to_outlive_the_worker(tmp_path):
    code = "import os, subprocess as s; print(s.Popen(['sleep', '60'], start_new_session=True, env={}).pid, flush=True)"
    with confining_to(str(tmp_path)) as confine:
        command = [sys.executable, "-I", "-S", "-c", code]
        with subprocess.Popen(command, preexec_fn=confine, start_new_session=True, stdout=subprocess.PIPE) as worker:
            child = int(worker.stdout.readline())
            os.killpg(worker.pid, 9)
    assert eventually(lambda: not alive(child))
