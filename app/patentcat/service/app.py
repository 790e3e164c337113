"""Puts the service together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache, partial
from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from patentcat.service import analyst, routes
from patentcat.service.gate import Gate
from patentcat.service.refusals import refusal
from patentcat.service.spec import describe_api
from patentcat.service.state import Service
from patentcat.settings import ServiceSettings


def create_app(settings: ServiceSettings | None = None, shared: Path | None = None) -> FastAPI:
    """`shared` is a folder through which the workers of one service share their models' arrays."""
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
        exception_handlers={HTTPException: _refuse, RequestValidationError: _refuse},
        generate_unique_id_function=lambda route: route.name,
        # FastAPI's telemetry can export errors' messages, which may quote a patent.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.include_router(routes.router)
    app.include_router(analyst.router)
    app.add_middleware(Gate, service=service, direct={"/classify": routes.classify, "/batch": routes.batch})
    app.openapi = cache(partial(describe_api, app, service.settings))  # type: ignore[method-assign]
    return app


async def _refuse(_: Request, error: Exception) -> Response:
    return refusal(error)
