"""The real Claude Code and Codex, set up as the example says, but with a scripted model."""

import os
import tomllib

import pytest
from model_server import Call
from support import EXAMPLES, toml_value

# The folder where npm installed them, which `make test-agents` names.
INSTALLED = os.environ.get("VETBOX_AGENTS")
EXAMPLE = tomllib.loads((EXAMPLES / "coding_agents.toml").read_text())["agents"]
CHANGE_EXAMPLE = tomllib.loads((EXAMPLES / "coding_agents_change.toml").read_text())["agents"]

# With these, it has no reason to call anyone but the model.
CODEX_SETTINGS = """model = "scripted"
analytics.enabled = false
check_for_update_on_startup = false
features.plugins = false"""

needs_agents = pytest.mark.skipif(not INSTALLED, reason="run by make test-agents")


def shell_call(name, line):
    return (
        Call("Bash", {"command": line}) if name == "claude" else Call("exec_command", {"cmd": line})
    )


def configure(world, name, agent):
    world.write("project/vetbox.toml", f"agents.{name} = {toml_value(agent)}")


def connect(world, name, server, agent):
    """Configures the agent so that its model is the server, and returns its settings."""
    agent = agent | {"network": [server.host]}
    world.environment["PATH"] += f":{INSTALLED}/node_modules/.bin"
    world.environment[agent["env"][0]] = "not-a-real-key"
    if name == "claude":
        more = {"ANTHROPIC_BASE_URL": server.url, "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"}
        agent["env"] = [*agent["env"], *more]
        world.environment |= more
    configure(world, name, {key: agent[key] for key in ("path", "home")})
    if name == "codex":
        config = f'openai_base_url = "{server.url}/v1"\n{CODEX_SETTINGS}'
        line = f"mkdir ~/.codex; echo '{config}' > ~/.codex/config.toml"
        assert world.vetbox("run", name, "-c", line).code == 0
    configure(world, name, agent)
    return agent


def set_up(world, name, server, **settings):
    """Returns the territory, which is a git repository with a task in it."""
    agent = EXAMPLE[name] | settings
    territory = world.write(f"project/{agent['path']}/TASK.md", "Greet the reader.").parent
    world.host("git init -q; git add .; git commit -qm Start", cwd=territory)
    connect(world, name, server, agent)
    return territory


def set_up_change(world, servers):
    """The project is one repository, and each territory holds the demo's code with its failing test."""
    agents = {}
    for name, server in servers.items():
        folder = f"project/{CHANGE_EXAMPLE[name]['path']}"
        world.write(f"{folder}/TASK.md", "Make the tests pass.")
        for file in (EXAMPLES / "gated_change/shop").glob("*.py"):
            world.write(f"{folder}/{file.name}", file.read_text())
        agents[name] = connect(world, name, server, CHANGE_EXAMPLE[name])
    world.write("project/vetbox.toml", f"agents = {toml_value(agents)}")
    world.host("git init -qb main; git add .; git commit -qm Start")
