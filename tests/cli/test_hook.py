"""Events in the shape that each agent documents. Their commands are only judged, never run."""

import json
import os
import signal

import pytest
from diffs import edit
from gated import BAD, EARLIER, GOOD, OUTPUT, gate, released
from hypothesis import given, settings
from hypothesis import strategies as st
from support import heading, rule

EVENTS = {
    "claude": ("PreToolUse", "PostToolUse", "Stop"),
    "codex": ("PreToolUse", "PostToolUse", "Stop"),
    "gemini": ("BeforeTool", "AfterTool", "AfterAgent"),
}
COMMON = {
    "claude": {"transcript_path": "/t.jsonl", "permission_mode": "default"},
    "codex": {"transcript_path": None, "model": "m", "turn_id": "1", "permission_mode": "default"},
    "gemini": {"transcript_path": "/t.json", "timestamp": "2026-09-01T10:00:00.000Z"},
}
BEFORE, AFTER, STOP = range(3)
each_client = pytest.mark.parametrize("client", EVENTS)


def patch(*lines):
    return "\n".join(["*** Begin Patch", *lines, "*** End Patch", ""])


def write_call(client, path):
    if client == "codex":
        return "apply_patch", {"command": patch(f"*** Add File: {path}", "+x")}
    return "Write" if client == "claude" else "write_file", {"file_path": str(path), "content": "x"}


def shell_call(client, line):
    return "run_shell_command" if client == "gemini" else "Bash", {"command": line}


def event(site, client, point, call=None, **more):
    made = {"session_id": "s1", "cwd": str(site.backend), "hook_event_name": EVENTS[client][point]}
    made |= {"tool_name": call[0], "tool_input": call[1]} if call else {"stop_hook_active": False}
    made |= {"tool_response": {"success": True}} if point == AFTER else {}
    return made | COMMON[client] | more


def send(site, message, *arguments, **options):
    """The reason for a block, or None."""
    raw = message if isinstance(message, bytes) else json.dumps(message).encode()
    result = site.vetbox("hook", *(arguments or ["backend"]), input=raw, **options)
    assert (result.code, bool(result.err), result.out) in [(0, False, ""), (2, True, "")], result
    assert len(result.err) < 10_000
    return result.err or None


def before(site, tool, arguments, **more):
    return send(site, event(site, "claude", BEFORE, (tool, arguments), **more))


def gives_up(site, message, *arguments, **options):
    raw = json.dumps(message).encode()
    result = site.vetbox("hook", *(arguments or ["backend"]), input=raw, **options)
    assert (result.code, result.err, list(result.json)) == (0, "", ["systemMessage"])
    return result.json["systemMessage"]


@each_client
def test_writes_and_commands_are_judged_by_the_zones(site, client):
    def ask(call):
        return send(site, event(site, client, BEFORE, call))

    assert ask(write_call(client, site.backend / "new/app.py")) is None
    assert ask(write_call(client, "app.py")) is None
    assert ask(write_call(client, "../frontend/index.html")) == (
        "vetbox refused to write ../frontend/index.html: Not in agent territory (read-only)"
        f"  (zone project)\nThe territory of agent backend is {site.backend}\n"
    )
    assert ask(shell_call(client, "make test > test.log 2>/dev/null")) is None
    assert "Blocked command: sudo" in ask(shell_call(client, "sudo make install"))
    assert "read-only" in ask(shell_call(client, "echo x > ../README.md"))


@pytest.mark.parametrize(
    ("tool", "field", "more"),
    [
        ("Read", "file_path", {}),
        ("Grep", "path", {"pattern": "x"}),
        ("Glob", "path", {"pattern": "**/*.py"}),
        ("view_image", "path", {}),
        ("read_file", "file_path", {}),
        ("list_directory", "dir_path", {}),
        ("glob", "dir_path", {"pattern": "*"}),
        ("glob", "path", {"pattern": "*"}),
        ("grep_search", "dir_path", {"pattern": "x"}),
        ("search_file_content", "path", {"pattern": "x"}),
    ],
)
def test_tools_that_read(site, tool, field, more):
    assert before(site, tool, {field: "../frontend"} | more) is None
    assert "off limits" in before(site, tool, {field: "../framework"} | more)
    assert "System path blocked" in before(site, tool, {field: "~/.ssh"} | more)


@pytest.mark.parametrize(
    ("tool", "field"),
    [
        ("Edit", "file_path"),
        ("MultiEdit", "file_path"),
        ("NotebookEdit", "notebook_path"),
        ("replace", "file_path"),
    ],
)
def test_tools_that_edit(site, tool, field):
    assert before(site, tool, {field: "app.py"}) is None
    assert "read-only" in before(site, tool, {field: "../README.md"})


def test_a_pattern_cannot_lead_out_of_the_project(site):
    for pattern in ("**/*.py", "../shared/*.txt", "{a,b}/*"):
        assert before(site, "Glob", {"pattern": pattern}) is None
    for pattern in (f"{site.outside}/*", "../../outside/**", "~/.ssh/*", "../framework/*", "*.pem"):
        assert before(site, "Glob", {"pattern": pattern})
        assert before(site, "read_many_files", {"include": ["app.py", pattern]})
    assert before(site, "Grep", {"pattern": "/etc/.*", "path": None}) is None
    assert before(site, "Grep", {"pattern": "x"}, cwd=str(site.outside))


def test_paths_start_where_the_agent_is(site):
    line = {"command": "touch made.txt"}
    assert before(site, "Bash", line, cwd=str(site.project))
    assert before(site, "run_shell_command", line | {"dir_path": "../frontend"})
    inside = line | {"dir_path": "backend"}
    assert before(site, "run_shell_command", inside, cwd=str(site.project)) is None
    site.link("way", site.backend)
    assert before(site, "Bash", line, cwd=str(site.top / "way")) is None


def test_a_step_back_over_a_link_is_judged_both_ways(site):
    site.link("project/backend/out", site.project / "frontend")
    site.link("project/backend/deep", site.folder("project/backend/a/b/c"))
    assert before(site, "Write", {"file_path": "out/index.html"})
    assert before(site, "Write", {"file_path": "out/../x"})
    assert before(site, "Write", {"file_path": "deep/../../README.md"})
    assert before(site, "Write", {"file_path": "deep/../x"}) is None


@pytest.mark.parametrize(
    ("lines", "reason"),
    [
        (["*** Update File: app.py", "@@", "-a", "+b", "*** End of File"], None),
        (["*** Add File: a b.md", "+*** Delete File: ../README.md"], None),
        (["*** Add File: a", "+x", "*** Delete File: ../README.md"], "../README.md"),
        (["*** Add File: a", "+x", " \u2003*** Update File: ../README.md \r"], "../README.md:"),
        (["*** Update File: app.py", "*** Move to: ../app.py", "@@", "+x"], "../app.py"),
        (["*** Update File: ../README.md", "*** Move to: mine.md"], "../README.md"),
        (["*** Add File: a", "+x", "*** Copy File: ../x"], "unknown heading"),
        ([], "names no file"),
    ],
)
def test_every_file_of_a_patch_counts(site, lines, reason):
    text = patch(*lines)
    for tool, command in (("apply_patch", text), ("Bash", f"apply_patch <<'END'\n{text}END")):
        found = before(site, tool, {"command": command})
        assert reason in found if reason else found is None


READ_ONLY, HIDDEN, OFF_LIMITS = "read-only", "Hidden by the configuration", "off limits"
CHANGE = {"old_string": "a", "new_string": "b"}


@pytest.mark.parametrize(
    ("tool", "arguments", "reason"),
    [
        ("write_file", {"file_path": "@../README.md"}, READ_ONLY),
        ("write_file", {"file_path": "@/../README.md"}, READ_ONLY),
        ("write_file", {"file_path": "@\\out/index.html"}, READ_ONLY),
        ("write_file", {"file_path": "@app.py"}, None),
        ("write_file", {"file_path": "@scope/new.py"}, None),
        ("write_file", {"file_path": "%2e%2E%2fREADME.md"}, READ_ONLY),
        ("write_file", {"file_path": "%2e%2e/100%.md"}, None),
        ("write_file", {"file_path": "%2e%2e/%ff.md"}, None),
        ("write_file", {"file_path": "a%20b.md"}, None),
        ("Write", {"file_path": "%2e%2e/README.md"}, None),
        ("replace", {"file_path": "%252e%252e/README.md", "old_string": ""}, READ_ONLY),
        ("replace", {"file_path": "coded"} | CHANGE, READ_ONLY),
        ("replace", {"file_path": "key.pem"} | CHANGE, "give the whole path"),
        ("replace", {"file_path": "index.html"} | CHANGE, "give the whole path"),
        ("replace", {"file_path": "@app.py"} | CHANGE, None),
        ("replace", {"file_path": "new.py", "old_string": ""}, None),
        ("read_file", {"file_path": "@../.env"}, HIDDEN),
        ("read_file", {"file_path": "certs/key%2epem"}, HIDDEN),
        ("grep_search", {"dir_path": "../%66ramework"}, OFF_LIMITS),
        ("grep_search", {"include_pattern": "../framework/*.py"}, OFF_LIMITS),
        ("grep_search", {"include_pattern": "*.{py,js}"}, None),
        ("grep_search", {"include_pattern": "!*.pem"}, None),
        ("glob", {"dir_path": "%2e%2e", "pattern": "FRAMEWORK/*"}, OFF_LIMITS),
        ("glob", {"pattern": "../*"}, None),
        ("read_many_files", {"include": ["../.ENV"]}, HIDDEN),
        ("read_many_files", {"include": ["..\\.env"]}, HIDDEN),
        ("read_many_files", {"include": ["../.en?"]}, HIDDEN),
        ("read_many_files", {"include": ["../@(.env)"]}, HIDDEN),
        ("read_many_files", {"include": ["*/key.*"]}, HIDDEN),
        ("read_many_files", {"include": ["../f*/**/*.py"]}, OFF_LIMITS),
        ("read_many_files", {"include": ["part{1..9}"]}, "range of numbers"),
        ("read_many_files", {"include": ["../*.md", "../f*end/*", "**/*.py"]}, None),
        ("Glob", {"pattern": "../{shared,framework}/*"}, OFF_LIMITS),
        ("Glob", {"pattern": "**/../../outside/*"}, "could lead anywhere"),
        ("Glob", {"path": " ../framework\ufeff", "pattern": "*"}, OFF_LIMITS),
        ("Grep", {"path": "\u00a0../framework\n"}, OFF_LIMITS),
        ("Grep", {"path": "\u200b../framework"}, None),
        ("NotebookEdit", {"notebook_path": " ../a.ipynb"}, READ_ONLY),
        ("Read", {"file_path": "9.00 AM.png"}, HIDDEN),
        ("apply_patch", {"command": patch("*** Add File: odd\u200b ", "+x")}, READ_ONLY),
        ("run_shell_command", {"command": "touch x", "dir_path": "deep/../.."}, READ_ONLY),
    ],
    ids=ascii,
)
def test_every_path_that_a_tool_could_use_is_judged(site, tool, arguments, reason):
    site.link("project/backend/out", "../frontend")
    site.link("project/backend/scope", "../frontend")
    site.folder("project/backend/@scope")
    site.link("project/backend/deep", site.folder("project/backend/a/b"))
    site.link("project/backend/coded", site.write("project/backend/%2e%2e/README.md", "a"))
    site.link("project/backend/9.00\u202fAM.png", "../.env")
    site.link("project/backend/odd\u200b", "../README.md")
    found = before(site, tool, arguments)
    assert reason in str(found) if reason else found is None


def test_a_refusal_names_the_path_that_the_tool_would_use(site):
    said = before(site, "write_file", {"file_path": "@../README.md"})
    assert f"write @../README.md, which can mean {site.project}/README.md: " in said


@each_client
def test_only_claude_code_takes_a_tilde_for_the_home(site, client):
    site.configure(write_access=["~/notes"])
    asked = event(site, client, BEFORE, write_call(client, "~/notes/x"), cwd=str(site.project))
    assert (send(site, asked) is None) == (client == "claude")


def test_an_output_is_known_under_any_spelling(site):
    gate(site)
    site.write("project/backend/out.json", BAD)
    for path in ("@out.json", "out%2ejson"):
        assert "FAIL NAMED" in send(site, event(site, "gemini", AFTER, write_call("gemini", path)))


@pytest.mark.parametrize(
    ("line", "is_refused"),
    [
        ("bash -c touch ../x", True),
        ("/bin/SH -C 'touch ../x'", True),
        ("cmd /d /C touch ../x", True),
        ("'a b/pwsh.exe' -NoProfile -Command touch ../x", True),
        ("bash -c ' cmd /c touch ../x'", True),
        ("bash -c 'touch x'", False),
        ("bash -c ls", False),
        ("bash build.sh -c x", False),
        ("pwsh -File build.ps1", False),
    ],
)
def test_a_wrapper_that_gemini_cli_takes_off_hides_no_command(site, line, is_refused):
    found = before(site, "run_shell_command", {"command": line})
    assert "by itself" in found if is_refused else found is None


def test_a_patch_after_cd_is_not_guessed_at(site):
    text = patch("*** Add File: x", "+x")
    assert "by itself" in before(site, "Bash", {"command": f"cd .. && apply_patch <<E\n{text}E"})
    assert before(site, "Bash", {"command": "grep -r apply_patch ."}) is None


@pytest.mark.parametrize(
    "name",
    [
        ".claude/settings.json",
        ".claude/settings.local.json",
        ".codex/hooks.json",
        ".codex/config.toml",
        ".gemini/settings.json",
        "vetbox.toml",
        "policy.toml",
    ],
)
def test_an_agent_that_owns_the_project_cannot_change_what_judges_it(site, name):
    gate(site, {}, False, path=".")
    top = {"cwd": str(site.project)}
    site.link("project/alias", name)
    for path in (name, f"backend/../{name}", "alias"):
        assert "read-only" in before(site, "Write", {"file_path": path}, **top)
    for line in (f"echo x > {name}", f"rm -r {name.split('/')[0]}", f"sed -i s/a/b/ {name}"):
        assert "read-only" in before(site, "Bash", {"command": line}, **top)
    assert before(site, "Bash", {"command": f"cat {name}"}, **top) is None
    assert before(site, "Write", {"file_path": ".claude/commands/go.md"}, **top) is None


def test_the_runtime_counts_as_it_does_for_check(site):
    site.write("project/.venv/pyvenv.cfg", "home = /usr/bin\n")
    site.write("project/.venv/pip.conf", "SECRET")
    site.environment["PATH"] += f":{site.folder('project/.venv/bin')}"
    for line, is_allowed in (
        ("cat ../.venv/pip.conf", False),
        ("cat pip.conf credentials.md", True),
        ("cat /usr/include/stdio.h > /tmp/vetbox-scratch.txt", True),
        ("touch /usr/x", False),
    ):
        assert site.check("--command", line)[0] == is_allowed
        assert (before(site, "Bash", {"command": line}) is None) == is_allowed
    assert before(site, "Read", {"file_path": "../.venv/pip.conf"})
    for path in ("credentials.md", f"/usr/..{site.backend}/app.py"):
        assert before(site, "Read", {"file_path": path}) is None


def test_other_tools_are_left_to_the_agent_s_own_permissions(site):
    assert before(site, "WebFetch", {"url": "https://example.com"}) is None
    assert before(site, "mcp__notes__add", "free text") is None
    assert before(site, "Monitor", {"ws": {}}) is None
    assert "Blocked command" in before(site, "Monitor", {"command": "sudo true"})
    assert "POSIX" in before(site, "PowerShell", {"command": "dir"})


@each_client
def test_a_written_output_is_judged_and_never_released(site, client):
    gate(site)
    written = event(site, client, AFTER, write_call(client, "out.json"))
    site.write("project/backend/out.json", BAD)
    assert "FAIL NAMED" in send(site, written)
    assert send(site, event(site, client, AFTER, write_call(client, "app.py"))) is None
    site.write("project/backend/out.json", GOOD)
    assert send(site, written) is None
    assert send(site, event(site, client, STOP)) is None
    assert released(site) == EARLIER


@each_client
def test_a_stop_is_blocked_until_the_attempts_are_spent(site, client):
    gate(site, attempts=2)
    stop, again = event(site, client, STOP), event(site, client, STOP, stop_hook_active=True)
    assert "missing" in send(site, stop)
    site.write("project/backend/out.json", BAD)
    assert "FAIL NAMED" in send(site, again)
    for message in (again, stop):
        told = gives_up(site, message)
        assert ("FAILED" in told, "FAIL NAMED" in told) == (True, True)
    assert send(site, stop | {"session_id": "../another"})
    site.write("project/backend/out.json", GOOD)
    assert send(site, stop) is None
    site.write("project/backend/out.json", BAD)
    assert send(site, stop)
    assert len(list((site.home / ".local/state/vetbox/hooks").iterdir())) == 2


def test_the_user_is_told_before_claude_code_overrides_a_block(site):
    gate(site, attempts=20)
    capped = {"env": {"CLAUDE_PROJECT_DIR": "/", "CLAUDE_CODE_STOP_HOOK_BLOCK_CAP": "2"}}
    stop, again = event(site, "claude", STOP), event(site, "claude", STOP, stop_hook_active=True)
    tool = event(site, "claude", BEFORE, shell_call("claude", "ls"))
    blocked = [bool(send(site, each, **capped)) for each in (stop, again, tool, again, again)]
    assert blocked == [True, True, False, True, True]
    assert "FAILED, and Claude Code allows no more" in gives_up(site, again, **capped)
    assert send(site, stop, **capped)
    for _ in range(3):
        assert send(site, event(site, "gemini", STOP, stop_hook_active=True), **capped)


def test_a_stop_that_cannot_be_counted_blocks_once(site):
    gate(site, attempts=5)
    nowhere = {"XDG_STATE_HOME": str(site.project / "README.md")}
    assert send(site, event(site, "claude", STOP), env=nowhere)
    again = event(site, "claude", STOP, stop_hook_active=True)
    assert "missing" in gives_up(site, again, env=nowhere)
    assert "missing" in gives_up(site, again | {"session_id": None})


def test_an_output_that_is_a_link_or_a_pipe_is_not_read(site):
    gate(site, attempts=2)
    site.link("project/backend/out.json", "../approved/out.json")
    assert "link" in send(site, event(site, "claude", STOP))
    (site.backend / "out.json").unlink()
    os.mkfifo(site.backend / "out.json")
    assert "pipe" in send(site, event(site, "claude", STOP))


def test_long_feedback_is_shared_among_the_outputs(site):
    outputs = [{"file": f"backend/{n}.json", "policy": "policy.toml"} for n in range(5)]
    gate(site, outputs=outputs)
    rules = (rule("enum", f"R{n}", scope="[]", field="a", allowed=["é" * 70]) for n in range(30))
    site.write("project/policy.toml", heading() + "".join(rules))
    for output in outputs:
        site.write(f"project/{output['file']}", json.dumps([{"a": "ü" * 70}] * 20))
    reason = send(site, event(site, "claude", STOP))
    assert all(f"{output['file']} does not pass" in reason for output in outputs)


@each_client
@pytest.mark.parametrize(
    ("name", "text", "reason"),
    [
        ("vetbox.toml", None, "there is no vetbox.toml"),
        ("vetbox.toml", "[agents.backend]\npth = 1", "pth"),
        ("vetbox.toml", '[agents.other]\npath = "x"', "backend"),
        ("policy.toml", heading() + rule("requird"), "did you mean 'required'"),
        ("policy.toml", None, "policy.toml"),
    ],
)
def test_a_broken_set_up_blocks_but_cannot_loop(site, client, name, text, reason):
    gate(site)
    site.write("project/backend/out.json", GOOD)
    (site.project / name).unlink()
    if text:
        site.write(f"project/{name}", text)
    for point in (BEFORE, AFTER):
        assert reason in send(site, event(site, client, point, write_call(client, "out.json")))
    assert reason in send(site, event(site, client, STOP))
    assert reason in gives_up(site, event(site, client, STOP, stop_hook_active=True))


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (b"", "empty"),
        (b'{"hook_event_name": "PreTo', "truncated"),
        (b"[]", "not an object"),
        (b"\xff{}", "UTF-8"),
        (b'{"cwd": "/", "cwd": "/"}', "repeated"),
        (b"[" * 100_000, "256"),
        ({"hook_event_name": None}, "hook_event_name must be text"),
        ({"hook_event_name": "SessionEnd"}, "nothing to say at 'SessionEnd'"),
        ({"cwd": "backend"}, "absolute"),
        ({"tool_name": 1}, "tool_name must be text"),
        ({"tool_input": "app.py"}, "not an object"),
        ({"tool_input": {"path": "app.py"}}, "file_path is missing"),
        ({"tool_input": {"file_path": ["app.py"]}}, "must be text"),
        ({"tool_input": {"file_path": "app.py\0/../../x"}}, "NUL"),
        ({"tool_input": {"file_path": "a/" * 3000}}, "too long"),
        ({"tool_input": {"file_path": "/\x1b[2J\nforged"}}, "\\nforged"),
        ({"tool_name": "Bash", "tool_input": {"command": "echo 'open"}}, "parse"),
    ],
    ids=lambda each: str(each)[:30],
)
def test_a_malformed_event_blocks(site, change, reason):
    good = event(site, "claude", BEFORE, write_call("claude", "app.py"))
    assert reason in send(site, change if isinstance(change, bytes) else good | change)


def test_both_sides_of_the_size_limit(site):
    good = json.dumps(event(site, "claude", BEFORE, write_call("claude", "app.py"))).encode()
    assert send(site, good.ljust(64 << 20)) is None
    assert "64 MiB" in send(site, good.ljust((64 << 20) + 1))


def test_wrong_arguments_block(site):
    assert "no AGENT" in send(site, b"{}", "--config", "vetbox.toml")


def test_a_crash_blocks(site):
    with site.start(site.program, "hook", "backend") as process:
        # More than a pipe holds, so the hook is reading by the time that this returns.
        process.stdin.write(b" " * (1 << 20))
        process.stdin.flush()
        process.send_signal(signal.SIGSEGV)
        assert (process.wait(60), b"crashed" in process.stderr.read()) == (2, True)


anything = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text("/.~*{@%2 \n\0a'$(é", max_size=12),
    lambda inner: st.lists(inner, max_size=2),
    max_leaves=3,
)


@settings(max_examples=150)
@given(
    st.sampled_from(
        [
            "Bash",
            "Write",
            "Glob",
            "Grep",
            "apply_patch",
            "read_many_files",
            "replace",
            "run_shell_command",
        ]
    ),
    st.fixed_dictionaries(
        dict.fromkeys(["command", "file_path", "pattern", "include"], anything),
        optional=dict.fromkeys(["path", "dir_path"], anything),
    ),
)
def test_any_arguments_get_one_of_the_two_answers(site, tool, arguments):
    reason = before(site, tool, arguments)
    assert reason is None or reason.startswith(("vetbox refused", "vetbox cannot judge"))


def test_an_agent_with_no_outputs_may_stop(site):
    assert send(site, event(site, "claude", STOP)) is None
    gate(site, outputs=[OUTPUT | {"policy": "builtin:schedule"}])
    assert send(site, event(site, "claude", STOP))


def test_a_patch_as_an_output_is_judged_at_the_lines_that_it_changes(site):
    site.configure(outputs=[{"file": "backend/fix.patch", "policy": "builtin:code_change"}])
    site.write(
        "project/backend/fix.patch", edit("test_a.py", "+@pytest.mark.skip", " def test_a():")
    )
    assert "- test_a.py:1: " in send(site, event(site, "claude", STOP))
