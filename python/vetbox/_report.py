"""What the gate says of one document."""

import json
import os
import warnings
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, field, fields, make_dataclass
from typing import Any, Self

from . import _native
from ._errors import TraceError
from ._paths import StrPath, file_path

MOST_PLAIN_LINES = 50

# Both are in the order in which the library numbers them.
SEVERITIES = ("fail", "warn", "info")
ERROR, NOT_OK, OK = range(3)


@dataclass(frozen=True)
class Measure:
    """The figure that a rule has held against its limits. Those of a `share` are percentages."""

    kind: str
    value: float
    part: float
    whole: float
    min: float | None = None
    max: float | None = None
    group: str | None = None


@dataclass(frozen=True)
class Offender:
    """An item that a finding sums up. A link has its task's `id`, and its own as `part`."""

    id: str | None
    name: str | None
    value: str | None
    part: str | None = None
    line: int | None = field(default=None, compare=False)
    column: int | None = field(default=None, compare=False)
    place: str | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Finding:
    """One rule's result on one node. Findings compare equal wherever in a file they stand."""

    rule_id: str
    severity: str
    ok: bool
    path: str
    message: str
    line: int | None = field(default=None, compare=False)
    column: int | None = field(default=None, compare=False)
    place: str | None = field(default=None, compare=False)
    status: str | None = None
    file: str | None = field(default=None, compare=False)
    removed_line: int | None = field(default=None, compare=False)
    measure: Measure | None = field(default=None, compare=False, repr=False)
    offenders: tuple[Offender, ...] = field(default=(), compare=False, repr=False)

    def to_dict(self) -> dict[str, Any]:
        summed_up = {
            "measure": self.measure and asdict(self.measure),
            "offenders": [*map(asdict, self.offenders)] or None,
        }
        return {key: each for key, each in (vars(self) | summed_up).items() if each is not None}

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        given = {name: data[name] for name in _FINDING_FIELDS if name in data}
        if given.get("measure"):
            given["measure"] = Measure(**given["measure"])
        if "offenders" in given:
            given["offenders"] = tuple(Offender(**each) for each in given["offenders"])
        return cls(**given)


_FINDING_FIELDS = [each.name for each in fields(Finding)]


@dataclass(frozen=True)
class Problem:
    """What could not be read or evaluated."""

    rule_id: str | None
    path: str
    message: str
    line: int | None = None
    column: int | None = None

    def __str__(self) -> str:
        where = f"rule {self.rule_id} at {self.path}: " if self.rule_id else ""
        return (f"line {self.line}: " if self.line else "") + where + self.message


class Report:
    """The result of judging one document. `verdict` is `pass`, `fail` or `error`.

    Test `passed`, since a report itself is always true.
    """

    def __init__(
        self,
        policy_name: str,
        domain: str,
        gate: str,
        findings: list[Finding],
        errors: Iterable[Problem] = (),
    ) -> None:
        self.policy_name, self.domain, self.gate = policy_name, domain, gate
        self._findings: list[Finding] | None = findings
        self._errors = list(errors)
        self._verdict = "error"
        self._counts: dict[str, int] = {}
        self._case: _native.Case | None = None
        self._feedback: tuple[str, dict[str, int], bytes] | None = None

    @classmethod
    def _from_case(
        cls, names: tuple[str, str, str], case: "_native.Case", verdict: str, counts: dict[str, int]
    ) -> Self:
        report = cls(*names, [])
        report._case, report._findings = case, None
        report._verdict, report._counts = verdict, counts
        return report

    @classmethod
    def _from_json(cls, report: Mapping[str, Any], feedback: str) -> Self:
        self = cls(report["policy"], report["domain"], report["gate"], [])
        self._take(report)
        self._feedback = report["verdict"], report["counts"], feedback.encode()
        return self

    def _take(self, report: Mapping[str, Any]) -> list[Finding]:
        self._counts = report["counts"]
        self._errors = [
            Problem(*(each[name.name] for name in fields(Problem))) for each in report["errors"]
        ]
        self._findings = [*map(Finding.from_dict, report["findings"])]
        return self._findings

    @property
    def findings(self) -> list[Finding]:
        """Every finding, passing ones too. They are built on first use."""
        if self._findings is not None:
            return self._findings
        assert self._case is not None
        return self._take(json.loads(_native.render(self._case, "json")))

    @findings.setter
    def findings(self, findings: list[Finding]) -> None:
        self._errors, self._findings = self.errors, findings

    @property
    def errors(self) -> list[Problem]:
        if self._findings is None and self._verdict == "error":
            _ = self.findings
        return self._errors

    def _result(self) -> tuple[str, dict[str, int]]:
        """The verdict and counts. Findings that a program holds, and may change, are recounted."""
        if self._findings is None:
            return self._verdict, dict(self._counts)
        known = [each for each in self._findings if each.severity in SEVERITIES]
        faults = [
            (NOT_OK, SEVERITIES.index(each.severity), "waived" if each.status == "waived" else None)
            for each in known
            if not each.ok
        ]
        errors = [(ERROR, 0, None)] * (len(self._errors) + len(self._findings) - len(known))
        others = len(self._findings) - len(faults)
        verdict, counts = _native.decide(str(self.gate), [*faults, *errors], others)
        if "waived" not in self._counts:
            del counts["waived"]
        return verdict, counts

    @property
    def counts(self) -> dict[str, int]:
        return self._result()[1]

    @property
    def verdict(self) -> str:
        return self._result()[0]

    @property
    def passed(self) -> bool:
        return self.verdict == "pass"

    def __bool__(self) -> bool:
        """Programs may rely on `if report:` meaning that there is one, so it stays true."""
        if not self.passed:
            message = f"a Report is always true, though this verdict is {self.verdict!r}"
            warnings.warn(f"{message}; test report.passed", stacklevel=2)
        return True

    @property
    def feedback(self) -> str:
        """What to fix, as text to send back to the model."""
        if self._feedback is None and self._case is not None:
            with suppress(ValueError):
                rendered = _native.render(self._case, "feedback")
                self._feedback = self._verdict, self._counts, rendered
        if self._feedback and self._feedback[:2] == self._result():
            return self._feedback[2].decode()
        # The program has changed the findings, or a plugin its mind.
        faults = [f"{f.rule_id} at {f.path}: {f.message}" for f in self.findings if not f.ok]
        lines = [*map(str, self.errors), *faults][:MOST_PLAIN_LINES]
        return "\n- ".join([f"The verdict is {self.verdict}.", *lines])

    def render(self, format: str) -> str:
        """The report in a format that `--format` takes, such as `csv` or `html`.

        The document is judged again, so changes to `findings` are not in it. Write CSV with
        `newline=""` and `encoding="utf-8"`, to keep its line ends and the mark that Excel needs.
        """
        return _native.render(self._require_case(), format).decode()

    def write_trace(self, path: StrPath) -> str:
        """Writes the trace of this judgement, and returns the hash that identifies it."""
        os.stat(os.path.dirname(path) or ".")
        last_hash = _native.write_trace(self._require_case(), file_path(path), False)
        if self.verdict != self._verdict:
            # An earlier trace must not stay there either, to stand for this report.
            os.unlink(path)
            raise TraceError("the report was changed, and judging it again gives another verdict")
        return last_hash

    def to_dict(self) -> dict[str, Any]:
        errors = {"errors": [*map(asdict, self.errors)]} if self.errors else {}
        return {
            "policy": self.policy_name,
            "domain": self.domain,
            "gate": self.gate,
            "verdict": self.verdict,
            "counts": self.counts,
            "findings": [each.to_dict() for each in self.findings],
        } | errors

    def _require_case(self) -> "_native.Case":
        if self._case is None:
            raise TraceError("this report does not hold its document; judge that again")
        return self._case

    def _key(self) -> tuple[object, ...]:
        problems = [(each.rule_id, each.path, each.message) for each in self.errors]
        return self.policy_name, self.domain, self.gate, self.findings, problems

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Report) and self._key() == other._key()

    def __getstate__(self) -> dict[str, Any]:
        """A copy has the results, and leaves the document behind."""
        _ = self.findings, self.feedback
        return vars(self) | {"_case": None}

    def __repr__(self) -> str:
        return f"<Report {self.policy_name!r}: {self.verdict} {self.counts}>"


# The report of vetbox 0.1.0 is a dataclass, so asdict() and replace() must work on this one.
_SHAPE = make_dataclass("Report", ["policy_name", "domain", "gate", "findings", "errors"])
setattr(Report, "__dataclass_fields__", vars(_SHAPE)["__dataclass_fields__"])  # noqa: B010
