"""`vetbox brief`, and the feedback that a wrong shape draws."""

import copy
import json
import random
import re
from enum import Enum
from pathlib import Path

import drafts
import jsonschema
import pydantic
import pytest
from support import ALWAYS_OK, EXAMPLES, ROOT, heading, rule, validate, vetbox, write

BUNDLED = sorted(f"builtin:{path.stem}" for path in ROOT.glob("policies/*.toml"))
CONTRACTS = [each for each in BUNDLED if each.endswith("_draft")]
FOR_FILES = ["builtin:code_change", "builtin:schedule_review", "builtin:workbook"]
AS_OF = "--as-of", "2027-03-15"
SOURCE = re.compile(r"\b(self|doc|vars|parent)[.\[]|&&|\|\||\(\?[a-z]|\.(map|filter|all)\(|\[A-Z]")


def brief(policy, *flags):
    result = vetbox("brief", policy, *flags)
    assert (result.code, result.err) == (0, "")
    return result.out


def schema_of(policy, kind="schema"):
    schema = json.loads(brief(policy, "--format", kind))
    jsonschema.Draft202012Validator.check_schema(schema)
    return schema


def fits(schema, document):
    formats = jsonschema.Draft202012Validator.FORMAT_CHECKER
    return jsonschema.Draft202012Validator(schema, format_checker=formats).is_valid(document)


def example_in(text):
    return json.loads(text.split("## An example that passes\n```json")[1].split("```")[0])


def judge_all(policy, documents):
    names = [write(f"{n}.json", json.dumps(each)) for n, each in enumerate([*documents, {}])]
    return vetbox("validate", *names, "--policy", policy, "--json", *AS_OF).reports[:-1]


def places(node):
    keys = node if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ()
    for key in keys:
        yield node, key
        yield from places(node[key])


OTHERS = [None, True, 0, -1, 7, 2.5, 1e6, "", "x", "AB", "2027-03-01", "2027-03-01T08:00", [], {}]
OTHERS += [[1], ["x"], [None], [{}], {"a": 1}]


def mutants(document, count):
    """Copies with a value or two replaced or removed, or with a key added."""
    chance = random.Random(1)
    for _ in range(count):
        mutant = [copy.deepcopy(document)]
        for _ in range(chance.randint(1, 2)):
            holder, key = chance.choice([*places(mutant)])
            choice = chance.random()
            if choice < 0.25 and holder is not mutant:
                del holder[key]
            else:
                added = choice < 0.35 and isinstance(holder, dict)
                holder["extra" if added else key] = copy.deepcopy(chance.choice(OTHERS))
        yield mutant[0]


def assert_schema_is_sound(policy, document):
    """Returns the reports, and how many of the failing mutants the schema refuses too."""
    documents = [document, *mutants(document, 400)]
    validator = jsonschema.Draft202012Validator(schema_of(policy))
    reports = judge_all(policy, documents)
    refused = [n for n, each in enumerate(documents) if not validator.is_valid(each)]
    assert reports[0]["verdict"] == "pass"
    assert [documents[n] for n in refused if reports[n]["verdict"] == "pass"] == []
    return reports, len(refused)


@pytest.mark.parametrize("policy", sorted(set(BUNDLED) - set(FOR_FILES)))
def test_a_bundled_policy_s_example_passes_its_schema_is_sound_and_it_shows_no_source(policy):
    text = brief(policy, *AS_OF)
    reports, refused = assert_schema_is_sound(policy, example_in(text))
    assert refused >= (250 if policy in CONTRACTS else 0 if policy == "builtin:dcma14" else 10)
    messages = {
        each["message"] for report in reports for each in report["findings"] + report["errors"]
    }
    assert [each for each in [*text.splitlines(), *messages] if SOURCE.search(each)] == []


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*_bad.*")), ids=lambda path: path.name)
@pytest.mark.repetitive
def test_no_message_about_a_bad_example_shows_source(path):
    for policy in BUNDLED:
        report = vetbox("validate", path, "--policy", policy, "--json", *AS_OF).json
        messages = [each["message"] for each in report["findings"] + report["errors"]]
        assert [each for each in messages if SOURCE.search(each)] == []


class Grade(Enum):
    LOW = "low"
    HIGH = "high"


class Part(pydantic.BaseModel):
    name: str = pydantic.Field(min_length=1, description="What it is called")
    count: int = pydantic.Field(gt=0)
    grade: Grade | None = None
    parts: list["Part"] = []


class Order(pydantic.BaseModel, extra="forbid"):
    parts: list[Part] = pydantic.Field(min_length=1)
    spare: Part | None = None


ORDER = {"code": "AB", "total": 3, "lines": [{"id": 1, "n": 3, "tags": ["x"]}], "meta": {"a": 1}}
OWN_RULES = [
    rule("required", fields=["code", "meta.a"], filled=["code"]),
    rule("range", scope="lines[]", field="n", min=1, max=5),
    rule("range", scope="meta", field="a", max=5, allow_empty=True),
    rule("range", scope="lines[].n", field="", min=1, allow_empty=True),
    rule("enum", scope="lines[].tags[]", field="", allowed=["x", 7], allow_empty=True),
    rule("regex", field="code", pattern="[A-Z]{2}"),
    rule("nonempty", scope="*", field=""),
    rule("nonempty", scope="lines[].*", field="")
    + rule("range", "S", scope="meta.*", field="", min=1),
    rule("sum_equals", items="lines", field="n", total="total"),
    rule("unique", items="lines", field="id"),
    rule("expr", expr="self.total >= 1 && 5 > self.total && self.code in ['AB', 'x']"),
    rule("expr", expr="has(self.meta) && (self.total == 3 || self.lines[0].n * 2 > 0)"),
    rule("expr", scope="lines[]", expr="self.n <= doc.total && parent.code.size() > 0"),
    rule("expr", expr="self.?meta.orValue({'a': 1}).a == 1 && self.lines.all(x, x.n > 0)"),
    rule("expr", expr="format == 'csv' ? self.absent > 0 : self['total'] != 0"),
    rule(
        "schema", scope="meta", schema={"required": ["a"], "additionalProperties": {"minimum": 1}}
    ),
    rule("schema", scope="lines[]", schema={"properties": {"n": {"type": "integer"}}}),
]


@pytest.mark.parametrize("null_is_absent", ["false", "true"])
@pytest.mark.parametrize("text", OWN_RULES, ids=range(len(OWN_RULES)))
def test_the_schema_of_each_sort_of_rule_is_sound_and_says_something(text, null_is_absent):
    policy = write("p.toml", f"{heading()}null_is_absent = {null_is_absent}\n{text}")
    assert assert_schema_is_sound(policy, ORDER)[1] > 0


@pytest.mark.parametrize(
    "text",
    [
        rule("required", severity="warn", fields=["a"]),
        rule("required", fields=["a"], where="has(self.b)"),
        rule("required", fields=["a"])
        + '[[waiver]]\nrule = "R"\nreason = "r"\nowner = "o"\nexpires = 2030-01-01',
    ],
)
def test_a_rule_that_need_not_block_suggests_a_key_and_demands_nothing(text):
    policy = write("p.toml", heading() + text)
    assert fits(schema_of(policy), {})
    assert "- a (optional)" in brief(policy)


def nodes_of(schema, level=1):
    yield schema, level
    for each in [
        *schema.get("properties", {}).values(),
        *[schema.get("items")] * ("items" in schema),
    ]:
        yield from nodes_of(each, level + 1)
    for each in schema.get("anyOf", []):
        yield from nodes_of(each, level)


def assert_within_published_limits(schema):
    """Those of both services, as docs/reference/briefs.md lists them."""
    nodes = [*nodes_of(schema)]
    keywords = {"type", "description", "properties", "required", "additionalProperties", "items"}
    assert schema["type"] == "object"
    assert re.fullmatch(r"[a-zA-Z0-9_]{1,64}", schema.pop("title"))
    for node, level in nodes:
        assert set(node) <= keywords | {"anyOf", "enum", "format", "pattern", "minItems"}
        assert set(node) <= {"anyOf", "description"} if "anyOf" in node else node["type"]
        assert (node.get("minItems", 1), node.get("format", "date")) == (1, "date")
        assert not re.search(r"\(\?|\\[bB1-9]", node.get("pattern", ""))
        assert not any(isinstance(each, list | dict) for each in node.get("enum", []))
        assert "items" in node or node.get("type") != "array"
        if node.get("type") == "object":
            assert (node["required"], node["additionalProperties"]) == (
                [*node["properties"]],
                False,
            )
            assert level <= 10
    assert sum("anyOf" in node or isinstance(node["type"], list) for node, _ in nodes) <= 16
    assert sum(len(node.get("properties", ())) for node, _ in nodes) <= 5000
    assert sum(len(node.get("enum", ())) for node, _ in nodes) <= 1000


def as_a_service_would_write(document, schema):
    """Every key is there, and what the document lacks is null or empty."""
    if "anyOf" in schema:
        return None if document is None else as_a_service_would_write(document, schema["anyOf"][0])
    if schema["type"] == "array":
        return [as_a_service_would_write(each, schema["items"]) for each in document or []]
    if schema["type"] != "object":
        return "" if document is None else document
    members = document if isinstance(document, dict) else {"id": document}
    return {k: as_a_service_would_write(members.get(k), s) for k, s in schema["properties"].items()}


@pytest.mark.parametrize("policy", sorted(set(BUNDLED) - {"builtin:workbook"}))
def test_a_strict_schema_is_within_the_limits_of_both_services(policy):
    assert_within_published_limits(schema_of(policy, "strict-schema"))


@pytest.mark.parametrize("kind", drafts.MAKERS)
def test_every_sound_draft_fits_the_schema_and_can_be_written_under_the_strict_one(kind):
    policy = f"builtin:{kind}_draft"
    schema, strict = schema_of(policy), schema_of(policy, "strict-schema")
    sound = [
        json.loads(Path(drafts.save("d.json", drafts.MAKERS[kind](n))).read_text())
        for n in range(20)
    ]
    written = [as_a_service_would_write(each, strict) for each in sound]
    assert all(fits(schema, each) for each in sound + written)
    assert all(fits(strict, each) for each in written)
    assert {each["verdict"] for each in judge_all(policy, written)} == {"pass"}
    assert not fits(strict, written[0] | {"other": 1})


def test_more_optional_keys_than_a_service_takes_are_empty_or_left_out():
    fields = [f'n{n} = {{ type = "number", optional = true }}' for n in range(20)]
    text = "\n".join(["[shape.document]", 'note = { type = "text", optional = true }', *fields])
    strict = schema_of(write("p.toml", heading() + ALWAYS_OK + text), "strict-schema")
    assert_within_published_limits(strict)
    assert strict["required"] == ["note", *(f"n{n}" for n in range(16))]


def test_a_key_that_may_not_be_null_is_not_offered_as_null():
    text = rule("range", field="n", min=1, where="has(self.n)")
    for default, takes_null in ("", False), ("null_is_absent = true\n", True):
        strict = schema_of(write("p.toml", heading() + default + text), "strict-schema")
        assert fits(strict, {"n": None}) == takes_null


def test_a_schema_from_pydantic_is_told_in_words_kept_whole_and_made_strict():
    write("order.json", Order.model_json_schema())
    policy = write("p.toml", heading() + rule("schema", file="order.json"))
    text, strict = brief(policy), schema_of(policy, "strict-schema")
    assert "  - name: text (What it is called)\n  - count: a whole number, above 0\n" in text
    assert Order.model_validate(example_in(text))
    assert_within_published_limits(strict)
    assert Order.model_validate(as_a_service_would_write(example_in(text), strict))
    nested = {"parts": [{"name": "a", "count": 1, "parts": [{"name": "b", "count": 0}]}]}
    assert not fits(schema_of(policy), nested)
    assert_schema_is_sound(policy, example_in(text))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (rule("required", scope="[]", fields=["a"]), "must be an object"),
        (ALWAYS_OK, "no rule of this policy names a key"),
        (rule("required", fields=[".".join("a" * 12)]), "10 levels"),
    ],
)
def test_what_no_strict_schema_can_say_is_an_error(text, words):
    policy = write("p.toml", heading() + text)
    result = vetbox("brief", policy, "--format", "strict-schema")
    assert (result.code, result.out, words in result.err) == (2, "", True)
    assert schema_of(policy)
    assert brief(policy)


def test_a_policy_with_no_test_gets_an_example_that_passes_and_its_limits():
    text = (
        heading()
        + "[vars]\nmost = 40\n"
        + rule("range", "A", scope="jobs[]", field="crew", min=3, max=8)
    )
    text += rule("date_order", "B", scope="jobs[]", earlier="from", later="to", strict=True)
    text += rule("enum", "C", field="phase", allowed=["design", "build"])
    text += rule("expr", "D", expr="self.cost > 0 && self.cost <= vars.most")
    told = brief(write("p.toml", text))
    assert "crew is from 3 to 8" in told
    assert "(most is 40)" in told
    assert judge_all("p.toml", [example_in(told)])[0]["verdict"] == "pass"


def test_a_child_s_vars_are_told_whole_and_an_example_that_fails_them_is_not_said_to_pass():
    words = [f"word{number}" for number in range(15)]
    text = f'[policy]\nextends = "builtin:schedule_draft"\n[vars]\nmust_include = {words}\n'
    told = brief(write("p.toml", text + "deadline = 2027-09-30"))
    assert "word14" in told
    assert "on or before 2027-09-30" in told
    assert ("An example that passes" in told, "An example of the shape" in told) == (False, True)
    assert "SDR-021" not in brief("builtin:schedule_draft")


def test_a_policy_s_text_cannot_steer_a_terminal():
    text = (
        heading() + ALWAYS_OK + 'description = "a\\u001b[2J"\n[brief]\nguidance = "b\\u001b[2J"\n'
    )
    text += '[shape.document]\n"c\\u001b" = { type = "text", description = "d\\u001b" }'
    for kind in "text", "schema", "strict-schema":
        assert "\033" not in brief(write("p.toml", text), "--format", kind)


def test_feedback_gives_the_shape_only_where_that_is_wrong():
    policy = heading() + rule("range", scope="jobs[]", field="crew", max=8)
    for document, is_told in (
        ({"work": []}, True),
        ({"jobs": [{}]}, True),
        ({"jobs": [{"crew": 9}]}, False),
    ):
        told = validate(document, policy, "--format", "feedback").out
        assert ("  - crew: a number, at most 8" in told) == is_told
    sheet = vetbox(
        "validate",
        write("d.csv", "a,b\n1,2\n"),
        "--policy",
        "builtin:budget",
        "--format",
        "feedback",
    )
    assert "## Shape" not in sheet.out


def test_feedback_lists_every_fault_that_there_is_room_for():
    policy = heading() + rule("range", scope="[]", field="", max=0)
    assert validate([1] * 60, policy, "--format", "feedback").out.count("\n- line") == 60
    told = validate([1] * 5000, policy, "--format", "feedback").out
    assert len(told) <= 8000
    assert told.endswith(f"- and {5000 - told.count('- line')} more\n")


def test_a_policy_for_code_asks_for_no_json():
    text = vetbox("brief", "builtin:code_change").out
    assert ("a change to code, as `git diff`" in text, "is JSON" in text) == (True, False)
