"""All the projects' routes, and what runs beside them."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from fastapi import APIRouter, Depends, FastAPI, Response

from patentcat.service.api.openapi import error_responses
from patentcat.service.http.pools import BoundedPool
from patentcat.service.logs import log
from patentcat_projects.api import categories, exports, landscape, patents, projects
from patentcat_projects.jobs.runner import Runner
from patentcat_projects.settings import ProjectSettings
from patentcat_projects.store.shelf import Shelf

_THREADS = 6
_MEANINGS = {
    404: "There is no such project, patent, category, export or change.",
    409: "The project, as it now is, does not allow this. Nothing was changed.",
}


def projects_router(root: Path, settings: ProjectSettings) -> APIRouter:
    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        app.state.shelf = Shelf(root, settings)
        app.state.runner, app.state.quick = Runner(app.state.shelf), BoundedPool(_THREADS, settings.max_requests)
        app.state.runner.start()
        log("info", "projects", message=f"Projects are kept in {root}.")
        try:
            yield
        finally:
            app.state.runner.stop()
            app.state.quick.shutdown(wait=False, cancel_futures=True)

    errors = error_responses(404, 408, 409, 413, 422, 507)
    for status, meaning in _MEANINGS.items():
        errors[status]["description"] = meaning
        errors[status]["content"]["application/json"]["example"] = {"error": meaning}
    router = APIRouter(lifespan=lifespan, tags=["projects"], responses=errors, dependencies=[Depends(_not_cached)])
    for part in projects, exports, categories, patents, landscape:
        router.include_router(part.router)
    return router


async def _not_cached(response: Response) -> None:
    response.headers["Cache-Control"] = "no-store"
