"""With a part of the kernel taken away, and in the weaker mode."""

import errno
import os
import shutil
from pathlib import Path

import pytest
from support import BUILD
from traces import read_trace


def without(world, call, number, *arguments):
    wrapper = shutil.copy(BUILD / "tests/unit/refuse_call", world.top)
    return world.call(wrapper, call, str(number), world.program, *arguments)


@pytest.mark.parametrize(
    ("call", "number", "cause", "fix"),
    [
        ("clone", errno.EPERM, "make the namespaces", 'mode = "landlock"'),
        ("clone", errno.ENOSPC, "make the namespaces", 'mode = "landlock"'),
        ("unshare", errno.ENOSPC, "make the namespaces", 'mode = "landlock"'),
        ("setns", errno.EPERM, "enter the private network", 'mode = "landlock"'),
        ("sethostname", errno.EPERM, "give the namespace its rights", 'mode = "landlock"'),
        ("fsmount", errno.EPERM, "mount a new root", 'mode = "landlock"'),
        ("mount_setattr", errno.ENOSYS, "mount a new root", 'mode = "landlock"'),
        ("pivot_root", errno.EPERM, "enter the new root", 'mode = "landlock"'),
        ("landlock_create_ruleset", errno.ENOSYS, "Landlock is not available", "lsm="),
        ("landlock_add_rule", errno.EPERM, "cannot apply Landlock", ""),
        ("landlock_restrict_self", errno.EPERM, "cannot apply Landlock", ""),
        ("capset", errno.EPERM, "cannot drop privileges", ""),
        ("close_range", errno.ENOSYS, "cannot close inherited descriptors", ""),
    ],
)
def test_a_run_never_goes_ahead_with_less(world, call, number, cause, fix):
    result = without(
        world, call, number, "run", "--trace", "t.jsonl", "backend", "--", "touch", "ran"
    )
    assert result.code == 125
    assert cause in result.err
    assert fix in result.err
    assert not (world.backend / "ran").exists()
    assert cause in read_trace(world.project / "t.jsonl")[-2]["error"]
    examined = without(world, call, number, "doctor")
    assert (examined.code, cause in examined.out) == (1, True)


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can look at init")
def test_init_is_in_the_same_namespaces_as_the_command(world):
    """The command makes the network, and init must have joined it before the program starts."""

    def child_of(process):
        return int(Path(f"/proc/{process}/task/{process}/children").read_text())

    def places_of(process):
        return [Path(f"/proc/{process}/{name}").stat().st_ino for name in ("ns/net", "ns/mnt")]

    with world.start(world.program, "run", "backend", "-c", "echo up; read -r _") as supervisor:
        assert supervisor.stdout.readline() == b"up\n"
        init = child_of(supervisor.pid)
        assert places_of(init) == places_of(child_of(init))
        assert not set(places_of(init)) & set(places_of(supervisor.pid))


def test_doctor_on_a_sound_machine(world):
    result = world.vetbox("doctor")
    assert result.code == 0
    assert "mode full: ok" in result.out
    assert "plan for agent backend: ok" in result.out


def test_the_weaker_mode_needs_no_namespace_and_names_its_gaps(world):
    world.configure({"mode": "landlock"})
    world.host("git init -q; git add README.md; git commit -qm first")
    before = world.snapshot("project/frontend", "outside")
    line = f"""cat {world.outside}/secret.txt; ls {world.outside}; f=../frontend/index.html
        echo x > $f; truncate -s 0 $f; rm $f; mv $f .; ln $f .
        set -e; echo x > mine; git status -s mine; mktemp; mkdir -m 0 ~/shut; python3 app.py"""
    result = without(
        world, "clone", errno.EPERM, "run", "--trace", "t.jsonl", "backend", "-c", line
    )
    status, temporary, printed = result.out.splitlines()
    assert (result.code, status, printed) == (0, "?? mine", "app")
    assert not os.path.exists(os.path.dirname(os.path.dirname(temporary)))
    assert world.snapshot(*before) == before
    plan = read_trace(world.project / "t.jsonl")[1]
    assert plan["mode"] == "landlock"
    assert any("modes, times" in gap for gap in plan["gaps"])
    assert without(world, "clone", errno.EPERM, "doctor").code == 0


@pytest.mark.parametrize(
    ("sandbox", "agent", "expected"),
    [
        ({"hide": [".env"]}, {}, "cannot lock"),
        ({"framework_root": "framework"}, {}, "cannot lock"),
        ({}, {"path": ".", "others": False}, "vetbox.toml inside a folder"),
        ({}, {"limits": {"processes": 9}}, "cannot limit processes"),
    ],
)
def test_the_weaker_mode_refuses_what_it_cannot_keep(world, sandbox, agent, expected):
    world.configure({"mode": "landlock"} | sandbox, **agent)
    result = world.run("true")
    assert (result.code, expected in result.err) == (125, True)


def test_the_limit_on_mounts(world):
    world.host("mkdir many; cd many; touch {1..4800}.pem")
    assert world.works("cat ../many/4800.pem || echo hidden") == "hidden\n"
    world.host("cd many; touch {4801..5001}.pem")
    assert "limit of 5000 mounts" in world.run("true").err
