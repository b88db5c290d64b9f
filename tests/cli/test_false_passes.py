"""Wrong types, missing ids, nulls and placeholders, none of which may switch a rule off."""

import json
import re

import pytest
from sheets import extending, verdict_on
from support import EXAMPLES, audit, check, heading, outcomes, rule, validate, vetbox, write
from traces import as_if_older, read_trace

BIG = {"n": 99}


def under_scope(scope, document, **params):
    return check("range", document, scope=scope, field="n", max=5, allow_empty=True, **params)


@pytest.mark.parametrize(
    ("scope", "document", "path", "words"),
    [
        ("tasks[]", {"tasks": {"a": BIG}}, "$.tasks", "tasks is an object, not a list"),
        ("tasks[]", {"tasks": json.dumps([BIG])}, "$.tasks", "tasks is text"),
        ("tasks[]", {"tasks": False}, "$.tasks", "not a list"),
        ("tasks[]", [{"tasks": [BIG]}], "$", "the document is a list, not an object"),
        ("[]", {"a": BIG}, "$", "the document is an object, not a list"),
        ("tasks.*", {"tasks": [BIG]}, "$.tasks", "tasks is a list, not an object"),
        ("job.tasks[]", {"job": [{"tasks": [BIG]}]}, "$.job", "not an object"),
        ("job.crew", {"job": "none"}, "$.job", "not an object"),
        ("a[].b[]", {"a": [{"b": [{"n": 1}]}, {"b": BIG}]}, "$.a[1].b", "b is an object"),
        ("a[].b[]", {"a": ["see above"]}, "$.a[0]", "an item is text"),
        ("a[].b", {"a": [[{"b": BIG}]]}, "$.a[0]", "an item is a list"),
        ("*.b[]", {"x": [{"b": [BIG]}]}, "$.x", "x is a list"),
    ],
)
def test_a_wrong_type_on_the_way_of_a_scope_is_reported(scope, document, path, words):
    result = under_scope(scope, document)
    assert (result.code, result.faults) == (1, [("R", path)])
    assert words in result.findings[-1]["message"]


@pytest.mark.parametrize(
    ("scope", "document"),
    [
        ("tasks[]", {}),
        ("tasks[]", {"tasks": None}),
        ("a[].b[]", {"a": [None, {}, {"b": None}]}),
        ("*.b[]", {"version": 2, "authors": ["Ada"], "x": {"b": []}}),
        ("links[].lag", {"links": ["A", {"lag": {"n": 1}}]}),
    ],
)
def test_absence_and_ordinary_mixtures_are_not(scope, document):
    assert under_scope(scope, document).code == 0


def test_one_sound_branch_does_not_hide_another_without_allow_empty():
    document = {"a": [{"b": [{"n": 1}]}, {"b": BIG}]}
    assert check("range", document, scope="a[].b[]", field="n", max=5).code == 1


@pytest.mark.parametrize(
    ("where", "code"),
    [("family == 'sheet' && has(self.n)", 0), ("has(self.n)", 1), ("kind(self) == 'object'", 1)],
)
def test_only_a_rule_that_is_for_other_documents_misses_nothing(where, code):
    assert under_scope("tasks[]", {"tasks": {"a": BIG}}, where=where).code == code


@pytest.mark.parametrize(
    ("items", "document"),
    [("a[].b", {"a": {"b": [1]}}), ("a.*", {"a": [1]}), ("a[].b.c", {"a": [{"b": [{"c": [1]}]}]})],
)
def test_a_share_does_not_count_past_a_wrong_type(items, document):
    params = {"items": items, "matching": "true", "max_pct": 0, "allow_empty": True}
    assert check("share", document, **params).code == 1
    assert check("share", {"a": None}, **params).code == 0


@pytest.mark.parametrize("task", [["Z"], {"links": [{"after": "Z"}]}, "after Z"])
def test_references_are_not_lost_behind_a_wrong_type(task):
    params = {"scope": "tasks[]", "field": "links.after", "target": "tasks"}
    assert check("references", {"tasks": [task]}, **params).code == 1


@pytest.mark.parametrize(
    ("items", "code"),
    [
        ([{"ID": "a", "depends_on": ["b"]}, {"id": "b", "depends_on": ["a"]}], 1),
        ([{"id": None, "depends_on": ["b"]}], 1),
        ([{"id": " ", "depends_on": ["b"]}], 1),
        ([[{"id": "a", "depends_on": ["a"]}]], 1),
        (["a after a"], 1),
        ([{"parts": [{"id": 1, "depends_on": [1]}]}], 1),
        ([{"id": 1, "parts": [{"depends_on": [1]}]}], 1),
        ([{"name": "no links"}, {"depends_on": [], "parts": []}, None], 0),
    ],
)
def test_an_item_that_could_hide_a_cycle_is_reported(items, code):
    result = check("acyclic", {"t": items}, items="t", children="parts")
    assert (result.code, "could hide" in result.out) == (code, code == 1)


PLACEHOLDERS = [
    *["", " \u200b", "-", "—", "...", "???", "TBC", "tbd.", "T.B.C.", "t b a", "(TBA)", "**TBD**"],
    *["N/A", "n.a.", "None", "nil", "null", "NaN", "TODO", "To do", "XXXX", "Pending", "Unknown"],
    *["To be determined", "TO BE CONFIRMED", "to-be-decided", "to_be_advised", "To follow"],
    *["To be agreed with the client", "TBC by site manager", "TBD - awaiting engineer"],
    *["Will be confirmed after the walk", "Action TBC", "Corrective action to be determined"],
    *["No action", "No further action required", "Not applicable", "Not yet determined"],
    *["None at this time", "No one", "[Insert name]", "<your name here>", "{{owner}}"],
    *["Lorem ipsum dolor sit amet", "TBC\u00a0", "Details to follow", "TODO: add action"],
    *["TBC ASAP", "TBC next week", "TBC Friday", "TBC 2027-01-12", "TBC (Ann)", "TBC by J. Ode"],
    *["<action>", "#REF!", "#NAME?"],
]
ANSWERS = [
    *["Fit a guardrail", "TBM launch", "No entry signs", "No. 3 pump", "Remove", "A", "X", "7"],
    *["To be fenced off today", "None of the ladders may be used", "Fit rail; date TBC"],
    *["Review", "Site set-up", "Project plan", "Done", "Nan Okafor", "Müller", "养护", "[A] Dig"],
    *["Todos los andamios", "Pending permit renewal", "Confirmed with the engineer", "Follow up"],
    *["TBC by Ann. Fit a rail", "TBC - Fit rail", "Todo App", "<b>Fence</b>", "#3 pump is out!"],
]


def test_what_is_a_placeholder():
    texts = [json.dumps(each) for each in PLACEHOLDERS + ANSWERS]
    found = dict(
        zip(
            PLACEHOLDERS + ANSWERS,
            outcomes("expr", texts, expr="is_placeholder(self)"),
            strict=True,
        )
    )
    assert [text for text, is_one in found.items() if is_one is True] == PLACEHOLDERS
    others = ["null", "true", "0", "[]"]
    assert outcomes("expr", others, expr="is_placeholder(self)") == [True, True, False, "error"]


def test_required_can_demand_contents():
    values = ['"Dig"', "7", '"N/A"', '" "', "null", "true", '["Dig"]']
    nodes = ["{}", *(f'{{"a": {each}}}' for each in values)]
    assert outcomes("required", nodes, fields=[], filled=["a"]) == [True] * 3 + [False] * 5
    assert outcomes("required", nodes, fields=[], nonblank=["a"]) == [True] * 4 + [False] * 4
    result = check("required", {"a": "TBC", "b": ""}, fields=["c"], nonblank=["b"], filled=["a"])
    assert result.findings[0]["message"] == (
        "missing c; b is blank, and must be filled in; a is the placeholder 'TBC', and must be filled in"
    )


@pytest.mark.parametrize("node", ["x", {"c": "TBC"}, {"c": [{"n": ""}]}])
def test_contents_are_not_lost_behind_a_wrong_type(node):
    assert check("required", {"p": [node]}, scope="p[]", fields=[], filled=["c.n"]).code == 1


def test_a_blank_names_nothing():
    document = {"tasks": [{"id": "", "after": ""}]}
    assert check("references", document, scope="tasks[]", field="after", target="tasks").code == 1


def test_unique_can_compare_as_ids():
    nodes = ['[{"id": 1.0}, {"id": "1"}]', '[{"id": 1}, {"id": "01"}]']
    assert outcomes("unique", nodes, items="", field="id", as_ids=True) == [False, True]
    assert outcomes("unique", nodes, items="", field="id") == [True, True]


@pytest.mark.parametrize(
    "nothing", ["TBC", "To be determined", ["tba", "-"], {"what": "TBC", "owner": "Ann"}, True, 1]
)
def test_a_placeholder_is_no_action_and_no_note(nothing):
    findings = [
        {"id": "F1", "severity": "high", "status": "open", "corrective_action": nothing},
        {"id": "F2", "severity": "low", "status": "resolved", "resolution_note": nothing},
        {"id": "F3", "severity": "high", "corrective_action": [nothing, "Fit a rail"]},
    ]
    assert audit("safety_audit", {"findings": findings}).faults == [
        ("AUD-SAF-001", "$.findings[0]"),
        ("AUD-SAF-002", "$.findings[1]"),
    ]


@pytest.mark.parametrize("nothing", [None, "", " \u00a0"])
@pytest.mark.parametrize(
    ("example", "pack", "way"),
    [
        ("schedule_good.json", "schedule", ["project"]),
        ("schedule_good.json", "schedule", ["tasks", -1, "id"]),
        ("schedule_good.json", "schedule", ["tasks", -1, "name"]),
        ("budget_good.json", "budget", ["project"]),
        ("budget_good.json", "budget", ["items", 0, "code"]),
        ("safety_good.json", "safety_audit", ["site"]),
        ("safety_good.json", "safety_audit", ["findings", 0, "id"]),
        ("task_plan_good.json", "task_plan", ["master", "tasks", 1, "subtasks", 1, "id"]),
        ("estimate_good.csv", "estimate", ["items", 0, "description"]),
        ("pay_application_good.csv", "pay_application", ["items", 0, "description"]),
        ("corrective_actions_good.csv", "corrective_actions", ["findings", 0, "id"]),
        ("corrective_actions_good.csv", "corrective_actions", ["findings", 1, "owner"]),
    ],
)
def test_nothing_is_no_id_name_or_site(example, pack, way, nothing):
    policy = "--policy", f"builtin:{pack}"
    holder = document = json.loads(vetbox("convert", EXAMPLES / example, *policy).out)
    document.pop("subtotals", None)
    judged = "validate", "d.json", *policy, "--as-of", "2027-03-15"
    write("d.json", document)
    assert vetbox(*judged).code == 0
    for step in way[:-1]:
        holder = holder[step]
    holder[way[-1]] = nothing
    write("d.json", document)
    assert vetbox(*judged).code == 1


def test_the_first_edition_stays_as_it_was():
    write("d.json", {"site": "", "findings": []})
    names = "builtin:safety_audit@1", "builtin:safety_audit"
    assert [vetbox("validate", "d.json", "--policy", each).code for each in names] == [0, 1]


def test_a_rule_may_take_null_for_absent_at_any_depth():
    document = {"a": None, "list": [None, {"b": None, "c": {"d": None}}], "e": 1}
    sees = "self == {'list': [null, {'c': {}}], 'e': 1} && doc == self"
    policy = heading() + rule("expr", expr=sees)
    assert validate(document, policy + "null_is_absent = true\n").code == 0
    assert validate(document, policy).code == 1
    assert "true or false" in validate(document, policy + 'null_is_absent = "yes"\n').err


def test_a_parent_s_view_of_null_does_not_reach_a_child_s_own_rules():
    line = {"description": "Crane", "rate": None, "amount": 1}
    own = rule("expr", "OWN", scope="items[]", expr="self.rate == null")
    changed = '[[rule]]\nid = "EST-002"\nseverity = "warn"\n'
    policy = extending("estimate", own + changed)
    assert (
        vetbox("validate", write("d.json", {"items": [line], "total": 1}), "--policy", policy).code
        == 0
    )


def test_a_finding_keeps_its_place_and_its_row_beside_nulls():
    lines = [{"code": code, "description": "Bolts", "amount": 1} for code in "AB"]
    lines[1] |= {"description": "", "note": None}
    with_null = {"project": "P", "currency": "EUR", "total": 2, "items": lines}
    pages = []
    for text in json.dumps(with_null), json.dumps(with_null).replace("null", "1234"):
        judged = "validate", write("d.json", text), "--policy", "builtin:budget"
        page = re.sub("[0-9a-f]{64}", "", vetbox(*judged, "--format", "html").out)
        pages.append((vetbox(*judged).out, page))
    assert "BUD-002" in pages[0][0]
    assert pages[0][0] == pages[1][0]
    assert pages[0][1].replace("null", "1234") == pages[1][1]


def test_a_child_may_drop_a_column_that_its_parent_totals():
    policy = extending("earned_value", "[input.columns]\ncv = false\n")
    assert verdict_on(EXAMPLES / "earned_value_good.csv", policy) == (0, [])


NEEDS_ID = heading() + rule("required", scope="[]", fields=["id"])


def empty_tasks(count):
    return "[" + ",".join(["{}"] * count) + "]"


def test_both_sides_of_the_limit_on_failures():
    """Each task adds three bytes and one failure, and the limit is 10,101 and one for ten bytes."""
    assert validate(empty_tasks(14_430), NEEDS_ID).code == 1
    result = validate(empty_tasks(14_431), NEEDS_ID)
    assert (result.code, "more failures than the limit of 14430" in result.err) == (2, True)
    assert result.out.endswith("(14430 checks, 14430 failed, 0 warnings, 1 errors)\n")


def test_warnings_never_meet_that_limit():
    assert validate(empty_tasks(30_000), NEEDS_ID.replace('"fail"', '"warn"')).code == 0


FLOODS = {
    "d.json": '{"tasks": ' + empty_tasks(30_000) + "}",
    "d.jsonl": "{}\n" * 30_000,
    "slow.jsonl": ("{}" + " " * 35 + "\n") * 15_000,
    "d.yaml": "--- {}\n" * 30_000,
}


@pytest.mark.parametrize("name", FLOODS)
def test_a_flood_of_empty_tasks_leaves_a_short_trace_that_replays(name):
    flood = FLOODS[name]
    judged = "validate", write(name, flood), "--policy", "builtin:schedule"
    traced = vetbox(*judged, "--trace", "t.jsonl", "--jobs", "1")
    assert (traced.code, traced.err.count("more failures than the limit")) == (2, 1)
    assert traced.out.startswith(vetbox(*judged, "--jobs", "2").out)
    assert sum(each.get("ok") is False for each in read_trace()) < 70_000
    assert vetbox("replay", "t.jsonl").code == 0


def test_a_trace_from_before_that_limit_is_superseded():
    validate(empty_tasks(15_000), NEEDS_ID, "--trace", "t.jsonl")
    *records, _, verdict = read_trace()
    last = records[-1]
    records += [last | {"seq": n, "path": f"$[{n}]"} for n in range(last["seq"] + 1, 15_000)]
    counts = {"checked": 15_000, "failed": 15_000, "warned": 0}
    found = vetbox(
        "replay", as_if_older([*records, verdict | {"verdict": "fail", "counts": counts}]), "--json"
    ).json
    assert (found["superseded"], found["errata"][0]["name"]) == (True, "finding-limit")


@pytest.mark.parametrize(("count", "code"), [(30, 0), (300, 2)])
def test_aliases_cannot_multiply_the_passes_of_a_trace(count, code):
    text = f"x: &x {{}}\ny: &y [{'*x,' * count}]\na: [{'*y,' * count}]\n"
    policy = write("p.toml", heading() + rule("required", scope="a[][]", fields=[]))
    result = vetbox("validate", write("d.yaml", text), "--policy", policy, "--trace", "t.jsonl")
    assert (result.code, "write them out" in result.err) == (code, code == 2)
    assert len(read_trace()) < 3000
