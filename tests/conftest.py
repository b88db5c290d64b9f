import os
import subprocess
import tempfile

import pytest
from kernel import HAS_WEAKER_MODE
from support import vetbox
from world import NOBODY, World

# A sanitizer's usual exit code, 1, could be taken for a failing verdict.
os.environ["ASAN_OPTIONS"] = os.environ.get("ASAN_OPTIONS", "") + ":exitcode=99"
os.environ["TSAN_OPTIONS"] = "halt_on_error=1:exitcode=99"
os.environ["UBSAN_OPTIONS"] = "halt_on_error=1:exitcode=99:print_stacktrace=1"


def pytest_configure(config):
    """The tests on emulated kernels go without Hypothesis, whose import takes seconds there."""
    if config.pluginmanager.has_plugin("hypothesispytest"):
        seed_hypothesis()


def seed_hypothesis():
    from hypothesis import HealthCheck, settings

    settings.register_profile(
        "seeded",
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    settings.load_profile("seeded")


def pytest_itemcollected(item):
    """A test that makes a box needs more than vetbox-gate, so it need not say so itself."""
    if "can_confine" in item.fixturenames:
        item.add_marker(pytest.mark.whole_command)


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    """With VETBOX_PART=1/2, every second test runs, from the first on. Machines share work so."""
    part, parts = map(int, os.environ.get("VETBOX_PART", "1/1").split("/"))
    items[:] = items[part - 1 :: parts]


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True, scope="session")
def with_scratch_state(tmp_path_factory):
    """vetbox keeps an index of runs in the user's state folder, where tests must leave nothing."""
    os.environ["XDG_STATE_HOME"] = str(tmp_path_factory.mktemp("state"))


@pytest.fixture(scope="session")
def can_confine():
    """CI must test the box. Elsewhere, a machine that cannot confine is no fault of the code."""
    examined = vetbox("doctor", cwd="/")
    if examined.code != 0 and not os.environ.get("CI"):
        pytest.skip(examined.out)


class WorldOnThisKernel(World):
    def configure(self, sandbox=None, *arguments, **backend):
        """Where the weaker mode is refused, a test in test_box_kernels.py holds instead."""
        if sandbox and sandbox.get("mode") == "landlock" and not HAS_WEAKER_MODE:
            pytest.skip("this kernel has no weaker mode")
        super().configure(sandbox, *arguments, **backend)


def make_worlds(user):
    tops = []

    def make(parent):
        tops.append(os.path.realpath(tempfile.mkdtemp(prefix="vetbox-test-", dir=parent)))
        is_unprivileged = user == "ordinary" and os.geteuid() == 0
        return WorldOnThisKernel(tops[-1], NOBODY if is_unprivileged else None)

    yield make
    for top in tops:
        subprocess.run(["chmod", "-R", "u+rwX", top], check=True)
        subprocess.run(["rm", "-r", "--", top], check=True)


AS_ROOT = pytest.param("root", marks=pytest.mark.repetitive)


@pytest.fixture(params=[AS_ROOT, "ordinary"] if os.geteuid() == 0 else ["ordinary"])
def make_world(request, can_confine):
    yield from make_worlds(request.param)


@pytest.fixture
def ordinary_world(can_confine):
    """For a slow test, which root's rights could only make easier."""
    for make in make_worlds("ordinary"):
        yield make("/var/tmp")


@pytest.fixture
def root_world(can_confine):
    """For what holds only of root."""
    if os.geteuid() != 0:
        pytest.skip("the tests do not run as root")
    for make in make_worlds("root"):
        yield make("/var/tmp")


@pytest.fixture
def world(make_world):
    """Not under /tmp, which is a special place in the box and has tests of its own."""
    return make_world("/var/tmp")


@pytest.fixture
def site(tmp_path):
    """The same files, for a test that only asks about them and so needs no box."""
    return World(tmp_path.resolve(), None)
