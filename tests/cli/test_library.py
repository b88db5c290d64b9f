"""The library as a C programmer meets it."""

import os
import re
import subprocess

import pytest
from support import BUILD, EXAMPLES, ROOT, vetbox


def output(*command, **options):
    return subprocess.run(command, capture_output=True, text=True, check=True, **options).stdout


@pytest.mark.parametrize(
    ("library", "table"), [("libvetbox.so", "--dynamic"), ("libvetbox.a", "--extern-only")]
)
def test_only_the_header_s_names_are_exported(library, table):
    declared = set(re.findall(r"\b(vetbox_\w+)\(", (ROOT / "include/vetbox.h").read_text()))
    listing = output("nm", table, "--defined-only", BUILD / library)
    exported = set(re.findall(r" [B-Z] ([a-zA-Z]\w+)(?:@@\S+)?$", listing, re.MULTILINE))
    assert exported == declared


def test_the_library_neither_prints_nor_exits():
    used = set(output("nm", "--undefined-only", BUILD / "libvetbox.a").split())
    assert "snprintf" in used or "__snprintf_chk" in used
    assert not used & {
        "stdout",
        "stderr",
        "printf",
        "puts",
        "exit",
        "abort",
        "getenv",
        "setlocale",
    }


def test_only_today_reads_the_date():
    listing = output("nm", "--print-file-name", "--undefined-only", BUILD / "libcore.a")
    assert re.findall(r"(\w+)\.c\.o: +U time$", listing, re.MULTILINE) == [
        "src_gate_validate_today"
    ]


def test_the_installed_command_loads_the_system_s_libraries(tmp_path):
    output("meson", "install", "-C", BUILD, "--no-rebuild", "--destdir", tmp_path)
    [command] = tmp_path.rglob("bin/vetbox")
    needed = re.findall(r"NEEDED.*\[lib([a-z0-9]+)", output("readelf", "--dynamic", command))
    assert {"nettle", "pcre2", "utf8proc", "expat", "z", "yaml", "seccomp"} <= set(needed)


@pytest.mark.parametrize("linking", [[], ["-static"]])
def test_the_example_builds_against_an_installed_copy(tmp_path, linking):
    if "-fsanitize" in (BUILD / "compile_commands.json").read_text():
        pytest.skip("a sanitized library needs a sanitized program")
    output("meson", "install", "-C", BUILD, "--no-rebuild", "--destdir", tmp_path)
    [description] = tmp_path.rglob("vetbox.pc")
    libraries, headers = description.parents[1], next(tmp_path.rglob("vetbox.h")).parent
    flags = output("pkg-config", "--libs", *["--static"] * len(linking), description).split()
    output(
        "cc", *linking, EXAMPLES / "gate.c", f"-I{headers}", f"-L{libraries}", *flags, "-o", "gate"
    )
    plugin = EXAMPLES / "plugin"
    output(
        "cc", *linking, plugin / "payments.c", f"-I{headers}", f"-L{libraries}", *flags, "-o", "pay"
    )
    paid = vetbox(
        plugin / "policy.toml",
        plugin / "payments.json",
        program="./pay",
        env=os.environ | {"LD_LIBRARY_PATH": str(libraries)},
    )
    assert (paid.code, re.findall(r"PAY-\d+", paid.out)) == (1, ["PAY-001", "PAY-900"])
    arguments = ["builtin:budget", EXAMPLES / "budget_bad.json", "t.jsonl"]
    result = vetbox(
        *arguments, program="./gate", env=os.environ | {"LD_LIBRARY_PATH": str(libraries)}
    )
    assert (result.code, result.out.splitlines()[0]) == (
        1,
        "line 11: BUD-002 '26-050': missing description; add it",
    )
    assert vetbox("replay", "t.jsonl", program=next(tmp_path.rglob("bin/vetbox"))).code == 0
