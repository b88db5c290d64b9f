"""A box that lasts from one command to the next."""

from asyncio import CancelledError
from collections.abc import Callable
from contextlib import ExitStack, nullcontext, suppress
from functools import partial
from pathlib import Path
from typing import Self

from ._errors import BoxError
from ._paths import StrPath
from ._session import Command, Denial, RunResult, Session, in_own_thread
from ._tools import make_tools


class Box:
    """What `Sandbox.open` gives. Servers and `/tmp` last until it is closed.

    Threads may share one, and their commands take turns.
    """

    def __init__(
        self, settings: str, agent_name: str, territory: Path, trace: StrPath | None
    ) -> None:
        self.territory = territory
        self.trace: Path | None = None
        """Where the trace of all its commands is, if one was asked for, once it is closed."""
        self._is_open = True
        self._wanted_trace = None if trace is None else Path(trace).resolve()
        with ExitStack() as stack:
            self._session = stack.enter_context(Session())
            self._session.open(settings, agent_name, trace, lasts=True)
            self._resources = stack.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        with suppress(BoxError) if kind else nullcontext():
            self.close()

    @property
    def denials(self) -> list[Denial]:
        """All that the box has refused so far."""
        return [*self._session.denials]

    def run(
        self,
        command: Command | None = None,
        *,
        input: str | bytes | None = None,
        timeout: float | None = None,
        cwd: StrPath | None = None,
    ) -> RunResult:
        """Does what `vetbox exec` does, with a shell line, a list of words or its own command."""
        try:
            return self._open_session().execute(command, input=input, timeout=timeout, cwd=cwd)
        except BoxError:
            self._open_session()  # If the box was closed meanwhile, that is the cause.
            raise

    async def arun(
        self,
        command: Command | None = None,
        *,
        input: str | bytes | None = None,
        timeout: float | None = None,
        cwd: StrPath | None = None,
    ) -> RunResult:
        """The same without blocking the event loop. Cancelling it ends the whole box."""
        try:
            work = partial(self.run, command, input=input, timeout=timeout, cwd=cwd)
            return await in_own_thread(work)
        except CancelledError:
            self._session.interrupt()
            raise

    def tools(self) -> list[Callable[..., str]]:
        """`run_command`, `read_file`, `write_file` and `list_files`, all acting in this box."""
        return make_tools(lambda: nullcontext(self._open_session()), self.territory, lasts=True)

    def close(self) -> None:
        """Ends every process in it, and with them any command that another thread waits for."""
        was_open, self._is_open = self._is_open, False
        with self._resources:
            if was_open and self._session.is_idle():
                self._session.finish()
        if self._wanted_trace and self._wanted_trace.exists():
            self.trace = self._wanted_trace

    def _open_session(self) -> Session:
        if not self._is_open:
            raise BoxError("the box is closed")
        return self._session
