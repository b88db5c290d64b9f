"""What `vetbox schedule` and builtin:schedule_review say of figures that were changed."""

import json
import random
import re
from datetime import date, datetime, timedelta
from xml.etree import ElementTree

import pytest
from networks import (
    FIGURES,
    calendars,
    edit_task,
    edit_tasks,
    ms_scheduled,
    project,
    recompute,
    scheduled,
    task,
    work,
)
from samples import sample
from schedules import calendar_data, link, xer
from support import EXAMPLES, heading, needs_shared, rule, vetbox, write

TASKS = [work("A", 16), work("B", 16), work("C", 8), work("SIDE", 8)]
LINKS = [link("A", "B"), link("B", "C"), link("SIDE", "C")]
COLUMNS = dict.fromkeys(
    ["restart_date", "reend_date", "rem_late_end_date", "free_float_hr_cnt"], ""
)
COLUMNS |= {"act_start_date": "", "act_end_date": ""}


def sound(**tables):
    return scheduled([each | COLUMNS for each in TASKS], LINKS, **tables)


def causes(found):
    return [(each["id"], each["cause"]) for each in found["differences"]]


def review(text, *flags, policy="builtin:schedule_review"):
    result = vetbox("validate", write("s.xer", text), "--policy", policy, "--json", *flags)
    assert result.code != 2, result.err
    failures = [each for each in result.findings if not each["ok"] and each["severity"] == "fail"]
    return result.code, [(each["rule_id"], each["message"]) for each in failures]


def test_a_sound_schedule_agrees_and_passes():
    assert vetbox("schedule", write("s.xer", sound())).code == 0
    assert review(sound()) == (0, [])


@pytest.mark.parametrize(
    ("cells", "cause", "words"),
    [
        (
            {"total_float_hr_cnt": 8},
            "float",
            "total float is 1 day (8 hours), but should be 0 days",
        ),
        ({"free_float_hr_cnt": 4}, "float", "free float is 0.5 days (4 hours), but should be 0"),
        ({"early_start_date": "2027-03-03 09:00"}, "logic", "should be 3 Mar 2027 08:00"),
        ({"early_end_date": "2027-03-04 16:59"}, "duration", "should be 4 Mar 2027 17:00"),
        ({"early_end_date": "2027-03-04 23:00"}, "logic", "should be 4 Mar 2027 17:00"),
        ({"early_start_date": "2027-02-26 08:00"}, "data_date", "should be 3 Mar 2027 08:00"),
        ({"late_end_date": "2027-03-05 17:00"}, "late_dates", "should be 4 Mar 2027 17:00"),
        ({"target_drtn_hr_cnt": 320}, "duration", "is 40 days (320 hours), but should be 2 days"),
    ],
)
def test_one_changed_figure_is_named_with_its_right_value(cells, cause, words):
    text = edit_task(sound(), "B", **cells)
    found = recompute(text)
    assert causes(found) == [("B", cause)]
    assert [code for code, own in found["tasks"].items() if not own["agrees"]] == ["B"]
    code, failures = review(text)
    assert code == 1
    assert [words in text for rule_id, text in failures if rule_id == "REV-01"] == [True]


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        ({"status_code": "TK_Complete"}, "marked as complete, but has no actual finish"),
        ({"status_code": "TK_Active"}, "marked as in progress, but has no actual start"),
        (
            {"act_start_date": "2027-02-22 08:00"},
            "not started, but has an actual start, 22 Feb 2027",
        ),
    ],
)
def test_a_status_must_fit_the_actual_dates(cells, words):
    text = edit_task(sound(), "SIDE", **cells)
    assert causes(recompute(text))[0] == ("SIDE", "progress")
    assert [words in text for rule_id, text in review(text)[1] if rule_id == "REV-01"] == [True]


def test_a_float_may_be_left_blank_only_if_it_is_zero():
    assert recompute(edit_task(sound(), "B", total_float_hr_cnt=""))["agrees"]
    (found,) = recompute(edit_task(sound(), "SIDE", total_float_hr_cnt=""))["differences"]
    assert found["message"].endswith("no total float for it: logic gives 3 days (24 hours)")


@pytest.mark.parametrize(("finish", "expected"), [("02", []), ("09", [(1, "duration")])])
def test_the_typed_dates_of_a_manual_task_must_span_its_duration(finish, expected):
    typed = {"ManualStart": "2027-03-01T08:00:00", "ManualFinish": f"2027-03-{finish}T17:00:00"}
    found = recompute(ms_scheduled(task(1, 16, Manual=1, **typed)), name="s.xml")
    assert [(int(uid), cause) for uid, cause in causes(found)] == expected


def test_a_file_that_cannot_be_scheduled_gives_one_error_for_each_rule_with_its_line():
    name = write("s.xer", edit_task(sound(), "B", late_end_date="soon"))
    result = vetbox("validate", name, "--policy", "builtin:schedule_review")
    assert result.code == 2
    errors = [line for line in result.out.splitlines() if line.startswith("ERROR")]
    assert ["line 11: TASK.late_end_date" in line for line in errors] == [True, True]


def test_a_first_cause_comes_before_what_follows_from_it():
    text = edit_task(sound(), "B", target_drtn_hr_cnt=320, remain_drtn_hr_cnt=320)
    found = recompute(text)
    assert causes(found) == [("B", "duration"), ("SIDE", "follows"), ("C", "follows")]
    assert (found["finish"][:10], found["stored_finish"][:10]) == ("2027-04-28", "2027-03-05")
    ((rule_id, message),) = review(text)[1]
    assert rule_id == "REV-01"
    assert message.startswith("B 'Task B': it has 40 days of work left, and its dates span 2 days")


def test_a_holiday_that_was_added_after_scheduling_is_named():
    holiday = calendars()[0] | {"clndr_data": calendar_data(holidays=[date(2027, 3, 4)])}
    text = sound().replace(calendar_data(), holiday["clndr_data"])
    assert ("B", "calendar") in causes(recompute(text))


def test_the_other_spelling_of_a_break_between_working_periods_agrees():
    assert recompute(edit_task(sound(), "B", early_start_date="2027-03-02 17:00"))["agrees"]


LEVELLED = {"restart_date": "2027-03-02 08:00", "reend_date": "2027-03-02 17:00"}
LATER = {"early_start_date": "2027-03-02 08:00", "early_end_date": "2027-03-02 17:00"}


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        (LEVELLED, "levelling"),
        ({"reend_date": "2027-03-02 17:00"}, "levelling"),
        ({"rem_late_end_date": "2027-03-02 17:00"}, "levelling"),
        ({"total_float_hr_cnt": ""}, "no_float"),
        ({"early_start_date": "", "early_end_date": ""}, "not_scheduled"),
        ({"clndr_id": 2}, "no_calendar"),
    ],
)
def test_what_cannot_be_reproduced_is_neither_right_nor_wrong(cells, cause):
    unreadable = calendars()[0] | {"clndr_id": 2, "clndr_data": ""}
    text = edit_task(sound(CALENDAR=[*calendars(), unreadable]), "SIDE", **cells)
    found = recompute(text)
    assert causes(found)[0] == ("SIDE", cause)
    assert found["tasks"]["SIDE"]["agrees"] is None
    assert False not in [own["agrees"] for own in found["tasks"].values()]
    assert vetbox("schedule", "s.xer").code == 1
    assert [rule_id for rule_id, _ in review(text)[1]] == ["REV-02"]


def test_levelling_that_moved_the_early_dates_leaves_what_follows_unassessed():
    tables = {
        "SCHEDOPTIONS": [{"proj_id": 1, "level_keep_sched_date_flag": "N"}],
        "TASKRSRC": [{"task_id": "A", "rsrc_id": 1}],
    }
    held = TASKS[0] | {"cstr_type": "CS_MSOA", "cstr_date": "2027-03-08 08:00"}
    text = edit_task(scheduled([held, *TASKS[1:]], LINKS, **tables), "A", cstr_type="")
    found = recompute(text)
    assert causes(found)[0] == ("A", "levelling")
    assert {own["agrees"] for own in found["tasks"].values()} == {None}
    assert causes(recompute(text.replace("\tN\r\n", "\tY\r\n")))[0] == ("A", "logic")


def test_a_predecessor_outside_the_file_is_not_called_wrong():
    outside = link("ELSEWHERE", "SIDE", proj_id=1, pred_proj_id=9)
    text = scheduled(TASKS, [*LINKS, outside])
    moved = edit_task(text, "SIDE", **LATER, total_float_hr_cnt=16)
    assert causes(recompute(moved)) == [("SIDE", "other_project")]


def test_a_fault_in_a_linked_project_that_was_not_picked_still_fails():
    projects = [project(), project(proj_id=2, proj_short_name="OTHER")]
    tasks = [work("A", 40, proj_id=2), work("B", 8)]
    tasks[0] |= {"early_start_date": "2027-03-01 08:00", "early_end_date": "2027-03-01 17:00"}
    text = xer([tasks[0], tasks[1] | LATER], [link("A", "B")], PROJECT=projects)
    assert causes(recompute(text, "--project", "JOB")) == [("B", "linked_project")]
    assert review(text, "--project", "JOB")[0] == 1


def test_levelled_work_passes_only_with_a_waiver():
    waiver = (
        '[policy]\nname = "ours"\nextends = "builtin:schedule_review"\nas_of = 2027-03-01\n'
        '[[waiver]]\nrule = "REV-02"\nwhere = "self.cause == \'levelling\'"\n'
        'reason = "Levelled as agreed"\nowner = "Planning"\nexpires = 2027-04-01\n'
    )
    text = edit_task(sound(), "SIDE", **LEVELLED)
    assert review(text)[0] == 1
    assert review(text, policy=write("p.toml", waiver))[0] == 0
    assert review(edit_task(text, "B", total_float_hr_cnt=8), policy="p.toml")[0] == 1


def test_a_schedule_that_is_no_export_cannot_pass_a_review():
    result = vetbox(
        "validate", EXAMPLES / "schedule_good.json", "--policy", "builtin:schedule_review"
    )
    assert (result.code, "not assessed: it needs an export" in result.out) == (1, True)


def test_the_command_s_json_is_the_tree_that_rules_see():
    text = edit_task(sound(), "B", target_drtn_hr_cnt=320, remain_drtn_hr_cnt=320)
    condition = f"computed == {json.dumps(recompute(text))}"
    assert review(text, policy=write("p.toml", heading() + rule("expr", expr=condition))) == (0, [])


def test_a_rule_sees_what_the_command_prints():
    condition = "computed.tasks[self.id].critical == (self.id in computed.longest_path)"
    policy = heading() + rule("expr", scope="tasks[]", expr=condition)
    policy += rule("expr", "S", expr="computed.tasks['SIDE'].total_float_days < 3")
    assert [rule_id for rule_id, _ in review(sound(), policy=write("p.toml", policy))[1]] == ["S"]


@pytest.mark.parametrize(
    ("more", "ok"),
    [({}, True), ({"cstr_type": "CS_MANDSTART", "cstr_date": "2027-03-03 08:00"}, False)],
)
def test_the_critical_path_test_finds_a_constraint_that_stops_a_delay(more, ok):
    text = scheduled([TASKS[0], TASKS[1] | more, *TASKS[2:]], LINKS)
    result = vetbox("validate", write("s.xer", text), "--policy", "builtin:dcma14", "--json", "-v")
    assert [each["ok"] for each in result.findings if each["rule_id"] == "DCMA-12"] == [ok]


def test_a_name_cannot_steer_the_terminal():
    text = edit_task(sound(), "B", task_name="\x1b[2J", total_float_hr_cnt=8)
    for flags in [], ["--json"]:
        assert "\x1b" not in vetbox("schedule", write("s.xer", text), *flags).out


# For each public file: how many open activities have the stored early and late finish, and the
# causes that are given for the rest.
PUBLIC = {
    "small.xer": (25, 25, set()),
    "house.xer": (197, 198, set()),
    "milestones.xer": (42, 42, set()),
    "constraints.xer": (161, 161, set()),
    "in-progress.xer": (22, 22, set()),
    "roads.xer": (1036, 1036, set()),
    "station-update-13.xer": (1219, 1219, set()),
    "station-update-14.xer": (1151, 1151, set()),
    "hotel.xer": (4217, 4217, {"not_scheduled"}),
    "two-projects.xer": (618, 621, {"levelling"}),
    "care-home-baseline.xer": (2, 0, {"calendar", "logic"}),
    "care-home-update.xer": (100, 96, {"calendar", "duration", "late_dates", "levelling"}),
    "three-projects.xer": (44, 29, {"duration", "float", "late_dates", "levelling", "logic"}),
}
STORED = re.compile(
    "(early|late|target|rem_late)_(start|end)_date|re(start|end)_date|.*float_hr_cnt"
)


def read_sample(name):
    return sample(f"computed/{name}").read_text("latin-1")


def open_rows(text):
    rows = []
    edit_tasks(text, lambda row: rows.append(dict(row)))
    is_work = [row["task_type"] not in ("TT_LOE", "TT_WBS") for row in rows]
    return [
        (number, row)
        for number, row in enumerate(rows)
        if is_work[number] and row["status_code"] != "TK_Complete" and row["early_end_date"]
    ]


@needs_shared
@pytest.mark.parametrize("name", PUBLIC)
def test_the_dates_of_p6_come_back_when_they_are_erased(name):
    text = read_sample(name)
    erased = edit_tasks(text, lambda row: row.update({k: "" for k in row if STORED.fullmatch(k)}))
    found = list(recompute(erased.encode("latin-1"))["tasks"].values())
    matches = [
        sum(
            found[at][key][:16].replace("T", " ") == row[f"{key}_date"]
            for at, row in open_rows(text)
        )
        for key in ("early_end", "late_end")
    ]
    early, late, named = PUBLIC[name]
    assert matches == [early, late]
    assert {cause for _, cause in causes(recompute(text.encode("latin-1")))} - {"follows"} == named
    assert review(text.encode("latin-1"))[0] == int(bool(named))


@needs_shared
@pytest.mark.parametrize("name", ["system.xml", "term.xml", "link-types.xml"])
def test_the_dates_of_ms_project_come_back_when_they_are_erased(name):
    root = ElementTree.parse(sample(f"computed/{name}")).getroot()
    stored = {}
    for record in root.iterfind("{*}Tasks/{*}Task"):
        if record.findtext("{*}Summary") != "1" and record.find("{*}ActualFinish") is None:
            ends = [record.findtext(f"{{*}}{key}Finish") for key in ("Early", "Late")]
            stored[record.findtext("{*}UID")] = ends
        for field in list(record):
            if re.search("}(Early|Late|)(Start|Finish)$|Slack$", field.tag):
                record.remove(field)
    found = recompute(ElementTree.tostring(root), name="s.xml")["tasks"]
    assert {uid: [found[uid]["early_end"], found[uid]["late_end"]] for uid in stored} == stored
    assert vetbox("schedule", sample(f"computed/{name}")).code == 0


@needs_shared
@pytest.mark.parametrize("name", ["roads.xer", "in-progress.xer", "station-update-14.xer"])
@pytest.mark.parametrize("column", ["total_float_hr_cnt", "remain_drtn_hr_cnt", *FIGURES])
def test_one_change_to_a_public_file_fails_and_is_named(name, column):
    text = read_sample(name)
    tasks = [row for _, row in open_rows(text) if row["task_type"] == "TT_Task"]
    row = random.Random(name + column).choice(tasks)
    if column in FIGURES:
        column += "_date"
        right = f"{datetime.fromisoformat(row[column]):%-d %b %Y %H:%M}".removesuffix(" 00:00")
        wrong = f"{datetime.fromisoformat(row[column]) + timedelta(days=7):%Y-%m-%d %H:%M}"
    else:
        right, wrong = "should be", float(row[column]) + 40
    code, failures = review(edit_task(text, row["task_code"], **{column: wrong}).encode("latin-1"))
    messages = [message for rule_id, message in failures if rule_id.startswith("REV")]
    assert (code, len(messages)) == (1, 1)
    assert messages[0].startswith(row["task_code"] + " ")
    assert right in messages[0]


@needs_shared
@pytest.mark.parametrize(
    "names",
    [
        ("made/workshop.xer", "made/workshop-pmxml.xml"),
        ("xer/ozbuild-15-projects.xer", "p6xml/ozbuild-with-baselines.xml"),
    ],
)
def test_p6s_xml_gives_what_its_xer_gives(names):
    first, second = (vetbox("schedule", sample(name), "--json").json for name in names)
    assert first["tasks"] == second["tasks"]


@needs_shared
def test_the_finish_that_p6s_xml_shows_is_compared_too():
    root = ElementTree.parse(sample("made/workshop-pmxml.xml")).getroot()
    last = root.findall("{*}Project/{*}Activity")[-1]
    last.find("{*}FinishDate").text = "2026-01-05T17:00:00"
    found = recompute(ElementTree.tostring(root), name="s.xml")
    assert causes(found) == [(last.findtext("{*}Id"), "levelling")]
