"""The examples in the pages on policies and files.

A block marked file=NAME is written to that file, and one marked add=NAME is added to it. Each
command in a console block must print the lines that follow it.
"""

import json
import re
import shlex
import shutil
import tomllib
from pathlib import Path

import pytest
from support import EXAMPLES, ROOT, heading, rule, validate, vetbox

BLOCK = re.compile(r"^(```+)(\w+)(?: (file|add)=(\S+))?\n(.*?)^\1$", re.MULTILINE | re.DOTALL)

# `init --from` judges its source as of today, so a page leaves this number out.
DAILY_COUNT = r"(?<=the source fails )\d+"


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
    "checks",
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
    "recomputing",
    "comparing",
    "packs",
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
            assert re.sub(DAILY_COUNT, "...", run_console(text)) == text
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
    assert [name for name in names if f"`{name}`" not in page("checks") + page("schemas")] == []


def test_the_trace_of_the_example_replays():
    shutil.copy(EXAMPLES / "schedule_good.json", ".")
    lines = BLOCK.search(page("traces"))[5].splitlines()
    written, replayed = (vetbox(*shlex.split(line)[1:]) for line in lines)
    assert (written.code, replayed.code) == (0, 0)
    assert f"`{replayed.out.splitlines()[0]}`" in page("traces")


def test_the_waiver_for_the_workbook_waives_its_fault():
    [policy] = (text for *_, file, text in BLOCK.findall(page("workbooks")) if file)
    Path("audit.toml").write_text(policy)
    flags = "--policy", "audit.toml", "--as-of", "2027-06-01"
    assert "WAIVED WBK-006" in vetbox("validate", EXAMPLES / "tender.xlsx", *flags).out


def ids_in(cell):
    """The rule ids of a cell such as "`A-1`, `A-3` to `A-5`"."""
    for stem, first, last in re.findall(r"`([A-Z][\w-]*-)(\d+)`(?: to `[\w-]*-(\d+)`)?", cell):
        for number in range(int(first), int(last or first) + 1):
            yield f"{stem}{number:0{len(first)}}"


@pytest.mark.parametrize("section", page("packs").split("\n## ")[1:], ids=lambda s: s.split()[0])
def test_a_pack_s_table_has_each_rule_with_its_severity(section):
    pack = section.split()[0]
    usual = "warn" if pack == "dcma14" else "fail"
    listed = {"DCMA-00": "fail"} if pack == "dcma14" else {}
    for cell in re.findall(r"^\| (`[A-Z].*?) \|", section, re.MULTILINE):
        mark = re.search(r"\((warn|info)\)", cell)
        listed |= dict.fromkeys(ids_in(cell), mark[1] if mark else usual)
    rules = tomllib.loads((ROOT / f"policies/{pack}.toml").read_text())["rule"]
    assert listed == {each["id"]: each["severity"] for each in rules}


@pytest.mark.parametrize(
    ("total", "in_first_edition", "in_newest"),
    [
        ("total_scheduled", ["PAY-011"], ["PAY-011"]),
        ("total_completed", ["PAY-011"], ["PAY-011"]),
        ("total_retainage", ["PAY-011"], ["PAY-011"]),
        ("cover_completed", ["PAY-011"], ["PAY-011"]),
        ("cover_retainage", ["PAY-011"], ["PAY-011"]),
        ("total_previous", [], ["PAY-2-001"]),
        ("total_this_period", [], ["PAY-2-002"]),
        ("total_stored", [], ["PAY-2-003"]),
        ("total_balance", [], ["PAY-2-004"]),
    ],
)
def test_each_total_of_a_pay_application_has_the_rule_that_the_page_says(
    total, in_first_edition, in_newest
):
    good = tomllib.loads((ROOT / "policies/pay_application.toml").read_text())["test"][0]["text"]
    Path("wrong.json").write_text(json.dumps(json.loads(good) | {total: 77}))

    def failing(policy):
        findings = vetbox("validate", "wrong.json", "--policy", policy, "--json").findings
        return [each["rule_id"] for each in findings if not each["ok"]]

    assert failing("builtin:pay_application@1") == in_first_edition
    assert failing("builtin:pay_application") == in_newest
