"""An S3 server on loopback: SeaweedFS, whose `weed` must be on the path."""

import json
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from bench.measure import Bench, Command

KEY, SECRET = "key-of-the-bench", "secret-of-the-bench"
PORTS = [f"{part}.port{grpc}" for part in ("s3", "master", "volume", "filer") for grpc in ("", ".grpc")]
OPTIONS = """-dir=. -ip=127.0.0.1 -ip.bind=127.0.0.1 -s3 -s3.config=s3.json -s3.port.iceberg=0
    -master.telemetry=false -master.volumeSizeLimitMB=256 -volume.max=32 -master.raftHashicorp"""
START_SECONDS = 120


def free_ports(count: int) -> list[int]:
    with ExitStack() as held:
        return [held.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)]


@contextmanager
def server(bench: Bench, probe: Path) -> Iterator[Command]:
    """Gives the start of an npulake command that knows only this server, once that has converted `probe`."""
    ports = dict(zip(PORTS, free_ports(len(PORTS)), strict=True))
    variables = [f"AWS_ENDPOINT_URL=http://127.0.0.1:{ports['s3.port']}", "AWS_REGION=us-east-1"]
    variables += [f"AWS_ACCESS_KEY_ID={KEY}", f"AWS_SECRET_ACCESS_KEY={SECRET}"]
    client = ["env", "-i", *variables, str(bench.npulake)]
    with tempfile.TemporaryDirectory(dir=bench.work) as folder:
        identity = {"name": "bench", "credentials": [{"accessKey": KEY, "secretKey": SECRET}], "actions": ["Admin"]}
        Path(folder, "s3.json").write_text(json.dumps({"identities": [identity]}))
        command = ["weed", "server", *OPTIONS.split(), *(f"-{name}={port}" for name, port in ports.items())]
        with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as weed:
            try:
                wait_for([*client, "convert", str(probe), "-o", "s3://profiles/probe"])
                yield client
            finally:
                weed.kill()


def wait_for(command: list[str]) -> None:
    deadline = time.monotonic() + START_SECONDS
    while (ran := subprocess.run(command, capture_output=True, text=True, check=False)).returncode:
        if time.monotonic() > deadline:
            raise SystemExit(f"the S3 server did not start:\n{ran.stderr}")
        time.sleep(0.2)
