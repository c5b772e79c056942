"""Times commands, and prints tables."""

import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO

MIB = 1 << 20
PARTIAL = 3
Command = Sequence[str | Path | int]


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    peak_bytes: int

    def __str__(self) -> str:
        return f"{self.seconds:.3f} s, {self.peak_bytes / MIB:.0f} MiB"


@dataclass(frozen=True)
class Bench:
    """Where things are, and how often to repeat a measurement."""

    binaries: Path
    work: Path
    shared: Path
    repeats: int

    @property
    def npulake(self) -> Path:
        return self.binaries / "npulake"

    @property
    def lake(self) -> Path:
        return self.work / "lake"

    def set_aside(self, path: Path) -> None:
        """Deleting waits for `clean`, since ext4 is slow to make files for a while after it has deleted many."""
        if path.exists():
            (trash := self.work / "trash").mkdir(exist_ok=True)
            path.rename(Path(tempfile.mkdtemp(dir=trash)) / path.name)

    def clean(self) -> None:
        self.set_aside(self.lake)
        shutil.rmtree(self.work / "trash", ignore_errors=True)
        os.sync()

    def time(
        self, command: Command, fresh: Path | None = None, repeats: int | None = None, allow_partial: bool = False
    ) -> Cost:
        """The quickest of several runs, with `fresh` gone before each."""
        costs = []
        for _ in range(repeats or self.repeats):
            if fresh == self.lake:
                self.set_aside(fresh)
            elif fresh:
                shutil.rmtree(fresh, ignore_errors=True)
            costs.append(run(command, allow_partial))
        return min(costs, key=lambda cost: cost.seconds)

    def convert(
        self, source: Path, *options: str | int, repeats: int | None = None, allow_partial: bool = False
    ) -> Cost:
        return self.time(
            [self.npulake, "convert", source, "-o", self.lake, *options], self.lake, repeats, allow_partial
        )

    def value(self, sql: str) -> str:
        return subprocess.check_output([self.npulake, "sql", self.lake, sql, "--format=csv"], text=True).split()[-1]

    def generate(self, name: str, *options: str | int) -> Path:
        """A generated job, which is kept for the next run."""
        if not (path := self.work / name).exists():
            run([self.binaries / "npulake-synth", draft := path.with_suffix(".draft"), *options])
            draft.rename(path)
        return path


def run(command: Command, allow_partial: bool = False, stdin: IO[bytes] | None = None) -> Cost:
    with tempfile.TemporaryFile() as errors:
        started = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), stdin=stdin, stdout=subprocess.DEVNULL, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        if os.waitstatus_to_exitcode(status) not in (0, PARTIAL if allow_partial else 0):
            errors.seek(0)
            raise SystemExit(f"{command} failed:\n{errors.read().decode()[-2000:]}")
    return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024)


def size_of(path: Path) -> int:
    return sum(file.stat().st_size for file in [path, *path.rglob("*")] if file.is_file())


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Markdown, a row at a time, as the measurements come in."""
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
