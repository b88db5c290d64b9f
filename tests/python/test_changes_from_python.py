"""A gated change through the Sandbox and the orchestrator."""

import subprocess

import pytest
import vetbox
from model_server import Call, ModelServer
from vetbox import Agent, ConfigError, Orchestrator, Sandbox

CHANGE = {"verify": [{"name": "tests", "command": "grep -q fixed app.py || ! echo not yet"}]}


def git(*words):
    identity = "-c", "user.name=Test Name", "-c", "user.email=test@example.com"
    return subprocess.check_output(["git", *identity, *words], text=True).strip()


@pytest.fixture
def repo(project, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(project.parent / "state"))
    monkeypatch.chdir(project)
    git("init", "-q")
    git("add", ".")
    git("commit", "-qm", "Start")
    return project


def orchestrate(repo, monkeypatch, *script):
    with ModelServer(*script) as model:
        monkeypatch.setenv("ANTHROPIC_BASE_URL", model.url)
        monkeypatch.setenv("ANTHROPIC_API_KEY", "not-a-real-key")
        agents = [
            Agent("backend", change=CHANGE),
            Agent("frontend", command="cat > task.txt", change={}),
        ]
        security = {"project_root": repo, "territories": {each.name: each.name for each in agents}}
        result = Orchestrator("claude-sonnet-4-6", agents=agents, security=security).run("Fix it.")
    return result.results, model


def test_a_run_gives_the_commit_and_replay_proves_it(repo):
    sandbox = Sandbox(repo)
    sandbox.set_territory("backend", "backend", change=CHANGE)
    refused = sandbox.run("backend", "echo broken > app.py")
    assert (refused.returncode, refused.commit, refused.reports[0].verdict) == (123, None, "fail")
    assert "not yet" in refused.reports[0].feedback
    landed = sandbox.run("backend", "echo fixed > app.py")
    assert landed.commit == git("rev-parse", "vetbox/backend")
    assert git("status", "--porcelain") == ""
    assert vetbox.replay(landed.trace, commit=landed.commit, policy="builtin:code_change").ok
    assert not vetbox.replay(landed.trace, commit="HEAD").ok


def test_a_finding_names_the_changed_file(repo):
    sandbox = Sandbox(repo)
    sandbox.set_territory("backend", "backend", change={})
    result = sandbox.run("backend", r"printf '\n\342\200\256' > a.py")
    failed = [each for each in result.reports[0].findings if not each.ok and each.file]
    assert [(each.file, each.line) for each in failed] == [("backend/a.py", 2)]


def test_uncommitted_work_draws_a_warning_and_ungated_tools_are_refused(repo):
    sandbox = Sandbox(repo)
    sandbox.set_territory("backend", "backend", change={})
    (repo / "backend/drafts").mkdir()
    (repo / "backend/drafts/a.txt").write_text("unsaved")
    with pytest.warns(RuntimeWarning, match="uncommitted work"):
        result = sandbox.run("backend", "echo No way. > $VETBOX_GIVE_UP")
    assert (result.returncode, result.gave_up) == (123, "No way.")
    with pytest.warns(RuntimeWarning), pytest.raises(ConfigError, match="private copy"):
        sandbox.run("backend", "true", cwd="drafts")
    with pytest.raises(ConfigError, match="has a change"):
        sandbox.tools("backend")


def test_a_model_keeps_one_copy_over_its_calls_and_attempts(repo, monkeypatch):
    results, model = orchestrate(
        repo,
        monkeypatch,
        Call("write_file", {"path": "lib/new.py", "content": "fixed\n"}),
        "Done.",
        Call("run_command", {"command": "cat lib/new.py >> app.py"}),
        "Done now.",
    )
    assert "private copy" in model.heard(0)
    assert "not yet" in model.heard(2)
    changed = {
        name: git("show", "--format=", "--name-only", each.commit).split()
        for name, each in results.items()
    }
    assert changed == {
        "backend": ["backend/app.py", "backend/lib/new.py"],
        "frontend": ["frontend/task.txt"],
    }
    assert git("status", "--porcelain") == ""


def test_a_model_may_give_up(repo, monkeypatch):
    results, model = orchestrate(
        repo,
        monkeypatch,
        Call("run_command", {"command": "echo fixed > app.py; echo Unsure. > $VETBOX_GIVE_UP"}),
        Call("run_command", {"command": "true"}),
        "I gave up.",
    )
    done = results["backend"]
    assert (done.success, done.commit, done.gave_up) == (False, None, "Unsure.")
    assert "has given up" in model.heard(2)
