"""Findings on a diff point at the changed file and its line, and the page shows the change."""

import json
from xml.etree import ElementTree

import pytest
from diffs import change, edit
from pages import MARKUP, is_open, read_page
from support import heading, rule, vetbox, write

POLICY = (
    heading()
    + rule("expr", "ADDED", scope="files[].added[]", expr="!self.text.contains('bad')")
    + rule("expr", "REMOVED", scope="files[].removed[]", expr="!self.text.contains('assert')")
    + rule("expr", "FILE", scope="files[]", expr="self.path != 'ci.yml'")
)
VERIFY = rule("expr", "VERIFY", scope="verify[]", expr="self.status == 0")
DIFF = (
    edit("ci.yml", "-a", "+b")
    + edit("src/my app.py", " a", "-assert x", " b", "+bad", start=40)
    + "diff --git a/t.py b/t.py\ndeleted file mode 100644\n--- a/t.py\n+++ /dev/null\n"
    + "@@ -1,2 +0,0 @@\n-a\n-assert y\n"
)
PLACES = [
    "src/my app.py:42",
    "src/my app.py:41, removed from line 41",
    "t.py, removed from line 2",
    "ci.yml",
]


def report(name, text=DIFF, policy=POLICY, flags=("--input-format", "diff")):
    arguments = "-", "--policy", write("p.toml", policy), "--format", name, *flags
    return vetbox("validate", *arguments, stdin=text.encode())


def change_report(name, text):
    return report(name, text, POLICY + VERIFY, ("--input-format", "change"))


def places_in(lines):
    return [line.rpartition("  (")[2].removesuffix(")") for line in lines]


def test_text_feedback_and_junit():
    assert places_in(report("text").out.splitlines()[:-1]) == PLACES
    lines = [line for line in report("feedback").out.splitlines() if line.startswith("- ")]
    assert [line[2:].split(": ")[0] for line in lines] == PLACES
    failures = ElementTree.fromstring(report("junit").out).iter("failure")
    assert places_in("".join(each.text for each in failures).splitlines()) == PLACES


def test_json_alone_and_in_a_batch():
    expected = [
        ("src/my app.py", 42, None),
        ("src/my app.py", 41, 41),
        ("t.py", None, 2),
        ("ci.yml", None, None),
    ]
    names = write("a.diff", DIFF), write("b.patch", DIFF)
    alone = report("json").json
    batch = vetbox("validate", *names, "--policy", "p.toml", "--json", "--jobs", "2").reports
    for each in alone, *batch:
        found = [one for one in each["findings"] if not one["ok"]]
        assert [(one["file"], one["line"], one.get("removed_line")) for one in found] == expected


def test_github():
    assert [line.split("::")[1] for line in report("github").out.splitlines()[:-1]] == [
        "error file=src/my app.py,line=42,col=1,title=ADDED",
        "error file=src/my app.py,line=41,col=1,title=REMOVED",
        "error file=t.py,title=REMOVED",
        "error file=ci.yml,title=FILE",
    ]


def test_sarif_and_its_fingerprints_outlive_other_changes():
    results = report("sarif").json["runs"][0]["results"]
    places = [each["locations"][0]["physicalLocation"] for each in results]
    assert [(each["artifactLocation"]["uri"], each["region"]["startLine"]) for each in places] == [
        ("src/my%20app.py", 42),
        ("src/my%20app.py", 41),
        ("t.py", 1),
        ("ci.yml", 1),
    ]
    assert results[1]["message"]["text"].endswith("(removed from line 41)")
    later = report("sarif", edit("a", "+a") + DIFF.replace("40,", "70,")).json["runs"][0]["results"]
    assert [each["partialFingerprints"] for each in later] == [
        each["partialFingerprints"] for each in results
    ]


def test_a_removed_line_points_at_a_line_that_the_new_file_has():
    hunks = {"-1 +0,0": 1, "-7 +6,0": 6}
    for ranges, line in hunks.items():
        text = f"--- a/x\n+++ b/x\n@@ {ranges} @@\n-assert\n"
        assert f"(x:{line}, removed" in report("text", text).out
    assert "(x:1, removed from line 2)" in report("text", edit("x", " a", "-assert")).out


def test_a_finding_on_a_verify_command_or_the_whole_has_no_line():
    text = change(edit("x", "-a", "+b"), {"status": 1})
    [found] = [each for each in change_report("json", text).findings if not each["ok"]]
    assert (found["path"], found["line"], "file" in found) == ("$.verify[0]", None, False)
    whole = report("text", policy=heading() + rule("expr", expr="size(self.verify) > 0")).out
    assert "ci.yml" not in whole


def test_an_error_of_a_rule_names_the_changed_file_and_replays():
    policy = heading() + rule("expr", scope="files[].added[]", expr="self.text > 1")
    done = report("json", policy=policy, flags=("--input-format", "diff", "--trace", "t.jsonl"))
    assert done.err.startswith("error: ci.yml:1:1: rule R could not be evaluated")
    assert done.json["errors"][1]["file"] == "src/my app.py"
    assert vetbox("replay", "t.jsonl").out.startswith("replay OK")


def test_feedback_on_a_broken_diff_asks_for_no_json():
    assert "shape" not in report("feedback", DIFF[:-3]).out


def rows_of(file):
    [lines] = file.all("folded")
    return [each.text for each in lines.children if getattr(each, "tag", "") in ("div", "p")]


def test_the_page_shows_findings_below_their_lines_and_so_does_replay():
    flags = "--input-format", "diff", "--trace", "t.jsonl"
    page = read_page(report("html", flags=flags).out)
    settings, source, deleted = page.all("diff")
    assert rows_of(settings)[0].endswith("FILE")
    rows = [row.split()[-1] if row.startswith("Fail") else row for row in rows_of(source)]
    assert rows[1:] == ["4040a", "41-assert x", "REMOVED", "4241b", "42+bad", "ADDED"]
    assert deleted.texts("summary") == ["t.py deleted · 0 lines added, 2 removed"]
    assert "src/my app.py Removed from line 41" in page.texts("where")
    replayed = read_page(vetbox("replay", "t.jsonl", "--format", "html").out)
    assert replayed.texts("diff") == page.texts("diff")


def test_markup_stays_text_and_unseen_characters_show():
    name = json.dumps("a/" + MARKUP.replace("/", ""))
    text = edit("x", f"+bad {MARKUP}", "+a\u202eb\u200b\tc\rd").replace("@@\n", f"@@ {MARKUP}\n")
    text += f"diff --git {name} {name.replace('a/', 'b/')}\nold mode 100644\nnew mode 100755\n"
    test = {"id": MARKUP, "before": "passed", "after": None}
    out = change_report(
        "html", change(text, {"name": MARKUP, "problem": MARKUP, "tests": [test]})
    ).out
    first, second = read_page(out).all("diff")
    assert first.texts("added") == [f"1+bad {MARKUP}", "2+aU+202EbU+200B\tcU+000Dd"]
    assert first.texts("mark") == ["U+202E", "U+200B", "U+000D"]
    assert "mode 100644 to 100755" in second.text
    assert "\u202e" not in out


def test_a_huge_change_gives_a_small_page_that_has_its_findings():
    lines = [f"+line {number} " + "x" * 300 for number in range(2000)]
    text = edit("long", *lines, "+bad", "+" + "y" * 100_000, *lines)
    text += "".join(edit(f"f{number}", *lines[:5]) for number in range(1000))
    out = report("html", text + edit("last", "+bad")).out
    assert len(out) < 1_000_000
    page = read_page(out)
    opened = [each for each in page.all("diff") if is_open(each)]
    assert [len(each.all("remark")) for each in opened] == [1, 1]
    assert "line 1999 " in opened[0].text
    assert "99,600 more characters" in opened[0].text
    assert len(opened[0].all("gap")) == 2
    assert "Not on this page: 701 more files." in page.texts("lead")


def test_changed_tests_come_first_and_the_others_are_counted():
    results = [("passed", "passed")] * 300 + [("skipped", "skipped"), ("failed", "failed")]
    results += [(None, "passed"), (None, "failed"), ("passed", None)]
    tests = [{"id": f"t{n}", "before": old, "after": new} for n, (old, new) in enumerate(results)]
    slow = {"name": "slow", "status": 124, "status_before": None, "hidden": True}
    text = change(edit("x", "+a"), {"status": 1, "tests": tests}, slow)
    page = read_page(change_report("html", text).out)
    [table] = page.all("tests")
    assert [row.texts("td") for row in table.all("tr")[1:]] == [
        ["t304", "passed", "gone"],
        ["t303", "not there", "failed"],
        ["t302", "not there", "passed"],
        ["t301", "failed", "failed"],
    ]
    for words in (
        "status 1 on the change, 0 on the base",
        "300 tests passed both before and after.",
        "1 test was skipped both before and after.",
        "status 124 (the time limit) on the change",
        "Its tests were hidden from the agent.",
    ):
        assert words in page.text


@pytest.mark.whole_command
def test_other_commands_know_a_diff():
    assert "give --input-format diff" in report("text", flags=()).err
    assert "JSON" not in vetbox("brief", "builtin:code_change").out.split("## Rules")[0]
    name = write("x.diff", edit("src/x", "-a", "+b", start=7))
    assert "read as diff" in vetbox("init", "--from", name).err
    probed = vetbox("probe", name, "--policy", "p.toml", "--json").json["survivors"]
    places = {(each["file"], each["line"]) for each in probed if ".added[0]" in each["path"]}
    assert places == {("src/x", 7)}
