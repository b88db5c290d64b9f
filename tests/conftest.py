import os
import subprocess
import tempfile

import pytest
from hypothesis import HealthCheck, settings
from support import vetbox
from world import NOBODY, World

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

# A sanitizer's usual exit code, 1, could be taken for a failing verdict.
os.environ["ASAN_OPTIONS"] = os.environ.get("ASAN_OPTIONS", "") + ":exitcode=99"
os.environ["TSAN_OPTIONS"] = "halt_on_error=1:exitcode=99"
os.environ["UBSAN_OPTIONS"] = "halt_on_error=1:exitcode=99:print_stacktrace=1"


def pytest_itemcollected(item):
    """A test that makes a box needs more than vetbox-gate, so it need not say so itself."""
    if "can_confine" in item.fixturenames:
        item.add_marker(pytest.mark.whole_command)


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def can_confine():
    """CI must test the box. Elsewhere, a machine that cannot confine is no fault of the code."""
    examined = vetbox("doctor", cwd="/")
    if examined.code != 0 and not os.environ.get("CI"):
        pytest.skip(examined.out)


def make_worlds(user):
    tops = []

    def make(parent):
        tops.append(os.path.realpath(tempfile.mkdtemp(prefix="vetbox-test-", dir=parent)))
        return World(tops[-1], NOBODY if user == "ordinary" and os.geteuid() == 0 else None)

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
def world(make_world):
    """Not under /tmp, which is a special place in the box and has tests of its own."""
    return make_world("/var/tmp")


@pytest.fixture
def site(tmp_path):
    """The same files, for a test that only asks about them and so needs no box."""
    return World(tmp_path.resolve(), None)
