"""WebAssembly, x86-64 and aarch64 write the same bytes. `make test-cross` runs this."""

import itertools
import json
import os
import re
import struct
import subprocess
from pathlib import Path

import pytest
from corpus import OWN_DOCUMENTS, POLICIES, differences, documents_in
from diffs import change
from openpyxl.worksheet.formula import ArrayFormula
from sheets import as_workbook
from support import BUILD, EXAMPLES, FORMATS, ROOT, SHARED, VETBOX, heading, needs_shared, rule
from support import write as write_file
from test_stack import nested, recursive_schema

COMMANDS = {
    "native": [VETBOX],
    "wasm32": ["node", ROOT / "js/dist/node/command.js"],
    "aarch64": ["qemu-aarch64", f"{BUILD}-aarch64-linux/vetbox-gate"],
}
OTHERS = ["wasm32", "aarch64"]
AS_OF = ["--as-of", "2027-03-28"]


def run(target, *words, **options):
    done = subprocess.run([*COMMANDS[target], *words], capture_output=True, timeout=600, **options)
    assert done.returncode in (0, 1, 2), done.stderr
    return done.returncode, done.stdout, done.stderr


def outcome(target, *words):
    """What a command prints, and the traces that it writes, in a folder of the target's own."""
    os.makedirs(target, exist_ok=True)
    printed = run(target, *words, cwd=target)
    return printed, {each.name: each.read_bytes() for each in Path(target).glob("*.jsonl")}


def first_difference(first, second):
    """Both sides around it, since a report is far too long for pytest to compare."""
    if first == second:
        return None
    at = next(i for i, (a, b) in enumerate(itertools.zip_longest(first, second)) if a != b)
    return [each[max(at - 100, 0) : at + 100] for each in (first, second)]


def assert_same_everywhere(*words):
    printed, traces = outcome("native", *words)
    for target in OTHERS:
        its_printed, its_traces = outcome(target, *words)
        for its, ours in zip(its_printed[1:], printed[1:], strict=True):
            assert first_difference(its, ours) is None, target
        assert its_printed[0] == printed[0], target
        assert differences(traces, its_traces) == [], target
    return printed, traces


def judged_everywhere(documents, policy, *flags):
    """Gives the report of each document."""
    words = "validate", *documents, "--policy", policy, *AS_OF, "--trace-dir", ".", "--json"
    (_, out, _), traces = assert_same_everywhere(*words, *flags)
    reports = (
        [json.loads(line) for line in out.splitlines()] if documents[1:] else [json.loads(out)]
    )
    assert {f"{each['trace_hash']}.jsonl" for each in reports} <= set(traces)
    return reports


def assert_each_replays_the_others(report):
    name = f"{report['trace_hash']}.jsonl"
    targets = list(COMMANDS)
    for reader, writer in zip(targets, targets[1:] + targets[:1], strict=True):
        code, out, _ = run(reader, "replay", f"{writer}/{name}", "--json")
        replayed = json.loads(out)
        assert (code, replayed["messages_verified"]) == (0, True), reader
        assert replayed["verdict"] == report["verdict"]


DOCUMENTS = OWN_DOCUMENTS + sorted(map(str, EXAMPLES.glob("*.diff")))


@pytest.mark.parametrize("policy", POLICIES, ids=lambda policy: Path(policy).stem)
def test_each_policy_gives_the_same_traces(policy):
    judged = [each for each in judged_everywhere(DOCUMENTS, policy) if each["counts"]["checked"]]
    assert any(not each["ok"] for report in judged for each in report["findings"])
    assert_each_replays_the_others(max(judged, key=lambda report: report["counts"]["checked"]))


@pytest.mark.parametrize("name", sorted(path.stem for path in ROOT.glob("policies/editions/*")))
def test_each_earlier_edition_gives_the_same_traces(name):
    reports = judged_everywhere(documents_in(EXAMPLES), f"builtin:{name}")
    assert any(each["verdict"] != "error" for each in reports)


SEEDS = ROOT / "fuzz/seeds"
DOCUMENT_OF_READER = {
    "json": EXAMPLES / "schedule_bad.json",
    "toml": EXAMPLES / "two_agents.toml",
    "yaml": SEEDS / "document.yaml",
    "jsonl": Path("lines.jsonl"),
    "reply": ROOT / "tests/traces/inputs/reply.md",
    "csv": EXAMPLES / "estimate_bad.csv",
    "xlsx": ROOT / "tests/traces/inputs/budget.xlsx",
    "xer": EXAMPLES / "schedule_update.xer",
    "p6xml": EXAMPLES / "schedule_good.pmxml",
    "junit": SEEDS / "dialects.junit.xml",
    "mspdi": ROOT / "tests/traces/inputs/plan.xml",
    "diff": SEEDS / "kinds.diff",
    "change": Path("change"),
}
POLICY_OF_READER = {"csv": "builtin:estimate", "xlsx": "builtin:budget"}


def test_every_reader_has_a_document():
    listing = run("native", "validate", "--help")[1].decode().split("input formats:")[1]
    assert re.findall(r"^  (\w+) ", listing.split("options:")[0], re.M) == list(DOCUMENT_OF_READER)


@pytest.mark.parametrize("reader", DOCUMENT_OF_READER)
def test_each_reader_gives_the_same_tree_and_trace(reader):
    own = Path(write_file("p.toml", heading() + rule("required", fields=["absent"]))).resolve()
    document, policy = DOCUMENT_OF_READER[reader].resolve(), POLICY_OF_READER.get(reader, own)
    write_file("lines.jsonl", '{"a": 1.50}\n{"absent": "é"}\n')
    write_file("change", change((SEEDS / "kinds.diff").read_text(), {}))
    flags = "--input-format", reader
    assert assert_same_everywhere("convert", document, "--policy", policy, *flags)[0][1]
    [report] = judged_everywhere([document], policy, *flags)
    assert report["verdict"] != "error"
    assert_each_replays_the_others(report)


@pytest.mark.parametrize("name", FORMATS)
def test_each_format_of_report_is_the_same(name):
    documents = [EXAMPLES / each for each in ("schedule_bad.xer", "schedule_update.xer")]
    flags = "--baseline", EXAMPLES / "schedule_baseline.xer", "--format", name
    (_, out, _), _ = assert_same_everywhere(
        "validate", *documents, "--policy", "builtin:dcma14", *flags
    )
    assert b"schedule_bad.xer" in out


@pytest.mark.parametrize(
    "line",
    [
        "compare {0}/schedule_baseline.xer {0}/schedule_update.xer --all",
        "schedule {0}/schedule_update.xer --json",
        "schedule {0}/schedule_draft_good.json --fill",
        "probe {0}/budget_good.csv --policy builtin:budget",
        "brief builtin:estimate_draft",
        "explain builtin:dcma14",
        "test builtin:pay_application",
        "domains",
        "validate {0} --policy builtin:budget",
    ],
)
def test_each_other_command_prints_the_same(line):
    (_, out, _), _ = assert_same_everywhere(*line.format(EXAMPLES).split())
    assert out


@needs_shared
@pytest.mark.parametrize(
    ("policy", "folders"),
    [
        ("schedule_review", ["samples/computed", "samples/mspdi"]),
        ("dcma14", ["samples/xer", "samples/p6xml"]),
        ("estimate", ["samples/sheets"]),
        ("workbook", ["samples/sheets", "suites/xlsx-formulas"]),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_real_files_give_the_same_traces(policy, folders):
    documents = documents_in(*(SHARED / folder for folder in folders))
    reports = judged_everywhere(documents, f"builtin:{policy}")
    assert sum(each["verdict"] != "error" for each in reports) >= 3


# The C libraries differ, so each encoding that the page offers is compared on every byte.
@pytest.mark.parametrize("encoding", [f"windows-{number}" for number in range(1250, 1258)])
def test_each_code_page_is_read_alike(encoding):
    texts = {f"{byte}.json": b'"a%c"' % byte for byte in range(0x80, 0x100)}
    documents = [Path(write_file(name, text)).resolve() for name, text in texts.items()]
    policy = Path(write_file("p.toml", heading() + rule("expr", expr="doc == ''"))).resolve()
    reports = judged_everywhere(documents, policy, "--encoding", encoding)
    assert sum(each["verdict"] == "fail" for each in reports) > 100


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("utf-16", "Größe 🏗"),
        ("utf-16le", "Größe 🏗"),
        ("iso-8859-1", "Größe"),
        ("shift_jis", "基礎工事"),
        ("gbk", "基础工程"),
        ("big5", "基礎工程"),
        ("cp932", "基礎工事"),
        ("euc-kr", "기초 공사"),
        ("cp949", "기초 공사 똠"),
    ],
)
def test_each_wider_encoding_is_read_alike(encoding, text):
    document = Path(write_file("d.json", f'"{text}"'.encode(encoding))).resolve()
    (_, out, _), _ = assert_same_everywhere("convert", document, "--encoding", encoding)
    assert json.loads(out) == text


@pytest.mark.parametrize(("levels", "verdict"), [(1, "fail"), (9, "error")])
def test_the_deepest_recursion_fits_each_stack(levels, verdict):
    document = Path(write_file("d.json", nested(256, "null"))).resolve()
    [report] = judged_everywhere([document], Path(recursive_schema(levels)).resolve())
    assert report["verdict"] == verdict


@pytest.mark.parametrize("bound", [2**32, 10**30])
@pytest.mark.parametrize("keyword", ["minItems", "minContains"])
def test_a_bound_in_a_schema_may_need_more_than_32_bits(keyword, bound):
    schema = json.dumps({"contains": True, keyword: bound})
    policy = Path(write_file("p.toml", heading() + rule("schema", schema=schema))).resolve()
    [report] = judged_everywhere([Path(write_file("d.json", "[1]")).resolve()], policy)
    assert report["verdict"] == "fail"


@pytest.mark.parametrize("columns", ["A:SR", "A:XFD"])
def test_a_formula_may_count_more_numbers_than_32_bits_hold(columns):
    book = as_workbook(Main=[[ArrayFormula("A1", f"=MEDIAN(Blank!{columns}+1)")]], Blank=[])
    [report] = judged_everywhere([Path(write_file("t.xlsx", book)).resolve()], "builtin:workbook")
    assert report["verdict"] == "fail"


def test_the_command_for_macos_is_a_program_for_its_arm_processors():
    program = Path(f"{BUILD}-aarch64-macos/vetbox-gate").read_bytes()
    mach_o, arm64, executable = 0xFEEDFACF, 0x0100000C, 2
    magic, processor, _, kind = struct.unpack_from("<4I", program)
    assert (magic, processor, kind) == (mach_o, arm64, executable)
    assert set(re.findall(rb"/usr/lib/([\w.]+)\.dylib", program)) == {b"libSystem.B", b"libiconv.2"}
