"""The other kinds of input: framework data, logs, JSON, CSV and databases."""

import shutil
import sqlite3
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from bench.conversion import tiled
from bench.decoders import CASES
from bench.measure import MIB, Bench, print_table, run, size_of

TEXT_BYTES = 200 * MIB
DATABASE_COPIES = 300


def framework(bench: Bench) -> Iterator[Sequence[object]]:
    plain = tiled(bench, "attention-200k")
    torch = bench.generate("torch-500mb", "--ranks", 1, "--level", 0, "--torch", "--steps", 100, "--layers", 720)
    baseline, cost = bench.convert(plain), bench.convert(torch)
    share = size_of(next(torch.glob("*/FRAMEWORK"))) / size_of(torch)
    yield (
        f"{size_of(torch) / MIB:.0f} MiB, {share:.0%} of it framework data",
        cost,
        f"{cost.seconds / baseline.seconds:.2f}",
        f"{cost.peak_bytes / size_of(torch):.2f}",
    )


def repeat_into(folder: Path, sample: Path) -> Path:
    text = sample.read_bytes()
    text = text[: text.rindex(b"\n") + 1]
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    (folder / sample.name).write_bytes(text * (TEXT_BYTES // len(text)))
    return folder


def exported(bench: Bench, folder: Path, name: str, file: str) -> Path:
    bench.convert(tiled(bench, name), repeats=1)
    run([bench.npulake, "export", "msprof", bench.lake, "-o", out := bench.work / "export"])
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    stem, suffix = file.split(".")
    next(out.rglob(file)).rename(folder / f"{stem}_20260101000000.{suffix}")
    shutil.rmtree(out)
    return folder


def texts(bench: Bench) -> Iterator[Sequence[object]]:
    folder = bench.work / "text"
    inputs: dict[str, Callable[[], Path]] = {
        "GE memory log": lambda: repeat_into(folder, min((CASES / "ge-memory-log").rglob("*.log"))),
        "msMonitor JSONL": lambda: repeat_into(folder, max((CASES / "msmonitor-jsonl").rglob("*.jsonl*"))),
        "op_summary.csv": lambda: exported(bench, folder, "qwen-1m", "op_summary.csv"),
        "msprof.json": lambda: exported(bench, folder, "qwen-1m", "msprof.json"),
    }
    for name, make in inputs.items():
        size = size_of(make())
        cost = bench.convert(folder, "--jobs", 1, repeats=2, allow_partial=True)
        yield name, f"{size / MIB:.0f} MiB", cost, f"{size / 1e6 / cost.seconds:.0f}"
    shutil.rmtree(folder)


def columns_of(connection: sqlite3.Connection) -> dict[str, list[str]]:
    tables = [name for (name,) in connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
    return {table: [row[1] for row in connection.execute(f"PRAGMA table_info({table})")] for table in tables}


def repeated_database(bench: Bench, folder: Path, copies: int) -> Path:
    """AlexNet's database, with the rows of its timed tables repeated."""
    source = next((bench.shared / "exported" / "alexnet-db").rglob("ascend_*_0.db"))
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    connection = sqlite3.connect(shutil.copyfile(source, folder / source.name))
    steps = {"startNs": 10**9, "endNs": 10**9, "globalTaskId": 10**6, "opId": 10**6, "connectionId": 10**6}
    for table, columns in columns_of(connection).items():
        if table in ("TASK", "COMPUTE_TASK_INFO", "COMMUNICATION_OP", "COMMUNICATION_TASK_INFO", "CANN_API"):
            shifted = ", ".join(f"[{name}] + n * {steps[name]}" if name in steps else f"[{name}]" for name in columns)
            numbers = f"WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c WHERE n < {copies})"
            connection.execute(f"{numbers} INSERT INTO {table} SELECT {shifted} FROM c CROSS JOIN {table}")
    connection.execute(f"UPDATE SESSION_TIME_INFO SET endTimeNs = endTimeNs + {copies * 10**9}")
    connection.commit()
    connection.close()
    return folder / source.name


def database(bench: Bench) -> Iterator[Sequence[object]]:
    connection = sqlite3.connect(repeated_database(bench, folder := bench.work / "database", DATABASE_COPIES))
    tables = columns_of(connection)
    scans = [f"SELECT {', '.join(f'max([{name}])' for name in tables[table])} FROM {table}" for table in tables]
    started = time.perf_counter()
    for scan in scans:
        connection.execute(scan).fetchall()
    scanned = time.perf_counter() - started
    connection.close()
    cost = bench.convert(folder, "--jobs", 1, allow_partial=True)
    yield f"{size_of(folder) / MIB:.0f} MiB", cost, f"{scanned:.3f} s", f"{cost.seconds / scanned:.2f}"


def main(bench: Bench) -> None:
    print_table("Framework data", ["Rank", "convert", "Time / attention-200k's", "Memory / raw size"], framework(bench))
    print_table("Text", ["Input", "Size", "convert, one thread", "MB/s"], texts(bench))
    header = ["Size", "convert, one thread", "SQLite reading every cell", "Ratio"]
    print_table("A database", header, database(bench))
