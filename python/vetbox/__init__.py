"""Confine an agent, check what it produced against a policy, and keep a trace of both.

The C library decides everything, and this package gives its answers Python's types. Start with
_gate.py, which judges documents through the extension, and _sandbox.py, which runs commands
through the native process that _session.py steers.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from ._errors import BoxError, CheckError, ConfigError, EngineError, PolicyError, TraceError
from ._gate import run, run_file, run_text, write_trace
from ._native import __version__
from ._plugins import load_plugins, register_auditor, register_check
from ._policy import Policy, Rule, load_policy
from ._probe import ProbeResult, Survivor, probe
from ._replay import Edition, Erratum, ReplayResult, replay
from ._report import Finding, Measure, Offender, Problem, Report
from ._retry import output_validator
from ._review import (
    Change,
    Comparison,
    Difference,
    ScheduleResult,
    Slip,
    TaskFigures,
    compare,
    fill,
    schedule,
)

if TYPE_CHECKING:
    from ._box import Box
    from ._orchestrator import Agent, AgentResult, Orchestrator, OrchestratorResult
    from ._sandbox import Sandbox, SecurityResult
    from ._session import Denial, RunResult

# These bring asyncio and subprocess, which take longer to import than most documents do to judge.
_ON_DEMAND = {
    "_box": ("Box",),
    "_orchestrator": ("Agent", "AgentResult", "Orchestrator", "OrchestratorResult"),
    "_sandbox": ("Sandbox", "SecurityResult"),
    "_session": ("Denial", "RunResult"),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module, names in _ON_DEMAND.items():
            if name in names:
                return getattr(import_module(f".{module}", __name__), name)
        if name in ("checks", "cli", "dask"):
            return import_module(f".{name}", __name__)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


__all__ = [
    "Agent",
    "AgentResult",
    "Box",
    "BoxError",
    "Change",
    "CheckError",
    "Comparison",
    "ConfigError",
    "Denial",
    "Difference",
    "Edition",
    "EngineError",
    "Erratum",
    "Finding",
    "Measure",
    "Offender",
    "Orchestrator",
    "OrchestratorResult",
    "Policy",
    "PolicyError",
    "ProbeResult",
    "Problem",
    "ReplayResult",
    "Report",
    "Rule",
    "RunResult",
    "Sandbox",
    "ScheduleResult",
    "SecurityResult",
    "Slip",
    "Survivor",
    "TaskFigures",
    "TraceError",
    "__version__",
    "compare",
    "fill",
    "load_plugins",
    "load_policy",
    "output_validator",
    "probe",
    "register_auditor",
    "register_check",
    "replay",
    "run",
    "run_file",
    "run_text",
    "schedule",
    "write_trace",
]
