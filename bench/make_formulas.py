"""Write a priced bill whose formulas have no stored values: make_formulas.py FILE FORMULAS

The first sheet has only the total, so a program that exports it computes all and writes little."""

import sys

import openpyxl

FORMULAS_PER_ROW = 5
TRADES = 20


def line(row: int) -> list[object]:
    return [
        f"T{row % TRADES}",
        1 + row % 97,
        f"=VLOOKUP(A{row},Rates!$A$1:$B${TRADES},2,FALSE)",
        f"=ROUND(B{row}*C{row},2)",
        f"=IF(D{row}>1000,D{row}*0.05,0)",
        f"=SUM(D{row}:E{row})",
        f"=N(G{row - 1})+F{row}",
    ]


def write(path: str, formulas: int) -> None:
    last = formulas // FORMULAS_PER_ROW + 1
    book = openpyxl.Workbook(write_only=True)
    book.create_sheet("Total").append(["Total", f"=SUM(Lines!F2:F{last})", f"=Lines!G{last}"])
    rates = book.create_sheet("Rates")
    for trade in range(TRADES):
        rates.append([f"T{trade}", 10.25 + trade])
    lines = book.create_sheet("Lines")
    lines.append(["Trade", "Qty", "Rate", "Net", "Fee", "Amount", "To date"])
    for row in range(2, last + 1):
        lines.append(line(row))
    book.save(path)


if __name__ == "__main__":
    write(sys.argv[1], int(sys.argv[2]))
