"""The same results as vetbox 0.1.0 on seeded inputs, and replay of the traces that it writes."""

import json
import os
import random
from pathlib import Path

import pytest
from support import ALWAYS_OK, EXAMPLES, PEER, ROOT, heading, rule, vetbox, write
from traces import FORGERIES, first_failure, read_trace, sha256, spell, write_trace

# The generator keeps clear of the known differences, which test_differences.py covers.
# Its fractions are halves and quarters, on which binary floating point is exact.
NUMBERS = [0, 1, 2, 3, 10, 50, 100, -1, -20, 0.5, 2.25, 60.75]
DATES = [
    "2026-01-01",
    "2026-01-05",
    "20260301",
    "2026-03-01T12:00",
    "2026-W30-2",
    "2026-12-31 23:59",
]
WORDS = ["A", "B", "C", "D", "é", "T-1", "a b"]
FIELDS = ["id", "n", "m", "start", "end", "word", "list", "sub.n", "any", "absent"]


def some(rng, members, keep=0.85):
    return {key: value for key, value in members.items() if rng.random() < keep}


def node(rng, name):
    members = {
        "n": rng.choice(NUMBERS),
        "m": rng.choice(NUMBERS),
        "start": rng.choice(DATES),
        "end": rng.choice(DATES),
        "word": rng.choice([*WORDS, ""]),
        "list": rng.choice([[], [2], {}]),
        "sub": {"n": rng.choice(NUMBERS)},
        "any": rng.choice([7, "A", [], {"k": 2}]),
        "depends_on": rng.choice([None, [], *(rng.sample(WORDS, count) for count in (1, 1, 2))]),
        "amount": rng.choice([*NUMBERS, None]),
        "severity": rng.choice(["critical", "high", "low", None]),
        "corrective_action": rng.choice(["", "Fence it", None]),
        "resolution_note": rng.choice(["", "Fenced", None]),
    }
    always = {
        "id": name,
        "key": rng.choice([2, 3, "2", "x"]),
        "status": rng.choice(["open", "in_progress", "resolved", "closed"]),
    }
    return always | some(rng, members)


def document(rng):
    def nodes():
        return [node(rng, name) for name in rng.sample(WORDS, rng.randint(0, 5))]

    totals = some(rng, {"total": rng.choice(NUMBERS), "contingency_pct": rng.choice(NUMBERS)})
    groups = [some(rng, {"tasks": nodes(), "total": rng.choice(NUMBERS)}) for _ in range(2)]
    return (
        node(rng, "root")
        | totals
        | {"tasks": nodes(), "items": nodes(), "findings": nodes(), "groups": groups}
    )


def random_rule(rng, rule_id):
    def field(*usual):
        return rng.choice(usual if rng.random() < 0.8 else FIELDS)

    items = rng.choice(["tasks", "tasks", "items", "absent", "n"])
    checks = {
        "required": {"fields": rng.sample(FIELDS, rng.randint(0, 2))},
        "nonempty": {"field": rng.choice(FIELDS)},
        "range": {"field": field("n", "sub.n")}
        | rng.choice([{"min": 1}, {"max": 2.25}, {"min": 0, "max": 10}]),
        "enum": {"field": rng.choice(FIELDS), "allowed": rng.sample([*WORDS, *NUMBERS, [2]], 9)},
        "regex": {
            "field": field("id", "word", "n"),
            "pattern": rng.choice([r"\w", "[A-C]", r"T-\d+|.{,1}"]),
        },
        "date_order": {"earlier": field("start"), "later": "end"}
        | some(rng, {"strict": True}, 0.4),
        "sum_equals": {"items": items, "field": field("n"), "total": "total"}
        | some(rng, {"tolerance": 50}, 0.6),
        "max_delta_pct": {
            "field": field("n"),
            "baseline": "m",
            "max_pct": rng.choice([0, 50, 100]),
        },
        "unique": {"items": items, "field": rng.choice(["id", "key", "status"])},
        "acyclic": {"items": items},
    }
    name = rng.choice(list(checks))
    on_lists = ["", "", "groups[]"]
    on_nodes = ["", "tasks[]", "items[]", "groups[].tasks[]", "sub", "absent[]"]
    scope = {"scope": rng.choice(on_lists if "items" in checks[name] else on_nodes)}
    options = scope | some(rng, {"allow_empty": True}, 0.3)
    return rule(name, rule_id, rng.choice(["fail", "warn", "info"]), **checks[name], **options)


def random_policy(rng):
    domain, settings = rng.choice(
        [
            ("schedule", {"max_task_days": 59}),
            ("budget", {"contingency_warn_pct": 2.25, "max_single_item_share": 0.5}),
            ("safety_audit", {"block_open_severities": ["low"]}),
            ("other", {}),
        ]
    )
    head = heading(domain, rng.choice(["no_fail", "strict"]), some(rng, settings, 0.5))
    return head + "".join(random_rule(rng, f"R{number}") for number in range(rng.randint(1, 5)))


def essentials(report):
    keys = ("rule_id", "severity", "ok", "path")
    heads = [report[key] for key in ("policy", "domain", "gate", "verdict", "counts")]
    return heads, [[finding[key] for key in keys] for finding in report["findings"]]


@pytest.mark.repetitive
def test_seeded_inputs_give_the_same_results_and_old_traces_replay():
    rng = random.Random(1)
    folders = [f"case{number}" for number in range(400)]
    for folder in folders:
        os.mkdir(folder)
        write(f"{folder}/d.json", document(rng))
        write(f"{folder}/p.toml", random_policy(rng))
    theirs = vetbox(Path(__file__).with_name("peer_driver.py"), *folders, program=PEER / "python")
    assert theirs.code == 0, theirs.err

    for folder, (code, report) in zip(folders, theirs.reports, strict=True):
        ours = vetbox("validate", "d.json", "--policy", "p.toml", "--json", cwd=folder)
        assert ours.code == code, folder
        if report:
            assert essentials(ours.json) == essentials(report), folder
            pins = ["--policy", "p.toml", "--document", "d.json"]
            assert vetbox("replay", "old.jsonl", *pins, cwd=folder).code == 0, folder
    codes = [code for code, _ in theirs.reports]
    assert min(codes.count(code) for code in (0, 1, 2)) >= 10


BAD, POLICY = EXAMPLES / "schedule_bad.json", ROOT / "policies/editions/schedule@1.toml"


def old_trace(document, policy, path="t.jsonl"):
    vetbox("validate", document, "--policy", policy, "--trace", path, program=PEER / "vetbox")
    return Path(path)


@pytest.fixture(scope="module")
def old(tmp_path_factory):
    return old_trace(BAD, POLICY, tmp_path_factory.mktemp("old") / "t.jsonl")


def edit_document(records):
    records[0]["doc"]["project"] = "Other"


def repair_document_and_digest(records):
    records[0]["doc"]["tasks"][2]["depends_on"] = []
    records[0]["doc_sha"] = sha256(spell(records[0]["doc"], is_legacy=True))


OLD_FORGERIES = FORGERIES | {
    "document": edit_document,
    "document and digest": repair_document_and_digest,
}


@pytest.mark.parametrize("rebuild_chain", [False, True])
@pytest.mark.parametrize("kind", OLD_FORGERIES)
def test_tampering_with_an_old_trace_is_caught(old, kind, rebuild_chain):
    records = read_trace(old)
    OLD_FORGERIES[kind](records)
    assert vetbox("replay", write_trace(records, rebuild_chain, is_legacy=True)).code == 1


def test_old_messages_are_neither_vouched_for_nor_shown(old):
    records = read_trace(old)
    first_failure(records)["message"] = "FORGED"
    assert vetbox("replay", write_trace(records, False, is_legacy=True)).code == 1
    result = vetbox("replay", write_trace(records, True, is_legacy=True))
    assert result.code == 0
    assert "messages were not verified" in result.out
    assert "FORGED" not in result.out
    assert "replay OK" not in result.out
    assert vetbox("replay", "forged.jsonl", "--json").json["messages_verified"] is False


def test_an_old_trace_with_its_end_cut_off_diverges(old):
    whole = old.read_bytes()
    for length in (30, whole.index(b"\n") + 1, len(whole) - 20):
        assert vetbox("replay", "-", stdin=whole[:length]).code == 1


def test_pins_on_an_old_trace_compare_by_value(old):
    respaced = write("d.json", json.loads(BAD.read_text()))
    assert vetbox("replay", old, "--document", respaced, "--policy", "builtin:schedule").code == 0
    assert vetbox("replay", old, "--document", EXAMPLES / "schedule_good.json").code == 1
    assert vetbox("replay", old, "--policy", "builtin:budget").code == 1


def test_an_old_trace_with_awkward_values_replays():
    awkward = r'{"hash": "x", "é\u0001\u007f\u2028": [1e30, 1.50, -0.0, "\ud83d\ude00/\b"]}'
    path = old_trace(write("d.json", awkward), write("p.toml", heading() + ALWAYS_OK))
    assert vetbox("replay", path, "--document", "d.json").code == 0


@pytest.mark.parametrize(
    "policy", [rule("nonempty", field="a"), rule("required", fields=[], typo=1)]
)
def test_an_old_pass_that_is_no_longer_one_diverges_with_a_note(policy):
    result = vetbox(
        "replay", old_trace(write("d.json", {"a": None}), write("p.toml", heading() + policy))
    )
    assert result.code == 1
    assert "the rules have changed since" in result.out
