"""CSV files and workbooks: their spellings, the [input] mapping, and what is refused."""

import csv
import json
import re
import shutil
import subprocess
import unicodedata
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl.utils.datetime import CALENDAR_MAC_1904
from sheets import (
    as_csv,
    as_workbook,
    extending,
    file_of,
    input_table,
    mapped,
    verdict_on,
    with_part_changed,
)
from support import ALWAYS_OK, EXAMPLES, SHARED, heading, needs_shared, vetbox, write

HEADER = ["Cost code", "Description", "Amount"]
LINES = [["0100", 'Béton, 12" slab', 18640.5], ["0200", "Credit", -900.23], ["0200", "Steel", 7380]]
BUDGET = [HEADER, *LINES, [None, "Total", 25120.28]]


def spelt(spell, rows=BUDGET):
    return [
        [spell(cell) if isinstance(cell, float | int) else cell for cell in row] for row in rows
    ]


def german(number):
    return f"{number:,.2f} €".translate(str.maketrans(",.", ".,"))


def accounting(number):
    return f" ${number:,.2f} " if number > 0 else f"(${-number:,.2f})"


def judged(contents, *flags):
    path = file_of(contents)
    report = vetbox("validate", path, "--policy", "builtin:budget", "--json", *flags)
    tree = vetbox("convert", path, "--policy", "builtin:budget", *flags).json
    return tree, [fault for fault in report.faults if fault[0] not in ["INPUT-002", "INPUT-004"]]


EXPECTED = (
    {
        "items": [{"code": c, "description": d, "amount": Decimal(str(a))} for c, d, a in LINES],
        "total": Decimal("25120.28"),
    },
    [
        ("BUD-003", "$"),
        ("BUD-005", "$"),
        ("AUD-BUD-001", "$.items[1]"),
        ("AUD-BUD-003", "$.items[0]"),
    ],
)
SPELLINGS = {
    "semicolons": as_csv(spelt(german), delimiter=";"),
    "tabs": as_csv(BUDGET, delimiter="\t"),
    "bars": as_csv(BUDGET, delimiter="|", lineterminator="\n"),
    "bare CR": as_csv(BUDGET, lineterminator="\r"),
    "doubled CR": as_csv(BUDGET, lineterminator="\r\r\n"),
    "all quoted": as_csv(BUDGET, quoting=csv.QUOTE_ALL),
    "byte-order mark": "\ufeff" + as_csv(BUDGET),
    "Excel's sep line": "sep=;\r\n" + as_csv(BUDGET, delimiter=";"),
    "no last line end": as_csv(BUDGET).strip(),
    "accounting": as_csv(spelt(accounting)),
    "French": as_csv(spelt(lambda n: german(n).replace(".", "\u202f")), delimiter=";"),
    "Swiss": as_csv(spelt(lambda n: f"CHF {n:,.2f}".replace(",", "'"))),
    "headings": as_csv([[" COST_CODE ", "description:", "Amount\n(USD)"], *BUDGET[1:]]),
    "title": as_csv([["Forecast, March"], [], ["Draft", "", ""], *BUDGET]),
    "empty rows": as_csv([each for row in BUDGET for each in [row, [], ["", "", ""]]]),
    "header again": as_csv([*BUDGET[:2], HEADER, *BUDGET[2:]]),
    "other columns": as_csv([["", *reversed(row), "note"] for row in BUDGET]),
    "section": as_csv([HEADER, ["", "Structure"], *BUDGET[1:]]),
    "total under code": as_csv([*BUDGET[:-1], ["GRAND TOTAL:", "", 25120.28]]),
    "bold total": as_csv([*BUDGET[:-1], ["", "**Total cost (USD)**", 25120.28]]),
    "unlabelled total": as_csv([*BUDGET[:-1], ["", "", 25120.28]]),
    "workbook": as_workbook(Forecast=BUDGET),
    "workbook with a cover": as_workbook(Cover=[["Forecast"]], Costs=[["March"], [], *BUDGET]),
    "workbook with another table": as_workbook(
        Costs=BUDGET, Rates=[["Currency", "Rate", "Source"], ["EUR", 1.1]]
    ),
    "workbook of text": as_workbook(Forecast=spelt(accounting)),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_a_table_gives_the_same_findings_however_it_is_saved(spelling):
    assert judged(SPELLINGS[spelling]) == EXPECTED


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
def test_so_does_a_workbook_that_libreoffice_calculated(tmp_path):
    source = write(
        "in.xlsx", as_workbook(Costs=[*BUDGET[:-1], [None, "Total", "=SUM(C2:C4)+0.01"]])
    )
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", "out", source]
    subprocess.run(command, check=True, capture_output=True)
    assert judged(Path("out/in.xlsx").read_bytes()) == EXPECTED


@pytest.mark.parametrize("encoding", ["windows-1252", "utf-16"])
def test_another_encoding_must_be_named(encoding):
    contents = as_csv(BUDGET).encode(encoding)
    assert f"--encoding {encoding}" in mapped(contents).err
    assert judged(contents, "--encoding", encoding) == EXPECTED
    assert mapped(contents, encoding=encoding).json["rows"][0]["Description"] == LINES[0][1]


def test_headings_match_in_any_case_and_unicode_form():
    text = unicodedata.normalize("NFD", "DÉSIGNATION,GRÖSSE\na,b\n")
    columns = {"name": {"header": "Désignation"}, "size": {"header": "Größe"}}
    assert mapped(text, columns=columns).json == {"rows": [{"name": "a", "size": "b"}]}


def test_with_no_mapping_every_cell_is_text_and_a_blank_one_is_absent():
    tree = vetbox("convert", write("t.csv", "\ncode;n\n007;1,5\n008;\n")).json
    assert tree == {"rows": [{"code": "007", "n": "1,5"}, {"code": "008"}]}


def column(kind, *cells, **more):
    text = as_csv([["name", "v"], *(["x", cell] for cell in cells)])
    result = mapped(text, columns={"name": {}, "v": {"type": kind}}, **more)
    return result.err if result.code else [row.get("v") for row in result.json["rows"]]


@pytest.mark.parametrize(
    ("cell", "number"),
    [
        ("($900.23)", "-900.23"),
        ("$ (3,420.00)", "-3420"),
        ("-£1,234,567", "-1234567"),
        ("1.234.567,89", "1234567.89"),
        ("12,34,567.5", "1234567.5"),
        ("1 234,5 zł", "1234.5"),
        ("900.23-", "-900.23"),
        ("\u221212.5", "-12.5"),
        (" -   ", "0"),
        ("$ -", "0"),
        ("7.5%", "7.5"),
        ("1.5E+06", "1500000"),
        (".5", "0.5"),
    ],
)
def test_numbers_as_people_write_them(cell, number):
    assert column("number", cell) == [Decimal(number)]


@pytest.mark.parametrize(
    "cell", ["5k", "100 CR", "TBD", "1,23,4", "(5", "-(5)", "1.2.3", "#REF!", "5 - 7"]
)
def test_what_is_no_number_names_its_cell(cell):
    assert f"t.csv:3:2: cell B3: '{cell}' is not a number" in column("number", "1", cell)


def test_the_decimal_mark_is_settled_for_the_file_and_never_guessed():
    assert "'-3.000' could be -3.000 or -3000" in column("number", "-3.000")
    assert 'decimal = ","' in column("number", "-3.000")
    assert column("number", "-3.000", decimal=",") == [-3000]
    assert column("number", "-3.000", "1,5") == [-3000, Decimal("1.5")]
    assert column("number", "-3.000", "1.5") == [-3, Decimal("1.5")]
    assert "no one reading fits" in column("number", "1,5", "1.5")
    assert "cell B2" in column("number", "1.5", decimal=",")


def test_two_currencies_are_not_added_up():
    assert "cell B3: '€5' is in another currency than '$5' in cell B2" in column(
        "number", "$5", "€5"
    )


@settings(max_examples=30)
@given(st.lists(st.decimals(-(10**12), 10**12, places=2), min_size=1, max_size=30))
def test_any_amounts_survive_each_format(amounts):
    for spell in [german, accounting, str]:
        assert column("number", *map(spell, amounts)) == amounts


@pytest.mark.parametrize(
    "cell",
    [
        *["2027-3-14", "2027/03/14", "20270314", "14/03/2027", "3/14/27", "14.3.2027", "14-Mar-27"],
        *["March 14, 2027", "14th March 2027", "Sun 3/14/27", "14. März 2027", "14-Mar-27 A"],
        "2027-03-14 00:00:00",
    ],
)
def test_dates_as_people_write_them(cell):
    assert column("date", cell) == ["2027-03-14"]


def test_the_order_of_day_and_month_is_settled_for_the_file_and_never_guessed():
    assert "'3/4/2027' could be 2027-04-03 or 2027-03-04" in column("date", "3/4/2027")
    assert column("date", "3/4/2027 5:30 PM", dates="mdy") == ["2027-03-04T17:30:00"]
    assert column("date", "3/4/2027", "13/4/2027", "-") == ["2027-04-03", "2027-04-13", None]
    assert "no one reading fits" in column("date", "13/4/2027", "4/13/2027")
    assert "is not a date" in column("date", "30/2/2027")


def test_lists_links_and_flags():
    assert column("list", "A; B,C") == [["A", "B", "C"]]
    assert column("boolean", "Yes", "n", "") == [True, False, None]
    links = [{"id": "7", "type": "SS", "lag_days": 2}, {"id": "A10", "type": "FF", "lag_hours": -4}]
    assert column("links", "7SS+2 days, A10: FF -4h, STAFF") == [[*links, "STAFF"]]
    assert "lag that is not in hours" in column("links", "7FS+50%")


def test_a_plain_schedule_needs_no_set_up():
    rows = [
        ["ID", "Task Name", "Start", "Finish", "Predecessors"],
        [1, "Slab", date(2027, 3, 1), date(2027, 3, 5)],
        [2, "Drains", date(2027, 3, 3), date(2027, 3, 9), "1SS+2d"],
        [3, "Frame", date(2027, 3, 8), date(2027, 3, 19), "1,2"],
    ]
    assert verdict_on(file_of(as_csv(rows)), "builtin:schedule") == (1, [("AUD-SCH-002", "C4")])
    workbook = file_of(as_workbook(Plan=rows))
    assert verdict_on(workbook, "builtin:schedule") == (1, [("AUD-SCH-002", "Plan!C4")])


def test_a_second_row_of_headings_is_no_line():
    rows = [
        ["task_code", "task_name", "start_date", "end_date", "pred_list"],
        ["Activity ID", "Activity Name", "(*)Start", "(*)Finish", "(*)Predecessors"],
        ["A1", "Slab", "01-Mar-27 A", "05-Mar-27"],
        ["A2", "Frame", "04-Mar-27*", "19-Mar-27", "A1"],
    ]
    assert verdict_on(file_of(as_csv(rows)), "builtin:schedule") == (1, [("AUD-SCH-002", "C4")])


def test_headings_may_stand_under_one_that_spans_them():
    rows = [
        ["A", "B", "C", "D", "E", "G", "H"],
        ["Item", "Description", "Scheduled value", "Work completed", None, "Completed", "Balance"],
        [None, None, None, "Previous", "This period"],
        [1, "Slab", 100, 30, 10, 40, 60],
    ]
    tree = vetbox("convert", file_of(as_workbook(G703=rows)), "--policy", "builtin:pay_application")
    assert [(line["previous"], line["this_period"]) for line in tree.json["items"]] == [(30, 10)]


def test_a_column_that_was_not_read_or_not_preferred_is_named():
    path = file_of("ID,Name,Start,Early start,End,Follows\n1,a,2027-03-01,,2027-03-02,7\n")
    notes = vetbox("convert", path, "--policy", "builtin:schedule").err
    assert "start was read from the column 'Start', not 'Early start'" in notes
    assert "for depends_on, crew_size, and these were not read: 'Early start', 'Follows'" in notes


def test_json_cannot_claim_the_leniency_of_a_sheet():
    tree = vetbox("convert", file_of(as_csv(BUDGET[:2])), "--policy", "builtin:budget").out
    claimed = write("d.json", json.loads(tree) | {"format": "csv", "source": "csv"})
    assert ("BUD-001", "$") in vetbox(
        "validate", claimed, "--policy", "builtin:budget", "--json"
    ).faults


def budget(*rows):
    return verdict_on(file_of(as_csv([HEADER, *rows])), "builtin:budget")


SLAB, FRAME = [1, "Slab", 55], [2, "Frame", 45]


def test_no_total_is_counted_twice():
    assert budget(SLAB, FRAME, [3, "Total station hire", 7], ["", "Total", 107]) == (0, [])
    assert budget(SLAB, ["", "Total", 55], FRAME, ["", "Total", 45], ["", "Total", 100]) == (0, [])
    assert budget(SLAB, FRAME, ["", "Sub-total", 99], ["", "Total", 100]) == (
        1,
        [("BUD-007", "C4")],
    )
    assert budget(SLAB, FRAME) == (0, [("INPUT-102", "A3")])
    assert ("INPUT-101", "C4") in budget(SLAB, FRAME, [3, "All works", 100])[1]
    one_label = file_of("Item,Cost\nSlab,55\nFrame,45\nTotal,100\n")
    assert verdict_on(one_label, "builtin:budget") == (0, [])


def test_a_reader_s_warning_can_be_waived():
    waiver = '[[waiver]]\nrule = "INPUT-102"\nreason = "r"\nowner = "o"\nexpires = 2027-01-01\n'
    policy = extending("budget", f'gate = "strict"\n{waiver}')
    path = file_of(as_csv([HEADER, SLAB, FRAME]))
    assert verdict_on(path, policy, "--as-of", "2027-01-01")[0] == 0
    assert verdict_on(path, policy, "--as-of", "2027-01-02")[0] == 1


DESIGNED = {
    "rows": "items",
    "skip_rows": "!has(self.amount)",
    "total_row": {"where": "!has(self.code)", "into": {"total": "amount"}},
    "root": {"currency": "EUR"},
    "columns": {
        "code": {"header": ["Code", "Cost code"]},
        "amount": {"type": "number"},
        "due": {"type": "date", "optional": True},
    },
}


def test_rows_that_are_left_out_are_named():
    rows = [["Title"], HEADER, [0, "Section"], SLAB, ["", "Remark"], FRAME, ["", "All", 100]]
    result = mapped(as_csv(rows), **DESIGNED)
    items = [{"code": "1", "amount": 55}, {"code": "2", "amount": 45}]
    assert result.json == {"items": items, "total": 100, "currency": "EUR"}
    assert result.err == (
        "note: no column was found for due, and these were not read: 'Description'\n"
        "note: left out of the list: row 1 (above the header); row 7 (the total); "
        "row 3 (skip_rows); row 5 (nothing in the mapped columns)\n"
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "the input is empty"),
        ("Code,Sum\n1,5\n", "t.csv:1:1: no header was found: the closest row, at A1, lacks amount"),
        ("Code,Amount,amount\n1,5,6\n", "could each be amount"),
        ("Code,Amount\n1,5\n", "no row is the total"),
        (
            "Code,Amount\n1,5\n,5\n,5\n",
            "t.csv:4:2: cell B4: this row and row 3 both look like the total",
        ),
        ("Code,Amount\n1,1,234.00\n,5\n", "t.csv:2:3: cell C2: this row has 3 fields where 2 are"),
        ('Code,Amount\n1,"5\n,5\n', "t.csv:2:2: the input is truncated"),
        ('Code,Amount\n"1"x,5\n,5\n', "t.csv:2:1: a quoted cell"),
        ('Code,Amount\n1,"5\n" "\n,5\n', "t.csv:3:2: a quoted cell, in the row that starts on"),
        ('Code,Amount\n1,"5\n\0"\n,5\n', "t.csv:3:1: this is not text"),
        ("Code,Amount,Note\n1,5,x\n,5", "t.csv:3:2: the input is truncated"),
        ("Code,Amount\n" + "," * 16384 + "x\n", "limit of 16384 columns"),
    ],
    ids=lambda each: each[:40],
)
def test_a_table_that_cannot_be_trusted_is_refused(text, cause):
    result = mapped(text, **DESIGNED)
    assert (result.code, cause in result.err) == (2, True), result.err


@pytest.mark.parametrize("separator", ",\t")
@pytest.mark.parametrize(
    ("written", "read"),
    [
        ('12" pipe', '12" pipe'),
        ('  "a, ""b"""  ', 'a, "b"'),
        ('"a\r\n\r\nb"', "a\r\n\r\nb"),
        ('""""', '"'),
    ],
)
def test_a_quote_is_a_mark_only_at_the_start_of_a_field(written, read, separator):
    text = f"Name|Note|Unit\nx|{written}|m\n".replace("|", separator)
    assert mapped(text.encode()).json["rows"] == [{"Name": "x", "Note": read, "Unit": "m"}]


def test_columns_go_by_number_where_there_is_no_header():
    columns = 'code = { column = 1 }\ndescription = { column = "B" }\namount = { column = 3 }'
    policy = extending("budget", f"[input.columns]\n{columns}")
    assert verdict_on(file_of(as_csv([SLAB, FRAME, ["", "", 100]])), policy) == (0, [])


def test_explain_shows_the_mapping_with_what_it_inherits():
    policy = extending("budget", '[input]\nskip_rows = "true"\ncolumns.amount.header = "Prognose"')
    shown = vetbox("explain", policy).out
    assert '  input.skip_rows = "true"\n' in shown
    assert '    amount = {"header":"Prognose","type":"number"}\n' in shown


def test_a_heading_that_a_child_names_must_be_there():
    policy = extending("budget", '[input.columns]\nbaseline = { header = "Agreed" }')
    assert "lacks baseline" in vetbox("convert", file_of(as_csv(BUDGET)), "--policy", policy).err
    policy = extending("schedule", "[input.columns]\ncrew_size = false")
    text = "ID,Name,Start,End,Crew size\n1,Slab,2027-03-01,2027-03-05,two\n"
    assert verdict_on(file_of(text), policy) == (0, [])


@pytest.mark.parametrize(
    ("wrong", "cause"),
    [
        ({"colums": {}}, "did you mean 'columns'"),
        ({"columns": {"a": {"type": "numbr"}}}, "columns.a: unknown type 'numbr'"),
        ({"columns": {"a": {"header": "A", "column": 1}}}, "not both"),
        ({"columns": {"a": {"column": 0}}}, "a number from 1"),
        ({"columns": {"a": {"header": []}}}, "empty list"),
        ({"columns": {"a": "A"}}, "must be a table"),
        ({"decimal": "comma"}, "unknown decimal"),
        ({"encoding": "ansi-ish"}, "unknown encoding"),
        ({"separator": ";;"}, "one character"),
        ({"skip_rows": "has(amount"}, "skip_rows"),
        ({"total_row": {"into": {}}}, "where is missing"),
        ({"total_row": {"where": "true", "into": {"total": "sum"}}}, "has no key 'sum'"),
    ],
)
def test_a_wrong_mapping_is_refused_at_load(wrong, cause):
    result = vetbox("explain", write("p.toml", heading() + input_table(**wrong) + ALWAYS_OK))
    assert result.err.startswith("error: p.toml:6:")
    assert cause in result.err


def cells(*row, needed=(), **options):
    result = mapped(as_workbook(S=[list("abcde"[: len(row)]), row], **options), needed=needed)
    return result.err if result.code else list(result.json["rows"][0].values())


def test_a_workbook_s_cells_follow_their_formats():
    when = [date(2027, 3, 14), datetime(2027, 3, 14, 17, 30)]
    assert (
        cells(*when)
        == cells(*when, epoch=CALENDAR_MAC_1904)
        == ["2027-03-14", "2027-03-14T17:30:00"]
    )
    formats = {"B2": "0.0%", "C2": "0000", "D2": '#,##0 "days"'}
    shown = [Decimal("0.3"), Decimal("7.5"), "0042", 9, True]
    assert cells(0.1 + 0.2, 0.075, 42, 9, True, formats=formats) == shown


def test_a_formula_that_cannot_be_computed_and_an_error_value_are_refused():
    assert cells(1, "=A2*2") == [1, 2]
    assert "cell S!B2: the formula '=BESSELJ(A2,2)' has no stored value" in cells(
        1, "=BESSELJ(A2,2)", needed=["b"]
    )
    assert "cell S!A2: it holds the error #DIV/0!" in cells("#DIV/0!", needed=["a"])


def test_a_hidden_row_counts():
    def hide(sheet):
        return sheet.replace(b'<row r="3"', b'<row hidden="1" r="3"')

    assert judged(with_part_changed(SPELLINGS["workbook"], "sheet1.xml", hide)) == EXPECTED


def test_root_fields_come_from_beside_their_labels():
    cover = [["1. Contract sum", "$", 900], ["Date", date(2027, 3, 14)]]
    workbook = as_workbook(Cover=cover, Lines=[["Job: Shed"], ["a"], ["x"]])
    labels = {
        "job": {},
        "date": {"type": "date"},
        "sum": {"label": "Contract sum", "type": "number"},
    }
    tree = mapped(workbook, columns={"a": {}}, labels=labels, root={"job": "?"}).json
    assert tree == {"rows": [{"a": "x"}], "job": "Shed", "date": "2027-03-14", "sum": 900}
    assert "labelled 'client'" in mapped(workbook, columns={"a": {}}, labels={"client": {}}).err


def test_of_two_sheets_that_fit_one_must_be_named():
    workbook = as_workbook(March=[["a"], [1]], April=[["a"], [2]])
    assert "'March' and 'April' could each be the table" in mapped(workbook).err
    assert mapped(workbook, sheet="april").json == {"rows": [{"a": 2}]}
    assert "did you mean 'April'" in mapped(workbook, sheet="Apirl").err


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda book: book[: len(book) // 2], "truncated"),
        (
            lambda book: with_part_changed(book, "sheet1.xml", lambda xml: xml[:-90]),
            "sheet 'Forecast'",
        ),
        (
            lambda book: with_part_changed(
                book, "sheet1.xml", lambda xml: xml.replace(b">7380<", b">x<")
            ),
            "cell C4",
        ),
        (
            lambda book: with_part_changed(book, "sheet1.xml", lambda xml: xml + b" " * (40 << 20)),
            "more than the limit",
        ),
        (lambda book: b"\xd0\xcf\x11\xe0" + bytes(len(book)), "old .xls"),
    ],
)
def test_a_damaged_workbook_or_a_bomb_is_refused(damage, cause):
    result = vetbox("convert", write("t.xlsx", damage(SPELLINGS["workbook"])))
    assert (result.code, cause in result.err) == (2, True), result.err


def test_a_trace_holds_the_workbook_itself():
    path = file_of(SPELLINGS["workbook"])
    assert vetbox("validate", path, "--policy", "builtin:budget", "--trace", "t.jsonl").code == 1
    assert vetbox("replay", "t.jsonl", "--document", path).code == 0


@pytest.mark.parametrize("spelling", SPELLINGS)
@pytest.mark.whole_command
def test_a_drafted_policy_reads_its_table_and_checks_the_total(spelling):
    path = file_of(SPELLINGS[spelling])
    drafted = vetbox("init", "--from", path)
    assert drafted.out == "wrote policy.toml\n"
    assert re.fullmatch("the source fails 3 of the draft's checks.*\n", drafted.err)
    report = vetbox("validate", path, "--policy", "policy.toml").out
    assert re.search(r"BUD-003 .*25[,.]120[.,]28, but .*25[,.]120[.,]27", report)


@pytest.mark.whole_command
def test_a_draft_overwrites_nothing_and_says_what_it_could_not_settle():
    path = write("t.csv", "Größe,in,,Größe,2027,名前\na,b,c,d,3.000,e\n")
    write("policy.toml", "mine")
    assert vetbox("init", "--from", path).code == 2
    assert Path("policy.toml").read_text() == "mine"
    drafted = vetbox("init", "--from", path, "--output", "-")
    assert "still to settle: cell E2: '3.000' could be" in drafted.err
    policy = write("p.toml", drafted.out.replace("# decimal", "decimal"))
    [row] = vetbox("convert", path, "--policy", policy).json["rows"]
    assert list(row.values()) == ["a", "b", "c", "d", 3000, "e"]
    assert (
        "only a CSV file or a workbook"
        in vetbox("init", "--from", EXAMPLES / "schedule_good.xer").err
    )


@needs_shared
def test_the_public_csv_suite():
    cases = sorted((SHARED / "suites/csv/csvs").glob("*.csv"))
    assert cases
    for case in cases:
        rows = json.loads((case.parents[1] / f"json/{case.stem}.json").read_text())
        expected = [{key: text for key, text in row.items() if text} for row in rows]
        assert vetbox("convert", case).json["rows"] == expected, case
