"""The examples of docs/reference/python.md, as they are written."""

import os
import re

import dask
from model_server import Call, ModelServer
from support import EXAMPLES, ROOT


def test_the_examples_run(can_confine, monkeypatch):
    os.mkdir("my-project")
    good = (EXAMPLES / "schedule_draft_good.json").read_text()
    replies = iter([good[:200], f"```json\n{good}```"])
    names = {"__name__": "__main__", "ask_model": lambda prompt: next(replies)}
    blocks = re.findall(
        r"```python\n(.*?)```", (ROOT / "docs/reference/python.md").read_text(), re.DOTALL
    )
    script = Call("write_file", {"path": "s.json", "content": good}), "Done."
    with ModelServer(*script) as server, dask.config.set(scheduler="threads"):
        monkeypatch.setenv("ANTHROPIC_BASE_URL", server.url)
        monkeypatch.setenv("ANTHROPIC_API_KEY", "not-a-real-key")
        for block in blocks:
            exec(block, names)
    assert len(names["rows"]) == 2
