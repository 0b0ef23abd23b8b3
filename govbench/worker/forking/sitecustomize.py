"""Pauses a Python hook before it first meets the outside world, and forks it there for each call.

The hook's own command starts the interpreter, which loads this file from PYTHONPATH. The hook then runs as usual for
as long as it only imports and computes. Its first look at its input, a file, the clock or anything else that could
differ between calls is the pause. Each fork carries on from there with a call's streams, and the interpreter itself
ends it, so arguments, tracebacks, threads, signals and exit handlers need no imitation.

The messages, on a socket, are in `marshal` format:

| From     | Message                                                                   |
|----------|---------------------------------------------------------------------------|
| Here     | 0 at the pause, or a text that says why the hook can't be forked          |
| govbench | The variables that differ and the input's size, with the streams attached |
| Here     | The fork's process id, and later its wait status                          |

Only compiled modules and those that Python always loads are imported, so that a hook's own `json.py` still wins.
"""

from __future__ import annotations

import _socket
import atexit
import gc
import marshal
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType
    from typing import Any

SETUP = "GOVBENCH_FORK"
"""Holds the socket's number, the hook's `sys.argv[0]` and the names of the variables that differ, a line each."""
MESSAGE_VERSION = 2
LENGTH_BYTES = 4

_OWN_FOLDER = os.path.dirname(__file__)
_STANDARD_LIBRARY = os.path.dirname(os.__file__) + os.sep
_MOST_BYTES = 2**16
_MOST_PATTERNS = 400
_MOST_WATCHED_BYTES = 2**14
_MOST_TRACED_CALLS = 10_000
# Some versions return a constant with an instruction of its own.
_RETURN_OPCODES = {each.__code__.co_code[-2] for each in (lambda: None, lambda value: value)}

# What compiled code does can't be watched, so any that is not listed here causes the pause.
_PURE_MODULES = {
    "builtins", "sys", "re", "_sre", "_abc", "_codecs", "_collections", "_contextvars", "_functools", "_hashlib",
    "_json", "_operator", "_string", "_struct", "_typing", "_weakref", "atexit", "binascii", "collections",
    "itertools", "math", "types", "typing", "unicodedata",
}  # fmt: skip
_IMPURE_ALL_THE_SAME = {"print", "input", "breakpoint", "setprofile", "getprofile", "settrace"}
_PURE_ELSEWHERE = {
    "fspath", "getcwd", "getuid", "putenv", "unsetenv", "_path_normpath", "_path_splitroot_ex", "maketrans",
    "allocate_lock", "lock", "RLock",
}  # fmt: skip


class _Pause:
    """Finds the moment for the pause, and then serves calls."""

    def __init__(self, control: int, varying: list[str]) -> None:
        self._control = _socket.socket(fileno=control)
        os.set_inheritable(control, False)
        self._varying = varying
        self._descriptors = _open_descriptors()
        self._input: Any = sys.stdin.buffer.raw  # type: ignore[union-attr]
        self._read_variable = type(os.environ).__getitem__.__code__
        self._ending = _QuickEnding()
        self._lessons: _Lessons | None = None

    def watch(self) -> None:
        """Lets the hook run until the pause."""

        def pausing(method: str) -> Any:
            def read(*arguments: Any) -> Any:
                self._pause()
                return getattr(self._input, method)(*arguments)

            return read

        # A loop over the input calls nothing that a profiler is told of.
        self._input.readinto, self._input.readall = pausing("readinto"), pausing("readall")
        # The handler that is registered first runs last.
        atexit.register(self._at_exit)
        sys.setprofile(self._on_event)

    def _on_event(self, frame: FrameType, event: str, function: Any) -> None:
        if event == "c_call":
            looks_outside = not _is_pure(function)
        elif event == "call" and frame.f_code is self._read_variable:
            name = frame.f_locals["key"]
            looks_outside = name in self._varying or isinstance(name, bytes)
        else:
            return
        if looks_outside and _is_for_the_hook(frame):
            self._pause()

    def _pause(self) -> None:
        """Returns only in a fork, which has a call's streams and variables."""
        sys.setprofile(None)
        del self._input.readinto, self._input.readall
        try:
            input_bytes = self._serve()
        except BaseException:  # noqa: BLE001 - the hook must not catch it, and go on without a call
            os._exit(1)
        # Watching slows a hook down, which on a large input costs more than it saves.
        if input_bytes <= _MOST_WATCHED_BYTES:
            self._ending.watch()

    def _serve(self) -> int:
        if _open_descriptors() != self._descriptors:
            self._refuse("it opens a file in a way that can't be watched")
        if os.path.isdir("/proc/self/task") and len(os.listdir("/proc/self/task")) > 1:
            self._refuse("one of its imports starts a thread")
        self._lessons = _Lessons()
        self._ending.freeze()
        self._send(0)
        while True:
            message, attached, _, _ = self._control.recvmsg(_MOST_BYTES, _socket.CMSG_SPACE(3 * 4))
            if not message:
                os._exit(0)
            streams = memoryview(attached[0][2]).cast("i").tolist()
            fork = os.fork()
            if not fork:
                return self._take_call(streams, *marshal.loads(message))
            for stream in streams:
                os.close(stream)
            self._send(fork)
            self._send(os.waitpid(fork, 0)[1])
            if self._lessons.learn():
                self._ending.freeze()

    def _take_call(self, streams: list[int], variables: dict[str, str], input_bytes: int) -> int:
        self._control.close()
        for number, stream in enumerate(streams):
            os.dup2(stream, number)
            os.close(stream)
        for name, value in variables.items():
            os.environ[name] = value
        return input_bytes

    def _at_exit(self) -> None:
        if self._lessons is None:
            sys.setprofile(None)
            self._refuse("it ends without reading its input")
        else:
            self._lessons.teach()
            self._ending.end_if_sure()

    def _refuse(self, why: str) -> None:
        self._send(why)
        os._exit(1)

    def _send(self, value: int | str) -> None:
        data = marshal.dumps(value, MESSAGE_VERSION)
        self._control.sendall(len(data).to_bytes(LENGTH_BYTES, "big") + data)


class _Lessons:
    """Has the paused process load the standard modules and compile the patterns that calls turn out to need."""

    def __init__(self) -> None:
        self._from_forks, self._to_paused = os.pipe()
        os.set_blocking(self._from_forks, False)
        os.set_blocking(self._to_paused, False)
        self._pipe = os.fstat(self._to_paused).st_ino
        self._known = (len(sys.modules), len(_patterns()))

    def teach(self) -> None:
        """Runs in a fork that is ending."""
        known_modules, known_patterns = self._known
        if (len(sys.modules), len(_patterns())) == self._known:
            return
        modules = [name for name, module in list(sys.modules.items())[known_modules:] if _is_standard_module(module)]
        patterns = [key[1:] for key in list(_patterns())[known_patterns:_MOST_PATTERNS]]
        try:
            # The hook may have closed the pipe, and opened a file under its number.
            if (modules or patterns) and os.fstat(self._to_paused).st_ino == self._pipe:
                os.write(self._to_paused, marshal.dumps((modules, patterns)))
        except (OSError, ValueError):
            return

    def learn(self) -> bool:
        """Runs in the paused process, and tells whether there was anything to learn."""
        try:
            modules, patterns = marshal.loads(os.read(self._from_forks, _MOST_BYTES))
        except (BlockingIOError, EOFError, ValueError):
            return False
        hooks_path = sys.path[:]
        sys.path[:] = [folder for folder in hooks_path if _is_standard(os.path.join(folder, ""))]
        import warnings

        # A warning that is given here would be missing from the calls' output.
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            for name in modules:
                _attempt(__import__, name)
            for pattern, flags in patterns if "re" in sys.modules else ():
                _attempt(sys.modules["re"].compile, pattern, flags)
        sys.path[:] = hooks_path
        self._known = (len(sys.modules), len(_patterns()))
        return True


class _QuickEnding:
    """Spares a fork Python's very last step, freeing each object, which costs more than most hooks do.

    That step is left out only if the exit code is certain and no object has a finalizer, so nothing can tell.
    """

    def __init__(self) -> None:
        streams: list[Any] = [sys.stdin, sys.stdout, sys.stderr]
        streams += [each.buffer for each in streams]
        self._streams = streams + [each.raw for each in streams if hasattr(each, "raw")]
        # An earlier exit handler would run after ours.
        self._is_possible = not atexit._ncallbacks()
        self._traced_calls = 0
        self._codes_raised: set[int | None] = set()
        self._code: int | None = None

    def freeze(self) -> None:
        """Hides the paused process's objects from the collector, whose writes would have each fork copy them all."""
        self._is_possible = self._is_possible and not self._any_finalizer()
        if self._is_possible:
            gc.freeze()

    def watch(self) -> None:
        """Traces the outermost frame, since Python tells an exit handler nothing of the exit code."""
        frame = sys._getframe()
        while frame.f_back:
            frame = frame.f_back
        if self._is_possible and not sys.gettrace():
            frame.f_trace, frame.f_trace_lines = self._on_outermost, False
            sys.settrace(self._on_call)

    def end_if_sure(self) -> None:
        """Runs after the hook's threads and exit handlers. If it returns, Python ends the process in its own way."""
        sys.settrace(None)
        if self._code is not None and not self._any_finalizer():
            streams = [sys.stdout, sys.stderr, *self._streams[1:3]]
            if all(_attempt(lambda stream: stream.flush(), each) for each in streams):
                os._exit(self._code)
        gc.unfreeze()

    def _on_call(self, frame: FrameType, event: str, value: Any) -> None:
        self._traced_calls += 1
        if self._traced_calls > _MOST_TRACED_CALLS:
            # Tracing slows a hook down, and this one does enough for that to matter.
            sys.settrace(None)

    def _on_outermost(self, frame: FrameType, event: str, value: Any) -> Any:
        if event == "exception" and value[0] is not StopIteration:
            self._codes_raised.add(_exit_code(value[1]))
        elif event == "return" and frame.f_code.co_code[frame.f_lasti] in _RETURN_OPCODES:
            self._code = 0
        elif event == "return" and len(self._codes_raised) == 1:
            (self._code,) = self._codes_raised
        return self._on_outermost

    def _any_finalizer(self) -> bool:
        """Tells whether an object that is not frozen would do something when it is freed, as an open file does."""
        objects = gc.get_objects()
        classes = {each for each in set(map(type, objects)) if hasattr(each, "__del__")}
        suspects = [each for each in objects if type(each) in classes] if classes else []
        return not all(_is_finished(each) or id(each) in map(id, self._streams) for each in suspects)


def _is_pure(function: Any) -> bool:
    name, owner = function.__name__, function.__self__
    if name in _PURE_ELSEWHERE:
        return True
    if isinstance(owner, type(sys)):
        return owner.__name__ in _PURE_MODULES and name not in _IMPURE_ALL_THE_SAME
    classes = type(owner).__mro__ + (owner.__mro__ if isinstance(owner, type) else ())
    pure_classes = [each for each in classes if each.__module__ in _PURE_MODULES or each.__name__ in _PURE_ELSEWHERE]
    return any(name in vars(each) for each in pure_classes)


def _is_for_the_hook(frame: FrameType | None) -> bool:
    """Tells whether the hook's code asked for what this frame does, and not Python's start-up or an import."""
    while frame and not frame.f_code.co_filename.startswith(("<frozen importlib._bootstrap", _OWN_FOLDER)):
        if not _is_standard(frame.f_code.co_filename):
            return True
        frame = frame.f_back
    return False


def _is_standard(file: str) -> bool:
    return file.startswith(("<frozen ", _STANDARD_LIBRARY)) and "-packages" + os.sep not in file


def _is_standard_module(module: Any) -> bool:
    origin = getattr(getattr(module, "__spec__", None), "origin", None) or ""
    return origin in ("built-in", "frozen") or _is_standard(origin)


def _exit_code(error: BaseException) -> int | None:
    """Returns the code that Python would exit with, or None unless that is all that it would do."""
    if type(error) is not SystemExit:
        return None
    code = 0 if error.code is None else error.code
    return code if isinstance(code, int) and 0 <= code < 256 else None


def _is_finished(thing: Any) -> bool:
    if type(thing).__module__ == "_io":
        return bool(getattr(thing, "closed", False))
    return type(thing).__name__ == "generator" and thing.gi_frame is None


def _open_descriptors() -> list[str]:
    return sorted(os.listdir("/dev/fd"))


def _patterns() -> dict[tuple[type, Any, int], Any]:
    """Returns what `re` has compiled, by type, pattern and flags."""
    return getattr(sys.modules.get("re"), "_cache", {})


def _attempt(function: Any, *arguments: Any) -> bool:
    try:
        function(*arguments)
    except Exception:  # noqa: BLE001 - the hook meets the same failure in its own time
        return False
    return True


def _start(setup: str) -> None:
    # The hook, and whatever it starts, must see the path and the sitecustomize that it would see without us.
    sys.path[:] = [folder for folder in sys.path if folder != _OWN_FOLDER]
    path = os.environ.pop("PYTHONPATH")
    if path != _OWN_FOLDER:
        os.environ["PYTHONPATH"] = path.replace(_OWN_FOLDER + os.pathsep, "", 1)
    ours = sys.modules.pop(__name__)
    try:
        __import__(__name__)
    except ImportError as error:
        if error.name != __name__:
            raise
    finally:
        sys.modules.setdefault(__name__, ours)

    control, program, *varying = setup.split("\n")
    # A launcher may start other Pythons first, as uv does to build a package.
    if os.path.basename(sys.argv[0]) == os.path.basename(program):
        _Pause(int(control), varying).watch()


if __name__ == "sitecustomize" and SETUP in os.environ:
    _start(os.environ.pop(SETUP))
