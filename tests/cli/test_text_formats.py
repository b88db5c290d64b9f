"""YAML, JSON Lines and a model's reply."""

import json
from decimal import Decimal

import pytest
from support import EXAMPLES, heading, rule, vetbox, write

NAMED = heading() + rule("required", "NAMED", fields=["name"])


def convert(name, text, *flags):
    return vetbox("convert", write(name, text), *flags)


def judge(name, text, *flags, policy=NAMED):
    return vetbox(
        "validate", write(name, text), "--policy", write("p.toml", policy), "--json", *flags
    )


def test_yaml_has_the_core_types_of_version_1_2():
    text = "on: on\nb: no\nc: 2027-03-01\nd: 0.10\ne: 0x1f\nf: ~\ng: true\nh: '7'\ni: 12:30\nj: !!str 5\n"
    assert list(convert("d.yml", text).json.items()) == [
        *[("on", "on"), ("b", "no"), ("c", "2027-03-01"), ("d", Decimal("0.10")), ("e", 31)],
        *[("f", None), ("g", True), ("h", "7"), ("i", "12:30"), ("j", "5")],
    ]
    assert convert("d.yaml", "a: &x [1]\nb: *x\n").json == {"a": [1], "b": [1]}


@pytest.mark.parametrize("example", ["schedule_bad.json", "budget_bad.json", "task_plan_good.json"])
def test_json_is_yaml_too(example):
    path = EXAMPLES / example
    assert vetbox("convert", path, "--input-format", "yaml").out == vetbox("convert", path).out


BOMB = "a0: &a0 [x]\n" + "".join(f"a{n}: &a{n} [{f'*a{n - 1}, ' * 9}]\n" for n in range(1, 30))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a: 1\nb: 2\na: 3\n", "d.yaml:3:1: "),
        ("a: [1, 2", "truncated"),
        ("a: .inf\n", "d.yaml:1:4: "),
        ("a: !!python/object x\n", "its tag"),
        ("a: &x [*x]\n", "no anchor"),
        ("[" * 300 + "]" * 300, "256"),
        (BOMB, "the aliases stand for more than the limit"),
        ("# nothing\n", "empty"),
    ],
    ids=lambda each: each[:20],
)
def test_yaml_that_cannot_be_trusted_is_refused(text, cause):
    result = convert("d.yaml", text)
    assert (result.code, cause in result.err) == (2, True), result.err


def test_a_position_in_yaml_counts_characters():
    policy = heading() + rule("range", field="é.n", max=1)
    [finding] = judge("d.yaml", "\ufeff# été\r\né: {à: 1, n: 5}\r\n", policy=policy).findings
    assert (finding["line"], finding["column"]) == (2, 14)


def test_each_line_of_json_lines_is_judged_and_a_bad_one_hides_no_other():
    result = judge(
        "d.jsonl", '{"name": 1}\n\n{"name": \r\n{"title": 1}\n{"name": 2}', "--trace", "t.trace"
    )
    assert result.code == 2
    assert [each.get("line") for each in result.findings] == [None, 4, None]
    assert [each["line"] for each in result.json["errors"]] == [3]
    assert vetbox("replay", "t.trace").code == 0
    assert "empty" in judge("d.jsonl", "\n\n").err
    assert "".join(convert("d.ndjson", "[1]\n[2]\n").out.split()) == "[1][2]"


def test_a_waiver_is_unused_only_if_no_line_uses_it():
    waiver = '[[waiver]]\nrule = "NAMED"\nreason = "r"\nowner = "o"\nexpires = 2027-01-01\n'
    result = judge(
        "d.jsonl", '{"name": 1}\n{}\n{"name": 1}\n', "--as-of", "2027-01-01", policy=NAMED + waiver
    )
    assert (result.code, result.faults) == (0, [("NAMED", "$")])


PLAN = {"name": "run ```make``` first"}


@pytest.mark.parametrize(
    "reply",
    [
        json.dumps(PLAN),
        f"Here it is:\n\n```json\n{json.dumps(PLAN)}\n```\nAnything else?",
        f"[See](x)\r\n```JSON\r\n{json.dumps(PLAN, indent=1)}\r\n```",
        f"```\n{json.dumps(PLAN)}\n```\n",
        f"```sh\nmake\n```\n1. Then:\n   ~~~json\n   {json.dumps(PLAN)}\n   ~~~\n",
        f"````markdown\n```json\n...\n```\n````\n```yaml\nname: {PLAN['name']}\n```\n",
    ],
)
def test_a_reply_has_one_block_whose_text_may_hold_backticks(reply):
    assert convert("reply.md", reply).json == PLAN


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ('Sure:\n```json\n{"tasks": [{"id": "T1"', "reply.md:2:1: the reply is truncated"),
        ("```yaml\nname: looks whole\n", "token limit"),
        ('{"tasks": [', "truncated"),
        ("```json\n{}\n```\nOr:\n```json\n{}\n```\n", "reply.md:5:1: a second block"),
        ("I cannot do that.", "no block of JSON or YAML"),
        ('One\nTwo\n```json\n{"a": 1,\n "a": 2}\n```\n', "reply.md:5:2: "),
    ],
)
def test_a_reply_that_is_cut_off_or_unclear_is_refused(reply, cause):
    result = convert("reply.md", reply)
    assert (result.code, cause in result.err) == (2, True), result.err


def test_a_finding_in_a_reply_has_the_line_of_the_whole_reply():
    [finding] = judge("reply.md", 'Done.\n\n```json\n  {"title": 1}\n```\n').findings
    assert (finding["line"], finding["column"]) == (4, 3)


@pytest.mark.parametrize("name", ["d.json", "d.yaml", "d.csv"])
def test_a_fence_around_any_other_format_is_named(name):
    assert "remove the Markdown fence" in convert(name, "```\na\n```\n").err


def test_flags_name_the_format_and_the_encoding():
    piped = vetbox(
        "convert", "-", "--input-format", "yaml", "--encoding", "latin1", stdin=b"a: \xe9"
    )
    assert piped.json == {"a": "é"}
    assert "did you mean 'xlsx'" in convert("d", "", "--input-format", "xslx").err
    assert "unknown encoding" in convert("d.json", "{}", "--encoding", "utf-8//IGNORE").err
