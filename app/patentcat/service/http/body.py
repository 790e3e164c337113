"""The limits on a request's body: its size, its pace, and the room that all bodies take together."""

import asyncio
import time

from starlette.exceptions import HTTPException
from starlette.types import Message, Receive, Scope

from patentcat.errors import FileTooLargeError
from patentcat.service.http.context import Service
from patentcat.service.http.errors import busy, past_limit

_ALWAYS_ROOM = 1 << 20
"""A body up to this size is not turned away because of the others."""


class BodyReader:
    """Wraps ASGI's `receive`. It raises only `HTTPException`, which FastAPI's body parsing lets through."""

    def __init__(self, scope: Scope, receive: Receive, declared: int, service: Service) -> None:
        self._scope, self._receive, self._declared, self._service = scope, receive, declared, service
        self._setting, self._size, self._more = "", 0, True
        self._patience = service.settings.stall_seconds

    async def receive(self) -> Message:
        if not self._more:
            return await self._receive()
        settings, start = self._service.settings, time.monotonic()
        if not self._setting:  # Routing is over by the first read.
            self._setting = _limit_of(self._scope.get("route"))
            self._check(self._declared)
        try:
            async with asyncio.timeout(self._patience):
                message = await self._receive()
        except TimeoutError:
            raise HTTPException(408, "The body stopped arriving, or is too slow.", {"Connection": "close"}) from None
        size, self._more = len(message.get("body", b"")), message.get("more_body", False)
        self._size += size
        self._service.body_bytes[self._setting] += size
        self._check(self._size)
        if self._more:  # Waiting spends time and bytes earn it, so a trickle runs out of it as a stall does.
            earned = size / settings.min_bytes_per_second - (time.monotonic() - start)
            self._patience = min(self._patience + earned, settings.stall_seconds)
        return message

    def close(self) -> None:
        self._service.body_bytes[self._setting] -= self._size

    def _check(self, size: int) -> None:
        settings = self._service.settings
        if size > (limit := getattr(settings, self._setting)):
            error = past_limit("The request has too many bytes", limit, self._setting, "Send it in parts.")
            if self._setting == "max_upload_bytes":
                error = FileTooLargeError(f"The file is past the limit of {limit / 1e6:,g} MB.", error.remedy)
            raise HTTPException(413) from error
        if size > _ALWAYS_ROOM and self._service.body_bytes[self._setting] > settings.max_jobs * limit:
            raise busy()


def _limit_of(route: object) -> str:
    """The setting that limits a route's body. The route may name one, as `x-limit` in its `openapi_extra`."""
    named: str | None = (getattr(route, "openapi_extra", None) or {}).get("x-limit")
    return named or ("max_upload_bytes" if _takes_files(route) else "max_body_bytes")


def _takes_files(route: object) -> bool:
    """Whether the route declares a multipart form, by an `UploadFile` parameter or in its `openapi_extra`."""
    if field := getattr(route, "body_field", None):
        return bool(field.field_info.media_type == "multipart/form-data")
    extra = getattr(route, "openapi_extra", None)
    return "multipart/form-data" in extra.get("requestBody", {}).get("content", ()) if extra else False
