"""Running the real command, and writing the files that it reads."""

import json
import os
import re
import subprocess
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
BUILD = ROOT / os.environ.get("VETBOX_BUILD", "build")
VETBOX = BUILD / os.environ.get("VETBOX_COMMAND", "vetbox")
LATER_VETBOX = BUILD / "tests/errata/vetbox"
PEER = ROOT / ".venv/peer/bin"
EXAMPLES = ROOT / "examples"
SHARED = Path(os.environ["VETBOX_SHARED"]) if os.environ.get("VETBOX_SHARED") else None
FORMATS = ["text", "json", "feedback", "sarif", "junit", "github", "html", "csv", "portfolio"]

# A program that loads the library must be built with the same sanitizers.
SANITIZER_FLAGS = sorted(
    set(re.findall(r"-fsanitize=[\w,]+", (BUILD / "compile_commands.json").read_text()))
)

needs_shared = pytest.mark.skipif(not SHARED, reason="VETBOX_SHARED is not set")


@dataclass
class Result:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out, parse_float=Decimal)

    @property
    def reports(self):
        return [json.loads(line) for line in self.out.splitlines()]

    @property
    def findings(self):
        return self.json["findings"]

    @property
    def faults(self):
        """The rule and path of each finding that is not ok."""
        return [(each["rule_id"], each["path"]) for each in self.findings if not each["ok"]]


def vetbox(*arguments, stdin=b"", program=VETBOX, **options):
    done = subprocess.run(
        [program, *arguments], input=stdin, capture_output=True, timeout=120, **options
    )
    assert done.returncode in (0, 1, 2), done.stderr.decode(errors="replace")
    return Result(done.returncode, done.stdout.decode(), done.stderr.decode())


def write(name, contents):
    """Bytes and text are written as they are, anything else as JSON."""
    if not isinstance(contents, bytes | str):
        contents = json.dumps(contents, indent=1)
    Path(name).write_bytes(contents if isinstance(contents, bytes) else contents.encode())
    return name


def toml_value(value):
    if isinstance(value, dict):
        members = (f"{toml_value(key)} = {toml_value(each)}" for key, each in value.items())
        return "{" + ", ".join(members) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(toml_value, value)) + "]"
    return str(value) if isinstance(value, Decimal) else json.dumps(value, ensure_ascii=False)


def heading(domain="test", gate="no_fail", auditor=None):
    text = f'[policy]\nname = "test"\ndomain = "{domain}"\ngate = "{gate}"\n'
    if auditor:
        text += "[auditor]\n" + "".join(f"{k} = {toml_value(v)}\n" for k, v in auditor.items())
    return text


def rule(check, rule_id="R", severity="fail", **params):
    return (
        f'[[rule]]\nid = "{rule_id}"\nseverity = "{severity}"\ncheck = "{check}"\n'
        f"params = {toml_value(params)}\n"
    )


ALWAYS_OK = rule("required", fields=[])


def validate(document, policy, *flags):
    files = write("d.json", document), "--policy", write("p.toml", policy)
    return vetbox("validate", *files, *flags)


def check(name, document, **params):
    return validate(document, heading() + rule(name, **params), "--json")


def audit(domain, document, **params):
    return validate(document, heading(domain, auditor=params) + ALWAYS_OK, "--json")


def outcomes(name, nodes, **params):
    """Judges many nodes, given as JSON text, in one run: True, False or "error" for each."""
    report = check(name, "[" + ",".join(nodes) + "]", scope="[]", **params).json
    by_path = {
        each["path"]: each.get("ok", "error") for each in report["findings"] + report["errors"]
    }
    return [by_path[f"$[{index}]"] for index in range(len(nodes))]
