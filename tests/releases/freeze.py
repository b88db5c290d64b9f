"""Freezes what a release wrote and offered: freeze.py CHECKOUT

CHECKOUT is a clean checkout of the released commit, in which `make test` has run. Everything in
the new folder comes from that commit's own programs. README.md describes the folder.
"""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).parent.resolve()
AS_OF = "2027-03-15"

EXTRA_FILES = {
    "extends.toml": """[policy]
name = "site"
extends = "builtin:schedule"
as_of = 2027-03-15

[[waiver]]
rule = "SCH-003"
reason = "The dates are being corrected"
owner = "planning"
expires = 2027-12-31
""",
    "bad_pattern.toml": """[policy]
name = "p"
domain = "test"

[[rule]]
id = "R"
severity = "fail"
check = "regex"
params = { field = "project", pattern = "(a" }
""",
    "shed.toml": """project = "Shed"
tasks = [{ id = "A", name = "Slab", start = 2027-03-01, end = 2027-03-05, crew_size = 4 }]
""",
    "shed.yaml": """project: Shed
tasks:
  - {id: A, name: Slab, start: 2027-03-05, end: 2027-03-01, crew_size: 4}
""",
    "broken.yaml": "project: Shed: Yard\n",
    "broken.xml": "<Project><Tasks></Project>\n",
}

PYTHON_PROGRAM = """
import json, vetbox
policy = vetbox.Policy.from_dict({"policy": {"name": "made", "extends": "builtin:budget"}})
vetbox.run(json.load(open("files/budget_bad.json")), policy).write_trace("traces/python.jsonl")
"""


def validations(checkout):
    """Gives the name, document and policy of each trace, its further flags, and its further pins."""
    for path in sorted((checkout / "policies").glob("*.toml")):
        dated = ["--as-of", AS_OF] if path.stem == "corrective_actions" else []
        for example in sorted(
            (checkout / "examples").glob(f"{path.stem.removesuffix('_audit')}_[gb]*")
        ):
            name = f"{example.stem}_{example.suffix[1:]}"
            yield name, example.name, f"builtin:{path.stem}", dated, dated
    baseline = ["--baseline", "files/schedule_baseline.xer"]
    yield "dcma14", "schedule_bad.xer", "builtin:dcma14", [], []
    yield "dcma14_baseline", "schedule_good.xer", "builtin:dcma14", baseline, baseline
    for name in (
        "shed.toml",
        "shed.yaml",
        "plans.jsonl",
        "reply.md",
        "plan.xml",
        "broken.yaml",
        "broken.xml",
    ):
        yield name.replace(".", "_"), name, "builtin:schedule", [], []
    yield "budget_xlsx", "budget.xlsx", "builtin:budget", [], []
    yield "encoding", "budget_good.csv", "builtin:budget", ["--encoding", "windows-1252"], []
    yield "extends", "schedule_bad.json", "files/extends.toml", [], []
    yield "bad_pattern", "schedule_good.json", "files/bad_pattern.toml", [], []
    yield "checks", "checks.json", "files/checks.toml", [], []
    yield "language", "language.json", "files/language.toml", [], []


class Freezer:
    def __init__(self, checkout, scratch):
        self.checkout, self.scratch = checkout, scratch
        # The trace of a run names folders, so the command runs from one that tells nothing.
        self.vetbox = shutil.copy(checkout / "build/vetbox", scratch)
        self.folder = HERE / self.run("--version", cwd=scratch).split()[1]
        self.pins = {}

    def run(self, *words, cwd=None):
        environment = {"PATH": "/usr/bin:/bin", "HOME": str(self.scratch / "home")}
        command = [self.vetbox, *words]
        return subprocess.run(
            command, cwd=cwd or self.folder, env=environment, capture_output=True, text=True
        ).stdout

    def copy_files(self):
        files = self.folder / "files"
        shutil.copytree(
            self.checkout / "tests/traces/inputs", files, ignore=shutil.ignore_patterns("odd_*")
        )
        for pattern in ("*_good.*", "*_bad.*", "*_baseline.*", "two_agents.toml"):
            for path in (self.checkout / "examples").glob(pattern):
                shutil.copy(path, files)
        for name, text in EXTRA_FILES.items():
            (files / name).write_text(text)
        shutil.copy(self.checkout / "include/vetbox.h", self.folder)
        (self.folder / "traces").mkdir()

    def validate(self, name, document, policy, flags, pins):
        document = f"files/{document}"
        self.run(
            "validate", document, "--policy", policy, *flags, "--trace", f"traces/{name}.jsonl"
        )
        self.pins[name] = ["--policy", policy, "--document", document, *pins]

    def sign(self):
        key = self.scratch / "key"
        subprocess.run(
            ["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", "", "-f", key], check=True
        )
        (self.folder / "files/signers").write_text(
            f"corpus {key.with_suffix('.pub').read_text().strip()}\n"
        )
        pins = ["--signers", "files/signers", "--require-pass"]
        self.validate("signed", "schedule_good.json", "builtin:schedule", ["--sign", key], pins)

    def gated_run(self):
        site = self.scratch / "site"
        site.mkdir()
        for name in ("vetbox.toml", "stand_in.sh"):
            shutil.copy(self.checkout / "examples/gated_run" / name, site)
        self.run("run", "--trace", "run.jsonl", "planner", cwd=site)
        shutil.copy(site / "run.jsonl", self.folder / "traces/gated_run.jsonl")
        shutil.copy(site / "approved/schedule.json", self.folder / "files/released.json")
        shutil.copy(site / "vetbox.toml", self.folder / "files/gated_run.toml")
        self.pins["gated_run"] = [
            "--policy",
            "builtin:schedule",
            "--document",
            "files/released.json",
            "--require-pass",
        ]

    def python(self):
        build = self.checkout / "build"
        environment = {"PYTHONPATH": str(build / "python")}
        subprocess.run(
            [sys.executable, "-c", PYTHON_PROGRAM], cwd=self.folder, env=environment, check=True
        )
        self.pins["python"] = []
        with (self.folder / "interface.txt").open("w") as names:
            subprocess.run(
                [sys.executable, HERE.parent / "cli/interface.py", build], stdout=names, check=True
            )

    def write_index(self):
        rows = []
        for name, pins in sorted(self.pins.items()):
            trace = f"traces/{name}.jsonl"
            (self.folder / trace).chmod(0o644)
            replayed = json.loads(self.run("replay", trace, *pins, "--json"))
            assert replayed["ok"], (name, replayed)
            rows.append(
                {
                    "trace": trace,
                    "verdict": replayed["verdict"],
                    "hash": replayed["hash"],
                    "pins": pins,
                }
            )
        (self.folder / "traces.json").write_text(
            "[\n" + ",\n".join(map(json.dumps, rows)) + "\n]\n"
        )


def freeze(checkout):
    with tempfile.TemporaryDirectory(dir="/var/tmp") as scratch:
        freezer = Freezer(checkout, Path(scratch))
        freezer.copy_files()
        for validation in validations(checkout):
            freezer.validate(*validation)
        freezer.sign()
        freezer.gated_run()
        freezer.python()
        freezer.write_index()


if __name__ == "__main__":
    freeze(Path(sys.argv[1]).resolve())
