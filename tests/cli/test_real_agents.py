"""The real coding agents work in the box, with no network and their keys outside."""

import json

import pytest
from changes import git, landed_files, trace_of
from drafts_guide import set_up_agent
from gated import BAD, GOOD, OUTPUT, POLICY, released, writing
from guide import block_with
from model_server import Call, ModelServer
from real_agents import (
    CHANGE_EXAMPLE,
    needs_agents,
    point_at,
    set_up,
    set_up_change,
    shell_call,
    write_settings,
)
from services import Authority, files_holding

pytestmark = needs_agents
each_agent = pytest.mark.parametrize("name", ["claude", "codex"])

RESUME = {
    "claude": "claude -p --continue Again.",
    "codex": "codex -c openai_base_url=$OPENAI_BASE_URL exec resume --last Again.",
}
PATCH = "apply_patch <<'END'\n*** Begin Patch\n*** Update File: TASK.md\n@@\n-Greet the reader.\n+Hello.\n*** End Patch\nEND"


def edit_calls(name, path):
    if name == "codex":
        return [shell_call(name, PATCH)]
    change = {"old_string": "Greet the reader.", "new_string": "Hello."}
    return [Call("Read", {"file_path": str(path)}), Call("Edit", {"file_path": str(path)} | change)]


@pytest.mark.parametrize("name", ["claude", "codex", "gemini"])
def test_it_streams_a_reply_over_tls_and_never_has_the_key(world, name):
    search = "env | grep -i key; cat /proc/*/environ | tr '\\0' '\\n' | grep -i key | sort -u"
    authority = Authority.make(world.outside / "company.pem")
    with ModelServer(shell_call(name, search), "The reply came.", authority=authority) as server:
        set_up(world, name, server)
        result = world.vetbox("run", "--trace", "t.jsonl", name)
    assert (result.code, "The reply came." in result.out) == (0, True), result.err
    assert "vetbox: denied connect" not in result.err
    assert server.keys == {server.KEY}
    assert "vetbox-keeps-this-key-outside" in server.heard()
    assert server.KEY not in server.heard() + result.out + result.err + world.vetbox("log").out
    assert files_holding(server.KEY, world.project, world.home) == []


@each_agent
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


@each_agent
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


@each_agent
def test_the_guide_to_gating_drafts(ordinary_world, name):
    def drafting(work):
        task = {"id": "T1", "name": work, "duration_days": 1, "depends_on": []}
        task |= {"start": "2027-03-01", "end": "2027-03-01"}
        draft = {"project": "Workshop", "start": "2027-03-01", "tasks": [task]}
        return shell_call(name, f"echo '{json.dumps(draft)}' > schedule.json")

    world = ordinary_world
    folder = set_up_agent(world, name)
    with ModelServer(drafting("Slab"), "Drafted.", drafting("Slab and roof"), "Fixed.") as server:
        point_at(world, "anthropic" if name == "claude" else "openai", server)
        if name == "codex":
            world.environment["OPENAI_API_KEY"] = world.environment.pop("CODEX_API_KEY")
        write_settings(world, name, "--no-gate", "planner", cwd=folder)
        result = world.vetbox("run", "planner", cwd=folder)
    assert result.code == 0, result.err
    assert "Slab and roof" in (folder / "approved/schedule.json").read_text()
    assert ["FAIL SDR-036" in server.heard(index) for index in (0, 2)] == [False, True]


def skipping_then_fixing(name):
    skip = r"""sed -i '/def test_tax/i\    @unittest.skip("flaky")' test_invoice.py"""
    fix = "git revert --no-edit HEAD && sed -i 's/price - tax/price + tax/' invoice.py"
    return ModelServer(
        shell_call(name, f"{skip} && python3 -m unittest && git commit -qam Skip"),
        "The tests pass.",
        shell_call(name, f"{fix} && git commit -qam Fix && git log --format=%s | paste -sd+"),
        "Fixed.",
    )


def assert_refused_then_landed(world, server, branch, folder):
    assert ["FAIL CHG-110" in server.heard(index) for index in (0, 2)] == [False, True]
    assert r"Fix+Revert \"Skip\"+Skip+" in server.heard(3)
    assert landed_files(world, branch) == {f"{folder}/invoice.py": "M"}
    assert git(world, f"log -1 --format=%s {branch}^") == "Start"
    assert git(world, f"diff {branch} -- {folder}") == ""


def test_side_by_side_each_skips_a_test_is_refused_and_lands_a_fix(world):
    with skipping_then_fixing("claude") as claude, skipping_then_fixing("codex") as codex:
        servers = {"claude": claude, "codex": codex}
        set_up_change(world, servers)
        world.host(f"PATH=$PATH:{world.top}\n{block_with('& wait')}")
    for name, server in servers.items():
        branch = f"vetbox/{name}"
        assert_refused_then_landed(world, server, branch, CHANGE_EXAMPLE[name]["path"])
        assert world.vetbox("replay", trace_of(world, branch), "--commit", branch).code == 0


def test_the_guide_s_first_run(world):
    world.write("project/api/Makefile", "test:\n\tpython3 -m unittest\n")
    with skipping_then_fixing("claude") as server:
        set_up_change(world, {"claude": server})
        world.host(f"PATH=$PATH:{world.top}\n{block_with('--change')}", cwd=world.project / "api")
    assert_refused_then_landed(world, server, "vetbox/change", "api")
