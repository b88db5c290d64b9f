"""The manual as a whole: its links and its index, the README, and the pages for contributors."""

import os
import re
import shutil
import subprocess

import pytest
from support import EXAMPLES, ROOT, vetbox, write
from test_guides import assert_shown, blocks_of, split_console

pytestmark = pytest.mark.repetitive

PAGES = sorted(
    [*ROOT.glob("*.md"), *(ROOT / "docs").rglob("*.md"), *ROOT.glob("tests/*/README.md")]
)


def prose_of(page):
    return re.sub(r"^(```+).*?^\1$", "", page.read_text(), flags=re.MULTILINE | re.DOTALL)


def links_of(page):
    for target in re.findall(r"\]\(([^):]+)\)", prose_of(page)):
        path, _, anchor = target.partition("#")
        yield (page.parent / path).resolve() if path else page.resolve(), anchor


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings}


def test_every_link_leads_somewhere():
    links = [(page.name, *link) for page in PAGES for link in links_of(page)]
    assert len(links) > 300
    assert [
        (name, path.name, anchor)
        for name, path, anchor in links
        if not path.exists() or (anchor and anchor not in anchors_of(path))
    ] == []


def test_every_page_that_the_code_names_is_there():
    sources = [path for top in ("src", "cli", "include") for path in (ROOT / top).rglob("*.[ch]")]
    named = {
        name
        for path in [*sources, *ROOT.glob("policies/*.toml")]
        for name in re.findall(r"docs/[\w/-]+\.md", path.read_text())
    }
    assert named
    assert [name for name in named if not (ROOT / name).exists()] == []


def test_the_index_lists_every_page():
    listed = {path for path, _ in links_of(ROOT / "docs/README.md")}
    assert [page for page in (ROOT / "docs").glob("*/*.md") if page.resolve() not in listed] == []


def test_the_readme_s_commands_print_what_it_shows(ordinary_world):
    world, folder = ordinary_world, ordinary_world.top / "clone"
    leftovers = shutil.ignore_patterns("planner", "approved", ".vetbox", "run.jsonl")
    shutil.copytree(EXAMPLES, folder / "examples", ignore=leftovers)
    for path in [folder, *folder.rglob("*")]:
        os.chown(path, world.project.stat().st_uid, world.project.stat().st_gid)
    world.environment["PATH"] += f":{world.top}"
    blocks = re.findall(r"```console\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)
    assert len(blocks) == 3
    for block in blocks:
        script, shown = split_console(block)
        assert_shown(world.call("bash", "-c", script, cwd=folder).out, shown)


def test_the_architecture_names_the_header_at_which_each_folder_starts():
    page = (ROOT / "docs/internals/architecture.md").read_text()
    starts = dict(re.findall(r"^\| `((?:src|cli)[\w/]*)` \| `(\w+\.h)` \|", page, re.MULTILINE))
    sources = [*(ROOT / "src").rglob("*.c"), *(ROOT / "cli").glob("*.c")]
    assert set(starts) == {str(path.parent.relative_to(ROOT)) for path in sources}
    for folder, header in starts.items():
        opening = (ROOT / folder / header).read_text().split("*/")[0]
        assert re.search(r"Start[\s*]+(at|with)", opening), folder


@pytest.mark.parametrize("number", range(3))
def test_the_code_for_extending_vetbox_compiles(number):
    blocks = [block for block in blocks_of("extending", "c") if block.startswith("#include")]
    os.makedirs("gate/readers")
    write("gate/readers/list_reader.h", '#include "gate/readers/readers.h"\n')
    flags = "-std=c11", "-D_GNU_SOURCE", "-Wall", "-Werror", "-fsyntax-only", f"-I{ROOT}/src", "-I."
    subprocess.run(["cc", *flags, write("example.c", blocks[number])], check=True)


def test_the_policy_for_extending_vetbox_passes_its_test():
    [policy] = blocks_of("extending", "toml")
    assert vetbox("test", "--strict", write("permits.toml", policy)).code == 0
