"""Which part of a model's reply is its answer."""

import json

import pytest
from caps import capped
from support import heading, rule, vetbox, write

DRAFT, ANSWER = '{"crew": 3}', '{"crew": 40}'
SPREAD = '{\n  "crew": 40\n}'
SMALL_CREW = heading() + rule("range", field="crew", max=9)


def fenced(text, label="json", marks="```"):
    return f"{marks}{label}\n{text}\n{marks}\n"


def convert(reply):
    return vetbox("convert", write("reply.md", reply))


def refusal(reply):
    result = convert(reply)
    assert result.code == 2, result.out
    return result.err


REASONING = [
    ("<think>", "</think>"),
    ("<THINKING>", "</thinking>"),
    ('<Thought step="1" signature="a{b">', "</Thought >"),
    ("<reasoning\n  effort=high>", "</reasoning>"),
    ("<reflection>", "</reflection>"),
    ("<scratchpad>", "</scratchpad>"),
    ("<analysis>", "</analysis>"),
    ("<thought_process>", "</thought_process>"),
    ("<seed:think>", "</seed:think>"),
    ("[THINK]", "[/THINK]"),
    ("[think]", "[/think]"),
    ("[REASONING]", "[/REASONING]"),
    ("◁think▷", "◁/think▷"),
    ("<|begin_of_thought|>", "<|end_of_thought|>"),
    ("<|channel|>analysis<|message|>", "<|end|><|channel|>final<|message|>"),
]


@pytest.mark.parametrize(("opening", "closing"), REASONING)
def test_reasoning_is_not_the_answer(opening, closing):
    for draft in [f"\nPerhaps:\n{fenced(DRAFT)}No.\n", DRAFT, f"\n{DRAFT}\n"]:
        assert convert(f"{opening}{draft}{closing}{ANSWER}").json == {"crew": 40}
        assert convert(f"{draft}{closing}\n\n{fenced(ANSWER)}").json == {"crew": 40}
        assert "no block of JSON or YAML outside" in refusal(f"{opening}{draft}{closing}\nSorry.")
        assert "reply.md:2:1: the reply is truncated" in refusal(f"Well.\n{opening}{draft}")


ORDINARY = [
    f"Here it is:\n\n{SPREAD}\n\nAnything else?",
    f"{ANSWER}\n\nThat is all.",
    f"\ufeff<think>\n\n</think>\n\n{SPREAD}\n",
    f"<think>a 6\" pipe, it's {{ and ```json\n{DRAFT[:-1]}</think>{ANSWER}",
    f"<think>I should use <think> tags, and end with `</think>`.\n{DRAFT}\n</think>{ANSWER}",
    f"<think><think>a</think>\n{DRAFT}\n</think>\n{ANSWER}",
    f'<think>{{"note": "a </think> b"}}\n{DRAFT}\n</think>\n{ANSWER}',
    f"<think>a</think>\n{ANSWER}\n<think>\n{DRAFT}\n</think>",
    f"{ANSWER}\n<reflection>That will do.</reflection>",
    f"Thinking...\n{fenced(DRAFT)}...done thinking.\n\n{ANSWER}",
    f"Thinking... about it, I get\n{ANSWER}",
    f'<details type="reasoning" done="true">\n<summary>Hm</summary>\n{fenced(DRAFT)}</details>\n{ANSWER}',
    f"<details>\n<summary>The plan</summary>\n\n{fenced(ANSWER)}</details>",
    f"<think/>\n{ANSWER}",
    f"<answer>{ANSWER}</answer>",
    f"Here you are <answer>{SPREAD}</answer> and good luck.",
    f"<answer>\n{fenced(ANSWER)}</answer>",
    f"<answer>```json\n{ANSWER}\n```</answer>",
    f"<risk_analysis>\n{ANSWER}\n</risk_analysis>",
    f"<think>a</think>{fenced(ANSWER)}",
    f"**Final answer:** {ANSWER}",
    f"Answer: `{ANSWER}`.",
    f"```json {ANSWER}```",
    f"Sure: {fenced(ANSWER)}",
    f"```json\n{ANSWER}```",
    f"```json\n{SPREAD} ```\nDone.",
    f"~~~\n{SPREAD}~~~\n",
    f"- ```json\n  {ANSWER}\n  ```\n",
    fenced(ANSWER, "javascript"),
    f"<think>\n{fenced(DRAFT)}</think>\n" + fenced("---\ncrew: 40\n---", "yaml"),
]

PROSE = [
    "[The plan](https://example.org/a) and [1](b), or [think](c).",
    '["Safe lifting"](https://example.org)',
    "As shown [1], and [2, 3].\n\n[1] Smith\n[2]: https://example.org\nSource: [4]\n[5]",
    "- [ ] order\n- [x] dig\n- [ ]\n1. [X] pour",
    "{name} is filled in, as are {{site}} and ${cost}.\n{name}\nSigned: {name}",
    'I kept `{"crew": 3}` out, left `tags` as `[]`, and use no `<think>` or `</think>`.',
    '`{"crew": 3}` would be too few.',
    '- Critical path: ["A", "B"]\n- Links: `[]`\n- Range: [1, 5)',
    "[2027-03-01] start\n[3 crews needed]\n[Analysis] fine\n[[wiki]]\n[...]",
    '"crew": the number of workers.\n"Quoted words," he said.',
    "<!-- generated -->\n> A quotation.\n\n| a | b |\n|---|---|\n| [1] | {x} |",
    'Use it so:\n```python\nplan = load({"strict": True})\nif a < b:\n    f(plan["crew"])\n```',
    "```c\nif (ok) {\n    go();\n}\n```",
    'The empty set {} has a < b > c, and a lone ` or ".',
]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("reply", ORDINARY)
def test_an_ordinary_answer_is_read(reply, line_end):
    assert convert(reply.replace("\n", line_end)).json == {"crew": 40}


@pytest.mark.parametrize("prose", PROSE)
def test_prose_is_no_second_answer(prose):
    for answer in [fenced(ANSWER), SPREAD]:
        assert convert(f"{prose}\n\n{answer}\n\n{prose}\n").json == {"crew": 40}


@pytest.mark.parametrize("answer", [[], [1], [1, 2], ["a"], [[1], [2]], [{"a": 1}], [1, {"a": 1}]])
def test_the_answer_may_be_a_list(answer):
    for indent in [None, 1]:
        assert convert(f"<think>a</think>\n{json.dumps(answer, indent=indent)}\nOK").json == answer


SECOND_ANSWERS = [
    ANSWER,
    SPREAD,
    f"    {ANSWER}",
    f"\u00a0{ANSWER}",
    f"- {ANSWER}",
    f"> {ANSWER}",
    '> > {\n> >   "crew": 40\n> > }',
    "> ```yaml\n> crew: 40\n> ```",
    f"<!-- {ANSWER} -->",
    f"<!-- {ANSWER}",
    "<!-- ```yaml\ncrew: 40\n``` -->",
    f"<answer>{ANSWER}</answer>",
    f"<answer value='{ANSWER}'/>",
    f"Final answer: {ANSWER}",
    f"**Final answer**: `{ANSWER}`",
    f"Or rather {ANSWER}, on reflection.",
    f"```json {ANSWER}```",
    f"```{ANSWER}\n```",
    fenced(ANSWER, "JSON5", "~~~~"),
    fenced(ANSWER, "text"),
    f"1. ```json\n   {ANSWER}\n   ```",
    f"Or: {fenced('crew: 40', 'yml')}",
    '{"crew": 40,}',
    "{'crew': 40}",
    "{crew: 40}",
    "{“crew”: 40}",
    '{\\"crew\\": 40}',
    '{\n // more\n "crew": 40}',
    '{"crew": 4',
    '{"cr',
    "Final answer: {cr",
    "{",
    "[",
    "{}",
    "[]",
    "[1, 2]",
    "[1, 2,",
    "['a']",
    '["a", "b',
    f"[{ANSWER}]",
    f"Final answer: [{ANSWER}]",
    ', "crew": 40}',
    '"crew": 40}',
]


@pytest.mark.parametrize("second", SECOND_ANSWERS)
def test_a_second_answer_is_an_error_that_gives_both_lines(second):
    for first in [fenced(DRAFT), f"{DRAFT}\n\n\n"]:
        error = refusal(f"Example:\n{first}\n{second}")
        assert "reply.md:6:1: a second" in error
        assert "on line 2" in error
    refusal(f"{second}\n\n{fenced(DRAFT)}")


@pytest.mark.parametrize("label", ["python", "sh", "markdown", "thinking", ""])
def test_json_in_any_block_is_a_second_answer(label):
    other = fenced(f"# final\n{ANSWER}", label, "````")
    assert "reply.md:6:1: a second" in refusal(fenced(DRAFT) + other)


@pytest.mark.parametrize(
    ("first", "second"), [("[3]", "[40]"), ("[3]", "Final: [40, 1]"), (f"[{DRAFT}]", "Final: []")]
)
def test_a_list_in_prose_competes_with_a_list_of_its_sort(first, second):
    assert "a second" in refusal(fenced(first) + second)
    assert convert(fenced(f"[{DRAFT}]") + "Source: [1]").json == [{"crew": 3}]


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (f"<!--\n{fenced(DRAFT)}-->\nI cannot.", "is in a comment"),
        (f"Done. <!-- {DRAFT} -->", "is in a comment"),
        (f"<!--\n\n{DRAFT}\n", "is in a comment"),
        (f"<div hidden><div></div>\n\n{fenced(DRAFT)}</div>", "a reader does not see"),
        (f'<p style="display: none">{DRAFT}</p>', "a reader does not see"),
        (f'<script type="application/json">\n{DRAFT}\n</script>', "a reader does not see"),
        (f"You wrote:\n> {DRAFT}\nNo.", "is in a quotation"),
        (f"It is not {DRAFT}", "shares its line"),
        (f"{DRAFT} would be wrong.", "shares its line"),
        (f"~~{DRAFT}~~", "shares its line"),
        (fenced(DRAFT, "thinking"), "not labelled"),
        ("I cannot. Source: [1]", "no block of JSON"),
        (f"{DRAFT}\n<think>But", "never closed"),
        (f"Thinking...\n{fenced(DRAFT)}No wait", "never closed"),
        (f'<details type="reasoning">\n{fenced(DRAFT)}</details>\nForty.', "outside its reasoning"),
        (f"{fenced(DRAFT)}<reflection>\nToo few:\n{fenced(ANSWER)}</reflection>", "a second"),
        (
            f"{fenced(DRAFT)}I left the <think> tag.\n{fenced(ANSWER)}And the </think> one.",
            "a second",
        ),
        (f'<think>{{"note": "a </think>"}}\n{DRAFT}', "never closed"),
        (f"<think>\n<think>a</think>\n{DRAFT}", "never closed"),
        (f"<think>a</thinking>\n{DRAFT}", "never closed"),
        (fenced("crew: 3\n---\ncrew: 40", "yaml"), "reply.md:3:1: a second document"),
    ],
)
def test_a_reply_without_a_visible_answer_is_refused(reply, cause):
    assert cause in refusal(reply)


@pytest.mark.parametrize("tag", ["<think>", "</think>", "a </think> b", "[/THINK]", "<!--", "```"])
def test_a_tag_inside_the_answer_is_data(tag):
    answer = {"crew": 40, "note": f"{tag} {DRAFT}"}
    for reply in [json.dumps(answer, indent=1), fenced(json.dumps(answer))]:
        assert convert(f"Here:\n{reply}").json == answer
        assert "a second" in refusal(f"{reply}\n{DRAFT}\n")
    block = fenced(f"crew: 40\nnote: |-\n  {tag} {DRAFT}", "yaml")
    assert convert(block).json == answer


@pytest.mark.parametrize(
    "reply",
    [
        f"<think>a</think>\n{ANSWER}\n</think>\n{DRAFT}",
        f"{ANSWER}\nI left the </think> tag out. An example:\n{DRAFT}",
        f"{ANSWER}\n`</think>`\n{DRAFT}",
        f"{ANSWER}\n> </think>\n\n{DRAFT}",
        f"{ANSWER}\n<!-- </think> -->\n{DRAFT}",
        f"{ANSWER}\n{fenced('</think>', 'xml')}{DRAFT}",
        f"<!-- <think> -->\n{ANSWER}\n<!-- </think> -->\n{DRAFT}",
        f'{{"crew": 40, "note": "\n</think>\n{DRAFT}\n"}}',
        f"{{'crew': 40, 'note': '</think>'}}\n{DRAFT}",
        f'{{"crew": 40, "a": "<think>"}}\n{{"b": "</think>"}}\n{DRAFT}',
        f'{ANSWER}\nThe tags are ["a</think>"] now.\n{DRAFT}',
        f'Tags: "a<think>"\n{ANSWER}\nAnd: "b</think>"\n{DRAFT}',
        f'{DRAFT}\nPath: [1, "a\n{ANSWER}',
        f"{DRAFT}\nPath: [1,\nand so on.\n{ANSWER}",
        f'"crew": 40, "was":\n{DRAFT}\n}}',
    ],
)
def test_stray_markup_cannot_swap_the_answer(reply):
    refusal(reply)


@pytest.mark.parametrize(
    ("reply", "place"),
    [
        (f"<think>\né\n</think>{ANSWER}", (3, 18)),
        (f"\ufeffRéponse: {ANSWER}", (1, 19)),
        (f"One\r\n\r\n{SPREAD}\r\nTwo", (4, 11)),
        (f"<think>\n{fenced(DRAFT)}</think>\n```json\n{SPREAD}```", (8, 11)),
        ("One\n" + fenced("---\n---\ncrew: 40", "yaml"), (5, 7)),
    ],
)
def test_a_finding_has_its_place_in_the_whole_reply(reply, place):
    files = write("reply.md", reply), "--policy", write("p.toml", SMALL_CREW)
    [finding] = vetbox("validate", *files, "--json").findings
    assert (finding["line"], finding["column"]) == place


REPEATED = [
    *["{", "[", "[1,", "x [1\n", '{"', '["', ': "\\', "{a:1}\n", "> ", "- ", " ", "\r"],
    *["<", "<a ", "<think>", "</think>", "[think", "<!---->", "<script>"],
    *["``` ", "` ", "```\n{\n```\n"],
]


@pytest.mark.parametrize("unit", REPEATED)
@pytest.mark.repetitive
def test_a_long_run_of_markup_stays_under_a_cap_on_processor_time(unit):
    body = unit * (500_000 // len(unit)) + " " * 500_000
    for before in ["x ", "x\n", "<think>", "x\n```sh\n"]:
        reply = write("reply.md", f"{before}{body}\n```")
        assert capped("convert", reply, seconds=10, megabytes=512).code in (0, 2)
