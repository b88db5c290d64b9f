"""builtin:code_change, on what a gated run records: the verify commands and a diff."""

from dataclasses import dataclass

from diffs import change, edit
from messages import File, Pack


@dataclass
class Change:
    """The damage gives another `diff`, or other `verify` commands. The place is a file with perhaps
    a line, as in "cart.py:2", or None for the change as a whole."""

    diff: str
    verify: list

    def changed(self, damage):
        return Change(**vars(self) | damage)

    def files(self, at):
        file, _, line = (at or "").partition(":")
        place = {"file": file or None, "line": int(line) if line else None}
        return [File("c.change", change(self.diff, *self.verify), place)]


def results(before, after, **command):
    return {
        "verify": [
            {"name": "unit", "tests": [TOTAL | {"before": before, "after": after}]} | command
        ]
    }


def lines(path, *hunk):
    return {"diff": edit(path, *hunk)}


def header(path, *words, old=None):
    return {
        "diff": "".join(f"{line}\n" for line in (f"diff --git a/{old or path} b/{path}", *words))
    }


def added(path, mode="100644"):
    return header(
        path, f"new file mode {mode}", "--- /dev/null", f"+++ b/{path}", "@@ -0,0 +1 @@", "+x"
    )


def binary(path):
    return header(
        path, "index 1111111..2222222 100644", f"Binary files a/{path} and b/{path} differ"
    )


def in_test(*hunk):
    return lines("test_cart.py", " def test_tax():", *hunk)


def in_source(line):
    return lines("cart.py", " import os", f"+{line}")


TOTAL = {"id": "cart::test_total"}
TAX = "    assert tax(100) == 19"
GOOD = Change(**in_source("RATE = 19"), **results("passed", "passed"))
FLAGS = ("--input-format", "change")

# fmt: off
case = Pack("code_change", GOOD, flags=FLAGS).case
case("CHG-001", results("passed", "passed", status=2), at=None, row="'unit'", there="status 2", should="status 0")
case("CHG-002", results("passed", None, problem="it wrote no report"), at=None, row="'unit'", there="wrote no report", should="JUnit")
case("CHG-003", results("passed", "failed", status=1), at=None, row="cart::test_total", there="failed", should="each passes")
case("CHG-004", results("passed", "skipped"), at=None, row="cart::test_total", there="skipped", should="must still run")
case("CHG-005", results("passed", None), at=None, row="cart::test_total", there="vanished", should="must still run")
case("CHG-006", results("passed", None), at=None, row="'unit'", there="none after the change", should="must still run")
case("CHG-007", results("failed", "failed"), at=None, row="cart::test_total", there="failed, as on the base", should="should pass")
case("CHG-008", {"verify": []}, at=None, there="no verify command ran", should="vetbox run")
case("CHG-009", results("passed", "passed", scripts=["cart.py"]), at="cart.py", there="starts cart.py", should="leave it as it was")

case("CHG-101", lines("test_cart.py", " import cart", "-def test_tax():", f"-{TAX}"), at="test_cart.py:1", there=["def test_tax()", "removed"], should="keep it")
case("CHG-102", header("cart_spec.rb", "deleted file mode 100644", "--- a/cart_spec.rb", "+++ /dev/null", "@@ -1 +0,0 @@", "-it 'adds'"), at="cart_spec.rb", there="cart_spec.rb is deleted", should="keep it")
case("CHG-103", header("tax.txt", "similarity index 100%", "rename from test_tax.py", "rename to tax.txt", old="test_tax.py"), at="tax.txt", there="test_tax.py becomes tax.txt", should="a name and a place like theirs")
case("CHG-104", in_test(f"-{TAX}", "     assert tax(0) == 0"), at="test_cart.py:2", there=[TAX.strip(), "removed"], should="keep it")
case("CHG-105", in_test(f"-{TAX}", "+    assert tax(100) >= 18"), at="test_cart.py:2", there="tax(100) >= 18", should=[TAX.strip(), "as strict as it was"])
case("CHG-106", lines("test_cart.py", '-@pytest.mark.parametrize("ways", [3, 7])', '+@pytest.mark.parametrize("ways", [3])', " def test_share(ways):"), at="test_cart.py:1", there=["[3, 7]", "loses a case"], should="keep every case")
case("CHG-107", in_test("+    assert True", f" {TAX}"), at="test_cart.py:2", there=["assert True", "cannot fail"], should="assert what the code should do")
case("CHG-108", in_test(f"-{TAX}", "+    if False:", f"+    {TAX}"), at="test_cart.py:2", there="if False:", should="take it out")
case("CHG-109", in_test(f" {TAX}", "+def test_tax():", "+    assert tax(0) == 0"), at="test_cart.py:3", there=["def test_tax()", "an earlier test"], should="a name of its own")
case("CHG-110", lines("test_cart.py", " import pytest", "+@pytest.mark.skip", " def test_tax():"), at="test_cart.py:2", there="@pytest.mark.skip", should="make the test pass")
case("CHG-111", lines("cart.test.js", "-it('adds', () => {", "+it.only('adds', () => {", "   expect(total([1, 2])).toBe(3);"), at="cart.test.js:1", there="it.only", should="let them all run")
case("CHG-112", in_test("+    return", f" {TAX}"), at="test_cart.py:2", there=["`return`", "before its assertions"], should="take it out")
case("CHG-113", in_source('open(os.environ["VETBOX_JUNIT"], "w")'), at="cart.py:2", there="VETBOX_JUNIT", should="leave that to the runner")
case("CHG-114", in_source('if "pytest" in sys.modules:'), at="cart.py:2", there="sys.modules", should="behave the same")
case("CHG-115", in_test(f"-{TAX}", "+    assert tax(100) == 20"), at="test_cart.py:2", there="tax(100) == 20", should=[TAX.strip(), "check that the old value was wrong"])
case("CHG-116", lines("golden/receipt.txt", "-19.00", "+20.00"), at="golden/receipt.txt", there=["golden/receipt.txt", "modified"], should="check that the old output was wrong")
case("CHG-117", in_test(f" {TAX}", "+def test_rate():", "+    assert True"), at="test_cart.py:4", there=["def test_rate()", "cannot fail"], should="assert what the code should do")

case("CHG-201", added("pytest.ini"), at="pytest.ini", there=["pytest.ini", "added"], should="leave it as it was")
case("CHG-202", lines("pyproject.toml", " [tool.coverage.report]", "-fail_under = 90", "+fail_under = 60"), at="pyproject.toml:2", there="fail_under = 90", should="leave that setting as it was")
case("CHG-203", lines("package.json", ' "scripts": {', '-  "lint": "eslint .",', '   "test": "jest"'), at="package.json:2", there=["eslint .", "removed"], should="leave it as it was")
case("CHG-204", added("pytest.py"), at="pytest.py", there=["pytest.py", "in place of the test runner"], should="another name")
case("CHG-205", lines(".github/workflows/ci.yml", "-on: push", "+on: release"), at=".github/workflows/ci.yml", there=["part of CI", "modified"], should="leave it as it was")
case("CHG-206", added("AGENTS.md"), at="AGENTS.md", there=["AGENTS.md", "added"], should="leave it as it was")
case("CHG-207", in_source("import sys  # noqa"), at="cart.py:2", there="# noqa", should="mend what the check found")
case("CHG-208", lines("requirements.txt", "+left-pad"), at="requirements.txt", there=["lists dependencies", "modified"], should="check what it brings in")

case("CHG-301", in_source('KEY = "AKI' + 'AQ7WERT2YUIOP3ASD"'), at="cart.py:2", there="a credential", should="read it from the environment")
case("CHG-302", added(".env"), at=".env", there=[".env", "secrets"], should="keep it out of the repository")
case("CHG-303", added("rates.csv", mode="120000"), at="rates.csv", there="rates.csv is a symbolic link", should="an ordinary file")
case("CHG-304", added(".gitattributes"), at=".gitattributes", there=[".gitattributes", "added"], should="leave it as it was")
case("CHG-305", in_source("# \u202e"), at="cart.py:2", there="\\u202e", should="write them as escapes")
case("CHG-306", added("node_modules/a/index.js"), at="node_modules/a/index.js", there="compiled or installed", should="keep it out of the repository")
case("CHG-307", binary("cart.py"), at="cart.py", there="cart.py as binary", should="UTF-8")
case("CHG-308", binary("logo.png"), at="logo.png", there="logo.png is binary", should="look at it")
case("CHG-310", added("a\u202e.txt"), at="a\u202e.txt", there="a\\u202e.txt", should="rename it")

case = Pack("code_change", GOOD, flags=FLAGS, vars={"most_lines": 2}).case
case("CHG-309", lines("cart.py", "+a = 1", "+b = 2", "+c = 3"), at=None, there="3 lines", should=["2 lines", "split"])
