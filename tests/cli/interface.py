"""Lists every name that a user's program or policy may rely on, one fact on each line.

A release's list is frozen in tests/releases, and today's list must contain all of it.
Run as `interface.py BUILD`, it prints the list of that build.
"""

import dataclasses
import importlib
import inspect
import re
import subprocess
import sys
import tomllib
from pathlib import Path


def output(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def flags(vetbox):
    commands = output(vetbox, "--help").split("commands:\n")[1].split("\n\n")[0]
    for command in re.findall(r"^  (\w+)", commands, re.MULTILINE):
        yield f"command {command}"
        options = output(vetbox, command, "--help").split("\noptions:\n")[1]
        for names, value in re.findall(r"^  ((?:-\w, )?-[\w-]+)( \S)?", options, re.MULTILINE):
            for name in names.split(", "):
                yield f"flag {command} {name}{' VALUE' if value else ''}"


def choices(vetbox):
    """An unknown choice is answered with the known ones."""
    validate = ["validate", "d", "--policy", "p"]
    for words in (
        [*validate, "--format"],
        [*validate, "--input-format"],
        ["replay", "t", "--format"],
    ):
        refusal = subprocess.run([vetbox, *words, "?" * 20], capture_output=True, text=True).stderr
        for choice in re.findall(r"\w+", refusal.splitlines()[0].rpartition(":")[2]):
            yield f"choice {words[0]} {words[-1]} {choice}"


def checks_and_auditors(vetbox):
    owner = None
    for line in output(vetbox, "domains").split("bundled policies:")[0].splitlines():
        if named := re.match(r"  (\w+): |domain (\w+):", line):
            owner = f"check {named[1]}" if named[1] else f"domain {named[2]}"
            yield owner
        elif parameter := re.match(r"      (\w+) ", line):
            yield f"{owner} takes {parameter[1]}"


def bundled_policies(source):
    for path in sorted((source / "policies").glob("*.toml")):
        tables = tomllib.loads(path.read_text())
        yield from (f"policy {path.stem} rule {rule['id']}" for rule in tables["rule"])
        yield from (f"policy {path.stem} var {key}" for key in tables.get("vars", {}))


def symbols(build):
    listing = output("nm", "--dynamic", "--defined-only", build / "libvetbox.so")
    return (f"symbol {name}" for name in re.findall(r" T (vetbox_\w+)", listing))


def parameters(name, function):
    every = inspect.signature(function).parameters.values()
    named = [each for each in every if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)]
    yield f"python {name} requires ({', '.join(p.name for p in named if p.default is p.empty)})"
    for place, each in enumerate(named):
        where = "by name" if each.kind is each.KEYWORD_ONLY else f"in place {place}"
        yield f"python {name} takes {each.name} {where}"


def python_member(name, member):
    yield f"python {name}"
    if inspect.isfunction(member) or inspect.ismethod(member):
        yield from parameters(name, member)
    elif inspect.isclass(member) and issubclass(member, Exception):
        yield from (f"python {name} is a {base.__name__}" for base in member.__mro__[1:])
    elif inspect.isclass(member):
        yield from parameters(name, member)
        if dataclasses.is_dataclass(member):
            yield from (f"python {name}.{each.name}" for each in dataclasses.fields(member))
        for key in dir(member):
            if not key.startswith("_"):
                yield from python_member(f"{name}.{key}", getattr(member, key))


def python_names():
    for name in ("vetbox", "vetbox.checks", "vetbox.cli", "vetbox.dask"):
        module = importlib.import_module(name)
        for key in module.__all__:
            yield from python_member(f"{name}.{key}", getattr(module, key))


def native_names(build, source):
    vetbox = build / "vetbox"
    return {
        *flags(vetbox),
        *choices(vetbox),
        *checks_and_auditors(vetbox),
        *bundled_policies(source),
        *symbols(build),
    }


if __name__ == "__main__":
    folder = Path(sys.argv[1]).resolve()
    sys.path.insert(0, str(folder / "python"))
    print(*sorted({*native_names(folder, folder.parent), *python_names()}), sep="\n")
