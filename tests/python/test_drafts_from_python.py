"""Briefs, references, filling in, and the kinds of value that a framework hands over."""

import json
import warnings
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from enum import Enum, IntEnum
from pathlib import Path

import pydantic
import pytest
import support
import vetbox
from support import EXAMPLES, heading, rule, write

DRAFT = json.loads((EXAMPLES / "schedule_draft_good.json").read_text())


def policy_of(expression, more=""):
    return write("p.toml", heading() + more + rule("expr", expr=expression))


def test_the_brief_and_the_schemas_are_the_command_s():
    policy = vetbox.load_policy("builtin:estimate_draft")
    command = "brief", "builtin:estimate_draft", "--format"
    assert policy.brief() == support.vetbox(*command, "text").out
    assert policy.json_schema() == support.vetbox(*command, "schema").json
    assert policy.json_schema(strict=True) == support.vetbox(*command, "strict-schema").json


def test_a_policy_that_names_no_key_has_no_strict_schema():
    with pytest.raises(vetbox.PolicyError, match="names a key"):
        vetbox.load_policy(policy_of("true")).json_schema(strict=True)


def test_a_draft_is_filled_in():
    tasks = [each | {"start": None, "end": None} for each in DRAFT["tasks"]]
    assert vetbox.fill(DRAFT | {"tasks": tasks}) == DRAFT
    assert vetbox.fill(Path(write("d.json", DRAFT | {"tasks": tasks}))) == DRAFT
    tasks[0]["depends_on"] = ["H"]
    with pytest.raises(vetbox.EngineError, match="cycle: A -> H"):
        vetbox.fill(DRAFT | {"tasks": tasks})


def test_a_reference_is_a_value_or_a_path_and_can_be_pinned():
    policy = policy_of("self.n <= refs.limits.most", "[refs.limits]\n")
    limits = Path(write("limits.yaml", "most: 5"))
    for given in limits, {"most": 5}:
        refs = {"limits": given}
        assert vetbox.run({"n": 5}, policy, refs=refs).passed
        assert not vetbox.run_text('{"n": 6}', policy, refs=refs).passed
        assert vetbox.probe({"n": 5}, policy, refs=refs).caught > 0
    vetbox.run_file(write("d.json", {"n": 5}), policy, refs={"limits": limits}).write_trace("t")
    assert vetbox.replay("t", refs={"limits": limits}).ok
    assert not vetbox.replay("t", refs={"limits": "d.json"}).ok
    with pytest.raises(vetbox.EngineError, match="needs the reference 'limits'"):
        vetbox.run({"n": 5}, policy, refs={"limits": None})
    with pytest.raises(ValueError, match="limit of 16"):
        vetbox.run({}, policy, refs={f"r{n}": {} for n in range(17)})


class Unit(Enum):
    METRE = "m"


class Level(IntEnum):
    HIGH = 3


@dataclass(slots=True)
class Line:
    unit: Unit
    rate: Decimal
    level: Level = Level.HIGH


class Bill(pydantic.BaseModel):
    day: date = pydantic.Field(serialization_alias="date")
    lines: tuple[Line, ...]
    totals: dict[str, Decimal]


LINE = Line(Unit.METRE, Decimal("0.10000000000000000001"))
BILL = Bill(day=date(2027, 3, 1), lines=[LINE], totals={"net": Decimal("12.50")})
IS_THE_LINE = "{0} == {{'unit': 'm', 'rate': 0.10000000000000000001, 'level': 3}}"


@pytest.mark.parametrize(
    ("value", "expression"),
    [
        (LINE, IS_THE_LINE.format("self")),
        ({"all": [LINE]}, IS_THE_LINE.format("self.all[0]")),
        (BILL, IS_THE_LINE.format("self.lines[0]")),
        ([BILL], "self[0].date == '2027-03-01' && self[0].totals.net * 2 == 25"),
        (pydantic.RootModel[list[Unit]]([Unit.METRE]), "self == ['m']"),
    ],
)
def test_models_dataclasses_and_enums_are_judged_as_their_data(value, expression):
    assert vetbox.run(value, policy_of(expression)).passed
    assert not vetbox.run(value, policy_of(f"!({expression})")).passed


class Reading(pydantic.BaseModel):
    value: float


@pytest.mark.parametrize("value", [Line, Bill, Reading(value=float("nan"))])
def test_a_class_is_no_document_and_a_number_that_is_none_does_not_become_null(value):
    with pytest.raises(TypeError if isinstance(value, type) else vetbox.EngineError):
        vetbox.run(value, policy_of("true"))


@pytest.mark.parametrize(("text", "verdict"), [("1", "fail"), ("{", "error")])
def test_a_report_that_did_not_pass_is_still_true_and_warns(text, verdict):
    report = vetbox.run_text(text, policy_of("self == 2"), format="json")
    assert (report.passed, report.verdict) == (False, verdict)
    with pytest.warns(UserWarning, match=r"report\.passed") as caught:
        assert report
    assert caught[0].filename == __file__


def test_a_report_that_passed_is_true_in_silence():
    with warnings.catch_warnings(action="error"):
        assert vetbox.run(2, policy_of("self == 2"))
