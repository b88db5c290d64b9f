"""The packs on their examples. Each pack's own [[test]] tables make every rule fail."""

import pytest
from gated import gate, writing
from sheets import extending, verdict_on
from support import EXAMPLES, check, heading, rule, validate, write

AS_OF = ["--as-of", "2027-03-15"]


@pytest.mark.parametrize(
    ("example", "pack", "faults"),
    [
        ("schedule_{}.xer", "schedule", {"AUD-SCH-002": "A1050"}),
        ("budget_{}.csv", "budget", {"BUD-003": "D18", "BUD-007": "D16", "AUD-BUD-001": "D9"}),
        ("safety_{}.csv", "safety_audit", {"AUD-SAF-001": "E5"}),
        ("estimate_{}.csv", "estimate", {"EST-002": "F5", "EST-006": "F12", "EST-007": "F11"}),
        ("pay_application_{}.csv", "pay_application", {"PAY-002": "G17", "PAY-009": "C10"}),
        (
            "earned_value_{}.csv",
            "earned_value",
            {"EVM-007": "I3", "EVM-009": "L3", "EVM-010": "M3", "EVM-2-007": "L5"},
        ),
        (
            "corrective_actions_{}.csv",
            "corrective_actions",
            {"CAR-004": "E4", "CAR-006": "I3", "CAR-011": "N2", "CAR-012": "G3"},
        ),
        ("osha_300a_{}.csv", "osha_300a", {"OSH-003": "J2", "OSH-004": "H3", "OSH-007": "P3"}),
    ],
)
def test_each_pack_on_its_examples(example, pack, faults):
    good, bad = (EXAMPLES / example.format(kind) for kind in ["good", "bad"])
    assert verdict_on(good, f"builtin:{pack}", *AS_OF) == (0, [])
    assert verdict_on(bad, f"builtin:{pack}", *AS_OF) == (1, list(faults.items()))


def test_an_estimate_can_be_held_to_the_cent():
    write("e.csv", "Item,Qty,Rate,Amount\nDiodes,150,0.09,13.95\nTotal,,,13.95\n")
    assert verdict_on("e.csv", "builtin:estimate") == (0, [("EST-003", "D2")])
    strict = extending("estimate", "[vars]\nrates_are_rounded = false")
    assert verdict_on("e.csv", strict)[0] == 1


def test_the_example_for_agents_takes_no_excuse():
    text = (EXAMPLES / "schedule_bad.xer").read_text().replace("TT_Task", "TT_LOE")
    assert verdict_on(write("plan.xer", text), "builtin:schedule")[0] == 0
    assert verdict_on("plan.xer", EXAMPLES / "schedule_for_agents.toml")[0] == 1


def test_a_gated_run_releases_only_a_sheet_that_passes(world):
    output = {
        "file": "backend/out.csv",
        "policy": "builtin:estimate",
        "release": "approved/out.csv",
    }
    gate(world, outputs=[output])
    for kind in ["bad", "good"]:
        text = (EXAMPLES / f"estimate_{kind}.csv").read_text()
        world.run(writing(text, "out.csv"))
        assert (world.project / "approved/out.csv").exists() == (kind == "good")


@pytest.mark.parametrize(
    ("a", "b", "code", "message"),
    [
        (19, 20, 0, "the index is 19 / 20 = 0.95, and must be from 0.95 to 2"),
        (9499, 10000, 1, "the index is 9499 / 10000 = 0.95, and must be from 0.95 to 2"),
        (5, 2, 1, "the index is 5 / 2 = 2.5, and must be from 0.95 to 2"),
        (0, 0, 1, "the index has no value, since it would be 0 / 0"),
        (-1, -1, 1, "the index has no value, since it would be -1 / -1"),
    ],
)
def test_a_ratio_is_compared_exactly(a, b, code, message):
    result = check(
        "ratio", {"a": a, "b": b}, of="self.a", to="self.b", min=0.95, max=2, saying="the index"
    )
    assert (result.code, result.findings[0]["message"]) == (code, message)


def test_a_ratio_needs_numbers_and_a_bound():
    assert "not a number" in check("ratio", {"a": "1"}, of="self.a", to="1", min=0).err
    assert "no bound" in check("ratio", {}, of="1", to="1").err


def test_what_a_rule_needs_can_be_said_in_words():
    policy = (
        heading() + rule("required", fields=[]) + 'needs = "false"\nneeds_message = "a baseline"\n'
    )
    assert "not assessed: it needs a baseline" in validate({}, policy).out


def test_expressions_know_the_format():
    policy = heading() + rule("expr", expr="format == 'yaml'")
    assert validate({}, policy).code == 1
    assert validate({}, policy, "--input-format", "yaml").code == 0
