import json
import re
import shutil

import pytest
from gated import gate
from test_hook import AFTER, BEFORE, EVENTS, each_client, event, write_call

FILES = {
    "claude": ".claude/settings.json",
    "codex": ".codex/hooks.json",
    "gemini": ".gemini/settings.json",
}
THEIRS = {"type": "command", "command": "/bin/lint && vetbox hook --config x y"}


def install(site, client, agent="backend", **options):
    result = site.vetbox("hook", "--install", client, agent, **options)
    assert (result.code, result.err) == (0, "")
    return json.loads((site.project / FILES[client]).read_text())


def call_as_the_agent_would(site, handler, message):
    raw = json.dumps(message).encode()
    return site.call("sh", "-c", handler["command"], input=raw, cwd=site.outside)


@each_client
def test_the_installed_line_works_from_anywhere(site, client):
    site.program = shutil.move(site.program, site.folder("it's $HOME; `é`"))
    hooks = install(site, client, cwd=site.backend)["hooks"]
    assert tuple(hooks) == (*EVENTS[client], "SessionStart")
    [[handler]] = [group["hooks"] for group in hooks[EVENTS[client][BEFORE]]]
    assert handler["timeout"] == (30_000 if client == "gemini" else 30)
    assert handler.get("onFailure") == ("block" if client == "claude" else None)
    for path, code in (("app.py", 0), ("../README.md", 2)):
        message = event(site, client, BEFORE, write_call(client, path))
        assert call_as_the_agent_would(site, handler, message).code == code
    [after] = hooks[EVENTS[client][AFTER]]
    assert re.search(after["matcher"], write_call(client, "x")[0])
    assert not re.search(after["matcher"], "TodoWrite")
    assert install(site, client)["hooks"] == hooks


@pytest.mark.parametrize("client", ["codex", "gemini"])
def test_a_tool_is_blocked_when_vetbox_is_gone(site, client):
    [handler] = install(site, client)["hooks"][EVENTS[client][BEFORE]][0]["hooks"]
    shutil.move(site.program, site.outside)
    result = call_as_the_agent_would(site, handler, {})
    assert (result.code, "not found" in result.err) == (2, True)


@each_client
def test_other_settings_survive_and_a_second_time_changes_nothing(site, client):
    first = EVENTS[client][BEFORE]
    theirs = {
        "model": "é\u202e",
        "hooks": {"SessionEnd": [{"hooks": [THEIRS]}], first: [{"hooks": [THEIRS]}, "odd"]},
        "limit": 12345678901234567890123,
    }
    path = site.write(f"project/{FILES[client]}", "\ufeff" + json.dumps(theirs), mode=0o640)
    merged = install(site, client)
    assert list(merged) == list(theirs)
    assert merged | {"hooks": theirs["hooks"]} == theirs
    assert merged["hooks"]["SessionEnd"] == theirs["hooks"]["SessionEnd"]
    assert merged["hooks"][first][:-1] == theirs["hooks"][first]
    assert path.stat().st_mode & 0o777 == 0o640
    merged["hooks"][first].reverse()
    path.write_text(json.dumps(merged, indent=7))
    earlier = site.snapshot("project")
    assert "already" in site.vetbox("hook", "--install", client, "backend").out
    assert site.snapshot("project") == earlier


def test_a_new_hook_takes_the_place_of_the_old(site):
    old = install(site, "claude")
    old["hooks"]["Stop"][0]["hooks"].append(THEIRS)
    old["hooks"]["PreToolUse"] *= 2
    site.write("project/.claude/settings.json", json.dumps(old))
    site.program = shutil.move(site.program, site.outside)
    new = install(site, "claude", "frontend")["hooks"]
    assert new["Stop"].pop(0) == {"hooks": [THEIRS]}
    line = f"{site.program} hook --config {site.project}/vetbox.toml frontend"
    assert [[group["hooks"][0]["command"] for group in each] for each in new.values()] == [
        [line]
    ] * 4


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ('{\n// mine\n"a": 1}', "settings.json:2:1: only plain JSON"),
        ('{"a": 1, "a": 2}', "repeated"),
        ("[]", "an object is expected"),
        ('{"hooks": []}', "hooks is a list"),
        ('{"hooks": {"Stop": {}}}', "Stop is an object"),
    ],
)
def test_settings_that_are_not_understood_are_left_alone(site, text, reason):
    path = site.write("project/.claude/settings.json", text)
    result = site.vetbox("hook", "--install", "claude", "backend")
    assert (result.code, reason in result.err, path.read_text()) == (2, True, text), result.err


def test_a_link_is_followed_only_if_no_agent_could_have_made_it(site):
    target = site.write("outside/settings.json", "")
    site.folder("project/.claude")
    link = site.link("project/.claude/settings.json", target)
    site.configure(others=False, path=".")
    assert site.vetbox("hook", "--install", "claude", "backend").code == 2
    assert target.read_text() == ""
    site.configure()
    assert (install(site, "claude"), link.is_symlink()) == (json.loads(target.read_text()), True)


@pytest.mark.parametrize(
    ("attempts", "theirs", "expected"),
    [(8, None, None), (9, None, "9"), (3, "2", "3"), (9, "20", "20"), (9, "0", "0")],
)
def test_claude_code_s_cap_on_stops_is_raised_to_the_attempts(site, attempts, theirs, expected):
    cap = "CLAUDE_CODE_STOP_HOOK_BLOCK_CAP"
    gate(site, attempts=attempts)
    if theirs:
        site.write("project/.claude/settings.json", json.dumps({"env": {cap: theirs, "A": "b"}}))
    variables = install(site, "claude").get("env", {})
    assert (variables.get(cap), variables.get("A")) == (expected, theirs and "b")
    assert "already" in site.vetbox("hook", "--install", "claude", "backend").out
    assert "env" not in install(site, "codex")


def test_installing_says_what_the_hook_cannot_see(site):
    def said(client, agent):
        return site.vetbox("hook", "--install", client, agent).out

    assert "write_stdin" in said("codex", "backend")
    for_another = said("gemini", "frontend")
    assert ("workspace" in for_another, "write_stdin" in for_another) == (True, False)


def test_doctor_says_what_an_installed_hook_cannot_do(ordinary_world):
    world = ordinary_world

    def notes():
        return "".join(re.findall("^note .*", world.vetbox("doctor").out, re.MULTILINE))

    gate(world, attempts=3)
    assert not re.search("write_stdin|workspace|in a row", notes())
    for client in FILES:
        install(world, client)
    assert re.findall("write_stdin|workspace|in a row", notes()) == ["write_stdin", "workspace"]
    gate(world, attempts=9)
    assert "be blocked 8 times in a row, and attempts is 9" in notes()


def test_wrong_names_install_nothing(site):
    assert "did you mean 'claude'" in site.vetbox("hook", "--install", "cluade", "backend").err
    assert site.vetbox("hook", "--install", "claude", "nobody").code == 2
    assert not (site.project / ".claude").exists()
