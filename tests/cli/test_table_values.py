"""Placeholders of formulas, percentages among amounts, and the naming of unreadable cells."""

import re

import pytest
from caps import capped
from sheets import as_csv, as_workbook, file_of, mapped, under, with_replaced

HEADER = ["Code", "Description", "Amount"]
ON_OPENING = '<calcPr calcId="124519" fullCalcOnLoad="1"/>'
BY_EXCEL = '<calcPr calcId="191029"/>'
BY_LIBREOFFICE = '<calcPr iterateCount="100" refMode="A1" iterate="false" iterateDelta="0.001"/>'
NEVER = '<calcPr calcId="124519" calcMode="manual" calcOnSave="0"/>'


def stored(settings, *formulas, kind=""):
    """A row of 6, 6 and 50%, and under the heading `v` each formula with its stored value."""
    rows = [["a", "b", "c", "v"], [6, 6, 0.5], *([*[None] * 3, "=" + f] for f, _ in formulas)]
    book = as_workbook(**{"Other one": [["x"], [6]]}, S=rows, formats={"C2": "0%"})
    values = iter(value for _, value in formulas)
    book = with_replaced(
        book,
        r">(<f>[^<]*</f>)<v ?(/>|></v>)",
        lambda found: f"{kind}>{found[1]}<v>{next(values)}</v>",
        "sheet2.xml",
    )
    return with_replaced(book, "<calcPr[^>]*>", settings, "workbook.xml")


def read(book):
    """The values, or the cells that are refused because they have none."""
    result = mapped(book, columns={"v": {"type": "number"}}, needed=["v"])
    if result.code == 0:
        return [row["v"] for row in result.json["rows"]]
    return re.findall(r"S!(D\d+)", result.err)


def differing(book):
    """The cells whose stored value is not their formula's."""
    found = under("workbook", book, "validate", "--json").findings
    return [each["place"] for each in found if each["rule_id"] == "INPUT-201"]


@pytest.mark.parametrize("settings", [ON_OPENING, ON_OPENING.replace('"1"', '"true"')])
@pytest.mark.parametrize(("zero", "kind"), [("0", ""), ("0.0", ' t="n"'), ("0", ' t="str"')])
def test_placeholders_are_computed_or_named(settings, zero, kind):
    book = stored(settings, ("PRODUCT(A2:B2)", zero), ("SUM(D3:D3)", zero), kind=kind)
    assert (read(book), differing(book)) == ([36, 36], [])
    book = stored(settings, ("BESSELJ(A2,B2)", zero), ("SUM(D3:D3)", zero), kind=kind)
    assert set(read(book)) == {"D3", "D4"}


def test_empty_text_is_a_placeholder_too():
    assert read(stored(ON_OPENING, ("A2*B2", ""), kind=' t="str"')) == [36]


@pytest.mark.parametrize("settings", [BY_EXCEL, BY_LIBREOFFICE, NEVER, ""])
def test_a_zero_that_a_spreadsheet_program_stored_is_a_value_like_any_other(settings):
    book = stored(settings, ("MOD(A2,B2)", 0), ("A2*B2", 0), ("A2+B2", 12))
    assert (read(book), differing(book)) == ([0, 0, 12], ["S!D4"])


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("A2-B2", 0),
        ("A2*C2-3", 0),
        ("'Other one'!A2-S!A2", 0),
        ("A2-B2*2", -6),
        ("A2--B2", 12),
        ("D4*2", 24),
    ],
)
def test_a_placeholder_among_values_that_the_writer_worked_out(formula, value):
    assert read(stored(ON_OPENING, (formula, 0), ("A2+B2", 12))) == [value, 12]


@pytest.mark.parametrize("formula", ["A2/Z9", "A1*0", "D3", "Gone!A1", "(("])
def test_a_placeholder_never_hides_an_error(formula):
    assert set(read(stored(ON_OPENING, (formula, 0), ("A2+B2", 12)))) == {"D3"}


def test_the_later_cells_of_an_array_formula_may_be_placeholders():
    book = stored(ON_OPENING, ("A2:A3*2+1", 13), ("X", 0))
    book = with_replaced(book, "<f>A2:", '<f t="array" ref="D3:D4">A2:', "sheet2.xml")
    assert read(with_replaced(book, "<f>X</f>", "", "sheet2.xml")) == [13, 1]


def test_a_placeholder_matters_only_where_it_is_read():
    assert mapped(stored(ON_OPENING, ("X()", 0)), columns={"a": {}}).json["rows"] == [{"a": "6"}]


def test_many_long_sums_take_little_time():
    book = stored(BY_EXCEL, *[("SUM(D3:D30002)", 0)] * 30000)
    assert capped("convert", file_of(book), seconds=5, megabytes=300).code == 2


def budget(*amounts):
    return [HEADER, *([str(i), "Work", each] for i, each in enumerate(amounts))]


@pytest.mark.parametrize(
    "amounts",
    [("50%", 50), ("50 %", "40%", 10), ("(5%)", 10), ("%5", 10), ("50%",), ("50%", 0, "-")],
)
def test_a_percentage_is_no_amount(amounts):
    assert re.search("cell C2: .* is a percentage", under("budget", as_csv(budget(*amounts))).err)


@pytest.mark.parametrize(
    ("number", "code"), [(0.5, "0%"), (0.5, "0.000%;[Red]-0%"), (50, '0"%"'), (50, "0\\%")]
)
def test_nor_is_a_cell_that_is_shown_as_one(number, code):
    book = as_workbook(S=budget(50, number), formats={"C3": code})
    assert "cell S!C3: 50% is a percentage" in under("budget", book).err
    assert "cell S!C3: 50% is a percentage" in mapped(book).err


def own(title, *cells):
    text = as_csv([["name", title], *(["x", each] for each in cells)])
    result = mapped(text, columns={"name": {}, "v": {"header": title, "type": "number"}})
    return "percentage" in result.err or [row["v"] for row in result.json["rows"]]


def test_another_column_is_known_by_its_heading_or_by_most_of_its_cells():
    assert own("Outlay", 20, "50%") is True
    assert own("Outlay", "$20", "50%", "10%") is True
    assert own("Outlay", 2000, "50%", "10%") is True
    assert own("Outlay", 20, "0%") == [20, 0]
    assert own("Done", "50%", "100%", 20) == [50, 100, 20]
    assert own("Done", "50%", 0, 0, "-") == [50, 0, 0, 0]
    assert own("Done (%)", "50%", 20, 30) == own("Progress", "50%", 20, 30) == [50, 20, 30]


@pytest.mark.parametrize(
    ("line", "code"),
    [
        (["Contingency", None, None, "10%", 100], 0),
        (["Overhead", 1000, "%", "10%", 100], 0),
        (["Overhead", "10%", "%", 1000, 100], 0),
        (["Overhead", "10%", "%", None, 100], 0),
        (["Overhead", 1000, "%", "10%", 110], 1),
        (["Fence", 10, "m", "10%", 100], 2),
        (["Fence", "10%", "m", 10, 100], 2),
        (["Overhead", None, None, None, "100%"], 2),
    ],
)
def test_an_estimate_may_have_a_percentage_as_a_rate_or_a_quantity(line, code):
    header = ["Description", "Qty", "Unit", "Rate", "Amount"]
    rows = [header, ["Slab", 10, "m", 60, 600], ["Kerb", 20, "m", 20, 400], line]
    rows.append(["Total", None, None, None, 1100])
    assert under("estimate", as_csv(rows), "validate").code == code


def test_a_pay_application_has_percentages_only_as_rates():
    def application(cover, stored_material):
        header = ["Description", "Scheduled", "Stored", "Completed", "Balance", "Retainage rate"]
        lines = [["Slab", 90, stored_material, 50, 40, "5%"], ["Kerb", 9, 0, 0, 9, 10]]
        return under("pay_application", as_csv([cover, header, *lines]))

    tree = application(["Retainage rate", "5%"], 50).json
    assert [each["retainage_pct"] for each in (tree, *tree["items"])] == [5, 5, 10]
    assert "cell C3: 50% is a percentage" in application(["Retainage rate", 5], "50%").err
    assert "cell B1: 5% is a percentage" in application(["Payment due", "5%"], 50).err


def test_all_unreadable_cells_are_named_at_once():
    rows = [["n", "d", "b"], ["#REF!", "soon", "maybe"], ["=X()", "#N/A", "y"], ["$1"], ["€2"]]
    kinds = {"n": "number", "d": "date", "b": "boolean"}
    columns = {k: {"type": v} for k, v in kinds.items()}
    result = mapped(as_workbook(S=rows), columns=columns, needed=list(kinds))
    assert result.err.endswith(
        "cell S!A2: it holds the error #REF!; repair its formula. Also an error value: S!B3"
        " ('#N/A'). Also a formula with no value: S!A3. Also not a date: S!B2 ('soon')."
        " Also neither yes nor no: S!C2 ('maybe'). Also in another currency: S!A5 ('€2')\n"
    )


@pytest.mark.parametrize("name", ["S", "名" * 31])
def test_the_rest_of_many_are_counted(name):
    message = under("budget", as_workbook(**{name: budget(*["tbc"] * 500)})).err
    named = len(re.findall(r"!C\d+", message))
    assert named > 5
    assert message.endswith(f"and {500 - named} more that cannot be read\n")


@pytest.mark.parametrize(("save", "name"), [(as_csv, "csv"), (lambda r: as_workbook(S=r), "xlsx")])
def test_row_conditions_know_the_format_and_the_family(save, name):
    rows = [["a"], ["csv"], ["xlsx"], ["json"], ["sheet"]]
    skip = "self.a in [format, family] && doc == null && baseline == null"
    left = {row["a"] for row in mapped(save(rows), skip_rows=skip).json["rows"]}
    assert left == {"csv", "xlsx", "json"} - {name}
