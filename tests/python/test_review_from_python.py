"""Recomputing and comparing schedules, through the package and so through the C library."""

import json
from dataclasses import asdict

import pytest
import vetbox
from support import EXAMPLES
from support import vetbox as command

GOOD, BAD, UPDATE = (EXAMPLES / f"schedule_{name}.xer" for name in ("good", "bad", "update"))


def test_a_schedule_is_true_if_it_agrees_and_says_what_the_command_says():
    found = vetbox.schedule(BAD)
    assert (bool(vetbox.schedule(str(GOOD))), bool(found)) == (True, False)
    assert (found.differences[0].id, found.differences[0].cause) == ("A1050", "logic")
    assert str(found) == command("schedule", BAD, "--all").out
    tasks = json.loads(command("schedule", BAD, "--json").out)["tasks"]
    assert {name: asdict(each) for name, each in found.tasks.items()} == tasks


def test_a_comparison_has_the_changes_and_the_slip():
    found = vetbox.compare(GOOD, UPDATE)
    assert [(each.from_, each.to) for each in found.changes if each.kind == "duration"] == [(8, 6)]
    assert found.finish.progress_days + found.finish.revision_days == found.finish.days
    assert str(found) == command("compare", GOOD, UPDATE, "--all").out


def test_values_are_compared_as_files_are():
    old = {"tasks": [{"id": "A"}, {"id": "B"}]}
    (change,) = vetbox.compare(old, {"tasks": old["tasks"][:1]}).changes
    assert (change.kind, change.id) == ("task_deleted", "B")


def test_what_cannot_be_done_raises():
    with pytest.raises(vetbox.EngineError, match="only an export"):
        vetbox.schedule(EXAMPLES / "schedule_good.json")
    with pytest.raises(vetbox.EngineError, match="no project 'X'"):
        vetbox.compare(GOOD, UPDATE, baseline_project="X")


def test_a_comparison_has_its_page_if_that_is_asked_for():
    page = command("compare", GOOD, UPDATE, "--format", "html").out
    assert [vetbox.compare(GOOD, UPDATE, html=each).html for each in (True, False)] == [page, None]
