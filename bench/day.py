"""Time `exec` beside `run`, and a reply through a secret beside a direct one: day.py VETBOX"""

import json
import os
import ssl
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from timing import compare

ROUNDS = 301
STREAMED_ROUNDS = 21
PIECE = b'event: content_block_delta\ndata: {"delta": {"type": "text_delta", "text": "word "}}\n\n'

# Each has the number of pieces, and the seconds between two. The first is faster than most models.
REPLIES = {
    "200 pieces, 2 ms apart": (200, 0.002),
    "20,000 pieces with no pause": (20000, 0.0),
}
CONFIG = """\
[sandbox]
hide = [".env"]

[agents.backend]
path = "backend"

[agents.keyed]
path = "keyed"
secrets = ["anthropic"]
"""

# It times itself, so that the start of neither Python nor a command counts.
CLIENT = """\
import os, sys, time, urllib.request
started = time.perf_counter()
address = os.environ["ANTHROPIC_BASE_URL"] + "/v1/messages"
reply = urllib.request.urlopen(address, sys.argv[1].encode())
size = sum(map(len, reply))
print(time.perf_counter() - started, size)
"""


class Model(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_: object) -> None:
        pass

    def do_POST(self) -> None:
        count, pause = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.wfile.write(b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n")
        for _ in range(count):
            self.wfile.write(b"%x\r\n%s\r\n" % (len(PIECE), PIECE))
            if pause:
                time.sleep(pause)
        self.wfile.write(b"0\r\n\r\n")


@contextmanager
def serve_model(folder: Path) -> Iterator[None]:
    certificate = folder / "model.pem"
    line = "openssl req -x509 -newkey rsa:2048 -nodes -keyout - -subj /CN=model -addext"
    made = subprocess.run(
        [*line.split(), "subjectAltName=IP:127.0.0.1"], capture_output=True, check=True
    )
    certificate.write_bytes(made.stdout)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate)
    with ThreadingHTTPServer(("127.0.0.1", 0), Model) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        os.environ["SSL_CERT_FILE"] = str(certificate)
        os.environ["ANTHROPIC_BASE_URL"] = f"https://127.0.0.1:{server.server_port}"
        os.environ["ANTHROPIC_API_KEY"] = "not-a-real-key"
        yield
        server.shutdown()


@contextmanager
def lasting_box(vetbox: str, agent: str) -> Iterator[list[str]]:
    subprocess.run([vetbox, "start", agent], check=True)
    try:
        yield [vetbox, "exec", agent, "--"]
    finally:
        subprocess.run([vetbox, "stop", agent], capture_output=True, check=True)


def time_exec(vetbox: str) -> None:
    with lasting_box(vetbox, "backend") as execute:
        commands = [[*execute, "true"], [vetbox, "run", "backend", "--", "true"]]
        lasting, fresh = (each.seconds for each in compare(commands, ROUNDS))
    print("| Starting `true` | `run`, ms | `exec`, ms | `exec` to `run` |\n|---|--:|--:|--:|")
    print(f"| | {fresh * 1000:.1f} | {lasting * 1000:.1f} | {lasting / fresh:.2f} |\n")


def fetch(before: list[str], count: int, pause: float) -> float:
    words = [*before, "/usr/bin/python3", "-c", CLIENT, json.dumps([count, pause])]
    seconds, size = subprocess.check_output(words, stdin=subprocess.DEVNULL).split()
    if int(size) != count * len(PIECE):
        raise SystemExit("error: the reply was cut short")
    return float(seconds)


def time_streaming(vetbox: str) -> None:
    print("| A streamed reply | Directly, ms | Through a secret, ms | Ratio |\n|---|--:|--:|--:|")
    with lasting_box(vetbox, "keyed") as execute:
        for name, reply in REPLIES.items():
            turns = [(fetch([], *reply), fetch(execute, *reply)) for _ in range(STREAMED_ROUNDS)]
            direct, keyed = map(statistics.median, zip(*turns, strict=True))
            print(f"| {name} | {direct * 1000:.0f} | {keyed * 1000:.0f} | {keyed / direct:.2f} |")
    print()


def main(vetbox: str) -> None:
    with tempfile.TemporaryDirectory(dir="/var/tmp") as top:
        project = Path(top, "project")
        project.mkdir()
        (project / "vetbox.toml").write_text(CONFIG)
        (project / ".env").touch()
        os.chdir(project)
        os.environ["XDG_STATE_HOME"] = f"{top}/state"
        time_exec(vetbox)
        with serve_model(Path(top)):
            time_streaming(vetbox)


if __name__ == "__main__":
    main(os.path.abspath(sys.argv[1]))
