"""Seeds and runs the fuzzers, one after the other: `python3 fuzz/run.py [RUN...]`."""

import argparse
import os
import re
import resource
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import samples

# Each run's target, and the samples' files that it changes or takes its seeds from.
RUNS = {
    "host": ("capture", r"/host/data/(un)?aging\."),
    "device": ("capture", r"/data/(stars_soc\.|ffts|hwts|ai[cV]|ts_track|DATA_|l2_|socpmu|ccu)"),
    "samplers": ("capture", r"/data/(hbm|ddr|llc|npu_|lpm|hccs|nic|roce|pcie|qos|ub\.|stars_soc_|instr|host_)"),
    "framework": (
        "capture",
        r"/FRAMEWORK/|^(framework|310p-hwts|chip15-ccu)/.*(\.json|_info|\.log)(\.\d)?$|wrap/.*host/.*done",
    ),
    "exports": ("capture", r"^torch-text/|^exported-.*/(msprof\.json|op_summary|task_time|npu_m|\w*memory)"),
    "logs": ("capture", r"^(ge-memory-log|msmonitor-jsonl|mspti-sample|dynolog|memscope)/"),
    "containers": ("capture", r"\.(db|tar|gz|zip)$"),
    "cells": ("cells", r"\.db$"),
    "grammars": ("grammars", r""),
    "lake": ("lake", r"^$"),
}
# The files whose lines seed each family of `targets/grammars.rs`, after the first, which takes names.
GRAMMARS = [
    r"/(hccs|nic|roce|host_\w+)\.data|^chip0-llc.*/llc\.",
    r"/plog-",
    r"\.(jsonl|out|INFO)$",
    r"^memscope/",
    r"/(msprof|trace_view)\.json",
    r"^950/.*/(info\.json|\w+_start\.log)",
    r"/FRAMEWORK/|capture_op_info|^950/.*api_event",
]
# How many samples with a file of one name are enough.
COPIES = 24
MAX_MEMORY_BYTES = 4 << 30


def chosen(folder: Path, pattern: str) -> list[str]:
    """The files that match, thinned out where many samples have the same one."""
    files = sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file())
    by_name: dict[str, list[str]] = {}
    for file in filter(re.compile(pattern).search, files):
        if not re.match(r"(exported-)?(950-)?pmu-(Mem\w+|Arith|Res|L2)", file):
            by_name.setdefault(re.sub(r"\d+", "", Path(file).name), []).append(file)
    return [file for same in by_name.values() for file in same[:: 1 + len(same) // COPIES]]


def seeds(target: str, folder: Path, files: list[str]) -> Iterator[bytes]:
    if target == "lake":
        yield from (record.read_bytes() for record in samples.ROOT.glob("tests/lakes/v1/_npulake/commits/*/*"))
    elif target == "grammars":
        names = {Path(file).name for file in files} | {"kernel:^A", "hcom_allReduce__1_2_3", "1.5E+3", "8.5.0", "7:a"}
        yield from (b"\0" + name.encode() for name in names)
        for family, pattern in enumerate(GRAMMARS, 1):
            for data in ((folder / file).read_bytes() for file in chosen(folder, pattern)):
                lines = data.replace(b",", b"\t", 9 * data.count(b"\n") * (family == 4)).splitlines()[:40]
                yield from (bytes([family]) + seed[:1000] for seed in (lines if family <= 4 else [data]))
    else:
        for index, file in enumerate(files):
            yield index.to_bytes(2, "little") + ((folder / file).read_bytes() if target == "capture" else bytes(8))


def run(name: str, work: Path, seconds: int) -> bool:
    """Fuzzes for some seconds of CPU time, from where the last run in `work` stopped. Returns whether all went well."""
    target, pattern = RUNS[name]
    for folder in ("samples", "findings", "tmp"):
        shutil.rmtree(work / folder, ignore_errors=True)
    for folder in ("corpus", "findings", "tmp"):
        (work / folder).mkdir(parents=True, exist_ok=True)
    samples.lay_out(work / "samples")
    files = chosen(work / "samples", pattern)
    (work / "files.txt").write_text("\n".join(files))
    for index, seed in enumerate(seeds(target, work / "samples", files)):
        (work / f"corpus/seed-{index}").write_bytes(seed)

    def limit() -> None:
        resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds + 5))
        resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

    binary = next(Path(__file__).parent.glob(f"target/*/release/{target}"))
    # With the features of a whole conversion, the entropic schedule takes a third of the time.
    command = [str(binary), "-entropic=0", "-len_control=0", "-timeout=60", f"-artifact_prefix={work}/findings/"]
    environment = os.environ | {"NPULAKE_FUZZ_WORK": str(work), "TMPDIR": str(work / "tmp")}
    with (work / "log").open("w") as log:
        subprocess.run([*command, work / "corpus"], env=environment, stderr=log, preexec_fn=limit, check=False)
    progress = re.findall(r"^#(\d+)\s.* cov: (\d+)", (work / "log").read_text(errors="replace"), re.MULTILINE)
    inputs, edges = progress[-1] if progress else (0, 0)
    findings = sorted((work / "findings").iterdir())
    print(f"{name}: {inputs} inputs, {edges} edges, {len(findings)} findings", *findings, sep="\n  ", flush=True)
    return bool(progress) and not findings


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", nargs="*", metavar="RUN", help=f"any of {', '.join(RUNS)} (default: all)")
    parser.add_argument("--seconds", type=int, default=300, help="the CPU time of each run")
    parser.add_argument("--work", type=Path, default=Path("/dev/shm/npulake-fuzz"), help="for corpora and findings")
    options = parser.parse_args()
    if unknown := set(options.runs) - set(RUNS):
        parser.error(f"no such run: {', '.join(unknown)}")
    sys.exit(not all([run(name, options.work / name, options.seconds) for name in options.runs or RUNS]))


if __name__ == "__main__":
    main()
