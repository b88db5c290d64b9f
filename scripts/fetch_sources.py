"""fetch_sources.py LIST FOLDER

Downloads the source packages that LIST pins, checks their hashes, and unpacks each as FOLDER/NAME.
They come from the Debian mirror that DEBIAN_MIRROR names, or else from the one that apt uses.
"""

import hashlib
import os
import shutil
import subprocess
import sys
import urllib.request
from pathlib import Path


def debian_mirror() -> str:
    named = os.environ.get("DEBIAN_MIRROR", "")
    if not named and shutil.which("apt-get"):
        asking = ["apt-get", "indextargets", "--no-release-info", "--format", "$(REPO_URI)"]
        known = subprocess.run(asking, capture_output=True, text=True, check=True).stdout.split()
        named = next((each for each in known if each.endswith("/debian/")), "")
    if not named.startswith(("http://", "https://", "file://")):
        sys.exit("error: set DEBIAN_MIRROR to the address of a Debian mirror, ending in /debian")
    return named.rstrip("/")


def download(address: str, sha256: str) -> bytes:
    try:
        with urllib.request.urlopen(address, timeout=120) as reply:
            archive: bytes = reply.read()
    except OSError as error:
        sys.exit(f"error: cannot download {address}: {error}")
    if hashlib.sha256(archive).hexdigest() != sha256:
        sys.exit(f"error: {address} does not have the pinned hash")
    return archive


def unpack(archive: bytes, name: str, into: Path) -> None:
    """Drops the one folder at the top of the archive."""
    into.mkdir(parents=True)
    packed = into / name
    packed.write_bytes(archive)
    unpacking = ["tar", "-xf", name, "--strip-components=1", "--no-same-owner"]
    subprocess.run(unpacking, cwd=into, check=True)
    packed.unlink()


def apply_patches(source: Path) -> None:
    patches = source / "debian" / "patches"
    for name in (patches / "series").read_text().split():
        patching = ["patch", "--quiet", "-p1", "--input", str(patches / name)]
        subprocess.run(patching, cwd=source, check=True)


def main(pins: Path, folder: Path) -> None:
    mirror = debian_mirror()
    shutil.rmtree(folder, ignore_errors=True)
    for line in pins.read_text().splitlines():
        if line.startswith("#"):
            continue
        library, sha256, path = line.split()
        archive = download(f"{mirror}/pool/main/{path}", sha256)
        if ".debian." in path:
            unpack(archive, Path(path).name, folder / library / "debian")
            apply_patches(folder / library)
        else:
            unpack(archive, Path(path).name, folder / library)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]).resolve())
