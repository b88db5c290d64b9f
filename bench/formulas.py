"""Time reading and computing formulas beside LibreOffice, and how that scales: formulas.py OURS"""

import subprocess
import sys
import tempfile
from pathlib import Path

from timing import compare, describe_machine

FORMULAS = 100_000
ROUNDS = 3


def make_workbook(path: Path, formulas: int) -> str:
    """In a process of its own, since a child's peak memory starts from its parent's."""
    script = Path(__file__).with_name("make_formulas.py")
    subprocess.run([sys.executable, script, path, str(formulas)], check=True)
    return str(path)


def main(ours: str, scratch: Path) -> None:
    small = make_workbook(scratch / "small.xlsx", FORMULAS)
    large = make_workbook(scratch / "large.xlsx", 10 * FORMULAS)
    audit = [ours, "validate", "--policy", "builtin:workbook"]
    office = ["soffice", f"-env:UserInstallation=file://{scratch}/profile", "--headless"]
    office += ["--convert-to", "csv", "--outdir", str(scratch), small]
    compare([office], 1)  # The first start makes a profile.
    own, peer, tenfold = compare([[*audit, small], office, [*audit, large]], ROUNDS)
    print(describe_machine(), "\n\n| Whole process | ms | Times | MB | Times |")
    print("|---|--:|--:|--:|--:|")
    for name, sample in [
        (f"vetbox, {FORMULAS:,} formulas", own),
        (f"LibreOffice, {FORMULAS:,} formulas", peer),
        (f"vetbox, {10 * FORMULAS:,} formulas", tenfold),
    ]:
        print(
            f"| {name} | {sample.seconds * 1000:,.0f} | {sample.seconds / own.seconds:.1f} "
            f"| {sample.peak_bytes / 1e6:,.0f} | {sample.peak_bytes / own.peak_bytes:.1f} |"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(sys.argv[1], Path(folder))
