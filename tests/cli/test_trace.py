"""Writing traces."""

import base64
import os
import re
import resource
import shutil
import subprocess
from pathlib import Path

import pytest
from support import ALWAYS_OK, EXAMPLES, ROOT, VETBOX, heading, rule, validate, vetbox, write
from traces import read_trace, sha256

GOOD = EXAMPLES / "schedule_good.json"


def trace(document=GOOD, to="t.jsonl", policy="builtin:schedule", **options):
    return vetbox("validate", document, "--policy", policy, "--trace", to, **options)


def test_the_format():
    printed = trace().out
    records = read_trace()
    assert [each["type"] for each in records] == [
        "header",
        "input",
        "input",
        *["finding"] * 25,
        "verdict",
    ]
    assert [each["seq"] for each in records[3:-1]] == list(range(25))
    assert (records[2]["name"], records[2]["text"]) == (GOOD.name, GOOD.read_text())
    assert records[2]["sha256"] == sha256(GOOD.read_text())
    assert [each.get("prev") for each in records] == [
        None,
        *(each["hash"] for each in records[:-1]),
    ]
    for line, record in zip(Path("t.jsonl").read_text().splitlines(), records, strict=True):
        assert record["hash"] == sha256(line.replace(f',"hash":"{record["hash"]}"', ""))
    assert printed.endswith(f"trace: t.jsonl\nhash: {records[-1]['hash']}\n")
    assert os.stat("t.jsonl").st_mode & 0o777 == 0o600


def test_the_same_inputs_give_the_same_file_anywhere():
    os.mkdir("elsewhere")
    trace()
    trace(
        shutil.copy(GOOD, "elsewhere"), "u.jsonl", env={"TZ": "Asia/Tokyo", "LC_ALL": "tr_TR.UTF-8"}
    )
    assert Path("t.jsonl").read_bytes() == Path("u.jsonl").read_bytes()


@pytest.mark.parametrize(
    "contents",
    [b"", b"\xff" * 100_001, b'\x00\x1f\x7f\\"' * 50_000, ',"text":"é'.encode()],
    ids=len,
)
def test_any_bytes_are_embedded_and_replay(contents):
    assert trace(write('a,"base64":".json', contents)).code == 2
    record = read_trace()[2]
    assert (
        record["text"].encode() if "text" in record else base64.b64decode(record["base64"])
    ) == contents
    assert vetbox("replay", "t.jsonl", "--document", 'a,"base64":".json').code == 0


@pytest.mark.parametrize(
    ("document", "policy"),
    [
        ("absent.json", "builtin:schedule"),
        (GOOD, "absent.toml"),
        (GOOD, GOOD),
        (ROOT / "LICENSE", "builtin:budget"),
    ],
)
def test_an_error_replaces_yesterdays_pass_and_its_signature(document, policy):
    trace()
    write("t.jsonl.sig", "stale")
    assert trace(document, policy=policy).code == 2
    assert [each["type"] for each in read_trace()][-2:] == ["error", "verdict"]
    assert os.listdir() == ["t.jsonl"]
    assert "verdict 'error' reproduced" in vetbox("replay", "t.jsonl").out
    assert vetbox("replay", "t.jsonl", "--require-pass").code == 1


def test_a_failed_write_leaves_neither_half_a_trace_nor_the_old_one():
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

    trace()
    result = trace(preexec_fn=small_disk)
    assert result.code == 2
    assert "verdict: error" in result.out
    assert "cannot write the trace to 't.jsonl': File too large" in result.err
    assert os.listdir() == []


def test_a_killed_run_leaves_no_part_of_a_trace():
    policy = write("p.toml", heading() + rule("required", scope="[]", fields=[]))
    command = [
        VETBOX,
        "validate",
        write("d.json", [0] * 50_000),
        "--policy",
        policy,
        "-v",
        "--trace",
        "t.jsonl",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as run:
        # The report is larger than a pipe holds, so the run now waits in the middle of its trace.
        assert run.stdout.read(4) == b"PASS"
        run.kill()
    assert not Path("t.jsonl").exists()


def test_a_destination_that_names_an_input_is_refused():
    validate({}, heading() + ALWAYS_OK)
    os.link("d.json", "hard.json")
    os.link("d.json", "signed.sig")
    os.symlink("p.toml", "soft.toml")
    for destination in ("d.json", "./p.toml", "hard.json", "soft.toml", "signed"):
        result = trace("d.json", destination, "p.toml")
        assert (result.code, "would replace the input" in result.err) == (2, True)
    with open("d.json") as redirected:
        command = [VETBOX, "validate", "-", "--policy", "p.toml", "--trace", "d.json"]
        assert subprocess.run(command, stdin=redirected, capture_output=True).returncode == 2
    assert Path("d.json").read_text() == "{}"


@pytest.mark.parametrize("destination", ["absent/t.jsonl", "folder", "pipe", "link", "-", ""])
def test_a_destination_that_is_no_file_is_an_error_and_is_left_alone(destination):
    os.mkdir("folder")
    os.mkfifo("pipe")
    os.symlink("pipe", "link")
    result = trace(to=destination)
    assert (result.code, "cannot write the trace" in result.err) == (2, True)
    assert sorted(os.listdir()) == ["folder", "link", "pipe"]
    assert Path("link").is_symlink()
    assert Path("pipe").is_fifo()


def test_recorded_traces_of_every_revision_replay():
    current = re.search(r"TRACE_REVISION = (\d+)", (ROOT / "src/gate/trace/record.h").read_text())[
        1
    ]
    assert list(ROOT.glob(f"tests/traces/revision-{current}/*.jsonl")), "see tests/traces/README.md"
    for path in ROOT.glob("tests/traces/revision-*/*.jsonl"):
        result = vetbox("replay", path)
        assert result.code == 0, (path, result.out)
        assert result.out.startswith("replay OK"), (path, result.out)
