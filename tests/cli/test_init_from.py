"""The policies that `init --from` drafts, and the real sheets that they are drafted for."""

import csv
import tomllib
from datetime import date
from pathlib import Path

import openpyxl
import pytest
from samples import sample
from sheets import as_csv, as_workbook, extending, file_of, verdict_on
from support import EXAMPLES, SHARED, needs_shared, vetbox

pytestmark = pytest.mark.whole_command


def draft(path):
    """The pack that the draft extends, or None."""
    Path("policy.toml").unlink(missing_ok=True)
    result = vetbox("init", "--from", path)
    assert result.code == 0, result.err
    return tomllib.loads(Path("policy.toml").read_text())["policy"].get("extends")


def continuation_sheet(balance):
    upper = ["ITEM NO.", "DESCRIPTION OF WORK", "SCHEDULED VALUE", "WORK COMPLETED", None]
    upper += [
        "MATERIALS PRESENTLY STORED",
        "TOTAL COMPLETED AND STORED TO DATE",
        "BALANCE TO FINISH",
    ]
    rows = [["CONTINUATION SHEET"], list("ABCDEFGH"), upper]
    rows += [[None, None, None, "FROM PREVIOUS APPLICATION (D + E)", "THIS PERIOD"]]
    rows += [
        [1, "Site work", 1000, 200, 300, 0, 500, balance],
        [2, "Frame", 4000, 0, 900, 100, 1000, 3000],
    ]
    rows += [[None, "GRAND TOTAL", 5000, 200, 1200, 100, 1500, 3000 + balance]]
    return file_of(as_workbook(G703=rows))


def test_a_header_of_two_rows_keeps_its_pack():
    assert draft(continuation_sheet(500)) == "builtin:pay_application"
    assert verdict_on(continuation_sheet(500), "policy.toml")[0] == 0
    assert verdict_on(continuation_sheet(600), "policy.toml")[0] == 1


def test_a_log_of_injuries_is_no_budget_though_most_of_it_is_zero():
    header = "Site,Employees,Hours,Deaths,Days away cases,Restricted cases,Other cases,Days away,"
    header += "Days restricted,Injuries,Skin disorders,Respiratory conditions,Poisonings,Hearing loss,Other illnesses,Total"
    rows = [
        [f"Yard {i}", 50 + i, 100000 + i, 0, 1, 0, 1, 9, 0, 2, 0, 0, 0, 0, 0, 2] for i in range(5)
    ]
    assert draft(file_of(as_csv([header.split(","), *rows]))) == "builtin:osha_300a"


def test_a_register_of_risks_gets_the_pack_that_reads_more_of_it():
    assert draft(EXAMPLES / "risk_register.xlsx") == "builtin:corrective_actions"


def test_columns_with_unknown_headings_are_found_by_their_product():
    rows = [["Werk", "Aantal", "Prijs", "Bedrag"], ["Zand", 3, 20, 60], ["Grind", 4, 25, 100]]
    assert draft(file_of(as_csv([*rows, ["Totaal", None, None, 160]]))) == "builtin:estimate"
    rows[1][1] = 5
    assert verdict_on(file_of(as_csv([*rows, ["Totaal", None, None, 160]])), "policy.toml")[0] == 1


def test_a_column_that_is_given_by_its_letter_leaves_the_header_to_be_found():
    rows = [["Garage", None, None, date(2027, 3, 2)], ["Scope", "Material", None, "Both"]]
    rows += [[None, "Bought", "Hired"], ["Slab", 10, 5, "=B4+C4"], ["Roof", 20, 7, "=B5+C5"]]
    path = file_of(as_workbook(Costs=[*rows, ["Total", None, None, "=SUM(D4:D5)"]]))
    policy = extending("budget", '[input.columns]\namount = { column = "D" }')
    tree = vetbox("convert", path, "--policy", policy).json
    assert ([each["amount"] for each in tree["items"]], tree["total"]) == ([15, 27], 42)


def test_labour_and_material_are_parts_of_the_amount():
    rows = [["Scope", "Qty", "Material", None, "Labour", None, "Line total"]]
    rows += [[None, None, "Rate", "Total", "Rate", "Total"]]
    rows += [["Slab", 4, 10, 40, 3, 12, 52], ["Roof", 5, 20, 100, 7, 35, 135]]
    path = file_of(as_workbook(Costs=[*rows, ["Total", None, None, 140, None, 47, 187]]))
    draft(path)
    assert vetbox("convert", path, "--policy", "policy.toml").json["total"] == 187


def test_a_percentage_needs_no_total():
    rows = [["WBS", "BAC", "Planned %", "PV", "EV", "AC"], ["1", 100, "50%", 50, 40, 45]]
    rows += [["2", 200, "10%", 20, 20, 25], ["Total", 300, None, 70, 60, 70]]
    assert draft(file_of(as_csv(rows))) == "builtin:earned_value"
    flags = ["--policy", "builtin:earned_value", "--column", "percent_planned=C"]
    assert vetbox("convert", file_of(as_csv(rows)), *flags).code == 0


@pytest.mark.parametrize(
    ("headings", "pack"),
    [(["Kick-off", "Target completion"], "builtin:schedule"), (["Ordered", "Shipped"], None)],
)
def test_two_columns_of_dates_are_a_schedule_only_if_their_headings_allow(headings, pack):
    rows = [[f"Pour slab {i}", f"2027-03-0{i}", f"2027-04-0{i}"] for i in range(1, 6)]
    assert draft(file_of(as_csv([["What", *headings], *rows]))) == pack


def test_a_draft_says_which_rules_it_lowered_and_that_its_source_fails():
    rows = [["Description", "Qty", "Rate", "Amount"], ["Sand", 3, 20, 60], ["Lime", 4, 25, 900]]
    remarks = vetbox("init", "--from", file_of(as_csv(rows))).err
    assert "so they only warn: EST-006" in remarks
    assert "the source fails 1 of the draft's checks" in remarks


def case_input(name):
    return SHARED / "cases/inputs" / name


@needs_shared
@pytest.mark.parametrize(
    ("name", "place"), [("init-empty-rule.csv", "4"), ("init-wrong-sheet.xlsx", "3")]
)
def test_a_draft_catches_the_fault_that_its_source_has(name, place):
    assert draft(case_input(name)) == "builtin:estimate"
    code, faults = verdict_on(case_input(name), "policy.toml")
    assert code == 1
    assert any(where.endswith(place) for rule, where in faults if rule.startswith("EST"))


@needs_shared
@pytest.mark.parametrize(
    ("name", "cell", "planted"),
    [("init-gantt.xlsx", "D6", date(2027, 2, 1)), ("init-wbs.xlsx", "A4", 1.1)],
)
def test_a_draft_passes_its_source_and_catches_a_planted_fault(name, cell, planted):
    draft(case_input(name))
    assert verdict_on(case_input(name), "policy.toml")[0] == 0
    book = openpyxl.load_workbook(case_input(name))
    book["Plan"][cell] = planted
    book.save("planted.xlsx")
    assert verdict_on("planted.xlsx", "policy.toml")[0] == 1


def fitting_samples():
    lines = sample("sheets/facts.tsv").read_text().splitlines()
    return [each for each in csv.DictReader(lines, delimiter="\t") if each["pack"] != "none"]


def outcome(facts, policy):
    """Whether the sample is read with the lines and the sum that were counted for it."""
    result = vetbox("convert", sample("sheets/" + facts["file"]), "--policy", policy)
    if result.code:
        return "refused"
    lines = next(each for each in result.json.values() if isinstance(each, list))
    total = float(sum(each.get("amount", 0) for each in lines))
    if facts["lines"] in ["", str(len(lines))] and (
        not facts["sum"] or total == pytest.approx(float(facts["sum"]))
    ):
        return "read"
    return "warned" if "warning:" in result.err else f"misread {facts['file']}"


@needs_shared
def test_two_thirds_of_the_real_sheets_need_no_set_up():
    outcomes = [outcome(each, "builtin:" + each["pack"]) for each in fitting_samples()]
    assert set(outcomes) <= {"read", "refused", "warned"}
    assert outcomes.count("read") >= len(outcomes) * 2 / 3


@needs_shared
def test_nine_in_ten_of_the_real_sheets_are_read_by_their_draft():
    outcomes = []
    for each in fitting_samples():
        Path("policy.toml").unlink(missing_ok=True)
        vetbox("init", "--from", sample("sheets/" + each["file"]))
        outcomes.append(outcome(each, "policy.toml"))
    assert set(outcomes) <= {"read", "refused", "warned"}
    assert outcomes.count("read") >= len(outcomes) * 0.9
