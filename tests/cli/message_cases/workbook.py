"""builtin:workbook, on a bill of six lines whose total is in D8."""

from dataclasses import dataclass

from messages import File, Pack
from test_workbook_audit import bill


@dataclass
class Bill:
    """The damage has the arguments of bill()."""

    changes: dict

    def changed(self, damage):
        return Bill(self.changes | damage)

    def files(self, at):
        return [File("t.xlsx", bill(**self.changes), {"place": at})]


# fmt: off
case = Pack("workbook", Bill({})).case
case("WBK-001", {"F2": "=D2/E2"}, at="S!F2", there=["=D2/E2", "#DIV/0!"], should="should give a value")
case("WBK-002", {"D8": "=SUM(D2:D8)"}, at="S!D8", there=["=SUM(D2:D8)", "needs its own result"], should="break the circle")
case("WBK-003", {"F2": "=FACT(B2)"}, at="S!F2", there=["=FACT(B2)", "has no value"], should="save it")
case("WBK-004", {"D8": "=SUM(D2:D6)"}, at="S!D8", there=["=SUM(D2:D6)", "leaves out D7"], should="extend the range")
case("WBK-005", {"A5": "Subtotal", "B5": None, "C5": None, "D5": "=SUM(D2:D4)"}, at="S!D8", there=["=SUM(D2:D7)", "subtotal in D5"], should="one or the other")
case("WBK-006", {"D4": 60}, at="S!D4", there="60 is typed", should="=B4*C4")
case("WBK-007", {"D4": "=B4+C4"}, at="S!D4", there="=B4+C4", should="=B4*C4")
case("WBK-008", {"B8": "=SUM(B2:B7)", "B4": "4"}, at="S!B4", there=["'4' is text", "B8"], should="make it a number")
case("WBK-009", {"hidden": [4]}, at="S!D8", there=["D4", "hidden"], should="unhide")
case("WBK-010", {"F2": "=[1]Rates!A1", "stored": {"F2": 5}}, at="S!F2", there=["=[1]Rates!A1", "another workbook"], should="into this one")
case("WBK-011", {"F2": "=FACT(B2)", "stored": {"F2": 2}}, at="S!F2", there=["=FACT(B2)", "function FACT"], should="check it")
