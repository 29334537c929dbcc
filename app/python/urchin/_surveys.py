"""Files that are taken as one survey."""

import json
import os
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from . import _native
from ._arrays import FilePath, existing
from ._jobs import Backend, JobOptions, Progress, Summary, device_job, host_job
from ._messages import FileError, InputError, warn
from ._options import DECLARATIONS
from ._perform import checked_call

if TYPE_CHECKING:
    from distributed import Client


def as_one(
    operation: Literal["normals", "thin", "clean", "crop", "nearest"],
    inputs: FilePath | Iterable[FilePath],
    out_dir: FilePath,
    *,
    reference: FilePath | None = None,
    client: "Client | None" = None,
    scratch: FilePath | None = None,
    format: str = "",
    ascii: bool = False,
    portable: bool = False,
    columns: str | Sequence[str] = "",
    units: str = "",
    backend: Backend = "auto",
    devices: int | Sequence[int] | None = None,
    memory_budget: int | str | None = None,
    progress: Progress = False,
    **options: Any,
) -> list[Summary]:
    """Run an operation on files as if they were one cloud, in tiles, and write each with its own rows.

    Returns what the command line prints with --as-one --json: a summary for each input. A call that was
    stopped goes on from its finished tiles. If a file is damaged, the others are done, and then a FileError
    names it.

    Args:
        inputs: Files of any size. Large LAS, LAZ and binary PLY files are read in pieces.
        out_dir: Each output has its input's name there.
        reference: For `nearest`: a file, or a folder of LAS, LAZ or PLY tiles.
        client: A Dask cluster to run on. Its workers need Urchin, and must see the same paths.
        scratch: Where the tiles are kept until the job is done; by default in `out_dir`.
        format: The outputs' extension; by default each input's own.
        ascii: As for `urchin.write`, and so is `portable`.
        columns: As for `urchin.read`, and so is `units`.
        backend: As for `urchin.normals`, and so are the next three. On a cluster they hold for each worker.
        options: The keywords of the operation's own function, such as `k` or `spacing`.
    """
    declaration = DECLARATIONS.get(operation)
    if declaration is None or not declaration["runs_in_tiles"]:
        names = ", ".join(name for name, own in DECLARATIONS.items() if own["runs_in_tiles"])
        raise InputError(f"the operation is one of {names}, and not {operation!r}")
    known = {option["name"].replace("-", "_") for option in declaration["options"]}
    for key in options.keys() - known:
        raise TypeError(f"{operation} has no keyword {key!r}")
    values = {key.replace("_", "-"): value for key, value in options.items() if value is not None}
    paths = [existing(path) for path in ([inputs] if isinstance(inputs, str | os.PathLike) else inputs)]
    reading = {"columns": columns if isinstance(columns, str) else ",".join(columns), "units": units}
    placement = JobOptions(backend=backend, devices=devices, memory_budget=memory_budget)
    runner = None
    if client is not None:
        from ._cluster import run_pass  # since Dask takes a second to import

        runner = partial(run_pass, client, placement)

    with ExitStack() as stack:
        call = checked_call(operation, values, None, stack)
        texts = [(name, os.fsencode(text)) for name, text in reading.items() if text]
        survey = _native.Survey.of(
            call, paths, out_dir, reference, texts, format.lstrip("."), ascii, portable
        )
        Path(out_dir).mkdir(parents=True, exist_ok=True)
        is_local = runner is None and declaration["uses_device"]
        with device_job({**placement, "progress": progress}) if is_local else host_job(progress) as job:
            budget = "" if memory_budget is None else str(memory_budget)
            text = survey.run(out_dir, scratch, budget, runner, job.native)
    summaries: list[Summary] = json.loads(text, object_hook=Summary)
    shared = job.summary.notes
    warn(f"{own.input}: {note}" for own in summaries for note in own.get("notes", ()) if note not in shared)
    if failures := [summary.error for summary in summaries if "error" in summary]:
        raise FileError(f"{len(failures)} of {len(summaries)} files failed: " + "; ".join(failures))
    return summaries
