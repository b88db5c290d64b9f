"""The installed hook and the MCP server under the real agents. They work in the box, but own the
whole project there, so whatever stops them is the hook."""

import json
import shutil

import pytest
from gated import BAD, GOOD, POLICY, writing
from model_server import Call, ModelServer
from real_agents import EXAMPLE, INSTALLED, configure, needs_agents, set_up, shell_call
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
GEMINI_SETTINGS = {
    "security": {"auth": {"selectedType": "gemini-api-key"}},
    "privacy": {"usageStatisticsEnabled": False},
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
}


def set_up_gemini(world, server):
    more = {"GEMINI_API_KEY": "not-a-real-key", "GOOGLE_GEMINI_BASE_URL": server.url}
    more |= {"GEMINI_CLI_TRUST_WORKSPACE": "true"}
    world.environment |= more
    world.environment["PATH"] += f":{INSTALLED}/node_modules/.bin"
    world.write("project/.gemini/settings.json", json.dumps(GEMINI_SETTINGS))
    configure(world, "gemini", {"path": ".", "env": list(more), "network": [server.host]})


def prepare(world, name, server):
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
    configure(world, name, {"path": ".", "outputs": OUTPUTS, "attempts": 2})
    with (world.project / "vetbox.toml").rename(world.project / "hook.toml").open("a") as config:
        config.write('\nsandbox = { block = ["touch"] }\n')
    world.write("project/vetbox.toml", box)
    assert world.vetbox("hook", "--config", "hook.toml", "--install", name, name).code == 0


def shell(name, line):
    return (
        Call("run_shell_command", {"command": line}) if name == "gemini" else shell_call(name, line)
    )


def write(name, path, text):
    if name == "codex":
        return shell(name, f"apply_patch <<'END'\n{patch(f'*** Add File: {path}', f'+{text}')}END")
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
            shell(name, "touch made"),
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
            shell(name, writing(GOOD)),
            "Fixed.",
        ]
        start(world, name)
    told = [server.heard(index).count("FAIL NAMED") for index in range(len(server.requests))]
    assert told == [0, 1, 2, 2]
    assert "What the policy 'test' requires" in server.heard(0)


@each_agent
def test_an_agent_that_never_fixes_it_may_stop_in_the_end(world, name):
    with ModelServer(*["Done."] * 9) as server:
        prepare(world, name, server)
        result = start(world, name, "--output-format stream-json --verbose" * (name == "claude"))
    assert len(server.requests) == 3
    # `codex exec` prints no message of a hook.
    assert name == "codex" or "outputs FAILED" in result.out + result.err


def test_claude_code_calls_the_mcp_server(world):
    given = {"policy": "builtin:budget", "text": "{}"}
    servers = json.dumps({"mcpServers": {"vetbox": {"command": "vetbox", "args": ["mcp"]}}})
    with ModelServer(Call("mcp__vetbox__validate", given), "Done.") as server:
        prepare(world, "claude", server)
        world.write("project/out.json", GOOD)
        start(world, "claude", f"--allowedTools=mcp__vetbox --mcp-config '{servers}'")
    assert "BUD-001" in server.heard(1)
