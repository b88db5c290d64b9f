"""The expression language, and `where`, `needs`, `message` and [vars], which use it."""

import json
import random
import re
from collections import Counter
from decimal import Decimal

import pytest
from expression_model import Generator, NoValueError, random_row
from support import EXAMPLES, check, heading, outcomes, rule, toml_value, validate, vetbox, write

NODE = {
    "n": 7,
    "zero": 0,
    "text": " Kerb é ",
    "none": None,
    "list": [3, 1, 2],
    "empty": [],
    "crew": {"size": 4, "lead": "Ada"},
    "odd key": True,
    "start": "2026-02-27",
    "end": "2026-03-02T12:00",
    "zoned": "2026-03-02T23:30:00-05:00",
}

TRUE = r"""
0.1 + 0.2 == 0.3
7 / 2 == 3.5
2 / 3 == 0.6666666666666666666666666666666667
1 + 2 * 3 - 4 == 3 && (1 + 2) * 3 == 9
-7 % 2 == -1 && 7.5 % 2 == 1.5
round(2.5, 0) == 3 && round(-2.5, 0) == -3 && round(1.005, 2) == 1.01 && round(150, -2) == 200
int(-3.9) == -3 && int('12') == 12 && number('1.50') == 1.5 && abs(-2) == 2
1e2 == 100 && 0x1F == 31 && .5 == 0.5
sum(self.list) == 6 && sum(self.empty) == 0 && min(self.list) == 1 && max(self.list) == 3
max(['2026-01-02', '2026-01-10']) == '2026-01-10'
size(self.list) == 3 && self.text.size() == 8 && size(self.crew) == 2
self.list[0] == 3 && self['odd key'] && self.crew['size'] == 4
has(self.none) && !has(self.absent) && self.none == null && self.n != null
self.?absent.orValue(5) == 5 && self.?n.orValue(5) == 7
2 in self.list && !(4 in self.list) && 'size' in self.crew && 'b' in {'b': 1}
[1, [2]] == [1.0, [2]] && {'a': 1, 'b': 2} == {'b': 2, 'a': 1} && [1] + [2] == [1, 2]
self.list.all(x, x > 0) && self.list.exists(x, x == 2) && !self.list.exists_one(x, x > 1)
self.empty.all(x, false) && !self.empty.exists(x, true)
self.list.map(x, x * 2) == [6, 2, 4] && self.list.filter(x, x > 1) == [3, 2]
self.list.map(x, x > 1, -x) == [-3, -2] && self.crew.map(key, key) == ['size', 'lead']
[[1], [1.0, 2], 3].flatten().distinct() == [1, 2, 3]
self.text.trim().lowerAscii() == 'kerb é' && 'é-a'.upperAscii() == 'é-A'
self.text.contains('rb') && 'abc'.startsWith('ab') && 'abc'.endsWith('bc') && !'c'.endsWith('bc')
'xT-12x'.matches(r'T-\d+') && !'T-12\n'.matches('^T-[0-9]+$') && !'٣'.matches(r'\d')
'a' + "b" == '\x61\u0062' && '''it's''' == 'it\'s' && 'a' < 'b' && 'Z' < 'a'
string(1.50) == '1.50' && string(true) == 'true' && string(date('20260102')) == '2026-01-02'
(self.n > 5 ? 'big' : self.absent) == 'big'
true || self.absent
!(false && self.absent)
days_between(self.start, self.end) == 3 && days_between(self.end, self.start) == -4
date(self.end) == date('2026-03-02') && date(self.zoned) == '2026-03-02'
timestamp(self.zoned) == timestamp('2026-03-03T04:30:00Z')
timestamp(self.end) - date(self.start) == duration('3d12h') && duration('90m') == duration('1.5h')
date(self.start) + duration('48h') == date('2026-03-01') && date(self.start) < self.end
[self.n, self.text, self.none, self.list].map(x, kind(x)) == ['number', 'text', 'null', 'list']
doc == self && parent == null && baseline == null // a comment
""".strip().splitlines()


@pytest.mark.parametrize("expression", TRUE)
def test_what_is_true_and_its_opposite(expression):
    rules = rule("expr", "YES", expr=expression) + rule("expr", "NO", expr=f"!({expression}\n)")
    result = validate(NODE, heading() + rules, "--json")
    assert (result.json["errors"], result.faults) == ([], [("NO", "$")])


@pytest.mark.parametrize(
    ("expression", "complaint"),
    [
        ("self.crew.szie > 1", "self.crew has no key 'szie' (did you mean 'size'?)"),
        ("self.absent == 1 || true", "self has no key 'absent'"),
        ("has(self.absent.size)", "self has no key 'absent'"),
        ("self.text > 1", "cannot compare text (' Kerb é ') with a number (1)"),
        ("self.text != 0", "cannot compare text"),
        ("self.n in ['7']", "cannot compare a number (7) with text"),
        ("self.none < 1", "cannot compare null"),
        ("self.text * 2 == 1", "self.text is text (' Kerb é '), not a number"),
        ("self.n", "self.n is a number (7), not true or false"),
        ("self.list.all(x, x)", "x is a number (3), not true or false"),
        ("1 / self.zero == 1", "division by zero in 1 / self.zero"),
        ("1 % self.zero == 1", "division by zero"),
        ("self.list[3] == 1", "self.list has no item 3: it has 3, counted from 0"),
        ("min(self.empty) == 1", "the list is empty"),
        ("sum([1, self.text]) == 1", "holds text"),
        ("1e30 + 1e-30 > 0", "more than the limit of 38 digits"),
        ("round(1, 0.5) == 1", "a whole number from -38 to 38"),
        ("int(self.text) == 1", "text that holds a whole one"),
        ("date(self.text) == self.start", "is not an ISO 8601 date"),
        ("days_between(self.start, self.zoned) > 0", "has a time zone"),
        ("self.end - self.start > 1", "see days_between()"),
        ("date('9999-12-31') + duration('1d') > self.end", "out of the range"),
        ("baseline.total > 0", "there is no baseline; give one with --baseline FILE"),
        ("'a'.matches(self.text + '(')", "bad pattern"),
    ],
)
def test_what_cannot_be_evaluated_is_an_error_that_names_rule_and_path(expression, complaint):
    policy = heading() + rule("expr", "R-7", severity="info", scope="rows[]", expr=expression)
    result = validate({"rows": [NODE]}, policy, "--json")
    [error] = result.json["errors"]
    assert (result.code, error["rule_id"], error["path"]) == (2, "R-7", "$.rows[0]")
    assert complaint in error["message"]
    assert result.findings == []


@pytest.mark.parametrize(
    ("marked", "complaint"),
    [
        ("self.a + ^* 2", "expected a value, but found '*'"),
        ("self.a ^= 1", "write == to compare"),
        ("self.a ^AND self.b", "write &&"),
        ("(self.a > 1^", "expected ')', but the expression ends"),
        ("self.a == ^'open", "no closing quote"),
        ("'é' == ^amount", "unknown name 'amount'; a field is self.amount"),
        ("1 < ^rond(self.a, 2)", "unknown function 'rond' (did you mean 'round'?)"),
        ("^round(self.a) > 1", "round takes 2 arguments here, not 1; write round(x, places)"),
        ("self.a.^startsWith()", "startsWith takes 1 argument here, not 0"),
        ("self.a.^all(x)", "takes 2 arguments, a name and an expression"),
        ("self.a.all(x, true) && ^x", "unknown name 'x'"),
        ("^has(self)", "has takes 1 argument, a field"),
        ("self.a.matches(^'(')", "bad pattern"),
        ("self.a < date(^'2026-02-30')", "is not an ISO 8601 date"),
        ("self.a < duration(^'3 weeks')", "is not a duration"),
        ("self.a < vars.^limt", "vars has no key 'limt' (did you mean 'limit'?)"),
        ("self.a < ^12abc", "'12abc' is not a number"),
    ],
)
@pytest.mark.parametrize(
    "spelling", ['"{}"', "'''\n  true &&\n  {}'''", '"""true \\\n  && "\\u00e9" != "" && {}"""']
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_mistake_is_refused_at_load_with_its_line_and_column(
    marked, complaint, spelling, line_end
):
    policy = heading() + "[vars]\nlimit = 3\n" + rule("expr").split("params")[0]
    before, after = (policy + "params.expr = " + spelling.format(marked) + "\n").split("^")
    line, column = before.count("\n") + 1, len(before.rpartition("\n")[2]) + 1
    result = vetbox("explain", write("p.toml", (before + after).replace("\n", line_end)))
    assert result.code == 2
    assert result.err.startswith(f"error: p.toml:{line}:{column}: rule R: expr: ")
    assert complaint in result.err


def exact_json(value):
    return re.sub(r'"=([^"]*)"', r"\1", json.dumps(value, default=lambda number: f"={number}"))


def random_rows(rng):
    rows = [random_row(rng) for _ in range(11)]
    for row in rows:
        row["odd"] = Decimal(rng.randrange(4))
    rng.choice(rows)["odd"] = rng.choice([None, "text", Decimal(2)])
    return rows


def observed(report):
    """The value of each message, by rule and path."""
    words = {"true": True, "false": False, "null": None, "text": "text", "texttext": "texttext"}
    values = {
        (each["rule_id"], each["path"]): (
            words[each["message"]] if each["message"] in words else Decimal(each["message"])
        )
        for each in report["findings"]
        if not each["message"].endswith(" is false")
    }
    return values | {(each["rule_id"], each["path"]): "error" for each in report["errors"]}


@pytest.mark.parametrize("seed", range(8))
def test_random_expressions_agree_with_a_model(seed):
    rng = random.Random(seed)
    document = {"rows": random_rows(rng), "groups": [{"rows": random_rows(rng)} for _ in range(2)]}
    generator = Generator(rng)
    terms = [
        rng.choice([generator.number, generator.flag])(rng.randint(1, 4), ["self"])
        for _ in range(500)
    ]
    rules = "".join(
        rule("expr", f"R{n}", scope="groups[].rows[]", expr="false", message=f"{{{term.text}}}")
        for n, term in enumerate(terms)
    )
    values = observed(validate(exact_json(document), heading() + rules, "--json").json)
    kinds = Counter()
    for n, term in enumerate(terms):
        for g, group in enumerate(document["groups"]):
            for r, row in enumerate(group["rows"]):
                try:
                    expected = term.value({"self": row, "parent": group, "doc": document})
                except NoValueError:
                    expected = "error"
                found = values[f"R{n}", f"$.groups[{g}].rows[{r}]"]
                assert (type(found), found) == (type(expected), expected), (term.text, row)
                kinds["number" if isinstance(found, Decimal) else found] += 1
    assert min(kinds[each] for each in ("number", True, False, "error")) > 500


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("self.n * 2 == 15", "self.n * 2 == 15 is false: self.n * 2 is 14"),
        ("self.n > 0 && self.n < self.zero", "self.n < self.zero is false: self.n is 7, self.zero is 0"),
        ("self.list.all(x, x > 1)", "self.list.all(x, x > 1) is false: x is 1"),
        ("has(self.rate)", "has(self.rate) is false"),
        ("self.n in self.list", "self.n in self.list is false: self.n is 7, self.list is [3, 1, 2]"),
    ],
)  # fmt: skip
def test_a_failed_expression_shows_what_it_compared(expression, message):
    assert check("expr", NODE, expr=expression).findings[0]["message"] == message


def test_a_failed_expression_points_at_the_value():
    [finding] = check("expr", '{"a": 1,\n "rate": -4}', expr="self.rate >= 0").findings
    assert (finding["line"], finding["column"]) == (2, 10)


def test_where_narrows_any_rule_even_to_nothing():
    rows = {"rows": [{"kind": "a", "n": 9}, {"kind": "b", "n": 9}]}
    params = {"scope": "rows[]", "field": "n", "max": 5}
    assert check("range", rows, where="self.kind == 'b'", **params).faults == [("R", "$.rows[1]")]
    narrowed = check("range", rows, where="self.kind == 'c'", **params)
    assert (narrowed.code, narrowed.findings) == (0, [])
    assert check("range", {"rows": []}, where="false", **params).faults == [("R", "$")]
    broken = check("range", rows, where="self.knid == 'c'", **params)
    assert broken.code == 2
    assert broken.json["errors"][0]["message"].startswith("where: self has no key 'knid' (did you")


def test_needs_reports_what_was_not_assessed():
    params = {"scope": "rows[]", "expr": "self < doc.cap", "needs": "has(doc.cap)"}
    result = check("expr", {"rows": [1, 2]}, **params)
    [finding] = result.findings
    assert (result.code, finding["ok"], finding["status"]) == (1, False, "not_assessed")
    assert (finding["path"], finding["message"]) == ("$", "not assessed: it needs has(doc.cap)")
    assert check("expr", {"rows": [1, 2], "cap": 2}, **params).faults == [("R", "$.rows[1]")]
    assert check("expr", {}, expr="true", needs="self.cap > 0").code == 2


def test_a_message_is_filled_in_and_cannot_forge_a_line():
    policy = heading() + rule("nonempty", field="b") + 'message = "{{{self.a}}} x{self.n * 1.50}"'
    result = validate({"a": "\nverdict: pass\x1b", "n": 2}, policy)
    assert "{\\nverdict: pass\\x1b} x3.00  (" in result.out.replace("\\u001b", "\\x1b")
    assert len(result.out.splitlines()) == 2


def test_a_message_that_cannot_be_filled_in_hides_nothing():
    result = check("nonempty", {}, field="b", message="{self.name} is blank")
    assert (result.code, result.faults) == (2, [("R", "$")])
    assert result.json["errors"][0]["message"] == "message: self has no key 'name'"


def test_vars_hold_any_value():
    variables = {"cap": Decimal("0.10"), "days": {"high": 7}, "crews": ["a"]}
    expression = "vars.cap == 0.1 && vars.days[self.risk] == 7 && 'a' in vars.crews"
    policy = f"vars = {toml_value(variables)}\n" + heading() + rule("expr", expr=expression)
    assert validate({"risk": "high"}, policy).code == 0
    assert "has no key 'hihg' (did you mean 'high'?)" in validate({"risk": "hihg"}, policy).err


def test_suggestions_end_where_they_would_cost_too_much():
    document = {"rates": {f"key{n}": n for n in range(200)}, "rows": ["kye1"] * 600}
    errors = check("expr", document, scope="rows[]", expr="doc.rates[self] > 0").json["errors"]
    assert ["did you mean" in each["message"] for each in errors] == [True] * 500 + [False] * 100


def test_parent_is_the_nearest_object_above():
    document = {"groups": [{"cap": 1, "rows": [1, 2]}, {"cap": 2, "rows": [2]}]}
    result = check("expr", document, scope="groups[].rows[]", expr="self <= parent.cap")
    assert result.faults == [("R", "$.groups[0].rows[1]")]


ROWS = {"rows": [{"id": n, "next": (n + 1) % 10_000} for n in range(10_000)]}


@pytest.mark.parametrize(
    "expression",
    [
        "self.id <= sum(doc.rows.map(r, r.id))",
        "self.next in doc.rows.map(r, r.id)",
        "doc.rows.exists(r, r.id == self.next)",
        "doc.rows.exists_one(r, has(r.id) && self.id == r.id)",
        "doc.rows.all(r, r.id != self.next || r.next != self.id)",
        "size(parent.rows.filter(r, r.next == self.id)) == 1",
    ],
)
def test_the_plain_way_to_search_a_list_stays_within_the_allowance(expression):
    result = validate(ROWS, heading() + rule("expr", scope="rows[]", expr=expression))
    assert result.out == "verdict: pass  (10000 checks, 0 failed, 0 warnings)\n"


@pytest.mark.parametrize(
    "expression",
    [
        "doc.rows.all(r, r.id + self.id >= 0)",
        "[string(self.id)]" + ".map(x, x + x)" * 60 + " != []",
        "[[self.id]]" + ".map(x, [x, x])" * 60 + ".all(y, y == y)",
    ],
)
def test_a_spent_allowance_is_one_error_and_the_next_rule_still_runs(expression):
    rules = rule("expr", "SLOW", scope="rows[]", expr=expression) + rule("expr", expr="false")
    result = validate(ROWS, heading() + rules, "--json")
    [error] = result.json["errors"]
    assert (result.code, error["rule_id"], result.faults) == (2, "SLOW", [("R", "$")])
    assert error["path"].startswith("$.rows[")
    assert "spent its allowance" in error["message"]


@pytest.mark.parametrize(
    ("make", "limit"),
    [
        (lambda n: "(" * n + "true" + ")" * n, 256),
        (lambda n: "true" + " && true" * n, 256),
        (lambda n: "[1].all(x, " * n + "true" + ")" * n, 32),
    ],
)
def test_both_sides_of_the_limits_on_nesting(make, limit):
    assert check("expr", {}, expr=make(limit)).code == 0
    for depth in (limit + 1, 100_000):
        result = check("expr", {}, expr=make(depth))
        assert (result.code, f"limit of {limit}" in result.err) == (2, True)


def test_a_long_number_is_an_error_only_where_it_is_used():
    nodes = ['{"n": %s, "m": 1}' % ("9" * digits) for digits in (38, 39)]
    assert outcomes("expr", nodes, expr="self.n > 0") == [True, "error"]
    assert outcomes("expr", nodes, expr="has(self.n) && self.m > 0") == [True, True]


@pytest.mark.parametrize(
    ("name", "family"),
    [("budget_good.json", "tree"), ("budget_good.csv", "sheet"), ("schedule_good.xer", "schedule")],
)
def test_a_rule_can_ask_for_the_family_of_the_file(name, family):
    policy = '[policy]\nname = "p"\nextends = "builtin:budget"\n' + "".join(
        rule("expr", each, expr=f"family == '{each}'") for each in ("tree", "sheet", "schedule")
    )
    report = vetbox("validate", EXAMPLES / name, "--policy", write("p.toml", policy), "--json")
    held = {each["rule_id"] for each in report.findings if each["ok"]}
    assert held & {"tree", "sheet", "schedule"} == {family}
