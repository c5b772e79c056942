"""Makes the lakes that the engines read, and says what npulake itself finds in them."""

from __future__ import annotations

import json
import subprocess
from dataclasses import dataclass
from pathlib import Path

import polars as pl

CASES = Path(__file__).parent.parent / "cases"
PARTIAL = 3  # the exit status for the cases that are damaged on purpose
ROW_GROUP = 1 << 16
# The distinct names of each row group: the limits of one-byte and two-byte dictionary keys.
DISTINCT_NAMES = (ROW_GROUP, 257, 256)


def kernel_name(number: int) -> str:
    return f"矩阵乘_{number}"


@dataclass
class Npulake:
    """The programs under test, and a directory to work in."""

    binaries: Path
    work: Path

    def run(self, *args: str | Path, program: str = "npulake") -> str:
        ran = subprocess.run([self.binaries / program, *args], capture_output=True, encoding="utf-8")
        if ran.returncode not in (0, PARTIAL):
            raise RuntimeError(ran.stderr)
        return ran.stdout

    def small_lake(self) -> Path:
        """One small job, so that most tables have no files."""
        self.run(self.work / "small", "--ranks=2", program="npulake-synth")
        self.run("convert", self.work / "small", "-o", self.work / "small lake")
        return self.work / "small lake"

    def full_lake(self) -> Path:
        """Every case as a run of its own, and generated jobs with several row groups."""
        lake, jobs = self.work / "the team's lake", self.work / "jobs"
        self.run(jobs / "torch", "--torch", "--sample-every=1000", program="npulake-synth")
        self.run(jobs / "long", "--ranks=1", "--steps=100", "--layers=100", program="npulake-synth")
        write_many_names(jobs / "names")
        for capture in sorted(CASES.glob("*/capture")):
            self.run("convert", capture, "-o", lake, "--run", f"case-{capture.parent.name}")
        for job in sorted(jobs.iterdir()):
            self.run("convert", job, "-o", lake, "--run", job.name)
        return lake

    def compacted(self, lake: Path) -> Path:
        self.run("compact", lake, "-o", self.work / "compacted lake")
        return self.work / "compacted lake"

    def listing(self, lake: Path, *name: str) -> list[dict[str, str]]:
        rows: list[dict[str, str]] = json.loads(self.run("tables", lake, *name, "--format=json"))
        return rows

    def comments(self, lake: Path) -> dict[tuple[str, str], str]:
        """By table and column. A table's own comment has an empty column."""
        comments = {}
        for table in self.listing(lake):
            if table["kind"] == "table":
                comments[table["name"], ""] = table["description"]
                for column in self.listing(lake, table["name"]):
                    comments[table["name"], column["column"]] = column["description"]
        return comments

    def rows(self, lake: Path, table: str) -> pl.DataFrame:
        """A table as `npulake sql` sees it. The result's file shares no encoder with the lake's."""
        self.run("sql", lake, f"SELECT * FROM {table}", "-o", self.work / "rows.parquet")
        return pl.read_parquet((self.work / "rows.parquet").read_bytes())


def write_many_names(directory: Path) -> None:
    """An msmonitor file of kernels, whose last row group does not end on a whole byte of bits."""
    directory.mkdir()
    with (directory / "msmonitor_5200_20260302091500000_0.jsonl").open("w") as file:
        for row in range(2 * ROW_GROUP + 1001):
            start = 1_772_442_900_000_000_000 + 1000 * row
            kernel = {"kind": "Kernel", "name": kernel_name(row % DISTINCT_NAMES[row // ROW_GROUP])}
            ids = {"correlationId": row, "deviceId": 0, "streamId": row % 3, "type": "KERNEL_AIVEC"}
            print(json.dumps({**kernel, **ids, "startNs": start, "endNs": start + 1 + row % 900}), file=file)
