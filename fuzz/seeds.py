"""The inputs that each target starts from: the project's own files, and the public ones if
VETBOX_SHARED names their folder."""

import html
import json
import os
import re
import tomllib
import zipfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parents[1]
FOLDERS = [ROOT / name for name in ("examples", "policies", "bench", "tests", "fuzz/seeds")]
if shared := os.environ.get("VETBOX_SHARED"):
    FOLDERS += [Path(shared, name) for name in ("samples", "suites")]

Seeds = Iterable[bytes]


def paths(*patterns: str) -> list[Path]:
    return sorted(path for folder in FOLDERS for each in patterns for path in folder.rglob(each))


def files(*patterns: str) -> Seeds:
    return (path.read_bytes() for path in paths(*patterns))


def entries(*patterns: str) -> Seeds:
    """The lines of files that hold one seed on each, with ⏎ for a line break."""
    for text in files(*patterns):
        for line in text.splitlines():
            if line and not line.startswith((b"##", b"=>")):
                yield line.replace("⏎".encode(), b"\n").replace("␍".encode(), b"\r")


def policies() -> Seeds:
    return (text for text in files("*.toml") if b"[policy]" in text)


def small_policies() -> Seeds:
    """Each rule alone as well, since a change to a long policy is nearly always refused."""
    for text in policies():
        yield text
        for rule in text.split(b"[[test]]")[0].split(b"[[rule]]")[1:]:
            yield b'[policy]\nname = "p"\n[[rule]]' + rule


def texts_under(node: Any, keys: set[str]) -> Iterator[bytes]:
    if isinstance(node, list):
        for item in node:
            yield from texts_under(item, keys)
    elif isinstance(node, dict):
        for key, member in node.items():
            if key in keys and isinstance(member, str):
                yield member.encode()
            yield from texts_under(member, keys)


def expressions() -> Seeds:
    manual = (ROOT / "docs/reference/expressions.md").read_bytes()
    yield from re.findall(rb"`([^`\n]+)`", manual.replace(rb"\|", b"|"))
    keys = {"expr", "where", "needs", "matching", "message"}
    for text in policies():
        yield from texts_under(tomllib.loads(text.decode()), keys)


def schemas() -> Seeds:
    yield from files("*.schema.json", "plan.zod*.json")
    for text in files("json-schema/tests/*.json", "json-schema/format/*.json"):
        for group in json.loads(text):
            for case in group["tests"][:3]:
                yield f"{json.dumps(group['schema'])}\0{json.dumps(case['data'])}".encode()


def workbooks() -> Seeds:
    yield from files("*.xlsx")
    for path in paths("*.xlsx"):
        with zipfile.ZipFile(path) as book:
            yield b"".join(b"\0%s\0%s" % (n.encode(), book.read(n)) for n in book.namelist())


def formulas() -> Seeds:
    """One formula of each shape that the workbooks have, and the project's own."""
    shapes = {}
    for text in workbooks():
        for found in re.findall(rb"<f\b[^>/]*>([^<]{1,200})</f>", text):
            shapes[tuple(re.findall(rb"[A-Z.]+\(", found))] = html.unescape(found.decode()).encode()
    yield from shapes.values()
    yield from entries("formulas.txt")


def cut(seeds: Seeds, marker: bytes, end: bytes) -> Seeds:
    """Long schedules lose their later tasks, so that they stay whole under the limit on length."""
    for text in seeds:
        yield text
        if len(parts := text.split(marker)) > 5:
            yield marker.join(parts[:5]) + end


def schedules_xer() -> Seeds:
    for text in files("*.xer"):
        tables = (b"%R".join(table.split(b"%R")[:6]) for table in text.split(b"%T"))
        yield from (text, b"%T".join(tables).removesuffix(b"%E\r\n") + b"%E\r\n")


P6_ENDING = b"</Project></APIBusinessObjects>"


def schedules_xml(is_p6: bool) -> Seeds:
    schedules = (text for text in files("*.xml", "*.pmxml") if b"<testsuite" not in text)
    return (text for text in schedules if (b"BusinessObjects" in text) == is_p6)


def changes() -> Seeds:
    test = {"id": "t", "before": "passed", "after": None}
    command = {"name": "tests", "status": 1, "status_before": 0, "problem": None, "tests": [test]}
    head = json.dumps({"base": "0", "verify": [command]}).encode()
    return (head + b"\n" + text for text in files("*.diff"))


def words_in(*patterns: str) -> list[bytes]:
    """The keys and keywords that some sources look for, which chance would seldom spell."""
    sources = (path.read_bytes() for each in patterns for path in ROOT.glob(f"src/{each}.c"))
    return sorted({word for text in sources for word in re.findall(rb'"([\w$%:./-]{2,40})"', text)})


SOURCES = {
    "expression": ["gate/expr/*", "gate/schedule/working_day*", "gate/schedule/calendar*"],
    "schema": ["gate/schema/*"],
    "shell": ["box/shell/*", "box/commands/*"],
    "xer": ["gate/schedule/xer*"],
    "p6xml": ["gate/schedule/p6xml*"],
    "mspdi": ["gate/schedule/mspdi*"],
    "diff": ["gate/code/diff*"],
    "change": ["gate/code/diff*", "gate/code/change*"],
    "junit": ["gate/code/junit*"],
    "csv": ["gate/sheet/*"],
    "xlsx": ["gate/sheet/*"],
    "formula": ["gate/formula/*"],
    "trace": ["gate/trace/*", "gate/replay/*"],
    "policy": ["gate/policy/*", "gate/checks/*", "gate/shape/*"],
    "draft": ["gate/drafts/*"],
}


def socks_requests() -> Seeds:
    """A greeting, and then a request for port 443 with each kind of address."""
    addresses = [b"\x01" + bytes(4), b"\x04" + bytes(16), b"\x03\x0bexample.org", b"\x03\x03::1"]
    return [b"\x05\x02\x00\x02" + b"\x05\x01\x00" + each + b"\x01\xbb" for each in addresses]


# A reader that is not listed starts from the files that have its extensions.
SEEDS: dict[str, Callable[[], Seeds]] = {
    "expression": expressions,
    "schema": schemas,
    "shell": lambda: entries("commands/*.txt"),
    "xer": schedules_xer,
    "p6xml": lambda: cut(schedules_xml(is_p6=True), b"<Activity>", P6_ENDING),
    "mspdi": lambda: cut(schedules_xml(is_p6=False), b"<Task>", b"</Tasks></Project>"),
    "junit": lambda: files("*.junit.xml"),
    "change": changes,
    "xlsx": workbooks,
    "formula": formulas,
    "proxy": lambda: entries("requests.txt"),
    "secret": lambda: entries("keyed_requests.txt"),
    "socks": socks_requests,
    "trace": lambda: files("*.jsonl"),
    "yaml": lambda: files("*.yaml", "*_bad.json"),
    "jsonl": lambda: files("plans.jsonl", "repeated_key.jsonl"),
    "policy": small_policies,
    "draft": lambda: files("*_draft_*.json"),
}


def seeds_of(target: str, extensions: list[str]) -> Seeds:
    return SEEDS[target]() if target in SEEDS else files(*(f"*.{each}" for each in extensions))
