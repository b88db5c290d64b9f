"""--format csv, read back as spreadsheet programs read it."""

import csv
import io
import re
import unicodedata

from hypothesis import given, settings
from hypothesis import strategies as st
from support import EXAMPLES, heading, rule, validate, vetbox, write

EVERY_TASK = heading() + rule("share", items="tasks", matching="true", max_pct=0)
EVERY_TASK += 'showing = "{self.name}"\n'


def rows(result):
    assert result.out.startswith("\ufeff")
    assert result.out.endswith("\r\n")
    assert not re.search("[\r\n]", result.out.replace("\r\n", ""))
    table = list(csv.reader(io.StringIO(result.out[1:]), strict=True))
    return [dict(zip(table[0], row, strict=True)) for row in table[1:]]


def report(*arguments):
    return rows(vetbox("validate", *arguments, "--format", "csv"))


def test_it_has_each_finding_and_offender_of_the_json_report():
    arguments = (EXAMPLES / "schedule_update.xer", "--policy", "builtin:schedule_review")
    arguments += ("--baseline", EXAMPLES / "schedule_good.xer")
    expected = []
    for each in vetbox("validate", *arguments, "--json").findings:
        if not each["ok"]:
            expected.append(("finding", each["rule_id"], str(each["line"]), each["message"]))
        for item in each.get("offenders", []):
            expected.append(("offender", each["rule_id"], str(item["line"]), item["value"]))
    *found, verdict = report(*arguments)
    told = [(r["Row"], r["Rule"], r["Line"], r["Message"] or r["Value at fault"]) for r in found]
    assert (told, verdict["Result"]) == (expected, "fail")
    assert (found[0]["Measure"], found[0]["Limit"]) == ("28.57%", "at most 5%")
    assert [*found[1].values()][2:9] == [
        "DCMA-03",
        "Lags: at most 5% of links have one",
        "warning",
        "A1050",
        "Erect steel frame",
        "lag of 5 working days after A1030",
        "A1050",
    ]


def test_a_finding_names_its_row_its_cell_and_the_value_there():
    table = report(EXAMPLES / "budget_bad.csv", "--policy", "builtin:budget")
    [row] = [each for each in table if each["Rule"] == "AUD-BUD-001"]
    assert [*row.values()][5:9] == ["31-290", "Credit for topsoil", "'-900.23", "D9"]


def test_a_pass_and_an_error_have_rows():
    good, policy = EXAMPLES / "budget_good.json", ("--policy", "builtin:budget")
    table = report(good, write("cut.json", "{"), *policy)
    assert [(each["Document"], each["Row"], each["Result"]) for each in table] == [
        (str(good), "verdict", "pass"),
        ("cut.json", "finding", "error"),
        ("cut.json", "verdict", "error"),
    ]
    assert {each["Result"] for each in report(good, *policy, "-v")[:5]} == {"pass"}
    broken = report(good, "--policy", write("p.toml", heading() + rule("requird")))
    assert [(each["Result"], each["Place"]) for each in broken] == [
        ("error", "p.toml"),
        ("error", ""),
    ]


def test_plain_text_comes_back_as_it_was():
    name = 'Bétonnage, "phase 2"; 東 - west'
    table = rows(validate({"tasks": [{"id": "A", "name": name}]}, EVERY_TASK, "--format", "csv"))
    assert (table[1]["ID"], table[1]["Name"]) == ("A", name)


@settings(max_examples=60)
@given(st.lists(st.text('=+-@\uff1d\uff0b\uff0d\uff20;," \t\r\n\xa0\u3000a', max_size=6)))
def test_no_cell_can_be_a_formula_whichever_way_it_is_split(texts):
    texts += ["=1+1", " @x", "a; =1", 'a;"=1', "\t=1", "\uff1d1"]
    document = {"tasks": [{"id": each, "name": each} for each in texts]}
    policy = write("p.toml", EVERY_TASK + 'description = "=2+2"')
    result = vetbox("validate", write("=d.json", document), "--policy", policy, "--format", "csv")
    assert len(rows(result)) == len(texts) + 2
    cells = result.out[1:].split(";")
    for separator in ",;":
        for row in csv.reader(io.StringIO(result.out[1:]), delimiter=separator):
            cells += row
    starts = {unicodedata.normalize("NFKC", cell).lstrip(' "')[:1] for cell in cells}
    assert starts & set("=+-@\t") == set()


def test_a_cell_fits_in_excel():
    policy = heading() + rule("required", fields=["a"]) + f'description = "{"x" * 40000}"'
    assert rows(validate({}, policy, "--format", "csv"))[0]["What the rule asks"][2999:] == "x..."
