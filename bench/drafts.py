"""Time the contract for schedules beside the plain pack, on one draft: drafts.py OURS"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import compare, describe_machine

ROUNDS = {200: 301, 2000: 51, 20000: 11}
POLICIES = "builtin:schedule_draft", "builtin:schedule"


def undated_draft(count: int) -> dict[str, object]:
    """Four crews work side by side, and each waits a day for its neighbour at every step."""
    tasks = [
        {
            "id": f"T{n}",
            "name": f"Fit out room {n}",
            "duration_days": 1 + n * 7 % 9,
            "depends_on": [f"T{max(n - 4, 0)}", *[{"id": f"T{n - 5}", "lag_days": 1}] * (n > 5)],
            "total_float_days": 0,
            "critical": True,
            "resource": "fitters",
            "crew_size": 2 + n % 3,
        }
        for n in range(count)
    ]
    tasks[0]["depends_on"] = []
    tasks[-1]["depends_on"] = [f"T{count - back}" for back in range(2, 6)]
    resources = [{"id": "fitters", "capacity": 16}]
    return {"project": "Hotel", "start": "2027-03-01", "resources": resources, "tasks": tasks}


def main(ours: str) -> None:
    print(describe_machine(), end="\n\n")
    print("| Tasks | `schedule_draft`, ms | `schedule`, ms | Ratio |")
    print("|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        draft = Path(scratch, "draft.json")
        for count, rounds in ROUNDS.items():
            draft.write_text(json.dumps(undated_draft(count)))
            draft.write_bytes(subprocess.check_output([ours, "schedule", draft, "--fill"]))
            commands = [[ours, "validate", str(draft), "--policy", each] for each in POLICIES]
            contract, pack = (each.seconds * 1000 for each in compare(commands, rounds))
            print(f"| {count:,} | {contract:.1f} | {pack:.1f} | {contract / pack:.2f} |")
    print()


if __name__ == "__main__":
    main(*sys.argv[1:])
