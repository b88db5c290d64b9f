"""The zones, and running commands inside them."""

import json
import os
import sysconfig
import tomllib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Self

from . import _native
from ._box import Box
from ._errors import ConfigError
from ._paths import StrPath
from ._session import Command, RunResult, Session, in_own_thread
from ._tools import make_tools

PACKAGE = Path(__file__).parent.resolve()


@dataclass(frozen=True)
class SecurityResult:
    """The answer to a check. It is true only if `allowed` is."""

    allowed: bool
    reason: str = ""
    zone: str | None = None

    def __bool__(self) -> bool:
        return self.allowed


def _packages(hides_veska: bool) -> list[str]:
    veska = find_spec("veska") if hides_veska else None
    return [str(PACKAGE), *((veska and veska.submodule_search_locations) or [])]


def _from_folder(folder: StrPath, path: StrPath) -> str:
    """Makes a path absolute. Links and `..` stay, since the library must see each link."""
    return os.path.join(os.getcwd(), folder, os.path.expanduser(path))


def _set_only(settings: Mapping[str, Any]) -> dict[str, Any]:
    given = {key: value for key, value in settings.items() if value is not None}
    copy: dict[str, Any] = json.loads(json.dumps(given, default=os.fspath))
    return copy


def is_gated(agent: Mapping[str, Any]) -> bool:
    """True if the agent has outputs or a change. An empty table is a change too."""
    return bool(agent.get("outputs")) or "change" in agent


class Sandbox:
    """Three zones and a territory for each agent. `settings` are the other keys of `[sandbox]`.

    `secrets` holds the tables `[secrets.NAME]`, by name. Nothing on disk needs to exist, or is
    made, until a command runs.
    """

    def __init__(
        self,
        project_root: StrPath,
        framework_root: StrPath | None = None,
        *,
        secrets: Mapping[str, Mapping[str, Any]] | None = None,
        **settings: Any,
    ) -> None:
        self._secrets = {name: _set_only(table) for name, table in (secrets or {}).items()}
        root = _from_folder("", project_root)
        self._shared = _set_only(
            {"project_root": root, "framework_root": framework_root} | settings
        )
        self._packages = _packages(hides_veska=framework_root is None)
        self._frozen = [os.path.join(sysconfig.get_path("scripts"), "vetbox")]
        self._settle({})

    @classmethod
    def from_config(cls, config: StrPath | Mapping[str, Any]) -> Self:
        """Takes the path of a `vetbox.toml`, or a dictionary as the orchestrator's `security`."""
        if isinstance(config, Mapping):
            return cls._from_security(**config)
        path = _from_folder("", config)
        # The library reads it first, since its errors have positions.
        _native.check_config(os.fsencode(path))
        tables = tomllib.loads(Path(path).read_text("utf-8-sig"))
        shared = tables.get("sandbox", {})
        sandbox = cls(
            _from_folder(os.path.dirname(path), shared.pop("project_root", ".")),
            secrets=tables.get("secrets"),
            **shared,
        )
        sandbox._frozen.append(path)
        sandbox._settle(tables.get("agents", {}))
        return sandbox

    @classmethod
    def _from_security(
        cls,
        project_root: StrPath | None = None,
        territories: Mapping[str, StrPath | Mapping[str, Any]] | None = None,
        enabled: bool = True,
        **shared: Any,
    ) -> Self:
        if enabled is not True:
            raise ConfigError("security cannot be switched off")
        if project_root is None:
            raise ConfigError("security needs a project_root")
        sandbox = cls(project_root, **shared)
        sandbox._settle(
            {
                name: _set_only(given if isinstance(given, Mapping) else {"path": given})
                for name, given in (territories or {}).items()
            }
        )
        return sandbox

    def _settle(self, agents: dict[str, dict[str, Any]]) -> None:
        tables = {"sandbox": self._shared, "secrets": self._secrets, "agents": agents}
        settings = json.dumps(
            {"tables": tables, "frozen": self._frozen, "packages": self._packages}
        )
        self._zones = _native.load_sandbox(settings)
        self._agents, self._settings = agents, settings

    def __getstate__(self) -> dict[str, Any]:
        return {key: each for key, each in vars(self).items() if key != "_zones"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update({"_secrets": {}} | state)
        self._settle(self._agents)

    @property
    def project_root(self) -> Path:
        return Path(self._shared["project_root"]).resolve()

    @property
    def framework_root(self) -> Path:
        written = self._shared.get("framework_root", PACKAGE)
        return Path(_from_folder(self.project_root, written)).resolve()

    def set_territory(
        self,
        agent_name: str,
        territory: StrPath,
        read_access: Sequence[StrPath] | None = None,
        **settings: Any,
    ) -> None:
        """Adds or replaces an agent. `settings` are the other keys of `[agents.NAME]`."""
        agent = _set_only({"path": territory, "read_access": read_access} | settings)
        self._settle(self._agents | {agent_name: agent})

    def get_territory(self, agent_name: str) -> Path | None:
        territory = _native.get_territory(self._zones, agent_name)
        return None if territory is None else Path(territory)

    def check_path_access(
        self, agent_name: str, path: StrPath, mode: str = "read"
    ) -> SecurityResult:
        """May the agent `read` or `write` this? A relative path starts at the current folder."""
        return SecurityResult(
            *_native.check_access(self._zones, agent_name, os.fsencode(path), str(mode))
        )

    def check_command(self, agent_name: str, command: str) -> SecurityResult:
        """May the agent run this shell line? The answer is advice: only `run` confines."""
        return SecurityResult(*_native.check_access(self._zones, agent_name, os.fsencode(command)))

    def run(
        self,
        agent_name: str,
        command: Command | None = None,
        *,
        input: str | bytes | None = None,
        timeout: float | None = None,
        cwd: StrPath | None = None,
        trace: StrPath | None = None,
    ) -> RunResult:
        """Does what `vetbox run` does, with a shell line, a list of words or its own command."""
        with self._session(agent_name) as session:
            return self._run(session, agent_name, command, input, timeout, cwd, trace)

    async def arun(
        self,
        agent_name: str,
        command: Command | None = None,
        *,
        input: str | bytes | None = None,
        timeout: float | None = None,
        cwd: StrPath | None = None,
        trace: StrPath | None = None,
    ) -> RunResult:
        """The same without blocking the event loop. Cancelling it ends the command."""
        with self._session(agent_name) as session:
            arguments = agent_name, command, input, timeout, cwd, trace
            return await in_own_thread(partial(self._run, session, *arguments))

    def open(self, agent_name: str, *, trace: StrPath | None = None) -> Box:
        """A box that lasts until it is closed, as at the end of a `with`. Nothing is gated."""
        self._require_no_change(agent_name, "a lasting box")
        return Box(self._settings, agent_name, self._require_territory(agent_name), trace)

    def tools(self, agent_name: str) -> list[Callable[..., str]]:
        """`run_command`, `read_file`, `write_file` and `list_files`, each in a new box."""
        self._require_no_change(agent_name, "these tools")

        @contextmanager
        def open_session() -> Iterator[Session]:
            with Session() as session:
                session.open(self._settings, agent_name)
                yield session

        return make_tools(open_session, self._require_territory(agent_name), lasts=False)

    def _require_no_change(self, agent_name: str, way_in: str) -> None:
        if "change" in self._agents.get(agent_name, {}):
            raise ConfigError(
                f"agent {agent_name} has a change, and {way_in} would write your own files; "
                "use run() or the Orchestrator"
            )

    def _require_territory(self, agent_name: str) -> Path:
        territory = self.get_territory(agent_name)
        if territory is None:
            raise ConfigError(f"the agent {agent_name!r} has no territory")
        return territory

    def _session(self, agent_name: str) -> Session:
        return Session(self._zones if is_gated(self._agents.get(agent_name, {})) else None)

    def _run(
        self,
        session: Session,
        agent_name: str,
        command: Command | None,
        input: str | bytes | None,
        timeout: float | None,
        cwd: StrPath | None,
        trace: StrPath | None,
    ) -> RunResult:
        session.open(self._settings, agent_name, trace)
        return session.execute(command, through_gate=True, input=input, timeout=timeout, cwd=cwd)
