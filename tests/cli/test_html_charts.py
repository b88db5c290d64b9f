"""The charts of the HTML report: a schedule, a budget and a register."""

import pytest
from pages import cells, long_schedule, page, page_of, target, task, terms
from support import ALWAYS_OK, EXAMPLES, SHARED, heading, needs_shared, rule, vetbox, write

SCHEDULE = heading("schedule") + ALWAYS_OK


def on_path(chart):
    return [row.texts("b")[0] for row in chart.all("row") if "Longest path" in row.texts("small")]


def in_days(bars, first, days):
    """The start and the length of each bar, given that the first lasts so many days."""
    day = first.percent("width") / days
    return [
        (
            round((each.percent("left") - first.percent("left")) / day),
            round(each.percent("width") / day),
        )
        for each in bars
    ]


def test_the_gantt_chart_is_to_scale_and_marks_broken_links():
    tasks = [
        task(0, end="2027-01-13"),
        task(6, end="2027-01-23", depends_on=["T0", "gone"]),
        task(10, end="2027-01-23", depends_on=[{"id": "T0", "type": "FS"}]),
        {"id": "undated"},
    ]
    shown = page_of({"tasks": tasks[::-1]}, SCHEDULE)
    assert "Not drawn: 1 task with no dates." in shown.text
    rows = shown.all("row")
    assert sorted(rows[1].all("th")[0].texts("fail")) == [
        "Broken link from T0",
        "Broken link from gone",
    ]
    [first], [second, clash], [third] = (row.all("i") for row in rows)
    assert ("fail" in first.classes, "fail" in second.classes, "clash" in clash.classes) == (
        False,
        True,
        True,
    )
    assert in_days([second, clash, third], first, 10) == [(6, 14), (6, 4), (10, 10)]


def test_a_bare_end_covers_its_day_and_the_baseline_is_drawn():
    tasks = [
        task(0, start="2027-01-04T00:00", end="2027-01-08T00:00"),
        task(1, end="2027-01-05", baseline_start="2027-01-04", baseline_end="2027-01-09"),
    ]
    [timed], [baseline, one_day] = (row.all("i") for row in page_of({"tasks": tasks}).all("row"))
    assert in_days([one_day, baseline], timed, 4) == [(1, 1), (0, 6)]
    assert baseline.attributes["title"] == "Baseline: 4 Jan 2027 to 9 Jan 2027"


def test_every_offender_is_marked_in_words():
    update = EXAMPLES / "schedule_update.xer", "--baseline", EXAMPLES / "schedule_baseline.xer"
    shown = page(*update, "--policy", "builtin:dcma14")
    marks = {row.texts("b")[0]: row.all("th")[0].texts("warn") for row in shown.all("row")}
    assert {name: texts for name, texts in marks.items() if texts} == {
        "A1030": ["Warning: Missed tasks"],
        "A1040": ["Warning: Missed tasks; Baseline execution index"],
        "A1050": ["Warning: Lags"],
        "A1070": ["Warning: Lags; Link types"],
    }
    assert on_path(shown) == ["A1040", "A1050", "A1060", "A1070", "A1080", "A1090"]


def test_without_an_engine_the_longest_path_follows_the_tightest_links():
    tasks = [task(0), task(1), task(5, depends_on=[]), task(6, depends_on=["T1", "T5"])]
    assert on_path(page_of({"tasks": tasks})) == ["T5", "T6"]
    tasks[3]["depends_on"][0] = {"id": "T1", "lag_days": 5}
    assert on_path(page_of({"tasks": tasks})) == ["T0", "T1", "T6"]
    tasks[0]["depends_on"] = ["T6"]
    assert on_path(page_of({"tasks": tasks})) == ["T0", "T1", "T6"]
    assert on_path(page_of({"tasks": [task(0), task(5, depends_on=[])]})) == []


def test_the_longest_path_of_a_draft_is_its_critical_work():
    path = EXAMPLES / "schedule_draft_good.json"
    critical = [each["id"] for each in vetbox("convert", path).json["tasks"] if each["critical"]]
    assert on_path(page(path, "--policy", "builtin:schedule_draft")) == critical


@pytest.mark.parametrize(("count", "rows"), [(80, [80]), (81, [2, 81])])
def test_a_long_schedule_leads_with_what_is_broken(count, rows):
    charts = page(long_schedule(count), "--policy", "builtin:schedule").all("gantt")
    assert [len(each.all("row")) for each in charts] == rows
    assert {f"T{count // 2}", f"T{count - 1}"} <= set(charts[0].texts("b"))


def test_each_axis_fits_the_rows_of_its_chart():
    tasks = [task(number) for number in range(300)]
    tasks[150]["start"] = tasks[149]["start"]
    broken, path, whole = page_of({"tasks": tasks}, SCHEDULE).all("gantt")
    for chart in broken, path, whole:
        bars = chart.all("i")
        assert min(bar.percent("left") for bar in bars) < 10
        assert 90 < max(bar.percent("left") + bar.percent("width") for bar in bars) < 100
    assert [len(each.all("row")) for each in (broken, path, whole)] == [2, 80, 300]


def test_past_its_limit_the_chart_keeps_the_tasks_with_findings_and_says_so():
    tasks = [{"id": number, "end": "2027-01-04"} for number in range(20_005)]
    policy = heading() + rule("range", scope="tasks[]", field="id", max=19_900)
    out = vetbox(
        "validate",
        write("d.json", {"tasks": tasks}),
        "--policy",
        write("p.toml", policy),
        "--format",
        "html",
    ).out
    whole = out.partition("<h3>The whole schedule</h3>")[2]
    assert (whole.count('<tr class="row"'), whole.count(">Fail: ")) == (20_000, 104)
    assert "Not on this page: 5 more tasks." in whole


@needs_shared
def test_every_real_schedule_is_drawn_whole_with_the_longest_path_of_the_engine():
    for path in [*SHARED.glob("samples/xer/*"), *SHARED.glob("samples/mspdi/*")]:
        tasks = vetbox("convert", path).json["tasks"]
        dated = {str(each["id"]) for each in tasks if "start" in each or "end" in each}
        charts = page(path, "--policy", "builtin:schedule").all("gantt")
        assert dated <= set(charts[-1].texts("b") if charts else []), path
        computed = vetbox("schedule", path, "--json")
        if charts and computed.code != 2:
            assert set(on_path(charts[-1])) == set(map(str, computed.json["longest_path"])), path


def test_a_budget_shows_its_largest_lines_and_those_at_fault_against_the_total():
    items = [{"code": f"C{n}", "amount": n * 1000} for n in range(1, 15)] + [{"amount": -20000.5}]
    policy = heading() + rule("expr", scope="items[]", expr="self.amount != 2000")
    shown = page_of({"items": items, "total": 100000}, policy + 'description = "Odd: not 2,000"\n')
    rows = cells(shown.all("shares")[0])
    assert [(row[0], *row[2:]) for row in (*rows[:2], *rows[-4:])] == [
        ("Line 15", "−20,000.50", "−20.0%"),
        ("C14", "14,000.00", "14.0%"),
        ("C2 Fail: Odd", "2,000.00", "2.0%"),
        ("2 other lines", "4,000.00", "4.0%"),
        ("Sum of the lines", "84,999.50", "85.0%"),
        ("Stated total", "100,000.00", "100.0%"),
    ]
    assert shown.all("row")[1].all("i")[0].percent("width") == 14
    assert target(shown, shown.all("name")[0].all("a")[0]).texts("b") == ["C2"]


def test_a_register_shows_owners_due_dates_and_what_is_overdue():
    path = EXAMPLES / "corrective_actions_bad.csv"
    shown = page(path, "--policy", "builtin:corrective_actions", "--as-of", "2027-04-30")
    assert [(row[0][:4], *row[2:]) for row in cells(shown.all("register")[0])] == [
        ("F-01", "Closed", "Site manager", "3 Mar 2027"),
        ("F-02", "Open", "TBD", "22 Mar 2027 39 days overdue"),
        ("F-03", "In progress", "Electrician", "30 Apr 2027"),
    ]
    assert terms(shown, "figures") == {
        "Open": "2 of 3 in the register",
        "Overdue": "1 on 30 Apr 2027",
    }


def test_the_sheet_of_a_safety_audit_has_owners_and_due_dates_too():
    text = "Ref,Finding,Severity,Status,Owner,Owner,Due date\n"
    text += (
        "F1,Trailing leads,Low,Open,Ada,Site,2 Mar 2027\nF2,No sign,Medium,Open,Bo,Site,next week\n"
    )
    shown = page(write("d.csv", text), "--policy", "builtin:safety_audit", "--as-of", "2027-03-04")
    assert shown.texts("verdict") == ["Verdict: pass"]
    assert [row[3:] for row in cells(shown.all("register")[0])] == [
        ["Bo", "next week"],
        ["Ada", "2 Mar 2027 2 days overdue"],
    ]


@pytest.mark.parametrize(
    ("scale", "worst_first"),
    [
        ("", ["Catastrophic", "very high", "Major", "3 - Moderate", "minor", "Negligible", "odd"]),
        ("", [25, 12, 4]),
        ("[vars]\nseverities = { 4 = 4, low = 2 }\n", ["4", "2.5", "low", "-4"]),
        ("", ["P1", "P2", "P3"]),
        ("[vars]\nseverities = { red = 3, amber = 2, low = 9 }\n", ["Low", "Red", "amber", "high"]),
        (
            rule("enum", "S", scope="findings[]", field="severity", allowed=["z", "a", "m"]),
            ["z", "a", "m"],
        ),
        (
            rule("enum", "S", scope="findings[]", field="severity", allowed=["low", "z", "high"]),
            ["high", "z", "low"],
        ),
    ],
    ids=range(7),
)
def test_a_register_follows_its_own_scale(scale, worst_first):
    mixed = worst_first[1::2] + worst_first[::2]
    shown = page_of(
        {"findings": [{"severity": each} for each in mixed]}, heading() + scale + ALWAYS_OK
    )
    wanted = list(map(str, worst_first))
    assert [row[1] for row in cells(shown.all("register")[0])] == wanted
    assert [row[0] for row in cells(shown.all("counts")[0])] == wanted


def test_spellings_of_a_severity_are_counted_as_one_and_open_findings_come_first():
    rows = [
        ("HIGH", "Closed", "2027-01-01"),
        ("high", "open", "2027-03-01"),
        ("High", None, "2027-01-09"),
    ]
    findings = [dict(zip(("severity", "status", "due"), row, strict=True)) for row in rows]
    shown = page_of({"date": "2027-01-10", "findings": findings})
    assert cells(shown.all("counts")[0]) == [["High", "", "2", "1", "1"]]
    assert [row[3] for row in cells(shown.all("register")[0])] == [
        "9 Jan 2027 1 day overdue",
        "1 Mar 2027",
        "1 Jan 2027",
    ]
    assert terms(shown, "figures")["Overdue"] == "1 on 10 Jan 2027, the day of the audit"
    assert terms(page_of({"findings": findings}), "figures")["Overdue"].startswith("Not known")
    many = page_of({"findings": [{"severity": n} for n in range(99)]})
    assert sum(int(row[2]) for row in cells(many.all("counts")[0])) == 99


@pytest.mark.parametrize(
    ("dates", "shown_as"),
    [
        (["03/04/2027", "25/03/2027"], ["25 Mar 2027 7 days overdue", "3 Apr 2027"]),
        (
            ["03/04/2027", "03/25/2027"],
            ["4 Mar 2027 28 days overdue", "25 Mar 2027 7 days overdue"],
        ),
        (
            ["03/04/2027", "02/03/2027", "soon"],
            ["02/03/2027 At least 30 days overdue", "03/04/2027", "soon"],
        ),
    ],
)
def test_a_due_date_that_can_be_read_in_two_ways_is_not_guessed(dates, shown_as):
    findings = [{"severity": "low", "due": each} for each in dates]
    shown = page_of({"findings": findings}, None, "--as-of", "2027-04-01")
    assert [row[3] for row in cells(shown.all("register")[0])] == shown_as
