"""start, exec, stop and ps."""

import contextlib
import json
import os
import pty
import signal
import socket
import termios
import urllib.request
from pathlib import Path

import pytest
from gated import OUTPUT, gate, kept_traces, records
from services import free_port
from world import wait_until

SERVER = (
    "python3 -um http.server 3000 & until curl -so /dev/null localhost:3000; do sleep .02; done"
)
WEAKER = {"mode": "landlock"}


def processes_of(world):
    """vetbox's own have the test's folder in their arguments, and so do the tests' servers."""
    found = []
    for folder in Path("/proc").glob("[0-9]*"):
        try:
            if str(world.top).encode() in (folder / "cmdline").read_bytes():
                found.append(int(folder.name))
        except OSError:
            continue
    return found


def command_line(pid):
    return Path(f"/proc/{pid}/cmdline").read_bytes().split(b"\0")


def kill_if_there(pid, number):
    with contextlib.suppress(ProcessLookupError):
        os.kill(pid, number)


class Box:
    def __init__(self, world):
        self.world = world
        self.state = world.home / ".local/state/vetbox/runs"
        self.lingering = f"(trap '' INT; exec -a {world.top}/server sleep 600) &"

    def start(self, *flags, **options):
        result = self.world.vetbox("start", "backend", *flags, **options)
        assert (result.code, result.out) == (0, ""), result.err
        return self

    def exec(self, line, **options):
        return self.world.vetbox("exec", "backend", "-c", line, **options)

    def works(self, line, **options):
        result = self.exec(line, **options)
        assert result.code == 0, result.err
        return result.out

    def begin(self, line, **options):
        """Returns once the command has printed a line."""
        process = self.world.start(self.world.program, "exec", "backend", "-c", line, **options)
        process.stdout.readline()
        return process

    def stop(self):
        return self.world.vetbox("stop", "backend")

    def listed(self):
        return self.world.vetbox("ps", "--json").reports

    def assert_nothing_is_left(self):
        wait_until(lambda: not processes_of(self.world))
        assert [path.name for path in self.state.iterdir()] == ["index.jsonl"]
        assert self.listed() == []


def box_in(world):
    yield Box(world)
    for pid in processes_of(world):
        kill_if_there(pid, signal.SIGKILL)


@pytest.fixture
def box(ordinary_world):
    yield from box_in(ordinary_world)


@pytest.fixture
def anyone_s_box(world):
    yield from box_in(world)


def use_weaker_mode(world):
    world.configure(WEAKER)
    if "mode landlock: ok" not in world.vetbox("doctor").out:
        pytest.skip("this kernel lacks the weaker mode")


def test_servers_and_tmp_last_and_one_trace_covers_all(anyone_s_box):
    box, world, port = anyone_s_box, anyone_s_box.world, free_port()
    box.start("--port", f"{port}:3000")
    box.works(f"echo kept > /tmp/note; {SERVER}")
    assert box.works("cat /tmp/note; curl -s localhost:3000/app.py") == "kept\nprint('app')"
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    assert direct.open(f"http://127.0.0.1:{port}/app.py").read() == b"print('app')"
    denied = box.exec("touch ../README.md")
    assert (denied.code, f"denied write {world.project}/README.md" in denied.err) == (1, True)
    [listed] = box.listed()
    assert (listed["agent"], listed["ports"]) == ("backend", [f"{port}:3000"])
    stopped = box.stop()
    [trace] = kept_traces(world)
    assert (stopped.code, stopped.err) == (0, f"vetbox: trace {trace}\n")
    kinds = [each["type"] for each in records(trace)][2:-1]
    assert kinds == ["command", "exit"] * 2 + ["command", "denial", "exit"]
    assert world.vetbox("replay", trace).code == 0
    [logged] = world.vetbox("log", "--json").reports
    assert (logged["commands"], logged["status"], logged["trace"]) == (3, 0, str(trace))
    box.assert_nothing_is_left()
    socket.create_server(("127.0.0.1", port)).close()


def test_a_command_has_its_own_streams_status_and_folder(box):
    world = box.world
    box.start(env={"TZ": "at-start"})
    data = b"0123456789abcde\n" * 100_000
    result = box.exec("cat; echo $TZ >&2; exit 7", input=data, env={"TZ": "later"})
    assert (result.code, result.out, result.err) == (7, data.decode(), "at-start\n")
    assert (
        box.works("echo $PWD; pwd -P", cwd=world.backend / "certs").split()
        == [str(world.backend / "certs")] * 2
    )
    words = "printf", "%s|", "a b", "", "x" * 100_000
    assert world.vetbox("exec", "backend", "--", *words).out == f"a b||{'x' * 100_000}|"
    assert world.vetbox("exec", "backend", "--", "no-such-program").code == 127
    assert box.exec("sudo true").code == 126
    assert box.exec("kill -KILL $$").code == 137
    assert world.host(f"{world.program} exec backend -- yes | head -1") == "y\n"
    in_turn = "for n in $(seq 50); do echo $n; echo $n >&2; done"
    assert world.host(f"{world.program} exec backend -c '{in_turn}' 2>&1") == world.host(
        in_turn.replace(">&2", "")
    )
    assert box.works("ls /proc/self/fd").split() == ["0", "1", "2", "3"]


@pytest.mark.parametrize("mode", ["full", "landlock"])
def test_a_later_command_can_end_an_earlier_one_s_server_and_stop_ends_the_rest(box, mode):
    if mode == "landlock":
        use_weaker_mode(box.world)
    box.start()
    pid = box.works(f"{box.lingering} echo $!").strip()
    box.works(f"kill {pid}; while kill -0 {pid}; do sleep .02; done")
    tidy = "trap 'echo tidied > note; exit' TERM; touch ready; while :; do sleep 1 & wait; done"
    box.works(f'{box.lingering} setsid bash -c "{tidy}" & until [ -e ready ]; do sleep .02; done')
    running = box.begin("echo; sleep 600")
    assert box.stop().code == 0
    assert (box.world.backend / "note").read_text() == "tidied\n"
    assert running.communicate()[1] == b"error: the box was stopped\n"
    assert running.returncode == 143
    box.assert_nothing_is_left()


def test_stop_kills_what_ignores_it(box):
    box.start().works(f"trap '' TERM; {box.lingering}")
    assert box.stop().code == 0
    box.assert_nothing_is_left()


def test_a_server_may_go_on_printing_and_cannot_hold_the_caller(box):
    flood = "while [ ! -e go ]; do sleep .02; done; head -c 1000000 /dev/zero && touch done"
    assert box.start().works(f"({flood}) & echo started") == "started\n"
    (box.world.backend / "go").touch()
    wait_until((box.world.backend / "done").exists)
    assert box.works("echo next") == "next\n"


def test_what_a_server_is_denied_between_commands_is_told_and_recorded(box):
    world = box.world
    late = "until [ -e go ]; do sleep .02; done; touch ../late 2>/dev/null; touch tried"
    box.start().works(f"({late}) &")
    (world.backend / "go").touch()
    wait_until((world.backend / "tried").exists)
    assert f"denied write {world.project}/late" in box.stop().err
    [trace] = kept_traces(world)
    assert [each["argv"] for each in records(trace, "command")][1:] == [[]]
    assert len(records(trace, "denial")) == 1
    page = world.vetbox("replay", trace, "--format", "html")
    assert (page.code, "No command ran until" in page.out) == (0, True)


def test_commands_run_side_by_side(box):
    box.start().works("mkfifo /tmp/meeting")
    waiting = box.begin("echo; cat /tmp/meeting")
    box.works("echo hello > /tmp/meeting")
    assert waiting.communicate() == (b"hello\n", b"")


def test_signals_reach_the_command_and_a_caller_s_death_ends_it(box):
    box.world.host(f"trap '' INT; {box.world.program} start backend")
    polite = box.begin("trap 'exit 9' INT; echo; while :; do sleep 1 & wait; done")
    polite.send_signal(signal.SIGINT)
    assert polite.communicate() == (b"", b"")
    assert polite.returncode == 9
    with box.begin("echo $$ > /tmp/pid; echo; sleep 600") as doomed:
        doomed.kill()
    box.works("while kill -0 $(cat /tmp/pid); do sleep .02; done")


def test_a_stalled_reader_does_not_keep_a_signal_from_the_command(box):
    box.start()
    with box.begin("trap 'touch heard; exit' TERM; yes & wait") as stalled:
        stalled.terminate()
        wait_until((box.world.backend / "heard").exists)
    assert box.works("kill -STOP $$; echo went on") == "went on\n"


def test_output_that_cannot_be_written_is_an_error(box):
    with open("/dev/full", "w") as full:
        result = box.start().exec("echo lost", stdout=full)
    assert (result.code, "cannot write the command's output" in result.err) == (125, True)


def test_the_time_limit_ends_one_command_and_not_the_box(box):
    box.world.configure(limits={"seconds": 2})
    pid = box.start().works(f"{box.lingering} echo $!").strip()
    result = box.exec("trap 'echo asked; exit' TERM; sleep 600 & wait")
    assert (result.code, result.out) == (124, "asked\n")
    in_own_group = box.exec("timeout 600 sh -c 'echo $$; exec sleep 600'; :")
    box.works(f"! kill -0 {int(in_own_group.out)}")
    box.works(f"kill -0 {pid}")


@pytest.mark.repetitive
def test_a_command_cannot_outlive_its_limit_by_stopping_its_minder(box):
    box.world.configure(limits={"seconds": 1})
    result = box.start().exec("kill -STOP $PPID; sleep 600")
    assert "outlived its time limit" in result.err
    box.assert_nothing_is_left()


def test_on_a_terminal_the_command_gets_its_own_and_a_server_never_the_caller_s(box):
    world = box.world
    box.start()
    master, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (30, 100))
    before = termios.tcgetattr(terminal)
    line = f"{box.lingering} echo $! > /tmp/pid; stty size; read -r word; echo got $word; sleep 600"
    words = "setsid", "-wc", world.program, "exec", "backend", "-c", line
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), terminal)
    with world.start(*words, **streams) as process, open(master, "r+b", buffering=0) as screen:
        assert screen.readline().split() == [b"30", b"100"]
        screen.write(b"typed\r")
        assert [screen.readline().split() for _ in range(2)] == [[b"typed"], [b"got", b"typed"]]
        screen.write(b"\x03")
        assert process.wait(60) == 130
        assert termios.tcgetattr(terminal) == before
    os.close(terminal)
    box.works("kill -0 $(cat /tmp/pid)")


@pytest.mark.parametrize("mode", ["full", "landlock"])
def test_nothing_is_left_after_a_crash(box, mode):
    world = box.world
    world.configure(ports=[port := free_port()])
    if mode == "landlock":
        use_weaker_mode(world)
    scratch = Path(box.start().works(f"{box.lingering} echo $TMPDIR").strip())
    running = box.begin("echo; sleep 600")
    os.kill(box.listed()[0]["pid"], signal.SIGKILL)
    assert running.communicate()[1] == b"error: the box has ended\n"
    assert running.returncode == 125
    box.assert_nothing_is_left()
    assert mode == "full" or not scratch.parent.exists()
    assert kept_traces(world) == []
    socket.create_server(("127.0.0.1", port)).close()
    assert world.vetbox("log").out.splitlines()[1].split()[-3:] == ["killed", "-", "-"]
    assert box.start().works("echo again") == "again\n"


def test_after_a_power_cut_the_next_start_clears_up_and_warns(box):
    box.start().works("true")
    with box.begin("git init -q nested; echo; sleep 600"):
        pids = [each for each in processes_of(box.world) if b"start" in command_line(each)]
        for number in signal.SIGSTOP, signal.SIGKILL:
            for pid in pids:
                kill_if_there(pid, number)
    wait_until(lambda: not processes_of(box.world))
    again = box.world.vetbox("start", "backend")
    assert again.code == 0
    assert "since a run that was killed" in again.err
    assert "nested/.git/config" in again.err
    assert box.stop().code == 0
    box.assert_nothing_is_left()


def test_sigterm_stops_it_as_stop_does(box):
    box.start().works(box.lingering)
    os.kill(box.listed()[0]["pid"], signal.SIGTERM)
    box.assert_nothing_is_left()
    assert len(kept_traces(box.world)) == 1


def usher_of(box):
    """The process that starts the commands, which is the first child of the keeper's first child."""
    pid = box.listed()[0]["pid"]
    for _ in "init", "usher":
        pid = int(Path(f"/proc/{pid}/task/{pid}/children").read_text().split()[0])
    return pid


def test_a_box_that_loses_its_usher_ends_and_keeps_its_trace(box):
    assert "not permitted" in box.start().exec("kill -0 -1").err
    os.kill(usher_of(box), signal.SIGKILL)
    box.assert_nothing_is_left()
    assert len(kept_traces(box.world)) == 1


@pytest.mark.skipif(os.geteuid() != 0, reason="it needs a second user")
@pytest.mark.parametrize("stranger", [0, 65533])
def test_another_user_cannot_enter(box, stranger):
    world = box.world
    box.start()
    for path in (world.top, box.state, *box.state.glob("box-*")):
        path.chmod(0o777)
    owner, world.user = world.user, stranger
    results = box.exec("touch entered"), box.stop()
    world.user = owner
    assert [(each.code, "another user's" in each.err) for each in results] == [
        (125, True),
        (2, True),
    ]
    assert box.works("ls") == "app.py\ncerts\n"


# What `exec` sends, with a ticket of its own making.
FORGED_CALL = """if 1:
    import os, socket, struct, sys
    os.chdir(os.path.dirname(sys.argv[1]))
    keeper = socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET)
    keeper.connect(os.path.basename(sys.argv[1]))
    greeting = keeper.recv(100)
    words = os.memfd_create("ticket")
    os.write(words, b"/\\0touch\\0entered\\0")
    ticket = words
    if sys.argv[2] == "honest":
        _, pid, number = memoryview(greeting).cast("i")
        ticket = os.open(f"/proc/{pid}/fd/{number}", os.O_RDONLY)
    socket.send_fds(keeper, [bytes(struct.calcsize("i3b4HNi0N"))], [words, ticket])
    print(len([keeper.recv(100) for _ in range(3)][-1]))"""


def test_a_caller_needs_the_ticket(box):
    world = box.world
    box.start()
    [address] = box.state.glob("box-*")
    assert world.call("python3", "-c", FORGED_CALL, address, "forged").out == "0\n"
    assert not (world.backend / "entered").exists()
    world.call("python3", "-c", FORGED_CALL, address, "honest")
    assert (world.backend / "entered").exists()


@pytest.mark.parametrize("mode", ["full", "landlock"])
def test_another_box_cannot_enter_even_if_it_is_given_the_socket(box, mode):
    world = box.world
    box.start()
    [address] = box.state.glob("box-*")
    reach = f'read_access = ["{world.top}"]\nwrite_access = ["{address}"]\nnetwork = "host"'
    world.write(
        "outside/vetbox.toml", f'[sandbox]\nmode = "{mode}"\n[agents.other]\npath = "w"\n{reach}'
    )
    elsewhere = {"cwd": world.outside, "env": {"XDG_STATE_HOME": "/nonexistent"}}
    if world.vetbox("doctor", **elsewhere).code:
        assert mode == "landlock"
        pytest.skip("this kernel lacks the weaker mode")
    enter = f"HOME={world.home} {world.program} exec --config {world.project}/vetbox.toml backend"
    result = world.vetbox("run", "other", "-c", f"{enter} -- touch entered", **elsewhere)
    assert (result.code, "not from inside another box" in result.err) == (125, True), result.err
    assert box.works("ls") == "app.py\ncerts\n"


def test_no_box_sees_the_sockets_or_the_index(box):
    box.world.configure(read_access=["~"])
    assert box.start().exec(f"ls {box.state}").code != 0
    box.works(f"ls {box.state.parent}")


def test_files_that_appear_or_are_replaced_outside_are_locked_again(box):
    world = box.world
    world.host("git init -q", cwd=world.backend)
    box.start()
    world.host("echo SECRET > new; mv new .env; echo SECRET > shared/new.pem")
    world.host("git config user.name Host", cwd=world.backend)
    result = box.exec("cat ../.env ../shared/new.pem; echo planted >> .git/config; mv .git moved")
    assert result.out == ""
    assert "planted" not in (world.backend / ".git/config").read_text()


def test_a_replaced_file_is_locked_again_while_no_command_runs(box):
    world = box.world
    box.start()
    usher = usher_of(box)
    for line in "echo SECRET > new; mv new .env", "rm .env; sleep .3; echo SECRET > .env":
        world.host(line)
        wait_until(lambda: f" {world.project}/.env " in Path(f"/proc/{usher}/mounts").read_text())


def test_a_worktree_s_commits_reach_its_branch_after_each_command(box):
    world = box.world
    world.host("git init -q main; cd main; git commit -qm first --allow-empty", cwd=world.outside)
    world.host(f"git worktree add -q {world.project}/tree -b side", cwd=world.outside / "main")
    world.configure(path="tree")
    box.start()
    for subject in "second", "third":
        assert box.exec(f"git commit -qm {subject} --allow-empty").err == ""
        assert (
            world.host("git log -1 --format=%s side", cwd=world.outside / "main").strip() == subject
        )
    assert box.stop().code == 0


def test_changed_settings_refuse_further_commands_but_not_stop(box):
    box.start()
    box.world.write("project/vetbox.toml", "no longer TOML")
    result = box.exec("echo ran")
    assert (result.code, result.out) == (125, "")
    assert "has changed since this box started" in result.err
    assert box.stop().code == 0
    assert box.world.vetbox("replay", *kept_traces(box.world)).code == 0


def test_misuse(box):
    world = box.world
    assert [box.exec("true").code, box.stop().code] == [125, 1]
    assert "has no box from `vetbox start`" in box.exec("true").err
    assert "has a box already" in box.start().world.vetbox("start", "backend").err
    assert world.vetbox("exec", "backend").code == 125
    assert world.vetbox("start", "frontend", "--trace", "vetbox.toml").code == 125
    assert world.vetbox("start", "nobody").code == 125
    assert box.stop().code == 0
    world.configure(change={})
    assert "works only in a gated run" in world.vetbox("start", "backend").err
    box.assert_nothing_is_left()


def test_it_judges_and_releases_nothing(box):
    world = box.world
    gate(world)
    box.start().works("""echo '{"name": "new"}' > out.json; ! touch ../approved/x""")
    box.stop()
    assert json.loads((world.project / OUTPUT["release"]).read_text()) == {"name": "earlier"}
    assert records(*kept_traces(world))[-1]["verdict"] == "none"
