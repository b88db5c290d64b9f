"""Time the start of `vetbox run` beside bubblewrap, and the cost of watching: box.py VETBOX"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import compare

ROUNDS = 301
PROGRAM = "/usr/bin/true"
BUBBLEWRAP = ["bwrap", "--unshare-all", "--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp"]
USUAL_PATHS = ["/usr", "/bin", "/lib", "/lib64", "/etc/alternatives", "/etc/ssl"]
SOURCES = Path(__file__).parents[1] / "src/base"
WORK = {
    "Compiling C": (
        ["sh", "-c", "cc -O2 -D_GNU_SOURCE -I. -c base/[a-d]*.c"],
        21,
    ),
    "Starting Python": (["/usr/bin/python3", "-c", "import json"], ROUNDS),
}
CONFIG = """\
[sandbox]
hide = [".env"]

[agents.backend]
path = "backend"
"""


def mount_options(kind: str, path: str, note: str) -> list[str]:
    if kind == "link":
        return ["--symlink", note, path]
    if kind in ("hidden", "masked"):
        # bubblewrap follows a link, so it cannot mask one.
        return [] if Path(path).is_symlink() else ["--ro-bind", os.devnull, path]
    binds = {"runtime": "--ro-bind", "read": "--ro-bind", "write": "--bind"}
    return [binds[kind], path, path] if kind in binds else []


def with_the_same_mounts(plan: str) -> list[str]:
    """bubblewrap with the mounts and masks of vetbox's plan."""
    words = [*BUBBLEWRAP, "--die-with-parent", "--clearenv", "--tmpfs", "/home"]
    for line in plan.splitlines():
        kind, _, rest = line.partition(" ")
        path, _, note = rest.strip().partition("  (")
        words += mount_options(kind, path, note.removesuffix(")"))
    return [*words, PROGRAM]


def with_the_usual_mounts(project: str) -> list[str]:
    """bubblewrap as someone would start it by hand. vetbox aims to start as fast as this."""
    words = list(BUBBLEWRAP)
    for path in map(Path, USUAL_PATHS):
        if path.is_symlink():
            words += ["--symlink", str(path.readlink()), str(path)]
        elif path.exists():
            words += ["--ro-bind", str(path), str(path)]
    territory = f"{project}/backend"
    return [*words, "--ro-bind", project, project, "--bind", territory, territory, PROGRAM]


def time_start(run: list[str], project: str) -> None:
    plan = subprocess.run([*run, "--dry-run"], capture_output=True, text=True, check=True)
    commands = {
        "vetbox run": [*run, "--", PROGRAM],
        "bubblewrap, the same mounts": with_the_same_mounts(plan.stdout),
        "bubblewrap, /usr, two folders of /etc and the project": with_the_usual_mounts(project),
    }
    samples = compare(list(commands.values()), ROUNDS)
    print("| Starting `true` under | ms | vetbox's time to this |\n|---|--:|--:|")
    for name, sample in zip(commands, samples, strict=True):
        ratio = samples[0].seconds / sample.seconds
        print(f"| {name} | {sample.seconds * 1000:.1f} | {ratio:.2f} |")
    print()


def time_watching(run: list[str]) -> None:
    print("| In the box | `--no-watch`, ms | Watched, ms | Cost |\n|---|--:|--:|--:|")
    for name, (words, rounds) in WORK.items():
        bare, watched = compare([[*run, "--no-watch", "--", *words], [*run, "--", *words]], rounds)
        times = f"{bare.seconds * 1000:.1f} | {watched.seconds * 1000:.1f}"
        print(f"| {name} | {times} | {watched.seconds / bare.seconds - 1:+.1%} |")
    print()


def main(vetbox: str) -> None:
    if not shutil.which("bwrap"):
        raise SystemExit("error: bubblewrap is not installed")
    with tempfile.TemporaryDirectory(dir="/var/tmp") as project:
        Path(project, "vetbox.toml").write_text(CONFIG)
        Path(project, ".env").touch()
        shutil.copytree(SOURCES, Path(project, "backend/base"))
        run = [vetbox, "run", "--config", f"{project}/vetbox.toml", "backend"]
        time_start(run, project)
        time_watching(run)


if __name__ == "__main__":
    main(sys.argv[1])
