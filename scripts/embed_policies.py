"""Write the C table of bundled policies: embed_policies.py OUTPUT POLICY..."""

import sys
from pathlib import Path


def c_source(policies: list[Path]) -> str:
    arrays = []
    entries = []
    for number, path in enumerate(policies):
        contents = ",".join(map(str, path.read_bytes()))
        arrays.append(f"static const unsigned char policy_{number}[] = {{{contents}}};")
        entries.append(f'    {{"{path.stem}", policy_{number}, sizeof policy_{number}}},')
    table = ["const bundled_policy bundled_policies[] = {", *entries, "    {0},", "};"]
    return "\n".join(['#include "gate/validate/bundled.h"', *arrays, *table, ""])


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(c_source([Path(name) for name in sys.argv[2:]]))
