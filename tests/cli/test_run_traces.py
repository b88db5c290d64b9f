"""What replay accepts of a run's trace, and who signed it."""

import hashlib
import os

import pytest
from gated import BAD, GOOD, gate, kept_traces, records, writing
from support import vetbox, write
from traces import write_trace

REPAIR = f'touch ../x; [ "$VETBOX_ATTEMPT" = 1 ] && {writing(BAD)} || {writing(GOOD)}'


def find(every, kind, index=0):
    return [each for each in every if each["type"] == kind][index]


def cut_second_attempt(every):
    start, end = (every.index(find(every, *where)) for where in (("command", 1), ("release",)))
    del every[start:end]


FORGERIES = {
    "release of the rejected draft": lambda every: find(every, "release").update(
        sha256=hashlib.sha256(BAD.encode()).hexdigest()
    ),
    "release elsewhere": lambda every: find(every, "release").update(release="other.json"),
    "release of another file": lambda every: find(every, "release").update(file="other.json"),
    "second release": lambda every: every.insert(-1, find(every, "release")),
    "no release": lambda every: every.remove(find(every, "release")),
    "release after a failure": cut_second_attempt,
    "no exit": lambda every: every.remove(find(every, "exit", 1)),
    "no plan": lambda every: every.remove(find(every, "plan")),
    "more attempts than allowed": lambda every: find(every, "plan").update(attempts=1),
    "unjudged output": lambda every: find(every, "plan")["outputs"].append({"file": "more.json"}),
    "finding": lambda every: find(every, "finding").update(ok=True),
    "verdict": lambda every: every[-1].update(verdict="fail"),
    "stranger": lambda every: every.insert(-1, {"type": "note"}),
}


def test_a_forgery_is_caught_even_with_a_new_chain(world):
    gate(world, attempts=2)
    world.works(REPAIR)
    [trace] = kept_traces(world)
    assert vetbox("replay", write_trace(records(trace), rebuild_chain=True)).code == 0
    codes = {}
    for name, forge in FORGERIES.items():
        every = records(trace)
        forge(every)
        codes[name] = vetbox("replay", write_trace(every, rebuild_chain=True)).code
    assert codes == dict.fromkeys(FORGERIES, 1)
    every = records(trace)
    every.remove(find(every, "denial"))
    assert vetbox("replay", write_trace(every, rebuild_chain=False)).code == 1


def make_key(world, name):
    world.host(f"ssh-keygen -q -t ed25519 -N '' -f ~/{name}")
    public = (world.home / f"{name}.pub").read_text()
    return world.home / name, world.write(f"outside/{name}.signers", f"{name}@example.org {public}")


def test_a_signed_run(world):
    gate(world, read_access=["~"])
    (key, signers), (_, strangers) = make_key(world, "gate"), make_key(world, "other")
    world.works(f"! cat {key} && {writing(GOOD)}", "--sign", key, "--trace", "copy.jsonl")
    for trace in (*kept_traces(world), "copy.jsonl"):
        result = world.vetbox("replay", trace, "--signers", signers)
        assert (result.code, "gate@example.org" in result.out) == (0, True)
        assert world.vetbox("replay", trace, "--signers", strangers).code == 1
    world.host(
        f"ssh-keygen -Y verify -f {signers} -I gate@example.org -n vetbox-trace"
        " -s copy.jsonl.sig < copy.jsonl"
    )


def test_only_a_signature_protects_what_cannot_be_recomputed(world):
    gate(world, attempts=2)
    key, signers = make_key(world, "gate")
    world.works(REPAIR, "--sign", key)
    [trace] = kept_traces(world)
    forged = write_trace(
        [each for each in records(trace) if each["type"] != "denial"], rebuild_chain=True
    )
    assert vetbox("replay", forged).code == 0
    assert vetbox("replay", forged, "--signers", signers).code == 1
    write(forged + ".sig", trace.with_suffix(".jsonl.sig").read_bytes())
    assert vetbox("replay", forged, "--signers", signers).code == 1


def test_a_signed_validation_and_its_stale_signature(world):
    gate(world)
    key, signers = make_key(world, "gate")
    validate = "validate", "approved/out.json", "--policy", "policy.toml", "--trace", "t.jsonl"
    assert world.vetbox(*validate, "--sign", key).code == 0
    replayed = world.vetbox("replay", "t.jsonl", "--signers", signers, "--json")
    assert (replayed.code, replayed.json["signer"]) == (0, "gate@example.org")
    assert world.vetbox(*validate).code == 0
    assert not (world.project / "t.jsonl.sig").exists()


@pytest.mark.parametrize(
    ("lines", "signer"),
    [
        (['git namespaces="git" KEY', "gate KEY"], "gate"),
        (['old valid-before="20200101" KEY', "# renewed", "", "gate KEY"], "gate"),
        (['new valid-after="29990101" KEY', 'a,b namespaces="git" KEY', "gate,c KEY"], "gate"),
        (['gate namespaces="git" KEY', 'gate namespaces="vetbox-trace" KEY'], "gate"),
        (
            ['git namespaces="git" KEY', "ada@example.org OTHER", "*@example.org KEY"],
            "*@example.org",
        ),
        (['git namespaces="git" KEY', 'old valid-before="20200101" KEY', "gate OTHER"], None),
        (['git namespaces="git" KEY', "# gate KEY"], None),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_key_may_stand_on_several_lines(world, lines, signer, line_end):
    gate(world)
    text = line_end.join(lines)
    for name in ("OTHER", "KEY"):
        key, _ = make_key(world, name)
        text = text.replace(f" {name}", " " + key.with_suffix(".pub").read_text().strip())
    validate = "validate", "approved/out.json", "--policy", "policy.toml", "--trace", "t.jsonl"
    assert world.vetbox(*validate, "--sign", key).code == 0
    signers = world.write("outside/signers", text)
    replayed = world.vetbox("replay", "t.jsonl", "--signers", signers, "--json")
    assert (replayed.code, replayed.json.get("signer")) == (0 if signer else 1, signer)


@pytest.mark.parametrize("text", [None, "no key"])
def test_a_key_that_cannot_sign_stops_the_run_before_it_starts(world, text):
    gate(world)
    if text:
        world.write("home/key", text, 0o600)
    result = world.run("echo ran", "--sign", world.home / "key")
    assert (result.code, result.out, "key" in result.err) == (125, "", True)


def test_the_signer_is_never_taken_from_a_territory(world):
    gate(world)
    key, _ = make_key(world, "gate")
    world.write("project/backend/ssh-keygen", f"#!/bin/sh\ntouch {world.outside}/ran\n", 0o755)
    path = f"{world.backend}{os.pathsep}{world.environment['PATH']}"
    world.works(writing(GOOD), "--sign", key, env={"PATH": path})
    assert not (world.outside / "ran").exists()
