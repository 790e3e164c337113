"""Work on a Dask cluster, which needs the `cluster` extra."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from patentcat.errors import PatentcatError, require


@contextmanager
def connect(address: str) -> Iterator[Any]:
    """A Dask client of the scheduler at `address`."""
    require("cluster", "dask", "distributed")
    from distributed import Client

    # Its log would print a traceback beside each error that we put into words.
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
    open_client: Any = Client
    try:
        client = open_client(address)
    except (OSError, ValueError) as error:
        raise PatentcatError(
            f"No Dask scheduler answers at {address!r} ({error}). Its address looks like tcp://HOST:8786."
        ) from None
    with client:
        yield client
