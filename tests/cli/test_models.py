"""Numbers, dates, patterns and cycles, against independent models in Python."""

import json
import random
import re
import sys
import warnings
from datetime import datetime
from decimal import Decimal
from fractions import Fraction

import pytest
from support import check, outcomes


def number(rng):
    digits = "".join(rng.choices("0019", k=rng.randint(1, 6))).lstrip("0") or "0"
    fraction = rng.choice(["", "", ".0", ".5", ".10", ".001", ".999"])
    return rng.choice(["", "-"]) + digits + fraction + rng.choice(["", "", "e2", "E-3", "e+0"])


def test_ranges_and_equality_are_exact():
    rng = random.Random(1)
    numbers = [number(rng) for _ in range(1500)] + ["9" * 38, "-" + "9" * 38, "1e60", "-1e-60"]
    inside = [-Fraction(1, 1000) <= Fraction(each) <= 100 for each in numbers]
    assert (
        outcomes("range", numbers, field="", min=Decimal("-1e-3"), max=Decimal("1.00e2")) == inside
    )
    allowed = [Decimal(each) for each in numbers[:40]]
    listed = [Decimal(each) in allowed for each in numbers]
    assert outcomes("enum", numbers, field="", allowed=allowed) == listed


def test_sums_are_exact():
    rng = random.Random(2)
    nodes, expected = [], []
    for _ in range(1000):
        parts = [number(rng) for _ in range(rng.randint(0, 5))]
        off_by = Decimal(rng.choice(["0", "0.01", "-0.01", "0.0100001", "-0.0100001"]))
        items = ",".join(f'{{"v": {part}}}' for part in parts)
        nodes.append(f'{{"a": [{items}], "t": {sum(map(Decimal, parts)) + off_by}}}')
        expected.append(abs(off_by) <= Decimal("0.01"))
    assert outcomes("sum_equals", nodes, items="a", field="v", total="t") == expected


def test_changes_are_exact():
    rng = random.Random(3)
    factors = ["1.075", "0.925", "1.07500001", "0.92499999", "1", "-1"]
    pairs = [(Decimal(number(rng)), Decimal(rng.choice(factors))) for _ in range(1000)]
    nodes = [f'{{"a": {base * factor}, "b": {base}}}' for base, factor in pairs]
    expected = [base != 0 and abs(factor - 1) <= Decimal("0.075") for base, factor in pairs]
    assert outcomes("max_delta_pct", nodes, field="a", baseline="b", max_pct=7.5) == expected


def date_text(rng):
    year = rng.choice(["2020", "2024", "2026", "1900", "2000", "0001", "9999", "0000"])
    day = rng.choice(["-02-28", "-02-29", "-12-31", "0301", "-W01", "-W53-7", "W521", "W10"])
    clock = rng.choice(["07", "07:30", "0730", "23:59:59", "235959,5", "07:30:00.1234567", "24:00"])
    zone = rng.choice(["", "", "Z", "+01", "-0530", " +23:59", "+01:00:30.5", "+24:00"])
    text = year + day + rng.choice(["", rng.choice("TT t_-é5") + clock + zone])
    if rng.random() < 0.4:
        at = rng.randrange(len(text) + 1)
        text = text[:at] + rng.choice(["", *"0159-:.,WZ+ x"]) + text[at + rng.randint(0, 2) :]
    return text


def python_order(first, second):
    try:
        return datetime.fromisoformat(first) <= datetime.fromisoformat(second)
    except (ValueError, TypeError):
        return "error"


@pytest.mark.skipif(sys.version_info[:2] != (3, 11), reason="the forms are those of Python 3.11")
def test_dates_are_read_as_python_reads_them():
    rng = random.Random(4)
    texts = [date_text(rng) for _ in range(6000)]
    # Python drops the digits past a microsecond, which vetbox keeps.
    texts = [text for text in texts if not re.search(r"[.,:]\d{7}|\d{13}", text)]
    pairs = [(text, text) for text in texts]
    for text in texts:
        if python_order(text, text) is True:
            plain = datetime.fromisoformat(text).isoformat()
            pairs += [(text, plain), (plain, text), (text, rng.choice(texts))]
    nodes = [json.dumps({"a": first, "b": second}) for first, second in pairs]
    for pair, ours in zip(
        pairs, outcomes("date_order", nodes, earlier="a", later="b"), strict=True
    ):
        assert ours == python_order(*pair), pair


PATTERNS = [
    *[r"a{,3}", r"a{,}", r"a{1, 3}", r"a{}", r"a{2}+", r"[{,3}]+", r"\{,3}", r"a{,2}?a"],
    *[r"\u00e9", r"[\u00e0-\u00ff]+", r"\U0001F600", r"\\u00e9", r"a\Z", r"a\Z\n", r"a$\n?"],
    *[r"\v", r"[\v]", r"\s", r"\S", r"[\s]", r"[^\S\n]", r"[\s-]", r"\d", r"\w+", r"[^\W\d]"],
    *[r"[]a]+", r"[^]]", r"[[a]+", r"[:a:]+", r"[.a.]", r"(?i)É", r"(?s).", r".", r"(?m)a\n^"],
    *["(?x) a # [not a class\n {,2}", r"(?#[)a{,2}", r"(?P<n>a)(?P=n)", r"a|aa", r"#a"],
]
SUBJECTS = [
    *["", "a", "aa", "aaa", "aaaa", "a\n", "a{1, 3}", "a{}", "{,3}", "\\u00e9", "#a", "a]", "[a"],
    *"é😀\v\n\r\x1c\x85\xa0\u180e\u2028\u200b ٣_-:.0",
]


@pytest.mark.parametrize("pattern", PATTERNS)
def test_patterns_mean_what_they_mean_in_python(pattern):
    with warnings.catch_warnings(action="ignore"):
        expected = {text: bool(re.fullmatch(pattern, text)) for text in SUBJECTS}
    ours = outcomes("regex", [json.dumps(text) for text in SUBJECTS], field="", pattern=pattern)
    assert dict(zip(SUBJECTS, ours, strict=True)) == expected


def first_cycle(tasks):
    links = {}
    for task in tasks:
        links.setdefault(task["id"], []).extend(task["depends_on"])

    def walk(path):
        for needed in links[path[-1]]:
            if needed in path:
                return [*path[path.index(needed) :], needed]
            if needed in links and (cycle := walk([*path, needed])):
                return cycle
        return None

    return next(filter(None, (walk([start]) for start in links)), None)


def test_the_cycle_shown_is_the_first_of_a_walk_in_document_order():
    rng = random.Random(5)

    def task():
        return {
            "id": rng.choice("ABCDEFG"),
            "depends_on": rng.sample("ABCDEFGX", rng.randint(0, 2)),
        }

    plans = [[task() for _ in range(rng.randint(1, 7))] for _ in range(1500)]
    for plan, finding in zip(
        plans, check("acyclic", plans, scope="[]", items="").findings, strict=True
    ):
        cycle = first_cycle(plan)
        assert finding["ok"] == (cycle is None), plan
        assert not cycle or finding["message"] == "dependency cycle: " + " -> ".join(cycle)
