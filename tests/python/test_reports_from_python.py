"""Offenders, measures and the formats of a report, through the package."""

import json
import pickle

import pytest
import vetbox
from support import EXAMPLES
from support import vetbox as command

GOOD = EXAMPLES / "schedule_good.xer"


def point(report, rule_id):
    [found] = [each for each in report.findings if each.rule_id == rule_id]
    return found


def test_a_finding_has_its_measure_and_offenders_and_keeps_them():
    lags = point(vetbox.run_file(GOOD, "builtin:dcma14"), "DCMA-03")
    stored = vetbox.Finding.from_dict(json.loads(json.dumps(lags.to_dict())))
    for each in (lags, stored, pickle.loads(pickle.dumps(lags))):
        assert (each.measure.part, each.measure.max, len(each.offenders)) == (2, 5, 2)
        assert each.offenders[0] == vetbox.Offender(
            "A1050", "Erect steel frame", "lag of 5 working days after A1030", part="A1030"
        )
        assert each.offenders[0].line == 26


def test_the_offenders_of_a_value_have_no_lines():
    [alone] = point(vetbox.run({"tasks": [{"id": "A"}]}, "builtin:dcma14"), "DCMA-01").offenders
    assert (alone.id, alone.value, alone.line) == ("A", "no predecessor and no successor", None)


def test_a_report_renders_as_the_command_does():
    report = vetbox.run_file(GOOD, "builtin:dcma14")
    for kind in ("csv", "html"):
        printed = command("validate", GOOD, "--policy", "builtin:dcma14", "--format", kind)
        assert report.render(kind) == printed.out
    with pytest.raises(ValueError, match="format"):
        report.render("pdf")
