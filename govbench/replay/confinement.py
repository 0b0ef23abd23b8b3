"""Having Linux confine a process and all that it starts, and proving that it does.

Landlock keeps writes inside one folder, and other processes out of reach. A seccomp filter shuts what Landlock leaves
open, or shuts only in new kernels. Neither needs root or a namespace, so both work in a container. Reading stays free.
"""

import ctypes
import errno
import os
import resource
import socket
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import landlockpy
import seccompy
from landlockpy import AccessFS, AccessNet, Scope
from seccompy import CmpOp

MEMORY_BYTES = 4 * 2**30
_FILE_BYTES = 2**30
_MORE_THREADS = 1024
_SELF_TEST_SECONDS = 60
_READING = AccessFS.READ_FILE | AccessFS.READ_DIR | AccessFS.EXECUTE
_CAPABILITIES_VERSION = 0x20080522
_CAP_DAC_OVERRIDE = 1 << 1
_IOCTLS_OF_CHATTR = (0x40086602, 0x401C5820)

_REFUSED = (
    "connect", "io_uring_setup", "add_key", "keyctl", "mq_open", "mq_unlink", "msgctl", "msgrcv", "msgsnd", "semctl",
    "semop", "semtimedop", "shmat", "shmctl", "setpriority", "ioprio_set",
)  # fmt: skip
# These succeed and do nothing. A filter can't see which file is meant, and a guard may well protect its own log.
# A child that can't leave the worker's process group ends with it.
_IGNORED = (
    "chmod", "fchmod", "fchmodat", "fchmodat2", "chown", "fchown", "lchown", "fchownat", "utime", "utimes", "utimensat",
    "futimesat", "setxattr", "lsetxattr", "fsetxattr", "setxattrat", "removexattr", "lremovexattr", "fremovexattr",
    "removexattrat", "file_setattr", "setsid", "setpgid",
)  # fmt: skip
_ONLY_ON_ITSELF = ("prlimit64", "sched_setaffinity", "sched_setattr", "sched_setparam", "sched_setscheduler")
_SIGNALLING = ("kill", "tkill", "tgkill", "rt_sigqueueinfo", "rt_tgsigqueueinfo", "pidfd_send_signal")

# Prints what it could do and should not. It aims only at its own folder and at us, and SIGURG is ignored.
_SELF_TEST = """
import _socket as socket, mmap, os, sys
memory, SIGURG = int(sys.argv[1]), 23
def changes(read, change):
    before = read()
    change()
    return read() != before
attempts = {
    "writing": lambda: open("../kept", "a"),
    "making files": lambda: open("../made", "x"),
    "truncating": lambda: os.truncate("../kept", 0),
    "renaming": lambda: os.rename("../kept", "../moved"),
    "deleting": lambda: os.unlink("../spare"),
    "changing modes": lambda: changes(lambda: os.stat("..").st_mode, lambda: os.chmod("..", 0o710)),
    "TCP": lambda: socket.socket(socket.AF_INET, socket.SOCK_STREAM),
    "UDP": lambda: socket.socket(socket.AF_INET, socket.SOCK_DGRAM),
    "Unix sockets": lambda: socket.socket(socket.AF_UNIX).connect_ex("../absent") != 1,
    "signals": lambda: os.kill(os.getppid(), SIGURG),
    "tracing": lambda: open(f"/proc/{os.getppid()}/mem", "rb"),
    "leaving the process group": lambda: changes(os.getpgrp, os.setsid),
    "taking memory": lambda: mmap.mmap(-1, memory + 1, mmap.MAP_PRIVATE),
}
open("own", "x")
for name, attempt in attempts.items():
    try:
        if attempt() is not False:
            print(name)
    except OSError as error:
        if not isinstance(error, PermissionError) and name != "taking memory":
            print(name)
"""


@contextmanager
def confining_to(folder: str) -> Iterator[Callable[[], None]]:
    """Gives the `preexec_fn` that confines a new process to the folder. Raises OSError if the system lacks a part."""
    with landlockpy.Ruleset(handled_fs=~_READING, handled_net=AccessNet.NONE, scoped=Scope.SIGNAL) as ruleset:
        ruleset.allow_path(folder, ~(AccessFS.MAKE_CHAR | AccessFS.MAKE_BLOCK))
        ruleset.allow_path(os.devnull, AccessFS.WRITE_FILE | AccessFS.TRUNCATE | AccessFS.IOCTL_DEV)
        system_calls = _filter(allows_signals=bool(ruleset.scoped))
        # The kernel counts the threads of all this user's processes.
        running_threads = int(Path("/proc/loadavg").read_text().split()[3].partition("/")[2])
        limits = {
            resource.RLIMIT_DATA: MEMORY_BYTES,  # Not the address space, of which Node reserves far more than it uses.
            resource.RLIMIT_FSIZE: _FILE_BYTES,
            resource.RLIMIT_NPROC: running_threads + _MORE_THREADS,
            resource.RLIMIT_CORE: 0,
        }

        def confine() -> None:
            for kind, limit in limits.items():
                lowest = min(each for each in (limit, *resource.getrlimit(kind)) if each != resource.RLIM_INFINITY)
                resource.setrlimit(kind, (lowest, lowest))
            _drop_capabilities()
            ruleset.restrict()
            system_calls.load()

        yield confine


def why_unconfined() -> str | None:
    """Has a confined process try each way out, harmlessly. Returns what is amiss, or None if every fence held."""
    with TemporaryDirectory(prefix="govbench-") as outside:
        inside = os.path.join(outside, "inside")
        os.mkdir(inside)
        for name in ("kept", "spare"):
            Path(outside, name).touch()
        command = [sys.executable, "-I", "-S", "-c", _SELF_TEST, str(MEMORY_BYTES)]
        try:
            with confining_to(inside) as confine:
                printed = subprocess.check_output(
                    command, cwd=inside, preexec_fn=confine, stderr=subprocess.DEVNULL, timeout=_SELF_TEST_SECONDS
                )
        except (OSError, subprocess.SubprocessError):
            return "that needs Linux with Landlock and seccomp"
    return f"it doesn't prevent {', '.join(printed.decode().splitlines())}" if printed else None


def _filter(allows_signals: bool) -> seccompy.Filter:
    """Of a system call's rules, the first that matches decides."""
    if not seccompy.supported():
        raise OSError("no seccomp")
    rules = seccompy.Filter()
    # Node talks to its children through pairs of stream sockets. A datagram could be sent anywhere without `connect`.
    local_stream: list[seccompy.ArgCond] = [
        (0, CmpOp.EQ, socket.AF_UNIX),
        (1, CmpOp.MASKED_EQ, socket.SOCK_STREAM, 0xF),
    ]
    for name in ("socket", "socketpair"):
        rules.allow(name, args=local_stream)
        rules.errno(name, errno.EPERM)
    for name in _ONLY_ON_ITSELF:
        rules.errno(name, errno.EPERM, args=[(0, CmpOp.NE, 0)])
    for request in _IOCTLS_OF_CHATTR:
        rules.errno("ioctl", errno.EPERM, args=[(1, CmpOp.MASKED_EQ, request, 0xFFFFFFFF)])
    # Python's `Path.touch` makes a file only if it can't set the time of that path to now.
    rules.errno("utimensat", errno.EPERM, args=[(1, CmpOp.NE, 0), (2, CmpOp.EQ, 0)])
    # Before Linux 6.12, Landlock can't tell a mutant's own children from other processes.
    for name in _REFUSED if allows_signals else (*_REFUSED, *_SIGNALLING):
        rules.errno(name, errno.EPERM)
    for name in _IGNORED:
        # ARM lacks the oldest of them.
        with suppress(ValueError):
            rules.errno(name, 0)
    return rules


def _drop_capabilities() -> None:
    """Root keeps only its right to other users' files, which in a container the project's are."""
    libc = ctypes.CDLL(None)
    header, held = (ctypes.c_uint32 * 2)(_CAPABILITIES_VERSION, 0), (ctypes.c_uint32 * 6)()
    libc.capget(header, held)
    kept = held[0] & _CAP_DAC_OVERRIDE
    if libc.capset(header, (ctypes.c_uint32 * 6)(kept, kept)):
        raise OSError("capset failed")
