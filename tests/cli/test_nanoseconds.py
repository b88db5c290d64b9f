"""Times with more than six digits of a second."""

import json

import pytest
from support import check, outcomes

TEN = "2027-03-01T10:00:00"


def at(fraction):
    return f"timestamp('{TEN}.{fraction}Z')"


@pytest.mark.parametrize(
    "condition",
    [
        f"{at('0000001')} < {at('0000002')}",
        f"{at('123456789')} != {at('123456788')}",
        f"{at('1234567')} == {at('123456700000')}",
        f"{at('0000001')} > '{TEN}Z'",
        f"{at('0000001')} == '2027-03-01T11:00:00,0000001+01:00'",
        f"!({at('0000001')} in [{at('0000002')}, {at('0')}])",
        f"{at('000001001')} - {at('000000999')} == duration('2ns')",
        f"{at('000000999')} + duration('2ns') == {at('000001001')}",
        f"{at('0')} - duration('1ns') == '2027-03-01T09:59:59.999999999Z'",
        f"string({at('0000001')}) == '{TEN}.000000100Z'",
        f"string({at('5')}) == '{TEN}.500000Z'",
        "string(timestamp('2027-03-01T00:00:00.000000001')) == '2027-03-01T00:00:00.000000001'",
        f"days_between({at('0000002')}, '2027-03-02T10:00:00.0000001Z') == 0",
        f"days_between({at('0000002')}, {at('0000001')}) == -1",
        f"date({at('0000001')}) == date('{TEN}.12345678912Z')",
        "duration('1ns') > duration('0') && -duration('1ns') < duration('0')",
        "duration('600ns') + duration('0.4us') == duration('1us')",
        "string(duration('-1.0000005s')) == '-1.0000005s'",
        "duration('3000000d1ns') > duration('3000000d')",
    ],
)
def test_nanoseconds_are_kept(condition):
    assert check("expr", {}, expr=condition).code == 0


@pytest.mark.parametrize(
    "condition",
    [
        f"{at('0000000001')} == {at('0')}",
        f"{at('0')} == '{TEN}.0000000001Z'",
        f"{at('0')} == '{TEN}+00:00:00.0000001'",
        "duration('0.5ns') == duration('0')",
        "duration('1.0000000001s') == duration('1s')",
    ],
)
def test_what_is_finer_is_refused(condition):
    result = check("expr", {}, expr=condition)
    assert (result.code, "finer than a nanosecond" in result.out) == (2, True)


@pytest.mark.parametrize(
    ("first", "second", "in_order", "strictly"),
    [
        ("0000002", "0000001", False, False),
        ("0000001", "0000002", True, True),
        ("123456789", "1234567890", True, False),
        ("1234567891", "1234567891", True, False),
        ("1234567891", "2", True, True),
        ("1234567892", "1234567891", "error", "error"),
    ],
)
def test_date_order_sees_every_digit(first, second, in_order, strictly):
    node = json.dumps({"a": f"{TEN}.{first}Z", "b": f"{TEN}.{second}Z"})
    for strict, expected in [(False, in_order), (True, strictly)]:
        assert outcomes("date_order", [node], earlier="a", later="b", strict=strict) == [expected]
