"""builtin:schedule_review. The points that it inherits have their cases in dcma14.py."""

from messages import GONE, Pack, Tree

from .dcma14 import EXPORT, GOOD, constrained

export = Pack("schedule_review", EXPORT)
export.case(
    "REV-01",
    {"2027-04-14 17:00": "2027-04-13 17:00"},
    at="A1070",
    there="is 13 Apr 2027 17:00",
    should="should be 14 Apr 2027 17:00",
    row=["A1070", "Electrical and plumbing"],
)
export.case(
    "REV-02",
    constrained("CS_NEW"),
    at="A1090",
    there="its constraint is of an unknown kind",
    should="not assessed",
    row=["A1090", "Practical completion"],
)

plain = Pack("schedule_review", Tree(GOOD))
plain.case("REV-03", {"tasks.1.end": GONE}, at="tasks.1", there="missing end", should="add it")
plain.case(
    "REV-04",
    {"tasks.1.end": "2027-03-05"},
    at="tasks.1.end",
    there="2027-03-05",
    should="2027-03-08",
)
plain.case(
    "REV-05",
    {"tasks.1.depends_on.0": "A30"},
    at="tasks.1.depends_on.0",
    there=["A20", "A30"],
    should="remove one",
)

update = Pack("schedule_review", Tree(GOOD), baseline=Tree(GOOD))


def changed(rule, index, damage, there, should):
    task = GOOD["tasks"][index]
    damage = {f"tasks.{index}.{key}": each for key, each in damage.items()}
    row = [task["id"], task["name"]]
    update.case(rule, damage, at=f"tasks.{index}", there=there, should=should, row=row)


update.case(
    "REV-10", {}, baseline=None, at="", there="not assessed", should="give it with --baseline"
)
changed("REV-11", 0, {"actual_end": "2027-03-04"}, "now 4 Mar 2027", "reported as 5 Mar 2027")
changed(
    "REV-12", 0, {"actual_end": GONE, "status": "in_progress"}, "to in progress", "from complete"
)
changed(
    "REV-13", 1, {"actual_start": "2027-03-05"}, "now 5 Mar 2027", "none at the earlier data date"
)
update.case(
    "REV-14",
    {"tasks.2": GONE},
    at="",
    there="deleted",
    should="was to finish on 19 Mar 2027",
    row=["A30", "Frame"],
)
changed("REV-15", 2, {"depends_on.0": {"id": "A20", "type": "SS"}}, "to SS", "from FS")
Pack("schedule_review", EXPORT, baseline=EXPORT).case(
    "REV-16",
    {"(0||1()())": "(0||1()((0||0(s|08:00|f|12:00)())))"},
    at="ALDER",
    there="to 08:00-12:00",
    should="from off",
    row="Site, five days",
)
changed("REV-17", 2, {"duration_days": 3}, "to 3 days", "from 5")
update.case(
    "REV-18",
    {"tasks.3.end": "2027-03-26"},
    at="",
    there="to 26 Mar 2027",
    should="from 19 Mar 2027",
)
