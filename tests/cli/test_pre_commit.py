"""Real pre-commit, in a scratch repository, with the configuration that the manual shows."""

import re
import shutil
import subprocess
import sys

from support import EXAMPLES, ROOT


def test_a_commit_goes_through_only_if_its_documents_pass(site):
    site.environment["PATH"] = f"{site.top}:{site.environment['PATH']}"
    hooks = site.folder("hooks")
    shutil.copy(ROOT / ".pre-commit-hooks.yaml", hooks)
    site.host("git init -q; git add .; git commit -qm Hooks; git tag v0.3.0", cwd=hooks)
    [config] = re.findall(
        r"```yaml\n(repos:.*?)```", (ROOT / "docs/guides/ci.md").read_text(), re.DOTALL
    )
    config = re.sub(r"repo: .*", f"repo: {hooks}", config)
    site.write("project/.pre-commit-config.yaml", config)
    site.host(f"git init -q; {sys.executable} -m pre_commit install")

    def commit(example):
        site.write("project/plans/site a.json", (EXAMPLES / example).read_text())
        site.write("project/other.json", "not for this policy")
        return site.call("sh", "-c", "git add . && git commit -qm Plan")

    refused = commit("schedule_bad.json")
    assert (refused.code, "(plans/site a.json:5:" in refused.err) == (1, True), refused.err
    assert commit("schedule_good.json").code == 0
    assert site.host("git log --format=%s") == "Plan\n"


def test_the_manifest_is_valid():
    check = [
        sys.executable,
        "-m",
        "pre_commit",
        "validate-manifest",
        ROOT / ".pre-commit-hooks.yaml",
    ]
    assert subprocess.run(check, env={"PRE_COMMIT_HOME": "cache"}).returncode == 0
