"""builtin:workbook: for each rule, workbooks with its fault, and sound ones that look much alike."""

import io
import re
from datetime import date

import openpyxl
import pytest
from sheets import as_csv, extending, file_of, under, verdict_on, with_part_changed
from support import EXAMPLES, vetbox


def bill(*, hidden=(), stored=None, other=None, **changes):
    """Six lines in rows 2 to 7 and their total in D8, with some cells changed. `stored` gives some
    formulas a stored value, and `other` has the cells of a second sheet."""
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.title = "S"
    sheet.append(["Item", "Qty", "Rate", "Amount"])
    for row in range(2, 8):
        sheet.append([f"Line {row}", row, 10 + row, f"=B{row}*C{row}"])
    sheet.append(["Total", None, None, "=SUM(D2:D7)"])
    for each, cells in [(sheet, changes), (book.create_sheet("T"), other or {})]:
        for ref, held in cells.items():
            each[ref] = held
    for row in hidden:
        sheet.row_dimensions[row].hidden = True
    saved = io.BytesIO()
    book.save(saved)

    def store(xml):
        for ref, value in (stored or {}).items():
            pattern = rf'(<c r="{ref}"[^>]*><f>[^<]*</f>)<v ?(/>|></v>)'
            xml, count = re.subn(pattern.encode(), rf"\1<v>{value}</v>".encode(), xml)
            assert count == 1
        return xml

    return with_part_changed(saved.getvalue(), "sheet1.xml", store)


def down(column, rows, formula):
    return {f"{column}{row}": formula.format(row=row, above=row - 1) for row in rows}


def across(row, columns, formula):
    return {f"{column}{row}": formula.format(column=column) for column in columns}


LINES = range(2, 8)
SECTIONS = {"A5": "Subtotal", "B5": None, "C5": None, "D5": "=SUM(D2:D4)"}
BALANCES = {"E2": "=D2"} | down("E", range(3, 8), "=E{above}+D{row}")
TOTALS = {"D9": "=D8*0.1", "D10": "=D8+D9", "D12": "=D10+D11"}
MONTHS = {f"{column}{row}": 3 * row + ord(column) for column in "FGHIJ" for row in (2, 3)}
MARGINS = MONTHS | across(4, "FGHIJ", "={column}2-{column}3")

# Each has the changes, then the places that are reported, and words from the first message.
FAULTY = {
    "WBK-001": {
        "a typed error": ({"F2": "#N/A"}, "S!F2", "holds the error #N/A"),
        "a division by a blank": ({"F2": "=D2/E2"}, "S!F2", "=D2/E2 gives the error #DIV/0!"),
        "a deleted cell": ({"F2": "=#REF!*2"}, "S!F2", "#REF!"),
        "an error that spreads": ({"C3": "tbc"}, "S!D3 S!D8", "#VALUE!"),
        "on another sheet": ({"other": {"A1": "=Missing"}}, "T!A1", "#NAME?"),
    },
    "WBK-002": {
        "a total in its own range": ({"D8": "=SUM(D2:D8)"}, "S!D8", "needs its own result"),
        "with a stored value": ({"F2": "=F2+1", "stored": {"F2": 5}}, "S!F2", "its own result"),
        "through a sheet": ({"F2": "=T!A1", "other": {"A1": "=S!F2"}}, "T!A1", "its own result"),
    },
    "WBK-003": {
        "an unknown function": ({"F2": "=FACT(B2)", "G2": "=F2*2"}, "S!F2", "function FACT"),
        "no formula": ({"F2": "=B2*"}, "S!F2", "cannot be read"),
        "a link": ({"F2": "=[1]Rates!A1"}, "S!F2", "another workbook"),
    },
    "WBK-004": {
        "the last line": ({"D8": "=SUM(D2:D6)"}, "S!D8", "leaves out D7"),
        "the first line": ({"D8": "=SUM(D3:D7)"}, "S!D8", "leaves out D2"),
        "beyond a gap": ({"D8": None, "D9": 50, "D10": "=SUM(D2:D7)"}, "S!D10", "D9"),
        "in SUBTOTAL": ({"D8": "=SUBTOTAL(9,D2:D6)"}, "S!D8", "holds 119"),
        "from a summary": ({"D8": None, "other": {"A1": "=SUM(S!D2:D6)"}}, "T!A1", "S!D7"),
        "in a row": (MONTHS | {"K2": "=SUM(F2:I2)"}, "S!K2", "leaves out J2"),
    },
    "WBK-005": {
        "a sum over a subtotal": (SECTIONS, "S!D8", "adds the subtotal in D5"),
        "SUBTOTAL over a SUM": (SECTIONS | {"D8": "=SUBTOTAL(9,D2:D7)"}, "S!D8", "D5"),
        "added one by one": (SECTIONS | {"D8": "=D2+D5+D6+D7"}, "S!D8", "such as D2"),
        "a later line": (SECTIONS | {"D8": "=D3+D5+D6+D7"}, "S!D8", "such as D3"),
    },
    "WBK-006": {
        "in the middle": ({"D4": 60}, "S!D4", "60 is typed among the formulas above or below it"),
        "two together": ({"D4": 60, "D5": 70}, "S!D4 S!D5", "would be =B4*C4"),
        "the first line": ({"D2": 25}, "S!D2", "would be =B2*C2"),
        "the last line": ({"D7": 120}, "S!D7", "would be =B7*C7"),
        "in a row": (MARGINS | {"H3": "=G3", "H4": 9}, "S!H4", "would be =H2-H3"),
    },
    "WBK-007": {
        "another operator": ({"D4": "=B4+C4"}, "S!D4", "=B4+C4 differs"),
        "the wrong row": ({"D4": "=B4*C3"}, "S!D4", "would be =B4*C4"),
        "a factor in the last line": ({"D7": "=B7*C7*1.1"}, "S!D7", "would be =B7*C7"),
        "the wrong row in the last line": ({"D7": "=B7*C6"}, "S!D7", "would be =B7*C7"),
        "the line above": ({"D4": "=D3"}, "S!D4", "would be =B4*C4"),
        "in a running total": (BALANCES | {"E5": "=E4*1.15"}, "S!E5", "would be =E4+D5"),
        "in a row": (MARGINS | {"H4": "=H2+H3"}, "S!H4", "the formulas beside it"),
    },
    "WBK-008": {
        "digits": ({"B8": "=SUM(B2:B7)", "B4": "4"}, "S!B4", "the sum in B8 leaves it out"),
        "with a comma": ({"B8": "=SUM(B2:B7)", "B4": "1,250"}, "S!B4", "is text"),
        "in two sums": ({"B8": "=SUM(B2:B7)", "F2": "=SUM(B:B)/2", "B4": "4"}, "S!B4", "is text"),
    },
    "WBK-009": {
        "a line": ({"hidden": [4]}, "S!D8", "adds D4, whose row is hidden and holds 56"),
        "in SUBTOTAL": ({"hidden": [4, 5], "D8": "=SUBTOTAL(9,D2:D7)"}, "S!D8", "adds D4"),
    },
    "WBK-010": {
        "a link": ({"F2": "=[1]Rates!A1", "stored": {"F2": 5}}, "S!F2", "another workbook"),
        "a path": ({"F2": "='C:\\[r.xlsx]R'!A1", "stored": {"F2": 5}}, "S!F2", "another workbook"),
        "in a branch that is not taken": ({"F2": "=IF(B2,1,[1]R!A1)"}, "S!F2", "another workbook"),
    },
    "WBK-011": {
        "chance": ({"F2": "=RAND()", "stored": {"F2": 0.5}}, "S!F2", "chance, through RAND"),
        "a column of them": (
            down("F", LINES, "=FACT(B{row})") | {"stored": {f"F{row}": 1 for row in LINES}},
            "S!F2",
            "(and 5 more in its column)",
        ),
    },
}

SOUND = {
    "WBK-001": {
        "an error that is caught": {"F2": "=IFERROR(D2/E2,0)"},
        "text about an error": {"F2": "#REF! was mended", "F3": "#1"},
    },
    "WBK-002": {
        "a running total": BALANCES,
        "only its own place": {"F2": "=ROW(F2)+COLUMNS(A2:F2)"},
        "a formula that needs later ones": {"F1": "=F3+G3", "F3": "=G3", "G3": "=D8"},
    },
    "WBK-003": {"an unknown function that is not reached": {"F2": "=IF(B2,1,FACT(3))"}},
    "WBK-004": {
        "the bill as it is": {},
        "a year as the heading": {"D1": 2027},
        "a date above": {"D1": date(2027, 3, 1)},
        "a blank row in the range": {"D8": None, "D9": "=SUM(D2:D8)"},
        "a line that is added apart": {"D8": "=SUM(D2:D6)+D7"},
        "a zero that is left out": {"B7": 0, "D8": "=SUM(D2:D6)"},
        "two sections": SECTIONS | {"D8": "=SUM(D6:D7)", "D9": "=D5+D8"},
        "two parts in a summary": {"other": {"A1": "=SUM(S!D2:D4)", "A2": "=SUM(S!D5:D7)"}},
        "a sum to date": down("E", LINES, "=SUM(D$2:D{row})"),
    },
    "WBK-005": {
        "SUBTOTAL over SUBTOTAL": SECTIONS
        | {"D5": "=SUBTOTAL(9,D2:D4)", "D8": "=SUBTOTAL(9,D2:D7)"},
        "a subtotal and other lines": SECTIONS | {"D8": "=SUM(D5:D7)"},
        "half of everything": SECTIONS | {"D8": "=SUM(D6:D7)", "D9": "=SUM(D2:D8)/2"},
        "totals of rows": MONTHS | down("K", (2, 3), "=SUM(F{row}:J{row})") | {"K4": "=SUM(K2:K3)"},
    },
    "WBK-006": {
        "an opening balance": {"E2": 500} | down("E", range(3, 8), "=E{above}-D{row}"),
        "a lump sum in the last line": {"B7": None, "C7": None, "D7": 900},
        "a fee between two totals": TOTALS | {"D11": 250},
        "a column of inputs": down("E", LINES, "=D{row}*2")
        | down("G", LINES, "=F{row}*2")
        | {f"F{row}": row for row in LINES},
    },
    "WBK-007": {
        "spaces and case": {"D4": "=b4 * c4"},
        "VAT on the total": {"A9": "VAT", "D9": "=D8*0.15", "D10": "=D8+D9"},
        "VAT under the lines": {"A8": "VAT", "D8": "=SUM(D2:D7)*0.15"},
        "VAT under sums of rows": down("F", range(2, 9), "=D{row}+E{row}")
        | {"D9": "=D8*0.15", "F9": "=F8*0.15"},
        "VAT between two totals": TOTALS | {"D11": "=D10*0.15"},
        "VAT between two runs": {"A5": "VAT", "B5": None, "C5": None, "D5": "=D4*0.15"},
        "VAT with its rate in the row": {
            "A5": "VAT",
            "B5": None,
            "C5": 0.15,
            "D5": "=SUM(D2:D4)*C5",
        },
        "rows that take turns": down("E", (2, 4, 6), "=D{row}*2")
        | down("E", (3, 5, 7), "=D{row}*3"),
    },
    "WBK-008": {
        "a word in the range": {"B8": "=SUM(B1:B7)", "F2": "nil", "F3": 4, "F4": "=SUM(F2:F3)"},
        "text that no sum reads": {"B4": "4", "A4": "1.20"},
    },
    "WBK-009": {
        "a SUBTOTAL that leaves it out": {"hidden": [4], "D8": "=SUBTOTAL(109,D2:D7)"},
        "a row of nothing": {"hidden": [4], "B4": 0},
        "a row that feeds nothing": {"hidden": [10], "D10": 5},
        "a total that is hidden too": {"hidden": range(2, 9)},
    },
    "WBK-010": {
        "another sheet": {"other": {"A1": "=S!D8"}},
        "brackets in text": {"F2": '="[1]Rates!A1"'},
    },
    "WBK-011": {"a stored value that agrees": {"stored": {"D2": 24}}},
}


def cases(table):
    return [(rule_id, name) for rule_id, named in table.items() for name in named]


@pytest.mark.parametrize(("rule_id", "name"), cases(FAULTY))
def test_a_fault_is_reported_by_its_rule_alone(rule_id, name):
    changes, places, words = FAULTY[rule_id][name]
    result = under("workbook", bill(**changes), "validate", "--json")
    faults = [each for each in result.findings if not each["ok"] and each["severity"] != "info"]
    assert [(each["rule_id"], each["place"]) for each in faults] == [
        (rule_id, place) for place in places.split()
    ]
    assert words in faults[0]["message"]
    assert result.code == (rule_id <= "WBK-003")


@pytest.mark.parametrize(("rule_id", "name"), cases(SOUND))
def test_a_sound_neighbour_of_a_fault_is_not_reported(rule_id, name):
    assert verdict_on(file_of(bill(**SOUND[rule_id][name])), "builtin:workbook") == (0, [])


def test_every_rule_has_both_kinds_of_case():
    explained = vetbox("explain", "builtin:workbook").out
    assert set(re.findall(r"WBK-\d+", explained)) == set(FAULTY) == set(SOUND)


def test_a_waiver_accepts_only_the_cell_that_it_names():
    waiver = """
        [[waiver]]
        rule = "WBK-006"
        where = "self.sheet == 'S' && self.ref == 'D4'"
        reason = "An agreed price"
        owner = "Ada"
        expires = 2027-12-31
    """
    line = file_of(bill(D4=60, D5=70)), "--policy", extending("workbook", waiver)
    result = vetbox("validate", *line, "--as-of", "2027-03-01")
    assert re.findall(r"^WARN .*(S!\w+)\)$", result.out, re.MULTILINE) == ["S!D5"]


def test_the_example_has_the_faults_that_the_manual_shows():
    assert verdict_on(EXAMPLES / "tender.xlsx", "builtin:workbook") == (
        1,
        [
            ("INPUT-201", "Bill!F5"),
            ("INPUT-201", "Bill!F10"),
            ("WBK-004", "Bill!F10"),
            ("WBK-006", "Bill!F7"),
        ],
    )


def test_a_csv_file_is_refused():
    result = under("workbook", as_csv([["a"], [1]]), "validate")
    assert (result.code, "only an .xlsx file" in result.err) == (2, True)


@pytest.mark.parametrize(
    ("stored", "formula", "there", "should"),
    [
        (79930, "=80770", "79,930", "80,770"),
        (-1234567.5, "=-1234567.504", "-1,234,567.50", "-1,234,567.504"),
        (0.25, "=1/3", "0.25", "0.333333333333333"),
        (1, "=1E+300", "1", "1E+300"),
    ],
)
def test_a_number_has_separators_and_every_digit(stored, formula, there, should):
    said = under("workbook", bill(F2=formula, stored={"F2": stored}), "validate").out
    assert f"the stored value is {there}, but {formula} gives {should};" in said


@pytest.mark.parametrize(("typed", "words"), [(22000, "22,000"), (date(2027, 3, 8), "8 Mar 2027")])
def test_a_typed_value_is_shown_as_people_write_it(typed, words):
    assert f" {words} is typed among" in under("workbook", bill(D4=typed), "validate").out
