"""Several parents of a policy, and several documents in a judgement."""

import json
from pathlib import Path

import pytest
from support import ALWAYS_OK, EXAMPLES, heading, rule, validate, vetbox, write
from traces import read_trace, write_trace


def extending(*parents):
    return f'[policy]\nname = "child"\nextends = {json.dumps(parents)}\n'


def failing(document, policy):
    return [rule_id for rule_id, _ in validate(document, policy, "--json").faults]


def test_later_parents_win():
    write(
        "a.toml",
        heading() + "[vars]\nmost = 1\nother = 1\n" + rule("expr", "A", expr="self.n <= vars.most"),
    )
    write("b.toml", heading() + "[vars]\nmost = 5\n" + rule("required", "B", fields=["b"]))
    assert failing({"n": 3}, extending("a.toml", "b.toml")) == ["B"]
    assert failing({"n": 3}, extending("b.toml", "a.toml")) == ["B", "A"]


def test_a_whole_rule_replaces_its_namesake_and_takes_nothing_from_it():
    write("a.toml", heading() + rule("required", fields=["a"], where="false"))
    write("b.toml", heading() + rule("required", fields=["b"]))
    assert (
        validate({}, extending("a.toml", "b.toml"), "--json").findings[0]["message"] == "missing b"
    )


def test_the_auditors_of_all_parents_run_also_for_a_grandchild():
    write(
        "both.toml",
        extending("builtin:schedule", "builtin:budget") + "[auditor]\nmax_task_days = 1\n",
    )
    document = {}
    for name in "schedule", "budget":
        document |= json.loads((EXAMPLES / f"{name}_bad.json").read_text())
    found = failing(document, '[policy]\nextends = "both.toml"\ndomain = "site"\n')
    assert {"AUD-SCH-001", "AUD-SCH-003", "AUD-BUD-001", "SCH-003", "BUD-003"} <= set(found)


def test_one_parent_s_auditor_is_still_dropped_with_its_domain():
    policy = '[policy]\nextends = "builtin:schedule"\ndomain = "site"\n'
    assert not any(each.startswith("AUD") for each in failing({"tasks": 1}, policy))


def test_a_shared_ancestor_counts_once_and_does_not_undo_a_change():
    write(
        "base.toml",
        heading()
        + rule("range", field="n", max=9)
        + '[[test]]\nname = "t"\ndocument.n = 1\nverdict = "pass"',
    )
    write("strict.toml", '[policy]\nextends = "base.toml"\n[[rule]]\nid = "R"\nparams.max = 2')
    write("other.toml", '[policy]\nextends = "base.toml"\n' + rule("required", "B", fields=[]))
    result = validate({"n": 5}, extending("strict.toml", "other.toml"), "--trace", "t.jsonl")
    assert result.code == 1
    assert [each["name"] for each in read_trace() if each.get("role") == "parent"] == [
        "strict.toml",
        "base.toml",
        "other.toml",
    ]
    assert vetbox("replay", "t.jsonl", "--policy", "p.toml").code == 0
    assert "extends strict.toml, other.toml" in vetbox("explain", "p.toml").out
    write("other.toml", Path("other.toml").read_text() + "\n")
    assert vetbox("replay", "t.jsonl", "--policy", "p.toml").code == 1


@pytest.mark.parametrize(
    ("parents", "words"),
    [
        ([], "empty list"),
        (["a.toml", 1], "must be a file name"),
        (["a.toml", "p.toml"], "extends itself"),
        (["a.toml", "bad.toml"], "p.toml:3:22: rule X: bad.toml:"),
    ],
)
def test_a_bad_list_of_parents(parents, words):
    write("a.toml", heading() + ALWAYS_OK)
    write("bad.toml", heading() + rule("nope", "X"))
    result = validate({}, extending(*parents))
    assert (result.code, words in result.err) == (2, True), result.err


AGREED = rule(
    "expr",
    scope="items[]",
    expr="refs.rates.items.exists(r, r.description == self.description && r.rate == self.rate)",
)
WITH_RATES = (
    heading()
    + '[refs.rates]\npolicy = "builtin:estimate"\ndescription = "the agreed rates"\n'
    + AGREED
)
RATES = "Description;Qty;Unit price;Total\nSand;1;12,50;12,50\n"
SAND = {"items": [{"description": "Sand", "rate": 12.5}]}


def test_a_reference_is_read_by_its_own_policy_and_is_embedded_and_pinned():
    flags = "--ref", f"rates={write('rates.csv', RATES)}"
    assert validate({"items": [{"description": "Sand", "rate": 13}]}, WITH_RATES, *flags).code == 1
    result = validate(SAND, WITH_RATES, *flags, "--trace", "t.jsonl")
    assert (result.code, result.err) == (0, "")
    pinned = vetbox("replay", "t.jsonl", *flags, "--policy", "p.toml", "--json")
    assert (pinned.code, pinned.json["refs"]["rates"]["pinned"]) == (0, True)
    write("rates.csv", RATES.replace("12,50", "13,00"))
    assert "pin it with --ref" in vetbox("replay", "t.jsonl").out
    assert (
        "the reference in the trace is not 'rates.csv'" in vetbox("replay", "t.jsonl", *flags).out
    )
    assert "without the reference 'x'" in vetbox("replay", "t.jsonl", "--ref", "x=rates.csv").out


TWO = (
    heading()
    + "[refs.a]\n[refs.b]\noptional = true\n"
    + rule("expr", expr="refs.b == null || refs.a.n < refs.b.n")
)


def test_the_order_of_the_flags_does_not_change_the_trace_and_a_swap_is_noticed():
    flags = [f"--ref=a={write('a.json', {'n': 1})}", f"--ref=b={write('b.yaml', 'n: 2')}"]
    validate({}, TWO, *flags, "--trace", "t.jsonl")
    validate({}, TWO, *reversed(flags), "--trace", "u.jsonl")
    records = read_trace()
    assert records == read_trace("u.jsonl")
    assert records[0]["options"]["refs"] == {"a": "json", "b": "yaml"}
    records[2], records[3] = records[3], records[2]
    assert vetbox("replay", write_trace(records, rebuild_chain=True)).code == 1


@pytest.mark.parametrize(
    ("given", "code", "words"),
    [
        (["a=a.json"], 0, ""),
        ([], 2, "needs the reference 'a'; give it with --ref a=FILE"),
        (["a=a.json", "c=a.json"], 2, "no [refs.c]"),
        (["a=absent.json"], 2, "absent.json"),
        (["a=bad.json"], 2, "bad.json:1:2"),
        (["a=a.json", "a=a.json"], 2, "given twice"),
        (["a.json"], 2, "NAME=FILE"),
        (["a b=a.json"], 2, "cannot name a reference"),
    ],
)
def test_references_that_are_lacking_or_wrong(given, code, words):
    write("a.json", {"n": 1})
    write("bad.json", "{")
    result = validate({}, TWO, *(f"--ref={each}" for each in given), "--trace", "t.jsonl")
    assert (result.code, words in result.err) == (code, True), result.err
    assert not Path("t.jsonl").exists() or vetbox("replay", "t.jsonl").code == 0


def test_a_reference_that_is_not_declared_cannot_be_read_or_be_replaced_by_a_trace():
    assert (
        "did you mean 'rates'" in validate({}, WITH_RATES.replace("refs.rates.", "refs.rate.")).err
    )
    assert (
        "would replace"
        in validate({}, TWO, f"--ref=a={write('a.json', {})}", "--trace", "a.json").err
    )


def test_what_no_rule_reads_is_mentioned():
    write("a.json", {})
    result = validate(
        {}, heading() + "[refs.a]\n" + ALWAYS_OK, "--ref=a=a.json", "--baseline=a.json"
    )
    assert (result.code, result.err.splitlines()) == (
        0,
        [
            "note: the baseline 'a.json' is not used: no rule of the policy reads it",
            "note: the reference 'a' is not used: no rule of the policy reads it",
        ],
    )
    used = heading() + "[refs.a]\n" + rule("expr", expr="baseline == refs['a']")
    assert validate({}, used, "--ref=a=a.json", "--baseline=a.json").err == ""


def test_an_export_s_baseline_is_used_by_a_rule_that_reads_its_dates():
    files = EXAMPLES / "schedule_good.xer", "--baseline", EXAMPLES / "schedule_baseline.xer"
    own = write("p.toml", heading() + rule("required", scope="tasks[]", fields=["baseline_end"]))
    for policy, is_mentioned in (own, False), ("builtin:dcma14", False), ("builtin:schedule", True):
        assert ("not used" in vetbox("validate", *files, "--policy", policy).err) == is_mentioned


def test_the_brief_says_what_a_reference_is():
    assert "refs.rates: the agreed rates" in vetbox("brief", write("p.toml", WITH_RATES)).out


def test_a_probe_and_a_policy_s_tests_take_references():
    test = '[[test]]\nname = "{}"\ndocument = {{}}\nverdict = "{}"\nrefs = {{ a = {{ n = {} }}, b = "b.json" }}\n'
    write("b.json", {"n": 2})
    policy = write("q.toml", TWO + test.format("less", "pass", 1) + test.format("more", "fail", 3))
    assert vetbox("test", policy, "--strict").code == 0
    flags = "--policy", write("p.toml", WITH_RATES), "--ref", f"rates={write('r.csv', RATES)}"
    assert vetbox("probe", write("d.json", SAND), *flags, "--json").json["caught"] > 10
