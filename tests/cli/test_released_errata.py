"""Each erratum against traces that the release before it wrote.

A file in tests/traces/errata is named after its erratum, as in hidden-sheet.jsonl or
hidden-sheet.very-hidden.jsonl."""

import pytest
from support import ROOT, vetbox
from traces import read_trace

TRACES = sorted((ROOT / "tests/traces/errata").glob("*.jsonl"))


@pytest.mark.parametrize("trace", TRACES, ids=lambda trace: trace.stem)
def test_the_erratum_explains_the_released_trace(trace):
    found = vetbox("replay", trace, "--json").json
    assert trace.name.split(".")[0] in [each["name"] for each in found["errata"]]
    recorded = read_trace(trace)[-1]["verdict"]
    assert found["recorded_verdict"] == recorded
    assert found["superseded"] == (found["verdict"] != recorded)
    assert found["ok"] == (found["verdict"] == recorded)
