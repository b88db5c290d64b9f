"""--sheet and --column, in a trace and in its replay."""

import pytest
from sheets import as_workbook
from support import vetbox, write
from traces import read_trace, write_trace

HEADER = ["KG", "Leistung", "Vergabe", "Prognose"]
MARCH = [
    HEADER,
    [310, "Baugrube", 100, 120],
    [320, "Gründung", 200, 230],
    [None, "Summe", 300, 350],
]
APRIL = [*MARCH[:3], [None, "Summe", 300, 360]]


def traced(*flags):
    path = write("t.xlsx", as_workbook(March=MARCH, April=APRIL))
    return vetbox("validate", path, "--policy", "builtin:budget", "--trace", "t.jsonl", *flags)


@pytest.mark.parametrize(
    ("sheet", "columns", "code"),
    [
        ("March", ["amount=Prognose"], 0),
        ("April", ["amount=Prognose", "code=KG"], 1),
        ("April", ["amount=Vergabe"], 0),
        ("April", ["code=A", "amount=D"], 1),
    ],
)
def test_the_flags_are_recorded_and_the_trace_replays_without_them(sheet, columns, code):
    result = traced("--sheet", sheet, *(f"--column={each}" for each in columns))
    options = read_trace()[0]["options"]
    assert (result.code, options["sheet"], options["columns"]) == (code, sheet, columns)
    assert vetbox("replay", "t.jsonl", "--document", "t.xlsx").code == 0


def test_without_the_flags_the_sheet_is_not_read_and_the_trace_has_none():
    assert traced().code == 2
    assert not {"sheet", "columns"} & set(read_trace()[0]["options"])


@pytest.mark.parametrize("change", [{"sheet": "April"}, {"columns": ["amount=Ist"]}])
def test_replay_reads_the_table_as_the_trace_says(change):
    assert traced("--sheet", "March", "--column", "amount=Prognose").code == 0
    records = read_trace()
    assert vetbox("replay", write_trace(records, rebuild_chain=True)).code == 0
    records[0]["options"] |= change
    assert vetbox("replay", write_trace(records, rebuild_chain=True)).code == 1


def test_the_flags_apply_to_a_baseline_and_replay_with_it():
    earlier = write("earlier.xlsx", as_workbook(March=APRIL, April=MARCH))
    path = write("t.xlsx", as_workbook(March=MARCH, April=APRIL))
    policy = write(
        "p.toml",
        '[policy]\nname = "own"\nextends = "builtin:budget"\n'
        '[[rule]]\nid = "LAST"\nseverity = "fail"\ncheck = "expr"\n'
        'params.expr = "baseline.total == 360"\n',
    )
    flags = "--sheet", "March", "--column", "amount=Prognose", "--trace", "t.jsonl"
    assert vetbox("validate", path, "--policy", policy, "--baseline", earlier, *flags).code == 0
    assert vetbox("replay", "t.jsonl").code == 0
