"""Time each format of report beside the JSON one, and a browser on the page: reports.py VETBOX"""

import shutil
import sys
import tempfile
from pathlib import Path

from timing import compare
from workload import find_workload, write_schedule

FORMATS = ["json", "sarif", "junit", "github", "html", "csv", "portfolio"]
FEW_TASKS, MANY_TASKS = 20, 10_000


def main(vetbox: str) -> None:
    policy = str(find_workload() / "schedule.toml")
    with tempfile.TemporaryDirectory() as scratch:

        def validate(tasks: int, kind: str) -> list[str]:
            document = str(write_schedule(Path(scratch), tasks))
            flags = ["--format", kind, "--output", f"{scratch}/report-{tasks}.{kind}"]
            return [vetbox, "validate", document, "--policy", policy, *flags]

        samples = compare([validate(MANY_TASKS, kind) for kind in FORMATS], 15)
        print(f"| Report on {MANY_TASKS:,} tasks | ms | Its time to JSON's |\n|---|--:|--:|")
        for kind, sample in zip(FORMATS, samples, strict=True):
            ratio = sample.seconds / samples[0].seconds
            print(f"| {kind} | {sample.seconds * 1000:.0f} | {ratio:.2f} |")
        print()
        if shutil.which("chromium"):
            compare([validate(FEW_TASKS, "html")], 1)
            time_browser(scratch)


def time_browser(scratch: str) -> None:
    browser = ["sh", "-c", 'chromium "$@" 2>/dev/null', "sh", "--headless", "--no-sandbox"]
    browser += [f"--user-data-dir={scratch}/profile", f"--screenshot={scratch}/page.png"]
    pages = [f"{scratch}/report-{tasks}.html" for tasks in (MANY_TASKS, FEW_TASKS)]
    many, few = compare([[*browser, page] for page in pages], 5)
    print(
        f"Chromium starts and draws the page on {MANY_TASKS:,} tasks in {many.seconds:.1f} s, "
        f"{many.seconds / few.seconds:.1f} times as long as one on {FEW_TASKS}.\n"
    )


if __name__ == "__main__":
    main(sys.argv[1])
