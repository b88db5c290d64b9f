"""Tools for a model. Each acts inside the box, so nothing can change between check and use."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from ._errors import ConfigError
from ._session import Command, RunResult, Session

KEPT_BYTES = 100_000
KEPT_AT_END = KEPT_BYTES // 2
FILE_SECONDS = 30
FRESH_BOX = "Each call starts afresh in that folder, with an empty /tmp and no earlier process."
LASTING_BOX = (
    "Each call starts a new shell in that folder. /tmp lasts, and so does a server that you "
    "start with &. What it prints later is lost unless you send it to a file."
)
WRITE_SCRIPT = 'mkdir -p -- "$(dirname -- "$1")" && cat > "$1"'


def _describe(result: RunResult, on_silence: str = "") -> str:
    if result.blocked:
        return f"Refused: {result.error}"
    notes = [result.stderr.rstrip(), *(f"The sandbox {each}" for each in result.denials)]
    if result.truncated:
        notes.append(f"[Cut to {KEPT_BYTES} bytes. Use head, tail or grep for the rest.]")
    if result.returncode:
        notes.append(f"[Exit status {result.returncode}]")
    return "\n".join(filter(None, [result.stdout, *notes])) or on_silence


def make_tools(
    open_session: Callable[[], AbstractContextManager[Session]], territory: Path, lasts: bool
) -> list[Callable[..., str]]:
    def act(command: Command, on_silence: str, **options: Any) -> str:
        options.setdefault("timeout", FILE_SECONDS)
        with open_session() as session:
            try:
                result = session.execute(command, cwd=".", kept_bytes=KEPT_BYTES, **options)
            except (ConfigError, UnicodeError) as error:
                return f"Refused: {error}"
        return _describe(result, on_silence)

    def run_command(command: str, timeout: int = 300) -> str:
        """Run a shell command in {territory}, and return its output.

        {lifetime}

        Args:
            command: A line for bash.
            timeout: The seconds after which it is stopped.
        """
        return act(command, "[Exit status 0, no output]", timeout=timeout, kept_at_end=KEPT_AT_END)

    def read_file(path: str) -> str:
        """Return the text of a file.

        Args:
            path: Absolute, or relative to {territory}.
        """
        words = ["head", "-c", str(KEPT_BYTES + 1), "--", literal(path)]
        return act(words, "[The file is empty]", read=literal(path))

    def write_file(path: str, content: str) -> str:
        """Create or replace a file, and any missing folders. Your own folder is {territory}.

        Args:
            path: Absolute, or relative to {territory}.
            content: The whole new text.
        """
        if not isinstance(content, str):
            return "Refused: content must be text"
        words = ["sh", "-c", WRITE_SCRIPT, "write_file", literal(path)]
        return act(words, f"Wrote {literal(path)}", write=literal(path), input=content)

    def list_files(path: str = ".") -> str:
        """List a folder, one name to a line. The names of folders end in a slash.

        Args:
            path: Absolute, or relative to {territory}.
        """
        return act(["ls", "-Ap", "--", literal(path)], "[The folder is empty]", read=literal(path))

    def literal(path: str) -> str:
        return str(territory / path)

    tools: list[Callable[..., str]] = [run_command, read_file, write_file, list_files]
    for tool in tools:
        tool.__doc__ = (tool.__doc__ or "").format(
            territory=territory, lifetime=LASTING_BOX if lasts else FRESH_BOX
        )
    return tools
