"""What the page says. test_browser.py tests how a browser shows it."""

import json
from pathlib import Path

import pytest
from gated import BAD, GOOD, gate, kept_traces, writing
from hypothesis import given, settings
from hypothesis import strategies as st
from pages import MARKUP, long_schedule, marked_up_arguments, read_page, task
from support import ALWAYS_OK, EXAMPLES, SHARED, heading, needs_shared, rule, vetbox, write
from test_reports import WAIVER, each_example
from traces import read_trace, write_trace


def page(*arguments):
    return read_page(vetbox("validate", *arguments, "--format", "html").out)


def page_of(document, policy=None, *flags, name="d.json"):
    policy = write("p.toml", policy or heading() + ALWAYS_OK)
    return page(write(name, document), "--policy", policy, *flags)


def replayed(trace, *flags, code=0):
    result = vetbox("replay", trace, "--format", "html", *flags)
    assert result.code == code, result.err
    return read_page(result.out)


def facts(shown):
    listed = shown.all("facts")[0]
    return dict(zip(listed.texts("dt"), listed.texts("dd"), strict=True))


def chart_rows(chart):
    return [row for row in chart.all("row") if "axis" not in row.classes]


@each_example
def test_the_page_has_every_finding_and_replay_draws_it_again(path, policy):
    arguments = (path, "--policy", policy, "--as-of", "2026-12-01", "--trace", "t.jsonl")
    report = vetbox("validate", *arguments, "--json").json
    shown, again = page(*arguments), replayed("t.jsonl")
    assert shown.children[0].texts("p") == ["Verdict: fail", path.name]
    assert next(iter(facts(shown).items())) == ("Trace hash", report["trace_hash"])
    wrong = sorted(each["message"] for each in report["findings"] if not each["ok"])
    assert sorted(each.texts("p")[1] for each in shown.all("li")) == wrong
    assert facts(shown).items() < facts(again).items()
    assert [each.text for each in shown.children[3:] if not isinstance(each, str)] == [
        each.text for each in again.children[3:] if not isinstance(each, str)
    ]


def test_findings_are_grouped_worst_first_with_their_source():
    shown = page(EXAMPLES / "budget_bad.json", "--policy", "builtin:budget")
    assert [each.texts("badge")[0] for each in shown.all("article")] == ["Fail"] * 5 + [
        "Warning"
    ] * 3
    [negative] = [each for each in shown.all("article") if "AUD-BUD-001" in each.text]
    assert negative.texts("h3") == ["Rule: No amount is negative"]
    assert negative.texts("name") == ["31-200 Excavation and drains"]
    assert negative.texts("mark") == ["-18640.50"]
    assert (
        negative.texts("pre")[0]
        == (EXAMPLES / "budget_bad.json").read_text().splitlines()[7].strip()
    )


@pytest.mark.parametrize(
    ("name", "text", "marked"),
    [
        ("d.json", '\ufeff{"a":\t"é"}\r\n', '"é"'),
        (
            "d.json",
            json.dumps({"b": "é" * 999, "a": True, "c": "é" * 999}, ensure_ascii=False),
            "true",
        ),
        ("d.toml", "b = 1\na = 'x' # why\n", "'x'"),
        ("d.yaml", "b: 1\na: two words\n", "two words"),
        ("d.jsonl", '{"a": 0}\n\n{"a": 7}\n', "7"),
        ("d.md", 'Here:\n```json\n{"a": 7}\n```\n', "7"),
        ("d.json", '{\n"a": 0,,\n}', ","),
    ],
    ids=range(7),
)
def test_the_value_to_change_is_marked_in_its_line(name, text, marked):
    [line] = page_of(text, heading() + rule("enum", field="a", allowed=[0]), name=name).all("pre")
    assert line.texts("mark") == [marked]
    assert (line.text.strip("…") in text.replace("\t", " "), len(line.text) < 400) == (True, True)


def test_a_sheet_or_an_export_shows_the_row():
    shown = page(EXAMPLES / "budget_bad.csv", "--policy", "builtin:budget")
    assert "amount-900.23" in shown.texts("hit")
    shown = page(EXAMPLES / "schedule_bad.xer", "--policy", "builtin:schedule")
    assert shown.all("fields")
    [late] = [row for row in shown.all("row") if "Broken link from A1030" in row.text]
    assert (late.texts("b"), len(late.all("lag"))) == (["A1050"], 1)


def test_the_gantt_chart_is_to_scale_and_marks_broken_links():
    tasks = [
        task(0, end="2027-01-14"),
        task(6, end="2027-01-24", depends_on=["T0", "gone"]),
        task(10, end="2027-01-24", depends_on=[{"id": "T0", "type": "FS"}]),
        {"id": "undated"},
    ]
    shown = page_of({"tasks": tasks[::-1]}, heading("schedule") + ALWAYS_OK)
    assert (
        "3 tasks, from 4 Jan 2027 to 24 Jan 2027. Not drawn: 1 task with no dates."
        in shown.texts("lead")
    )
    rows = chart_rows(shown)
    assert [sorted(row.texts("small")) for row in rows] == [
        [],
        ["Broken link from T0", "Broken link from gone"],
        [],
    ]
    [first], [second, clash], [third] = (row.all("i") for row in rows)
    assert (first.classes, second.classes, clash.classes) == (
        {"plain"},
        {"fail"},
        {"clash", "fail"},
    )
    day = first.percent("width") / 10
    spans = [
        ((e.percent("left") - first.percent("left")) / day, e.percent("width") / day)
        for e in (second, clash, third)
    ]
    assert [(round(a), round(b)) for a, b in spans] == [(6, 14), (6, 4), (10, 10)]


@pytest.mark.parametrize(("count", "folded"), [(80, None), (81, 81), (20_001, 20_000)])
def test_a_long_schedule_leads_with_what_is_broken(count, folded):
    charts = page(long_schedule(count), "--policy", "builtin:schedule").all("gantt")
    assert [len(chart_rows(each)) for each in charts] == ([2, folded] if folded else [count])
    assert {f"T{count // 2}", f"T{count - 1}"} <= set(charts[0].texts("b"))


def test_a_budget_shows_its_largest_lines_against_the_total():
    items = [{"code": f"C{n}", "amount": n * 1000} for n in range(1, 15)] + [{"amount": -20000.5}]
    rows = chart_rows(page_of({"items": items, "total": 100000}))
    assert [row.text for row in (*rows[:2], *rows[-3:])] == [
        "Line 15−20,000.5−20.0%",
        "C14 14,00014.0%",
        "3 other lines6,000.06.0%",
        "Sum of the lines84,999.585.0%",
        "Stated total100,000100.0%",
    ]
    assert (len(rows), rows[1].all("i")[0].percent("width")) == (15, 14)


def test_an_audit_is_counted_by_severity_and_status():
    pairs = [
        ("low", "Closed"),
        ("HIGH", "in progress"),
        ("high", "In-Progress"),
        ("High", None),
        ("odd", "open"),
    ]
    rows = chart_rows(page_of({"findings": [{"severity": a, "status": b} for a, b in pairs]}))
    assert [(row.texts("b")[0], row.texts("small")[0], row.texts("figure")[0]) for row in rows] == [
        ("HIGH", "2 in progress, 1 not given", "3"),
        ("low", "1 Closed", "1"),
        ("odd", "1 open", "1"),
    ]
    many = chart_rows(page_of({"findings": [{"severity": n, "status": n} for n in range(99)]}))
    assert sum(int(row.texts("figure")[0]) for row in many) == 99


odd = st.sampled_from(
    f"""null [] {{}} true "" "A" 0 -1 1e999999 1e-999999 {"9" * 38} {"9" * 50} "0001-01-01"
    "9999-12-31T23:59:59-23:00" "0001-01-01T00:00+23:00" "2027-01-01"
    ["A",{{"id":"A","type":"SF"}},{{}}]""".split()
)
KEYS = ["id", "start", "end", "depends_on", "amount", "severity", "status"]
odd_row = odd | st.tuples(*[odd] * len(KEYS)).map(
    lambda row: "{" + ",".join(f'"{k}": {v}' for k, v in zip(KEYS, row, strict=True)) + "}"
)


@settings(max_examples=150)
@given(st.lists(odd_row, max_size=4), odd)
def test_any_values_give_a_whole_page_with_bars_inside_their_tracks(rows, other):
    lists = "".join(f'"{key}": [{",".join(rows)}], ' for key in ("tasks", "items", "findings"))
    shown = page_of(
        f'{{{lists}"total": {other}, "data_date": {other}}}', heading("schedule") + ALWAYS_OK
    )
    assert all(0 <= bar.percent("width") <= 100 for bar in shown.all("i"))
    assert all(len(axis.all("span")) <= 9 for axis in shown.all("axis"))


def test_many_findings_are_folded_and_counted():
    shown = page_of([{}] * 1234, heading() + rule("required", scope="[]", fields=["a"]))
    assert (shown.texts("summary"), len(shown.all("li"))) == (["1,229 more"], 201)
    assert "Another 1,034" in shown.texts("li")[-1]


def test_the_headline_owns_up_to_warnings_and_waivers():
    for policy, headline in (
        (ALWAYS_OK, "Passes"),
        (rule("required", severity="warn", fields=["a"]), "Passes, with warnings"),
        (rule("required", fields=["a"]) + WAIVER, "Passes, with waivers"),
    ):
        shown = page_of({}, heading() + policy, "--as-of", "2026-01-02")
        assert (shown.texts("h1"), facts(shown)["As of"]) == ([headline], "2026-01-02")


def test_a_batch_lists_the_worst_first():
    names = [EXAMPLES / "schedule_good.json", EXAMPLES / "schedule_bad.json", "absent.json"]
    shown = page(*names, "--policy", "builtin:schedule")
    assert shown.texts("subject") == ["3 documents: 1 passed, 1 failed, 1 could not be checked"]
    assert [each.texts("badge")[0] for each in shown.all("document")] == ["error", "fail", "pass"]


def test_markup_stays_text():
    shown = page(*marked_up_arguments())
    assert (len(shown.all("chart")), facts(shown)["Subject"]) == (3, MARKUP)
    assert all(MARKUP in each.text for each in shown.all("chart"))


def test_a_trace_that_does_not_hold_shows_nothing_from_it():
    page(EXAMPLES / "schedule_good.json", "--policy", "builtin:schedule", "--trace", "t.jsonl")
    assert "Nothing vouched" in facts(replayed("t.jsonl"))["Replay"]
    assert (
        "expected policy;" in facts(replayed("t.jsonl", "--policy", "builtin:schedule"))["Replay"]
    )
    write("cut.jsonl", "".join(Path("t.jsonl").read_text().splitlines(keepends=True)[:-1]))
    for arguments, code in ((["cut.jsonl"], 1), (["t.jsonl", "--expect", "0"], 1), (["absent"], 2)):
        shown = replayed(*arguments, code=code)
        assert (shown.texts("h3"), shown.all("pass"), shown.all("chart")) == (
            ["Do not rely on it"],
            [],
            [],
        )


def steps(shown):
    return [
        [step.texts("badge")[0] for step in each.all("step")]
        for each in shown.all("article")
        if each.all("step")
    ]


def test_a_run_shows_its_attempts_denials_and_releases(world):
    gate(world, attempts=2)
    first = f"echo x > '../<b>'; {writing(BAD)}"
    world.works(f"if [ $VETBOX_ATTEMPT = 1 ]; then {first}; else {writing(GOOD)}; fi")
    [trace] = kept_traces(world)
    shown = replayed(trace)
    assert shown.texts("h1") == ["Passed and released"]
    assert steps(shown) == [["Ran", "Denied", "fail"], ["Ran", "pass"]]
    assert f"{world.project}/<b>" in shown.texts("code")
    assert facts(shown)["Released"].startswith("approved/out.json")
    assert [
        ("open" in each.attributes, each.texts("badge")[0]) for each in shown.all("document")
    ] == [(True, "pass"), (False, "fail")]


@pytest.mark.parametrize(
    ("line", "outputs", "headline", "story"),
    [
        (writing(BAD), {}, "Refused: nothing was released", ["Ran", "fail"]),
        ("exit 3", {}, "Could not be checked: nothing was released", ["Ran", "Ended"]),
        ("true", {"outputs": []}, "Ran with no outputs to check", ["Ran"]),
    ],
)
def test_a_run_that_released_nothing_says_so(world, line, outputs, headline, story):
    gate(world, **outputs)
    world.run(line, "--trace", "t.jsonl")
    shown = replayed(world.project / "t.jsonl")
    assert (shown.texts("h1"), steps(shown), "Released" in facts(shown)) == (
        [headline],
        [story],
        False,
    )


def test_a_gated_change_shows_its_verify_commands_and_why_the_agent_gave_up(world):
    world.configure(attempts=2, change={"verify": [{"name": "kept", "command": "test -e app.py"}]})
    world.host("git init -q && git add -A && git commit -qm Start")
    line = "if [ -e app.py ]; then rm app.py; else echo '<i>no way' > $VETBOX_GIVE_UP; fi"
    assert world.run(line, "--trace", "t.jsonl").code == 123
    shown = replayed(world.project / "t.jsonl")
    assert shown.texts("h1") == ["The agent gave up: nothing was released"]
    assert steps(shown) == [["Ran", "Verify", "Ended", "fail"], ["Ran", "Gave up"]]
    assert "kept on the change" in shown.text
    assert "The agent's reason: <i>no way" in shown.text
    [judged] = shown.all("document")
    assert "open" in judged.attributes
    assert judged.texts("removed") == ["1-print('app')"]


@pytest.mark.parametrize("forged", [MARKUP, None, 7, [MARKUP, {}], {}], ids=str)
def test_forged_records_of_a_run_stay_text(world, forged):
    world.run("echo x > ../x; exit 1", "--trace", "t.jsonl")
    records = read_trace(world.project / "t.jsonl")
    for record in records[1:-1]:
        record |= dict.fromkeys(
            set(record) - {"type", "outputs", "attempts", "prev", "hash"}, forged
        )
    assert steps(replayed(write_trace(records, rebuild_chain=True)))[0][:2] == ["Ran", "Denied"]


@needs_shared
def test_every_real_schedule_is_drawn_whole():
    for path in [*SHARED.glob("samples/xer/*"), *SHARED.glob("samples/mspdi/*")]:
        tasks = vetbox("convert", path).json["tasks"]
        dated = sum("start" in each or "end" in each for each in tasks)
        charts = page(path, "--policy", "builtin:schedule").all("gantt")
        assert (len(chart_rows(charts[-1])) if charts else 0) == dated, path


@needs_shared
def test_dcma_reads_as_a_scorecard():
    shown = page(SHARED / "samples/xer/airport-terminal.xer", "--policy", "builtin:dcma14")
    assert shown.texts("th") == [f"DCMA-{point:02}" for point in range(1, 15)]
