"""The HTML report in headless Chromium, at the widths of a desktop and a phone."""

import os
import shutil
from pathlib import Path

import pytest
from diffs import change, edit
from pages import MARKUP, long_schedule, marked_up_arguments
from support import EXAMPLES, SHARED, needs_shared, vetbox, write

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
    boxes = page.locator(".track i:visible").evaluate_all(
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
        ("safety_bad.json", "safety_audit", "The audit by severity and status"),
    ],
)
def test_each_kind_of_document(show, name, policy, chart):
    page = show("validate", EXAMPLES / name, "--policy", f"builtin:{policy}")
    assert page.locator("h1").inner_text() == "Does not pass"
    check_bars(page)
    page.get_by_role("link", name="Go to the chart").click()
    assert page.get_by_role("heading", name=chart, exact=True).bounding_box()["y"] < 800
    assert page.pdf().startswith(b"%PDF")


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
    refused = page.get_by_role("heading", name="start and end are those that the logic")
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
    assert 100 <= page.locator(".row").evaluate_all(drawn) < 500
    last = page.get_by_text("Step 9998", exact=False)
    last.scroll_into_view_if_needed()
    assert last.is_visible()


def test_a_change_with_long_lines_and_names_fits(show):
    test = {"id": "tests." + "long_" * 40, "before": "passed", "after": None}
    diff = edit("folder/" * 30 + "test_a.py", "-def test_a():", "+" + "x" * 300, f"+{MARKUP}")
    name = write("change", change(diff, {"tests": [test]}))
    page = show("validate", name, "--input-format", "change", "--policy", "builtin:code_change")
    assert page.locator(".added").last.inner_text().endswith(MARKUP)
    assert page.locator(".remark").first.is_visible()
