"""Finding the damage to a document that a policy does not catch."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from . import _native
from ._gate import column_flags, source_of, sources_of
from ._paths import StrPath
from ._policy import Policy, as_policy


@dataclass(frozen=True)
class Survivor:
    """Damage that still passes."""

    path: str
    change: str
    kind: str
    warned: bool
    line: int
    column: int
    place: str | None = None
    file: str | None = None
    removed_line: int | None = None


@dataclass(frozen=True)
class ProbeResult:
    """What a probe found. It is true if nothing survived, and prints as the command's report."""

    tried: int
    caught: int
    free: int
    sampled: bool
    survivors: tuple[Survivor, ...]
    text: str = field(repr=False, compare=False)

    @property
    def ok(self) -> bool:
        return not self.survivors

    def __bool__(self) -> bool:
        return self.ok

    def __str__(self) -> str:
        return self.text


def probe(
    doc: Any,
    policy: Policy | StrPath,
    *,
    format: str | None = None,
    encoding: str | None = None,
    project: str | None = None,
    sheet: str | None = None,
    columns: Mapping[str, str] | None = None,
    baseline: Any = None,
    baseline_project: str | None = None,
    as_of: date | str | None = None,
    all: bool = False,
    refs: Mapping[str, Any] | None = None,
) -> ProbeResult:
    """Does what `vetbox probe` does. Raises EngineError unless the document passes.

    `doc` and `baseline` are each a JSON-like value, or the path of a file.
    """
    text, as_json = _native.probe(
        as_policy(policy)._prepare().compiled,
        source_of(doc, b"document.json"),
        source_of(baseline, b"baseline.json"),
        sources_of(refs),
        "all" if all else None,
        None,
        format,
        encoding,
        project,
        None if as_of is None else str(as_of),
        baseline_project,
        sheet,
        column_flags(columns),
    )
    found = json.loads(as_json)
    return ProbeResult(
        **{key: found[key] for key in ("tried", "caught", "free", "sampled")},
        survivors=tuple(Survivor(**each) for each in found["survivors"]),
        text=text.decode(),
    )
