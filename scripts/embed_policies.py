"""Write the C table of bundled policies: embed_policies.py OUTPUT POLICY...

A file NAME@N.toml is a frozen edition. NAME.toml is the edition that follows the last of those."""

import sys
from pathlib import Path


def editions_of(newest: Path, files: list[Path]) -> list[Path]:
    frozen = {path.stem: path for path in files if path.stem.startswith(f"{newest.stem}@")}
    return [frozen[f"{newest.stem}@{number + 1}"] for number in range(len(frozen))] + [newest]


def c_source(files: list[Path]) -> str:
    lines = ['#include "gate/validate/bundled.h"']
    rows = []
    for newest in (path for path in files if "@" not in path.stem):
        name = newest.stem
        editions = editions_of(newest, files)
        for number, path in enumerate(editions):
            contents = ",".join(map(str, path.read_bytes()))
            lines.append(f"static const unsigned char {name}_{number}[] = {{{contents}}};")
        texts = (f"{{(const char *){name}_{n}, sizeof {name}_{n}}}" for n in range(len(editions)))
        lines.append(f"static const span {name}_editions[] = {{{', '.join(texts)}}};")
        rows.append(f'    {{"{name}", {name}_editions, {len(editions)}}},')
    table = ["const bundled_policy bundled_policies[] = {", *rows, "    {0},", "};"]
    return "\n".join([*lines, *table, ""])


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(c_source([Path(name) for name in sys.argv[2:]]))
