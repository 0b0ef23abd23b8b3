"""The process that a command runs in, as the rest of govbench sees it."""

import os
import sys
from typing import TYPE_CHECKING

from govbench.console import log, show
from govbench.report.formats import render

if TYPE_CHECKING:
    from govbench.replay.host import Host
    from govbench.report.document import Report


def this_host() -> "Host":
    from govbench.progress import show_progress
    from govbench.replay.host import Host

    return Host(os.environ, log, progress=show_progress)


def show_report(report: "Report", format_name: str, all_cases: bool) -> None:
    if format_name != "text":
        show(render(report, format_name, all_cases))
        return
    from govbench.report.text import render_text

    on_terminal, environment = sys.stdout.isatty(), os.environ
    wanted = environment.get("FORCE_COLOR", "") not in ("", "0") or (on_terminal and environment.get("TERM") != "dumb")
    show(render_text(report, all_cases, wanted and not environment.get("NO_COLOR"), short=on_terminal))
