"""The packs on workbooks that are laid out as people lay them out, with formulas left uncomputed."""

import io

import openpyxl
import pytest
from sheets import as_csv, as_workbook, extending, file_of, under, verdict_on
from support import vetbox, write

AS_OF = "--as-of", "2027-03-15"


def saved(book, changes, name="t.xlsx"):
    """`changes` gives cells other contents, by references such as G702!E4."""
    for reference, contents in changes.items():
        sheet, address = reference.split("!")
        book[sheet][address] = contents
    stream = io.BytesIO()
    book.save(stream)
    return write(name, stream.getvalue())


def opened(**sheets):
    return openpyxl.load_workbook(io.BytesIO(as_workbook(**sheets)))


def show_as_percent(sheet, cells):
    for row in sheet[cells]:
        for cell in row:
            cell.number_format = "0%"


def judged(pack, path, *flags):
    return verdict_on(path, f"builtin:{pack}", *AS_OF, *flags)


def messages(pack, path, *flags):
    result = vetbox("validate", path, "--policy", f"builtin:{pack}", "--json", *AS_OF, *flags)
    return {each["rule_id"]: each["message"] for each in result.findings if not each["ok"]}


# Each line has its scheduled value, previous work, this period's work and stored material.
MARCH = [
    ("General conditions", 24000, 4000, 4000, 0),
    ("Concrete", 86500, 30000, 21255, 0),
    ("Structural steel", 120000, 0, 18000, 12310),
    ("Roofing", 45500, 0, 0, 0),
]
APRIL = [
    ("General conditions", 24000, 8000, 4000, 0),
    ("Concrete", 86500, 51255, 20000, 0),
    ("Structural steel", 120000, 18000, 40000, 12310),
    ("Roofing", 45500, 0, 5000, 0),
]


def g703_rows(lines):
    rows = [
        ["CONTINUATION SHEET", None, None, None, None, None, "APPLICATION NO:", 3],
        [],
        ["A", "B", "C", "D", "E", "F", "G", None, "H", "I"],
        ["ITEM\nNO.", "DESCRIPTION OF WORK", "SCHEDULED\nVALUE", "WORK COMPLETED", None,
         "MATERIALS\nPRESENTLY\nSTORED\n(NOT IN D OR E)",
         "TOTAL\nCOMPLETED\nAND STORED\nTO DATE\n(D + E + F)", "%\n(G ÷ C)",
         "BALANCE\nTO FINISH\n(C - G)", "RETAINAGE\n(IF VARIABLE\nRATE)"],
        [None, None, None, "FROM PREVIOUS\nAPPLICATION\n(D + E)", "THIS PERIOD"],
    ]  # fmt: skip
    for n, line in enumerate(lines, 6):
        rows.append([n - 5, *line, f"=D{n}+E{n}+F{n}", f"=G{n}/C{n}", f"=C{n}-G{n}"])
    sums = [f"=SUM({column}6:{column}9)" for column in "CDEFG"]
    return [*rows, [None, "GRAND TOTAL", *sums, "=G10/C10", "=SUM(I6:I9)"]]


def g702_rows(certified):
    def line(label, figure, beside=None):
        return [label, None, None, "$", figure, None, beside]

    return [
        ["APPLICATION AND CERTIFICATE FOR PAYMENT"],
        ["TO OWNER:", "Alder Lane School", None, None, None, None, "APPLICATION NO:", 3],
        [],
        line("1. ORIGINAL CONTRACT SUM", 270000, "CONTRACTOR:"),
        line("2. NET CHANGE BY CHANGE ORDERS", 6000, "By:"),
        line("3. CONTRACT SUM TO DATE (Line 1 ± 2)", "=E4+E5", "State of:"),
        line("4. TOTAL COMPLETED & STORED TO DATE (Column G on G703)", "=G703!G10"),
        ["5. RETAINAGE:"],
        ["a.", 10, "% of Completed Work", "$", "=B9/100*(G703!D10+G703!E10)"],
        [None, "(Column D + E on G703)"],
        ["b.", 5, "% of Stored Material", "$", "=B11/100*G703!F10"],
        [None, "(Column F on G703)"],
        line("Total Retainage (Lines 5a + 5b or Total in Column I of G703)", "=E9+E11"),
        line("6. TOTAL EARNED LESS RETAINAGE", "=E7-E13", "ARCHITECT'S CERTIFICATE FOR PAYMENT"),
        line("7. LESS PREVIOUS CERTIFICATES FOR PAYMENT", certified, "AMOUNT CERTIFIED"),
        line("8. CURRENT PAYMENT DUE", "=E14-E15"),
        line("9. BALANCE TO FINISH, INCLUDING RETAINAGE", "=E6-E14"),
        [],
        ["CHANGE ORDER SUMMARY", None, None, "ADDITIONS", "DEDUCTIONS", None, "ARCHITECT:"],
        ["Total changes approved in previous months by Owner", None, None, 5500, 1000, None, "By:"],
        ["Total approved this Month", None, None, 1500, None, None, "Date:"],
        ["TOTALS", None, None, "=D20+D21", "=E20+E21"],
        ["NET CHANGES by Change Order", None, None, "=D22-E22", None, None, "Not negotiable."],
    ]


def application(changes=None, lines=MARCH, certified=30600, name="t.xlsx"):
    book = opened(G702=g702_rows(certified), G703=g703_rows(lines))
    for cells in ["G3:H3", "D4:E4", *(f"{column}4:{column}5" for column in "ABCFGHIJ")]:
        book["G703"].merge_cells(cells)
    for row in [4, 5, 6, 7, 13, 14, 15, 16, 17, 19, 20, 21, 22, 23]:
        book["G702"].merge_cells(f"A{row}:C{row}")
    show_as_percent(book["G703"], "H6:H10")
    return saved(book, changes or {}, name)


def in_column(column, contents):
    """The same for each line of the G703, with its row in place of #."""
    return {f"G703!{column}{n}": contents.replace("#", str(n)) for n in range(6, 10)}


TO_THE_DOLLAR = {
    "G702!E9": "=ROUND(B9/100*(G703!D10+G703!E10),0)",
    "G702!E11": "=ROUND(B11/100*G703!F10,0)",
}
RETAINAGE_IN_COLUMN = {"G703!J10": "=SUM(J6:J9)", "G702!E13": "=G703!J10"}
NO_RATES = dict.fromkeys(["G702!B9", "G702!E9", "G702!B11", "G702!E11"])
VARIABLE = RETAINAGE_IN_COLUMN | NO_RATES | in_column("J", "=G#*0.1") | {"G703!J6": 0}
NO_SUMMARY = {f"G702!{column}{row}": None for column in "DE" for row in range(20, 24)}
FORMS = {
    "as printed": {},
    "to the dollar": TO_THE_DOLLAR,
    "rates in the labels": {
        "G702!B9": None,
        "G702!C9": "10% of Completed Work",
        "G702!E9": 7725.5,
        "G702!B11": None,
        "G702!C11": "5 % of Stored Material",
        "G702!E11": 615.5,
    },
    "retainage on each line": RETAINAGE_IN_COLUMN | in_column("J", "=(D#+E#)*0.1+F#*0.05"),
    "variable retainage": VARIABLE,
    "whole percentages": in_column("H", "=ROUND(G#/C#,2)"),
    "a blank summary of changes": NO_SUMMARY,
    "no change orders": NO_SUMMARY | {"G702!E4": 276000, "G702!E5": None},
    "negative deductions": {"G702!E20": -1000, "G702!D23": "=D22+E22"},
    "only a deduction this month": {"G702!D20": 7500, "G702!D21": None, "G702!E21": 500},
}


@pytest.mark.parametrize("changes", FORMS.values(), ids=FORMS)
def test_a_sound_application_passes(changes):
    assert judged("pay_application", application(changes)) == (0, [])


@pytest.mark.parametrize(
    ("cell", "wrong", "rule"),
    [
        ("G702!E6", 277000, "PAY-006"),
        ("G702!E7", 89665, "PAY-011"),
        ("G702!E9", 7700, "PAY-2-008"),
        ("G702!E11", 600, "PAY-2-009"),
        ("G702!E13", 8000, "PAY-2-010"),
        ("G702!E14", 89565, "PAY-008"),
        ("G702!E16", 50625, "PAY-009"),
        ("G702!E17", 186435, "PAY-010"),
        ("G703!G7", 52255, "PAY-002"),
        ("G703!H7", 0.62, "PAY-2-005"),
        ("G703!I7", 35254, "PAY-004"),
        ("G703!C10", 276001, "PAY-011"),
        ("G703!D10", 43000, "PAY-2-001"),
        ("G703!E10", 43225, "PAY-2-002"),
        ("G703!F10", 12130, "PAY-2-003"),
        ("G703!G10", 89556, "PAY-011"),
        ("G703!H10", 0.35, "PAY-2-006"),
        ("G703!I10", 186453, "PAY-2-004"),
        ("G703!J10", 8431, "PAY-011"),
    ],
)
def test_a_wrong_figure_in_an_application_fails_at_its_cell(cell, wrong, rule):
    code, faults = judged("pay_application", application({cell: wrong}))
    assert (code, dict(faults)[rule]) == (1, cell)


@pytest.mark.parametrize(
    ("cell", "wrong", "rule"),
    [
        ("G702!E4", 271000, "PAY-007"),
        ("G702!E5", 7000, "PAY-007"),
        ("G702!B9", None, "PAY-005"),
        ("G703!E7", 60000, "PAY-003"),
        ("G703!C10", 1, "PAY-2-006"),
    ],
)
def test_a_wrong_entry_shows_in_a_figure_that_follows_from_it(cell, wrong, rule):
    code, faults = judged("pay_application", application({cell: wrong}))
    assert (code, rule in dict(faults)) == (1, True)


def test_a_wrong_total_is_told_what_it_should_be():
    first = "the total scheduled value is 267,000.00, and must be 276,000.00"
    assert messages("pay_application", application({"G703!C10": 267000}))["PAY-011"] == first
    both = messages("pay_application", application({"G703!C10": 267000, "G703!J10": 8431}))
    assert first in both["PAY-011"]
    assert "the total retainage is 8,431.00, and must be 8,341.00" in both["PAY-011"]


def test_rounding_to_the_dollar_excuses_no_whole_dollar():
    code, faults = judged("pay_application", application(TO_THE_DOLLAR | {"G702!E9": 7724}))
    assert (code, dict(faults)["PAY-2-008"]) == (1, "G702!E9")


def test_variable_retainage_must_reach_the_cover():
    code, faults = judged("pay_application", application(VARIABLE | {"G702!E13": 8000}))
    assert (code, "PAY-008" in dict(faults)) == (1, True)


@pytest.mark.parametrize(
    ("changes", "rules"),
    [
        ({"G702!D23": 7000}, ["PAY-2-017"]),
        ({"G702!D20": 6500}, ["PAY-2-017", "PAY-2-018", "PAY-2-019"]),
        ({"G702!D21": None, "G702!E21": 1500}, ["PAY-2-017", "PAY-2-018", "PAY-2-019"]),
        ({"G702!D20": 6500, "G702!D22": 7000}, ["PAY-2-018"]),
        ({"G702!E22": 100, "G702!D23": 6000}, ["PAY-2-019"]),
    ],
)
def test_the_summary_of_change_orders_must_give_line_2(changes, rules):
    code, faults = judged("pay_application", application(changes))
    assert (code, [rule for rule, _ in faults]) == (1, rules)


@pytest.mark.parametrize("line_2", ["2. Net changes by change order", "Net change by Change Order"])
def test_line_2_is_told_from_the_summary_however_it_is_worded(line_2):
    path = application({"G702!A5": line_2, "G702!D23": 7000})
    assert judged("pay_application", path) == (1, [("PAY-2-017", "G702!D23")])


@pytest.mark.parametrize(
    ("changes", "certified", "warns"),
    [
        ({}, 20600, True),
        ({}, 0, True),
        ({}, 35000, False),
        ({}, 45000, True),
        (VARIABLE, 27000, False),
        (VARIABLE, 20600, True),
    ],
)
def test_line_7_is_held_against_column_d(changes, certified, warns):
    path = application(changes, certified=certified)
    assert judged("pay_application", path) == (0, [("PAY-2-020", "G702!E15")] * warns)


def test_a_negative_amount_due_warns():
    code, faults = judged("pay_application", application(certified=90000))
    assert (code, dict(faults)["PAY-2-011"]) == (0, "G702!E16")


@pytest.mark.parametrize(
    ("changes", "code", "rules"),
    [
        ({}, 0, []),
        ({"G702!E15": 30600}, 1, ["PAY-2-012"]),
        ({"G703!D7": 41255, "G703!E7": 30000}, 1, ["PAY-2-013", "PAY-2-014"]),
        ({"G703!D6": 9000, "G703!D7": 50255}, 1, ["PAY-2-013", "PAY-2-013"]),
        ({"G703!D8": 30310}, 1, ["PAY-2-013", "PAY-2-014"]),
        ({"G703!B7": "Cast-in-place concrete"}, 0, []),
        ({"G702!E4": 280000, "G703!C9": 55500}, 1, ["PAY-2-015", "PAY-2-016"]),
        ({"G703!C6": 34000, "G703!C9": 35500}, 0, ["PAY-2-016", "PAY-2-016"]),
    ],
)
def test_last_month_must_carry_over(changes, code, rules):
    march = application(name="march.xlsx")
    april = application(changes, APRIL, certified=81224)
    found, faults = judged("pay_application", april, "--baseline", march)
    assert (found, [rule for rule, _ in faults]) == (code, rules)


def cover_below(*more):
    cover = [
        ("Original contract sum", 270000),
        ("Net change by change orders", 6000),
        ("Contract sum to date", 276000),
        ("Retainage rate", "10%"),
        ("Total completed and stored to date", 89565),
        ("Total retainage", 8956.5),
        ("Total earned less retainage", 80608.5),
        ("Less previous certificates for payment", 30600),
        ("Current payment due", 50008.5),
        ("Balance to finish, including retainage", 195391.5),
    ]
    book = opened(G703=[*g703_rows(MARCH), [], *([None, *each] for each in [*cover, *more])])
    show_as_percent(book["G703"], "H6:H10")
    return book


def test_the_cover_may_stand_below_the_table():
    assert judged("pay_application", saved(cover_below(), {})) == (0, [])
    wrong = saved(cover_below(), {"G703!C20": 50080.5})
    assert judged("pay_application", wrong) == (1, [("PAY-009", "G703!C20")])


def test_it_may_stand_to_the_left_of_the_figures_too():
    book = cover_below()
    book["G703"].move_range("B12:C21", cols=-1)
    assert judged("pay_application", saved(book, {})) == (0, [])


@pytest.mark.parametrize("more", [("Landscaping", 9000), ("Current payment due", 60000)])
def test_other_figures_below_the_table_still_draw_a_warning(more):
    found = messages("pay_application", saved(cover_below(more), {}))
    assert found["INPUT-108"].endswith("were not checked: 22")


def test_so_does_a_second_figure_beside_a_label():
    found = messages("pay_application", saved(cover_below(), {"G703!E20": 700}))
    assert found["INPUT-108"].endswith("were not checked: 20")


BILLING = [
    ["Item", "Description", "Contract Amount", "Billed to Date", "Remaining"],
    [1, "Concrete", 86500, 51255, 35245],
    [2, "Roofing", 45500, 5000, 40500],
    [None, "Total", 132000, 56255, 75745],
]


@pytest.mark.whole_command
@pytest.mark.parametrize(
    ("rows", "balance"), [(g703_rows(MARCH), "I7"), (BILLING, "E2")], ids=["G703", "billing"]
)
def test_lines_with_no_cover_are_told_how_to_be_checked_alone(rows, balance):
    path = saved(opened(Lines=rows), {})
    assert "vetbox init --from FILE" in messages("pay_application", path)["PAY-006"]
    assert vetbox("init", "--from", path).code == 0
    assert verdict_on(path, "policy.toml")[0] == 0
    code, faults = verdict_on(saved(opened(Lines=rows), {f"Lines!{balance}": 1}), "policy.toml")
    assert (code, "PAY-004" in dict(faults)) == (1, True)


def test_billing_that_is_not_split_by_period_is_told_so_once():
    result = under("pay_application", as_workbook(Lines=BILLING), "validate", "--json")
    found = [each.get("status") for each in result.findings if each["rule_id"] == "PAY-002"]
    assert found == ["not_assessed"]


def estimate(changes):
    book = opened(
        Summary=[
            ["Alder Lane School: estimate summary"],
            [],
            ["Division", "Amount"],
            ["Concrete", "=Detail!F6"],
            ["Masonry", "=Detail!F10"],
            ["Overhead", "=Detail!F12"],
            ["Profit", "=Detail!F13"],
            ["Contingency", "=Detail!F14"],
            ["Total", "=Detail!F15"],
        ],
        Detail=[
            ["Alder Lane School"],
            ["Code", "Description", "Qty", "Unit", "Unit Cost", "Total"],
            [None, "Concrete"],
            ["03-100", "Footings", 42, "CY", 385.5, "=C4*E4"],
            ["03-200", "Slab on grade", 5200, "SF", 7.25, "=C5*E5"],
            [None, "Subtotal Concrete", None, None, None, "=SUM(F4:F5)"],
            [None, "Masonry"],
            ["04-100", "Block walls", 3100, "SF", 14.8, "=C8*E8"],
            ["04-200", "Lintels", 18, "EA", 210, "=C9*E9"],
            [None, "Subtotal Masonry", None, None, None, "=SUM(F8:F9)"],
            [None, "Subtotal direct cost", None, None, None, "=F6+F10"],
            [None, "Overhead", None, None, 0.1, "=ROUND(F11*E12,2)"],
            [None, "Profit (5%)", None, None, None, "=ROUND((F11+F12)*0.05,2)"],
            [None, "Contingency", None, None, 0.03, "=ROUND(F11*E14,2)"],
            [None, "Grand total", None, None, None, "=SUM(F11:F14)"],
        ],
    )
    show_as_percent(book["Detail"], "E12:E14")
    return saved(book, changes)


@pytest.mark.parametrize(
    ("changes", "faults"),
    [
        ({}, []),
        ({"Detail!F12": "=ROUND(F11*E12,0)"}, []),
        ({"Detail!F12": 11355.1}, [("EST-2-001", "Detail!F12")]),
        ({"Detail!F13": 6695.31}, [("EST-2-001", "Detail!F13")]),
        ({"Detail!F14": 3016.53}, [("EST-007", "Detail!F14")]),
        ({"Detail!F15": 122000}, [("EST-006", "Detail!F15"), ("EST-2-003", "Summary!B9")]),
        ({"Summary!B5": 45880}, [("EST-2-003", "Summary!B5")]),
        ({"Summary!B7": 5177.55}, [("EST-2-003", "Summary!B7")]),
        ({"Summary!B9": 122000}, [("EST-2-003", "Summary!B9")]),
    ],
)
def test_markups_and_the_summary_of_an_estimate_are_checked(changes, faults):
    assert judged("estimate", estimate(changes)) == (int(bool(faults)), faults)


def test_a_summary_that_is_wrong_is_told_what_it_should_be():
    assert (
        messages("estimate", estimate({"Summary!B5": 45880}))["EST-2-003"]
        == "the summary has 45,880.00 for Masonry, but the lines add up to 49,660.00"
    )


@pytest.mark.parametrize("rate", ["Unit $", "$/Unit", "Unit £", "€ per unit"])
def test_a_rate_may_be_headed_by_its_currency(rate):
    rows = [["Description", "Takeoff Qty", "Unit", rate, "Total $"], ["Sand", 2, "t", 10, 20]]
    assert under("estimate", as_workbook(Takeoff=rows)).json["items"] == [
        {"description": "Sand", "quantity": 2, "unit": "t", "rate": 10, "amount": 20}
    ]


def earned_value(changes):
    def derived(n):
        return [f"=E{n}/C{n}", f"=E{n}-F{n}", f"=E{n}-D{n}", f"=ROUND(E{n}/F{n},2)",
                f"=ROUND(E{n}/D{n},2)", f"=C{n}-E{n}", f"=F{n}+L{n}", f"=C{n}-M{n}"]  # fmt: skip

    rows = [
        ["Cost performance report, February"],
        ["WBS", "Description", "Budget (BAC)", "Planned Value (PV)", "Earned Value (EV)",
         "Actual Cost (AC)", "% Complete", "CV", "SV", "CPI", "SPI", "ETC", "EAC", "VAC"],
        ["1.1", "Groundworks", 55000, 55000, 49500, 57200, *derived(3)],
        ["1.2", "Frame", 47000, 35000, 28200, 27000, *derived(4)],
        ["1.3", "Envelope", 54000, 9000, 5000, 4100, *derived(5)],
        [None, "Total", *(f"=SUM({column}3:{column}5)" for column in "CDEF"), *derived(6)],
    ]  # fmt: skip
    book = opened(EVM=rows)
    show_as_percent(book["EVM"], "G3:G6")
    return saved(book, changes)


@pytest.mark.parametrize(
    "changes", [{}, {"EVM!G5": 0.09}, {"EVM!M6": "=C6/(E6/F6)", "EVM!L6": "=M6-F6"}]
)
def test_a_sound_report_of_earned_value_passes(changes):
    assert judged("earned_value", earned_value(changes)) == (0, [])


@pytest.mark.parametrize(
    ("cell", "wrong", "rule"),
    [
        ("C6", 165000, "EVM-013"),
        ("D6", 90000, "EVM-013"),
        ("E6", 87200, "EVM-013"),
        ("F6", 83800, "EVM-013"),
        ("G6", "=AVERAGE(G3:G4)", "EVM-2-011"),
        ("H6", 5600, "EVM-2-001"),
        ("I6", 16300, "EVM-2-002"),
        ("J6", "=AVERAGE(J3:J5)", "EVM-014"),
        ("K6", "=AVERAGE(K3:K5)", "EVM-014"),
        ("M6", 156000, "EVM-2-003"),
        ("M6", 156000, "EVM-2-007"),
        ("N6", 5600, "EVM-2-004"),
        ("G4", 0.75, "EVM-2-010"),
    ],
)
def test_a_wrong_figure_of_earned_value_is_caught(cell, wrong, rule):
    code, faults = judged("earned_value", earned_value({f"EVM!{cell}": wrong}))
    assert (code, dict(faults)[rule]) == (1, f"EVM!{cell}")


def test_a_total_forecast_that_agrees_only_with_itself_is_caught():
    assert judged("earned_value", earned_value({"EVM!L6": 70000})) == (1, [("EVM-2-007", "EVM!M6")])


@pytest.mark.parametrize(
    ("headings", "cells", "rules"),
    [
        (["Planned % Complete"], ["50%"], []),
        (["Planned % Complete", "Actual % Complete"], ["50%", "40%"], []),
        (["Planned % Complete", "Actual % Complete"], ["40%", "50%"], ["EVM-2-010", "EVM-2-012"]),
        (["Percent complete"], [0.4], []),
        (["% Spent"], ["45%"], []),
    ],
)
def test_each_percentage_is_held_against_its_own_value(headings, cells, rules):
    rows = [["Task", "BAC", "PV", "EV", "AC", *headings], ["Frame", 1000, 500, 400, 450, *cells]]
    _, faults = judged("earned_value", file_of(as_csv(rows)))
    assert [rule for rule, _ in faults if rule.startswith("EVM")] == rules


FORM_300A = {
    "Establishment name": "Fabrication shop",
    "Annual average number of employees": 85,
    "Total hours worked by all employees last year": 178500,
    "Total number of deaths (G)": 0,
    "Total number of cases with days away from work (H)": 2,
    "Total number of cases with job transfer or restriction (I)": 1,
    "Total number of other recordable cases (J)": 3,
    "Total number of days away from work (K)": 41,
    "Total number of days of job transfer or restriction (L)": 12,
    "(1) Injuries": 5,
    "(2) Skin disorders": 0,
    "(3) Respiratory conditions": 1,
    "(4) Poisonings": 0,
    "(5) Hearing loss": 0,
    "(6) All other illnesses": 0,
}
SHORT_HEADINGS = [
    "Site", "Avg number of employees", "Total hours", "Deaths", "Cases with Days Away",
    "Cases with Transfer/Restriction", "Other Recordable", "Days Away",
    "Days of Transfer/Restriction", "Injuries", "Skin", "Respiratory", "Poisoning", "Hearing",
    "Other Illnesses",
]  # fmt: skip


@pytest.mark.parametrize("headings", [list(FORM_300A), SHORT_HEADINGS], ids=["form", "short"])
@pytest.mark.parametrize(
    ("away", "restricted", "rules"),
    [
        (41, 12, []),
        (41, None, ["OSH-001"]),
        (41, 0, ["OSH-2-002"]),
        (360, 180, []),
        (361, 12, ["OSH-2-001"]),
        (360, 181, ["OSH-2-001"]),
    ],
)
def test_box_l_and_the_cap_of_180_days(headings, away, restricted, rules):
    book = opened(Log=[["Summary of work-related injuries"], headings, list(FORM_300A.values())])
    code, faults = judged("osha_300a", saved(book, {"Log!H3": away, "Log!I3": restricted}))
    assert (code, [rule for rule, _ in faults]) == (int(bool(rules)), rules)


def audit(severity, action, hazard="Hazard Observed"):
    rows = [
        ["Site:", "Alder Lane"],
        [],
        ["Location", hazard, "Severity", "Corrective Action", "Status"],
        ["Mezzanine", "No edge protection", severity, action, "Open"],
        ["Welfare cabin", "Trailing leads", "Minor", None, "Open"],
    ]
    return as_workbook(Audit=rows)


@pytest.mark.parametrize("severity", ["Major", "CATASTROPHIC", "Serious", "Very High", "High"])
def test_a_grave_finding_needs_an_action_on_any_usual_scale(severity):
    assert judged("safety_audit", file_of(audit(severity, "Fit a rail"))) == (0, [])
    code, faults = judged("safety_audit", file_of(audit(severity, None)))
    assert (code, list(dict(faults))) == (1, ["AUD-SAF-001"])


@pytest.mark.parametrize("action", ["TBC", "t.b.d.", "N/A", "-", "To be confirmed", "[Action]"])
def test_a_placeholder_is_no_action_for_a_grave_finding(action):
    assert judged("safety_audit", file_of(audit("Moderate", action))) == (0, [])
    assert judged("safety_audit", file_of(audit("Major", action))) == (
        1,
        [("AUD-SAF-001", "Audit!D4")],
    )


@pytest.mark.parametrize("hazard", ["Hazard Observed", "What was seen"])
def test_a_location_is_no_description(hazard):
    findings = under("safety_audit", audit("Major", "Fit a rail", hazard)).json["findings"]
    assert [each["description"] for each in findings] == ["No edge protection", "Trailing leads"]


def register(*ratings, changes=None):
    """Each rating has a likelihood, a severity and a risk."""
    rows = [["Ref", "Hazard", "Likelihood", "Severity", "Risk Rating", "Action", "Controls",
             "Owner", "Date Raised", "Due Date", "Status"]]  # fmt: skip
    rest = ["Fit a rail", "Guard", "Foreman", "2027-03-12", "2027-03-18", "Open"]
    rows += [[f"R{n}", "Open edge", *rating, *rest] for n, rating in enumerate(ratings, 1)]
    return saved(opened(Risks=rows), changes or {})


BANDS = ["Low", "Medium", "High"]
THREE_BY_THREE = [["Low", "Low", "Medium"], ["Low", "Medium", "High"], ["Medium", "High", "High"]]


@pytest.mark.parametrize("risks", [THREE_BY_THREE, [[1, 2, 3], [2, 4, 6], [3, 6, 9]]])
def test_a_register_may_have_three_bands(risks):
    cells = [(BANDS[row], BANDS[n], risks[row][n]) for row in range(3) for n in range(3)]
    assert judged("corrective_actions", register(*cells)) == (0, [])


@pytest.mark.parametrize(
    "ratings",
    [
        [("High", "High", "Medium")],
        [("High", "Medium", "Low")],
        [("High", "High", 6)],
        [("Low", "Medium", "Low"), ("Very high", "Low", "High")],
    ],
)
def test_three_bands_excuse_no_understated_risk(ratings):
    code, faults = judged("corrective_actions", register(*ratings))
    assert (code, [rule for rule, _ in faults]) == (1, ["CAR-004"])


def test_a_matrix_of_ones_own_is_the_only_one():
    own = extending("corrective_actions", f"[vars]\nmatrix = {[['high'] * 5] * 5}\n")
    assert verdict_on(register(("Low", "Medium", "High")), own, *AS_OF) == (0, [])
    assert verdict_on(register(("Low", "Medium", "Low")), own, *AS_OF)[0] == 1


@pytest.mark.parametrize(
    ("cell", "contents", "rule"),
    [
        ("F2", "To follow", "CAR-2-003"),
        ("H2", "TBC by the site manager", "CAR-006"),
        ("I2", "2027-03-16", "CAR-2-001"),
    ],
)
def test_a_register_takes_no_placeholder_and_no_future_date(cell, contents, rule):
    rating = "Possible", "Minor", "Moderate"
    assert judged("corrective_actions", register(rating)) == (0, [])
    path = register(rating, changes={f"Risks!{cell}": contents})
    assert judged("corrective_actions", path) == (1, [(rule, f"Risks!{cell}")])
