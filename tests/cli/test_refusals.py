"""Input far beyond each limit of docs/reference/limits.md is refused in little time and memory."""

import json
import os

import pytest
from caps import capped
from schedules import activity, elements, ms_task, mspdi, xer
from sheets import as_workbook, with_part_changed
from support import ALWAYS_OK, EXAMPLES, heading, rule, write

FAR = 1_000_000


def run(*arguments, **options):
    return capped(*arguments, **({"seconds": 10, "megabytes": 512} | options))


def sparse(name, size):
    os.truncate(write(name, ""), size)
    return name


def with_calendar(fields):
    return mspdi(ms_task(1, "2027-03-01", "2027-03-05"), calendar=fields)


def endless_exceptions():
    period = elements(FromDate="1984-01-01", ToDate="2149-01-01")
    return with_calendar(
        elements(Exceptions=elements(Exception=elements(TimePeriod=period)) * 5000)
    )


def many_shifts():
    hours = elements(WorkingTime=elements(FromTime="08:00:00", ToTime="08:01:00")) * 10_000
    day = elements(DayType=2, DayWorking=1, WorkingTimes=hours)
    return with_calendar(elements(WeekDays=elements(WeekDay=day)))


def many_bases():
    link = "<BaseCalendarUID>{0}</BaseCalendarUID></Calendar><Calendar><UID>{0}</UID>"
    return with_calendar("".join(map(link.format, range(2, 10_000))))


def doubling_aliases():
    return "a0: &a0 x\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(100))


def zip_bomb():
    return with_part_changed(as_workbook(S=[["a"]]), "sheet1.xml", lambda x: x + b" " * (64 << 20))


def long_project_name():
    project = {"proj_id": 1, "proj_short_name": "P" * FAR}
    return xer([activity("A", "2027-03-01", "2027-03-05")], PROJECT=[project])


DOCUMENTS = {
    "depth.json": (lambda: "[" * FAR, "256 levels"),
    "depth.toml": (lambda: "a." * FAR + "a = 1", "256 levels"),
    "depth.yaml": (lambda: "[" * FAR, "256 levels"),
    "block depth.yaml": (lambda: "- " * FAR, "256 levels"),
    "depth.md": (lambda: "```json\n" + "[" * FAR + "\n```\n", "256 levels"),
    "depth.xml": (lambda: with_calendar("<a>" * FAR), "256 levels"),
    "exponent.json": (lambda: "1e" + "9" * FAR, "9 digits"),
    "aliases.yaml": (doubling_aliases, "aliases"),
    "bomb.xlsx": (zip_bomb, "limit"),
    "columns.csv": (lambda: "a," * FAR + "\n", "16384 columns"),
    "elements.xml": (lambda: with_calendar("<a/>" * 2 * FAR), "1000000"),
    "days.xml": (endless_exceptions, "1000000"),
    "shifts.xml": (many_shifts, "48"),
    "bases.xml": (many_bases, "16"),
    "project.xer": (long_project_name, "256"),
}


@pytest.mark.parametrize("name", DOCUMENTS)
def test_a_document(name):
    make, complaint = DOCUMENTS[name]
    result = run("validate", write(name, make()), "--policy", "builtin:task_plan")
    assert (result.code, "limit" in result.err, complaint in result.err) == (2, True, True)


def doubling_schema():
    twice = {f"s{n}": {"allOf": [{"$ref": f"#/$defs/s{n + 1}"}] * 2} for n in range(100)}
    return {"$ref": "#/$defs/s0", "$defs": twice | {"s100": {}}}


def loops(count, core):
    return "".join(f"self.all(v{n}, " for n in range(count)) + core + ")" * count


RULES = {
    "operations": (rule("expr", expr="!" * FAR + "true"), "[]", "limit of 256"),
    "loops": (rule("expr", expr=loops(200, "true")), "[]", "limit of 32"),
    "steps": (rule("expr", expr=loops(6, "v0 + v1 + v2 + v3 + v4 + v5 >= 0")), [0] * 100, "steps"),
    "built bytes": (
        rule("expr", expr="size(self" + ".map(x, x + x)" * 60 + ") > 0"),
        ["ab"],
        "steps",
    ),
    "digits": (rule("range", field="", min=0), "9" * FAR, "38 digits"),
    "digits of a sum": (rule("expr", expr="self + 1 > 0"), "1e999999999", "38 digits"),
    "schema steps": (rule("schema", schema=doubling_schema()), "1", "steps"),
    "schema depth": (
        rule("schema", schema={"$dynamicAnchor": "a", "$dynamicRef": "#a"}),
        "1",
        "limit of 2048",
    ),
    "schema address": (rule("schema", schema={"$id": "a" * FAR}), "1", "2048 bytes"),
    "pattern steps": (rule("regex", field="", pattern="(a+)+"), f'"{"a" * 10_000}!"', "limit"),
    "pattern depth": (rule("regex", field="", pattern="(?:a|b)*"), f'"{"a" * 5 * FAR}"', "limit"),
    "parent's id": (
        rule("acyclic", items="", children="parts"),
        [{"id": "x" * FAR, "parts": [{"id": n} for n in range(10_000)]}],
        "256 bytes",
    ),
}


@pytest.mark.parametrize("name", RULES)
def test_a_rule(name):
    policy, document, complaint = RULES[name]
    result = run(
        "validate", write("d.json", document), "--policy", write("p.toml", heading() + policy)
    )
    assert (result.code, complaint in result.err) == (2, True), result.err


@pytest.mark.parametrize(
    ("document", "policy", "complaint"),
    [
        ("huge.json", "p.toml", "1024 MiB"),
        ("d.json", "huge.json", "16 MiB"),
        ("d.json", "/dev/zero", "16 MiB"),
        ("d.json", "child.toml", "16 MiB"),
        ("d.json", "schema.toml", "16 MiB"),
    ],
)
def test_a_huge_file_is_not_read(document, policy, complaint):
    write("d.json", "{}")
    write("p.toml", heading() + ALWAYS_OK)
    write("child.toml", heading() + f'extends = "{sparse("huge.toml", 1 << 36)}"\n')
    write("schema.toml", heading() + rule("schema", file=sparse("huge.json", 1 << 36)))
    result = run("validate", document, "--policy", policy)
    assert (result.code, complaint in result.err) == (2, True)


def test_a_long_line_of_parents():
    for number in range(200):
        write(f"{number}.toml", heading() + f'extends = "{number + 1}.toml"\n')
    assert "limit of 16 policies" in run("explain", "0.toml").err


@pytest.mark.parametrize(("padding", "complaint"), [(0, "1000 files"), (15 << 20, "64 MiB")])
def test_many_schema_files(padding, complaint):
    write("0.json", "{}" + " " * padding)
    for number in range(1, 3000):
        os.link("0.json", f"{number}.json")
    schema = {"allOf": [{"$ref": f"{number}.json"} for number in range(3000)]}
    policy = write("p.toml", heading() + rule("schema", file=write("s.json", schema)))
    assert complaint in run("explain", policy).err


SHELL_LINES = {
    "length": ("echo " + "x" * 130_000, "122880 bytes"),
    "depth": ("$(" * 60_000, "64 levels"),
    "wrappers": ("eval " * 1000, "16 levels"),
    "brace groups": ("echo " + "{a," * 20_000 + "}" * 20_000, "braces"),
    "brace words": ("echo " + "{a,b}" * 60, "braces make more than"),
    "work": (
        "f0() { :; };" + "".join(f"f{n + 1}() {{ {f'f{n};' * 100} }};" for n in range(14)) + "f14",
        "2097152 bytes",
    ),
}


@pytest.mark.parametrize("name", SHELL_LINES)
def test_a_shell_line(name):
    """It is text to judge, and is never run."""
    line, complaint = SHELL_LINES[name]
    result = run("check", "backend", "--config", EXAMPLES / "two_agents.toml", "--command", line)
    assert (result.code, complaint in result.out) == (1, True), result.out


def test_an_endless_event():
    with open("/dev/zero") as endless:
        result = run("hook", "backend", "--config", EXAMPLES / "two_agents.toml", stdin=endless)
    assert (result.code, "64 MiB" in result.err) == (2, True)


def test_a_huge_request():
    with open(sparse("requests", 300 << 20), "a") as requests:
        requests.write('\n{"jsonrpc": "2.0", "id": 1, "method": "ping"}\n')
    with open("requests") as requests:
        refusal, answer = map(
            json.loads, run("mcp", stdin=requests, megabytes=256).out.splitlines()
        )
    assert ("64 MiB" in refusal["error"]["message"], answer["id"]) == (True, 1)
