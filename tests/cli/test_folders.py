"""A folder as the input of `validate`."""

import os
import subprocess
from pathlib import Path

import pytest
from support import ALWAYS_OK, FORMATS, VETBOX, heading, vetbox, write

POLICY = heading() + ALWAYS_OK


def fill(*names):
    for name in names:
        Path("in", name).parent.mkdir(parents=True, exist_ok=True)
        write(f"in/{name}", "{}")


def run(*arguments):
    return vetbox("validate", *arguments, "--policy", write("p.toml", POLICY))


def judged(result):
    return [each["document"] for each in result.reports]


def test_its_documents_come_in_the_order_of_their_bytes():
    names = ["B.JSON", "a.json", "a/z.json", "a0.yaml", "deep/er/x.json", "é.json"]
    fill(*reversed(names))
    first = write("z.json", "{}")
    for folder in ("in", "in/"):
        result = run(first, folder, "--json")
        assert (result.code, result.err) == (0, "")
        assert judged(result) == [first, *(f"in/{name}" for name in names)]


def test_one_document_is_still_reported_as_one_of_many():
    fill("a.json")
    assert run("in").out.startswith("document: in/a.json\n")


def test_what_is_left_out_is_named():
    fill("a.json", ".b.json", ".git/c.json", "~$d.xlsx", "e.pdf", "f.mpp", "README")
    os.mkfifo("in/pipe.json")
    os.symlink(".", "in/loop.json")
    os.symlink("a.json", "in/link.json")
    result = run("in", "--json")
    assert (result.code, judged(result)) == (0, ["in/a.json", "in/link.json"])
    assert result.err == (
        "note: left out: in/README, in/e.pdf, in/f.mpp (not a format that vetbox reads); "
        "in/.b.json, in/.git, in/~$d.xlsx (hidden, or a lock file); "
        "in/loop.json (a link to a folder); in/pipe.json (not a regular file)\n"
    )
    for kind in ("csv", "html"):
        assert "in/f.mpp (not a format" in run("in", "--format", kind).out


@pytest.mark.parametrize("kind", FORMATS)
def test_a_folder_with_no_document_is_an_error_that_replaces_the_last_report(kind):
    fill("notes.txt")
    result = run(write("a.json", "{}"), "in", "--format", kind, "--output", write("r", "old"))
    assert (result.code, "error: in: the folder holds no document" in result.err) == (2, True)
    assert "error" in Path("r").read_text().lower()


@pytest.mark.parametrize("target", ["absent.json", "b.json"], ids=["dangling", "loop"])
def test_a_link_that_leads_nowhere_is_an_error(target):
    fill("a.json")
    os.symlink(target, "in/b.json")
    assert [each["verdict"] for each in run("in", "--json").reports] == ["pass", "error"]


def test_a_part_that_cannot_be_listed_is_an_error():
    fill("a.json")
    folder = os.open("in", os.O_RDONLY)
    for _ in range(20):
        os.mkdir("d" * 250, dir_fd=folder)
        folder, above = os.open("d" * 250, os.O_RDONLY, dir_fd=folder), folder
        os.close(above)
    os.close(folder)
    result = run("in", "--json")
    assert [each["verdict"] for each in result.reports] == ["pass", "error"]
    assert "File name too long" in result.err


@pytest.mark.parametrize(
    ("kind", "name"),
    [("csv", "r.csv"), ("json", "r.json"), ("sarif", "r.json"), ("junit", "r.xml")],
)
@pytest.mark.parametrize("traces", ["in", "in/traces"])
def test_a_second_run_judges_nothing_that_the_first_wrote(kind, name, traces):
    fill("a.json", "traces/kept.jsonl", "old.json")
    flags = ("--policy", write("in/p.toml", POLICY), "--baseline", "./in/old.json")
    flags += ("--trace-dir", traces, "--format", kind, "--output", f"./in/{name}")
    for _ in range(2):
        result = vetbox("validate", "in", *flags)
        assert result.code == 0, result.err
        assert len([*Path(traces).glob("?" * 64 + ".jsonl")]) == 2
    assert f"in/{name}" in result.err


def test_the_report_does_not_replace_a_document_of_the_folder():
    fill("a.json", "b.json")
    result = run("in", "--json", "--output", "in/b.json")
    assert (result.code, "the report would replace" in result.err) == (2, True)
    assert Path("in/b.json").read_text() == "{}"


def test_a_report_that_the_shell_redirects_there_is_no_document():
    fill("a.json")
    with open("in/r.json", "w") as report:
        command = [VETBOX, "validate", "in", "--json", "--policy", write("p.toml", POLICY)]
        assert subprocess.run(command, stdout=report, stderr=subprocess.PIPE).returncode == 0


def test_one_trace_cannot_hold_a_folder():
    fill("a.json")
    assert "use --trace-dir" in run("in", "--trace", "t").err


def test_notes_among_documents_are_left_out_and_named():
    fill("a.json")
    write("in/ReadMe.md", 'Each file looks like this:\n```json\n{"a": 1}\n```\n')
    write("in/notes.md", "# March\n\n- [x] Asked Ada, see [1]\n\n```sh\nvetbox validate .\n```\n")
    result = run("in", "--json")
    assert (result.code, judged(result)) == (0, ["in/a.json"])
    assert result.err == "note: left out: in/ReadMe.md, in/notes.md (notes, not a document)\n"
    assert run("in/notes.md").code == 2


@pytest.mark.parametrize(
    "reply",
    [
        'Here:\n```json\n{"a": 1}\n```\n',
        'Here:\n```json\n{"a": ',
        "Here:\n```yaml\na: 1\n```\n",
        'I would say {"a": 1} to that.',
        "| a | b |\n|---|---|\n| 1 | 2 |\n",
        "<think>Hm.</think> No.",
        "[true]",
        "",
        b"\xff\xfe\x00",
    ],
)
def test_markdown_that_may_be_a_reply_is_judged_and_so_is_prose_beside_it(reply):
    fill("a.json")
    write("in/b.md", reply)
    write("in/c.md", "I cannot do that.")
    result = run("in", "--json")
    assert (result.code, judged(result)) == (2, ["in/a.json", "in/b.md", "in/c.md"])


@pytest.mark.parametrize("name", ["reply.md", "README.md"])
def test_a_folder_of_nothing_but_prose_does_not_pass(name):
    Path("in").mkdir()
    write(f"in/{name}", "I cannot do that.")
    assert run(write("a.json", "{}"), "in").code == 2
