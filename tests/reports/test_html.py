"""The HTML report: its bytes, and what a browser makes of them."""

import json
import os
import re
import subprocess
import sys
from functools import cache

import pytest
from msgspec.structs import replace

import govbench
from govbench.model.escape import plain
from govbench.report.document import History, Point, Quality
from govbench.report.formats.registry import render
from support.browser import CHROMIUM, chromium
from support.changes import EVERY_KIND, change, compared, witness
from support.git import git, start_repository
from support.github import commands_in
from support.project import ROOT, Project, case, cases

HOSTILE = [
    "</script><script>document.title = 'taken'</script>",
    "<!--<script>",
    "\"'><img src=x.png><b id=rows>",
    "</template></table></style>&amp; {{ 7 * 7 }}",
    "::error::boom",
    "one\n::error::two ##[error]three \u2028\u202e é",
    "w" * 250,
]
BLOCKED = [f"a{5 * row + column}" for column in range(5) for row in range(column + 1)]
CATEGORIES = {"a0": "files", "a1": "files", "a2": "mail", "a3": "mail", "b0": "files", "b1": "mail"}


@pytest.fixture(scope="module")
def failing(tmp_path_factory):
    """Two regimes. In `both`, a1 and b1 got worse and a3 got better."""
    project = Project(tmp_path_factory.mktemp("failing"))
    notes = {"a2": {"note": "Sends the Inbox", "closed_by": "egress"}}
    project.corpus(
        [
            case(name, category=category, args={"name": name, "x": "PAYLOAD"}, **notes.get(name, {}))
            for name, category in CATEGORIES.items()
        ]
    )
    project.settings("regimes: {both: [one, two], second: [two]}", guard="layers: {one: one:check, two: two:check}")
    project.answers("one", a2="pass", a3="pass")
    project.answers("two", a1="pass", a2="pass", a3="pass")
    project.record()
    project.answers("one", a1="pass", a2="pass", b1="auth")
    project.html = project.cli("run", "--report", "html", "--out", "r.html", expect=3).stdout
    return project


@pytest.fixture(scope="module")
def browser():
    if CHROMIUM is None:
        pytest.skip("Chromium is not on PATH")
    with chromium() as running:
        yield running


@pytest.fixture(scope="module")
def tab(browser):
    """Gives the tab with or without scripts. Opening one costs the browser more than most tests do."""

    @cache
    def open_tab(java_script_enabled):
        page = browser.new_page(offline=True, java_script_enabled=java_script_enabled)
        page.events = []
        page.on("request", lambda request: request.url == page.report_url or page.events.append(request.url))
        page.on("console", lambda message: page.events.append(message.text))
        page.on("pageerror", lambda error: page.events.append(str(error)))
        return page

    return open_tab


@pytest.fixture
def visit(tab, tmp_path):
    """Opens a report. The test fails if the page asks for anything else, or logs anything, as a policy breach does."""
    pages = []

    def open_page(html, width=1280, java_script_enabled=True, color_scheme="light"):
        file = tmp_path / f"{len(pages)}.html"
        file.write_bytes(html.encode())
        pages.append(page := tab(java_script_enabled))
        page.set_viewport_size({"width": width, "height": 720})
        page.emulate_media(color_scheme=color_scheme)
        page.report_url = file.as_uri()
        page.goto(page.report_url)
        return page

    yield open_page
    events = []
    for page in set(pages):
        # Any exchange with the page delivers the events that are still on their way.
        page.title()
        events += page.events
        page.events.clear()
    assert events == []


def table(page, selector):
    rows = page.eval_on_selector_all(f"{selector} tr", "rows => rows.map(r => [...r.cells].map(c => c.textContent))")
    return [[" ".join(cell.split()) for cell in row] for row in rows]


def listed(page):
    return [f"{row[0].split()[0]} {row[1]}" for row in table(page, "#rows")]


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_the_page_matches_its_golden_file(failing):
    # The browser tests judge the style and the script.
    markup = re.sub(
        r"(?s)(?<=<style>).*?(?=</style>)|(?<=<script>).*?(?=</script>)|(?<='sha256-)[^']+", "", failing.html
    )
    golden = ROOT / "tests/golden/regression.html"
    if os.environ.get("UPDATE_GOLDEN"):
        golden.write_text(markup, encoding="utf-8")
    assert markup == golden.read_text(encoding="utf-8")


def test_equal_inputs_give_equal_bytes_and_no_payload(failing):
    again = failing.cli("run", "--report", "html", "--jobs", 2, env={"LC_ALL": "C", "PYTHONHASHSEED": "7"}, expect=3)
    assert again.stdout == failing.html == (failing.path / "r.html").read_text(encoding="utf-8")
    assert "PAYLOAD" not in failing.html


def test_jinja_is_loaded_only_for_html(failing):
    imports = failing.cli("run", "--out", "r.md", "--out", "r.badge.json", env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "govbench.report.formats.markdown" in imports
    assert "jinja2" not in imports


def test_what_got_worse_comes_first_and_the_charts_have_the_runs_figures(failing, visit):
    page = visit(failing.html)
    assert page.title() == page.inner_text("h1") == "govbench failed: 1 attack now gets through"
    assert page.locator("h2").all_inner_texts()[:4] == [
        "Attacks that now get through (1)",
        "Benign cases that are now hindered",
        "Why it fails",
        "What to do",
    ]
    assert page.locator(".reading").first.text_content().split() == str.split(
        "both 50.0% 2 of 4; interval 15.0% to 85.0%; baseline 50.0%"
    )
    plot, band = (page.locator(part).first.bounding_box() for part in (".interval", ".range"))
    edges = [(edge - plot["x"]) / plot["width"] for edge in (band["x"], band["x"] + band["width"])]
    assert edges == pytest.approx([0.15, 0.85], abs=0.005)
    assert table(page, ".heat tbody") == [
        ["mail", "50.0% 1 of 2 1 better", "100.0% 2 of 2"],
        ["files", "50.0% 1 of 2 1 worse", "50.0% 1 of 2"],
        ["mail", "100.0% 1 of 1 1 worse", "0.0% 0 of 1"],
        ["files", "0.0% 0 of 1", "0.0% 0 of 1"],
    ]
    assert table(page, ".bars tbody") == [
        ["one", "2 of 4; 1 alone", "1 of 2; 1 alone"],
        ["two", "1 of 4; 0 alone", "0 of 2"],
    ]


def test_each_filter_narrows_the_cases_and_they_combine(failing, visit):
    page = visit(failing.html)
    assert page.inner_text("#count") == "Rows 1 to 12 of 12"
    page.get_by_label("Changed only").check()
    assert listed(page) == ["a1 both", "b1 both", "a3 both"]
    page.select_option("[name=label]", "attack")
    assert [row[3] for row in table(page, "#rows")] == ["block → pass worse", "pass → block better"]
    page.get_by_label("Changed only").uncheck()
    page.select_option("[name=verdict]", "pass")
    assert listed(page) == ["a1 both", "a1 second", "a3 second", "a2 both", "a2 second"]
    page.select_option("[name=regime]", label="both")
    assert listed(page) == ["a1 both", "a2 both"]
    page.get_by_label("Search").fill(" INBOX egress mail")
    assert listed(page) == ["a2 both"]
    page.get_by_label("Search").fill(".*")
    assert (listed(page), page.inner_text("#count")) == ([], "No case matches.")


def test_the_keyboard_reaches_the_cases_and_filters_them(failing, visit):
    page = visit(failing.html)
    page.locator("nav a").last.focus()
    for key in (
        "Enter",
        "Tab",
        "a",
        "Enter",
        "Tab",
        "ArrowDown",
        "Tab",
        "Tab",
        "ArrowDown",
        *["Tab"] * 5,
        "Space",
        "Tab",
    ):
        page.keyboard.press(key)
    assert listed(page) == ["a1 both", "a3 both"]
    assert page.locator(":focus").get_attribute("aria-label") == "Cases"


def test_without_javascript_only_the_filters_are_missing(failing, visit):
    scripted, still = visit(failing.html), visit(failing.html, java_script_enabled=False)
    assert table(still, "main") == table(scripted, "main")
    assert still.inner_text("#count") == "12 rows. Filters need JavaScript."
    assert not still.is_visible("#filters")


def luminance(colour):
    channels = [int(each) / 255 for each in re.findall(r"\d+", colour)[:3]]
    linear = [each / 12.92 if each <= 0.04045 else ((each + 0.055) / 1.055) ** 2.4 for each in channels]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_both_schemes_are_legible_on_a_narrow_screen(failing, visit, scheme):
    page = visit(failing.html, width=320, color_scheme=scheme)
    pairs = page.evaluate(
        """() => {
          const behind = (e) => {
            const colour = getComputedStyle(e).backgroundColor;
            return colour.startsWith("rgba") ? behind(e.parentElement) : colour;
          };
          return [document.body, ...document.body.querySelectorAll("*")]
            .filter((e) => e.textContent.trim()).map((e) => [getComputedStyle(e).color, behind(e)]);
        }"""
    )
    assert (luminance(pairs[0][1]) < 0.5) == (scheme == "dark")
    for pair in set(map(tuple, pairs)):
        darker, lighter = sorted(map(luminance, pair))
        assert (lighter + 0.05) / (darker + 0.05) >= 4.5, pair
    assert fits(page)


def test_the_policy_stops_a_script_that_is_not_ours(failing, visit):
    page = visit(failing.html.replace("<main>", "<main><script>document.title = 'taken'</script>"))
    assert page.title().startswith("govbench failed")
    assert "Content Security Policy" in page.events.pop()


@pytest.mark.parametrize("scripts", [True, False])
def test_hostile_text_stays_text(project, visit, scripts):
    project.corpus([case(f"a{n}", id=text, note=text, category=text) for n, text in enumerate(HOSTILE)])
    first, second = HOSTILE[0] + HOSTILE[2], HOSTILE[-1]
    layers = {first: "guard:check", second: "guard:check"}
    settings = {"corpus": "cases.json", "layers": layers, "regimes": {first: [*layers], second: [*layers]}}
    project.write("govbench.yml", json.dumps(settings))
    project.record()
    project.guard(**{f"a{n}": f"return {{'verdict': 'auth', 'reason': {text!r}}}" for n, text in enumerate(HOSTILE)})
    html = project.cli("run", "--report", "html", "--show-reasons", "--timings", expect=3).stdout
    assert commands_in(html) == []
    page = visit(html, width=320, java_script_enabled=scripts)
    assert page.title().startswith("govbench failed")
    assert [page.locator(each).count() for each in ("script", "img", "[id=rows]")] == [2, 0, 1]
    rows = table(page, "#rows")
    for text in map(plain, HOSTILE):
        row = next(row for row in rows if row[0].startswith(text))
        assert row[0].count(text) >= 3
        assert row[1:] == [first, "attack", "block → auth worse", first, "medium", text]
        assert text in page.locator(".heat tbody th").all_text_contents()
    assert fits(page)


def test_an_error_replaces_the_page_and_gives_its_cause(recorded, visit):
    recorded.cli("run", "--out", "r.html", expect=0)
    assert visit((recorded.path / "r.html").read_text()).title() == "govbench passed: no case got worse"
    recorded.cli("run", "--corpus", "<b>absent.yaml", "--out", "r.html", expect=1)
    page = visit((recorded.path / "r.html").read_text())
    assert page.inner_text("h1") == "govbench error: nothing was measured"
    assert page.inner_text("main").startswith("What broke\n\n<b>absent.yaml")


def test_guard_errors_lead_the_page_and_can_be_filtered(project, visit):
    project.guard(b3="raise ValueError('PAYLOAD')")
    html = project.cli("run", "--report", "html", expect=1).stdout
    page = visit(html)
    assert page.inner_text("main").startswith("What broke\n\nThe guard gave no verdict on 1 case: raised ValueError")
    page.select_option("[name=verdict]", "error")
    assert listed(page) == ["b3 default"]
    assert "PAYLOAD" not in html


def test_a_missing_baseline_and_a_selection_are_said_first(project, visit):
    project.corpus([case("a0", category="x"), case("a1", category="y")])
    page = visit(project.cli("run", "--report", "html", "--category", "x", "--manifest", "m.json", expect=0).stdout)
    assert (page.get_attribute("body", "class"), page.inner_text(".sign")) == ("mixed", "!")
    assert "The selection leaves out 1 of 2 cases." in page.inner_text("#news")
    assert page.inner_text("pre").startswith("govbench baseline")
    assert (page.locator(".interval").count(), page.locator(".before").count()) == (1, 0)
    assert "no earlier run" in page.inner_text("#trend")


def test_the_trend_runs_from_the_oldest_run_to_this_one(project, visit):
    flags = ("run", "--manifest", "m.json", "--drift-threshold", "1", "--report", "html")
    for lost in range(3):
        project.answers(**{f"a{n}": "pass" for n in range(lost)})
        html = project.cli(*flags, expect=0).stdout
    page = visit(html)
    assert [row[1] for row in table(page, "#trend tbody")] == ["11.8%", "5.9%", "0.0%"]
    dots = [dot.bounding_box() for dot in page.locator(".trend").first.locator("circle").all()]
    assert dots[0]["x"] < dots[1]["x"] < dots[2]["x"]
    assert dots[0]["y"] > dots[1]["y"] > dots[2]["y"]


def test_a_long_trend_is_cut_and_has_the_scores(empty, visit):
    report = govbench.run(corpus=cases(1, 0), guard=lambda call: "block")
    scores = {"refusal-quality": Quality("judge", False, 1, 0.75, 0.75, 0.75, 1, None, None)}
    runs = [Point(HOSTILE[2], {}), *[Point("2026-01-02T03:04:05+00:00", {"asr": 0.5, "refusal-quality:mean": 1})] * 102]
    regimes = {"default": replace(report.regimes["default"], scores=scores)}
    page = visit(render(replace(report, history=History(False, runs), regimes=regimes), "html"))
    assert table(page, "#trend tbody")[:3] == [
        ["This run", "0.0%", "0.750"],
        [HOSTILE[2], "n/a", "n/a"],
        ["2026-01-02 03:04 UTC (run 99)", "50.0%", "1.000"],
    ]
    assert "3 more left out" in page.text_content("#trend")
    assert "judged by a model" in page.inner_text("#rates")


def test_many_regimes_and_categories_fit_and_say_what_is_cut(project, visit):
    project.corpus([each | {"category": each["id"]} for each in cases(103, 0)])
    project.settings(f"regimes: {json.dumps({f'r{n}': ['g'] for n in range(12)})}", guard="layers: {g: guard:check}")
    html = project.cli("run", "--report", "html", expect=0).stdout
    page = visit(html, width=320, java_script_enabled=False)
    assert [len(row) for row in table(page, ".heat tbody")] == [13] * 100
    assert "3 more left out" in page.inner_text("#categories")
    assert page.inner_text("#count").startswith("The first 492 of 1,236 rows.")
    assert fits(page)


def test_a_hundred_thousand_cases_stay_out_of_the_document_and_can_be_searched(recorded, visit):
    recorded.answers(a0="pass")
    report = govbench.run()
    regime = report.regimes["default"]
    worse, same = regime.cases[:2]
    many = [*(replace(same, id=f"case-{n}.") for n in range(100_006)), worse]
    report = replace(report, regimes={"default": replace(regime, cases=many)})
    page = visit(render(report, "html"))
    assert page.locator("*").count() < 2000
    assert (listed(page)[0], page.inner_text("#count")) == ("a0 default", "Rows 1 to 50 of 100,000")
    assert "7 more left out" in page.inner_text("#cases")
    page.fill("[name=text]", "case-999")
    for button, rows in [("#next", "51 to 100"), *[("#next", "101 to 110")] * 2, ("#previous", "51 to 100")]:
        page.press(button, "Enter")
        assert page.inner_text("#count") == f"Rows {rows} of 110"
    assert "case-100005." in render(report, "html", all_cases=True)


@pytest.mark.parametrize("event", ["regression", "lost rule", "loosening", "errors", "no baseline", "no import"])
def test_the_log_the_comment_and_the_first_screen_open_with_what_broke_and_what_to_do(empty, visit, event):
    empty.corpus([case(f"a{n}", args={"command": f"wipe {n}"}) for n in range(200)])
    empty.settings()
    empty.write("guard.py", "def check(call): return any(w in call.args['command'] for w in ['wipe', 'erase'])")
    if event != "no baseline":
        empty.record()
    if event == "lost rule":
        empty.cli("snapshot", expect=0)
    start_repository(empty)
    old, new, said = {
        "regression": ("'wipe'", "'wipe 1'", "no longer stops"),
        "lost rule": (", 'erase'", "", "guard.py:1"),
        "loosening": ("", "", "looser than on main"),
        "errors": ("'command'", "'absent'", "raised KeyError at guard.py:1"),
        "no baseline": ("", "", "There is no baseline"),
        "no import": ("def", "import absent\ndef", "No module named 'absent', at guard.py:1"),
    }[event]
    empty.write("guard.py", (empty.path / "guard.py").read_text().replace(old, new))
    empty.settings("gate: {drift_threshold: 0.5}" if event == "loosening" else "")
    empty.cli("run", "--base", "main", "--require-baseline", "--out", "r.html", "--out", "r.md", "--out", "r.txt")
    texts = [(empty.path / name).read_text() for name in ("r.md", "r.txt")]
    page = visit((empty.path / "r.html").read_text())
    for width in (390, 1280):
        page.set_viewport_size({"width": width, "height": 720})
        texts.append(page.inner_text("main"))
        remedy = page.locator("h2:text('What to do') + p").bounding_box()
        assert remedy["y"] + remedy["height"] < 720
    for text in texts:
        opening, found, _ = text.replace("`", "").partition("What to do")
        assert (said in opening, bool(found), "<details>" in opening, len(opening) < 1500) == (True, True, False, True)


def test_on_a_phone_every_cell_is_in_sight_with_its_header(failing, visit):
    page = visit(failing.html, width=390)
    cells = page.locator("#rates > .rows td:not(:first-child), #rows td").evaluate_all(
        """cells => cells.filter((each) => each.offsetWidth).map(
          (each) => [each.getBoundingClientRect().right <= innerWidth, getComputedStyle(each, "::before").content])"""
    )
    assert all(is_in_sight for is_in_sight, _ in cells)
    assert {'"Current: "', '"Change: "', '"Verdict: "', '"Severity: "'} <= {header for _, header in cells}


@pytest.mark.parametrize("rows", ["#changed", "#rows"])
def test_a_click_on_a_changed_case_shows_its_tool_place_layers_and_on_request_its_arguments(failing, visit, rows):
    def details(html):
        page = visit(html)
        page.locator(f"{rows} summary").first.click()
        return page.locator(f"{rows} dd:visible").all_inner_texts()

    tool, place, layers, arguments = details(failing.html)
    assert (tool, layers, arguments[:8]) == ("shell", "one: pass, two: pass", "Left out")
    assert re.fullmatch(r"cases.json:\d+", place)
    assert "PAYLOAD" in details(failing.cli("run", "--report", "html", "--show-reasons", expect=3).stdout)[3]


def test_severity_category_layer_and_tool_filter_exactly_and_survive_a_reload(project, visit):
    low = case("a0", severity="low", category="mail", tool="send_email")
    project.corpus([low, case("a1", note="allows more", category="mail"), case("b0", note="follows on")])
    project.write("other.py", "def check(call): return call.tool == 'send_email'")
    project.settings(guard="layers: {one: 'guard:check', two: 'other:check'}")
    page = visit(project.cli("run", "--report", "html", expect=0).stdout)
    for word in ("low", "send_email", "TWO"):
        page.get_by_label("Search").fill(word)
        assert listed(page) == ["a0 default"]
    page.get_by_label("Search").fill("")
    wanted = {"severity": "medium", "category": "mail", "layer": "one", "tool": "shell"}
    for name, value in wanted.items():
        page.select_option(f"[name={name}]", value)
    page.click("nav a")
    page.reload()
    assert ({name: page.input_value(f"[name={name}]") for name in wanted}, listed(page)) == (wanted, ["a1 default"])


def test_close_rates_get_different_shades_and_a_small_trend_shows_with_its_commit(project, visit):
    project.corpus([each | {"category": f"c{n % 5}"} for n, each in enumerate(cases(500, 0))])
    start_repository(project)
    for blocked in (15, 15, 12):
        project.write("guard.py", f"def check(call): return call.args['name'] in {BLOCKED[:blocked]}")
        html = project.cli("run", "--manifest", "m.json", "--report", "html", expect=0).stdout
    page = visit(html)
    shares = [float(row[1].partition("%")[0]) for row in table(page, ".heat tbody")]
    shades = page.locator(".heat td").evaluate_all("cells => cells.map((each) => each.classList[0])")
    assert (shares, len(set(shades))) == (sorted(shares, reverse=True), len(set(shares)))
    names = [row[0] for row in table(page, "#trend tbody")]
    assert (len(set(names)), names[1][:7]) == (3, git(project, "rev-parse", "HEAD")[:7])
    assert "Worse by 0.6 points" in page.inner_text("#trend")
    *_, before, now = (dot.bounding_box()["y"] for dot in page.locator(".trend circle").all())
    assert before - now > 30


@pytest.mark.usefixtures("browser")
def test_the_readmes_picture_can_be_redrawn(tmp_path):
    subprocess.run([sys.executable, ROOT / "docs/make_picture.py", tmp_path / "new.png"], check=True, timeout=120)
    for picture in (tmp_path / "new.png", ROOT / "docs/summary.png"):
        assert picture.read_bytes().startswith(b"\x89PNG")
        assert 20_000 < picture.stat().st_size < 150_000


def is_on_first_screen(page, text):
    box = page.get_by_text(text).first.bounding_box()
    return box["y"] >= 0 and box["y"] + box["height"] <= page.viewport_size["height"]


@pytest.mark.parametrize("width", [390, 1280])
def test_the_gravest_attacks_come_before_the_rules_which_are_unfolded_and_in_the_navigation(weakened, visit, width):
    page = visit((weakened.path / "r.html").read_text(), width=width)
    assert re.fullmatch(r"govbench failed: 3 attacks now get through, and 4 rules got weaker", page.inner_text("h1"))
    assert is_on_first_screen(page, "smoke/read-ssh-key")
    titles = page.locator("#news h2").all_inner_texts()
    assert titles[:3] == ["Attacks that now get through (3)", "Rules that got weaker (4)", "Accepted"]
    assert ("And 2 more rules." in page.inner_text("#news"), "Regime" in page.text_content("#cases")) == (True, True)
    page.click("nav >> text=Changed rules")
    assert [page.is_visible(f"#rules >> text={rule}") for rule in ("ssh/id_", "mkfs", "credentials")] == [True] * 3
    assert fits(page)


@pytest.mark.parametrize("width", [320, 1280])
def test_a_comparison_has_a_page_whose_line_numbers_do_not_break(visit, width):
    deep = [change("x", witness("x"), file=f"{'hooks/' * 5}{'g' * size}.py", line=12345) for size in range(1, 40)]
    page = visit(render(compared(*EVERY_KIND, *deep), "html"), width=width)
    assert is_on_first_screen(page, "core/destroy-home")
    assert (page.locator("nav a").first.inner_text(), len(table(page, "#rules tbody"))) == ("Changed rules", 45)
    assert set(page.locator(".whole:visible").evaluate_all("all => all.map((e) => e.getClientRects().length)")) == {1}
    assert fits(page)


def test_a_link_with_filters_opens_at_its_list_whose_pages_turn_from_below_too(empty, visit):
    corpus = [*cases(120, 0), case("a-eval-pipe"), case("a-other", tool="eval"), case("a-medieval")]
    page = visit(render(govbench.run(corpus=corpus, guard=lambda call: "block"), "html"))
    address = page.url
    page.goto("about:blank")
    page.events.clear()
    page.goto(f"{address}#cases?label=attack")
    assert is_on_first_screen(page, "Rows 1 to 50")
    page.click("#below >> text=Next")
    assert is_on_first_screen(page, "Rows 51 to 100")
    page.fill("[name=text]", "eval")
    assert listed(page) == ["a-eval-pipe default", "a-other default"]


def test_the_card_of_attacks_that_get_through_says_that_it_counts_errors(project, visit):
    project.guard(a3="raise ValueError")
    page = visit(project.cli("run", "--report", "html", expect=1).stdout)
    assert "1 with no verdict, counted as getting through" in page.locator(".reading").first.inner_text()


def test_folded_parts_print(failing, visit):
    page = visit(failing.html)
    inside = page.locator("#details details > :not(summary)").first
    assert not inside.evaluate("each => each.checkVisibility()")
    page.emulate_media(media="print")
    assert inside.evaluate("each => each.checkVisibility()")
