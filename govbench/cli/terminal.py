"""The process that a command runs in, as the rest of govbench sees it."""

import os
from typing import TYPE_CHECKING

from govbench.console import log

if TYPE_CHECKING:
    from govbench.replay.host import Host


def this_host() -> "Host":
    from govbench.progress import show_progress
    from govbench.replay.host import Host

    return Host(os.environ, log, progress=show_progress)
