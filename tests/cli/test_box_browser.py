"""The real Chromium, which `make test-recipes` asks for."""

import os
import shutil

import pytest

pytestmark = pytest.mark.skipif(
    not os.environ.get("VETBOX_RECIPES"), reason="run by make test-recipes"
)

# With these, it has no reason to call anyone.
CHROMIUM = (
    "chromium --headless --disable-gpu --disable-quic --no-first-run --disable-sync "
    "--disable-background-networking --disable-component-update --user-data-dir=$(mktemp -d)"
)
SERVE_AND_SHOOT = """
import http.server, subprocess, sys, threading
server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), http.server.SimpleHTTPRequestHandler)
threading.Thread(target=server.serve_forever, daemon=True).start()
for page in sys.argv[2:]:
    address = f"http://localhost:{server.server_port}/{page}.html"
    subprocess.run(f"{sys.argv[1]} --screenshot={page}.png {address}", shell=True, check=True)
"""
PAGES = {"one": "<p>bad", "other": "<p>dab", "blank": "<p>"}


@pytest.fixture
def world(ordinary_world):
    assert shutil.which("chromium"), "this test needs Chromium on PATH"
    for name, text in PAGES.items():
        ordinary_world.write(f"project/backend/{name}.html", text)
    return ordinary_world


def shoot(world, flags):
    words = ["python3", "-c", SERVE_AND_SHOOT, f"{CHROMIUM} {flags}", *PAGES]
    return world.vetbox("run", "backend", "--", *words)


def test_a_screenshot_of_a_page_in_the_box_shows_its_text(world):
    """With no font, the two words would be the same row of boxes, or nothing at all."""
    result = shoot(world, "--no-sandbox")
    assert result.code == 0, result.err
    assert len({(world.backend / f"{name}.png").read_bytes() for name in PAGES}) == len(PAGES)


def test_its_own_sandbox_cannot_start(world):
    result = shoot(world, "")
    assert (result.code, "sandbox" in result.err) == (1, True)
    assert not (world.backend / "one.png").exists()


def test_the_weaker_mode_needs_the_folder_of_its_flags(world):
    line = f"{CHROMIUM} --no-sandbox --screenshot=one.png one.html"
    world.configure({"mode": "landlock", "runtime": ["/etc/chromium.d"]})
    world.works(line)
    assert (world.backend / "one.png").read_bytes().startswith(b"\x89PNG")
