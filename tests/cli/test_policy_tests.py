"""[[test]] and `vetbox test`."""

import re
from pathlib import Path

import pytest
from support import ROOT, heading, rule, toml_value, vetbox, write

POLICY = (
    heading()
    + rule("range", "LOW", field="n", min=0)
    + rule("expr", "HIGH", "warn", expr="self.n < 10")
)


def case(name="a case", **keys):
    return "[[test]]\n" + "".join(
        f"{k} = {toml_value(v)}\n" for k, v in (keys | {"name": name}).items()
    )


def run_tests(policy, *flags):
    return vetbox("test", write("p.toml", policy), *flags)


LOW = case("low", document={"n": -1}, verdict="fail", failing=["LOW"])
HIGH = case("high", document={"n": 10}, verdict="pass", failing=["HIGH"])


def test_rules_that_never_failed_are_listed_and_count_under_strict():
    result = run_tests(POLICY + LOW)
    assert (result.code, result.out.splitlines()) == (
        0,
        [
            "PASS low",
            "no test has seen these rules fail: HIGH",
            "tests: 1  (1 passed, 0 failed, 0 errors)",
        ],
    )
    assert run_tests(POLICY + LOW, "--strict").code == 1
    assert run_tests(POLICY, "--strict").code == 1
    assert run_tests(POLICY + LOW + HIGH, "--strict").code == 0


@pytest.mark.parametrize(
    ("keys", "reason"),
    [
        ({"document": {"n": 1}, "verdict": "fail"}, "the verdict should be 'fail', but is 'pass'"),
        ({"document": {"n": -1}, "verdict": "pass"}, "LOW fails at $: n=-1"),
        ({"document": {"n": 1}, "failing": ["LOW"]}, "LOW was expected to fail"),
        ({"document": {"n": 10}, "failing": []}, "HIGH was not expected to fail, at $: self.n < 10"),
        ({"document": {"n": "x"}, "failing": []}, "LOW could not be evaluated at $: "),
        ({"text": "{", "verdict": "fail"}, "the document cannot be read: "),
        ({"document": {"n": -1}, "verdict": "fail", "waived": ["LOW"]}, "LOW was expected to be waived"),
    ],
)  # fmt: skip
def test_a_wrong_expectation_fails_and_says_why(keys, reason):
    result = run_tests(POLICY + case(**keys) + LOW)
    assert result.code == 1
    assert result.out.startswith("FAIL a case\n")
    assert reason in result.out
    assert "\nPASS low\n" in result.out


def test_files_are_found_from_the_policy_and_a_missing_one_is_an_error():
    Path("site").mkdir()
    write("site/p.toml", POLICY + case(file="d.json", verdict="error"))
    assert vetbox("test", "site/p.toml").code == 2
    write("site/d.json", {"n": "x"})
    assert vetbox("test", "site/p.toml").code == 0


def test_a_test_brings_its_own_date_and_baseline():
    policy = (
        heading()
        + rule("expr", expr="self.n == baseline.n")
        + '[[waiver]]\nrule = "R"\nreason = "r"\nowner = "o"\nexpires = 2027-01-01\n'
    )
    given = {"document": {"n": 1}, "baseline": {"n": 2}}
    early = case(**given, as_of="2027-01-01", verdict="pass", failing=[], waived=["R"])
    undated = case(**given, failing=["R"])
    assert run_tests(policy + early + undated, "--as-of", "2027-01-02").code == 0
    assert run_tests(policy + undated).code == 2


def test_inherited_tests_are_not_judged_but_show_what_can_still_fail():
    write("base.toml", POLICY + LOW + HIGH)
    child = '[policy]\nextends = "base.toml"\n'
    assert run_tests(child, "--strict").out == "tests: 0  (0 passed, 0 failed, 0 errors)\n"
    loosened = run_tests(child + '[[rule]]\nid = "LOW"\nparams.min = -5\n')
    assert (loosened.code, "these rules fail: LOW\n" in loosened.out) == (0, True)


def test_the_worst_of_several_policies_counts():
    good, bad = (
        write("a.toml", POLICY + LOW),
        write("b.toml", POLICY + case(text="1", verdict="pass")),
    )
    assert vetbox("test", bad, good).code == 1
    assert vetbox("test", "absent.toml", bad, good).code == 2


@pytest.mark.parametrize(
    ("keys", "complaint"),
    [
        ({"document": {}}, "it expects nothing"),
        ({"verdict": "pass"}, "exactly one of document, file and text"),
        ({"document": {}, "verdict": "ok"}, "unknown verdict 'ok'"),
        ({"document": {}, "failng": []}, "(did you mean 'failing'?)"),
    ],
)
def test_a_malformed_test_is_refused_at_load(keys, complaint):
    result = run_tests(POLICY + case(**keys))
    assert (result.code, complaint in result.err) == (2, True)


# A bundled policy cannot hold a workbook, so test_workbook_audit.py and test_cost_packs.py make
# these rules fail.
NEED_WORKBOOKS = {"estimate": ["EST-2-003"], "workbook": [f"WBK-{n:03}" for n in range(1, 12)]}


@pytest.mark.parametrize("name", sorted(path.stem for path in ROOT.glob("policies/*.toml")))
def test_each_bundled_policy_has_tests_that_make_every_rule_fail(name):
    result = vetbox("test", f"builtin:{name}", "--strict")
    assert (result.code == 0) == (name not in NEED_WORKBOOKS), result.out + result.err
    assert re.findall(r"\b(?:EST|WBK)-[\d-]+", result.out) == NEED_WORKBOOKS.get(name, [])
