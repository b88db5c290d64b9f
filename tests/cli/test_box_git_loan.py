"""Git in a linked worktree, and beside a hidden file that it tracks."""

from contextlib import contextmanager

import pytest

COMMIT = "git commit -q --allow-empty -m"
BRANCHES = "git for-each-ref --format='%(refname:short)=%(subject)' refs/heads refs/tags"
AT_FIRST = {"main": "first", "other": "first", "work/side": "first"}


class Worktree:
    """A repository outside the project, and a worktree of it in which runs name no agent."""

    def __init__(self, world, init="", then="true"):
        self.world, self.top = world, world.top / "tree"
        self.git = world.outside / "main/.git"
        self.own = self.git / "worktrees/tree"
        world.host(
            f"git init -q -b main {init} main; cd main; echo one > a; git add a; {COMMIT} first;"
            f"git branch other; git worktree add -q {self.top} -b work/side; {then}",
            cwd=world.outside,
        )

    def host(self, line):
        return self.world.host(line, cwd=self.top)

    def run(self, line, *flags):
        return self.world.vetbox("run", *flags, "-c", line, cwd=self.top)

    def branches(self):
        return dict(line.split("=") for line in self.host(BRANCHES).splitlines())

    def paused(self, before, after="true"):
        return paused(self.world, ("-c",), before, after, cwd=self.top)


@contextmanager
def paused(world, words, before, after, **options):
    """Gives a run that has done `before`, and that does `after` once it is given a line."""
    line = f"{before}; echo ready; read go; {after}"
    with world.start(world.program, "run", *words, line, **options) as process:
        try:
            assert process.stdout.readline() == b"ready\n"
            yield process
        finally:
            process.kill()


def finish(process):
    return process.communicate(b"\n", timeout=60)[1].decode()


def kill(process):
    """The box holds the pipes too, so they close only when it is dead."""
    process.kill()
    process.stdout.read()


@pytest.fixture
def tree(ordinary_world):
    return Worktree(ordinary_world)


@pytest.mark.parametrize(("init", "then"), [("", "git gc -q"), ("--object-format=sha256", "true")])
def test_a_commit_lands_on_the_worktree_s_branch(world, init, then):
    tree = Worktree(world, init, then)
    result = tree.run(
        "cp a b; echo two > a; git stash -q; git stash pop -q; git add -A; git commit -qm second"
    )
    assert (result.code, result.err) == (0, "")
    assert tree.branches() == AT_FIRST | {"work/side": "second"}
    assert tree.host("git fsck --no-dangling; git status -sb") == "## work/side\n"
    assert tree.host("git log -1 --format=%s work/side@{1}") == "first\n"


def test_a_worktree_inside_the_project_can_be_a_territory(ordinary_world):
    world = ordinary_world
    world.host(f"git init -q; {COMMIT} first; git worktree add -q trees/side")
    world.configure(path="trees/side")
    world.works(f"{COMMIT} second")
    assert world.host("git log -1 --format=%s side") == "second\n"
    assert not world.check("--write", ".git/worktrees/side/HEAD")[0]


def test_a_rebase_may_take_two_runs(tree):
    tree.host(
        "echo side > a; git commit -qam side; cd ../outside/main; echo main > a; git commit -qam main"
    )
    assert tree.run("git rebase main").code == 1
    result = tree.run("echo both > a; git add a; GIT_EDITOR=true git rebase --continue")
    assert (result.code, "vetbox" in result.err) == (0, False)
    assert tree.host("git status -sb; git log --format=%s") == "## work/side\nside\nmain\nfirst\n"


def test_nothing_else_of_the_repository_can_be_changed(tree):
    tree.host("git -C ../outside/main gc -q; git branch loose")
    assert tree.run("true").code == 0
    kept = [tree.git / n for n in ("HEAD", "config", "hooks", "packed-refs", "refs/heads/loose")]
    kept += [tree.git / "objects/pack", tree.git / "objects/info", tree.top / ".git"]
    kept += [tree.own / name for name in ("commondir", "gitdir", "config.worktree")]
    before = tree.world.snapshot(*kept)
    direct = "; ".join(
        f"echo x >> {path}; echo x > {path}/new; mv {path} {path}.x" for path in kept
    )
    result = tree.run(
        f"{COMMIT} second; git branch -f other; git update-ref refs/heads/main HEAD; git tag new;"
        f"git branch -D loose; git config a.b c; git gc --prune=now; {direct}"
    )
    assert tree.world.snapshot(*kept) == before
    assert tree.branches() == AT_FIRST | {"work/side": "second", "loose": "first"}
    assert "no upstream, remote or other setting is saved" in result.err
    assert "deleted or renamed in the box are still there" in result.err


@pytest.mark.parametrize(
    "leave", ["git switch -q other", "git switch -qc new", "git branch -m new"]
)
def test_work_on_another_branch_is_left_on_a_detached_head(tree, leave):
    result = tree.run(f"{leave}; {COMMIT} stray")
    commit = tree.host("git rev-parse HEAD").strip()
    assert f"not this worktree's branch; in the box it was at {commit}" in result.err
    assert f"now detached at {commit}" in result.err
    assert tree.branches() == AT_FIRST
    assert tree.run(f"git switch -q work/side; git merge -q {commit}").code == 0
    assert tree.branches() == AT_FIRST | {"work/side": "stray"}


def test_a_push_is_made_and_what_cannot_be_kept_is_told_of(tree):
    tree.host("git init -q --bare ../bare; git remote add origin ../bare")
    result = tree.run(
        "git push -q && ! git fetch -q && ! git tag new && ! git worktree add -d /tmp/new &&"
        "! git rebase main work/side && echo two > a && git stash -q",
        "--write",
        tree.world.top / "bare",
    )
    assert result.code == 0, result.err
    assert tree.host("git -C ../bare branch").split() == ["work/side"]
    assert "refs/stash (zone system): Not kept" in result.err


@pytest.mark.parametrize(
    ("sandbox", "agent"),
    [({}, {"reads": "listed"}), ({"hide": [".git/refs"]}, {})],
)
def test_a_repository_that_is_not_plainly_readable_is_not_lent(ordinary_world, sandbox, agent):
    world = ordinary_world
    world.host(f"git init -q; {COMMIT} first; git worktree add -q side")
    world.configure(sandbox, path="side", **agent)
    assert world.run(f"{COMMIT} second").code != 0
    assert "git cannot commit there" in world.works("true", "--dry-run")


def test_the_user_chooses_the_branch(tree):
    tree.run(f"{COMMIT} second")
    tree.host("git switch -q other")
    tree.run(f"{COMMIT} third")
    assert tree.branches() == AT_FIRST | {"work/side": "second", "other": "third"}


@pytest.mark.parametrize("first_run", ["ends", "locks HEAD", "is killed", "goes on"])
def test_a_rewritten_head_does_not_lend_another_branch(tree, first_run):
    line = f"{COMMIT} second; echo ref: refs/heads/main > {tree.own}/HEAD"
    with tree.paused(line + f"; touch {tree.own}/HEAD.lock" * (first_run == "locks HEAD")) as first:
        if first_run == "is killed":
            kill(first)
        elif first_run != "goes on":
            assert "left this worktree's branch" in finish(first)
        second = tree.run(f"{COMMIT} third; git update-ref refs/heads/main HEAD")
        assert second.code == (125 if first_run == "locks HEAD" else 0)
    assert tree.branches() == AT_FIRST | {"work/side": "second"}


def test_a_rebase_aimed_at_another_branch_is_told_of_and_lends_nothing(tree):
    result = tree.run(
        f"git switch -q --detach; cd {tree.own}; mkdir rebase-merge;"
        "echo refs/heads/other > rebase-merge/head-name"
    )
    assert "This rebase would move another branch" in result.err
    tree.run(f"{COMMIT} second; git update-ref refs/heads/other HEAD")
    assert tree.branches() == AT_FIRST


def test_a_commit_made_outside_meanwhile_is_not_overwritten(tree):
    with tree.paused(f"{COMMIT} inside") as run:
        tree.host(f"{COMMIT} outside")
        said = finish(run)
    assert tree.branches() == AT_FIRST | {"work/side": "outside"}
    assert "moved or locked outside the box" in said
    assert tree.host(f"git log -1 --format=%s {said.split()[-1]}") == "inside\n"


def test_boxes_side_by_side_share_the_branch(tree):
    with tree.paused(f"{COMMIT} second", f"{COMMIT} fifth") as first:
        assert tree.run(f"{COMMIT} third").err == ""
        tree.host(f"{COMMIT} fourth")
        assert tree.run("git log -1 --format=%s").out == "fourth\n"
        assert finish(first) == ""
    assert tree.host("git log --format=%s").split() == [
        "fifth",
        "fourth",
        "third",
        "second",
        "first",
    ]


def test_a_git_file_that_the_repository_does_not_confirm_gives_nothing(tree):
    world = tree.world
    world.write("project/backend/.git", f"gitdir: {tree.own}\n")
    before = world.snapshot(tree.git)
    assert world.run(f"{COMMIT} forged || ls {tree.git}").code != 0
    assert world.snapshot(tree.git) == before
    assert "git cannot commit there" in world.works("true", "--dry-run")


def test_a_dry_run_changes_nothing_and_warns_of_the_objects(tree):
    before = tree.world.snapshot(tree.git)
    assert ".git/objects can be written" in tree.run("true", "--dry-run").out
    assert tree.world.snapshot(tree.git) == before


SKIPPED = "git ls-files -t | grep ^S || true"


def track_hidden(world, init="", then="true"):
    world.configure({"hide": [".env", "framework"]}, others=False, path=".")
    world.host(f"git init -q {init}; git add -A; {COMMIT} first; {then}; echo mine >> .env")


@pytest.mark.parametrize(
    ("init", "then"),
    [
        ("", "true"),
        ("--object-format=sha256", "git -c index.threads=4 update-index --index-version 4"),
    ],
)
def test_tracked_hidden_files_are_left_alone(ordinary_world, init, then):
    world = ordinary_world
    track_hidden(world, init, f"git update-index --skip-worktree shared/data.txt; {then}")
    result = world.run(
        "echo more >> README.md; git stash -q; git stash pop -q; touch new; git add -A;"
        "git commit -qam second; git reset -q --hard; git status -s"
    )
    assert (result.code, result.out, result.err) == (0, "", "")
    assert world.host("git show --format= --name-only") == "README.md\nnew\n"
    assert (
        world.host(f"git fsck --no-dangling; git status -s; {SKIPPED}")
        == " M .env\nS shared/data.txt\n"
    )


def test_the_marks_last_as_long_as_any_box_and_a_later_run_clears_a_killed_one_s(ordinary_world):
    world = ordinary_world
    track_hidden(world)
    with paused(world, ("backend", "-c"), "true", "true") as first:
        world.works("true")
        kill(first)
    assert world.host(SKIPPED) == "S .env\nS framework/core.py\n"
    assert "goes on skipping the hidden files" in world.run("touch .git/index.lock").err
    world.host("rm .git/index.lock")
    world.works("true")
    assert world.host(SKIPPED) == ""


@pytest.mark.parametrize(
    ("setting", "warning"),
    [
        ("git update-index --split-index", "index is split or damaged"),
        ("truncate -s 100 .git/index", "index is split or damaged"),
        ("git config core.excludesFile mine", "config sets core.excludesFile"),
    ],
)
def test_where_git_may_stop_at_a_hidden_file_there_is_a_warning(ordinary_world, setting, warning):
    track_hidden(ordinary_world, then=setting)
    assert warning in ordinary_world.works("true", "--dry-run")
    ordinary_world.works("true")
