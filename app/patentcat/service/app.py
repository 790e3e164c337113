"""Puts the service together."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from functools import cache, partial
from importlib.metadata import version
from pathlib import Path

from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from patentcat.service import uploads
from patentcat.service.api import routes
from patentcat.service.api.openapi import describe_api
from patentcat.service.http.context import Service
from patentcat.service.http.errors import error_response
from patentcat.service.http.middleware import RequestMiddleware
from patentcat.settings import ServiceSettings


def create_app(
    settings: ServiceSettings | None = None, shared: Path | None = None, routers: Sequence[APIRouter] = ()
) -> FastAPI:
    """`shared` is a folder through which the workers of one service share their models' arrays.

    The routes in `routers` get the same access checks, limits, errors, metrics and log as the service's.
    """
    service = Service(settings or ServiceSettings.read(), shared)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        with service.running():
            yield

    app = FastAPI(
        title="patentcat",
        version=version("patentcat"),
        docs_url=None,
        redoc_url=None,
        lifespan=lifespan,
        exception_handlers={HTTPException: _handle, RequestValidationError: _handle},
        generate_unique_id_function=lambda route: route.name,
        # FastAPI's telemetry can export errors' messages, which may quote a patent.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    for router in routes.router, uploads.router, *routers:
        app.include_router(router)
    app.add_middleware(routes.FastPath)
    app.add_middleware(RequestMiddleware, service=service)  # The last one added is the first to run.
    app.openapi = cache(partial(describe_api, app, service.settings))  # type: ignore[method-assign]
    return app


async def _handle(_: Request, error: Exception) -> Response:
    if not (response := error_response(error)):
        raise error
    return response
