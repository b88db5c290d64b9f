"""builtin:dcma14. A point's message gives the figure and the limit, and its offenders the values."""

from messages import GONE, Pack, Text, Tree


def open_task(code, name, start, end, before):
    return {
        "id": code,
        "name": name,
        "start": start,
        "end": end,
        "baseline_end": end,
        "duration_days": 5,
        "total_float_days": 0,
        "resource_count": 1,
        "depends_on": [before],
    }


DONE = {"actual_start": "2027-03-01", "actual_end": "2027-03-05", "status": "complete"}
GOOD = {
    "source": "p6",
    "data_date": "2027-03-08",
    "projects": [{"project": "P", "remaining_days": 10, "total_float_days": 0}],
    "tasks": [
        open_task("A10", "Dig", "2027-03-01", "2027-03-05", None) | DONE | {"depends_on": []},
        open_task("A20", "Pour", "2027-03-08", "2027-03-12", "A10"),
        open_task("A30", "Frame", "2027-03-15", "2027-03-19", "A20"),
        {"id": "M40", "type": "milestone", "start": "2027-03-19", "end": "2027-03-19"}
        | {"depends_on": ["A30"]},
    ],
}
plain = Pack("dcma14", Tree(GOOD))

# For test_offenders.py: a pack, a rule, the damage, and each offender's id, name and value.
OFFENDERS = []


def point(rule, damage, offenders, pack=plain, **expected):
    pack.case(rule, damage, row=[each[0] for each in offenders], **expected)
    OFFENDERS.append((pack, rule, damage, offenders))


def frame(rule, damage, value, at="tasks.2", there="1 of 2", should="at most 5%"):
    """A point that the task A30 alone offends."""
    damage = {f"tasks.2.{key}": each for key, each in damage.items()}
    point(rule, damage, [("A30", "Frame", value)], at=at, there=there, should=should)


def linked(rule, value, should, **link):
    damage = {"depends_on.0": {"id": "A20"} | link}
    frame(rule, damage, value, at="tasks.2.depends_on.0", should=should)


plain.case("DCMA-00", {"tasks": []}, at="tasks", there="no activities", should="at least one")
point(
    "DCMA-01",
    {"tasks.2.depends_on": []},
    [("A20", "Pour", "no successor"), ("A30", "Frame", "no predecessor")],
    at="tasks.1",
    there="2 of 2",
    should="at most 5%",
)
frame("DCMA-01", {"predecessor_count": 0, "successor_count": 0}, "no predecessor and no successor")
linked("DCMA-02", "lag of -3 days after A20", "at most 0%", lag_days=-3)
linked("DCMA-03", "lag of 1 day 4 hours after A20", "at most 5%", lag_days=1, lag_hours=4)
linked("DCMA-04", "SS link from A20", "at least 90%", type="ss")
frame("DCMA-05", {"constraint": "finish_on"}, "constraint Finish On")
frame(
    "DCMA-05",
    {"constraint": "start_on_or_after", "second_constraint": "mandatory_finish"},
    "constraint Mandatory Finish",
)
frame("DCMA-06", {"total_float_days": 61}, "float 61 days, above 44")
frame("DCMA-07", {"total_float_days": -1}, "float -1 day", should="at most 0%")
frame("DCMA-08", {"duration_days": 45}, "duration 45 days, above 44")
frame("DCMA-08", {"baseline_duration_days": 50}, "baseline duration 50 days, above 44")
for damage, value in [
    ({"start": "2027-03-05"}, "forecast start 2027-03-05 is before"),
    ({"actual_start": "2027-03-01", "end": "2027-03-05"}, "forecast finish 2027-03-05 is before"),
    ({"actual_start": "2027-03-15"}, "actual start 2027-03-15 is after"),
    (DONE | {"actual_end": "2027-03-19"}, "actual finish 2027-03-19 is after"),
]:
    value += " the data date, 2027-03-08"
    frame("DCMA-09", damage, value, there="1 of 3", should="at most 0%")
frame("DCMA-10", {"resource_count": 0}, "no resource", should="at most 0%")
frame("DCMA-11", {"baseline_end": "2027-03-05"}, "due 2027-03-05, not finished")
point(
    "DCMA-11",
    {"tasks.0.baseline_end": "2027-03-04"},
    [("A10", "Dig", "due 2027-03-04, finished 2027-03-05")],
    at="tasks.0",
    there="1 of 1",
    should="at most 5%",
)
point(
    "DCMA-13",
    {"projects.0.total_float_days": -2, "tasks.2.total_float_days": -2},
    [("A30", "Frame", "float -2 days")],
    at="projects.0",
    there="0.8",
    should="at least 0.95",
)
point(
    "DCMA-14",
    {"tasks.1.baseline_end": "2027-03-05", "tasks.2.baseline_end": GONE},
    [
        ("A20", "Pour", "due 2027-03-05, not finished by 2027-03-08"),
        ("A30", "Frame", "no baseline finish, not finished by 2027-03-08"),
    ],
    at="projects.0",
    there="0.333",
    should="at least 0.95",
)

EXPORT = Text.example("schedule_good.xer")


def constrained(kind):
    """The damage that gives the export's last task a constraint on the day that it has."""
    last = "\t2027-04-20 17:00\t2027-04-20 17:00"
    return {
        "early_end_date": "early_end_date\tcstr_type\tcstr_date",
        last: f"{last}\t{kind}\t2027-04-20 17:00",
    }


point(
    "DCMA-12",
    constrained("CS_MANDFIN"),
    [("A1030", "Pour footings and slab", "a delay of 840 days moves A1090 by 0")],
    Pack("dcma14", EXPORT),
    at="ALDER",
    there="by only 0",
    should="should move it about as far",
)
