"""How a request is turned down: always as `{"error": MESSAGE}`, with a status that says whose move it is."""

from collections.abc import Mapping

import msgspec
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.responses import Response

from patentcat.errors import BundleError, LimitError, UnknownModelError


def past_limit(what: str, limit: int, setting: str, remedy: str = "") -> LimitError:
    return LimitError(f"{what}: the limit is {limit:,} (PATENTCAT_{setting.upper()}). {remedy}".strip())


def busy(message: str = "The service is at capacity. Try again shortly.") -> HTTPException:
    return HTTPException(503, message, {"Retry-After": "1"})


def json_response(content: object, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    return Response(msgspec.json.encode(content), status, headers, "application/json")


def refusal(error: Exception) -> Response:
    """The answer to an `HTTPException`, a `RequestValidationError` or a `PatentcatError`."""
    if isinstance(error, HTTPException):
        return json_response({"error": error.detail}, error.status_code, error.headers)
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        return json_response({"error": f"{first['loc'][-1]}: {first['msg']}."}, 422)
    statuses = {UnknownModelError: 404, BundleError: 409, LimitError: 413}
    status = next((status for kind, status in statuses.items() if isinstance(error, kind)), 422)
    return json_response({"error": str(error).encode(errors="replace").decode()}, status)
