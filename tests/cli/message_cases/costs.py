"""builtin:budget, builtin:estimate and builtin:earned_value."""

from dataclasses import dataclass

from messages import GONE, File, Pack, Sheet, Tree
from sheets import as_workbook

# fmt: off
BUDGET = Sheet.example("budget_good.csv")
STEEL = "'05-120' (Steel frame)"
case = Pack("budget", BUDGET).case
case("BUD-002", {"D12": ""}, at="D12", row=STEEL, there="'Forecast' is blank", should="filled in")
case("BUD-002", {"B12": "TBD"}, at="B12", row="'05-120'", there="'Description' is the placeholder 'TBD'", should="filled in")
case("BUD-003", {"D17": "$185,000.00"}, at="D17", there=["'Forecast'", "185,000.00"], should=["184,040.00", "960.00"])
case("BUD-003", {"D12": ""}, at="D12", row="row 12", there="'Forecast' is missing", should="the total cannot be checked")
case("BUD-004", {"D17": "$200,000.00"}, at="D17", there=["200,000.00", "22,000.00 above"], should=["178,000.00", "10%", "17,800.00"])
case("BUD-005", {"A12": "01-500"}, at="A12", row=["row 12", "row 6"], there="'Cost code' '01-500'", should="its own")
case("BUD-005", {"A12": ""}, at="A12", row="row 12", there="no 'Cost code'", should="its own")
case("BUD-006", {"A2": "Currency: dollars"}, at="A2", there="'Currency' is 'dollars'", should="three capital letters")
case("BUD-007", {"D10": "$70,000.00"}, at="D10", there="70,000.00", should="69,755.75")
case("BUD-2-001", {"C17": "$179,000.00"}, at="C17", there="179,000.00", should="178,000.00")
case("BUD-2-002", {"C15": "$99,000.00"}, at="C15", there="99,000.00", should="98,000.00")
case("BUD-2-003", {"A2": "Currency: TBD"}, at="A2", there="'Currency' is the placeholder 'TBD'", should="filled in")
case("BUD-2-004", {"A3": "Contingency rate", "B3": "-5"}, at="B3", there="is -5", should="at least 0")
case("AUD-BUD-001", {"D12": "($47,380.00)"}, at="D12", row=STEEL, there="-47,380.00", should="0 or more")
case("AUD-BUD-002", {"A3": "Contingency rate", "B3": "22"}, at="B3", there="is 22", should="limit of 15")
case("AUD-BUD-003", {"D12": "$147,380.00"}, at="D12", row=STEEL, there="147,380.00", should=["60%", "184,040.00"])

# A model copies from the message into its JSON, so there an amount has no separators.
case = Pack("budget", Tree.example("budget_good.json")).case
case("BUD-001", {"currency": GONE}, at="", there="missing currency", should="add it")
case("BUD-003", {"total": 185000}, at="total", there="total is 185000", should="184040.00")
case("AUD-BUD-900", {"items": "none"}, at="items", there="items is text ('none')", should="a list")

ESTIMATE = Sheet.example("estimate_good.csv")
FOOTINGS = "'1.2' (Excavate footings)"
case = Pack("estimate", ESTIMATE).case
case("EST-001", {"F4": ""}, at="F4", row=FOOTINGS, there="'Amount' is blank", should="filled in")
case("EST-002", {"F4": "3,653.80"}, at="F4", row=FOOTINGS, there="3,653.80", should="86.5 x 41.20 is 3,563.80")
case("EST-003", {"F4": "3,564.00"}, at="F4", row=FOOTINGS, there="3,564.00", should=["3,563.80", "rounded"])
case("EST-004", {"E4": ""}, at="E4", row=FOOTINGS, there="'Rate' is blank", should="filled in")
case("EST-005", {"F6": "25,000.00"}, at="F6", there="25,000.00", should="25,907.80")
case("EST-006", {"F12": "78,000.00"}, at="F12", there="78,000.00", should="78,784.39")
case("EST-007", {"F11": "5,000.00"}, at="F11", row="'3.1' (Contingency)", there="5,000.00", should="7.5% of 73,287.80 is 5,496.59")
case("EST-009", {"D11": "", "E11": ""}, at="E11", row="'3.1' (Contingency)", there="no rate", should="percentage under 'Rate'")

MARKED_UP = Sheet("""\
Description,Qty,Rate,Amount,Currency
Slab,100,120.00,"12,000.00",EUR
Frame,10,800.00,"8,000.00",EUR
Overhead 10%,,,"2,000.00",EUR
VAT 20%,,,"4,400.00",EUR
Total,,,"26,400.00",
""")
case = Pack("estimate", MARKED_UP).case
case("EST-010", {"E3": "USD"}, at="E3", there="EUR, USD", should="in one")
case("EST-2-001", {"D4": "2,100.00"}, at="D4", row="'Overhead 10%' (row 4)", there="2,100.00", should=["10% of 20,000.00", "2,000.00"])
case("EST-2-002", {"D5": "4,390.00"}, at="D5", row="'VAT 20%' (row 5)", there="4,390.00", should="20% of 22,000.00 is 4,400.00")

LINE = {"description": "Slab", "quantity": 100, "rate": 120, "amount": 12000}
case = Pack("estimate", Tree({"items": [LINE], "contingency_pct": 5, "contingency": 600, "total": 12600})).case
case("EST-008", {"contingency": 700}, at="contingency", there="is 700", should="5% of 12000 is 600.00")


@dataclass
class Tender:
    """A workbook of lines and their summary. The damage gives another `total` for the summary."""

    total: int

    def changed(self, damage):
        return Tender(**damage)

    def files(self, at):
        header = ["Description", "Qty", "Rate", "Amount"]
        lines = [header, ["Slab", 100, 120, 12000], ["Frame", 10, 800, 8000], ["Total", None, None, 20000]]
        return [File("t.xlsx", as_workbook(Summary=[["Total", self.total]], Lines=lines), {"place": at})]


case = Pack("estimate", Tender(20000)).case
case("EST-2-003", {"total": 21000}, at="Summary!B1", row="Total", there="21,000.00", should="20,000.00")

REPORT = Sheet("""\
Control account,Description,BAC,PV,EV,AC,CV,SV,CPI,SPI,ETC,EAC,VAC,% complete,% planned
1.1,Groundworks,"50,000","50,000","50,000","52,000","(2,000)",0,0.96,1.00,0,"52,000","(2,000)",100,100
1.2,Frame,"40,000","30,000","20,000","16,000","4,000","(10,000)",1.25,0.67,"18,000","34,000","6,000",50,75
,Subtotal,"90,000","80,000","70,000","68,000",,,,,,,,,
1.3,Envelope,"10,000",0,0,0,0,0,,,"10,000","10,000",0,0,0
,Total,"100,000","80,000","70,000","68,000","2,000","(10,000)",1.03,0.88,"28,000","96,000","4,000",70,80
""")
FRAME = "'1.2' (Frame)"
case = Pack("earned_value", REPORT).case
case("EVM-001", {"E3": "", "F3": ""}, at="E3", row=FRAME, there="'EV', 'AC' are blank", should="filled in")
case("EVM-002", {"F3": "(16,000)"}, at="F3", row=FRAME, there="AC is -16,000.00", should="0 or more")
case("EVM-003", {"D3": "45,000"}, at="D3", row=FRAME, there="PV is 45,000.00", should="at most the BAC of 40,000.00")
case("EVM-004", {"F3": "0"}, at="F3", row=FRAME, there=["AC is 0.00", "20,000.00"], should="what that work cost")
case("EVM-005", {"G3": "3,000"}, at="G3", row=FRAME, there="CV is 3,000.00", should="4,000.00")
case("EVM-006", {"H3": "10,000"}, at="H3", row=FRAME, there="SV is 10,000.00", should="-10,000.00")
case("EVM-007", {"I3": "0.8"}, at="I3", row=FRAME, there="CPI is 0.8", should="1.25")
case("EVM-008", {"J3": "1.5"}, at="J3", row=FRAME, there="SPI is 1.5", should="0.667")
case("EVM-009", {"L3": "35,000"}, at="L3", row=FRAME, there="EAC is 35,000.00", should="34,000.00")
case("EVM-010", {"M3": "5,000"}, at="M3", row=FRAME, there="VAC is 5,000.00", should="6,000.00")
case("EVM-011", {"L3": "15,000"}, at="L3", row=FRAME, there="EAC is 15,000.00", should="at least the 16,000.00")
case("EVM-012", {"K3": ""}, at="K3", row=FRAME, there="without ETC", should="fill that in")
case("EVM-012", {"K": GONE}, at="A2", row="'1.1' (Groundworks)", there="no column headed 'ETC'", should="fill that in")
case("EVM-013", {"E6": "71,000"}, at="E6", there="EV is 71,000.00", should="70,000.00")
case("EVM-014", {"J6": "0.84"}, at="J6", there="SPI is 0.84", should="0.875")
case("EVM-2-001", {"G6": "2,500"}, at="G6", there="CV is 2,500.00", should="2,000.00")
case("EVM-2-002", {"H6": "10,000"}, at="H6", there="SV is 10,000.00", should="-10,000.00")
case("EVM-2-003", {"L6": "97,000"}, at="L6", there="EAC is 97,000.00", should="96,000.00")
case("EVM-2-004", {"M6": "5,000"}, at="M6", there="VAC is 5,000.00", should="4,000.00")
case("EVM-2-006", {"C": GONE}, at="A2", there=["no line has a BAC", "no column headed 'BAC'"], should="give each line its BAC")
case("EVM-2-007", {"L6": "90,000"}, at="L6", there="EAC is 90,000.00", should="96,000.00")
case("EVM-2-009", {"F4": "69,000"}, at="F4", there="AC is 69,000.00", should="68,000.00")
case("EVM-2-010", {"N3": "60"}, at="N3", row=FRAME, there="is 60", should="50%")
case("EVM-2-011", {"N6": "50"}, at="N6", there="is 50", should="70%")
case("EVM-2-012", {"O3": "60"}, at="O3", row=FRAME, there="is 60", should="75%")
case("EVM-2-013", {"O6": "58"}, at="O6", there="is 58", should="80%")

case = Pack("earned_value", REPORT.changed({"C": GONE})).case
case("EVM-2-005", {"D3": ""}, at="D3", row=FRAME, there="'EV' is blank", should="filled in")
case("EVM-2-008", {"L6": "5,000"}, at="L6", there="VAC is 5,000.00", should="4,000.00")
