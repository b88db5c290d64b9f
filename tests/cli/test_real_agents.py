"""Claude Code and Codex work in the box, with only their model's host listed."""

import pytest
from gated import BAD, GOOD, OUTPUT, POLICY, released, writing
from model_server import Call, ModelServer
from real_agents import needs_agents, set_up, shell_call

pytestmark = [needs_agents, pytest.mark.parametrize("name", ["claude", "codex"])]

RESUME = {"claude": "claude -p --continue Again.", "codex": "codex exec resume --last Again."}
PATCH = "apply_patch <<'END'\n*** Begin Patch\n*** Update File: TASK.md\n@@\n-Greet the reader.\n+Hello.\n*** End Patch\nEND"


def edit_calls(name, path):
    if name == "codex":
        return [shell_call(name, PATCH)]
    change = {"old_string": "Greet the reader.", "new_string": "Hello."}
    return [Call("Read", {"file_path": str(path)}), Call("Edit", {"file_path": str(path)} | change)]


def test_it_edits_commits_and_finds_its_state_again(world, name):
    with ModelServer() as server:
        territory = set_up(world, name, server)
        server.script = [
            *edit_calls(name, territory / "TASK.md"),
            shell_call(name, "git commit -qam Greet; echo x > ../README.md"),
            "The reader was greeted.",
        ]
        result = world.vetbox("run", name)
        assert (result.code, "The reader was greeted." in result.out) == (0, True), result.err
        assert f"denied write {world.project}/README.md" in result.err
        assert world.host(
            "git log -1 --format=%s; git show HEAD:TASK.md", cwd=territory
        ).split() == [
            "Greet",
            "Hello.",
        ]
        again = world.vetbox("run", name, "-c", RESUME[name])
        assert (again.code, "The reader was greeted." in server.heard()) == (0, True), again.err


def test_it_hears_the_feedback_and_repairs_its_output(world, name):
    world.write("project/policy.toml", POLICY)
    script = [shell_call(name, writing(BAD)), "Drafted.", shell_call(name, writing(GOOD)), "Fixed."]
    with ModelServer(*script) as server:
        output = OUTPUT | {"file": "work/out.json"}
        set_up(world, name, server, path="work", outputs=[output], attempts=2)
        result = world.vetbox("run", name)
    assert (result.code, released(world)) == (0, GOOD), result.err
    assert "What the policy 'test' requires" in server.heard(0)
    assert ["FAIL NAMED" in server.heard(index) for index in (0, 2)] == [False, True]
