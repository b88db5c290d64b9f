"""A company's proxy and certificates, SOCKS5, plain TCP, ranges and published ports."""

import socket
import urllib.request

import pytest
from gated import records
from services import Authority, CompanyProxy, Service, files_holding, free_port
from support import vetbox

THROUGH_COMPANY = {"proxy": "env"}


@pytest.fixture
def authority(world):
    made = Authority.make(world.outside / "company.pem")
    world.environment["SSL_CERT_FILE"] = made.file
    return made


@pytest.fixture
def company(world):
    with CompanyProxy() as proxy:
        world.environment["HTTPS_PROXY"] = proxy.address
        yield proxy


def test_it_carries_listed_hosts_and_no_other(world, company, authority):
    with Service() as plain, Service(authority) as secure:
        company.ports = {"plain.corp.test": plain.server_port, "safe.corp.test": secure.server_port}
        world.configure(THROUGH_COMPANY, network=[*company.ports])
        result = world.run(
            """curl -fsS -d body http://plain.corp.test/a https://safe.corp.test/b
            curl -fsS --socks5-hostname 127.0.0.1:63128 https://safe.corp.test/c
            curl -s http://other.corp.test/ https://other.corp.test/ http://safe.corp.test:81/
            env""",
            "--trace",
            "t.jsonl",
        )
    assert result.out.startswith("served" * 3), result.err
    assert company.asked == ["POST http://plain.corp.test/a", *["CONNECT safe.corp.test:443"] * 2]
    assert [each.body for each in plain.requests + secure.requests] == [b"body", b"body", b""]
    assert "Proxy-" not in str(secure.requests[0].headers)
    assert result.err.count("Not in the agent's list of hosts") == 3
    shown = result.out + result.err + world.run("true", "--dry-run").out
    for secret in company.login, "w0rd":
        assert secret not in shown
        assert files_holding(secret, world.project, world.home) == []
    assert "company's proxy resolves" in records(world.project / "t.jsonl", "plan")[0]["gaps"][-1]


def test_a_second_request_cannot_ride_on_the_first(world, company):
    """This proxy does not read the body of a GET, which in the third case is a request's first line."""
    script = r"""if 1:
        import socket
        second = b"GET http://other.corp.test/ HTTP/1.1\r\n\r\n"
        for first in b"", b"Upgrade: x\r\nConnection: upgrade\r\n", b"Content-Length: 38\r\n", b"":
            proxy = socket.create_connection(("127.0.0.1", 63128))
            proxy.sendall(b"GET http://plain.corp.test/ HTTP/1.1\r\n" + first + b"\r\n" + second)
            print(proxy.makefile("rb").read().count(b"served"))"""
    with Service() as plain:
        company.ports = {"plain.corp.test": plain.server_port}
        world.configure(THROUGH_COMPANY, network=[*company.ports])
        assert world.python(script) == "1\n" * 4
    assert company.asked == ["GET http://plain.corp.test/"] * 4


def test_its_log_in_is_never_shown_to_the_agent(world, company):
    world.configure(THROUGH_COMPANY, network=["*.corp.test"])
    out = world.works("curl -s http://banned.corp.test/; curl -s -X TRACE http://plain.corp.test/")
    assert f"Proxy-Authorization: Basic {'*' * len(company.login)}" in out
    assert company.asked == ["GET http://banned.corp.test/"]


@pytest.mark.parametrize("scheme", ["http", "https"])
@pytest.mark.parametrize(
    ("login", "complaint"), [("", "wants a log-in"), ("ada:wrong@", "did not accept the log-in")]
)
def test_a_missing_or_wrong_log_in_is_named(ordinary_world, scheme, login, complaint):
    with CompanyProxy() as company:
        ordinary_world.configure({"proxy": f"{login}{company.host}"}, network=["a.corp.test"])
        result = ordinary_world.run(f"curl -fs {scheme}://a.corp.test/")
    assert result.code != 0
    assert f"The company's proxy {complaint}" in result.err


def test_a_secret_goes_through_it_and_keeps_its_key_from_it(world, company, authority):
    with Service(authority) as service:
        company.ports = {"model.corp.test": service.server_port}
        environment = {
            "ANTHROPIC_API_KEY": "the-key",
            "ANTHROPIC_BASE_URL": "https://model.corp.test",
        }
        line = "curl -fsS $ANTHROPIC_BASE_URL/v1/models"
        flags = "--secret", "anthropic", "--proxy", "env"
        assert world.vetbox("run", *flags, "-c", line, env=environment).out == "served"
    assert company.asked == ["CONNECT model.corp.test:443"]
    assert "the-key" not in company.heard[0]
    assert service.requests[0].headers["x-api-key"] == "the-key"
    assert company.login not in str(service.requests[0].headers)


@pytest.mark.parametrize(
    ("bypassed", "is_direct"),
    [("a.test, ::ffff:0:0/96", True), ("*", True), ("a.test,[::ffff:127.0.0.1]:1", False)],
)
def test_no_proxy_and_the_loopback_go_directly(world, company, bypassed, is_direct):
    """The second address is the loopback too, in a spelling that gets no special treatment."""
    with Service() as service:
        name = f"[::ffff:127.0.0.1]:{service.server_port}"
        world.configure(THROUGH_COMPANY, network=[name, service.host])
        out = world.works(f"curl -s {service.url} http://{name}", env={"NO_PROXY": bypassed})
    assert out == "served" * 2
    assert company.asked == ([] if is_direct else [f"GET http://{name}/"])


def test_it_is_used_only_if_asked_for_and_doctor_says_so(world, company):
    assert "HTTPS_PROXY is set, but boxes dial their hosts directly" in world.vetbox("doctor").out
    world.configure(THROUGH_COMPANY, network=["a.corp.test"])
    assert "HTTPS_PROXY is set" not in world.vetbox("doctor").out
    for address, complaint in (
        ("", "none of HTTPS_PROXY"),
        ("socks5://a:hunter2@b", "only a proxy at"),
    ):
        result = world.run("true", env={"HTTPS_PROXY": address})
        assert (result.code, complaint in result.err, "hunter2" in result.err) == (125, True, False)


def test_the_caller_s_certificates_work_inside_and_its_private_key_stays_out(world, authority):
    with Service(authority) as service:
        world.configure(network=[service.host])
        fetch = f"import urllib.request as u; print(u.urlopen('{service.url}').read().decode())"
        line = f'curl -fsS {service.url}; python3 -c "{fetch}"; cat $SSL_CERT_FILE'
        out = world.works(line)
    assert out.startswith("servedserved\n-----BEGIN CERTIFICATE-----")
    assert out.count("BEGIN CERTIFICATE") > 1
    assert "PRIVATE" not in out


def test_socks5_reaches_listed_hosts_and_no_other(world):
    with Service() as listed, Service() as other:
        name = f"localhost:{listed.server_port}"
        world.configure(network=[listed.host, name])
        ask = "curl -sS --socks5{} 127.0.0.1:63128 {}"
        assert world.works(ask.format("", listed.url)) == "served"
        assert world.works(ask.format("-hostname", f"http://{name}")) == "served"
        refused = world.run(ask.format("", other.url))
    assert (refused.code, other.requests) == (97, [])
    assert f"denied connect 127.0.0.1 port {other.server_port}" in refused.err


def test_a_listed_port_takes_plain_tcp_on_which_the_server_speaks_first(world):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        world.configure(network=[f"127.0.0.1:{port}"])
        line = f"exec 3<>/dev/tcp/127.0.0.1/{port}; read -r word <&3; echo $word back >&3; cat <&3"
        with world.start(world.program, "run", "--trace", "t.jsonl", "backend", "-c", line) as run:
            listener.settimeout(60)
            with listener.accept()[0] as connection:
                connection.sendall(b"hello\n")
                assert connection.recv(100) == b"hello back\n"
            assert run.communicate() == (b"", b"")
    assert [each["port"] for each in records(world.project / "t.jsonl", "connection")] == [port]


def test_a_range_holds_addresses_and_vouches_for_listed_names(world):
    with Service() as service:
        port = service.server_port
        for network, address, is_reached in [
            ([f"127.0.0.0/30:{port}"], service.host, True),
            ([f"127.0.0.4/30:{port}"], service.host, False),
            (["127.0.0.0/30"], service.host, False),
            (["127.0.0.0/30", f"localhost:{port}"], f"localhost:{port}", True),
            ([f"127.0.0.0/30:{port}"], f"localhost:{port}", False),
        ]:
            world.configure(network=network)
            assert (world.run(f"curl -s http://{address}").out == "served") == is_reached, network


def test_a_published_port_is_on_the_host_s_loopback_while_the_box_lives(world):
    ports = free_port(), free_port()
    world.configure(ports=[f"{ports[0]}:3000"])
    script = """if 1:
        import http.server as h, sys, threading
        server = h.HTTPServer(("127.0.0.1", 3000), h.SimpleHTTPRequestHandler)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        print(flush=True)
        sys.stdin.read()"""
    words = world.program, "run", "backend", "--port", f"{ports[1]}:3000", "--", "python3", "-c"
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with world.start(*words, script) as run:
        run.stdout.readline()
        for port in ports:
            assert direct.open(f"http://127.0.0.1:{port}/app.py").read() == b"print('app')"
        socket.create_server(("127.0.0.2", ports[0])).close()
        second = world.run("echo started")
        run.communicate()
    assert (second.code, second.out) == (125, "")
    assert f"cannot listen on port {ports[0]} of the host's loopback" in second.err
    socket.create_server(("127.0.0.1", ports[0])).close()


@pytest.mark.parametrize(
    ("sandbox", "agent", "complaint"),
    [
        ({}, {"network": ["10.2.3.0/16"]}, "starts at 10.2.0.0"),
        ({}, {"network": ["10.2.0.0/33"]}, "is no host"),
        ({}, {"network": ["example.org/16"]}, "is no host"),
        ({}, {"ports": [0]}, "is no port to publish"),
        ({}, {"ports": ["0.0.0.0:80:80"]}, "always on the host's loopback"),
        ({}, {"ports": [3000, "3000:80"]}, "published twice"),
        ({}, {"ports": ["8080:63128"]}, "vetbox's own"),
        ({}, {"ports": [3000], "network": ["127.0.0.1:3000"]}, "lead to the host's own"),
        ({}, {"ports": [3000], "network": "host"}, "the host's already"),
        ({"proxy": "yes"}, {}, 'proxy is "env", or an address'),
        ({"proxy": "https://proxy:3128"}, {}, "only a proxy at an http://"),
    ],
)
def test_bad_settings(site, sandbox, agent, complaint):
    site.configure(sandbox, **agent)
    result = vetbox("check", "backend", "--read", ".", cwd=site.project)
    assert result.code == 2
    assert complaint in result.err
