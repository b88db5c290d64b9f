"""One table, in the ways that people and programs save it."""

import csv
import io
import re
import zipfile

import openpyxl
from support import ALWAYS_OK, heading, rule, toml_value, vetbox, write


def as_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def as_workbook(*, epoch=None, formats=None, states=None, **sheets):
    """`formats` gives the number format of some cells of the last sheet. `states` hides sheets."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    book.epoch = epoch or book.epoch
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = (states or {}).get(name, "visible")
        for row in rows:
            sheet.append(row)
    for address, code in (formats or {}).items():
        sheet[address].number_format = code
    saved = io.BytesIO()
    book.save(saved)
    return saved.getvalue()


def with_part_changed(workbook, part, change):
    saved = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(workbook)) as old,
        zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED) as new,
    ):
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if name.endswith(part) else old.read(name))
    return saved.getvalue()


def with_replaced(workbook, old, new, part="sheet1.xml"):
    """`old` is a pattern, which must match."""

    def replace(xml):
        changed, count = re.subn(old, new, xml.decode())
        assert count, (old, xml)
        return changed.encode()

    return with_part_changed(workbook, part, replace)


def under(policy, contents, command="convert", *flags):
    return vetbox(command, file_of(contents), "--policy", f"builtin:{policy}", *flags)


def input_table(**settings):
    return "[input]\n" + "".join(f"{key} = {toml_value(v)}\n" for key, v in settings.items())


def file_of(contents):
    is_workbook = isinstance(contents, bytes) and contents.startswith(b"PK")
    return write("t.xlsx" if is_workbook else "t.csv", contents)


def mapped(contents, *flags, needed=(), **settings):
    """`needed` has the fields that a rule names."""
    rules = rule("required", scope="rows[]", fields=needed) if needed else ALWAYS_OK
    policy = write("p.toml", heading() + input_table(**settings) + rules)
    return vetbox("convert", file_of(contents), "--policy", policy, *flags)


def extending(parent, rest):
    return write("p.toml", f'[policy]\nname = "own"\nextends = "builtin:{parent}"\n{rest}')


def verdict_on(path, policy, *flags):
    """The exit code, and each rule that warned or failed with its place."""
    result = vetbox("validate", path, "--policy", policy, "--json", *flags)
    assert result.code != 2, result.err
    faults = [each for each in result.findings if not each["ok"] and each["severity"] != "info"]
    return result.code, [(each["rule_id"], each["place"]) for each in faults]
