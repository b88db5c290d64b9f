"""The index of runs, and the surprises that a run no longer holds."""

import re

import pytest
from gated import BAD, GOOD, OUTPUT, gate, kept_traces, released, writing


@pytest.fixture
def world(ordinary_world):
    return ordinary_world


def test_it_lists_time_agent_command_status_verdict_and_trace(world):
    gate(world, env=["TOKEN"])
    world.run(writing(GOOD))
    [passed] = kept_traces(world)
    world.run(writing(BAD))
    world.vetbox("run", "frontend", "--", "sh", "-c", "exit 3")
    world.run("echo \033[2J hunter22; exit 1", env={"TOKEN": "hunter22"})
    world.run("true", "--dry-run")
    heading, *rows = [re.split("  +", line) for line in world.vetbox("log").out.splitlines()]
    assert heading == ["TIME", "AGENT", "COMMAND", "STATUS", "VERDICT", "TRACE"]
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ", rows[0][0])
    assert rows[0][1:] == ["backend", writing(GOOD), "0", "pass", f".vetbox/traces/{passed.name}"]
    assert rows[1][3:5] == ["123", "fail"]
    assert rows[2][1:] == ["frontend", "sh -c 'exit 3'", "3", "none", "-"]
    assert "\033" not in rows[3][2]
    assert rows[3][2].endswith("[2J ${TOKEN}; exit 1")
    assert len(rows) == 4
    assert [each["status"] for each in world.vetbox("log", "frontend", "--json").reports] == [3]


def test_it_keeps_to_the_project_unless_asked_for_all(world):
    world.works("true")
    world.vetbox("run", "--", "true", cwd=world.outside)
    for folder, flags, agents in [
        (world.backend, [], ["backend"]),
        (world.outside, [], ["default"]),
        (world.outside, ["--all"], ["backend", "default"]),
    ]:
        listed = world.vetbox("log", "--json", *flags, cwd=folder).reports
        assert [each["agent"] for each in listed] == agents


def test_times_stay_out_of_traces(world):
    gate(world)
    world.works("true", "--no-gate")
    for _ in range(3):
        world.works(writing(GOOD))
    assert len({each["trace"] for each in world.vetbox("log", "--json").reports[-2:]}) == 1


def test_a_run_needs_no_index_and_a_damaged_or_full_one_goes_on(world):
    assert world.works("echo ran", env={"XDG_STATE_HOME": "/proc/none"}) == "ran\n"
    world.write("home/.local/state/vetbox/runs/index.jsonl", '{"time": "cut sh\n' * 300_000)
    world.works("true")
    world.works("exit 0")
    assert [each["command"] for each in world.vetbox("log", "--json").reports] == ["true", "exit 0"]
    assert (world.home / ".local/state/vetbox/runs/index.jsonl").stat().st_size < 1000


@pytest.mark.parametrize("next_command", [("run", "frontend", "--", "true"), ("log",), ("doctor",)])
def test_what_a_killed_run_left_for_git_is_warned_of_once(world, next_command):
    line = "git init -q; echo x > .git/hooks/pre-commit; echo; sleep 600"
    with world.start(world.program, "run", "backend", "-c", line) as run:
        run.stdout.readline()
        assert world.vetbox(*next_command).err == ""
        run.kill()
        run.stdout.read()
    assert f"obey it outside the box: {world.backend}/.git/hooks/pre-commit" in (
        world.vetbox(*next_command).err
    )
    assert world.vetbox(*next_command).err == ""
    [killed] = world.vetbox("log", "backend", "--json").reports
    assert killed["status"] is None
    assert f"{world.backend}/.git/hooks/pre-commit" in killed["new_control_files"]


def test_with_no_gate_a_command_runs_once_and_nothing_is_released(world):
    gate(world, attempts=3)
    before = released(world)
    assert world.run("echo ran").out == "ran\n" * 3
    result = world.run(f"echo ran; {writing(GOOD)}; ! touch ../approved/x 2>&-", "--no-gate")
    assert (result.code, result.out, released(world)) == (0, "ran\n", before)


def test_with_no_gate_a_change_stays_in_its_copy(world):
    world.configure(change={}, attempts=3)
    world.host("git init -qb main; git add backend/app.py; git commit -qm first")
    assert world.works("echo ran; echo more >> app.py", "--no-gate") == "ran\n"
    assert world.host("git branch --list 'vetbox/*'; git status -suno") == ""


def test_a_run_with_no_agent_says_that_it_ignores_what_is_hidden(world):
    for folder in world.project, world.backend:
        warned = world.vetbox("run", "--", "true", cwd=folder).err
        assert (
            f"does not read {world.project}/vetbox.toml, so what that hides is not hidden" in warned
        )
    world.configure({})
    assert world.vetbox("run", "--", "true").err == ""


def test_a_change_counts_among_the_outputs(world):
    outputs = [{"file": f"backend/{n}.json", "policy": OUTPUT["policy"]} for n in range(64)]
    gate(world, outputs=outputs, change={})
    result = world.run("echo ran")
    assert (result.code, result.out) == (125, "")
    assert "limit of 64, since a change counts as one" in result.err
