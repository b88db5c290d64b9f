"""Schemas that declare a draft before 2020-12."""

import json
from urllib.parse import urljoin

import jsonschema
import pytest
from support import check, heading, outcomes, rule, validate, write

DRAFT_6 = "http://json-schema.org/draft-06/schema#"
DRAFT_7 = "http://json-schema.org/draft-07/schema#"
DRAFT_2019 = "https://json-schema.org/draft/2019-09/schema"
PAIR = [{"type": "string"}, {"type": "number"}]

VALUES = [
    *[[], ["a"], ["a", 1], [1, "a"], ["a", 1, None], ["a", 1, 2], [["a", 1], ["a", "b"]], "a", 1],
    *[{}, {"a": 1}, {"a": 1, "b": 1}, {"b": 1}, {"a": 1, "b": 1, "c": 1}, {"c": 1}],
]

IN_ALL = [
    {"items": PAIR},
    {"items": PAIR, "additionalItems": False},
    {"items": PAIR, "additionalItems": True},
    {"items": PAIR, "additionalItems": {"type": "null"}},
    {"items": {"type": "string"}, "additionalItems": False},
    {"allOf": [{"items": PAIR}], "additionalItems": False},
    {"items": {"items": PAIR}},
    {"not": {"items": [True, False]}},
    {"items": [{"type": "string"}, {"$ref": "#/items/0"}]},
]

BEFORE_2019 = [
    {"dependencies": {"a": ["b"]}},
    {"dependencies": {"a": ["b", "c"], "b": {"required": ["a"]}, "c": False, "d": []}},
    {"definitions": {"p": {"$id": "#pair", "items": PAIR}}, "allOf": [{"$ref": "#pair"}]},
    {"definitions": {"p": {"items": PAIR}}, "$ref": "#/definitions/p"},
]

IN_2019 = [
    {"items": PAIR, "unevaluatedItems": False},
    {"$defs": {"p": {"$anchor": "p", "items": PAIR}}, "$ref": "#p", "maxItems": 2},
    {"dependentRequired": {"a": ["b"]}},
]


@pytest.mark.parametrize(
    ("draft", "schema"),
    [(draft, each) for draft in [DRAFT_6, DRAFT_7] for each in IN_ALL + BEFORE_2019]
    + [(DRAFT_2019, each) for each in IN_ALL + IN_2019],
)
def test_a_schema_is_applied_by_the_rules_of_its_draft(draft, schema):
    schema = {"$schema": draft, **schema}
    oracle = jsonschema.validators.validator_for(schema)(schema)
    write("s.json", schema)
    whole = json.dumps({"not": {"not": {"$ref": "s.json"}}})
    found = outcomes("schema", [json.dumps(each) for each in VALUES], schema=whole)
    assert found == [oracle.is_valid(each) for each in VALUES]


def against(schema, document):
    return check("schema", document, file=write("s.json", schema))


def test_contains_evaluates_no_item_in_2019():
    schema = {"contains": {"type": "string"}, "unevaluatedItems": False}
    assert against(schema, ["a"]).code == 0
    assert against({"$schema": DRAFT_2019, **schema}, ["a"]).code == 1


def test_a_file_without_a_draft_has_that_of_the_one_that_refers_to_it():
    write("pair.json", {"items": PAIR, "dependencies": {"a": ["b"]}})
    schema = {"$schema": DRAFT_7, "$ref": "pair.json"}
    assert against(schema, ["a", "b"]).faults == [("R", "$[1]")]
    assert "'b' is missing, and must come with 'a'" in against(schema, {"a": 1}).out


@pytest.mark.parametrize(
    ("draft", "schema", "cause"),
    [
        (DRAFT_7, {"$ref": "#/definitions/a", "items": PAIR}, "ignores items beside $ref"),
        (DRAFT_6, {"$ref": "#/definitions/a", "dependencies": {}}, "draft-06 ignores dependencies"),
        (DRAFT_7, {"not": {"$id": "a/", "$ref": "b.json"}}, "ignores $id beside $ref"),
        (DRAFT_7, {"dependentRequired": {}}, "draft-07 has no dependentRequired"),
        (DRAFT_7, {"unevaluatedItems": False}, "draft-07 has no unevaluatedItems"),
        (DRAFT_7, {"dependencies": {"a": "b"}}, "lists of names, or schemas"),
        (DRAFT_7, {"dependencies": {"a": [], "b": {"$ref": "#"}}}, "without end"),
        (DRAFT_7, {"items": [1]}, "a schema must be an object"),
        (DRAFT_7, {"items": PAIR, "additionalItem": False}, "did you mean 'additionalItems'"),
        (DRAFT_6, {"if": True, "then": False}, "draft-06 has no if"),
        (DRAFT_2019, {"prefixItems": PAIR}, "2019-09 has no prefixItems"),
        (DRAFT_2019, {"dependencies": {"a": ["b"]}}, "write dependentRequired"),
        (DRAFT_2019, {"items": {"$recursiveRef": "#"}}, "$recursiveRef is not supported"),
        (DRAFT_2019, {"$id": "#a"}, "write $anchor"),
    ],
)
def test_what_cannot_be_applied_rightly_is_refused(draft, schema, cause):
    result = against({"$schema": draft, **schema}, [])
    assert (result.code, cause in result.out) == (2, True), result.out


BASES = ["http://a/b/c/d;p?q", "http://a/b/c/d?q=/x/y", "http://a?q", "http://a/b/é d/"]
REFERENCES = [
    "g:h",
    "g",
    "./g",
    "g/",
    "/g",
    "//g",
    "?y",
    "g?y",
    "g;x?y",
    ".",
    "./",
    "..",
    "../",
    "../g",
    "../..",
    "../../",
    "../../g",
    "../../../g",
    "/./g",
    "/../g",
    "g.",
    ".g",
    "g..",
    "..g",
    "./../g",
    "./g/.",
    "g/./h",
    "g/../h",
    "g;x=1/../y",
    "g?y/./x",
    "g?y/../x",
    "//g?a/b",
]


@pytest.mark.parametrize("base", BASES)
def test_a_url_is_resolved_as_python_does_it(base):
    """Each reference must reach the one schema that has its absolute form for an id."""
    wanted = {each: urljoin(base, each) for each in REFERENCES if urljoin(base, each) != base}
    schema = {
        "$id": base,
        "properties": {each: {"$ref": each} for each in wanted},
        "$defs": {str(n): {"$id": url, "const": url} for n, url in enumerate(set(wanted.values()))},
    }
    policy = heading() + rule("schema", schema=json.dumps(schema))
    assert validate(wanted, policy).code == 0
    wrong = validate(dict.fromkeys(wanted, "x"), policy, "--json")
    assert wrong.json["counts"]["failed"] == len(wanted)
