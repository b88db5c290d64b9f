"""Real budgets and safety tables, against the facts that were counted for them."""

from decimal import Decimal

import pytest
from samples import facts_by_sample, sample
from sheets import extending, mapped, verdict_on
from support import needs_shared, vetbox, write

pytestmark = needs_shared
FACTS = facts_by_sample("budget/", "safety/")


@pytest.mark.parametrize("name", [name for name, facts in FACTS.items() if "sum" in facts])
@pytest.mark.whole_command
def test_each_recorded_sum_is_exact(name):
    facts = FACTS[name]
    letter = chr(ord("A") + int(facts["column"]) - 1)
    has_pack = "duesseldorf" not in name
    flags = ["--pack", "budget", "--column", f"amount={letter}"] if has_pack else []
    assert vetbox("init", "--from", sample(name), *flags).code == 0
    tree = vetbox("convert", sample(name), "--policy", "policy.toml").json
    rows, field = ("items", "amount") if has_pack else ("rows", f"column_{facts['column']}")
    amounts = [row[field] for row in tree[rows]] + ([tree["total"]] if "total" in tree else [])
    assert (len(amounts), sum(amounts)) == (int(facts["rows"]), Decimal(facts["sum"]))
    assert sum(amount < 0 for amount in amounts) == int(facts["negatives"])


@pytest.mark.parametrize(
    "name", [name for name in FACTS if name.endswith(".csv") and "safety" in name]
)
def test_every_row_of_a_register_is_read(name):
    assert len(vetbox("convert", sample(name)).json["rows"]) == int(FACTS[name]["rows"])


def test_a_table_that_no_number_format_fits_is_refused():
    contents = sample("budget/philadelphia-cash-fy09q1.csv").read_bytes()
    result = mapped(contents, columns={"april": {"header": "April 30", "type": "number"}})
    assert result.code == 2
    assert (
        "cell K6: '13,2' has a decimal comma, but '22.9' in cell K4 has a decimal point"
        in result.err
    )


def test_oklahoma_city_adds_up_once_its_repeated_codes_and_credits_are_allowed():
    policy = extending(
        "budget",
        """
        [auditor]
        allow_negative = true
        [input.columns]
        amount = { header = "FY2014 Amended Budget" }
        [[rule]]
        id = "BUD-005"
        enabled = false
        """,
    )
    path = sample("budget/okc-fy2014-detail.csv")
    assert verdict_on(path, policy) == (0, [])
    tree = vetbox("convert", path, "--policy", policy).json
    assert (len(tree["items"]), tree["total"]) == (4500, 1_148_266_346)


def arlington(year):
    return extending(
        "budget",
        f"""
        [input]
        skip_rows = "self.level in ['2', '3']"
        subtotal_rows = false
        total_row = {{ where = "self.level == '0'" }}
        [input.columns]
        code = {{ header = "LEVEL1" }}
        description = {{ header = "LEVEL1" }}
        amount = {{ header = {year} }}
        level = {{}}
        """,
    )


@pytest.mark.parametrize("table", ["funds", "revenues"])
def test_arlington_s_totals_are_off_in_just_the_recorded_years(table):
    name = f"budget/arlington-{table}.csv"
    codes = [verdict_on(sample(name), arlington(year))[0] for year in range(2008, 2019)]
    assert sum(codes) == int(FACTS[name]["years_where_level1_sum_differs"])
    tree = vetbox("convert", sample(name), "--policy", arlington(2013)).json
    assert tree["total"] == int(FACTS[name]["stated_total_2013"])


def test_arlington_s_subtotals_are_noticed_when_they_are_taken_for_lines():
    columns = {"fund": {"header": "LEVEL1"}, "amount": {"header": 2013, "type": "number"}}
    result = mapped(sample("budget/arlington-funds.csv").read_bytes(), columns=columns)
    assert [line.split()[2] for line in result.err.splitlines()] == ["3,", "5,", "7,", "9,", "11,"]


def test_the_sign_s_lines_add_up_and_one_is_beyond_the_rounding_of_its_rate():
    path = sample("budget/sign-bill-of-materials.csv")
    assert verdict_on(path, "builtin:budget") == (0, [])
    tree = vetbox("convert", path, "--policy", "builtin:budget").json
    assert (len(tree["items"]), tree["total"]) == (15, Decimal("37.94"))
    rules = [rule for rule, _ in verdict_on(path, "builtin:estimate")[1]]
    assert rules == ["EST-002"] + ["EST-003"] * 4


def test_this_year_s_budget_is_compared_with_last_year_s():
    policy = extending(
        "budget",
        """
        [input.columns]
        code = { header = "Code-2" }
        [[rule]]
        id = "BUD-005"
        enabled = false
        [[rule]]
        id = "YEAR"
        severity = "fail"
        check = "expr"
        params = { expr = "sum(baseline.items.map(i, i.amount)) - sum(self.items.map(i, i.amount)) == 17123276.08" }
        """,
    )
    last_year = ["--baseline", sample("budget/muenster-2008.csv")]
    faults = verdict_on(sample("budget/muenster-2009.csv"), policy, *last_year)[1]
    assert faults == [("INPUT-102", "A87"), ("BUD-002", "C22"), ("BUD-002", "C23")]  # no names


def test_the_osha_rates_check_out():
    national = vetbox("convert", sample("safety/osha-300a-national.json")).json
    employers = vetbox("convert", sample("safety/osha-300a-large-employers.json")).json
    years = [
        [each[key] for key in ["hours", "cases", "trir", "dart"]] for each in national.values()
    ]
    years += [[year[key] for key in "hctd"] for each in employers for year in each["y"].values()]
    lines = [f'{{"hours": {h}, "cases": {c}, "trir": {t}, "dart": {d}}}' for h, c, t, d in years]
    document = write("rates.json", f'{{"establishments": [{",".join(lines)}]}}')
    findings = vetbox("validate", document, "--policy", "builtin:osha_300a", "--json").findings
    for rule in ["OSH-007", "OSH-009"]:
        assert [each["ok"] for each in findings if each["rule_id"] == rule] == [True] * (3 + 429)


def test_an_incident_register_needs_no_set_up():
    code, faults = verdict_on(sample("safety/mine-incidents-invented.csv"), "builtin:safety_audit")
    assert (code, [rule for rule, _ in faults]) == (1, ["SAF-005"] * 4)  # "Under Investigation"
