"""Tables as people lay them out, under the packs and with no set-up."""

from datetime import date

import pytest
from sheets import as_csv, as_workbook, file_of, under, verdict_on

HEADER = ["Item", "Description", "Qty", "Unit", "Rate", "Amount"]
LINES = [
    ["1", "Excavation", 120, "m3", 15, 1800],
    ["2", "Concrete", 40, "m3", 130, 5200],
    ["3", "Blockwork", 100, "m2", 30, 3000],
]


def failed(contents, pack="estimate"):
    """The rules that fail, each with its place."""
    result = under(pack, contents, "validate", "--json")
    assert result.code != 2, result.err
    return [
        (each["rule_id"], each["place"])
        for each in result.findings
        if not each["ok"] and each["severity"] == "fail"
    ]


def test_a_column_that_a_report_shows_is_not_called_unread():
    rows = [
        ["Ref", "Finding", "Severity", "Status", "Owner", "Due"],
        ["F-1", "Loose guard rail", "Low", "Open", "Site manager", "2027-03-31"],
    ]
    page = under("safety_audit", as_csv(rows), "validate", "--format", "html").out
    assert "Site manager" in page
    assert "these were not checked" in page


def in_column(index, label, amount):
    return [label if i == index else None for i in range(5)] + [amount]


@pytest.mark.parametrize(
    "headings",
    [
        ["Ref", "Work description", "Estimated Quantity", "UoM", "Unit Price ($)", "Total Price"],
        ["No.", "DESCRIPTION OF WORKS", "Est. Qty", "Unit", "Rate per unit", "Amount GBP"],
        [None, "What", "Quantity", None, "UnitCost", "Ext. Cost"],
    ],
)
def test_headings_are_matched_by_their_words(headings):
    rows = [["Tender for the annex"], [], headings, *LINES, in_column(1, "Total", 10000)]
    tree = under("estimate", as_csv(rows)).json
    assert [
        [each[key] for key in ["description", "quantity", "rate", "amount"]]
        for each in tree["items"]
    ] == [[line[i] for i in [1, 2, 4, 5]] for line in LINES]
    assert tree["total"] == 10000


def test_two_readings_are_refused_with_flags_that_work():
    rows = [["Description", "Cost 2026", "Cost 2027"], ["Rent", 10, 11], ["Power", 20, 22]]
    refusal = under("budget", as_csv(rows))
    assert refusal.code == 2
    assert "could each be amount" in refusal.err
    assert "--column 'amount=Cost 2026'" in refusal.err
    tree = under("budget", as_csv(rows), "convert", "--column", "amount=Cost 2027").json
    assert [each["amount"] for each in tree["items"]] == [11, 22]


def test_what_was_spent_is_not_taken_for_the_budget():
    rows = [["Description", "Award", "Cost to Date"], ["Piling", 100, 40], ["Frame", 200, 50]]
    assert under("budget", as_csv(rows)).code == 2


def test_an_error_says_what_is_wrong_under_a_heading_that_is_there():
    rows = [
        ["Description", "Quantity as measured on the site by", "Rate", "Sum"],
        ["Sand", "x", "y", 3],
    ]
    error = under("estimate", as_csv(rows)).err
    assert "rate (column C has the heading, but no numbers under it)" in error
    assert "'Quantity as measured on ...'" in error


FOOTERS = {
    "as a fraction above": lambda amount: [
        in_column(4, "Tax rate", 0.1),
        in_column(4, "Tax", amount),
    ],
    "in the description": lambda amount: [in_column(1, "Overhead (10%)", amount)],
    "in the rate's column": lambda amount: [in_column(4, "Overhead 10%", amount)],
    "in the unit's column": lambda amount: [[None, "Overhead", None, "10%", None, amount]],
    "beside its label": lambda amount: [[None, None, "Overhead", None, "10%", amount]],
    "in a row above": lambda amount: [in_column(4, "FEE RATE", "10%"), in_column(4, "FEE", amount)],
}


@pytest.mark.parametrize("form", FOOTERS)
@pytest.mark.parametrize("amount", [1000, 1100])
def test_a_markup_is_checked_wherever_its_percentage_stands(form, amount):
    footer = [in_column(4, "Subtotal", 10000), *FOOTERS[form](amount)]
    rows = [HEADER, *LINES, *footer, in_column(4, "Total", 10000 + amount)]
    assert [rule for rule, _ in failed(as_csv(rows))] == ["EST-2-001"] * (amount != 1000)


def pages(carried, brought, total):
    return as_csv(
        [
            HEADER,
            *LINES[:2],
            in_column(1, "Carried forward", carried),
            [],
            HEADER,
            in_column(1, "Brought forward", brought),
            LINES[2],
            in_column(1, "Total", total),
        ]
    )


def test_a_sum_that_is_carried_over_a_page_counts_once():
    assert failed(pages(7000, 7000, 10000)) == []
    assert failed(pages(7000, 7100, 10100)) != []
    assert failed(pages(7100, 7100, 10000)) != []


def with_summary(rows):
    bill = [HEADER, [None, "Groundworks"], *LINES[:2], [None, "Walls"], LINES[2]]
    return as_workbook(Summary=rows, Bill=[*bill, in_column(1, "Total", 10000)])


@pytest.mark.parametrize(
    ("rows", "places"),
    [
        ([["Direct cost", 10000], ["Overhead (10%)", 1000], ["Total", 11000]], []),
        ([["Direct cost", 9000], ["Overhead (10%)", 900], ["Total", 9900]], ["B1", "B3"]),
        ([["Direct cost", 10000], ["Overhead (10%)", 1500], ["Total", 11500]], ["B2"]),
        ([["Building", 10000], ["Land", 40000], ["Total", 50000]], []),
        ([["Building", 12000], ["Land", 40000], ["Total", 52000]], ["B3"]),
        ([["Groundworks", 7000], ["Walls", 3000], ["Permits", 500], ["Total", 10500]], []),
        ([["Groundworks", 7000], ["Permits", 500], ["Total", 7500]], ["B3"]),
        (
            [
                ["Groundworks", 7000],
                ["Walls", 3000],
                ["Subtotal", 10000],
                ["Fee 5%", 500],
                ["Total", 10500],
            ],
            [],
        ),
    ],
)
def test_a_summary_must_hold_the_whole_bill(rows, places):
    assert failed(with_summary(rows)) == [("EST-2-003", f"Summary!{each}") for each in places]


@pytest.mark.parametrize(
    "cover_row",
    [
        lambda number, label, figure: [number, label, figure],
        lambda number, label, figure: [None, None, None, label, figure],
    ],
)
def test_a_cover_under_the_table_is_no_part_of_it(cover_row):
    rows = [
        ["Item", "Description", "Scheduled value", "Work done this period", "Completed", "Balance"]
    ]
    rows += [[1, "Site", 1000, 400, 400, 600], [2, "Frame", 3000, 0, 0, 3000]]
    rows += [[None, "Total", 4000, 400, 400, 3600], []]
    cover = [("Original contract sum", 4000), ("Contract sum to date", 4000), ("Payment due", 400)]
    rows += [cover_row(number, *each) for number, each in enumerate(cover, 1)]
    result = under("pay_application", as_workbook(Claim=rows))
    assert [each["this_period"] for each in result.json["items"]] == [400, 0]
    assert (result.json["contract_sum"], result.json["payment_due"]) == (4000, 400)
    assert "warning" not in result.err


def test_a_total_may_be_the_first_row():
    rows = [
        ["What", "Cost"],
        ["All costs", "=SUM(B3:B4)"],
        ["Venue", 80],
        ["Food", 75],
        ["Band", 9],
    ]
    assert failed(as_workbook(Party=rows), "budget") == [("BUD-003", "Party!B2")]


def test_a_register_s_risk_may_be_headed_score():
    rows = [["Hazard", "Likelihood", "Severity", "Score"], ["Fall", 3, 4, 12]]
    first = under("corrective_actions", as_workbook(Risks=rows)).json["findings"][0]
    assert first["risk"] == "12"


def test_ratings_may_be_lettered_under_two_headings_and_spelt_with_their_digit():
    rows = [["Hazard", "Initial risk", None, None, "Residual risk"], [None, *"LSRLSR"]]
    rows += [["Fall", "3 - Possible", "Major (4)", 12, 1, 4, 4], ["Dust", 2, 3, 6, 1, 3, 3]]
    first = under("corrective_actions", as_workbook(Risks=rows)).json["findings"][0]
    assert [first[key] for key in ["likelihood", "severity", "risk"]] == ["3", "4", "12"]


@pytest.mark.parametrize(
    ("risks", "is_rating"),
    [(["Very high", "Low"], True), (["Steel comes late", "Staff leave us"], False)],
)
def test_a_risk_in_prose_is_no_rating(risks, is_rating):
    rows = [["Risk", "Likelihood", "Severity"], *([each, 2, 3] for each in risks)]
    assert ("risk" in under("corrective_actions", as_csv(rows)).json["findings"][0]) == is_rating


def test_a_sum_of_ratings_is_no_finding():
    rows = [["Hazard", "Likelihood", "Severity"], ["Total collapse", 1, 5], ["Dust", 3, 2]]
    tree = under("corrective_actions", as_csv([*rows, ["Total", 4, 7]])).json
    assert [each["description"] for each in tree["findings"]] == ["Total collapse", "Dust"]


def test_links_on_a_sheet_of_their_own_are_a_warning():
    tasks = [
        ["Activity ID", "Activity Name", "Start", "Finish"],
        ["A1", "Dig", date(2027, 3, 1), date(2027, 3, 5)],
    ]
    links = [["pred_task_id", "task_id"], ["A0", "A1"]]
    path = file_of(as_workbook(TASK=tasks, TASKPRED=links))
    assert ("INPUT-107", "TASKPRED!A1") in verdict_on(path, "builtin:schedule")[1]


def test_a_formula_in_a_column_of_dates_needs_no_format():
    rows = [["ID", "Task", "Start", "Finish"], ["A", "Dig", date(2027, 3, 1), "=C2+4"]]
    [task] = under("schedule", as_workbook(Plan=rows)).json["tasks"]
    assert "2027-03-05" in task.values()
