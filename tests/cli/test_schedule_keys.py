"""What a schedule holds under keys that are not read, and values that stand for nothing."""

import pytest
from schedules import activity, rules_not_met, xer
from sheets import extending, verdict_on
from support import audit, vetbox, write

UNREAD, MALFORMED = "AUD-SCH-008", "AUD-SCH-900"


def plan(more=None, **root):
    first = {"id": "A", "start": "2027-03-01T08:00", "end": "2027-03-05T16:00"}
    second = {"id": "B", "start": "2027-03-08T08:00", "end": "2027-03-12T16:00"}
    return {"tasks": [first, second | (more or {})]} | root


def linked(**members):
    return plan({"depends_on": [{"id": "A"} | members]})


KEYS = [
    *["predecessors", "dependencies", "deps", "dependsOn", "Depends On", "DEPENDS_ON", "preds"],
    *["successors", "depend_on", "depnds_on", "predecesors", "dependancies", "depends_on "],
    *["predecessor_ids", "task_dependencies", "after", "blocked_by", "prerequisites", "links"],
    *["prior_tasks", "finish_to_start", "Vorgänger"],
]


@pytest.mark.parametrize(
    ("document", "key"),
    [
        *[(plan({key: ["A"]}), key) for key in KEYS],
        (plan({"Predecessors": "1FS+2d"}), "Predecessors"),
        (plan({"requires": "crane, A"}), "requires"),
        *[(plan({"after": each}), "after") for each in ["A (FS)", "ASS+2d", "x; A+2d", {"A": 2}]],
        (plan({"name": "Pour slab", "blocked_by": ["pour  Slab"]}), "blocked_by"),
        (plan({"metadata": {"depends_on": ["A"]}}), "depends_on"),
        (plan({"constraints": [{"predecessor": "A"}]}), "predecessor"),
        (plan({"predecessors": ["A", "B"], "depends_on": ["A"]}), "predecessors"),
        (plan(network={"dependencies": [["B", "A"]]}), "dependencies"),
        (plan({"dependencies": [{"task": "Z"}], "depends_on": []}), "dependencies"),
        (plan({"subtasks": [{"id": "B1", "depends_on": ["A"]}]}), "subtasks"),
        (plan(links=[{"from": "B", "to": "A"}]), "links"),
        (plan(relationships=["B -> A"]), "relationships"),
        (plan(depends_on={"A": ["B"]}), "depends_on"),
        (plan(milestones=[{"id": "M", "depends_on": ["B"]}]), "milestones"),
        (plan({"depends_on": ["A"], "lag_days": 9}), "lag_days"),
        (plan({"depends_on": ["A"], "dependency_type": "FF"}), "dependency_type"),
        (linked(delay_days=9), "delay_days"),
        (linked(offset="2w"), "offset"),
        (linked(minLag=9), "minLag"),
        (linked(relationship="FF"), "relationship"),
        (linked(Type="SS"), "Type"),
        (linked(kind="finish-to-finish"), "kind"),
    ],
)
def test_an_unread_key_warns_and_fails_without_excuses(document, key):
    result = audit("schedule", document)
    assert (rules_not_met(result), result.code) == ([UNREAD], 0)
    message = result.findings[-1]["message"]
    assert f"'{key}'" in message
    assert "depends_on" in message.partition(";")[2]
    assert audit("schedule", document, excuses=False).code == 1


@pytest.mark.parametrize(
    "days",
    [{"holidays": ["2027-03-08"]}, {"exceptions": [{"date": "2027-03-01", "end": "2027-03-09"}]}],
)
def test_unread_days_off_matter_to_typed_links(days):
    site = {"calendar": "c", "calendars": [{"id": "c", "week": {"monday": ["8:00-16:00"]}} | days]}
    assert rules_not_met(audit("schedule", linked() | site)) == [UNREAD]
    assert rules_not_met(audit("schedule", plan({"depends_on": ["A"]}, **site))) == []


@pytest.mark.parametrize("key", ["lag", "lagDays", "Lag Hours", "lead_time"])
def test_a_lag_that_is_nearly_spelt_right_always_fails(key):
    assert rules_not_met(audit("schedule", linked(**{key: 9}))) == [MALFORMED]


@pytest.mark.parametrize(
    "document",
    [
        *[plan({"predecessors": each}) for each in [None, [], {}, "", " ", "None", "-", [None]]],
        plan({"predecessor_count": 1, "successor_count": 2, "resource_dependent": False}),
        plan({"depth": 2, "dept": "Civil", "description": "A", "has_dependencies": True}),
        plan({"requires": ["crane"], "after": "lunch", "dependency_notes": "Wait for the permit"}),
        plan({"links": ["https://example.com/a", "drawing.pdf"]}, links={"self": "plans/7"}),
        plan({"subtasks": [{"name": "Sweep"}], "lag_days": 2}, relationships=[]),
        plan({"predecessors": ["A"], "depends_on": ["A"]}),
        plan({"requires": ["A crane", "BASS"], "package": {"dependencies": ["libc"]}}),
        linked(note="Cure first", kind="hard", confidence=0.9, delay_days=0, flags=["x"]),
    ],
)
def test_other_keys_and_empty_values_are_left_alone(document):
    assert rules_not_met(audit("schedule", document, excuses=False)) == []


def test_a_key_is_reported_once_and_wherever_it_is_first_filled():
    tasks = [{"id": n, "deps": [n - 1] if n > 50 else []} for n in range(100)]
    result = audit("schedule", {"tasks": tasks})
    assert rules_not_met(result) == [UNREAD]
    assert result.findings[-1]["message"].startswith("task 51 has links")


def test_many_keys_give_few_findings_and_hide_none():
    harmless = {f"field{n}": n for n in range(2000)}
    unread = {f"predecessor{n}": "A" for n in range(2000)}
    assert rules_not_met(audit("schedule", plan(harmless | unread))) == [UNREAD] * 10


@pytest.mark.parametrize("nothing", [None, "", " ", "\u00a0\u200b"])
def test_an_empty_id_names_no_task(nothing):
    assert audit("schedule", plan({"id": nothing})).faults == [(MALFORMED, "$.tasks[1]")]
    for entry in [nothing, {"id": nothing}, {"id": nothing, "external": True}]:
        document = plan({"depends_on": [entry]})
        document["tasks"][0]["id"] = nothing
        assert rules_not_met(audit("schedule", document)) == [MALFORMED, MALFORMED]


def test_null_is_absent_in_every_optional_field():
    def nulls(keys):
        return dict.fromkeys(keys.split())

    week = {"monday": ["08:00-16:00"], "sunday": None}
    calendars = [
        {"id": "c", "week": week, "exceptions": [{"date": "2027-03-15", "hours": None}]},
        {"id": "d", "week": week} | nulls("exceptions hours_per_day name"),
        {"id": "e", "week": None},
    ]
    entry = {"id": "A"} | nulls("type lag_days lag_hours elapsed external")
    task = nulls("type status calendar project actual_start actual_end constraint manual")
    root = nulls("source data_date lag_calendar projects")

    def judged(**lag):
        more = task | {"depends_on": [entry | lag]}
        document = plan(more, calendar="c", calendars=calendars, **root)
        document["tasks"][1] |= {"start": "2027-03-16T08:00", "end": "2027-03-22T16:00"}
        return rules_not_met(audit("schedule", document, excuses=False))

    assert judged() == judged(lag_days=1) == []
    assert judged(lag_days=2) == ["AUD-SCH-002"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"start": "soon"}, "the start of task 'B' in the baseline is text ('soon')"),
        ({"end": 20270312}, "the end of task 'B' in the baseline is a number"),
        ({"id": " "}, "task number 2 of the baseline has no id"),
    ],
)
def test_a_baseline_needs_real_ids_and_dates(change, cause):
    update = write("plan.xer", xer([activity("A", "2027-03-01", "2027-03-05")]))
    agreed = write("agreed.json", plan(change))
    result = vetbox("validate", update, "--policy", "builtin:dcma14", "--baseline", agreed)
    assert (result.code, cause in result.err) == (2, True), result.err


def sheet_with(headings, first, second):
    text = f"ID,Name,Start,Finish,{headings}\nA,Dig,2027-03-01,2027-03-05,{first}\n"
    return write("d.csv", f"{text}B,Pour,2027-03-08,2027-03-12,{second}\n")


@pytest.mark.parametrize(
    ("headings", "first", "second", "place"),
    [
        ("Predecesors", "", "A", "E1"),
        ("Notes,Predecesor_Act", "x,-", "y,A", "F1"),
        ("Successors", "B", "", "E1"),
        ("Predecessors,Lag (days)", ",0", "A,20", "F1"),
        ("Predecessors,Successors", ",B", "A,", None),
        ("Predecessors,Lag", ",0", "A,0", None),
        ("Predecesors", "None", "-", None),
        ("Requires", "a crane", "a pump", None),
    ],
)
def test_a_sheet_s_links_under_a_heading_that_is_not_read(headings, first, second, place):
    sheet = sheet_with(headings, first, second)
    assert verdict_on(sheet, "builtin:schedule") == (0, [("AUD-SCH-008", place)] if place else [])
    strict = extending("schedule", "[auditor]\nexcuses = false\n")
    assert verdict_on(sheet, strict)[0] == bool(place)
