"""The routes of the API."""

from collections.abc import Callable
from typing import Annotated

from fastapi import APIRouter, Path, Request, Response
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4
from starlette.requests import ClientDisconnect
from starlette.responses import PlainTextResponse

from patentcat.service import schemas
from patentcat.service.classifying import Classifying
from patentcat.service.listing import describe_model, list_models
from patentcat.service.options import read_options
from patentcat.service.refusals import busy
from patentcat.service.spec import refusals, takes
from patentcat.service.state import service_of

router = APIRouter()
_SMALL_BYTES = 8 << 10
"""A body up to this size takes less time to classify than a handover to a thread would be worth."""
_LIGHT_BYTES = 1 << 20
_CLASSIFYING = refusals(404, 408, 409, 413, 422)


@router.post("/classify", response_model=schemas.Result, responses=_CLASSIFYING, openapi_extra=takes("Patent"))
async def classify(request: Request) -> Response:
    """Classify one patent."""
    return await _answer(request, Classifying.one)


@router.post("/batch", response_model=schemas.Results, responses=_CLASSIFYING, openapi_extra=takes("Batch"))
async def batch(request: Request) -> Response:
    """Classify many patents. A bad one gets an error in its place, and the rest are still classified."""
    return await _answer(request, Classifying.many)


async def _answer(request: Request, work: Callable[[Classifying, bytes], bytes]) -> Response:
    service, options = service_of(request), read_options(request.scope["query_string"])
    loaded = await service.loaded(options.model)
    model, size = loaded.model, request.scope["body_bytes"]
    request.scope["logged"] = {"model": model.name, "version": model.version}
    quick = loaded.quick and not options.explain
    if quick and size <= _SMALL_BYTES:
        job = Classifying(model, options, service.settings, service.metrics.classified_soon)
        answer = work(job, await _body(request))
    else:
        light = size <= _LIGHT_BYTES if work is Classifying.one else quick and size <= _LIGHT_BYTES // 16
        lane = service.light if light else service.bulk
        with lane.place():
            job = Classifying(model, options, service.settings, service.metrics.classified)
            answer = await lane.run(work, job, await _body(request))
    return Response(answer, media_type="application/json")


async def _body(request: Request) -> bytes:
    """As `request.body()`, without the generator, which costs a small request more than parsing it."""
    parts, more = [], True
    while more:
        message = await request.receive()
        if message["type"] == "http.disconnect":
            raise ClientDisconnect
        parts.append(message.get("body", b""))
        more = message.get("more_body", False)
    return b"".join(parts)


@router.get("/models")
async def models(request: Request) -> schemas.Models:
    """List the models, with their classes and versions."""
    service = service_of(request)
    with service.light.place():
        return await service.light.run(list_models, service.catalog)


@router.get("/models/{name}", responses=refusals(404, 409))
async def model(
    request: Request, name: Annotated[str, Path(description="`NAME` or `NAME@VERSION`.", examples=["biomedical"])]
) -> schemas.ModelDetails:
    """Describe one model, with its recipe and scores."""
    service = service_of(request)
    return describe_model(service.catalog, await service.model(name))


@router.get("/health")
async def health() -> schemas.Status:
    """Whether the process answers."""
    return schemas.Status(status="ok")


@router.get("/ready", responses=refusals(503))
async def ready(request: Request) -> schemas.Status:
    """Whether the default model is loaded and warm."""
    if not service_of(request).catalog.ready:
        raise busy("Not ready: the default model is still loading, or cannot be loaded. The log says which.")
    return schemas.Status(status="ready")


@router.get("/metrics", response_class=PlainTextResponse)
async def metrics(request: Request) -> Response:
    """Metrics for Prometheus, summed over all workers."""
    service = service_of(request)
    return Response(await service.light.run(service.metrics.text), media_type=CONTENT_TYPE_PLAIN_0_0_4)
