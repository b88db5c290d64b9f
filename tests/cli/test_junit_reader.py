"""The format `junit`. Reports in that format are in test_reports.py."""

import subprocess
import sys

from diffs import assert_refused, read
from support import ROOT, heading, rule, vetbox, write

SAMPLE_TESTS = """
import pytest

@pytest.fixture
def broken():
    raise OSError

def test_passes(): pass
def test_fails(): assert 1 == 2
def test_errs(broken): pass
def test_skips(): pytest.skip("later")
@pytest.mark.xfail
def test_expected(): assert False
def test_stops(): pytest.exit("enough", 0)
"""


def results(text):
    return [(each["id"], each["status"]) for each in read(text, "junit")["tests"]]


def test_what_pytest_writes():
    write("test_a.py", SAMPLE_TESTS)
    write("test_b.py", "import nothing_of_this_name")
    flags = "--junitxml=out.xml", "--continue-on-collection-errors"
    environment = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    subprocess.run([sys.executable, "-m", "pytest", *flags], capture_output=True, env=environment)
    tests = vetbox("convert", "out.xml").json["tests"]
    assert [(each["id"], each["status"]) for each in tests] == [
        ("pytest::test_b", "failed"),
        ("test_a::test_passes", "passed"),
        ("test_a::test_fails", "failed"),
        ("test_a::test_errs", "failed"),
        ("test_a::test_skips", "skipped"),
        ("test_a::test_expected", "skipped"),
        ("pytest::", "skipped"),
    ]
    assert tests[2] == {
        "id": "test_a::test_fails",
        "name": "test_fails",
        "classname": "test_a",
        "status": "failed",
        "message": "assert 1 == 2",
    }
    assert tests[1]["message"] is None


def test_the_dialects_of_other_runners():
    assert results((ROOT / "fuzz/seeds/dialects.junit.xml").read_bytes()) == [
        ("top", "passed"),
        ("shop.CartTest::flaky", "passed"),
        ("shop.CartTest::rerun", "failed"),
        ("shop.CartTest::ignored", "skipped"),
        ("inner::nested", "passed"),
        ("outer::after", "failed"),
        ("attributes::run", "passed"),
        ("attributes::disabled", "skipped"),
        ("attributes::suppressed", "skipped"),
        ("attributes::fail", "failed"),
        ("attributes::contradicted", "failed"),
    ]


def test_control_characters_in_a_message_are_masked():
    text = "<testsuite><testcase name='t'><failure>\x1b[1m\0</failure></testcase></testsuite>"
    assert read(text, "junit")["tests"][0]["message"] == "?[1m?"


def test_a_failure_that_no_test_shows_becomes_a_test():
    case = '<testcase name="t"/>'
    expected = [("s::t", "passed"), ("s::(suite)", "failed")]
    assert results(f'<testsuite name="s" failures="1">{case}</testsuite>') == expected
    assert results(f'<testsuite name="s">{case}<error message="boom"/></testsuite>') == expected
    nested = (
        f'<testsuites errors="1"><testsuite name="s" errors="1">{case}</testsuite></testsuites>'
    )
    assert results(nested) == expected
    assert results('<testsuites errors="2"/>') == [("(suite)", "failed")]
    assert results('<testsuites tests="0" errors="0"/>') == []


def test_what_may_hide_a_result_is_refused():
    def suite(inside):
        return f"<testsuite>\n{inside}</testsuite>"

    assert_refused(
        [
            (suite('<testcase name="t"><crash/></testcase>'), 2, "<crash> is not known"),
            (suite('<group><testcase name="t"/></group>'), 2, "<group> is not known"),
            (suite('<testcase name="t" status="odd"/>'), 2, "'odd' does not say whether"),
            ('<testsuite failures="many"/>', 1, "must be a count"),
            ('<testsuite>\n<testcase name="t"/>', 2, "truncated"),
            (f'<testsuite name="{"s" * 1025}"><testcase/></testsuite>', 1, "limit of 1024 bytes"),
            ("<testsuite>" * 300, 1, "limit of 256 levels"),
            ("<html/>", 1, "the root is <html>"),
        ],
        "junit",
    )


def test_the_root_tells_it_from_a_schedule_and_findings_point_at_the_case():
    text = '<?xml version="1.0"?><!-- <a> -->\n<testsuite>\n  <testcase name="t"><failure/></testcase></testsuite>'
    policy = heading() + rule("enum", scope="tests[]", field="status", allowed=["passed"])
    for encoding in "utf-8", "utf-16":
        files = write("r.xml", text.encode(encoding)), "--policy", write("p.toml", policy)
        assert "(r.xml:3:3)" in vetbox("validate", *files).out
    assert "tasks" in vetbox("convert", ROOT / "fuzz/seeds/calendars.xml").json
