"""The check `schema`, beyond the public suite."""

import copy
import datetime
import json
import random
import shutil
import uuid
from pathlib import Path
from typing import Annotated, Literal

import jsonschema
import pytest
from pydantic import BaseModel, ConfigDict, Field
from support import ROOT, check, heading, rule, validate, vetbox, write

DRAFT_7 = "http://json-schema.org/draft-07/schema#"


def against(schema, document, **params):
    return check("schema", document, file=write("s.json", schema), **params)


def violations(schema, document, **params):
    result = against(schema, document, **params)
    assert result.json["errors"] == []
    return [(each["path"], each["message"]) for each in result.findings if not each["ok"]]


def test_each_violation_is_a_finding_at_its_own_path():
    row = {
        "required": ["id", "crew"],
        "properties": {"id": {}, "crew": {"type": "integer", "maximum": 9}, "status": {}},
        "additionalProperties": False,
    }
    text = '{"rows": [{"crew": 9.5},\n {"id": 1, "crew": 2, "staus": 1}]}'
    schema = {"properties": {"rows": {"items": row}}}
    assert violations(schema, text) == [
        ("$.rows[0]", "'id' is missing"),
        ("$.rows[0].crew", "9.5 is not of type 'integer'"),
        ("$.rows[0].crew", "9.5 is above the maximum of 9"),
        ("$.rows[1].staus", "the key 'staus' is not allowed (did you mean 'status'?)"),
    ]
    last = against(schema, text).findings[-1]
    assert (last["line"], last["column"]) == (2, 32)
    assert against(row, text, scope="rows[]").faults == against(schema, text).faults


@pytest.mark.parametrize(
    ("schema", "document", "path", "message"),
    [
        ({"enum": ["a", [1], None]}, '"b"', "$", "'b' is not one of: 'a', [1], null"),
        ({"multipleOf": 0.01}, "19.991", "$", "19.991 is not a multiple of 0.01"),
        ({"exclusiveMinimum": 0}, "0.0", "$", "0.0 is not above 0"),
        ({"minLength": 2}, '"é"', "$", "'é' has 1 character, but must have at least 2"),
        ({"uniqueItems": True}, "[1, 2, 1.0]", "$[2]", "1.0 repeats item 0, and items must be unique"),
        ({"propertyNames": {"pattern": "^a"}}, {"b": 1}, "$.b", "this key is not allowed: 'b' does not match /^a/"),
        ({"anyOf": [{"required": ["a"]}, {"properties": {"b": False}}]}, {"b": 1}, "$", "it fits none of the 2 choices of anyOf: (1) 'a' is missing; (2) $.b: the schema allows nothing here"),
        ({"oneOf": [{}, False, {}]}, "1", "$", "it fits choices 1 and 3 of oneOf, and must fit only one"),
    ],
)  # fmt: skip
def test_a_message_says_what_to_change(schema, document, path, message):
    assert violations(schema, document) == [(path, message)]


@pytest.mark.parametrize("inline", [{"type": "array"}, '{"type": "array", "default": null}'])
def test_a_schema_can_stand_in_the_policy(inline):
    assert [check("schema", each, schema=inline).code for each in ([], {})] == [0, 1]


def test_formats_are_asserted_unless_switched_off():
    assert against({"format": "date"}, '"2026-02-30"').code == 1
    assert against({"format": "date"}, '"2026-02-30"', formats=False).code == 0
    assert against({"format": "email"}, '"nobody"').code == 0


class Owner(BaseModel):
    email: str = Field(pattern=r"^\S+@\S+$")
    level: int = Field(ge=1, le=5)


class Edit(BaseModel):
    kind: Literal["edit"]
    path: str = Field(pattern="^src/")


class Run(BaseModel):
    kind: Literal["run"]
    argv: list[str] = Field(min_length=1)


class Step(BaseModel):
    model_config = ConfigDict(extra="forbid")
    id: uuid.UUID
    title: str = Field(min_length=1)
    due: datetime.date
    hours: float = Field(gt=0, multiple_of=0.25)
    owner: Owner | None
    action: Annotated[Edit | Run, Field(discriminator="kind")]
    labels: dict[Annotated[str, Field(max_length=8)], Literal["low", "high"]] = {}
    steps: list["Step"] = []


class Plan(BaseModel):
    made: datetime.datetime
    steps: list[Step]


STEP = {
    "id": "1b4e28ba-2fa1-41d2-883f-0016d3cca427",
    "title": "Pour the slab",
    "due": "2026-05-04",
    "hours": 1.75,
    "owner": None,
    "action": {"kind": "edit", "path": "src/a.c"},
}
GENERATED = {"pydantic": json.dumps(Plan.model_json_schema())} | {
    name: (ROOT / f"tests/schemas/plan.{name}.json").read_text() for name in ("zod", "zod-07")
}


@pytest.mark.parametrize("generator", GENERATED)
@pytest.mark.parametrize(
    ("change", "path"),
    [
        ({"owner": {"email": "ada@example.org", "level": 2}, "labels": {"risk": "low"}}, None),
        ({"id": "7"}, ".id"),
        ({"due": "2026-02-29"}, ".due"),
        ({"hours": 0.3}, ".hours"),
        ({"owner": {"email": "ada@example.org", "level": 6}}, ".owner.level"),
        ({"owner": "Ada"}, ".owner"),
        ({"action": {"kind": "run", "argv": []}}, ".action.argv"),
        ({"action": {"kind": "rest"}}, ".action"),
        ({"labels": {"far too long": "low"}}, ".labels.far too long"),
        ({"extra": 1}, ".extra"),
    ],
)
def test_generated_schemas_work_unchanged(generator, change, path):
    plan = {"made": "2026-05-01T08:00:00Z", "steps": [STEP | {"steps": [STEP, STEP | change]}]}
    paths = {path for path, _ in violations(GENERATED[generator], plan)}
    assert paths == ({"$.steps[0].steps[1]" + path} if path else set())


def random_value(rng, depth=2):
    kind = rng.randrange(4 if depth else 2)
    if kind < 2:
        return rng.choice([None, True, 0, 1, 2, 2.5, "", "a", "ab"])
    if kind == 2:
        return [random_value(rng, depth - 1) for _ in range(rng.randrange(4))]
    return {key: random_value(rng, depth - 1) for key in rng.sample("abc", rng.randrange(4))}


def random_schema(rng, depth=3):
    def one():
        return random_schema(rng, depth - 1) if rng.random() < 0.8 else rng.random() < 0.5

    def named():
        return {key: one() for key in rng.sample("abc", 2)}

    makers = {
        "type": lambda: rng.sample(["null", "integer", "string", "array", "object"], 3),
        "enum": lambda: [random_value(rng, 1) for _ in range(6)],
        "required": lambda: rng.sample("abc", 1),
        "dependentRequired": lambda: {"a": ["b"]},
        "uniqueItems": lambda: True,
    }
    for name in ("minimum", "maxLength", "minItems", "maxProperties", "minContains", "maxContains"):
        makers[name] = lambda: rng.randrange(3)
    if depth:
        singles = "not if then else items contains additionalProperties propertyNames unevaluatedItems unevaluatedProperties"
        makers |= dict.fromkeys(singles.split(), one)
        makers |= dict.fromkeys(["allOf", "anyOf", "oneOf", "prefixItems"], lambda: [one(), one()])
        makers |= dict.fromkeys(["properties", "patternProperties", "dependentSchemas"], named)
    return {name: makers[name]() for name in rng.sample(list(makers), rng.randint(1, 2 + depth))}


@pytest.mark.parametrize("seed", range(3))
def test_random_schemas_agree_with_another_validator(seed):
    rng = random.Random(seed)
    schemas = [random_schema(rng) for _ in range(300)]
    values = [random_value(rng) for _ in range(40)]
    rules = "".join(
        rule("schema", str(n), scope="[]", schema=json.dumps(each))
        for n, each in enumerate(schemas)
    )
    report = validate(values, heading() + rules, "--json").json
    found = {
        (each["rule_id"], each["path"].partition("]")[0]): each["ok"] for each in report["findings"]
    }
    for n, schema in enumerate(schemas):
        oracle = jsonschema.Draft202012Validator(schema)
        for index, value in enumerate(values):
            assert found[str(n), f"$[{index}"] == oracle.is_valid(value), (schema, value)
    assert 0.2 < sum(found.values()) / len(found) < 0.8


@pytest.mark.parametrize(
    ("schema", "complaint"),
    [
        ("", "s.json: the file is empty"),
        ('{\n "type": "text"}', "s.json:2:10: type must be null, boolean,"),
        ([], "a schema must be an object"),
        ({"properties": {"a": "string"}}, "a schema must be an object"),
        ({"required": True}, "required must be a list of names"),
        ({"exclusiveMinimum": True}, "exclusiveMinimum must be a number"),
        ({"multipleOf": 0}, "a number above 0"),
        ({"pattern": "("}, "bad pattern"),
        ({"requierd": ["a"]}, "(did you mean 'required'?)"),
        ({"items": [{}]}, "write prefixItems"),
        ({"dependencies": {"a": ["b"]}}, "write dependentRequired"),
        ({"nullable": True}, 'add "null" to type'),
        ({"$schema": "http://json-schema.org/draft-04/schema#"}, "is not supported"),
        ({"$schema": "https://json-schema.org/draft/next/schema"}, "is not supported"),
        ({"$schema": DRAFT_7, "prefixItems": [{}]}, "draft-07 has no prefixItems"),
        ({"$schema": DRAFT_7, "$ref": "#/definitions/a", "minimum": 1}, "ignores minimum beside $ref"),
        ({"$ref": "#/$defs/absent"}, "leads nowhere"),
        ({"$defs": {"unused": {"$ref": "#absent"}}}, "leads nowhere"),
        ({"$ref": "absent.json"}, "absent.json: cannot read the file"),
        ({"$ref": "https://example.org/a.json"}, "is never fetched"),
        ({"anyOf": [{"$ref": "#"}]}, "refers to itself without end"),
        ({"$defs": {"a": {"$anchor": "x"}, "b": {"$anchor": "x"}}}, "two schemas are named 'x'"),
    ],
)  # fmt: skip
def test_a_schema_that_would_be_misread_is_refused_at_load(schema, complaint):
    write("s.json", schema)
    result = vetbox("explain", write("p.toml", heading() + rule("schema", file="s.json")))
    assert (result.code, result.err.startswith("error: p.toml:9:20: rule R: ")) == (2, True)
    assert complaint in result.err


def test_a_mistake_in_an_inline_schema_has_its_line_and_column():
    policy = heading() + rule("schema").split("params")[0] + "[rule.params.schema]\nminItems = -1\n"
    assert validate([], policy).err.startswith("error: p.toml:10:12: rule R: minItems must be")


@pytest.mark.parametrize(
    "params", [{}, {"file": "s.json", "schema": {}}, {"schema": {}, "remotes": {"a": 1}}]
)
def test_parameters_that_make_no_sense_are_refused(params):
    assert check("schema", {}, **params).err.startswith("error: p.toml:9:")


def test_annotations_of_any_name_are_left_alone():
    notes = {
        "x-unit": "m",
        "example": 1,
        "discriminator": {},
        "id": "a",
        "ge": 3,
        "nullable": False,
    }
    assert against(notes, "1").code == 0


def test_every_file_is_embedded_and_pinned():
    Path("site/schemas/saved").mkdir(parents=True)
    write("site/schemas/plan.json", {"items": {"$ref": "a%20row.yaml"}})
    write("site/schemas/a row.yaml", "$ref: https://example.org/v1/crew.json")
    write("site/schemas/saved/crew.json", {"$ref": "common.json#/$defs/small"})
    write("site/schemas/saved/common.json", {"$defs": {"small": {"maximum": 9}}})
    remotes = {"https://example.org/": "absent", "https://example.org/v1/": "saved"}
    write("site/schemas/base.toml", heading() + rule("schema", file="plan.json", remotes=remotes))
    policy = write("site/p.toml", '[policy]\nextends = "schemas/base.toml"\n')
    result = vetbox("validate", write("d.json", [1, 10]), "--policy", policy, "--trace", "t.jsonl")
    assert (result.code, "10 is above the maximum of 9" in result.out) == (1, True)
    assert vetbox("replay", "t.jsonl", "--policy", policy).code == 0
    write("site/schemas/saved/common.json", {"$defs": {"small": {}}})
    assert "the schema in the trace is not" in vetbox("replay", "t.jsonl", "--policy", policy).out
    shutil.rmtree("site")
    assert "verdict 'fail' reproduced" in vetbox("replay", "t.jsonl").out


def chain(length, link):
    definitions = {str(n): link({"$ref": f"#/$defs/{n + 1}"}) for n in range(length)}
    return {"$ref": "#/$defs/0", "$defs": definitions | {str(length): True}}


@pytest.mark.parametrize(
    ("schema", "document", "complaint"),
    [
        (chain(60, lambda next_one: {"allOf": [next_one, next_one]}), "1", "spent its allowance"),
        ({"pattern": "^(a+)+$"}, '"' + "a" * 60 + '!"', "limit of steps"),
        ({"multipleOf": 3}, "1" * 39, "limit of 38 digits"),
        ({"$dynamicAnchor": "a", "$dynamicRef": "#a"}, "1", "limit of 2048"),
    ],
    ids=["steps", "pattern", "digits", "depth"],
)
def test_what_cannot_be_decided_is_an_error_even_under_not(schema, document, complaint):
    for wrapped in (schema, {"not": {"$ref": "inner.json"}}, {"if": {"$ref": "inner.json"}}):
        write("inner.json", schema)
        result = against(wrapped, document)
        assert (result.code, result.findings, complaint in result.err) == (2, [], True)


def test_both_sides_of_the_limits():
    assert against(chain(2046, copy.copy), "1").code == 0
    assert "limit of 2048" in against(chain(2047, copy.copy), "1").err
    assert against({"$id": "a" * 2048}, "1").code == 0
    assert "limit of 2048 bytes" in against({"$id": "a" * 2049}, "1").err


@pytest.mark.parametrize(
    ("most", "contents", "complaint"),
    [(1000, "{}", "limit of 1000 files"), (4, "{}" + " " * (15 << 20), "limit of 64 MiB")],
    ids=["count", "bytes"],
)
def test_both_sides_of_the_limits_on_files(most, contents, complaint):
    references = [{"$ref": write(f"{n}.json", contents)} for n in range(most + 1)]
    assert check("schema", {}, schema={"allOf": references[:-1]}).code == 0
    assert complaint in check("schema", {}, schema={"allOf": references}).err


def test_a_recursive_union_is_told_apart_by_its_tag_wherever_that_stands():
    kinds = [{"const": "and"}, {"const": "or"}, {"enum": ["<", ">"]}]
    choices = [{"properties": {"args": {"items": {"$ref": "#"}}, "op": each}} for each in kinds]
    tree = {"op": "<"}
    for _ in range(100):
        tree = {"args": [tree], "op": "or"}
    assert violations({"oneOf": choices}, tree) == []


def test_suggestions_end_where_they_would_cost_too_much():
    schema = {"properties": {f"key{n}": {} for n in range(1000)}, "additionalProperties": False}
    found = violations(schema, {f"kye{n}": 1 for n in range(100, 300)})
    assert ["did you mean" in message for _, message in found] == [True] * 100 + [False] * 100


def test_the_deepest_document_fits_a_recursive_schema():
    tree = {"anyOf": [{"type": "null"}, {"type": "array", "items": {"$ref": "#"}}]}
    assert violations(tree, "[" * 256 + "null" + "]" * 256) == []
    assert [path for path, _ in violations(tree, "[" * 256 + "1" + "]" * 256)] == [
        "$" + "[0]" * 256
    ]
