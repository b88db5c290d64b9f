"""Time the JavaScript package beside the native command and Ajv: javascript.py OURS"""

import sys
import tempfile
from pathlib import Path

from files import ACTIVITIES, make_file
from peers import schema_peers
from timing import compare, describe_machine
from workload import find_workload, write_schedule

ROUNDS = 7
TASKS = 100_000
PACKAGE = Path(__file__).parents[1] / "js/dist"

# A program that imports the package, as a user's would. It exits as the command does.
PROGRAM = f"""
import {{ readFileSync }} from "node:fs";
import {{ validate }} from "{(PACKAGE / "index.js").as_uri()}";
const [name, policy] = process.argv.slice(1);
const {{ verdict }} = await validate({{ name, bytes: readFileSync(name) }}, policy);
process.exitCode = ["pass", "fail", "error"].indexOf(verdict);
"""


def ways_to_judge(ours: str, document: str, policy: str) -> dict[str, list[str]]:
    words = ["validate", document, "--policy", policy]
    return {
        "native": [ours, *words],
        "package": ["node", "--input-type=module", "--eval", PROGRAM, document, policy],
        "command": ["node", str(PACKAGE / "node/command.js"), *words],
    }


def race(title: str, ways: dict[str, list[str]], peer: str) -> None:
    samples = compare(list(ways.values()), ROUNDS, may_end=1)
    ms = {name: each.seconds * 1000 for name, each in zip(ways, samples, strict=True)}
    cells = [f"{ms[name]:,.0f} ms, {ms[name] / ms[peer]:.2f}x" for name in ("package", "command")]
    print(f"| {title} | {peer}, {ms[peer]:,.0f} ms | {' | '.join(cells)} |", flush=True)


def main(ours: str) -> None:
    print(describe_machine(), end="\n\n")
    print("| Job | Peer | The package | Its command |\n|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        export = make_file(Path(folder) / "plan.xer", ACTIVITIES)
        for pack in "dcma14", "schedule_review":
            ways = ways_to_judge(ours, export, f"builtin:{pack}")
            race(f"{ACTIVITIES:,} activities, `{pack}`", ways, "native")
        document = str(write_schedule(Path(folder), TASKS))
        rules = f"{find_workload().resolve()}/schedule"
        ways = ways_to_judge(ours, document, f"{rules}.toml")
        ways["Ajv"] = schema_peers(f"{rules}.schema.json", document)["Ajv"]
        race(f"{TASKS:,} tasks", ways, "Ajv")
    print()


if __name__ == "__main__":
    main(*sys.argv[1:])
