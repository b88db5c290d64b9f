"""YAML's merge keys, its files of several documents, and its limits."""

import pytest
from caps import capped
from support import heading, rule, vetbox, write

SMALL_CREW = heading() + rule("range", field="crew", max=9)
BASES = "a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\nboth: &both [*b, *a]\n"


def convert(text):
    return vetbox("convert", write("d.yaml", text))


def judge(text, *flags, policy=SMALL_CREW):
    return vetbox("validate", write("d.yaml", text), "--policy", write("p.toml", policy), *flags)


def failing_lines(text):
    return [each["line"] for each in judge(text, "--json").findings if not each["ok"]]


@pytest.mark.parametrize(
    ("written", "merged"),
    [
        ("{<<: *a}", {"x": 1, "y": 1}),
        ("{<<: *a, y: 9}", {"x": 1, "y": 9}),
        ("{y: null, <<: *a}", {"x": 1, "y": None}),
        ("{<<: [*a, *b]}", {"x": 1, "y": 1, "z": 2}),
        ("{<<: *both}", {"x": 1, "y": 2, "z": 2}),
        ("\n  <<:\n    - {<<: *b, z: 3}\n    - *a\n  w: 0", {"w": 0, "x": 1, "y": 2, "z": 3}),
        ("{<<: {n: {p: 1}}, n: {q: 2}}", {"n": {"q": 2}}),
        ("{!!merge <<: *a}", {"x": 1, "y": 1}),
        ("{<<: []}", {}),
        ('{"<<": *a}', {"<<": {"x": 1, "y": 1}}),
        ("{!!str <<: 1, <<: *b}", {"<<": 1, "y": 2, "z": 2}),
        ("[<<, {k: <<}]", ["<<", {"k": "<<"}]),
    ],
)
def test_merge_keys(written, merged):
    assert convert(f"{BASES}c: {written}\n").json["c"] == merged


def test_a_merged_value_is_found_where_it_is_written():
    assert failing_lines("usual: &usual\n  crew: 40\n<<: *usual\n") == [2]


def test_a_long_chain_of_merges_is_not_deep():
    chain = "".join(f"a{n}: &a{n} {{<<: *a{n - 1}, k{n}: {n}}}\n" for n in range(1, 300))
    assert convert("a0: &a0 {k0: 0}\n" + chain).json["a299"] == {f"k{n}": n for n in range(300)}


WIDE = "{" + ", ".join(f"k{n}: 1" for n in range(20_000)) + "}"
ALIASES = "a0: &a0 [x]\n" + "".join(f"a{n}: &a{n} [{f'*a{n - 1}, ' * 9}]\n" for n in range(1, 7))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("<<: 1\n", "d.yaml:1:1: << is given"),
        ("---\n", "the input is empty"),
        ("--- # one\n---\n", "the input is empty"),
        ("<<:\n", "merges only objects"),
        ("<<: [[{a: 1}]]\n", "merges only objects"),
        (BASES + "<<: *a\n<<: *b\n", "d.yaml:5:1: repeated key '<<'"),
        (BASES + "c: {<<: *a, x: 1, x: 2}\n", "repeated key 'x'"),
        ("&a {<<: *a}\n", "no anchor"),
        ("a: &a 1\n---\nb: *a\n", "d.yaml:3:4: the alias"),
        (f"- &a {WIDE}\n" + "- <<: *a\n" * 200, "the limit of 64 MiB"),
        ("{<<: " * 250 + WIDE + "}" * 250, "the merge keys copy more than the limit"),
        (f"---\n{ALIASES}" * 9, "the aliases stand for more than the limit"),
    ],
    ids=lambda each: each[:20],
)
def test_what_is_refused(text, cause):
    result = judge(text)
    assert (result.code, cause in result.out + result.err) == (2, True), result.err


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("crew: 3\n---\ncrew: 40\n", [3]),
        ("\ufeff---\r\ncrew: 40\r\n--- # two\r\ncrew: 3\r\n---\r\n\r\ncrew: 41\r\n---\r\n", [2, 7]),
        ("crew: 3\r---\rcrew: 40\r", [3]),
        ("--- {crew: 3}\n--- {crew: 40}", [2]),
        ("crew: 3\n...\ncrew: 40\n...\n# end\n", [3]),
        ("%YAML 1.2\n---\ncrew: 3\n...\n%YAML 1.2\n---\ncrew: 40\n", [7]),
        ("---\n# none\n---\ncrew: 40\n---\n---\ncrew: 41\n---\n# none\n", [4, 7]),
        ("crew: 3\nnote: |\n  ---\n  ...\n---x: 1\n---\ncrew: 40\n", [7]),
        ("crew: 3\n---\n# none\u2028crew: 40\n", [3]),
        ("crew: 3\x85---\x85crew: 40\n", [1]),
        ("---\ncrew: 3\n---\n", []),
    ],
)
def test_each_document_is_judged(text, lines):
    assert failing_lines(text) == lines
    assert judge(text, "--trace", "t.trace").code == (1 if lines else 0)
    assert vetbox("replay", "t.trace").code == 0


@pytest.mark.parametrize("bad", ["a: [1", "a: 'b", "a: 1\na: 2", "a: 1\n... x", "a: 1\n%YAML 1.2"])
def test_a_bad_document_is_an_error_and_hides_no_other(bad):
    assert judge(f"crew: 3\n---\n{bad}\n---\ncrew: 3\n").code == 2
    text = f"{bad}\n---\ncrew: 40\n"
    assert failing_lines(text) == [text.count("\n")]


@pytest.mark.parametrize(
    "text", ["---\n", "---\n---\n", "crew: 3\n--- ~\n", "crew: 3\n...\n%YAML 1.2\n"]
)
def test_nothing_does_not_pass(text):
    assert judge(text).code != 0


def test_convert_prints_each_document():
    assert "".join(convert("a: 1\n---\n- 2\n---\n").out.split()) == '{"a":1}[2]'


@pytest.mark.parametrize("report", ["html", "junit", "sarif", "github", "feedback"])
def test_each_report_has_every_document(report):
    result = judge("crew: 41\n---\ncrew: 3\n---\ncrew: 42\n", "--format", report)
    assert (result.code, "41" in result.out, "42" in result.out) == (1, True, True)


def test_a_baseline_or_a_schema_is_one_document():
    two = write("two.yaml", "type: object\n---\ntype: array\n")
    one = write("one.yaml", "---\n---\ntype: object\n---\n")
    for name, code in [(two, 2), (one, 0)]:
        by_schema = heading() + rule("schema", file=name)
        for result in [judge("crew: 3", "--baseline", name), judge("crew: 3", policy=by_schema)]:
            assert result.code == code
            assert ("two.yaml:2:1: a second document" in result.out + result.err) == bool(code)


def directives(count, line_end="\n"):
    return "".join(f"%TAG !t{n}! tag:a,{n}:{line_end}" for n in range(count))


@pytest.mark.parametrize("line_end", ["\n", "\r", "\r\n", "\x85", "\u2028", "\u2029", "\n # c\n\n"])
def test_directives_are_limited(line_end):
    assert convert(directives(100, line_end) + "---\na: 1\n").json == {"a": 1}
    assert "the limit of 100" in convert(directives(101, line_end) + "---\na: 1\n").err


@pytest.mark.parametrize(
    "before", ["", "\ufeff\ufeff\n", "a: 1\n", "a: 1\n...\n", "---\n", "[1]\n"]
)
def test_many_directives_are_refused_quickly(before):
    text = before + directives(150_000) + "---\na: 1\n"
    assert capped("convert", write("d.yaml", text), seconds=5, megabytes=512).code == 2


def test_a_percent_sign_in_text_is_no_directive():
    assert convert("a: |\n" + "  %TAG x\n" * 200).json == {"a": "%TAG x\n" * 200}
    assert convert('a: "\n' + "%TAG\n" * 200 + '"').json == {"a": " %TAG" * 200 + " "}
