"""`with sandbox.open(agent) as box`, and secrets from Python."""

import asyncio
import pickle
import sys
import threading

import pytest
import vetbox
from gated import records
from model_server import ModelServer
from services import Authority, Service
from vetbox import BoxError, ConfigError, Sandbox
from world import wait_until

SERVER = "python3 -m http.server 3000 & until curl -so /dev/null localhost:3000; do :; done"


@pytest.fixture
def sandbox(project):
    made = Sandbox(project)
    made.set_territory("backend", "backend")
    return made


def test_servers_and_tmp_last_and_one_trace_covers_all(sandbox, project):
    with sandbox.open("backend", trace="run.jsonl") as box:
        assert box.run(f"echo kept > /tmp/note; {SERVER}")
        assert box.run(["curl", "-s", "localhost:3000/app.py"]).stdout == "print('app.py')"
        assert box.run("cat - /tmp/note", input="given ").stdout == "given kept\n"
        assert box.run("cat").stdout == ""
        assert box.run("sleep 600", timeout=1).returncode == 124
        assert box.run("sudo true").blocked
        [denial] = box.run("touch ../x").denials
        assert (denial.path, box.denials) == (str(project / "x"), [denial])
        with pytest.raises(ConfigError, match="cwd must lie in the territory"):
            box.run("true", cwd="..")
        assert box.run("curl -fs localhost:3000")
    assert len(records(box.trace, "command")) == 8
    assert vetbox.replay(box.trace).ok
    with pytest.raises(BoxError, match="closed"):
        box.run("true")


def test_its_tools_share_it_and_a_server_works_while_python_does_not(sandbox, project):
    with sandbox.open("backend") as box:
        run_command, read_file, write_file, _ = box.tools()
        assert "/tmp lasts" in run_command.__doc__
        run_command("(until [ -e go ]; do sleep .02; done; cp go /tmp/copy; touch done) &")
        (project / "backend/go").write_text("from outside")
        wait_until((project / "backend/done").exists)
        assert run_command("cat /tmp/copy") == read_file("go") == "from outside"
        assert read_file("/tmp/copy") == "from outside"
        assert write_file("../x", "").startswith("Refused")
        assert run_command("seq 100000; echo FAILED at the end").count("FAILED at the end") == 1


def test_closing_or_cancelling_ends_a_command_that_is_under_way(sandbox, project):
    started = project / "backend/started"
    with sandbox.open("backend", trace="run.jsonl") as box:
        closer = threading.Thread(target=lambda: (wait_until(started.exists), box.close()))
        closer.start()
        with pytest.raises(BoxError, match="closed"):
            box.run("touch started; sleep 600")
        closer.join()
    assert vetbox.replay(box.trace).ok

    async def cancel(box):
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(box.arun("sleep 600"), 0.2)

    with sandbox.open("backend") as box:
        asyncio.run(cancel(box))


def test_a_box_that_has_ended_is_replaced_with_a_word(sandbox):
    with sandbox.open("backend") as box:
        # The usher is the box's second process, and nothing is aimed at it outside a box.
        usher = '[ "$(hostname)" = vetbox ] && kill -KILL 2'
        assert "the box has ended" in box.run(f"touch /tmp/note; {usher}; sleep 600").error
        after = box.run("test -e /tmp/note")
        assert (after.returncode, "this is a new box" in after.stderr) == (1, True)


def test_an_agent_with_a_change_gets_none(sandbox):
    sandbox.set_territory("backend", "backend", change={})
    with pytest.raises(ConfigError, match="would write your own files"):
        sandbox.open("backend")


def test_secrets_of_a_program_and_of_a_file(project, monkeypatch):
    monkeypatch.setenv("TOKEN", "the-real-key")
    with Service() as service:
        table = {"env": "TOKEN", "url": service.url, "url_env": "URL", "allow": ["GET /*"]}
        made = Sandbox(project, secrets={"tracker": table})
        made.set_territory("backend", "backend", secrets=["tracker"])
        lines = [f"{key} = {each!r}" for key, each in table.items()]
        agent = "[agents.backend]\npath = 'backend'\nsecrets = ['tracker']\n[secrets.tracker]"
        (project / "vetbox.toml").write_text("\n".join([agent, *lines]))
        for each in pickle.loads(pickle.dumps(made)), Sandbox.from_config(project / "vetbox.toml"):
            assert each.run("backend", "curl -s $URL/me").stdout == "served"
    assert [each.headers["Authorization"] for each in service.requests] == [
        "Bearer the-real-key"
    ] * 2


CLIENTS = {
    "anthropic": """if 1:
        import anthropic
        asked = {"model": "m", "max_tokens": 9, "messages": [{"role": "user", "content": "Hi"}]}
        with anthropic.Anthropic().messages.stream(**asked) as stream:
            print(*stream.text_stream)""",
    "openai": """if 1:
        import openai
        for event in openai.OpenAI().responses.create(model="m", input="Hi", stream=True):
            if event.type == "response.output_item.done":
                print(event.item.content[0].text)""",
}


@pytest.mark.repetitive
@pytest.mark.parametrize("name", CLIENTS)
def test_a_vendor_s_client_streams_a_reply_without_the_key(sandbox, tmp_path, monkeypatch, name):
    authority = Authority.make(tmp_path / "company.pem")
    with ModelServer(authority=authority) as server:
        monkeypatch.setenv("SSL_CERT_FILE", authority.file)
        monkeypatch.setenv(f"{name.upper()}_API_KEY", server.KEY)
        monkeypatch.setenv(f"{name.upper()}_BASE_URL", server.url)
        sandbox.set_territory("backend", "backend", secrets=[name])
        script = CLIENTS[name] + "\n        import os; print(os.environ)"
        result = sandbox.run("backend", [sys.executable, "-c", script])
    assert result.stdout.startswith("aside\n"), result.stderr
    assert server.KEY not in result.stdout
    assert server.keys == {server.KEY}
