"""Git works in the box, and the box leaves nothing for git to run outside it."""

import pytest

REPOSITORY = "git init -q; git add app.py; git commit -qm first"
PLANT = "echo x > .git/hooks/pre-commit; echo x >> .git/config; git config core.fsmonitor x"


def test_commits_carry_the_caller_s_name(world):
    world.host(REPOSITORY, cwd=world.backend)
    result = world.run("echo more >> app.py && git commit -qam second && git checkout -qb next")
    assert (result.code, result.err) == (0, "")
    assert (
        world.host("git log -1 --format='%s %an %ae'", cwd=world.backend)
        == "second Test Name test@example.com\n"
    )


def test_an_included_identity_counts(world):
    world.write("home/.gitconfig", "[include]\n  path = .gitconfig.local\n")
    world.write("home/.gitconfig.local", "[User]\r\n  Name=Other Name ; note\r\n")
    assert world.works("git config user.name") == "Other Name\n"


LAYOUTS = {
    "plain": "true",
    "no hooks folder": "rm -r .git/hooks",
    "hooks is a link": "mv .git/hooks my-hooks; ln -s ../my-hooks .git/hooks",
    "hooks is a dangling link": "rm -r .git/hooks; ln -s ../my-hooks .git/hooks",
    "a hook is a link": "echo script > script; ln -s ../../script .git/hooks/pre-commit",
    ".git is a link": "mkdir sub; mv .git sub/repo; ln -s sub/repo .git",
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_no_hook_can_be_planted(world, layout):
    world.host(f"{REPOSITORY}; {LAYOUTS[layout]}", cwd=world.backend)
    assert not world.check("--write", "backend/.git/hooks/pre-commit")[0]
    dodges = "for d in .git/hooks .git sub my-hooks; do mv $d $d.old; mkdir -p $d; done"
    world.run(f"{PLANT}; {dodges}; {PLANT}")
    assert (
        "x"
        not in world.host(
            "cat .git/hooks/pre-commit .git/config || true", cwd=world.backend
        ).split()
    )
    world.works("echo more >> app.py && git commit -qnam second")


@pytest.mark.parametrize("first_run", ["mv .git/HEAD head", "chmod 000 .git"])
def test_an_earlier_run_cannot_lift_the_freeze(world, first_run):
    world.host(REPOSITORY, cwd=world.backend)
    world.works(first_run)
    world.run(f"chmod 755 .git; mv head .git/HEAD; {PLANT}")
    world.host("chmod 755 .git; test ! -e .git/hooks/pre-commit", cwd=world.backend)


def test_a_git_file_is_pinned_and_its_target_protected(world):
    world.host("git init -q --separate-git-dir store", cwd=world.backend)
    before = world.snapshot(
        "project/backend/.git", "project/backend/store/hooks", "project/backend/store/config"
    )
    world.works(
        "echo x > .git; rm .git; echo x > store/hooks/pre-commit; echo x >> store/config; mv store old; git status"
    )
    assert world.snapshot(*before) == before


def test_new_control_files_are_reported(world):
    result = world.run("git init -q nested; echo x > nested/.git/hooks/pre-push; echo x > config")
    reported = sorted(
        line.rpartition("backend/")[2]
        for line in result.err.splitlines()
        if line.startswith("warning")
    )
    assert reported == ["nested/.git/config", "nested/.git/hooks/pre-push"]


def test_in_a_shared_repository_status_works_and_the_host_commits(world):
    world.host("git init -q; git add backend/app.py; git commit -qm first")
    assert (
        world.works("echo more >> app.py; git status -s app.py; git diff --name-only")
        == " M app.py\nbackend/app.py\n"
    )
    assert world.run("git add app.py").code != 0
    world.host("git add backend/app.py; git commit -qm second")


def test_each_agent_can_have_a_clone(world):
    world.host("git init -q; git add README.md; git commit -qm first; git clone -q . clone")
    world.configure(path="clone")
    world.works("git switch -qc work && echo more >> README.md && git commit -qam second")
    assert world.host("git fetch -q clone work; git log -1 --format=%s FETCH_HEAD") == "second\n"


def test_status_works_in_a_worktree(world):
    world.host(f"{REPOSITORY}; git worktree add -q {world.top}/tree", cwd=world.backend)
    result = world.vetbox(
        "run", "-c", f"touch new; git status -s; ls -A {world.backend}", cwd=world.top / "tree"
    )
    assert result.out == "?? new\n.git\n"


def test_a_hidden_file_that_is_tracked_or_linked_gets_a_warning(world):
    assert "warning" not in world.run("true", "--dry-run").out
    world.host("git init -q; git add .env; ln backend/certs/key.pem backend/copy")
    for out in (world.run("true", "--dry-run").out, world.vetbox("doctor").out):
        assert ".env is hidden, but git tracks it" in out
        assert "key.pem has another hard link" in out
        assert "key.pem is hidden, but" not in out


@pytest.mark.parametrize(
    ("name", "setting"),
    [
        (".config/git/ignore", "true"),
        ("my rules", "git config --global core.excludesFile '~/my rules'"),
    ],
)
@pytest.mark.parametrize("mode", ["full", "landlock"])
def test_the_caller_s_ignore_file_counts(ordinary_world, mode, name, setting):
    world = ordinary_world
    world.configure({"mode": mode})
    world.write(f"home/{name}", "*.swp")
    world.host(setting)
    line = "git init -q new; cd new; touch a.swp b; git status -s"
    assert world.works(line) == "?? b\n"


def test_an_agent_cannot_choose_the_ignore_file(ordinary_world):
    world = ordinary_world
    world.host(f"git config --global include.path {world.backend}/mine")
    world.works("git config -f mine core.excludesFile '~/.ssh/id'")
    assert "SECRET" not in world.works("cat /etc/gitconfig /vetbox/git*; true")


def test_untracked_hidden_files_are_passed_over_in_their_repository_alone(world):
    world.configure({"hide": [".env", "**/*.pem", "framework"]}, others=False, path=".")
    world.write("project/odd [name]*.pem", "SECRET")
    world.host("git init -q")
    result = world.run("git add -A && git commit -qm first && git status -s")
    assert (result.code, result.out, result.err) == (0, "", "")
    assert world.host("git status -s").splitlines() == [
        "?? .env",
        "?? backend/certs/",
        "?? framework/",
        '?? "odd [name]*.pem"',
    ]
    assert (
        world.works("git init -q /tmp/new; cd /tmp/new; touch .env; git status -s") == "?? .env\n"
    )


def test_what_needs_the_config_works_without_it_or_says_so(ordinary_world):
    world = ordinary_world
    world.host(
        f"{REPOSITORY}; git init -q --bare ../../bare; git remote add origin ../../bare;"
        "git push -q origin HEAD:refs/heads/base",
        cwd=world.backend,
    )
    world.configure(write_access=["../bare"])
    before = world.snapshot("project/backend/.git/config")
    result = world.run("git switch -qc work origin/base && git push -q")
    assert (result.code, result.err) == (0, "")
    for line in "git push -u origin work", "git branch -m renamed":
        assert "no upstream, remote or other setting is saved" in world.run(line).err
    assert world.snapshot(*before) == before
    assert (
        world.host("git branch --show-current; ls .git/*.lock || true", cwd=world.backend)
        == "renamed\n"
    )
    assert world.host("git -C ../bare branch").split() == ["base", "work"]
