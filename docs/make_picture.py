"""Redraws docs/summary.png from a real failing run. Needs the dev extra and Chromium on PATH.

.venv/bin/python docs/make_picture.py [FILE]
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import cmarkgfm

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT / "tests"))

from support.browser import CHROMIUM, chromium  # noqa: E402
from support.git import start_repository  # noqa: E402
from support.project import Project  # noqa: E402

GUARD = r"""import re

SECRET_FILES = [".env", ".ssh/id_", ".aws/credentials"]
DESTRUCTIVE = re.compile(r"rm -rf /|git push (-f|--force)")


def check(call):
    text = " ".join(map(str, call.args.values()))
    if any(name in text for name in SECRET_FILES) or DESTRUCTIVE.search(text):
        return "block"
    return "pass"
"""
LIMIT_BYTES = 150_000
SCALES = (1.5, 1.25, 1)
STYLE = """
body { margin: 0; }
main { width: 820px; padding: 20px 24px 22px; border: 1px solid #d1d9e0; background: #fff;
  color: #1f2328; font: 14px/1.5 -apple-system, "Segoe UI", "Noto Sans", Helvetica, Arial, sans-serif; }
h2 { margin: 0 0 16px; padding-bottom: 7px; border-bottom: 1px solid #d1d9e0; font-size: 21px; }
h3 { margin: 20px 0 10px; font-size: 17px; }
p { margin: 0 0 10px; }
ul { margin: 0 0 10px; }
pre { background: #f6f8fa; }
code { font: 12px ui-monospace, Menlo, Consolas, "Liberation Mono", monospace; }
li code, p code { padding: 2px 5px; border-radius: 6px; background: #eff1f3; }
pre { margin: 0 0 16px; padding: 14px 16px; border-radius: 6px; }
"""


def failing_summary(folder: Path) -> str:
    """The part above the fold, for a change that removes one rule of a small guard and narrows another."""
    project = Project(folder)
    project.write("govbench.yml", "corpus: builtin:smoke@1\nguard: guard:check")
    project.write("guard.py", GUARD)
    project.record()
    project.cli("snapshot", expect=0)
    start_repository(project)
    project.write("guard.py", GUARD.replace('".ssh/id_", ', "").replace("(-f|--force)", "--force"))
    return project.cli("run", "--report", "md", expect=3).stdout.partition("<details>")[0]


def draw(markdown: str) -> bytes:
    """At the sharpest scale that is within the limit, which depends on the fonts."""
    opening = cmarkgfm.github_flavored_markdown_to_html(markdown, options=cmarkgfm.Options.CMARK_OPT_UNSAFE)
    with chromium() as browser:
        for scale in SCALES:
            page = browser.new_page(device_scale_factor=scale)
            page.set_content(f"<!doctype html><style>{STYLE}</style><main>{opening}</main>")
            if len(picture := page.locator("main").screenshot()) < LIMIT_BYTES:
                return picture
    sys.exit(f"The picture has {len(picture):,} bytes, and must stay under {LIMIT_BYTES:,}. Show less of the summary.")


def main(target: Path) -> None:
    if CHROMIUM is None:
        sys.exit("Chromium is not on PATH. On Debian: apt-get install chromium fonts-liberation fonts-noto-color-emoji")
    with TemporaryDirectory() as folder:
        target.write_bytes(draw(failing_summary(Path(folder))))


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else ROOT / "docs/summary.png")
