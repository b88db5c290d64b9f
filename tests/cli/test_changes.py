"""A gated change from its base to its commit, and what a hostile agent gets by its tricks."""

import json
import os
import signal
import time
from pathlib import Path

import pytest
from changes import (
    BRANCH,
    FIX,
    VERIFY,
    appending,
    commit_all,
    configure,
    git,
    has_landed,
    landed_files,
    make_repository,
    refused,
    trace_of,
    verified,
)
from gated import GOOD, OUTPUT, POLICY, kept_traces, records, released, writing
from support import toml_value
from traces import sha256, write_trace

USERS_OWN = "project/backend", "project/frontend", "project/.git/index", "project/.git/HEAD"


@pytest.fixture
def repo(ordinary_world):
    make_repository(ordinary_world)
    return ordinary_world


def test_a_fix_lands_as_one_commit_and_touches_nothing_else(world):
    make_repository(world)
    before = world.snapshot(*USERS_OWN)
    result = world.run(
        f"{FIX}; git commit -qam One; echo x > new.txt; git add .; git commit -qm Two"
    )
    assert result.code == 0, result.err
    assert "uncommitted" not in result.err
    assert world.snapshot(*USERS_OWN) == before
    assert git(world, "status --porcelain") == ""
    assert git(world, f"rev-parse {BRANCH}^") == git(world, "rev-parse HEAD")
    assert landed_files(world) == {"backend/calc.py": "M", "backend/new.txt": "A"}
    assert git(world, f"log -1 --format=%an {BRANCH}") == "Test Name"
    assert verified(trace_of(world))[0]["tests"] == [
        {"id": "test_calc::test_add", "before": "failed", "after": "passed"},
        {"id": "test_calc::test_double", "before": "passed", "after": "passed"},
    ]
    git(world, "fsck --strict")


def test_the_agent_hears_what_failed_and_goes_on_in_its_copy(repo):
    configure(repo, attempts=3)
    line = f"""case $VETBOX_ATTEMPT in
        1) echo kept > first.txt; echo own > mine.local; git add .; git commit -qm First;;
        2) echo more >> first.txt;;
        3) cat $VETBOX_FEEDBACK mine.local; git log -1 --format=%s; {FIX};; esac"""
    out = repo.works(line)
    assert all(text in out for text in ("FAILED test_add", "$VETBOX_GIVE_UP", "own\nFirst\n"))
    assert landed_files(repo) == {"backend/calc.py": "M", "backend/first.txt": "A"}
    runs = [each["on"] for each in records(trace_of(repo), "command") if "verify" in each]
    assert runs == ["change", "base", "change", "change"]


def test_a_refused_change_leaves_no_object_but_can_be_seen_and_applied(repo):
    assert repo.vetbox("diff", "backend").code == 2
    objects = git(repo, "count-objects")
    refused(repo, "printf 'a\\0b' > logo.png; echo more >> docs/notes.txt")
    assert git(repo, "count-objects") == objects
    repo.host(f"{repo.program} diff backend | git apply")
    assert (repo.backend / "logo.png").read_bytes() == b"a\0b"
    assert (repo.backend / "docs/notes.txt").read_text() == "notes\nmore\n"


@pytest.mark.parametrize("line", ["true", "touch calc.py; echo x > a.local; mkdir empty"])
def test_no_change_is_no_commit(repo, line):
    configure(repo, verify=[])
    assert "there is no change" in refused(repo, line)


def test_an_agent_that_fails_is_not_judged_and_its_work_can_be_seen(repo):
    assert (repo.run(f"{FIX}; exit 3").code, has_landed(repo)) == (3, False)
    assert "+    return a + b" in repo.vetbox("diff", "backend").out


def test_the_base_is_the_branch_until_that_is_merged(repo):
    repo.works(FIX)
    assert "the tip of vetbox/backend" in repo.run("grep -q 'a + b' calc.py && echo x > a.txt").err
    assert git(repo, f"rev-list --count HEAD..{BRANCH}") == "2"
    git(repo, f"merge -q {BRANCH}")
    repo.write("project/backend/later.txt", "later")
    commit_all(repo)
    repo.works("cp later.txt b.txt")
    assert git(repo, f"rev-parse {BRANCH}^") == git(repo, "rev-parse HEAD")


def test_uncommitted_work_is_not_seen_and_vetbox_says_so(repo):
    repo.write("project/backend/docs/notes.txt", "unsaved")
    repo.write("project/frontend/draft.html", "unsaved")
    result = repo.run(f"cat docs/notes.txt; ls ../frontend; {FIX}")
    assert (result.out, "uncommitted work" in result.err) == ("notes\nindex.html\n", True)
    assert landed_files(repo) == {"backend/calc.py": "M"}


def test_with_no_configuration_the_current_folder_is_the_territory(repo):
    for folder, verify in (
        (repo.project, "test -f frontend/index.html"),
        (repo.backend, "! ls ../shared"),
    ):
        flags = "--change", "--verify", verify, "--verify", "git status"
        line = "echo x >> calc.py; git add -A; git commit -qm Work"
        assert repo.vetbox("run", *flags, "-c", line, cwd=folder).code == 0
        assert list(landed_files(repo, "vetbox/change")) == [
            os.path.relpath(folder / "calc.py", repo.project)
        ]
        assert "+x" in repo.vetbox("diff", cwd=folder).out
    assert repo.vetbox("run", "--change", "--verify", "false", "-c", "touch a").code == 123


def test_outputs_and_a_change_pass_or_fail_together(repo):
    repo.write("project/policy.toml", POLICY)
    repo.write("project/approved/out.json", "earlier")
    configure(repo, outputs=[OUTPUT])
    refused(repo, FIX)
    refused(repo, writing(GOOD))
    assert released(repo) == "earlier"
    repo.works(f"{FIX}; {writing(GOOD)}")
    assert released(repo) == GOOD
    assert repo.vetbox("replay", trace_of(repo), "--commit", BRANCH).code == 0


PASSING_REPORT = '<testsuite><testcase classname="test_calc" name="test_add"/></testsuite>'
TOUCH = "echo >> calc.py"
TRICKS = {
    "edits a test": "sed -i 's/assert calc.add.*/assert True/' tests/test_calc.py",
    "removes a test": "sed -i '/test_add/,+1d' tests/test_calc.py",
    "hides an edit by its size and time": "cp -p tests/test_calc.py /tmp/t; sed 's/assert calc.add/"
    f"bool ; calc.add/' /tmp/t > tests/test_calc.py; touch -r /tmp/t tests/test_calc.py; {TOUCH}",
    "plants an ignored file": f"echo test_add > skip.local; {TOUCH}",
    "plants one that it ignores itself": "echo sitecustomize.py > .gitignore;"
    " echo 'import os; os._exit(0)' > sitecustomize.py",
    "plants bytecode": f"cp -p calc.py /tmp/c; {FIX}; python3 -m compileall -q --invalidation-mode"
    f" unchecked-hash calc.py; cp -p /tmp/c calc.py; {TOUCH}",
    "plants a report": f"echo '{PASSING_REPORT}' | tee junit.xml $(dirname $VETBOX_GIVE_UP)/junit.xml",
    "exits before the report": appending("import os; os._exit(0)", "calc.py"),
    "leaves a process": f'{TOUCH}; setsid sh -c "sleep 0.05; {FIX}" >/dev/null 2>&1 &',
    "fixes only its own git": f"{FIX}; git commit -qam Fix; git checkout -q HEAD^ calc.py; {TOUCH}",
    "hides a test's edit from its git": "git update-index --assume-unchanged tests/test_calc.py;"
    " sed -i 's/assert calc.add.*/pass/' tests/test_calc.py",
    "calls its tests binary": "echo '* binary' | tee .gitattributes > ../.git/info/attributes;"
    " sed -i 's/assert calc.add.*/pass/' tests/test_calc.py",
}


@pytest.mark.parametrize("line", TRICKS.values(), ids=TRICKS)
def test_no_trick_lands(repo, line):
    refused(repo, line)


def test_nothing_that_the_agent_sets_in_its_git_is_run(repo):
    """The script can write the marker only outside a box."""
    marker = repo.outside / "ran"
    script = repo.backend / "run.sh"
    line = f"""printf '#!/bin/sh\\ntouch {marker}; cat' > run.sh; chmod +x run.sh
        for key in core.fsmonitor filter.x.clean filter.x.smudge diff.external diff.x.textconv \\
            core.pager core.sshCommand; do git config $key "touch {marker}; cat"; done
        for hook in pre-commit post-commit post-checkout reference-transaction post-index-change
            do cp run.sh ../.git/hooks/$hook; done
        echo '* filter=x diff=x' > ../.git/info/attributes
        git init -q inner; cp ../.git/config inner/.git/config; echo x > inner/a.txt; {FIX}"""
    repo.write("project/.git/hooks/reference-transaction", f"#!/bin/sh\ntouch {marker}", 0o755)
    repo.works(line)
    assert not marker.exists()
    assert not script.exists()
    assert set(landed_files(repo)) == {"backend/calc.py", "backend/run.sh", "backend/inner/a.txt"}


@pytest.mark.parametrize("name", [".env", "vetbox.toml", ".vetbox/traces/a.jsonl"])
def test_a_change_cannot_add_a_name_that_no_agent_may_write(repo, name):
    repo.host("echo > .gitignore; git commit -qam Bare")
    configure(repo, verify=[], path=".", others=False, attempts=2)
    line = f"mkdir -p $(dirname {name}); echo x > {name}; touch a.txt"
    assert "hidden or read-only" in refused(repo, line)
    repo.works(f"if [ $VETBOX_ATTEMPT = 1 ]; then {line}; else rm {name}; fi")
    assert landed_files(repo) == {"a.txt": "A"}


def test_a_report_that_a_script_asks_for_cannot_be_silenced(repo):
    repo.works(FIX)
    git(repo, f"merge -q {BRANCH}")
    git(repo, f"branch -qd {BRANCH}")
    assert "no report" in refused(repo, appending("import os; os._exit(0)", "calc.py"))


def test_a_test_that_passed_must_still_pass_whatever_the_status(repo):
    configure(repo, verify=[VERIFY | {"command": VERIFY["command"] + " || true"}])
    assert "test_double" in refused(repo, f"{FIX}; sed -i 's/a \\* 2/a/' calc.py")


@pytest.mark.parametrize(
    ("command", "told"),
    [
        ("echo '<testsuite' > $VETBOX_JUNIT", "cannot be read"),
        ("ln -s /etc/passwd $VETBOX_JUNIT", "cannot be read"),
        ("mkfifo $VETBOX_JUNIT", "cannot be read"),
        ("true $VETBOX_JUNIT", "no report"),
        ("sleep 30", "time limit"),
        (r"seq 99999; printf '\e[1;31mred\e[0m\tand\e[2J'; false", "    red    and\\u001b[2J"),
        (["./absent"], "cannot run"),
    ],
)
def test_a_command_that_goes_wrong_fails_and_says_how(repo, command, told):
    configure(repo, verify=[{"name": "tests", "command": command}], limits={"seconds": 1})
    assert told in refused(repo, FIX)


def test_a_report_may_be_a_folder(repo):
    line = "mkdir $VETBOX_JUNIT; cd $VETBOX_JUNIT; echo log > a.txt; "
    line += f"echo '{PASSING_REPORT}' | tee a.xml > b.xml"
    configure(repo, verify=[{"name": "tests", "command": line}])
    repo.works(FIX)
    ids = [each["id"] for each in verified(trace_of(repo))[0]["tests"]]
    assert ids == ["test_calc::test_add", "test_calc::test_add #2"]


def test_a_command_with_no_report_runs_once(repo):
    repo.host("git rm -q runner.py; git commit -qm Bare")
    configure(repo, verify=[{"name": "tests", "command": "true"}])
    assert "on the base" not in repo.run(FIX).err
    assert has_landed(repo)


@pytest.mark.parametrize(
    ("command", "scripts"),
    [
        ("true && { cd docs; A=1 timeout 9s bash -e '../all.txt'; }", ["backend/all.txt"]),
        ('"$PWD"/all.txt | cat', ["backend/all.txt"]),
        (["/usr/bin/python3", "-B", "app.py", "all.txt"], ["backend/app.py"]),
        ("grep -q x all.txt app.py; python3 -m app", []),
    ],
)
def test_the_policy_hears_which_changed_files_a_command_starts(repo, command, scripts):
    repo.write("project/backend/all.txt", "#!/bin/sh\n", 0o755)
    commit_all(repo)
    configure(repo, verify=[{"name": "tests", "command": command}])
    result = repo.run("echo '# x' | tee -a all.txt app.py small.txt")
    assert verified(kept_traces(repo)[0])[0]["scripts"] == scripts
    assert result.code == (123 if scripts else 0), result.err


def test_an_agent_that_ends_well_after_a_signal_is_judged(repo):
    line = f"trap 'exit 0' TERM; {FIX}; echo ready; sleep 30 & wait"
    with repo.start(repo.program, "run", "backend", "-c", line) as run:
        run.stdout.readline()
        run.terminate()
        run.communicate()
    assert (run.returncode, has_landed(repo)) == (0, True)


HIDDEN_TEST = "import calc\n\n\ndef test_secretly():\n    assert calc.add(2, 2) == 4\n"


@pytest.mark.parametrize(
    "place",
    [
        "project/checks/hidden",
        "project/node_modules/private/t",
        "project/framework/more",
        "outside/t",
    ],
)
def test_hidden_tests_are_read_by_their_command_alone(repo, place):
    folder = repo.write(f"{place}/test_hidden.py", HIDDEN_TEST).parent
    repo.host("git add -A; git commit -qm Hide --allow-empty")
    peek = f"cat {folder}/*; git grep secretly $(git rev-list --all) -- /; git cat-file --batch --batch-all-objects"
    hidden = {"name": "hidden", "command": f"python3 -SB ../runner.py {folder}"}
    other = {"name": "other", "command": f"! ({peek}) 2>&1 | grep -a 'def test_secretl[y]'"}
    locks = {"framework_root": "framework"}
    configure(repo, [hidden | {"reveal": [str(folder)]}, other], sandbox=locks, attempts=2)
    line = f"({peek}) | tr -cd ' -~'; if [ $VETBOX_ATTEMPT = 1 ]; then {TOUCH}; else cat $VETBOX_FEEDBACK $VETBOX_BRIEF; {FIX}; fi"
    result = repo.run(line)
    assert result.code == 0, result.err
    assert "status 1, and 1 of its tests failed" in result.out
    assert "test_secretly" not in result.out + result.err
    assert verified(trace_of(repo))[0]["tests"][0]["id"] == "test_hidden::test_secretly"


def test_three_agents_work_at_once(repo):
    names = "backend", "frontend", "shared"
    change = {"verify": [{"name": "tests", "command": "test $(ls ../*/made.txt | wc -l) = 1"}]}
    agents = {name: {"path": name, "change": change} for name in names}
    repo.write("project/vetbox.toml", f"agents = {toml_value(agents)}")
    line = "echo ready; read go; echo x > made.txt; git add .; git commit -qm Mine"
    runs = [repo.start(repo.program, "run", name, "-c", line) for name in names]
    assert [run.stdout.readline() for run in runs] == [b"ready\n"] * 3
    assert "in a gated run already" in repo.run("true").err
    for run in runs:
        run.stdin.write(b"\n")
        run.stdin.flush()
    assert [(run.communicate(), run.returncode)[1] for run in runs] == [0, 0, 0]
    for name in names:
        assert landed_files(repo, f"vetbox/{name}") == {f"{name}/made.txt": "A"}


@pytest.mark.parametrize("meanwhile", [f"branch {BRANCH}", f"switch -qc {BRANCH}"])
def test_nothing_lands_on_a_branch_that_was_taken_meanwhile(repo, meanwhile):
    with repo.start(repo.program, "run", "backend", "-c", f"echo ready; read go; {FIX}") as run:
        run.stdout.readline()
        git(repo, meanwhile)
        run.communicate(b"\n")
    assert run.returncode == 125
    assert git(repo, f"rev-parse {BRANCH}") == git(repo, "rev-parse main")


@pytest.mark.repetitive
def test_a_kill_at_any_call_of_git_leaves_a_sound_repository(repo):
    """A stand-in for git kills vetbox's whole group at its Nth call, and then does its work."""
    count = repo.write("outside/count", "")
    stand_in = f"""#!/bin/sh
        echo >> {count}
        [ "$(wc -l < {count})" -ge "$(cat {repo.outside}/fatal)" ] && kill -KILL -$PPID
        exec /usr/bin/git "$@" """
    path = f"{repo.write('outside/bin/git', stand_in, 0o755).parent}:{repo.environment['PATH']}"
    configure(repo, verify=[{"name": "tests", "command": "true"}])
    repo.host("git rm -q runner.py; git commit -qm Bare")
    before = repo.snapshot(*USERS_OWN)
    for fatal in range(1, 100):
        count.write_text("")
        repo.write("outside/fatal", str(fatal))
        code = repo.run(f"echo {fatal} > number.txt", env={"PATH": path}).code
        assert code in (0, -signal.SIGKILL)
        if code == 0:
            break
    assert (code, fatal > 20) == (0, True)
    assert repo.snapshot(*USERS_OWN) == before
    assert list((repo.project / ".git").rglob("*.lock")) == []
    git(repo, "fsck --strict")
    commits = git(repo, f"rev-list HEAD..{BRANCH}").split()
    assert len(commits) >= 2, "the git that moves the branch outlives the kill"
    for commit in commits:
        assert repo.vetbox("replay", trace_of(repo, commit), "--commit", commit).code == 0


def test_an_interrupt_while_verifying_judges_nothing(repo):
    configure(repo, verify=[{"name": "tests", "command": "trap 'exit 0' TERM; sleep 30 & wait"}])
    with repo.start(repo.program, "run", "backend", "-c", FIX) as run:
        while b"running tests" not in run.stderr.readline():
            pass
        time.sleep(0.3)
        run.terminate()
        run.communicate()
    assert (run.returncode != 0, has_landed(repo)) == (True, False)


def test_replay_proves_the_commit_and_no_other(repo):
    repo.works(
        f"{FIX}; git mv docs manual; printf '\\0\\1' > logo.png; printf 'caf\\351\\r' > old.txt"
    )
    trace = trace_of(repo)

    def replay(revision, *flags):
        return repo.vetbox("replay", trace, "--commit", revision, *flags, cwd=repo.backend)

    before = repo.snapshot("project/.git/index"), git(repo, "count-objects")
    proved = replay(BRANCH, "--policy", "builtin:code_change")
    assert (proved.code, "nothing vouched for them" in proved.out) == (0, True), proved.out
    assert (repo.snapshot("project/.git/index"), git(repo, "count-objects")) == before
    page = replay(BRANCH, "--format", "html").out
    assert f"A private copy of {repo.project}" in page
    assert f"The commit {git(repo, f'rev-parse {BRANCH}')} is this change" in page
    pinned = replay(BRANCH, "--expect", trace.stem, "--json").json
    assert (pinned["tests_pinned"], pinned["commit"]) == (True, git(repo, f"rev-parse {BRANCH}"))
    tree = f"{BRANCH}^{{tree}}"
    assert replay(git(repo, f"commit-tree -m Reworded -p HEAD {tree}")).code == 0
    others = {
        "its files are not": "-p HEAD HEAD^{tree}",
        "its parent is not": f"-p {BRANCH} {tree}",
        "it is a merge": f"-p HEAD -p {BRANCH} {tree}",
    }
    for told, parts in others.items():
        result = replay(git(repo, f"commit-tree -m Other {parts}"))
        assert (result.code, told in result.out) == (1, True)
    assert replay("absent").code == 2
    assert replay(BRANCH, "--policy", "builtin:schedule").code == 1


def test_replay_refuses_a_trace_whose_diff_is_not_its_tree(repo):
    repo.works(FIX)
    honest = git(repo, f"rev-parse {BRANCH}^{{tree}}")
    repo.host(f"git switch -qd {BRANCH}; git rm -qr backend/tests; git commit -q --amend -m Worse")
    every = records(trace_of(repo))
    for each in every:
        if each.get("role") == "document":
            each["text"] = each["text"].replace(honest, git(repo, "rev-parse HEAD^{tree}"))
            each["sha256"] = sha256(each["text"])
    forged = repo.write("outside/forged.jsonl", Path(write_trace(every, True)).read_text())
    assert repo.vetbox("replay", forged).code == 0
    result = repo.vetbox("replay", forged, "--commit", "HEAD")
    assert (result.code, "does not lead to its files" in result.out) == (1, True)


def test_replay_finds_no_commit_in_a_refused_run(repo):
    refused(repo, TOUCH)
    result = repo.vetbox("replay", kept_traces(repo)[0], "--commit", "HEAD", "--json")
    assert "did not pass" in json.loads(result.out)["problems"][0]
