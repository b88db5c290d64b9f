"""Judging a value, a file or a text."""

import os
from collections.abc import Mapping
from datetime import date
from typing import Any

from . import _native
from ._errors import EngineError, TraceError
from ._paths import StrPath, file_path
from ._policy import Policy, as_policy
from ._report import Report
from ._values import to_json

SHOWN_ERRORS = 5


def source_of(given: object, name: bytes) -> "_native.Source":
    """The extension's form of None, of a file's path, or of a JSON-like value called `name`."""
    if given is None:
        return None, None
    if isinstance(given, str | os.PathLike):
        return file_path(given), None
    return name, to_json(given)


def sources_of(refs: Mapping[str, Any] | None) -> tuple[tuple[str, "_native.Source"], ...]:
    """The same for each reference. One that is None counts as not given."""
    given = {name: each for name, each in (refs or {}).items() if each is not None}
    return tuple((name, source_of(each, f"{name}.json".encode())) for name, each in given.items())


def column_flags(columns: Mapping[str, str] | None) -> tuple[str, ...]:
    return tuple(f"{field}={heading}" for field, heading in (columns or {}).items())


def _judge(
    policy: Policy | StrPath,
    document: "_native.Source",
    has_positions: bool,
    baseline: object,
    baseline_project: str | None,
    as_of: date | str | None,
    *reading: str | None,
    refs: Mapping[str, Any] | None = None,
    columns: Mapping[str, str] | None = None,
) -> Report:
    format, encoding, project, sheet = reading or (None, None, None, None)
    policy = as_policy(policy)
    ready = policy._prepare()
    case, (verdict, counts) = _native.validate(
        ready.compiled,
        document,
        source_of(baseline, b"baseline.json"),
        sources_of(refs),
        # A plugin's findings are kept from the same calls that gave the verdict.
        "json" if ready.uses_plugins else "nothing",
        None if has_positions else "none",
        format,
        encoding,
        project,
        None if as_of is None else str(as_of),
        baseline_project,
        sheet,
        column_flags(columns),
    )
    if not ready.has_waivers:
        del counts["waived"]
    return Report._from_case((policy.name, policy.domain, policy.gate), case, verdict, counts)


def _judge_value(
    doc: Any,
    policy: Policy | StrPath,
    baseline: object,
    baseline_project: str | None,
    as_of: date | str | None,
    refs: Mapping[str, Any] | None,
) -> Report:
    document = b"document.json", to_json(doc)
    return _judge(policy, document, False, baseline, baseline_project, as_of, refs=refs)


def run(
    doc: Any,
    policy: Policy | StrPath,
    *,
    baseline: Any = None,
    baseline_project: str | None = None,
    as_of: date | str | None = None,
    refs: Mapping[str, Any] | None = None,
) -> Report:
    """Judges a JSON-like value. Raises EngineError if a rule could not be evaluated.

    It may be or hold pydantic models, dataclasses and enums. `baseline`, and each of `refs`, is
    such a value too, or the path of a file. `baseline_project` picks one project of that file.
    """
    report = _judge_value(doc, policy, baseline, baseline_project, as_of, refs)
    if report.verdict == "error":
        raise EngineError("\n".join(map(str, report.errors[:SHOWN_ERRORS])), report)
    return report


def run_file(
    path: StrPath,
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
    refs: Mapping[str, Any] | None = None,
) -> Report:
    """Judges a file as `vetbox validate` does. A bad one gives the verdict `error`.

    `sheet` and `columns` say where a table is. `columns` maps a field to its heading or its letter.
    """
    return _judge(
        policy,
        (file_path(path), None),
        True,
        baseline,
        baseline_project,
        as_of,
        format,
        encoding,
        project,
        sheet,
        refs=refs,
        columns=columns,
    )


def run_text(
    text: str | bytes | None,
    policy: Policy | StrPath,
    *,
    format: str = "reply",
    encoding: str | None = None,
    project: str | None = None,
    sheet: str | None = None,
    columns: Mapping[str, str] | None = None,
    baseline: Any = None,
    baseline_project: str | None = None,
    as_of: date | str | None = None,
    refs: Mapping[str, Any] | None = None,
) -> Report:
    """The same for what a file would hold. By default that is a model's reply, fences and all."""
    data = text.encode(errors="surrogatepass") if isinstance(text, str) else text
    return _judge(
        policy,
        (b"text", data or b""),
        True,
        baseline,
        baseline_project,
        as_of,
        format,
        encoding,
        project,
        sheet,
        refs=refs,
        columns=columns,
    )


def write_trace(
    path: StrPath,
    doc: Any,
    policy: Policy | StrPath,
    report: Report,
    *,
    baseline: Any = None,
    baseline_project: str | None = None,
    as_of: date | str | None = None,
    refs: Mapping[str, Any] | None = None,
) -> None:
    """Judges `doc` again and writes that trace. Raises TraceError if it does not give `report`."""
    fresh = _judge_value(doc, policy, baseline, baseline_project, as_of, refs)
    if fresh != report:
        raise TraceError("the report is not the one that this document and policy give")
    fresh.write_trace(path)
