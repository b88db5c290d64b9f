"""The C library. Paths are bytes, and nothing here is public."""

from collections.abc import Callable
from typing import Literal, NewType, overload

__version__: str

Registry = NewType("Registry", object)
Compiled = NewType("Compiled", object)
Case = NewType("Case", object)
Zones = NewType("Zones", object)

File = tuple[bytes, bytes]
"""A path and the contents."""

Source = tuple[bytes | None, bytes | None]
"""The same. With no contents the file is read, and with no path there is none."""

Result = tuple[str, dict[str, int]]
"""A verdict and its counts."""

def make_registry(
    checks: tuple[tuple[str, Callable[..., object]], ...],
    auditors: tuple[tuple[str, str, Callable[..., object]], ...],
    plugins: tuple[tuple[str, str | None, bool], ...],
    /,
) -> Registry:
    """Takes (name, function), (name, domain, function) and (name, digest, is traced)."""

def load_policy(path: bytes, text: bytes = ..., /) -> tuple[list[File], bytes]:
    """Gives the policy's file and those that it names, and its description as JSON."""

def compile_policy(file: File, named: tuple[File, ...], registry: Registry, /) -> Compiled: ...
def spell_policy(json: bytes, /) -> bytes: ...
def to_json(
    value: object, convert: Callable[[object], object], quote: Callable[[str], str], /
) -> bytes: ...
def validate(
    policy: Compiled,
    document: Source,
    baseline: Source,
    refs: tuple[tuple[str, Source], ...],
    keep: Literal["nothing", "json"],
    positions: Literal["none"] | None,
    format: str | None,
    encoding: str | None,
    project: str | None,
    as_of: str | None,
    baseline_project: str | None,
    sheet: str | None,
    columns: tuple[str, ...],
    /,
) -> tuple[Case, Result]: ...
def probe(
    policy: Compiled,
    document: Source,
    baseline: Source,
    refs: tuple[tuple[str, Source], ...],
    damage: Literal["all"] | None,
    positions: None,
    format: str | None,
    encoding: str | None,
    project: str | None,
    as_of: str | None,
    baseline_project: str | None,
    sheet: str | None,
    columns: tuple[str, ...],
    /,
) -> tuple[bytes, bytes]:
    """Gives what `vetbox probe` prints, without and with `--json`."""

@overload
def review(
    policy: Compiled | None,
    earlier: Source,
    later: Source,
    format: str | None,
    encoding: str | None,
    project: str | None,
    baseline_project: str | None,
    /,
) -> tuple[bytes, bytes]:
    """The same for `vetbox compare`, or with no earlier update for `vetbox schedule`."""

@overload
def review(
    policy: Compiled | None,
    earlier: Source,
    later: Source,
    format: str | None,
    encoding: str | None,
    project: str | None,
    baseline_project: str | None,
    rendered_as: str,
    /,
) -> bytes:
    """A comparison in one format."""

def fill(contract: Compiled, draft: Source, /) -> bytes: ...
def brief(policy: Compiled, format: str, /) -> bytes: ...
def render(case: Case, format: str, /) -> bytes: ...
def decide(gate: str, rows: list[tuple[int, int, str | None]], passes: int, /) -> Result:
    """Each row is an outcome, a severity and a status. `passes` counts further findings."""

def write_trace(case: Case, path: bytes, is_folder: bool, /) -> str:
    """Gives the trace's hash."""

def replay(
    path: bytes,
    registry: Registry,
    policy: bytes | None,
    document: bytes | None,
    baseline: bytes | None,
    signers: bytes | None,
    as_of: str | None,
    expect: str | None,
    format: str | None,
    baseline_project: str | None,
    commit: str | None,
    require_pass: bool,
    refs: tuple[bytes, ...],
    /,
) -> bytes:
    """Gives what `vetbox replay --json` prints."""

def check_config(path: bytes, /) -> None: ...
def load_sandbox(settings: str, /) -> Zones: ...
def get_territory(zones: Zones, agent: str, /) -> str | None: ...
def check_access(
    zones: Zones, agent: str, subject: bytes, mode: str = ..., /
) -> tuple[bool, str, str]:
    """With no mode, the subject is a command."""

def run_command_line(
    words: tuple[bytes, ...], registry: Registry, out: int, err: int, /
) -> int: ...
def is_beyond_agents(zones: Zones, path: bytes, /) -> bool:
    """Whether no agent can change what this absolute path leads to."""

def load_ground_of_line(words: tuple[bytes, ...], /) -> Zones:
    """Where the agents of a command line could write."""
