"""Runs fuzz targets, two at a time. What a long run learns stays in BUILD/corpus for the next,
and an input that breaks a target is left in BUILD/found."""

import argparse
import hashlib
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from seeds import ROOT, SOURCES, Seeds, seeds_of, words_in

LONGEST_INPUT = 32 << 10
AT_ONCE = 2
QUICK_SEEDS, QUICK_RUNS = 50, 100


def list_targets(build: Path) -> dict[str, list[str]]:
    """Each target that the program has, with its extensions if it is a reader."""
    listing = subprocess.check_output([build / "fuzz/fuzz"], text=True)
    return {name: extensions for name, *extensions in map(str.split, listing.splitlines())}


def write_seeds(offered: Seeds, folder: Path, most: int | None) -> int:
    fitting = (seed for seed in offered if len(seed) <= LONGEST_INPUT)
    seeds = sorted({hashlib.sha256(seed).hexdigest(): seed for seed in fitting}.items())[:most]
    folder.mkdir()
    for name, seed in seeds:
        (folder / name).write_bytes(seed)
    return len(seeds)


def write_dictionary(target: str, path: Path) -> Path:
    words = words_in(*SOURCES.get(target, ["gate/auditors/*", "gate/schedule/*"]))
    path.write_bytes(b"".join(b'"%s"\n' % word for word in words))
    return path


def inputs_and_duration(target: str, options: argparse.Namespace, scratch: Path) -> list[str]:
    if options.input:
        return [str(options.input.resolve())]
    seeds = scratch / "seeds"
    offered = seeds_of(target, options.extensions[target])
    count = write_seeds(offered, seeds, QUICK_SEEDS if options.quick else None)
    if count == 0:
        sys.exit(f"{target} has no seed; put a small file of its kind in fuzz/seeds")
    if options.quick:
        return [str(seeds), "-seed=1", "-reload=0", f"-runs={count + QUICK_RUNS}"]
    corpus = options.build / "corpus" / target
    corpus.mkdir(parents=True, exist_ok=True)
    favour_fast_inputs = "-entropic_scale_per_exec_time=1"
    return [str(corpus), str(seeds), favour_fast_inputs, f"-max_total_time={options.seconds}"]


def holds(target: str, options: argparse.Namespace) -> bool:
    log = options.build / f"{target}.log"
    with tempfile.TemporaryDirectory() as scratch, log.open("w") as written:
        command = [
            options.build / "fuzz/fuzz",
            f"-max_len={LONGEST_INPUT}",
            "-len_control=0",
            "-timeout=60",
            f"-dict={write_dictionary(target, Path(scratch, 'words'))}",
            f"-artifact_prefix={options.build}/found/{target}-",
            *inputs_and_duration(target, options, Path(scratch)),
        ]
        variables = {
            "VETBOX_FUZZ_TARGET": target,
            "VETBOX_FUZZ_SCRATCH": scratch,
            "UBSAN_OPTIONS": "print_stacktrace=1",
        }
        done = subprocess.run(command, cwd=ROOT, env=os.environ | variables, stderr=written)
    lines = log.read_text(errors="replace").splitlines()
    ending = "\n".join(lines[-60:] if done.returncode else lines[-1:])
    print(f"{target}: {ending}\n", end="", flush=True)
    return done.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=lambda name: Path(name).resolve())
    parser.add_argument("targets", nargs="*", help="default: every one")
    parser.add_argument("--seconds", type=int, default=300, help="for each target")
    parser.add_argument("--quick", action="store_true", help="a few runs from a fixed seed")
    parser.add_argument("--input", type=Path, help="only try this file")
    options = parser.parse_intermixed_args()
    known = options.extensions = list_targets(options.build)
    if unknown := set(options.targets) - set(known):
        parser.error(f"no such target: {' '.join(unknown)}; there are {' '.join(known)}")
    (options.build / "found").mkdir(exist_ok=True)
    with ThreadPoolExecutor(AT_ONCE) as workers:
        results = list(workers.map(lambda target: holds(target, options), options.targets or known))
    print(f"{results.count(True)} passed, {results.count(False)} failed")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
