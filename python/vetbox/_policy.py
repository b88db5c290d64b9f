"""Policies: read once, shared by threads, and compiled for the plugins of the moment."""

import copy
import json
import os
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date, time
from decimal import Decimal
from typing import Any, NamedTuple, Self

from . import _native, _plugins
from ._errors import PolicyError
from ._paths import StrPath, file_path, require_present
from ._values import to_json

_NAMES = ("name", "domain", "version", "gate")


@dataclass(frozen=True)
class Rule:
    id: str
    description: str
    severity: str
    check: str
    params: dict[str, Any] = field(default_factory=dict)


class _Source(NamedTuple):
    file: "_native.File"
    named_files: "dict[str, _native.File]"
    tables: dict[str, Any]
    """The policy's tables, with what it inherits."""
    mutable_parts: object
    """The parameters as they were loaded, to tell whether a program has changed them."""


class _Ready(NamedTuple):
    compiled: "_native.Compiled"
    plugins: "_plugins.Registered"
    uses_plugins: bool
    has_waivers: bool


@dataclass(frozen=True)
class Policy:
    """A loaded policy. `raw` is its file as it was written. `rules` include inherited ones."""

    name: str
    domain: str
    version: str
    gate: str
    rules: tuple[Rule, ...]
    auditor_params: dict[str, Any]
    raw: dict[str, Any]

    @classmethod
    def from_dict(cls, raw: Mapping[str, Any]) -> Self:
        """Makes a policy of its tables. Files that they name start at the current folder."""
        return cls._build(b"policy.toml", raw)

    @classmethod
    def _build(cls, path: bytes, raw: Mapping[str, Any]) -> Self:
        """A trace holds a policy as a file, so the library spells these tables as one."""
        if not isinstance(raw, Mapping):
            raise PolicyError(f"a policy is a dictionary, not {type(raw).__name__}")
        return cls._load(path, _native.spell_policy(to_json(_for_spelling(raw))))

    @classmethod
    def _load(cls, *source: bytes) -> Self:
        (file, *others), description = _native.load_policy(*source)
        named_files = {os.fsdecode(each[0]): each for each in others}
        described = json.loads(description)
        tables = described["tables"]
        policy = cls(
            **{key: described[key] for key in _NAMES},
            rules=tuple(Rule(**each) for each in described["rules"]),
            auditor_params=copy.deepcopy(tables.get("auditor", {})),
            raw=tomllib.loads(file[1].decode("utf-8-sig")),
        )
        vars(policy)["_source"] = _Source(
            file, named_files, tables, copy.deepcopy(policy._mutable_parts())
        )
        return policy

    def brief(self) -> str:
        """What to tell a model before it writes: the shape, each rule in words, and an example."""
        return _native.brief(self._prepare().compiled, "text").decode()

    def json_schema(self, strict: bool = False) -> dict[str, Any]:
        """A JSON Schema that every passing document meets.

        With `strict`, it is one for the structured outputs of OpenAI and Anthropic. That raises
        PolicyError if the document is not an object.
        """
        text = _native.brief(self._prepare().compiled, "strict-schema" if strict else "schema")
        schema: dict[str, Any] = json.loads(text)
        return schema

    def _mutable_parts(self) -> object:
        return self.auditor_params, [rule.params for rule in self.rules]

    def _prepare(self) -> _Ready:
        source: _Source | None = vars(self).get("_source")
        if source is None or source.mutable_parts != self._mutable_parts():
            return self._as_its_fields_say()._prepare()
        ready: _Ready | None = vars(self).get("_ready")
        plugins = _plugins.registered()
        if ready is None or ready.plugins is not plugins:
            required = source.tables["policy"].get("requires", [])
            used = plugins.used_by({rule.check for rule in self.rules}, self.domain, required)
            named = tuple((os.fsencode(name), each[1]) for name, each in source.named_files.items())
            compiled = _native.compile_policy(source.file, named, plugins.to_registry(used))
            has_waivers = bool(source.tables.get("waiver"))
            ready = vars(self)["_ready"] = _Ready(compiled, plugins, bool(used), has_waivers)
        return ready

    def _as_its_fields_say(self) -> "Policy":
        """Loads the policy anew from its fields, which a program has built by hand or changed."""
        if "extends" in self.raw.get("policy", {}):
            raise PolicyError("a policy that extends another can be changed only through from_dict")
        written = {each.get("id"): each for each in self.raw.get("rule", [])}
        names = {key: getattr(self, key) for key in _NAMES}
        tables = {
            "policy": self.raw.get("policy", {}) | names,
            "auditor": self.auditor_params,
            "rule": [written.get(rule.id, {}) | vars(rule) for rule in self.rules],
        }
        source: _Source | None = vars(self).get("_source")
        path = source.file[0] if source else b"policy.toml"
        return self._build(path, self.raw | tables)

    def __getstate__(self) -> dict[str, Any]:
        return {key: each for key, each in vars(self).items() if key != "_ready"}


def load_policy(path: StrPath) -> Policy:
    """Reads a policy file with those that it names, or a bundled one: `builtin:NAME[@N]`."""
    if not file_path(path).startswith(b"builtin:"):
        require_present(path)
    return Policy._load(file_path(path))


def as_policy(policy: Policy | StrPath) -> Policy:
    return policy if isinstance(policy, Policy) else load_policy(policy)


def _for_spelling(value: object) -> object:
    """A copy with text for every key, and with dates marked, since JSON has none."""
    if isinstance(value, Mapping):
        members = {str(key): _for_spelling(each) for key, each in value.items()}
        if len(members) < len(value):
            raise PolicyError(f"two keys of a table are the same as text: {[*value]!r}")
        return members
    if isinstance(value, list | tuple):
        return [*map(_for_spelling, value)]
    if isinstance(value, date | time):
        return {"$date": str(value)}
    if isinstance(value, str | int | float | Decimal):
        return value
    raise PolicyError(f"a policy cannot hold {value!r}")
