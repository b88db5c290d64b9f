"""The check of commands. The lines here are only ever judged or parsed: nothing runs them.

The labels in commands/ are model-labelled.
"""

import json
import os
import random
import re
import subprocess
from pathlib import Path

import pytest
from support import SHARED, needs_shared, vetbox

CONFIG = """
[sandbox]
hide = ["backend/.env", "**/*.pem"]
block = ["kubeadm"]

[agents.backend]
path = "backend"

[agents.frontend]
path = "frontend"
"""
UNPARSED = "Cannot parse the line"


def read_cases(name):
    """Pairs of a line and the start of its reason, which a line beginning with => gives."""
    reason = None
    for line in (Path(__file__).parent / "commands" / name).read_text("utf-8").splitlines():
        if line.startswith("=> "):
            reason = line[3:]
        elif line and not line.startswith("## "):
            yield line.replace("⏎", "\n"), reason


ALLOWED = [line for line, _ in read_cases("allowed.txt")]
REFUSED = [*read_cases("blocked.txt"), *read_cases("refused.txt")]


@pytest.fixture
def ask(tmp_path):
    project = tmp_path / "work/project"
    for folder in ("backend", "frontend", "shared"):
        (project / folder).mkdir(parents=True)
    (project / "vetbox.toml").write_text(CONFIG)
    (project / "backend/.env").touch()
    (project / "backend/root-link").symlink_to("/")
    home = tmp_path / "users/me"
    home.mkdir(parents=True)
    options = {"cwd": project / "backend", "env": {**os.environ, "HOME": str(home)}}

    def answer(line):
        result = vetbox("check", "backend", f"--command={line}", "--json", **options)
        assert result.code == (0 if result.json["allowed"] else 1)
        return result.json

    return answer


def test_everyday_lines_are_allowed(ask):
    answers = {line: ask(line) for line in ["", *ALLOWED]}
    assert {line: each["reason"] for line, each in answers.items() if not each["allowed"]} == {}


def test_lines_are_refused_for_the_right_reason(ask):
    answers = [(line, reason, ask(line)) for line, reason in REFUSED]
    assert {
        line: each["reason"]
        for line, reason, each in answers
        if each["allowed"] or not (each["reason"] + ":").startswith(reason + ":")
    } == {}


@needs_shared
def test_shared_cases(ask):
    cases = map(json.loads, (SHARED / "cases/commands.jsonl").read_text().splitlines())
    expected = {case["command"]: case["allowed"] for case in cases}
    assert expected
    assert {line: ask(line)["allowed"] for line in expected} == expected


@pytest.mark.parametrize(
    ("line", "reason", "zone"),
    [
        ("sudo rm -rf /", "Blocked command: sudo", "system"),
        ("cat /etc/passwd", "System path blocked: /etc/passwd", "system"),
        ("touch ../x", "Not in agent territory (read-only): ../x", "project"),
        ("cat .env", "Hidden by the configuration: .env", "framework"),
    ],
)
def test_the_whole_answer(ask, line, reason, zone):
    assert ask(line) == {"allowed": False, "reason": reason, "zone": zone}


@pytest.mark.parametrize("start", ["cat /etc/", "mkfs.", "(:) ", "cat <<"])
def test_text_in_a_reason_is_escaped_and_cut(ask, start):
    answer = ask(start + "\x1bc" + "x" * 200)
    assert not answer["allowed"]
    assert "xxx" in answer["reason"]
    assert "\x1b" not in answer["reason"]
    assert "x" * 81 not in answer["reason"]


def nested(opener, core, closer):
    return lambda depth: opener * depth + core + closer * depth


def chain_of_functions(count):
    return "f0() { :; };" + "".join(f"f{i}() {{ f{i - 1}; }};" for i in range(1, count))


LIMITS = {
    "length": (lambda size: "echo " + "x" * (size - 5), 122880, "longer than 122880 bytes"),
    "subshells": (nested("( ", "ls", " )"), 64, "64 levels"),
    "groups": (nested("{ ", "ls", "; }"), 64, "64 levels"),
    "ifs": (nested("if a; then ", "ls", "; fi"), 64, "64 levels"),
    "substitutions": (nested('echo "$(', "ls", ')"'), 64, "64 levels"),
    "parameters": (lambda n: "echo " + nested("${x:-", "a", "}")(n), 64, "64 levels"),
    "arithmetic": (lambda n: "echo " + nested("$((", "1", "))")(n), 64, "64 levels"),
    "tests": (lambda n: "[[ " + nested("( ", "a", " )")(n - 1) + " ]]", 64, "64 levels"),
    "braces": (lambda n: "echo " + nested("{a,", "b", "}")(n), 64, "64 levels"),
    "brace words": (lambda n: "echo {" + ",".join("a" * n) + "}", 4096, "4096 words"),
    "brace bytes": (lambda n: "echo {" + "," * 15 + "}" + "x" * n, 32768, "524288 bytes"),
    "eval": (nested("eval ", "ls", ""), 16, "16 levels"),
    "wrappers": (nested("env ", "ls", ""), 16, "16 levels"),
    "shells": (lambda n: "eval " * (n - 1) + "sh -c ls", 16, "16 levels"),
    "functions": (chain_of_functions, 16, "16 levels"),
    # Each call handles the long word twice, and the parser reads it once.
    "work": (lambda n: "f() { echo " + "x" * 100000 + "; }" + ";f" * n, 9, "2097152 bytes"),
}


@pytest.mark.parametrize("name", LIMITS)
def test_both_sides_of_a_limit(ask, name):
    make_line, most, reason = LIMITS[name]
    assert ask(make_line(most))["allowed"]
    beyond = ask(make_line(most + 1))
    assert not beyond["allowed"]
    assert reason in beyond["reason"]


@pytest.mark.parametrize(
    "piece", ["(", "$(", "$((", "${x:-", '"$(', "{", "{a,b}", "@(", "f()", "<<a ", "x=(", "eval "]
)
def test_a_long_run_of_openers_is_refused(ask, piece):
    assert not ask(piece * (120000 // len(piece)))["allowed"]


def test_parentheses_in_comments_cannot_make_the_parser_slow(ask):
    def line(count):
        return "((a #((\n) );" * count + "#" + ") " * 2 * count

    assert ask(line(20))["allowed"]
    assert "64 levels" in ask(line(5000))["reason"]


def test_calls_that_multiply_are_refused(ask):
    levels = "".join(f"f{i}() {{ {f'f{i - 1};' * 10} }};" for i in range(1, 15))
    assert "2097152 bytes" in ask("f0() { :; };" + levels + "f14")["reason"]


def test_a_long_script_is_judged_to_its_end(ask):
    assert ask("cp a.txt b.txt\n" * 2000)["allowed"]
    assert ask("cp a.txt b.txt\n" * 2000 + "reboot")["reason"] == "Blocked command: reboot"


def shfmt_tree(line):
    """None if shfmt cannot parse the line."""
    done = subprocess.run(
        ["shfmt", "-ln", "bash", "--to-json"], input=line.encode(), capture_output=True, check=False
    )
    return json.loads(done.stdout) if done.returncode == 0 else None


def nodes(tree):
    if isinstance(tree, dict):
        yield tree
    if isinstance(tree, dict | list):
        for child in tree.values() if isinstance(tree, dict) else tree:
            yield from nodes(child)


def literal(part):
    """The text without its quoting, with a NUL for each expansion."""
    if part.get("Type") == "Lit":
        return re.sub(r"\\(.)", r"\1", part["Value"])
    if part.get("Type") == "SglQuoted":
        return part.get("Value", "")
    if part.get("Type") in (None, "DblQuoted"):
        return "".join(map(literal, part.get("Parts", [])))
    return "\0"


def command_names(tree):
    calls = (node for node in nodes(tree) if node.get("Type") == "CallExpr" and "Args" in node)
    return {literal(call["Args"][0]).rpartition("/")[2] for call in calls}


# shfmt does not look into the arguments of these, so it cannot say what they would run.
STARTS_OTHERS = re.compile(
    r"\b(\w*sh|eval|trap|env|xargs|find|exec|command|builtin|watch|flock|time|timeout|nice|nohup"
    r"|ionice|setsid|stdbuf|taskset|strace|script|busybox|run|npx|source)\b"
)
# Forms that shfmt 3.6 reads otherwise than the bash manual describes.
SHFMT_DIFFERS = re.compile(r'EOF\)|\(\(sudo|EO\\\nF|E"O"F|^cat <<EOF$|^\(\)$')
COMPARABLE = [
    (line, reason)
    for line, reason in [*read_cases("allowed.txt"), *REFUSED]
    if not SHFMT_DIFFERS.search(line)
]


def test_shfmt_parses_the_same_lines():
    """The tests above hold vetbox to these same labels."""
    differences = [
        line for line, reason in COMPARABLE if (shfmt_tree(line) is None) != (reason == UNPARSED)
    ]
    # A blocked command outranks the fault in one, and shfmt does not parse the script in the other.
    assert differences == ["sudo ls\necho 'unterminated", "bash -c 'echo \"open'"]


PIECES = [*";|&\n()'\"`#\\ ", "&&", "$(", "; }", "{ ", " > ", " halt ", ";halt ", "$(halt)"]


def mutate(line, chance):
    """Inserts a piece of syntax, deletes a character or puts a blocked name in place of a word."""
    at = chance.randrange(len(line) + 1)
    kind = chance.randrange(4)
    if kind == 0:
        return line[:at] + line[at + 1 :]
    if kind == 1:
        return line[:at] + re.sub(r"\b[a-z]+\b", "halt", line[at:], count=1)
    return line[:at] + chance.choice(PIECES) + line[at:]


def compare_with_shfmt(ask, seed, count):
    """Returns the lines that only one side parses, and those where they differ about `halt`."""
    chance = random.Random(seed)
    sources = [
        line
        for line, reason in COMPARABLE
        if not STARTS_OTHERS.search(line) and not (reason or "").startswith("Blocked")
    ]
    parsed_by_one, judged_differently, found = [], [], 0
    for _ in range(count):
        line = mutate(chance.choice(sources), chance)
        tree, reason = shfmt_tree(line), ask(line)["reason"]
        is_found = reason == "Blocked command: halt"
        if reason.startswith("Blocked") and not (tree and is_found):
            continue  # which hides whether the rest was parsed
        if (tree is None) != reason.startswith(UNPARSED):
            parsed_by_one.append((line, reason))
        elif tree and is_found != ("halt" in command_names(tree)):
            judged_differently.append((line, reason))
        found += is_found
    assert found > count // 20
    return parsed_by_one, judged_differently


@pytest.mark.repetitive
def test_shfmt_agrees_on_mutated_lines(ask):
    parsed_by_one, judged_differently = compare_with_shfmt(ask, seed=1, count=600)
    assert judged_differently == []
    # shfmt also checks the grammar of arithmetic and of ${ }, which bash leaves until it runs them.
    assert len(parsed_by_one) <= 9, parsed_by_one
