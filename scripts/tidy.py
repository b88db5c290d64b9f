"""tidy.py BUILD_FOLDER FILE...

Runs clang-tidy on each file, unless it has passed before exactly as it is now. A pass is kept in
BUILD_FOLDER/tidy, under a hash of the tool's version, its settings, the compiler's flags, the file
and every header that the file includes. A failure is never kept.
"""

import hashlib
import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

FLAGS_THAT_NAME_AN_OUTPUT = {"-o", "-MQ", "-MF"}

Command = tuple[str, ...]


def without_outputs(line: str) -> Command:
    """Leaves out what differs only because the same file is compiled for another target."""
    words = shlex.split(line)
    if Path(words[0]).name == "ccache":
        del words[0]
    return tuple(
        word
        for before, word in zip(["", *words], words, strict=False)
        if not {before, word} & FLAGS_THAT_NAME_AN_OUTPUT
        and word != "-MD"
        and not (word.startswith("-I") and word.endswith(".p"))
    )


def read_commands(build: Path) -> dict[Path, list[Command]]:
    """The different ways in which the build compiles each file."""
    commands: dict[Path, list[Command]] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        known = commands.setdefault((build / entry["file"]).resolve(), [])
        if (command := without_outputs(entry["command"])) not in known:
            known.append(command)
    return commands


@dataclass
class Linter:
    build: Path
    commands: dict[Path, list[Command]]
    version_and_settings: bytes

    @property
    def folder(self) -> Path:
        return self.build / "tidy"

    def write_database(self) -> None:
        """clang-tidy checks a file once for each entry, so it gets a database without repeats."""
        entries = [
            {"directory": str(self.build), "file": str(file), "arguments": command}
            for file, commands in self.commands.items()
            for command in commands
        ]
        self.folder.mkdir(exist_ok=True)
        (self.folder / "compile_commands.json").write_text(json.dumps(entries))

    def files_read_by(self, command: Command) -> list[Path]:
        rule = subprocess.check_output([*command, "-M"], cwd=self.build, text=True)
        return [self.build / name for name in shlex.split(rule.replace("\\\n", " "))[1:]]

    def mark_of_a_pass(self, file: Path) -> Path | None:
        """None for a file outside the build, whose flags clang-tidy has to guess."""
        if file not in self.commands:
            return None
        digest = hashlib.sha256(self.version_and_settings)
        for command in self.commands[file]:
            digest.update(repr(command).encode())
            for each in self.files_read_by(command):
                digest.update(hashlib.sha256(each.read_bytes()).digest())
        return self.folder / digest.hexdigest()

    def passes(self, file: Path) -> bool:
        mark = self.mark_of_a_pass(file)
        if mark and mark.exists():
            return True
        line = ["clang-tidy", "--quiet", "-p", str(self.folder), str(file)]
        done = subprocess.run(line, capture_output=True, text=True)
        if done.returncode:
            print(done.stdout + done.stderr, end="", flush=True)
        elif mark and mark == self.mark_of_a_pass(file):  # it may have been edited meanwhile
            mark.touch()
        return done.returncode == 0


def main() -> int:
    build, *files = (Path(name).resolve() for name in sys.argv[1:])
    version = subprocess.check_output(["clang-tidy", "--version"])
    settings = (Path(__file__).parents[1] / ".clang-tidy").read_bytes()
    linter = Linter(build, read_commands(build), version + settings)
    linter.write_database()
    with ThreadPoolExecutor(os.cpu_count()) as workers:
        results = list(workers.map(linter.passes, files))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
