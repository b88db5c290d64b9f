"""The HTML report in headless Chromium, at the widths of a desktop and a phone."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from diffs import change, edit
from pages import MARKUP, long_schedule, marked_up_arguments, task
from support import EXAMPLES, SHARED, heading, needs_shared, rule, vetbox, write

CHROMIUM = os.environ.get("VETBOX_BROWSER")

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="run by make test-browser")


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=shutil.which(CHROMIUM))


@pytest.fixture(params=[1280, 360])
def show(browser, request):
    """The page's own policy is switched off, so that it hides no request and no script."""
    page = browser.new_page(viewport={"width": request.param, "height": 800}, bypass_csp=True)
    requests, surprises = [], []
    page.on("request", lambda each: requests.append(each.url))
    page.on("dialog", lambda each: (surprises.append(each), each.dismiss()))
    page.on("console", lambda each: surprises.append(each))

    def open_report(*arguments):
        vetbox(*arguments, "--format", "html", "--output", "r.html")
        page.goto(Path("r.html").resolve().as_uri())
        assert page.locator("h1").bounding_box()["y"] < 100
        return page

    yield open_report
    assert page.evaluate("document.documentElement.scrollWidth") <= request.param
    assert (requests, surprises) == ([Path("r.html").resolve().as_uri()], [])
    page.close()


def check_bars(page):
    boxes = page.locator(":is(.track, .stack) i:visible").evaluate_all(
        "all => all.map(bar => [bar, bar.parentNode].map(each => each.getBoundingClientRect()))"
    )
    assert boxes
    for bar, track in boxes:
        assert min(bar["width"], bar["height"]) >= 3
        assert track["left"] - 8 <= bar["left"] <= bar["right"] <= track["right"] + 8


@pytest.mark.parametrize(
    ("name", "policy", "chart"),
    [
        ("schedule_bad.xer", "schedule", "Schedule"),
        ("budget_bad.csv", "budget", "Largest lines"),
        ("safety_bad.json", "safety_audit", "The register"),
    ],
)
def test_each_kind_of_document(show, name, policy, chart):
    page = show("validate", EXAMPLES / name, "--policy", f"builtin:{policy}")
    assert page.locator("h1").inner_text() == "Does not pass"
    if policy != "safety_audit" or page.viewport_size["width"] > 640:
        check_bars(page)
    page.get_by_role("navigation").get_by_role("link").first.click()
    assert page.get_by_role("heading", name=chart, exact=True).bounding_box()["y"] < 800


@needs_shared
def test_a_real_p6_file(show):
    path = SHARED / "samples/xer/ozbuild-15-projects.xer"
    page = show("validate", path, "--policy", "builtin:schedule")
    page.get_by_text("All 169 tasks").click()
    check_bars(page)


def test_a_gated_run(show, world):
    shutil.copytree(EXAMPLES / "gated_run", world.project, dirs_exist_ok=True)
    assert world.vetbox("run", "planner", "--trace", "t.jsonl").code == 0
    page = show("replay", world.project / "t.jsonl")
    assert page.get_by_text("Denied", exact=True).is_visible()
    refused = page.get_by_role("heading", name="start and end are those that the logic").last
    assert not refused.is_visible()
    page.locator("summary").last.click()
    assert refused.is_visible()


def test_markup_shows_as_text(show):
    page = show("validate", *marked_up_arguments())
    assert page.locator("script, img").count() == 0
    assert page.title() == "Does not pass: <img src=x onerror=alert(1)>.json"
    assert all(MARKUP.lower() in text.lower() for text in page.locator(".chart").all_inner_texts())


def test_ten_thousand_tasks_are_laid_out_only_as_they_come_into_view(show):
    page = show("validate", long_schedule(10_000), "--policy", "builtin:schedule")
    page.get_by_text("All 10,000 tasks").click()
    drawn = "all => all.filter(row => row.checkVisibility({contentVisibilityAuto: true})).length"
    assert 100 <= page.locator(".row").evaluate_all(drawn) < 800
    last = page.get_by_text("Step 9998", exact=False).last
    last.scroll_into_view_if_needed()
    assert last.is_visible()


UPDATE = EXAMPLES / "schedule_update.xer", "--baseline", EXAMPLES / "schedule_baseline.xer"


def test_the_first_screen_has_the_slip_and_on_a_desktop_all_the_points(show):
    page = show("validate", *UPDATE, "--policy", "builtin:schedule_review")
    wanted = page.locator(
        ".figures div, .scorecard tr" if page.viewport_size["width"] > 640 else ".figures div"
    )
    assert (
        max(box["y"] + box["height"] for box in (each.bounding_box() for each in wanted.all()))
        <= 800
    )
    red, green, _ = map(
        int,
        re.findall(
            r"\d+", page.locator(".banner").evaluate("it => getComputedStyle(it).backgroundColor")
        ),
    )
    assert red > green


def all_at_fault(count):
    """Arguments for a schedule in which each task is an offender, and has a finding of its own."""
    policy = heading() + rule("share", items="tasks", matching="true", max_pct=0)
    policy += 'showing = "offence {self.id}."\n'
    policy += rule("expr", "S", scope="tasks[]", expr="false") + 'message = "fault {self.id}."\n'
    tasks = [task(number) for number in range(count)]
    return write("d.json", {"tasks": tasks}), "--policy", write("p.toml", policy)


def test_the_keyboard_opens_a_list_and_follows_a_link_into_the_folded_chart(show):
    page = show("validate", *all_at_fault(450))
    row = page.locator(".gantt .row", has_text="Step 440")
    link = page.locator(".offenders a", has_text="T440")
    assert (link.is_visible(), row.is_visible()) == (False, False)
    page.get_by_role("link", name="T9", exact=True).focus()
    for key in "Tab", "Enter", "Tab":
        page.keyboard.press(key)
    assert page.evaluate("document.activeElement.textContent") == "T10"
    link.press("Enter")
    page.wait_for_function(
        "row => { const box = row.getBoundingClientRect(); return box.top > 40 && box.bottom < 800; }",
        arg=row.element_handle(),
        polling=50,
        timeout=10_000,
    )


def printed_pages(page):
    page.pdf(
        path="r.pdf", format="A4", margin=dict.fromkeys(["top", "bottom", "left", "right"], "1cm")
    )
    text = subprocess.run(["pdftotext", "-layout", "r.pdf", "-"], capture_output=True, check=True)
    return text.stdout.decode().split("\f")


def test_a_printout_folds_nothing_away_and_has_the_axis_on_each_page_of_a_chart(browser):
    vetbox("validate", *all_at_fault(230), "--format", "html", "--output", "r.html")
    with browser.new_page() as page:
        page.goto(Path("r.html").resolve().as_uri())
        pages = printed_pages(page)
    whole = "".join(pages)
    for words in "offence", "fault":
        assert {int(each) for each in re.findall(rf"{words} T(\d+)\.", whole)} == set(range(230))
    drawn = re.compile(r"Step (\d+) +Longest path")
    assert {int(each) for each in drawn.findall(whole)} == set(range(230))
    of_charts = [each for each in pages if drawn.search(each)]
    assert len(of_charts) > 8
    for each in of_charts:
        above = each[: drawn.search(each).start()]
        assert re.search(r"Task +Finish +(\d+ [A-Z][a-z]{2}|[A-Z][a-z]{2} 2027)", above)


def test_a_printout_of_a_batch_has_the_documents_that_are_folded(browser):
    names = [EXAMPLES / f"budget_{each}.json" for each in ("good", "bad", "good")]
    vetbox(
        "validate", *names, "--policy", "builtin:budget", "--format", "html", "--output", "r.html"
    )
    with browser.new_page() as page:
        page.goto(Path("r.html").resolve().as_uri())
        assert "".join(printed_pages(page)).count("Largest lines") == 3


def test_a_change_with_long_lines_and_names_fits(show):
    test = {"id": "tests." + "long_" * 40, "before": "passed", "after": None}
    diff = edit("folder/" * 30 + "test_a.py", "-def test_a():", "+" + "x" * 300, f"+{MARKUP}")
    name = write("change", change(diff, {"tests": [test]}))
    page = show("validate", name, "--input-format", "change", "--policy", "builtin:code_change")
    assert page.locator(".added").last.inner_text().endswith(MARKUP)
    assert page.locator(".remark").first.is_visible()


@pytest.mark.parametrize("policy", ["dcma14", "schedule"])
def test_a_row_of_the_portfolio_opens_its_document(show, policy):
    files = EXAMPLES / "schedule_good.xer", EXAMPLES / "schedule_update.xer"
    page = show("validate", *files, "--policy", f"builtin:{policy}")
    assert page.locator(".portfolio tbody tr").first.bounding_box()["y"] < 400
    section = page.locator(".document", has_text="schedule_update.xer").locator(".facts")
    assert not section.is_visible()
    page.locator(".portfolio a", has_text="schedule_update.xer").click()
    assert 0 < section.bounding_box()["y"] < 800


def test_a_comparison_fits_and_folds_nothing_in_print(show):
    tasks = [{"id": i, "name": MARKUP} for i in range(40)]
    page = show("compare", write("a.json", {"tasks": tasks}), write("b.json", {"tasks": tasks[:1]}))
    rows = page.locator(".changes tbody tr:visible")
    assert rows.count() == 10
    page.emulate_media(media="print")
    assert rows.count() == 39
