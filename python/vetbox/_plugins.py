"""Checks and auditors in Python. Whatever goes wrong in one is an error, never a pass."""

import json
import sys
import threading
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field, replace
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from . import _native
from ._errors import CheckError, ConfigError
from ._paths import absolute_path
from ._report import ERROR, NOT_OK, OK, SEVERITIES, Finding

Check = TypeVar("Check", bound=Callable[[Any, Any, Any], tuple[bool, str]])
Auditor = TypeVar("Auditor", bound=Callable[[Any, Any], Iterable[Finding]])

SCRIPT = "__main__"


class Entry(NamedTuple):
    name: str
    domain: str | None
    """None for a check."""
    function: Callable[..., Any]
    module: str


class Module(NamedTuple):
    name: str
    sha256: str | None


@dataclass(frozen=True, eq=False)
class Registered:
    """All the checks and auditors that are registered, with their modules.

    Registering makes a new one, so a policy can tell that it must be compiled again.
    """

    entries: tuple[Entry, ...] = ()
    modules: dict[str, Module] = field(default_factory=dict)

    def used_by(self, checks: Collection[str], domain: str, required: Collection[str]) -> set[str]:
        """The modules that a policy uses. A trace names only these, so replay needs no others."""
        return {key for key, module in self.modules.items() if module.name in required} | {
            entry.module
            for entry in self.entries
            if entry.domain == domain or (entry.domain is None and entry.name in checks)
        }

    def to_registry(self, named: Collection[str] | None = None) -> "_native.Registry":
        return _native.make_registry(
            tuple((e.name, partial(_ask_check, e)) for e in self.entries if e.domain is None),
            tuple((e.name, e.domain, partial(_ask_auditor, e)) for e in self.entries if e.domain),
            tuple((*each, named is None or key in named) for key, each in self.modules.items()),
        )


_registered = Registered()
_turn = threading.Lock()


def registered() -> Registered:
    return _registered


def _describe_module(key: str) -> Module:
    """A module's name and digest. A script gets the name by which `--plugins` could import it."""
    from hashlib import sha256

    written = getattr(sys.modules.get(key), "__file__", None)
    if not written or not Path(written).is_file():
        return Module(key, None)
    name = Path(written).stem if key == SCRIPT else key
    return Module(name, sha256(Path(written).read_bytes()).hexdigest())


def _register(module: str, *entries: Entry) -> None:
    global _registered
    with _turn:
        modules = _registered.modules
        if module not in modules:
            modules = modules | {module: _describe_module(module)}
        grown = replace(_registered, entries=_registered.entries + entries, modules=modules)
        grown.to_registry()
        _registered = grown


def _module_of(function: Callable[..., Any]) -> str:
    return getattr(getattr(function, "func", function), "__module__", None) or SCRIPT


def register_check(name: str) -> Callable[[Check], Check]:
    """Decorates `fn(node, params, doc) -> (ok, message)`. A name can be taken once."""
    if not isinstance(name, str):
        raise TypeError('write @register_check("name")')

    def register(function: Check) -> Check:
        _register(_module_of(function), Entry(name, None, function, _module_of(function)))
        return function

    return register


def register_auditor(domain: str) -> Callable[[Auditor], Auditor]:
    """Decorates `fn(doc, params) -> list[Finding]`, which sees every document of the domain."""
    if not isinstance(domain, str) or not domain:
        raise ValueError("register_auditor takes the name of a domain")

    def register(function: Auditor) -> Auditor:
        name = getattr(function, "__name__", "auditor")
        _register(_module_of(function), Entry(name, domain, function, _module_of(function)))
        return function

    return register


def load_plugins(modules: Iterable[str]) -> None:
    """Imports the modules, which register their checks and auditors as they load."""
    for name in [modules] if isinstance(modules, str) else modules:
        import_module(name)
        _register(name)


def manifest() -> str:
    """What a gated run or a worker must load to judge as this process does.

    The script's checks are left out, since a policy that names one then fails by itself.
    """
    entries = [e for e in _registered.entries if e.domain or e.module != SCRIPT]
    modules = {key: each.sha256 for key, each in _registered.modules.items() if key != SCRIPT}
    return json.dumps([modules, [[e.name, e.domain, e.module] for e in entries]])


def adopt(expected: str) -> None:
    """Loads the plugins of another process's manifest(), and raises unless they match it.

    A module may have changed since, or may register something else in this process.
    """
    modules, entries = json.loads(expected)
    load_plugins(modules)
    our_modules, our_entries = json.loads(manifest())
    if changed := [key for key in modules if modules[key] != our_modules[key]]:
        raise ConfigError(f"the plugin {changed[0]} has changed since the program imported it")
    if entries != our_entries:
        odd = [
            each for each in entries + our_entries if entries.count(each) != our_entries.count(each)
        ]
        raise ConfigError(
            f"another process cannot register {(odd or entries)[0][0]} as this one did; "
            "let a module do that when it is imported"
        )


def require_beyond_agents(zones: "_native.Zones", folders: Iterable[str] = ()) -> None:
    """Raises if an agent can write one of `folders`, or the file of a plugin.

    It could then pass its own work, and run code outside the box.
    """
    modules = [sys.modules.get(key) for key in _registered.modules if key != SCRIPT]
    for path in [*folders, *filter(None, (getattr(each, "__file__", None) for each in modules))]:
        if not _native.is_beyond_agents(zones, absolute_path(path)):
            raise ConfigError(
                f"plugins would be loaded from {path or '.'}, which an agent can write"
            )


def _explain(error: BaseException) -> str:
    """Words a plugin's exception in one line. It names no folder, so a trace replays anywhere."""
    from traceback import extract_tb

    if isinstance(error, CheckError):
        return str(error)
    frames = [
        f'File "{Path(frame.filename).name}", line {frame.lineno}, in {frame.name}'
        for frame in extract_tb(error.__traceback__)[1:]
    ]
    return f"{type(error).__name__}: {error}. Traceback: {'; '.join(frames[-20:])}"


def _encode(text: str) -> bytes:
    return text.encode(errors="backslashreplace")


def _ask_check(entry: Entry, node: Any, params: Any, doc: Any) -> tuple[int, bytes]:
    try:
        match entry.function(node, params, doc):
            case (bool(ok), str(message)):
                return OK if ok else NOT_OK, _encode(message)
            case _:
                raise CheckError(f"the check {entry.name} must return True or False, and a message")
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        return ERROR, _encode(_explain(error))


def _row(finding: object) -> tuple[int, int, bytes, bytes, bytes]:
    match finding:
        case Finding(str(rule_id), severity, bool(ok), str(path), str(message)):
            if severity not in SEVERITIES:
                raise CheckError(f"the severity must be fail, warn or info, not {severity!r}")
            texts = _encode(rule_id), _encode(path), _encode(message)
            return OK if ok else NOT_OK, SEVERITIES.index(severity), *texts
        case _:
            raise CheckError("an auditor must return a list of Finding, whose ok is True or False")


def _ask_auditor(entry: Entry, doc: Any, params: Any) -> list[tuple[int, int, bytes, bytes, bytes]]:
    try:
        findings = entry.function(doc, params)
        # Anything else would count as no findings if it happened to be empty.
        is_list = isinstance(findings, list | tuple) or hasattr(findings, "__next__")
        return [*map(_row, findings if is_list else [None])]
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        return [(ERROR, 0, _encode(entry.name), b"$", _encode(_explain(error)))]
