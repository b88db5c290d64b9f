"""vetbox.probe(), beside the command."""

import json

import pytest
import support
import vetbox
from support import EXAMPLES, heading, rule, write

BUDGET = EXAMPLES / "budget_good.csv"


def test_a_file_gives_what_the_command_prints():
    result = vetbox.probe(BUDGET, "builtin:budget", all=True)
    command = "probe", BUDGET, "--policy", "builtin:budget", "--all"
    printed = support.vetbox(*command, "--json").json
    of_a_diff = {"file": None, "removed_line": None}
    assert [vars(each) for each in result.survivors] == [
        each | of_a_diff for each in printed["survivors"]
    ]
    assert (result.tried, result.caught) == (printed["tried"], printed["caught"])
    assert (str(result), bool(result)) == (support.vetbox(*command).out, False)


def test_a_result_with_no_survivor_is_true():
    document = json.loads((EXAMPLES / "budget_good.json").read_text())
    result = vetbox.probe(document, vetbox.load_policy("builtin:budget"))
    assert (bool(result), result.ok, result.survivors, result.free > 0) == (True, True, (), True)


def test_it_takes_a_baseline_and_a_date():
    policy = write(
        "p.toml", heading() + rule("expr", expr="self == baseline && as_of > '2027-01-01'")
    )
    assert vetbox.probe({"n": 1}, policy, baseline={"n": 1}, as_of="2027-03-01")
    with pytest.raises(vetbox.EngineError, match="only a document that passes"):
        vetbox.probe({"n": 1}, policy, baseline={"n": 1}, as_of="2026-03-01")
