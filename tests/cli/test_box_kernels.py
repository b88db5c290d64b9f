"""What docs/reference/kernels.md says that an older kernel lacks, and that a newer one does not."""

from pathlib import Path

import pytest
from kernel import CAN_LIMIT_ROOT_S_PROCESSES, EMULATED, HAS_WEAKER_MODE, LANDLOCK_ABI, RELEASE
from world import World


@pytest.mark.skipif(not EMULATED, reason="only scripts/in-kernel chooses the kernel")
def test_the_kernel_is_the_one_that_was_asked_for():
    known = {"6.1": ((6, 1), 2), "6.12": ((6, 12), 6)}
    assert known[EMULATED] == (RELEASE, LANDLOCK_ABI)


def test_doctor_and_the_plan_list_the_gaps_of_this_kernel(ordinary_world):
    world = ordinary_world
    in_folders, abstract = "unix sockets inside readable folders", "abstract unix sockets"
    examined = world.vetbox("doctor").out
    assert f"Landlock ABI {LANDLOCK_ABI}\n" in examined
    assert (in_folders in examined) == (LANDLOCK_ABI < 9)
    for network in ("none", "host"):
        world.configure(network=network)
        plan = world.works("true", "--dry-run")
        assert (in_folders in plan) == (LANDLOCK_ABI < 9)
        assert (abstract in plan) == (LANDLOCK_ABI < 6 and network == "host")


def test_the_weaker_mode_is_refused_below_abi_3(world):
    """This is what holds in place of the tests that conftest.py skips for asking for that mode."""
    World.configure(world, {"mode": "landlock"})
    result = world.run("touch ran")
    assert result.code == (0 if HAS_WEAKER_MODE else 125)
    assert (world.backend / "ran").exists() == HAS_WEAKER_MODE
    assert ("use Linux 6.2 or later" in result.err) != HAS_WEAKER_MODE
    examined = world.vetbox("doctor")
    assert ("mode landlock: ok" in examined.out) == HAS_WEAKER_MODE
    assert examined.code == (0 if HAS_WEAKER_MODE else 1)


def test_signalling_one_s_own_group_is_refused_below_abi_6(ordinary_world):
    result = ordinary_world.run("trap 'echo signalled' USR1; kill -USR1 0")
    if LANDLOCK_ABI < 6:
        assert (result.out, "Operation not permitted" in result.err) == ("", True)
    else:
        assert (result.out, result.code) == ("signalled\n", 0)


def test_a_limit_on_root_s_processes_is_refused_before_6_14(root_world):
    world = root_world
    machine_wide = Path("/proc/sys/kernel/pid_max").read_text()
    is_refused = not CAN_LIMIT_ROOT_S_PROCESSES
    world.configure(limits={"processes": 10})
    result = world.run("touch ran")
    assert result.code == (125 if is_refused else 0)
    assert ("needs Linux 6.14" in result.err) == is_refused
    assert (world.backend / "ran").exists() != is_refused
    assert Path("/proc/sys/kernel/pid_max").read_text() == machine_wide
