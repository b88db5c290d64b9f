"""What the boxes of a gated change hold, which files make the change, and which repositories work."""

import os
import socket
import subprocess

import pytest
from changes import (
    BRANCH,
    FIX,
    commit_all,
    configure,
    git,
    has_landed,
    landed_files,
    make_repository,
    refused,
    trace_of,
)

MANY = "mkdir -p {0}; (cd {0}; touch $(seq 2001); echo dep > dep.js)"


@pytest.fixture
def repo(ordinary_world):
    make_repository(ordinary_world, verify=[])
    return ordinary_world


def verify_by(repo, line, **settings):
    configure(repo, verify=[{"name": "looks", "command": f"set -ex; {line}"}], **settings)


@pytest.mark.parametrize("path", ["backend", "."])
def test_the_agents_git_works(world, path):
    make_repository(world, verify=[], sandbox={"hide": ["**/*.pem"]}, path=path, others=False)
    world.host("git add -f vetbox.toml; git commit -qm Settings; git tag v1")
    world.write("project/backend/docs/a.pem", "SECRET")
    line = f"""set -e; cd {world.backend}; git reset -q --hard; test -z "$(git status --porcelain)"
        if echo >> ../vetbox.toml; then exit 1; fi
        git config user.name Agent; git switch -qc work; git mv docs manual; git commit -qm Move
        {FIX}; git stash -q; grep -q 'a - b' calc.py; git stash pop -q
        git log --format=%an; git describe --tags --abbrev=0; git diff --name-only main"""
    assert world.works(line).split("\n")[:4] == ["Agent", "Test Name", "Test Name", "v1"]
    assert landed_files(world) == {
        "backend/calc.py": "M",
        "backend/docs/notes.txt": "D",
        "backend/manual/notes.txt": "A",
    }
    assert git(world, "branch --list work") == ""


def test_territories_and_hidden_files_hold(repo):
    repo.host(MANY.format("node_modules") + "; echo SECRET > node_modules/a.pem")
    configure(repo, [], sandbox={"framework_root": "framework", "hide": [".env", "**/*.pem"]})
    line = f"""cat ../.env certs/key.pem ../node_modules/a.pem ../framework/core.py
        git show HEAD:framework/core.py; git cat-file --batch --batch-all-objects | tr -cd A-Z
        echo x > ../frontend/index.html; touch ../.git/borrowed/x; git status --porcelain; {FIX}"""
    result = repo.run(line)
    assert "SECRET" not in result.out
    assert f"denied write {repo.project}/frontend/index.html" in result.err
    assert landed_files(repo) == {"backend/calc.py": "M"}
    assert git(repo, f"show {BRANCH}:framework/core.py") == "SECRET"


def test_reveal_never_opens_the_rest_of_a_hidden_folder(repo):
    repo.host(MANY.format("node_modules"))
    for name in "shown", "kept":
        repo.write(f"project/node_modules/private/{name}", "SECRET")
    line = "! cat ../node_modules/private/kept"
    verify = {"name": "t", "command": line, "reveal": ["node_modules/private/shown"]}
    configure(repo, [verify], sandbox={"hide": ["node_modules/private"]})
    repo.works(FIX)


def test_an_agent_that_reads_only_what_is_listed_has_no_more_in_its_git(repo):
    verify_by(repo, "test ! -e ../frontend", reads="listed", read_access=["shared"])
    out = repo.works(f"git ls-files --full-name ..; git status --porcelain; {FIX}")
    assert {line.split("/")[0] for line in out.split()} == {"backend", "shared"}


def test_ignored_files_are_there_and_changes_to_them_are_thrown_away(world):
    make_repository(world)
    world.host(MANY.format("backend/node_modules") + ";" + MANY.format("node_modules"))
    world.host("echo small > backend/a.local; mkdir backend/docs/node_modules")
    world.host("echo small > backend/docs/node_modules/b; truncate -s 33M backend/big.local")
    look = "cat node_modules/dep.js ../node_modules/dep.js a.local docs/node_modules/b"
    same = f"test \"$({look} | xargs)\" = 'dep dep small small'; test -s big.local"
    verify_by(world, f"{same}; test ! -e node_modules/new; rm -r node_modules/* ../frontend")
    before = world.snapshot("project/backend/node_modules/dep.js", "project/backend/a.local")
    spoil = "echo x | tee node_modules/dep.js node_modules/new a.local; rm -r docs/node_modules"
    world.works(f"set -e; {same}; {spoil}; {FIX}")
    assert (
        world.snapshot("project/backend/node_modules/dep.js", "project/backend/a.local") == before
    )
    assert landed_files(world) == {"backend/calc.py": "M"}
    world.works(f"set -e; {same}; echo x > again.txt")


def test_a_folder_that_holds_a_large_ignored_one_can_be_renamed(repo):
    repo.host(MANY.format("backend/docs/node_modules"))
    verify_by(repo, "test -f done.txt", attempts=2)
    repo.works("if [ $VETBOX_ATTEMPT = 1 ]; then git mv docs manual; else touch done.txt; fi")
    assert "backend/manual/notes.txt" in landed_files(repo)


def test_sources_look_newer_than_what_the_user_built(repo):
    verify_by(repo, "test calc.py -nt built.local; test app.py -nt built.local")
    for name in "first", "second":
        repo.host("touch backend/built.local")
        repo.works(f"set -e; test app.py -nt built.local; echo {name} >> calc.py; touch -d @1 *.py")


def test_a_class_that_the_user_built_does_not_stand_in_for_its_source(repo):
    repo.host("echo target >> .gitignore; touch backend/pom.xml; mkdir target backend/target")
    commit_all(repo)
    repo.host("touch target/kept backend/target/Calc.class")
    verify_by(repo, "test -e ../target/kept; test ! -e target")
    repo.works("rm calc.py")


def test_a_fresh_box_has_nothing_of_the_agents(repo):
    cache, data = repo.folder("home/.cache/tool"), repo.write("home/.cache/data", "data")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        dial = f"(echo > /dev/tcp/127.0.0.1/{listener.getsockname()[1]})"
        absent = f"~/mine {cache}/mine ../shared/mine empty /tmp/mine"
        closed = f'set -ex; if {dial}; then exit 1; fi; test -z "$KEY$VETBOX_GIVE_UP"; cat {data}; '
        closed += f"for path in {absent}; do test ! -e $path; done; test -r app.py; test ! -t 0"
        verify = [
            {"name": "closed", "command": closed},
            {"name": "open", "command": dial, "network": "host"},
        ]
        grants = {"write_access": [str(cache), "shared"], "read_access": ["~/.cache"]}
        configure(repo, verify, env=["KEY"], home="kept", network="host", **grants)
        line = f"set -e; touch ~/mine {cache}/mine ../shared/mine /tmp/mine; mkdir empty; {FIX}"
        repo.works(line, env={"KEY": "not-a-real-key"})
    assert not (repo.project / "shared/mine").exists()


def test_the_next_run_finds_nothing_of_the_last(repo):
    listing = "find . -printf '%p %m %y %s\\n' | grep -v ' d ' | sort; cat calc.py docs/notes.txt"
    clean = repo.run(listing).out
    mess = f"""cp -p calc.py /tmp/c; sed 's/a - b/b - a/' /tmp/c > calc.py; touch -r /tmp/c calc.py
        chmod +x app.py; mv docs old; ln -s {repo.outside} docs; mkfifo pipe; touch a.local
        mkdir -p $(printf 'd/%.0s' $(seq 300)); chmod 0 tests d ."""
    assert "open or remove it" in refused(repo, mess)
    assert repo.run(listing).out == clean
    assert sorted(each.name for each in repo.outside.iterdir()) == ["secret.txt"]


def test_every_kind_of_edit_is_in_the_change(repo):
    repo.write(
        "project/any.toml",
        'policy = {name = "any", domain = "any"}\n'
        'rule = [{id = "A", severity = "fail", check = "required", params.fields = ["files"]}]',
    )
    configure(
        repo, [{"name": "t", "command": "test -x app.py -a -f calc.py/in"}], {"policy": "any.toml"}
    )
    repo.works("""chmod +x app.py; rm -r calc.py docs; mkdir calc.py; touch calc.py/in; echo x > docs
        ln -s /etc/passwd link; mkfifo pipe; touch ':(top)x' '*' -- -n "$(printf 'a\\nb')" 'é "'
        mkdir -p __pycache__ .tool_cache; touch __pycache__/a.pyc .tool_cache/CACHEDIR.TAG""")
    added = ["calc.py/in", "docs", "link", ":(top)x", "*", "-n", "a\nb", 'é "']
    expected = dict.fromkeys(added, "A") | {"app.py": "M", "calc.py": "D", "docs/notes.txt": "D"}
    assert landed_files(repo) == {f"backend/{name}": how for name, how in expected.items()}
    assert git(repo, f"show {BRANCH}:backend/link") == "/etc/passwd"
    assert repo.vetbox("replay", trace_of(repo), "--commit", BRANCH).code == 0


def test_the_bases_ignore_rules_decide_and_not_the_agents(repo):
    repo.write("project/backend/.gitignore", "out/*\n!out/keep.txt\n")
    commit_all(repo)
    repo.write("project/.git/info/exclude", "*.mine")
    repo.write("home/.config/git/ignore", "*.swp")
    repo.works(
        "echo new.txt > .gitignore; mkdir out; touch new.txt out/a out/keep.txt a.mine a.swp"
    )
    assert set(landed_files(repo)) == {
        "backend/.gitignore",
        "backend/new.txt",
        "backend/out/keep.txt",
    }


def test_the_bases_attributes_convert_line_ends_and_hide_no_line(repo):
    repo.works("echo first > a.txt")
    git(repo, f"merge -q {BRANCH}")
    repo.write("project/.gitattributes", "*.txt text eol=crlf -diff\n")
    commit_all(repo)
    assert repo.works("cat docs/notes.txt; printf 'more\\r\\n' >> docs/notes.txt") == "notes\r\n"
    assert repo.host(f"git cat-file blob {BRANCH}:backend/docs/notes.txt") == "notes\nmore\n"
    assert "\n+more\n" in repo.vetbox("diff", "backend").out


def test_a_change_past_the_limit_is_refused_unread(repo):
    assert "larger than the limit" in refused(repo, "truncate -s 1T huge.bin")


def test_a_territory_that_is_new_is_made_only_in_the_copy(repo):
    verify_by(repo, "test -f a.txt", path="services/new")
    repo.works("echo x > a.txt")
    assert landed_files(repo) == {"services/new/a.txt": "A"}
    assert not (repo.project / "services").exists()


@pytest.mark.parametrize(
    "copy",
    [
        "git worktree add -qd {0}",
        "git clone -q --depth 1 file://$PWD {0}",
        "git clone -q --shared . {0}",
        "git init -q --object-format=sha256 {0}; cp -r backend {0}; cd {0}; git add .; git commit -qm A",
    ],
)
def test_other_kinds_of_repository_work(repo, copy):
    repo.host("git commit -qm Second --allow-empty")
    other = repo.top / "other: a, b"
    repo.host(copy.format(f"'{other}'") + f"; cp {repo.project}/vetbox.toml '{other}'")
    repo.project = other
    repo.works(f"set -e; {FIX}; git commit -qam Fix; git log >/dev/null")
    assert landed_files(repo) == {"backend/calc.py": "M"}
    assert repo.vetbox("replay", trace_of(repo), "--commit", BRANCH).code == 0


def test_a_user_with_no_name_in_git_gets_a_commit(repo):
    repo.write("home/.gitconfig", "[user]\nuseConfigOnly = true\n[commit]\ngpgSign = true\n")
    repo.works(FIX)
    assert git(repo, f"log -1 --format=%an {BRANCH}") == "vetbox"


SUBMODULE = "git update-index --add --cacheinfo 160000,$(git rev-parse HEAD),lib; git commit -qm S"
REFUSALS = {
    "needs a git repository": "mv .git ../gone",
    "has no commit": "git switch -q --orphan empty",
    "is a submodule": SUBMODULE,
    "Git LFS": "echo '*.psd filter=lfs -text' > backend/.gitattributes; git add .; git commit -qm L",
    "is checked out": f"git worktree add -q -b {BRANCH} ../other",
    "beside vetbox": "git branch vetbox",
    "git ignores the territory": "git rm -qr --cached backend; echo backend >> .gitignore",
}


@pytest.mark.parametrize(("told", "line"), REFUSALS.items(), ids=REFUSALS)
def test_what_cannot_work_is_refused_before_the_agent_starts(repo, told, line):
    repo.host(line)
    for flags in [], ["--dry-run"]:
        result = repo.run("echo started", *flags)
        assert (result.code, result.out, told in result.err) == (125, "", True), result.err


@pytest.mark.skipif(os.geteuid() != 0, reason="it mounts a file system")
def test_a_store_that_can_bear_no_overlay_is_refused_before_the_agent_starts(repo):
    verify_by(repo, "true")
    repo.host("mkdir ../low ../up ../work ../state")
    mount = "mount -t overlay none -o lowerdir=../low,upperdir=../up,workdir=../work ../state"
    run = (
        f"setpriv --reuid {repo.user} --regid {repo.user} --clear-groups {repo.program} run backend"
    )
    line = f"{mount}; XDG_STATE_HOME={repo.top}/state {run} -c 'echo started'"
    done = subprocess.run(
        ["unshare", "--mount", "sh", "-ec", line],
        cwd=repo.project,
        env=repo.environment,
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stdout, "XDG_STATE_HOME" in done.stderr) == (125, "", True), (
        done.stderr
    )


def test_a_diff_on_a_terminal_stays_text(repo):
    repo.works(r"printf '\ta\e[2Jb\n' > a.txt")
    ours, terminal = os.openpty()
    repo.vetbox("diff", "backend", stdout=terminal)
    os.close(terminal)
    with open(ours, "rb", buffering=0) as shown:
        assert b"+\ta\\u001b[2Jb" in shown.read(4096)


def test_a_hidden_submodule_is_left_as_it_is(repo):
    repo.host(SUBMODULE)
    configure(repo, [], sandbox={"hide": ["lib"]})
    repo.works(FIX)
    assert landed_files(repo) == {"backend/calc.py": "M"}


@pytest.mark.parametrize(
    ("told", "settings"),
    [
        ("no branch named", {"change": {"branch": "a..b"}}),
        ("did you mean 'branch'", {"change": {"brnach": "a"}}),
        ("needs the key command", {"verify": [{"name": "a"}]}),
        ("two commands", {"verify": [{"name": "a", "command": "true"}] * 2}),
        ("wildcards", {"verify": [{"name": "a", "command": "true", "reveal": ["*.py"]}]}),
        ("does not exist", {"verify": [{"name": "a", "command": "true", "reveal": ["gone"]}]}),
        ("verify a: ", {"verify": [{"name": "a", "command": "wc"}], "sandbox": {"block": ["wc"]}}),
        ("private copy", {"sandbox": {"mode": "landlock"}}),
        ("absent.toml", {"change": {"policy": "absent.toml"}}),
    ],
)
def test_bad_settings_are_refused(repo, told, settings):
    configure(repo, **settings)
    result = repo.run("echo started")
    assert (result.code, result.out, told in result.err) == (125, "", True), result.err


def test_flags_that_do_not_fit_are_refused(repo):
    for flags in (
        ["--verify", "true"],
        ["--change", "backend"],
        ["--change", "--verify", " "],
        ["--change", "--attempts", "0"],
    ):
        assert repo.vetbox("run", *flags, "-c", "touch a").code == 125
    assert not has_landed(repo, "vetbox/change")


def test_a_dry_run_shows_the_change_and_writes_nothing(repo):
    verify_by(repo, "true")
    before = repo.snapshot("project", "home")
    shown = repo.works("true", "--dry-run")
    assert (
        "change   vetbox/backend  (builtin:code_change)\nverify   set -ex; true  (looks)" in shown
    )
    assert repo.snapshot("project", "home") == before


def test_the_copies_are_private_and_go_with_their_project(repo):
    repo.works(FIX)
    stores = repo.home / ".local/state/vetbox/changes"
    (first,) = stores.iterdir()
    assert repo.vetbox("run", "--read", repo.home, "--", "ls", first).code != 0
    repo.project = repo.project.rename(repo.top / "moved")
    repo.works("touch a.txt")
    assert (first.exists(), len(list(stores.iterdir()))) == (False, 1)
