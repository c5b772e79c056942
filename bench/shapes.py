"""Every command on inputs of unusual shape and of each kind, at two sizes. Times are CPU times.

Growth is from the usual size to ten times that. The baseline is the plain shape's cost per row of its lake: of
`convert`, of its slowest query, and of its slowest export. Every figure goes to shapes.csv in the work folder.
"""

import csv
import json
import pty
import shutil
import subprocess
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from bench import logs, s3
from bench.analyses import view_names
from bench.measure import MIB, Bench, Command, Cost, print_table, run, size_of
from bench.sources import repeated_database

SCALES = (1, 10)
TIMEOUT = ("timeout", 120)
# Each job's options at a scale. It has two ranks with framework data, of about 7,000 launches each at scale 1.
JOBS: dict[str, Callable[[int], str]] = {
    "plain": lambda n: f"--steps 10 --layers {100 * n}",
    "many threads": lambda n: f"--steps 10 --layers {100 * n} --threads {1000 * n}",
    "many streams": lambda n: f"--steps 10 --layers {100 * n} --streams {200 * n}",
    "distinct names": lambda n: f"--steps 10 --layers {360 * n} --level 0 --distinct-names",
    "deep Python stacks": lambda n: f"--steps 100 --layers {10 * n} --python-depth {300 * n}",
    "one huge step": lambda n: f"--steps 1 --layers {1000 * n}",
    "tiny steps": lambda n: f"--steps {2500 * n} --layers 0",
    "sampler-heavy": lambda n: f"--steps 10 --layers {10 * n} --sample-every 20",
    "HCCL-heavy": lambda n: f"--steps 10 --layers {n} --buckets {500 * n} --ranks-per-host 1",
}
# Writes an input of some scale into a new folder.
Maker = Callable[[Bench, Path, int], object]


@dataclass(frozen=True)
class Sample:
    """What each command costs on one input."""

    input_bytes: int
    rows: int
    convert: Cost
    queries: dict[str, Cost]
    exports: dict[str, Cost]

    @property
    def costs(self) -> dict[str, Cost]:
        return {"convert": self.convert, **self.queries, **self.exports}

    def slowest(self) -> Iterator[tuple[str, Cost]]:
        for costs in ({"convert": self.convert}, self.queries, self.exports):
            yield max(costs.items(), key=lambda it: it[1].cpu_seconds)


def job(shape: str, bench: Bench, folder: Path, scale: int, ranks: int = 2) -> None:
    run([bench.binaries / "npulake-synth", folder, "--ranks", ranks, "--torch", *JOBS[shape](scale).split()])


def export(names: dict[str, str], bench: Bench, folder: Path, scale: int) -> None:
    """Some files of a plain rank's export, under the vendor's names."""
    job("plain", bench, folder, 4 * scale, ranks=1)
    bench.convert(folder, repeats=1)
    shutil.rmtree(folder)
    run([bench.npulake, "export", "msprof", bench.lake, "-o", out := folder.with_name("export")])
    folder.mkdir()
    for pattern, name in names.items():
        for file in out.rglob(pattern):
            file.rename(folder / name.format(file.name))
    shutil.rmtree(out)


def archive(bench: Bench, folder: Path, scale: int) -> None:
    job("plain", bench, raw := folder.with_name("raw"), scale)
    folder.mkdir()
    run(["tar", "-C", raw, "--use-compress-program=gzip -1", "-cf", folder / "job.tar.gz", "."])
    shutil.rmtree(raw)


SHAPES: dict[str, Maker] = {shape: partial(job, shape) for shape in JOBS}
KINDS: dict[str, Maker] = {
    "database": lambda bench, folder, n: repeated_database(bench, folder, 100 * n),
    "CSV export": partial(export, {"*.csv": "{}", "communication*.json": "{}"}),
    "JSON export": partial(export, {"msprof.json": "trace_view.json"}),
    "GE memory log": lambda _, folder, n: logs.ge_log(folder, 20_000 * n),
    "msMemScope dump": lambda _, folder, n: logs.memscope(folder, 25_000 * n),
    "msMonitor JSONL": lambda _, folder, n: logs.monitor(folder, 30_000 * n),
    "tar.gz": archive,
}


def shell_start(bench: Bench) -> Cost:
    """The shell starts only on a terminal."""
    keyboard, terminal = pty.openpty()
    with open(keyboard, "wb", buffering=0) as keys, open(terminal, "rb") as stdin:
        keys.write(b".quit\n")
        return run([*TIMEOUT, bench.npulake, "sql", bench.lake], stdin=stdin)


def sample(bench: Bench, make: Maker, scale: int) -> Sample:
    shutil.rmtree(scratch := bench.work / "shape", ignore_errors=True)
    scratch.mkdir()
    lake, source, out = bench.lake, scratch / "input", scratch / "output"

    def cost(*words: str | Path, fresh: Path = out, repeats: int = bench.repeats) -> Cost:
        """The least of several runs: a virtual machine can take longer to fetch fresh memory than a command to run."""
        costs = []
        for _ in range(repeats):
            shutil.rmtree(fresh, ignore_errors=True)
            costs.append(run([*TIMEOUT, bench.npulake, *words]))
        return min(costs, key=lambda cost: cost.cpu_seconds)

    make(bench, source, scale)
    input_bytes, convert = size_of(source), cost("convert", source, "-o", lake, fresh=lake)
    shutil.rmtree(source)
    listing = json.loads(subprocess.check_output([bench.npulake, "tables", lake, "--format=json"]))
    rows = {table["name"]: table["rows"] for table in listing if table["kind"] == "table"}

    queries = {name: cost("analyze", lake, name, repeats=1) for name in view_names(bench)}
    queries["analyze"], queries["report"] = cost("analyze", lake), cost("report", lake, "-o", scratch / "report.html")
    queries["diff"], queries["sql"] = cost("diff", lake, "default", "default"), shell_start(bench)
    formats = ["msprof", "parquet", "trace", *(["memscope"] if rows["memory_events"] else [])]
    exports = {f"export {name}": cost("export", name, lake, "-o", out / name, repeats=1) for name in formats}
    exports["compact"] = cost("compact", lake, "-o", out, repeats=1)
    shutil.rmtree(scratch)
    return Sample(input_bytes, sum(rows.values()), convert, queries, exports)


def summary(small: Sample, large: Sample, plain: Sample) -> Iterator[object]:
    yield f"{large.input_bytes / MIB:.0f} MiB, {large.rows / 1e6:.1f} M rows"
    for (name, cost), (_, baseline) in zip(large.slowest(), plain.slowest(), strict=True):
        per_row = cost.cpu_seconds / large.rows / (baseline.cpu_seconds / plain.rows)
        label = "" if name == "convert" else f"`{name}` "
        yield f"{label}{cost.cpu_seconds:.2f} s, {cost.peak_bytes / MIB:.0f} MiB ({per_row:.1f})"
    times = {name: cost.cpu_seconds / small.costs[name].cpu_seconds for name, cost in large.costs.items()}
    peaks = {name: cost.peak_bytes / small.costs[name].peak_bytes for name, cost in large.costs.items()}
    yield f"{times['convert']:.1f}, {peaks['convert']:.1f}"
    for growth in (times, peaks):
        name, factor = max(growth.items(), key=lambda it: it[1])
        yield f"`{name}` {factor:.1f}"


def summaries(bench: Bench) -> Iterator[Sequence[object]]:
    plain = None
    with (bench.work / "shapes.csv").open("w", newline="") as file:
        details = csv.writer(file)
        details.writerow(["input", "scale", "command", "seconds", "cpu_seconds", "peak_bytes"])
        for name, make in (SHAPES | KINDS).items():
            small, large = (sample(bench, make, scale) for scale in SCALES)
            for scale, costs in zip(SCALES, (small.costs, large.costs), strict=True):
                details.writerows([name, scale, command, *vars(cost).values()] for command, cost in costs.items())
            plain = plain or large
            yield name, *summary(small, large, plain)


def beside_s3(bench: Bench) -> Iterator[Sequence[object]]:
    shutil.rmtree(scratch := bench.work / "shape", ignore_errors=True)
    jobs = {"2 plain ranks": scratch / "plain", "256 small ranks": scratch / "small"}
    job("plain", bench, scratch / "plain", SCALES[-1])
    run([bench.binaries / "npulake-synth", scratch / "small", "--ranks", 256, "--tensor-parallel", 8, "--steps", 2])
    with s3.server(bench, min((scratch / "small").iterdir())) as npulake:

        def costs(source: Path, lake: str | Path) -> dict[str, Cost]:
            commands: dict[str, Command] = {
                "`convert`": ["convert", source, "-o", lake],
                "A simple query": ["sql", lake, "SELECT name, sum(duration_ns) FROM kernels GROUP BY 1"],
                "The summary": ["analyze", lake],
            }
            return {name: run([*TIMEOUT, *npulake, *command]) for name, command in commands.items()}

        for name, source in jobs.items():
            local, remote = (
                costs(source, scratch / f"{source.name}-lake"),
                costs(source, f"s3://profiles/{source.name}"),
            )
            for command, cost in remote.items():
                cpu, wall = cost.cpu_seconds / local[command].cpu_seconds, cost.seconds / local[command].seconds
                yield name, command, local[command], cost, f"{wall:.1f}", f"{cpu:.1f}"
    shutil.rmtree(scratch)


def main(bench: Bench) -> None:
    if not shutil.which("weed"):
        raise SystemExit("the S3 server is missing: micromamba install --channel conda-forge seaweedfs")
    header = ["Input", "Size", "`convert`", "Slowest query", "Slowest export"]
    header += ["Growth of `convert`: time, memory", "Most growth in time", "In memory"]
    title = "Shapes and kinds at ten times their size (in brackets, CPU time per row over the plain shape's)"
    print_table(title, header, summaries(bench))
    header = ["Input", "Command", "Local", "S3 on loopback", "Time / local", "CPU time / local"]
    print_table("S3, whose server shares the cores", header, beside_s3(bench))
