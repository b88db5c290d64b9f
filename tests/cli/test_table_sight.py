"""What is judged is what a reader sees: hidden sheets, columns and rows, masks and merged cells."""

import pytest
from caps import capped
from sheets import as_workbook, extending, file_of, mapped, under, with_replaced
from support import vetbox

HEADER = ["Code", "Description", "Amount"]
RIGHT = [HEADER, ["1", "Slab", 60], ["2", "Frame", 40], [None, "Total", 100]]
WRONG = [*RIGHT[:-1], [None, "Total", 90]]
UNKNOWN = [["Code", "Description", "Outlay"], *WRONG[1:]]
STATES = ["hidden", "veryHidden"]


def with_columns(book, attributes):
    return with_replaced(book, "<sheetData>", f"<cols><col {attributes}/></cols><sheetData>")


def with_merges(book, *ranges):
    merges = "".join(f'<mergeCell ref="{each}"/>' for each in ranges)
    return with_replaced(book, "</sheetData>", f"</sheetData><mergeCells>{merges}</mergeCells>")


def amounts(result):
    assert result.code == 0, result.err
    return [item.get("amount") for item in result.json["items"]]


@pytest.mark.parametrize("state", STATES)
def test_a_hidden_sheet_is_not_the_table(state):
    result = under("budget", as_workbook(Shown=UNKNOWN, Old=RIGHT, states={"Old": state}))
    assert (result.code, "The hidden sheet 'Old' was passed over" in result.err) == (2, True)
    result = under("budget", as_workbook(Old=RIGHT, Shown=WRONG, states={"Old": state}))
    assert (result.json["total"], "sheet 'Old' (hidden)" in result.err) == (90, True)
    result = under("budget", as_workbook(Shown=[], Old=RIGHT, states={"Old": state}))
    assert (result.code, "The hidden sheet 'Old' was passed over" in result.err) == (2, True)


def test_a_hidden_sheet_is_read_if_it_alone_has_the_name():
    book = as_workbook(Costs=[["a"], [1]], Old=[["a"], [2]], states={"Old": "hidden"})
    assert mapped(book, sheet="old").json == {"rows": [{"a": 2}]}
    book = as_workbook(Costs=[["b"], [1]], Costs_=[["a"], [2]], states={"Costs_": "hidden"})
    assert "'Costs_' was passed over" in mapped(book, sheet="Costs", columns={"a": {}}).err


@pytest.mark.whole_command
def test_a_draft_passes_over_what_is_hidden():
    book = as_workbook(Shown=UNKNOWN, Old=RIGHT * 3, states={"Old": "hidden"})
    path = file_of(with_columns(book, 'min="1" max="1" hidden="1"'))
    draft = vetbox("init", "--from", path, "--output", "-").out
    assert 'sheet = "Shown"' in draft
    assert "passed over: 'Old'" in draft
    assert '"Code"' not in draft
    assert 'sheet = "Old"' in vetbox("init", "--from", path, "--output", "-", "--sheet", "Old").out


def due(book, **rule):
    return mapped(book, columns={"a": {}}, labels={"due": {"type": "number", **rule}})


def test_a_labelled_value_comes_from_a_sheet_in_sight():
    sheets = {"Old": [["Due", 1]], "Lines": [["a"], ["x"]], "states": {"Old": "hidden"}}
    result = due(as_workbook(**sheets, Cover=[["Due", 2]]))
    assert (result.json["due"], "hidden value for due was passed over" in result.err) == (2, True)
    assert "cell Old!B1: the only value that is labelled 'due'" in due(as_workbook(**sheets)).err
    assert "due" not in due(as_workbook(**sheets), optional=True).json


@pytest.mark.parametrize(
    ("conceal", "seen"),
    [
        (lambda book: book, 1),
        (lambda book: with_columns(book, 'min="2" max="2" hidden="1"'), 2),
        (lambda book: with_merges(book, "A1:B1"), 2),
        (lambda book: with_replaced(book, '<row r="1"', '<row hidden="true" r="1"'), 3),
    ],
)
def test_a_labelled_value_is_the_one_in_sight(conceal, seen):
    book = as_workbook(S=[["Due", 1, 2], ["Due", None, 3], ["a"], ["x"]])
    assert due(conceal(book)).json["due"] == seen


def beside(title):
    rows = [[*HEADER, title], ["1", "Slab", 60, 70], [None, "Total", 60, 75]]
    return as_workbook(S=rows)


@pytest.mark.parametrize("how", ['hidden="1"', 'hidden="true"', 'width="0"', 'width="0.1"'])
@pytest.mark.parametrize("title", ["Amount", "Forecast", "Cost (EUR)"])
def test_a_column_in_sight_comes_before_a_hidden_one(how, title):
    result = under("budget", with_columns(beside(title), f'min="3" max="3" {how}'))
    assert (amounts(result), "not the hidden 'Amount'" in result.err) == ([70], True)


def test_a_hidden_column_does_not_stand_in_for_figures_in_sight():
    book = with_columns(beside("Outlay"), 'min="3" max="3" hidden="1"')
    assert "cell S!C1: 'Amount' heads a hidden column" in under("budget", book).err
    policy = extending("budget", '[input.columns]\namount = { column = "C" }')
    assert amounts(vetbox("convert", file_of(book), "--policy", policy)) == [60]


def test_other_hidden_columns_and_rows_are_read_with_a_note():
    book = with_columns(beside("Outlay"), 'min="3" max="16384" hidden="1"')
    result = under("budget", with_replaced(book, '<row r="2"', '<row ht="0" r="2"'))
    assert amounts(result) == [60]
    assert "hidden, but read like any other: row 2; column C" in result.err


def formatted(amount, code, address="C2"):
    return under("budget", as_workbook(S=[HEADER, ["1", "Slab", amount]], formats={address: code}))


@pytest.mark.parametrize(
    ("amount", "code"),
    [
        (5, ";;;"),
        (5, ";;"),
        (5, '""'),
        (5, '"1,200"'),
        (-5, "0;;0"),
        (5, "[Red];0"),
        ("5", "0;0;0;"),
    ],
)
def test_a_format_that_masks_the_value_is_refused(amount, code):
    assert f"cell S!C2: it holds '{amount}', which its number format" in formatted(amount, code).err


@pytest.mark.parametrize(
    ("amount", "code"),
    [
        (0, ";;;"),
        (5, "0;;"),
        (-5, "0;-0;;@"),
        (-5, '_("$"* #,##0_);_("$"* \\(#,##0\\);_("$"* "-"_);_(@_)'),
        (5, '[=0]"";General'),
        (5, '"a;b" 0'),
        (5, "0.0_%"),
        (5, "@"),
    ],
)
def test_a_format_that_shows_the_value_is_read(amount, code):
    assert amounts(formatted(amount, code)) == [amount]


def test_masked_text_matters_only_where_it_is_read():
    assert "cell S!B2: it holds 'Slab'" in formatted(5, ";;;", "B2").err
    assert amounts(
        under("budget", as_workbook(S=[*RIGHT, [*[None] * 3, 7]], formats={"D5": ";;;"}))
    )


@pytest.mark.parametrize(
    ("merged", "covered"), [("C2:C3", "C3"), ("B3:C3", "C3"), ("C3:C2", "C3"), ("B2:B3", "B3")]
)
def test_a_value_under_a_merged_range_is_refused(merged, covered):
    result = under("budget", with_merges(as_workbook(S=RIGHT), merged))
    assert f"cell S!{covered}: it holds" in result.err
    assert "which a merged range covers" in result.err


def test_a_label_may_be_repeated_under_its_merged_range_but_no_number():
    book = as_workbook(S=[HEADER, ["1", "Slab", 50], ["2", "Slab", 50], ["Total", None, 100]])
    assert amounts(under("budget", with_merges(book, "B2:B3", "A4:B4", "E1:F9"))) == [50, 50]
    assert "merged range covers" in under("budget", with_merges(book, "C2:C3")).err


def test_overlapping_merged_ranges_take_little_time():
    book = with_merges(as_workbook(S=[["a"]] * 20000), *["A1:B20000"] * 100000)
    result = capped("convert", file_of(book), seconds=5, megabytes=300)
    assert "merged ranges are past the limit" in result.err


@pytest.mark.parametrize(
    ("old", "new", "part", "cause"),
    [
        ('<c r="C3"', '<c r="C2"', "sheet1.xml", "another row holds the cell 'C2'"),
        ('<c r="C3"', '<c r="B3"', "sheet1.xml", "out of order"),
        ('<row r="3"', '<row r="2"', "sheet1.xml", "out of order"),
        ("<v>40</v>", "<v>40</v><v>45</v>", "sheet1.xml", "two values in the cell 'C3'"),
        ('Id="rId2"', 'Id="rId1"', "workbook.xml.rels", "two parts have the id 'rId1'"),
    ],
)
def test_what_stands_twice_is_refused(old, new, part, cause):
    assert cause in under("budget", with_replaced(as_workbook(S=RIGHT), old, new, part)).err
