"""The examples in the pages on policies and files.

A block marked file=NAME is written to that file, and one marked add=NAME is added to it. Each
command in a console block must print the lines that follow it.
"""

import json
import re
import shlex
import shutil
from pathlib import Path

import pytest
from support import EXAMPLES, ROOT, heading, rule, validate, vetbox

BLOCK = re.compile(r"^(```+)(\w+)(?: (file|add)=(\S+))?\n(.*?)^\1$", re.MULTILINE | re.DOTALL)


def page(name):
    [path] = (ROOT / "docs").rglob(f"{name}.md")
    return path.read_text()


def run_console(text):
    lines = [line for line in text.splitlines() if line.startswith("$ vetbox ")]
    results = [vetbox(*shlex.split(line)[2:]) for line in lines]
    return "".join(
        f"{line}\n{each.out}{each.err}" for line, each in zip(lines, results, strict=True)
    )


ON_POLICIES = [
    "writing-policies",
    "policies",
    "expressions",
    "schemas",
    "probe",
    "shapes",
    "briefs",
]
ON_FILES = [
    "code-change-policy",
    "drafts",
    "files",
    "tables",
    "workbooks",
    "schedules",
    "for-schedulers",
    "for-cost-controllers",
    "for-safety-auditors",
]


@pytest.mark.parametrize("name", ON_POLICIES + ON_FILES)
def test_a_page_s_commands_print_what_it_shows(name):
    if name in [*ON_FILES, "expressions"]:
        shutil.copytree(EXAMPLES, ".", dirs_exist_ok=True)
    blocks = BLOCK.findall(page(name))
    assert any(language == "console" for _, language, *_ in blocks)
    for _, language, action, file, text in blocks:
        if language == "console":
            assert run_console(text) == text
        else:
            assert action, f"this example is never run:\n{text}"
            with Path(file).open("a" if action == "add" else "w") as out:
                out.write("\n" + text if action == "add" else text)


def test_each_example_of_an_operator_or_function_is_true():
    section = page("expressions").split("## Operators and functions")[1].split("\n## ")[0]
    node = json.loads(BLOCK.search(section)[5])
    rows = [row.split(" | ") for row in section.splitlines() if row.startswith("| ")][1:]
    examples = [cells[1].strip("`").replace("\\|", "|") for cells in rows]
    rules = "".join(rule("expr", str(n), expr=each) for n, each in enumerate(examples))
    assert len(examples) > 20
    assert validate(node, heading() + rules).out == (
        f"verdict: pass  ({len(examples)} checks, 0 failed, 0 warnings)\n"
    )


def test_every_check_and_parameter_is_in_the_manual():
    listing = vetbox("domains").out.split("\n\n")[0]
    names = re.findall(r"^ +(\w+)", listing, re.MULTILINE)
    assert "max_pct" in names
    assert [name for name in names if f"`{name}`" not in page("policies") + page("schemas")] == []
