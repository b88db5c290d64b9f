"""The package's exceptions. The extension looks them up here by name."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ._report import Report


class PolicyError(ValueError):
    """A policy is malformed, or names a check that nobody has registered."""


class TraceError(ValueError):
    """A trace cannot be written, or a file cannot be replayed as one."""


class CheckError(ValueError):
    """For a plugin to raise when it cannot judge what it was given."""


class EngineError(RuntimeError):
    """A rule could not be evaluated. `report` holds the errors and all other findings."""

    def __init__(self, message: str, report: "Report | None" = None) -> None:
        super().__init__(message)
        self.report = report


class ConfigError(ValueError):
    """The settings of a sandbox, an agent or a command cannot hold together."""


class BoxError(RuntimeError):
    """The machine could not confine a command, or a run could not be recorded."""
