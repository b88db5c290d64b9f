"""The examples of the guides and reference pages that need more than test_manual.py gives."""

import re

import pytest
from drafts_guide import FOLDER, follow, set_up_agent
from model_server import ModelServer


def assert_shown(printed, shown):
    """Three dots in what a page shows stand for any text, or for any lines."""
    pattern = ".*".join(map(re.escape, re.split(r"\.\.\.\n?", shown)))
    assert re.fullmatch(pattern, printed, re.DOTALL), printed


def test_gating_drafts_prints_what_it_shows(ordinary_world):
    world, folder = ordinary_world, ordinary_world.top / FOLDER
    world.environment["PATH"] += f":{world.top}"
    releases = set()
    for block in follow(world):
        lines = block.splitlines(keepends=True)
        script = "".join(line[2:] for line in lines if line.startswith("$ "))
        shown = "".join(line for line in lines if not line.startswith("$ "))
        result = world.call("bash", "-c", f"exec 2>&1\n{script}", cwd=folder)
        assert_shown(result.out, shown)
        assert result.code == 0
        releases.add((folder / "approved/schedule.json").read_text())
    assert len(releases) == 1


@pytest.mark.parametrize(("name", "service"), [("claude", "ANTHROPIC"), ("codex", "OPENAI")])
def test_gating_drafts_gives_each_agent_the_task_the_brief_and_the_feedback(
    ordinary_world, name, service
):
    """A script prints the prompt. test_real_agents.py runs the same files with the real agents."""
    world = ordinary_world
    folder = set_up_agent(world, name)
    program = world.write(f"bin/{name}", '#!/bin/sh\necho "$@"\n', 0o755)
    world.environment["PATH"] = f"{program.parent}:{world.environment['PATH']}"
    with ModelServer() as server:
        world.environment |= {f"{service}_API_KEY": server.KEY, f"{service}_BASE_URL": server.url}
        result = world.vetbox("run", "planner", cwd=folder)
    assert result.code == 123, result.err
    assert result.out.count("Plan a two-bay workshop, from") == 3
    assert result.out.count("What the policy 'workshop' requires") == 3
    # Only the feedback says how to give up.
    assert result.out.count("$VETBOX_GIVE_UP") == 2
