"""Errata and editions in Python, with the later extension that tests/errata builds."""

import json
import shutil
import subprocess
import sys

import vetbox
from support import BUILD, EXAMPLES, ROOT

SHOW = """
import dataclasses, json, sys, vetbox
result = vetbox.replay(sys.argv[1], policy="builtin:permits", require_pass=True)
print(json.dumps(dataclasses.asdict(result) | {"ok": result.ok, "truth": bool(result)}))
"""


def test_an_old_false_pass_is_superseded():
    shutil.copytree(BUILD / "python/vetbox", "vetbox", ignore=shutil.ignore_patterns("*.p"))
    shutil.copy(BUILD / "tests/errata/_native.abi3.so", "vetbox")
    command = [sys.executable, "-c", SHOW, ROOT / "tests/errata/false_pass.jsonl"]
    result = json.loads(subprocess.check_output(command))
    assert (result["ok"], result["truth"], result["chain_ok"]) == (False, False, True)
    assert (result["superseded"], result["recorded_verdict"], result["verdict"]) == (
        True,
        "pass",
        "fail",
    )
    assert [each["name"] for each in result["errata"]] == ["later"]
    assert result["editions"] == [{"name": "permits", "number": 1, "newest": 2}]
    assert result["problems"] == ["SUPERSEDED: chain intact; recorded as pass, now fail"]


def test_an_edition_and_a_format_can_be_named_and_pinned():
    document = EXAMPLES / "schedule_good.json"
    vetbox.run_file(document, "builtin:schedule@1", format="yaml").write_trace("t.jsonl")
    pins = {"policy": "builtin:schedule", "document": document}
    assert not vetbox.replay("t.jsonl", **pins)
    result = vetbox.replay("t.jsonl", **pins, format="yaml")
    assert (result.ok, result.superseded, result.recorded_verdict) == (True, False, "pass")
    assert [(each.name, each.number) for each in result.editions] == [("schedule", 1)]
