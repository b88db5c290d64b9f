"""vetbox beside LibreOffice Calc, which VETBOX_OFFICE names. `make test-office` runs these."""

import json
import os
import random
import re
import subprocess

import openpyxl
import pytest
import xlsxwriter
from sheets import as_workbook
from support import vetbox

OFFICE = os.environ.get("VETBOX_OFFICE")
pytestmark = pytest.mark.skipif(not OFFICE, reason="VETBOX_OFFICE is not set")

# Without this setting, LibreOffice keeps the zeros that XlsxWriter stores.
ALWAYS_RECALCULATE = """<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Calc/Formula/Load">
<prop oor:name="OOXMLRecalcMode" oor:op="fuse"><value>0</value></prop></item></oor:items>"""

# The generator keeps out the cases in which LibreOffice is known to differ from Excel:
#
# - LibreOffice has no flags apart from numbers, so a flag is never compared, joined or summed.
# - It reads text as a number by other rules, so each argument is of the kind that is wanted.
# - It takes any near cancellation for zero, and corrects what INT and MOD are given. Excel does so
#   only in a formula's last step. So what is cut or compared is first rounded, or exact.
# - It spells very large and small numbers in its own way, so only rounded ones become text.
# - It counts no 29 February 1900, so all dates are recent.
# - It gives 1 for 0^0, and other error values for bad arguments, so any two errors agree.
# - It finds no empty text, and its criteria take blank cells in their own way.
#
# A word in braces stands for one of its own forms. The first three of each need no deeper ones.
GRAMMAR = {
    "row": [str(row) for row in range(1, 13)],
    "small": ["1", "2", "3", "4"],
    "digits": ["-1", "0", "1", "2"],
    "sign": ["=", "<>", "<", "<=", ">", ">="],
    "range": ["A1:A12", "$B$1:$B$12", "A{row}:B12", "B:B", "A1:C{row}", "Data!A1:B{row}"],
    "whole": ["A{row}", "{row}", "Data!$A${row}", "({whole}+{whole})", "({whole}-{whole})",
              "MOD({whole},{small})", "LEN({text})", "COUNT({range})", "INT({rounded})",
              "SIGN({whole})", "YEAR({date})", "MONTH({date})", "DAY({date})",
              "WEEKDAY({date},2)", "NETWORKDAYS({date},{date})", "_xlfn.DAYS({date},{date})",
              "MATCH(C{row},C1:C12,0)", "MATCH({date},D1:D12)", "COUNTIF(A1:A12,{criterion})",
              "COUNTIFS(C1:C12,C{row},A1:A12,{criterion})", "RANK(B{row},B1:B12)"],
    "rounded": ["B{row}", "{whole}", "0.25", "ROUND({number}+0.00001234,{digits})"],
    "criterion": ['"{sign}{row}"', '"{sign}"&A{row}', "A{row}"],
    "number": ["B{row}", "{row}.5", "{row}%", "{whole}", "{number}+{number}", "{number}-{number}",
               "{number}*{number}", "{number}/{rounded}", "-{number}", "({number})",
               "-B{row}^{small}", "ABS({number})", "SQRT({rounded})", "SUM({range},{number})",
               "AVERAGE({range})", "MIN({range})", "MAX({range},{number})", "MEDIAN({range})",
               "LARGE({range},{small})", "STDEV({range})", "PERCENTILE({range},0.{row})",
               "ROUND(B{row},{digits})", "ROUNDUP({rounded},{digits})",
               "ROUNDDOWN({rounded},{digits})", "CEILING(ABS({rounded}),{small})",
               "IF({flag},{number},{number})", "IFERROR({number},{number})",
               "CHOOSE({small},{number},2,{number})", "SUMIF(A1:A12,{criterion},B1:B12)",
               'SUMIFS(B:B,C:C,"*a*",A:A,{criterion})', "SUMPRODUCT((C1:C12=C{row})*B1:B12,A1:A12)",
               "VLOOKUP({whole},A1:B12,2,FALSE)", "INDEX(A1:B12,{row},2)",
               "SUM(OFFSET(A1,{small},1,{small},1))", "PMT({row}%,{row},{number})",
               "FV({row}%,{row},{number})", "NPV({row}%,B1:B{row})"],
    "flag": ["A{row}{sign}A{row}", "ISBLANK(E{row})", "C{row}=C{row}", "{rounded}{sign}{rounded}",
             "AND({flag},{flag})", "OR({flag},{flag})", "NOT({flag})", "ISERROR({number})",
             "EXACT({text},{text})"],
    "date": ["D{row}", "DATE(2027,{row},{row})", "D{row}+{row}", "DATE(2026,A{row},A{row})",
             "EDATE({date},A{row})", "EOMONTH({date},A{row})", "WORKDAY({date},{row})"],
    "text": ["C{row}", '"Fine  sand "', "C{row}&A{row}", "{text}&{text}", "LEFT({text},{small})",
             "RIGHT({text},{small})", "MID({text},{small},{row})", "UPPER({text})",
             "PROPER({text})", "TRIM({text})", 'SUBSTITUTE({text},"a","oo")',
             'REPLACE({text},{small},{small},"-")', "IF({flag},{text},{text})",
             'TEXT({date},"yyyy-mm-dd")', 'TEXT(ABS(B{row})*{row},"#,##0.00")'],
}  # fmt: skip
FLAT = ["row", "small", "digits", "sign", "range"]


def generated(chance, kind, depth):
    form = chance.choice(GRAMMAR[kind] if depth > 0 or kind in FLAT else GRAMMAR[kind][:3])
    return re.sub(r"\{(\w+)\}", lambda found: generated(chance, found[1], depth - 1), form)


def generated_book(seed, count):
    chance = random.Random(seed)
    words = ["Sand", "gravel", "Steel bar", "SAND", "clay"]
    rows = [
        [chance.randint(-5, 12), chance.randint(-9999, 9999) / 100, chance.choice(words), day]
        for day in sorted(chance.sample(range(46000, 47000), 12))
    ]
    kinds = chance.choices(["number", "whole", "flag", "date", "text"], [5, 2, 1, 1, 2], k=count)
    formulas = [{"G": "=" + generated(chance, kind, chance.randint(1, 4))} for kind in kinds]
    return as_workbook(S=rows + formulas, Data=rows[::-1])


def estimate(**changes):
    lines = [("Excavation", 120, 18.5), ("Concrete", 42.5, 131), ("Rebar", 3.2, 1180.75)]
    lines += [("Formwork", 96, 44.2), ("Backfill", 60, 9.99)]
    cells = {"A1": "Description", "B1": "Quantity", "C1": "Rate", "D1": "Amount", "A7": "Total"}
    for row, line in enumerate(lines, 2):
        cells |= dict(zip((f"{column}{row}" for column in "ABC"), line, strict=True))
        cells[f"D{row}"] = f"=ROUND(B{row}*C{row},2)"
    return cells | {"D7": "=SUM(D2:D6)"} | changes


# Each has its cells, and its exit codes under builtin:estimate and builtin:workbook. The last
# is the rule by which the audit reports it.
ESTIMATES = {
    "sound": (estimate(), 0, 0, []),
    "short_sum": (estimate(D7="=SUM(D2:D5)"), 1, 0, ["WBK-004"]),
    "typed_amount": (estimate(D4=3000), 1, 0, ["WBK-006"]),
    "wrong_row": (estimate(D4="=ROUND(B4*C3,2)"), 1, 0, ["WBK-007"]),
    "error": (estimate(D7="=SUM(D2:D6)/E7"), 2, 1, ["WBK-001"]),
}


def by_openpyxl(path, cells):
    book = openpyxl.Workbook()
    for ref, held in cells.items():
        book.active[ref] = held
    book.save(path)


def by_xlsxwriter(path, cells):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        for ref, held in cells.items():
            sheet.write(ref, held)


WRITERS = {"openpyxl": by_openpyxl, "xlsxwriter": by_xlsxwriter}
SEEDS, FORMULAS = range(3), 1500


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """It holds every workbook, and under `saved` the same after one run of LibreOffice."""
    top = tmp_path_factory.mktemp("office")
    for seed in SEEDS:
        (top / f"{seed}.xlsx").write_bytes(generated_book(seed, FORMULAS))
    for writer, save in WRITERS.items():
        for name, (cells, *_) in ESTIMATES.items():
            save(top / f"{writer}-{name}.xlsx", cells)
    (top / "profile/user").mkdir(parents=True)
    (top / "profile/user/registrymodifications.xcu").write_text(ALWAYS_RECALCULATE)
    line = [OFFICE, f"-env:UserInstallation={(top / 'profile').as_uri()}", "--headless"]
    line += ["--convert-to", "xlsx", "--outdir", top / "saved", *top.glob("*.xlsx")]
    subprocess.run(line, check=True, timeout=300, env=os.environ | {"LC_ALL": "C.UTF-8"})
    return top


def agree(ours, theirs):
    if isinstance(ours, str):
        return ours == (theirs or "") or ours[:1] == str(theirs)[:1] == "#"
    return ours is not None and theirs == pytest.approx(float(ours), rel=1e-9, abs=1e-9)


@pytest.mark.parametrize("seed", SEEDS)
def test_generated_formulas_agree(folder, seed):
    read = vetbox("convert", folder / f"{seed}.xlsx", "--policy", "builtin:workbook")
    ours = [cell for cell in json.loads(read.out)["sheets"][0]["cells"] if "formula" in cell]
    saved = vetbox("convert", folder / f"saved/{seed}.xlsx", "--policy", "builtin:workbook")
    theirs = {
        cell["ref"]: cell.get("stored") for cell in json.loads(saved.out)["sheets"][0]["cells"]
    }
    assert len(ours) == FORMULAS
    assert [
        (c, theirs[c["ref"]]) for c in ours if not agree(c.get("value"), theirs[c["ref"]])
    ] == []
    assert sum(str(cell["value"]).startswith("#") for cell in ours) < FORMULAS / 5


def outcome(path, policy):
    result = vetbox("validate", path, "--policy", f"builtin:{policy}", "--json")
    faults = [each for each in result.findings if not each["ok"]]
    return result.code, [(each["rule_id"], each["place"], each["message"]) for each in faults]


@pytest.mark.parametrize("writer", WRITERS)
@pytest.mark.parametrize("name", ESTIMATES)
def test_a_verdict_is_the_same_once_the_workbook_has_been_recalculated(folder, writer, name):
    _, under_estimate, under_workbook, rules = ESTIMATES[name]
    written, saved = folder / f"{writer}-{name}.xlsx", folder / f"saved/{writer}-{name}.xlsx"
    assert openpyxl.load_workbook(saved, data_only=True).active["D2"].value == 2220
    priced, audited = outcome(written, "estimate"), outcome(written, "workbook")
    assert (priced, audited) == (outcome(saved, "estimate"), outcome(saved, "workbook"))
    assert (priced[0], audited[0]) == (under_estimate, under_workbook)
    assert [rule_id for rule_id, *_ in audited[1]] == rules
