"""Threads and streaming change nothing but time and memory."""

import json
import random
import re
import resource
import subprocess
from datetime import date, timedelta
from pathlib import Path

import pytest
from support import BUILD, VETBOX, heading, rule, vetbox, write

WAIVERS = """
[[waiver]]
rule = "N"
where = "self.n == {}"
reason = "Agreed"
owner = "Site office"
expires = 2030-01-01
"""
POLICY = (
    heading() + rule("range", "N", field="n", max=900) + WAIVERS.format(950) + WAIVERS.format(-1)
)
FLAGS = "--policy", "p.toml", "--as-of", "2027-01-04"


def documents(count):
    chance = random.Random(1)
    for number in range(count):
        text = json.dumps({"n": chance.randrange(940), "pad": "é" * chance.randrange(200)})
        odd = [text[:-5], '{"n": "x"}', " ", json.dumps({"n": 1, "long": "x" * 200_000})]
        yield chance.choice(odd) if number % 97 == 50 else text
    yield '{"n": 950}'


def outcomes(*arguments, **options):
    return [vetbox("validate", *arguments, *FLAGS, "--jobs", n, **options) for n in "125"]


@pytest.mark.parametrize("style", [[], ["--json"], ["--format", "feedback"], ["--format", "junit"]])
def test_many_files(style):
    write("p.toml", POLICY)
    names = [write(f"{number}.json", text) for number, text in enumerate(documents(300))]
    names[100:100] = "absent.json", write("lines.jsonl", "\n".join(documents(1000)))
    one, *more = outcomes(*names, *style, "--trace-dir", "traces")
    assert (one.code, more) == (2, [one, one])
    assert len(list(Path("traces").iterdir())) == len(names)


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_json_lines_streamed_or_whole(ending):
    write("p.toml", POLICY)
    lines = list(documents(3000))
    text = ("\ufeff" + ending.join(lines)).encode().replace(b'{"n": 7,', b'{"n": \xff,')
    write("d.jsonl", text)
    one, *more = outcomes("d.jsonl", "--json")
    assert more == [one, one]
    piped = outcomes("-", "--json", "--input-format", "jsonl", stdin=text)
    traced = outcomes("d.jsonl", "--json", "--trace", "t.jsonl")
    assert traced[0] == traced[2]
    assert vetbox("replay", "t.jsonl").code == 0
    for other in (*piped, traced[0]):
        assert (other.findings, other.json["counts"]) == (one.findings, one.json["counts"])
    assert one.json["counts"]["checked"] + len(one.json["errors"]) == 1 + sum(
        x != " " for x in lines
    )
    assert [(each["status"], each["line"]) for each in one.findings if "status" in each] == [
        ("waived", len(lines)),
        ("waiver_unused", None),
    ]


# The formats that list no passing finding, with which a second thread looks ahead.
PLAIN = ["--format", "text"], ["--format", "sarif"], ["--format", "csv"], ["--format", "feedback"]


def long_schedule(seed):
    """Enough tasks for a second thread. Seed 0 is sound, and the others have a few faults each."""
    chance = random.Random(seed)
    days = [str(date(2027, 1, 4) + timedelta(number)) for number in range(2501)]
    tasks = [
        {"id": f"T{n}", "name": f"Pour slab {n}", "start": days[n], "end": days[n + 1]}
        | {"crew_size": 3, "depends_on": [f"T{n - 1}"] if n else []}
        for n in range(2500)
    ]
    faults = [
        ("id", "T7"),
        ("name", None),
        ("end", "2026-01-01"),
        ("end", "2040-01-01"),
        ("start", "soon"),
        ("crew_size", 900),
        ("depends_on", ["T2499"]),
        ("depends_on", ["absent"]),
    ]
    for key, wrong in chance.sample(faults, seed % 4):
        chance.choice(tasks)[key] = wrong
    path = write("d.json", {"project": "Depot", "tasks": tasks})
    assert Path(path).stat().st_size > 256 << 10
    return path


@pytest.mark.parametrize(
    "seed", [0, 3, *(pytest.param(n, marks=pytest.mark.repetitive) for n in (1, 2, 4, 5, 6, 7))]
)
@pytest.mark.parametrize("pack", ["schedule", "schedule_draft", "dcma14", "task_plan"])
def test_one_large_document(pack, seed):
    write("p.toml", f'[policy]\nname = "p"\nextends = "builtin:{pack}"\n')
    one, *more = outcomes(long_schedule(seed), *PLAIN[seed // 2])
    assert more == [one, one]
    if pack == "schedule":
        assert (one.code == 0) == (seed % 4 == 0)


def test_the_first_of_the_rules_that_lack_a_value_reports_it():
    """The first rules are slow, so that the second thread gets to all the others."""
    pairs = "!self.id.endsWith('10') || doc.tasks.all(other, other.name != self.id)"
    slow = "".join(rule("expr", f"S{n}", scope="tasks[]", expr=pairs) for n in range(5))
    unseeing = [rule("required", f"R{n}", fields=[]) + 'sees = "plan_tags"\n' for n in range(3)]
    write("p.toml", heading() + slow + "".join(unseeing))
    document = json.loads(Path(long_schedule(0)).read_text()) | {"userStories": []}
    one, *more = outcomes(write("d.json", document))
    assert (re.findall(r"\bR\d\b", one.out + one.err), more) == (["R0"], [one, one])


def write_long_trace(jobs):
    write("p.toml", heading() + rule("range", scope="rows[]", field="n", max=900))
    write("d.json", {"rows": [{"n": n % 1000, "pad": "x" * 50} for n in range(10_000)]})
    assert vetbox("validate", "d.json", *FLAGS, "--trace", "t.jsonl", "--jobs", jobs).code == 1
    return Path("t.jsonl").read_bytes()


def test_a_long_trace_is_the_same_from_two_threads():
    trace = write_long_trace("1")
    assert (len(trace) > 3_000_000, write_long_trace("2") == trace) == (True, True)
    assert vetbox("replay", "t.jsonl").code == 0
    assert vetbox("replay", "-", stdin=trace).code == 0


def test_each_line_of_a_long_trace_is_checked():
    """A hash is changed in its own record and in the next one's link, so only hashing can tell."""
    lines = write_long_trace("2").splitlines(keepends=True)
    for number in [4, *random.Random(1).sample(range(5, len(lines)), 8), len(lines)]:
        claimed = json.loads(lines[number - 1])["hash"].encode()
        write("forged.jsonl", b"".join(lines).replace(claimed, b"0" * 64))
        result = vetbox("replay", "forged.jsonl")
        assert result.code == 1
        assert f"line {number}: the record does not match its hash" in result.out


def test_a_long_trace_that_is_cut_off():
    write("cut.jsonl", write_long_trace("2")[:-100_000])
    result = vetbox("replay", "cut.jsonl")
    assert (result.code, "the record is cut off" in result.out) == (1, True)


def test_a_stream_with_no_document_is_an_error():
    write("p.toml", POLICY)
    for result in outcomes(write("d.jsonl", "\n" * 300_000)):
        assert (result.code, "the input is empty" in result.err) == (2, True)


@pytest.mark.skipif("-fsanitize" in (BUILD / "compile_commands.json").read_text(), reason="memory")
@pytest.mark.parametrize("jobs", ["1", "2"])
def test_a_stream_far_larger_than_memory(jobs):
    write("p.toml", heading() + rule("range", field="n", max=1))
    piece = (json.dumps({"n": 1, "pad": "x" * 1000}) + "\n").encode() * 1000
    command = VETBOX, "validate", "-", "--input-format", "jsonl", *FLAGS, "--jobs", jobs
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        resource.prlimit(process.pid, resource.RLIMIT_DATA, (40 << 20, 40 << 20))
        for _ in range(300):
            process.stdin.write(piece)
        assert b"verdict: pass  (300000 checks" in process.communicate()[0]


@pytest.mark.parametrize("typed", ["0", "-1", "1025", "two", ""])
def test_the_number_of_jobs(typed):
    result = vetbox(
        "validate", write("d.json", {}), "--policy", "builtin:budget", f"--jobs={typed}"
    )
    assert (result.code, "1 to 1024" in result.err) == (2, True)
