"""Judging more documents than one machine can, on Dask."""

import os
import pickle
import shutil
import tempfile
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import Any

try:
    import dask.bag
    import fsspec
except ImportError as error:
    raise ImportError("vetbox.dask needs the extra: pip install '.[dask]'") from error

from . import _native, _plugins
from ._gate import _judge, run_file
from ._paths import StrPath
from ._policy import Policy, as_policy
from ._report import Problem, Report

__all__ = ["validate"]

SHOWN_FAULTS = 20
MOST_BYTES = 1 << 30


def validate(
    paths_or_bag: Iterable[StrPath] | dask.bag.Bag,
    policy: Policy | StrPath,
    trace_dir: StrPath | None = None,
) -> dask.bag.Bag:
    """Returns a bag with one dictionary for each document, in order. Nothing runs until asked.

    Paths and `trace_dir` are those that the workers see, or addresses that fsspec can open.
    """
    if isinstance(paths_or_bag, str | os.PathLike):
        raise TypeError("give a list of paths, or a bag of them")
    policy = as_policy(policy)
    # A fault of the policy is no document's, so it is raised here and not in every row.
    policy._prepare()
    job = pickle.dumps((policy, _plugins.manifest()))
    bag = paths_or_bag
    if not isinstance(bag, dask.bag.Bag):
        bag = dask.bag.from_sequence([os.fspath(path) for path in bag])
    rows: dask.bag.Bag = bag.map(
        _summarise, job=job, trace_dir=None if trace_dir is None else os.fspath(trace_dir)
    )
    return rows


@lru_cache(maxsize=16)
def _unpack(job: bytes) -> Policy:
    contents: tuple[Policy, str] = pickle.loads(job)
    _plugins.adopt(contents[1])
    return contents[0]


def _summarise(path: StrPath, job: bytes, trace_dir: str | None) -> dict[str, Any]:
    report = _read_and_judge(os.fspath(path), _unpack(job))
    is_clean = report.verdict == "pass" and not report.counts["warned"]
    faults = [] if is_clean else [each for each in report.findings if not each.ok]
    return {
        "document": os.fspath(path),
        "verdict": report.verdict,
        "counts": report.counts,
        "findings": [each.to_dict() for each in faults[:SHOWN_FAULTS]],
        "errors": [*map(str, report.errors[:SHOWN_FAULTS])],
        "trace": _keep_trace(report, trace_dir) if trace_dir and report._case else None,
    }


def _is_remote(path: str) -> bool:
    return "://" in path


def _read_and_judge(path: str, policy: Policy) -> Report:
    try:
        if not _is_remote(path):
            return run_file(path, policy)
        with fsspec.open(path) as file:
            contents = file.read(MOST_BYTES + 1)
    except (ConnectionError, TimeoutError, MemoryError):
        # These are no fault of the document, and Dask may try again.
        raise
    except Exception as error:
        problem = Problem(None, "$", f"cannot read the file: {error!r}")
        return Report(policy.name, policy.domain, policy.gate, [], [problem])
    return _judge(policy, (os.fsencode(path), contents), True, None, None, None)


def _keep_trace(report: Report, folder: str) -> str:
    """Writes the trace under its hash, so a task that runs twice writes the same file twice."""
    if _is_remote(folder):
        with tempfile.TemporaryDirectory() as scratch:
            local = Path(_keep_trace(report, scratch))
            target = f"{folder.rstrip('/')}/{local.name}"
            with local.open("rb") as source, fsspec.open(target, "wb") as copy:
                shutil.copyfileobj(source, copy)
        return target
    last_hash = _native.write_trace(report._require_case(), os.fsencode(folder), True)
    return os.path.join(folder, f"{last_hash}.jsonl")
