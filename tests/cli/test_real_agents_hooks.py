"""The installed hook and the MCP server under the real agents. They work in the box, but own the
whole project there, so whatever stops them is the hook."""

import json
import re
import shutil
from itertools import pairwise

import pytest
from gated import BAD, GOOD, POLICY, writing
from model_server import Call, ModelServer
from real_agents import (
    EXAMPLE,
    GEMINI_SETTINGS,
    INSTALLED,
    configure,
    needs_agents,
    set_up,
    shell_call,
)
from test_hook import patch
from test_hook_install import FILES

pytestmark = needs_agents
each_agent = pytest.mark.parametrize("name", FILES)

OUTPUTS = [{"file": "out.json", "policy": "policy.toml"}]
LINES = {
    "claude": EXAMPLE["claude"]["command"],
    "codex": EXAMPLE["codex"]["command"].replace("exec", "exec --dangerously-bypass-hook-trust"),
    "gemini": "gemini --yolo --skip-trust -m scripted -p Greet.",
}


def set_up_gemini(world, server):
    more = {"GEMINI_API_KEY": "not-a-real-key", "GOOGLE_GEMINI_BASE_URL": server.url}
    more |= {"GEMINI_CLI_TRUST_WORKSPACE": "true"}
    world.environment |= more
    world.environment["PATH"] += f":{INSTALLED}/node_modules/.bin"
    world.write("project/.gemini/settings.json", json.dumps(GEMINI_SETTINGS))
    configure(world, "gemini", {"path": ".", "env": list(more), "network": [server.host]})


def prepare(world, name, server, attempts=2):
    """The hook has an agent of its own, so that `run` gates nothing."""
    world.program = shutil.move(world.program, world.folder("bin"))
    world.environment["PATH"] += f":{world.top}/bin"
    set_up_gemini(world, server) if name == "gemini" else set_up(world, name, server, path=".")
    world.write("project/policy.toml", POLICY)
    if name == "codex":
        trust = f'projects."{world.project}".trust_level = "trusted"'
        line = f"echo >> ~/.codex/config.toml; echo '{trust}' >> ~/.codex/config.toml"
        assert world.vetbox("run", name, "-c", line).code == 0
    box = (world.project / "vetbox.toml").read_text()
    configure(world, name, {"path": ".", "outputs": OUTPUTS, "attempts": attempts})
    with (world.project / "vetbox.toml").rename(world.project / "hook.toml").open("a") as config:
        config.write('\nsandbox = { block = ["touch"], hide = [".env", "framework"] }\n')
    world.write("project/vetbox.toml", box)
    assert world.vetbox("hook", "--config", "hook.toml", "--install", name, name).code == 0


def write(name, path, text):
    if name == "codex":
        return shell_call(
            name, f"apply_patch <<'END'\n{patch(f'*** Add File: {path}', f'+{text}')}END"
        )
    return Call(
        "Write" if name == "claude" else "write_file", {"file_path": str(path), "content": text}
    )


def start(world, name, flags=""):
    result = world.vetbox("run", name, "-c", f"{LINES[name]} {flags}")
    assert result.code == 0, result.err
    return result


@each_agent
def test_a_refused_tool_does_not_run_and_the_model_hears_why(world, name):
    switch = world.project / ".claude/settings.local.json"
    with ModelServer() as server:
        prepare(world, name, server)
        server.script = [
            shell_call(name, "touch made"),
            write(name, switch, "{}"),
            write(name, world.project / "out.json", GOOD),
            "Done.",
        ]
        start(world, name)
    assert "Blocked command: touch" in server.heard(1)
    assert "Holds the settings of vetbox's hook" in server.heard(2)
    assert ((world.project / "made").exists(), switch.exists()) == (False, False)
    assert ((world.project / "out.json").read_text().strip(), len(server.requests)) == (GOOD, 4)


@each_agent
def test_a_bad_output_is_sent_back_until_it_is_fixed(world, name):
    with ModelServer() as server:
        prepare(world, name, server)
        server.script = [
            write(name, world.project / "out.json", BAD),
            "Done.",
            shell_call(name, writing(GOOD)),
            "Fixed.",
        ]
        start(world, name)
    told = [server.heard(index).count("FAIL NAMED") for index in range(len(server.requests))]
    assert told == [0, 1, 2, 2]
    assert "What the policy 'test' requires" in server.heard(0)


@each_agent
def test_an_agent_that_never_fixes_it_may_stop_in_the_end(world, name):
    with ModelServer("Done.", shell_call(name, "ls"), *["Done."] * 9) as server:
        prepare(world, name, server)
        result = start(world, name, "--output-format stream-json --verbose" * (name == "claude"))
    assert len(server.requests) == 4
    # `codex exec` prints no message of a hook.
    assert name == "codex" or "outputs FAILED" in result.out + result.err


def switch_hooks_off(world, name):
    path = world.project / FILES[name]
    path.write_text(json.dumps(json.loads(path.read_text()) | {"hooks": {}}))


ROUNDABOUT_CALLS = {
    "claude": [
        Call("Grep", {"pattern": "SEC", "path": " framework ", "output_mode": "content"}),
    ],
    "gemini": [
        Call("read_file", {"file_path": "@framework/core.py"}),
        Call("read_file", {"file_path": "%66ramework/core.py"}),
        Call("grep_search", {"pattern": "SEC", "dir_path": "%66ramework"}),
        Call("run_shell_command", {"command": "cmd /c cat framework/core.py"}),
        Call(
            "replace",
            {
                "file_path": "core.py",
                "instruction": "Add",
                "old_string": "RET",
                "new_string": "RETS",
            },
        ),
    ],
}


@pytest.mark.parametrize("has_hook", [False, True])
@pytest.mark.parametrize("name", ROUNDABOUT_CALLS)
def test_no_other_spelling_reaches_a_hidden_file(world, name, has_hook):
    """The run with no hook shows that each call really leads there."""
    calls = ROUNDABOUT_CALLS[name]
    with ModelServer(*calls, "Done.") as server:
        prepare(world, name, server)
        world.write("project/out.json", GOOD)
        if not has_hook:
            switch_hooks_off(world, name)
        start(world, name, "--allowedTools=Grep" * (name == "claude"))
    told = [server.heard(index).count("SECRET") for index in range(len(calls) + 1)]
    assert [more > fewer for fewer, more in pairwise(told)] == [not has_hook] * len(calls)


@pytest.mark.parametrize(("installed_for", "requests"), [(10, 11), (2, 9)])
def test_claude_code_s_cap_never_ends_a_failed_turn_in_silence(world, installed_for, requests):
    with ModelServer() as server:
        prepare(world, "claude", server, attempts=installed_for)
        config = world.project / "hook.toml"
        config.write_text(re.sub(r'(attempts"? = )\d+', r"\g<1>10", config.read_text()))
        result = start(world, "claude", "--output-format stream-json --verbose")
    assert (len(server.requests), "outputs FAILED" in result.out) == (requests, True)


class TypingModel(ModelServer):
    """Starts a shell on a terminal, and types into it a command that the hook would refuse."""

    def take_turn(self, request):
        if not self.requests:
            self.script = [Call("exec_command", {"cmd": "sh", "tty": True, "yield_time_ms": 250})]
        elif len(self.requests) == 1:
            found = re.search(r"session ID (\d+)", json.dumps(request))
            typed = {"session_id": int(found[1]) if found else 1, "chars": "touch made; exit\n"}
            self.script = [Call("write_stdin", typed | {"yield_time_ms": 20_000})]
        return super().take_turn(request)


@pytest.mark.parametrize("setting", ["", "features.unified_exec_tty = false"])
def test_what_codex_types_is_not_judged_but_can_be_switched_off(world, setting):
    with TypingModel() as server:
        prepare(world, "codex", server)
        world.write("project/out.json", GOOD)
        world.write("project/.codex/config.toml", setting)
        start(world, "codex")
    assert ((world.project / "made").exists(), len(server.requests)) == (not setting, 3)


def test_claude_code_calls_the_mcp_server(world):
    given = {"policy": "builtin:budget", "text": "{}"}
    servers = json.dumps({"mcpServers": {"vetbox": {"command": "vetbox", "args": ["mcp"]}}})
    with ModelServer(Call("mcp__vetbox__validate", given), "Done.") as server:
        prepare(world, "claude", server)
        world.write("project/out.json", GOOD)
        start(world, "claude", f"--allowedTools=mcp__vetbox --mcp-config '{servers}'")
    assert "BUD-001" in server.heard(1)
