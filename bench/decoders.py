"""Each binary decoder alone on one large stream, on one core, from raw bytes to a committed lake.

A stream is a made-up case's records, repeated with advancing times.
"""

import json
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from bench.measure import MIB, Bench, print_table

CASES = Path(__file__).parent.parent / "tests" / "cases"
STREAM_BYTES = 48 * MIB
YEAR_US = 365 * 86_400 * 10**6


@dataclass(frozen=True)
class Stream:
    name: str
    case: str
    record_bytes: int
    times: Sequence[int] = ()
    ids: Sequence[int] = ()
    time_bytes: int = 8
    has_split_stamps: bool = False


STREAMS = [
    Stream("api_event.data", "mstx", 40, (16, 24)),
    Stream("stars_soc.data", "chip5-communication", 64, (8,)),
    Stream("stars_soc.data", "950", 32, (8,)),
    Stream("hwts.data", "910a-hwts", 64, (8,)),
    Stream("ts_track.data", "chip15-step-trace", 40, (8,)),
    Stream("aicpu.data", "310p-hwts", 256, (16, 40, 80)),
    Stream("ffts_profile.data", "pmu-sample-based", 96, (80,)),
    Stream("additional.msproftx", "mstx", 256, (64, 72), (80,)),
    Stream("additional.task_memory_info", "chip5-memory", 256, (16,)),
    Stream("compact.dpu_track", "chip15-tasks", 64, (16, 40), (28,)),
    Stream("ccu0.instr", "chip15-ccu", 64, (32, 42, 50), (60,)),
    Stream("ccu0.stat", "chip15-ccu", 2816),
    Stream("instr.group_1_aic", "chip5-biu", 96),
    Stream("instr.biu_perf_group", "chip15-biu", 4, has_split_stamps=True),
    Stream("stars_soc_profile.data", "chip5-stars-samples", 64, (8,)),
    Stream("stars_soc_profile.data", "chip15-stars-samples", 64, (8,)),
    Stream("qos.data", "chip5-stars-samples", 64, (16,)),
    Stream("ub.data", "chip15-stars-samples", 128, (8,)),
    Stream("hbm.data", "chip5-memory", 24, (0,)),
    Stream("llc.data", "chip5-memory", 24, (0,)),
    Stream("ddr.data", "chip4-ddr", 20, (0,), time_bytes=4),
    Stream("pcie.data", "chip5-links", 96, (0,)),
    Stream("npu_mem.data", "chip5-memory", 32, (0,), time_bytes=4),
    Stream("npu_module_mem.data", "chip5-memory", 24, (8,)),
]


def repeated(stream: Stream, data: bytes) -> bytes:
    records = np.frombuffer(data, np.uint8).reshape(-1, stream.record_bytes)
    copies = STREAM_BYTES // records.size
    tiles = np.tile(records, (copies, 1))
    copy = np.repeat(np.arange(copies), len(records))
    times = [tiles[:, at : at + stream.time_bytes].view(f"<u{stream.time_bytes}")[:, 0] for at in stream.times]
    if times:
        known = np.concatenate([column[: len(records)] for column in times])
        period = int(np.ptp(known[known != 0])) * 5 // 4 + 1
        for column in times:
            column += np.where(column != 0, copy * period, 0).astype(column.dtype)
    for at in stream.ids:
        tiles[:, at : at + 4].view("<u4")[:, 0] += (copy * 100).astype(np.uint32)
    if stream.has_split_stamps:
        advance_split_stamps(tiles.view("<u2"), copy, len(records))
    return tiles.tobytes()


def advance_split_stamps(words: np.ndarray, copy: np.ndarray, per_copy: int) -> None:
    """The 950's core trace spreads each time over the low halves of four words of kind 14."""
    places = np.flatnonzero((words[:, 1] >> 12 == 14) & (words[:, 1] != 0xEFFF)).reshape(-1, 4)
    ticks = np.ascontiguousarray(words[places, 0]).view("<i8")[:, 0]
    # No word is more than 65,535 cycles after the one before, and a cycle is shorter than a tick.
    period = int(np.ptp(ticks)) + 65_535 * per_copy
    words[places, 0] = (ticks + copy[places[:, 0]] * period).view("<u2").reshape(-1, 4)


def write_capture(stream: Stream, capture: Path) -> None:
    """The case with only this stream and the dictionaries, recorded for as long as that takes."""
    shutil.rmtree(capture, ignore_errors=True)
    shutil.copytree(CASES / stream.case / "capture", capture)
    slices = sorted(file for file in capture.glob("*/*/data/*") if "_dic" not in file.name)
    own = [file for file in slices if stream.name in file.name and file.suffix != ".done"]
    series = own[0].name.split(".slice_")[0]
    data = b"".join(file.read_bytes() for file in own if file.name.startswith(series))
    for file in slices:
        file.unlink()
    own[0].with_name(f"{series}.slice_0").write_bytes(repeated(stream, data))
    for file in capture.glob("*/*/end_info*"):
        if file.suffix != ".done":
            end = json.loads(file.read_text())
            file.write_text(json.dumps(end | {"collectionTimeEnd": int(end["collectionTimeEnd"]) + YEAR_US}))


def rates(bench: Bench) -> Iterator[Sequence[object]]:
    capture = bench.work / "decoder"
    for stream in STREAMS:
        write_capture(stream, capture)
        cost = bench.convert(capture, "--jobs", 1, allow_partial=True)
        sql = f"SELECT sum(records_decoded) FROM diagnostics WHERE stream LIKE '%{stream.name}%'"
        yield f"`{stream.name}`", stream.case, bench.value(sql), cost, f"{STREAM_BYTES / 1e6 / cost.seconds:.0f}"


def main(bench: Bench) -> None:
    print_table("Decoders", ["Stream", "Records of", "Decoded", "convert, one thread", "MB/s"], rates(bench))
