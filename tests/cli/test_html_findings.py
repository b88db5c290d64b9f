"""Findings in the HTML report: their offenders, their rows and cells, and their words."""

import pytest
from pages import cells, page, page_of, target, task, terms
from support import EXAMPLES, heading, rule, vetbox, write
from test_reports import WAIVER

EVERY_TASK = (
    heading()
    + rule("share", items="tasks", matching="true", max_pct=0, saying="are late")
    + 'showing = "due {self.end}"\n'
)


def offenders(shown):
    return [row for table in shown.all("offenders") for row in cells(table)]


def test_every_offender_is_listed_and_links_to_its_row():
    shown = page_of({"tasks": [task(number) for number in range(250)]}, EVERY_TASK)
    assert shown.texts("message") == ["250 of 250 are late (100%). Allowed: at most 0%."]
    assert [row[:2] for row in offenders(shown)] == [[f"T{n}", f"Step {n}"] for n in range(250)]
    assert offenders(shown)[0][2] == "due 5 Jan 2027"
    links = [link for table in shown.all("offenders") for link in table.all("a")]
    assert [target(shown, link).texts("b") for link in links[::83]] == [
        ["T0"],
        ["T83"],
        ["T166"],
        ["T249"],
    ]
    assert (len(links), shown.all("left-out")) == (250, [])


@pytest.mark.parametrize(
    ("policy", "row", "said"),
    [
        (EVERY_TASK, "<tr><td>", "Not on this page: 50 more items."),
        (
            heading() + rule("required", scope="tasks[]", fields=["a"]),
            "<li>",
            "Not on this page: 5,050 more findings.",
        ),
    ],
    ids=["offenders", "findings"],
)
def test_what_is_left_out_is_counted_and_the_spreadsheet_is_named(policy, row, said):
    document = write("d.json", {"tasks": [{"id": n, "end": "x"} for n in range(10_050)]})
    out = vetbox("validate", document, "--policy", write("p.toml", policy), "--format", "html").out
    listed = out.partition("<h2>Findings</h2>")[2].partition("<h2>")[0]
    assert f"{said} The spreadsheet of findings (<code>--format csv</code>)" in listed
    assert listed.count(row) + int(said.split()[4].replace(",", "")) == 10_050


def test_a_deleted_task_is_listed_and_drawn():
    update = {"data_date": "2027-02-01", "tasks": [task(0, actual_end="2027-01-05")]}
    baseline = write("b.json", {"tasks": [task(0), task(1)]})
    shown = page(write("d.json", update), "--baseline", baseline, "--policy", "builtin:dcma14")
    [missed] = [each for each in shown.all("article") if "DCMA-11" in each.text]
    row = target(shown, missed.all("a")[0])
    assert (row.texts("b"), row.texts("finish"), len(row.all("base"))) == (["T1"], ["Deleted"], 1)


def test_a_finding_on_a_derived_copy_of_a_row_links_to_the_row():
    shown = page(EXAMPLES / "schedule_draft_bad.json", "--policy", "builtin:schedule_draft")
    links = [link for each in shown.all("name") for link in each.all("a")]
    assert [target(shown, link).texts("b") for link in links] == [["B"], ["D"], ["G"]]


def test_a_sheet_shows_the_row_and_the_cell():
    total, _, negative, _ = page(EXAMPLES / "budget_bad.csv", "--policy", "builtin:budget").all(
        "li"
    )
    assert [
        (each.texts("name"), each.texts("place"), each.texts("mark")) for each in (total, negative)
    ] == [
        (["total"], ["Cell D18"], ["184,040.00"]),
        (["31-290 Credit for topsoil"], ["Cell D9"], ["\N{MINUS SIGN}900.23"]),
    ]


def test_a_blank_cell_is_shown_in_its_place_under_the_heading_of_the_sheet():
    text = "Ref,Assigned to,Finding,Due date,Likelihood,Impact,Risk,Status,Controls\n"
    text += "F1,,Loose rail,2027-03-03,Likely,Minor,Medium,Open,PPE; Guards\n"
    flags = "--policy", "builtin:corrective_actions", "--as-of", "2027-03-01"
    [owner] = [
        each for each in page(write("d.csv", text), *flags).all("article") if "CAR-006" in each.text
    ]
    assert (owner.texts("name"), owner.texts("place")) == (["F1 Loose rail"], ["Cell B2"])
    assert list(terms(owner, "fields").items())[:2] == [
        ("Assigned to", "blank"),
        ("Due date", "3 Mar 2027"),
    ]
    assert terms(owner, "fields")["Controls"] == "PPE; Guards"
    assert (owner.texts("mark"), "Loose rail" in owner.texts("message")[0]) == (["blank"], False)


def test_a_sheet_with_a_decimal_comma_keeps_it():
    text = "Code;Description;Amount\nA;Bolts;1.204,5\nB;Nuts;-2.000,25\n;Total;-795,75\n"
    shown = page(write("d.csv", text), "--policy", "builtin:budget")
    assert "\N{MINUS SIGN}2.000,25" in shown.texts("mark")
    assert cells(shown.all("shares")[0])[1][2] == "1.204,50"


def test_dates_are_written_for_people_unless_they_are_quoted_or_an_example():
    message = "on 2027-03-01T08:00:00, not '2027-03-02' or A-2027-03-03; write it as in 2027-03-04"
    shown = page_of({}, heading() + rule("expr", expr="false") + f'message = "{message}"\n')
    assert shown.texts("message") == [message.replace("2027-03-01T08:00:00", "1 Mar 2027 08:00")]


def test_the_amounts_in_a_message_about_costs_have_separators_and_cents():
    message = "line 10010 of 2027 is -18640.5, not 1204 or '5000' or 1500% or 12.5 or 1234.567"
    policy = heading() + rule("expr", expr="false") + f'message = "{message}"\n'
    assert page_of({}, policy).texts("message") == [message]
    assert page_of({"items": [{"amount": 1}]}, policy).texts("message") == [
        "line 10010 of 2027 is \N{MINUS SIGN}18,640.50, not 1,204.00 or '5000' or 1500% or 12.5 or "
        "1,234.567"
    ]


@pytest.mark.parametrize("described", ["", 'description = "It is sound"\n'])
@pytest.mark.parametrize(
    "code",
    [
        rule("expr", expr="self.a == 'SECRET'"),
        rule("expr", expr="self.a != 'SECRET'"),
        rule("regex", field="a", pattern="SECRET"),
        rule("share", items="b", matching="self != 'SECRET'", max_pct=0),
        rule("required", fields=["a"]) + "needs = \"self.a == 'SECRET'\"\n",
    ],
    ids=range(5),
)
def test_no_expression_or_pattern_is_shown(code, described):
    shown = page_of({"a": "x", "b": ["y"]}, heading() + code + described)
    assert "SECRET" not in shown.text
    assert cells(shown.all("scores")[0])


def test_an_error_folds_its_code_away():
    shown = page_of({"a": "ten"}, heading() + rule("expr", expr="self.a > 41 + 1"))
    assert shown.texts("message") == ["this rule cannot work with text ('ten')"]
    assert (shown.text.count("41 + 1"), "41 + 1" in shown.texts("folded")[0]) == (1, True)


def test_a_waiver_keeps_its_reason_where_code_is_left_out():
    policy = heading() + rule("expr", expr="self.a == 2") + WAIVER
    [message] = page_of({"a": 1}, policy, "--as-of", "2026-01-02").texts("message")
    assert message.startswith("the value 1 does not meet this rule [waived until ")


def test_a_change_names_its_task_once_and_no_link_is_a_line_of_an_export():
    earlier = "--baseline", EXAMPLES / "schedule_baseline.xer"
    shown = page(EXAMPLES / "schedule_update.xer", *earlier, "--policy", "builtin:schedule_review")
    assert "its duration went from 8 to 6 days" in shown.texts("message")
    assert shown.all("lookout")[0].texts("a")[-2:] == ["A1060 Roof and cladding", "1 finding"]
