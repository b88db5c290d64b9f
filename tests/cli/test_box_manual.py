"""The examples in the pages on the box, and the limits that those pages state.

A block marked file=NAME is written to that file, and one marked add=NAME is added to it. Each line
of an sh block must succeed. Each command in a console block must print the lines that follow it,
where ... stands for any text.
"""

import json
import re
import shutil

import pytest
from services import Authority, CompanyProxy, Service, free_port
from support import EXAMPLES
from test_manual import BLOCK, page

pytestmark = pytest.mark.repetitive

BACKEND = '[agents.backend]\npath = "backend"\n'
REPOSITORY = "git init -qb main; git add -A; git commit -qm First --allow-empty"


@pytest.fixture
def world(ordinary_world):
    """The command is on PATH, and the project is an empty folder."""
    world = ordinary_world
    world.program = shutil.move(world.program, world.folder("bin"))
    world.environment["PATH"] = f"{world.top}/bin:/usr/bin:/bin"
    world.project = world.folder("me/shop")
    yield world
    for box in world.vetbox("ps", "--json").reports:
        world.vetbox("stop", box["agent"])


def with_denials_first(printed):
    """vetbox prints a denial while the command runs on, so it may land anywhere in its output."""
    denial = re.compile(r"vetbox: denied .*\n")
    return "".join(denial.findall(printed)) + denial.sub("", printed)


def check_console(world, text):
    for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", text, re.MULTILINE):
        printed = world.call("bash", "-c", f"exec 2>&1; {command}").out
        printed = with_denials_first(printed.replace(str(world.top), "/home"))
        pattern = ".*".join(map(re.escape, shown.split("...")))
        assert re.fullmatch(pattern, printed, re.DOTALL), f"$ {command}\n{printed}"


def follow(world, text):
    blocks = BLOCK.findall(text)
    assert blocks
    for _, language, action, name, body in blocks:
        if language == "console":
            check_console(world, body)
        elif language == "sh":
            world.host(body)
        else:
            assert action, f"this example is never run:\n{body}"
            file = world.project / name
            world.write(file, file.read_text() + body if action == "add" else body)


def stand_in(world, name, script="true"):
    world.write(f"bin/{name}", f"#!/bin/sh\n{script}\n", mode=0o755)


def configure(world, text=BACKEND):
    world.write("me/shop/vetbox.toml", text)


def test_the_guide_to_confining(world):
    """Both of its hosts are dialled through a stand-in for a proxy, so nothing leaves loopback."""
    authority = Authority.make(world.outside / "ca.pem", "DNS:api.example.com")
    with CompanyProxy() as proxy, Service(authority) as service:
        service.answer = lambda handler: handler.reply(b"ok\n")
        proxy.ports = dict.fromkeys(("api.example.com", "other.example.com"), service.server_port)
        world.environment |= {"HTTPS_PROXY": proxy.address, "SSL_CERT_FILE": authority.file}
        follow(world, page("confining").replace("[sandbox]\n", '[sandbox]\nproxy = "env"\n'))
    assert proxy.asked == ["CONNECT api.example.com:443"]


def test_the_page_on_the_box(world):
    """Limits on a whole box need a cgroup, so those settings are only loaded."""
    configure(world)
    world.write("me/shop/backend/app.py", "")
    world.folder("home/data")
    stand_in(world, "make")
    stand_in(world, "npm")
    follow(world, page("box"))
    assert world.check("--write", "backend/app.py")[0]


@pytest.mark.parametrize("name", ["configuration", "network", "command-check"])
def test_a_page_that_starts_no_box(world, name):
    configure(world)
    follow(world, page(name))
    with CompanyProxy() as proxy:
        planned = world.vetbox("run", "--dry-run", "backend", env={"HTTPS_PROXY": proxy.address})
    assert planned.code == 0, planned.err


def test_each_example_of_a_blocked_line_is_blocked(site):
    """The lines are only judged. None of them is run."""
    section = page("command-check").split("## Always blocked")[1].split("\n## ")[0]
    cells = [row.split(" | ")[1] for row in section.splitlines() if row.startswith("| ")]
    lines = re.findall("`(.*?)`", "".join(cells).replace("\\|", "|"))
    assert len(lines) > 5
    for line in lines:
        assert site.check("--command", line)[1].startswith("Blocked command:"), line


def test_the_page_on_secrets(world):
    world.environment["TRACKER_TOKEN"] = "a-made-up-token"
    with Service() as tracker:
        follow(world, page("secrets").replace("https://api.tracker.example", tracker.url))
    assert [each.headers["Authorization"] for each in tracker.requests] == [
        "Bearer a-made-up-token"
    ]


def test_the_page_on_a_lasting_box(world):
    configure(world)
    stand_in(world, "npm")
    follow(world, page("lasting").replace("3000", str(free_port())))


def test_the_page_on_git(world):
    world.host(REPOSITORY)
    follow(world, page("git"))
    assert world.host("git log -1 --format=%s fix") == "Fix\n"


def test_the_page_on_gated_runs(world):
    draft = (EXAMPLES / "schedule_draft_good.json").read_text()
    world.write("me/shop/planner/draft.py", f"open('schedule.json', 'w').write({draft!r})")
    follow(world, page("gated-runs").replace("-t ed25519", "-N '' -t ed25519"))
    assert world.vetbox("run", "planner").code == 0


def test_the_page_on_gated_changes(world):
    world.write("me/shop/backend/my-agent", "#!/bin/sh\necho Done > notes.txt\n", mode=0o755)
    report = "<testsuite><testcase name='a'/></testsuite>"
    stand_in(world, "pytest", f'echo "{report}" > "${{1#*=}}"')
    stand_in(world, "make")
    world.host(REPOSITORY)
    follow(world, page("changes"))
    for branch in "agents/backend", "vetbox/change":
        assert world.host(f"git show {branch}:backend/notes.txt") == "Done\n"


def test_the_page_on_hooks(world):
    follow(world, page("hooks"))
    assert (world.project / ".claude/settings.json").exists()


def test_the_page_on_mcp_starts_the_server_and_names_every_tool_and_argument(world):
    world.host("vetbox init")
    text = page("mcp").replace("/path/to", str(world.project))
    server = json.loads(BLOCK.search(text)[5])["mcpServers"]["vetbox"]
    hello = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "test"}}
    requests = "".join(
        json.dumps({"jsonrpc": "2.0", "id": method, "method": method, "params": params}) + "\n"
        for method, params in (("initialize", hello), ("tools/list", {}))
    )
    answers = world.call(server["command"], *server["args"], input=requests.encode()).reports
    tools = answers[1]["result"]["tools"]
    names = {name for tool in tools for name in (tool["name"], *tool["inputSchema"]["properties"])}
    assert {"run", "refs"} <= names
    assert [name for name in names if f"`{name}`" not in text] == []


# For each command in the table of git.md: a line that uses it, and a line that succeeds outside the
# box if the result was kept. Reading commands have no result to keep.
GIT_COMMANDS = {
    "status": ("git status", None),
    "diff": ("git diff", None),
    "log": ("git log", None),
    "add": ("touch new; git add new", "git ls-files --error-unmatch new"),
    "commit": ("git commit --allow-empty -m Mine", "git log | grep Mine"),
    "restore": ("touch new; git add new; git restore --staged new", "test -e new"),
    "reset": ("git reset --hard ahead", "test -e theirs"),
    "merge": ("git merge ahead", "test -e theirs"),
    "rebase": ("git rebase ahead", "test -e theirs"),
    "branch": ("git branch mine", "git rev-parse mine"),
    "switch -c": ("git switch -c mine", "git rev-parse mine"),
    "stash": ("echo more >> app; git stash", "git rev-parse stash"),
    "tag": ("git tag mine", "git rev-parse mine"),
    "gc": ("git gc", "git count-objects -v | grep 'packs: 1'"),
    "fetch": ("git fetch origin", "git log origin/main | grep Ahead"),
    "pull": ("git pull --ff-only origin main", "test -e theirs"),
    "push": ("git push origin HEAD:refs/heads/mine", "git ls-remote --exit-code origin mine"),
    "config": ("git config my.key value", "git config my.key"),
    "remote add": ("git remote add mine /nowhere", "git remote get-url mine"),
}
GIT_PLACES = ["top", "worktree", "subfolder", "change"]


def git_table_rows():
    section = page("git").split("## What works where")[1].split("\n## ")[0]
    rows = [row.strip("| ").split(" | ") for row in section.splitlines() if row.startswith("| `")]
    return [(name, cells[1:]) for cells in rows for name in re.findall("`(.*?)`", cells[0])]


def test_the_table_of_git_commands_has_those_that_are_tried():
    assert sorted(name for name, _ in git_table_rows()) == sorted(GIT_COMMANDS)


def try_git_command(world, place, name):
    """Gives the word that the table should have. Each command gets a repository of its own."""
    line, was_kept = GIT_COMMANDS[name]
    folder = world.folder(f"me/{name}")
    world.host(
        f"""cp -a {world.project} repository; cd repository
        git clone -q --bare . ../remote; git -C ../remote branch -f main ahead
        git remote add origin "$PWD/../remote"; git worktree add -q ../tree -b fix""",
        cwd=folder,
    )
    top = folder / ("tree" if place == "worktree" else "repository")
    settings = f'[agents.a]\npath = "{"sub" if place == "subfolder" else "."}"\n'
    settings += 'write_access = ["../remote"]\n' + "change = {}\n" * (place == "change")
    world.write(top / "vetbox.toml", settings)
    result = world.vetbox("run", "--no-gate", "a", "-c", f"set -e; {line}", cwd=top / "sub")
    assert result.code != 125, result.err
    if result.code != 0:
        return "No"
    is_kept = not was_kept or world.call("sh", "-c", was_kept, cwd=top / "sub").code == 0
    return "Yes" if is_kept else "Not kept"


@pytest.mark.parametrize("place", GIT_PLACES)
def test_each_git_command_does_what_the_table_says(world, place):
    world.write("me/shop/sub/app", "app\n")
    world.host(f"""{REPOSITORY}
        git switch -qc ahead; touch sub/theirs; git add -A; git commit -qm Ahead
        git switch -q main; rm .git/hooks/*""")
    promised = {name: cells[GIT_PLACES.index(place)] for name, cells in git_table_rows()}
    assert {name: try_git_command(world, place, name) for name in promised} == promised


def test_the_settings_of_hooks_are_writable_where_the_page_on_git_says(world):
    configure(world, '[agents.backend]\npath = "."\n')
    for name in ".claude/settings.json", "sub/.claude/settings.json":
        world.write(f"me/shop/{name}", "{}")
    assert world.run("echo >> .claude/settings.json").code == 1
    for name, is_reported in {
        ".claude/settings.local.json": True,
        "sub/.claude/settings.json": True,
        ".claude/hooks/check.sh": False,
        ".mcp.json": False,
    }.items():
        result = world.run(f"mkdir -p .claude/hooks; echo >> {name}")
        assert (result.code, name in result.err) == (0, is_reported), name
