"""Servers on loopback that stand in for a service with a key, and for a company's proxy."""

import base64
import http.client
import select
import socket
import ssl
import subprocess
import threading
import urllib.parse
from dataclasses import dataclass
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Authority:
    """A certificate that signs itself, as a company's does. Its file holds the private key too."""

    file: str

    @classmethod
    def make(cls, file, names="IP:127.0.0.1,DNS:*.corp.test"):
        line = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout -"
        more = ["-subj", f"/CN={file.stem}", "-addext", f"subjectAltName={names}"]
        file.write_bytes(
            subprocess.run(line.split() + more, capture_output=True, check=True).stdout
        )
        return cls(str(file))

    def secure(self, listener):
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(self.file)
        return context.wrap_socket(listener, server_side=True, do_handshake_on_connect=False)


class LoopbackServer(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, handler, authority=None):
        super().__init__(("127.0.0.1", 0), handler)
        self.host = f"127.0.0.1:{self.server_port}"
        self.url = f"{'https' if authority else 'http'}://{self.host}"
        if authority:
            self.socket = authority.secure(self.socket)

    def handle_error(self, *_):
        """A client that refuses the certificate, or hangs up, is what some tests are about."""

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01]).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class QuietHandler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def read_body(self):
        if self.headers["Transfer-Encoding"] != "chunked":
            return self.rfile.read(int(self.headers["Content-Length"] or 0))
        body = b""
        while size := int(self.rfile.readline(), 16):
            body += self.rfile.read(size + 2)[:-2]
        self.rfile.readline()
        return body

    def reply(self, body=b"served", status=200, **headers):
        self.send_response(status)
        for name, text in ({"Content_Length": len(body)} | headers).items():
            self.send_header(name.replace("_", "-"), str(text))
        self.end_headers()
        self.wfile.write(b"" if self.command == "HEAD" else body)

    def stream(self, pieces):
        self.wfile.write(b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n")
        for piece in pieces:
            self.wfile.write(b"%x\r\n%s\r\n" % (len(piece), piece))
        self.wfile.write(b"0\r\n\r\n")


@dataclass
class Request:
    method: str
    target: str
    headers: Message
    body: bytes


class Recorder(QuietHandler):
    def answer(self):
        # The base class has already tidied `path`, and tests want it as it was sent.
        target = self.requestline.split()[1]
        body = self.read_body() if self.server.reads_bodies else b""
        self.server.requests.append(Request(self.command, target, self.headers, body))
        self.server.answer(self)

    do_GET = do_HEAD = do_POST = do_PUT = do_DELETE = do_TRACE = answer


class Service(LoopbackServer):
    """Records each request. A test may replace `answer`, which gets the handler."""

    def __init__(self, authority=None):
        super().__init__(Recorder, authority)
        self.requests, self.reads_bodies = [], True
        self.answer = lambda handler: handler.reply()

    @property
    def lines(self):
        return [f"{each.method} {each.target}" for each in self.requests]


class Forwarder(QuietHandler):
    def admit(self, address):
        """Every name ends at this machine's loopback, so a test reaches only its own servers."""
        self.server.asked.append(f"{self.command} {self.path}")
        self.server.heard.append(str(self.headers))
        if self.headers["Proxy-Authorization"] != self.server.authorization:
            self.reply(b"", 407, Proxy_Authenticate="Basic")
        elif address.hostname.startswith("banned."):
            self.reply(f"Banned. You sent:\n{self.headers}".encode(), 403)
        else:
            return "127.0.0.1", self.server.ports.get(address.hostname, address.port)
        return None

    def do_CONNECT(self):
        if not (target := self.admit(urllib.parse.urlsplit(f"//{self.path}"))):
            return
        with socket.create_connection(target) as server:
            self.wfile.write(b"HTTP/1.1 200 Connection established\r\n\r\n")
            other = {server: self.connection, self.connection: server}
            while data := (ready := select.select([*other], [], [])[0][0]).recv(1 << 16):
                other[ready].sendall(data)
        self.close_connection = True

    def forward(self):
        address, body = (
            urllib.parse.urlsplit(self.path),
            self.read_body() if self.command == "POST" else b"",
        )
        if target := self.admit(address):
            server = http.client.HTTPConnection(*target)
            server.request(self.command, address.path, body, {"Host": address.netloc})
            answer = server.getresponse()
            self.reply(answer.read(), answer.status)
            server.close()

    do_GET = do_HEAD = do_POST = do_TRACE = forward


class CompanyProxy(LoopbackServer):
    """It wants a log-in, and like a real one, takes any number of requests on a connection."""

    PASSWORD = "p@ss/w0rd"

    def __init__(self):
        super().__init__(Forwarder)
        self.asked, self.heard, self.ports = [], [], {}
        self.login = base64.b64encode(f"ada:{self.PASSWORD}".encode()).decode()
        self.authorization = f"Basic {self.login}"
        self.address = f"http://ada:{urllib.parse.quote(self.PASSWORD, safe='')}@{self.host}"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def files_holding(text, *folders):
    every = [path for folder in folders for path in folder.rglob("*") if path.is_file()]
    return [path for path in every if text.encode() in path.read_bytes()]
