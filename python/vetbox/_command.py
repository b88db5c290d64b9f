"""The command line, in this process and with its plugins."""

import os
import signal
import sys
import tempfile
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from typing import NoReturn, TextIO

from . import _native, _plugins
from ._errors import ConfigError

PLUGINS_FLAG = "--plugins"
ERROR, NOT_CONFINED = 2, 125

# These commands exit with NOT_CONFINED after an error of vetbox's own.
WITH_BOX = ("run", "start", "exec")

# Under these commands, an agent may write the current folder.
WITH_AGENTS = (*WITH_BOX, "hook", "mcp")


def _split_plugins(words: list[str]) -> tuple[list[str], list[str]]:
    modules = []
    while words and words[0].partition("=")[0] == PLUGINS_FLAG:
        _, is_joined, name = words[0].partition("=")
        modules.append(name if is_joined else "".join(words[1:2]))
        words = words[1 if is_joined else 2 :]
    return modules, words


def _load_beyond_agents(modules: list[str], words: list[str]) -> None:
    """Loads the plugins, and refuses any folder or file among them that an agent can write."""
    if not sys.flags.safe_path and sys.path[:1] in ([""], [os.getcwd()]):
        del sys.path[0]
    ground = _native.load_ground_of_line(tuple(map(os.fsencode, words)))
    _plugins.require_beyond_agents(ground, sys.path)
    _plugins.load_plugins(modules)
    _plugins.require_beyond_agents(ground)


def _load(modules: list[str], words: list[str]) -> bool:
    try:
        if words and words[0] in WITH_AGENTS:
            _load_beyond_agents(modules, words)
        else:
            sys.path.insert(0, os.getcwd())
            _plugins.load_plugins(modules)
    except BaseException as error:
        if not isinstance(error, ModuleNotFoundError | ConfigError):
            traceback.print_exc()
        print(f"error: cannot load the plugins {', '.join(modules)}: {error}", file=sys.stderr)
        return False
    return True


@contextmanager
def _descriptor_for(stream: TextIO) -> Iterator[int]:
    """A descriptor whose output reaches `stream`, even if that is an object with none."""
    stream.flush()
    if stream in (sys.__stdout__, sys.__stderr__):
        yield stream.fileno()
        return
    with tempfile.TemporaryFile() as file:
        yield file.fileno()
        file.seek(0)
        stream.write(file.read().decode(errors="replace"))


def main(argv: Sequence[str] | None = None) -> int:
    """Does what the `vetbox` command does, and returns its exit code."""
    modules, words = _split_plugins([*map(os.fspath, sys.argv[1:] if argv is None else argv)])
    # What a plugin prints must not land in a report, or in the messages of MCP.
    with (
        _descriptor_for(sys.stdout) as out,
        _descriptor_for(sys.stderr) as err,
        redirect_stdout(sys.stderr),
    ):
        if modules and not _load(modules, words):
            return NOT_CONFINED if words and words[0] in WITH_BOX else ERROR
        registry = _plugins.registered().to_registry()
        return _native.run_command_line(tuple(map(os.fsencode, words)), registry, out, err)


def main_of_process() -> NoReturn:
    # Python would hold Ctrl-C back until C returns, and exit 1, a verdict, on an exception.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    try:
        code = main()
    except Exception:
        traceback.print_exc()
        code = ERROR
    sys.exit(code)


def serve_session(plugins: str) -> NoReturn:
    """The start of a session's process, when its gate needs plugins."""
    try:
        _plugins.adopt(plugins)
    except (ConfigError, ModuleNotFoundError) as error:
        sys.exit(str(error))
    main_of_process()
