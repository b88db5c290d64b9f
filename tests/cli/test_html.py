"""The page as a whole, and that of a trace or a run. test_html_summary.py, test_html_findings.py
and test_html_charts.py test its parts, and test_browser.py how a browser shows it."""

import json
import re
from pathlib import Path

import pytest
from gated import BAD, GOOD, gate, kept_traces, writing
from hypothesis import given, settings
from hypothesis import strategies as st
from pages import (
    MARKUP,
    banner,
    cells,
    is_open,
    marked_up_arguments,
    page,
    page_of,
    read_page,
    terms,
)
from support import ALWAYS_OK, EXAMPLES, heading, rule, vetbox, write
from test_reports import each_example
from traces import read_trace, write_trace


def replayed(trace, *flags, code=0):
    result = vetbox("replay", trace, "--format", "html", *flags)
    assert result.code == code, result.err
    return read_page(result.out)


def facts(shown):
    return terms(shown, "facts")


def words_of(text):
    """Its letters, less those of dates, which the page writes its own way."""
    return re.sub(r"Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec|T(?=\d)|[\W\d]", "", text)


@each_example
def test_the_page_has_every_finding_and_replay_draws_it_again(path, policy):
    arguments = (path, "--policy", policy, "--as-of", "2026-12-01", "--trace", "t.jsonl")
    report = vetbox("validate", *arguments, "--json").json
    shown, again = page(*arguments), replayed("t.jsonl")
    assert banner(shown) == ("fail", "Verdict: fail", "Does not pass")
    assert shown.texts("subject") == [path.name]
    assert terms(shown, "hashes")["Trace hash"] == report["trace_hash"]
    wrong = [each for each in report["findings"] if not each["ok"]]
    assert len(shown.all("message")) == len(wrong)
    told = tuple(map(words_of, shown.texts("message")))
    assert all(told)
    for each in wrong:
        assert each.get("offenders") or words_of(each["message"]).endswith(told)
    assert facts(shown).items() < facts(again).items()
    assert [each.text for each in shown.children[3:] if not isinstance(each, str)] == [
        each.text for each in again.children[3:] if not isinstance(each, str)
    ]


def test_the_hashes_are_at_the_foot():
    shown = page(EXAMPLES / "budget_bad.json", "--policy", "builtin:budget", "--trace", "t.jsonl")
    *above, foot = (each for each in shown.children if not isinstance(each, str))
    assert list(terms(shown, "hashes")) == foot.texts("dt") == ["Trace hash", "Document SHA-256"]
    assert not [each for each in above if re.search("[0-9a-f]{64}", each.text)]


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


def test_a_batch_lists_the_worst_first():
    names = [EXAMPLES / "schedule_good.json", EXAMPLES / "schedule_bad.json", "absent.json"]
    shown = page(*names, "--policy", "builtin:schedule")
    assert shown.texts("subject") == ["3 documents: 1 passed, 1 failed, 1 could not be checked"]
    assert [each.texts("badge")[0] for each in shown.all("document")] == ["error", "fail", "pass"]


def test_markup_stays_text():
    shown = page(*marked_up_arguments())
    assert (len(shown.all("chart")), facts(shown)["Subject"]) == (3, MARKUP)
    assert MARKUP in shown.all("register")[0].text
    assert cells(shown.all("offenders")[0]) == [[MARKUP] * 3]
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
        assert (shown.texts("h2"), shown.all("pass"), shown.all("chart")) == (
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
    assert [(is_open(each), each.texts("badge")[0]) for each in shown.all("document")] == [
        (True, "pass"),
        (False, "fail"),
    ]
    assert [each.texts("b")[0] for each in shown.all("document")] == ["backend/out.json"] * 2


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
    assert is_open(judged)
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
