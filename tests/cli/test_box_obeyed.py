"""What the host obeys later is frozen, and what cannot be frozen is reported after the run."""

import pytest
from support import heading, rule

REPOSITORY = "git init -q; git add app.py; git commit -qm first"
OVERRIDES = ".claude/settings.local.json", ".codex/config.toml"


@pytest.fixture
def world(ordinary_world):
    return ordinary_world


def reported(result):
    lines = result.err.splitlines()
    return sorted(line.rpartition("backend/")[2] for line in lines if line.startswith("warning"))


def tamper(*paths):
    return "; ".join(f"echo x >> {path}; mv {path} {path}.old" for path in paths) + "; true"


def test_the_settings_of_installed_hooks_are_frozen(world):
    world.configure({}, others=False, path=".")
    for client in "claude", "codex", "gemini":
        assert world.vetbox("hook", "--install", client, "backend").code == 0
    for name in OVERRIDES:
        world.write(f"project/{name}", "")
    files = sorted(world.project.glob(".*/*"))
    assert len(files) == 5
    before = world.snapshot(*files)
    world.works(tamper(*files, ".claude", ".codex", ".gemini") + "; echo fine > .claude/notes.md")
    assert world.snapshot(*files) == before
    assert not world.check("--write", ".claude/settings.json")[0]


def test_the_callers_own_settings_are_frozen_in_a_granted_folder(world):
    settings = world.write("home/.claude/settings.json", "{}")
    world.configure(write_access=["~/.claude"])
    world.works(tamper("~/.claude/settings.json") + "; touch ~/.claude/history")
    assert settings.read_text() == "{}"


def test_new_settings_are_reported_even_if_their_folder_was_only_renamed(world):
    assert reported(world.run("mkdir .codex x; touch .codex/hooks.json x/settings.json")) == [
        ".codex/hooks.json"
    ]
    assert reported(world.run("mv x .claude; ln -s y .gemini")) == [
        ".claude/settings.json",
        ".gemini",
    ]


@pytest.mark.parametrize(
    ("sandbox", "agent"),
    [({"mode": "landlock"}, {}), ({}, {"write_access": ["backend/.claude/settings.json"]})],
)
def test_settings_that_stay_writable_get_warnings(world, sandbox, agent):
    world.write("project/backend/.claude/settings.json", "{}")
    world.configure(sandbox, **agent)
    assert "settings.json can be written" in world.works("true", "--dry-run")
    result = world.run("echo >> .claude/settings.json")
    assert (result.code, reported(result)) == (0, [".claude/settings.json"])


@pytest.mark.parametrize("grant", ["outside/main/.git", "outside/main", "outside"])
def test_a_granted_main_repository_keeps_its_hooks_and_config(world, grant):
    world.host(
        "git init -q main; cd main; git commit -qm first --allow-empty;"
        f"git worktree add -q {world.top}/tree",
        cwd=world.outside,
    )
    git = world.outside / "main/.git"
    controls = git / "hooks", git / "config", git / "worktrees/tree/gitdir"
    before = world.snapshot(*controls)
    line = tamper(git / "hooks/pre-commit", *controls) + "; git commit -qm second --allow-empty"
    result = world.vetbox("run", "--write", world.top / grant, "-c", line, cwd=world.top / "tree")
    assert result.code == 0, result.err
    assert world.snapshot(*controls) == before


@pytest.mark.parametrize("mode", ["full", "landlock"])
def test_a_granted_bare_repository_takes_a_push(world, mode):
    world.host("git init -q; git add README.md; git commit -qm first; git init -q --bare ../bare")
    world.configure({"mode": mode}, write_access=["../bare"])
    result = world.run("git push -q ../bare HEAD:refs/heads/x; touch ../../bare/hooks/update")
    assert world.host("git -C ../bare log --format=%s x") == "first\n"
    is_open = mode == "landlock"
    assert (world.top / "bare/hooks/update").exists() == bool(reported(result)) == is_open
    assert ("bare/hooks can be written" in world.works("true", "--dry-run")) == is_open


NAMED = {
    "hooksPath": ("git config core.hooksPath tools", "tools/pre-commit"),
    "the caller's hooksPath": ("git config --global core.hooksPath tools", "tools/pre-commit"),
    "husky": ("git config core.hooksPath tools/_", "tools/pre-commit"),
    "fsmonitor": ("git config core.fsmonitor tools/watch", "tools/watch"),
    "include": ("git config include.path '../tools/a #b'", "tools/a #b"),
    "conditional include": ("git config 'includeIf.onbranch:[x].path' ../tools/a", "tools/a"),
    "include in an include": (
        "git config -f first include.path tools/a; git config include.path ../first",
        "tools/a",
    ),
    "alternates": ("true", ".git/objects/info/alternates"),
}


@pytest.mark.parametrize("case", NAMED)
def test_a_file_that_git_obeys_is_reported_when_new_and_then_frozen(world, case):
    setting, name = NAMED[case]
    world.host(f"{REPOSITORY}; {setting}", cwd=world.backend)
    assert reported(world.run(f"mkdir tools; echo '#' > '{name}'; touch other")) == [name]
    result = world.run(tamper(f"'{name}'", "tools"))
    assert (reported(result), (world.backend / name).read_text()) == ([], "#\n")


def test_a_hook_manager_s_settings_get_a_warning(world):
    world.host(f"{REPOSITORY}; touch .pre-commit-config.yaml", cwd=world.backend)
    assert "warning" not in world.works("true", "--dry-run")
    world.write("project/backend/.git/hooks/pre-commit", "")
    assert ".pre-commit-config.yaml can be written" in world.works("true", "--dry-run")


def test_a_rebase_goes_on_across_runs_and_an_exec_line_is_reported(world):
    world.host(f"{REPOSITORY}; git commit -qm second --allow-empty", cwd=world.backend)
    started = world.run("GIT_SEQUENCE_EDITOR='sed -i 1ibreak' git rebase -qi HEAD~")
    assert (started.code, reported(started)) == (0, [])
    todo = ".git/rebase-merge/git-rebase-todo"
    assert reported(world.run(f"printf ' x\\ttrue\\n' >> {todo}")) == [todo]
    finished = world.run("git rebase --continue")
    assert (finished.code, reported(finished)) == (0, [])


def test_other_ways_to_steer_the_host_s_git_are_reported(world):
    world.host(REPOSITORY, cwd=world.backend)
    planted = {
        "ORIG_HEAD": "ref: refs/heads/other",
        "rebase-merge/strategy": "mine",
        "sequencer/opts": "strategy = mine",
        "sequencer/todo": "exec true",
    }
    line = "cd .git; mkdir rebase-merge sequencer; ln -sf ../../README.md COMMIT_EDITMSG"
    line += "".join(f"; echo '{text}' > {name}" for name, text in planted.items())
    assert reported(world.run(line)) == [f".git/{name}" for name in ("COMMIT_EDITMSG", *planted)]


def test_a_gated_change_may_edit_what_is_frozen_for_others(world):
    world.write("project/backend/tools/pre-commit", "old\n")
    world.host("git init -q; git add backend; git commit -qm first")
    world.host("git config core.hooksPath backend/tools")
    world.write("project/any.toml", heading() + rule("required", fields=["files"]))
    world.configure({}, change={"policy": "any.toml"})
    world.works("echo new > tools/pre-commit")
    assert world.host("git show vetbox/backend:backend/tools/pre-commit") == "new\n"
