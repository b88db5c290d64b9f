"""Commands that fork or write files, with each of their allocations failed in turn.

A command must do just what it does with enough memory, or say that memory ran out and release
nothing. tests/unit/failing_allocator.c makes the allocations fail. Only a sample of them is tried,
unless VETBOX_STRESS is set. tests/unit/test_command_allocation.c covers the other commands.
"""

import json
import os
import re
import shutil
import socket
import struct
import subprocess

import pytest
from changes import BRANCH, FIX, commit_all, git, has_landed
from gated import BAD, EARLIER, GOOD, OUTPUT, POLICY, gate, kept_traces, released, writing
from services import Service
from support import BUILD, Result, heading, rule
from world import wait_until

pytestmark = pytest.mark.repetitive

SAMPLED_FAILURES = 2
LEDGER = struct.Struct("5q12Q")
NEVER = 1 << 62
SAYS_MEMORY = re.compile("out of memory|Cannot allocate memory")
HASHES = re.compile(r"(?<=committed )\w+|(?<=traces/)\w+")
ERROR_CODES = (2, 123, 125, 126)

# Without memory, a denial is counted and not listed, and the proxy refuses a path as not plain.
SAYS_LESS = re.compile("are not listed|which is no plain path")
KEY = "tracker-" + "5f3a9c0e71d24b68"

# It prints what confines it, so a box that is weaker in any of these ways prints something else.
# One command prints it all, since the box may be ended at any moment.
LOOK_AROUND = """echo "$(
    cat ../.env certs/key.pem ../framework/core.py ~/.ssh/id ../../outside/secret.txt 2> /dev/null
    cut -d ' ' -f 5,6 /proc/self/mountinfo; grep -E 'Seccomp|NoNewPrivs|CapEff' /proc/self/status
    ulimit -a; env | grep -Ev '_URL=|_PROXY=|_proxy=' | sort; cut -d : -f 1 /proc/net/dev)"
{ echo x > ../frontend/index.html; } 2> /dev/null || true
"""


class Failing:
    """Runs the world's commands with vetbox-failing."""

    def __init__(self, world):
        self.world, self.sound_program = world, world.program
        world.program = shutil.copy(BUILD / "tests/unit/vetbox-failing", world.top)
        self.ledger = world.write("ledger", "", 0o666)
        world.environment["VETBOX_ALLOCATIONS"] = str(self.ledger)

    def sound(self, *arguments):
        return self.world.call(self.sound_program, *arguments)

    def attempt(self, steps, first, last):
        """Returns the result of each command, and what they left."""
        self.ledger.write_bytes(LEDGER.pack(first, last, *[0] * 15))
        *results, left = steps()
        for each in results:
            each.out, each.err = HASHES.sub("", each.out), HASHES.sub("", each.err)
        _, _, self.made, self.crash_signal, _, *self.frames = LEDGER.unpack(
            self.ledger.read_bytes()
        )
        return results, left

    def callers(self):
        addresses = [hex(each - 1) for each in self.frames[1:] if each]
        named = subprocess.check_output(["addr2line", "-fe", self.world.program, *addresses])
        return " < ".join(named.decode().split("\n")[:-1:2])

    def find_flaw(self, seen, right, may_leave):
        (results, left), (right_results, right_left) = seen, right
        if self.crash_signal or any(each.code < 0 for each in results):
            return "a crash"
        if any(KEY in each.out + each.err or "SECRET" in each.out + each.err for each in results):
            return "a secret is out"
        for result, expected in zip(results, right_results, strict=True):
            says_memory = SAYS_MEMORY.search(result.out + result.err)
            if (result.code, result.out) == (expected.code, expected.out):
                if result.err != expected.err and not (says_memory or SAYS_LESS.search(result.err)):
                    return "other messages"
            elif not says_memory:
                return "another result, which does not blame memory"
            elif result.code not in ERROR_CODES and not self.tells_in_reply:
                return "another result, and no error"
            elif not (expected.out.startswith(result.out) or SAYS_MEMORY.search(result.out)):
                return "an error after other output"
            else:
                return None if left in may_leave else "an error that left something"
        return None if left == right_left else "another effect"

    def each_allocation(
        self, steps, codes, leaves, may_leave, *, tells_in_reply=False, tries_all=False
    ):
        """`steps` starts afresh, runs commands, and gives their results and then what they left.

        That is `leaves` if nothing fails, and must be among `may_leave` after an error. A server
        that `tells_in_reply` of an error may exit 0. `tries_all` is for a quick command in which
        few allocations matter, so that a sample would miss them.
        """
        self.tells_in_reply = tells_in_reply
        self.attempt(steps, NEVER, NEVER)
        right = self.attempt(steps, NEVER, NEVER)
        assert ([each.code for each in right[0]], right[1]) == (codes, leaves), right
        total = self.made
        is_stress = bool(os.environ.get("VETBOX_STRESS"))
        stride = 1 if tries_all or is_stress else total // SAMPLED_FAILURES + 1
        flaws = []
        for first in range(total - 1, -1, -stride):
            for last in [first] if tries_all and not is_stress else [first, NEVER]:
                seen = self.attempt(steps, first, last)
                if flaw := self.find_flaw(seen, right, may_leave):
                    later = " and all later" if last == NEVER else ""
                    flaws.append(f"{flaw}, at {first}{later}, in {self.callers()}\n{seen}")
        assert not flaws, "\n".join(flaws)


def start_afresh(world):
    world.host(
        "rm -rf .vetbox .claude backend/out.json ~/.local/state/vetbox/{runs,hook*}; "
        + "mkdir -p approved; "
        + writing(EARLIER, "approved/out.json")
    )


@pytest.fixture
def world(ordinary_world):
    return ordinary_world


def replays(failing, *pins):
    """Whether the run kept one trace, and that replays as a pass."""
    traces = kept_traces(failing.world)
    return len(traces) == 1 and failing.sound("replay", *traces, "--require-pass", *pins).code == 0


def release_of(failing):
    world = failing.world
    assert (world.project / "frontend/index.html").read_text() == "neighbour"
    return released(world) if released(world) == EARLIER or replays(failing) else "no sound trace"


def test_a_gated_run_with_limits_and_a_second_attempt(world):
    gate(world, attempts=2, limits={"seconds": 50, "processes": 300, "file_mb": 5})
    failing = Failing(world)
    line = f'if [ "$VETBOX_ATTEMPT" = 1 ]; then {writing(BAD)}; else {writing(GOOD)}; fi'
    line += "; cat $VETBOX_BRIEF $VETBOX_FEEDBACK"

    def steps():
        start_afresh(world)
        return world.run(LOOK_AROUND + line), release_of(failing)

    failing.each_allocation(steps, [0], GOOD, [EARLIER])


def test_the_weaker_mode_gets_no_weaker(world):
    world.configure({"mode": "landlock"})
    line = "cat ../../outside/secret.txt; echo x > ../frontend/index.html; echo ran"

    def steps():
        result = world.run(line, "--no-watch")
        return result, (world.project / "frontend/index.html").read_text()

    Failing(world).each_allocation(steps, [0], "neighbour", ["neighbour"])


def test_a_session_of_the_python_package(world):
    gate(world)
    failing = Failing(world)
    agents = {"backend": {"path": "backend", "outputs": [OUTPUT]}}
    requests = [
        {"tables": {"sandbox": {"project_root": str(world.project)}, "agents": agents}},
        {"agent": "backend", "gated": True, "lasts": True},
        {"do": "execute", "command": writing(GOOD)},
        {"do": "gate"},
        {"do": "finish"},
    ]

    def converse(channel):
        """Like the package, it takes a reply with an error, or none, as the end."""
        for request in requests:
            channel.write(json.dumps(request) + "\n")
            channel.flush()
            reply = json.loads(channel.readline() or '{"error": "out of memory"}')
            if "error" in reply:
                return Result(125, "", reply["error"])
        return Result(0, json.dumps(reply["released"]), "")

    def steps():
        start_afresh(world)
        ours, theirs = socket.socketpair()
        number = theirs.fileno()
        with world.start(world.program, "--session", str(number), pass_fds=[number]):
            theirs.close()
            with ours, ours.makefile("rw") as channel:
                result = converse(channel)
        return result, release_of(failing)

    failing.each_allocation(steps, [0], GOOD, [EARLIER, GOOD])


def test_a_run_with_a_secret_and_a_listed_host(world):
    with Service() as service:
        tracker = {"env": "TOKEN", "url": service.url, "url_env": "TRACKER_URL"}
        world.environment["TOKEN"] = KEY
        services = {"tracker": tracker | {"allow": ["GET /v1/*"]}}
        world.configure(services=services, secrets=["tracker"], network=[service.host])
        service.answer = lambda handler: handler.reply(f"served with {KEY}".encode())
        # A door that is out of memory answers with an error, or not at all.
        line = f"""ask() {{ curl -sS --noproxy '' -w ' %{{http_code}}' "$@" 2>&1; }}
            said=$(ask --noproxy '*' -o - $TRACKER_URL/v1/a -o /dev/null $TRACKER_URL/v2/a
                   ask -o /dev/null {service.url}/b)
            [[ $said = served*200*403*200 ]] || {{ echo out of memory "$said" >&2; exit 2; }}
            echo $said"""
        failing = Failing(world)

        def steps():
            service.requests.clear()
            result = world.run(LOOK_AROUND + line)
            keyed = [each.target for each in service.requests if KEY in str(each.headers)]
            return result, keyed

        failing.each_allocation(steps, [0], ["/v1/a"], [[], ["/v1/a"]])


def test_no_file_that_git_obeys_is_left_out_of_the_plan(world):
    world.host(
        "git init -q --separate-git-dir store .; mkdir checks; git config core.hooksPath checks",
        cwd=world.backend,
    )
    frozen = re.findall(
        r"^frozen .*/(\S+)  ", world.vetbox("run", "--dry-run", "backend").out, re.M
    )
    assert {".git", "config", "checks"} <= set(frozen)
    Failing(world).each_allocation(
        lambda: (world.vetbox("run", "--dry-run", "backend"), None),
        [0],
        None,
        [None],
        tries_all=True,
    )


def test_a_plan_never_lacks_a_lock(world):
    """The plan has a lock of every kind that rests on something found on disk."""
    gate(world, read_access=["~"], write_access=["shared"], home="kept", env=["LANG"], ports=[3000])
    world.write("project/backend/parent.toml", POLICY)
    world.write("project/policy.toml", '[policy]\nname = "n"\nextends = "backend/parent.toml"\n')
    world.write("project/backend/.claude/settings.json", "{}")
    world.write("project/backend/.venv/pyvenv.cfg", "home = /usr/bin\n")
    world.host(
        "git init -q backend; git -C backend config core.hooksPath scripts; mkdir backend/scripts"
    )
    world.vetbox("run", "frontend", "--", "true")
    words = "run --dry-run --trace backend/t.jsonl backend -- python3"
    Failing(world).each_allocation(lambda: (world.vetbox(*words.split()), None), [0], None, [None])


def test_the_parent_of_a_policy_stays_read_only(site):
    gate(site, {}, False)
    site.write("project/backend/parent.toml", POLICY)
    site.write("project/policy.toml", '[policy]\nname = "n"\nextends = "backend/parent.toml"\n')

    def steps():
        return site.vetbox("check", "backend", "--write", "backend/parent.toml"), None

    Failing(site).each_allocation(steps, [1], None, [None], tries_all=True)


def test_a_blocked_command_never_starts(world):
    world.configure({"block": ["terraform"]})
    started = world.backend / "started"

    def steps():
        return world.run("echo {a,b} > started; terraform"), started.exists()

    Failing(world).each_allocation(steps, [126], False, [False])


def test_a_change_that_fails_its_test_and_is_then_repaired(world):
    world.write("project/backend/calc.py", "a - b\n")
    world.write("project/.gitignore", ".env\n*.pem\nvetbox.toml\napproved/\n*.local\n")
    world.write("project/backend/built.local", "ignored")
    policy = heading() + rule("expr", scope="verify[]", expr="self.status == 0")
    world.write("project/policy.toml", policy)
    world.host("git init -qb main")
    commit_all(world)
    report = "echo '<testsuite><testcase name=\"t\"/></testsuite>' > $VETBOX_JUNIT"
    verify = {"name": "tests", "command": f"{report}; grep -q + calc.py"}
    world.configure(change={"policy": "policy.toml", "verify": [verify]}, attempts=2)
    line = f"echo new > new.py; [ $VETBOX_ATTEMPT = 1 ] || {FIX}"
    failing = Failing(world)

    def steps():
        start_afresh(world)
        git(world, f"update-ref -d refs/heads/{BRANCH}")
        result = world.run(LOOK_AROUND + line)
        if not has_landed(world):
            return result, None
        if not replays(failing, "--commit", BRANCH):
            return result, "no sound trace"
        return result, git(world, f"show {BRANCH}:backend/calc.py {BRANCH}:backend/new.py")

    failing.each_allocation(steps, [0], "a + b\nnew", [None])
    failing.attempt(steps, NEVER, NEVER)
    failing.each_allocation(lambda: (world.vetbox("diff", "backend"), None), [0], None, [None])


def test_a_lasting_box(world):
    failing = Failing(world)

    def steps():
        start_afresh(world)
        results = [
            world.vetbox("start", "backend"),
            world.vetbox("exec", "backend", "-c", LOOK_AROUND),
            world.vetbox("stop", "backend"),
        ]
        failing.sound("stop", "backend")
        wait_until(lambda: not failing.sound("ps", "--json").out)
        return *results, [failing.sound("replay", each).code for each in kept_traces(world)]

    failing.each_allocation(steps, [0, 0, 0], [0], [[], [0]])


def test_a_run_over_mcp(world):
    gate(world)
    failing = Failing(world)
    calls = [{"command": "echo one"}, {"command": writing(GOOD), "release": True}]
    call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call"}
    lines = [json.dumps(call | {"params": {"name": "run", "arguments": each}}) for each in calls]

    def steps():
        start_afresh(world)
        return world.vetbox("mcp", "backend", input="\n".join(lines).encode()), release_of(failing)

    failing.each_allocation(steps, [0], GOOD, [EARLIER, GOOD], tells_in_reply=True)


@pytest.mark.parametrize(
    "words",
    ["doctor", "log", "log --json", "ps", "check backend --read .env"],
)
def test_a_command_that_only_tells(world, words):
    gate(world)
    world.run("true")
    failing = Failing(world)
    code = int("check" in words)
    failing.each_allocation(lambda: (world.vetbox(*words.split()), None), [code], None, [None])


@pytest.mark.parametrize(
    ("words", "file"),
    [
        ("hook --install claude backend", ".claude/settings.json"),
        ("hook --install codex backend", ".codex/hooks.json"),
        ("hook --install gemini backend", ".gemini/settings.json"),
    ],
)
def test_a_command_that_writes_a_file(site, words, file):
    gate(site)
    earlier = '{"model": "kept", "hooks": {"Stop": [{"hooks": [{"command": "true"}]}]}}'

    def steps():
        written = site.write(f"project/{file}", earlier)
        return site.vetbox(*words.split()), written.read_text()

    failing = Failing(site)
    _, whole = failing.attempt(steps, NEVER, NEVER)
    assert whole != earlier
    failing.each_allocation(steps, [0], whole, [earlier, whole])


@pytest.mark.parametrize(
    ("event", "code"), [("SessionStart", 0), ("PostToolUse", 2), ("Stop", 2)], ids=str
)
def test_a_hook_that_judges_an_output(site, event, code):
    gate(site, attempts=3)
    output = site.write("project/backend/out.json", BAD)
    message = {"hook_event_name": event, "session_id": "s", "cwd": str(site.backend)}
    message |= {"tool_name": "Write", "tool_input": {"file_path": str(output)}}

    def steps():
        shutil.rmtree(site.home / ".local", ignore_errors=True)
        return site.vetbox("hook", "backend", input=json.dumps(message).encode()), None

    Failing(site).each_allocation(steps, [code], None, [None])
