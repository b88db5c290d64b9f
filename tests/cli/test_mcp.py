"""The server with the official SDK as its client, and with lines that no SDK would send."""

import asyncio
import json
import os
import shutil

import jsonschema
import pytest
from baselines import NOW, THEN, xer_of
from diffs import edit
from gated import BAD, EARLIER, GOOD, gate, kept_traces, released, writing
from networks import work
from schedules import xer
from sheets import as_workbook
from support import EXAMPLES, heading, rule

from mcp import Client, StdioServerParameters

VERSION = "io.modelcontextprotocol/protocolVersion"
PING = {"jsonrpc": "2.0", "id": "last", "method": "ping"}


def request(method, **params):
    return {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}


def exchange(site, *messages, flags=("backend",), **options):
    """The answers, once a ping after them has shown that the server went on."""
    lines = [m if isinstance(m, bytes) else json.dumps(m).encode() for m in (*messages, PING)]
    result = site.vetbox("mcp", *flags, input=b"\n".join(lines), **options)
    assert (result.code, result.err) == (0, "")
    assert result.reports[-1] == {"jsonrpc": "2.0", "id": "last", "result": {}}
    return result.reports[:-1]


def call(site, tool, arguments, **options):
    [answer] = exchange(site, request("tools/call", name=tool, arguments=arguments), **options)
    return answer["result"]


def data(site, tool, arguments, **options):
    result = call(site, tool, arguments, **options)
    assert not result["isError"], result
    return result["structuredContent"]


def refusal(site, tool, arguments, **options):
    result = call(site, tool, arguments, **options)
    assert result["isError"], result
    assert "SECRET" not in json.dumps(result)
    return result["content"][0]["text"]


@pytest.mark.parametrize(
    ("mode", "revision"),
    [("legacy", "2025-11-25"), ("auto", "2026-07-28"), ("2026-07-28", "2026-07-28")],
)
@pytest.mark.usefixtures("can_confine")
def test_the_official_client_lists_and_calls_every_tool(site, mode, revision):
    gate(site)
    server = StdioServerParameters(
        command=site.program, args=["mcp", "backend"], env=site.environment, cwd=site.project
    )
    calls = {
        "explain": {"policy": "policy.toml"},
        "brief": {"path": "backend/out.json"},
        "check": {"write": "frontend/index.html"},
        "run": {"command": writing(BAD) + "; echo written"},
        "validate": {"path": "backend/out.json"},
        "probe": {"text": (EXAMPLES / "budget_good.json").read_text(), "policy": "builtin:budget"},
        "schedule": {"path": "backend/bad.xer"},
        "compare": {"path": "backend/good.xer", "baseline": "backend/baseline.xer"},
    }
    for name in "bad", "good", "baseline":
        shutil.copy(EXAMPLES / f"schedule_{name}.xer", site.project / f"backend/{name}.xer")

    async def talk():
        async with Client(server, mode=mode) as client:
            assert client.protocol_version == revision
            listed = await client.list_tools()
            return listed.tools, [await client.call_tool(*each) for each in calls.items()]

    tools, results = asyncio.run(talk())
    assert {tool.name for tool in tools} == set(calls)
    for tool in tools:
        jsonschema.validate(calls[tool.name], tool.input_schema)
        assert tool.annotations.read_only_hint == (tool.name != "run")
    assert not any(result.is_error for result in results)
    explained, briefed, checked, ran, judged, probed, scheduled, compared = results
    assert scheduled.structured_content["differences"][0]["id"] == "A1050"
    assert compared.structured_content["finish"]["progress_days"] == 0
    assert probed.structured_content["survivors"] == []
    assert probed.content[0].text.startswith("survivors: 0  (")
    assert explained.content[0].text == site.vetbox("explain", "policy.toml").out
    assert briefed.content[0].text == site.vetbox("brief", "policy.toml").out
    assert checked.structured_content == {
        "allowed": False,
        "reason": "Not in agent territory (read-only)",
        "zone": "project",
    }
    assert ran.structured_content == {"status": 0, "stdout": "written\n", "stderr": ""}
    assert judged.structured_content["verdict"] == "fail"
    assert "FAIL NAMED" in judged.content[0].text


@pytest.mark.parametrize(
    ("asked", "agreed"),
    [("2024-11-05", "2024-11-05"), ("2025-06-18", "2025-06-18"), ("1999-01-01", "2025-11-25")],
)
def test_the_handshake_agrees_on_a_revision(site, asked, agreed):
    [answer] = exchange(site, request("initialize", protocolVersion=asked, capabilities={}))
    assert answer["result"]["protocolVersion"] == agreed
    assert "resultType" not in answer["result"]


def test_each_stateless_request_names_its_revision(site):
    known, unknown = exchange(
        site, *(request("tools/list", _meta={VERSION: each}) for each in ("2026-07-28", "2099"))
    )
    assert known["result"]["resultType"] == "complete"
    assert unknown["error"]["code"] == -32022
    assert unknown["error"]["data"]["requested"] == "2099"
    assert "2026-07-28" in unknown["error"]["data"]["supported"]


@pytest.mark.parametrize(
    ("message", "code", "echoed"),
    [
        (b"{", -32700, None),
        (b"\xff\x00", -32700, None),
        (b"[" * 1000, -32700, None),
        (b"7", -32600, None),
        ([], -32600, None),
        ([PING], -32600, None),
        ({"id": 1, "method": "ping"}, -32600, 1),
        ({"jsonrpc": "2.0", "id": 1}, -32600, 1),
        (PING | {"id": None}, -32600, None),
        (PING | {"id": {}}, -32600, None),
        (PING | {"params": [1]}, -32602, "last"),
        (request("resources/list"), -32601, 1),
        (request("initialize"), -32602, 1),
        (request("tools/list", cursor="2"), -32602, 1),
        (request("tools/call"), -32602, 1),
        (request("tools/call", name="nothing"), -32602, 1),
        (request("tools/call", name="check", arguments=[]), -32602, 1),
    ],
    ids=lambda each: str(each)[:40],
)
def test_a_bad_request_gets_an_error_and_the_server_goes_on(site, message, code, echoed):
    [answer] = exchange(site, message)
    assert (answer["error"]["code"], answer.get("id"), "result" in answer) == (code, echoed, False)
    assert ("id" in answer) == (echoed is not None)


@pytest.mark.parametrize(
    ("revision", "rest"),
    [
        ("2024-11-05", {"id": None}),
        ("2025-06-18", {"id": None}),
        ("2025-11-25", {}),
        ("2099-01-01", {}),
    ],
)
def test_an_unknown_id_is_null_only_for_older_revisions(site, revision, rest):
    _, *answers = exchange(site, request("initialize", protocolVersion=revision), b"{", b"7")
    assert [each.pop("error")["code"] for each in answers] == [-32700, -32600]
    assert answers == [{"jsonrpc": "2.0", **rest}] * 2


def test_what_needs_no_answer_gets_none(site):
    unasked = {"jsonrpc": "2.0", "method": "tools/call", "params": {"name": "nothing"}}
    assert exchange(site, b"", b" \r", unasked, {"jsonrpc": "2.0", "id": 1, "result": {}}) == []


def test_batches_are_for_the_revision_that_has_them(site):
    note = {"jsonrpc": "2.0", "method": "notifications/initialized"}
    hello = request("initialize", protocolVersion="2025-03-26")
    _, batch = exchange(site, hello, [note], [note, PING | {"id": 10**30}, note, 7])
    assert [(each["id"], "error" in each) for each in batch] == [(10**30, False), (None, True)]


def test_both_sides_of_the_size_limit(site):
    line = json.dumps(PING).encode()
    fits, too_long = exchange(site, line.ljust(64 << 20), line.ljust((64 << 20) + 1))
    assert (fits["result"], "64 MiB" in too_long["error"]["message"]) == ({}, True)


def test_the_findings_are_those_of_the_command(site):
    path = site.write("project/plan.json", (EXAMPLES / "schedule_bad.json").read_text())
    whole = site.vetbox("validate", path, "--policy", "builtin:schedule", "--json").json
    for source in ({"path": "plan.json"}, {"text": path.read_text()}):
        found = data(site, "validate", source | {"policy": "builtin:schedule"})
        wrong = [each for each in whole["findings"] if not each["ok"]]
        assert found["findings"] == sorted(wrong, key=lambda each: each["severity"])
        assert (found["verdict"], found["counts"], found["left_out"]) == (
            "fail",
            whole["counts"],
            0,
        )


def test_a_finding_in_an_export_names_its_activity(site):
    given = {"policy": "builtin:schedule", "path": "schedule_bad.xer"}
    found = data(site, "validate", given, flags=[], cwd=shutil.copytree(EXAMPLES, "copy"))
    assert [each["place"] for each in found["findings"]] == ["A1050"]


def test_text_keeps_every_digit_and_may_be_of_any_format(site):
    gate(site)
    site.write("project/policy.toml", heading() + rule("range", field="a", max=2**53))
    for text, kind, verdict in (
        (f'{{"a": {2**53}}}', None, "pass"),
        (f'{{"a": {2**53 + 1}}}', None, "fail"),
        ("a = 1", "toml", "pass"),
    ):
        given = {"policy": "policy.toml", "text": text, "format": kind}
        assert data(site, "validate", given)["verdict"] == verdict


def test_the_client_may_pick_the_project_and_its_baseline(site):
    gate(site)
    named = rule("expr", expr="doc.project == 'JOB' && baseline.project == 'JOB-B1'")
    site.write("project/policy.toml", heading() + named)
    given = {"policy": "policy.toml", "text": xer_of(NOW, THEN), "format": "xer"}
    for project, baseline, verdict in (("JOB", "JOB-B1", "pass"), ("JOB-B1", "JOB", "fail")):
        picked = {"project": project, "baseline_project": baseline}
        assert data(site, "validate", given | picked)["verdict"] == verdict


def test_the_client_may_name_the_sheet_and_the_columns(site):
    there = {"flags": [], "cwd": site.outside / "in"}
    there["cwd"].mkdir(exist_ok=True)
    lines = [["Leistung", "Vergabe", "Prognose"], ["Baugrube", 100, 120], ["Rohbau", 200, 230]]
    book = as_workbook(March=[*lines, ["Summe", 300, 350]], April=[*lines, ["Summe", 300, 360]])
    (there["cwd"] / "costs.xlsx").write_bytes(book)
    given = {"path": "costs.xlsx", "policy": "builtin:budget"}
    assert "no header was found" in refusal(site, "validate", given, **there)
    for sheet, amount, verdict in (
        ("March", "Prognose", "pass"),
        ("April", "Prognose", "fail"),
        ("April", "B", "pass"),
    ):
        named = given | {"sheet": sheet, "columns": {"amount": amount}}
        assert data(site, "validate", named, **there)["verdict"] == verdict
    assert data(site, "probe", named, **there)["caught"] > 0
    assert "columns" in refusal(site, "validate", given | {"columns": {"amount": 2}}, **there)


def test_the_client_may_give_the_date(site):
    gate(site)
    site.write("project/policy.toml", heading() + rule("expr", expr="date(self.due) >= as_of"))
    for day, verdict in (("2026-09-01", "pass"), ("2026-09-02", "fail")):
        given = {"policy": "policy.toml", "text": '{"due": "2026-09-01"}', "as_of": day}
        assert data(site, "validate", given)["verdict"] == verdict


def test_many_warnings_do_not_crowd_out_a_failure(site):
    gate(site)
    rules = rule("required", "W", "warn", scope="[]", fields=["a"]) + rule("required", fields=["b"])
    site.write("project/policy.toml", heading() + rules)
    found = data(site, "validate", {"policy": "policy.toml", "text": json.dumps([{}] * 1000)})
    assert (found["findings"][0]["rule_id"], len(found["findings"]) + found["left_out"]) == (
        "R",
        1001,
    )
    assert len(found["findings"]) == 26


@pytest.mark.parametrize(
    ("tool", "arguments", "reason"),
    [
        ("validate", {"policy": "policy.toml", "text": "{"}, "truncated"),
        ("validate", {"policy": "policy.toml", "text": {"name": 1}}, "rounded"),
        ("validate", {"policy": "policy.toml", "text": GOOD + "\0x"}, "could not be judged"),
        ("validate", {"policy": "policy.toml", "text": GOOD, "format": "jsno"}, "'json'"),
        ("validate", {"policy": "policy.toml", "text": GOOD, "path": "x"}, "either"),
        ("validate", {"policy": "policy.toml"}, "either"),
        ("validate", {"policy": "policy.toml", "text": GOOD, "as_of": "today"}, "YYYY-MM-DD"),
        ("validate", {"policy": "policy.toml", "pth": "x"}, "did you mean 'path'"),
        ("validate", {"policy": "policy.toml", "path": "absent.json"}, "no such file"),
        ("validate", {"policy": "policy.toml", "path": "-"}, "no such file"),
        ("validate", {"policy": "policy.toml", "path": "backend"}, "folder"),
        ("validate", {"policy": "policy.toml", "path": "backend/pipe"}, "pipe"),
        ("validate", {"policy": "policy.toml", "path": "README.md\0"}, "NUL"),
        ("validate", {"path": "README.md"}, "policy is missing"),
        ("validate", {"policy": "backend/mine.toml", "text": GOOD}, "neither a bundled"),
        ("explain", {"policy": ".env"}, "neither a bundled"),
        ("explain", {"policy": "-"}, "neither a bundled"),
        ("explain", {}, "policy is missing"),
        ("check", {"read": "a", "write": "a"}, "one of"),
        ("run", {"command": ["true"]}, "must be text"),
        ("run", {"command": "true", "seconds": 0}, "whole number"),
        ("run", {"command": "true", "release": "yes"}, "true or false"),
    ],
)
def test_what_cannot_be_evaluated_is_an_error_with_a_reason(site, tool, arguments, reason):
    gate(site)
    os.mkfifo(site.backend / "pipe")
    site.write("project/backend/mine.toml", heading() + rule("required", fields=[]))
    assert reason in refusal(site, tool, arguments)


def test_a_broken_policy_is_an_error(site):
    gate(site)
    site.write("project/policy.toml", heading() + rule("requird"))
    assert "requird" in refusal(site, "explain", {"policy": "policy.toml"})
    assert "requird" in refusal(site, "validate", {"policy": "policy.toml", "text": GOOD})


@pytest.mark.parametrize("flags", [["backend"], []])
@pytest.mark.parametrize(
    "path", [".env", "framework/core.py", "../outside/secret.txt", "~/.ssh/id", "backend/way"]
)
def test_a_path_that_may_not_be_read_is_refused(site, flags, path):
    site.link("project/backend/way", site.outside / "secret.txt")
    given = {"policy": "builtin:budget", "path": path}
    assert "refused to read" in refusal(site, "validate", given, flags=flags)


def test_with_no_agent_it_serves_the_gate_beneath_its_folder(site):
    site.write("outside/in/budget.json", (EXAMPLES / "budget_good.json").read_text())
    there = {"flags": [], "cwd": site.outside / "in"}
    listed, unknown = exchange(
        site, request("tools/list"), request("tools/call", name="run"), **there
    )
    assert [tool["name"] for tool in listed["result"]["tools"]] == [
        "validate",
        "explain",
        "brief",
        "probe",
        "schedule",
        "compare",
    ]
    assert "no AGENT" in unknown["error"]["message"]
    given = {"policy": "builtin:budget", "path": "budget.json"}
    assert data(site, "validate", given, **there)["verdict"] == "pass"
    assert "not beneath" in refusal(site, "validate", given | {"path": "../secret.txt"}, **there)


def test_a_baseline_is_a_path_like_any_other_and_a_long_answer_is_cut(site):
    there = {"flags": [], "cwd": site.outside / "in"}
    there["cwd"].mkdir(exist_ok=True)
    tasks = [work(f"T{number}", 8) for number in range(30)]
    (there["cwd"] / "old.xer").write_text(xer(tasks))
    (there["cwd"] / "new.xer").write_text(xer(tasks[1:]))
    given = {"path": "new.xer", "baseline": "old.xer"}
    review = given | {"policy": "builtin:schedule_review"}
    assert "REV-14" in [
        each["rule_id"] for each in data(site, "validate", review, **there)["findings"]
    ]
    for tool, own in ("compare", given), ("validate", review):
        assert "not beneath" in refusal(site, tool, own | {"baseline": "../secret.txt"}, **there)
    cut = data(site, "schedule", {"path": "new.xer"}, **there)
    assert (len(cut["differences"]), cut["truncated"], "tasks" in cut) == (25, True, False)


def test_a_server_started_at_the_root_reads_no_file(site):
    given = {"policy": "builtin:budget", "path": str(site.outside / "secret.txt")}
    assert "started in /" in refusal(site, "validate", given, flags=[], cwd="/")


def test_one_agent_cannot_name_the_policy_of_another(site):
    gate(site)
    given = {"policy": "policy.toml"}
    assert "neither" in refusal(site, "explain", given, flags=["frontend"])
    assert not call(site, "explain", given, flags=[])["isError"]


def test_a_wrong_start_is_told_at_once(site):
    for flags, folder in ((["nobody"], site.project), (["backend"], site.outside)):
        result = site.vetbox("mcp", *flags, cwd=folder)
        assert (result.code, result.out, result.err[:6]) == (2, "", "error:")


def test_a_command_is_confined_and_cannot_touch_the_protocol(world):
    line = """cat; echo '{"id": 1}'; echo x > ../README.md; exit 3"""
    ran = data(world, "run", {"command": line})
    assert (ran["status"], ran["stdout"]) == (3, '{"id": 1}\n')
    assert "denied write" in ran["stderr"]
    assert (world.project / "README.md").read_text() == "project"
    world.configure({"block": ["touch"]})
    assert "Blocked command: touch" in refusal(world, "run", {"command": "touch made"})


def test_a_flood_of_output_keeps_its_start_and_its_end(world):
    printed = data(world, "run", {"command": r"seq 500000; printf '\377'"})["stdout"]
    assert (printed[:4], printed[-8:], len(printed) < 20_100) == ("1\n2\n", "500000\n\ufffd", True)
    assert "left out" in printed


def test_the_agent_s_time_limit_cannot_be_raised(world):
    world.configure(limits={"seconds": 1})
    assert "status: 124" in refusal(world, "run", {"command": "sleep 50", "seconds": 999})


def test_only_a_run_that_asks_for_it_releases(world):
    gate(world, attempts=3)
    assert data(world, "run", {"command": writing(GOOD)})["status"] == 0
    assert (released(world), kept_traces(world)) == (EARLIER, [])
    refused = data(world, "run", {"command": writing(BAD) + "; echo once", "release": True})
    assert (refused["status"], refused["stdout"], released(world)) == (123, "once\n", EARLIER)
    assert "FAIL NAMED" in refused["stderr"]
    assert data(world, "run", {"command": writing(GOOD), "release": True})["status"] == 0
    assert (released(world), len(kept_traces(world))) == (GOOD, 2)


def test_a_conversation_keeps_one_box_until_it_releases(world):
    gate(world)
    server = "python3 -m http.server 3000 & until curl -so /dev/null localhost:3000; do :; done"
    calls = [
        {"command": f"echo kept > /tmp/note; {server}"},
        {"command": "cat /tmp/note; curl -s localhost:3000/app.py"},
        {"command": f"ls /tmp; curl -s localhost:3000; {writing(GOOD)}", "release": True},
        {"command": "ls /tmp"},
    ]
    answers = exchange(world, *(request("tools/call", name="run", arguments=it) for it in calls))
    printed = [each["result"]["structuredContent"]["stdout"] for each in answers]
    assert (printed, released(world)) == (["", "kept\nprint('app')", "", ""], GOOD)
    assert world.vetbox("ps", "--json").out == ""


def test_changed_settings_give_the_conversation_a_new_box(world):
    def run(line):
        message = request("tools/call", name="run", arguments={"command": line})
        server.stdin.write(json.dumps(message).encode() + b"\n")
        server.stdin.flush()
        return json.loads(server.stdout.readline())["result"]["content"][0]["text"]

    with world.start(world.program, "mcp", "backend") as server:
        assert "shared" in run("cat ../shared/data.txt")
        world.configure(reads="listed")
        text = run("cat ../shared/data.txt")
    assert text.startswith("This is a new box")
    assert "status: 1" in text


def test_a_command_dies_with_its_server(world):
    os.mkfifo(world.backend / "alive", 0o666)
    world.own(world.backend / "alive")
    # In the instant between the supervisor's end and the box's, starting `sleep` can fail.
    asked = request(
        "tools/call", name="run", arguments={"command": "{ sleep 20 && echo outlived; } > alive"}
    )
    with world.start(world.program, "mcp", "backend") as server:
        server.stdin.write(json.dumps(asked).encode() + b"\n")
        server.stdin.flush()
        with (world.backend / "alive").open() as alive:
            server.kill()
            assert alive.read() == ""


def test_a_finding_on_a_diff_names_the_changed_file(site):
    text = edit("tests/test_a.py", "+@pytest.mark.skip", " def test_a():", start=9)
    asked = {"text": text, "format": "diff", "policy": "builtin:code_change"}
    findings = data(site, "validate", asked)["findings"]
    assert ("tests/test_a.py", 9) in [(each.get("file"), each.get("line")) for each in findings]
