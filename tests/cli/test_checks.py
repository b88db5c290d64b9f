"""The ten checks and scopes, case by case."""

import pytest
from support import check, heading, outcomes, rule, validate

ERROR = "error"

# fmt: off
CASES = [
    ("required", {"fields": ["a", "b.c"]}, {
        '{"a": null, "b": {"c": 0}}': True, '{"a": 1, "b.c": 1}': False, '{"a": 1, "b": 1}': False,
        "[]": False}),
    ("required", {"fields": ['"b.c"']}, {'{"b.c": 1}': True, '{"b": {"c": 1}}': False}),
    ("nonempty", {"field": "a"}, {
        '{"a": 0}': True, '{"a": false}': True, '{"a": [null]}': True, "{}": False,
        '{"a": []}': False, '{"a": {}}': False, '{"a": "\\u00a0\\u200b\\n"}': False}),
    ("nonempty", {"field": ""}, {'"x"': True, '""': False}),
    ("range", {"field": "a", "min": -1, "max": 2.5}, {
        '{"a": -1}': True, '{"a": 25e-1}': True, '{"a": 1e-999}': True, '{"a": -1.01}': False,
        '{"a": 1e999}': False, "{}": False, '{"a": "1"}': ERROR, '{"a": true}': ERROR,
        '{"a": null}': ERROR}),
    ("enum", {"field": "a", "allowed": [1, "x", [2], {"k": 1, "j": 2}]}, {
        '{"a": 1.00}': True, '{"a": "x"}': True, '{"a": [2e0]}': True,
        '{"a": {"j": 2, "k": 1}}': True, '{"a": "1"}': False, '{"a": "X"}': False, "{}": False}),
    ("regex", {"field": "a", "pattern": r"\w+|x\d"}, {
        '{"a": "Größe"}': True, '{"a": "ab\\n"}': False, '{"a": " ab"}': False, '{"a": 1}': False,
        "{}": False}),
    ("date_order", {"earlier": "a", "later": "b"}, {
        '{"a": "2026-01-01", "b": "2026-01-01T00:00"}': True,
        '{"a": "2026-01-01T12:00+02:00", "b": "2026-01-01T10:00Z"}': True,
        '{"a": "2026-01-01T12:00+02:00", "b": "2026-01-01T09:59Z"}': False,
        '{"a": "x"}': False, '{"a": "2026-02-30", "b": "2026-03-01"}': ERROR,
        '{"a": null, "b": "2026-03-01"}': ERROR}),
    ("date_order", {"earlier": "a", "later": "b", "strict": True}, {
        '{"a": "2026-01-01", "b": "2026-01-01T00:00:00.000001"}': True,
        '{"a": "2026-01-01", "b": "2026-01-01"}': False}),
    ("sum_equals", {"items": "a", "field": "v", "total": "t"}, {
        '{"a": [], "t": 0}': True, '{"a": [{"v": 1}], "t": 0.989}': False, '{"t": 0}': False,
        '{"a": []}': False, '{"a": [{}], "t": 0}': False, '{"a": [{"v": "1"}], "t": 1}': ERROR,
        '{"a": [], "t": null}': ERROR, '{"a": [{"v": 1e50}, {"v": 1}], "t": 1e50}': ERROR}),
    ("max_delta_pct", {"field": "a", "baseline": "b", "max_pct": 10}, {
        '{"a": 90, "b": 100}': True, '{"a": -110, "b": -100}': True, '{"a": 89.99, "b": 100}': False,
        '{"a": 0, "b": 0.0}': False, '{"a": 1}': False, '{"a": 1, "b": "1"}': ERROR}),
    ("unique", {"items": "", "field": "v"}, {
        "[]": True, '[{"v": 1}, {"v": "1"}, {"v": [1]}]': True, "{}": False,
        '[{"v": null}, {"v": null}]': False, f'[{{"v": {"1" * 50}}}, {{"v": {"1" * 49}2}}]': True,
        '[{"v": {"a": 1, "b": 2}}, {"v": {"b": 2, "a": 1}}]': False}),
    ("unique", {"items": "", "field": ["a", "b"]}, {
        '[{"a": "xy", "b": "z"}, {"a": "x", "b": "yz"}]': True,
        '[{"a": 1, "b": 2}, {"a": 1, "b": 2}]': False, '[{"a": 1}]': False}),
    ("acyclic", {"items": "", "id_field": "k", "deps_field": "d"}, {
        '[{"k": 1, "d": [9]}, {"k": 2, "d": null}, {"d": []}]': True, "{}": False,
        '[{"k": 1, "d": [1.0]}]': False, '[{"k": 1, "d": {}}]': ERROR,
        '[{"k": 1, "d": [[1]]}]': ERROR}),
]
# fmt: on


@pytest.mark.parametrize(("name", "params", "expected"), CASES)
def test_outcomes(name, params, expected):
    assert dict(zip(expected, outcomes(name, list(expected), **params), strict=True)) == expected


@pytest.mark.parametrize(
    ("scope", "paths"),
    [
        ("", ["$"]),
        ("meta", ["$.meta"]),
        ("jobs[].crew[]", ["$.jobs[0].crew[0]", "$.jobs[3].crew[0]", "$.jobs[3].crew[1]"]),
        ("grid[][]", ["$.grid[0][0]", "$.grid[2][0]"]),
        ("meta.*", ['$.meta."a.b"', '$.meta."*"', '$.meta.""', "$.meta.c d", '$.meta."x[\\"]"']),
        ('meta."a.b"', ['$.meta."a.b"']),
        ('meta."*"', ['$.meta."*"']),
        ('meta."x[\\"]"', ['$.meta."x[\\"]"']),
    ],
)
def test_scopes_pick_nodes_in_document_order(scope, paths):
    document = {
        "meta": {"a.b": 1, "*": 2, "": 3, "c d": 4, 'x["]': 5},
        "jobs": [{"crew": [1]}, {}, {"crew": "none"}, {"crew": [2, 3]}],
        "grid": [[1], 2, [3]],
    }
    findings = check("required", document, scope=scope, fields=[]).findings
    assert [each["path"] for each in findings if each["ok"]] == paths


def test_a_scope_that_picks_nothing_fails_unless_that_is_allowed():
    strict = rule("required", scope="tasks[]", fields=["id"])
    assert validate({"tasks": []}, heading() + strict, "--json").faults == [("R", "$")]
    assert validate({}, heading() + strict + "allow_empty = true\n", "--json").findings == []
    assert check("required", {}, scope="tasks[]", fields=["id"], allow_empty=True).code == 0


def test_fields_are_found_in_a_large_object():
    document = {f"key{number}": number for number in range(500)}
    assert check("required", document, fields=list(document)).code == 0
    assert check("range", document, field="key321", min=321, max=321).code == 0
    assert check("required", document, fields=["key500"]).code == 1


def test_evaluation_goes_on_after_an_error():
    rules = rule("range", "A", scope="[]", field="n", min=1) + rule("required", "B", fields=["x"])
    result = validate('[{"n": "one"},\n {"n": 0}]', heading() + rules, "--json")
    assert (result.code, result.json["verdict"]) == (2, "error")
    assert result.faults == [("A", "$[1]"), ("B", "$")]
    [error] = result.json["errors"]
    assert (error["rule_id"], error["path"], error["line"], error["column"]) == ("A", "$[0]", 1, 8)


@pytest.mark.parametrize(
    ("gate", "severity", "code"),
    [
        ("no_fail", "fail", 1),
        ("no_fail", "warn", 0),
        ("no_fail", "info", 0),
        ("strict", "fail", 1),
        ("strict", "warn", 1),
        ("strict", "info", 0),
    ],
)
def test_gates_and_severities(gate, severity, code):
    result = validate({}, heading(gate=gate) + rule("required", severity=severity, fields=["a"]))
    assert result.code == code
    assert result.out.startswith(severity.upper())


def test_an_error_blocks_even_in_an_info_rule():
    assert check("range", {"a": "x"}, severity="info", field="a", min=0).code == 2


@pytest.mark.parametrize(
    ("first", "second", "cycle"),
    [
        ([2], [1], "7.1 -> 7.2 -> 7.1"),
        (["7.2"], [7.1], "7.1 -> 7.2 -> 7.1"),
        (["8.1"], [], "7.1 -> 8.1 -> 7.1"),
        ([8], [1], None),
        ([], [1, "8.1", "9.9"], None),
    ],
)
def test_cycles_among_children(first, second, cycle):
    tasks = [
        {"id": 7, "parts": [{"id": 1, "depends_on": first}, {"id": 2, "depends_on": second}]},
        {"id": 8, "parts": [{"id": 1, "depends_on": ["7.1"]}]},
        {"id": 9, "parts": None},
    ]
    [finding] = check("acyclic", tasks, items="", children="parts").findings
    assert (None if finding["ok"] else finding["message"].partition(": ")[2]) == cycle
