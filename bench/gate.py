"""Time traces and replay beside vetbox 0.1.0: gate.py OURS PEER"""

import os
import sys
import tempfile
from pathlib import Path

from timing import compare, describe_machine
from workload import find_workload, write_schedule

ROUNDS_BY_TASKS = {20: 31, 100_000: 5}


def jobs(program: str, document: Path, policy: Path, trace: Path) -> dict[str, list[str]]:
    validate = [program, "validate", str(document), "--policy", str(policy)]
    return {
        "with a trace": [*validate, "--trace", str(trace)],
        "replay": [program, "replay", str(trace)],
    }


def measure(ours: str, peer: str, workload: Path, scratch: Path, tasks: int) -> None:
    document = write_schedule(scratch, tasks)
    policy = workload / "schedule.toml"
    our_jobs = jobs(ours, document, policy, scratch / "ours.jsonl")
    peer_jobs = jobs(peer, document, policy, scratch / "peer.jsonl")
    for name, command in our_jobs.items():
        written = [] if name == "replay" else [command[-1], peer_jobs[name][-1]]
        on_one_core = ["taskset", "--cpu-list", str(min(os.sched_getaffinity(0))), *command]
        turns = [on_one_core, command, peer_jobs[name]]
        pinned, new, old = compare(turns, ROUNDS_BY_TASKS[tasks], outputs=written)
        # A child starts with its parent's peak, so only a figure well above that means anything.
        size = document.stat().st_size
        memory = f"{new.peak_bytes / size:.1f}x, {old.peak_bytes / size:.0f}x" if size > 1e7 else ""
        print(
            f"| {tasks:,} | {name} | {new.seconds * 1000:,.1f} | {old.seconds * 1000:,.0f} "
            f"| {old.seconds / new.seconds:.0f} | {old.seconds / pinned.seconds:.0f} | {memory} |",
            flush=True,
        )


def main(ours: str, peer: str) -> None:
    workload = find_workload()
    print(describe_machine(), end="\n\n")
    print("| Tasks | Job | vetbox, ms | 0.1.0, ms | Times faster | On one core | Peak memory |")
    print("|--:|---|--:|--:|--:|--:|---|")
    with tempfile.TemporaryDirectory() as scratch:
        for tasks in ROUNDS_BY_TASKS:
            measure(ours, peer, workload, Path(scratch), tasks)


if __name__ == "__main__":
    main(*sys.argv[1:])
