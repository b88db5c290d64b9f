"""What docs/guides/upgrading.md tells a user of 0.2.0. test_differences.py covers 0.1.0."""

import re
import shlex

import pytest
from support import ROOT, vetbox, write
from test_manual import BLOCK, page

RELEASE = ROOT / "tests/releases/0.2.0"
REGISTER = RELEASE / "files/corrective_actions_good.csv"
PACK = "builtin:corrective_actions"
EXAMPLES = [
    example
    for *_, text in BLOCK.findall(page("upgrading"))
    for example in re.findall(r"^\$ vetbox (.*)\n((?:(?!\$ ).*\n)*)", text, re.MULTILINE)
]


def test_the_page_has_its_examples():
    assert [line.split()[0] for line, _ in EXAMPLES] == ["validate"] * 2 + ["replay"] * 2


@pytest.mark.parametrize(("line", "shown"), EXAMPLES, ids=[line for line, _ in EXAMPLES])
def test_an_example_prints_what_it_shows(line, shown):
    """In what it shows, ... stands for any text."""
    printed = vetbox(*shlex.split(line), cwd=RELEASE).out
    pattern = ".*".join(map(re.escape, shown.split("...")))
    assert re.fullmatch(pattern, printed, re.DOTALL), printed


def validate_register(policy):
    """On this date the register passes edition 1 and fails edition 2."""
    flags = "--as-of", "2027-03-05", "--trace", "t.jsonl"
    return vetbox("validate", REGISTER, "--policy", policy, *flags).code


@pytest.mark.parametrize(("parent", "code"), [(PACK, 1), (f"{PACK}@1", 0)])
def test_a_policy_extends_the_newest_edition_unless_it_names_one(parent, code):
    policy = write("mine.toml", f'[policy]\nname = "mine"\nextends = "{parent}"\n')
    assert validate_register(policy) == code


def test_the_first_edition_does_not_bring_back_a_corrected_mistake():
    finding = {"id": "F1", "severity": "high", "status": "open", "description": "No rail"}
    findings = [finding | {"corrective_action": "To be agreed"}]
    audit = write("d.json", {"site": "Depot", "date": "2027-01-01", "findings": findings})
    result = vetbox("validate", audit, "--policy", "builtin:safety_audit@1", "--json")
    assert result.faults == [("AUD-SAF-001", "$.findings[0]")]


@pytest.mark.parametrize(
    ("pins", "code", "start"),
    [
        (["--policy", PACK], 0, "replay OK"),
        (["--require-pass"], 0, "replay OK"),
        (["--require-pass", "--policy", PACK], 1, "DIVERGED a pass is required"),
        (["--require-pass", "--policy", f"{PACK}@1"], 0, "replay OK"),
        (
            ["--policy", ROOT / "policies/corrective_actions.toml"],
            1,
            "DIVERGED the policy in the trace is not",
        ),
    ],
)
def test_what_replay_says_of_a_pass_under_the_first_edition(pins, code, start):
    assert validate_register(f"{PACK}@1") == 0
    result = vetbox("replay", "t.jsonl", *pins)
    assert (result.code, result.out[: len(start)]) == (code, start)
    assert f"| `{start}" in page("upgrading")
