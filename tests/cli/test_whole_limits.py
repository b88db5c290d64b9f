"""Limits on all of a box's processes together. `make test-kernels` gives them a real cgroup v2."""

import os
import shlex
import signal
from pathlib import Path

import pytest
from gated import records
from kernel import EMULATED
from support import vetbox
from world import wait_until

HIERARCHY = Path("/sys/fs/cgroup")

needs_cgroups = pytest.mark.skipif(not EMULATED, reason="run by make test-kernels")

# Each process holds its memory until all of them have theirs, or one is dead.
HOLDERS = """if 1:
    import os, signal, sys
    children = []
    for _ in range(int(sys.argv[1])):
        ours, theirs = os.pipe()
        children.append(os.fork())
        if not children[-1]:
            held = b"x" * (40 << 20)
            os.close(theirs)
            signal.pause()
        os.close(theirs)
        os.read(ours, 1)
    for child in children:
        os.kill(child, signal.SIGTERM)
    print(sum(os.waitpid(child, 0)[1] == signal.SIGTERM for child in children))"""


def remove_groups(folder):
    for path in [*folder.glob("*/")]:
        if path.is_dir():
            remove_groups(path)
    folder.rmdir()


@pytest.fixture
def group(world):
    """A group that is delegated to the world's user as systemd would, and in which its commands start."""
    folder = HIERARCHY / world.top.name
    (HIERARCHY / "cgroup.subtree_control").write_text("+memory +cpu")
    folder.mkdir()
    for name in ".", "cgroup.procs", "cgroup.subtree_control":
        world.own(folder / name)
    home = HIERARCHY / Path("/proc/self/cgroup").read_text().strip().removeprefix("0::/")
    (folder / "cgroup.procs").write_text("0")
    yield folder
    (home / "cgroup.procs").write_text("0")
    wait_until(lambda: "populated 0" in (folder / "cgroup.events").read_text())
    remove_groups(folder)


def box_groups(group):
    return [*group.glob("vetbox-box-*")]


@needs_cgroups
def test_memory_is_limited_for_the_sum_of_processes(world, group):
    hold = "run", "--trace", "t.jsonl", "backend", "--", "python3", "-Sc", HOLDERS
    world.configure(limits={"memory_mb": 100})
    assert world.vetbox(*hold, "4").out == "4\n"
    world.configure(limits={"total_memory_mb": 100})
    within = world.vetbox(*hold, "2")
    assert (within.out, within.err) == ("2\n", "")
    beyond = world.vetbox(*hold, "4")
    assert int(beyond.out) <= 2
    assert "the box reached its limit of 100 MB in all" in beyond.err
    assert records(world.project / "t.jsonl", "exit")[0]["memory_kills"] >= 2
    assert box_groups(group) == []


@needs_cgroups
def test_files_in_scratch_space_count(world, group):
    world.configure(limits={"total_memory_mb": 30})
    assert world.run("head -c 60M /dev/zero > /tmp/large && echo fits").out == ""


@needs_cgroups
def test_processors_are_limited_for_the_sum_of_processes(world, group):
    """The kernel's own counts are compared, so this holds on a machine of any speed."""
    world.configure(limits={"cpus": 0.2})
    line = "for i in 1 2 3; do while :; do :; done & done; echo; read -r"
    with world.start(world.program, "run", "backend", "-c", line) as run:
        run.stdout.readline()
        [limited] = box_groups(group)

        def counts():
            return {
                k: int(v)
                for k, v in map(str.split, (limited / "cpu.stat").read_text().splitlines())
            }

        wait_until(lambda: counts()["nr_throttled"] >= 10)
        used = counts()
        assert len((limited / "processes/cgroup.procs").read_text().split()) == 4
        run.communicate()
    assert used["usage_usec"] < 0.3 * used["nr_periods"] * 100_000


@needs_cgroups
def test_a_lasting_box_shares_them_and_a_crash_leaves_no_group(world, group):
    world.configure(limits={"total_memory_mb": 60})
    assert world.vetbox("start", "backend").code == 0
    hold = "exec", "backend", "--", "python3", "-Sc", HOLDERS, "1"
    assert world.vetbox(*hold).out == "1\n"
    world.vetbox("exec", "backend", "-c", "head -c 30M /dev/zero > /tmp/large")
    assert "reached its limit of 60 MB" in world.vetbox(*hold).err
    world.vetbox("exec", "backend", "-c", "rm /tmp/large; sleep 600 &")
    assert world.vetbox(*hold).out == "1\n"
    os.kill(world.vetbox("ps", "--json").json["pid"], signal.SIGKILL)
    wait_until(lambda: not box_groups(group))


@needs_cgroups
def test_under_systemd_only_a_delegated_group_is_rearranged(world, group):
    """systemd marks the groups that it delegates. This process is in the group too, as a shell would be."""
    sign_of_systemd = Path("/run/systemd/system")
    world.configure(limits={"cpus": 1})
    sign_of_systemd.mkdir(parents=True)
    try:
        assert "systemd has not delegated" in world.run("true").err
        assert not (group / "vetbox-outside").exists()
        os.setxattr(group, "user.delegate", b"1")
        assert f"/{group.name}/vetbox-box-" in world.works("cat /proc/self/cgroup")
    finally:
        sign_of_systemd.rmdir()


@needs_cgroups
def test_a_group_that_is_not_delegated_is_refused(ordinary_world):
    ordinary_world.configure(limits={"cpus": 1})
    result = ordinary_world.run("echo ran")
    assert (result.code, result.out) == (125, "")
    assert "systemd-run --user --scope -p Delegate=yes" in result.err
    assert ordinary_world.vetbox("doctor").code == 1


def test_a_run_goes_ahead_only_where_doctor_finds_the_limits(world):
    is_available = "limits on a whole box: ok" in world.vetbox("doctor").out
    world.configure(limits={"total_memory_mb": 200, "cpus": 1.5})
    result = world.run("cat /proc/self/cgroup")
    assert result.code == (0 if is_available else 125)
    assert "/vetbox-box-" in result.out if is_available else "Delegate=yes" in result.err


# Scripts that tidy up when they are asked to end, each in a place where it is easy to miss.
TIDY = "trap 'sleep .2; echo tidied; exit' TERM; sleep 600 & first=$!"
STARTED_BY_A_THREAD = (
    "import subprocess, sys, threading;"
    "threading.Thread(target=subprocess.run, args=[sys.argv[1:]]).start()"
)
TIDY_SCRIPTS = {
    "in another session": ["setsid", "bash", "-c", f"{TIDY}; wait"],
    "whose child could end first": [
        "bash",
        "-c",
        f"{TIDY}; for _ in {{1..60}}; do sleep 600 & done; wait $first",
    ],
    "started by a thread": ["python3", "-c", STARTED_BY_A_THREAD, "bash", "-c", f"{TIDY}; wait"],
}


@pytest.mark.parametrize("mode", ["full", "landlock"])
def test_at_the_time_limit_every_process_is_asked_first(ordinary_world, mode):
    world = ordinary_world
    seconds_to_start = 15 if EMULATED else 4
    world.configure({"mode": mode}, limits={"seconds": seconds_to_start})
    started = [
        shlex.join(word.replace("tidied", name) for word in words)
        for name, words in TIDY_SCRIPTS.items()
    ]
    result = world.run(" & ".join([*started, "sleep 600"]))
    assert (result.code, sorted(result.out.splitlines())) == (124, sorted(TIDY_SCRIPTS))


def test_a_process_that_ignores_that_is_killed(ordinary_world):
    ordinary_world.configure(limits={"seconds": 1})
    assert ordinary_world.run("trap '' TERM; sleep 600").code == 124


@pytest.mark.parametrize("cpus", [0, 0.005, -1, "2", 1e9])
def test_a_bad_number_of_processors(site, cpus):
    site.configure(limits={"cpus": cpus})
    result = vetbox("check", "backend", "--read", ".", cwd=site.project)
    assert (result.code, "cpus must be a number from 0.01" in result.err) == (2, True)
