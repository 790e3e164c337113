"""The OpenAPI description: what FastAPI finds in the routes, plus what the middleware and `parsing` enforce."""

from typing import Any

from fastapi import FastAPI
from fastapi.openapi.utils import get_openapi

from patentcat.patent import CODE_FIELDS, TEXT_FIELDS
from patentcat.service import schemas
from patentcat.service.http.middleware import PROBES
from patentcat.settings import ServiceSettings

_REFERENCE = "#/components/schemas/{model}"
_ERRORS = {
    401: ("The service has a key, and it is missing or wrong.", "The key is missing or wrong."),
    403: ("The `Host` or the `Origin` is not allowed.", "Pages of another site may not call this service."),
    404: ("There is no such model or version.", "There is no model 'biomed'. Did you mean 'biomedical'?"),
    408: ("The body stopped arriving, or is too slow.", "The body stopped arriving, or is too slow."),
    409: ("The bundle is damaged or of a newer format, and no other version may stand in.", "energy@2 is damaged."),
    413: ("The request is past a limit.", "The patent has too many codes: the limit is 2,000 (PATENTCAT_MAX_CODES)."),
    422: ("The input cannot be used, or has nothing to classify.", "A patent has no field 'titel'."),
    503: ("The service is at capacity, or not ready.", "The service is at capacity. Try again shortly."),
    507: ("The server's disk is full.", "The server has no room for this."),
}
"""Each status's meaning, and an example of its message."""
_NOT_HTTP = "The request is not valid HTTP, or its address is over 64 KiB."
_DESCRIPTION = """Classify patents into your own categories, from their text and their CPC and IPC codes.

Limits, past which the answer is a 413:

- {s.max_body_bytes:,} bytes a JSON body, and {s.max_upload_bytes:,} an uploaded file.
- {s.max_batch:,} patents a batch, or {s.max_explained:,} with `explain` (with 50 codes each on average).
- {s.max_probabilities:,} probabilities an answer.
- {s.max_codes:,} codes and {s.max_text:,} characters of text a patent. In a batch, only that patent fails.
"""


def error_responses(*statuses: int) -> dict[int | str, dict[str, Any]]:
    """For a route's `responses`. Those that the middleware gives, 401, 403 and 503, are added to every route."""
    retry = {"Retry-After": {"description": "Seconds to wait.", "schema": {"type": "integer"}}}
    return {
        status: {"description": _ERRORS[status][0], "content": _json("Error", example={"error": _ERRORS[status][1]})}
        | ({"headers": retry} if status == 503 else {})
        for status in statuses
    }


def json_body(shape: str) -> dict[str, Any]:
    """For the `openapi_extra` of a route that parses its body itself."""
    return {"requestBody": {"required": True, "content": _json(shape)}}


def describe_api(app: FastAPI, settings: ServiceSettings) -> dict[str, Any]:
    spec = get_openapi(
        title=app.title, version=app.version, description=_DESCRIPTION.format(s=settings), routes=app.routes
    )
    shapes = spec["components"]["schemas"]
    batch = schemas.Batch.model_json_schema(ref_template=_REFERENCE)
    error = schemas.Error.model_json_schema(ref_template=_REFERENCE)
    shapes |= {**batch.pop("$defs"), "Batch": batch, **error.pop("$defs"), "Error": error}
    batch["properties"]["patents"]["maxItems"] = settings.max_batch
    for name in TEXT_FIELDS:
        shapes["Patent"]["properties"][name]["anyOf"][0]["maxLength"] = settings.max_text
    for name in CODE_FIELDS:
        shapes["Patent"]["properties"][name]["anyOf"][0]["maxItems"] = settings.max_codes
        shapes["Patent"]["properties"][name]["description"] += f" At most {settings.max_codes:,} codes in all."
    for name in "HTTPValidationError", "ValidationError":
        shapes.pop(name, None)
    spec["components"]["securitySchemes"] = {
        "key": {"type": "http", "scheme": "bearer", "description": "Needed only where PATENTCAT_API_KEY is set."}
    }
    for path, operations in spec["paths"].items():
        for operation in operations.values() if path not in PROBES else ():
            operation["security"] = [{"key": []}] + ([] if settings.api_key else [{}])
            declared = operation["responses"]
            declared["400"] = {"description": _NOT_HTTP, "content": {"text/plain": {"schema": {"type": "string"}}}}
            added = error_responses(401, 403, 503, *([422] if "422" in declared else []))
            operation["responses"] = dict(sorted((declared | {str(status): added[status] for status in added}).items()))
    return spec


def _json(shape: str, **more: Any) -> dict[str, Any]:
    return {"application/json": {"schema": {"$ref": _REFERENCE.format(model=shape)}, **more}}
