"""Running `patentcat` as a user would, for its time and memory. Linux only."""

import json
import os
import subprocess
import tempfile
import time
from typing import NamedTuple

from serving import PATENTCAT


class Run(NamedTuple):
    seconds: float
    megabytes: float
    """The peak of the largest process."""
    output: str


def patentcat(*words, cores=None):
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as notes:
        start, pin = time.perf_counter(), cores and (lambda: os.sched_setaffinity(0, cores))
        process = subprocess.Popen([*PATENTCAT, *map(str, words)], stdout=output, stderr=notes, preexec_fn=pin)
        _, status, usage = os.wait4(process.pid, 0)
        seconds, process.returncode = time.perf_counter() - start, status
        output.seek(0), notes.seek(0)
        if status:
            raise SystemExit(notes.read())
        return Run(seconds, usage.ru_maxrss / 1024, output.read())


def write_lines(path, records):
    with path.open("w") as file:
        file.writelines(json.dumps(record) + "\n" for record in records)
    return path
