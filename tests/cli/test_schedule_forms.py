"""The forms in which exports write times, records and the targets of links."""

import re

import pytest
from schedules import activity, audit_file, calendar_data, link, ms_task, mspdi, rules_not_met, xer
from support import audit, vetbox, write

FIRST, NEXT = activity("A", "2027-03-01", "2027-03-05"), activity("B", "2027-03-08", "2027-03-12")


def convert(contents, name="plan.xer"):
    return vetbox("convert", write(name, contents))


def with_shift(start, end):
    data = calendar_data(shifts=f"((0||0(s|{start}|f|{end})()))")
    return xer([FIRST], CALENDAR=[{"clndr_id": 1, "clndr_data": data}])


def judged_in_json(start, end, lag_hours):
    """The link has the hours of one Saturday in which to meet its lag."""
    tasks = [
        {"id": "A", "end": "2027-03-05"},
        {"id": "B", "start": "2027-03-08", "depends_on": [{"id": "A", "lag_hours": lag_hours}]},
    ]
    calendars = [{"id": "c", "week": {"saturday": [f"{start} - {end}"]}}]
    document = {"calendar": "c", "calendars": calendars, "tasks": tasks}
    return rules_not_met(audit("schedule", document))


@pytest.mark.parametrize(
    ("start", "end", "shift", "hours"),
    [
        ("8:00 AM", "5:00 PM", "08:00-17:00", 9),
        ("08:30am", "12:30pm", "08:30-12:30", 4),
        ("12:00 AM", "12:00 PM", "00:00-12:00", 12),
        ("12:30 a.m.", "1:00 p. m.", "00:30-13:00", 12.5),
        ("4 PM", "12 AM", "16:00-24:00", 8),
        ("12:00:00 AM", "11:59:59 PM", "00:00-24:00", 24),
        ("7:00\u202fAM", "3:00\u00a0PM", "07:00-15:00", 8),
        ("08.00", "16.30", "08:00-16:30", 8.5),
        ("8.00 am", "4.00 pm", "08:00-16:00", 8),
    ],
)
def test_a_calendar_s_times_are_read_in_any_usual_form(start, end, shift, hours):
    assert convert(with_shift(start, end)).json["calendars"][0]["week"]["monday"] == [shift]
    assert judged_in_json(start, end, hours) == []
    assert judged_in_json(start, end, hours + 0.1) == ["AUD-SCH-002"]


@pytest.mark.parametrize(
    ("start", "end"),
    [
        ("1:00", "5:00 PM"),
        ("8:00 AM", "13:00 PM"),
        ("10:00 PM", "6:00 AM"),
        ("8.5", "16.5"),
        ("8", "16"),
        ("8:00 XM", "5:00 PM"),
    ],
)
def test_a_doubtful_shift_is_not_guessed_at(start, end):
    assert rules_not_met(audit_file("plan.xer", with_shift(start, end))) == ["INPUT-103"]
    assert "AUD-SCH-900" in judged_in_json(start, end, 0)


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("08.00", "08:00:00"),
        ("8.05.30", "08:05:30"),
        ("12:15 AM", "00:15:00"),
        ("1:00 pm", "13:00:00"),
        ("24.00", None),
        ("08.5", None),
        ("08.60", None),
    ],
)
def test_the_time_after_a_date(written, read):
    result = convert(xer([activity("A", f"2027-03-01 {written}", "2027-03-05")]))
    if read:
        assert result.json["tasks"][0]["start"] == f"2027-03-01T{read}"
    else:
        assert "is not a date" in result.err


def test_a_record_may_leave_out_its_last_blank_fields():
    held = FIRST | {"cstr_type": "CS_MSO", "cstr_date": "2027-03-01 08:00"}
    whole = xer([held, NEXT], [link("A", "B", "SS", 8), link("A", "B", lag="")])
    short = re.sub(r"\t+\r", "\r", whole)
    assert short != whole
    assert convert(short).json == convert(whole).json
    assert "truncated" in convert(short.removesuffix("\r\n%E\r\n")).err


@pytest.mark.parametrize(("code", "kind"), [("FS1", "FS"), ("SS2", "SS"), ("ff1", "FF")])
def test_a_number_after_a_link_s_type_changes_nothing(code, kind):
    tree = convert(xer([FIRST, NEXT], [link("A", "B", code)])).json
    assert tree["tasks"][1]["depends_on"][0]["type"] == kind


@pytest.mark.parametrize("code", ["FSX", "1", "F1S"])
def test_any_other_type_is_refused(code):
    assert "pred_type" in convert(xer([FIRST, NEXT], [link("A", "B", code)])).err


def judged_with_its_tree(name, contents):
    found = rules_not_met(audit_file(name, contents))
    assert rules_not_met(audit_file("tree.json", convert(contents, name).out)) == found
    return found


@pytest.mark.parametrize(("project", "expected"), [(1, "AUD-SCH-001"), (9, "AUD-SCH-007")])
def test_an_activity_s_code_cannot_stand_for_a_missing_key(project, expected):
    tasks = [FIRST | {"task_code": "task_id 99"}, NEXT]
    contents = xer(tasks, [link(99, "B", pred_proj_id=project)])
    assert judged_with_its_tree("plan.xer", contents) == [expected]


@pytest.mark.parametrize(
    ("start", "target", "local", "expected"),
    [
        ("2027-03-08", {"PredecessorUID": 1}, {}, ["AUD-SCH-007"]),
        ("2027-03-02", {"PredecessorUID": 1}, {}, ["AUD-SCH-007"]),
        ("2027-03-08", {}, {}, ["AUD-SCH-007"]),
        ("2027-03-08", {"PredecessorUID": 1}, {"ExternalTask": 1}, []),
        ("2027-03-02", {"PredecessorUID": 1}, {"ExternalTask": 1}, ["AUD-SCH-002"]),
    ],
)
def test_a_link_from_another_project_is_judged_only_against_its_stand_in(
    start, target, local, expected
):
    first = ms_task(1, "2027-03-01", "2027-03-05", **local)
    second = ms_task(2, start, "2027-03-12", target | {"CrossProject": 1})
    assert judged_with_its_tree("plan.xml", mspdi(first, second)) == expected
