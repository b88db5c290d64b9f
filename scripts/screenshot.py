"""Photograph a report and the page, into docs/images: screenshot.py VETBOX"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

ROOT = Path(__file__).resolve().parents[1]
EXAMPLES = ROOT / "examples"
UPDATE: list[str | Path] = [
    EXAMPLES / "schedule_update.xer",
    "--baseline",
    EXAMPLES / "schedule_baseline.xer",
]
WIDTH = 1100


def photograph_down_to(page: Page, selector: str, name: str) -> None:
    height = page.locator(selector).evaluate("part => part.getBoundingClientRect().bottom")
    page.set_viewport_size({"width": WIDTH, "height": int(height) + 12})
    page.screenshot(path=ROOT / "docs/images" / name)


def write_report(vetbox: str, folder: str) -> Path:
    report = Path(folder, "report.html")
    flags = ["--format", "html", "--output", str(report), "--trace-dir", folder]
    done = subprocess.run([vetbox, "validate", *UPDATE, "--policy", "builtin:dcma14", *flags])
    if done.returncode != 0:
        raise SystemExit(f"error: the example should pass, but vetbox exited {done.returncode}")
    return report


def main(vetbox: str) -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": WIDTH, "height": 800})
        page.goto(write_report(vetbox, folder).as_uri())
        photograph_down_to(page, ".gantt", "report.png")
        page.goto((ROOT / "dist/vetbox.html").as_uri())
        page.get_by_role("button", name="A P6 schedule").click()
        photograph_down_to(page, "#app-output nav", "page.png")


if __name__ == "__main__":
    main(*sys.argv[1:])
