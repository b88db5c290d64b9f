"""A number of more than 38 digits is compared exactly or refused, and is never rounded."""

import pytest
from support import heading, outcomes, rule, validate, vetbox, write

LONG = "1234567890" * 4
SAME = [
    (LONG, LONG),
    (LONG, LONG + ".000"),
    (LONG, LONG[:-1] + "e1"),
    (LONG, f"1.{LONG[1:]}E+39"),
    (f"-0.000{LONG}", f"-{LONG}e-43"),
    ("1" + "0" * 60, "1e60"),
    ("1." + "0" * 60, "1"),
    ("-0." + "0" * 60 + "e7", "0"),
    (LONG * 20, LONG * 20 + ".0"),
]
# The first of each pair is the smaller.
DIFFERENT = [
    ("9" * 38 + "8", "9" * 39),
    ("9" * 39, "1e39"),
    (LONG, LONG[:-1] + "1"),
    (LONG, LONG + "." + "0" * 50 + "1"),
    (f"-{LONG}1", f"-{LONG}0"),
    ("1", "1." + "0" * 60 + "1"),
    ("1", str(2**128 + 1)),
    ("-" + LONG, LONG),
    (LONG * 20 + "1", LONG * 20 + "2"),
]
PAIRS = [(a, b, True) for a, b in SAME] + [(a, b, False) for a, b in DIFFERENT]
ARE_SAME = [is_same for _, _, is_same in PAIRS]
ARE_DIFFERENT = [not is_same for is_same in ARE_SAME]


def nodes(template):
    return [template.replace("A", a).replace("B", b) for a, b, _ in PAIRS]


@pytest.mark.parametrize(
    "expression",
    [
        "self.a == self.b",
        "self.a != self.b",
        "self.a < self.b",
        "self.a >= self.b",
        "self.a in self.bs",
        "self.bs.exists(b, b == self.a)",
        "self.aa == self.bs",
        "size((self.aa + self.bs).distinct()) == 1",
    ],
)
def test_an_expression_refuses_a_long_number(expression):
    def nine(letter):
        return "[" + ",".join(letter * 9) + "]"

    documents = nodes(f'{{"a": A, "b": B, "aa": {nine("A")}, "bs": {nine("B")}}}')
    # Zeros before the first other digit do not count, so one pair is not long at all.
    del documents[SAME.index(("-0." + "0" * 60 + "e7", "0"))]
    assert set(outcomes("expr", documents, expr=expression)) == {"error"}


def test_the_refusal_names_the_limit():
    for check in (rule("expr", expr="self.a == self.a"), rule("range", field="a", min=0)):
        result = validate(f'{{"a": {LONG}}}', heading() + check)
        assert (result.code, "limit of 38 digits" in result.out + result.err) == (2, True)


@pytest.mark.parametrize("as_ids", [False, True])
def test_unique_is_exact(as_ids):
    documents = nodes('{"rows": [{"n": A}, {"n": B}]}')
    assert outcomes("unique", documents, items="rows", field="n", as_ids=as_ids) == ARE_DIFFERENT


def test_acyclic_is_exact():
    documents = nodes('{"rows": [{"id": A, "depends_on": [B]}]}')
    assert outcomes("acyclic", documents, items="rows") == ARE_DIFFERENT


def judge_each(document, check):
    """Judges each pair by itself, with its numbers in place of A and B."""
    results = []
    for each, rules in zip(nodes(document), nodes(check), strict=True):
        result = validate(each, heading() + rules)
        results.append({0: True, 1: False}.get(result.code, result.err))
    return results


def test_references_are_exact():
    check = rule("references", field="link", target="rows")
    assert judge_each('{"link": A, "rows": [{"id": B}]}', check) == ARE_SAME


def test_enum_is_exact():
    check = rule("enum", field="n", allowed=["B"]).replace('"B"', "B")
    assert judge_each('{"n": A}', check) == ARE_SAME


@pytest.mark.parametrize(
    ("schema", "document", "expected"),
    [
        ('{"const": B}', "A", ARE_SAME),
        ('{"const": [{"n": B}]}', '[{"n": A}]', ARE_SAME),
        ('{"enum": [true, B]}', "A", ARE_SAME),
        ('{"uniqueItems": true}', "[A, B]", ARE_DIFFERENT),
        ('{"minimum": B}', "A", ARE_SAME),
        ('{"exclusiveMaximum": B}', "A", ARE_DIFFERENT),
    ],
)
def test_a_schema_is_exact(schema, document, expected):
    assert judge_each(document, rule("schema", schema=schema)) == expected


@pytest.mark.parametrize(
    ("name", "text"),
    [("d.yaml", "rows: [{n: A}, {n: B}]"), ("d.toml", "rows = [{n = A}, {n = B}]")],
)
def test_other_formats_keep_every_digit(name, text):
    policy = write("p.toml", heading() + rule("unique", items="rows", field="n"))
    codes = [vetbox("validate", write(name, each), "--policy", policy).code for each in nodes(text)]
    assert codes == [int(is_same) for is_same in ARE_SAME]
