"""Where searches and experiments run: on this machine's cores, or on a Dask cluster."""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def workers(args: argparse.Namespace) -> Iterator[None]:
    yield
