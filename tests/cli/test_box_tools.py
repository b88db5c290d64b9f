"""Toolchains outside the system's folders, and what everyday tools ask of the machine.

The toolchains are made up, in the layouts of the real ones.
"""

import os
import shutil
import tomllib

import pytest
from world import SYSTEM_PATH

each_mode = pytest.mark.parametrize("mode", ["full", "landlock"])


def script(world, name, line):
    return world.write(name, f"#!/bin/sh\n{line}\n", 0o755)


def on_path(*folders):
    return {"PATH": ":".join([*map(str, folders), SYSTEM_PATH])}


# The variable, the usual place, the folder of shims, and the folder of one version.
MANAGERS = [
    ("MISE_DATA_DIR", ".local/share/mise", "shims", "installs/node/20"),
    ("ASDF_DATA_DIR", ".asdf", "shims", "installs/nodejs/20"),
    ("VOLTA_HOME", ".volta", "bin", "tools/image/node/20"),
    ("FNM_DIR", ".local/share/fnm", "aliases/default", "node-versions/v20/installation"),
    ("SDKMAN_DIR", ".sdkman", "candidates/java/current", "candidates/java/21"),
    ("RBENV_ROOT", ".rbenv", "shims", "versions/3.3"),
    ("NODENV_ROOT", ".nodenv", "shims", "versions/20"),
    ("GOENV_ROOT", ".goenv", "shims", "versions/1.22"),
    ("PYENV_ROOT", ".pyenv", "shims", "versions/3.12/envs/work"),
    ("NVM_DIR", ".nvm", "alias", "versions/node/v20"),
]


@each_mode
@pytest.mark.parametrize("is_moved", [False, True])
def test_managers_work_without_their_credentials(world, mode, is_moved):
    world.configure({"mode": mode})
    variables, folders, lines = {}, [], []
    for variable, usual, shims, version in MANAGERS:
        root = f"{'outside' if is_moved else 'home'}/{usual}"
        variables |= {variable: str(world.top / root)} if is_moved else {}
        start = f'exec "${{{variable}:-$HOME/{usual}}}/{version}/bin/tool"'
        folders.append(script(world, f"{root}/{shims}/{variable}", start).parent)
        script(world, f"{root}/{version}/bin/tool", f"echo {variable}")
        names = [".npmrc", f"{version}/etc/npmrc", f"{version}/pip.conf"]
        secrets = [str(world.write(f"{root}/{name}", "SECRET")) for name in names]
        lines += [variable, f"cat {' '.join(secrets)}"]
    result = world.run("\n".join(lines), env=variables | on_path(*folders))
    assert result.out.split() == [manager[0] for manager in MANAGERS]


@each_mode
def test_the_version_that_the_caller_chose_is_known(world, mode):
    world.configure({"mode": mode})
    for manager in (".asdf", ".rbenv", ".pyenv"):
        world.folder(f"home/{manager}")
    world.link("home/.tool-versions", world.write("home/dotfiles/versions", "nodejs 20\n"))
    world.write("home/.asdfrc", "legacy_version_file = yes\n")
    world.write(".ruby-version", "3.3\n")
    world.link(".python-version", "home/.ssh/id")
    chosen = {"ASDF_NODEJS_VERSION": "18", "MISE_GO_VERSION": "1.22", "RBENV_VERSION": "3.2"}
    line = "cat ~/.tool-versions ~/.asdfrc ../../.ruby-version ../../.python-version; env"
    out = world.run(line, env=chosen | {"MISE_GITHUB_TOKEN": "SECRET"}).out
    assert out.startswith("nodejs 20\nlegacy_version_file = yes\n3.3\n")
    assert {f"{name}={version}" for name, version in chosen.items()} < set(out.splitlines())
    assert "SECRET" not in out


MISE_SETTINGS = """
env.TOKEN = "SECRET"
settings = { idiomatic_version_file_enable_tools = ["node"], github.credential_command = "SECRET" }
[tools]
node = "20"
go = "1.21"
python = ["3.12", "3.11"]
"http:own" = { version = "1", url = "https://me:SECRET@example.org" }
"""


@each_mode
def test_mise_gets_the_versions_of_its_settings_and_no_more(world, mode):
    world.configure({"mode": mode})
    world.folder("home/.local/share/mise")
    theirs = world.write("home/.config/mise/config.toml", MISE_SETTINGS)
    world.write("mise.toml", 'tools.go = "1.22"')
    out = world.run(f"cat ${{MISE_SYSTEM_CONFIG_FILE:-/etc/mise/config.toml}} {theirs}").out
    assert tomllib.loads(out) == {
        "settings": {
            "trusted_config_paths": ["/"],
            "idiomatic_version_file_enable_tools": ["node"],
        },
        "tools": {"node": ["20"], "go": ["1.22"], "python": ["3.12", "3.11"], "http:own": ["1"]},
    }


def test_a_blocked_program_is_masked_behind_its_shim(world):
    world.configure({"block": ["deploy"]})
    program = script(world, "home/.asdf/installs/nodejs/20/bin/deploy", "echo ran")
    world.link("home/.asdf/installs/nodejs/latest", "20")
    script(world, "project/backend/start", f"{program} || echo masked")
    assert world.works("./start") == "masked\n"


UNPACKED = {
    "go": "pkg/tool/compile",
    "java": "lib/jvm.cfg",
    "gradle": "lib/gradle-launcher-8.jar",
    "node": "include/node/node.h",
    "python": "lib/python3.12/os.py",
    "ruby": "lib/ruby/set.rb",
    "rustc": "lib/rustlib/components",
    "gcc": "lib/gcc/cc1",
}


@each_mode
def test_an_unpacked_toolchain_brings_its_own_parts_and_no_more(world, mode):
    world.configure({"mode": mode})
    folders = []
    for name, needed in UNPACKED.items():
        root = world.folder(f"outside/{name}/lib").parent
        world.write(root / needed, f"{name}\n")
        world.write(root / "share/keyring", "SECRET")
        script(world, root / f"bin/my-{name}", f"cat {root}/{needed} {root}/share/keyring")
        folders.append(root / "bin")
    # One is only linked from a folder on PATH, and one is only named by its variable.
    world.link(world.folder("home/bin") / "my-go", folders.pop(0) / "my-go")
    variables = {"JAVA_HOME": str(folders.pop(0).parent), "GOROOT": str(world.outside)}
    world.write("home/lib/ruby/notes", "SECRET")
    line = "my-go; $JAVA_HOME/bin/my-java; " + "; ".join(f"my-{n}" for n in list(UNPACKED)[2:])
    line += f"; echo $GOROOT; cat {world.home}/lib/ruby/notes"
    out = world.run(line, env=variables | on_path(world.home / "bin", *folders)).out
    assert out.split() == list(UNPACKED)


@pytest.mark.parametrize(
    ("settings", "is_shown"),
    [("<!-- <server>example</server> -->", True), ("<!-- --><server>SECRET</server>", False)],
)
def test_maven_s_settings_are_shown_unless_they_hold_a_login(world, settings, is_shown):
    world.write("outside/maven/bin/m2.conf", "")
    world.folder("outside/maven/lib")
    file = world.write("outside/maven/conf/settings.xml", settings)
    out = world.run(f"cat {file}", env=on_path(world.outside / "maven/bin")).out
    assert out == settings * is_shown


@each_mode
def test_the_processors_are_known_and_no_other_hardware(world, mode):
    world.configure({"mode": mode})
    line = """lscpu -p=cpu,core,socket,cache; nproc; nproc --all; getconf _NPROCESSORS_CONF
        python3 -c 'import os; print(os.cpu_count())'"""
    assert world.works(line) == world.host(line)
    assert world.run("ls /sys/class /sys/fs /sys/devices/virtual /sys/firmware").out == ""


def test_the_host_s_names_hold_on_the_host_s_network(world):
    """The test's own file stands in for /etc/hosts, in a mount namespace that ends with the run."""
    if os.geteuid() != 0 or world.user is not None or not shutil.which("unshare"):
        pytest.skip("it needs the right to mount")
    hosts = world.write("outside/hosts", "127.0.0.7 database.test")
    line = "getent -s files hosts database.test vetbox; cat /etc/hosts >&2"
    start = ["unshare", "--mount", "sh", "-c", f'mount --bind {hosts} /etc/hosts && exec "$@"', "-"]
    for network, is_known in (("host", True), ("none", False)):
        world.configure(network=network)
        result = world.call(*start, world.program, "run", "backend", "-c", line)
        assert ("127.0.0.7" in result.out, "database" in result.err) == (is_known, is_known)
        assert "vetbox" in result.out


def test_the_weaker_mode_keeps_its_scratch_in_the_caller_s_tmpdir(world):
    world.configure({"mode": "landlock"}, read_access=["~"])
    chosen = world.folder("scratch")
    neighbour = world.write("scratch/other", "SECRET")
    line = f"cat {neighbour}; echo x > ~/x && sort <<< y > /dev/null && mktemp"
    assert world.works(line, env={"TMPDIR": str(chosen)}).startswith(f"{chosen}/vetbox-")
    assert list(chosen.iterdir()) == [neighbour]
    for unfit in (world.project / "frontend", world.project, world.home, chosen / "absent", "."):
        made = world.works("mktemp", env={"TMPDIR": str(unfit)})
        assert made.startswith(f"{os.path.realpath('/tmp')}/vetbox-")


def test_the_weaker_mode_knows_the_user_s_name(world):
    world.configure({"mode": "landlock"})
    assert world.works("id -un; id -gn") == world.host("id -un; id -gn")


@each_mode
def test_doctor_names_the_tools_that_need_a_setting(ordinary_world, mode):
    world = ordinary_world
    world.configure({"mode": mode})
    moved = {"XDG_DATA_HOME": str(world.folder("data/mise").parent)}
    assert "MISE_DATA_DIR" not in world.vetbox("doctor").out
    examined = world.vetbox("doctor", env=moved).out
    assert "name that in MISE_DATA_DIR" in examined
    assert ("a tool that ignores TMPDIR fails" in examined) == (mode == "landlock")
