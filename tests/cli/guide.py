"""The code blocks of docs/guides/gating-code.md, for tests that run them as they are written."""

import re

from support import ROOT

BLOCKS = re.findall(
    r"```\w+\n(.*?)```", (ROOT / "docs/guides/gating-code.md").read_text(), re.DOTALL
)


def block_with(text):
    [block] = [each for each in BLOCKS if text in each]
    return block
