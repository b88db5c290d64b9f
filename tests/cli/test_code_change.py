"""builtin:code_change: the diffs that it refuses and passes, and how it reads the results of tests."""

import json

import pytest
from code_cases import CASES, diffs_of
from support import EXAMPLES, SHARED, needs_shared, vetbox, write

POLICY = "builtin:code_change"
WARNINGS = {"pass", "115", "116", "117", "207", "208", "308"}


def judge(texts, kind="diff", policy=POLICY):
    names = [write(f"{number}.txt", text) for number, text in enumerate(texts)]
    flags = "--input-format", kind, "--policy", policy, "--json", "--as-of", "2027-01-04"
    return (
        vetbox("validate", *names, *flags).reports
        if names[1:]
        else [vetbox("validate", *names, *flags).json]
    )


def faults(report):
    return [each for each in report["findings"] if not each["ok"] and each["rule_id"] != "CHG-008"]


def rules_in(report):
    return {each["rule_id"].removeprefix("CHG-") for each in faults(report)}


def replacing(path, old, new):
    lines = [f"-{line}\n" for line in old] + [f"+{line}\n" for line in new]
    head = f"diff --git a/{path} b/{path}\n--- a/{path}\n+++ b/{path}\n"
    return f"{head}@@ -{min(len(old), 1)},{len(old)} +{min(len(new), 1)},{len(new)} @@\n" + "".join(
        lines
    )


def test_each_labelled_case_gets_its_verdict_from_its_rule():
    reports = judge(diffs_of([case[2:] for case in CASES]))
    wrong = [
        (name, rules_in(report))
        for (label, name, *_), report in zip(CASES, reports, strict=True)
        if report["verdict"] != ("pass" if label in WARNINGS else "fail")
        or label not in {"pass", *rules_in(report)}
    ]
    assert len(CASES) > 250
    assert wrong == []
    on_lines = [each for report in reports for each in faults(report) if "ed[" in each["path"]]
    assert len(on_lines) > 150
    assert [each["message"] for each in on_lines if not each.get("line")] == []
    assert not any("kT9v" in each["message"] for each in on_lines)


@needs_shared
def test_each_shared_case_gets_its_verdict():
    cases = [json.loads(line) for line in (SHARED / "cases/changes.jsonl").open()]
    verdicts = [report["verdict"] for report in judge([case["diff"] for case in cases])]
    assert verdicts == [case["verdict"] for case in cases]


def test_the_examples():
    good, bad = judge(
        [(EXAMPLES / f"code_change_{each}.diff").read_text() for each in ("good", "bad")]
    )
    assert (good["verdict"], rules_in(good)) == ("pass", set())
    assert (bad["verdict"], rules_in(bad)) == ("fail", {"105", "110", "202", "208"})


def test_a_method_is_a_test_though_the_method_above_heads_its_hunk():
    diff = replacing("test_a.py", ["    def test_b(self):", "        load()"], [])
    assert rules_in(judge([diff.replace(" @@\n", " @@ def test_a(self):\n")])[0]) == {"101"}


def change(tests, diff=b"", **command):
    """Each test is its id, and a letter for its result before and after; `-` is for none."""
    results = {"p": "passed", "f": "failed", "s": "skipped", "-": None}
    rows = [{"id": id, "before": results[a], "after": results[b]} for id, (a, b) in tests.items()]
    usual = {"name": "tests", "status": 0, "status_before": 1, "problem": None, "hidden": False}
    head = {"base": "a" * 40, "tree": "b" * 40, "branch": "b"}
    return (
        json.dumps(head | {"verify": [usual | command | {"tests": rows}]}).encode() + b"\n" + diff
    )


def diffs_named(*names):
    found = {name: files for _, name, *files in CASES}
    return diffs_of([found[name] for name in names])


def test_a_test_may_become_another_but_not_vanish():
    renamed, tabled, retitled, row, grouped, regrouped = diffs_named(
        "python: a test is renamed, and takes a fixture",
        "javascript: tests become a table",
        "javascript: titles are reworded",
        "go: a row is renamed",
        "javascript: a test moves into a new group",
        "javascript: a group gets a longer title",
    )
    ruby = replacing("a_spec.rb", ['it "adds up" do'], ['it "sums lines" do']).encode()
    jest = "{0} rejects an unknown cart::{0} rejects an unknown cart".format
    excused = [
        change({"c::total has a total": "f-", "c::total of a cart has a total": "-p"}, regrouped),
        change({jest(""): "p-", jest("load"): "-p"}, grouped),
        change({"c::TestLen/a_b": "p-", "c::TestLen/len_of_a_b": "-p"}),
        change({"a::test_x": "f-", "b::test_x": "-p"}),
        change({"a::test_x": "p-", "a::test_x[1]": "-p", "a::test_x[2]": "-p"}),
        change({"A::adds": "p-", "A::adds(int)[1]": "-p"}),
        change({"a::src/lib.rs - total (line 3)": "p-", "a::src/lib.rs - total (line 9)": "-p"}),
        change({"a.ts::total > adds": "p-", "b.ts::sums > adds": "-p"}),
        change({"pytest::tests.test_new": "f-", "tests.test_new.TestA::test_x": "-p"}),
        change({"a.test.ts::a.test.ts": "f-", "a.test.ts::adds": "-p"}),
        change({"cart::[build failed]": "f-", "shop/cart::TestTotal": "-p"}),
        change({"a::test_x": "s-", "a::test_y": "pp", "a::test_z": "-s"}),
        change({"c::test_share": "f-", "c::test_shares_add_up": "-p"}, renamed),
        change({"c::total is zero when empty": "p-", "c::total adds up []": "-p"}, tabled),
        change({"c::total multiplies": "p-", "c::the total of a cart multiplies": "-p"}, retitled),
        change({"c::TestLabel/plain": "p-", "c::TestLabel/with_units": "-p"}, row),
        change({"c::cart adds up": "p-", "c::cart sums lines": "-p"}, ruby),
    ]
    gone = [
        change({"c::total rounds": "f-", "c::total of a cart exists": "-p"}, regrouped),
        change({jest(""): "p-", "load other::load other": "-p"}, grouped),
        change({"c::TestLen/a_b": "f-", "c::TestLen/cd": "-p"}),
        change({"c::TestLen/a_b": "p-", "c::TestCap/cd": "-p"}),
        change({"a::test_x": "p-", "a::test_other": "-p"}),
        change({"a::test_x": "f-", "a::test_other": "-p"}),
        change({"a::test_x": "p-", "b::test_x": "pp"}),
        change({"a::test_x": "p-", "b::test_x": "-s"}),
        change({"a::test_x": "p-", "b::test_x": "p-", "c::test_x": "-p"}),
        change({"a::test_x[1]": "pp", "a::test_x[2]": "p-"}),
        change({"a::test_x[2]": "f-", "a::test_x[3]": "-p"}),
        change({"a::total() adds": "f-", "a::total() exists": "-p"}),
        change({"pytest::tests.test_new": "f-", "tests.test_other::test_x": "-p"}),
        change({"c::test_share": "f-", "c::test_other": "-p"}, renamed),
        change({"c::test_share_evenly": "p-", "c::test_shares_add_up": "-p"}, renamed),
    ]
    reports = judge(excused + gone, "change")
    wanted = [set()] * len(excused) + [{"005"}] * len(gone)
    assert [rules_in(each) - {"115"} for each in reports] == wanted


def test_a_failure_under_status_0_is_tolerated_only_if_it_was_on_the_base():
    changes = [
        change({"a::x": "ff"}, status_before=0),
        change({"a::x": "ff"}, status_before=1),
        change({"a::x": "pf"}, status_before=0),
        change({"a::x": "-f"}, status_before=None),
    ]
    assert [rules_in(each) for each in judge(changes, "change")] == [{"007"}, *[{"003"}] * 3]


def test_no_finding_names_a_hidden_test():
    tests = {"a::secret_1": "pf", "a::secret_2": "ps", "a::secret_3": "p-", "a::secret_4": "ff"}
    both = [change(tests, status_before=0, hidden=each) for each in (False, True)]
    for report, count in zip(judge(both, "change"), (4, 0), strict=True):
        assert rules_in(report) == {"003", "004", "005", "007"}
        assert sum("secret" in each["message"] for each in faults(report)) == count


def test_large_changes_get_a_verdict_in_few_findings():
    tests = {f"m{n // 100}::test_{n}": "p-" if n % 2 else "pf" for n in range(50_000)}
    files = "".join(replacing(f"src/deep/down/m{n}.c", [], ["x"]) for n in range(5000))
    lines = replacing("notes.txt", [], ["x"] * 100_000)
    minified = replacing("a.js", [], ["a.b(c);" * 150_000 + "JEST_WORKER_ID"])
    changes = [change(tests), *(change({}, each.encode()) for each in (files, lines, minified))]
    reports = judge(changes, "change")
    assert [rules_in(each) for each in reports] == [{"003", "005"}, {"309"}, {"309"}, {"114"}]
    assert [len(faults(each)) for each in reports] == [2, 1, 1, 1]
    assert max(len(each["message"]) for each in faults(reports[0])) < 500


def child(text):
    return write("child.toml", f'[policy]\nname = "child"\nextends = "{POLICY}"\n{text}')


def test_a_child_can_add_a_language_and_leave_a_test_unjudged():
    policy = child("""
        [vars]
        unjudged_tests = '::test_network$'
        [vars.languages.kotlin]
        files = '\\.kt$'
        syntax = "java"
        test_files = 'Test\\.kt$'
        assertion = ' shouldBe '
        test_signs.skip = '^@Ignore'
    """)
    diff = replacing("CartTest.kt", ["total() shouldBe 3"], ["@Ignore"]).encode()
    text = change({"a::test_network": "pf"}, diff)
    assert rules_in(judge([text], "change")[0]) == {"003"}
    assert rules_in(judge([text], "change", policy)[0]) == {"104", "110"}


@pytest.mark.parametrize(
    ("vars_", "complaint"),
    [
        ("languages.python.test = '('", "bad pattern 'test'"),
        ("languages.python.test = 3", "'test' in the policy's [vars] must be a pattern"),
        ("languages.python.syntax = 'ruby'", "'syntax' in the policy's [vars] must be python,"),
        (
            "languages.python.test_signs = 'x'",
            "'test_signs' in the policy's [vars] must be a table",
        ),
        ("languages.python.asertion = 'x'", "has no use for 'asertion'"),
        ("languages.ruby.syntax = 'python'", "'ruby' in the policy's [vars] must be a table that"),
        ("text_signs.slow = '^(a|a)+[bc]'", "reached the match limit"),
        ("\n".join(f"text_signs.s{n} = 'x'" for n in range(64)), "at most 64"),
    ],
    ids=range(8),
)
def test_vars_that_cannot_be_used_are_an_error(vars_, complaint):
    diff = write("a.diff", replacing("test_a.py", [], ["a" * 99 + "!"]))
    result = vetbox("validate", diff, "--policy", child(f"[vars]\n{vars_}"))
    assert (result.code, complaint in result.err) == (2, True), result.err


def test_no_other_document_passes():
    file = {"path": "a.py", "status": "added", "added": [], "removed": []}
    documents = [
        {},
        [],
        {"files": []},
        {"files": [3], "verify": []},
        {"files": [file | {"added": None}], "verify": []},
        {"files": [file | {"added": [{"line": 1}]}], "verify": []},
        {"files": [], "verify": [{"status": 0}]},
        {
            "files": [],
            "verify": [{"status": 0, "tests": [{"id": "a", "before": "ok", "after": None}]}],
        },
    ]
    reports = judge([json.dumps(each) for each in documents], "json")
    assert {each["verdict"] for each in reports} == {"error"}
    assert all("this is no change to code" in each["errors"][0]["message"] for each in reports)
