"""A full disk or a closed pipe is exit 2 with a reason, and leaves no part of a file."""

import os
import resource
import subprocess
from pathlib import Path

import pytest
from support import EXAMPLES, FORMATS, VETBOX, heading, rule, vetbox, write

GOOD = [EXAMPLES / "schedule_good.json", "--policy", "builtin:schedule"]
REPORTS = {f"validate {name}": ["validate", *GOOD, "--format", name] for name in FORMATS} | {
    f"replay {name}": ["replay", "../t.jsonl", "--format", name]
    for name in ("text", "json", "html")
}
OTHERS = {
    "convert": ["convert", GOOD[0]],
    "explain": ["explain", "builtin:schedule"],
    "test": ["test", "builtin:schedule"],
    "domains": ["domains"],
    "check": ["check", "backend", "--config", EXAMPLES / "two_agents.toml", "--command", "true"],
}


@pytest.fixture(autouse=True)
def in_an_empty_folder(in_scratch_folder):
    vetbox("validate", *GOOD, "--trace", "t.jsonl")
    os.mkdir("empty")
    os.chdir("empty")


def closed_pipe():
    reading, writing = os.pipe()
    os.close(reading)
    return writing


def full_device():
    if not os.path.exists("/dev/full"):
        pytest.skip("this system has no /dev/full")
    return os.open("/dev/full", os.O_WRONLY)


def with_room_for(size, *arguments):
    return vetbox(
        *arguments, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))
    )


@pytest.mark.parametrize("make_output", [closed_pipe, full_device])
@pytest.mark.parametrize(
    "name",
    [
        pytest.param(name, marks=pytest.mark.whole_command if name == "check" else ())
        for name in REPORTS | OTHERS
    ],
)
def test_standard_output(name, make_output):
    arguments = (REPORTS | OTHERS)[name]
    assert vetbox(*arguments).code == 0
    with open(make_output(), "wb") as output:
        done = subprocess.run([VETBOX, *arguments], stdout=output, stderr=subprocess.PIPE)
        assert (done.returncode, b"cannot write to standard output" in done.stderr) == (2, True)
        assert subprocess.run([VETBOX, *arguments], stdout=output, stderr=output).returncode == 2


@pytest.mark.parametrize("name", FORMATS)
def test_a_reader_that_leaves_in_the_middle(name):
    """The report is longer than a pipe holds."""
    policy = write(
        "p.toml", heading() + rule("range", severity="info", scope="[]", field="", min=1)
    )
    documents = [write("d" * 60 + ".json", [0] * 20)] * 2000
    command = [VETBOX, "validate", *documents, "--policy", policy, "--format", name]
    reading, writing = os.pipe()
    with subprocess.Popen(command, stdout=writing, stderr=subprocess.PIPE) as run:
        os.close(writing)
        assert os.read(reading, 1)
        os.close(reading)
        assert b"cannot write to standard output" in run.stderr.read()
    assert run.returncode == 2


@pytest.mark.parametrize("name", REPORTS)
def test_a_report_file(name):
    arguments = [*REPORTS[name], "--output", "report"]
    assert vetbox(*arguments).code == 0
    size = os.path.getsize("report")
    for room in (0, size // 2, size - 1):
        assert with_room_for(size, *arguments).code == 0
        result = with_room_for(room, *arguments)
        assert (result.code, "cannot write the report" in result.err) == (2, True)
        assert os.listdir() == []


@pytest.mark.parametrize("where", [("--trace", "t.jsonl"), ("--trace-dir", ".")])
@pytest.mark.parametrize("name", FORMATS)
def test_a_trace(name, where):
    """It is long enough to be written in several parts, and the disk fills in each."""
    policy = write("../p.toml", heading() + rule("required", scope="[]", fields=[]))
    document = write("../d.json", [{"text": "x" * 200}] * 1000)
    arguments = ["validate", document, "--policy", policy, "--format", name, *where]
    assert vetbox(*arguments).code == 0
    [trace] = Path().iterdir()
    size = trace.stat().st_size
    trace.unlink()
    for room in (0, size // 4, size // 4 * 3, size - 1):
        result = with_room_for(room, *arguments)
        assert (result.code, "cannot write the trace" in result.err) == (2, True)
        assert "cannot write the trace" in result.out or "verdict: error" in result.out
        assert os.listdir() == []
