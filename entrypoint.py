"""Starts the action. The one argument is the interpreter that guards run in."""

import sys

from govbench.cli.action import main

if __name__ == "__main__":
    sys.exit(main(sys.argv[1] if len(sys.argv) > 1 else None))
