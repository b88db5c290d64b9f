"""Which commands the AppArmor profile attaches to, when it is installed as docs/reference/kernels.md says."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest
from kernel import EMULATED
from support import ROOT, VETBOX

PROFILE = (ROOT / "packaging/apparmor/vetbox").read_text()
IN_PACKAGE = "lib/python3.11/site-packages/vetbox/vetbox"


def recipe(words):
    """The block of shell lines in the documentation that holds those words."""
    blocks = re.findall(
        r"```sh\n(.*?)```", (ROOT / "docs/reference/kernels.md").read_text(), re.DOTALL
    )
    [block] = [each for each in blocks if words in each]
    return block


def test_the_documentation_holds_the_profile():
    rules = PROFILE[PROFILE.index("abi <") :]
    assert f"<<'EOF'\n{rules}EOF\n" in recipe("userns,")


def follow(lines, first_on_path="/usr/bin"):
    """Runs a recipe as root. Debian 12's parser knows neither ABI 4.0 nor the rule `userns`."""
    lines = lines.replace("abi <abi/4.0>,", "abi <abi/3.0>,").replace("  userns,\n", "")
    subprocess.run(
        ["bash", "-ec", 'sudo() { "$@"; }\n' + lines],
        env={"PATH": f"{first_on_path}:/usr/bin:/usr/sbin:/sbin"},
        stdout=subprocess.DEVNULL,
        check=True,
    )


def install(command):
    command.parent.mkdir(parents=True, exist_ok=True)
    return Path(shutil.copy(VETBOX, command))


def profile_in_box(world, command):
    result = world.call(command, "run", "backend", "--", "cat", "/proc/self/attr/current")
    assert result.code == 0, result.err
    return result.out.split()[0]


@pytest.mark.skipif(
    not EMULATED or not Path("/run/in-kernel").is_dir(),
    reason="it changes /etc, /usr and the kernel's profiles, so it needs scripts/in-kernel",
)
def test_the_profile_fits_the_system_s_prefixes_and_those_that_root_adds(ordinary_world):
    world = ordinary_world
    local, venv = world.home / ".local", world.home / "my work/.venv"
    pipx = world.home / "pipx/venvs/vetbox"
    system = [
        install(Path("/usr/local", name))
        for name in ("bin/vetbox", "lib/python3.11/dist-packages/vetbox/vetbox")
    ]
    own = [
        install(prefix / name)
        for prefix in (local, venv, pipx)
        for name in ("bin/vetbox", IN_PACKAGE)
    ]
    links = world.folder("home/links")
    world.link(links / "vetbox", pipx / "bin/vetbox")
    others = [install(venv / "bin/another"), install(world.outside / ".venv/bin/vetbox")]

    follow(recipe("userns,"))
    assert {profile_in_box(world, command) for command in system} == {"vetbox"}
    assert profile_in_box(world, local / "bin/vetbox") == "unconfined"

    for folder in (local / "bin", venv / "bin", links):
        follow(recipe("+="), first_on_path=folder)
    assert {profile_in_box(world, command) for command in [*own, links / "vetbox"]} == {"vetbox"}
    assert {profile_in_box(world, command) for command in others} == {"unconfined"}
