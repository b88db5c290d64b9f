"""Each erratum against traces that the release before it wrote.

A file in tests/traces/errata is named after its erratum, as in hidden-sheet.jsonl or
hidden-sheet.very-hidden.jsonl."""

import re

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


def test_every_erratum_has_a_trace_and_is_in_the_manual():
    """A trace that meets the limit on failures is too long to keep, so its test makes one."""
    table = (ROOT / "src/model/errata_table.c").read_text()
    names = re.findall(r'\{"([\w-]+)", \d', table)
    assert {trace.name.split(".")[0] for trace in TRACES} == set(names) - {"finding-limit"}
    page = (ROOT / "docs/reference/traces.md").read_text()
    assert re.findall(r"^\| `([\w-]+)` \| \d+ \|", page, re.MULTILINE) == names
