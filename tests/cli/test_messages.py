"""Each rule of each bundled policy says where the fault is, what is there and what should be.
The cases are in message_cases, and messages.py says how to write one."""

import importlib
import re
import tomllib
from dataclasses import replace
from pathlib import Path

import pytest
from messages import CASES, Sheet
from sheets import extending
from support import ROOT, toml_value, vetbox, write

for table in sorted(Path(__file__).with_name("message_cases").glob("*.py")):
    importlib.import_module(f"message_cases.{table.stem}")

# Signs of an expression, a pattern or a template.
RULE_CODE = re.compile(
    r"\b(self|doc|vars|parent|baseline)\.[a-z?]|&&|\|\||[=!<>]=| is false\b|\(\?|\\[bdswW]|\[A-Z"
    r"|\.(all|exists|filter|map|matches|orValue)\(|\b(has|size|abs)\(|[{}]"
)
# What only a programmer reads: an index, a list in brackets, a key, an ISO date or a bare amount.
NOT_FOR_A_SHEET = re.compile(
    r"\[[\d']|[a-z][=_]\w+ (?!under \[input)|\d{4}-\d\d-\d\d|(?<![\d.])\d{5}|\d{4}\.\d"
)


def findings_on(pack, file):
    policy, flags = f"builtin:{pack.policy}", list(pack.flags)
    if pack.vars:
        settings = "".join(f"{key} = {toml_value(each)}\n" for key, each in pack.vars.items())
        policy = extending(pack.policy, "[vars]\n" + settings)
    if pack.baseline:
        earlier = pack.baseline.files(None)[0]
        flags += ["--baseline", write(f"earlier-{earlier.name}", earlier.contents)]
    done = vetbox("validate", write(file.name, file.contents), "--policy", policy, "--json", *flags)
    assert done.code != 2, done.out + done.err
    return done.findings


def faults_of(rule, findings):
    return [each for each in findings if each["rule_id"] == rule and not each["ok"]]


def holds(message, words):
    """Whole words and numbers only, so that 5.00 is found in neither 15.00 nor -5.00."""
    start = r"(?<![\w-])(?<!\d[.,])" if re.match(r"\w", words) else ""
    end = r"(?!\w|[.,]\d)" if re.match(r"\w", words[-1]) else ""
    return re.search(start + re.escape(words) + end, message)


def own_words(message):
    """Without the lines of code that it quotes from a diff."""
    return re.sub(r"`[^`]*`", "", message)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.rule)
def test_a_message_names_the_place_what_is_there_and_what_should_be(case):
    for file in case.pack.good.changed(case.damage).files(case.at):
        findings = findings_on(replace(case.pack, **case.given), file)
        faults = faults_of(case.rule, findings)
        assert faults, [each for each in findings if not each["ok"]]
        message = faults[0]["message"]
        assert {key: faults[0].get(key) for key in file.place} == file.place, message
        assert [words for words in case.words if not holds(message, words)] == [], message
        if isinstance(case.pack.good, Sheet):
            assert not NOT_FOR_A_SHEET.search(message), message
        for each in findings:
            assert not RULE_CODE.search(own_words(each["message"])), each


def test_it_is_the_damage_that_draws_each_message():
    for pack in {id(case.pack): case.pack for case in CASES}.values():
        findings = findings_on(pack, pack.good.files(None)[0])
        for case in CASES:
            assert case.pack is not pack or faults_of(case.rule, findings) == []


def test_every_rule_of_every_bundled_policy_has_a_case():
    rules = {
        rule["id"]
        for path in (ROOT / "policies").glob("*.toml")
        for rule in tomllib.loads(path.read_text())["rule"]
    }
    assert sorted(rules - {case.rule for case in CASES}) == []


def test_every_finding_of_an_auditor_has_a_case():
    """Only the manual lists them. Finding 000 is the all-clear, and each auditor has a 900."""
    manual = "".join(path.read_text() for path in (ROOT / "docs/reference").glob("*.md"))
    findings = set(re.findall(r"\bAUD-[A-Z]{3}-(?!000)\d{3}", manual))
    findings |= {each[:-3] + "900" for each in findings}
    assert len(findings) > 10
    assert sorted(findings - {case.rule for case in CASES}) == []
