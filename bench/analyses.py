"""Every view on 64 ranks of 200,000 tasks, beside DuckDB and msprof-analyze."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path

from bench.measure import Bench, print_table, size_of

RANKS = 64
# A layer makes eleven tasks: seven kernels, the parent of a MIX kernel, and an all-reduce of three.
TASKS_PER_LAYER = 11

KEY = "run_name, capture_id, rank_id"
STATISTICS = "count(*) AS count, sum(duration_ns) AS total_ns, min(duration_ns), avg(duration_ns), max(duration_ns)"
# What each view computes, in DuckDB's words. The collectives are matched by number, without alignment.
DUCKDB = {
    "kernel_statistics": f"""
        SELECT *, total_ns / sum(total_ns) OVER (PARTITION BY run_name, capture_id, device_id)
        FROM (SELECT {KEY}, device_id, name, op_type, core_type, {STATISTICS} FROM kernels GROUP BY ALL)
        ORDER BY total_ns DESC""",
    "api_statistics": f"""
        SELECT {KEY}, level, name, {STATISTICS}, stddev_pop(duration_ns) FROM api_calls
        GROUP BY ALL ORDER BY total_ns DESC""",
    "step_breakdown": f"""
        SELECT *, 1 - exposed_communication_ns / nullif(communication_ns, 0) FROM step_times
        ORDER BY {KEY}, device_id, start_ns""",
    "memory_peaks": f"""
        SELECT {KEY}, device_id, source, pool, max(allocated_bytes), arg_max(time_ns, allocated_bytes),
            arg_max(allocated_bytes, event_id), max(reserved_bytes), count(*) FILTER (event = 'alloc')
        FROM memory_events GROUP BY ALL ORDER BY ALL""",
    "collective_waits": f"""
        SELECT {KEY}, device_id, comm_op_id, step_id, group_id, op_type, size_bytes, count(*) OVER c, start_ns,
            duration_ns, duration_ns - min(duration_ns) OVER c AS wait_ns, min(duration_ns) OVER c
        FROM comm_arrivals WINDOW c AS (PARTITION BY run_name, channel, position)
        ORDER BY wait_ns DESC, {KEY}, device_id, start_ns""",
}
RUN_DUCKDB = """
import duckdb, re, sys, time
lake, sql, out = sys.argv[1:]
sql = re.sub(r"FROM (\\w+)", rf"FROM read_parquet('{lake}/\\1/*/*.parquet', hive_partitioning = false)", sql)
started = time.perf_counter()
duckdb.sql(f"COPY ({sql}) TO '{out}' (FORMAT csv)")
print(time.perf_counter() - started)
"""
RECIPES = {
    "cluster_time_summary": "step_breakdown",
    "compute_op_sum": "op_type_statistics",
    "hccl_sum": "collective_statistics",
    "cann_api_sum": "api_statistics",
}


def job(bench: Bench, tasks: int, steps: int) -> Path:
    options = ["--ranks", RANKS, "--tensor-parallel", 2, "--level", 0, "--torch", "--slow-rank", 5]
    layers = tasks // TASKS_PER_LAYER // steps
    return bench.generate(f"job-{tasks}-{steps}", *map(str, options), "--steps", steps, "--layers", layers)


def view_names(bench: Bench) -> list[str]:
    listing = subprocess.check_output([bench.npulake, "analyze", bench.lake, "--list", "--format=json"])
    return [view["name"] for view in json.loads(listing)]


def views(bench: Bench, shapes: Sequence[tuple[int, int]]) -> None:
    columns: list[dict[str, object]] = []
    for tasks, steps in shapes:
        path = job(bench, tasks, steps)
        convert = bench.convert(path, "--memory-limit", "1GB", repeats=1)
        summary = bench.time([bench.npulake, "analyze", bench.lake], repeats=1)
        column: dict[str, object] = {"raw size": f"{size_of(path) / (1 << 30):.1f} GiB"}
        shutil.rmtree(path)
        column |= {"`convert --memory-limit 1GB`": convert, "the summary": summary}
        column["summary / convert"] = f"{summary.seconds / convert.seconds:.2f}"
        report = bench.time([bench.npulake, "report", bench.lake, "-o", bench.work / "report.html"], repeats=1)
        column |= {"the report": report, "report / summary": f"{report.seconds / summary.seconds:.2f}"}
        for name in view_names(bench):
            column[f"`{name}`"] = bench.time([bench.npulake, "analyze", bench.lake, name], repeats=1)
        columns.append(column)
    header = [f"{tasks:,} tasks, {steps:,} steps" for tasks, steps in shapes]
    print_table(f"Views on {RANKS} ranks", ["", *header], ([row, *(it[row] for it in columns)] for row in columns[0]))


def beside_duckdb(bench: Bench) -> Iterator[Sequence[object]]:
    for name, sql in DUCKDB.items():
        ours = bench.time([bench.npulake, "analyze", bench.lake, name, "--format=csv"])
        command = [sys.executable, "-c", RUN_DUCKDB, str(bench.lake), sql, "/dev/null"]
        theirs = min(float(subprocess.check_output(command)) for _ in range(bench.repeats))
        yield f"`{name}`", f"{ours.seconds:.3f} s", f"{theirs:.3f} s", f"{theirs / ours.seconds:.2f}"


def alexnet_job(bench: Bench) -> Path:
    sources = sorted((bench.shared / "exported" / "alexnet-db").iterdir())
    bench.set_aside(path := bench.work / "alexnet-64")
    for rank in range(RANKS):
        source, folder = sources[rank % 2], path / f"node_{rank}_20250101000000000_ascend_pt"
        (output := folder / "ASCEND_PROFILER_OUTPUT").mkdir(parents=True)
        info = json.loads(next(source.glob("profiler_info*")).read_text())
        (folder / f"profiler_info_{rank}.json").write_text(json.dumps(info | {"rank_id": rank}))
        shutil.copyfile(next(source.rglob("analysis.db")), output / "analysis.db")
        database = shutil.copyfile(next(source.rglob("ascend_*.db")), output / f"ascend_pytorch_profiler_{rank}.db")
        # An open connection would leave a journal, which the originals do not have.
        with closing(sqlite3.connect(database)) as connection, connection:
            connection.execute("UPDATE RANK_DEVICE_MAP SET rankId = ?", (rank,))
    return path


def beside_msprof_analyze(bench: Bench) -> Iterator[Sequence[object]]:
    path, out = alexnet_job(bench), bench.work / "msprof-analyze"
    os.sync()
    for recipe, name in RECIPES.items():
        convert = bench.convert(path)
        view = bench.time([bench.npulake, "analyze", bench.lake, name, "--format=csv"])
        peer = bench.time(["msprof-analyze", "cluster", "-d", path, "-m", recipe, "-o", out, "--force"], fresh=out)
        if not any(out.rglob("*.db")):
            raise SystemExit(f"msprof-analyze wrote nothing for {recipe}")
        shutil.rmtree(out)
        ratios = (f"{peer.seconds / seconds:.1f}" for seconds in (convert.seconds + view.seconds, view.seconds))
        yield recipe, peer, f"`{name}`", f"{convert.seconds:.3f} s + {view.seconds:.3f} s", *ratios


def main(bench: Bench) -> None:
    views(bench, [(20_000, 10), (200_000, 1000), (200_000, 10)])
    header = ["View", "npulake, whole command", "DuckDB, query alone", "Times faster"]
    print_table("Beside DuckDB, on the last of those lakes, to CSV", header, beside_duckdb(bench))


def peer(bench: Bench) -> None:
    if not shutil.which("msprof-analyze"):
        raise SystemExit("the peer is missing: pip install msprof-analyze")
    header = ["Recipe", "msprof-analyze", "View", "convert + view", "Times faster, with convert", "The view alone"]
    print_table(f"Beside msprof-analyze, on AlexNet's databases as {RANKS} ranks", header, beside_msprof_analyze(bench))
