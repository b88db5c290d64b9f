"""Time `validate` beside every peer: peers.py OURS OLD_VETBOX"""

import platform
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import compare, describe_machine
from workload import find_workload, write_schedule

ROUNDS_BY_TASKS = {20: 31, 10_000: 21, 100_000: 9}
SLOW = {"vetbox 0.1.0", "conftest", "CUE"}
TOOLS = Path(__file__).parents[1] / ".venv"
JSONSCHEMA_RS = """
import json, sys, jsonschema_rs
with open(sys.argv[1]) as schema, open(sys.argv[2]) as document:
    sys.exit(0 if jsonschema_rs.is_valid(json.load(schema), json.load(document)) else 1)
"""


def schema_peers(schema: str, document: str) -> dict[str, list[str]]:
    """Blaze is the native program, so that its Node launcher does not count against it."""
    packages = TOOLS / "bench/node_modules"
    system = f"{platform.system().lower()}-{platform.machine().replace('aarch64', 'arm64')}"
    blaze = packages / f"@sourcemeta/jsonschema/build/github-releases/jsonschema-{system}"
    ajv = [str(packages / ".bin/ajv"), "validate", "--spec=draft2020"]
    return {
        "Blaze": [str(blaze), "validate", schema, document, "--fast"],
        "jsonschema-rs": [sys.executable, "-c", JSONSCHEMA_RS, schema, document],
        "Ajv": [*ajv, "-s", schema, "-d", document],
    }


def commands(ours: str, old: str, document: str) -> dict[str, list[str]]:
    rules = f"{find_workload().resolve()}/schedule"
    validate = ["validate", document, "--policy", f"{rules}.toml"]
    programs = TOOLS / "conda/bin"
    every = {
        "vetbox": [ours, *validate],
        "vetbox, installed": [str(Path(ours).parent / "packaging/vetbox"), *validate],
        "vetbox, one thread": [ours, *validate, "--jobs", "1"],
        **schema_peers(f"{rules}.schema.json", document),
        "vetbox 0.1.0": [old, *validate],
        "conftest": [str(programs / "conftest"), "test", "-p", f"{rules}.rego", document],
        "CUE": [str(programs / "cue"), "vet", "-c", f"{rules}.cue", document],
    }
    return {name: words for name, words in every.items() if Path(words[0]).exists()}


def check_that_all_can_fail(ours: str, old: str, scratch: Path) -> None:
    faulty = str(write_schedule(scratch, 200, "--faults", "5"))
    for name, words in commands(ours, old, faulty).items():
        if subprocess.run(words, capture_output=True).returncode == 0:
            raise SystemExit(f"error: {name} passes a faulty schedule")


def measure(every: dict[str, list[str]], tasks: int, rounds: int) -> dict[str, float]:
    """The slow ones take three turns at the larger sizes, and CUE none at the largest."""
    quick = [name for name in every if name not in SLOW or tasks == min(ROUNDS_BY_TASKS)]
    slow = [n for n in every if n not in quick and (n != "CUE" or tasks < max(ROUNDS_BY_TASKS))]
    samples = compare([every[name] for name in quick], rounds)
    samples += compare([every[name] for name in slow], 3)
    return {name: each.seconds for name, each in zip(quick + slow, samples, strict=True)}


def main(ours: str, old: str) -> None:
    print(describe_machine(), end="\n\n")
    rows: dict[str, list[str]] = {}
    with tempfile.TemporaryDirectory() as folder:
        check_that_all_can_fail(ours, old, Path(folder))
        for tasks, rounds in ROUNDS_BY_TASKS.items():
            every = commands(ours, old, str(write_schedule(Path(folder), tasks)))
            for name, seconds in (times := measure(every, tasks, rounds)).items():
                ratio = seconds / times["vetbox"]
                rows.setdefault(name, []).append(f"{seconds * 1000:,.1f} ms, {ratio:,.1f}x")
    print("| Program |", " | ".join(f"{tasks:,} tasks" for tasks in ROUNDS_BY_TASKS), "|")
    print("|---|" + "--:|" * len(ROUNDS_BY_TASKS))
    for name, cells in rows.items():
        print(f"| {name} |", " | ".join(cells), "|")
    if "CUE" not in rows:
        print("\nconftest and CUE are left out. They are installed if micromamba is on PATH.")
    print()


if __name__ == "__main__":
    main(*sys.argv[1:])
