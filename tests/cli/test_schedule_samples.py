"""Real exports of P6 and MS Project, against the facts that were counted for them."""

import json
from collections import Counter
from datetime import datetime, timedelta

import pytest
from samples import facts_by_sample, sample
from schedules import audit_file, broken_links
from support import needs_shared, vetbox

pytestmark = needs_shared
FACTS = facts_by_sample("xer/", "mspdi/", "made/")


def judge(name, policy="schedule", *flags):
    return vetbox("validate", sample(name), "--policy", f"builtin:{policy}", "--json", *flags)


def count(tree):
    tasks = tree["tasks"]
    details = [task for task in tasks if task["type"] != "summary" or tree["source"] == "p6"]
    by_id = {task["id"]: task for task in tasks}
    links = [(by_id[each["id"]], each, task) for task in tasks for each in task["depends_on"]]
    types = Counter(each["type"] for _, each, _ in links)
    return {kind: types[kind] for kind in ["FS", "SS", "FF", "SF"]} | {
        "tasks": len(tasks),
        "summaries": len(tasks) - len(details),
        "milestones": sum(task["type"] == "milestone" for task in tasks),
        "started": sum("actual_start" in task for task in details),
        "links": len(links),
        "lags": sum(each["lag_hours"] > 0 for _, each, _ in links),
        "leads": sum(each["lag_hours"] < 0 for _, each, _ in links),
        "no_pred": sum(task["predecessor_count"] == 0 for task in details),
        "no_succ": sum(task["successor_count"] == 0 for task in details),
        "naive_alarms": sum(
            after.get("start", "9") < before.get("end", "") for before, _, after in links
        ),
    }


@pytest.mark.parametrize("name", FACTS)
def test_each_sample_gives_its_counts(name):
    rules = Counter(rule for rule, _ in judge(name).faults)
    counted = count(vetbox("convert", sample(name)).json)
    counted |= {"violations": rules["AUD-SCH-002"], "out_of_sequence": rules["AUD-SCH-004"]}
    recorded = {key: int(text) for key, text in FACTS[name].items() if key in counted}
    if name == "xer/generated-update.xer":
        recorded["milestones"] = 4  # the facts miss TT_mile and TT_finmile, in the wrong case
    assert {key: counted[key] for key in recorded} == recorded
    assert not rules["AUD-SCH-900"]


@pytest.mark.parametrize(
    ("name", "links"),
    [
        ("xer/generated-update.xer", {("A6020", "A7030"), ("A7030", "A7020"), ("A7020", "A6030")}),
        ("made/workshop-broken.xer", {("A1060", "A1080"), ("A1130", "A1140")}),
        ("made/workshop-broken-mspdi.xml", {("1060", "1080"), ("1130", "1140")}),
    ],
)
def test_exactly_the_broken_links_fail(name, links):
    assert broken_links(judge(name)) == links


def test_exports_fail_only_for_real_faults():
    faulty = {
        "xer/no-activities.xer": {"SCH-002", "SCH-003"},
        "mspdi/self-link.xml": {"SCH-005"},
        "mspdi/progress-not-updated.xml": {"SCH-003"},  # it "finished" before it started
    }
    for name in [name for name, facts in FACTS.items() if facts["origin"] == "export"]:
        findings = judge(name).findings
        failed = {
            each["rule_id"] for each in findings if each["severity"] == "fail" and not each["ok"]
        }
        assert failed == faulty.get(name, set()), name
        assert not [each for each in findings if "crew_size" in each["message"]]


@pytest.mark.parametrize("name", FACTS)
def test_dcma14_can_assess_every_sample(name):
    assert judge(name, "dcma14").code == (FACTS[name]["tasks"] == "0")


def test_dcma14_is_a_scorecard_of_fourteen_rows():
    findings = judge("xer/airport-terminal.xer", "dcma14").findings
    assert [each["rule_id"] for each in findings] == [f"DCMA-{n:02}" for n in range(1, 15)]
    unassessed = [each["rule_id"] for each in findings if each.get("status") == "not_assessed"]
    assert unassessed == ["DCMA-11", "DCMA-14"]
    assert findings[2]["message"].startswith("28 of 76 links have a lag")


def test_shares_are_not_pooled_across_projects():
    name, project = "xer/ozbuild-15-projects.xer", "OZB-14 2nd Update"
    pooled = [each["message"] for each in judge(name, "dcma14").findings]
    alone = judge(name, "dcma14", "--project", project).findings[0]["message"]
    assert any(message.startswith(f"{project}: {alone.partition(';')[0]}") for message in pooled)


def without_order_or_baseline(name):
    """The two exports list their records in different orders, and only XML holds baselines."""
    tree = vetbox("convert", sample(name)).json
    for task in tree["tasks"]:
        task.get("resources", []).sort()
        for key in ["baseline_start", "baseline_end", "baseline_duration_days"]:
            task.pop(key, None)
    keys = {"tasks": "id", "calendars": "id", "projects": "project"}
    return {each: {entry[key]: entry for entry in tree[each]} for each, key in keys.items()}


@pytest.mark.parametrize(
    ("as_xer", "as_xml"),
    [
        ("made/workshop.xer", "made/workshop-pmxml.xml"),
        ("xer/ozbuild-15-projects.xer", "p6xml/ozbuild-with-baselines.xml"),
    ],
)
def test_p6_s_two_exports_give_one_tree(as_xer, as_xml):
    assert without_order_or_baseline(as_xml) == without_order_or_baseline(as_xer)


@pytest.mark.parametrize(
    ("name", "tasks", "links"),
    [
        ("baselines", 2, 0),
        ("external-link", 2, 1),
        ("four-projects", 26, 25),
        ("ozbuild-with-baselines", 169, 165),
    ],
)
def test_each_sample_of_p6_s_xml_passes_as_it_is_and_as_json(name, tasks, links):
    converted = vetbox("convert", sample(f"p6xml/{name}.xml"))
    found = converted.json["tasks"]
    assert (len(found), sum(len(task["depends_on"]) for task in found)) == (tasks, links)
    assert judge(f"p6xml/{name}.xml").code == 0
    as_json = audit_file("plan.json", converted.out)
    assert (as_json.code, "AUD-SCH-008" in dict(as_json.faults)) == (0, False)


def test_cyrillic_names_are_read_with_their_code_page():
    path = sample("xer/encoding-1251.xer")
    names = [task["name"] for task in vetbox("convert", path, "--encoding", "cp1251").json["tasks"]]
    assert all(name.encode("cp1251") in path.read_bytes() and not name.isascii() for name in names)
    assert "read as windows-1252" in vetbox("convert", path).err


class Calendar:
    """A slow model, which walks through the days."""

    def __init__(self, tree):
        self.week = list(tree["week"].values())
        self.exceptions = {each["date"]: each["hours"] for each in tree["exceptions"]}

    def shifts(self, day):
        midnight = datetime.combine(day, datetime.min.time())
        for shift in self.exceptions.get(str(day), self.week[day.weekday()]):
            ends = [timedelta(hours=int(at[:2]), minutes=int(at[3:])) for at in shift.split("-")]
            yield [midnight + each for each in ends]

    def between(self, a, b):
        if b < a:
            return -self.between(b, a)
        days = (a.date() + timedelta(n) for n in range((b.date() - a.date()).days + 1))
        overlaps = (min(to, b) - max(since, a) for day in days for since, to in self.shifts(day))
        return sum((max(each, timedelta()) for each in overlaps), timedelta())

    def day_before(self, when):
        when -= timedelta(1)
        return when if any(self.shifts(when.date())) else self.day_before(when)


def tight_links(tree, calendars):
    by_id = {task["id"]: task for task in tree["tasks"]}
    for after in tree["tasks"]:
        for link in after["depends_on"]:
            before = by_id[link["id"]]
            ends = [{"S": "start", "F": "end"}[letter] for letter in link["type"]]
            a, b = datetime.fromisoformat(before[ends[0]]), datetime.fromisoformat(after[ends[1]])
            hours = calendars[(before if tree["source"] == "p6" else after)["calendar"]]
            gap = b - a if link.get("elapsed") else hours.between(a, b)
            is_judged = "actual_start" not in after and not any(
                each.get("inactive") or each["type"] == "level_of_effort"
                for each in [before, after]
            )
            if is_judged and gap == timedelta(hours=float(link["lag_hours"])):
                yield before, after


@pytest.mark.parametrize(
    ("name", "least"),
    [
        ("xer/airport-terminal.xer", 60),
        ("xer/ozbuild-15-projects.xer", 90),
        ("made/workshop.xer", 15),
        ("made/workshop-mspdi.xml", 15),
        ("mspdi/feature-plan.xml", 3),
    ],
)
@pytest.mark.repetitive
def test_moving_the_successor_of_a_tight_link_a_day_earlier_is_caught(name, least):
    tree = json.loads(vetbox("convert", sample(name)).out)
    calendars = {each["id"]: Calendar(each) for each in tree["calendars"]}
    links = list(tight_links(tree, calendars))
    assert len(links) >= least
    for before, after in links:
        dates = {key: after[key] for key in ["start", "end"]}
        for key, text in dates.items():
            after[key] = (
                calendars[after["calendar"]].day_before(datetime.fromisoformat(text)).isoformat()
            )
        result = audit_file("moved.json", json.dumps(tree))
        after.update(dates)
        assert (before["id"], after["id"]) in broken_links(result)
