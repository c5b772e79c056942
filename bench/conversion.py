"""`convert` beside mspark, the fastest other parser, on real captures repeated in time."""

import shutil
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from bench.measure import MIB, Bench, print_table, run, size_of

TILED = {"attention-200k": ("910b-attention", 1282), "qwen-1m": ("910b-qwen", 228)}
SMALL = "910b-qwen"


def real_capture(bench: Bench, name: str) -> Path:
    return next((bench.shared / "captures" / name / "capture").iterdir())


def tiled(bench: Bench, name: str) -> Path:
    source, tiles = TILED[name]
    if not (path := bench.work / name).exists():
        tool = Path(__file__).with_name("tile_capture.py")
        run([sys.executable, tool, real_capture(bench, source), path, "-n", tiles])
    return path


def conversions(bench: Bench) -> Iterator[Sequence[object]]:
    inputs = {name: tiled(bench, name) for name in TILED} | {SMALL: real_capture(bench, SMALL)}
    for name, path in inputs.items():
        one_thread, ours, raw = bench.convert(path, "--jobs", 1), bench.convert(path), size_of(path)
        query = bench.time([bench.npulake, "sql", bench.lake, "SELECT name, sum(duration_ns) FROM kernels GROUP BY 1"])
        out = bench.work / "mspark"
        peer = bench.time(
            ["mspark", next(path.rglob("PROF_*")), "--outputs", "csv", "--out-dir", out, "--flat"], out, 2
        )
        yield (
            name,
            f"{raw / MIB:.1f} MiB",
            ours,
            peer,
            f"{peer.seconds / ours.seconds:.1f}",
            f"{ours.peak_bytes / raw:.2f}",
            f"{one_thread.seconds / ours.seconds:.2f}",
            f"{query.seconds:.3f} s",
        )


def exports(bench: Bench) -> Iterator[Sequence[object]]:
    out = bench.work / "export"
    for name in TILED:
        path = tiled(bench, name)
        convert = bench.convert(path)
        export = bench.time([bench.npulake, "export", "msprof", bench.lake, "-o", out], out, repeats=2)
        peer = bench.time(["mspark", next(path.rglob("PROF_*")), "--out-dir", out, "--flat"], out, repeats=1)
        shutil.rmtree(out)
        trace = bench.time([bench.npulake, "export", "trace", bench.lake, "-o", bench.work / "trace"], repeats=1)
        yield name, export, peer, f"{peer.seconds / (convert.seconds + export.seconds):.1f}", trace


def library(bench: Bench) -> Iterator[Sequence[object]]:
    for name, path in ({name: tiled(bench, name) for name in TILED} | {SMALL: real_capture(bench, SMALL)}).items():
        seconds = bench.convert(path).seconds + bench.time([bench.npulake, "analyze", bench.lake, "findings"]).seconds
        example = bench.time([bench.binaries / "examples" / "findings", path, bench.lake], bench.lake)
        yield name, f"{seconds:.3f} s", example, f"{example.seconds / seconds:.2f}"


def main(bench: Bench) -> None:
    if not shutil.which("mspark"):
        raise SystemExit("the peer is missing: cargo install mspark")
    header = ["Input", "Raw size", "convert", "mspark --outputs csv", "Times faster", "Memory / raw size"]
    print_table("Conversion", [*header, "Gain over one thread", "A simple query"], conversions(bench))
    header = ["Input", "export msprof", "mspark, all outputs", "Times faster, with convert", "export trace"]
    print_table("Exports", header, exports(bench))
    header = ["Input", "The commands", "The library, with the system's allocator", "Library / commands"]
    print_table("Converting, and then `findings`", header, library(bench))
