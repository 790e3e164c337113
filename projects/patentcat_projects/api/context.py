"""What the routes share."""

import asyncio
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Annotated, Any, TypeVar, TypeVarTuple
from urllib.parse import quote

from fastapi import Depends, Request
from fastapi import Path as InPath
from starlette.responses import StreamingResponse

from patentcat.service.http.context import context_of
from patentcat.service.http.errors import busy
from patentcat_projects.jobs.runner import CRASHED, Runner
from patentcat_projects.operations.status import describe
from patentcat_projects.schemas.projects import Project
from patentcat_projects.store.shelf import Shelf, name_of

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")
Number = Annotated[int, InPath(ge=0, lt=2**31)]
INERT = {
    "Cache-Control": "no-store",
    "X-Content-Type-Options": "nosniff",
    "Content-Security-Policy": "sandbox; default-src 'none'; style-src 'unsafe-inline'",
}
"""Headers for what is not JSON: if a browser opens it, it can run nothing and load nothing."""


class Projects:
    """For one request: the worker's projects, and its threads."""

    def __init__(self, request: Request) -> None:
        self.request, self.context = request, context_of(request)
        self.shelf: Shelf = request.app.state.shelf
        self.runner: Runner = request.app.state.runner

    async def quick(self, work: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        """In threads that `/classify` does not share, since this may wait for another writer."""
        return await self.context.run(self.request.app.state.quick, work, *arguments)

    async def slow(self, work: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        return await self.context.run(self.context.service.bulk, work, *arguments)

    async def apart(self, folder: Path, task: str, *arguments: Any) -> Any:
        """In a training process."""
        try:
            with self.context.service.bulk.slot():
                return await asyncio.wrap_future(self.runner.call(task, *arguments, project=folder))
        except BrokenProcessPool:
            raise busy(f"{CRASHED} Try again.") from None

    async def change(self, work: Callable[..., T], folder: Path, *arguments: Any) -> T:
        """Work after which the project is trained again, even if the client has left by then."""

        def job() -> T:
            result = work(folder, *arguments)
            self.runner.wake(folder)
            return result

        return await self.quick(job)

    async def describe(self, folder: Path) -> Project:
        project = await self.quick(describe, folder, self.runner.trouble.get(folder))
        if project.training.state == "running":
            self.runner.watch(folder)
        return project

    async def download(
        self, folder: Path, write: Callable[[Path, IO[bytes]], object], suffix: str, media_type: str
    ) -> StreamingResponse:
        """By way of a file without a name, which not even a kill leaves behind."""
        with ExitStack() as stack:
            stream = stack.enter_context(tempfile.TemporaryFile())
            await self.slow(write, folder, stream)
            headers = INERT | {
                "Content-Disposition": f"attachment; filename*=utf-8''{quote(name_of(folder) + suffix, safe='')}",
                "Content-Length": str(stream.seek(0, 2)),
            }
            stack.pop_all()
        return StreamingResponse(_parts(stream), media_type=media_type, headers=headers)


def _parts(stream: IO[bytes]) -> Iterator[bytes]:
    with stream:
        stream.seek(0)
        yield from iter(lambda: stream.read(1 << 20), b"")


async def _projects(request: Request) -> Projects:
    return Projects(request)


Shared = Annotated[Projects, Depends(_projects)]


async def _folder(projects: Shared, name: Annotated[str, InPath(description="The project's.")]) -> Path:
    return await asyncio.to_thread(projects.shelf.find, name)


Folder = Annotated[Path, Depends(_folder)]
