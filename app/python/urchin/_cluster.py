"""Runs the tasks of a survey on a Dask cluster, for `as_one` and for `urchin-cli --scheduler`."""

import json
import os
import select
import signal
import socket
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from . import _native
from ._jobs import JobOptions, device_job
from ._messages import DeviceError, Error

if TYPE_CHECKING:
    from distributed import Client


def run_task(task: int, scratch: Path, name: str, options: JobOptions) -> None:
    """On a worker. The task reads and writes files alone, so Dask can run it again if the worker is lost."""
    with device_job(options) as job:
        _native.Survey.run_task(scratch, name, task, job.native)


def run_pass(
    client: "Client",
    options: JobOptions,
    scratch: Path,
    name: str,
    tasks: Sequence[int],
    goes_on: Callable[[int], bool],
) -> None:
    """`goes_on` is told how many are done, several times a second."""
    from distributed import wait

    futures = client.map(run_task, tasks, scratch=scratch, name=name, options=options, pure=False, retries=1)
    waiting = set(futures)
    if not client.nthreads():
        print("The cluster has no worker yet; waiting for one.", file=sys.stderr)
    try:
        while goes_on(len(tasks) - len(waiting)) and waiting:
            with suppress(TimeoutError):
                wait(waiting, timeout=0.2, return_when="FIRST_COMPLETED")
            for future in [own for own in waiting if own.done()]:
                future.result()
                waiting.remove(future)
    except Error:
        raise
    except Exception as error:
        raise DeviceError(
            f"the cluster has failed, and the same job will go on from its finished tiles: {error!r}"
        ) from error
    finally:
        with suppress(Exception):  # it may be out of reach
            client.cancel(waiting)


def _connect(address: str) -> "Client":
    try:
        from distributed import Client

        return Client(address)
    except ImportError:
        raise DeviceError(f"a scheduler needs the package distributed in {sys.prefix}") from None
    except Exception as error:
        raise DeviceError(f"the scheduler at {address} cannot be reached: {error}") from None


def serve() -> None:
    """Standard input is a socket to urchin-cli, which sends the cluster's address and then each pass."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # urchin-cli gets that too, and closes the socket
    channel = socket.socket(fileno=sys.stdin.fileno())
    lines = map(json.loads, channel.makefile("rb"))

    def send(**message: object) -> None:
        with suppress(OSError):
            channel.sendall(json.dumps(message).encode() + b"\n")

    def goes_on(done: int) -> bool:
        """Nothing comes in during a pass but the socket's end."""
        is_open = not select.select([channel], [], [], 0)[0]
        send(done=done)
        return is_open

    try:
        start = next(lines)
        with _connect(start["address"]) as client, suppress(ConnectionError):
            for own in lines:
                scratch = Path(os.fsdecode(bytes(own["scratch"])))
                run_pass(client, start["options"], scratch, own["name"], own["tasks"], goes_on)
    except DeviceError as error:
        send(cluster_error=str(error))
    except Error as error:
        send(input_error=str(error))
