"""Spreadsheets and exports, from Python."""

import pytest
from sheets import as_workbook
from support import EXAMPLES, ROOT, write
from traces import read_trace
from vetbox import load_policy, replay, run_file, run_text


@pytest.mark.parametrize(
    ("path", "policy", "rule", "line"),
    [
        (EXAMPLES / "schedule_bad.xer", "schedule", "AUD-SCH-002", 15),
        (EXAMPLES / "estimate_bad.csv", "estimate", "EST-002", 5),
        (ROOT / "tests/traces/inputs/budget.xlsx", "budget", "BUD-007", 5),
        (ROOT / "tests/traces/inputs/plan.xml", "schedule", "AUD-SCH-002", 7),
    ],
)
def test_a_file_is_judged_and_its_trace_replays(path, policy, rule, line):
    report = run_file(path, load_policy(f"builtin:{policy}"))
    assert report.verdict == "fail"
    assert (rule, line) in [(each.rule_id, each.line) for each in report.findings if not each.ok]
    report.write_trace("t.jsonl")
    assert replay("t.jsonl", document=path).ok


def test_the_format_and_the_encoding_can_be_named():
    text = (EXAMPLES / "budget_good.csv").read_text()
    path, budget = write("export.txt", text.encode("utf-16")), load_policy("builtin:budget")
    assert run_file(path, budget).verdict == "error"
    assert run_file(path, budget, format="csv", encoding="utf-16").verdict == "pass"


LINES = [["Leistung", "Vergabe", "Prognose"], ["Baugrube", 100, 120], ["Rohbau", 200, 230]]


@pytest.mark.parametrize(
    ("sheet", "amount", "verdict"),
    [("March", "Prognose", "pass"), ("April", "Prognose", "fail"), ("April", "B", "pass")],
)
def test_the_sheet_and_the_columns_can_be_named(sheet, amount, verdict):
    book = as_workbook(March=[*LINES, ["Summe", 300, 350]], April=[*LINES, ["Summe", 300, 360]])
    path, budget = write("t.xlsx", book), load_policy("builtin:budget")
    named = {"sheet": sheet, "columns": {"amount": amount}}
    assert run_file(path, budget).verdict == "error"
    assert run_text(book, budget, format="xlsx", **named).verdict == verdict
    report = run_file(path, budget, **named)
    assert report.verdict == verdict
    report.write_trace("t.jsonl")
    options = read_trace()[0]["options"]
    assert (options["sheet"], options["columns"]) == (sheet, [f"amount={amount}"])
    assert replay("t.jsonl", document=path).ok
