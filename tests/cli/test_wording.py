"""How a user's own rules word a value and choose their place. test_messages.py has the packs'."""

import pytest
from sheets import file_of, input_table
from support import EXAMPLES, heading, toml_value, vetbox, write

COLUMNS = {
    "id": {"header": "Ref", "optional": True, "if_absent": "row"},
    "description": {"header": "Work", "optional": True},
    "amount": {"header": "Net cost", "type": "number"},
    "due": {"header": "Due", "type": "date", "optional": True},
    "owner": {"header": ["Owner", "Who"], "optional": True},
}
SHEET = "Ref,Work,Net cost,Due,Owner\nA1,Dig,1234567.5,2027-03-08,\n"
ROW = {"id": "A1", "description": "Dig", "amount": 1234567.5, "due": "2027-03-08"}


def finding(document, expr="false", plain=False, **keys):
    """The first finding of one rule on the rows of a sheet, or of JSON."""
    settings = {"id": "R", "description": "It is right", "severity": "fail", "check": "expr"}
    settings |= {"plain_words": plain, "params": {"scope": "rows[]", "expr": expr}} | keys
    rule = "[[rule]]\n" + "".join(f"{key} = {toml_value(v)}\n" for key, v in settings.items())
    policy = write("p.toml", heading() + input_table(columns=COLUMNS) + rule)
    path = file_of(document) if isinstance(document, str) else write("d.json", {"rows": [document]})
    done = vetbox("validate", path, "--policy", policy, "--json")
    assert done.code == 1, done.out
    return next(each for each in done.findings if each["rule_id"] == "R")


@pytest.mark.parametrize(
    ("shown", "in_sheet", "in_json"),
    [
        ("show_amount(self.amount)", "1,234,567.50", "1234567.5"),
        ("show_amount(-100000)", "-100,000.00", "-100000"),
        ("show_amount(0.125)", "0.125", "0.125"),
        ("show_amount(999.9999999)", "1,000.00", "999.9999999"),
        ("show_amount(1000.405499)", "1,000.41", "1000.405499"),
        ("show_amount(0.00000001)", "0.00000001", "0.00000001"),
        ("show_amount(1e300)", "1e300", "1e300"),
        ("show_number(round(645089.2, 3))", "645,089.2", "645089.2"),
        ("show_date(self.due)", "8 Mar 2027", "2027-03-08"),
        ("show_date('2027-12-31T08:00:00')", "31 Dec 2027 08:00", "2027-12-31T08:00:00"),
        (
            "show_date(timestamp('2027-03-08T08:00:05'))",
            "8 Mar 2027 08:00:05",
            "2027-03-08T08:00:05",
        ),
        ("show_date('2027-03-08T08:00+02:00')", "2027-03-08T08:00+02:00", "2027-03-08T08:00+02:00"),
        ("show_row(self)", "'A1' (Dig)", "'A1' (Dig)"),
        ("show_field(self, 'amount')", "'Net cost'", "amount"),
        ("show_list([1, 'a'], ' or ')", "1 or a", "1 or a"),
        ("show_amount('ten') + show_date(3) + show_list(null, '')", "ten3null", "ten3null"),
        ("show_row(7)", "this entry", "this entry"),
    ],
)
def test_a_value_is_written_as_its_reader_knows_it(shown, in_sheet, in_json):
    message = "{" + shown + "}"
    assert finding(SHEET, message=message)["message"] == in_sheet
    assert finding(ROW, message=message)["message"] == in_json


def test_a_sheet_with_decimal_commas_gets_them_back():
    found = finding("Work;Net cost\nDig;1.234,50\n", message="{show_amount(self.amount * 1000)}")
    assert found["message"] == "1.234.500,00"


def test_a_row_s_name_is_one_short_line_that_cannot_steer_a_terminal():
    sheet = f'Work,Net cost\n"Dig\n  the \x1b[31m{"é" * 500}",1\n'
    name = finding(sheet, message="{show_row(self)}")["message"]
    assert name.startswith("'Dig the \\")
    assert name.endswith("é...' (row 2)")
    assert len(name) < 80


@pytest.mark.parametrize(
    ("keys", "place"),
    [
        ({"expr": "self.amount < 0", "points_at": "self.due"}, "D2"),
        ({"points_at": "self.amount > 0 ? self.owner : self.id"}, "E2"),
        ({"points_at": "self['own' + 'er']"}, "E2"),
        ({"expr": "self.amount < 0", "points_at": "self.amount / 0"}, "C2"),
        ({"message": "{show_row(self)} is due on {show_date(self.due)}"}, "D2"),
        ({"expr": "abs(self.amount - 1) < 0.5"}, "C2"),
        ({"expr": "['owner', 'amount'].all(key, !(key in self) || abs(self[key]) < 1)"}, "C2"),
        ({"expr": "has(self.owner)"}, "E2"),
        ({"check": "nonempty", "params": {"scope": "rows[]", "field": "owner"}}, "E2"),
        ({}, "A2"),
    ],
)
def test_a_finding_points_at_the_very_cell(keys, place):
    assert finding(SHEET, **keys)["place"] == place


def test_a_missing_column_is_said_to_be_missing():
    found = finding("Ref,Net cost\nA1,5\n", message="no owner", points_at="self.owner")
    assert found["message"] == "no owner; the sheet has no column headed 'Owner'"
    assert found["place"] == "A2"


def test_only_plain_words_change_what_a_check_says():
    keys = {"check": "required", "params": {"scope": "rows[]", "fields": ["owner"]}}
    assert finding(SHEET, **keys)["message"] == "missing owner"
    plain = finding(SHEET, plain=True, **keys)["message"]
    assert plain == "'A1' (Dig): 'Owner' is blank, and must be filled in"


def test_the_first_edition_too_points_at_a_wrong_total():
    text = (EXAMPLES / "pay_application_good.csv").read_text()
    path = write("a.csv", text.replace('"74,754.25","4,822.29"', '"74,754.25","4,000.00"'))
    done = vetbox("validate", path, "--policy", "builtin:pay_application@1", "--json")
    assert {each["rule_id"]: each.get("place") for each in done.findings}["PAY-011"] == "I19"
