"""Write the workbooks that the manual uses: example_workbooks.py FOLDER

The XML is written here because openpyxl cannot store a value with a formula.
"""

import sys
import zipfile
from pathlib import Path
from string import ascii_uppercase
from typing import NamedTuple
from xml.sax.saxutils import escape

SCHEMAS = "http://schemas.openxmlformats.org"
MAIN = f"{SCHEMAS}/spreadsheetml/2006/main"
LINKS = f"{SCHEMAS}/officeDocument/2006/relationships"
OFFICE = "application/vnd.openxmlformats-officedocument.spreadsheetml"


class Formula(NamedTuple):
    text: str
    stored: float


Cell = str | float | Formula | None

# Row 5 was not recalculated, row 7 has a typed amount, and the total stops short of row 9.
TENDER: list[list[Cell]] = [
    ["Tender for the Alder Lane depot"],
    [],
    ["Item", "Scope of work", "Est. Qty", "Unit", "All-in", "Line total"],
    ["A1", "Excavation", 420, "m3", 18.5, Formula("C4*E4", 7770)],
    ["A2", "Footings", 64, "m3", 210, Formula("C5*E5", 12600)],
    ["A3", "Ground slab", 380, "m2", 62, Formula("C6*E6", 23560)],
    ["A4", "Blockwork", 510, "m2", 48, 22000],
    ["A5", "Roof sheeting", 400, "m2", 35, Formula("C8*E8", 14000)],
    ["A6", "Roller doors", 3, "each", 2900, Formula("C9*E9", 8700)],
    [None, "Total", None, None, None, Formula("SUM(F4:F8)", 79930)],
]

# Row 6 has a typed score, and no owner.
RISKS: list[list[Cell]] = [
    ["Risk register, Alder Lane"],
    [],
    ["Hazard", "Chance", "Severity", "Risk score", "Controls", "Status", "Risk owner", "Due"],
    ["Open slab edge", 3, 5, Formula("B4*C4", 15), "Guard rails", "Open", "Foreman", "2027-03-16"],
    ["Dry cutting", 4, 3, Formula("B5*C5", 12), "Extraction", "Open", "Mason", "2027-03-22"],
    ["Reversing lorries", 3, 4, 6, "Barriers", "Open", "TBD", "2027-03-19"],
    ["Trailing leads", 4, 2, Formula("B7*C7", 8), "Covers", "Open", "Electrician", "2027-03-31"],
    ["Noise", 2, 2, Formula("B8*C8", 4), "Enclosure", "Open", "Foreman", "2027-04-09"],
]


def cell_xml(ref: str, cell: Cell) -> str:
    if cell is None:
        return ""
    if isinstance(cell, Formula):
        return f'<c r="{ref}"><f>{escape(cell.text)}</f><v>{cell.stored}</v></c>'
    if isinstance(cell, str):
        return f'<c r="{ref}" t="inlineStr"><is><t>{escape(cell)}</t></is></c>'
    return f'<c r="{ref}"><v>{cell}</v></c>'


def row_xml(number: int, row: list[Cell]) -> str:
    cells = (cell_xml(f"{ascii_uppercase[at]}{number}", cell) for at, cell in enumerate(row))
    return f'<row r="{number}">{"".join(cells)}</row>'


def link_xml(kind: str, target: str) -> str:
    return (
        f'<Relationships xmlns="{SCHEMAS}/package/2006/relationships">'
        f'<Relationship Id="rId1" Type="{LINKS}/{kind}" Target="{target}"/></Relationships>'
    )


def write_workbook(path: Path, sheet: str, rows: list[list[Cell]]) -> None:
    body = "".join(row_xml(number, row) for number, row in enumerate(rows, 1))
    parts = {
        "[Content_Types].xml": (
            f'<Types xmlns="{SCHEMAS}/package/2006/content-types"><Default Extension="rels" '
            'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
            f'<Override PartName="/xl/workbook.xml" ContentType="{OFFICE}.sheet.main+xml"/>'
            f'<Override PartName="/xl/sheet1.xml" ContentType="{OFFICE}.worksheet+xml"/></Types>'
        ),
        "_rels/.rels": link_xml("officeDocument", "xl/workbook.xml"),
        "xl/_rels/workbook.xml.rels": link_xml("worksheet", "sheet1.xml"),
        "xl/workbook.xml": (
            f'<workbook xmlns="{MAIN}" xmlns:r="{LINKS}"><sheets>'
            f'<sheet name="{sheet}" sheetId="1" r:id="rId1"/></sheets></workbook>'
        ),
        "xl/sheet1.xml": f'<worksheet xmlns="{MAIN}"><sheetData>{body}</sheetData></worksheet>',
    }
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in parts.items():
            # A ZipInfo has a fixed date, so every run writes the same bytes.
            archive.writestr(zipfile.ZipInfo(name), text, zipfile.ZIP_DEFLATED)


if __name__ == "__main__":
    write_workbook(Path(sys.argv[1], "tender.xlsx"), "Bill", TENDER)
    write_workbook(Path(sys.argv[1], "risk_register.xlsx"), "Risks", RISKS)
