"""Photograph the HTML report, down to the end of its chart: screenshot.py VETBOX PNG"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

EXAMPLES = Path(__file__).parents[1] / "examples"
UPDATE = [EXAMPLES / "schedule_update.xer", "--baseline", EXAMPLES / "schedule_baseline.xer"]
WIDTH = 1100


def photograph(report: Path, target: str) -> None:
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": WIDTH, "height": 800})
        page.goto(report.as_uri())
        height = page.locator(".gantt").evaluate("chart => chart.getBoundingClientRect().bottom")
        page.set_viewport_size({"width": WIDTH, "height": int(height) + 24})
        page.screenshot(path=target)


def main(vetbox: str, target: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "report.html")
        flags = ["--format", "html", "--output", str(report), "--trace-dir", folder]
        done = subprocess.run([vetbox, "validate", *UPDATE, "--policy", "builtin:dcma14", *flags])
        if done.returncode != 0:
            raise SystemExit(f"error: the example should pass, but vetbox exited {done.returncode}")
        photograph(report, target)


if __name__ == "__main__":
    main(*sys.argv[1:])
