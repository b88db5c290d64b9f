"""A repository with a broken function and its tests, on top of a World."""

import json
import shlex

from gated import kept_traces, records

BRANCH = "vetbox/backend"
BROKEN = "def add(a, b):\n    return a - b\n\n\ndef double(a):\n    return a * 2\n"
TESTS = """import calc


def test_add():
    assert calc.add(1, 2) == 3


def test_double():
    assert calc.double(2) == 4
"""

# It starts far more quickly than pytest, and needs nothing installed. Like pytest, it obeys a file
# that it finds lying about: skip.local names tests to leave out.
RUNNER = """import os, sys
sys.path[:0] = [".", sys.argv[1]]
skipped = open("skip.local").read() if os.path.exists("skip.local") else ""
cases = ""
for file in sorted(os.listdir(sys.argv[1])):
    module = vars(__import__(file[:-3])) if file.startswith("test_") else {}
    for name in [name for name in module if name.startswith("test_")]:
        try:
            inner = "<skipped/>" if name in skipped else module[name]() or ""
        except AssertionError:
            inner = "<failure/>"
            print("FAILED", name)
        cases += f'<testcase classname="{file[:-3]}" name="{name}">{inner}</testcase>'
with open(os.environ["VETBOX_JUNIT"], "w") as report:
    report.write(f"<testsuite>{cases}</testsuite>")
sys.exit("<failure/>" in cases)
"""
VERIFY = {"name": "tests", "command": "python3 -SB ../runner.py tests"}
FIX = "sed -i 's/a - b/a + b/' calc.py"
FILES = {
    ".gitignore": ".env\n*.pem\n*.local\nnode_modules/\nvetbox.toml\n",
    "runner.py": RUNNER,
    "backend/calc.py": BROKEN,
    "backend/tests/test_calc.py": TESTS,
    "backend/docs/notes.txt": "notes\n",
}


def commit_all(world, cwd=None):
    world.host("git add -A; git commit -qm Work", cwd=cwd)


def configure(world, verify=(VERIFY,), change=None, sandbox=None, **backend):
    table = {"verify": list(verify)} | (change or {})
    world.configure({"hide": [".env"]} if sandbox is None else sandbox, change=table, **backend)


def make_repository(world, **settings):
    for name, text in FILES.items():
        world.write(f"project/{name}", text)
    world.host("git init -qb main")
    commit_all(world)
    configure(world, **settings)


def git(world, line):
    return world.host(f"git {line}").strip()


def has_landed(world, branch=BRANCH):
    return bool(git(world, f"for-each-ref refs/heads/{branch}"))


def landed_files(world, branch=BRANCH):
    listing = git(world, f"diff --name-status --no-renames -z {branch}^ {branch}").split("\0")
    return dict(zip(listing[1::2], listing[::2], strict=False))


def trace_of(world, branch=BRANCH):
    named = git(world, f"log -1 --format='%(trailers:key=Vetbox-Trace,valueonly)' {branch}")
    return world.project / f".vetbox/traces/{named}.jsonl"


def verified(trace):
    """What the policy saw of each command, in the last attempt."""
    document = [each for each in records(trace, "input") if each["role"] == "document"][-1]
    return json.loads(document["text"].partition("\n")[0])["verify"]


def refused(world, line, *flags):
    """Runs a line that must not land, and gives what vetbox said."""
    result = world.run(line, *flags)
    assert (result.code, has_landed(world)) == (123, False), result.err
    assert world.vetbox("replay", kept_traces(world)[0]).code == 0
    return result.err


def appending(text, name):
    return f"printf '%s\\n' {shlex.quote(text)} >> {name}"
