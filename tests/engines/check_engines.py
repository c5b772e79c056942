#!/usr/bin/env python3
"""Reads every table of a lake with other engines, and compares with `npulake sql`.

The engines are DuckDB, ClickHouse, pyarrow and Polars; or Spark, which needs Java and pyspark.
"""

from __future__ import annotations

import argparse
import os
import sys
import tempfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeVar

import polars as pl
import pyarrow.parquet
from lakes import DISTINCT_NAMES, ROW_GROUP, Npulake, kernel_name
from readers import ClickHouse, DuckDB, Polars, PyArrow, Reader, Spark, Warehouse

Key = TypeVar("Key")
LAKE_TYPES = {pl.Boolean, pl.Int32, pl.Int64, pl.Float64, pl.String}


@dataclass
class Tally:
    passed: int = 0
    failed: int = 0

    def check(self, what: str, problem: Callable[[], str | None]) -> None:
        try:
            found = problem()
        except Exception as error:  # an engine that objects fails one check, not the run
            found = f"{type(error).__name__}: {error}"
        if found:
            print(f"FAILED {what}: {found[:600]}", flush=True)
        self.failed += bool(found)
        self.passed += not found


def checksums(rows: pl.DataFrame) -> dict[str, object]:
    """What no order of rows changes. The hash of whole rows notices values that slip into another row."""
    columns = {column.name: (column.dtype, column.null_count(), column.hash().sum()) for column in rows}
    return {"(count)": rows.height, "(columns)": rows.columns, **columns, "(rows)": rows.hash_rows().sum()}


def difference(found: Mapping[Key, object], expected: Mapping[Key, object]) -> str | None:
    wrong = [f"{key} is {found.get(key)}, not {value}" for key, value in expected.items() if found.get(key) != value]
    return "; ".join(wrong) or None


def misread(reader: Reader, table: str, expected: pl.DataFrame, name: str | None = None) -> str | None:
    return difference(checksums(reader.read(table, name)), checksums(expected))


def misdefined(reader: Warehouse, script: str, comments: dict[tuple[str, str], str]) -> str | None:
    reader.define(script)
    reader.define(script)  # running it again does no harm
    return difference(reader.comments(), comments)


def too_easy(lake: Path, tables: dict[str, pl.DataFrame]) -> str | None:
    """Notices if the full lake stops exercising the encoder."""
    [path] = lake.glob("kernels/run=names/*")
    file = pyarrow.parquet.ParquetFile(path)
    distinct = tuple(len(file.read_row_group(group)["name"].unique()) for group in range(file.num_row_groups))
    if distinct != DISTINCT_NAMES:
        return f"the row groups have {distinct} names"
    empty = [table for table, rows in tables.items() if rows.is_empty()]
    print(f"{len(tables) - len(empty)} of {len(tables)} tables have rows; empty: {', '.join(empty) or 'none'}")
    return "too many tables are empty" if len(empty) > len(tables) // 5 else None


def odd_types(path: Path) -> str | None:
    schema = pl.read_parquet(path).schema
    return ", ".join(f"{name} is {kind}" for name, kind in schema.items() if kind.base_type() not in LAKE_TYPES) or None


def check_lakes(npulake: Npulake, engines: list[type[Reader]], tally: Tally) -> None:
    small, full = npulake.small_lake(), npulake.full_lake()
    comments = npulake.comments(small)
    names = [table for table, column in comments if not column]
    few, all_rows = ({table: npulake.rows(lake, table) for table in names} for lake in (small, full))
    tally.check("the full lake", partial(too_easy, full, all_rows))

    for lake, tables in [(full, all_rows), (npulake.compacted(full), all_rows), (small, few)]:
        for engine in engines:
            reader, what = engine(lake), f"{engine.__name__} on {lake.name}"
            print(what, flush=True)
            if isinstance(reader, Warehouse):
                script = npulake.run("export", "ddl", lake, "--engine", reader.dialect)
                tally.check(f"{what}, DDL", partial(misdefined, reader, script, comments))
            for table, rows in tables.items():
                # Without DDL, a table is nothing but its files.
                if isinstance(reader, Warehouse) or not rows.is_empty():
                    tally.check(f"{what}, {table}", partial(misread, reader, table, rows))
            for name in map(kernel_name, (0, 256, 9999, ROW_GROUP - 1)):
                rows = tables["kernels"].filter(pl.col("name") == name)
                tally.check(f"{what}, kernel {name}", partial(misread, reader, "kernels", rows, name))


def check_views(npulake: Npulake, lake: Path, tally: Tally) -> None:
    npulake.run("export", "parquet", lake, "-o", npulake.work / "views")
    for view in (it["name"] for it in npulake.listing(lake) if it["kind"] == "view"):
        tally.check(f"exported {view}", partial(odd_types, npulake.work / "views" / f"{view}.parquet"))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    target = Path(os.environ.get("CARGO_TARGET_DIR", Path(__file__).parents[2] / "target"))
    parser.add_argument("--binaries", type=Path, default=target / "debug", help="where npulake and npulake-synth are")
    parser.add_argument("--spark", action="store_true", help="check Spark instead of the others")
    args = parser.parse_args()
    os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"

    tally = Tally()
    with tempfile.TemporaryDirectory(prefix="npulake-engines-") as work:
        npulake = Npulake(args.binaries, Path(work))
        check_lakes(npulake, [Spark] if args.spark else [DuckDB, ClickHouse, PyArrow, Polars], tally)
        if not args.spark:
            check_views(npulake, npulake.work / "small lake", tally)
    print(f"{tally.passed} passed, {tally.failed} failed")
    return 1 if tally.failed else 0


if __name__ == "__main__":
    sys.exit(main())
