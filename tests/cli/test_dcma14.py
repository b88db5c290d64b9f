"""The points of DCMA that rest on a baseline, and its scores of a sheet."""

import pytest
from baselines import AGREED, NOW, ONE_IS_LATE, THEN, UPDATE, p6xml_of, xer_of
from schedules import activity, elements, ms_task, mspdi
from support import FORMATS, heading, rule, validate, vetbox, write

A, B, C = UPDATE
WITHOUT_B = "JOB", "2027-03-15", [A, C]


def run(document, *flags, policy="builtin:dcma14"):
    return vetbox("validate", document, "--policy", policy, *flags)


def scores(document, *flags, **options):
    """The messages of each point, by its number."""
    result = run(document, "--json", *flags, **options)
    assert result.code == 0, result.out
    found = {}
    for each in result.findings:
        if each["rule_id"].startswith("DCMA"):
            point = int(each["rule_id"][-2:])
            found[point] = f"{found.get(point, '')}{each['message']}\n"
    return found


def assessed(found):
    return [point for point, message in found.items() if "not assessed" not in message]


def plain(project, **more):
    tasks = [
        {"id": each["task_code"], "start": each["early_start_date"], "end": each["early_end_date"]}
        | ({"actual_end": each["act_end_date"]} if "act_end_date" in each else {})
        | more.get(each["task_code"], {})
        for each in project[2]
    ]
    return {"project": project[0], "data_date": project[1], "tasks": tasks}


def sheet(project):
    rows = [
        f"{each['id']},Work,{each['start']},{each['end']},{each.get('actual_end', '')}\n"
        for each in plain(project)["tasks"]
    ]
    return f"Data date,{project[1]}\nID,Name,Start,Finish,Actual finish\n{''.join(rows)}"


WRITERS = {"xer": xer_of, "xml": lambda one: p6xml_of([one]), "json": plain, "csv": sheet}


@pytest.mark.parametrize("then", WRITERS)
@pytest.mark.parametrize("now", WRITERS)
def test_deleting_the_late_task_mends_no_score(now, then):
    baseline = "--baseline", write(f"b.{then}", WRITERS[then](THEN))
    for update, name in (NOW, "B\n"), (WITHOUT_B, "B (deleted)\n"):
        found = scores(write(f"u.{now}", WRITERS[now](update)), *baseline)
        assert found[11].startswith(ONE_IS_LATE)
        assert "is 1 / 2 = 0.5" in found[14]
        assert found[11].endswith(f"matching: {name}")
        assert found[14].endswith(f"because of {name}")


def test_the_first_edition_counts_only_the_tasks_that_are_there():
    files = write("u.xer", xer_of(WITHOUT_B)), "--baseline", write("b.xer", xer_of(THEN))
    assert "is 1 / 1 = 1" in scores(*files, policy="builtin:dcma14@1")[14]


def test_each_project_of_p6_s_xml_is_held_against_its_own_baseline():
    other = [("WEST", "2027-03-08", UPDATE), ("WEST-B1", "2027-03-01", AGREED)]
    plan = write("plan.xml", p6xml_of([WITHOUT_B, THEN], other, [("BARE", "2027-03-15", [A])]))
    found = scores(plan)
    assert f"JOB: {ONE_IS_LATE}" in found[11]
    assert "JOB/B (deleted)" in found[11]
    assert "WEST: 0 of 1" in found[11]
    first, second, third = found[14].splitlines()
    assert ("1 / 2" in first, "1 / 1" in second, "has no value" in third) == (True, True, True)
    assert "matching: B (deleted)" in scores(plan, "--project", "JOB")[11]


@pytest.mark.parametrize(
    "change",
    [
        {"type": "milestone"},
        {"type": "level_of_effort"},
        {"inactive": True},
        {"baseline_end": "2027-12-31"},
        {"baseline_type": "summary"},
        {"actual_end": "2027-03-19"},
    ],
    ids=str,
)
def test_an_update_cannot_talk_its_late_task_away(change):
    found = scores(
        write("u.json", plain(NOW, B=change)), "--baseline", write("b.json", plain(THEN))
    )
    assert (ONE_IS_LATE in found[11], "1 / 2" in found[14]) == (True, True)


def test_a_task_that_was_made_level_of_effort_is_still_due_in_an_embedded_baseline():
    update = "JOB", "2027-03-15", [A, B | {"task_type": "TT_LOE"}, C]
    assert ONE_IS_LATE in scores(write("plan.xml", p6xml_of([update, THEN])))[11]


@pytest.mark.parametrize("was", [{"type": "milestone"}, {"inactive": True}, {"end": "2027-04-01"}])
def test_a_deleted_task_is_not_missed_unless_it_was_work_that_was_due(was):
    baseline = write("b.json", plain(THEN, B=was))
    found = scores(write("u.json", plain(WITHOUT_B)), "--baseline", baseline)
    assert (found[11].startswith("0 of 1"), "1 / 1" in found[14]) == (True, True)


def test_a_task_with_no_baseline_finish_counts_as_due_in_the_index_alone():
    added = "JOB", "2027-03-15", [*UPDATE, activity("D", "2027-04-05", "2027-04-09")]
    found = scores(write("u.xer", xer_of(added)), "--baseline", write("b.xer", xer_of(THEN)))
    assert ONE_IS_LATE in found[11]
    assert "1 / 3" in found[14]
    assert found[14].endswith("because of B, D (no baseline finish)\n")


def test_without_a_baseline_there_is_no_index():
    assert not {11, 14} & set(assessed(scores(write("u.xer", xer_of(NOW)))))


@pytest.mark.parametrize(
    ("own", "embedded", "given", "high"),
    [
        (40, 45, None, 1),
        (60, 44, None, 0),
        (60, None, None, 1),
        (60, 0, None, 1),
        (40, 40, {"duration_days": 45}, 1),
        (60, 60, {"duration_days": 44}, 0),
        (60, 40, {}, 1),
    ],
)
def test_a_duration_is_the_given_baseline_s_or_the_file_s_or_the_task_s(own, embedded, given, high):
    more = {"Duration": f"PT{own * 8}H0M0S"}
    if embedded is not None:
        more["Baseline"] = elements(Number=0, Duration=f"PT{embedded * 8}H0M0S")
    plan = write("plan.xml", mspdi(ms_task(1, "2027-03-01", "2027-04-23", **more)))
    agreed = write("b.json", {"tasks": [{"id": 1} | (given or {})]})
    assert scores(plan, *([] if given is None else ["--baseline", agreed]))[8].startswith(
        f"{high} of 1"
    )


@pytest.mark.parametrize(
    ("baseline", "cause"),
    [
        ({"items": []}, "the baseline is no schedule"),
        ({"tasks": []}, "no task's id is in the baseline"),
        ({"tasks": [{"id": "A"}, {"id": "A"}]}, "two tasks of the baseline"),
        ({"tasks": [{"id": "A", "end": "soon"}]}, "the end of task 'A' in the baseline"),
        ({"tasks": [{"id": "A", "duration_days": "5"}]}, "the duration_days of task 'A' in the"),
    ],
)
def test_a_baseline_that_cannot_serve_is_one_error(baseline, cause):
    result = run(write("u.json", plain(NOW)), "--baseline", write("b.json", baseline))
    assert (result.code, result.err.count(cause)) == (2, 1), result.err


@pytest.mark.parametrize("kind", ["xer", "json", "csv"])
def test_every_format_of_report_shows_a_deleted_task_and_its_trace_replays(kind):
    """The baseline is far longer than the update, so none of its offsets would fit there."""
    baseline = write("b.json", {"padding": "x" * 50_000} | plain(THEN))
    files = write(f"u.{kind}", WRITERS[kind](WITHOUT_B)), "--baseline", baseline
    for name in [each for each in FORMATS if each != "portfolio"]:
        told = "2027, deleted" if name == "html" else "B (deleted)"
        assert told in run(*files, "--format", name, "--trace", "t.jsonl").out, name
    assert vetbox("replay", "t.jsonl").code == 0


def table(headings, *rows, days=("2027-03-01", "2027-03-05")):
    lines = [f"T{number},Work,{days[0]},{days[1]},{row}\n" for number, row in enumerate(rows, 1)]
    return write(
        "plan.csv", f"Data date,2027-03-15\nID,Name,Start,Finish,{headings}\n{''.join(lines)}"
    )


@pytest.mark.parametrize(
    ("headings", "rows", "points"),
    [
        ("Notes", ["x", "y"], []),
        ("Predecessors", ["", "T1"], [1]),
        ("Predecessors", ["", "T1SS+2d"], [1, 2, 3, 4]),
        ("Predecessors", ["", "1SS+2d"], []),
        ("Total float", ["0", "-2 days"], [6, 7]),
        ("Total float", ["0", ""], []),
        ("Duration", ["5", "1 wk"], [8]),
        ("Duration", ["5", "40 hrs"], []),
        ("Duration (hours)", ["40", "40"], []),
        ("Duration (weeks)", ["1", "1"], []),
        ("Baseline finish", ["2027-03-05", "2027-03-05"], []),
        ("Baseline finish,Status", ["2027-03-05,Done", "2027-03-05,"], [9, 11, 14]),
        ("Baseline finish,Actual finish", ["2027-03-05,2027-03-05", "NA,NA", "-,-"], [9, 11, 14]),
    ],
)
def test_a_sheet_is_assessed_only_as_far_as_its_columns_go(headings, rows, points):
    assert assessed(scores(table(headings, *rows))) == points


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        ("45", "1 of 2"),
        ("44", "0 of 2"),
        ("44.5 days?", "1 of 2"),
        ('"44,5d"', "1 of 2"),
        ("9 wks", "1 of 2"),
        ("0", "0 of 1"),
        ("0 hrs", "0 of 1"),
        ("soon", "not assessed"),
    ],
)
def test_a_sheet_s_durations_are_read_and_zero_makes_a_milestone(cell, message):
    plan = table("Duration", "40", cell, days=("2027-03-01", "2027-04-30"))
    assert scores(plan)[8].startswith(message)


@pytest.mark.parametrize(
    ("cells", "open_tasks"),
    [
        ("Task Dependent,Not Started", 2),
        ("Task Dependent,50% complete", 2),
        ("Task Dependent,Completed", 1),
        ("Level of Effort,In Progress", 1),
        ("WBS Summary,", 1),
        ("Finish Milestone,", 1),
    ],
)
def test_a_sheet_s_words_for_type_and_status_are_understood(cells, open_tasks):
    plan = table("Duration,Activity type,Activity status", "5,,", f"5,{cells}")
    assert scores(plan)[8].startswith(f"0 of {open_tasks}")


def test_a_rule_of_any_check_may_see_the_tracked_schedule():
    kept = rule("expr", scope="tasks_and_deleted[]", expr="!has(self.deleted)")
    baseline = "--baseline", write("b.json", plain(THEN))
    result = validate(plain(WITHOUT_B), f'{heading()}{kept}sees = "tracked"\n', "--json", *baseline)
    assert result.faults == [("R", "$.tasks_and_deleted[2]")]


def test_a_rule_cannot_see_a_value_that_has_no_places_in_the_document():
    result = validate({}, heading() + rule("expr", expr="true") + 'sees = "baseline"\n')
    assert (result.code, "tracked" in result.err) == (2, True)


@pytest.mark.parametrize(
    ("naming", "code", "ending"),
    [("self.late", 1, "; because of a, 2"), ("[]", 1, "at least 1"), ("'a'", 2, "")],
)
def test_a_ratio_names_its_causes_from_a_list(naming, code, ending):
    result = validate(
        {"late": ["a", 2]},
        heading() + rule("ratio", of="1", to="2", min=1, naming=naming),
        "--json",
    )
    assert result.code == code
    assert "naming" in result.out if code == 2 else result.findings[0]["message"].endswith(ending)
