"""Classifies many files on a Dask cluster: a task and a result part for each."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import CancelledError
from functools import lru_cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from patentcat.bulk.classify import OUTPUT_FORMATS, classify_patents
from patentcat.bulk.cluster import connect
from patentcat.bulk.cluster.parts import Part, checksum_of, close_parts, open_parts, scratch_folder
from patentcat.bulk.summary import Summary
from patentcat.bundles.format import read_bundle, write_bundle
from patentcat.errors import InputError, PatentcatError
from patentcat.files.reader import Columns, Reader
from patentcat.model.model import Model
from patentcat.taxonomy.scheme import installed_path

_FAILURES_SHOWN = 10


def classify_on_cluster(
    address: str,
    inputs: Sequence[Path],
    model: Model,
    folder: Path,
    *,
    columns: Columns | None = None,
    tell: Callable[[str], object] = lambda note: None,
    progress: Callable[[int, float], None] = lambda patents, share: None,
    **options: Any,
) -> Summary:
    """Fill `folder` with the parts that it lacks. `options` are those of `classify_patents`.

    Workers must see the inputs and the folder under the same paths.
    """
    if folder.suffix.lower() not in OUTPUT_FORMATS:
        raise InputError(f"The name of the folder {folder} gives the parts' format: {', '.join(OUTPUT_FORMATS)}.")
    setup = _setup()
    job = {"model": _identity(model), "choice of columns": columns or {}, "set of options": options, **setup}
    with connect(address) as client:
        from distributed import KilledWorker, as_completed

        parts = open_parts(folder, inputs, job)
        # As data in Dask's graph, the model would draw every task to the one worker that holds it.
        bundle = scratch_folder(folder)
        write_bundle(model, bundle)
        if not client.nthreads():
            tell("Waiting for a worker to join the cluster.")
        tasks = client.map(
            _classify_part, parts, bundle=bundle, setup=setup, columns=columns, options=options, pure=False
        )
        sources = dict(zip(tasks, inputs, strict=True))
        summary, failures, kept = Summary(), [], 0
        finishing: Any = as_completed
        for done, task in enumerate(finishing(tasks), 1):
            try:
                part, was_kept = task.result()
            except (PatentcatError, OSError) as error:
                failures.append(str(error))
            except KilledWorker:
                failures.append(f"{sources[task]} ended every worker that took it, perhaps for want of memory.")
            except CancelledError:
                raise PatentcatError("The scheduler went away. Repeat the command to resume.") from None
            else:
                summary.add(part)
                kept += was_kept
            progress(summary.patents, done / len(tasks))
    if kept:
        tell(f"Parts kept from an earlier run: {kept:,} of {len(parts):,}.")
    if failures:
        raise PatentcatError(
            "\n".join(list(dict.fromkeys(failures))[:_FAILURES_SHOWN])
            + f"\n{len(failures):,} of {len(parts):,} inputs failed. Mend them, and repeat the command to resume."
        )
    close_parts(folder)
    return summary


def _identity(model: Model) -> str:
    """The name, and a checksum of all that the model holds: a name and version can be trained again."""
    manifest = model.model_dump_json(context=lambda array: hashlib.sha256(array.tobytes()).hexdigest())
    return f"{model.name}@{model.version} {hashlib.sha256(manifest.encode()).hexdigest()[:16]}"


def _setup() -> dict[str, str | None]:
    """What else results depend on. The installed scheme settles slashless codes."""
    scheme = installed_path()
    return {"release": version("patentcat"), "scheme": checksum_of(scheme) if scheme.exists() else None}


def _classify_part(
    part: Part, bundle: Path, setup: Mapping[str, str | None], columns: Columns | None, options: Mapping[str, Any]
) -> tuple[Summary, bool]:
    """On a worker: the part's summary, and whether it was there already."""
    if differing := [name for name, value in _setup().items() if value != setup[name]]:
        raise PatentcatError(f"A worker has another {' and '.join(differing)} installed than this machine.")
    if not (part.source.exists() and part.path.parent.exists()):
        raise PatentcatError(f"A worker cannot see {part.source} or {part.path.parent}. Use a shared file system.")
    checksum = checksum_of(part.source)
    if earlier := part.finished(checksum):
        return earlier, True
    summary = classify_patents(Reader(part.source, columns=columns), _model_in(bundle), part.path, **options)
    if checksum_of(part.source) != checksum:
        part.remove()
        raise InputError(f"{part.source} changed while it was read.")
    part.finish(checksum, summary)
    return summary, False


@lru_cache(maxsize=1)
def _model_in(bundle: Path) -> Model:
    return read_bundle(bundle)
