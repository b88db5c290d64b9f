"""A trace holds its policy and its documents, so no agent can read the folder of traces."""

import pytest

TRACE = "project/.vetbox/traces/earlier.jsonl"
READ = "cat {0}/*; cat {0}/earlier.jsonl; true"
OUTPUT = {"file": "backend/out.json", "policy": "builtin:task_plan"}


def test_the_usual_folder_is_hidden_though_no_agent_has_outputs(world):
    world.write(TRACE, "SECRET")
    assert world.works(READ.format("../.vetbox/traces")) == ""
    allowed, reason, _ = world.check("--read", ".vetbox/traces/earlier.jsonl")
    assert (allowed, "Traces" in reason) == (False, True)


def test_a_run_that_names_no_agent_hides_it_and_git_passes_it_over(world):
    world.write(TRACE, "SECRET")
    world.host("git init -q; rm vetbox.toml")
    line = "cat .vetbox/traces/earlier.jsonl 2>/dev/null; git add -A && git status -s"
    result = world.vetbox("run", "-c", line)
    assert (result.code, result.err) == (0, "")
    assert "A  README.md" in result.out
    assert "SECRET" not in result.out
    assert ".vetbox" not in result.out


def test_the_configured_folder_and_those_of_other_runs_are_hidden(world):
    folders = "project/records", "project/backend/.vetbox/traces", "outside/.vetbox/traces"
    world.configure({"traces": "records"}, read_access=[str(world.outside)])
    for folder in folders:
        world.write(f"{folder}/earlier.jsonl", "SECRET")
    assert world.works("; ".join(READ.format(world.top / each) for each in folders)) == ""


def test_a_trace_that_is_written_during_a_run_is_hidden(world):
    world.configure(outputs=[OUTPUT])
    line = "echo ready; read go; " + READ.format("../.vetbox/traces")
    with world.start(world.program, "run", "frontend", "-c", line) as reader:
        assert reader.stdout.readline() == b"ready\n"
        world.write(TRACE, "SECRET")
        assert reader.communicate(b"\n", timeout=60)[0] == b""


@pytest.mark.parametrize(
    ("sandbox", "agent", "warning"),
    [
        ({"mode": "landlock"}, {}, 'cannot be hidden in mode "landlock"'),
        ({}, {"read_access": [".vetbox/traces"]}, "traces is not hidden"),
        ({"traces": "."}, {"read_access": [".vetbox/traces"]}, "project is not hidden"),
    ],
)
def test_where_it_stays_readable_there_is_a_warning(ordinary_world, sandbox, agent, warning):
    world = ordinary_world
    world.write(TRACE, "earlier")
    world.configure(sandbox, **agent)
    assert world.works("cat ../.vetbox/traces/earlier.jsonl") == "earlier"
    assert warning in world.works("true", "--dry-run")
    assert warning in world.vetbox("doctor").out


def test_a_release_or_a_branch_of_what_is_hidden_gets_a_warning(ordinary_world):
    world = ordinary_world
    world.host("git init -q; git add README.md; git commit -qm first")
    world.configure(
        {"hide": ["backend"]}, outputs=[OUTPUT | {"release": "done/out.json"}], change={}
    )
    plan = world.vetbox("run", "--dry-run", "frontend").out
    assert "out.json is hidden, but its release can be read" in plan
    assert "backend cannot be read, but its changes land on a branch" in plan
