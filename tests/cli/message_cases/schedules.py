"""builtin:schedule and its auditor, on an export, a sheet and JSON; and builtin:task_plan."""

from messages import GONE, Pack, Sheet, Text, Tree

# fmt: off
FRAME, ROOF = "'A1050' (Erect steel frame)", "'A1060' (Roof and cladding)"
FRAME_DATES, ROOF_START = "2027-03-24 08:00\t2027-04-01 17:00", "\t\t\t2027-04-02 08:00"
case = Pack("schedule", Text.example("schedule_good.xer")).case
case("SCH-003", {FRAME_DATES: "2027-03-24 08:00\t2027-03-22 17:00"}, at="A1050", row=FRAME, there="22 Mar 2027 17:00", should=["on or after", "24 Mar 2027 08:00"])
case("SCH-004", {"A1060": "A1050"}, at="A1050", row=["Roof and cladding", "Erect steel frame"], there="repeats the id 'A1050'", should="its own")
case("SCH-005", {"%R\t6\t6\t5\t": "%R\t6\t6\t7\t"}, at="A1050", there="A1050 -> A1060 -> A1050", should="remove one of these links")
case("AUD-SCH-002", {ROOF_START: "\t\t\t2027-04-01 08:00"}, at="A1060", row=[ROOF, FRAME], there=["starts on 1 Apr 2027 08:00", "8 working hours too early"], should="finishes on 1 Apr 2027 17:00")
case("AUD-SCH-003", {"2027-04-13 17:00": "2027-10-13 17:00"}, at="A1060", row=ROOF, there="194 days", should="limit of 120")
case("AUD-SCH-004", {"2027-03-11 08:00": "2027-03-09 08:00"}, at="A1030", row="'A1030' (Pour footings and slab)", there="started on 9 Mar 2027 08:00", should="'A1020' (Excavate and lay drains) had not finished")
case("AUD-SCH-006", {"2027-04-07 08:00": "2027-04-06 08:00"}, at="A1070", row="'A1070' (Electrical and plumbing)", there="starts on 6 Apr 2027 08:00", should="schedule the project again")
case("AUD-SCH-007", {"Doors and finishes\tTT_Task": "Doors and finishes\tTT_LOE"}, at="A1080", there="3 on a level-of-effort", should="check them by hand")

PLAN = Sheet("""\
Activity ID,Activity name,Start,Finish,Predecessors,Crew size
A10,Excavate,1 Mar 2027,5 Mar 2027,,4
A20,Pour the slab,8 Mar 2027,12 Mar 2027,A10,6
A30,Raise the frame,15 Mar 2027,19 Mar 2027,A20,5
""")
SLAB = "'A20' (Pour the slab)"
case = Pack("schedule", PLAN).case
case("SCH-002", {"D3": ""}, at="D3", row=SLAB, there="'Finish' is blank", should="filled in")
case("SCH-003", {"D3": "2 Mar 2027"}, at="D3", row=SLAB, there="'Finish' is 2 Mar 2027", should=["on or after 'Start'", "8 Mar 2027"])
case("SCH-006", {"F3": "60"}, at="F3", row=SLAB, there="'Crew size' is 60", should="at most 50")
case("SCH-2-002", {"B3": "TBD"}, at="B3", row="'A20'", there="'Activity name' is the placeholder 'TBD'", should="filled in")
case("AUD-SCH-001", {"E3": "A15"}, at="E3", row=SLAB, there="unknown task 'A15'", should="correct or remove the link")
case("AUD-SCH-002", {"C3": "4 Mar 2027"}, at="C3", row=[SLAB, "'A10' (Excavate)"], there="starts on 4 Mar 2027", should="ends on 5 Mar 2027")
case("AUD-SCH-008", {"E1": "Successors"}, at="E1", there="'Successors' holds links, and is not read", should="head it Predecessors")

# A model copies from the message into its JSON, so there a date stays in ISO 8601.
POUR = "'T2' (Pour footings and slab)"
case = Pack("schedule", Tree.example("schedule_good.json")).case
case("SCH-001", {"project": GONE}, at="", there="missing project", should="add it")
case("SCH-002", {"tasks.1.end": GONE}, at="tasks.1", row=POUR, there="missing end", should="add it")
case("SCH-003", {"tasks.1.end": "2026-09-02"}, at="tasks.1.end", row=POUR, there="end is 2026-09-02", should="2026-09-11")
case("SCH-002", {"tasks": []}, at="", there="nothing under tasks", should="add what belongs there")
case("SCH-2-001", {"project": "TBD"}, at="project", there="project is the placeholder 'TBD'", should="filled in")
case("AUD-SCH-900", {"tasks.6.depends_on.0": None}, at="tasks.6.depends_on.0", there="depends_on is null", should="must be")

case = Pack("schedule", Tree.example("schedule_good.json").changed({"tasks.1.manual": True, "tasks.1.depends_on.0": {"id": "T1", "type": "FS"}})).case
case("AUD-SCH-005", {"tasks.1.start": "2026-09-09"}, at="tasks.1.start", row=POUR, there=["starts on 2026-09-09", "overrides the link"], should="finishes on 2026-09-10")

TASK, PART, IMPORT = "master.tasks.1", "master.tasks.1.subtasks.1", "2 (Import timesheets from CSV)"
REPORT = "2 (Report rows that do not parse)"
case = Pack("task_plan", Tree.example("task_plan_good.json")).case
case("PLN-001", {"next": {"metadata": {}}}, at="next", there="missing tasks", should="add it")
case("PLN-002", {f"{TASK}.id": ""}, at=f"{TASK}.id", row="Import timesheets from CSV", there="id is empty", should="filled in")
case("PLN-003", {f"{TASK}.title": " "}, at=f"{TASK}.title", row="2", there="title is empty", should="filled in")
case("PLN-004", {f"{TASK}.status": "finished"}, at=f"{TASK}.status", row=IMPORT, there="'finished'", should=["'pending'", "'done'"])
case("PLN-005", {"master.tasks.2.id": 2}, at="master.tasks.2.id", row=["tasks[2]", "tasks[1]"], there="the id 2", should="its own")
case("PLN-006", {f"{TASK}.dependencies.0": 3}, at=f"{TASK}.dependencies.0", there="2 -> 3 -> 2", should="remove one of these links")
case("PLN-007", {f"{PART}.id": 1}, at=f"{PART}.id", row=["[1]", "[0]"], there="the id 1", should="its own")
case("PLN-008", {f"{TASK}.dependencies.0": 9}, at=f"{TASK}.dependencies.0", row=IMPORT, there="names 9", should="correct or remove it")
case("PLN-009", {f"{PART}.dependencies.0": "2.9"}, at=f"{PART}.dependencies.0", row=REPORT, there="names '2.9'", should="correct or remove it")
case("PLN-2-001", {f"{TASK}.title": "TBD"}, at=f"{TASK}.title", row="2", there="placeholder 'TBD'", should="filled in")
case("PLN-2-002", {f"{PART}.status": ""}, at=f"{PART}.status", row=REPORT, there="status is blank", should="filled in")
case("PLN-2-003", {f"{TASK}.blockedBy": [1]}, at=f"{TASK}.blockedBy", row=IMPORT, there="under blockedBy", should="under dependencies")


def stories(links):
    return Tree({"userStories": [
        {"id": "US-1", "title": "Sign in", "passes": True, links: []},
        {"id": "US-2", "title": "Sign out", "passes": False, links: ["US-1"]},
    ]})


STORY, SIGN_OUT = "userStories.1", "'US-2' (Sign out)"
case = Pack("task_plan", stories("dependsOn")).case
case("PLN-2-004", {f"{STORY}.passes": GONE}, at=STORY, row=SIGN_OUT, there="missing passes", should="add it")
case("PLN-2-005", {f"{STORY}.passes": "no"}, at=f"{STORY}.passes", row=SIGN_OUT, there="passes is 'no'", should="true, false")
case("PLN-2-006", {f"{STORY}.id": "US-1"}, at=f"{STORY}.id", row="userStories[1]", there="the id 'US-1'", should="its own")
case("PLN-2-007", {f"{STORY}.dependsOn.0": "US-9"}, at=f"{STORY}.dependsOn.0", row=SIGN_OUT, there="names 'US-9'", should="correct or remove it")
case("PLN-2-008", {"userStories.0.dependsOn.0": "US-2"}, at="userStories.0.dependsOn.0", there="US-1 -> US-2 -> US-1", should="remove one of these links")
case("PLN-2-011", {f"{STORY}.blockedBy": ["US-1"]}, at=f"{STORY}.blockedBy", there="blockedBy", should="all under dependsOn")

case = Pack("task_plan", stories("dependencies")).case
case("PLN-2-009", {f"{STORY}.dependencies.0": "US-9"}, at=f"{STORY}.dependencies.0", row=SIGN_OUT, there="names 'US-9'", should="correct or remove it")
case("PLN-2-010", {"userStories.0.dependencies.0": "US-2"}, at="userStories.0.dependencies.0", there="US-1 -> US-2 -> US-1", should="remove one of these links")
