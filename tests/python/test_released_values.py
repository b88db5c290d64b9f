"""What programs gave to release 0.2.0, and what it gave back or stored."""

import copyreg
import pickle
from datetime import date
from decimal import Decimal
from enum import Enum

import pytest
import vetbox
from traces import read_trace


class Size(str, Enum):  # noqa: UP042
    SMALL = "s"


def test_a_dictionary_is_spelt_as_it_was():
    values = {date(2027, 1, 1): Size.SMALL, 1.5: (Decimal("0.10"), -3), None: "\x7f\n\u00e9"}
    names = {"name": "p", "domain": "d", "as_of": date(2027, 1, 2)}
    rule = {"id": "R", "severity": "fail", "check": "required", "params": {"fields": []}}
    policy = vetbox.Policy.from_dict({"policy": names, "vars": values, "rule": [rule]})
    vetbox.run({}, policy).write_trace("t.jsonl")
    assert read_trace()[1]["text"].splitlines()[:2] == [
        '"policy" = {"name" = "p", "domain" = "d", "as_of" = 2027-01-02}',
        '"vars" = {"2027-01-01" = "s", "1.5" = [0.10, -3], "None" = "\\u007f\\n\u00e9"}',
    ]
    assert policy.raw["policy"] == names
    assert policy.raw["vars"]["1.5"] == [0.1, -3]


@pytest.mark.parametrize("values", [{1: 1, "1": 2}, {"a": None}, {"a": float("nan")}, {"a": {1}}])
def test_what_toml_cannot_hold_is_a_policy_error(values):
    with pytest.raises(vetbox.PolicyError):
        vetbox.Policy.from_dict({"policy": {"name": "p", "domain": "d"}, "vars": values})


def test_a_pickled_replay_result_lacks_nothing():
    class Released:
        def __reduce__(self):
            state = {"chain_ok": True, "match_ok": True, "verdict": "pass", "problems": []}
            return copyreg._reconstructor, (vetbox.ReplayResult, object, None), state

    assert pickle.loads(pickle.dumps(Released())) == vetbox.ReplayResult(True, True, "pass")


def test_a_plugin_s_text_may_hold_a_nul():
    @vetbox.register_auditor("d")
    def keys(doc, params):
        return [vetbox.Finding("X", "fail", False, f"$.{key}", key) for key in doc]

    rule = {"id": "R", "severity": "fail", "check": "required", "params": {"fields": []}}
    policy = vetbox.Policy.from_dict({"policy": {"name": "p", "domain": "d"}, "rule": [rule]})
    vetbox.run({"a\0b": 1}, policy).write_trace("t.jsonl")
    assert (read_trace()[-2]["path"], read_trace()[-2]["message"]) == ("$.a\0b", "a\0b")
