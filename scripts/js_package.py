"""js_package.py MODULE

Builds the npm package from js/src and the WebAssembly module, and leaves its tarball in dist/.
"""

import base64
import gzip
import importlib.util
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PACKAGE = ROOT / "js"
SOURCES = ROOT / ".venv" / "sources"

PREAMBLE = """\
vetbox is under the MIT licence. Its WebAssembly module also holds the libraries below.
Nettle is under the LGPL, which lets you replace it: `make js` and `make web`
build the module again from vetbox's source, with the sources that it finds in .venv/sources.
"""


def licence_files() -> dict[str, list[Path]]:
    zig = importlib.util.find_spec("ziglang")
    assert zig is not None
    zig_folder = Path(str(zig.origin)).parent
    return {
        "vetbox": [ROOT / "LICENSE"],
        "Expat": [SOURCES / "expat/expat/COPYING"],
        "LibYAML": [SOURCES / "yaml/License"],
        "Nettle": [SOURCES / "nettle/COPYING.LESSERv3", SOURCES / "nettle/COPYINGv3"],
        "PCRE2": [SOURCES / "pcre2/LICENCE"],
        "utf8proc": [SOURCES / "utf8proc/LICENSE.md"],
        "zlib": [SOURCES / "zlib/LICENSE"],
        "musl": [zig_folder / "lib/libc/musl/COPYRIGHT"],
        "wasi-libc": [zig_folder / "lib/libc/wasi/LICENSE-MIT"],
        "Zig's runtime": [zig_folder / "LICENSE"],
    }


def licences() -> str:
    sections = [
        f"===== {name} =====\n\n" + "\n".join(each.read_text() for each in files)
        for name, files in licence_files().items()
    ]
    return "\n".join([PREAMBLE, *sections])


def packed_script(module: Path) -> str:
    """The script that js/src/wasm/module_in_script.ts imports."""
    packed = base64.b64encode(gzip.compress(module.read_bytes(), mtime=0)).decode()
    return f'export const packed = "{packed}";\n'


def main(module: Path) -> None:
    shutil.rmtree(PACKAGE / "dist", ignore_errors=True)
    subprocess.run(["node_modules/.bin/tsc"], cwd=PACKAGE, check=True)
    (PACKAGE / "dist/wasm/packed.js").write_text(packed_script(module))
    shutil.copyfile(module, PACKAGE / "dist/wasm/vetbox.wasm")
    (PACKAGE / "dist/LICENCES.txt").write_text(licences())
    (PACKAGE / "dist/node/command.js").chmod(0o755)
    (ROOT / "dist").mkdir(exist_ok=True)
    packing = ["npm", "pack", "--silent", "--pack-destination", str(ROOT / "dist")]
    subprocess.run(packing, cwd=PACKAGE, check=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
