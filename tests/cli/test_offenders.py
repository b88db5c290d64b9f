"""Measures and offenders: the figure behind a finding, and every item that it sums up."""

from decimal import Decimal

import pytest
from baselines import NOW, THEN, UPDATE, xer_of
from diffs import change, edit
from message_cases.dcma14 import OFFENDERS
from pages import cells, page, target
from schedules import activity, calendar_data, link, ms_task, mspdi, xer
from sheets import extending
from support import EXAMPLES, FORMATS, heading, rule, validate, vetbox, write

DCMA = ("--policy", "builtin:dcma14")
HIGH = heading() + rule("share", items="tasks", matching="self.n > 5", max_pct=10)


def tasks(count):
    return {"tasks": [{"id": f"T{i}", "name": f"Task {i}", "n": i} for i in range(count)]}


def only(result, rule_id="R"):
    [found] = [each for each in result.findings if each["rule_id"] == rule_id]
    return found


def listed(finding):
    return [(each["id"], each["name"], each["value"]) for each in finding["offenders"]]


@pytest.mark.parametrize(("pack", "point", "damage", "expected"), OFFENDERS)
def test_each_point_of_dcma_names_its_offenders_and_their_values(pack, point, damage, expected):
    file = pack.good.changed(damage).files(None)[0]
    result = vetbox("validate", write(file.name, file.contents), *DCMA, "--json")
    assert listed(only(result, point)) == expected


def test_every_offender_is_listed_with_its_place():
    found = only(validate(tasks(30), HIGH + 'showing = "n is {self.n}"\n', "--json"))
    assert listed(found) == [(f"T{i}", f"Task {i}", f"n is {i}") for i in range(6, 30)]
    assert [each["line"] for each in found["offenders"]] == [3 + 5 * i for i in range(6, 30)]
    assert found["measure"] == {"kind": "share", "value": 80, "part": 24, "whole": 30, "max": 10}
    assert found["message"].endswith("T15 and 14 more")


def test_a_pass_has_its_measure_and_no_offenders():
    policy = heading() + rule("ratio", of="self.a", to="self.b", min=Decimal("0.5"), max=1)
    found = only(validate({"a": 2, "b": 3}, policy, "--json"))
    expected = {"kind": "ratio", "value": Decimal("0.667"), "part": 2, "whole": 3, "min": 0.5}
    assert (found["measure"], "offenders" in found) == (expected | {"max": 1}, False)


def test_each_group_has_its_own_measure_and_offenders():
    policy = heading() + rule("share", items="t", matching="self.ok", per="self.p", min_pct=100)
    rows = [{"id": i, "p": "xy"[i % 2], "ok": i < 3} for i in range(6)]
    assert [
        (each["measure"]["group"], each["measure"]["part"], [o["id"] for o in each["offenders"]])
        for each in validate({"t": rows}, policy, "--json").findings
    ] == [("x", 2, ["4"]), ("y", 1, ["3", "5"])]


@pytest.mark.parametrize(
    ("edition", "value"), [(1, None), (2, "lag of 5 working days after A1030")]
)
def test_a_link_belongs_to_its_task_in_either_edition(edition, value):
    flags = ("--policy", f"builtin:dcma14@{edition}", "--json")
    found = only(vetbox("validate", EXAMPLES / "schedule_good.xer", *flags), "DCMA-03")
    assert listed(found)[0] == ("A1050", "Erect steel frame", value)
    assert (found["offenders"][0]["part"], found["offenders"][0]["place"]) == ("A1030", "A1050")


def test_a_named_item_inside_another_is_its_own_row():
    policy = heading() + rule("share", items="phases[].tasks", matching="true", max_pct=0)
    found = only(validate({"phases": [{"id": "P"} | tasks(1)]}, policy, "--json"))
    assert listed(found) == [("T0", "Task 0", None)]


@pytest.mark.parametrize("point", ["DCMA-11", "DCMA-14"])
def test_a_deleted_task_has_no_place(point):
    without_b = write("u.xer", xer_of((*NOW[:2], UPDATE[::2])))
    flags = (*DCMA, "--baseline", write("b.xer", xer_of(THEN)), "--json")
    found = only(vetbox("validate", without_b, *flags), point)
    assert listed(found) == [("B", "Task B", "due 2027-03-12, deleted")]
    assert found["offenders"][0]["line"] is None


@pytest.mark.parametrize("is_hidden", [False, True])
def test_failing_tests_are_listed_unless_they_are_hidden(is_hidden):
    tests = [{"id": f"test_{i}", "before": "passed", "after": "failed"} for i in range(12)]
    command = {"name": "unit", "tests": tests, "hidden": is_hidden}
    file = write("c.change", change(edit("a.py", "-a", "+b"), command))
    flags = ("--policy", "builtin:code_change", "--input-format", "change", "--format")
    found = only(vetbox("validate", file, *flags, "json"), "CHG-003")
    assert listed(found) == [(each["id"], None, "failed") for each in tests if not is_hidden]
    assert ("test_11" in vetbox("validate", file, *flags, "csv").out) != is_hidden


def test_a_draft_that_misses_its_deadline_lists_its_critical_tasks():
    policy = extending("schedule_draft", '[vars]\ndeadline = "2020-01-01"')
    result = vetbox("validate", EXAMPLES / "schedule_draft_good.json", "--policy", policy, "--json")
    found = only(result, "SDR-031")
    assert [each["id"] for each in found["offenders"]] == ["B", "D", "E", "F", "G"]
    assert all(each["line"] and "critical, and" in each["value"] for each in found["offenders"])


def test_an_estimate_lists_the_lines_in_another_currency():
    lines = [{"code": key, "amount": 1, "currency": key} for key in ("usd", "EUR", "GBP")]
    file = write("e.json", {"currency": "USD", "items": lines})
    found = only(vetbox("validate", file, "--policy", "builtin:estimate", "--json"), "EST-010")
    assert listed(found) == [("EUR", None, "priced in EUR"), ("GBP", None, "priced in GBP")]


def test_any_rule_may_pick_its_offenders_and_only_the_document_s_have_a_place():
    def picked(source):
        policy = heading() + rule("expr", expr="false") + 'showing = "{self.n} of {parent.n}"\n'
        policy += f'offenders = "{source}.tasks.filter(t, t.n > 0)"\n'
        flags = ("--baseline", write("b.json", tasks(2)), "--json")
        [found] = only(validate(tasks(2) | {"n": 7}, policy, *flags))["offenders"]
        return found["id"], found["value"], found["line"]

    assert (picked("self"), picked("baseline")) == (("T1", "1 of 7", 8), ("T1", "1 of 7", None))


@pytest.mark.parametrize("key", ['showing = "{self.absent}"', 'offenders = "self.absent"'])
def test_words_that_cannot_be_made_change_no_verdict(key):
    policy = HIGH.replace('"fail"', '"warn"') + key
    assert {validate(tasks(7), policy, "--format", kind).code for kind in FORMATS} == {0}
    [found] = only(validate(tasks(7), policy, "--json"))["offenders"]
    assert f"`{key.split()[0]}` could not be evaluated" in found["value"]


def test_a_rule_that_changes_its_check_drops_the_inherited_words():
    write("parent.toml", HIGH + 'offenders = "self.tasks"\n')
    child = '[policy]\nname = "c"\nextends = "parent.toml"\n' + rule("required", fields=["a"])
    assert "offenders" not in only(validate(tasks(7), child, "--json"))


def test_the_trace_and_the_text_stay_short():
    results = [validate(tasks(99), HIGH, "--trace", kind, "--format", kind) for kind in FORMATS[:2]]
    assert results[1].json["trace_hash"] in results[0].out
    assert "T16" not in results[0].out
    assert "\nnote: --format csv, json or html lists every offender\nverdict:" in results[0].out
    assert "note:" not in validate(tasks(16), HIGH).out


def test_threads_keep_the_offenders_of_files_and_of_lines():
    line = '{"tasks": [{"id": "A", "name": "Dig", "n": 9}]}' + " " * 40000 + "\n"
    files = write("a.json", tasks(20)), write("b.json", tasks(9)), write("c.jsonl", line * 6)
    flags = ("--policy", write("p.toml", HIGH + 'showing = "{self.n}"'), "--json", "--jobs")
    alone, spread = (vetbox("validate", *files, *flags, jobs) for jobs in "13")
    assert spread.out == alone.out
    assert [each["offenders"][0]["line"] for each in spread.reports[2]["findings"]] == [
        *range(1, 7)
    ]


def test_every_task_that_the_baseline_lacks_is_listed():
    own = [activity(f"T{n}", "2027-03-01", "2027-03-05") for n in range(26)]
    line = write("new.xer", xer(own)), "--baseline", write("old.xer", xer(own[:1])), *DCMA
    expected = [(f"T{n}", f"Task T{n}", "not in the baseline") for n in range(1, 26)]
    found = only(vetbox("validate", *line, "--json"), "INPUT-104")
    assert (listed(found), found["message"].endswith("T10 and 15 more")) == (expected, True)
    shown = page(*line)
    [card] = [each for each in shown.all("article") if "INPUT-104" in each.text]
    assert [tuple(row) for each in card.all("offenders") for row in cells(each)] == expected
    assert target(shown, card.all("a")[-1]).texts("b") == ["T25"]


def lags(name, contents):
    found = only(vetbox("validate", write(name, contents), *DCMA, "--json"), "DCMA-03")
    return [each["value"] for each in found["offenders"]]


@pytest.mark.parametrize(
    ("basis", "hours", "words"),
    [
        ("rcal_Predecessor", 40, "4 working days"),
        ("rcal_Successor", 40, "5 working days"),
        ("rcal_Predecessor", 10, "1 working day"),
        ("rcal_Predecessor", 15, "1.5 working days"),
        ("rcal_Predecessor", 4, "4 working hours"),
        ("rcal_24Hour", 48, "2 elapsed days"),
    ],
)
def test_a_lag_of_p6_is_in_days_of_the_calendar_that_measures_it(basis, hours, words):
    own = [activity(code, "2027-03-01", "2027-03-05", clndr_id=code) for code in ("8", "10")]
    days = [{"clndr_id": n, "day_hr_cnt": n, "clndr_data": calendar_data()} for n in (1, 8, 10)]
    options = [{"proj_id": 1, "sched_calendar_on_relationship_lag": basis}]
    text = xer(own, [link("10", "8", lag=hours)], CALENDAR=days, SCHEDOPTIONS=options)
    assert lags("s.xer", text) == [f"lag of {words} after 10"]


def test_an_elapsed_lag_of_ms_project_is_in_days_of_the_clock():
    elapsed = {"PredecessorUID": 1, "LinkLag": 3 * 24 * 600, "LagFormat": 8}
    own = ms_task(1, "2027-03-01", "2027-03-05"), ms_task(2, "2027-03-09", "2027-03-10", elapsed)
    assert lags("s.xml", mspdi(*own)) == ["lag of 3 elapsed days after 1"]
