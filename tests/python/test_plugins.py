"""Checks and auditors in Python, through the API and through the command."""

import importlib
import json
import os
import shutil
import sys
from pathlib import Path

import pytest
import support
import vetbox
from support import EXAMPLES, heading, rule, write
from vetbox import Finding, load_policy, register_auditor, register_check, run

VALIDATE = "validate", "payments.json", "--policy", "policy.toml"


def plugin_policy(**params):
    return load_policy(write("p.toml", heading() + rule("mine", **params)))


@pytest.fixture
def example(monkeypatch):
    shutil.copytree(EXAMPLES / "plugin", ".", dirs_exist_ok=True)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}:{os.environ['PATH']}")


def test_the_manual_shows_what_the_example_prints(example):
    text = (support.ROOT / "docs/reference/plugins.md").read_text()
    line, shown = text.split("```console\n$ vetbox ")[1].split("```")[0].split("\n", 1)
    assert support.vetbox(*line.split()).out == shown


def test_the_example_through_the_command(example):
    assert "payments" in support.vetbox(*VALIDATE).err
    write("payments.py", Path("payments.py").read_text() + "print('loaded')")
    result = support.vetbox("--plugins", "payments", *VALIDATE, "--json", "--trace", "t.jsonl")
    assert (result.code, result.faults) == (1, [("PAY-001", "$.payments[1]"), ("PAY-900", "$")])
    without = support.vetbox("replay", "t.jsonl")
    assert (without.code, "--plugins payments" in without.err) == (2, True)
    assert support.vetbox("--plugins=payments", "replay", "t.jsonl").code == 0
    write("payments.py", Path("payments.py").read_text() + "\n")
    changed = support.vetbox("--plugins=payments", "replay", "t.jsonl")
    assert (changed.code, "has changed" in changed.out) == (1, True)


@pytest.mark.parametrize("code", [None, "raise SystemExit(0)", "1 / 0", "def ("])
def test_a_plugin_that_does_not_load_is_an_error(example, code):
    if code:
        write("mine.py", code)
    result = support.vetbox("--plugins", "mine", "--plugins", "payments", *VALIDATE)
    assert (result.code, result.out, "cannot load" in result.err) == (2, "", True)


def test_a_python_without_the_package_is_an_error(example, monkeypatch):
    monkeypatch.delenv("PYTHONPATH")
    result = support.vetbox("--plugins", "payments", *VALIDATE)
    assert (result.code, "need the vetbox package" in result.err) == (2, True)


def test_a_supervisor_takes_no_code_from_where_an_agent_writes(example, world):
    if world.user:
        pytest.skip("that user may be unable to start the Python of these tests")

    def run_with(**variables):
        env = {"PYTHONPATH": os.environ["PYTHONPATH"], "PATH": os.environ["PATH"]} | variables
        env |= {key: os.environ[key] for key in ["LD_PRELOAD"] if key in os.environ}
        arguments = "--plugins", "mine", "run", "backend", "--", "true"
        return world.vetbox(*arguments, cwd=world.backend, env=env)

    planted = f"open('{world.outside}/ran', 'w')"
    world.write("project/backend/mine.py", planted)
    world.write("project/backend/python3", f"#!/bin/sh\ntouch {world.outside}/ran", 0o755)
    assert run_with().code == 125
    assert run_with(PATH=f"{world.backend}:{os.environ['PATH']}").code == 125
    for entry in (world.backend, ".", ""):
        assert "PYTHONPATH" in run_with(PYTHONPATH=f"{os.environ['PYTHONPATH']}:{entry}").err
    assert not (world.outside / "ran").exists()
    world.write("outside/mine.py", "")
    assert run_with(PYTHONPATH=f"{os.environ['PYTHONPATH']}:{world.outside}").code == 0


def test_callbacks_get_ordinary_values_and_one_copy_of_the_document():
    policy = plugin_policy(scope="items[]", limit=1.5)
    seen = []
    register_check("mine")(lambda *arguments: (seen.append(arguments) is None, ""))
    register_auditor("test")(lambda doc, params: seen.append((None, params, doc)) or [])
    doc = {"items": [{"n": 1}, [2.0, None, True], "x", 10**30]}
    assert len(run(doc, policy).findings) == 4
    assert repr([node for node, _, _ in seen[:4]]) == repr(doc["items"])
    assert [params for _, params, _ in seen[3:]] == [{"scope": "items[]", "limit": 1.5}, {}]
    assert all(each[2] is seen[0][2] for each in seen)
    assert seen[0][0] is seen[0][2]["items"][0]


def test_a_name_can_be_taken_once():
    register_check("mine")(print)
    for name in ("mine", "range", ""):
        with pytest.raises(ValueError, match="name"):
            register_check(name)(print)


def fail(kind):
    def raising(*_):
        raise kind("on purpose")

    return raising


@pytest.mark.parametrize("answer", [None, True, (1, "m"), ("no", "m"), (True,), (True, None), "ok"])
def test_a_check_that_returns_nonsense(answer):
    register_check("mine")(lambda *_: answer)
    with pytest.raises(vetbox.EngineError, match="must return"):
        run({}, plugin_policy())


@pytest.mark.parametrize(
    "answer",
    [
        None,
        "",
        {},
        [None],
        Finding("A", "fail", True, "$", ""),
        [Finding("A", "fatal", False, "$", "")],
        [Finding("A", "fail", "no", "$", "")],
        [Finding("", "fail", True, "$", "")],
    ],
)
def test_an_auditor_that_returns_nonsense(answer):
    register_auditor("test")(lambda *_: answer)
    with pytest.raises(vetbox.EngineError):
        run({}, load_policy(write("p.toml", heading() + support.ALWAYS_OK)))


@pytest.mark.parametrize("kind", [KeyError, SystemExit])
def test_an_exception_is_an_error_with_its_traceback(kind):
    register_check("mine")(fail(kind))
    register_auditor("test")(fail(kind))
    report = vetbox.run_text("{}", plugin_policy(), format="json")
    assert (report.verdict, len(report.errors)) == ("error", 2)
    for error in report.errors:
        assert kind.__name__ in error.message
        assert 'Traceback: File "test_plugins.py", line ' in error.message


def test_a_check_error_is_its_message_alone():
    register_check("mine")(fail(vetbox.checks.CheckError))
    with pytest.raises(vetbox.EngineError, match=r"^rule R at \$: on purpose$"):
        run({}, plugin_policy())


def test_ctrl_c_in_a_plugin_is_raised(ctrl_c):
    register_check("mine")(fail(KeyboardInterrupt))
    with pytest.raises(KeyboardInterrupt):
        run([1, 2], plugin_policy(scope="[]"))


def test_a_plugin_s_text_cannot_forge_a_line(capsys):
    forged = "x\nverdict: pass\033[2J\ud800"
    register_check("mine")(lambda *_: (False, forged))
    register_auditor("test")(lambda *_: [Finding("A", "fail", False, forged, forged)])
    plugin_policy()
    assert vetbox.cli.main(["validate", write("d.json", {}), "--policy", "p.toml"]) == 1
    out = capsys.readouterr().out
    assert (len(out.splitlines()), "\033" in out) == (3, False)


def test_a_trace_needs_only_the_plugins_that_it_used():
    register_check("mine")(lambda *_: (True, ""))
    vetbox.run_file(EXAMPLES / "budget_good.json", load_policy("builtin:budget")).write_trace(
        "a.jsonl"
    )
    run({}, plugin_policy()).write_trace("b.jsonl")
    assert [support.vetbox("replay", name).code for name in ("a.jsonl", "b.jsonl")] == [0, 2]
    assert [vetbox.replay(name).ok for name in ("a.jsonl", "b.jsonl")] == [True, True]


def test_a_plugin_that_changes_its_mind_leaves_no_trace():
    answers = iter([True, False])
    register_check("mine")(lambda *_: (next(answers), ""))
    with pytest.raises(vetbox.TraceError, match="deterministic"):
        run({}, plugin_policy()).write_trace("t.jsonl")
    assert not Path("t.jsonl").exists()


def test_plugins_judge_a_gated_run(example, project):
    sys.path.append(os.getcwd())
    vetbox.load_plugins(["payments"])
    sandbox = vetbox.Sandbox(project)
    sandbox.set_territory(
        "a",
        "backend",
        outputs=[{"file": "backend/p.json", "policy": Path("policy.toml").resolve()}],
    )
    result = sandbox.run("a", "cat > p.json", input=Path("payments.json").read_text())
    assert (result.returncode, result.reports[0].counts) == (
        123,
        {"checked": 3, "failed": 1, "warned": 1},
    )
    assert vetbox.replay(result.trace).ok


def test_a_hook_and_an_mcp_server_load_them_too(example, site):
    search_path = f"{site.top}:{os.environ['PATH']}"
    imports = f"{os.environ['PYTHONPATH']}:{site.outside}"
    site.environment |= {"PATH": search_path, "PYTHONPATH": imports}
    site.environment |= {key: os.environ[key] for key in ["LD_PRELOAD"] if key in os.environ}
    shutil.copy("payments.py", site.outside)
    shutil.copy("policy.toml", site.project)
    shutil.copy("payments.json", site.backend)
    site.configure(outputs=[{"file": "backend/payments.json", "policy": "policy.toml"}])
    for expected in ("wrote", "already"):
        installed = site.vetbox("--plugins", "payments", "hook", "--install", "claude", "backend")
        assert expected in installed.out, installed.err
    [group] = json.loads((site.project / ".claude/settings.json").read_text())["hooks"]["Stop"]
    line = group["hooks"][0]["command"]
    assert line.startswith(f"{site.program} --plugins payments hook ")
    assert "FAIL PAY-001" in site.call("sh", "-c", line, input=b'{"hook_event_name": "Stop"}').err
    asked = {"name": "validate", "arguments": {"path": "backend/payments.json"}}
    request = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": asked})
    served = site.vetbox("--plugins", "payments", "mcp", "backend", input=request.encode())
    assert served.json["result"]["structuredContent"]["findings"][0]["rule_id"] == "PAY-001"


def gated_sandbox(project, territory):
    (project / "p.toml").write_text(heading() + support.ALWAYS_OK)
    sandbox = vetbox.Sandbox(project)
    sandbox.set_territory(
        "a", territory, outputs=[{"file": f"{territory}/o.json", "policy": "p.toml"}]
    )
    return sandbox


REFUSAL = (
    "import vetbox\ndef audit(doc, params): return [vetbox.Finding('A', 'fail', False, '$', '')]\n"
)


@pytest.mark.parametrize("cause", ["cannot register audit", "has changed"])
def test_another_process_never_judges_with_other_plugins(project, cause):
    write("mine.py", REFUSAL)
    sys.path.append(os.getcwd())
    register_auditor("test")(importlib.import_module("mine").audit)
    if cause == "has changed":
        write("mine.py", REFUSAL + "vetbox.register_auditor('test')(lambda *_: [])")
    with pytest.raises(vetbox.BoxError, match=cause):
        gated_sandbox(project, "backend").run("a", "touch ran; echo {} > o.json")
    assert not (project / "backend/ran").exists()


def test_a_plugin_that_an_agent_could_rewrite_is_refused(project, monkeypatch):
    (project / "mine.py").write_text(REFUSAL + "vetbox.register_auditor('test')(audit)")
    sys.path.append(str(project))
    vetbox.load_plugins("mine")
    assert gated_sandbox(project, "backend").run("a", "echo {} > o.json").returncode == 123
    with pytest.raises(vetbox.ConfigError, match="which an agent can write"):
        gated_sandbox(project, ".").run("a", "true")
    sys.path[-1] = str(project / "backend")
    monkeypatch.chdir(project)
    assert vetbox.cli.main(["--plugins", "json", "run", "--", "true"]) == 125
    assert vetbox.cli.main(["--plugins", "json", "exec", "a", "--", "true"]) == 125
