"""The first screen of the HTML report: whether the document is good, and where to look."""

import pytest
from pages import banner, cells, page, page_of, target, task, terms
from support import ALWAYS_OK, EXAMPLES, SHARED, heading, needs_shared, rule, vetbox, write
from test_reports import WAIVER

UPDATE = EXAMPLES / "schedule_update.xer", "--baseline", EXAMPLES / "schedule_baseline.xer"
DCMA = "--policy", "builtin:dcma14"
EXTENDS = '[policy]\nname = "ours"\nextends = "builtin:dcma14"\n'


def points(shown):
    return {int(row[0].split()[0]): row[1:] for row in cells(shown.all("scorecard")[0])}


@pytest.mark.parametrize(
    ("rules", "colour", "headline"),
    [
        (ALWAYS_OK, "pass", "Passes"),
        (rule("required", severity="info", fields=["a"]), "pass", "Passes"),
        (rule("required", severity="warn", fields=["a"]), "warn", "Passes, with warnings"),
        (rule("required", fields=["a"]) + WAIVER, "warn", "Passes, with waivers"),
        (
            rule("required", severity="warn", fields=["a"]) + 'needs = "false"\n',
            "warn",
            "Passes, but was not fully assessed",
        ),
    ],
)
def test_only_a_clean_pass_is_green(rules, colour, headline):
    shown = page_of({}, heading() + rules, "--as-of", "2026-01-02")
    assert banner(shown) == (colour, "Verdict: pass", headline)
    assert ("look before you sign" in shown.texts("banner")[0]) == (colour == "warn")
    assert terms(shown, "facts")["As of"] == "2 Jan 2026"


def test_the_scorecard_has_each_measure_limit_and_result_and_links_to_the_offenders():
    shown = page(*UPDATE, *DCMA)
    scores = points(shown)
    assert list(scores) == list(range(1, 15))
    assert [scores[point] for point in (2, 3, 4, 11, 12, 14)] == [
        ["0% 0 of 7", "at most 0%", "Met", ""],
        ["28.57% 2 of 7", "at most 5%", "Missed", "2 links"],
        ["85.71% 6 of 7", "at least 90%", "Missed", "1 link"],
        ["50% 2 of 4", "at most 5%", "Missed", "2 tasks"],
        ["finish moves", "finish moves", "Met", ""],
        ["0.75 3 / 4", "at least 0.95", "Missed", "1 task"],
    ]
    assert banner(shown)[0] == "warn"
    assert shown.texts("reason")[0].startswith("It misses 4 of the 14 DCMA points and meets 10.")
    late = target(shown, shown.all("scorecard")[0].all("a")[2])
    assert [row[:2] for row in cells(late.all("offenders")[0])] == [
        ["A1030", "Pour footings and slab"],
        ["A1040", "Fabricate steel"],
    ]


@pytest.mark.parametrize("gate", ["no_fail", "strict"])
def test_a_point_that_was_not_assessed_does_not_look_met(gate):
    shown = page(UPDATE[0], "--policy", write("p.toml", f'{EXTENDS}gate = "{gate}"\n'))
    assert points(shown)[11] == ["\N{EN DASH}", "at most 5%", "Not assessed", "Why"]
    assert "; the other 2 could not be assessed" in shown.texts("reason")[0]
    assert "it needs progress, and a baseline" in target(shown, shown.all("a")[2]).text


def test_a_point_with_nothing_to_count_is_not_met():
    done = task(0, status="complete", actual_start="2027-01-04", actual_end="2027-01-05")
    shown = page(write("d.json", {"tasks": [done]}), *DCMA)
    assert points(shown)[1][2:] == ["Not assessed", "Why"]


def test_a_policy_that_extends_the_points_has_its_own_limits_and_results():
    changes = """
        [[rule]]
        id = "DCMA-03"
        params = { max_pct = 30 }
        [[rule]]
        id = "DCMA-04"
        severity = "fail"
        [[rule]]
        id = "DCMA-05"
        enabled = false
    """
    shown = page(*UPDATE, "--policy", write("p.toml", EXTENDS + changes))
    assert points(shown)[3][1:3] == ["at most 30%", "Met"]
    assert points(shown)[5][2:] == ["Not assessed", "Not in the policy"]
    assert (banner(shown)[0], shown.all("scorecard")[0].texts("fail")) == ("fail", ["Missed"])


def test_rules_beside_the_points_are_on_the_first_screen_too():
    [summary] = page(*UPDATE, "--policy", "builtin:schedule_review").all("summary")[:1]
    assert summary.texts("h2") == ["The DCMA 14 points", "Where else to look"]
    assert len(cells(summary.all("lookout")[0])) == 3


@pytest.mark.parametrize("policy", ["schedule", "dcma14"])
def test_any_schedule_has_its_finish_against_the_baseline_which_is_named(policy):
    shown = page(*UPDATE, "--policy", f"builtin:{policy}")
    assert list(terms(shown, "figures").items())[:3] == [
        ("Finish", "27 Apr 2027"),
        ("Baseline finish", "20 Apr 2027"),
        ("Slip", "7 days late in calendar days"),
    ]
    assert terms(shown, "facts")["Baseline"] == "schedule_baseline.xer"
    assert "Baseline SHA-256" in terms(shown, "hashes")


def test_the_baseline_finish_counts_deleted_work_and_the_finish_only_real_work():
    idle = [task(40, type="level_of_effort"), task(50, inactive=True)]
    baseline = write("b.json", {"tasks": [task(0), task(9)]})
    figures = terms(page_of({"tasks": [task(0), *idle]}, None, "--baseline", baseline), "figures")
    assert [figures[each] for each in ("Finish", "Baseline finish")] == [
        "5 Jan 2027",
        "14 Jan 2027",
    ]
    assert figures["Slip"].startswith("9 days early")


def test_a_schedule_says_where_its_baseline_is_from_or_that_it_has_none():
    own = page_of({"tasks": [task(0, baseline_end="2027-01-05")]})
    assert terms(own, "facts")["Baseline"] == "The baseline dates in this file"
    assert terms(own, "figures")["Slip"] == "None"
    figures = terms(page_of({"tasks": [task(0)]}), "figures")
    assert ("Slip" in figures, figures["Baseline finish"][:11]) == (False, "No baseline")


def test_of_several_projects_the_worst_is_shown():
    tasks = [
        task(0, project="P", baseline_end="2027-01-01", duration_days=50),
        task(20, project="Q", baseline_end="2027-01-24", duration_days=5),
    ]
    projects = [{"project": "Q"}, {"project": "P"}]
    shown = page(write("d.json", {"projects": projects, "tasks": tasks}), *DCMA)
    assert points(shown)[8] == ["100% 1 of 1 in P", "at most 5%", "Missed", "1 task"]
    assert terms(shown, "figures")["Finish"] == "5 Jan 2027 of P, the worst slip of 2 projects"
    assert [row[3] for row in cells(shown.all("projects")[0])] == ["1 day late", "4 days late"]


def test_references_are_named_and_replay_names_them_too():
    policy = heading() + '[refs.rates]\ndescription = "Rates"\n' + rule("expr", expr="refs.rates.a")
    flags = "--ref", f"rates={write('rates.json', {'a': True})}", "--trace", "t.jsonl"
    shown = page_of({}, policy, *flags)
    assert terms(shown, "facts")["Reference rates"] == "rates.json"
    assert "Reference rates SHA-256" in terms(shown, "hashes")
    assert (
        "Reference rates</dt><dd>rates.json" in vetbox("replay", "t.jsonl", "--format", "html").out
    )


def test_a_budget_leads_with_its_failing_rules_and_its_totals():
    shown = page(EXAMPLES / "budget_bad.csv", "--policy", "builtin:budget")
    [lookout] = shown.all("lookout")
    assert lookout.texts("a") == ["Cell D18", "Cell D16", "Cell D9"]
    assert "BUD-003" in target(shown, lookout.all("a")[0]).text
    assert terms(shown, "figures") == {
        "Stated total": "184,040.00 as stated; it has a failure",
        "Sum of the lines": "185,390.00",
        "The total is lower by": "1,350.00",
        "Baseline total": "178,000.00",
    }


@pytest.mark.parametrize(
    ("name", "label", "figure"),
    [
        ("estimate_draft_good.json", "Markups", "1,018.48"),
        ("earned_value_good.csv", "Budget at completion", "156,000.00"),
        ("pay_application_good.csv", "Contract sum", "171,200.00"),
        ("osha_300a_good.csv", "Hours worked", "869,669 sum of 3 lines"),
    ],
)
def test_other_documents_have_their_key_totals(name, label, figure):
    shown = page(EXAMPLES / name, "--policy", f"builtin:{name.rpartition('_')[0]}")
    figures = terms(shown, "figures")
    assert (figures[label], [each for each in figures if " by" in each]) == (figure, [])


@needs_shared
def test_the_slip_of_a_real_update_is_that_of_compare():
    old, new = (SHARED / f"samples/computed/station-update-{each}.xer" for each in (13, 14))
    days = vetbox("compare", old, new, "--json").json["finish"]["days"]
    assert terms(page(new, "--baseline", old, *DCMA), "figures")["Slip"].startswith(
        f"{days} days l"
    )


@pytest.mark.parametrize(("day", "colour"), [("2027-03-01", "pass"), ("2027-03-03", "warn")])
def test_a_pass_with_an_overdue_action_is_not_green(day, colour):
    rows = "Finding,Severity,Status,Owner,Due date\nLoose rail,Low,Open,Ada,2027-03-02\n"
    shown = page(write("r.csv", rows), "--policy", "builtin:safety_audit", "--as-of", day)
    assert banner(shown)[0] == colour


def test_the_banner_says_that_only_one_sheet_or_project_was_checked():
    for line, part in [
        (("tender.xlsx", "builtin:estimate", "--sheet=Bill", "--column=rate=All-in"), "sheet Bill"),
        (("schedule_good.xer", "builtin:schedule", "--project=ALDER"), "project ALDER"),
    ]:
        flags = "--policy", *line[1:], "--format=html"
        written = vetbox("validate", EXAMPLES / line[0], *flags, "--trace=t.jsonl").out
        for html in written, vetbox("replay", "t.jsonl", "--format=html").out:
            assert f"Only the {part} was checked" in html.split("</header>")[0]
