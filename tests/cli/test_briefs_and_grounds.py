"""What an agent is told about its outputs beforehand, and what they are judged against.

The same must hold in a gated run, in a hook and over MCP.
"""

import json

import pytest
from gated import OUTPUT, gate, kept_traces, records, released, writing
from support import EXAMPLES, heading, rule
from test_hook import STOP, each_client, event, send
from test_mcp import call, data, refusal

GROWS_SLOWLY = (
    heading()
    + "[refs.limits]\n"
    + rule("expr", "STEP", expr="baseline == null || self.n <= baseline.n + refs.limits.step")
)
GROUNDS = {"baseline": OUTPUT["release"], "refs": {"limits": "shared/limits.yaml"}}
DRAFT = json.loads((EXAMPLES / "schedule_draft_good.json").read_text())
UNDATED = DRAFT | {
    "tasks": [{k: v for k, v in t.items() if k not in ("start", "end")} for t in DRAFT["tasks"]]
}


def gate_on_grounds(world, grounds=GROUNDS, **backend):
    world.write("project/policy.toml", GROWS_SLOWLY)
    world.write("project/shared/limits.yaml", "step: 5")
    world.configure(outputs=[OUTPUT | grounds], **backend)


def hand_in(world, number):
    return world.run(writing(json.dumps({"n": number}))).code


@pytest.mark.parametrize("sandbox", [{}, {"mode": "landlock"}])
def test_the_brief_is_there_from_the_first_attempt_and_cannot_be_written(world, sandbox):
    second = {"file": "backend/plan.json", "policy": "builtin:schedule_draft"}
    gate(world, sandbox, outputs=[OUTPUT, second])
    result = world.run('! echo x 2>/dev/null >> "$VETBOX_BRIEF" && cat "$VETBOX_BRIEF"')
    assert result.out == "\n".join(
        f"The file {each['file']} will be checked against a policy.\n\n"
        + world.vetbox("brief", each["policy"]).out
        for each in (OUTPUT, second)
    )


def test_an_agent_with_no_outputs_has_no_brief_whatever_its_caller_sets(world):
    assert world.works('echo "[$VETBOX_BRIEF]"', env={"VETBOX_BRIEF": "/etc/passwd"}) == "[]\n"


def test_each_version_is_held_against_the_last_that_was_released(world):
    gate_on_grounds(world)
    assert [hand_in(world, number) for number in (100, 106, 105, 111, 110)] == [0, 123, 0, 123, 0]
    assert json.loads(released(world)) == {"n": 110}
    for trace in kept_traces(world):
        assert world.vetbox("replay", trace, "--ref", "limits=shared/limits.yaml").code == 0


def test_a_run_s_trace_holds_its_grounds_and_they_can_be_pinned(world):
    gate_on_grounds(world)
    world.write("project/approved/out.json", '{"n": 1}')
    world.write("project/before.json", '{"n": 1}')
    assert hand_in(world, 2) == 0
    [trace] = kept_traces(world)
    assert {"baseline", "reference"} <= {each["role"] for each in records(trace, "input")}
    for pin, code in [
        ("--baseline=before.json", 0),
        ("--baseline=approved/out.json", 1),
        ("--ref=limits=before.json", 1),
    ]:
        assert world.vetbox("replay", trace, pin).code == code


@pytest.mark.parametrize(
    "change", ["echo 'step: 99' > limits.yaml", "rm limits.yaml", "mv limits.yaml x"]
)
def test_no_agent_can_change_the_grounds_even_in_its_own_territory(world, change):
    world.write("project/backend/limits.yaml", "step: 5")
    world.write("project/approved/out.json", '{"n": 1}')
    gate_on_grounds(world, GROUNDS | {"refs": {"limits": "backend/limits.yaml"}})
    assert world.run(f"""{change}; echo '{{"n": 50}}' > out.json""").code == 123
    assert (world.backend / "limits.yaml").read_text() == "step: 5"
    assert not world.check("--write", "backend/limits.yaml")[0]


@pytest.mark.parametrize(
    ("grounds", "words"),
    [
        ({}, "needs the reference 'limits'"),
        (GROUNDS | {"baseline": "absent.json"}, "absent.json"),
        ({"refs": {"limits": "absent.yaml"}}, "absent.yaml"),
        ({"refs": {"limits": "shared/broken.json"}}, "broken.json"),
        ({"refs": GROUNDS["refs"] | {"limit": "shared/limits.yaml"}}, "no [refs.limit]"),
        ({"refs": {"a b": "shared/limits.yaml"}}, "cannot name a reference"),
        ({"refs": ["shared/limits.yaml"]}, "must be a table"),
        (GROUNDS | {"baseline": OUTPUT["file"]}, "out.json"),
    ],
)
def test_bad_grounds_stop_the_run_before_the_agent_starts(world, grounds, words):
    world.write("project/shared/broken.json", "{")
    gate_on_grounds(world, grounds)
    result = world.run("echo started")
    assert (result.code, result.out, words in result.err) == (125, "", True), result.err


def test_a_baseline_that_no_rule_reads_is_mentioned(world):
    gate(world, outputs=[OUTPUT | {"baseline": OUTPUT["release"]}])
    result = world.run(writing('{"name": "x"}'))
    assert (result.code, result.err.count("is not used")) == (0, 1)


def session_start(site, client):
    message = event(site, client, STOP, hook_event_name="SessionStart", source="startup")
    return site.vetbox("hook", "backend", input=json.dumps(message).encode())


@each_client
def test_a_hook_gives_the_brief_when_a_session_starts(site, client):
    assert (session_start(site, client).code, session_start(site, client).out) == (0, "")
    gate(site)
    told = session_start(site, client).json["hookSpecificOutput"]
    assert told["hookEventName"] == "SessionStart"
    assert "backend/out.json" in told["additionalContext"]
    assert site.vetbox("brief", "policy.toml").out.strip() in told["additionalContext"]


def test_long_briefs_share_the_room_that_a_hook_has(site):
    kinds = "schedule", "estimate", "audit"
    gate(
        site, outputs=[{"file": f"backend/{k}.json", "policy": f"builtin:{k}_draft"} for k in kinds]
    )
    told = session_start(site, "claude").json["hookSpecificOutput"]["additionalContext"]
    assert (len(told) < 10_000, told.count("## Shape")) == (True, 3)


@pytest.mark.parametrize(("number", "passes"), [(6, True), (7, False)])
def test_a_hook_and_a_server_judge_an_output_on_its_own_grounds(site, number, passes):
    gate_on_grounds(site)
    site.write("project/approved/out.json", '{"n": 1}')
    site.write("project/backend/out.json", json.dumps({"n": number}))
    assert (send(site, event(site, "claude", STOP)) is None) == passes
    assert (data(site, "validate", {"path": OUTPUT["file"]})["verdict"] == "pass") == passes


def test_a_client_s_references_are_paths_like_any_other(site):
    gate_on_grounds(site)
    site.write("project/backend/old.json", '{"n": 1}')
    site.write("project/backend/limits.json", '{"step": 50}')
    given = {"policy": "policy.toml", "text": '{"n": 40}', "baseline": "backend/old.json"}
    wide = given | {"refs": {"limits": "backend/limits.json"}}
    assert data(site, "validate", wide)["verdict"] == "pass"
    assert "refused to read" in refusal(site, "validate", given | {"refs": {"limits": ".env"}})
    assert "must be an object" in refusal(site, "validate", given | {"refs": "limits.json"})
    assert "each of refs" in refusal(site, "validate", given | {"refs": {"limits": 1}})


def test_a_server_gives_the_brief_in_each_format(site):
    for format in "text", "schema", "strict-schema":
        result = call(site, "brief", {"policy": "builtin:audit_draft", "format": format})
        shown = site.vetbox("brief", "builtin:audit_draft", "--format", format).out
        assert result["content"][0]["text"] == shown
    assert "declared output" in refusal(site, "brief", {"path": "backend/app.py"})
    assert "'schema'" in refusal(site, "brief", {"policy": "builtin:budget", "format": "shema"})


def test_a_server_fills_in_a_draft(site):
    site.write("project/backend/plan.json", json.dumps(UNDATED))
    for given in {"text": json.dumps(UNDATED)}, {"path": "backend/plan.json"}:
        result = call(site, "schedule", given | {"fill": True})
        assert json.loads(result["content"][0]["text"]) == DRAFT
    assert "project is missing" in refusal(site, "schedule", {"text": "{}", "fill": True})
    assert "only with fill" in refusal(site, "schedule", {"text": "{}"})
