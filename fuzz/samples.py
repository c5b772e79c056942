"""Lays out small samples of every kind of input, for the fuzzers to change."""

import gzip
import json
import shutil
import sqlite3
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# Conversions of larger files are slower, and reach no more code.
MAX_BYTES = 8192
MAX_ROWS = 12

# Streams that no case has. Each starts as a copy of one whose records are framed alike.
STAND_INS = {
    "310p-hwts": {
        "aicore.data": ["aiVectorCore.data", "l2_cache.data", "socpmu.data"],
        "hwts.data": ["hwts.aiv_data"],
        "aicpu.data": ["DATA_PREPROCESS.AICPU"],
        "node_basic_info": ["node_attr_info", "memcpy_info"],
    },
    "acl-graph-replay": {"additional.tensor_info": ["additional.capture_op_info"]},
    "old-framework": {"op_mark": ["python_func_call", "python_module_call", "gc_record"]},
}


def originals() -> dict[str, Path]:
    cases = sorted(path for path in (ROOT / "tests/cases").iterdir() if path.is_dir() and path.name != "training-job")
    generated = min((ROOT / "data/sample").iterdir())
    return {
        **{case.name: case / "capture" for case in cases},
        **{f"exported-{case.name}": case / "expected" for case in cases if (case / "expected").is_dir()},
        **{path.name: path for path in (ROOT / "tests/samples").iterdir() if path.is_dir()},
        "framework": generated,
        "old-framework": generated,
    }


def one_event_of_each_shape(timeline: bytes) -> bytes:
    shapes = {}
    for event in json.loads(timeline):
        name = event.get("name") if event["ph"] in "CM" else None
        shapes[(event["ph"], event.get("pid"), event.get("cat"), name, *event.get("args", {}))] = event
    return json.dumps(list(shapes.values()), separators=(",", ":")).encode()


def shortened(name: str, data: bytes) -> bytes:
    if name == "msprof.json":
        return one_event_of_each_shape(data)
    if name.endswith(".csv") and not name.startswith("memscope"):
        return b"".join(data.splitlines(keepends=True)[: MAX_ROWS + 1])
    return data if name.endswith(".json") else data[:MAX_BYTES]


def copy(original: Path, sample: Path) -> None:
    for file in sorted(path for path in original.rglob("*") if path.is_file() and path.name != "msprof.python.json"):
        to, data = sample / file.relative_to(original), file.read_bytes()
        to.parent.mkdir(parents=True, exist_ok=True)
        if file.suffix == ".sql":
            sqlite3.connect(to.with_suffix("")).executescript("PRAGMA page_size = 512;" + data.decode())
        elif file.suffix == ".gz":
            to.with_suffix("").write_bytes(shortened(to.stem, gzip.decompress(data)))
        # Without their sizes on record, changed slices look whole, so their readers trust them most.
        elif file.suffix != ".done" or sample.name == "two-devices-wrap":
            to.write_bytes(shortened(to.name, data))
    for stream, others in STAND_INS.get(sample.name, {}).items():
        for file in list(sample.rglob(f"*{stream}*")):
            for other in others:
                shutil.copy(file, file.with_name(file.name.replace(stream, other)))


def lay_out(folder: Path) -> None:
    for name, original in originals().items():
        copy(original, folder / name)
    (folder / "old-framework/FRAMEWORK/torch.python_tracer_func").unlink()
    for settings in folder.glob("310p-hwts/*/device_*/sample.json"):
        events = {"l2CacheTaskProfilingEvents": "0x78,0x79,0x77,0x71,0x6a,0x6c,0x74,0x62"}
        settings.write_text(json.dumps(json.loads(settings.read_text()) | events))
    for form in ("tar", "gztar", "zip"):
        shutil.make_archive(str(folder / f"archive-{form}/a"), form, folder / "dynolog")
    shutil.make_archive(str(folder / "archive-nested/a"), "tar", folder / "archive-zip")
    for tar in folder.glob("archive-*/*.tar"):
        tar.write_bytes(tar.read_bytes().rstrip(b"\0") + bytes(1536))
