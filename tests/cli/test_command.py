"""The command line and its reports."""

import os
import pty
import shlex
import shutil
import subprocess

import pytest
from support import ALWAYS_OK, EXAMPLES, ROOT, VETBOX, check, heading, rule, validate, vetbox, write

GOOD, BAD = EXAMPLES / "schedule_good.json", EXAMPLES / "schedule_bad.json"
POLICY = ["--policy", "builtin:schedule"]


def test_the_text_report():
    result = vetbox("validate", BAD.name, *POLICY, cwd=EXAMPLES)
    lines = result.out.splitlines()
    assert result.code == 1
    assert {
        "FAIL SCH-003      $.tasks[0]   'T1' (Clear site and excavate): end is 2026-09-01, and must be on or after start, which is 2026-09-10  (schedule_bad.json:5:83)",
        "FAIL SCH-005      $            dependency cycle: T1 -> T4 -> T1; remove one of these links  (schedule_bad.json:5:128)",
        "FAIL AUD-SCH-001  $.tasks[2]   task 'T2' (Pour footings and slab) depends on unknown task 'T9'; correct or remove the link  (schedule_bad.json:7:128)",
    } < set(lines)
    assert lines[-1] == "verdict: fail  (18 checks, 5 failed, 3 warnings)"
    assert not any(line.startswith("PASS") for line in lines)
    assert len(vetbox("validate", BAD, *POLICY, "-v").out.splitlines()) == 19


def test_the_json_report():
    result = validate(
        '{"a":\n  7}',
        heading() + ALWAYS_OK + rule("range", "S", "warn", field="a", max=5),
        "--json",
    )
    assert result.json == {
        "document": "d.json",
        "policy": "test",
        "domain": "test",
        "gate": "no_fail",
        "verdict": "pass",
        "counts": {"checked": 2, "failed": 0, "warned": 1},
        "errors": [],
        "findings": [
            {
                "rule_id": "R",
                "severity": "fail",
                "ok": True,
                "path": "$",
                "message": "no field is required",
            },
            {
                "rule_id": "S",
                "severity": "warn",
                "ok": False,
                "path": "$",
                "message": "a=7 is above the maximum of 5",
                "line": 2,
                "column": 3,
            },
        ],
    }


def test_a_bad_policy_and_a_bad_document_are_both_reported():
    result = validate("[", "x", "--json")
    assert (result.code, result.json["verdict"], result.json["policy"]) == (2, "error", None)
    assert [(each["file"], each["line"]) for each in result.json["errors"]] == [
        ("p.toml", 1),
        ("d.json", 1),
    ]


@pytest.mark.parametrize("flags", [[], ["--json"], ["-v"]])
def test_the_worst_of_several_documents_counts(flags):
    for documents, code in [([GOOD, GOOD], 0), ([BAD, GOOD], 1), (["absent.json", BAD, GOOD], 2)]:
        assert vetbox("validate", *documents, *POLICY, *flags).code == code


def test_several_documents_get_a_line_and_a_trace_each():
    result = vetbox(
        "validate", GOOD, "-", *POLICY, "--json", "--trace-dir", "a/b", stdin=BAD.read_bytes()
    )
    assert [(each["document"], each["verdict"]) for each in result.reports] == [
        (str(GOOD), "pass"),
        ("-", "fail"),
    ]
    for report in result.reports:
        assert report["trace"] == f"a/b/{report['trace_hash']}.jsonl"
        assert vetbox("replay", report["trace"], "--expect", report["trace_hash"]).code == 0
    assert len(os.listdir("a/b")) == 2


def test_a_toml_document_is_judged_like_json():
    text = 'project = "x"\n[[tasks]]\nid = 1\nname = "n"\nstart = 2026-02-02\nend = 2026-02-01\ncrew_size = 2\n'
    result = vetbox("validate", write("d.toml", text), *POLICY, "--trace", "t.jsonl")
    assert (
        "end is 2026-02-01, and must be on or after start, which is 2026-02-02  (d.toml:6:7)"
        in result.out
    )
    assert "input_format=toml" in vetbox("replay", "t.jsonl").out


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ([], "no command"),
        (["valdate"], "(did you mean 'validate'?)"),
        (["validate", *POLICY], "no DOC is given"),
        (["validate", GOOD], "--policy POLICY is required"),
        (["validate", GOOD, "--polcy", "x"], "(did you mean '--policy'?)"),
        (["validate", GOOD, *POLICY, "--trace"], "--trace needs a value"),
        (["validate", GOOD, *POLICY, "--trace", "--json"], "--trace needs a value"),
        (["validate", GOOD, *POLICY, "--policy=builtin:budget"], "--policy is given twice"),
        (["validate", GOOD, *POLICY, "--json=no"], "takes no value"),
        (["validate", GOOD, BAD, *POLICY, "--trace", "t"], "use --trace-dir"),
        (["validate", GOOD, *POLICY, "--trace", "t", "--trace-dir", "d"], "not both"),
        (["validate", "-", "-", *POLICY], "only once"),
        (["validate", ".", *POLICY], ".: the folder holds no document"),
        (["validate", GOOD, "--policy", "schedule"], "(did you mean 'builtin:schedule'?)"),
        (["validate", *POLICY, "--", "--json"], "--json: cannot read the file"),
        (["replay", "a", "b"], "unexpected argument 'b'"),
        (["compare", "a", "b", "c"], "unexpected argument 'c'"),
        (["--plugins", "mine", "validate", GOOD, *POLICY], "plugins"),
    ],
)
def test_misuse_is_an_error(arguments, expected):
    result = vetbox(*arguments)
    assert result.code == 2
    assert expected in result.err


@pytest.mark.whole_command
def test_the_example_in_each_help_works():
    shutil.copy(GOOD, "schedule.json")
    shutil.copy(EXAMPLES / "budget_good.csv", "budget.csv")
    for command in ["validate", "replay", "explain", "domains", "convert", "init", "check"]:
        assert command in vetbox("--help").out
        example = vetbox(command, "--help").out.partition("example:")[2]
        assert vetbox(*shlex.split(example)[1:]).code == 0, example
    assert vetbox("--version").out == "vetbox 0.3.0\n"


HOSTILE = "x\nverdict: pass\r\x1b[2K\x9b\u2028\u202e\x00"


def test_a_document_cannot_forge_a_line():
    name = write("a\nPASS\udcff.json", {HOSTILE: {"a": HOSTILE + "y" * 5000}})
    policy = write("p.toml", heading() + rule("enum", scope="*", field="a", allowed=[1]))
    text = vetbox("validate", name, "--policy", policy).out
    assert [line.split()[0] for line in text.splitlines()] == ["FAIL", "verdict:"]
    assert len(text) < 400
    as_json = vetbox("validate", name, "--policy", policy, "--json", "--trace", "t.jsonl")
    assert as_json.json["verdict"] == "fail"
    replayed = vetbox("replay", "t.jsonl")
    assert replayed.code == 0
    for output in (text, as_json.out, replayed.out, vetbox("convert", name).out):
        assert output.replace("\n", "").isprintable()


def test_a_list_of_offenders_shows_ten_and_counts_the_rest():
    message = check("unique", [{"id": 1}] * 26, items="", field="id").findings[0]["message"]
    assert (message.count("repeats"), message.endswith(" and 15 more")) == (10, True)


def on_a_terminal(**environment):
    ours, theirs = pty.openpty()
    subprocess.run([VETBOX, "validate", GOOD, *POLICY], stdout=theirs, env=environment, check=True)
    output = os.read(ours, 4096)
    os.close(ours)
    os.close(theirs)
    return output


def test_colour_only_on_a_terminal_and_without_no_color():
    assert b"\x1b[32mpass" in on_a_terminal()
    assert b"\x1b" not in on_a_terminal(NO_COLOR="1")
    assert "\x1b" not in vetbox("validate", GOOD, *POLICY).out


def test_a_report_that_cannot_be_written_is_an_error():
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run(
        [VETBOX, "validate", GOOD, *POLICY], stdout=writing, stderr=subprocess.PIPE
    )
    os.close(writing)
    assert done.returncode == 2
    assert b"cannot write to standard output" in done.stderr


def test_a_closed_output_does_not_end_up_in_the_trace():
    result = vetbox("validate", GOOD, *POLICY, "--trace", "t.jsonl", preexec_fn=lambda: os.close(1))
    assert result.code == 2
    assert vetbox("replay", "t.jsonl").code == 0


def test_the_demo_runs(tmp_path):
    result = vetbox(VETBOX, program=ROOT / "scripts/demo", env=os.environ | {"HOME": str(tmp_path)})
    assert (result.code, list(tmp_path.iterdir())) == (0, [])
    assert "FAIL CHG-110" in result.out
    assert "(pinned by --commit)" in result.out or "cannot confine a change" in result.out
    assert "replay OK" in result.out
    assert "DIVERGED" in result.out
    assert "vetbox: released" in result.out or "cannot confine" in result.out
