"""The routes of the API."""

import asyncio
from collections.abc import Callable
from typing import Annotated

from fastapi import APIRouter, Path, Query, Request, Response
from fastapi.routing import APIRoute
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from patentcat.service import schemas
from patentcat.service.api.classify import ClassifyJob
from patentcat.service.api.openapi import error_responses, json_body
from patentcat.service.api.options import Options, parse_options
from patentcat.service.http.context import context_of
from patentcat.service.http.errors import busy
from patentcat.service.listing import describe_model, list_models

router = APIRouter()
_SMALL_BYTES = 8 << 10
"""A body up to this size takes less time to classify than a handover to a thread would be worth."""
_LIGHT_BYTES = 1 << 20
_ERRORS = error_responses(404, 408, 409, 413, 422)


@router.post("/classify", response_model=schemas.Result, responses=_ERRORS, openapi_extra=json_body("Patent"))
async def classify(request: Request, options: Annotated[Options, Query()]) -> Response:
    """Classify one patent."""
    return await _classify(request, options, ClassifyJob.one)


@router.post("/batch", response_model=schemas.Results, responses=_ERRORS, openapi_extra=json_body("Batch"))
async def batch(request: Request, options: Annotated[Options, Query()]) -> Response:
    """Classify many patents. A bad one gets an error in its place, and the rest are still classified."""
    return await _classify(request, options, ClassifyJob.many)


async def _classify(request: Request, options: Options, work: Callable[[ClassifyJob, bytes], bytes]) -> Response:
    context = context_of(request)
    service, loaded, body = context.service, await context.load(options.model), await context.body()
    quick = loaded.quick and not options.explain
    if quick and len(body) <= _SMALL_BYTES:
        answer = work(ClassifyJob(loaded.model, options, service.settings, service.metrics.classified_soon), body)
    else:
        light = len(body) <= _LIGHT_BYTES if work is ClassifyJob.one else quick and len(body) <= _LIGHT_BYTES // 16
        job = ClassifyJob(loaded.model, options, service.settings, context.report)
        answer = await context.run(service.light if light else service.bulk, work, job, body)
    return Response(answer, media_type="application/json")


class FastPath:
    """Calls the two routes above without FastAPI's routing and dependency solving. See `benchmarks/fast_path.py`."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._routes = {r.path: r for r in router.routes if isinstance(r, APIRoute) and r.endpoint in (classify, batch)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") == "POST" and (route := self._routes.get(scope["path"])):
            scope["route"] = route
            response = await route.endpoint(Request(scope, receive), parse_options(scope["query_string"]))
            await response(scope, receive, send)
        else:
            await self._app(scope, receive, send)


@router.get("/models")
async def models(request: Request) -> schemas.Models:
    """List the models, with their classes and versions."""
    context = context_of(request)
    return await context.run(context.service.light, list_models, context.service.catalog)


@router.get("/models/{name}", responses=error_responses(404, 409))
async def model(
    request: Request, name: Annotated[str, Path(description="`NAME` or `NAME@VERSION`.", examples=["biomedical"])]
) -> schemas.ModelDetails:
    """Describe one model, with its recipe and scores."""
    context = context_of(request)
    return describe_model(context.service.catalog, (await context.load(name)).model)


@router.get("/health")
async def health() -> schemas.Status:
    """Whether the process answers."""
    return schemas.Status(status="ok")


@router.get("/ready", responses=error_responses(503))
async def ready(request: Request) -> schemas.Status:
    """Whether the default model is loaded and warm."""
    if not context_of(request).service.catalog.ready:
        raise busy("Not ready: the default model is still loading, or cannot be loaded. The log says which.")
    return schemas.Status(status="ready")


@router.get("/metrics", response_class=PlainTextResponse)
async def metrics(request: Request) -> Response:
    """Metrics for Prometheus, summed over all workers."""
    service = context_of(request).service
    text = await asyncio.wrap_future(service.light.submit(service.metrics.text))  # Even when no slot is free.
    return Response(text, media_type=CONTENT_TYPE_PLAIN_0_0_4)
