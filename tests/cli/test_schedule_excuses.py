"""A schedule cannot excuse its own broken links, and an ordinary one needs no excuse."""

import json
import random
from datetime import date, timedelta

import pytest
from schedules import rules_not_met
from support import ALWAYS_OK, audit, heading, vetbox, write

DAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
WEEK = {day: ["08:00-16:00"] for day in DAYS[:5]}
DATA_DATE = {"data_date": "2028-01-01"}


def days_off(first, count):
    return [str(date.fromisoformat(first) + timedelta(n)) for n in range(count)]


def on(week=WEEK, **more):
    return {"calendar": "c", "calendars": [{"id": "c", "week": week} | more]}


def plan(start, link=None, a=None, b=None, **root):
    """A runs from Monday 1 March to Friday 28 May. A `link` of None is a plain id."""
    first = {"id": "A", "start": "2027-03-01T08:00", "end": "2027-05-28T16:00"}
    entry = "A" if link is None else {"id": "A"} | link
    second = {"id": "B", "start": f"2027-{start}T08:00", "end": "2027-06-25T16:00"}
    return {"tasks": [first | (a or {}), second | {"depends_on": [entry]} | (b or {})]} | root


DONE = {"actual_start": "2027-03-01T08:00", "actual_end": "2027-05-28T16:00"}
HIDDEN = {
    "an empty week": (plan("03-08", {}, **on({})), "no working time"),
    "one minute a week": (
        plan("03-08", {"lag_hours": -0.19}, **on({"monday": ["08:00-08:01"]})),
        "no working time",
    ),
    "days off over the span": (
        plan("05-26", {}, **on(exceptions=days_off("2027-05-26", 3))),
        "no working time",
    ),
    "days off that stretch a lead": (
        plan("03-08", {"lag_days": -2}, **on(exceptions=days_off("2027-03-09", 80))),
        "no working time",
    ),
    "days off between two finishes": (
        plan(
            "03-08",
            {"type": "FF"},
            b={"end": "2027-05-25T16:00"},
            **on(exceptions=days_off("2027-05-26", 3)),
        ),
        "no working time",
    ),
    "a milestone's own calendar": (
        plan("03-08", {"elapsed": True}, {"type": "milestone"}, **on({})),
        "no working time",
    ),
    "a short day": (plan("06-07", {"lag_days": 10}, **on(hours_per_day=1)), "hours_per_day"),
    "a long day": (plan("05-24", {"lag_days": -1}, **on(hours_per_day=40)), "hours_per_day"),
    "a huge lead": (plan("03-08", {"lag_days": -9999}), "as long as the task"),
    "a lead within an early actual start": (
        plan("03-08", {"lag_days": -999}, {"actual_start": "2020-01-01"}, **DATA_DATE),
        "as long as the task",
    ),
    "an actual end before the start": (
        plan("03-08", {}, {"actual_end": "2020-01-01"}, **DATA_DATE),
        "run backward",
    ),
    "an actual end before the actual start": (
        plan("05-31", None, {"actual_start": "2027-03-05", "actual_end": "2027-03-02"}),
        "run backward",
    ),
    "an actual end before the end": (
        plan("03-08", {}, {"actual_end": "2027-03-05"}, **DATA_DATE),
        "not by both",
    ),
    "an actual start before the start": (
        plan("05-31", None, b={"actual_start": "2027-03-08"}),
        "not by both",
    ),
    "a status that denies the actual dates": (
        plan("05-31", {}, DONE | {"status": "not_started"}, **DATA_DATE),
        "status",
    ),
    "a lead in history": (
        plan("03-08", {"lag_hours": -1}, b={"actual_start": "2027-03-08T08:00"}, **DATA_DATE),
        "1 with a lead",
    ),
    "a lag in history": (
        plan("05-31", {"lag_days": 20}, DONE, {"actual_start": "2027-05-31T08:00"}, **DATA_DATE),
        "did not keep",
    ),
    "an unlisted calendar": (plan("05-31", {}, {"calendar": "x"}, **on()), "not listed"),
    "an unlisted project": (
        plan("05-31", {}, b={"project": "x"}, projects=[{"project": "p"}]),
        "not listed",
    ),
    "a calendar that nothing names": (
        plan("05-31", {"lag_days": 2}, calendars=on()["calendars"]),
        "only the clock",
    ),
    "a local namesake of an external task": (plan("05-31", {"external": True}), "another project"),
}


@pytest.mark.parametrize(("document", "cause"), HIDDEN.values(), ids=HIDDEN)
def test_what_could_hide_a_link_warns_and_fails_without_excuses(document, cause):
    result = audit("schedule", document)
    assert (rules_not_met(result), result.code) == (["AUD-SCH-007"], 0)
    assert cause in result.findings[-1]["message"]
    assert audit("schedule", document, excuses=False).code == 1


LATER = {"actual_start": "2027-03-03T08:00", "actual_end": "2027-06-01T16:00"}
MONDAY = {"type": "milestone", "start": "2027-05-31T08:00", "end": "2027-05-31T08:00"}
SOUND = {
    "a plain link": plan("05-31"),
    "a finished predecessor and no data date": plan("05-31", {}, DONE),
    "a lead over a weekend": plan("05-20", {"lag_days": -7}, **on()),
    "a lead over a shutdown": plan(
        "05-07", {"lag_days": -6}, **on(exceptions=days_off("2027-05-10", 14))
    ),
    "a lead on three days a week": plan(
        "05-17", {"lag_days": -6}, **on({day: ["08:00-16:00"] for day in DAYS[:5:2]})
    ),
    "a lunch hour in the day": plan(
        "06-02", {"lag_days": 2}, **on({day: ["08:00-17:00"] for day in WEEK}, hours_per_day=8)
    ),
    "a finish before a milestone's weekend": plan(
        "05-24", {"type": "FF"}, MONDAY, {"end": "2027-05-28T16:00"}, **on()
    ),
    "an idle calendar that nothing rests on": plan("05-31", {}, **on({})),
    "a huge lead that nothing rests on": plan("05-31", {"lag_days": -9999}),
    "work that ran late, in order": plan(
        "05-31", {}, LATER, {"actual_start": "2027-06-02T08:00"}, **DATA_DATE
    ),
    "the same with a plain link": plan("05-31", None, LATER, {"actual_start": "2027-06-02"}),
    "a status with no actual dates": plan("05-31", {}, {"status": "complete"}),
    "a project as a label": plan("05-31", {}, {"project": "East"}),
}


@pytest.mark.parametrize("document", SOUND.values(), ids=SOUND)
def test_an_ordinary_schedule_needs_no_excuse(document):
    assert rules_not_met(audit("schedule", document, excuses=False)) == []


def with_namesake(document, name="A"):
    document["tasks"].append({"id": name, "start": "2027-01-04", "end": "2027-01-08"})
    return document


@pytest.mark.parametrize(
    "document",
    [
        plan("03-08", a={"end": None}),
        plan("03-08", b={"start": None}),
        plan("03-08", a={"end": "2020-01-01"}),
        with_namesake(plan("03-08")),
        with_namesake(plan("03-08", a={"id": 1}, b={"depends_on": ["1"]}), "1"),
    ],
)
def test_without_excuses_a_plain_link_needs_one_predecessor_and_its_dates(document):
    assert rules_not_met(audit("schedule", document)) == []
    assert rules_not_met(audit("schedule", document, excuses=False)) == ["AUD-SCH-007"]


@pytest.mark.parametrize("kind", ["summary", "level_of_effort"])
def test_without_excuses_no_type_of_task_may_be_too_long(kind):
    document = plan("05-31", a={"type": kind, "start": "2026-01-05"})
    assert rules_not_met(audit("schedule", document)) == []
    assert rules_not_met(audit("schedule", document, excuses=False)) == ["AUD-SCH-003"]


DATES = [None, "2020-01-01", "2027-03-02", "2027-03-08T08:00", "2027-06-30", "2031-01-01T00:00Z"]
OF_PROJECT = {
    "source": ["p6", "ms_project"],
    "lag_calendar": ["predecessor", "successor", "project", "clock", None],
    "data_date": DATES,
    "calendar": ["c", "d", "x", None],
}
OF_CALENDAR = {
    "week": [{}, WEEK, WEEK, {"monday": ["08:00-08:01"]}, {day: ["0:00-0:00"] for day in DAYS}],
    "exceptions": [
        days_off("2027-03-01", 120),
        days_off("2027-03-09", 80),
        [{"date": "2027-05-29", "hours": ["00:00-24:00"]}],
    ],
    "hours_per_day": [0.001, 1, 8, 24, 5000, None],
}
OF_TASK = {
    "type": ["summary", "milestone", "level_of_effort"],
    "status": ["not_started", "in_progress", "complete"],
    "actual_start": DATES,
    "actual_end": DATES,
    "calendar": ["c", "d", "x"],
    "project": ["p", "x"],
    "constraint": ["mandatory_start"],
    "remaining_hours": [0, 8],
} | {
    flag: [True]
    for flag in ["inactive", "manual", "resource_dependent", "overrides_logic", "unscheduled"]
}


def excused(rng):
    """B starts 81 days before A ends, or just after it where it should wait 60 days."""

    def some(fields, share):
        return {key: rng.choice(each) for key, each in fields.items() if rng.random() < share}

    leads = [{"lag_days": -1}, {"lag_days": -9999}, {"lag_hours": -8}, {"lag_hours": -1e6}]
    start, link = rng.choice(
        [("03-08", None), ("03-08", {}), ("03-08", rng.choice(leads)), ("05-31", {"lag_days": 60})]
    )
    if link is not None:
        link = link | some({"elapsed": [True], "external": [True]}, 0.1)
    document = plan(
        start,
        link,
        some(OF_TASK, 0.1),
        some(OF_TASK, 0.1),
        calendars=[{"id": name} | some(OF_CALENDAR, 0.7) for name in "cd"],
        projects=[{"project": "p"} | some(OF_PROJECT, 0.5)],
        **some(OF_PROJECT, 0.6),
    )
    for task in document["tasks"]:
        # An actual date alone is the task's one date, and the link may then be sound.
        task |= {
            key: None
            for key in ["start", "end"]
            if f"actual_{key}" not in task and rng.random() < 0.05
        }
    return with_namesake(document) if rng.random() < 0.05 else document


def test_no_mixture_of_excuses_passes_a_broken_link():
    rng = random.Random(1)
    documents = [excused(rng) for _ in range(3000)]
    names = [write(f"{number}.json", json.dumps(each)) for number, each in enumerate(documents)]
    policy = write("p.toml", heading("schedule", auditor={"excuses": False}) + ALWAYS_OK)
    reports = vetbox("validate", *names, "--policy", policy, "--json").reports
    judged = zip(documents, reports, strict=True)
    assert [document for document, report in judged if report["verdict"] == "pass"] == []
