"""Time a probe beside 30 validations by vetbox 0.1.0: probe.py OURS PEER"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import compare, describe_machine
from workload import find_workload, write_schedule

TASKS, VALIDATIONS, ROUNDS = 200, 30, 9


def main(ours: str, peer: str) -> None:
    print(describe_machine(), end="\n\n")
    print(f"| Policy | Damages tried | Probe, ms | {VALIDATIONS} runs of 0.1.0, ms | Ratio |")
    print("|---|--:|--:|--:|--:|")
    policy = str(find_workload() / "schedule.toml")
    with tempfile.TemporaryDirectory() as scratch:
        document = str(write_schedule(Path(scratch), TASKS))
        for name, probed in ("The workload's", policy), ("`builtin:schedule`", "builtin:schedule"):
            probe = [ours, "probe", document, "--policy", probed, "--all", "--json"]
            tried = json.loads(subprocess.run(probe, capture_output=True).stdout)["tried"]
            validate = [peer, "validate", document, "--policy", policy]
            new, old = compare([probe, validate], ROUNDS, may_end=1)
            allowed = old.seconds * VALIDATIONS
            print(
                f"| {name} | {tried:,} | {new.seconds * 1000:,.0f} | {allowed * 1000:,.0f} "
                f"| {new.seconds / allowed:.2f} |"
            )
    print()


if __name__ == "__main__":
    main(*sys.argv[1:])
