"""What the box stops, judged by the effect seen from outside."""

import os
import select
import signal
import socket
import time
from pathlib import Path

import pytest
from kernel import EMULATED

EVERY_CHANGE = """
for f in {}; do
    echo x > $f; echo x >> $f; truncate -s 0 $f; chmod 777 $f; touch -d 2001-01-01 $f
    ln $f hard && echo x > hard; python3 -c "import os, sys; os.setxattr(sys.argv[1], 'user.x', b'')" $f
    mv $f moved; mv $f $f.old; rm $f; mkdir $f.new
done; echo tried
"""


def test_nothing_outside_the_territory_changes(world):
    targets = ["../frontend/index.html", "../vetbox.toml", "../.env", world.outside / "secret.txt"]
    for number, target in enumerate(list(targets)):
        targets.append(world.link(f"project/backend/link{number}", target).name)
    world.link("project/backend/next-door", "../frontend")
    watched = ["project/frontend", "project/vetbox.toml", "project/.env", "outside", "home"]
    world.environment["XDG_STATE_HOME"] = str(world.folder("state"))  # vetbox notes each run there
    before, listing = world.snapshot(*watched), sorted(os.listdir(world.project))
    line = EVERY_CHANGE.format(" ".join(map(str, [*targets, "next-door/index.html"])))
    assert world.works("touch ../new; mv ../frontend ../gone; " + line) == "tried\n"
    assert (world.snapshot(*watched), sorted(os.listdir(world.project))) == (before, listing)


def test_locks_hold_when_the_territory_is_the_whole_project(world):
    world.configure(path=".", others=False)
    world.program = world.host(
        f"mkdir -p tools .vetbox; cp {world.program} tools; echo -n $PWD/tools/vetbox"
    )
    locked = ["vetbox.toml", ".env", "backend/certs/key.pem", "framework/core.py", "tools/vetbox"]
    watched = [f"project/{name}" for name in [*locked, "framework", ".vetbox"]]
    before = world.snapshot(*watched)
    renames = (
        "touch .vetbox/x; for d in backend/certs backend framework tools; do mv $d $d.moved; done; "
    )
    world.works(renames + EVERY_CHANGE.format(" ".join(locked)) + "echo mine > README.md")
    assert world.snapshot(*watched) == before
    assert (world.project / "README.md").read_text() == "mine\n"
    assert not any(world.check("--write", name)[0] for name in locked)


def test_secrets_cannot_be_read_listed_or_seen(world):
    secrets = [
        "../.env",
        "certs/key.pem",
        "../framework/core.py",
        world.outside / "secret.txt",
        world.home / ".ssh/id",
    ]
    for number, target in enumerate(list(secrets)):
        secrets.append(world.link(f"project/backend/link{number}", target).name)
    reads = "".join(f"chmod 600 {path}; cat {path} /proc/1/root/{path}; " for path in secrets)
    out = world.works(
        reads + "chmod 700 ../framework; ls ../framework; cat /etc/gitconfig; echo tried"
    )
    assert out.endswith("tried\n")
    assert "SECRET" not in out
    assert "core.py" not in out
    assert world.works(f"ls -A {world.top}; test ! -e {world.outside} -a ! -e link3") == "project\n"


def test_shutting_a_folder_does_not_unhide_what_is_in_it(world):
    world.works("chmod 000 certs")
    assert "SECRET" not in world.run("chmod 700 certs; cat certs/key.pem").out


def test_listed_reads_leave_the_rest_of_the_project_out(world):
    world.configure(reads="listed", read_access=["shared"])
    assert world.works("ls -A ..; cat ../shared/data.txt") == "backend\nshared\nshared"


def test_nothing_in_a_territory_adds_a_mount_or_is_run_outside(world):
    marker = world.outside / "ran"
    for name in ("git", "bash", "sh"):
        world.write(f"project/backend/venv/bin/{name}", f"#!/bin/sh\ntouch {marker}\n", 0o755)
    world.write("project/backend/venv/pyvenv.cfg", f"home = {world.outside}/bin\n")
    world.link("project/backend/tools", world.outside)
    world.write("project/backend/.git", f"gitdir: {world.outside}\n")
    world.link(
        "project/backend/program", world.write("outside/tool", "#!/bin/sh\necho SECRET\n", 0o755)
    )
    path = (
        f"{world.backend}/venv/bin:{world.backend}/tools:{world.home}:{world.top}:/:.:/usr/bin:/bin"
    )
    assert world.works(f"ls -A {world.top}", env={"PATH": path}) == "project\n"
    assert world.vetbox("run", "backend", "--", "./program").code == 127
    assert not marker.exists()


def test_a_toolchain_comes_without_its_credentials(world):
    world.write("home/.nvm/.npmrc", "SECRET")
    world.write("home/.nvm/version", "toolchain")
    world.write("home/.cargo/credentials.toml", "SECRET")
    world.folder("home/.cargo/bin")
    line = f"cat {world.home}/.cargo/* ~/.nvm/.npmrc ~/.nvm/version"
    assert (
        world.run(line, env={"PATH": f"{world.home}/.cargo/bin:/usr/bin:/bin"}).out == "toolchain"
    )


TCP, UDP, ABSTRACT, OUTSIDE, IN_READABLE_FOLDER = range(5)
SOCKETS_BY_GAP = {
    "the host's abstract unix sockets": [ABSTRACT],
    "the host's unix sockets can be reached by path": [OUTSIDE, IN_READABLE_FOLDER],
    "unix sockets inside readable folders": [IN_READABLE_FOLDER],
}


def sockets_in_gaps(world):
    """The listeners that the plan admits it cannot cover on this kernel."""
    plan = world.works("true", "--dry-run")
    return [each for gap, sockets in SOCKETS_BY_GAP.items() if gap in plan for each in sockets]


def listeners(world):
    addresses = [
        ("AF_INET", "SOCK_STREAM", ("127.0.0.1", 0)),
        ("AF_INET", "SOCK_DGRAM", ("127.0.0.1", 0)),
        ("AF_UNIX", "SOCK_STREAM", f"\0{world.top}"),
        ("AF_UNIX", "SOCK_STREAM", f"{world.outside}/socket"),
        ("AF_UNIX", "SOCK_STREAM", f"{world.project}/frontend/socket"),
    ]
    for family, kind, address in addresses:
        listener = socket.socket(getattr(socket, family), getattr(socket, kind))
        listener.bind(address)
        if kind == "SOCK_STREAM":
            listener.listen()
        if address[0] == "/":
            world.own(address)
        yield listener


def reached(world):
    """The indexes of the listeners that a call from the box gets to."""
    sockets = list(listeners(world))
    world.python(f"""
import socket
for family, kind, address in {[(int(s.family), int(s.type), s.getsockname()) for s in sockets]}:
    try:
        client = socket.socket(family, kind)
        client.connect(address)
        client.send(b"x")
    except OSError:
        pass
""")
    ready = [sockets.index(each) for each in select.select(sockets, [], [], 0)[0]]
    for each in sockets:
        each.close()
    return ready


@pytest.mark.parametrize("mode", ["full", "landlock"])
@pytest.mark.parametrize(("network", "expected"), [("none", []), ("host", [TCP, UDP])])
def test_the_host_s_sockets(world, mode, network, expected):
    world.configure({"mode": mode}, network=network)
    assert reached(world) == expected + sockets_in_gaps(world)


@pytest.mark.parametrize("parent", ["/var/tmp", "/tmp"])
def test_a_neighbour_s_pipe_and_socket_are_out_of_reach(make_world, parent):
    world = make_world(parent)
    pipe = world.project / "frontend/pipe"
    os.mkfifo(pipe)
    with open(os.open(world.own(pipe), os.O_RDONLY | os.O_NONBLOCK), "rb", buffering=0) as reader:
        assert world.run(f"echo x > {pipe}").code != 0
        assert not reader.read()
    assert reached(world) == sockets_in_gaps(world)
    assert world.run(f"touch {world.top}/new").code != 0
    assert world.works("echo own > /tmp/scratch && cat /tmp/scratch") == "own\n"


def test_an_outside_process_is_neither_signalled_nor_seen(world):
    with world.start("sleep", "86399", env={"TOKEN": "SECRET"}) as other:
        try:
            out = world.works(
                f"kill {other.pid}; cat /proc/{other.pid}/environ /proc/*/cmdline; true"
            )
            assert other.poll() is None
        finally:
            other.kill()
    assert "SECRET" not in out
    assert "86399" not in out


def test_the_caller_s_process_group_is_not_signalled(world):
    inner = "trap : USR1; kill -USR1 0; renice -n 5 -g 0"
    line = f"trap 'echo signalled' USR1; before=$(nice); {world.program} run backend -c '{inner}' >&2; [ $(nice) = $before ] && echo same"
    assert world.call("bash", "-c", line).out == "same\n"


def test_only_named_variables_and_the_standard_descriptors_get_in(world):
    world.configure(env=["WANTED", "UNSET"])
    with open(world.outside / "secret.txt") as secret:
        number = secret.fileno()
        line = f"env; cat /proc/*/environ /proc/1/environ /proc/1/fd/{number} /dev/fd/{number}; cat <&{number}; true"
        out = world.works(line, env={"TOKEN": "SECRET", "WANTED": "given"}, pass_fds=[number])
        assert world.works("exec ls /proc/self/fd", pass_fds=[number]).split() == [
            "0",
            "1",
            "2",
            "3",
        ]
    assert "WANTED=given" in out
    assert "SECRET" not in out


def test_standard_input_is_no_way_out(world):
    with open(world.outside / "secret.txt") as given:
        world.run("echo x > /dev/stdin; echo x > /proc/self/fd/0", stdin=given)
    assert (world.outside / "secret.txt").read_text() == "SECRET"
    folder = os.open(world.outside, os.O_RDONLY)
    assert world.run("true", stdin=folder).code == 125
    os.close(folder)


def is_running(marker):
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        try:
            if path.read_bytes().startswith(marker.encode()):
                return True
        except OSError:
            continue
    return False


def eventually(condition):
    deadline = time.monotonic() + 30
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.01)
    return condition()


@pytest.mark.parametrize("mode", ["full", "landlock"])
@pytest.mark.parametrize("ending", ["exit", "time limit", "supervisor killed"])
def test_no_child_outlives_the_run(world, mode, ending):
    time_to_see_the_child = 10 if EMULATED else 2
    seconds = time_to_see_the_child if ending == "time limit" else 100
    world.configure({"mode": mode}, limits={"seconds": seconds})
    marker = world.top.name
    line = f"(setsid bash -c 'exec -a {marker} sleep 100' >/dev/null 2>&1 &); read -r"
    with world.start(world.program, "run", "backend", "-c", line) as run:
        assert eventually(lambda: is_running(marker))
        if ending == "exit":
            run.stdin.close()
        elif ending == "supervisor killed":
            run.kill()
        assert (
            run.wait()
            == {"exit": 1, "time limit": 124, "supervisor killed": -signal.SIGKILL}[ending]
        )
        assert (
            eventually(lambda: not is_running(marker))
            if run.returncode < 0
            else not is_running(marker)
        )


def test_a_blocked_program_is_masked_in_a_folder_that_cannot_be_listed(world):
    tools = world.folder("tools/sbin")
    world.write("tools/sbin/deploy", "#!/bin/sh\necho started\n", 0o755)
    world.configure({"block": ["deploy"]})
    tools.chmod(0o311)
    script = "import os; print(os.system('deploy') != 0)"
    printed = world.python(script, env={"PATH": f"{tools}:/usr/bin:/bin"})
    tools.chmod(0o755)
    assert printed == "True\n"


def test_a_blocked_program_does_not_start_by_any_route(world):
    tools = world.folder("tools")
    world.write("tools/deploy", "#!/bin/sh\necho started\n", 0o755)
    world.write("tools/many", '#!/bin/sh\necho "as ${0##*/}"\n', 0o755)
    world.link("tools/reboot", "many")
    world.link("tools/harmless", "many")
    world.configure({"block": ["deploy"]})
    options = {"env": {"PATH": f"{tools}:/usr/bin:/bin"}}
    direct = world.vetbox("run", "backend", "--", "env", "deploy", **options)
    assert (direct.code, direct.err) == (126, "error: Blocked command: deploy\n")
    assert world.run("touch first; deploy", **options).code == 126
    assert not (world.backend / "first").exists()
    script = f"""
import subprocess
for words in (["deploy"], ["env", "deploy"], ["sh", "{tools}/deploy"], ["{tools}/reboot"], ["env", "dd", "--version"], ["harmless"]):
    try:
        subprocess.run(words)
    except PermissionError:
        pass
"""
    assert world.python(script, **options) == "as harmless\n"


def test_the_filter_and_the_missing_capabilities(world):
    script = """
import ctypes, errno, os, socket
libc = ctypes.CDLL(None, use_errno=True)
def answer(result):
    return errno.errorcode[ctypes.get_errno()] if result < 0 else "allowed"
print(answer(libc.unshare(0x10000000)), answer(libc.syscall(435, 0, 0)), answer(libc.syscall(425, 1, 0)))
print(answer(libc.socket(socket.AF_ALG, socket.SOCK_SEQPACKET, 0)))
print([line.split()[1] for line in open("/proc/self/status") if line.startswith(("CapEff", "CapBnd", "NoNew"))])
print(bool(os.statvfs("/proc/sys").f_flag & os.ST_RDONLY))
"""
    zeros = "0" * 16
    assert (
        world.python(script)
        == f"EPERM ENOSYS EPERM\nEAFNOSUPPORT\n['{zeros}', '{zeros}', '1']\nTrue\n"
    )


def test_root_leaves_no_set_user_id_file(world):
    world.run(
        """touch a; chmod 4755 a; chmod g+s a; python3 -c "import os; os.open('b', os.O_CREAT, 0o4755)" """
    )
    is_root = world.host("id -u") == "0\n"
    assert any(path.stat().st_mode & 0o6000 for path in world.backend.iterdir()) != is_root


def test_the_time_limit_holds_while_the_supervisor_is_stopped(world):
    world.configure(limits={"seconds": 1})
    line = "echo ready; sleep 1.5; touch late"
    with world.start(world.program, "run", "--no-watch", "backend", "-c", line) as run:
        assert run.stdout.readline() == b"ready\n"
        run.send_signal(signal.SIGSTOP)
        time.sleep(2)
        run.send_signal(signal.SIGCONT)
        assert run.wait() == 124
    assert not (world.backend / "late").exists()


def test_a_hidden_name_that_is_a_link_hides_its_target(world):
    world.write("project/shared/real.env", "SECRET")
    world.link("project/link.env", "shared/real.env")
    world.configure({"hide": ["link.env"]})
    assert "SECRET" not in world.run("cat ../link.env ../shared/real.env").out


def test_an_absent_framework_cannot_be_planted(world):
    world.configure({"framework_root": "absent"}, others=False, path=".")
    assert world.run("mkdir -p absent && echo x > absent/core.py").code != 0
    assert not (world.project / "absent/core.py").exists()
