"""The tables on 0.1.0 in docs/guides/upgrading.md: our exit code, and that 0.1.0 gives another."""

import pytest
from support import ALWAYS_OK, PEER, audit, heading, rule, validate, vetbox, write

HEAD = heading()
ANYTHING = HEAD + ALWAYS_OK
SCHEDULE, BUDGET, SAFETY = (
    heading(name) + ALWAYS_OK for name in ("schedule", "budget", "safety_audit")
)
EXACT_SUM = HEAD + rule("sum_equals", items="a", field="v", total="t", tolerance=0)
UNIQUE = HEAD + rule("unique", items="a", field="v")
ACYCLIC = HEAD + rule("acyclic", items="a")


def finding(**members):
    return {"findings": [{"severity": "critical", "status": "open"} | members]}


DIFFERENCES = {
    "repeated key": ('{"a": 1, "a": 2}', ANYTHING, 2),
    "NaN": ('{"a": NaN}', ANYTHING, 2),
    "infinity": ('{"a": Infinity}', ANYTHING, 2),
    "lone surrogate": ('{"a": "\\ud800"}', ANYTHING, 2),
    "byte-order mark": ("\ufeff{}", ANYTHING, 0),
    "unknown policy key": ({}, HEAD + 'owner = "x"\n' + ALWAYS_OK, 2),
    "unknown rule key": ({}, ANYTHING + 'scope = "a"\n', 2),
    "unknown check parameter": ({"a": 9}, HEAD + rule("range", field="a", min=1, mxa=5), 2),
    "unknown auditor parameter": (
        {"tasks": []},
        heading("schedule", auditor={"max_days": 1}) + ALWAYS_OK,
        2,
    ),
    "wrong type": ({"a": 1}, HEAD + rule("required", fields="a"), 2),
    "bad pattern": ({}, HEAD + rule("regex", field="a", pattern="("), 2),
    "bad scope": ({}, HEAD + rule("required", scope="a[0]", fields=[]), 2),
    "range with no bound": ({"a": 1}, HEAD + rule("range", field="a"), 2),
    "min above max": ({"a": 1}, HEAD + rule("range", field="a", min=2, max=1), 2),
    "a sum that floats miss": ('{"a": [{"v": 0.1}, {"v": 0.2}], "t": 0.3}', EXACT_SUM, 0),
    "a cent that floats lose": ('{"a": [{"v": 1e16}, {"v": 0.01}], "t": 1e16}', EXACT_SUM, 1),
    "a bound that floats blur": (
        '{"a": 1.00000000000000001}',
        HEAD + rule("range", field="a", max=1),
        1,
    ),
    "dependencies as text": ({"a": [{"id": "T1", "depends_on": "T1"}]}, ACYCLIC, 2),
    "one zone": (
        {"a": "2026-01-01T00:00Z", "b": "2026-01-02"},
        HEAD + rule("date_order", earlier="a", later="b"),
        2,
    ),
    "one zone in a schedule": (
        {"tasks": [{"start": "2026-01-01T00:00Z", "end": "2026-01-02"}]},
        SCHEDULE,
        2,
    ),
    "near miss of a domain": ({}, heading("schedules") + ALWAYS_OK, 2),
    "half of a domain": ({}, heading("safety") + ALWAYS_OK, 2),
    "[auditor] without auditors": ({}, heading("other", auditor={"a": 1}) + ALWAYS_OK, 2),
    "null is empty": ({"a": None}, HEAD + rule("nonempty", field="a"), 1),
    "blank is empty": ({"a": " "}, HEAD + rule("nonempty", field="a"), 1),
    "true is not 1": ({"a": True}, HEAD + rule("enum", field="a", allowed=[1]), 1),
    "1 is 1.0": ('{"a": [{"v": 1}, {"v": 1.0}]}', UNIQUE, 1),
    "missing under unique": ({"a": [{"v": 1}, {}]}, UNIQUE, 1),
    "ids as text in a cycle": ({"a": [{"id": 1, "depends_on": ["1"]}]}, ACYCLIC, 1),
    "ids as text in a schedule": (
        {"tasks": [{"id": 1}, {"id": 2, "depends_on": ["1"]}]},
        SCHEDULE,
        0,
    ),
    "a repeated id hides no cycle": (
        {"a": [{"id": "A", "depends_on": ["A"]}, {"id": "A"}]},
        ACYCLIC,
        1,
    ),
    "no list to audit": ({}, SCHEDULE, 1),
    "an amount as text": ({"items": [{"amount": "-5"}]}, BUDGET, 1),
    "severity in capitals": (finding(severity="Critical"), SAFETY, 1),
    "status with a space": (finding(status="In Progress"), SAFETY, 1),
    "status pending": (finding(status="pending"), SAFETY, 1),
    "status absent": ({"findings": [{"severity": "high"}]}, SAFETY, 1),
    "a date in a policy is text": (
        {"a": "2026-01-01"},
        HEAD + rule("enum", field="a", allowed=[0]).replace("[0]", "[2026-01-01]"),
        0,
    ),
    "key order under unique": (
        {"a": [{"v": {"x": 1, "y": 2}}, {"v": {"y": 2, "x": 1}}]},
        UNIQUE,
        1,
    ),
    "null is no id": (
        {"a": [{"id": "A", "depends_on": [None]}, {"id": None}, {"depends_on": ["A"]}]},
        ACYCLIC,
        1,
    ),
    "a number for a list": (
        {"n": 1},
        heading() + rule("required", scope="n[]", fields=[], allow_empty=True),
        1,
    ),
    "a blank note": (
        finding(status="resolved", resolution_note=" "),
        heading("safety_audit", "strict") + ALWAYS_OK,
        1,
    ),
    "action TBD": (finding(corrective_action="TBD"), SAFETY, 1),
}


@pytest.mark.parametrize("name", DIFFERENCES)
def test_difference(name):
    document, policy, code = DIFFERENCES[name]
    assert validate(document, policy).code == code
    assert vetbox("validate", "d.json", "--policy", "p.toml", program=PEER / "vetbox").code != code


@pytest.mark.parametrize("name", ["d.json", "d.toml"])
def test_empty_input_is_an_error(name):
    result = vetbox("validate", write(name, " \n"), "--policy", write("p.toml", ANYTHING))
    assert (result.code, result.err) == (2, f"error: {name}:1:1: the input is empty\n")


@pytest.mark.parametrize("domain", ["widget", "inspections", "task_plan"])
def test_a_domain_of_ones_own_is_fine(domain):
    assert audit(domain, {}).code == 0


@pytest.mark.parametrize(
    ("domain", "document", "path"),
    [
        ("schedule", [], "$"),
        ("schedule", {"tasks": {}}, "$"),
        ("schedule", {"tasks": [{}, None]}, "$.tasks[1]"),
        ("schedule", {"tasks": [{"start": "1/2/2026"}]}, "$.tasks[0]"),
        ("schedule", {"tasks": [{"end": 20260101}]}, "$.tasks[0]"),
        ("schedule", {"tasks": [{"depends_on": "T1"}]}, "$.tasks[0]"),
        ("schedule", {"tasks": [{"depends_on": [["T1"]]}]}, "$.tasks[0]"),
        ("budget", {}, "$"),
        ("budget", {"items": [], "total": "5"}, "$"),
        ("budget", {"items": [], "contingency_pct": "5%"}, "$"),
        ("budget", {"items": [5]}, "$.items[0]"),
        ("budget", {"items": [{"amount": True}]}, "$.items[0]"),
        ("safety_audit", {"findings": None}, "$"),
        ("safety_audit", {"findings": ["none"]}, "$.findings[0]"),
        ("safety_audit", {"findings": [{"severity": ["high"]}]}, "$.findings[0]"),
    ],
)
def test_what_cannot_be_audited_fails(domain, document, path):
    result = audit(domain, document)
    assert (result.code, result.faults) == (1, [(f"AUD-{domain[:3].upper()}-900", path)])


@pytest.mark.parametrize(
    "action", ["", " ", "tbd", "To-Do", "N/A", "None.", "-", None, [], ["TBD"], {"text": ""}]
)
def test_placeholders_are_no_action(action):
    assert audit("safety_audit", finding(corrective_action=action)).code == 1
    assert audit("safety_audit", finding(corrective_action=action, status=" CLOSED")).code == 0
