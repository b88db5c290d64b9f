"""One run of one agent, kept by a process of the native command.

This side sends each step as a line of JSON, and gathers what the commands print. cli/session.h is
the other side.
"""

import asyncio
import json
import math
import os
import selectors
import socket
import subprocess
import sys
import tempfile
import threading
import warnings
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, Self, TypeVar

from . import _native, _plugins
from ._errors import BoxError, ConfigError
from ._paths import StrPath, absolute_path
from ._report import Report

Command = str | Sequence[StrPath]
Reply = dict[str, Any]
T = TypeVar("T")

NATIVE_COMMAND = Path(__file__).with_name("vetbox")
NOT_CONFINED = 125
KEPT_BYTES = 64 << 20
CHUNK_BYTES = 1 << 16


@dataclass(frozen=True)
class Denial:
    """Something that the box refused. For the access `connect`, `path` is `host:port`."""

    access: str
    path: str
    zone: str
    reason: str

    def __str__(self) -> str:
        return f"denied {self.access} {self.path}: {self.reason}"


@dataclass(frozen=True)
class RunResult:
    """How a command ended. `returncode` is what `vetbox run` would exit with."""

    returncode: int
    stdout: str = ""
    stderr: str = ""
    blocked: bool = False
    truncated: bool = False
    error: str | None = None
    denials: list[Denial] = field(default_factory=list)
    reports: list[Report] = field(default_factory=list)
    released: list[Path] = field(default_factory=list)
    trace: Path | None = None
    commit: str | None = None
    """The id of the commit that a change landed as."""
    gave_up: str | None = None
    """The reason that the agent wrote to `$VETBOX_GIVE_UP`."""

    def __bool__(self) -> bool:
        return self.returncode == 0


class Judgement(NamedTuple):
    """What the gate said of one attempt. `refusal` is None if that passed."""

    reports: list[Report]
    can_go_on: bool
    feedback: str
    refusal: str | None


class _Capture:
    """The start of what a pipe gives, and the last `at_end` of the `most` bytes from its end.

    The rest is dropped, so a flood cannot fill our memory.
    """

    def __init__(self, descriptor: int, most: int, at_end: int = 0) -> None:
        self.descriptor, self.at_start, self.at_end = descriptor, most - at_end, at_end
        self.start, self.end = bytearray(), bytearray()
        self.left_out = 0

    def read_some(self) -> bool:
        try:
            chunk = os.read(self.descriptor, CHUNK_BYTES)
        except BlockingIOError:
            return False
        room = self.at_start - len(self.start)
        self.start += chunk[:room]
        self.end += chunk[room:]
        excess = max(0, len(self.end) - self.at_end)
        del self.end[:excess]
        self.left_out += excess
        return bool(chunk)

    def text(self) -> str:
        while self.read_some():
            pass
        gap = f"\n[vetbox left out {self.left_out} bytes here]\n"
        between = gap.encode() if self.left_out and self.at_end else b""
        return (self.start + between + self.end).decode(errors="replace")


def _program(gated_in: "_native.Zones | None") -> list[str]:
    """The words that start the native process. A gate that needs plugins runs under Python."""
    if gated_in is None or not _plugins.registered().modules:
        return [str(NATIVE_COMMAND)]
    _plugins.require_beyond_agents(gated_in, [sys.prefix])
    folders = [
        str(each) for each in sys.path if _native.is_beyond_agents(gated_in, absolute_path(each))
    ]
    start = f"import sys; sys.path[:] = {folders!r}; from vetbox._command import serve_session"
    return [sys.executable, "-I", "-c", f"{start}; serve_session({_plugins.manifest()!r})"]


def _denial(record: dict[str, Any]) -> Denial:
    if record["type"] == "connection":
        return Denial("connect", f"{record['host']}:{record['port']}", "system", record["reason"])
    return Denial(record["access"], record["path"], record["zone"], record["reason"])


def _seconds(timeout: float | None) -> int | None:
    if timeout is not None and not 0 < timeout < math.inf:
        raise ConfigError(f"timeout must be a positive number of seconds, not {timeout!r}")
    return None if timeout is None else math.ceil(timeout)


class Session:
    """The native process of one run. `gated_in` is None if nothing is to be judged.

    Threads may share one. Their steps take turns, and `interrupt` may be called at any time.
    """

    def __init__(self, gated_in: "_native.Zones | None" = None) -> None:
        self._gated_in = gated_in
        self._turn = threading.Lock()
        self._is_interrupted = False
        self.denials: list[Denial] = []
        with ExitStack() as stack:
            # Commands get the input through a descriptor that cannot write, to a file with no name.
            with tempfile.NamedTemporaryFile() as named:
                self._input = stack.enter_context(open(named.name, "rb", buffering=0))
                self._input_writer = stack.enter_context(open(named.name, "wb"))
            self._channel, theirs = map(stack.enter_context, socket.socketpair())
            process = stack.enter_context(self._start(theirs.fileno()))
            theirs.close()
            self._resources = stack.pop_all()
        self._pipes = [each.fileno() for each in (process.stdout, process.stderr) if each]
        for pipe in self._pipes:
            os.set_blocking(pipe, False)

    def _start(self, channel: int) -> "subprocess.Popen[bytes]":
        # In a session of its own, the agent cannot open the caller's terminal.
        return subprocess.Popen(
            [*_program(self._gated_in), "--session", str(channel)],
            stdin=self._input,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            pass_fds=[channel],
            start_new_session=True,
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.interrupt()
        with self._turn:
            self._resources.close()

    def is_idle(self) -> bool:
        """True if it can take a step at once."""
        return not self._turn.locked() and not self._is_interrupted

    def interrupt(self) -> None:
        """Ends whatever runs in the box. The process writes the trace, and ends too."""
        self._is_interrupted = True
        with suppress(OSError):
            self._channel.shutdown(socket.SHUT_RDWR)

    def open(
        self, settings: str, agent: str, trace: StrPath | None = None, *, lasts: bool = False
    ) -> str:
        """Opens the run, and gives the brief on the agent's outputs, or "" if it has none.

        If it `lasts`, the commands share one box until the gate or the finish.
        """
        is_gated = self._gated_in is not None
        request: dict[str, object] = {"agent": agent, "gated": is_gated, "lasts": lasts}
        if trace is not None:
            request["trace"] = os.fspath(trace)
        self._ask(settings)
        reply = self._ask(json.dumps(request))[0]
        if "warning" in reply:
            warnings.warn(f"agent {agent}: {reply['warning']}", RuntimeWarning, stacklevel=2)
        for path in reply["left_behind"]:
            message = (
                f"{path!r} has changed since a run that was killed, "
                "and git or a coding agent may obey it outside the box"
            )
            warnings.warn(message, RuntimeWarning, stacklevel=2)
        return str(reply.get("brief", ""))

    def execute(
        self,
        command: Command | None,
        *,
        through_gate: bool = False,
        input: str | bytes | None = None,
        timeout: float | None = None,
        kept_bytes: int = KEPT_BYTES,
        kept_at_end: int = 0,
        **paths: StrPath | None,
    ) -> RunResult:
        """Runs one command, or with `through_gate` the whole gated run.

        `paths` are `cwd`, and the one that the command is to `read` or `write`.
        """
        request: dict[str, object] = {
            "do": "run" if through_gate else "execute",
            "seconds": _seconds(timeout),
        }
        if command is not None:
            request["command"] = (
                command if isinstance(command, str) else [os.fspath(w) for w in command]
            )
        request |= {key: os.fspath(path) for key, path in paths.items() if path is not None}
        data = input.encode() if isinstance(input, str) else input or b""
        return self._ask(json.dumps(request), data, kept_bytes, kept_at_end)[1]

    def gate(self) -> Judgement:
        """Judges the outputs and any change, which ends an attempt."""
        reply, result = self._ask('{"do": "gate"}')
        return Judgement(
            result.reports, bool(reply["can_go_on"]), reply["feedback"], reply.get("refusal")
        )

    def finish(self) -> RunResult:
        return self._ask('{"do": "finish"}')[1]

    def _ask(
        self, line: str, data: bytes = b"", kept_bytes: int = KEPT_BYTES, kept_at_end: int = 0
    ) -> tuple[Reply, RunResult]:
        with self._turn:
            self._set_input(data)
            out, err = (_Capture(pipe, kept_bytes, kept_at_end) for pipe in self._pipes)
            try:
                reply = self._exchange(line, out, err)
            except KeyboardInterrupt:
                # The reply that is still to come would be taken for that of the next step.
                self.interrupt()
                raise
            result = _result(reply, out, err)
            self.denials += result.denials
        if result.error and result.returncode == NOT_CONFINED:
            raise (ConfigError if reply["is_misuse"] else BoxError)(result.error)
        return reply, result

    def _set_input(self, data: bytes) -> None:
        self._input_writer.seek(0)
        self._input_writer.write(data)
        self._input_writer.truncate()
        self._input.seek(0)

    def _exchange(self, line: str, out: _Capture, err: _Capture) -> Reply:
        received = bytearray()
        with selectors.DefaultSelector() as waiting, suppress(ConnectionError):
            self._channel.sendall(line.encode() + b"\n")
            waiting.register(self._channel, selectors.EVENT_READ)
            for capture in (out, err):
                waiting.register(capture.descriptor, selectors.EVENT_READ, capture)
            while not received.endswith(b"\n"):
                for key, _ in waiting.select():
                    if key.data:
                        key.data.read_some()
                    elif chunk := self._channel.recv(CHUNK_BYTES):
                        received += chunk
                    else:
                        raise ConnectionResetError
            reply: Reply = json.loads(received)
            return reply
        raise BoxError(f"the run ended before it was finished: {err.text()[-2000:].strip()}")


def _result(reply: Reply, out: _Capture, err: _Capture) -> RunResult:
    for path in reply["new_files"]:
        message = f"an agent wrote {path!r}, and git or a coding agent may obey it outside the box"
        warnings.warn(message, RuntimeWarning, stacklevel=2)
    error = reply.get("error")
    if error and "gave_up" in reply:
        error = f"{error}: {reply['gave_up']}"
    note = f"vetbox: {reply['note']}\n" if "note" in reply else ""
    return RunResult(
        returncode=reply["status"],
        stdout=out.text(),
        stderr=err.text() + note + (f"error: {error}\n" if error else ""),
        blocked=bool(reply.get("blocked")),
        truncated=bool(out.left_out or err.left_out),
        error=error,
        denials=[*map(_denial, reply["denials"])],
        reports=[Report._from_json(**each) for each in reply.get("reports", [])],
        released=[*map(Path, reply.get("released", []))],
        trace=Path(reply["trace"]) if "trace" in reply else None,
        commit=reply.get("commit"),
        gave_up=reply.get("gave_up"),
    )


async def in_own_thread(work: Callable[[], T]) -> T:
    """Runs `work` on a new thread. asyncio's shared pool is small, and would make agents wait."""
    pool = ThreadPoolExecutor(1)
    try:
        return await asyncio.get_running_loop().run_in_executor(pool, work)
    finally:
        pool.shutdown(wait=False)
