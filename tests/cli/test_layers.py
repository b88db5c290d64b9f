"""Two wings on one ground, joined only at the top. docs/internals/architecture.md draws them."""

import re

from support import ROOT

# Each is a list of rows from the bottom up. A folder includes only from rows below its own.
GROUND = [{"src/base"}, {"src/base/system"}, {"src/model"}, {"src/formats"}]
GATE = [
    {"src/gate/expr", "src/gate/formula"},
    {"src/gate/schedule", "src/gate/sheet", "src/gate/code"},
    {"src/gate/readers", "src/gate/engine"},
    {"src/gate/compare"},
    {"src/gate/schema", "src/gate/shape", "src/gate/drafts", "src/gate/edits"},
    {"src/gate/checks", "src/gate/auditors"},
    {"src/gate/policy"},
    {"src/gate/brief"},
    {"src/gate/trace", "src/gate/report"},
    {"src/gate/validate"},
    {"src/gate/probe", "src/gate/replay", "src/gate/review", "src/gate/starter"},
]
BOX = [
    {"src/box/shell", "src/box/zones"},
    {"src/box/commands", "src/box/proxy"},
    {"src/box/kernel"},
]
TOP = [
    {"src/run/change"},
    {"src/run"},
    {"include"},
    {"src/api", "src/hook", "src/mcp"},
    {"cli"},
    {"python/extension"},
]


def includes(*tops):
    """Gives the folder of each file with that of each header, found as the compiler would."""
    for path in [path for top in tops for path in (ROOT / top).rglob("*.[ch]")]:
        for name in re.findall(r'#include "(.+)"', path.read_text()):
            places = path.parent, ROOT / "src", ROOT / "cli", ROOT / "include"
            header = next((place / name).resolve() for place in places if (place / name).exists())
            yield path.relative_to(ROOT), header.relative_to(ROOT.resolve())


def test_includes_point_down_the_layers():
    row = {name: number for number, each in enumerate(GROUND + GATE + BOX + TOP) for name in each}
    for path, header in includes("src", "cli", "python"):
        own, other = str(path.parent), str(header.parent)
        assert other == own or row[other] < row[own], (path, header)


def test_neither_wing_includes_the_other():
    for wing, other in ("src/gate", "src/box"), ("src/box", "src/gate"):
        found = list(includes(wing))
        assert found
        assert [each for each in found if each[1].is_relative_to(other)] == []


def test_the_python_extension_uses_only_the_public_header():
    outside = {str(header) for _, header in includes("python") if header.parts[0] != "python"}
    assert outside == {"include/vetbox.h"}
