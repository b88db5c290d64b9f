"""A key stays outside the box, and goes only with the requests that its secret allows."""

import gzip
import json
import re
import threading
import urllib.error
import urllib.request

import pytest
from gated import records
from services import Authority, Service, files_holding
from support import vetbox

KEY = "tracker-" + "5f3a9c0e71d24b68"
TRACKER = {
    "env": "TRACKER_TOKEN",
    "url_env": "TRACKER_URL",
    "header": "Authorization: Bearer {}",
    "allow": ["GET /v1/*", "HEAD /v1/*", "POST /v1/issues", "PUT /files/*/data"],
}

# It sends bytes as they are, which an HTTP client would tidy first.
RAW_CLIENT = """if 1:
    import json, os, socket, sys, urllib.parse
    address = urllib.parse.urlsplit(os.environ["TRACKER_URL"])
    for request in json.load(sys.stdin):
        with socket.create_connection((address.hostname, address.port)) as door:
            door.sendall(request.encode("latin-1"))
            door.shutdown(socket.SHUT_WR)
            print(json.dumps(door.makefile("rb").read().decode("latin-1")))"""


def give_secret(world, service, url=None, sandbox=None, **backend):
    world.environment["TRACKER_TOKEN"] = KEY
    tracker = TRACKER | {"url": url or service.url}
    world.configure(sandbox, services={"tracker": tracker}, secrets=["tracker"], **backend)


def send_raw(world, *requests):
    out = world.python(RAW_CLIENT, input=json.dumps(requests).encode())
    return [json.loads(line) for line in out.splitlines()]


def request(line, *headers, body=""):
    return "\r\n".join([f"{line} HTTP/1.1", "Host: inside", *headers, "", body])


def status_of(reply):
    return int(reply.split()[1])


@pytest.fixture
def world(ordinary_world):
    return ordinary_world


@pytest.fixture
def service(world):
    authority = Authority.make(world.outside / "company.pem")
    world.environment["SSL_CERT_FILE"] = authority.file
    with Service(authority) as server:
        give_secret(world, server)
        yield server


def test_the_service_gets_the_key_and_the_box_a_stand_in(make_world):
    world = make_world("/var/tmp")
    with Service() as service:
        give_secret(world, service)
        search = "env; cat /proc/*/environ /proc/*/cmdline; grep -rs tracker- /vetbox /etc /tmp .."
        call = 'curl -sS -H "Authorization: Bearer $TRACKER_TOKEN" $TRACKER_URL/v1/me'
        result = world.run(f"{search}; {call}", "--trace", "t.jsonl")
    assert result.out.endswith("served")
    assert "TRACKER_TOKEN=vetbox-keeps-this-key-outside" in result.out
    [heard] = service.requests
    assert heard.headers.get_all("Authorization") == [f"Bearer {KEY}"]
    assert heard.headers["Host"] == service.host
    shown = [result, world.run("true", "--dry-run"), world.vetbox("doctor"), world.vetbox("log")]
    assert [each for each in shown if KEY in each.out + each.err] == []
    assert files_holding(KEY, world.project, world.home) == []
    [connection] = records(world.project / "t.jsonl", "connection")
    assert (connection["port"], connection["allowed"]) == (service.server_port, True)
    [planned] = records(world.project / "t.jsonl", "plan")[0]["secrets"]
    assert (planned["name"], planned["allow"]) == ("tracker", TRACKER["allow"])
    page = world.vetbox("replay", "t.jsonl", "--format", "html")
    assert (page.code, "Could use a key for</dt><dd>127.0.0.1: GET /v1/*" in page.out) == (0, True)


FORBIDDEN = [
    "GET /admin",
    "GET /v1",
    "GET /V1/me",
    "GET /v1x/me",
    "DELETE /v1/issues",
    "TRACE /v1/me",
    "get /v1/me",
    "POST /v1/issues/7",
    "POST /v1/issues/",
    "POST /v1/issues%2f7",
    "PUT /files/a/b/data",
    "PUT /files/a%2Fb/data",
    "GET /v1/../admin",
    "GET /v1/./../admin",
    "GET /v1/..",
    "GET /v1/%2e%2e/admin",
    "GET /v1/.%2E/admin",
    "GET /v1/..%2fadmin",
    "GET /v1/a%2f..%2f..%2fadmin",
    "GET /v1/%252e%252e/admin",
    "GET /v1/..;/admin",
    "GET /v1/..%3b/admin",
    "GET /v1/..%20/admin",
    "GET /v1/.../admin",
    "GET /v1/..\\admin",
    "GET /v1/..%5cadmin",
    "GET /v1/%c0%ae%c0%ae/admin",
    "GET /v1/%ef%bc%8e%ef%bc%8e/admin",
    "GET /v1/..%ef%bc%8fadmin",
    "GET /v1/%u002e%u002e/admin",
    "GET /v1/\xef\xbc\x8e\xef\xbc\x8e/admin",
    "GET /v1/..%00/admin",
    "GET /v1/.\t./admin",
    "GET /v1/me%0d%0aX:%20y",
    "GET /v1//admin",
    "GET //v1/me",
    "GET /admin?/v1/me",
    "GET /admin#/v1/me",
    "GET /v1/me#/../../admin",
    "GET /v1/me?a#/../../admin",
    "GET v1/me",
    "GET @other.invalid/v1/me",
    "GET .other.invalid/v1/me",
    "GET http://other.invalid/v1/me",
    "CONNECT other.invalid:443",
    "GET /v1/me?_method=DELETE",
    "POST /v1/issues?a=b;%5Fmethod=DELETE",
    "GET /v1/me /../../admin",
]


def test_a_path_that_is_not_allowed_never_gets_the_key(world, service):
    replies = send_raw(world, *map(request, FORBIDDEN))
    assert service.requests == []
    statuses = dict(zip(FORBIDDEN, map(status_of, replies), strict=True))
    assert {line: status for line, status in statuses.items() if status not in (400, 403)} == {}


def test_ordinary_paths_arrive_as_they_were_sent(world, service):
    lines = [
        "GET /v1/",
        "GET /v1/issues/7/comments?page=2&q=a+b%26c;x=[1]",
        "GET /v1/projects/group%2Fname/file.tar.gz",
        "GET /v1/files/caf%C3%A9%20menu/.hidden",
        "GET /v1/items?key=PROJ-1",
        "PUT /files/a/data",
    ]
    assert [*map(status_of, send_raw(world, *map(request, lines)))] == [200] * len(lines)
    assert service.lines == lines


def test_a_refusal_is_told_to_the_agent_the_user_and_the_trace(world, service):
    line = "curl -s -X DELETE $TRACKER_URL/v1/issues; curl -s $TRACKER_URL/admin"
    result = world.run(line, "--trace", "t.jsonl")
    reasons = [
        f"The secret tracker does not allow {it}" for it in ("DELETE /v1/issues", "GET /admin")
    ]
    assert result.out.splitlines() == [f"vetbox: {each}" for each in reasons]
    assert [line.rpartition(": ")[2] for line in result.err.splitlines()] == reasons
    assert [each["reason"] for each in records(world.project / "t.jsonl", "connection")] == reasons


def test_the_agent_s_own_credentials_and_diversions_are_dropped(world, service):
    names = """Authorization authorization X-Api-Key x_api_key Api-Key X-Goog-Api-Key Cookie
        X-Auth-Token Private-Token Proxy-Authorization X-HTTP-Method-Override X-Original-URL
        X-Forwarded-Host"""
    headers = [*(f"{name}: THEIRS" for name in names.split()), "X-Request-Id: 7"]
    query = "api_key=THEIRS&page=2&access%5Ftoken=THEIRS&ApiKey=THEIRS"
    send_raw(world, request(f"GET /v1/me?{query}", *headers))
    [heard] = service.requests
    assert (heard.target, heard.headers["X-Request-Id"]) == ("/v1/me?page=2", "7")
    assert "THEIRS" not in str(heard.headers)


def test_each_request_of_a_connection_is_judged_and_none_hides_in_a_body(world, service):
    hidden = request("GET /admin")
    chunks = f"5;note\r\nhello\r\n{len(hidden):x}\r\n{hidden}\r\n0\r\nTrailer: x\r\n\r\n"
    in_turn = [
        request("POST /v1/issues", f"Content-Length: {len(hidden)}", body=hidden),
        request("POST /v1/issues", "Transfer-Encoding: chunked", body=chunks),
        hidden,
        request("GET /v1/after"),
    ]
    unclear = [
        ["Content-Length: 0", "Transfer-Encoding: chunked"],
        ["Content-Length: 0", "Content-Length: 9"],
        ["Content-Length: +0"],
        ["Transfer-Encoding: identity"],
        ["Transfer-Encoding : chunked"],
    ]
    others = [request("POST /v1/issues", *headers, body=hidden) for headers in unclear]
    first, *rest = send_raw(world, "".join(in_turn), *others)
    assert re.findall(r"HTTP/1.1 (\d+)", first) == ["200", "200", "403"]
    assert [*map(status_of, rest)] == [400] * len(unclear)
    assert [each.body.decode() for each in service.requests] == [hidden, f"hello{hidden}"]


@pytest.mark.parametrize("line", ["GET /v1/me", "POST /v1/issues"])
def test_a_body_that_the_service_leaves_unread_cannot_borrow_the_next_request_s_key(
    world, service, line
):
    service.reads_bodies = False
    start = "DELETE /admin HTTP/1.1\r\nIgnored: "
    send_raw(
        world, request(line, f"Content-Length: {len(start)}", body=start), request("GET /v1/next")
    )
    assert service.lines == [line, "GET /v1/next"]


def test_a_reply_cannot_be_fetched_in_parts(world, service):
    world.works("curl -fs -r 0-9 $TRACKER_URL/v1/me")
    assert "Range" not in service.requests[0].headers


@pytest.mark.repetitive
def test_a_request_ends_when_its_client_has_gone(world, service):
    ended = threading.Event()
    service.answer = lambda it: it.rfile.read(1) or ended.set()
    line = "curl -sm 1 $TRACKER_URL/v1/silent; cat"
    with world.start(world.program, "run", "backend", "-c", line):
        assert ended.wait(60)


def test_a_large_upload_and_a_head_request(world, service):
    upload = "head -c 5000000 /dev/zero | curl -fsS -T - $TRACKER_URL/files/a/data"
    out = world.works(f"{upload}; curl -fsSI $TRACKER_URL/v1/me")
    assert out.startswith("servedHTTP/1.1 200")
    assert "Content-Length: 6" in out
    assert service.requests[0].body == bytes(5000000)


def test_a_redirect_never_takes_the_key_elsewhere(world, service):
    with Service() as other:
        places = {
            "/v1/away": f"{other.url}/v1/me",
            "/v1/up": f"{service.url}/admin",
            "/v1/moved": f"{service.url}/v1/here",
        }
        service.answer = lambda it: (
            it.reply(b"", 307, Location=places[it.path]) if it.path in places else it.reply()
        )
        give_secret(world, service, network=[other.host])
        call = 'curl -s --location-trusted -H "Authorization: Bearer $TRACKER_TOKEN" $TRACKER_URL'
        out = world.works(";".join(f"{call}{path}" for path in places))
    assert out == "servedvetbox: The secret tracker does not allow GET /admin\nserved"
    assert service.lines == [f"GET {path}" for path in [*places, "/v1/here"]]
    assert KEY not in str(other.requests[0].headers)


@pytest.mark.parametrize("fault", ["unknown", "another host's", "trusted only by the agent"])
def test_a_bad_certificate_never_gets_the_key(world, fault):
    names = "DNS:other.test" if fault == "another host's" else "IP:127.0.0.1"
    folder = world.backend if "agent" in fault else world.outside
    authority = Authority.make(folder / "company.crt", names)
    if fault != "unknown":
        world.environment["SSL_CERT_FILE"] = authority.file
    with Service(authority) as service:
        give_secret(world, service)
        result = world.run("curl -s -w %{http_code} $TRACKER_URL/v1/me")
    assert (service.requests, result.out[-3:]) == ([], "502")
    assert "Its certificate is not trusted" in result.err


def test_a_key_that_the_service_repeats_is_masked(world, service):
    said = f"bad key {KEY}{KEY}, tracker".encode()
    answers = {
        "/v1/head": lambda it: it.reply(X_Echo=KEY, Set_Cookie="session=earned"),
        "/v1/bytes": lambda it: it.stream(bytes([byte]) for byte in said),
        "/v1/packed": lambda it: it.reply(gzip.compress(said), Content_Encoding="gzip"),
    }
    service.answer = lambda it: answers[it.path](it)
    out = world.works(";".join(f"curl -si --compressed $TRACKER_URL{path}" for path in answers))
    stars = "*" * len(KEY)
    assert out.count(f"bad key {stars}{stars}, tracker") == 2
    assert f"X-Echo: {stars}" in out
    assert "earned" not in out


def test_a_reply_is_passed_on_piece_by_piece(world, service):
    """The service sends its second piece only once the agent has shown that it has the first."""
    seen = threading.Event()

    def pieces():
        yield b"first\n"
        yield b"second\n" if seen.wait(30) else b"held back\n"

    service.answer = lambda it: (
        it.stream(pieces()) if "slow" in it.path else it.reply(seen.set() or b"")
    )
    line = "curl -sN $TRACKER_URL/v1/slow | { read -r; curl -s $TRACKER_URL/v1/seen; cat; }"
    assert world.works(line) == "second\n"


def test_a_reply_that_breaks_off_does_not_look_whole(world, service):
    def break_off(handler):
        handler.reply(b"half", Content_Length=8)
        handler.close_connection = True

    service.answer = break_off
    result = world.run("curl -s $TRACKER_URL/v1/me")
    assert (result.code, result.out) == (18, "half")


def test_paths_start_after_the_service_s_own(world, service):
    give_secret(world, service, f"{service.url}/api/")
    world.works("curl -fs $TRACKER_URL/v1/me")
    assert service.lines == ["GET /api/v1/me"]


BUILT_IN = {
    "anthropic": ("ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL", "", "/v1/messages", "x-api-key"),
    "openai": ("OPENAI_API_KEY", "OPENAI_BASE_URL", "/v1", "/responses", "Authorization"),
    "gemini": (
        "GEMINI_API_KEY",
        "GOOGLE_GEMINI_BASE_URL",
        "",
        "/v1beta/models/m:streamGenerateContent",
        "x-goog-api-key",
    ),
}


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_built_in_service_needs_no_configuration(world, service, name):
    variable, address, version, path, header = BUILT_IN[name]
    environment = {variable: KEY, address: service.url + version}
    line = f'curl -s -d {{}} "${address}{path}"; curl -s -d {{}} "${address}/files"'
    result = world.vetbox("run", "--secret", name, "-c", line, env=environment)
    assert result.out.startswith(f"servedvetbox: The secret {name} does not allow POST")
    assert service.lines == [f"POST {version}{path}"]
    assert service.requests[0].headers[header].endswith(KEY)


def test_gemini_takes_no_other_key_in_the_query(world, service):
    world.configure(services={"gemini": {"url": service.url}}, secrets=["gemini"])
    line = 'curl -fs "$GOOGLE_GEMINI_BASE_URL/v1beta/models?key=THEIRS&alt=sse"'
    world.works(line, env={"GEMINI_API_KEY": KEY, "GOOGLE_GEMINI_BASE_URL": "http://127.0.0.1:1"})
    assert service.lines == ["GET /v1beta/models?alt=sse"]


def test_on_the_host_s_network_only_the_box_knows_the_address(world, service):
    give_secret(world, service, network="host")
    line = "curl -fs $TRACKER_URL/v1/me >/dev/null && echo $TRACKER_URL && cat"
    with world.start(world.program, "run", "backend", "-c", line) as process:
        door, _, password = process.stdout.readline().decode().strip().rpartition("/")
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        for path in "/v1/me", f"/{'0' * len(password)}/v1/me":
            with pytest.raises(urllib.error.HTTPError, match="404"):
                direct.open(door + path)
        assert process.communicate()[1] == b""
    assert service.lines == ["GET /v1/me"]


def test_no_other_way_carries_the_key_in(world, service):
    in_command = world.run(f"echo {KEY}", "--trace", "t.jsonl")
    assert (in_command.code, in_command.out) == (126, "")
    assert "holds the key of TRACKER_TOKEN" in in_command.err
    give_secret(world, service, env=["AUTH"])
    in_variable = world.run("env", env={"AUTH": f"Bearer {KEY}"})
    assert (in_variable.code, in_variable.out) == (125, "")
    assert "AUTH would carry the key of TRACKER_TOKEN" in in_variable.err
    assert files_holding(KEY, world.project, world.home) == []


@pytest.mark.parametrize(
    ("key", "complaint"), [("", "is not set"), (f"{KEY}\r\nX: y", "holds a line break")]
)
def test_a_key_that_cannot_be_used_stops_the_run(world, service, key, complaint):
    result = world.run("echo started", env={"TRACKER_TOKEN": key})
    assert (result.code, result.out) == (125, "")
    assert f"secret tracker: TRACKER_TOKEN {complaint}" in result.err
    assert KEY not in result.err


@pytest.mark.parametrize(
    ("secret", "agent", "complaint"),
    [
        ({"url": "http://tracker.example"}, {}, "only for the loopback"),
        ({"url": "https://ada:hunter2@tracker.example"}, {}, "must hold no log-in"),
        ({"url": "tracker.example"}, {}, "must start with http"),
        ({"url": "https://tracker.example/?a"}, {}, "no space, ? or #"),
        ({"header": "Authorization: Bearer hunter2"}, {}, "with one {} for the key"),
        ({"env": "sk-hunter2"}, {}, "the name of a variable"),
        ({"url_env": "PATH"}, {}, "another meaning"),
        ({"allow": []}, {}, "needs allow"),
        ({"allow": ["/v1/*"]}, {}, "must start with * or one of GET"),
        ({"allow": ["GET /v1/**"]}, {}, "a final /* already"),
        ({"allow": ["GET /v1/x?y=*"]}, {}, "no host or query"),
        ({"key": "hunter2"}, {}, "has no key 'key'"),
        ({}, {"secrets": ["traker"]}, "did you mean 'tracker'"),
        ({}, {"secrets": ["tracker", "tracker"]}, "named twice"),
        ({}, {"env": ["TRACKER_TOKEN"]}, "take that out of env"),
    ],
)
def test_bad_settings_are_refused_and_not_repeated(site, secret, agent, complaint):
    tracker = TRACKER | {"url": "https://tracker.example"} | secret
    site.configure(services={"tracker": tracker}, **{"secrets": ["tracker"]} | agent)
    result = vetbox("check", "backend", "--read", ".", cwd=site.project)
    assert result.code == 2
    assert complaint in result.err
    assert "hunter2" not in result.err
