"""The readers of P6 and MS Project files, and the steps by which a typed link is judged."""

from datetime import date
from decimal import Decimal
from pathlib import Path

import pytest
from schedules import (
    activity,
    audit_file,
    calendar_data,
    elements,
    link,
    ms_task,
    mspdi,
    rules_not_met,
    xer,
)
from support import EXAMPLES, audit, check, vetbox, write

# From Monday to Friday, and the week after.
FIRST, NEXT = activity("A", "2027-03-01", "2027-03-05"), activity("B", "2027-03-08", "2027-03-12")
PLAIN = xer([FIRST, NEXT], [link("A", "B")])
BROKEN, SEQUENCE, OVERRIDDEN, STALE, UNJUDGED = (f"AUD-SCH-00{n}" for n in [2, 4, 5, 6, 7])


def convert(contents, *flags, name="plan.xer"):
    return vetbox("convert", write(name, contents), *flags)


def judged(tasks, links, **tables):
    return rules_not_met(audit_file("plan.xer", xer(tasks, links, **tables)))


@pytest.mark.parametrize(
    ("kind", "lag", "expected"),
    [
        ("FS", 0, []),
        ("FS", 0.08, [BROKEN]),
        ("FS", -0.8, []),
        ("SS", 40, []),
        ("SS", 41, [BROKEN]),
        ("FF", 40, []),
        ("FF", 48, [BROKEN]),
        ("SF", 80, []),
        ("SF", 80.5, [BROKEN]),
    ],
)
def test_a_lag_is_working_time_between_the_linked_ends(kind, lag, expected):
    assert judged([FIRST, NEXT], [link("A", "B", kind, lag)]) == expected


@pytest.mark.parametrize(
    ("lag", "start", "expected"),
    [
        (0.08, "2027-03-08 08:05", []),
        (0.08, "2027-03-08 08:03", [BROKEN]),
        (-0.8, "2027-03-05 16:12", []),
        (-0.8, "2027-03-05 16:11", [BROKEN]),
    ],
)
def test_fractions_of_an_hour_count(lag, start, expected):
    assert (
        judged([FIRST, activity("B", start, "2027-03-12")], [link("A", "B", lag=lag)]) == expected
    )


def test_hours_have_the_decimal_mark_of_the_currency():
    comma = [{"curr_short_name": "USD", "decimal_symbol": ","}]
    tree = convert(xer([FIRST, NEXT], [link("A", "B", lag="-0,800")], CURRTYPE=comma)).json
    assert tree["tasks"][1]["depends_on"] == [
        {"id": "A", "type": "FS", "lag_hours": Decimal("-0.8")}
    ]


def test_a_holiday_is_no_working_time():
    calendars = [{"clndr_id": 1, "clndr_data": calendar_data(holidays=[date(2027, 3, 3)])}]
    assert judged([FIRST, NEXT], [link("A", "B", "SS", 40)], CALENDAR=calendars) == [BROKEN]


@pytest.mark.parametrize(
    ("option", "most"),
    [("", 0), ("rcal_Successor", 16), ("rcal_24Hour", 63), ("rcal_ProjDefault", 0)],
)
def test_the_project_s_option_picks_the_calendar_of_a_lag(option, most):
    tables = {
        "CALENDAR": [
            {"clndr_id": 1, "clndr_data": calendar_data()},
            {"clndr_id": 2, "clndr_data": calendar_data(days=range(1, 8))},
        ],
        "SCHEDOPTIONS": [{"proj_id": 1, "sched_calendar_on_relationship_lag": option}],
    }
    tasks = [FIRST, NEXT | {"clndr_id": 2}]
    assert judged(tasks, [link("A", "B", lag=most)], **tables) == []
    assert judged(tasks, [link("A", "B", lag=most + 1)], **tables) == [BROKEN]


EARLY = activity("B", "2027-03-04", "2027-03-12")
BEGUN = {"act_start_date": "2027-02-25 08:00"}


@pytest.mark.parametrize(
    ("before", "after", "lag", "expected"),
    [
        ({}, {}, 0, [BROKEN]),
        ({"task_type": "TT_LOE"}, {}, 0, [UNJUDGED]),
        ({}, {"task_type": "TT_WBS"}, 0, [UNJUDGED]),
        ({"early_end_date": ""}, {}, 0, [UNJUDGED]),
        ({}, BEGUN, 0, [SEQUENCE]),
        ({}, BEGUN, -8, [UNJUDGED]),
        ({"act_end_date": "2027-03-05 17:00"}, {}, 0, [UNJUDGED]),  # capped at the data date
        ({"task_type": "TT_Rsrc"}, {}, 0, [BROKEN]),
        ({"task_type": "TT_Rsrc"}, {}, -8, [UNJUDGED]),
        ({}, {"cstr_type": "CS_MANDSTART"}, 0, [OVERRIDDEN]),
        ({}, {"cstr_type2": "CS_MANDFIN"}, 0, [OVERRIDDEN]),
        ({}, {"cstr_type": "CS_MSOB"}, 0, [BROKEN]),
        ({"remain_drtn_hr_cnt": 16}, {}, 8, [STALE]),
        ({"remain_drtn_hr_cnt": 16}, {}, 0, [BROKEN]),
        ({"remain_drtn_hr_cnt": 40}, {}, 8, [BROKEN]),
    ],
)
def test_a_shortfall_fails_unless_it_has_an_excuse(before, after, lag, expected):
    contents = xer([FIRST | before, EARLY | after], [link("A", "B", lag=lag)])
    result = audit_file("plan.xer", contents)
    assert (rules_not_met(result), result.code) == (expected, expected == [BROKEN])
    assert audit_file("plan.xer", contents, excuses=False).code == bool(expected)


def test_a_milestone_may_lie_across_the_weekend_from_its_successor():
    calendars = [
        {"clndr_id": 1, "clndr_data": calendar_data()},
        {"clndr_id": 2, "clndr_data": calendar_data(days=range(1, 8))},
    ]
    options = [{"proj_id": 1, "sched_calendar_on_relationship_lag": "rcal_Successor"}]
    saturday = activity("B", "2027-03-06", "2027-03-12", clndr_id=2)
    for kind, expected in [("TT_Mile", []), ("TT_Task", [BROKEN])]:
        monday = activity("A", "2027-03-08 08:00", "2027-03-08 08:00", task_type=kind)
        tables = {"CALENDAR": calendars, "SCHEDOPTIONS": options}
        assert judged([monday, saturday], [link("A", "B")], **tables) == expected


@pytest.mark.parametrize(("kind", "at"), [("TT_Mile", "08T08"), ("TT_FinMile", "05T17")])
def test_a_milestone_has_the_one_date_that_p6_shows(kind, at):
    [task] = convert(xer([activity("M", "2027-03-08", "2027-03-05", task_type=kind)])).json["tasks"]
    assert task["start"] == task["end"] == f"2027-03-{at}:00:00"


def test_an_unreadable_calendar_is_reported_and_the_clock_is_used():
    calendars = [{"clndr_id": 1, "clndr_data": "(0||CalendarData()((0||DaysOfWeek()((0||2()(("}]
    assert judged([FIRST, EARLY], [link("A", "B")], CALENDAR=calendars) == ["INPUT-103", BROKEN]


def test_a_finding_names_the_activity_and_its_line():
    name = write("plan.xer", xer([FIRST, EARLY], [link("A", "B")]))
    line = Path(name).read_text().splitlines().index("%T\tTASK") + 4
    assert f"(plan.xer:{line} B)\n" in vetbox("validate", name, "--policy", "builtin:schedule").out
    fault = audit_file(name, Path(name).read_bytes()).findings[-1]
    assert (fault["line"], fault["place"]) == (line, "B")


@pytest.mark.parametrize(
    "respelt",
    [
        PLAIN.replace("\r\n", "\n"),
        PLAIN.replace("\r\n", "\r"),
        PLAIN.replace("\r\n", "\r\n\r\n"),
        "\ufeff" + PLAIN,
        PLAIN + "\x1a",
        PLAIN.replace("2027-03-0", "2027-3-").replace(" 08:00", " 8:00"),
        PLAIN.replace("PR_FS", "pr_fs").replace("task_code", "TASK_CODE"),
        PLAIN.encode().replace(
            b"%T\tTASK\r", b'%T\tPOBS\r\n%F\ta\r\n%R\t\x81\x00"\xff\r\nstray\r\n%T\tTASK\r'
        ),
    ],
)
def test_an_xer_file_reads_the_same_however_it_is_spelt(respelt):
    assert convert(respelt).json == convert(PLAIN).json


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("صب الخرسانة", "windows-1256"),
        ("Заливка бетона", "cp1251"),
        ("Béton 混凝土", "utf-8"),
        ("Béton", "utf-16"),
    ],
)
def test_names_are_read_in_the_code_page_that_is_given(name, encoding):
    contents = xer([FIRST | {"task_name": name}]).encode(encoding)
    result = convert(contents, "--encoding", encoding)
    assert (result.json["tasks"][0]["name"], result.err) == (name, "")


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("%E\r\n", "", 14, "truncated"),
        ("2027-03-08", "2027-13-08", 11, "TASK.early_start_date '2027-13-08 08:00' is not a date"),
        ("\tPR_FS\t0", "", 14, "has no pred_type"),
        ("Task B", "Task\tB", 11, "more fields"),
        ("%R\tB\t1", "%X\tB\t1", 11, "no record"),
        ("%R\tB\t1", "%R\tA\t1", 11, "also that of an earlier record"),
        ("%R\tB\t1", "%R\tB\t7", 11, "not in the PROJECT table"),
        ("%R\tB\tA", "%R\tC\tA", 14, "not in the TASK table"),
        ("PR_FS", "PR_XX", 14, "pred_type"),
        ("PR_FS\t0", "PR_FS\t2d", 14, "not a number of hours"),
        ("%T\tTASKPRED\r\n", "", 12, "no %T line"),
        ("ERMHDR", "HEADER", 1, "starts with ERMHDR"),
    ],
)
def test_a_damaged_xer_file_names_its_line(old, new, line, cause):
    result = convert(PLAIN.replace(old, new))
    assert result.code == 2
    assert result.err.startswith(f"error: plan.xer:{line}:1: ")
    assert cause in result.err


@pytest.mark.parametrize(
    ("name", "whole"),
    [("xer", PLAIN.strip()), ("xml", mspdi(ms_task(1, "2027-03-01", "2027-03-05")).strip())],
)
def test_no_cut_file_is_read(name, whole):
    cuts = [write(f"{size}.{name}", whole[:size]) for size in range(0, len(whole), 3)]
    reports = vetbox("validate", *cuts, "--policy", "builtin:schedule", "--json").reports
    assert [report["verdict"] for report in reports] == ["error"] * len(cuts)
    assert all(report["errors"][0]["line"] for report in reports)


@pytest.mark.parametrize("policy", ["schedule", "dcma14"])
def test_a_file_with_no_activities_is_read_and_then_fails(policy):
    assert convert(xer([])).json["tasks"] == []
    assert vetbox("validate", "plan.xer", "--policy", f"builtin:{policy}").code == 1


def test_a_predecessor_that_is_nowhere_is_unknown_unless_its_project_is_elsewhere():
    assert judged([FIRST], [link("Z", "A", pred_proj_id=1)]) == ["AUD-SCH-001"]
    assert judged([FIRST], [link("Z", "A", pred_proj_id=9)]) == [UNJUDGED]


TWO_PROJECTS = xer(
    [FIRST, EARLY | {"proj_id": 2, "task_code": "A"}],
    [link("A", "B")],
    PROJECT=[{"proj_id": 1, "proj_short_name": "EAST"}, {"proj_id": 2, "proj_short_name": "WEST"}],
)


def test_several_projects_prefix_their_ids_and_one_can_be_picked():
    assert [task["id"] for task in convert(TWO_PROJECTS).json["tasks"]] == ["EAST/A", "WEST/A"]
    assert rules_not_met(audit_file("plan.xer", TWO_PROJECTS)) == [BROKEN]
    [task] = convert(TWO_PROJECTS, "--project", "WEST").json["tasks"]
    assert (task["id"], task["depends_on"][0]["external"]) == ("A", True)
    assert "did you mean 'WEST'" in convert(TWO_PROJECTS, "--project", "WETS").err
    assert "read as json" in convert("{}", "--project", "WEST", name="plan.json").err


LATE = activity("C", "2027-03-15", "2027-03-19", task_code="A")
WEEK = {"day_hr_cnt": 8, "clndr_data": calendar_data()}
NAMESAKES = [{"clndr_id": 'a"b'} | WEEK, {"clndr_id": 'a""b'} | WEEK]
ON_NAMESAKES = [FIRST | {"clndr_id": 'a"b'}, NEXT | {"clndr_id": 'a""b'}]
MALFORMED = "AUD-SCH-900"


@pytest.mark.parametrize(
    ("contents", "expected"),
    [
        (xer([FIRST, NEXT, LATE], [link("A", "B")]), [BROKEN]),
        (TWO_PROJECTS.replace("WEST", "EAST"), [MALFORMED, BROKEN]),
        (xer(ON_NAMESAKES, [link("A", "B")], CALENDAR=NAMESAKES), [MALFORMED]),
        (xer([FIRST, NEXT], [link("A", "B", lag=999999999)]), [MALFORMED]),
        (PLAIN.replace("%R\t1\t8\t", "%R\t1\t999999999\t"), [MALFORMED]),
    ],
    ids=["task ids", "project names", "calendar ids", "an endless lag", "an endless day"],
)
def test_an_export_is_judged_as_its_tree_even_where_that_is_ambiguous(contents, expected):
    def said(result):
        return [(each["rule_id"], each["path"], each["message"]) for each in result.findings]

    export = audit_file("job.xer", contents)
    assert rules_not_met(export) == expected
    assert said(export) == said(audit_file("job.json", convert(contents).out))


def test_a_trace_records_how_the_file_was_read():
    contents = TWO_PROJECTS.replace("WEST", "ЗАПАД").encode("cp1251")
    flags = ["--input-format", "xer", "--encoding", "cp1251", "--project", "ЗАПАД"]
    assert audit_file("plan.txt", contents, *flags, "--trace", "t.jsonl").code == 0
    replayed = vetbox("replay", "t.jsonl", "--document", "plan.txt", "--require-pass")
    assert replayed.code == 0
    assert "options: input_format=xer encoding=cp1251 project='ЗАПАД'" in replayed.out


def test_a_baseline_supplies_its_dates_by_id():
    def assess(baseline, *flags):
        plan = EXAMPLES / "schedule_bad.xer"
        return vetbox(
            "validate", plan, "--policy", "builtin:dcma14", "--baseline", baseline, *flags
        )

    agreed = (EXAMPLES / "schedule_baseline.xer").read_text()
    renamed = write("b.xer", agreed.replace("ALDER", "ALDER-B1").replace("A1080", "A1085"))
    report = assess(renamed, "--project", "ALDER", "--trace", "t.jsonl").out
    assert "1 of 2 tasks that were due are late" in report
    assert "tasks that are not in the baseline: A1080" in report
    assert vetbox("replay", "t.jsonl", "--baseline", renamed).code == 0
    assert "another project" in assess(write("other.xer", PLAIN)).err


def judged_in_ms_project(start, end="2027-05-31", more=None, calendar="", **fields):
    first = ms_task(1, "2027-03-01", "2027-03-05", Duration="PT40H0M0S")
    second = ms_task(2, start, end, {"PredecessorUID": 1} | fields, **(more or {}))
    return rules_not_met(
        audit_file("plan.xml", mspdi(first, second, calendar=calendar, HonorConstraints=1))
    )


@pytest.mark.parametrize(
    ("fields", "earliest", "too_early"),
    [
        ({"Type": 1}, "2027-03-08", "2027-03-05"),
        ({"Type": 3, "LinkLag": 4800, "LagFormat": 7}, "2027-03-02", "2027-03-01"),
        ({"Type": 1, "LinkLag": -4800, "LagFormat": 39}, "2027-03-05", "2027-03-04"),
        ({"Type": 3, "LinkLag": 40, "LagFormat": 19}, "2027-03-03", "2027-03-02"),
        ({"Type": 1, "LinkLag": 55 * 14400, "LagFormat": 8}, "2027-04-30", "2027-04-29"),
    ],
)
def test_ms_project_s_lags_in_working_time_percent_and_elapsed_days(fields, earliest, too_early):
    assert judged_in_ms_project(earliest, **fields) == []
    assert judged_in_ms_project(too_early, **fields) == [BROKEN]


@pytest.mark.parametrize(
    ("more", "expected"),
    [
        ({"Manual": 1}, [OVERRIDDEN]),
        ({"ConstraintType": 2}, [OVERRIDDEN]),
        ({"ConstraintType": 4}, [BROKEN]),
        ({"Summary": 1}, [BROKEN]),
        ({"Active": 0}, [UNJUDGED]),
        ({"ActualStart": "2027-03-04T08:00:00"}, [SEQUENCE]),
        ({"IsNull": 1}, []),
    ],
)
def test_ms_project_s_excuses(more, expected):
    assert judged_in_ms_project("2027-03-04", more=more, Type=1) == expected


def test_a_recurring_exception_takes_only_its_own_days():
    period = elements(FromDate="2027-03-01T00:00:00", ToDate="2027-03-31T23:59:00")
    mondays = elements(
        TimePeriod=period, Occurrences=5, Type=6, Period=1, DaysOfWeek=2, DayWorking=0
    )
    lag = {"Type": 1, "LinkLag": 4800, "calendar": elements(Exceptions=elements(Exception=mondays))}
    assert judged_in_ms_project("2027-03-09", **lag) == [BROKEN]
    assert judged_in_ms_project("2027-03-10", **lag) == []


@pytest.mark.parametrize(
    ("name", "contents", "cause"),
    [
        ("plan.xml", mspdi(ms_task(1, "2027-02-30", "2027-03-05")), "plan.xml:6:1: <Start>"),
        ("plan.xml", mspdi(*[ms_task(1, "2027-03-01", "2027-03-05")] * 2), "plan.xml:7:1: <UID>"),
        ("plan.xml", '<!DOCTYPE x [<!ENTITY a "aa">]><Project>&a;</Project>', "DOCTYPE"),
        ("plan.xml", "<Workbook/>", "root is <Project>, P6's"),
        ("plan.mpp", b"\xd0\xcf\x11\xe0" + bytes(100), "XML Format"),
    ],
)
def test_what_is_no_sound_ms_project_file_is_refused(name, contents, cause):
    result = convert(contents, name=name)
    assert (result.code, cause in result.err) == (2, True), result.err


def plan(*links, **root):
    first = {"id": "A", "start": "2027-03-01T08:00", "end": "2027-03-05T17:00"}
    second = {"id": "B", "start": "2027-03-08T08:00", "end": "2027-03-12T17:00"}
    return {"tasks": [first, second | {"depends_on": list(links)}]} | root


def test_json_may_have_typed_links_and_calendars():
    days = ["monday", "tuesday", "wednesday", "thursday", "friday"]
    site = {
        "calendar": "c",
        "calendars": [{"id": "c", "week": {day: ["08:00-17:00"] for day in days}}],
    }
    curing = {"id": "A", "lag_days": 2}
    assert audit("schedule", plan(curing)).faults == []
    assert audit("schedule", plan(curing, **site)).faults == [(BROKEN, "$.tasks[1]")]
    assert audit("schedule", plan(curing | {"elapsed": True}, **site)).faults == []
    assert audit("schedule", plan({"id": "A", "type": "SS", "lag_days": 5}, **site)).faults == []


@pytest.mark.parametrize(
    "entry",
    [
        {"id": "A", "type": "XS"},
        {"id": "A", "lag": 9},
        {"id": "A", "lag_days": "9"},
        {"type": "FS"},
    ],
)
def test_a_link_that_cannot_be_understood_fails(entry):
    assert audit("schedule", plan(entry)).faults == [("AUD-SCH-900", "$.tasks[1]")]


def test_acyclic_follows_links_that_are_objects():
    assert check("acyclic", plan({"id": "A"}), items="tasks").code == 0
    assert check("acyclic", plan({"id": "B", "type": "SS"}), items="tasks").code == 1
    assert check("acyclic", plan({"task": "B"}), items="tasks").code == 2
