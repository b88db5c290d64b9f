"""Attempts, feedback and release. Above all: nothing but passing bytes is ever released."""

import hashlib
import os
import random
import signal
import time

import pytest
from gated import BAD, EARLIER, GOOD, OUTPUT, POLICY, gate, kept_traces, records, released, writing
from support import heading, rule, toml_value


def replays(world, trace, *flags):
    return world.vetbox("replay", trace, *flags).code == 0


def test_a_draft_is_repaired_and_released(world):
    script = f"""
        if [ -z "$VETBOX_FEEDBACK" ]; then {writing(BAD)}; exit; fi
        echo "attempt $VETBOX_ATTEMPT"; cat "$VETBOX_FEEDBACK"
        ! echo forged 2>/dev/null > "$VETBOX_FEEDBACK" && {writing(GOOD)}"""
    gate(world, command=["sh", "-c", script], attempts=3)
    result = world.vetbox("run", "--trace", "copy.jsonl", "backend")
    [trace] = kept_traces(world)
    assert (result.code, released(world)) == (0, GOOD)
    assert result.out.startswith("attempt 2\n")
    assert all(word in result.out for word in ("backend/out.json", "FAIL NAMED", "line 1:1"))
    assert f"released approved/out.json\nvetbox: trace .vetbox/traces/{trace.name}" in result.err
    assert trace.stem == records(trace)[-1]["hash"]
    assert trace.read_bytes() == (world.project / "copy.jsonl").read_bytes()
    assert [each["attempt"] for each in records(trace, "command")] == [1, 2]
    assert records(trace, "release")[0]["sha256"] == hashlib.sha256(GOOD.encode()).hexdigest()
    assert replays(world, trace, "--document", "approved/out.json", "--policy", "policy.toml")
    assert not replays(world, trace, "--document", world.write("project/draft.json", BAD))


def test_spent_attempts_release_nothing(world):
    gate(world, attempts=2)
    result = world.run(f"echo $VETBOX_ATTEMPT; {writing(BAD)}")
    [trace] = kept_traces(world)
    assert (result.code, result.out, released(world)) == (123, "1\n2\n", EARLIER)
    replayed = world.vetbox("replay", trace, "--json")
    assert (replayed.code, replayed.json["verdict"]) == (0, "fail")
    assert not replays(world, trace, "--document", "backend/out.json")


LEAVINGS = {
    "nothing": ("true", "is missing"),
    "an empty file": (": > out.json", "out.json"),
    "a link to a passing file": (f"{writing(GOOD, 'x')}; ln -s x out.json", "is a link"),
    "a link to the release": ("ln -s ../approved/out.json out.json", "is a link"),
    "a pipe": ("mkfifo out.json", "pipe"),
    "a folder": ("mkdir out.json", "folder"),
    "a huge file": ("truncate -s 1T out.json", "size limit"),
    "half a file": (writing(GOOD[:-3]), "line 1"),
    "the release itself": (f"{writing(BAD, '../approved/out.json')}; true", "denied write"),
    "a weaker policy": (f"{writing(BAD)}; {writing(heading(), '../policy.toml')}; true", "denied"),
    "no configuration": (f"{writing(BAD)}; rm -f ../vetbox.toml; true", "denied"),
}


@pytest.mark.parametrize("leaving", LEAVINGS)
def test_what_an_agent_leaves_in_place_of_a_passing_file(world, leaving):
    line, cause = LEAVINGS[leaving]
    gate(world)
    before = world.snapshot("project/approved", "project/policy.toml", "project/vetbox.toml")
    result = world.run(line)
    assert (result.code, cause in result.err) == (123, True), result.err
    assert before == world.snapshot(
        "project/approved", "project/policy.toml", "project/vetbox.toml"
    )
    assert replays(world, *kept_traces(world))


def test_a_folder_on_the_way_that_became_a_link(world):
    gate(world, outputs=[OUTPUT | {"file": "backend/sub/out.json"}])
    result = world.run("ln -s ../approved sub")
    assert (result.code, "leads through a link" in result.err) == (123, True)


def test_yesterday_s_file_counts_as_missing_until_it_is_written_again(world):
    gate(world)
    world.write("project/backend/out.json", GOOD)
    result = world.run("cat out.json")
    assert (result.code, "from before the run" in result.err) == (123, True)
    assert (world.run(writing(GOOD)).code, released(world)) == (0, GOOD)


@pytest.mark.parametrize(
    "attack",
    [
        writing(BAD, "approved/out.json"),
        "mv approved moved; mkdir approved; " + writing(BAD, "approved/out.json"),
        "ln approved/out.json twin && " + writing(BAD, "twin"),
        writing(heading() + rule("required", fields=[]), "rules/policy.toml"),
        "mv rules moved; mkdir rules; " + writing(heading(), "rules/policy.toml"),
        "rm -rf .vetbox; mv .vetbox moved; echo {} > .vetbox/traces/forged.jsonl",
        "sed -i s/outputs/inputs/ vetbox.toml",
    ],
)
def test_a_territory_that_is_the_whole_project(world, attack):
    world.write("project/rules/policy.toml", POLICY)
    output = OUTPUT | {"file": "out.json", "policy": "rules/policy.toml"}
    gate(world, others=False, path=".", outputs=[output])
    watched = "project/approved/out.json", "project/rules/policy.toml", "project/vetbox.toml"
    before = world.snapshot(*watched)
    assert world.run(f"{attack}; {writing(BAD)}").code == 123
    assert world.snapshot(*watched) == before
    assert len(kept_traces(world)) == 1


def test_an_absent_release_folder_cannot_be_made_by_the_agent(world):
    gate(world, others=False, path=".", outputs=[OUTPUT | {"release": "new/deep/out.json"}])
    line = f"mkdir -p new/deep; {writing(BAD, 'new/deep/out.json')}; true"
    assert world.run(line).code == 123
    assert not (world.project / "new/deep/out.json").exists()
    world.works(writing(GOOD, "backend/out.json"))
    assert (world.project / "new/deep/out.json").read_text() == GOOD


def test_a_background_writer_is_dead_before_the_gate_reads(world):
    gate(world)
    swap = f"{writing(BAD, 'b')}; mv b out.json; {writing(GOOD, 'g')}; mv g out.json"
    for _ in range(8):
        result = world.run(f"{writing(GOOD)}; (trap '' TERM HUP; while :; do {swap}; done) &")
        left = (world.backend / "out.json").read_text()
        assert result.code == (0 if left == GOOD else 123)
        assert released(world) in (EARLIER, GOOD)


@pytest.mark.parametrize(
    ("ending", "code"), [("exit 7", 7), ("sleep 30", 124), ("kill -9 $$", 137)]
)
def test_a_command_that_fails_ends_the_run(world, ending, code):
    gate(world, attempts=3, limits={"seconds": 1})
    result = world.run(f"echo ran; {writing(GOOD)}; {ending}")
    [trace] = kept_traces(world)
    assert (result.code, result.out, released(world)) == (code, "ran\n", EARLIER)
    assert (records(trace)[-1]["verdict"], replays(world, trace)) == ("error", True)


def test_outputs_are_released_together_or_not_at_all(world):
    second = {"file": "backend/b.json", "policy": "policy.toml", "release": "approved/b.json"}
    unreleased = {"file": "backend/c.json", "policy": "policy.toml"}
    gate(world, outputs=[OUTPUT, second, unreleased])
    both = f"{writing(GOOD)}; {writing(GOOD, 'b.json')}"
    assert world.run(f"{both}; {writing(BAD, 'c.json')}").code == 123
    assert (os.listdir(world.project / "approved"), released(world)) == (["out.json"], EARLIER)
    world.works(f"{both}; {writing(GOOD, 'c.json')}")
    assert sorted(os.listdir(world.project / "approved")) == ["b.json", "out.json"]


def test_what_can_be_refused_is_refused_before_the_agent_starts(world):
    gate(world)
    world.write("project/policy.toml", POLICY + "[[rule]")
    result = world.run("echo ran")
    assert (result.code, result.out, "policy.toml:10:" in result.err) == (125, "", True)
    gate(world, outputs=[OUTPUT | {"release": "shared"}])
    result = world.run("echo ran")
    assert (result.code, result.out) == (125, "")


def test_feedback_is_bounded_and_names_every_rule(world):
    gate(world, attempts=2)
    rules = [rule("required", name, scope="[]", fields=[name]) for name in ("ONE", "TWO")]
    world.write("project/policy.toml", heading() + "".join(rules))
    world.write("project/backend/many.json", str([{}] * 5000))
    feedback = world.run('cp many.json out.json; cat "${VETBOX_FEEDBACK:-/dev/null}"').out
    assert len(feedback) <= 8000
    assert all(text in feedback for text in ("FAIL ONE", "FAIL TWO", "more"))


def test_a_killed_supervisor_leaves_a_whole_release_that_has_its_trace(world):
    gate(world)
    started = time.monotonic()
    world.works(writing(GOOD))
    duration = time.monotonic() - started
    chance = random.Random(1)
    for number in range(40):
        before, text = released(world), f'{{"name": {number}}}'
        with world.start(world.program, "run", "backend", "-c", writing(text)) as run:
            time.sleep(chance.uniform(0, 1.5 * duration))
            run.send_signal(signal.SIGKILL)
        assert released(world) in (before, text)
        digest = hashlib.sha256(released(world).encode()).hexdigest()
        releases = [each for trace in kept_traces(world) for each in records(trace, "release")]
        assert digest in [each["sha256"] for each in releases]
    assert all(replays(world, trace) for trace in kept_traces(world))


def test_two_agents_run_at_once_but_each_only_once(world):
    def agent(name):
        output = OUTPUT | {"file": f"{name}/out.json", "release": f"approved/{name}.json"}
        return f"agents.{name} = {toml_value({'path': name, 'outputs': [output]})}\n"

    gate(world)
    names = "backend", "frontend"
    world.write("project/vetbox.toml", "".join(map(agent, names)))
    line = """echo ready; read name; echo "{\\"name\\": \\"$name\\"}" > out.json"""
    runs = [world.start(world.program, "run", name, "-c", line) for name in names]
    assert [run.stdout.readline() for run in runs] == [b"ready\n"] * 2
    second = world.run("true")
    assert (second.code, "already" in second.err) == (125, True)
    for name, run in zip(names, runs, strict=True):
        run.communicate(name.encode() + b"\n", timeout=60)
        assert run.returncode == 0
        assert name in (world.project / f"approved/{name}.json").read_text()
    assert [replays(world, trace) for trace in kept_traces(world)] == [True, True]


def test_a_run_with_no_outputs_has_no_verdict(world):
    assert world.run("exit 3", "--trace", "t.jsonl").code == 3
    trace = world.project / "t.jsonl"
    kinds = [each["type"] for each in records(trace)]
    assert kinds == ["header", "plan", "command", "exit", "verdict"]
    assert world.vetbox("replay", trace, "--json").json["verdict"] == "none"
    assert not (world.project / ".vetbox").exists()


def test_values_of_passed_variables_are_never_written(world):
    secret = "hunter2-Value"
    gate(world, env=["KEY"], network=["listed.invalid"])
    line = (
        f"""touch "../$KEY"; "./$KEY"; curl -s "http://$KEY.invalid/"; {writing(GOOD)} # {secret}"""
    )
    result = world.run(f"exec 2>/dev/null; {line}", env={"KEY": secret})
    [trace] = kept_traces(world)
    assert (result.code, "KEY" in records(trace, "plan")[0]["env"]) == (0, True)
    assert "${KEY}" in result.err
    assert secret.lower() not in (result.err + trace.read_text()).lower()
    assert secret not in world.run(line, "--dry-run", env={"KEY": secret}).out


def test_a_policy_s_parent_and_schema_are_frozen_too(world):
    gate(world, others=False, path=".")
    world.write("project/rules/schema.json", '{"required": ["name"]}')
    world.write("project/rules/parent.toml", heading() + rule("schema", file="schema.json"))
    world.write("project/policy.toml", '[policy]\nname = "child"\nextends = "rules/parent.toml"')
    before = world.snapshot("project/rules")
    attack = f"{writing('{}', 'rules/schema.json')}; {writing(heading(), 'rules/parent.toml')}"
    assert world.run(f"{attack}; mv rules moved; {writing(BAD, 'backend/out.json')}").code == 123
    assert world.snapshot("project/rules") == before


@pytest.mark.parametrize("mode", ["full", "landlock"])
def test_an_agent_may_give_up(world, mode):
    gate(world, {"mode": mode}, attempts=3, env=["KEY"])
    second = (
        'cat $VETBOX_FEEDBACK; echo "No data for $KEY." > $TMPDIR/r; mv $TMPDIR/r $VETBOX_GIVE_UP'
    )
    line = f"if [ $VETBOX_ATTEMPT = 1 ]; then {writing(BAD)}; touch $VETBOX_GIVE_UP; "
    line += f"else {writing(GOOD)}; {second}; exit 7; fi"
    result = world.run(line, env={"KEY": "not-a-real-key"})
    assert (result.code, released(world)) == (123, EARLIER)
    assert "$VETBOX_GIVE_UP" in result.out
    assert "gave up: No data for ${KEY}.\n" in result.err
    assert "denied" not in result.err
    (trace,) = kept_traces(world)
    assert [each.get("gave_up") for each in records(trace, "exit")] == [None, "No data for ${KEY}."]
    assert world.vetbox("replay", trace).code == 0
    assert world.vetbox("replay", trace, "--require-pass").code == 1


@pytest.mark.parametrize("line", ["ln -s $SECRET", "mkfifo"])
def test_only_a_plain_file_is_read_as_a_reason(world, line):
    gate(world)
    secret = world.outside / "secret.txt"
    result = world.run(f"SECRET={secret}; {line} $VETBOX_GIVE_UP; {writing(GOOD)}")
    assert (result.code, "SECRET" in result.err) == (0, False)
