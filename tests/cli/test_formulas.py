"""Computing a workbook's formulas. Each expected value is the one that Excel gives."""

import io
import json
import random
import re
import zipfile
from collections import Counter
from pathlib import Path

import openpyxl
import pytest
import xlsxwriter
from caps import capped, is_sanitized
from gated import gate
from openpyxl.utils.datetime import CALENDAR_MAC_1904
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.formula import ArrayFormula
from openpyxl.worksheet.table import Table
from sheets import as_workbook, file_of, under, with_part_changed, with_replaced
from support import ROOT, SHARED, heading, needs_shared, rule, vetbox, write

# A7 is a number that is stored as text, and column E is blank.
DATA = [
    [10, "Sand", 2.5, True],
    [20, "Gravel", 4, False],
    [30, "sand", -1],
    [40, "Steel bar", 8],
    [None, None, 0],
    ["n/a"],
    ["12"],
]
LINES = [["Item", "Qty", "Unit rate"], ["Pipe", 2, 5], ["Valve", 3, 7], ["Total", 5, 12]]
NAMES = {"Vat": "0.2", "Amounts": "S!$A$1:$A$4", "Gross": "SUM(Amounts)*(1+Vat)", "Gone": "#REF!"}

# Each line has formulas, each with its value after an arrow. 46447 is Monday, 1 March 2027.
CASES = {
    "operators": """
        1+2*3 -> 7 | (1+2)*3 -> 9 | 10-4-3 -> 3 | 24/4/3 -> 2 | -2^2 -> 4 | 0-2^2 -> -4
        2^3^2 -> 64 | 2^-1 -> 0.5 | 2*-3 -> -6 | --A1 -> 10 | +A1 -> 10 | 50%*8 -> 4 | 4^50% -> 2
        200%% -> 0.02 | 1+2&3 -> "33" | 1&2=12 -> FALSE | 1<2=TRUE -> TRUE | 2<>2 -> FALSE
        2>=2 -> TRUE | 2<=1 -> FALSE | 1.5E+2+.5 -> 150.5 | 1 + 2 -> 3 | "a""b" -> "a"b"
        0.1+0.2=0.3 -> TRUE | 0.1+0.2-0.3 -> 0 | SUM(A1:B2 A2:C4) -> 20 | SUM((A1,A3:A4)) -> 80
        SUM(S!A1:S!A2) -> 30 | SUM(A1:A2:C1) -> 36.5 | SUM(A4:A1) -> 100 | sum(a1:a2) -> 30
    """,
    "coercions": """
        "3"+4 -> 7 | A7*2 -> 24 | " 3 "+1 -> 4 | "50%"*2 -> 1 | "1e2"+0 -> 100 | TRUE+TRUE -> 2
        "2027-03-01"+0 -> 46447 | "12:00"+0 -> 0.5 | E1 -> 0 | E1+1 -> 1 | E1&"x" -> "x"
        E1=0 -> TRUE | E1="" -> TRUE | E1=FALSE -> TRUE | ""=0 -> FALSE | A7=12 -> FALSE
        "a"="A" -> TRUE | "a"<"B" -> TRUE | "1">9 -> TRUE | FALSE>"z" -> TRUE | TRUE=1 -> FALSE
        D1&"" -> "TRUE" | 1/3&"" -> "0.333333333333333" | 1E+21&"" -> "1E+21" | 2.50&"" -> "2.5"
        SUM(A1:A7) -> 100 | SUM(A7) -> 0 | SUM("12",TRUE) -> 13 | SUM(D1:D2) -> 0
        MIN(A1,) -> 0 | AVERAGE(A1,E1) -> 10 | COUNT(1/0,1) -> 1 | OR(E1) -> #VALUE!
        COUNT(1,"2","x",TRUE) -> 3 | IF(2,"y","n") -> "y" | IF("true",1,2) -> 1
    """,
    "errors": """
        1/0 -> #DIV/0! | A1/E1 -> #DIV/0! | A6+1 -> #VALUE! | ""+1 -> #VALUE! | SQRT(-1) -> #NUM!
        1E+308*10 -> #NUM! | 0^0 -> #NUM! | 0^-1 -> #DIV/0! | NA() -> #N/A | Nowhere -> #NAME?
        #REF!+1 -> #REF! | S!#REF! -> #REF! | Gone -> #REF! | A1:A2 C1:C2 -> #NULL!
        NA()+1/0 -> #N/A | SUM(1,1/0) -> #DIV/0! | SUM("x") -> #VALUE! | IF("x",1,2) -> #VALUE!
        IF(TRUE,1,1/0) -> 1 | NA()&"x" -> #N/A | NA()=NA() -> #N/A | AVERAGE(E1:E3) -> #DIV/0!
        LN(0) -> #NUM! | MOD(1,0) -> #DIV/0! | LARGE(A1:A4,5) -> #NUM! | DATE(10000,1,1) -> #NUM!
    """,
    "other sheets, whole columns, names and tables": """
        'It''s here'!B2 -> 2 | SUM('It''s here'!B2:C3) -> 17 | 'IT''S HERE'!$C$3 -> 7
        SUM('S:It''s here'!C2) -> 9 | SUM(A:A) -> 100 | COUNTA(B:B) -> 4 | ROWS(A:A) -> 1048576
        SUM('It''s here'!2:3) -> 17 | COUNTBLANK(B:B) -> 1048572 | SUMPRODUCT(A:A,C:C) -> 395
        SUMPRODUCT(--(B:B="")) -> 1048572 | Vat*100 -> 20 | SUM(amounts) -> 100 | Gross -> 120
        Local -> 30 | SUM(Lines[Qty]) -> 5 | SUMPRODUCT(Lines[Qty],Lines[Unit rate]) -> 31
        SUM(Lines[[Qty]:[Unit rate]]) -> 17 | ROWS(Lines) -> 2 | ROWS(Lines[#All]) -> 4
        Lines[[#Totals],[Unit rate]] -> 12 | Lines[[#Headers],[Qty]] -> "Qty"
    """,
    "sums and statistics": """
        AVERAGE(A1:A7) -> 25 | COUNT(A1:A7) -> 4 | COUNTA(A1:A7) -> 6 | MAX(C1:C5) -> 8
        MIN(C1:C5) -> -1 | MAX(E1:E3) -> 0 | MEDIAN(A1:A4) -> 25 | LARGE(A1:A4,2) -> 30
        SMALL(A1:A4,2) -> 20 | MODE(1,2,2,3) -> 2 | MODE.SNGL(1,2) -> #N/A | PRODUCT(C1:C4) -> -80
        PERCENTILE(A1:A4,0.3) -> 19 | PERCENTILE.INC(A1:A4,1) -> 40 | QUARTILE(A1:A4,1) -> 17.5
        QUARTILE.INC(A1:A4,3) -> 32.5 | RANK(30,A1:A4) -> 2 | RANK.EQ(30,A1:A4,1) -> 3
        VAR(1,3,5) -> 4 | VAR.S(1) -> #DIV/0! | VARP(1,5) -> 4 | VAR.P(2,4) -> 1 | STDEV(1,3,5) -> 2
        STDEV.S(2,5,8) -> 3 | STDEVP(1,5) -> 2 | STDEV.P(2,4,4,4,5,5,7,9) -> 2 | SUMSQ(3,4) -> 25
        SUBTOTAL(9,A1:A4) -> 100 | SUBTOTAL(101,A1:A4) -> 25 | AGGREGATE(14,6,A1:A4/C2:C5,1) -> 3.75
        SUMPRODUCT((B1:B4="sand")*A1:A4) -> 40 | SUMPRODUCT(A1:A4,C1:C3) -> #VALUE!
    """,
    "criteria": """
        SUMIF(A1:A4,">15") -> 90 | SUMIF(B1:B4,"SAND",A1:A4) -> 40 | SUMIF(B1:B4,"s*",A1) -> 80
        SUMIF(B:B,"<>sand",A:A) -> 60 | COUNTIF(B1:B4,"?and") -> 2 | COUNTIF(B1:B4,"s~*") -> 0
        COUNTIF(A1:A7,12) -> 1 | COUNTIF(A1:A7,"<="&A2) -> 2 | COUNTIF(A1:A7,"") -> 1
        COUNTIF(A1:A7,"<>") -> 6 | COUNTIF(D1:D2,TRUE) -> 1 | COUNTBLANK(A1:B5) -> 2
        SUMIFS(A1:A4,B1:B4,"s*",C1:C4,">0") -> 50 | COUNTIFS(A1:A4,">10",C1:C4,"<5") -> 2
        AVERAGEIF(B1:B4,"sand",A1:A4) -> 20 | AVERAGEIFS(A1:A4,B1:B4,"clay") -> #DIV/0!
        MAXIFS(A1:A4,B1:B4,"sand") -> 30 | MINIFS(A1:A4,C1:C4,">3") -> 20
        SUMPRODUCT(1/COUNTIF(B1:B4,B1:B4)) -> 3 | COUNTIF(A1:A7,"*") -> 2
        SUMIFS(A1:A4,B1:B3,"sand") -> #VALUE! | SUM(SUMIF(B1:B4,{"sand","gravel"},A1:A4)) -> 60
    """,
    "arithmetic": """
        ROUND(2.5,0) -> 3 | ROUND(-2.5,0) -> -3 | ROUND(1.005,2) -> 1.01 | ROUND(1250,-2) -> 1300
        ROUNDUP(-1.21,1) -> -1.3 | ROUNDUP(0.1+0.2,1) -> 0.3 | ROUNDDOWN(4.35*100,0) -> 435
        TRUNC(-8.9) -> -8 | INT(-8.1) -> -9 | MOD(-3,2) -> 1 | MOD(3,-2) -> -1 | ABS(-2) -> 2
        QUOTIENT(-10,3) -> -3 | SIGN(-4) -> -1 | MROUND(10,3) -> 9 | MROUND(5,-2) -> #NUM!
        CEILING(2.5,1) -> 3 | CEILING(-2.5,2) -> -2 | CEILING(-2.5,-2) -> -4 | FLOOR(3.7,2) -> 2
        FLOOR(2.5,-2) -> #NUM! | CEILING.MATH(-5.5,2,-1) -> -6 | FLOOR.MATH(-8.1,2) -> -10
        CEILING.PRECISE(-4.3,-2) -> -4 | FLOOR.PRECISE(-3.2,-1) -> -4 | ISO.CEILING(4.3) -> 5
        EVEN(-1) -> -2 | ODD(2) -> 3 | POWER(2,10) -> 1024 | SQRT(16) -> 4 | LN(EXP(2)) -> 2
        LOG(8,2) -> 3 | LOG(100) -> 2 | LOG10(1000) -> 3 | PI() -> 3.14159265358979
        SIN(RADIANS(30)) -> 0.5 | COS(0) -> 1 | TAN(PI()/4) -> 1 | DEGREES(ACOS(0.5)) -> 60
        DEGREES(ASIN(1)) -> 90 | DEGREES(ATAN(1)) -> 45 | DEGREES(ATAN2(-1,1)) -> 135
    """,
    "logic": """
        IF(FALSE,1) -> FALSE | IF(TRUE,,1) -> 0 | AND(D1:D2) -> FALSE | OR(D1:D2,0) -> TRUE
        AND(B1:B2) -> #VALUE! | XOR(1,1,1) -> TRUE | NOT(0) -> TRUE | TRUE()>FALSE() -> TRUE
        IFERROR(1/0,"x") -> "x" | IFNA(1/0,1) -> #DIV/0! | IFNA(NA(),1) -> 1
        IFS(A1>10,1,A1>5,2) -> 2 | IFS(FALSE,1) -> #N/A | SWITCH(2,1,"a",2,"b") -> "b"
        SWITCH(3,1,"a","z") -> "z" | CHOOSE(2,"a","b") -> "b" | CHOOSE(3,1,2) -> #VALUE!
        SUM(CHOOSE(2,A1:A2,A3:A4)) -> 70 | ISBLANK(E1) -> TRUE | ISBLANK("") -> FALSE
        ISERR(NA()) -> FALSE | ISERROR(NA()) -> TRUE | ISNA(1/0) -> FALSE | ISNUMBER(A7) -> FALSE
        ISTEXT(A7) -> TRUE | ISNONTEXT(E1) -> TRUE | ISLOGICAL(D2) -> TRUE | ISREF(A1) -> TRUE
        ISEVEN(2.9) -> TRUE | ISODD(-3) -> TRUE | ERROR.TYPE(NA()) -> 7 | N(A7) -> 0 | T(A1) -> ""
        LET(x,A1,y,x+1,x*y) -> 110 | _xlfn.LET(_xlpm.x,2,_xlpm.x^2) -> 4
    """,
    "lookups and references": """
        VLOOKUP(25,A1:C4,2) -> "Gravel" | VLOOKUP(25,A1:C4,2,FALSE) -> #N/A | VLOOKUP(5,A1:C4,2) -> #N/A
        VLOOKUP("st*",B:C,2,0) -> 8 | VLOOKUP(10,A1:C4,4,0) -> #REF! | VLOOKUP("10",A1:B4,2,0) -> #N/A
        HLOOKUP("qty",Lines[#All],3,0) -> 3 | LOOKUP(35,A1:A4,C1:C4) -> -1 | MATCH(99,A1:A4) -> 4
        LOOKUP(2,1/(B1:B4="sand"),A1:A4) -> 30 | MATCH("SAND",B:B,0) -> 1 | MATCH(2,{5,3,1},-1) -> 2
        INDEX(A1:C4,2,3) -> 4 | SUM(INDEX(A1:C4,0,3)) -> 13.5 | INDEX(A1:A4,5) -> #REF!
        SUM(A1:INDEX(A:A,3)) -> 60 | _xlfn.XLOOKUP("sand",B1:B4,A1:A4,,0,-1) -> 30
        XLOOKUP(25,A1:A4,C1:C4,"no") -> "no" | XLOOKUP(25,A1:A4,C1:C4,,1) -> -1
        XMATCH(25,A1:A4,-1) -> 2 | SUM(OFFSET(A1,1,0,2,1)) -> 50 | OFFSET(A1,-1,0) -> #REF!
        INDIRECT("A"&2) -> 20 | SUM(INDIRECT("Amounts")) -> 100 | INDIRECT("1+") -> #REF!
        MATCH(1,INDEX((B1:B4="sand")*(C1:C4<0),0),0) -> 3 | LOOKUP("zzz",B:B) -> "Steel bar"
        ROW(C4) -> 4 | COLUMN(C4) -> 3 | COLUMN() -> 8 | COLUMNS(A1:C4) -> 3
        ADDRESS(2,28) -> "$AB$2" | ADDRESS(2,3,2) -> "C$2" | HYPERLINK("#A1","Top") -> "Top"
    """,
    "arrays": """
        SUM({1,2;3,4}*{10,100}) -> 640 | INDEX({1,2;3,4},2,1) -> 3 | SUM(SEQUENCE(2,3,0,2)) -> 30
        SUM(_xlfn._xlws.FILTER(A1:A4,C1:C4>3)) -> 60 | FILTER(A1:A4,C1:C4>9,"none") -> "none"
        INDEX(SORT(C1:C4),1) -> -1 | INDEX(SORT(A1:C4,3,-1),2,1) -> 20 | ROWS(UNIQUE(B1:B4)) -> 3
        INDEX(TRANSPOSE({1,2;3,4}),1,2) -> 3
    """,
    "dates": """
        DATE(2027,3,1) -> 46447 | DATE(2026,15,1) -> 46447 | DATE(2027,3,0) -> 46446
        DATE(127,3,1) -> 46447 | DATE(1900,1,1) -> 1 | DATE(1900,3,1) -> 61 | DAY(60) -> 29
        YEAR(46447) -> 2027 | MONTH(46447.9) -> 3 | DAY(-1) -> #NUM! | WEEKDAY(46447) -> 2
        WEEKDAY(46447,2) -> 1 | WEEKDAY(46447,3) -> 0 | WEEKNUM(46447) -> 10
        ISOWEEKNUM(DATE(2027,1,1)) -> 53 | DAY(EDATE(DATE(2027,1,31),1)) -> 28
        EOMONTH(46447,-1) -> 46446 | DAYS(46447,46440) -> 7 | DATEVALUE("2027-03-01") -> 46447
        DAYS360(DATE(2027,1,31),DATE(2027,3,31)) -> 60 | YEARFRAC(46447,DATE(2027,9,1)) -> 0.5
        YEARFRAC(46447,46520,3) -> 0.2 | DATEDIF(DATE(2025,3,2),46447,"Y") -> 1
        DATEDIF(DATE(2025,3,2),46447,"M") -> 23 | DATEDIF(2,1,"D") -> #NUM! | TIME(30,0,0) -> 0.25
        HOUR(0.75) -> 18 | MINUTE(TIME(1,90,0)) -> 30 | SECOND(TIME(0,0,59)) -> 59
        TIMEVALUE("6:00 PM") -> 0.75 | NETWORKDAYS(46447,46477) -> 23 | NETWORKDAYS(46454,46447) -> -6
        NETWORKDAYS(46447,46453,{46448,46452}) -> 4 | NETWORKDAYS.INTL(46447,46453,11) -> 6
        WORKDAY(46447,5) -> 46454 | WORKDAY(46447,-1) -> 46444 | WORKDAY(46447,1,46448) -> 46449
        WORKDAY.INTL(46447,4,"0000110") -> 46453
    """,
    "finance": """
        ROUND(PMT(8%/12,10,10000),2) -> -1037.03 | PMT(0,10,100) -> -10 | FV(10%,2,-100) -> 210
        FV(10%,2,-100,0,1) -> 231 | PV(10%,2,0,-121) -> 100 | NPER(10%,0,-100,121) -> 2
        IPMT(10%,1,2,210) -> -21 | PPMT(10%,1,2,210) -> -100 | RATE(2,-121,210) -> 0.1
        NPV(10%,110,121) -> 200 | IRR({-200,110,121}) -> 0.1 | IRR({1,2}) -> #NUM!
        SLN(30000,7500,10) -> 2250 | XNPV(10%,{-50,110},{46000,46365}) -> 50
        XIRR({-100,110},{46000,46365}) -> 0.1
    """,
    "text": """
        LEFT("Été",2) -> "Ét" | RIGHT("abc") -> "c" | MID("abcde",2,9) -> "bcde" | LEN("Été") -> 3
        MID("a",0,1) -> #VALUE! | UPPER("été") -> "ÉTÉ" | LOWER("AB") -> "ab" | REPT("ab",2) -> "abab"
        PROPER("o'neil-smith") -> "O'Neil-Smith" | TRIM(" a  b ") -> "a b" | EXACT("a","A") -> FALSE
        FIND("b","aBb") -> 3 | FIND("z","a") -> #VALUE! | SEARCH("b?d","aBcd") -> 2
        SUBSTITUTE("a-b-c","-","+",2) -> "a-b+c" | REPLACE("abcd",2,2,"X") -> "aXd"
        CONCATENATE(A1,"m") -> "10m" | CONCAT(A1:B1) -> "10Sand" | CHAR(65) -> "A" | CODE("a") -> 97
        TEXTJOIN("/",TRUE,A4:A6) -> "40/n/a" | TEXTJOIN("/",FALSE,A4:A6) -> "40//n/a"
        CLEAN("a"&CHAR(10)) -> "a" | UNICHAR(8364) -> "€" | UNICODE("€") -> 8364
        VALUE("1,250.5") -> 1250.5 | VALUE("x") -> #VALUE! | REPT("a",32768) -> #VALUE!
        FIXED(1234.567,1) -> "1,234.6" | FIXED(-1234.567,-1,TRUE) -> "-1230" | DOLLAR(1234.567) -> "$1,234.57"
        TEXT(1234.5,"#,##0.00") -> "1,234.50" | TEXT(0.285,"0.0%") -> "28.5%" | TEXT(7,"000") -> "007"
        TEXT(-5,"0;(0)") -> "(5)" | TEXT(46447,"ddd d mmm yyyy") -> "Mon 1 Mar 2027"
        TEXT(46447.75,"yyyy-mm-dd hh:mm") -> "2027-03-01 18:00" | TEXT(0.75,"h:mm AM/PM") -> "6:00 PM"
    """,
}


def pairs(text):
    return [each.strip().split(" -> ") for each in re.split(r" \| |\n", text.strip())]


def value_of(text):
    if text[0] in '"#':
        return text[1:-1] if text[0] == '"' else text
    return text == "TRUE" if text.isalpha() else pytest.approx(float(text), rel=1e-9, abs=0)


def saved(book):
    contents = io.BytesIO()
    book.save(contents)
    return contents.getvalue()


def book_around(cells):
    """The values, names and table above, and these further cells on the sheet S."""
    book = openpyxl.load_workbook(io.BytesIO(as_workbook(S=DATA, **{"It's here": LINES})))
    book["It's here"].add_table(Table(displayName="Lines", ref="A1:C4", totalsRowCount=1))
    for name, text in (NAMES | {"Local": "1"}).items():
        book.defined_names[name] = DefinedName(name, attr_text=text)
    book["S"].defined_names["Local"] = DefinedName("Local", attr_text="S!$A$3")
    for ref, held in cells.items():
        book["S"][ref] = held
    return saved(book)


def cells_in(contents, *flags):
    """Each cell of each sheet, by the sheet's name and the cell's address."""
    result = under("workbook", contents, "convert", *flags)
    assert result.code == 0, result.err
    sheets = json.loads(result.out)["sheets"]
    return {(sheet["name"], cell["ref"]): cell for sheet in sheets for cell in sheet["cells"]}


def values_in(contents, *refs):
    cells = cells_in(contents)
    return [cells["S", ref].get("value") for ref in refs]


def wrong_among(cases, make_book):
    """Python takes True for 1, so the kinds are compared too."""
    cells = {f"H{row}": "=" + formula for row, (formula, _) in enumerate(cases, 11)}
    values = values_in(make_book(cells), *cells)
    return [
        (formula, text, value)
        for (formula, text), value in zip(cases, values, strict=True)
        if value != value_of(text) or isinstance(value, bool) != text.isalpha()
    ]


@pytest.mark.parametrize("family", CASES)
def test_formulas_give_the_values_that_excel_gives(family):
    assert wrong_among(pairs(CASES[family]), book_around) == []


def test_every_function_in_the_manual_has_a_case():
    manual = (ROOT / "docs/reference/workbooks.md").read_text().split("| Kind | Functions |")[1]
    listed = set(re.findall(r"\b[A-Z][A-Z0-9.]*(?=,| \|)", manual.split("\n\n")[0]))
    called = set(re.findall(r"([A-Z][A-Z0-9.]*)\(", "".join(CASES.values())))
    assert listed ^ called == {"NOW", "TODAY"}


def test_dates_may_count_from_1904():
    cases = """
        DATE(2027,3,1) -> 44985 | DATE(1904,1,1) -> 0 | DATE(1903,12,31) -> #NUM! | YEAR(0) -> 1904
        DAY(60) -> 1 | WEEKDAY(44985) -> 2 | "2027-03-01"+0 -> 44985 | EOMONTH(44985,0) -> 45015
        WORKDAY(44985,5) -> 44992 | TEXT(44985,"yyyy-mm-dd") -> "2027-03-01"
    """

    def make_book(cells):
        rows = [[]] * 10 + [{"H": formula} for formula in cells.values()]
        return as_workbook(S=rows, epoch=CALENDAR_MAC_1904)

    assert wrong_among(pairs(cases), make_book) == []


def test_a_range_where_one_value_is_wanted_gives_the_cell_in_the_same_row():
    cells = {f"G{row}": "=Amounts*2" for row in (1, 2, 5)}
    cells |= {f"H{row}": "=Lines[[#This Row],[Qty]]" for row in (2, 3, 9)}
    assert values_in(book_around(cells), *cells) == [20, 40, "#VALUE!", 2, 3, "#VALUE!"]


def test_an_array_formula_fills_its_cells():
    book = book_around(
        {
            "G1": "=SUM(H1:H2)",
            "H1": ArrayFormula("H1:H3", "=A1:A2*C1:C2"),
            "I1": ArrayFormula("I1", '=SUM(IF(B1:B4="sand",A1:A4))'),
            "J1": ArrayFormula("J1:K2", "=TRANSPOSE(A1:A2)"),
        }
    )
    assert values_in(book, "G1", "H1", "H2", "H3", "I1") == [105, 25, 80, "#N/A", 40]
    assert values_in(book, "J1", "K1", "J2", "K2") == [10, 20, 10, 20]


def test_a_shared_formula_moves_only_its_relative_references():
    book = book_around({"G1": "=A1+$A1+A$1+$A$1", "G2": "=0", "I2": "=0"})
    book = with_replaced(book, "<f>A1", '<f t="shared" si="0" ref="G1:I2">A1')
    cells = cells_in(with_replaced(book, "<f>0</f>", '<f t="shared" si="0"/>'))
    assert [(cells["S", ref]["formula"], cells["S", ref]["value"]) for ref in ("G2", "I2")] == [
        ("=A2+$A2+A$1+$A$1", 60),
        ("=C2+$A2+C$1+$A$1", 36.5),
    ]


@pytest.mark.parametrize(
    "column",
    [
        "A1 -> 10 | A2 -> 20 | A2 -> 20 | A4 -> 40",
        "$A$1 -> 10 | $A$2 -> 20 | A$3 -> 30 | A$4 -> 40",
        "A1*2 -> 20 | A2*3 -> 60 | A3*30 -> 900",
        '"A1" -> "A1" | "A2" -> "A2" | "x""A3" -> "x"A3" | "x""A4" -> "x"A4"',
        'INDIRECT("A1") -> 10 | INDIRECT("A1") -> 10 | INDIRECT("A3") -> 30',
        "1E1 -> 10 | 1E2 -> 100 | 1.E3 -> 1000 | 1.E4 -> 10000",
        "LOG10(100) -> 2 | LOG10(1000) -> 3",
        "Q1!$A$1 -> 1 | Q2!$A$1 -> 2 | 'Q1'!$A$1 -> 1 | 'Q2'!$A$1 -> 2",
        "SUM('Q1:Q2'!$A$1) -> 3 | SUM('Q2:Q2'!$A$1) -> 2",
        "ROW() -> 1 | ROW() -> 2",
        "SUM(A$1:A1) -> 10 | SUM(A$1:A2) -> 30 | SUM(A2:A3) -> 50",
        "SUM(A$2:A1) -> 30 | SUM(A$2:A2) -> 20 | SUM(A$2:A3) -> 50",
        "SUM(Q1!1:1) -> 1 | SUM(Q1!2:2) -> 0 | SUM(Q1!1:1) -> 1",
    ],
)
def test_a_formula_that_looks_like_a_copy_of_the_one_above_has_its_own_value(column):
    cases = pairs(column)
    rows = [{"A": 10 * row} for row in range(1, 5)]
    for row, (formula, _) in zip(rows, cases, strict=False):
        row["C"] = "=" + formula
    cells = cells_in(as_workbook(S=rows, Q1=[[1]], Q2=[[2]]))
    read = [cells["S", f"C{row + 1}"] for row in range(len(cases))]
    assert [(each["formula"], each.get("value")) for each in read] == [
        ("=" + formula, value_of(text)) for formula, text in cases
    ]


def test_the_same_formula_on_another_sheet_reads_that_sheet():
    cells = cells_in(as_workbook(S=[[1, "=A1"]], T=[[2, "=A1"], [3, "=A2"]]))
    assert [cells[at]["value"] for at in [("S", "B1"), ("T", "B1"), ("T", "B2")]] == [1, 2, 3]


def test_long_ranges_that_share_a_top_give_each_its_own_result():
    """What is learnt of one such range is kept for the next. Their amounts are computed later."""
    chance = random.Random(1)
    keys = [
        chance.choice([f"k{number}", f"K{number}"]) for number in chance.choices(range(90), k=300)
    ]
    rows = [{"D": key, "E": "=ROW()*2"} for key in keys]
    expected = []
    for row in rows:
        end, key = chance.randint(65, 300), f"k{chance.randrange(90)}"
        met = [at for at, each in enumerate(keys[:end], 1) if each.lower() == key]
        row["A"] = f"=SUM(E$1:E${end})"
        row["B"] = f'=SUMIF(D$1:D${end},"{key}",E$1:E${end})'
        row["C"] = f'=VLOOKUP("{key}",D$1:E${end},2,FALSE)'
        expected += [end * (end + 1), 2 * sum(met), 2 * met[0] if met else "#N/A"]
    refs = [f"{column}{row}" for row in range(1, 301) for column in "ABC"]
    assert values_in(as_workbook(S=rows), *refs) == expected


# Stored values

READS_V = (
    heading()
    + '[input.columns]\nv = { type = "number" }\nnote = {}\n'
    + rule("expr", scope="rows[]", expr="self.v == 36")
)


def storing(formula, value, column="C"):
    """A row of 6, 6, 36 and a note, with the formula in place of one of the last two."""
    row = {"A": 6, "B": 6, "C": 36, "D": "x"} | {column: "=" + formula}
    book = as_workbook(S=[["a", "b", "v", "note"], row])
    if value is None:
        return book
    book = with_replaced(book, r"<v ?(/>|></v>)", f"<v>{value}</v>")
    return with_replaced(book, ' fullCalcOnLoad="1"', "", "workbook.xml")


def judged(contents, *flags, policy=READS_V):
    return vetbox("validate", file_of(contents), "--policy", write("p.toml", policy), *flags)


def remarks(contents, *flags, **options):
    """The exit code, and the findings other than a rule's pass."""
    result = judged(contents, "--json", *flags, **options)
    told = [each for each in result.findings if not each["ok"] or "INPUT" in each["rule_id"]]
    return result.code, sorted((each["rule_id"], each["severity"]) for each in told)


def test_a_formula_with_no_stored_value_is_computed():
    assert remarks(storing("A2*B2", None)) == (0, [])
    assert remarks(storing("A2+B2", None)) == (1, [("R", "fail")])


def test_a_formula_with_no_value_at_all_is_an_error_only_where_a_rule_needs_it():
    result = judged(storing("FACT(A2)", None))
    assert (result.code, "S!C2" in result.err, "function FACT" in result.err) == (2, True, True)
    assert judged(storing("FACT(A2)", None, column="D")).code == 0


@pytest.mark.parametrize(("formula", "code"), [("=A2*B2", 0), ("=A2*B2*2", 1)])
def test_the_zeros_that_xlsxwriter_stores_are_placeholders(formula, code):
    with xlsxwriter.Workbook("x.xlsx") as book:
        sheet = book.add_worksheet("S")
        sheet.write_row(0, 0, ["a", "b", "v", "note"])
        sheet.write_row(1, 0, [6, 6, formula, "x"])
    assert b"</f><v>0</v>" in zipfile.ZipFile("x.xlsx").read("xl/worksheets/sheet1.xml")
    assert remarks(Path("x.xlsx").read_bytes()) == (code, [("R", "fail")] * code)


@pytest.mark.parametrize(
    ("formula", "value", "agrees"),
    [
        ("A2*B2", 36, True),
        ("1E6+0.0005", 1000000, True),
        ("1E6+0.002", 1000000, False),
        ("5E-10", 0, True),
        ("2E-9", 0, False),
        ("1/0", 0, False),
    ],
)
def test_a_stored_value_agrees_to_nine_digits(formula, value, agrees):
    expected = (0, []) if agrees else (1, [("INPUT-201", "fail")])
    assert remarks(storing(formula, value, column="D")) == expected


def test_the_rules_see_a_stored_value_that_differs_and_the_report_has_both():
    book = storing("A2+B2", 36)
    assert remarks(book) == (1, [("INPUT-201", "fail")])
    assert "the stored value is 36, but =A2+B2 gives 12" in judged(book).out


def test_a_stored_value_that_differs_can_be_waived():
    waiver = (
        '[[waiver]]\nrule = "INPUT-201"\nreason = "Agreed"\nowner = "Ada"\nexpires = 2027-06-30\n'
    )
    book, policy = storing("A2+B2", 36), READS_V + waiver
    assert judged(book, "--as-of", "2027-06-30", policy=policy).code == 0
    assert judged(book, "--as-of", "2027-07-01", policy=policy).code == 1


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("FACT(A2)", "the function FACT"),
        ("RAND()", "chance"),
        ("TODAY()", "the date"),
        ("[1]Rates!A1", "another workbook"),
        ("C2+D2", "a circular reference"),
        ("1+", "cannot be read"),
        ('"3/4/2027"+0', "regions differ"),
        ("SUMPRODUCT(IF(A2:B2>0,1,0))", "IF over a range"),
    ],
)
def test_a_stored_value_that_cannot_be_checked_warns_only_if_a_rule_reads_it(formula, cause):
    book = storing(formula, 36)
    assert remarks(book) == (0, [("INPUT-005", "info"), ("INPUT-106", "warn")])
    assert cause in judged(book).out
    assert remarks(storing(formula, 36, column="D")) == (0, [("INPUT-005", "info")])


def test_a_value_that_rests_on_an_unchecked_one_is_unchecked_too():
    book = with_replaced(storing("A2*B2", 36), '(<c r="A2"[^>]*>)', r"\1<f>FACT(3)</f>")
    assert remarks(book) == (0, [("INPUT-005", "info"), ("INPUT-106", "warn")])
    assert "FACT, which vetbox does not compute, in S!A2" in judged(book).out


def test_today_is_the_date_to_judge_by():
    book = storing("TODAY()+INT(NOW())-2*DATE(2027,3,1)", None)
    assert judged(book, "--as-of", "2027-03-19").code == 0
    assert judged(book, "--as-of", "2027-03-20").code == 1
    assert judged(book, policy=READS_V.replace("gate =", "as_of = 2027-03-19\ngate =")).code == 0
    result = judged(book)
    assert (result.code, "--as-of" in result.err) == (2, True)


@pytest.mark.parametrize(("formula", "code"), [("A2*B2", 0), ("FACT(A2)", 123)])
def test_a_value_that_cannot_be_checked_fails_a_gated_output(world, formula, code):
    output = {"file": "backend/out.xlsx", "policy": "v.toml", "release": "approved/out.xlsx"}
    world.write("project/v.toml", READS_V)
    world.write("project/backend/draft", "").write_bytes(storing(formula, 36))
    gate(world, outputs=[output])
    result = world.run("cp draft out.xlsx")
    assert (result.code, "INPUT-106" in result.err) == (code, code != 0), result.err
    assert (world.project / "approved/out.xlsx").exists() == (code == 0)


# Real workbooks, whose stored values are the oracle


def without_stored_values(contents):
    def erase(xml):
        return re.sub(rb"(</f>|<f\b[^>]*/>)\s*<v\b[^>]*?(/>|>[^<]*</v>)", rb"\1", xml)

    return with_part_changed(contents, ".xml", erase)


def is_same(value, stored):
    """Some programs store a number as text, and no text for a formula that names a blank cell."""
    if isinstance(value, str):
        return value.split() == str(stored).split() or value[:1] == str(stored)[:1] == "#"
    try:
        return value == pytest.approx(float(stored or 0), rel=1e-9, abs=1e-9)
    except ValueError:
        return False


def recomputed(folder):
    """How many formulas give their stored value or none, and those that give another."""
    counts, wrong = Counter(), []
    for path in sorted((SHARED / folder).glob("*.xlsx")):
        contents = path.read_bytes()
        erased = without_stored_values(contents)
        cells, later = (cells_in(erased, "--as-of", day) for day in ("1990-01-01", "2090-06-15"))
        for at, cell in cells_in(contents).items():
            if "stored" not in cell or cells[at] != later[at]:
                continue
            if "value" not in cells[at]:
                counts["absent"] += 1
            elif is_same(cells[at]["value"], cell["stored"]):
                counts["right"] += 1
            else:
                wrong.append((path.name, at, cell, cells[at]["value"]))
    return counts, wrong


@needs_shared
def test_real_workbooks_give_their_stored_values_again():
    counts, wrong = recomputed("samples/sheets")
    assert wrong == []
    assert counts["right"] >= max(6000, 0.99 * counts.total())


@needs_shared
def test_no_formula_of_the_public_suites_gives_another_value_in_silence():
    counts, wrong = recomputed("suites/xlsx-formulas")
    assert wrong == []
    assert counts["right"] >= 16_000


# Limits


def long_book(rows):
    """openpyxl would take a minute for so many rows, each of which is given as its cells' XML."""
    body = "".join(f"<row>{cells}</row>" for cells in rows).encode()
    return with_part_changed(
        as_workbook(S=[[1]]),
        "sheet1.xml",
        lambda xml: re.sub(rb"<row .*</row>", lambda _: body, xml),
    )


def audited(contents, megabytes=512):
    line = "validate", file_of(contents), "--policy", "builtin:workbook"
    return capped(*line, seconds=20, megabytes=megabytes)


def test_only_so_many_differing_values_are_listed():
    result = audited(long_book(["<c><f>1+1</f><v>3</v></c>"] * 205))
    assert result.out.count("the stored value is 3") == 200
    assert "(5 more stored values differ)" in result.out


def test_a_long_circle_is_reported_once():
    count = 20_000
    result = audited(long_book(f"<c><f>A{(row + 1) % count + 1}</f></c>" for row in range(count)))
    assert (result.code, result.out.count("needs its own result")) == (1, 1)


def test_a_chain_of_a_million_cells_is_computed():
    """Each cell needs the one below it. Only the first has a stored value, which is wrong."""
    count = 100_000 if is_sanitized() else 1_000_000
    first = f'<c><f t="shared" si="0" ref="A1:A{count}">A2+1</f><v>7</v></c>'
    rest = (f'<c r="A{row}"><f t="shared" si="0"/></c>' for row in range(2, count + 1))
    result = audited(long_book([first, *rest]), megabytes=2048)
    assert (result.code, f"=A2+1 gives {count:,};" in result.out) == (1, True), result.err


@pytest.mark.parametrize(
    ("formula", "value"),
    [("SUM(A:A)", 200_010_000), ("SUM(A$1:A{row})", 200_010_000), ("MATCH(A{row},A:A,0)", 20_000)],
)
def test_a_whole_column_may_be_read_in_every_row(formula, value):
    rows = [
        f"<c><v>{row}</v></c><c><f>{formula.format(row=row)}</f></c>" for row in range(1, 20_001)
    ]
    rows[-1] = rows[-1].replace("</f>", "</f><v>7</v>")
    result = audited(long_book(rows))
    assert (f" gives {value:,};" in result.out, "limit" in result.out) == (True, False)


def test_work_past_the_limit_of_a_workbook_is_named():
    rows = ['<c><f>SUM(LEN(REPT("abcdefghij",SEQUENCE(1000,1,3000,0))))</f></c>'] * 100
    result = audited(long_book(rows))
    assert result.code == 1
    assert "more work than the limit for a workbook of this size" in result.out


TOO_DEEP = "more operations inside one another than the limit of 512"
PAST_LIMITS = {
    "bytes": ("1" + "+1" * 16384, "longer than the limit of 32 KiB"),
    "brackets": ("(" * 512 + "1" + ")" * 512, TOO_DEEP),
    "calls": ("ABS(" * 512 + "1" + ")" * 512, TOO_DEEP),
    "percent signs": ("(" * 60 + "1" + ("%" * 500 + ")") * 60, TOO_DEEP),
    "arrays": ("SUM(SEQUENCE(1000000,100))", "larger than the limit of 128 MiB"),
}


@pytest.mark.parametrize("limit", PAST_LIMITS)
def test_a_formula_past_a_limit_names_it(limit):
    formula, words = PAST_LIMITS[limit]
    result = audited(long_book([f"<c><f>{formula}</f></c>"]))
    assert (result.code, "WBK-003" in result.out, words in result.out) == (1, True, True)


def test_a_formula_just_within_the_limits_is_computed():
    formulas = ["1" + "+1" * 16383, "(" * 511 + "2" + ")" * 511, "ABS(" * 511 + "3" + ")" * 511]
    book = long_book(f"<c><f>{each}</f></c>" for each in formulas)
    assert values_in(book, "A1", "A2", "A3") == [16384, 2, 3]


def test_a_name_that_stands_for_itself_meets_the_limit_of_depth():
    book = with_replaced(book_around({"G1": "=Vat"}), ">0.2<", ">Vat+1<", "workbook.xml")
    assert TOO_DEEP in audited(book).out
