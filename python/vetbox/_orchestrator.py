"""Several agents on one task, each in its territory and behind its gate."""

import asyncio
import copy
from collections.abc import Coroutine, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, nullcontext
from dataclasses import KW_ONLY, dataclass, field
from functools import partial
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ._errors import ConfigError
from ._paths import StrPath
from ._report import Report
from ._sandbox import Sandbox, is_gated
from ._session import Command, Denial, RunResult, Session, in_own_thread
from ._tools import make_tools

if TYPE_CHECKING:
    from pydantic_ai.models import Model

MODEL_ATTEMPTS = 3
PROVIDERS = {"claude-": "anthropic", "gpt-": "openai"}


@dataclass
class Agent:
    """A command, which gets the task on standard input, or a model, which gets the box's tools."""

    name: str
    _: KW_ONLY
    system_prompt: str = ""
    model: "Model | str | None" = None
    command: Command | None = None
    outputs: Sequence[Mapping[str, Any]] | None = None
    attempts: int | None = None
    after: Sequence[str] = ()
    max_requests: int = 200
    change: Mapping[str, Any] | None = None


@dataclass(frozen=True)
class AgentResult:
    """How one agent did. `output` is its command's standard output, or its model's last reply."""

    success: bool
    output: str = ""
    error: str | None = None
    denials: list[Denial] = field(default_factory=list)
    reports: list[Report] = field(default_factory=list)
    released: list[Path] = field(default_factory=list)
    trace: Path | None = None
    commit: str | None = None
    gave_up: str | None = None

    def __bool__(self) -> bool:
        return self.success


@dataclass(frozen=True)
class OrchestratorResult:
    success: bool
    results: dict[str, AgentResult]
    error: str | None = None

    def __bool__(self) -> bool:
        return self.success


def _in_order(agents: Sequence[Agent]) -> list[Agent]:
    by_name = {agent.name: agent for agent in agents}
    if not agents or len(by_name) < len(agents):
        raise ConfigError("there must be at least one agent, and no two with one name")
    for agent in agents:
        if isinstance(agent.after, str) or not by_name.keys() >= set(agent.after):
            raise ConfigError(f"agent {agent.name}: after takes a list of other agents' names")
    try:
        order = TopologicalSorter({agent.name: agent.after for agent in agents}).static_order()
        return [by_name[name] for name in order]
    except CycleError as error:
        raise ConfigError(f"agents wait for one another: {' -> '.join(error.args[1])}") from None


def _with_provider(model: "Model | str | None") -> "Model | str | None":
    for prefix, provider in PROVIDERS.items():
        if isinstance(model, str) and model.startswith(prefix):
            return f"{provider}:{model}"
    return model


def _run_beside_loop(work: Coroutine[Any, Any, OrchestratorResult]) -> OrchestratorResult:
    """Runs `work` on a loop of its own, since this thread has one already, as in a notebook.

    Ctrl-C still cancels it.
    """
    with closing(asyncio.new_event_loop()) as loop, ThreadPoolExecutor(1) as pool:
        running = loop.create_task(work)
        try:
            return pool.submit(loop.run_until_complete, running).result()
        finally:
            loop.call_soon_threadsafe(running.cancel)


async def _interrupt_if_cancelled(session: Session, turn: Coroutine[Any, Any, str]) -> str:
    """Awaits a model's turn. If that is cancelled, the command that a tool waits for is ended."""
    task = asyncio.create_task(turn)
    try:
        return await asyncio.shield(task)
    except asyncio.CancelledError:
        task.cancel()
        session.interrupt()
        await asyncio.gather(task, return_exceptions=True)
        raise


class Orchestrator:
    """Runs agents on one task, side by side unless `after` orders them.

    `security` is a `Sandbox`, or what `Sandbox.from_config` takes.
    """

    def __init__(
        self,
        model: "Model | str | None" = None,
        *,
        agents: Sequence[Agent],
        security: Sandbox | Mapping[str, Any] | StrPath,
    ) -> None:
        self.model = model
        self.agents = _in_order(agents)
        self.sandbox = (
            copy.copy(security) if isinstance(security, Sandbox) else Sandbox.from_config(security)
        )
        # All go into one sandbox, so that no agent can write another's policy or release.
        for agent in self.agents:
            self._enrol(agent)

    def _enrol(self, agent: Agent) -> None:
        self.sandbox._require_territory(agent.name)
        settings = dict(self.sandbox._agents[agent.name])
        for key in "command", "outputs", "change", "attempts":
            if getattr(agent, key) is not None:
                settings[key] = getattr(agent, key)
        if agent.command is not None and agent.model is not None:
            raise ConfigError(f"agent {agent.name}: give a command or a model, not both")
        if agent.model is not None or "command" not in settings:
            settings.pop("command", None)
            if agent.model is None and self.model is None:
                raise ConfigError(f"agent {agent.name} has neither a command nor a model")
            if is_gated(settings):
                settings.setdefault("attempts", MODEL_ATTEMPTS)
        self.sandbox.set_territory(agent.name, settings.pop("path"), **settings)

    def run(self, task: str) -> OrchestratorResult:
        """Gives every agent the task. An agent's failure is in the result, and is not raised."""
        try:
            asyncio.get_running_loop()
        except RuntimeError:
            return asyncio.run(self.arun(task))
        return _run_beside_loop(self.arun(task))

    async def arun(self, task: str) -> OrchestratorResult:
        started: dict[str, asyncio.Task[AgentResult]] = {}
        async with asyncio.TaskGroup() as group:
            for agent in self.agents:
                before = {name: started[name] for name in agent.after}
                started[agent.name] = group.create_task(self._take_turn(agent, task, before))
        results = {name: each.result() for name, each in started.items()}
        errors = [f"{name}: {each.error}" for name, each in results.items() if not each.success]
        return OrchestratorResult(not errors, results, "; ".join(errors) or None)

    async def _take_turn(
        self, agent: Agent, task: str, before: Mapping[str, asyncio.Task[AgentResult]]
    ) -> AgentResult:
        earlier = {name: await each for name, each in before.items()}
        if failed := [name for name, each in earlier.items() if not each.success]:
            return AgentResult(False, error=f"not started, because {', '.join(failed)} failed")
        try:
            if "command" in self.sandbox._agents[agent.name]:
                return await self._run_command(agent, task)
            with self.sandbox._session(agent.name) as session:
                return await self._run_model(agent, session, _prompt(task, earlier))
        except Exception as error:
            return AgentResult(False, error=_explain(error))

    async def _run_command(self, agent: Agent, task: str) -> AgentResult:
        ran = await self.sandbox.arun(agent.name, input=task, cwd=".")
        error = None
        if ran.returncode:
            error = ran.error or f"exit status {ran.returncode}: {ran.stderr[-2000:].strip()}"
        return _agent_result(ran, ran.stdout, error, ran.denials, ran.reports)

    async def _run_model(self, agent: Agent, session: Session, prompt: str) -> AgentResult:
        from ._model import Conversation

        territory = self.sandbox._require_territory(agent.name)
        conversation = Conversation(
            _with_provider(agent.model or self.model),
            [agent.system_prompt, self._briefing(agent, territory)],
            make_tools(lambda: nullcontext(session), territory, lasts=True),
            agent.max_requests,
        )
        opening = partial(session.open, self.sandbox._settings, agent.name, lasts=True)
        brief = await in_own_thread(opening)
        prompt = f"{prompt}\n\n{brief}" if brief else prompt
        output, error = "", None
        reports: list[Report] = []
        try:
            while True:
                output = await _interrupt_if_cancelled(session, conversation.say(prompt))
                judged = await in_own_thread(session.gate)
                reports, prompt = judged.reports, judged.feedback
                if not reports or not judged.can_go_on:
                    break
            error = judged.refusal
        except Exception as cause:
            error = _explain(cause)
        end = await in_own_thread(session.finish)
        if end.gave_up:
            error = f"the agent gave up: {end.gave_up}"
        return _agent_result(end, output, error, session.denials, reports)

    def _briefing(self, agent: Agent, territory: Path) -> str:
        root = self.sandbox.project_root
        outputs = self.sandbox._agents[agent.name].get("outputs", [])
        lines = [f"You are {agent.name}. You work in {territory}, a part of the project {root}."]
        lines += [
            f"Write the file {root / each['file']}. It will be checked against a policy."
            for each in outputs
        ]
        return "\n".join(lines)


def _agent_result(
    end: RunResult, output: str, error: str | None, denials: list[Denial], reports: list[Report]
) -> AgentResult:
    return AgentResult(
        not error, output, error, denials, reports, end.released, end.trace, end.commit, end.gave_up
    )


def _prompt(task: str, earlier: Mapping[str, AgentResult]) -> str:
    reports = [f"{name} worked before you, and says:\n{it.output}" for name, it in earlier.items()]
    return "\n\n".join([task, *reports])


def _explain(error: Exception) -> str:
    return f"{type(error).__name__}: {error}"
