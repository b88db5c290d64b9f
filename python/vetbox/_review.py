"""Recomputing a schedule, and comparing two updates of one."""

import json
from dataclasses import dataclass, field
from typing import Any

from . import _native
from ._gate import source_of
from ._paths import StrPath
from ._policy import Policy, as_policy


@dataclass(frozen=True)
class TaskFigures:
    """A task as it was recomputed. `agrees` is None if it cannot be assessed."""

    early_start: str | None
    early_end: str | None
    late_start: str | None
    late_end: str | None
    total_float_days: float | None
    free_float_days: float | None
    critical: bool
    longest_path: bool
    agrees: bool | None


@dataclass(frozen=True)
class Difference:
    """A task whose stored figures are wrong, or cannot be assessed."""

    id: str
    name: str
    assessed: bool
    cause: str
    stored: dict[str, Any]
    computed: dict[str, Any]
    message: str


@dataclass(frozen=True)
class ScheduleResult:
    """A recomputed schedule. It is true if all stored figures agree, and prints as the report."""

    agrees: bool
    finish: str | None
    stored_finish: str | None
    longest_path: tuple[str, ...]
    differences: tuple[Difference, ...]
    tasks: dict[str, TaskFigures] = field(repr=False)
    text: str = field(repr=False, compare=False)

    def __bool__(self) -> bool:
        return self.agrees

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Change:
    """One change between two updates. `from_` is JSON's `from`, which Python keeps for itself."""

    kind: str
    id: Any
    name: Any
    predecessor: Any
    field: str | None
    from_: Any
    to: Any
    message: str


@dataclass(frozen=True)
class Slip:
    """The move of the finish, in calendar days. The parts are None if there is no split."""

    from_: str | None
    to: str | None
    days: int | None
    half_step: str | None
    progress_days: int | None
    revision_days: int | None
    message: str


@dataclass(frozen=True)
class Comparison:
    """What changed between two updates. It prints as the command's report."""

    finish: Slip
    changes: tuple[Change, ...]
    same_project: bool
    text: str = field(repr=False, compare=False)
    html: str | None = field(default=None, repr=False, compare=False)

    def __str__(self) -> str:
        return self.text


def _with_from(members: dict[str, Any]) -> dict[str, Any]:
    return {"from_" if key == "from" else key: member for key, member in members.items()}


def schedule(
    path: StrPath,
    *,
    format: str | None = None,
    encoding: str | None = None,
    project: str | None = None,
) -> ScheduleResult:
    """Does what `vetbox schedule` does. Raises EngineError if the file cannot be scheduled."""
    text, as_json = _native.review(
        None, (None, None), source_of(path, b"document.json"), format, encoding, project, None
    )
    found = json.loads(as_json)
    return ScheduleResult(
        **{key: found[key] for key in ("agrees", "finish", "stored_finish")},
        longest_path=tuple(found["longest_path"]),
        differences=tuple(Difference(**each) for each in found["differences"]),
        tasks={name: TaskFigures(**each) for name, each in found["tasks"].items()},
        text=text.decode(),
    )


def compare(
    old: Any,
    new: Any,
    *,
    format: str | None = None,
    encoding: str | None = None,
    project: str | None = None,
    baseline_project: str | None = None,
    policy: Policy | StrPath | None = None,
    html: bool = False,
) -> Comparison:
    """Does what `vetbox compare` does. Raises EngineError if the two cannot be compared.

    `old` and `new` are each a JSON-like value, or the path of a file. `policy` says how to read a
    sheet. With `html`, the result has the page of `--format html` too.
    """
    if old is None:
        raise TypeError("compare() needs the earlier update")
    given = (
        None if policy is None else as_policy(policy)._prepare().compiled,
        source_of(old, b"baseline.json"),
        source_of(new, b"document.json"),
        format,
        encoding,
        project,
        baseline_project,
    )
    text, as_json = _native.review(*given)
    found = json.loads(as_json)
    return Comparison(
        Slip(**_with_from(found["finish"])),
        tuple(Change(**_with_from(each)) for each in found["changes"]),
        found["same_project"],
        text.decode(),
        _native.review(*given, "html").decode() if html else None,
    )


def fill(draft: Any, policy: Policy | StrPath = "builtin:schedule_draft") -> dict[str, Any]:
    """Does what `vetbox schedule --fill` does, and returns the draft with its dates.

    `draft` is a JSON-like value, or the path of a file. Raises EngineError if the dates cannot be
    worked out. The result must still be judged.
    """
    contract = as_policy(policy)._prepare().compiled
    filled: dict[str, Any] = json.loads(_native.fill(contract, source_of(draft, b"draft.json")))
    return filled
