"""Many small ranks, under a limit of 1,024 open files."""

import os
import resource
from collections.abc import Iterator, Sequence

from bench.measure import Bench, print_table


def sizes(bench: Bench) -> Iterator[Sequence[object]]:
    for ranks in (512, 4096):
        path = bench.generate(f"ranks-{ranks}", "--ranks", ranks, "--tensor-parallel", 8, "--steps", 2)
        os.sync()
        convert = bench.convert(path, repeats=1)
        rerun = bench.time([bench.npulake, "convert", path, "-o", bench.lake])
        query = bench.time([bench.npulake, "sql", bench.lake, "SELECT * FROM kernel_statistics WHERE rank_id = 7"])
        summary = bench.time([bench.npulake, "analyze", bench.lake], repeats=1)
        target = bench.work / "compact"
        compact = bench.time([bench.npulake, "compact", bench.lake, "-o", target], target, repeats=1)
        bench.set_aside(path)
        yield ranks, convert, rerun, f"{rerun.seconds / convert.seconds:.1%}", query, summary, compact


def main(bench: Bench) -> None:
    resource.setrlimit(resource.RLIMIT_NOFILE, (1024, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))
    header = ["Ranks", "convert", "Rerun", "Rerun / convert", "One rank's query", "The summary", "compact"]
    print_table("Batches", header, sizes(bench))
