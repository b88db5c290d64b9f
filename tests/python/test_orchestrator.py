"""Through pydantic-ai and the real Anthropic client, to a scripted model on loopback."""

import asyncio
import contextlib
import signal
import threading
import time

import pytest
import vetbox
from gated import BAD, GOOD, POLICY, records
from model_server import Call, ModelServer
from vetbox import Agent, ConfigError, Orchestrator

OUTPUT = {"file": "backend/plan.json", "policy": "plan.toml", "release": "approved/plan.json"}


@pytest.fixture
def model(monkeypatch):
    with ModelServer() as server:
        monkeypatch.setenv("ANTHROPIC_BASE_URL", server.url)
        monkeypatch.setenv("ANTHROPIC_API_KEY", "not-a-real-key")
        yield server


def orchestrate(project, *agents):
    (project / "plan.toml").write_text(POLICY)
    territories = {
        "backend": {"path": "backend", "read_access": ["shared"]},
        "frontend": "frontend",
    }
    security = {"project_root": project, "territories": territories}
    return Orchestrator(model="claude-sonnet-4-6", agents=agents, security=security)


def write_call(path, content):
    return Call("write_file", {"path": path, "content": content})


def test_a_model_is_refused_repairs_and_is_released(project, model):
    model.script = [
        write_call("../approved/plan.json", BAD),
        write_call("plan.json", BAD),
        "Drafted.",
        Call("run_command", {"command": "sed -i s/title/name/ plan.json"}),
        "Repaired.",
    ]
    backend = Agent("backend", system_prompt="You write the API.", outputs=[OUTPUT])
    frontend = Agent("frontend", command=["cat", "-", "../approved/plan.json"], after=["backend"])
    result = orchestrate(project, frontend, backend).run("Build it. ")
    assert (result.success, result.error) == (True, None)
    assert result.results["frontend"].output == f"Build it. {GOOD}"
    done = result.results["backend"]
    assert (done.output, done.released) == ("Repaired.", [project / "approved/plan.json"])
    assert all(text in model.heard(0) for text in ("You write the API.", "Build it.", "plan.json"))
    assert "- name: " in model.heard(0)
    assert "Refused: Not in agent territory" in model.heard(1)
    assert "FAIL NAMED" in model.heard(3)
    assert [each.access for each in done.denials] == ["write"]
    assert [len(records(done.trace, kind)) for kind in ("command", "denial", "output")] == [3, 1, 2]
    assert vetbox.replay(done.trace, document=done.released[0], require_pass=True).ok


def test_a_model_keeps_one_box_until_its_work_is_judged(project, model):
    spoiler = "(until [ -e /tmp/never ]; do sleep 1; done) & echo $! > /tmp/pid"
    model.script = [
        Call("run_command", {"command": spoiler}),
        Call("run_command", {"command": "kill -0 $(cat /tmp/pid) && echo LAST$((1+1))"}),
        "Drafted.",
        Call("run_command", {"command": "echo LEFT$(ls /tmp/pid | wc -l)"}),
        write_call("plan.json", GOOD),
        "Repaired.",
    ]
    result = orchestrate(project, Agent("backend", outputs=[OUTPUT])).run("Go")
    assert result.success, result.error
    assert ("LAST2" in model.heard(2), "LEFT0" in model.heard(4)) == (True, True)
    assert vetbox.replay(result.results["backend"].trace).ok


def test_a_failure_stops_those_who_wait(project, model):
    model.script = [write_call("plan.json", BAD), "One.", "Two."]
    waiting = Agent("frontend", command="touch ran", after=["backend"])
    result = orchestrate(project, Agent("backend", outputs=[OUTPUT], attempts=2), waiting).run("Go")
    assert (result.success, bool(result), len(model.requests)) == (False, False, 3)
    assert "backend: the gate refused" in result.error
    assert "not started" in result.results["frontend"].error
    assert not [*project.glob("approved/*"), *project.rglob("ran")]
    assert vetbox.replay(result.results["backend"].trace).verdict == "fail"


def test_a_model_that_breaks_off_releases_nothing(project, model):
    model.script = [write_call("plan.json", GOOD)] * 3
    result = orchestrate(project, Agent("backend", outputs=[OUTPUT], max_requests=2)).run("Go")
    done = result.results["backend"]
    assert (done.success, done.released, "UsageLimitExceeded" in done.error) == (False, [], True)
    assert vetbox.replay(done.trace).verdict == "error"


def test_agents_run_side_by_side_even_from_a_running_loop(project):
    meet = "touch came; until [ -e ../{}/came ]; do sleep 0.05; done"
    agents = (
        Agent("backend", command=meet.format("frontend")),
        Agent("frontend", command=meet.format("backend")),
    )

    async def notebook():
        return orchestrate(project, *agents).run("")

    assert asyncio.run(notebook()).success


def test_a_missing_key_matters_only_at_first_use(project, model, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    assert "ANTHROPIC_API_KEY" in orchestrate(project, Agent("backend")).run("Go").error


@pytest.mark.parametrize(
    ("agents", "cause"),
    [
        ([], "at least one"),
        ([Agent("nobody")], "no territory"),
        ([Agent("backend"), Agent("backend")], "one name"),
        ([Agent("backend", after=["frontend"])], "after"),
        (
            [Agent("backend", after=["frontend"]), Agent("frontend", after=["backend"])],
            "wait for one another",
        ),
        ([Agent("backend", command="true", model="gpt-5")], "not both"),
        ([Agent("frontend", outputs=[OUTPUT])], "not inside the territory"),
    ],
)
def test_mistakes_show_at_construction(project, agents, cause):
    with pytest.raises(ConfigError, match=cause):
        orchestrate(project, *agents)


def test_ctrl_c_in_a_running_loop_stops_the_work_and_keeps_the_trace(project, model, ctrl_c):
    model.script = [
        write_call("plan.json", GOOD),
        Call("run_command", {"command": "touch held; sleep 20; touch outlived"}),
    ]

    def interrupt():
        while not (project / "backend/held").exists():
            time.sleep(0.01)
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)

    async def notebook():
        threading.Thread(target=interrupt, daemon=True).start()
        orchestrate(project, Agent("backend", outputs=[OUTPUT])).run("Go")

    with contextlib.closing(asyncio.new_event_loop()) as loop, pytest.raises(KeyboardInterrupt):
        loop.run_until_complete(notebook())
    [trace] = project.glob(".vetbox/traces/*.jsonl")
    assert (vetbox.replay(trace).verdict, len(model.requests)) == ("error", 2)
    assert not (project / "backend/outlived").exists()
    assert not (project / "approved/plan.json").exists()
