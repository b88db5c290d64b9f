"""`vetbox compare`, and the rules of builtin:schedule_review that need a baseline."""

import copy
import json
import random
import re
from datetime import date

import pytest
from networks import (
    after,
    begun,
    calendars,
    done,
    edit_task,
    ms_scheduled,
    ms_text,
    project,
    scheduled,
    task,
    work,
)
from samples import sample
from schedules import calendar_data, link, xer
from support import heading, needs_shared, rule, vetbox, write

NEXT_WEEK = "2027-03-08 08:00"


def compare(old, new, *flags, suffix="xer"):
    names = write(f"old.{suffix}", old), write(f"new.{suffix}", new)
    result = vetbox("compare", *names, "--json", *flags)
    assert result.code == 0, result.err
    return json.loads(result.out)


def listed(found):
    return sorted(
        (each["kind"], each["id"], each["predecessor"] or "") for each in found["changes"]
    )


class Update:
    """A random schedule. Each method plants one change, and gives what should be listed for it."""

    def __init__(self, choose):
        self.choose = choose
        self.tasks = {f"T{n}": work(f"T{n}", 8 * choose.randint(1, 9)) for n in range(30)}
        for code in list(self.tasks)[:8]:
            self.tasks[code] = done(code, "2027-02-15 08:00", "2027-02-19 17:00")
        self.links = {
            (f"T{before}", f"T{later}"): link(
                f"T{before}", f"T{later}", choose.choice(["FS", "SS"])
            )
            for later in range(1, 30)
            for before in choose.sample(range(later), min(later, 2))
        }
        self.calendars = calendars(calendar_data(days=range(1, 8)))
        self.project, self.options = project(), {"proj_id": 1}
        self.finished, self.waiting = list(self.tasks)[:8], list(self.tasks)[8:]
        self.untouched_links = list(self.links)

    def text(self):
        tasks, links = list(self.tasks.values()), list(self.links.values())
        self.choose.shuffle(tasks)
        self.choose.shuffle(links)
        tables = {"PROJECT": [self.project], "SCHEDOPTIONS": [self.options]}
        return xer(tasks, links, CALENDAR=self.calendars, **tables)

    def take(self, among):
        return among.pop(self.choose.randrange(len(among)))

    def edit(self, among, kind, **cells):
        code = self.take(among)
        self.tasks[code] |= cells
        return [(kind, code, "")]

    def progress(self):
        self.project |= {"last_recalc_date": NEXT_WEEK, "proj_short_name": "JOB-2"}
        started = {"status_code": "TK_Active", "act_start_date": "2027-03-02 08:00"}
        self.edit(self.waiting, None, remain_drtn_hr_cnt=500, **started)
        ended = {"status_code": "TK_Complete", "act_end_date": "2027-03-03 17:00"}
        self.edit(self.waiting, None, remain_drtn_hr_cnt=0, **started | ended)

    def task_deleted(self):
        code = self.take(self.waiting)
        del self.tasks[code]
        gone = [pair for pair in self.links if code in pair]
        self.links = {pair: own for pair, own in self.links.items() if pair not in gone}
        self.untouched_links = list(self.links)
        return [("task_deleted", code, ""), *(("link_deleted", b, a) for a, b in gone)]

    def task_added(self):
        self.tasks["NEW"], self.links["T0", "NEW"] = work("NEW", 8), link("T0", "NEW")
        return [("task_added", "NEW", ""), ("link_added", "NEW", "T0")]

    def task_renamed(self):
        return self.edit(self.waiting, "task_renamed", task_name="Other")

    def type(self):
        return self.edit(self.waiting, "type", task_type="TT_Rsrc")

    def duration(self):
        return self.edit(self.waiting, "duration", target_drtn_hr_cnt=99, remain_drtn_hr_cnt=99)

    def link_added(self):
        before, later = self.take(self.untouched_links)
        self.links[before, later, "again"] = link(before, later, "FF")
        return [("link_added", later, before)]

    def link_deleted(self):
        before, later = self.take(self.untouched_links)
        del self.links[before, later]
        return [("link_deleted", later, before)]

    def link_changed(self):
        before, later = self.take(self.untouched_links)
        self.links[before, later] |= self.choose.choice([{"lag_hr_cnt": 1}, {"pred_type": "PR_SF"}])
        return [("link_changed", later, before)]

    def constraint(self):
        return self.edit(self.waiting, "constraint", cstr_type="CS_MSOA", cstr_date=NEXT_WEEK)

    def calendar_assigned(self):
        return self.edit(self.waiting, "calendar_assigned", clndr_id=2)

    def calendar_edited(self):
        edit = self.choose.choice([{"holidays": [date(2027, 4, 1)]}, {"days": range(2, 8)}])
        self.calendars[0]["clndr_data"] = calendar_data(**edit)
        return [("calendar_edited", "Calendar 1", "")]

    def option(self):
        self.options |= {"sched_retained_logic": "N", "sched_progress_override": "Y"}
        return [("option", "progress", "")]

    def actual_rewritten(self):
        column = self.choose.choice(["act_start_date", "act_end_date"])
        return self.edit(self.finished, "actual_rewritten", **{column: "2027-02-17 10:00"})

    def actual_backdated(self):
        started = {"status_code": "TK_Active", "act_start_date": "2027-02-26 08:00"}
        return self.edit(self.waiting, "actual_backdated", **started)

    def progress_reversed(self):
        return self.edit(
            self.finished, "progress_reversed", status_code="TK_Active", act_end_date=""
        )


KINDS = [
    "task_deleted",
    "task_added",
    "task_renamed",
    "type",
    "duration",
    "link_added",
    "link_deleted",
    "link_changed",
    "constraint",
    "calendar_assigned",
    "calendar_edited",
    "option",
    "actual_rewritten",
    "actual_backdated",
    "progress_reversed",
]


@pytest.mark.parametrize("seed", range(45))
def test_compare_finds_exactly_what_was_planted(seed):
    """Each kind is planted alone, and then among others."""
    choose = random.Random(seed)
    kinds = [KINDS[seed]] if seed < len(KINDS) else [k for k in KINDS if choose.random() < 0.6]
    old = Update(choose)
    new = copy.deepcopy(old)
    new.progress()
    planted = [change for kind in kinds for change in getattr(new, kind)()]
    assert listed(compare(old.text(), new.text())) == sorted(planted)


def test_a_change_has_what_was_there_and_what_is():
    old = xer([work("A", 16), done("B", "2027-02-15 08:00", "2027-02-19 17:00")], [link("B", "A")])
    new = [work("A", 20), done("B", "2027-02-15 08:00", "2027-02-18 17:00")]
    found = compare(old, xer(new, [link("B", "A", "SS", 4)]))["changes"]
    assert [(each["from"], each["to"]) for each in found] == [
        ("2027-02-19T17:00:00", "2027-02-18T17:00:00"),
        (2, 2.5),
        ({"type": "FS", "lag_hours": 0}, {"type": "SS", "lag_hours": 4}),
    ]


def test_another_database_numbers_its_records_anew_and_that_is_no_change():
    old = xer([work("A", 8), work("B", 8)], [link("A", "B")], CALENDAR=calendars())
    tasks = [work(code, 8, task_id=key, clndr_id=7) for key, code in enumerate("AB")]
    moved = {"CALENDAR": [calendars()[0] | {"clndr_id": 7}], "PROJECT": [project(clndr_id=7)]}
    assert compare(old, xer(tasks, [link(0, 1)], **moved))["changes"] == []


@pytest.mark.parametrize(("kind", "changes"), [("CP_Phys", ["progress_reversed"]), ("CP_Drtn", [])])
def test_only_a_percentage_that_someone_stated_can_be_taken_back(kind, changes):
    own = {"complete_pct_type": kind, "target_drtn_hr_cnt": 80}
    old = begun("A", "2027-02-15 08:00", 8, phys_complete_pct=90, **own)
    new = old | {"phys_complete_pct": 50, "remain_drtn_hr_cnt": 40}
    assert [each["kind"] for each in compare(xer([old]), xer([new]))["changes"]] == changes


def two_updates(later_hours):
    """A was to end on 5 March. A week on it has two days left, and B is then given these hours."""
    old = scheduled([work("A", 40), work("B", 16)], [link("A", "B")])
    tasks = [begun("A", "2027-03-01 08:00", 16, target_drtn_hr_cnt=40), work("B", later_hours)]
    return old, scheduled(tasks, [link("A", "B")], PROJECT=[project(last_recalc_date=NEXT_WEEK)])


@pytest.mark.parametrize(("hours", "split"), [(16, [2, 2, 0]), (8, [1, 2, -1]), (32, [6, 2, 4])])
def test_a_slip_is_split_into_progress_and_revision(hours, split):
    finish = compare(*two_updates(hours))["finish"]
    assert [finish[key] for key in ("days", "progress_days", "revision_days")] == split
    assert (finish["from"], finish["half_step"]) == ("2027-03-09T17:00:00", "2027-03-11T17:00:00")


@pytest.mark.parametrize("side", ["earlier", "later"])
def test_there_is_no_split_if_a_file_cannot_be_reproduced(side):
    old, new = two_updates(16)
    texts = {"earlier": old, "later": new}
    texts[side] = edit_task(texts[side], "B", remain_drtn_hr_cnt=80)
    finish = compare(*texts.values())["finish"]
    assert (finish["days"], finish["progress_days"], finish["revision_days"]) == (2, None, None)
    assert f"the {side} schedule cannot be reproduced: the figures of task B" in finish["message"]


def ms_begun(uid, done_hours, hours_left):
    lengths = {
        "ActualDuration": f"PT{done_hours}H0M0S",
        "RemainingDuration": f"PT{hours_left}H0M0S",
    }
    return task(uid, done_hours + hours_left, ActualStart="2027-03-01T08:00:00", **lengths)


@pytest.mark.parametrize(
    ("old", "new", "kinds"),
    [
        (ms_begun(1, 16, 8), ms_begun(1, 8, 16), ["progress_reversed"]),
        (ms_begun(1, 16, 8), ms_begun(1, 24, 80), []),
        (task(1, 8), task(1, 8, LevelingDelay=4800), ["constraint"]),
        (task(1, 24), task(1, 24, DurationFormat=8), ["type"]),
    ],
)
def test_changes_that_only_ms_project_has(old, new, kinds):
    found = compare(ms_text(old), ms_text(new), suffix="xml")
    assert [each["kind"] for each in found["changes"]] == kinds


def test_a_lag_that_is_a_percentage_grows_with_progress():
    waiting = task(2, 8, after(1, LinkLag=50, LagFormat=19))
    old, new = (ms_scheduled(ms_begun(1, 8, left), waiting) for left in (8, 24))
    found = compare(old, new, suffix="xml")
    assert found["changes"] == []
    assert (found["finish"]["days"], found["finish"]["revision_days"]) == (5, 0)


def test_work_that_was_moved_up_to_the_status_date_is_late_by_progress():
    moved = task(1, 8, ConstraintType=4, ConstraintDate="2027-03-08T08:00:00")
    new = ms_scheduled(moved, StatusDate="2027-03-05T17:00:00")
    finish = compare(ms_scheduled(task(1, 8)), new, suffix="xml")["finish"]
    assert (finish["progress_days"], finish["revision_days"]) == (7, 0)


@pytest.mark.parametrize(("key", "kinds"), [(1, []), (2, ["calendar_assigned"])])
def test_a_resource_that_drives_the_dates_is_put_on_another_calendar(key, kinds):
    tables = {
        "CALENDAR": calendars(calendar_data(days=range(1, 8))),
        "TASKRSRC": [{"task_id": "A", "rsrc_id": 1, "remain_qty": 8, "remain_qty_per_hr": 1}],
    }
    tasks = [work("A", 8, task_type="TT_Rsrc")]
    old, new = (xer(tasks, RSRC=[{"rsrc_id": 1, "clndr_id": k}], **tables) for k in (1, key))
    assert [each["kind"] for each in compare(old, new)["changes"]] == kinds


def test_an_external_late_finish_presses_work_that_has_begun_too():
    old = begun("A", "2027-02-15 08:00", 8)
    new = old | {"external_late_end_date": NEXT_WEEK}
    assert listed(compare(xer([old]), xer([new]))) == [("constraint", "A", "")]


def test_plain_schedules_are_compared_too():
    old = {"tasks": [{"id": 1, "end": "2027-03-05"}, {"id": 2, "depends_on": [1]}]}
    new = {
        "tasks": [{"id": "1", "end": "2027-03-09"}, {"id": 2, "depends_on": ["1", 3]}, {"id": 3}]
    }
    found = compare(old, new, suffix="json")
    assert listed(found) == [("link_added", 2, 3), ("task_added", 3, "")]
    assert (found["finish"]["days"], found["finish"]["progress_days"]) == (4, None)


def test_sheets_are_compared_as_a_policy_reads_them():
    old = "ID,Task,Start,Finish,Predecessors\nA,Dig,2027-03-01,2027-03-02,\n"
    new = old + "B,Pour,2027-03-03,2027-03-04,A\n"
    found = compare(old, new, "--policy", "builtin:schedule", suffix="csv")
    assert listed(found) == [("link_added", "B", "A"), ("task_added", "B", "")]


def test_an_export_and_its_own_tree_do_not_differ():
    write("old.xer", two_updates(13)[1])
    result = vetbox("compare", "old.xer", write("new.json", vetbox("convert", "old.xer").out))
    assert "0 changes" in result.out


@pytest.mark.parametrize(
    ("old", "words"),
    [
        ({"rows": []}, "the earlier document is no schedule"),
        ({"tasks": [{"id": "Z"}]}, "no task's id in common"),
        ({"tasks": [{"id": "A"}, {"id": "A"}]}, "two tasks of the earlier schedule have the id"),
        ({"tasks": [{"name": "A"}]}, "task number 1 of the earlier schedule has no id"),
        ({"tasks": [{"id": "A", "actual_end": "soon"}]}, "an actual date that is no date"),
        ({"tasks": [{"id": "A", "depends_on": "B"}]}, "a depends_on that is no list"),
    ],
)
def test_what_cannot_be_compared_is_an_error(old, words):
    result = vetbox("compare", write("a.json", old), write("b.json", {"tasks": [{"id": "A"}]}))
    assert (result.code, words in result.err) == (2, True), result.err


def test_a_project_is_not_compared_with_itself_in_silence():
    old, new = two_updates(16)
    assert [compare(old, each)["same_project"] for each in (old, new)] == [True, False]
    assert "compared with itself" in vetbox("compare", "old.xer", "old.xer").out


def test_two_projects_of_one_file_are_compared():
    projects = [project(), project(proj_id=2, proj_short_name="BASE")]
    text = xer([work("A", 8), work("A", 16, task_id=2, proj_id=2)], PROJECT=projects)
    found = compare(text, text, "--project", "JOB", "--baseline-project", "BASE")
    assert (listed(found), found["same_project"]) == ([("duration", "A", "")], False)


def not_met(old, new, policy="builtin:schedule_review"):
    names = write("new.xer", new), "--baseline", write("old.xer", old)
    result = vetbox("validate", *names, "--policy", policy, "--json")
    findings = [each for each in result.findings if not each["ok"]]
    return {(each["rule_id"], each["severity"]) for each in findings if each["rule_id"][0] == "R"}


@pytest.mark.parametrize(
    ("kind", "finding"),
    [
        ("actual_rewritten", ("REV-11", "fail")),
        ("progress_reversed", ("REV-12", "fail")),
        ("actual_backdated", ("REV-13", "warn")),
        ("task_deleted", ("REV-14", "warn")),
        ("link_changed", ("REV-15", "warn")),
        ("constraint", ("REV-15", "warn")),
        ("calendar_edited", ("REV-16", "warn")),
        ("option", ("REV-16", "warn")),
        ("duration", ("REV-17", "warn")),
    ],
)
def test_a_review_reports_each_kind_of_change(kind, finding):
    update = Update(random.Random(1))
    old = update.text()
    update.progress()
    before = not_met(old, update.text())
    getattr(update, kind)()
    assert finding in not_met(old, update.text()) - before


def test_a_review_warns_of_a_slip_and_a_rule_can_set_its_own_limit():
    assert not_met(*two_updates(16)) == {("REV-18", "warn")}
    policy = write("p.toml", heading() + rule("expr", expr="slip.revision_days <= size(changes)"))
    assert [not_met(*two_updates(hours), policy) for hours in (16, 32)] == [set(), {("R", "fail")}]


@needs_shared
def test_two_public_updates():
    old, new = (sample(f"computed/station-update-{n}.xer").read_bytes() for n in (13, 14))
    found = compare(old, new)
    kinds = [each["kind"] for each in found["changes"]]
    assert {kind: kinds.count(kind) for kind in kinds} == {
        "actual_backdated": 7,
        "task_added": 4,
        "link_deleted": 9,
        "link_added": 26,
        "link_changed": 2,
    }
    assert [found["finish"][key] for key in ("days", "progress_days")] == [3, 29]


def two_tasks(kind="FS", lag=0, day_hours=8, **more):
    days = [calendars()[0] | {"day_hr_cnt": day_hours}]
    return xer([work("A", 8), work("B", 8, **more)], [link("A", "B", kind, lag)], CALENDAR=days)


@pytest.mark.parametrize(
    ("new", "words"),
    [
        (two_tasks("SS", 8), "3 working days to SS with a lag of 1 working day"),
        (two_tasks("SS", -4), "3 working days to SS with a lead of 4 working hours"),
        (two_tasks("FS"), "3 working days to FS with no lag"),
        (
            two_tasks("SS", 30, day_hours=10),
            "24 working hours to SS with a lag of 30 working hours",
        ),
    ],
    ids=["shorter", "lead", "none", "longer days"],
)
def test_a_lag_is_worded_for_people_and_keeps_its_hours_for_programs(new, words):
    change = compare(two_tasks("SS", 24), new)["changes"][-1]
    assert change["message"].endswith(f"its link from A went from SS with a lag of {words}")
    assert change["from"] == {"type": "SS", "lag_hours": 24}


def test_a_date_is_worded_for_people_and_stays_as_it_was_for_programs():
    [change] = compare(two_tasks(), two_tasks(cstr_type="CS_MEO", cstr_date="2027-03-10 17:00"))[
        "changes"
    ]
    assert change["message"].endswith("went from none to finish on 10 Mar 2027 17:00")
    assert change["to"] == {"type": "finish_on", "date": "2027-03-10T17:00:00"}


def test_no_message_on_a_planted_change_has_a_date_or_a_lag_in_code():
    update = Update(random.Random(1))
    old = update.text()
    update.progress()
    kinds = "actual_rewritten actual_backdated task_deleted link_changed constraint calendar_edited"
    for kind in kinds.split():
        getattr(update, kind)()
    found = compare(old, update.text())
    said = [each["message"] for each in [*found["changes"], found["finish"]]]
    assert {each["kind"] for each in found["changes"]} >= set(kinds.split())
    assert [each for each in said if re.search(r"\d{4}-\d\d-\d\d|[+-]\d+h", each)] == []
