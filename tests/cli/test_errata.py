"""The outcomes of replay once vetbox has been corrected.

Today's command stands for the earlier vetbox. tests/errata builds the later one."""

import random
from pathlib import Path

import pytest
from gated import OUTPUT, gate, kept_traces, records, writing
from pages import banner, read_page
from support import LATER_VETBOX, ROOT, heading, rule, vetbox, write
from traces import FORGERIES, as_if_older, first_failure, read_trace, write_trace

NAMED = rule("nonempty", "NAMED", scope="items[]", field="name")
PRICED = rule("required", "PRICED", scope="items[]", fields=["price"])
POLICY = heading() + NAMED + PRICED
SOUND, PUT_OFF = {"name": "Kerb", "price": 1}, {"name": "LATER", "price": 1}
UNPRICED, DASHED = {"name": "Kerb"}, {"name": None, "note": "-", "price": 1}
SUPERSEDED = "SUPERSEDED: chain intact; recorded as pass, now fail"
ERRATUM = 'erratum later (revision {}): "LATER" counted as <filled in>; it now counts as empty.'


def record(*items, policy=POLICY, name="d.json", **members):
    document = write(name, {"items": items, **members})
    vetbox("validate", document, "--policy", write("p.toml", policy), "--trace", "t.jsonl")
    return read_trace()


def later(*arguments):
    return vetbox(*arguments, program=LATER_VETBOX)


def replay_old(every, *flags):
    return later("replay", as_if_older(every), *flags)


def assert_diverged(result):
    assert result.code == 1
    assert {line.split()[0] for line in result.out.splitlines()} == {"DIVERGED"}


def close_with(every, verdict):
    """Numbers and counts the findings again, as a careful forger would."""
    findings = [each for each in every if each["type"] == "finding"]
    for seq, each in enumerate(findings):
        each["seq"] = seq
    every[-1]["verdict"] = verdict
    every[-1]["counts"].update(checked=len(findings), failed=sum(not f["ok"] for f in findings))
    return every


def test_an_older_trace_that_meets_no_erratum_is_the_same():
    every = record(SOUND, UNPRICED)
    assert replay_old(every).out.startswith(
        "replay OK: chain intact, verdict 'fail' reproduced deterministically\npolicy "
    )
    found = replay_old(every, "--json").json
    assert (found["ok"], found["messages_verified"], found["errata"]) == (True, True, [])


@pytest.mark.parametrize("program", [vetbox, later])
def test_other_wording_is_allowed_only_in_an_older_trace_and_never_shown(program):
    every = record(SOUND, UNPRICED)
    first_failure(every)["message"] = "FORGED"
    assert_diverged(program("replay", write_trace(every, rebuild_chain=True)))
    old = as_if_older(every)
    result = program("replay", old)
    assert (result.code, result.out.splitlines()[0]) == (
        0,
        "replay of revision 1: chain intact, verdict 'fail' reproduced; messages were not verified",
    )
    found = program("replay", old, "--json").json
    assert (found["ok"], found["messages_verified"]) == (True, False)
    assert "FORGED" not in result.out + program("replay", old, "--format", "html").out


def test_errata_that_leave_the_verdict_are_listed_after_replay_ok():
    every = record(PUT_OFF, UNPRICED)
    revision = every[0]["revision"]
    result = replay_old(every)
    first, second, *_ = result.out.splitlines()
    assert (result.code, second) == (0, ERRATUM.format(revision))
    assert first.startswith("replay OK: chain intact, verdict 'fail' reproduced; errata")
    found = replay_old(every, "--json").json
    assert (found["ok"], found["superseded"], found["messages_verified"]) == (True, False, False)
    assert [each["name"] for each in found["errata"]] == ["later"]
    assert "and is still fail" in replay_old(every, "--format", "html").out


@pytest.mark.parametrize("flags", [[], ["--require-pass"], ["--policy", "p.toml"]])
def test_an_old_false_pass_is_superseded(flags):
    every = record(SOUND, PUT_OFF)
    expected = [SUPERSEDED, ERRATUM.format(every[0]["revision"])]
    result = replay_old(every, *flags)
    assert (result.code, result.out.splitlines()[:2]) == (1, expected)
    found = replay_old(every, "--json", *flags).json
    assert (found["ok"], found["chain_ok"], found["superseded"]) == (False, True, True)
    assert (found["recorded_verdict"], found["verdict"]) == ("pass", "fail")
    assert found["problems"] == [SUPERSEDED]


def test_the_page_of_a_superseded_trace_shows_what_was_recomputed():
    result = replay_old(record(PUT_OFF), "--format", "html")
    assert result.code == 1
    assert banner(read_page(result.out)) == (
        "fail",
        "Verdict: superseded",
        "Superseded: recorded as pass, now fail",
    )
    assert "name is put off" in result.out
    assert "counted as &lt;filled in&gt;" in result.out


def test_a_pass_is_required_both_then_and_now():
    every = record(DASHED)
    result = replay_old(every, "--require-pass")
    assert (result.code, result.out.splitlines()[0]) == (
        1,
        "SUPERSEDED: chain intact; recorded as fail, now pass",
    )
    assert "banner pass" not in replay_old(every, "--format", "html").out


def test_a_superseded_trace_must_still_match_its_pins():
    assert_diverged(replay_old(record(PUT_OFF), "--document", write("other.json", {})))


def test_an_erratum_covers_only_an_earlier_revision():
    record(PUT_OFF)
    assert_diverged(later("replay", "t.jsonl"))
    assert_diverged(replay_old(record({"name": "ANCIENT", "price": 1})))


@pytest.mark.parametrize("items", [[UNPRICED], [{"name": "", "price": 1}], [PUT_OFF, UNPRICED]])
def test_a_forged_pass_gains_nothing_by_claiming_an_old_revision(items):
    """In the last, an erratum is met, but under another rule than the one that was forged."""
    every = record(*items)
    first_failure(every)["ok"] = True
    assert_diverged(replay_old(close_with(every, "pass")))
    every = record(*items)
    every.remove(first_failure(every))
    assert_diverged(replay_old(close_with(every, "pass")))


def test_a_forgery_that_an_erratum_could_explain_is_still_no_pass():
    every = record(PUT_OFF, {"name": "", "price": 1})
    first_failure(every)["ok"] = True
    result = replay_old(close_with(every, "pass"), "--require-pass")
    assert (result.code, result.out.splitlines()[0]) == (1, SUPERSEDED)


@pytest.mark.parametrize("kind", FORGERIES)
def test_an_erratum_excuses_no_tampering_beside_it(kind):
    every = record(PUT_OFF, SOUND, UNPRICED, SOUND)
    every[0]["revision"] = 1
    FORGERIES[kind](every)
    assert_diverged(later("replay", write_trace(every, rebuild_chain=True)))


@pytest.mark.parametrize(
    "forge",
    [
        lambda every: every[-1].update(verdict="fail"),
        lambda every: every[-1]["counts"].update(checked=9),
        lambda every: every[-1]["counts"].update(waived=1),
        lambda every: every[-1].update(approved=True),
        lambda every: every[3].update(approved=True),
        lambda every: every[3].update(seq=7),
        lambda every: every[3].update(severity="grave"),
        lambda every: every[3].update(status="waived"),
        lambda every: every.insert(4, {**every[-1], "seq": 0}),
    ],
)
def test_what_an_erratum_reaches_must_still_be_a_trace_that_agrees_with_itself(forge):
    every = record(PUT_OFF)
    forge(every)
    assert_diverged(replay_old(every))


def test_an_auditor_s_erratum_may_add_and_drop_findings():
    policy = heading("safety_audit") + NAMED
    every = record(SOUND, policy=policy, findings=[], signed=False)
    assert "AUD-SAF-000" in {each.get("rule_id") for each in every}
    result = replay_old(every, "--require-pass")
    assert (result.code, result.out.splitlines()[1].split()[1]) == (0, "unsigned")
    every[3].update(path="$.other")
    assert_diverged(replay_old(every))


def test_an_erratum_of_a_reader_or_of_loading_reaches_every_finding():
    write("parent.toml", POLICY)
    retired = '# retired\n[policy]\nname = "p"\nextends = "parent.toml"\n'
    for name, given in ("concealed", {"concealed": 1}), ("retired", {"policy": retired}):
        first, second, *_ = replay_old(record(SOUND, **given)).out.splitlines()
        assert first == "SUPERSEDED: chain intact; recorded as pass, now error"
        assert second.split()[1] == name


def test_a_waiver_that_an_erratum_puts_to_use_is_covered():
    waiver = '[[waiver]]\nrule = "NAMED"\nreason = "r"\nowner = "o"\nexpires = 2030-01-01\n'
    every = record(PUT_OFF, policy=heading() + "as_of = 2027-01-01\n" + NAMED + waiver)
    assert every[-2]["status"] == "waiver_unused"
    assert replay_old(every, "--require-pass").out.startswith("replay OK")


@pytest.mark.parametrize(("rule_id", "severity"), [("ANY", "info"), ("WAIVER", "warn")])
def test_an_invented_finding_cannot_pose_as_a_note_on_a_waiver(rule_id, severity):
    every = record(PUT_OFF)
    posing = {"rule_id": rule_id, "severity": severity, "ok": False, "status": "waiver_unused"}
    every.insert(-1, every[-2] | posing | {"seq": 2})
    every[-1]["counts"].update(checked=3, warned=int(severity == "warn"))
    assert "no erratum covers that" in replay_old(every).out


@pytest.mark.parametrize("seed", range(12))
def test_honest_traces_never_diverge_and_end_as_the_two_commands_say(seed):
    rng = random.Random(seed)
    kinds = [SOUND] * 4 + [PUT_OFF, UNPRICED, DASHED]
    lines = [{"items": rng.choices(kinds, k=rng.randint(1, 2))} for _ in range(rng.randint(1, 3))]
    text = "".join(
        Path(write("d.json", each)).read_text().replace("\n", "") + "\n" for each in lines
    )
    given = "validate", write("d.jsonl", text), "--policy", write("p.toml", POLICY), "--json"
    then, now = vetbox(*given, "--trace", "t.jsonl").json, later(*given).json
    found = replay_old(read_trace(), "--json").json
    assert (found["recorded_verdict"], found["verdict"]) == (then["verdict"], now["verdict"])
    assert found["ok"] == (not found["superseded"]) == (then["verdict"] == now["verdict"])
    assert bool(found["errata"]) == (then["findings"] != now["findings"])


def test_a_run_is_followed_as_it_went_and_superseded_by_its_last_attempt(world):
    def replay_run(first, second):
        world.works(f'[ "$VETBOX_ATTEMPT" = 1 ] && {writing(first)} || {writing(second)}')
        [trace] = kept_traces(world)
        every = records(trace)
        trace.unlink()
        return replay_old(every, "--require-pass", "--document", world.project / OUTPUT["release"])

    gate(world, attempts=2)
    world.write("project/policy.toml", heading() + rule("nonempty", field="name"))
    released = replay_run('{"name": ""}', '{"name": "LATER"}')
    assert (released.code, released.out.splitlines()[0]) == (1, SUPERSEDED)
    assert "output backend/out.json: fail, released to approved/out.json" in released.out
    repaired = replay_run('{"name": null, "note": "-"}', '{"name": "Kerb"}')
    assert (repaired.code, repaired.out.splitlines()[1].split()[1]) == (0, "dash")


def test_the_later_command_replays_the_released_traces_as_they_were():
    for path in ROOT.glob("tests/traces/revision-1/*.jsonl"):
        assert later("replay", path).out.startswith("replay OK"), path


@pytest.mark.parametrize(
    ("name", "text", "borrowed"),
    [
        ("d.yaml", "a: b: c", "mapping values are not allowed"),
        ("d.yaml", "a: [1,\n", "while parsing"),
        ("d.md", "```yaml\na: b: c\n```\n", "mapping values are not allowed"),
        ("d.xml", "<Project><a></Project>", "mismatched tag"),
    ],
)
def test_a_library_s_wording_reaches_the_user_but_not_the_trace(name, text, borrowed):
    given = write(name, text), "--policy", "builtin:schedule", "--trace", "t.jsonl"
    assert borrowed in vetbox("validate", *given).err
    assert borrowed not in Path("t.jsonl").read_text()
    assert read_trace()[-2]["message"].endswith("syntax error")
    assert vetbox("replay", "t.jsonl").out.startswith("replay OK")


@pytest.mark.parametrize(
    "broken",
    [
        rule("regex", field="a", pattern="(a"),
        rule("expr", expr="'a'.matches('(a')"),
        rule("expr", expr="'a'.matches(self.pattern)"),
        rule("schema", schema={"pattern": "(a"}),
    ],
)
def test_the_same_holds_for_a_bad_pattern(broken):
    every = record(policy=heading() + broken, pattern="(a")
    assert every[-2]["message"].endswith("bad pattern /(a/: syntax error")
    assert vetbox("replay", "t.jsonl").out.startswith("replay OK")
