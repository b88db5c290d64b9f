"""Replay, its pins, and every kind of tampering."""

import random
import shutil
from pathlib import Path

import pytest
from support import EXAMPLES, ROOT, vetbox, write
from traces import FORGERIES, first_failure, read_trace, sha256, write_trace

GOOD, BAD = EXAMPLES / "schedule_good.json", EXAMPLES / "schedule_bad.json"


def record(document=BAD, policy="builtin:schedule"):
    vetbox("validate", document, "--policy", policy, "--trace", "t.jsonl")
    return read_trace()


def edit_input(index, old, new, fix_digest):
    def edit(records):
        assert old in records[index]["text"]
        records[index]["text"] = records[index]["text"].replace(old, new)
        if fix_digest:
            records[index]["sha256"] = sha256(records[index]["text"])

    return edit


def lower_revision_and_change_message(records):
    records[0]["revision"] = 0
    first_failure(records)["message"] = "FORGED"


ALL_FORGERIES = FORGERIES | {
    "message": lambda records: first_failure(records).update(message="FORGED"),
    "document": edit_input(2, "Alder", "Birch", fix_digest=False),
    "document and digest": edit_input(2, '["T9"]', "[]", fix_digest=True),
    "policy": edit_input(1, "Copy this", "Keep this", fix_digest=False),
    "policy and digest": edit_input(1, '"fail"', '"info"', fix_digest=True),
    "digest": lambda records: records[2].update(sha256="0" * 64),
    "role": lambda records: records[2].update(role="policy"),
    "swapped inputs": lambda records: records.insert(1, records.pop(2)),
    "option": lambda records: records[0]["options"].update(input_format="toml"),
    "lowered revision": lambda records: records[0].update(revision=0),
    "lowered revision and message": lower_revision_and_change_message,
    "lowered format": lambda records: records[0].update(format=0),
    "no format": lambda records: records[0].pop("format"),
    "no revision": lambda records: records[0].pop("revision"),
}


def test_rebuilding_an_untouched_chain_changes_nothing():
    assert (
        Path(write_trace(record(), rebuild_chain=True)).read_bytes() == Path("t.jsonl").read_bytes()
    )
    result = vetbox("replay", "forged.jsonl")
    assert result.code == 0
    assert result.out.startswith(
        "replay OK: chain intact, verdict 'fail' reproduced deterministically\n"
    )


@pytest.mark.parametrize("rebuild_chain", [False, True])
@pytest.mark.parametrize("kind", ALL_FORGERIES)
def test_tampering_is_caught(kind, rebuild_chain):
    records = record()
    ALL_FORGERIES[kind](records)
    forged = write_trace(records, rebuild_chain)
    result = vetbox("replay", forged)
    assert result.code == 1
    assert {line.split()[0] for line in result.out.splitlines()} == {"DIVERGED"}
    assert "FORGED" not in result.out
    summary = vetbox("replay", forged, "--json").json
    assert (summary["ok"], summary["match_ok"]) == (False, False)
    assert summary["chain_ok"] == (rebuild_chain or kind == "dropped verdict")


@pytest.mark.parametrize("kind", ["dropped finding", "added finding", "outcome", "dropped verdict"])
def test_one_fault_is_one_line(kind):
    records = record()
    FORGERIES[kind](records)
    assert len(vetbox("replay", write_trace(records, True)).out.splitlines()) == 1


def test_a_cut_anywhere_is_a_divergence():
    record()
    whole = Path("t.jsonl").read_bytes()
    line_ends = [at + 1 for at, byte in enumerate(whole[:-1]) if byte == ord("\n")]
    for length in [5, 40, *range(100, len(whole), 397), *line_ends, len(whole) - 1]:
        assert vetbox("replay", "-", stdin=whole[:length]).code == 1, length


@pytest.mark.repetitive
def test_no_changed_byte_goes_unnoticed():
    record()
    whole = Path("t.jsonl").read_bytes()
    rng = random.Random(1)
    for at in [*range(0, 200, 3), *rng.sample(range(len(whole)), 200)]:
        damaged = whole[:at] + bytes([whole[at] ^ 1 << rng.randrange(8)]) + whole[at + 1 :]
        assert vetbox("replay", "-", stdin=damaged).code != 0, at


def test_changed_line_ends_are_named():
    record()
    result = vetbox("replay", "-", stdin=Path("t.jsonl").read_bytes().replace(b"\n", b"\r\n"))
    assert (result.code, result.out.count("\n"), "CRLF" in result.out) == (1, 1, True)


@pytest.mark.parametrize(
    "contents", ["", "\n", "hello\n", '{"a": 1}\n', '{"doc": 1}\n', GOOD.read_text()], ids=len
)
def test_a_file_that_is_no_trace_is_an_error(contents):
    assert vetbox("replay", write("x.jsonl", contents)).code == 2
    assert vetbox("replay", "x.jsonl", "--json").json["ok"] is False


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"format": 2}, "format 2"),
        ({"revision": 99}, "upgrade vetbox"),
        ({"plugins": [{"name": "crane"}]}, "--plugins crane"),
    ],
)
def test_a_trace_that_needs_more_is_an_error(change, expected):
    records = record()
    records[0].update(change)
    result = vetbox("replay", write_trace(records, True))
    assert (result.code, expected in result.err) == (2, True)


def test_another_version_of_the_same_revision_replays():
    records = record()
    records[0]["vetbox_version"] = "0.2.9"
    assert vetbox("replay", write_trace(records, True)).out.startswith("replay OK")


def test_the_second_line_says_what_vouched_for_the_inputs():
    last_hash = record(GOOD)[-1]["hash"]

    def second_line(*pins):
        result = vetbox("replay", "t.jsonl", *pins)
        assert result.code == 0
        return result.out.splitlines()[1]

    assert sha256(GOOD.read_text()) in second_line()
    assert second_line().count("nothing vouched") == 2
    assert second_line("--policy", ROOT / "policies/schedule.toml").count("nothing vouched") == 1
    assert second_line("--document", GOOD, "--require-pass").endswith("(pinned by --document)")
    assert second_line("--expect", last_hash.upper()).count("pinned by --expect") == 2


def test_pins_catch_a_run_on_swapped_inputs():
    honest_hash = record()[-1]["hash"]
    lax = (ROOT / "policies/schedule.toml").read_text().replace("120", "999")
    record(GOOD, write("schedule.toml", lax))
    assert vetbox("replay", "t.jsonl").code == 0
    for pin in (
        ["--policy", "builtin:schedule"],
        ["--document", BAD],
        ["--expect", honest_hash],
        ["--expect", ""],
    ):
        result = vetbox("replay", "t.jsonl", *pin)
        assert (result.code, result.out[:8]) == (1, "DIVERGED")
    assert vetbox("replay", "t.jsonl", "--policy", "absent.toml").code == 2


def test_require_pass():
    record()
    assert "the verdict is 'fail'" in vetbox("replay", "t.jsonl", "--require-pass").out


def test_a_pinned_document_must_have_been_read_in_its_own_format():
    record(write("draft.toml", BAD.read_bytes()))
    assert vetbox("replay", "t.jsonl", "--document", BAD).code == 1


def test_a_name_cannot_pose_as_a_pin():
    record(write("a (pinned by --document).json", GOOD.read_bytes()))
    assert "pinned by" not in vetbox("replay", "t.jsonl").out


@pytest.mark.parametrize("name", ["draft.json", "draft.txt"])
def test_a_document_that_was_read_in_a_given_format_is_pinned_with_the_same_flag(name):
    write(name, f"Here it is:\n```json\n{GOOD.read_text()}\n```\n")
    shutil.copy(name, "last.txt")
    given = "--policy", "builtin:schedule", "--baseline", "last.txt", "--input-format", "reply"
    assert vetbox("validate", name, *given, "--trace", "t.jsonl").code == 0
    result = vetbox("replay", "t.jsonl", "--document", name, *given, "--require-pass")
    assert (result.code, "(pinned by --document)" in result.out) == (0, True)
    for pins in ["--document", name], []:
        result = vetbox("replay", "t.jsonl", *pins, "--input-format", "yaml")
        assert (result.code, result.out) == (
            1,
            "DIVERGED the document in the trace was read as reply, not yaml\n",
        )
    assert "did you mean 'reply'" in vetbox("replay", "t.jsonl", "--input-format", "replay").err


def test_a_pin_that_lacks_the_format_says_which_flag_to_give():
    vetbox(
        "validate", GOOD, "--policy", "builtin:schedule", "--input-format=yaml", "--trace=t.jsonl"
    )
    result = vetbox("replay", "t.jsonl", "--document", GOOD)
    assert (result.code, result.out.endswith("give --input-format yaml\n")) == (1, True)
