"""The formats `diff` and `change`."""

import json
import os
import random
import subprocess
from pathlib import Path

import pytest
from diffs import assert_refused, change, commit, edit, errors_of, git, make_history, read
from support import SHARED, needs_shared, vetbox, write

FILE, PROGRAM, LINK, SUBMODULE = "100644", "100755", "120000", "160000"
FOLDERS = ["", "", "a/", "b/", "src/", "my docs/", "x b/", "tests/é/"]
NAMES = ["f", "two words", 'q"uote', "back\\slash", "tab\tbed", "new\nline", "naïve", "-", "end "]
LINES = [
    *(b"line %d" % number for number in range(12)),
    *(b"", b" ", b"-- ", b"-- a/x", b"++ b/x", b"@@ -1 +1 @@", b"diff --git a/x b/x", b"\\ No"),
    *(b"crlf\r", b"lone\rreturn", b"caf\xe9", "café".encode(), b"\x1b[31m", b"Only in a: b"),
]
MESSAGE = "Change\n\n- a list\n+ of things\nOnly in tests: this\n--- a rule\nSubmodule support\n"
ONE = edit("x.py", " a", "-b", "+c")


def random_text(chance):
    lines = chance.choices(LINES, k=chance.choice([0, 1, 3, 30, 30]))
    return b"\n".join(lines) + b"\n" * (bool(lines) and chance.random() < 0.8)


def random_file(chance):
    mode = chance.choice([FILE] * 8 + [PROGRAM, LINK, SUBMODULE])
    if mode == SUBMODULE:
        return mode, chance.randbytes(20).hex().encode()
    if mode == LINK:
        return mode, b"target %d" % chance.randrange(99)
    return mode, b"\0" + chance.randbytes(90) if chance.random() < 0.1 else random_text(chance)


def random_edit(chance, mode, contents):
    if mode not in (FILE, PROGRAM):
        return random_file(chance)
    lines = contents.split(b"\n")
    for _ in range(chance.randrange(3)):
        at = chance.randrange(len(lines) + 1)
        lines[at : at + chance.randrange(3)] = chance.choices(LINES, k=chance.randrange(3))
    return chance.choice([mode] * 4 + [FILE, PROGRAM]), b"\n".join(lines)


def random_trees(seed):
    chance = random.Random(seed)
    paths = sorted({f"{f}{number}{n}" for number in (1, 2) for f in FOLDERS for n in NAMES})
    chance.shuffle(paths)
    old = {paths.pop(): random_file(chance) for _ in range(60)}
    new = {paths.pop(): random_file(chance) for _ in range(10)}
    for path, file in old.items():
        fate = chance.choice(["edit"] * 4 + ["delete", "rename", "copy", "replace"])
        if fate in ("rename", "copy"):
            new[paths.pop()] = random_edit(chance, *file)
        if fate in ("edit", "copy", "replace"):
            new[path] = random_file(chance) if fate == "replace" else random_edit(chance, *file)
    return old, new


def lines_of(file):
    """The lines as rules should see them."""
    mode, contents = file or (FILE, b"")
    if mode == SUBMODULE:
        return [f"Subproject commit {contents.decode()}"]
    text = contents.decode(errors="surrogateescape")
    text = text.translate({0xDC00 + byte: byte for byte in range(128, 256)})
    return [line.removesuffix("\r") for line in text.removesuffix("\n").split("\n")] * bool(text)


def assert_file_is_told(file, before, after):
    """The old lines, less those removed and with those added, must be the new ones."""
    assert file["mode"] in (None, (after or before)[0])
    assert file["old_mode"] in (None, before and before[0])
    if not before or not after or before[0] != after[0]:
        assert file["mode"]
    assert (
        file["binary"] == any(b"\0" in side[1] for side in (before, after) if side)
        or before[1] == after[1]
    )
    if file["binary"] or (before and after and before[1] == after[1]):
        assert file["added"] == file["removed"] == []
        return
    old_lines, new_lines = lines_of(before), lines_of(after)
    for each in file["context"]:
        assert old_lines[each["old_line"] - 1] == new_lines[each["line"] - 1] == each["text"]
    for each in reversed(file["removed"]):
        assert old_lines.pop(each["line"] - 1) == each["text"]
    for each in file["added"]:
        old_lines.insert(each["line"] - 1, each["text"])
        assert file["hunks"][each["hunk"]]["line"] <= each["line"]
    assert old_lines == new_lines


def assert_change_is_told(files, old, new):
    gone, made = set(), {}
    for file in files:
        before = None if file["status"] == "added" else old[file["old_path"]]
        after = None if file["status"] == "deleted" else new[file["path"]]
        assert_file_is_told(file, before, after)
        gone |= {file["old_path"]} if file["status"] in ("deleted", "renamed") else set()
        made |= {file["path"]: after} if after else {}
    assert {path: file for path, file in old.items() if path not in gone} | made == new


@pytest.mark.parametrize("seed", range(int(os.environ.get("VETBOX_DIFF_SEEDS", "3"))))
def test_whatever_git_writes_tells_the_whole_change(seed):
    old, new = random_trees(seed)
    make_history(commit(old), commit(new, MESSAGE))
    both = "main~", "main"
    plain = git("diff", *both)
    as_unicode = git("-c", "core.quotePath=false", "diff", *both).decode("latin-1")
    texts = [
        plain,
        b"\xef\xbb\xbf" + plain.replace(b"\n", b"\r\n"),
        as_unicode.encode("latin-1"),
        git("diff", "-U0", "--no-renames", "--binary", *both),
        git("diff", "--no-prefix", "-C", "--find-copies-harder", *both),
        git("diff", "--src-prefix=i/", "--dst-prefix=work/", "-W", "--full-index", *both),
        git("-c", "diff.suppressBlankEmpty=true", "show", "--stat", "--summary", "-p", "main"),
        git("log", "-p", "-1", "--oneline", "--raw", "main"),
        git("format-patch", "-1", "--stdout", "--cover-letter", "--base=main~", "main"),
    ]
    for text in texts:
        assert_change_is_told(read(text)["files"], old, new)
    assert_change_is_told(read(git("diff", "-R", *both))["files"], new, old)


def test_a_file_has_every_member():
    assert read(ONE.replace("@@\n", "@@ def f():\n")) == {
        "files": [
            {
                "path": "x.py",
                "old_path": "x.py",
                "status": "modified",
                "mode": FILE,
                "old_mode": FILE,
                "binary": False,
                "added": [{"line": 2, "text": "c", "hunk": 0}],
                "removed": [{"line": 2, "text": "b", "hunk": 0}],
                "context": [{"line": 1, "old_line": 1, "text": "a", "hunk": 0}],
                "hunks": [{"line": 1, "old_line": 1, "heading": "def f():"}],
            }
        ],
        "verify": [],
    }


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_a_diff_that_powershell_saved(encoding):
    text = edit("x.py", "-é", "+ü")
    assert read(("\ufeff" + text.replace("\n", "\r\n")).encode(encoding)) == read(text)


def test_each_commit_of_a_series_lists_its_own_files():
    make_history(*(commit({"x": (FILE, b"%d\n" % n)}, MESSAGE) for n in range(3)))
    for command in ["format-patch", "--stdout", "-2"], ["log", "-p", "--reverse", "-2"]:
        files = read(git(*command, "main"))["files"]
        assert [(each["path"], each["added"][0]["text"]) for each in files] == [
            ("x", "1"),
            ("x", "2"),
        ]


def told(text):
    return [(each["status"], each["old_path"], each["path"]) for each in read(text)["files"]]


def plain_diff(*arguments):
    return subprocess.run(["diff", *arguments], capture_output=True, env={"LC_ALL": "C"}).stdout


def test_diffs_made_without_git():
    for name in "old/src/a b", "old/gone", "new/src/a b", "new/made", "x", "x.orig":
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        write(name, name + "\n")
    assert told(plain_diff("-ruN", "old", "new")) == [
        ("deleted", "gone", "gone"),
        ("added", None, "made"),
        ("modified", "src/a b", "src/a b"),
    ]
    assert told(plain_diff("-u", "x.orig", "x")) == [("modified", "x", "x")]
    assert told(plain_diff("-u", "x", "x.orig")) == [("modified", "x", "x")]
    assert_refused(
        [
            (plain_diff("-ru", "old", "new"), 1, "diff -ruN"),
            (plain_diff("-uN", "old", "new"), 11, "this folder was not compared"),
            (plain_diff("x", "x.orig"), 1, "not a unified diff"),
            (plain_diff("-c", "x", "x.orig"), 3, "not a unified diff"),
        ]
    )


def test_a_path_has_one_spelling():
    assert told(edit("./.github//ci.yml", "+x")) == [("modified", *[".github/ci.yml"] * 2)]


def test_paths_with_no_prefix_draw_a_note():
    text = edit("src/x", "+x").replace("a/", "").replace("b/", "")
    assert "git apply -p0" in vetbox("convert", write("x.diff", text)).err
    assert vetbox("convert", write("x.patch", ONE)).err == ""


def test_output_of_git_that_does_not_show_the_change_is_refused():
    def tree(word, commit_id):
        return {"x": (FILE, b"a\n  one %s\n" % word), "lib": (SUBMODULE, commit_id * 40)}

    make_history(
        commit(tree(b"old", b"1"), branch="base"),
        commit(tree(b"side", b"1"), branch="side", parents=["base"]),
        commit(tree(b"new", b"2"), parents=["base"]),
        commit(tree(b"merged", b"2"), branch="both", parents=["main", "side"]),
        commit({}, branch="none", parents=["base"]),
    )
    assert_refused(
        [
            (git("diff", "main", "main"), None, "there is no change"),
            (git("diff", "--color", "base", "main"), 1, "--no-color"),
            (git("diff", "--word-diff", "base", "main", "--", "x"), 6, "--word-diff"),
            (git("diff", "--word-diff=porcelain", "base", "main", "--", "x"), 7, "--word-diff"),
            (git("diff", "--stat", "base", "main"), 3, "--stat"),
            (git("diff", "--name-only", "base", "main"), 1, "holds no diff"),
            (git("log", "-p", "--graph", "main"), 1, "holds no diff"),
            (git("diff", "--submodule=log", "base", "main"), 1, "--submodule=short"),
            (git("diff", "-D", "base", "none", "--", "x"), 1, "no hunk shows"),
            (git("show", "both"), 8, "combined diff of a merge"),
            (git("log", "-p", "both"), 2, "what this merge changes"),
        ]
    )
    assert errors_of([git("log", "-p", "--first-parent", "both")]) == [None]


def test_what_git_apply_might_read_otherwise_is_refused():
    def with_header(lines):
        return ONE.replace("index 1111111..2222222 100644\n", lines)

    last = "\\ No newline at end of file\n"
    plain = "--- a/x\n+++ b/x\n@@ -1 +1 @@\n-a\n+b\n"
    assert_refused(
        [
            (ONE + "+hidden\n", 9, "outside any hunk"),
            (ONE + "\n more\n", 10, "outside any hunk"),
            (ONE + "words\n-hidden\n", 10, "outside any hunk"),
            (ONE + "words\n@@ -9 +9 @@\n-a\n+b\n", 10, "follows neither"),
            (ONE.replace("+1,2", "+1,3") + ONE, 9, "lacks 0 old and 1 new lines"),
            (ONE.replace("-1,2", "-1,1"), 7, "does not match its counts"),
            (ONE.replace("-1,2", "-1,two"), 5, "the start of a hunk"),
            (edit("x", " a"), 5, "adds and removes no line"),
            (edit("x", "+ev", "+al").replace("+ev\n", "+ev\n" + last), 8, "marked as the last"),
            ("+tail\n" + ONE, 1, "outside any hunk"),
            (ONE.replace("+++ b/x.py", "+++ b/y.py"), 1, "'b/x.py' where another has 'b/y.py'"),
            (ONE.replace("--- a/x.py", "--- /dev/null"), 1, "headers disagree"),
            (ONE.replace("+++ b/x.py", "+++ b/x.py\rz"), 4, "control character"),
            (ONE.replace("+++ b/x.py\n", ""), 4, "starts with '+++ '"),
            (with_header("new file mode 100644\n"), 1, "headers disagree"),
            (with_header("rename from x.py\nrename to y.py\n"), 1, "headers disagree"),
            (with_header("rename from x.py\n"), 1, "only one of"),
            (with_header("rename old x.py\nrename new y.py\n"), 1, "no hunk shows"),
            (with_header("old mode 100644\nnew mode 120777\n"), 3, "not the mode"),
            (with_header("new mode 100644\nnew mode 120000\n"), 3, "a second line"),
            (with_header("old mode 100644\nnew mode 100755\nindex 1..2 120000\n"), 1, "the mode"),
            (ONE + "new file mode 120000\n" + plain, 9, "no 'diff --git' line"),
            (edit("../x", "+a"), 1, "holds '..'"),
            ('diff --git "a/\\000" "b/\\000"\nold mode 100644\nnew mode 100755\n', 1, "escapes"),
            (ONE + plain.replace("a/x", "x").replace("b/x", "x"), 9, "some have none"),
            (plain.replace("b/x", "b/x 2027-01-04 10:00:00"), 1, "a tab must stand"),
            (plain.replace("b/x", '"b/x/y"'), 1, "whether this changes 'x' or 'x/y'"),
            (plain.replace("b/x", "b/"), 1, "that of a folder"),
            ("diff --git a/x b/x\nBinary files a/x and b/x differ\n", 2, "lacks its 'index'"),
            (plain + "Binary files a/y and b/y differ\n", 6, "without showing it"),
            ("Content-Transfer-Encoding: quoted-printable\n\n" + ONE, 1, "encoded"),
            (edit("x" * 4097, "+a"), 1, "limit of 4096 bytes"),
            (ONE.replace("\n", "\r"), 1, "end in CR alone"),
            (ONE[:-1], 8, "if only its last newline was lost"),
            (ONE + 'diff --git a/x "b/y"\n', 9, "no hunk shows"),
            ("I fixed the bug.\n", 1, "holds no diff"),
        ]
    )


def test_a_mail_that_is_cut_off_anywhere_is_refused():
    old = {"a": (FILE, b"1\n2\n"), "b": (FILE, b"\0old"), "c": (FILE, b"x\n" * 9)}
    new = {"a": (PROGRAM, b"1\n3\n"), "b": (FILE, b"\0new"), "d": old["c"], "e": (FILE, b"e\n")}
    make_history(commit(old), commit(new))
    text = git("format-patch", "-1", "--stdout", "--no-signature", "main")
    *cut, whole = errors_of([text[:size] for size in range(text.index(b"diff"), len(text) + 1)])
    assert all(cut)
    assert whole is None


def test_a_diff_of_too_many_files_is_refused():
    text = "diff --git a/x b/x\nold mode 100644\nnew mode 100755\n" * 200_001
    assert_refused([(text, 600_001, "limit of 200000 files")])


@needs_shared
def test_the_shared_samples_are_read():
    cases = (SHARED / "cases/changes.jsonl").read_text().splitlines()
    assert set(errors_of([json.loads(case)["diff"] for case in cases])) == {None}


def test_a_change_is_its_line_of_json_and_its_files():
    text = change(ONE, {"tests": [{"id": "t", "before": "passed", "after": None}]})
    head = json.loads(text.splitlines()[0])
    assert read(text, "change") == head | {"files": read(ONE)["files"]}
    assert read(change(""), "change")["files"] == []


def test_a_diff_cannot_bring_results_of_its_own():
    assert read(change(ONE, {}))["verify"] == []


def test_a_malformed_change_is_refused():
    assert_refused(
        [
            (ONE, 1, "--input-format diff"),
            ("{}\n" + ONE, 1, "'verify' must be a list"),
            ('{"verify": [], "files": []}\n' + ONE, 1, "'files' must be left out"),
            (change(ONE, {"status": "0"}), 1, "'status' must be a number"),
            (change(ONE, {"tests": [{"id": "t", "after": "ok"}]}), 1, "'after' must be"),
            (change("words\n" + ONE), 2, "expected 'diff --git'"),
            (change(ONE + "+more\n"), 10, "outside any hunk"),
        ],
        "change",
    )


def test_json_with_the_extension_of_a_diff_is_still_json():
    write("ops.patch", [{"op": "remove", "path": "/a"}])
    assert vetbox("convert", "ops.patch").json == [{"op": "remove", "path": "/a"}]
    write("mail.patch", "[PATCH] Add\n--- a/x\n+++ b/x\n@@ -0,0 +1 @@\n+one\n")
    assert vetbox("convert", "mail.patch").json["files"][0]["path"] == "x"
