"""The blocks of docs/guides/recipes.md, with the real tools, behind a company's proxy and certificate."""

import base64
import getpass
import glob
import hashlib
import io
import json
import os
import re
import shutil
import socket
import subprocess
import tarfile
import zipfile

import pytest
from services import Authority, CompanyProxy, Service, free_port
from support import ROOT
from world import wait_until

pytestmark = pytest.mark.skipif(
    not os.environ.get("VETBOX_RECIPES"), reason="run by make test-recipes"
)

OPENING, *SECTIONS = (ROOT / "docs/guides/recipes.md").read_text().split("\n## ")
MIRROR = "packages.example.com"


def block(text, language):
    return re.search(f"```{language}\n(.*?)```", text, re.DOTALL)[1]


def follow(world, title, port=None, stand_in=None):
    [section] = [each for each in SECTIONS if each.startswith(title + "\n")]
    section = section.replace(str(port), str(stand_in))
    world.write("project/vetbox.toml", block(OPENING, "toml") + block(section, "toml"))
    return world.host(block(section, "sh"))


@pytest.fixture
def world(ordinary_world):
    world = ordinary_world
    world.program = shutil.move(world.program, world.folder("bin"))
    world.environment["PATH"] = f"{world.top}/bin:/usr/bin:/bin:/usr/local/bin"
    yield world
    for box in world.vetbox("ps", "--json").reports:
        world.vetbox("stop", box["agent"])


@pytest.fixture
def company(world):
    with CompanyProxy() as proxy:
        world.environment["HTTPS_PROXY"] = proxy.address
        yield proxy


@pytest.fixture
def mirror(world, company):
    """Gives the files that it serves, by path."""
    authority = Authority.make(world.outside / "company.pem", f"DNS:{MIRROR}")
    world.environment["SSL_CERT_FILE"] = authority.file
    files = {}

    def answer(handler):
        kind = "text/html" if handler.path.endswith("/") else "application/json"
        status = 200 if handler.path in files else 404
        handler.reply(files.get(handler.path, b"{}"), status, Content_Type=kind)

    with Service(authority) as service:
        service.answer, company.ports[MIRROR] = answer, service.server_port
        yield files


def test_pip(world, mirror):
    wheel, name = io.BytesIO(), "greeting-1.0-py3-none-any.whl"
    with zipfile.ZipFile(wheel, "w") as archive:
        archive.writestr("greeting.py", "print('hello from pip')")
        facts = "greeting-1.0.dist-info"
        archive.writestr(
            f"{facts}/METADATA", "Metadata-Version: 2.1\nName: greeting\nVersion: 1.0\n"
        )
        archive.writestr(f"{facts}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        archive.writestr(f"{facts}/RECORD", "")
    mirror["/simple/greeting/"] = f'<!DOCTYPE html><a href="/{name}">{name}</a>'.encode()
    mirror[f"/{name}"] = wheel.getvalue()
    assert follow(world, "pip").endswith("hello from pip\n")


def test_npm(world, mirror):
    facts, packed = {"name": "greeting", "version": "1.0.0"}, io.BytesIO()
    files = {"package.json": json.dumps(facts), "index.js": "module.exports = 'hello from npm'"}
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        for name, text in files.items():
            member = tarfile.TarInfo(f"package/{name}")
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text.encode()))
    digest = base64.b64encode(hashlib.sha512(packed.getvalue()).digest()).decode()
    facts["dist"] = {"tarball": f"https://{MIRROR}/greeting.tgz", "integrity": f"sha512-{digest}"}
    listing = {"name": "greeting", "dist-tags": {"latest": "1.0.0"}, "versions": {"1.0.0": facts}}
    mirror |= {"/greeting": json.dumps(listing).encode(), "/greeting.tgz": packed.getvalue()}
    assert follow(world, "npm").endswith("hello from npm\n")


def test_maven(world, mirror):
    """A parent is fetched before any plugin is, so this needs nothing else of a mirror."""
    names = "<groupId>shop</groupId><artifactId>parent</artifactId><version>1</version>"
    project = "<project><modelVersion>4.0.0</modelVersion>{}<packaging>pom</packaging></project>"
    source = f"<repository><id>central</id><url>https://{MIRROR}/maven</url></repository>"
    child = (
        f"<parent>{names}</parent><artifactId>app</artifactId><repositories>{source}</repositories>"
    )
    mirror["/maven/shop/parent/1/parent-1.pom"] = project.format(names).encode()
    world.write("project/java/pom.xml", project.format(child))
    out = follow(world, "Maven")
    assert f"Downloaded from central: https://{MIRROR}/maven" in out
    assert "BUILD SUCCESS" in out


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.mark.parametrize("is_hashed", [False, True])
def test_git_over_ssh(world, company, tmp_path, is_hashed):
    port = company.ports["git.example.com"] = free_port()
    make_key = "ssh-keygen -qt ed25519 -N '' -f"
    world.host(f"{make_key} ~/.ssh/id_ed25519")
    repository = (
        "git init -q shop; git -C shop -c user.name=A -c user.email=a@b commit --allow-empty"
    )
    subprocess.run(f"{make_key} host; {repository} -qm cloned", shell=True, check=True)
    known = "".join(
        f"{name} {(tmp_path / 'host.pub').read_text()}" for name in ("git.example.com", "private")
    )
    world.write("home/.ssh/known_hosts", known)
    world.host("ssh-keygen -H" * is_hashed + " -f ~/.ssh/known_hosts" * is_hashed)
    settings = {
        "ListenAddress": f"127.0.0.1:{port}",
        "HostKey": tmp_path / "host",
        "AuthorizedKeysFile": shutil.copy(world.home / ".ssh/id_ed25519.pub", tmp_path),
        "StrictModes": "no",
        "PidFile": "none",
        "ForceCommand": f"git-upload-pack {tmp_path}/shop",
    }
    if os.geteuid() == 0:
        os.makedirs("/run/sshd", exist_ok=True)
    words = ["/usr/sbin/sshd", "-D", "-f", os.devnull, *(f"-o{k}={v}" for k, v in settings.items())]
    with subprocess.Popen(words) as server:
        try:
            wait_until(lambda: is_listening(port))
            follow(world, "Git over SSH", "git@", f"{getpass.getuser()}@")
        finally:
            server.terminate()
    assert world.host("git -C git/shop log --format=%s") == "cloned\n"
    assert company.asked == ["CONNECT git.example.com:22"]
    assert (
        len(world.vetbox("run", "git", "--", "cat", "/etc/ssh/ssh_known_hosts").out.splitlines())
        == 1
    )


def test_a_dev_server(world):
    world.write("project/web/index.html", "hello\n")
    assert follow(world, "A dev server", 3000, free_port()) == "hello\n" * 2


@pytest.mark.usefixtures("company")
def test_a_database(world):
    port = free_port()
    programs = ":".join(glob.glob("/usr/lib/postgresql/*/bin"))
    control = f"PATH=$PATH:{programs} pg_ctl -s -D {world.outside}/data"
    world.host(f"{control} init -o '-U agent -A trust --no-sync'")
    world.host(f"{control} start -l {world.outside}/log -o \"-h 127.0.0.1 -p {port} -k ''\"")
    try:
        assert follow(world, "A database", 5432, port) == "42\n"
    finally:
        world.host(f"{control} stop -m immediate")


def test_a_browser(world):
    world.write("project/web-test/index.html", "<p>hello")
    follow(world, "A browser")
    assert (world.project / "web-test/page.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can imitate a container")
@pytest.mark.parametrize("covers_proc", [True, False])
def test_inside_a_container(world, covers_proc):
    cover = "mount --bind -o ro /proc/sys /proc/sys; mount --bind /dev/null /proc/timer_list; "
    drop = f"setpriv --reuid {world.user} --regid {world.user} --clear-groups"
    inside = "touch made; echo x >> ../README.md"
    world.user = None

    def run_in_container():
        line = f"{cover * covers_proc}{drop} vetbox run backend -c '{inside}'"
        return world.call("unshare", "-pmnf", "--mount-proc", "bash", "-ec", line)

    result = run_in_container()
    if covers_proc:
        assert (result.code, "systempaths=unconfined" in result.err) == (125, True)
        world.configure({"mode": "landlock"})
        result = run_in_container()
    assert (result.code, (world.backend / "made").exists()) == (1, True), result.err
