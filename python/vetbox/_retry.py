"""Sending a model's output back to it, with the gate's feedback."""

from collections.abc import Callable
from typing import Any, TypeVar

from ._errors import EngineError
from ._gate import run, run_text
from ._paths import StrPath
from ._policy import Policy, as_policy
from ._report import Report

Output = TypeVar("Output")


def output_validator(policy: Policy | StrPath, **options: Any) -> Callable[[Any, Output], Output]:
    """Makes a function for pydantic-ai's `agent.output_validator()`.

    An output that does not pass goes back to the model with the feedback, until the agent's
    retries are spent. Text is read as a reply. `options` are the keywords of `run`.
    """
    from pydantic_ai import ModelRetry

    loaded = as_policy(policy)

    def validate(context: Any, output: Output) -> Output:
        # While a reply streams, it is not whole yet. The last call has all of it.
        if context.partial_output:
            return output
        judge: Callable[..., Report] = run_text if isinstance(output, str) else run
        try:
            report = judge(output, loaded, **options)
        except EngineError as error:
            if error.report is None:
                raise
            report = error.report
        if not report.passed:
            raise ModelRetry(report.feedback)
        return output

    return validate
