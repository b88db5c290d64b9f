"""Following docs/guides/gating-drafts.md, as a reader would.

A block marked file=NAME is written to that file. In one marked change=NAME, each line replaces the
file's line that sets the same key.
"""

import re
import shutil

from support import EXAMPLES, ROOT

TEXT = (ROOT / "docs/guides/gating-drafts.md").read_text()
BLOCK = re.compile(r"^```(\w+)(?: (file|change)=(\S+))?\n(.*?)^```$", re.MULTILINE | re.DOTALL)
FOLDER = "workshop"


def with_lines_changed(text, lines):
    changes = {line.split(" = ")[0]: line for line in lines.splitlines()}
    return "".join(changes.get(line.split(" = ")[0], line) + "\n" for line in text.splitlines())


def follow(world, until=None):
    """Writes the files of the sections before that heading, and yields each console block."""
    folder = world.folder(FOLDER)
    shutil.copy(EXAMPLES / "gated_run/stand_in.sh", folder)
    text = TEXT[: TEXT.index(f"\n## {until}\n")] if until else TEXT
    for language, action, name, block in BLOCK.findall(text):
        if language == "console":
            yield block
        elif action == "change":
            world.write(folder / name, with_lines_changed((folder / name).read_text(), block))
        else:
            assert action, f"this example is never run:\n{block}"
            world.write(folder / name, block)


def set_up_agent(world, name):
    """Returns the folder, with the files as they stand at the end of that agent's section."""
    list(follow(world, until="Use Codex" if name == "claude" else None))
    return world.top / FOLDER
