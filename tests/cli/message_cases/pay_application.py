"""builtin:pay_application."""

from messages import GONE, Pack, Sheet

# The example has one rate of retainage, and this the whole of forms G702 and G703.
FORM = Sheet("""\
1. Original contract sum,,"100,000.00",,,,,,,
2. Net change by change orders,,"4,000.00",,,,,,,
3. Contract sum to date,,"104,000.00",,,,,,,
4. Total completed & stored to date,,"60,000.00",,,,,,,
a. 10% of completed work,,"5,000.00",,,,,,,
b. 5% of stored material,,500.00,,,,,,,
5. Total retainage,,"5,500.00",,,,,,,
6. Total earned less retainage,,"54,500.00",,,,,,,
7. Less previous certificates for payment,,"27,000.00",,,,,,,
8. Current payment due,,"27,500.00",,,,,,,
"9. Balance to finish, including retainage",,"49,500.00",,,,,,,
Change order summary,,Additions,Deductions,,,,,,
Total changes approved in previous months by Owner,,"3,000.00","1,000.00",,,,,,
Total approved this month,,"2,000.00",0.00,,,,,,
Totals,,"5,000.00","1,000.00",,,,,,
Net change by change orders,,"4,000.00",,,,,,,
,,,,,,,,,
Item no.,Description of work,Scheduled value,From previous application,This period,Materials presently stored,Total completed and stored to date,%,Balance to finish,Retainage
1,Groundworks,"40,000.00","30,000.00","10,000.00",,"40,000.00",100,0.00,"4,000.00"
2,Steel frame,"50,000.00",,"10,000.00","10,000.00","20,000.00",40,"30,000.00","1,500.00"
,Subtotal,"90,000.00","30,000.00","20,000.00","10,000.00","60,000.00",,"30,000.00","5,500.00"
3,Roof,"14,000.00",,,,0.00,0,"14,000.00",0.00
,Grand total,"104,000.00","30,000.00","20,000.00","10,000.00","60,000.00",57.69,"44,000.00","5,500.00"
""")
LAST = Sheet("""\
1. Original contract sum,,"100,000.00",,,
2. Net change by change orders,,"4,000.00",,,
6. Total earned less retainage,,"27,000.00",,,
,,,,,
Item no.,Description of work,Scheduled value,This period,Total completed,Balance to finish
1,Groundworks,"40,000.00","30,000.00","30,000.00","10,000.00"
2,Steel frame,"50,000.00",,0.00,"50,000.00"
3,Roof,"14,000.00",,0.00,"14,000.00"
""")
GROUND, STEEL = "'1' (Groundworks)", "'2' (Steel frame)"

# fmt: off
case = Pack("pay_application", FORM).case
case("PAY-001", {"I20": ""}, at="I20", row=STEEL, there="'Balance to finish' is blank", should="filled in")
case("PAY-002", {"G20": "21,000.00"}, at="G20", row=STEEL, there="21,000.00", should=["0.00 + 10,000.00 + 10,000.00", "20,000.00"])
case("PAY-003", {"G19": "41,000.00"}, at="G19", row=GROUND, there="41,000.00", should="scheduled value of 40,000.00")
case("PAY-004", {"I20": "31,000.00"}, at="I20", row=STEEL, there="31,000.00", should="30,000.00")
case("PAY-005", {"J20": "2,000.00"}, at="J20", row=STEEL, there="2,000.00", should=["10% of 20,000.00", "5% on its stored", "1,500.00"])
case("PAY-005", {"J19": ""}, at="J19", row=GROUND, there="0.00", should="4,000.00")
case("PAY-006", {"C3": "105,000.00"}, at="C3", there="105,000.00", should="104,000.00")
case("PAY-007", {"C3": "105,000.00"}, at="C3", there="105,000.00", should=["'Scheduled value'", "104,000.00"])
case("PAY-008", {"C8": "55,000.00"}, at="C8", there="55,000.00", should=["60,000.00", "5,500.00", "54,500.00"])
case("PAY-009", {"C10": "28,000.00"}, at="C10", there="28,000.00", should="27,500.00")
case("PAY-010", {"C11": "44,000.00"}, at="C11", there="44,000.00", should="49,500.00")
case("PAY-011", {"C23": "105,000.00"}, at="C23", there=["scheduled value", "105,000.00"], should="104,000.00")
case("PAY-011", {"G23": "61,000.00"}, at="G23", there=["completed", "61,000.00"], should="60,000.00")
case("PAY-011", {"J23": "5,600.00"}, at="J23", there=["retainage", "5,600.00"], should="5,500.00")
case("PAY-011", {"C4": "61,000.00"}, at="C4", there=["line 4", "61,000.00"], should="60,000.00")
case("PAY-011", {"C7": "5,600.00"}, at="C7", there=["line 5", "5,600.00"], should="5,500.00")
case("PAY-012", {"E21": "21,000.00"}, at="E21", there=["'This period'", "21,000.00"], should="20,000.00")
case("PAY-2-001", {"D23": "31,000.00"}, at="D23", there="31,000.00", should="30,000.00")
case("PAY-2-002", {"E23": "21,000.00"}, at="E23", there="21,000.00", should="20,000.00")
case("PAY-2-003", {"F23": "11,000.00"}, at="F23", there="11,000.00", should="10,000.00")
case("PAY-2-004", {"I23": "45,000.00"}, at="I23", there="45,000.00", should="44,000.00")
case("PAY-2-005", {"H20": "45"}, at="H20", row=STEEL, there="is 45", should="40%")
case("PAY-2-006", {"H23": "47"}, at="H23", there="is 47", should="57.69%")
case("PAY-2-008", {"C5": "6,000.00"}, at="C5", there="6,000.00", should=["10%", "50,000.00", "5,000.00"])
case("PAY-2-009", {"C6": "1,000.00"}, at="C6", there="1,000.00", should=["5%", "10,000.00", "500.00"])
case("PAY-2-010", {"C7": "5,000.00"}, at="C7", there="5,000.00", should="5,500.00")
case("PAY-2-011", {"C10": "(2,500.00)"}, at="C10", there="-2,500.00", should="0 or more")
case("PAY-2-017", {"C16": "6,000.00"}, at="C16", there="6,000.00", should="4,000.00")
case("PAY-2-018", {"C2": "6,000.00"}, at="C2", there="6,000.00", should="4,000.00")
case("PAY-2-019", {"C15": "7,000.00"}, at="C15", there=["7,000.00", "6,000.00"], should="4,000.00")
case("PAY-2-020", {"C9": "7,000.00"}, at="C9", there="7,000.00", should="27,000.00")
case("PAY-2-020", {"C9": ""}, at="C9", there="0.00", should="27,000.00")

case = Pack("pay_application", FORM, baseline=LAST).case
case("PAY-2-012", {"C9": "26,000.00"}, at="C9", there="26,000.00", should="27,000.00")
case("PAY-2-012", {"A9": "", "C9": ""}, at="A18", there="no value labelled 'Less previous certificates for payment'", should="27,000.00")
case("PAY-2-013", {"D19": "29,000.00"}, at="D19", row=GROUND, there="29,000.00", should="30,000.00")
case("PAY-2-013", {"D19": ""}, at="D19", row=GROUND, there="0.00", should="30,000.00")
case("PAY-2-014", {"D19": "29,000.00"}, at="D23", there="29,000.00", should="30,000.00")
case("PAY-2-015", {"C1": "101,000.00"}, at="C1", there="101,000.00", should="100,000.00")
case("PAY-2-016", {"C20": "51,000.00"}, at="C20", row=STEEL, there="51,000.00", should="50,000.00")

case = Pack("pay_application", Sheet.example("pay_application_good.csv").changed({"A6": "", "C6": ""})).case
case("PAY-2-007", {"I14": "9,000.00"}, at="I14", row="'1' (Site set-up and supervision)", there="9,000.00", should="between nothing and the 8,200.00")
case("PAY-005", {"I": GONE}, at="A13", there="not assessed", should="rate of retainage")
