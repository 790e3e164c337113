"""The OpenAPI description: what FastAPI finds in the routes, plus what the gate and `reading` enforce."""

import json
from typing import Any

from fastapi import FastAPI
from fastapi.openapi.utils import get_openapi

from patentcat.patent import CODE_FIELDS, TEXT_FIELDS
from patentcat.service import schemas
from patentcat.service.gate import PROBES
from patentcat.service.options import Options
from patentcat.settings import ServiceSettings

_REFERENCE = "#/components/schemas/{model}"
_MEANINGS = {
    401: "The service has a key, and it is missing or wrong.",
    404: "There is no such model or version. The error gives the nearest name.",
    408: "The body stopped arriving.",
    409: "The bundle is damaged or of a newer format, and no other version may stand in.",
    413: "The request is past a limit.",
    422: "The input cannot be used, or there is nothing in it to classify.",
    503: "The service is at capacity, or not ready.",
}
_NOT_HTTP = "The request is not valid HTTP, or its address is over 64 KiB."
_DESCRIPTION = """Classify patents into your own categories, from their text and their CPC and IPC codes.

Limits, past which the answer is a 413:

- {s.max_body_bytes:,} bytes a JSON body, and {s.max_upload_bytes:,} an uploaded file.
- {s.max_batch:,} patents a batch, or {s.max_explained:,} with `explain` (with 50 codes each on average).
- {s.max_probabilities:,} probabilities an answer.
- {s.max_codes:,} codes and {s.max_text:,} characters of text a patent. In a batch, only that patent fails.
"""


def refusals(*statuses: int) -> dict[int | str, dict[str, Any]]:
    """For a route's `responses`. Those that the gate gives, 401 and 503, are added to every route."""
    retry = {"Retry-After": {"description": "Seconds to wait.", "schema": {"type": "integer"}}}
    return {
        status: {"description": _MEANINGS[status], "content": _json("Error")}
        | ({"headers": retry} if status == 503 else {})
        for status in statuses
    }


def takes(body: str) -> dict[str, Any]:
    """For the `openapi_extra` of a route that reads the options and its body itself."""
    parameters = []
    for name, schema in Options.model_json_schema()["properties"].items():
        if "anyOf" in schema:  # A query has no null.
            del schema["default"]
            schema |= schema.pop("anyOf")[0]
        parameters.append({"name": name, "in": "query", "description": schema.pop("description"), "schema": schema})
    return {"parameters": parameters, "requestBody": {"required": True, "content": _json(body)}}


def describe_api(app: FastAPI, settings: ServiceSettings) -> dict[str, Any]:
    spec = get_openapi(
        title=app.title, version=app.version, description=_DESCRIPTION.format(s=settings), routes=app.routes
    )
    shapes = spec["components"]["schemas"]
    batch = schemas.Batch.model_json_schema(ref_template=_REFERENCE)
    shapes |= {**batch.pop("$defs"), "Batch": batch, "Error": schemas.Error.model_json_schema()}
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
            own = operation["responses"]
            own["400"] = {"description": _NOT_HTTP, "content": {"text/plain": {"schema": {"type": "string"}}}}
            added = refusals(401, 503, *[422] * ("422" in own))
            operation["responses"] = dict(sorted((own | {str(status): added[status] for status in added}).items()))
    return spec


def _json(shape: str) -> dict[str, Any]:
    return {"application/json": {"schema": {"$ref": _REFERENCE.format(model=shape)}}}


if __name__ == "__main__":
    from patentcat.service.app import create_app

    print(json.dumps(create_app(ServiceSettings.model_construct()).openapi(), indent=2))
