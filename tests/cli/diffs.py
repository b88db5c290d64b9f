"""Diffs for tests: written by hand, or by the real git."""

import json
import os
import subprocess
from pathlib import Path

from support import heading, rule, vetbox, write

GIT_ENVIRONMENT = {
    "PATH": os.environ["PATH"],
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_CONFIG_GLOBAL": os.devnull,
    **{f"GIT_{who}_NAME": "Ada" for who in ("AUTHOR", "COMMITTER")},
    **{f"GIT_{who}_EMAIL": "ada@example.com" for who in ("AUTHOR", "COMMITTER")},
}


def git(*arguments, stdin=b""):
    """Runs in the repository `repo`, which it makes if there is none."""
    options = {"env": GIT_ENVIRONMENT, "check": True, "capture_output": True}
    if not Path("repo").exists():
        subprocess.run(["git", "init", "-q", "-b", "main", "repo"], **options)
    return subprocess.run(["git", "-C", "repo", *arguments], input=stdin, **options).stdout


def commit(files, message="Change", branch="main", parents=()):
    """A commit in the language of `git fast-import`. `files` maps paths to modes and contents."""

    def data(text):
        return b"data %d\n%s\n" % (len(text), text)

    text = f"commit refs/heads/{branch}\ncommitter Ada <ada@example.com> 1800000000 +0000\n"
    stream = text.encode() + data(message.encode())
    for word, parent in zip(("from", "merge"), parents, strict=False):
        stream += f"{word} refs/heads/{parent}\n".encode()
    stream += b"deleteall\n"
    for path, (mode, contents) in files.items():
        name = '"' + "".join(f"\\{byte:03o}" for byte in path.encode()) + '"'
        if mode == "160000":
            stream += f"M {mode} {contents.decode()} {name}\n".encode()
        else:
            stream += f"M {mode} inline {name}\n".encode() + data(contents)
    return stream


def make_history(*commits):
    git("fast-import", "--quiet", stdin=b"".join(commits))


def edit(path, *lines, start=1):
    """The diff of one file with one hunk. Each line starts with its marker."""
    old, new = (sum(line[0] in marks for line in lines) for marks in (" -", " +"))
    return (
        f"diff --git a/{path} b/{path}\nindex 1111111..2222222 100644\n"
        f"--- a/{path}\n+++ b/{path}\n@@ -{start},{old} +{start},{new} @@\n"
    ) + "".join(f"{line}\n" for line in lines)


def change(diff, *verify):
    """What a gated run judges. Each command is a dictionary of the members that are unusual."""
    usual = {"name": "tests", "status": 0, "status_before": 0, "problem": None, "hidden": False}
    commands = [usual | {"tests": []} | each for each in verify]
    head = {"base": "a" * 40, "tree": "b" * 40, "branch": "work", "verify": commands}
    return json.dumps(head) + "\n" + diff


def read(text, format_name="diff"):
    done = vetbox("convert", write("input", text), "--input-format", format_name)
    assert done.code == 0, done.err
    return done.json


def errors_of(texts, format_name="diff"):
    """The line and message of the error of each text, or None. One process reads them all."""
    names = [write(f"{number}.txt", text) for number, text in enumerate(texts)]
    policy = write("any.toml", heading() + rule("required", fields=[]))
    done = vetbox("validate", *names, "--policy", policy, "--input-format", format_name, "--json")
    errors = [report["errors"] for report in (done.reports if names[1:] else [done.json])]
    return [(each[0]["line"], each[0]["message"]) if each else None for each in errors]


def assert_refused(cases, format_name="diff"):
    """Each case is a text, the line of its error, and some words of that."""
    found = errors_of([text for text, _, _ in cases], format_name)
    for (text, line, words), error in zip(cases, found, strict=True):
        assert error, text
        assert (error[0], words in error[1]) == (line, True), (text, error)
