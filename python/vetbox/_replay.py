"""Recomputing a trace."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date

from . import _native, _plugins
from ._paths import StrPath, file_path, require_present
from ._policy import Policy


@dataclass(frozen=True)
class Erratum:
    """A correction to vetbox that explains how an older trace differs from today's results."""

    name: str
    revision: int
    message: str


@dataclass(frozen=True)
class Edition:
    """The edition of a bundled policy that a trace's policy is, or extends."""

    name: str
    number: int
    newest: int


@dataclass
class ReplayResult:
    """Whether a trace holds. Go by `ok`: the other fields also describe one that diverged."""

    chain_ok: bool
    match_ok: bool
    verdict: str | None = None
    problems: list[str] = field(default_factory=list)
    messages_verified: bool = False
    signer: str | None = None
    superseded: bool = False
    """Errata have changed the verdict, from `recorded_verdict` to `verdict`. It is not ok."""
    recorded_verdict: str | None = field(default=None, compare=False)
    errata: tuple[Erratum, ...] = ()
    editions: tuple[Edition, ...] = field(default=(), compare=False)

    @property
    def ok(self) -> bool:
        return self.chain_ok and self.match_ok and not self.problems

    def __bool__(self) -> bool:
        return self.ok


def replay(
    path: StrPath,
    *,
    policy: StrPath | None = None,
    document: StrPath | None = None,
    baseline: StrPath | None = None,
    as_of: date | str | None = None,
    expect: str | None = None,
    signers: StrPath | None = None,
    require_pass: bool = False,
    format: str | None = None,
    baseline_project: str | None = None,
    refs: Mapping[str, StrPath] | None = None,
    commit: str | None = None,
) -> ReplayResult:
    """Recomputes a trace. The keywords are the pins of `vetbox replay`.

    `format` is its --input-format, under the name that `run_file` gives it.
    """
    if isinstance(policy, Policy):
        raise TypeError("a pin names the policy's file, or builtin:NAME")
    require_present(path)

    def pin(file: StrPath | None) -> bytes | None:
        return None if file is None else file_path(file)

    files = pin(policy), pin(document), pin(baseline), pin(signers)
    day = None if as_of is None else str(as_of)
    registry = _plugins.registered().to_registry()
    words = day, expect, format, baseline_project, commit
    named = tuple(name.encode() + b"=" + file_path(file) for name, file in (refs or {}).items())
    found = json.loads(
        _native.replay(file_path(path), registry, *files, *words, require_pass, named)
    )
    judged = found.get("outputs", [found])
    return ReplayResult(
        chain_ok=found["chain_ok"],
        match_ok=found["match_ok"],
        verdict=found["verdict"] if "revision" in found else None,
        problems=found["problems"],
        messages_verified=found["ok"] and found["messages_verified"],
        signer=found["signer"] if found["ok"] else None,
        superseded=found.get("superseded", False),
        recorded_verdict=found.get("recorded_verdict"),
        errata=tuple(Erratum(**each) for each in found.get("errata", [])),
        editions=tuple(Edition(**each["edition"]) for each in judged if "edition" in each),
    )
