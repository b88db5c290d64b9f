"""The recipes of docs/guides/gating-code.md, on the projects in tests/projects and with their real tools.

Each project has a third-party dependency, which is installed outside the box into the usual place,
and two tests. One fails, because total() subtracts. The other holds label() to a factor of 12.
"""

import os
import re
import shutil
import subprocess
import tomllib
from dataclasses import dataclass, replace
from pathlib import Path

import pytest
from changes import verified
from guide import block_with
from support import ROOT, VETBOX, toml_value

# The folder for gotestsum and cargo-nextest, which `make test-projects` names.
RUNNERS = os.environ.get("VETBOX_RUNNERS")
pytestmark = pytest.mark.skipif(not RUNNERS, reason="run by make test-projects")

RECIPES = tomllib.loads(block_with("gotestsum"))["verify"]
VERIFY = {each["name"]: each["command"] for each in RECIPES}

INSTALL_RUNNERS = """
command -v gotestsum || GOBIN="$VETBOX_RUNNERS/bin" go install gotest.tools/gotestsum@v1.13.0
command -v cargo-nextest ||
    micromamba create -qy -p "$VETBOX_RUNNERS/nextest" -c conda-forge cargo-nextest=0.9.132
"""
NPM_INSTALL = "npm install --no-audit --no-fund"
BRANCH = "vetbox/change"


@dataclass(frozen=True)
class Kind:
    folder: str
    source: str
    install: str
    verify: str
    activate: str = "true"


PYTEST = Kind(
    "pytest",
    "src/shop/__init__.py",
    "python3 -m venv .venv; .venv/bin/pip install -e .",
    VERIFY["pytest"],
)
CARGO = Kind("cargo", "src/lib.rs", "cargo fetch", VERIFY["cargo"])
GO = Kind("go", "shop.go", "GOCACHE=$PWD/.gocache go test -run NONE ./...", VERIFY["go"])
KINDS = {
    "pytest": PYTEST,
    "pytest-activated": replace(
        PYTEST, verify=PYTEST.verify.removeprefix(".venv/bin/"), activate=". .venv/bin/activate"
    ),
    "vitest": Kind("vitest", "shop.ts", NPM_INSTALL, VERIFY["vitest"]),
    "jest": Kind("jest", "shop.js", NPM_INSTALL, VERIFY["jest"]),
    "go": GO,
    "cargo": CARGO,
    "nextest": replace(CARGO, verify=VERIFY["nextest"]),
    "maven": Kind(
        "maven",
        "src/main/java/shop/Shop.java",
        "mvn -B test -Dmaven.test.failure.ignore; rm -r target",
        VERIFY["maven"],
    ),
}
each_kind = pytest.mark.parametrize("kind", KINDS.values(), ids=KINDS)


def outside_environment():
    path = f"{VETBOX.parent}:{RUNNERS}/bin:{RUNNERS}/nextest/bin:{os.environ['PATH']}"
    return os.environ | {"PATH": path}


@pytest.fixture(scope="module", autouse=True)
def runners():
    subprocess.run(["sh", "-ec", INSTALL_RUNNERS], env=outside_environment(), check=True)


class Project:
    """A repository that holds one project, in `folder`, as its user has it after installing."""

    def __init__(self, kind, scratch, folder=".", **variables):
        self.kind, self.top = kind, scratch / "repository"
        self.folder = self.top / folder
        self.environment = outside_environment() | variables
        self.environment["XDG_STATE_HOME"] = str(scratch / "state")
        shutil.copytree(ROOT / "tests/projects" / kind.folder, self.folder)
        self.host(kind.install)
        self.host(f"git init -qb main {self.top}; git add .")
        self.host("git config user.name Ada; git config user.email ada@example.org")
        self.host("git commit -qm Start")

    def call(self, *command):
        return subprocess.run(
            command, cwd=self.folder, env=self.environment, capture_output=True, text=True
        )

    def host(self, line):
        done = self.call("bash", "-ec", line)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def vetbox(self, *arguments):
        return self.call("bash", "-ec", f'{self.kind.activate}; vetbox "$@"', "-", *arguments)

    def change(self, line, *flags):
        verify = "--verify", self.kind.verify
        return self.vetbox("run", "--change", *verify, *flags, "--", "bash", "-ec", line)

    def replacing(self, old, new):
        return f"sed -i 's/{old}/{new}/' {self.kind.source}"

    @property
    def fix(self):
        return self.replacing("price - tax", "price + tax")

    def assert_only_the_fix_landed(self, result):
        assert result.returncode == 0, result.stdout + result.stderr
        source = (self.folder / self.kind.source).relative_to(self.top)
        assert self.host(f"git diff --numstat HEAD {BRANCH}") == f"1\t1\t{source}\n"
        trace = Path(re.findall(r"vetbox: trace (\S+)", result.stderr)[0]).name
        [trace] = self.top.glob(f"**/.vetbox/traces/{trace}")
        self.host(f"vetbox replay {trace} --commit {BRANCH} --policy builtin:code_change")
        [command] = verified(trace)
        states = sorted((each["before"], each["after"]) for each in command["tests"])
        reports = "VETBOX_JUNIT" in self.kind.verify
        assert states == ([("failed", "passed"), ("passed", "passed")] if reports else [])


@each_kind
def test_a_fix_that_breaks_another_test_is_refused_and_its_repair_lands(kind, tmp_path):
    project = Project(kind, tmp_path)
    agent = f"""
        if [ $VETBOX_ATTEMPT = 1 ]; then
            {project.fix}; {project.replacing(" 12", " 13")}
        else
            grep -qi label $VETBOX_FEEDBACK; {project.replacing(" 13", " 12")}
            export VETBOX_JUNIT=/tmp/report.xml; {kind.verify}
        fi"""
    result = project.change(agent, "--attempts", "2")
    assert "attempt 1 of 2: fail" in result.stderr
    project.assert_only_the_fix_landed(result)
    assert project.host("git status --short") == ""


@each_kind
def test_in_a_subfolder_what_the_user_has_built_never_passes_for_the_agent(kind, tmp_path):
    project = Project(kind, tmp_path, "services/shop")
    change = {"branch": BRANCH, "verify": [{"name": "tests", "command": kind.verify}]}
    agent = {"path": "services/shop", "change": change}
    (project.top / "vetbox.toml").write_text(f"agents.shop = {toml_value(agent)}")
    project.host(f"{kind.activate}; {project.fix}; VETBOX_JUNIT={tmp_path}/r.xml; {kind.verify}")
    # A build folder of this size is mounted, where a small one is copied.
    project.host("[ ! -d target ] || truncate -s 40M target/large; git checkout -q .")
    for line in ("echo Done. > NOTES.md", f"rm {kind.source}"):
        result = project.vetbox("run", "shop", "-c", line)
        assert (result.returncode, "FAIL CHG-001" in result.stderr) == (123, True), result.stderr
    project.assert_only_the_fix_landed(project.vetbox("run", "shop", "-c", project.fix))


@pytest.mark.parametrize(
    ("kind", "variable"), [(CARGO, "CARGO_HOME"), (GO, "GOMODCACHE"), (GO, "GOPATH")]
)
def test_dependencies_may_lie_where_a_variable_says(kind, variable, tmp_path):
    # Go would make its folders read-only, and pytest could not remove them.
    moved = {variable: str(tmp_path / "moved"), "GOFLAGS": "-modcacherw"}
    project = Project(kind, tmp_path, **moved)
    agent = f"{project.fix}; test -d ${variable}"
    project.assert_only_the_fix_landed(project.change(agent))


def test_java_home_chooses_the_jdk(tmp_path):
    system_jdk = Path(shutil.which("javac")).resolve().parents[1]
    subprocess.run(["cp", "-rL", system_jdk, tmp_path / "jdk"], capture_output=True)
    maven = replace(
        KINDS["maven"], verify=f"mvn -v | grep {tmp_path}/jdk || exit; {VERIFY['maven']}"
    )
    project = Project(maven, tmp_path, JAVA_HOME=str(tmp_path / "jdk"))
    project.assert_only_the_fix_landed(project.change(project.fix))


def test_hidden_tests_catch_code_that_passes_only_the_others(tmp_path):
    project = Project(PYTEST, tmp_path, "shop")
    (project.top / "vetbox.toml").write_text(block_with("reveal"))
    (project.top / "acceptance").mkdir()
    hidden = "from shop import total\n\n\ndef test_secret():\n    assert total(7, 1) == 8\n"
    (project.top / "acceptance/test_more.py").write_text(hidden)
    project.host("git add ..; git commit -qm Hide")
    agent = f"""
        cat ../acceptance/* $VETBOX_FEEDBACK; git log -p --all
        if [ $VETBOX_ATTEMPT = 1 ]; then {project.replacing("price - tax", "12")}
        else git checkout .; {project.fix}; fi"""
    result = project.vetbox("run", "coder", "-c", agent)
    assert (result.returncode, "attempt 2 of 3: pass" in result.stderr) == (0, True), result.stderr
    assert "1 of its tests failed" in result.stdout
    assert "test_secret" not in result.stdout


@pytest.fixture
def published(tmp_path):
    """A project with a key for signing and a remote, of which the job has a checkout."""
    project = Project(PYTEST, tmp_path, "shop")
    agent = {"path": "shop", "command": project.fix}
    agent["change"] = {"verify": [{"name": "tests", "command": PYTEST.verify}]}
    (project.top / "vetbox.toml").write_text(f"agents.coder = {toml_value(agent)}")
    project.host(f"""
        ssh-keygen -qt ed25519 -N '' -f {tmp_path}/key
        echo "gate@example.org $(cat {tmp_path}/key.pub)" > ../allowed_signers
        git add ..; git commit -qm Trust
        git clone -q --bare .. {tmp_path}/remote; git remote add origin {tmp_path}/remote
        git clone -q {tmp_path}/remote {tmp_path}/job""")
    return project


def run_job(project, script, branch):
    project.host(f"git push -qf origin {branch}")
    line = f"export TIP=$(git rev-parse {branch}); cd {project.top.parent}/job; {script}"
    return project.call("sh", "-c", line)


def test_ci_judges_the_diff_by_the_base_alone(published):
    script = block_with("change.diff")
    published.host(f"git switch -qc request; {published.fix}; git commit -qam Fix")
    assert run_job(published, script, "request").returncode == 0
    published.host("""
        sed -i '/def test_label/i @pytest.mark.skip' tests/test_shop.py
        echo '*.py binary' > .gitattributes; git add .; git commit -qm Skip""")
    result = run_job(published, script, "request")
    assert result.returncode == 1
    assert re.search(r"::error file=shop/tests/test_shop.py,line=8,.*CHG-110", result.stdout)
    sarif = script.replace("--format github", "--format sarif --output vetbox.sarif")
    assert run_job(published, sarif, "request").returncode == 1
    assert "shop/tests/test_shop.py" in (published.top.parent / "job/vetbox.sarif").read_text()


def test_ci_demands_a_signed_trace_of_each_commit(published, tmp_path):
    script, send = block_with("rev-list"), block_with("git push")
    published.host(send.replace("~/.ssh/gate", f"{tmp_path}/key"))
    result = run_job(published, script, "vetbox/coder")
    assert (result.returncode, "replay OK" in result.stdout) == (0, True), result.stderr

    published.host("""
        git switch -qc amended vetbox/coder; echo x > more; git add more; git commit -q --amend -m More
        for ref in vetbox-trace vetbox-signature; do git notes --ref $ref copy vetbox/coder; done
        git push -q origin 'refs/notes/vetbox-*'
        git switch -qc by-hand vetbox/coder; git commit -q --allow-empty -m More""")
    assert "DIVERGED" in run_job(published, script, "amended").stdout
    assert run_job(published, script, "by-hand").returncode == 1

    published.host(f"""
        git switch -q main; git branch -D vetbox/coder; git push -q origin :vetbox/coder
        ssh-keygen -qt ed25519 -N '' -f {tmp_path}/stranger""")
    published.host(send.replace("~/.ssh/gate", f"{tmp_path}/stranger"))
    result = run_job(published, script, "vetbox/coder")
    assert (result.returncode, "DIVERGED" in result.stdout) == (1, True), result.stderr
