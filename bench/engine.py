"""Time reading and scheduling beside MPXJ, and how the engine scales: engine.py OURS"""

import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from files import ACTIVITIES, ROUNDS, make_file
from timing import compare, describe_machine, run_once

# The virtual machine is started, and the classes are loaded, before the clock is.
PEER_SCRIPT = """
import sys, time, jpype, mpxj
jpype.startJVM()
from org.mpxj.cpm import PrimaveraScheduler
from org.mpxj.reader import UniversalProjectReader
started = time.perf_counter()
read = UniversalProjectReader().read(sys.argv[1])
PrimaveraScheduler().schedule(read, read.getProjectProperties().getStatusDate())
seconds = time.perf_counter() - started
print(seconds, read.getProjectProperties().getScheduledFinish())
"""


def time_peer(path: str, finish: str) -> float:
    output = subprocess.check_output([sys.executable, "-c", PEER_SCRIPT, path], text=True)
    seconds, their_finish = output.split()[-2:]
    if not finish.startswith(their_finish):
        raise SystemExit(f"error: MPXJ finishes on {their_finish}, and vetbox on {finish}")
    return float(seconds)


def race(ours: str, path: str) -> None:
    command = [ours, "schedule", path, "--json"]
    # Only the start is read, since a child's peak memory counts from this process's.
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as run:
        assert run.stdout
        finish = run.stdout.read(200).decode().split('"finish":"')[1].split('"')[0]
    rounds = [
        (run_once(command, may_end=1).seconds, time_peer(path, finish)) for _ in range(ROUNDS)
    ]
    own, other = map(statistics.median, zip(*rounds, strict=True))
    print(f"| Read and schedule {ACTIVITIES:,} activities | ms | Times |\n|---|--:|--:|")
    print(f"| vetbox schedule --json, the whole process | {own * 1000:,.0f} | 1 |")
    print(f"| MPXJ, without start-up | {other * 1000:,.0f} | {other / own:.1f} |\n", flush=True)


def scale(ours: str, paths: list[str]) -> None:
    """The stored dates of these files leave gaps, so nearly every activity is a difference."""
    print(f"| {ACTIVITIES:,} activities | ms | MB | Ten times the activities: time | memory |")
    print("|---|--:|--:|--:|--:|")
    for name, count in ("schedule", 1), ("compare", 2):
        commands = [[ours, name, *[path] * count, "--json"] for path in paths]
        small, large = compare(commands, ROUNDS, may_end=1)
        print(
            f"| {name} | {small.seconds * 1000:,.0f} | {small.peak_bytes / 1e6:,.0f} "
            f"| {large.seconds / small.seconds:.1f} | {large.peak_bytes / small.peak_bytes:.1f} |"
        )


def main(ours: str) -> None:
    print(describe_machine(), end="\n\n")
    with tempfile.TemporaryDirectory() as scratch:
        paths = [make_file(Path(scratch, f"{n}.xer"), n) for n in (ACTIVITIES, 10 * ACTIVITIES)]
        if shutil.which("java"):
            race(ours, paths[0])
        else:
            print("MPXJ was left out, since it needs Java.\n")
        scale(ours, paths)


if __name__ == "__main__":
    main(*sys.argv[1:])
