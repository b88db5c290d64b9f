"""A Markdown table as a model's answer."""

import pytest
from support import heading, rule, vetbox, write

TABLE = """| ID | Activity | Start | Finish | Predecessors |
|:---|---|:--:|--:|---|
| A | Dig | 2027-03-01 | 2027-03-05 | — |
| B | Pour | 2027-03-08 | 2027-03-12 | A |
"""
POLICY = "--policy", "builtin:schedule"


def convert(reply):
    return vetbox("convert", write("r.md", reply), *POLICY)


@pytest.mark.parametrize(
    "reply",
    [
        f"Here it is [1]:\n\n{TABLE}\nA | B is the critical path.",
        f"Here it is:\n{TABLE}That is all.",
        TABLE.replace("\n", "\r\n"),
        TABLE.rstrip(),
        f"```markdown\n{TABLE}```\n",
        "".join(f"  {line[1:-1]}\n" for line in TABLE.splitlines()),
        TABLE.replace("| A | Dig", "| **Phase 1** |\n| **A** | `Dig`"),
        f"<think>\n{TABLE.replace('Dig', 'Wrong')}</think>\n{TABLE}",
        f"{TABLE.replace('Dig', 'Wrong')}\n</think>\n{TABLE}",
    ],
)
def test_a_table_reads_as_its_csv_file_does(reply):
    lines = [line.strip("|").replace("|", ",") for line in TABLE.splitlines() if "--" not in line]
    expected = vetbox("convert", write("t.csv", "\n".join(lines) + "\n"), *POLICY).json
    assert convert(reply).json == expected
    assert vetbox("validate", "r.md", *POLICY).code == 0


def test_escapes_and_marks_within_a_cell():
    names = [
        task["name"]
        for task in convert(TABLE.replace("Dig", r"a \| b").replace("Pour", "**a** x **b**")).json[
            "tasks"
        ]
    ]
    assert names == ["a | b", "**a** x **b**"]


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        (f"{TABLE}\nOr:\n\n{TABLE}", "r.md:8:1: another table"),
        (f"{TABLE}\n<!--\n{TABLE}-->", "another table"),
        (
            f"{TABLE}\n| C | Roof | 2027-03-01 | 2027-03-02 | B |\n",
            "r.md:6:1: this row stands apart",
        ),
        (
            TABLE + "| C | Roof | 2027-03-15 | 2027-03-16 | B | X |\n",
            "more cells than the header's 5",
        ),
        (TABLE + "| C | Roof | 2027-03-15 | 2027-03-16 |", "truncated"),
        (TABLE + "| C | Roof | 2027-03-15 | 2027-03-16 | A", "truncated"),
        (f"<!--\n{TABLE}-->", "is in a comment"),
        ("".join(f"> {line}\n" for line in TABLE.splitlines()), "is in a quotation"),
        (f"<think>\n{TABLE}</think>\nDone.", "outside its reasoning"),
        (f"<think>a</think>\n{TABLE}\n</think>", "closes nothing"),
    ],
)
def test_a_reply_with_no_one_whole_table_is_an_error(reply, words):
    result = vetbox("validate", write("r.md", reply), *POLICY)
    assert (result.code, words in result.err) == (2, True), result.err


def test_json_comes_before_any_table():
    assert convert(f'{TABLE}\n{TABLE}\n```json\n{{"a": 1}}\n```\n').json == {"a": 1}


def test_a_finding_names_the_line_and_the_cell_and_its_trace_replays():
    reply = write("r.md", "Here:\n\n" + TABLE.replace("2027-03-08", "2027-03-04"))
    result = vetbox("validate", reply, *POLICY, "--json", "--trace", "t.jsonl")
    [fault] = [each for each in result.findings if not each["ok"] and each["severity"] == "fail"]
    assert (fault["rule_id"], fault["line"], fault["place"]) == ("AUD-SCH-002", 6, "C3")
    assert vetbox("replay", "t.jsonl").code == 0
    assert vetbox("validate", reply, *POLICY, "--format", "html").code == 1


def test_a_rule_for_sheets_applies_to_it():
    text = heading() + rule("expr", expr="false", where="format == 'csv' && family == 'sheet'")
    assert vetbox("validate", write("r.md", TABLE), "--policy", write("p.toml", text)).code == 1


def test_a_contract_refuses_it_and_gives_its_shape():
    flags = "--policy", "builtin:schedule_draft", "--format", "feedback"
    result = vetbox("validate", write("r.md", TABLE), *flags)
    assert (result.code, "- duration_days: a whole number" in result.out) == (1, True)
