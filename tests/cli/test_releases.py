"""The two promises, held against what each release itself wrote. See tests/releases/README.md."""

import json
import os
import re
import subprocess

import pytest
from interface import native_names, output
from support import BUILD, ROOT, SANITIZER_FLAGS, vetbox, write
from traces import read_trace

RELEASES = sorted(path.parent for path in ROOT.glob("tests/releases/*/traces.json"))
TRACES = [
    pytest.param(release, row, id=f"{release.name}/{row['trace']}")
    for release in RELEASES
    for row in json.loads((release / "traces.json").read_text())
]
# Those bundled policies of each release that were past their first edition.
RELEASED_EDITIONS = {"0.2.0": {}}
for_each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)


def released_names(release, kind):
    lines = (release / "interface.txt").read_text().splitlines()
    return {line.removeprefix(f"{kind} ") for line in lines if line.startswith(f"{kind} ")}


@pytest.mark.parametrize(("release", "row"), TRACES)
def test_a_released_trace_replays_against_its_pins(release, row):
    result = vetbox("replay", row["trace"], *row["pins"], "--expect", row["hash"], cwd=release)
    assert (result.code, result.out.splitlines()[0]) == (
        0,
        f"replay OK: chain intact, verdict '{row['verdict']}' reproduced deterministically",
    )


@for_each_release
def test_the_traces_cover_every_released_policy_and_reader(release):
    records = [
        json.loads(line)
        for path in release.glob("traces/*.jsonl")
        for line in path.read_bytes().splitlines()
    ]
    assert {each["options"].get("input_format") for each in records if "options" in each} >= (
        released_names(release, "choice validate --input-format")
    )
    assert {each.get("name") for each in records if each.get("role") == "policy"} >= {
        f"builtin:{line.split()[0]}" for line in released_names(release, "policy")
    }


@for_each_release
def test_a_released_bundled_policy_stays_as_an_edition(release):
    """To change one, first copy it to policies/editions. CONTRIBUTING.md says how."""
    released = {
        (each["name"], each["sha256"])
        for path in release.glob("traces/*.jsonl")
        for each in read_trace(path)
        if each.get("name", "").startswith("builtin:") and "sha256" in each
    }
    assert released
    for name, digest in released:
        number = RELEASED_EDITIONS[release.name].get(name, 1)
        vetbox("validate", "absent.json", "--policy", f"{name}@{number}", "--trace", "t.jsonl")
        assert read_trace()[1]["sha256"] == digest, name


@for_each_release
def test_every_released_flag_symbol_and_rule_is_still_there(release):
    lines = (release / "interface.txt").read_text().splitlines()
    released = {line for line in lines if not line.startswith("python ")}
    assert released - native_names(BUILD, ROOT) == set()


@for_each_release
def test_released_configurations_still_load(release):
    for name, agent in [("two_agents.toml", "backend"), ("gated_run.toml", "planner")]:
        config = write("vetbox.toml", (release / "files" / name).read_bytes())
        assert vetbox("check", "--config", config, agent, "--write", f"{agent}/a").code == 0


@for_each_release
def test_a_program_built_for_the_release_runs_on_today_s_library(release, tmp_path):
    """It is linked against a stand-in with only the released names, as it would have been then."""
    symbols = released_names(release, "symbol")
    assert set(re.findall(r"\b(vetbox_\w+)\(", (release / "program.c").read_text())) == symbols
    write("released.c", "".join(f"void {name}(void) {{}}\n" for name in symbols))
    output(
        "cc", "-shared", "-fPIC", "-Wl,-soname,libvetbox.so.0", "released.c", "-o", "released.so"
    )
    output("cc", *SANITIZER_FLAGS, release / "program.c", "released.so", "-o", "program")
    done = subprocess.run(
        [tmp_path / "program", tmp_path / "t.jsonl"],
        cwd=release,
        env=os.environ | {"LD_LIBRARY_PATH": str(BUILD)},
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


@for_each_release
def test_a_release_s_symbol_versions_hold_exactly_its_symbols(release):
    listing = output("nm", "--dynamic", "--defined-only", BUILD / "libvetbox.so")
    versioned = re.findall(r" T (\w+)@@VETBOX_(\d+)\.(\d+)$", listing, re.MULTILINE)
    last = [int(part) for part in release.name.split(".")[:2]]
    released = {name for name, *version in versioned if [*map(int, version)] <= last}
    assert released == released_names(release, "symbol")
