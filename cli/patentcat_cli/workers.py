"""Where searches and experiments run: on this machine's cores, or on a Dask cluster."""

import argparse
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager


@contextmanager
def workers(args: argparse.Namespace) -> Iterator[None]:
    from patentcat_training.search.parallel import spread_over

    with ExitStack() as stack:
        if args.scheduler:
            from patentcat.bulk.cluster import connect
            from patentcat_cli.display import note

            client = stack.enter_context(connect(args.scheduler))
            if not client.nthreads():
                note(f"Waiting for a worker to join {args.scheduler}.")
                client.wait_for_workers(1)
        stack.enter_context(spread_over("dask" if args.scheduler else "loky"))
        yield
