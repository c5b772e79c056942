"""Builds npulake in release mode and runs benchmarks: python3 -m bench [SUITE...]"""

import argparse
import os
import subprocess
import tempfile
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from bench import analyses, batches, conversion, decoders, shapes, sources
from bench.measure import Bench

ROOT = Path(__file__).parent.parent
SUITES = {
    "conversion": conversion.main,
    "decoders": decoders.main,
    "sources": sources.main,
    "views": analyses.main,
    "recipes": analyses.peer,
    "batches": batches.main,
    "shapes": shapes.main,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python3 -m bench", description=__doc__)
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"any of {', '.join(SUITES)} (default: all)")
    shared = Path(os.environ.get("NPULAKE_SHARED", ROOT.parent / "shared"))
    parser.add_argument("--shared", type=Path, default=shared, help="the folder of real profiles")
    work = Path(tempfile.gettempdir()) / "npulake-bench"
    parser.add_argument("--work", type=Path, default=work, help="where inputs are made and kept (about 20 GB)")
    parser.add_argument("--repeats", type=int, default=3, help="runs of each command; the quickest counts")
    args = parser.parse_args()
    if unknown := set(args.suites) - set(SUITES):
        parser.error(f"no such suite: {', '.join(unknown)}")

    targets = ["--bin", "npulake", "--bin", "npulake-synth", "--example", "findings"]
    subprocess.run(["cargo", "build", "--release", *targets], cwd=ROOT, check=True)
    args.work.mkdir(parents=True, exist_ok=True)
    binaries = ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "release"
    bench = Bench(binaries, args.work, args.shared, args.repeats)
    for suite in args.suites or SUITES:
        # A command's peak memory is at least that of the process that starts it, so each suite gets a new one.
        with ProcessPoolExecutor(1, get_context("fork")) as pool:
            pool.submit(SUITES[suite], bench).result()
        bench.clean()


main()
