"""The JSON and TOML readers, against Python's and on the mistakes that people make."""

import json
import random
import re
import tomllib
from datetime import date, time
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import ALWAYS_OK, EXAMPLES, heading, toml_value, vetbox, write


def trees(leaves):
    return st.recursive(leaves, lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner))


@settings(max_examples=60)
@given(
    trees(st.none() | st.booleans() | st.integers() | st.text() | st.floats(-1e99, 1e99)),
    st.booleans(),
)
def test_json_round_trips(tree, only_ascii):
    text = json.dumps(tree, ensure_ascii=only_ascii)
    assert vetbox("convert", "-", stdin=text.encode()).json == json.loads(text, parse_float=Decimal)


@settings(max_examples=60)
@given(trees(st.booleans() | st.integers() | st.text()))
def test_toml_round_trips(tree):
    text = "v = " + toml_value(tree).replace("\x7f", "\\u007f")
    assert vetbox("convert", write("d.toml", text)).json == {"v": tree}


def mutations(text, pieces, count):
    rng = random.Random(1)
    for _ in range(count):
        changed = text
        for _ in range(rng.randint(1, 2)):
            at = rng.randrange(len(changed))
            changed = changed[:at] + rng.choice(pieces) + changed[at + rng.choice([0, 0, 1, 3]) :]
        yield changed


def readable(texts, extension):
    names = [write(f"{number}.{extension}", text) for number, text in enumerate(texts)]
    policy = write("policy", heading() + ALWAYS_OK)
    reports = vetbox("validate", *names, "--policy", policy, "--json").reports
    return [report["verdict"] == "pass" for report in reports]


def python_reads_json(text):
    def without_repeats(pairs):
        if len(dict(pairs)) < len(pairs):
            raise ValueError
        return dict(pairs)

    try:
        tree = json.loads(text, object_pairs_hook=without_repeats, parse_float=Decimal)
        json.dumps(tree, ensure_ascii=False, default=str).encode()
    except ValueError:
        return False
    return True


def test_damaged_json_is_refused_exactly_when_python_refuses_it():
    sample = (
        r'{"a": [1, -2.5e+3, true, null], "b": {"a": "x\n\u00e9\ud83d\ude00", "c": []}, "é": 0}'
    )
    pieces = ["", *'{}[],:"\\ \n\t\x00-+.eE01uabé', '"a"', "d8", "false"]
    texts = list(mutations(sample, pieces, 3000))
    for text, ours in zip(texts, readable(texts, "json"), strict=True):
        assert ours == python_reads_json(text), text


def python_toml(text):
    try:
        return tomllib.loads(text, parse_float=Decimal)
    except tomllib.TOMLDecodeError:
        return None


TOML_SAMPLE = """\
a.b = "x\\t\\u00e9" # note
n = [1_0, -0.5e+1, 0xfF, 0o7, 0b1, true, ]
'q' = { x.y = 1, z = [{}] }
t = [1979-05-27T07:32:00.5+01:00, 1979-05-27, 07:32:00]
m = \"\"\"
one "" \\
  two\"\"\"
l = '''it's'''
"""


def same_tree(ours, theirs):
    if isinstance(theirs, dict):
        return list(ours) == list(theirs) and all(same_tree(ours[k], theirs[k]) for k in ours)
    if isinstance(theirs, list):
        return len(ours) == len(theirs) and all(map(same_tree, ours, theirs))
    if isinstance(theirs, date | time):
        return type(theirs).fromisoformat(ours) == theirs
    return ours == theirs


def assert_agrees_with_tomllib(texts, values_compared):
    accepted = []
    for text, ours in zip(texts, readable(texts, "toml"), strict=True):
        assert ours == (python_toml(text) is not None), text
        accepted += [text] * ours
    assert values_compared <= len(accepted) < len(texts)
    for text in accepted[:values_compared]:
        assert same_tree(vetbox("convert", write("d.toml", text)).json, python_toml(text)), text


def test_damaged_toml_is_refused_exactly_when_python_refuses_it():
    pieces = ["", *"{}[],.=\"'\\ \n\r\t\x00\x7f#-+_:eETZ019xé", '"""', "\r\n"]
    assert_agrees_with_tomllib(list(mutations(TOML_SAMPLE, pieces, 3000)), 100)


def test_toml_tables_reopen_exactly_when_python_allows_it():
    rng = random.Random(2)
    shapes = ["[{}]", "[[{}]]", "{} = 1", "{} = {{}}", "{} = [{{}}]", "{} = {{a.b = 1}}"]

    def line():
        return rng.choice(shapes).format(".".join(rng.choices("ab", k=rng.randint(1, 3))))

    texts = ["\n".join(line() for _ in range(rng.randint(2, 5))) for _ in range(3000)]
    assert_agrees_with_tomllib(texts, 100)


def test_every_cut_of_a_document_is_called_truncated():
    whole = r'{"a": [1.5e+3, -2, true, false, null], "é\n": "\u00e9\ud83d\ude00€"}'.encode()
    names = [write(f"{length}.json", whole[:length]) for length in range(1, len(whole))]
    for report in vetbox("validate", *names, "--policy", "builtin:schedule", "--json").reports:
        assert "truncated" in report["errors"][0]["message"], report


@pytest.mark.parametrize(
    ("name", "contents", "expected"),
    [
        ("d.json", '{"a": 1,\n "a": 2}', "2:2: repeated key 'a', first given at 1:2"),
        ("d.json", '{"a": 1, "\\u0061": 2}', "1:10: repeated key 'a'"),
        ("d.json", '{"é": [1,]}', "1:9: trailing comma"),
        ("d.json", "[-Infinity]", "1:2: -Infinity is not a finite number"),
        ("d.json", "```json\n{}\n```", "1:1: .* remove the Markdown fence"),
        ("d.json", "{'a': 1}", "1:2: .* double quotes"),
        ("d.json", "{“a”: 1}", "1:2: .* straight double quotes"),
        ("d.json", '{"a": True}', "1:7: .*'True'; write true"),
        ("d.json", "{} // done", "1:4: .* no comments"),
        ("d.json", "{}\n{}", "2:1: expected nothing after"),
        ("d.json", '["C:\\dir"]', r"1:5: invalid escape \\d"),
        ("d.json", '["\\ud800"]', "1:3: .* half of a surrogate pair"),
        ("d.json", '["a\nb"]', "1:4: .* raw control character"),
        ("d.json", "[007]", "1:2: .* cannot start with a zero"),
        ("d.json", b'["caf\xe9"]', "1:6: byte 0xe9 is not UTF-8; save the file as UTF-8"),
        ("d.json", "{}".encode("utf-16"), "1:1: the file is UTF-16"),
        ("d.toml", "a = 1\na = 2", "2:1: repeated key 'a', first given at 1:1"),
        ("d.toml", "[t]\n[t]", "2:2: repeated key 't', first given at 1:2"),
        ("d.toml", "a = -inf", "1:5: -inf is not a finite number"),
        ("d.toml", "a = info", "1:5: .* put text in straight quotes"),
        ("d.toml", 'a = "\\d+"', "1:6: .* single quotes"),
        ("d.toml", "a = {b = 1,\n c = 2}", "1:12: .* must stay on one line"),
        ("d.toml", "a = 1\rb = 2", "1:6: .* end lines with LF or CRLF"),
        ("d.toml", "a =\xa01", "1:4: .* no-break space"),
        ("d.toml", "a = 2026-02-30", "1:5: invalid date"),
        ("d.toml", 'a = ["b', "1:8: the input is truncated"),
    ],
)
def test_a_refusal_says_where_and_why(name, contents, expected):
    result = vetbox("convert", write(name, contents))
    assert result.code == 2
    assert re.match(f"error: {name}:{expected}", result.err), result.err


def test_a_repeat_is_found_in_a_large_object_too():
    members = [f'"k{number}": 0' for number in [*range(99), 70, 3]]
    result = vetbox("convert", write("d.json", "{" + ",\n".join(members) + "}"))
    assert "100:1: repeated key 'k70', first given at 71:1" in result.err


def test_objects_that_share_keys_keep_their_own_values_and_repeats():
    wide = {f"k{number}": number for number in range(40)}
    objects = [{"a": 1, "b": {"a": 2, "b": 3}}, {"b": 4, "a": 5}, {}, {}, wide, wide | {"k7": 0}]
    assert vetbox("convert", write("d.json", objects)).out == json.dumps(objects, indent=2) + "\n"
    result = vetbox("convert", write("d.json", '[{"a": 1, "b": 2},\n{"a": 1, "a": 2}]'))
    assert "2:10: repeated key 'a', first given at 2:2" in result.err


def test_numbers_are_kept_as_written():
    numbers = ["0.10", "-0", "1E+400", "1" * 60, "0.1234567890123456789012345"]
    result = vetbox("convert", "-", stdin=f"[{','.join(numbers)}]".encode())
    assert result.out.replace(",", "").split()[1:-1] == numbers


def test_toml_dates_become_iso_text():
    result = vetbox(
        "convert", write("D.TOML", "a = [2026-09-01, 2026-09-01 07:30:00z, 07:30:00.25]")
    )
    assert result.json == {"a": ["2026-09-01", "2026-09-01T07:30:00Z", "07:30:00.25"]}


def test_files_saved_on_windows_give_the_same_report():
    def as_saved(path):
        return write(path.name, b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))

    document, policy = EXAMPLES / "budget_bad.json", EXAMPLES.parent / "policies/budget.toml"
    clean = vetbox("validate", document, "--policy", policy, "--json")
    saved = vetbox("validate", as_saved(document), "--policy", as_saved(policy), "--json")
    assert (saved.code, saved.findings) == (1, clean.findings)


@pytest.mark.parametrize("first", ["ab", 'a\\"b', "a\\\\", "a\\n", "\\u0061b", ""])
@pytest.mark.parametrize("second", ["ab", "a", "abc", 'a"b', 'a\\"b', "a\\", "a\n", "a\\n", ""])
def test_a_key_is_read_alike_whatever_the_row_before_had(first, second):
    text = f'[{{"{first}": 1}}, {{"{second}": 2}}]'
    result = vetbox("convert", write("d.json", text))
    try:
        expected = json.loads(text)
    except ValueError:
        assert result.code == 2
    else:
        assert result.json == expected
