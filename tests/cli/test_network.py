"""Host lists, against loopback servers that each test starts."""

import ssl
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from gated import records


class Handler(SimpleHTTPRequestHandler):
    def log_request(self, *_):
        self.server.requests.append((self.path, self.headers))

    def do_GET(self):
        if self.path == "/together":
            self.server.crowd.wait(timeout=30)
            self.path = "/page"
        super().do_GET()

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.send_response(200)
        self.end_headers()
        self.wfile.write(body)


class Server(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self, folder, certificate):
        super().__init__(("127.0.0.1", 0), partial(Handler, directory=folder))
        self.requests, self.crowd = [], threading.Barrier(100)
        self.host = f"127.0.0.1:{self.server_port}"
        self.url = f"{'https' if certificate else 'http'}://{self.host}"
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate, folder / "key")
            self.socket = context.wrap_socket(self.socket, server_side=True)


@pytest.fixture
def serve(world):
    servers = []
    world.write("outside/page", "served")

    def start(certificate=None):
        servers.append(Server(world.outside, certificate))
        threading.Thread(target=servers[-1].serve_forever, args=[0.01]).start()
        return servers[-1]

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


CLIENTS = [
    "curl -fsS {}/page",
    """python3 -c 'import urllib.request as u; print(u.urlopen("{}/page").read().decode())'""",
    "git clone -q {}/repo/.git /tmp/clone && cat /tmp/clone/page",
]


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_clients_reach_a_listed_host_and_no_other(world, serve, scheme):
    certificate = world.project / "ca.crt"
    world.host(
        f"""openssl req -x509 -newkey ed25519 -nodes -keyout key -out {certificate} -subj /CN=test \
            -addext subjectAltName=IP:127.0.0.1
        git init -q repo; cp page repo; cd repo; git add .; git commit -qm x; git update-server-info""",
        cwd=world.outside,
    )
    listed, other = (serve(certificate if scheme == "https" else None) for _ in range(2))
    world.configure(network=[listed.host])
    trust = f"export CURL_CA_BUNDLE={certificate} SSL_CERT_FILE={certificate} GIT_SSL_CAINFO={certificate}"
    for client in CLIENTS:
        assert world.works(f"{trust}; {client.format(listed.url)}").strip() == "served"
        refused = world.run(f"{trust}; {client.format(other.url)}")
        assert refused.code != 0
        assert f"denied connect 127.0.0.1 port {other.server_port}" in refused.err
    assert world.run(f"curl -ksS --noproxy '*' {other.url}/direct").code == 7
    assert world.works(f"curl -ksS --noproxy '*' {listed.url}/page") == "served"
    assert other.requests == []


def test_connections_are_recorded_once_each(world, serve):
    listed, other = serve(), serve()
    world.configure(network=[listed.host])
    out = world.works(f"curl -s {listed.url}/page {other.url};" * 2, "--trace", "t.jsonl")
    assert "vetbox: Not in the agent's list of hosts" in out
    recorded = records(world.project / "t.jsonl", "connection")
    assert [(each["port"], each["allowed"]) for each in recorded] == [
        (listed.server_port, True),
        (other.server_port, False),
    ]


def test_a_listed_name_that_resolves_to_loopback_needs_its_address_listed(world, serve):
    server = serve()
    name = f"localhost:{server.server_port}"
    world.configure(network=[name])
    assert "list that address too" in world.works(f"curl -s http://{name}/page")
    world.configure(network=[name, server.host])
    assert world.works(f"curl -s http://{name}/page") == "served"


def test_the_flag_for_a_run_with_no_configuration(world, serve):
    server = serve()
    result = world.vetbox("run", "--network", server.host, "--", "curl", f"{server.url}/page")
    assert (result.code, result.out) == (0, "served")


@pytest.mark.parametrize("lists_loopback", [False, True])
def test_the_agent_s_own_servers_still_work(world, serve, lists_loopback):
    world.configure(network=[serve().host if lists_loopback else "listed.invalid"])
    script = """if 1:
        import http.server as h, threading, urllib.request as u
        server = h.HTTPServer(("127.0.0.1", 0), h.SimpleHTTPRequestHandler)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        for name in "localhost", "127.0.0.1":
            print(u.urlopen(f"http://{name}:{server.server_port}/app.py").read().decode())"""
    assert world.python(script) == "print('app')\n" * 2


PROXY = """if 1:
        import os, socket, urllib.parse, urllib.request as u
        proxy = urllib.parse.urlsplit(os.environ["https_proxy"])
        def send(data):
            client = socket.create_connection((proxy.hostname, proxy.port))
            client.sendall(data)
            return client
"""


def test_a_hundred_at_once_are_served_while_others_stall(world, serve):
    server = serve()
    world.configure(network=[server.host])
    world.write("outside/large", "x" * (16 << 20))
    script = f"""{PROXY}
        stalled = [send(data) for data in (b"", b"CONN", b"GET {server.url}/large HTTP/1.1\\r\\n\\r\\n")]
        crowd = [send(b"GET {server.url}/together HTTP/1.1\\r\\n\\r\\n") for _ in range(100)]
        print(sum(each.makefile("rb").read().endswith(b"served") for each in crowd))"""
    assert world.python(script) == "100\n"


def test_a_large_body_passes_whole_both_ways(world, serve):
    server = serve()
    world.configure(network=[server.host])
    for flag in ("", "--proxytunnel"):
        world.works(
            f"seq 1000000 > in; curl -sS {flag} -H Expect: --data-binary @in {server.url} | cmp in -"
        )


def test_odd_requests(world, serve):
    listed, other = serve(), serve()
    world.configure(network=[listed.host])
    get = f"GET {listed.url}/page HTTP/1.1\r\n"
    statuses = {
        f"{get}Host: {other.host}\r\nProxy-Authorization: x\r\n\r\n": 200,
        f"{get}\r\nGET {other.url}/page HTTP/1.1\r\n\r\n": 200,
        f"GET {listed.url}@{other.host}/ HTTP/1.1\r\n\r\n": 400,
        f"GET /page HTTP/1.1\r\nHost: {listed.host}\r\n\r\n": 400,
        "CONNECT 127.0.0.1 HTTP/1.1\r\n\r\n": 400,
        f"CONNECT {other.host} HTTP/1.1\r\nHost: {listed.host}\r\n\r\n": 403,
        f"CONNECT 127.0.0.1:{listed.server_port + 65536} HTTP/1.1\r\n\r\n": 400,
        "\0\r\n\r\n": 400,
        f"{get}X: a\rHost: {other.host}\r\n\r\n": 400,
        f"{get}X: a\0Host: {other.host}\r\n\r\n": 400,
        f"{get}Host : {other.host}\r\n\r\n": 400,
        f"{get} .{other.host}\r\n\r\n": 400,
    }
    script = f"""{PROXY}
        long = [{get!r} + "X: ".ljust(size - {len(get)} - 4, "x") + "\\r\\n\\r\\n" for size in (65536, 65537)]
        for request in {list(statuses)!r} + long:
            print(send(request.encode()).makefile("rb").readline().split()[1].decode())"""
    assert list(map(int, world.python(script).split())) == [*statuses.values(), 200, 431]
    headers = listed.requests[0][1]
    assert (headers["Host"], "Proxy-Authorization" in headers) == (listed.host, False)
    assert other.requests == []
