"""Sound drafts from a seed, and faults to plant in them.

The schedule's model shares no method with vetbox: it steps through the calendar a day at a time,
moves tasks until every link holds, and finds a float by delaying the task until the finish moves.
"""

import copy
import json
import random
from datetime import date, timedelta
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path

WEEK = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
LIMITS = {"critical": 1, "high": 7, "medium": 30, "low": 90}
WORK = ["Dig", "Pour", "Frame", "Clad", "Wire", "Plaster", "Tile", "Paint", "Glaze", "Roof"]


def save(name, draft):
    """A Decimal is written as a number, with all its digits."""
    text = json.dumps(draft, default=lambda number: f"<{number}>", indent=1)
    Path(name).write_text(text.replace('"<', "").replace('>"', ""))
    return name


def shifted(day, days):
    return (date.fromisoformat(day) + timedelta(days)).isoformat()


def as_link(link):
    given = link if isinstance(link, dict) else {"id": link}
    return given["id"], given.get("type") or "FS", given.get("lag_days") or 0


def working_days(draft, count):
    """The working day before the project's first, and then those from its first on."""

    def walk(step):
        day = date.fromisoformat(draft["start"]) + timedelta(min(step, 0))
        while True:
            is_worked = WEEK[day.weekday()] in (draft.get("working_days") or WEEK[:5])
            if is_worked and day.isoformat() not in (draft.get("holidays") or []):
                yield day.isoformat()
            day += timedelta(step)

    onwards = walk(1)
    return next(walk(-1)), [next(onwards) for _ in range(count)]


def settle(tasks, earliest):
    """Each task's count of working days before it starts, and the project's length."""
    starts = dict(earliest)
    lengths = {task["id"]: task["duration_days"] for task in tasks}
    has_moved = True
    while has_moved:
        has_moved = False
        for task in tasks:
            for other, kind, lag in map(as_link, task["depends_on"]):
                mark = starts[other] + (lengths[other] if kind[0] == "F" else 0) + lag
                while starts[task["id"]] + (lengths[task["id"]] if kind[1] == "F" else 0) < mark:
                    starts[task["id"]] += 1
                    has_moved = True
    return starts, max(starts[each] + lengths[each] for each in starts)


def float_of(tasks, starts, length, task_id):
    delay = 0
    while settle(tasks, starts | {task_id: starts[task_id] + delay + 1})[1] == length:
        delay += 1
    return delay


def date_tasks(draft, chance, has_floats):
    tasks = draft["tasks"]
    before, days = working_days(draft, 20 * len(tasks) + 60)
    earliest = {t["id"]: sum(day < (t.get("not_before") or "") for day in days) for t in tasks}
    starts, length = settle(tasks, earliest)
    for task in tasks:
        first = starts[task["id"]]
        task["start"], task["end"] = days[first], days[first + task["duration_days"] - 1]
        if task["duration_days"] == 0:
            task["start"] = task["end"] = chance.choice([[before, *days][first], days[first]])
        if has_floats:
            task["total_float_days"] = float_of(tasks, starts, length, task["id"])
            task["critical"] = task["total_float_days"] == 0
    draft["end"] = days[length - 1]


def peak_crew(draft):
    crewed = [task for task in draft["tasks"] if task.get("resource") and task["duration_days"]]
    demands = [
        sum(task["crew_size"] for task in crewed if task["start"] <= each["start"] <= task["end"])
        for each in crewed
    ]
    return max(demands, default=1)


def random_link(chance, other):
    if chance.random() < 0.5:
        return other["id"]
    lag = chance.randint(min(0, 1 - other["duration_days"]), 4)
    return {"id": other["id"], "type": chance.choice(["FS", "SS", "FF", "SF"]), "lag_days": lag}


def random_task(chance, number, earlier, start):
    links = chance.sample(earlier[-8:], min(len(earlier), chance.randint(1, 2)))
    task = {
        "id": f"T{number}",
        "name": f"{chance.choice(WORK)} bay {number}",
        "duration_days": 0 if chance.random() < 0.2 and number != 1 else chance.randint(2, 12),
        "depends_on": [random_link(chance, other) for other in links],
    }
    if chance.random() < 0.15:
        task["not_before"] = shifted(start, chance.randint(0, 40))
    if task["duration_days"] and (number == 1 or chance.random() < 0.6):
        task |= {"resource": "crew", "crew_size": chance.randint(2, 6)}
    return task


def schedule(seed, count=None, has_floats=True):
    chance = random.Random(seed)
    start = shifted("2027-01-01", chance.randint(0, 700))
    tasks = []
    for number in range(count or chance.randint(4, 12)):
        tasks.append(random_task(chance, number, tasks, start))
    links = [as_link(link) for task in tasks for link in task["depends_on"]]
    named = {other for other, _, _ in links}
    if tasks[-1]["duration_days"] == 0:
        # A last milestone must wait for the end of all work.
        tasks[-1]["depends_on"], named = [], set()
    tasks[-1]["depends_on"] += [task["id"] for task in tasks[:-1] if task["id"] not in named]
    draft = {"project": f"Depot {seed}", "start": start, "tasks": tasks}
    if chance.random() < 0.5:
        draft["working_days"] = chance.sample(WEEK, chance.randint(3, 7))
    if chance.random() < 0.7:
        draft["holidays"] = [shifted(start, days) for days in chance.sample(range(-3, 50), 5)]
    date_tasks(draft, chance, has_floats)
    draft["resources"] = [{"id": "crew", "capacity": peak_crew(draft)}]
    if chance.random() < 0.3:
        chance.shuffle(tasks)
    return draft


def to_the_cent(number):
    return number.quantize(Decimal("0.01"), ROUND_HALF_UP)


def add_up(draft):
    """Makes every figure follow from the lines' amounts and the markups' percentages."""
    sections = dict.fromkeys(item["section"] for item in draft["items"])
    draft["subtotals"] = [
        {
            "section": name,
            "amount": sum(i["amount"] for i in draft["items"] if i["section"] == name),
        }
        for name in sections
    ]
    known = {"direct_cost": sum(item["amount"] for item in draft["items"])}
    for markup in draft["markups"]:
        base = sum(known[name] for name in markup["on"])
        known[markup["name"]] = markup["amount"] = to_the_cent(
            base * Decimal(markup["percent"]) / 100
        )
    draft["direct_cost"] = known["direct_cost"]
    draft["total"] = draft["direct_cost"] + sum(each["amount"] for each in draft["markups"])
    return draft


def estimate(seed):
    chance = random.Random(seed)
    items = []
    for number in range(chance.randint(2, 12)):
        quantity = Decimal(chance.randint(1, 4000)) / chance.choice([1, 2, 8])
        rate = Decimal(chance.randint(100, 90000)) / 100
        items.append(
            {
                "section": f"Division {chance.randint(1, 3)}",
                "description": f"{chance.choice(WORK)} bay {number}",
                "quantity": quantity,
                "unit": chance.choice(["m2", "No.", "ea", "t", "LS"]),
                "rate": rate,
                "amount": to_the_cent(quantity * rate),
            }
        )
    names = ["direct_cost", *chance.sample(["Overhead", "Profit", "Bond", "Tax"], 3)]
    markups = [
        {
            "name": name,
            "percent": Decimal(chance.randint(1, 80)) / 4,
            "on": ["direct_cost", *chance.sample(names[1:place], chance.randint(0, place - 1))],
        }
        for place, name in enumerate(names[1:], 1)
    ]
    return add_up({"project": "Depot", "currency": "EUR", "items": items, "markups": markups})


def recount(draft):
    severities = [finding["severity"] for finding in draft["findings"]]
    draft["summary"] = {level: severities.count(level) for level in LIMITS}
    return draft


def audit(seed):
    chance = random.Random(seed)
    day = shifted("2027-01-01", chance.randint(0, 700))
    areas = ["Yard", "Level 1", "Roof"]
    findings = []
    for number in range(chance.randint(2, 7)):
        severity = chance.choice([*LIMITS])
        finding = {
            "id": f"F{number}",
            "area": chance.choice(areas),
            "description": f"Opening {number} has no guard",
            "severity": severity,
            "status": "closed" if number == 0 else "open",
            "corrective_action": "Fit a guard rail",
            "owner": "Site manager",
            "due": shifted(day, chance.choice([0, 1, LIMITS[severity]])),
        }
        closing = {"closed_on": day, "evidence": "Photograph 3"}
        findings.append(finding | (closing if number == 0 else {}))
    draft = {"site": "Depot", "date": day, "auditor": "Safety adviser", "inspected": areas}
    return recount(draft | {"findings": findings})


def task_named(draft, number):
    return next(task for task in draft["tasks"] if task["id"] == f"T{number}")


def last_task(draft):
    return task_named(draft, len(draft["tasks"]) - 1)


def move(node, days, *keys):
    node.update({key: shifted(node[key], days) for key in keys})


def add_to(node, key, more):
    node[key] += more


def add_open_end(draft):
    first = task_named(draft, 0)
    draft["tasks"].append(first | {"id": "X", "depends_on": [{"id": "T0", "type": "SS"}]})


def lead_too_long(draft):
    lag = -task_named(draft, 0)["duration_days"] or -1
    task_named(draft, 1)["depends_on"] = [{"id": "T0", "lag_days": lag}]


def with_sums(change):
    return lambda draft: (change(draft), add_up(draft))


def with_counts(change):
    return lambda draft: (change(draft), recount(draft))


def update_finding(index, **members):
    return lambda draft: draft["findings"][index].update(members)


def due_too_late(draft):
    finding = draft["findings"][1]
    finding["due"] = shifted(draft["date"], LIMITS[finding["severity"]] + 1)


CENT = Decimal("0.01")

# Each is named by the rule that must catch it.
FAULTS = {
    "schedule": [
        ("SDR-010", lambda d: move(task_named(d, 1), 1, "end")),
        ("SDR-010", lambda d: move(task_named(d, 1), -1, "start")),
        ("SDR-010", lambda d: move(last_task(d), 14, "start", "end")),
        ("SDR-010", lambda d: add_to(task_named(d, 1), "duration_days", 20)),
        ("SDR-010", lambda d: d.update(holidays=[task_named(d, 1)["end"]])),
        ("SDR-011", lambda d: add_to(task_named(d, 2), "total_float_days", 1)),
        ("SDR-012", lambda d: task_named(d, 2).update(critical=not task_named(d, 2)["critical"])),
        ("SDR-013", lambda d: move(d, -1, "end")),
        ("SDR-001", lambda d: d["tasks"].append(task_named(d, 1))),
        ("SDR-002", lambda d: add_to(last_task(d), "depends_on", ["T99"])),
        ("SDR-003", lambda d: add_to(task_named(d, 0), "depends_on", [last_task(d)["id"]])),
        ("SDR-004", lambda d: add_to(last_task(d), "depends_on", last_task(d)["depends_on"][:1])),
        ("SDR-005", lead_too_long),
        ("SDR-006", lambda d: task_named(d, 2).update(depends_on=[])),
        ("SDR-007", add_open_end),
        ("SDR-015", lambda d: task_named(d, 1).update(resource="gang")),
        ("SDR-016", lambda d: task_named(d, 1).pop("crew_size")),
        ("SDR-017", lambda d: add_to(d["resources"][0], "capacity", -1)),
        ("SDR-019", lambda d: task_named(d, 1).update(name="Task 1")),
        ("SHAPE-001", lambda d: last_task(d).update(predecessors=["T0"])),
        ("SHAPE-002", lambda d: last_task(d).update(depends_on=None)),
        ("SHAPE-003", lambda d: task_named(d, 1).update(duration_days=2.5)),
        ("SHAPE-004", lambda d: task_named(d, 1).update(name="T.B.D.")),
    ],
    "estimate": [
        ("EDR-001", with_sums(lambda d: add_to(d["items"][0], "amount", CENT))),
        ("EDR-002", lambda d: add_to(d["subtotals"][0], "amount", -CENT)),
        ("EDR-003", lambda d: d["subtotals"].pop()),
        ("EDR-004", lambda d: d["subtotals"].append({"section": "Other", "amount": 0})),
        ("EDR-005", lambda d: d["subtotals"].append(d["subtotals"][0])),
        ("EDR-006", lambda d: add_to(d, "direct_cost", CENT)),
        ("EDR-007", lambda d: add_to(d["markups"][0], "on", [d["markups"][1]["name"]])),
        ("EDR-008", lambda d: add_to(d["markups"][2], "amount", CENT)),
        ("EDR-009", lambda d: d.update(total=d["direct_cost"])),
        ("EDR-009", lambda d: d["markups"].pop()),
        ("EDR-010", with_sums(lambda d: d["items"].append(d["items"][0] | {"code": "NEW"}))),
        ("EDR-011", with_sums(lambda d: d["items"][0].update(rate=0, amount=0))),
        ("EDR-011", with_sums(lambda d: d["items"][0].update(quantity=-2, rate=-2, amount=4))),
        ("EDR-013", lambda d: d["items"][0].update(description=d["markups"][0]["name"].upper())),
        ("EDR-014", with_sums(lambda d: d["markups"].append(dict(d["markups"][2])))),
        ("SHAPE-001", lambda d: d["markups"][0].update(base=1)),
        ("SHAPE-003", lambda d: d["items"][0].update(rate=str(d["items"][0]["rate"]))),
        ("SHAPE-004", lambda d: d["items"][1].update(description=" ")),
        ("SHAPE-005", with_sums(lambda d: add_to(d["markups"][2], "on", ["direct_cost"]))),
    ],
    "audit": [
        ("ADR-001", update_finding(1, id="F0")),
        ("ADR-002", update_finding(1, area="Basement")),
        ("ADR-003", lambda d: add_to(d["summary"], "low", 1)),
        ("ADR-003", lambda d: d["findings"].pop()),
        ("ADR-004", with_counts(lambda d: d["findings"].append(d["findings"][1] | {"id": "X"}))),
        ("ADR-005", update_finding(1, corrective_action="No action, as it is nearly done")),
        ("ADR-006", update_finding(1, owner="Someone")),
        ("ADR-007", due_too_late),
        ("ADR-007", lambda d: d["findings"][1].update(due=shifted(d["date"], -1))),
        ("ADR-008", update_finding(0, evidence=None)),
        ("ADR-009", lambda d: move(d["findings"][0], 1, "closed_on")),
        ("ADR-010", update_finding(0, status="open")),
        ("SHAPE-003", update_finding(1, severity="Severe")),
        ("SHAPE-003", lambda d: d.update(inspected=[])),
        ("SHAPE-004", update_finding(1, owner="to be decided")),
    ],
}

MAKERS = {"schedule": schedule, "estimate": estimate, "audit": audit}


def with_fault(draft, plant):
    damaged = copy.deepcopy(draft)
    plant(damaged)
    return damaged
