"""How a request is turned down: always as `{"error": MESSAGE}`, with a status that says whose move it is."""

import errno
from collections.abc import Mapping

import msgspec
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.responses import Response

from patentcat.errors import (
    ConflictError,
    DamagedFileError,
    FileTooLargeError,
    LimitError,
    NotFoundError,
    PatentcatError,
)

_DISK_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
NO_ROOM = "The server has no room for this: its disk, or its temporary folder (TMPDIR), is full or cannot be written."


def past_limit(what: str, limit: int, setting: str, remedy: str = "") -> LimitError:
    return LimitError(f"{what}: the limit is {limit:,}.", f"{remedy} PATENTCAT_{setting.upper()} sets it.".strip())


def busy(message: str = "The service is at capacity. Try again shortly.") -> HTTPException:
    return HTTPException(503, message, {"Retry-After": "1"})


def json_response(content: object, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    return Response(msgspec.json.encode(content), status, headers, "application/json")


def error_response(error: Exception) -> Response | None:
    """None for a fault in patentcat."""
    if any(isinstance(cause, OSError) and cause.errno in _DISK_FULL for cause in (error, error.__cause__)):
        return json_response({"error": NO_ROOM}, 507)
    if isinstance(error, HTTPException) and isinstance(error.__cause__, LimitError):
        return error_response(error.__cause__)
    if isinstance(error, HTTPException) and isinstance(error.__cause__, UnicodeError | RecursionError):
        return json_response({"error": "The body is not JSON in UTF-8, or is nested too deeply."}, 422)
    if isinstance(error, HTTPException):
        return json_response({"error": error.detail}, error.status_code, error.headers)
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        return json_response({"error": f"{first['loc'][-1]}: {first['msg']}."}, 422)
    if not isinstance(error, PatentcatError):
        return None
    statuses = {NotFoundError: 404, ConflictError: 409, LimitError: 413}
    status = next((status for kind, status in statuses.items() if isinstance(error, kind)), 422)
    body: dict[str, object] = {"error": _encodable(str(error))}
    if error.remedy:
        body["cause"] = _encodable(error.cause)
    if error.options:
        body["options"] = [{"name": option.name, "key": option.key} for option in error.options]
    if isinstance(error, DamagedFileError):
        body["damaged"] = True
    if isinstance(error, FileTooLargeError):
        body["too_large"] = True
    return json_response(body, status)


def _encodable(text: str) -> str:
    return text.encode(errors="replace").decode()
