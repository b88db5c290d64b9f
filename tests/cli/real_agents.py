"""The real Claude Code, Codex and Gemini CLI, set up as the example says, but with a scripted model."""

import json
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

GEMINI_SETTINGS = {
    "security": {"auth": {"selectedType": "gemini-api-key"}},
    "model": {"name": "scripted"},
    "privacy": {"usageStatisticsEnabled": False},
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
}
SETTINGS = {
    "codex": ("config.toml", CODEX_SETTINGS),
    "gemini": ("settings.json", json.dumps(GEMINI_SETTINGS)),
}
VARIABLES = {
    "anthropic": ("ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL"),
    "openai": ("CODEX_API_KEY", "OPENAI_BASE_URL"),
    "gemini": ("GEMINI_API_KEY", "GOOGLE_GEMINI_BASE_URL"),
}

needs_agents = pytest.mark.skipif(not INSTALLED, reason="run by make test-agents")


def shell_call(name, line):
    if name == "gemini":
        return Call("run_shell_command", {"command": line})
    return (
        Call("Bash", {"command": line}) if name == "claude" else Call("exec_command", {"cmd": line})
    )


def configure(world, name, agent):
    world.write("project/vetbox.toml", f"agents.{name} = {toml_value(agent)}")


def point_at(world, secret, server):
    """The caller's own variables name the key and the server, as they would a company's gateway."""
    key, address = VARIABLES[secret]
    world.environment |= {key: server.KEY, address: server.url}
    world.environment |= {"SSL_CERT_FILE": server.authority.file} if server.authority else {}
    world.environment["PATH"] += f":{INSTALLED}/node_modules/.bin"


def write_settings(world, name, *run_arguments, **options):
    """Writes the program's own settings into the kept home of the agent that is run."""
    if name in SETTINGS:
        file, text = SETTINGS[name]
        line = f"mkdir ~/.{name}; echo '{text}' > ~/.{name}/{file}"
        assert world.vetbox("run", *run_arguments, "-c", line, **options).code == 0


def connect(world, name, server, agent):
    """Configures the agent so that its model is the server, and returns its settings."""
    point_at(world, *agent["secrets"], server)
    configure(world, name, {key: agent[key] for key in ("path", "home")})
    write_settings(world, name, name)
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
