"""Time a gated change to one file beside `git worktree add`: change.py VETBOX"""

import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import run_once

ROUNDS = 5
FOLDERS, FILES_IN_EACH = 1000, 20
PACKAGES, DEPENDENCY_BYTES = 500, 20_000
EDIT = "echo 'MORE = 1' >> src/part0/module0/file0.py"
PEER = "`git worktree add`"


def git(*words: str) -> None:
    identity = "-c", "user.name=Bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0"
    subprocess.run(["git", *identity, *words], check=True, capture_output=True)


def make_repository() -> None:
    """20,000 committed files of about 2 KB, and 10,000 ignored ones that add up to 200 MB."""
    chance = random.Random(1)
    for number in range(FOLDERS):
        folder = Path(f"src/part{number // 40}/module{number}")
        folder.mkdir(parents=True)
        for each in range(FILES_IN_EACH):
            lines = (f"value_{chance.randrange(10**6)} = {chance.random()}\n" for _ in range(60))
            (folder / f"file{each}.py").write_text("".join(lines))
    for number in range(PACKAGES):
        folder = Path(f"node_modules/package{number}")
        folder.mkdir(parents=True)
        for each in range(FILES_IN_EACH):
            (folder / f"file{each}.js").write_bytes(chance.randbytes(DEPENDENCY_BYTES))
    Path(".gitignore").write_text("node_modules/\n")
    git("init")
    git("add", ".")
    git("commit", "-m", "Start")
    git("gc")


def time_round(vetbox: str, scratch: Path) -> dict[str, float]:
    def timed(*words: str) -> float:
        return run_once(list(words)).seconds

    times = {PEER: timed("git", "worktree", "add", "--detach", str(scratch / "worktree"))}
    for name, flags in ("no `verify`", []), ("`--verify true`", ["--verify", "true"]):
        os.environ["XDG_STATE_HOME"] = str(scratch / f"state{len(flags)}")
        for which in "The first run", "A later run":
            times[f"{which}, {name}"] = timed(vetbox, "run", "--change", *flags, "-c", EDIT)
    shutil.rmtree(scratch)
    git("worktree", "prune")
    return times


def main(vetbox: str) -> None:
    if not shutil.which("git"):
        raise SystemExit("error: git is not installed")
    with tempfile.TemporaryDirectory(dir="/var/tmp") as scratch:
        Path(scratch, "project").mkdir()
        os.chdir(Path(scratch, "project"))
        make_repository()
        rounds = [time_round(vetbox, Path(scratch, "round")) for _ in range(ROUNDS)]
    medians = {name: statistics.median(each[name] for each in rounds) for name in rounds[0]}
    print(f"| A change to one file of 20,000 | ms | To {PEER} |\n|---|--:|--:|")
    for name, seconds in medians.items():
        print(f"| {name} | {seconds * 1000:.0f} | {seconds / medians[PEER]:.2f} |")
    print()


if __name__ == "__main__":
    main(os.path.abspath(sys.argv[1]))
