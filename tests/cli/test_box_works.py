"""What still works in the box, and how a run ends."""

import fcntl
import json
import os
import pty
import random
import select
import signal
import struct
import sys
import termios
from pathlib import Path

import pytest
from kernel import CAN_LIMIT_ROOT_S_PROCESSES
from traces import read_trace, write_trace

PYTHON_AT_WORK = """
import asyncio, getpass, http.server, multiprocessing, ssl, tempfile, threading, urllib.request
from concurrent.futures import ProcessPoolExecutor
with ProcessPoolExecutor(2) as pool:
    assert list(pool.map(abs, [-1, -2])) == [1, 2]
async def child():
    process = await asyncio.create_subprocess_exec("true")
    return await process.wait()
assert asyncio.run(child()) == 0
assert ssl.create_default_context().cert_store_stats()["x509"] > 0 or ssl.get_default_verify_paths().capath
server = http.server.HTTPServer(("localhost", 0), http.server.SimpleHTTPRequestHandler)
threading.Thread(target=server.serve_forever, daemon=True).start()
print(urllib.request.urlopen(f"http://localhost:{server.server_port}/app.py").read().decode())
tempfile.NamedTemporaryFile().close()
"""


def test_python_from_a_virtual_environment(world):
    for venv in (world.top / "venv", world.backend / ".venv"):
        world.host(f"python3 -m venv --without-pip {venv}")
        options = {"env": {"PATH": f"{venv}/bin:/usr/bin:/bin"}}
        assert (
            world.python(PYTHON_AT_WORK + "import sys; print(sys.prefix)", **options)
            == f"print('app')\n{venv}\n"
        )


def test_the_python_that_runs_these_tests(world):
    """It is in a virtual environment whose base may be anywhere, such as under pyenv."""
    if world.user is not None:
        pytest.skip("it may lie in a folder that only its owner can enter")
    result = world.vetbox(
        "run", "backend", "--", sys.executable, "-c", PYTHON_AT_WORK + "import pytest"
    )
    assert result.code == 0, result.err


def test_python_through_pyenv_s_shims(world):
    root = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv"))
    if world.user is not None or not (root / "shims/python3").exists():
        pytest.skip("this user has no pyenv")
    options = {"env": {"PATH": f"{root}/shims:/usr/bin:/bin", "PYENV_ROOT": str(root)}}
    line = "python3 -c 'import ssl, sys; print(sys.prefix)'"
    assert world.works(line, **options) == world.host(line, **options)


def can_limit_processes(world):
    is_root = world.user is None and os.geteuid() == 0
    return CAN_LIMIT_ROOT_S_PROCESSES or not is_root


def test_node_gcc_make_and_everyday_tools(world):
    world.write("project/backend/main.c", '#include <stdio.h>\nint main(void) { puts("old"); }\n')
    processes = {"processes": 64} if can_limit_processes(world) else {}
    world.configure(limits={"memory_mb": 2048, "file_mb": 64, **processes})
    line = """set -e
        sed -i s/old/built/ main.c; make -s main; ./main
        node -e 'console.log(require("child_process").execSync("echo child").toString().trim())'
        file=$(mktemp); cat > $file; mv $file kept; mkdir sub; mv kept sub; cat sub/kept
        diff <(echo a) <(echo a); (echo stream > /dev/stdout) | cat; yes | head -1; whoami; touch ~/note
    """
    assert world.works(line, input=b"piped\n", env={"USER": "me"}).split() == [
        "built",
        "child",
        "piped",
        "stream",
        "y",
        "me",
    ]


def test_output_redirected_to_a_file_outside(world):
    with open(world.write("outside/log", ""), "a") as log:
        world.works("echo one; echo two >> /dev/stdout", stdout=log)
    assert (world.outside / "log").read_text() == "one\ntwo\n"


def test_extra_paths_work_under_both_spellings_of_home(world):
    world.write("home/data/set.txt", "data\n")
    world.write("project/lock.json", "old")
    world.configure(read_access=["~/data", "~/absent"], write_access=["~/.cache/pip", "lock.json"])
    line = f"cat ~/data/set.txt {world.home}/data/set.txt; echo new | tee ~/.cache/pip/x > ../lock.json; ! touch ~/data/x"
    assert world.works(line) == "data\ndata\n"
    assert (
        (world.home / ".cache/pip/x").read_text()
        == (world.project / "lock.json").read_text()
        == "new\n"
    )
    world.configure(write_access=["absent.json"])
    assert "create it first" in world.run("true").err


@pytest.mark.parametrize("mode", ["full", "landlock"])
def test_a_home_is_fresh_or_kept(world, mode):
    for home, expected in [("fresh", "x\n"), ("kept", "x\nx\n")]:
        world.configure({"mode": mode}, home=home)
        assert [world.works("echo x >> ~/login; cat ~/login") for _ in range(2)][1] == expected
    world.configure(read_access=["~"])
    assert world.run(f"cat {world.home}/.local/state/vetbox/homes/*/login").out == ""


def test_where_it_starts(world):
    assert world.works("pwd") == f"{world.backend}\n"
    assert world.works("pwd", cwd=world.backend / "certs") == f"{world.backend}/certs\n"
    world.configure(path="new/deep")
    assert world.works("pwd") == f"{world.project}/new/deep\n"


def test_the_form_with_no_configuration(world):
    flags = ["--env", "A", "--env=B", "--read", "../outside", "--write", "~/out", "--home", "kept"]
    line = "echo $A $B $C; cat ../outside/secret.txt; touch new ~/out/new; echo x > vetbox.toml"
    result = world.vetbox("run", *flags, "--", "sh", "-c", line, env={"A": "1", "B": "2", "C": "3"})
    assert (result.out, "Read-only" in result.err) == ("1 2\nSECRET", True)
    assert (world.project / "new").exists()
    assert (world.home / "out/new").exists()
    for folder in ("/", world.home, world.top):
        assert world.vetbox("run", "--", "true", cwd=folder).code == 125


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        (["backend", "-c", "exit 7"], 7),
        (["backend", "-c", "kill -TERM $$"], 128 + signal.SIGTERM),
        (["backend", "--", "./app.py"], 126),
        (["backend", "--", "no-such-program"], 127),
        (["backend"], 125),
        (["backend", "true"], 125),
        (["nobody", "--", "true"], 125),
        (["backend", "--env", "A", "--", "true"], 125),
        (["--network", "https://example.org", "--", "true"], 125),
    ],
)
def test_statuses(world, arguments, code):
    assert world.vetbox("run", *arguments).code == code


def test_a_signal_to_the_supervisor_reaches_the_command(world):
    line = "trap 'echo caught; exit 3' TERM; echo ready; sleep 100 & wait"
    with world.start(world.program, "run", "backend", "-c", line) as run:
        assert run.stdout.readline() == b"ready\n"
        run.terminate()
        assert (run.stdout.read(), run.wait()) == (b"caught\n", 3)


def test_limits(world):
    world.configure(limits={"processes": 10, "memory_mb": 64, "file_mb": 1})
    machine_wide = Path("/proc/sys/kernel/pid_max").read_text()
    if not can_limit_processes(world):
        pytest.skip("root's processes cannot be limited on this kernel, and the run says so")
    script = """
import os, signal
children = 0
try:
    while children < 40:
        os.fork() or signal.pause()
        children += 1
except BlockingIOError:
    print(children)
try:
    bytearray(100 << 20)
except MemoryError:
    print(len(bytearray(10 << 20)) >> 20, os.statvfs("/tmp").f_blocks * os.statvfs("/tmp").f_frsize >> 20)
"""
    assert world.python(script) == "9\n10 64\n"
    assert Path("/proc/sys/kernel/pid_max").read_text() == machine_wide
    assert world.run("exec head -c 2M /dev/zero > big").code == 128 + signal.SIGXFSZ
    assert (world.backend / "big").stat().st_size == 1 << 20


ON_A_TERMINAL = """
import fcntl, os, signal, termios
signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGWINCH, signal.SIGINT])
try:
    fcntl.ioctl(0, termios.TIOCSTI, b"x")
except PermissionError:
    print("no typing on", os.ttyname(0))
print("got", open("/dev/tty").readline())
signal.sigwait([signal.SIGWINCH])
print("columns", os.get_terminal_size().columns, os.ttyname(os.openpty()[1]))
signal.sigwait([signal.SIGINT])
print("again" if signal.sigtimedwait([signal.SIGINT], 0.2) else "once")
"""


def test_a_terminal_with_interrupt_and_resizing(world):
    ours, theirs = pty.openpty()
    world.own(os.ttyname(theirs))
    seen = b""

    def expect(text):
        nonlocal seen
        while text not in seen:
            assert select.select([ours], [], [], 30)[0], seen
            seen += os.read(ours, 4096)

    options = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    options["preexec_fn"] = lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0)
    with world.start(
        world.program, "run", "backend", "--", "python3", "-c", ON_A_TERMINAL, **options
    ) as run:
        try:
            expect(b"no typing on /dev/console")
            os.write(ours, b"hello\n")
            expect(b"got hello")
            fcntl.ioctl(ours, termios.TIOCSWINSZ, struct.pack("4H", 30, 123, 0, 0))
            expect(b"columns 123 /dev/pts/0")
            os.write(ours, b"\x03")
            expect(b"once")
            assert run.wait() == 0
        finally:
            run.kill()
    os.close(ours)
    os.close(theirs)


def test_a_dry_run_prints_the_plan_and_changes_nothing(world):
    world.configure(path="new", limits={"seconds": 5}, home="kept")
    before = world.snapshot("project", "home")
    lines = {
        " ".join(line.split()[:2]) for line in world.works("touch x", "--dry-run").splitlines()
    }
    assert {
        f"write {world.project}/new",
        f"read {world.project}",
        f"hidden {world.project}/.env",
        "runtime /usr",
        "limit seconds",
    } < lines
    assert world.snapshot("project", "home") == before


def test_the_trace_of_a_run(world):
    world.configure(env=["TOKEN"])
    assert world.run("exit 3", "--trace", "t.jsonl", env={"TOKEN": "SECRET"}).code == 3
    _, plan, command, ending, verdict = records = read_trace(world.project / "t.jsonl")
    assert (plan["agent"], plan["mode"], "TOKEN" in plan["env"]) == ("backend", "full", True)
    assert {
        "access": "write",
        "path": str(world.backend),
        "reason": "Inside agent territory",
    } in plan["paths"]
    assert (command["argv"][1:], ending["status"], verdict["verdict"]) == (
        ["-c", "exit 3"],
        3,
        "none",
    )
    assert "SECRET" not in str(records)
    assert world.vetbox("replay", "t.jsonl", "--expect", verdict["hash"]).code == 0
    for pin in (["--require-pass"], ["--document", "README.md"]):
        assert world.vetbox("replay", "t.jsonl", *pin).code == 1
    for forged, rebuild in [
        ([*records[:3], ending | {"status": 0}, verdict], False),
        ([*records[:4], verdict | {"verdict": "pass"}], True),
        ([*records[:3], verdict], True),
    ]:
        assert (
            world.vetbox("replay", "-", input=Path(write_trace(forged, rebuild)).read_bytes()).code
            == 1
        )


def test_an_agent_cannot_redirect_a_trace_in_its_territory(world):
    world.folder("project/backend/logs")
    line = (
        f"mv logs old; ln -s {world.outside} logs; ln -s {world.outside}/secret.txt logs/secret.txt"
    )
    before = world.snapshot("outside")
    world.run(line, "--trace", "backend/logs/secret.txt")
    assert world.snapshot("outside") == before
    assert world.vetbox("replay", "backend/logs/secret.txt").code == 0


TRY_PATHS = """
import json, os, sys
def succeeds(action, path):
    try:
        action(path)
    except OSError:
        return False
    return True
def read(path):
    os.close(os.open(path, os.O_RDONLY))
def write(path):
    os.close(os.open(path, os.O_WRONLY | os.O_CREAT))
print(json.dumps([[succeeds(read, path), succeeds(write, path)] for path in json.load(sys.stdin)]))
"""


def random_walk(rng, start):
    """A path to a file that exists, which wanders through links and `..` on its way."""
    path = str(start)
    for _ in range(8):
        if os.path.isfile(path):
            return path
        inside = os.path.realpath(path) != str(start.parents[1])
        path = os.path.join(path, rng.choice(sorted(os.listdir(path)) + [".."] * inside * 2))
        if not os.path.exists(path):
            return path if not os.path.exists(os.path.realpath(path)) else None
    return None


@pytest.mark.parametrize("reads", ["project", "listed"])
@pytest.mark.repetitive
def test_check_and_the_kernel_agree(world, reads):
    rng = random.Random(1)
    world.write("home/data/set", "")
    world.write("home/cache/item", "")
    world.configure(reads=reads, read_access=["shared", "~/data"], write_access=["~/cache"])
    places = sorted(world.top.rglob("*"))
    for number, folder in enumerate(
        rng.choices([world.backend] * 6 + [p for p in places if p.is_dir()], k=60)
    ):
        target = rng.choice(places)
        target = target / f"new{number}" if target.is_dir() and rng.random() < 0.3 else target
        places.append(
            world.link(
                folder / f"link{number}", rng.choice([target, os.path.relpath(target, folder)])
            )
        )
    paths = sorted({path for _ in range(600) if (path := random_walk(rng, world.backend))})
    answers = [
        [world.check("--read", p)[0] and os.path.exists(p), world.check("--write", p)[0]]
        for p in paths
    ]
    absent = [not os.path.exists(path) for path in paths]
    effects = json.loads(world.python(TRY_PATHS, input=json.dumps(paths).encode()))
    for path, is_absent, answer, effect in zip(paths, absent, answers, effects, strict=True):
        assert answer[is_absent:] == effect[is_absent:], path
    assert all(each in answers for each in ([False, False], [True, False], [True, True]))


def test_a_program_on_path_that_is_a_link_brings_its_package_and_no_more(world):
    package = "home/.npm-global/lib/node_modules"
    world.write(
        f"{package}/tool/cli", '#!/bin/sh\ncat "$(dirname "$(realpath "$0")")/../other/x"', 0o755
    )
    world.write(f"{package}/other/x", "sibling")
    folder = world.folder("home/.npm-global/bin")
    world.link(folder / "tool", "../lib/node_modules/tool/cli")
    world.link(folder / "file", "../../.ssh/id")
    world.link(folder / "folder", "../../.ssh")
    line = f"tool; ! cat {folder}/file {folder}/folder/id {world.home}/.ssh/id"
    assert world.works(line, env={"PATH": f"{folder}:/usr/bin"}) == "sibling"
