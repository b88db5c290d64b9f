"""A policy's [shape]."""

import pytest
from support import ALWAYS_OK, heading, rule, validate, vetbox, write

ORDER = """
[shape.document]
buyer = { type = "filled", also = ["customer"] }
placed = { type = "date", optional = true }
urgent = { type = "boolean", optional = true }
tags = { type = "text", list = true, unique = true, optional = true }
lines = { type = ["id", "line"], list = true, nonempty = true }
[shape.line]
quantity = { type = "integer", min = 1, max = 9 }
unit_price = { type = "number", optional = true }
grade = { type = "text", allowed = ["standard", "premium"], optional = true }
"""
SOUND = {"buyer": "Acme", "lines": ["A7", 3, {"quantity": 2.0}]}


def faults(document, rules=ALWAYS_OK):
    result = validate(document, heading() + ORDER + rules, "--json")
    assert result.code == 1
    return [(f["rule_id"], f["path"], f["message"]) for f in result.findings if not f["ok"]]


def test_null_is_absent_and_a_trace_replays():
    result = validate(SOUND | {"placed": None}, heading() + ORDER + ALWAYS_OK, "--trace", "t.jsonl")
    assert (result.code, vetbox("replay", "t.jsonl").code) == (0, 0)


@pytest.mark.parametrize(
    ("change", "number", "path", "words"),
    [
        ({"buyer": None}, 2, "$", "buyer is null"),
        ({"buyer": "TBC"}, 4, "$.buyer", "the placeholder 'TBC'"),
        ({"buyer": 7}, 3, "$.buyer", "write '7'"),
        ({"colour": None}, 1, "$.colour", "buyer, placed, urgent, tags, lines"),
        ({"Buyer": "B"}, 1, "$.Buyer", "give only 'buyer'"),
        ({"plcaed": "2027-03-01"}, 1, "$.plcaed", "rename it to 'placed'"),
        ({"placed": "2027-02-30"}, 3, "$.placed", "a real date"),
        ({"placed": "2027-03-01T08:00"}, 3, "$.placed", "write '2027-03-01'"),
        ({"urgent": "Yes"}, 3, "$.urgent", "write true"),
        ({"tags": "a"}, 3, "$.tags", "must be a list"),
        ({"tags": ["a", "b", "a"]}, 5, "$.tags[2]", "has 'a' twice"),
        ({"tags": [None]}, 3, "$.tags[0]", "an entry of tags is null"),
        ({"lines": []}, 3, "$.lines", "at least one entry"),
        ({"lines": [" "]}, 4, "$.lines[0]", "is blank"),
        ({"lines": [1.5]}, 3, "$.lines[0]", "an id or an object"),
        ({"lines": [{"quantity": 10}]}, 3, "$.lines[0].quantity", "from 1 to 9"),
        ({"lines": [{"quantity": "2"}]}, 3, "$.lines[0].quantity", "write 2"),
        ({"lines": [{"order_quantity": 2}]}, 1, "$.lines[0].order_quantity", "to 'quantity'"),
        ({"lines": [{"quantity": 1, "unitPrice": 2}]}, 1, "$.lines[0].unitPrice", "'unit_price'"),
        ({"lines": [{"quantity": 1, "grade": "Prem"}]}, 3, "$.lines[0].grade", "write 'premium'"),
        ({"lines": [{"quantity": 1, "unit_price": 10**40 + 1}]}, 3, "$.lines[0].unit_price", ""),
    ],
)
def test_each_misfit_is_one_finding(change, number, path, words):
    [(rule_id, found_path, message)] = faults(SOUND | change)
    assert (rule_id, found_path, words in message) == (f"SHAPE-00{number}", path, True)


def test_rules_judge_what_was_meant_and_are_silent_on_what_is_not_there():
    rules = rule("expr", "SMALL", scope="lines[]", expr="self.quantity < 3")
    rules += rule("expr", "DATED", expr="self.placed < '2028'")
    lines = [{"quantity": "5"}, {"quantity": "many"}, False, {"Quantity": 4}]
    found = faults({"customer": "Acme", "lines": lines}, rules)
    judged = [(rule_id, path) for rule_id, path, _ in found if not rule_id.startswith("SHAPE")]
    assert judged == [("SMALL", "$.lines[0]"), ("SMALL", "$.lines[3]")]


def test_a_rule_that_cannot_be_evaluated_is_still_an_error_where_the_shape_fits():
    assert validate(SOUND, heading() + ORDER + rule("expr", expr="self.placed < '2028'")).code == 2


def test_a_child_changes_adds_and_drops_fields():
    write("parent.toml", heading() + ORDER + ALWAYS_OK)
    changes = "[shape.line]\nquantity.max = 99\n[shape.document]\nbuyer = false\n"
    policy = f'[policy]\nextends = "parent.toml"\n{changes}site = {{ type = "text" }}\n'
    assert validate({"site": "", "lines": [{"quantity": 99}]}, policy).code == 0
    assert validate(SOUND | {"site": ""}, policy).code == 1


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('[shape.root]\na = { type = "text" }', "starts at [shape.document]"),
        ('[shape.document]\na = { type = "txet" }', "did you mean 'text'"),
        ("[shape.document]\na = 5", "a name in quotes"),
        ("[shape.document]\na = { optional = true }", "type is missing"),
        ('[shape.document]\na = { type = ["text", "date"] }', "at most one plain type"),
        ('[shape.document]\na = { type = "text", min = 1 }', "min goes with"),
        ('[shape.document]\na = { type = "date", allowed = ["x"] }', "allowed goes with"),
        ('[shape.document]\na = { type = "text", unique = true }', "unique goes with"),
        ('[shape.document]\na = { type = "document" }', "holds itself"),
        (ORDER + '[shape.lines]\nb = { type = "text" }', "did you mean 'line'"),
        (
            ORDER
            + '[[waiver]]\nrule = "SHAPE-001"\nreason = "r"\nowner = "o"\nexpires = 2030-01-01',
            "cannot be waived",
        ),
    ],
)
def test_a_bad_shape_does_not_load(text, words):
    result = vetbox("explain", write("p.toml", heading() + ALWAYS_OK + text))
    assert (result.code, words in result.err) == (2, True), result.err


def test_a_policy_with_a_shape_and_no_rule_may_have_a_waiver():
    waiver = '[[waiver]]\nrule = "INPUT-101"\nreason = "r"\nowner = "o"\nexpires = 2030-01-01\n'
    policy = heading() + '[shape.document]\na = "text"\n' + waiver
    assert validate({"a": "x"}, policy, "--as-of", "2027-01-04").code == 0
    assert validate({"a": 1}, policy, "--as-of", "2027-01-04").code == 1
    assert "has no rule 'R'" in validate({}, policy.replace("INPUT-101", "R")).err


@pytest.mark.parametrize(
    "line",
    [
        "explain p.toml",
        "brief p.toml",
        "test p.toml",
        "probe d.json --policy p.toml",
        *(f"validate d.json --policy p.toml --format {x}" for x in ("html", "sarif", "junit")),
    ],
)
def test_each_command_takes_a_policy_with_a_shape_and_no_rule(line):
    test = '[[test]]\nname = "t"\ndocument = { a = 1 }\nverdict = "fail"\n'
    assert validate({"a": "x"}, heading() + '[shape.document]\na = "text"\n' + test).code == 0
    assert vetbox(*line.split()).code == line.startswith("probe")  # blank text survives


def test_tables_that_multiply_one_another_meet_the_limit():
    names = ["document", *(f"t{level}" for level in range(15))]
    text = "".join(
        f'[shape.{name}]\na = {{ type = "{inner}" }}\nb = {{ type = "{inner}" }}\n'
        for name, inner in zip(names, [*names[1:], "text"], strict=True)
    )
    assert (
        "limit of 1000 fields"
        in vetbox("explain", write("p.toml", heading() + ALWAYS_OK + text)).err
    )


def test_explain_shows_the_shape():
    assert (
        "  shape.line:\n    quantity = "
        in vetbox("explain", write("p.toml", heading() + ORDER + ALWAYS_OK)).out
    )


def test_a_shape_needs_no_rule_and_a_field_no_more_than_the_name_of_its_type():
    policy = heading() + '[shape.document]\nplaced = "date"\n'
    codes = [validate(each, policy).code for each in ({"placed": "2027-03-01"}, {"placed": 1}, {})]
    assert codes == [0, 1, 1]
