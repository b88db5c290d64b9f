"""The recipes of docs/guides/frameworks.md as they are written, and the validator that the first uses."""

import asyncio
import json
import re

import pytest
import vetbox
from model_server import Call, ModelServer
from pydantic_ai import Agent, UnexpectedModelBehavior
from pydantic_ai.messages import ModelResponse, TextPart
from pydantic_ai.models.function import FunctionModel
from support import EXAMPLES, ROOT, heading, rule, write

START, *RECIPES = re.findall(
    r"```python\n(.*?)```", (ROOT / "docs/guides/frameworks.md").read_text(), re.DOTALL
)
TOOLS = {"pydantic-ai": "final_result", "instructor": "Schedule", "langchain": "schedule_draft_v1"}
GOOD = json.loads((EXAMPLES / "schedule_draft_good.json").read_text())
LATE = GOOD | {"end": "2027-04-12"}


@pytest.fixture(params=zip(TOOLS.values(), RECIPES, strict=True), ids=TOOLS)
def follow(request, monkeypatch):
    """Runs one recipe against a model that hands in the given drafts."""
    tool, recipe = request.param

    def run(*drafts):
        names = {}
        server.script = [Call(tool, each) for each in drafts]
        exec(START + recipe, names)
        return names["draft"], server

    with ModelServer() as server:
        monkeypatch.setenv("ANTHROPIC_BASE_URL", server.url)
        monkeypatch.setenv("ANTHROPIC_API_KEY", "not-a-real-key")
        yield run


def test_a_recipe_briefs_the_model_and_has_it_repair_its_draft(follow):
    draft, server = follow(LATE, GOOD)
    assert (draft, len(server.requests)) == (GOOD, 2)
    assert "SDR-006: Exactly one task" in server.heard(0)
    assert ("FAIL SDR-013" in server.heard(0), "FAIL SDR-013" in server.heard(1)) == (False, True)


def test_a_recipe_never_gives_a_draft_that_fails(follow):
    with pytest.raises(Exception, match=r"FAIL SDR-013|retries"):
        follow(*[LATE] * 5)


def agent_saying(*replies, policy="builtin:schedule_draft", **options):
    heard, left = [], iter(replies)

    def answer(messages, _):
        heard.append(str(messages[-1].parts[-1].content))
        return ModelResponse([TextPart(next(left))])

    async def stream(*_):
        for piece in re.findall(".{1,200}", next(left)):
            yield piece

    agent = Agent(FunctionModel(answer, stream_function=stream), retries=len(replies) - 1)
    agent.output_validator(vetbox.output_validator(policy, **options))
    return agent, heard


def test_text_is_read_as_a_reply_and_one_that_cannot_be_read_is_sent_back_too():
    fenced = f"Here it is:\n```json\n{json.dumps(GOOD)}\n```"
    agent, heard = agent_saying(fenced[:200], fenced)
    assert agent.run_sync("Plan").output == fenced
    assert "could not" in heard[1]


def test_the_validator_passes_on_its_options():
    policy = write("p.toml", heading() + rule("expr", expr="self.n > baseline.n"))
    agent, _ = agent_saying('{"n": 1}', policy=policy, baseline={"n": 1})
    with pytest.raises(UnexpectedModelBehavior):
        agent.run_sync("Count")


def test_a_reply_that_streams_is_judged_when_it_is_whole():
    async def streamed(draft):
        async with agent_saying(json.dumps(draft))[0].run_stream("Plan") as reply:
            return [each async for each in reply.stream_output(debounce_by=None)]

    parts = asyncio.run(streamed(GOOD))
    assert (len(parts) > 3, json.loads(parts[-1])) == (True, GOOD)
    with pytest.raises(UnexpectedModelBehavior):
        asyncio.run(streamed(LATE))
