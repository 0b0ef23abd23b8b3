"""Starts a worker. Python runs this file as a script, with the numbers of three pipes as its arguments."""

import gc
import importlib
import os
import sys

PACKAGE = "govbench_worker"
"""What this package is called in a worker, so that it can't clash with a govbench that is installed there."""


def main() -> None:
    """Makes this folder importable as PACKAGE, and serves requests."""
    folder = os.path.dirname(os.path.realpath(__file__))
    # Python puts a script's folder on the import path, where our modules would hide a guard's own.
    sys.path[:] = [entry for entry in sys.path if entry != folder]
    package = type(sys)(PACKAGE)
    package.__path__ = [folder]
    sys.modules[PACKAGE] = package

    descriptors = [int(word) for word in sys.argv[1:]]
    del sys.argv[1:]
    # Our own modules last as long as the process, so the garbage collector need never look at them.
    gc.disable()
    serve = importlib.import_module(f"{PACKAGE}.serve").serve
    gc.freeze()
    gc.enable()
    serve(*descriptors)


if __name__ == "__main__":
    main()
