"""Prints the packages that an object's classes come from: python identify.py package.module:name.

`init` runs it as a script in the guard's interpreter, to learn which framework an agent belongs to.
"""

import importlib
import os
import runpy
import sys
from contextlib import redirect_stdout
from functools import reduce


def main() -> None:
    """Imports the object, offline, and prints the module of each of its classes. Of a list, the first item counts."""
    offline = runpy.run_path(os.path.join(sys.path[0], "adapters", "frameworks", "offline.py"))
    offline["stop_tracing"]()
    offline["stop_network"](lambda: None)
    sys.path[:1] = sys.argv[2:]
    module, _, name = sys.argv[1].partition(":")
    with redirect_stdout(sys.stderr):
        found: object = reduce(getattr, name.split("."), importlib.import_module(module))
    if isinstance(found, (list, tuple)) and found:
        found = found[0]
    print(*(kind.__module__ for kind in type(found).__mro__))


if __name__ == "__main__":
    main()
