"""The examples in the pages on the box, and the limits that those pages state.

A block marked file=NAME is written to that file, and one marked add=NAME is added to it. Each line
of an sh block must succeed. Each command in a console block must print the lines that follow it,
where ... stands for any text.
"""

import re
import shutil

import pytest
from services import Authority, CompanyProxy, Service
from test_manual import BLOCK, page


@pytest.fixture
def world(ordinary_world):
    """The command is on PATH, and the project is an empty folder."""
    world = ordinary_world
    world.program = shutil.move(world.program, world.folder("bin"))
    world.environment["PATH"] = f"{world.top}/bin:/usr/bin:/bin"
    world.project = world.folder("me/shop")
    yield world
    for box in world.vetbox("ps", "--json").reports:
        world.vetbox("stop", box["agent"])


def check_console(world, text):
    for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", text, re.MULTILINE):
        printed = world.call("bash", "-c", f"exec 2>&1; {command}").out
        printed = printed.replace(str(world.top), "/home")
        pattern = ".*".join(map(re.escape, shown.split("...")))
        assert re.fullmatch(pattern, printed, re.DOTALL), f"$ {command}\n{printed}"


def follow(world, text):
    blocks = BLOCK.findall(text)
    assert blocks
    for _, language, action, name, body in blocks:
        if language == "console":
            check_console(world, body)
        elif language == "sh":
            world.host(body)
        else:
            assert action, f"this example is never run:\n{body}"
            file = world.project / name
            world.write(file, file.read_text() + body if action == "add" else body)


def test_the_guide_to_confining(world):
    """Both of its hosts are dialled through a stand-in for a proxy, so nothing leaves loopback."""
    authority = Authority.make(world.outside / "ca.pem", "DNS:api.example.com")
    with CompanyProxy() as proxy, Service(authority) as service:
        service.answer = lambda handler: handler.reply(b"ok\n")
        proxy.ports = dict.fromkeys(("api.example.com", "other.example.com"), service.server_port)
        world.environment |= {"HTTPS_PROXY": proxy.address, "SSL_CERT_FILE": authority.file}
        follow(world, page("confining").replace("[sandbox]\n", '[sandbox]\nproxy = "env"\n'))
    assert proxy.asked == ["CONNECT api.example.com:443"]
