"""The examples of the guides and reference pages that need more than test_manual.py gives."""

import json
import os
import re
import shutil
from pathlib import Path

import pytest
from drafts_guide import FOLDER, follow, set_up_agent
from model_server import ModelServer
from support import BUILD, EXAMPLES, ROOT, SANITIZER_FLAGS, vetbox, write
from test_engine_differences import LEVELLED, edit_task, sound
from test_manual import page

pytestmark = pytest.mark.repetitive

AGREED = 'reason = "Agreed"\nowner = "Planning"\nexpires = 2027-03-31'


def assert_shown(printed, shown):
    """Three dots in what a page shows stand for any text, or for any lines."""
    pattern = ".*".join(map(re.escape, re.split(r"\.\.\.\n?", shown)))
    assert re.fullmatch(pattern, printed, re.DOTALL), printed


def split_console(block):
    """Returns the block's commands as a script, and what it shows them to print."""
    lines = block.splitlines(keepends=True)
    script = "".join(line[2:] for line in lines if line.startswith("$ "))
    return f"exec 2>&1\n{script}", "".join(line for line in lines if not line.startswith("$ "))


def blocks_of(name, language):
    return re.findall(f"^```{language}\n(.*?)^```$", page(name), re.MULTILINE | re.DOTALL)


def shell(script, **variables):
    environment = os.environ | {"PATH": f"{BUILD}:{os.environ['PATH']}"} | variables
    return vetbox("-c", script, program="bash", env=environment)


def test_gating_drafts_prints_what_it_shows(ordinary_world):
    world, folder = ordinary_world, ordinary_world.top / FOLDER
    world.environment["PATH"] += f":{world.top}"
    releases = set()
    for block in follow(world):
        script, shown = split_console(block)
        result = world.call("bash", "-c", script, cwd=folder)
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


def test_the_schedulers_waiver_accepts_levelled_dates():
    [where] = re.findall(r"`(where = .*)`", page("for-schedulers"))
    review = '[policy]\nextends = "builtin:schedule_review"\n'
    waiver = f'[[waiver]]\nrule = "REV-02"\n{where}\n{AGREED}'
    update = write("s.xer", edit_task(sound(), "SIDE", **LEVELLED))
    results = [
        vetbox("validate", update, "--policy", write("p.toml", text), "--as-of", "2027-01-01")
        for text in (review, review + waiver)
    ]
    assert [each.code for each in results] == [1, 0]


def test_the_page_on_commands_prints_what_it_shows():
    shutil.copytree(EXAMPLES, ".", dirs_exist_ok=True)
    for script, shown in map(split_console, blocks_of("commands", "console")):
        assert_shown(shell(script).out, shown)


def test_the_page_on_commands_has_every_command_and_every_flag_of_validate():
    commands = re.findall(r"^  (\w+)  ", vetbox("--help").out, re.MULTILINE)
    flags = re.findall(r"--[\w-]+", vetbox("validate", "--help").out.splitlines()[0])
    assert {"generate", "--jobs"} < {*commands, *flags}
    quoted = " ".join(re.findall(r"`([^`\n]+)`", page("commands"))).split()
    assert [each for each in commands + flags if each not in quoted] == []


def test_the_lines_that_generate_the_manual_page_and_completions():
    [block] = blocks_of("commands", "sh")
    kinds = re.findall(r"vetbox generate (\w+)", block)
    assert [vetbox("generate", each).code for each in kinds] == [0, 0, 0]


def test_the_page_on_reports_writes_each_of_its_pages():
    shutil.copytree(EXAMPLES, ".", dirs_exist_ok=True)
    os.mkdir("projects")
    shutil.copy("schedule_good.xer", "projects")
    assert shell("set -e\n" + "".join(blocks_of("reports", "sh"))).code == 0
    pages = [each.read_text() for each in Path().glob("*.html")]
    assert [text.startswith("<!DOCTYPE html>") for text in pages] == [True] * 4


@pytest.mark.skipif(not shutil.which("jq"), reason="needs jq")
def test_the_ci_recipe_drops_only_waived_findings():
    waiver = f'[[waiver]]\nrule = "SCH-002"\n{AGREED}'
    policy = write("p.toml", f'[policy]\nextends = "builtin:schedule"\n{waiver}')
    flags = "--as-of", "2027-01-01", "--format", "sarif", "--output", "vetbox.sarif"
    vetbox("validate", EXAMPLES / "schedule_bad.json", "--policy", policy, *flags)
    assert shell(*blocks_of("ci", "sh")).code == 0
    before, after = (
        {each["ruleId"] for each in json.loads(Path(name).read_text())["runs"][0]["results"]}
        for name in ("vetbox.sarif", "open.sarif")
    )
    assert before - after == {"SCH-002"}


@pytest.mark.skipif(bool(SANITIZER_FLAGS), reason="a sanitized library needs a sanitized program")
@pytest.mark.parametrize(
    ("name", "folder", "rule_id"),
    [("c-library", ".", "BUD-002"), ("plugins", "examples/plugin", "PAY-001")],
)
def test_the_programs_in_c_build_and_run(name, folder, rule_id):
    shutil.copytree(EXAMPLES, "examples")
    script = f"cd {folder}\n" + "".join(blocks_of(name, "sh"))
    result = shell(
        script,
        PKG_CONFIG_PATH=str(BUILD / "meson-uninstalled"),
        CPATH=str(ROOT / "include"),
        LD_LIBRARY_PATH=str(BUILD),
    )
    assert (result.code, rule_id in result.out) == (1, True), result.err
