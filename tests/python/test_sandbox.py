"""The zones and the box, from Python."""

import asyncio
import os
import pickle
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
import vetbox
from gated import BAD, GOOD, POLICY, writing
from model_server import Call, ModelServer
from vetbox import ConfigError, Denial, Sandbox, SecurityResult


@pytest.fixture
def sandbox(project):
    sandbox = Sandbox(project)
    sandbox.set_territory("backend", "backend")
    return sandbox


def test_the_answers_need_no_folder():
    root = Path.cwd() / "my-project"
    sandbox = Sandbox(project_root=str(root), framework_root=None)
    sandbox.set_territory("backend", territory=f"{root}/backend", read_access=[f"{root}/shared"])
    assert (sandbox.get_territory("backend"), sandbox.get_territory("x")) == (
        root / "backend",
        None,
    )
    assert (sandbox.project_root, sandbox.framework_root) == (root, Path(vetbox.__file__).parent)
    check = sandbox.check_path_access
    assert check("backend", root / "backend/a.py", mode="write") == SecurityResult(
        True, "Inside agent territory", "project"
    )
    assert check("backend", f"{root}/frontend/a", "write") == SecurityResult(
        False, "Not in agent territory (read-only)", "project"
    )
    assert check(agent_name="backend", path="/etc/passwd") == SecurityResult(
        False, "System path blocked", "system"
    )
    assert check("backend", root / "frontend/a")
    assert sandbox.check_command("backend", "python app.py")
    assert sandbox.check_command("backend", "sudo ls") == SecurityResult(
        False, "Blocked command: sudo", "system"
    )
    for agent, name, mode in [
        ("x", "a", "read"),
        ("backend", "a", "delete"),
        ("backend", "a", None),
        ("backend", "a\0/../..", "read"),
    ]:
        assert not check(agent, f"{root}/backend/{name}", mode)
    assert pickle.loads(pickle.dumps(sandbox)).get_territory("backend") == root / "backend"
    assert not root.exists()


def test_the_frameworks_are_out_of_reach(project):
    import veska

    packages = [Path(module.__file__).resolve() for module in (vetbox, veska)]
    sandbox = Sandbox(project)
    sandbox.set_territory("a", "backend", [each.parents[1] for each in packages])
    for path in packages:
        assert sandbox.check_path_access("a", path).zone == "framework"
        assert "Permission denied" in sandbox.run("a", ["cat", path]).stderr


def test_bad_settings_change_nothing(sandbox):
    for settings, cause in [
        ({"territory": "backend/sub"}, "overlaps"),
        ({"territory": "x", "netwrok": []}, "did you mean"),
        ({"territory": "x", "read_access": "shared"}, "list"),
    ]:
        with pytest.raises(ConfigError, match=cause):
            sandbox.set_territory("other", **settings)
    assert sandbox.get_territory("other") is None


def test_from_config(project):
    config = project / "backend/vetbox.toml"
    config.write_text(
        '[sandbox]\nproject_root = ".."\nhide = ["shared"]\n[agents.a]\npath = "backend"\ncommand = "echo own"\n'
    )
    sandbox = Sandbox.from_config(os.path.relpath(config))
    sandbox.set_territory("b", "frontend")
    assert not sandbox.check_path_access("a", config, "write")
    assert not sandbox.check_path_access("b", project / "shared")
    assert sandbox.run("a").stdout == "own\n"
    config.write_text("[sandbox]\nhid = 1")
    with pytest.raises(ConfigError, match=r"vetbox\.toml:2:1"):
        Sandbox.from_config(config)
    with pytest.raises(ConfigError, match="switched off"):
        Sandbox.from_config({"project_root": project, "enabled": False})


def test_run(sandbox, project):
    result = sandbox.run(
        "backend", "tr a-z A-Z; echo é >&2; touch new ../new; exit 3", input="in", trace="t.jsonl"
    )
    assert (result.returncode, result.stdout, result.stderr[:2], result.blocked) == (
        3,
        "IN",
        "é\n",
        False,
    )
    assert result.denials == [
        Denial("write", f"{project}/new", "project", "Not in agent territory (read-only)")
    ]
    assert [path.parent.name for path in project.rglob("new")] == ["backend"]
    assert vetbox.replay(result.trace).verdict == "none"
    assert (
        sandbox.run("backend", ["printf", "%s|", "", "a b", Path("$HOME")]).stdout == "|a b|$HOME|"
    )
    assert "SECRET" not in sandbox.run("backend", ["cat", project.parent / "secret.txt"]).stdout
    (project / "backend/sub").mkdir()
    assert sandbox.run("backend", "pwd", cwd="sub").stdout == f"{project}/backend/sub\n"


def test_how_a_run_ends(project):
    sandbox = Sandbox(project, block=["tac"])
    sandbox.set_territory("backend", "backend")
    blocked = sandbox.run("backend", "touch ran; tac")
    assert (blocked.returncode, blocked.blocked, blocked.error) == (
        126,
        True,
        "Blocked command: tac",
    )
    assert not (project / "backend/ran").exists()
    late = sandbox.run("backend", "echo early; sleep 30", timeout=0.2)
    assert (late.returncode, late.stdout) == (124, "early\n")
    assert [sandbox.run("backend", each).returncode for each in (["absent"], "exit 125")] == [
        127,
        125,
    ]
    for agent, options in [
        ("x", {}),
        ("backend", {"cwd": ".."}),
        ("backend", {"timeout": 0}),
        ("backend", {"cwd": "absent"}),
        ("backend", {"command": ["\udcff"]}),
        ("backend", {"command": None}),
    ]:
        with pytest.raises(ConfigError):
            sandbox.run(agent, **{"command": "true"} | options)


def test_much_input_and_endless_output(sandbox):
    text = "x" * 5_000_000
    assert sandbox.run("backend", "tee /dev/stderr", input=text).stderr == text
    flood = sandbox.run("backend", "head -c 70M /dev/zero")
    assert (flood.returncode, flood.truncated, len(flood.stdout)) == (0, True, 64 << 20)


def test_a_gated_run(project):
    (project / "policy.toml").write_text(POLICY)
    sandbox = Sandbox(project)
    output = {"file": "backend/out.json", "policy": "policy.toml", "release": "approved/out.json"}
    sandbox.set_territory("a", "backend", outputs=[output], attempts=2)
    refused = sandbox.run(
        "a", f"cat; echo more >&0; echo more >>/dev/stdin; {writing(BAD)}", input="task "
    )
    [report] = refused.reports
    assert (refused.returncode, refused.stdout, refused.released) == (123, "task task ", [])
    assert (report.verdict, report.findings[0].line, "FAIL NAMED" in report.feedback) == (
        "fail",
        1,
        True,
    )
    passed = sandbox.run("a", writing(GOOD))
    assert passed.released == [project / "approved/out.json"]
    assert vetbox.replay(passed.trace, document=passed.released[0], require_pass=True).ok


def wait_for(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


HOLD = "exec 3>lock; flock 3; touch held; sleep 100"


def is_released(project):
    return subprocess.run(["flock", "-n", project / "backend/lock", "true"]).returncode == 0


def test_runs_go_side_by_side_and_can_be_cancelled(sandbox, project):
    async def main():
        meet = "touch came-{}; until [ $(ls came-* | wc -l) = 12 ]; do sleep 0.1; done"
        results = await asyncio.gather(
            *(sandbox.arun("backend", meet.format(n), timeout=30) for n in range(12))
        )
        assert [each.returncode for each in results] == [0] * 12
        task = asyncio.create_task(sandbox.arun("backend", HOLD, trace="t.jsonl"))
        await asyncio.to_thread(wait_for, (project / "backend/held").exists)
        task.cancel()
        await asyncio.wait([task])

    asyncio.run(main())
    assert is_released(project)
    assert vetbox.replay("t.jsonl").ok


def test_the_box_dies_with_its_caller(project):
    script = f"import vetbox; s = vetbox.Sandbox({str(project)!r}); s.set_territory('a', 'backend'); s.run('a', {HOLD!r})"
    with subprocess.Popen([sys.executable, "-c", script]) as caller:
        wait_for((project / "backend/held").exists)
        assert not is_released(project)
        caller.send_signal(signal.SIGKILL)
    wait_for(lambda: is_released(project))


def test_tools(sandbox, project):
    run_command, read_file, write_file, list_files = sandbox.tools("backend")
    odd = "new/-a $(b) 'c'.txt"
    assert write_file(odd, "é\n") == f"Wrote {project}/backend/{odd}"
    assert (read_file(odd), list_files(), list_files("new")) == (
        "é\n",
        "app.py\nnew/\n",
        odd[4:] + "\n",
    )
    assert read_file(f"{project}/shared/data.txt") == "print('data.txt')"
    assert run_command("python3 app.py") == "app.py\n"
    assert str(project / "backend") in write_file.__doc__
    assert run_command(f"ln -s {project.parent}/secret.txt link") == "[Exit status 0, no output]"
    refusals = {
        write_file("../frontend/index.html", ""): "Refused: Not in agent territory (read-only)",
        write_file("/tmp/lost", "")
        + write_file("link", "")
        + read_file("link")
        + read_file("/etc/passwd")
        + list_files("/"): "Refused: System path blocked" * 5,
    }
    assert list(refusals) == list(refusals.values())
    assert "The sandbox denied write" in run_command("touch ../x")
    assert "No such file" in read_file("absent")
    long = run_command("seq 100000")
    assert long.startswith("1\n2\n")
    assert "99999\n100000\n\n[Cut to 100000 bytes" in long
    assert "[vetbox left out 488895 bytes here]" in long
    assert "Exit status 124" in run_command("sleep 30", timeout=1)
    for answer in (
        run_command(""),
        run_command("a\0"),
        run_command("true", -1),
        read_file("a\0"),
        write_file("a", "\ud800"),
    ):
        assert answer.startswith("Refused: ")
    assert (project.parent / "secret.txt").read_text() == "SECRET"


def test_an_agent_of_veska_is_confined(sandbox, project, monkeypatch):
    import veska

    line = f"touch mine; python3 -c \"open('../frontend/index.html', 'w')\"; cat {project.parent}/secret.txt"
    with ModelServer(Call("run_command", {"command": line}), "Done.") as server:
        monkeypatch.setenv("ANTHROPIC_BASE_URL", server.url)
        tools = [veska.tool(each.__doc__)(each) for each in sandbox.tools("backend")]
        agent = veska.Agent("backend", model="claude-sonnet-4-6", api_key="none", tools=tools)
        assert agent.run("Work.").output == "Done."
    assert "The sandbox denied write" in server.heard()
    assert "SECRET" not in server.heard()
    assert (project / "backend/mine").exists()
    assert (project / "frontend/index.html").read_text()
