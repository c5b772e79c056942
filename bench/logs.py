"""Made-up logs and dumps of any length, whose times advance and whose blocks and ids are their own."""

import json
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from pathlib import Path

START_NS = 1_767_225_600 * 10**9
PROCESS = 4100
STREAMS = 8
# The operators of a step.
OPERATORS = 1000
BLOCK_BYTES = 2 << 20


def write(file: Path, lines: Iterable[str]) -> None:
    file.parent.mkdir(parents=True)
    with file.open("w") as out:
        out.writelines(f"{line}\n" for line in lines)


def address(block: int) -> int:
    return (1 << 44) + block * BLOCK_BYTES


def ge_messages(blocks: int) -> Iterator[str]:
    """Each block wanders to the next stream, is parked there, and goes home."""
    for stream in range(STREAMS):
        yield f"[KernelTrace][SplitRtStreams_{stream}]Get rts stream {0xA0 + stream:#x} from logical stream {stream}"
    for block in range(blocks):
        home, away, at = block % STREAMS, (block + 1) % STREAMS, f"address {address(block):#x}"
        kernel, size = f"[KernelTrace][AllocMemHbm_layer{block % OPERATORS}/MatMul][MEM]", BLOCK_BYTES - block % 997
        yield f"[MEM]Expand memory pool at stream {0xA0 + home:#x}, {at}, size {BLOCK_BYTES}"
        yield f"{kernel}Alloc memory at stream {home}, block {block:#x}, {at}, size {size}, tensor size {size}"
        yield f"{kernel}Memory wandering from stream {home} to {away}, {at}"
        yield f"{kernel}Free memory at stream {away}, {at}"
        yield f"[KernelTrace][][MEM]Borrow-recycle memory at stream {away}, {at}"
        yield f"[KernelTrace][][MEM]Recycle memory at stream {home}, {at}"


def ge_log(folder: Path, blocks: int) -> None:
    def line(number: int, message: str) -> str:
        stamp = f"{datetime(2026, 1, 1) + timedelta(microseconds=20 * number):%Y-%m-%d-%H:%M:%S.%f}"
        return f"[INFO] GE({PROCESS},python3):{stamp[:-3]}.{stamp[-3:]} [memory_kernel.cc:385]4177 Trace:{message}"

    write(folder / f"plog-{PROCESS}_20260101000000000.log", (line(*it) for it in enumerate(ge_messages(blocks))))


def memscope_events(blocks: int) -> Iterator[tuple[str, int | None, str]]:
    """Each operator writes a new block and reads an earlier one, which is released late. One block a step leaks."""
    for block in range(blocks):
        name, earlier = f"aten::op{block % 50}", max(block - 100, 0)
        yield f"OP_LAUNCH,ATEN_START,{name}", None, ""
        yield "MALLOC,PTA,N/A", block, f"total:{address(block) - address(0)},owner:PTA@model@layer{block % OPERATORS}"
        yield f"ACCESS,WRITE,{name}", block, "type:PTA,dtype:half,shape:[1024, 1024]"
        yield f"ACCESS,READ,{name}", earlier, "type:PTA,dtype:half,shape:[1024, 1024]"
        yield f"OP_LAUNCH,ATEN_END,{name}", None, ""
        if block > 200 and block % OPERATORS:
            yield "FREE,PTA,N/A", block - 200, "owner:PTA"
        if block % OPERATORS == OPERATORS - 1:
            yield f"SYSTEM,STEP,{block // OPERATORS + 1}", None, ""


def memscope(folder: Path, blocks: int) -> None:
    def lines() -> Iterator[str]:
        yield "ID,Event,Event Type,Name,Timestamp(ns),Process Id,Thread Id,Device Id,Ptr,Attr,Call Stack(Python)"
        for number, (event, block, more) in enumerate(memscope_events(blocks)):
            row = f"{number},{event},{START_NS + 5000 * number},{PROCESS},{PROCESS},0"
            if block is None:
                yield f"{row},N/A,,"
            else:
                attributes = f"addr:{address(block)},size:{BLOCK_BYTES},{more}"
                yield f'{row},{address(block)},"{{{attributes}}}",model.py({block % OPERATORS}): forward'

    write(folder / "memscope_dump_20260101000000.csv", lines())


def monitor_records(launches: int) -> Iterator[dict[str, object]]:
    """Each launch runs a kernel or, one time in ten, a collective. Its range on the host overlaps many others."""
    host, device = {"processId": PROCESS, "threadId": PROCESS}, {"deviceId": 0, "streamId": 2}
    for launch in range(launches):
        start = START_NS + 100_000 * launch
        call, run = {"startNs": start, "endNs": start + 9000}, {"startNs": start + 20_000, "endNs": start + 90_000}
        work = {"correlationId": launch, "name": f"Operator{launch % 50}" if launch % 10 else "hcom_allReduce_"}
        yield {"kind": "API", **work, **call, **host}
        if launch % 10:
            yield {"kind": "Kernel", "type": "KERNEL_AIVEC", **work, **run, **device}
        else:
            yield {"kind": "Communication", "commName": "group", "count": 4096, **work, **run, **device}
            marker = {"kind": "Marker", "domain": "default", "id": launch, "name": "reduce"}
            yield {"sourceKind": "Host", **marker, "startNs": start, "endNs": start + 20_000 * launches, **host}
            yield {"sourceKind": "Device", **marker, **run, **device}


def monitor(folder: Path, launches: int) -> None:
    write(folder / f"msmonitor_{PROCESS}_20260101000000000_0.jsonl", map(json.dumps, monitor_records(launches)))
