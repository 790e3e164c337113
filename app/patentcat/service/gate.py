"""What every request passes: an id, the key, capacity and the limit on its body; then the metrics and the log."""

import asyncio
import hmac
import math
import re
import time
from collections.abc import Awaitable, Callable, Mapping
from random import getrandbits

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from patentcat.errors import PatentcatError
from patentcat.service.logs import describe, log
from patentcat.service.refusals import busy, json_response, past_limit, refusal
from patentcat.service.state import Service

PROBES = ("/health", "/ready")
_PAGES = ("/", "/docs")
"""With `/static/`, these hold no data. They load without the key, so that a user can type it in."""
_METHODS = frozenset(("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"))
_REQUEST_ID = re.compile(rb"[\w.:-]{1,64}")
_CLIENT_LEFT = 499


class Gate:
    """ASGI middleware. A POST to a path in `direct` goes straight to its function, past the framework's layers."""

    def __init__(
        self, app: ASGIApp, service: Service, direct: Mapping[str, Callable[[Request], Awaitable[Response]]]
    ) -> None:
        self._app, self._service, self._direct, self._settings = app, service, direct, service.settings
        key = self._settings.api_key
        self._key = key.get_secret_value().strip().encode() if key else None
        self._in_hand = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        start, status, headers = time.perf_counter(), 0, dict(scope["headers"])
        request_id = headers.get(b"x-request-id")
        if not (request_id and _REQUEST_ID.fullmatch(request_id)):
            request_id = b"%016x" % getrandbits(64)

        async def answer(message: Message) -> None:
            nonlocal status
            if not status:
                status = message["status"]
                message["headers"] = [*message["headers"], (b"x-request-id", request_id)]
            await send(message)

        scope["service"] = self._service
        self._in_hand += 1
        try:
            await self._dispatch(scope, headers, receive, answer)
        except ClientDisconnect:
            status = _CLIENT_LEFT
        except Exception as error:
            if isinstance(error, PatentcatError | HTTPException):
                response = refusal(error)
            else:
                log("error", "fault", request_id=request_id.decode(), **describe(error))
                response = json_response({"error": f"A fault in patentcat: see {request_id.decode()} in the log."}, 500)
            if not status:
                await response(scope, receive, answer)
        finally:
            # Small requests run one by one. Leaving on the loop's next turn counts those that waited in this turn.
            asyncio.get_running_loop().call_soon(self._leave)
            self._record(scope, status or _CLIENT_LEFT, time.perf_counter() - start, request_id.decode())

    async def _dispatch(self, scope: Scope, headers: dict[bytes, bytes], receive: Receive, send: Send) -> None:
        path, direct = scope["path"], scope["method"] == "POST" and self._direct.get(scope["path"])
        if path not in PROBES:
            if self._key is not None and path not in _PAGES and not path.startswith("/static/"):
                self._check_key(self._key, headers.get(b"authorization", b""))
            if self._in_hand > self._settings.max_requests:
                raise busy()
        setting = "max_body_bytes" if direct else "max_upload_bytes"
        declared = int(headers.get(b"content-length", 0))
        receive, scope["body_bytes"] = self._within(setting, declared, receive), declared or math.inf
        if direct:
            await (await direct(Request(scope, receive)))(scope, receive, send)
        else:
            await self._app(scope, receive, send)

    @staticmethod
    def _check_key(key: bytes, authorization: bytes) -> None:
        scheme, _, given = authorization.partition(b" ")
        if not (scheme.lower() == b"bearer" and given.strip() and hmac.compare_digest(given.strip(), key)):
            message = "The key is missing or wrong. Send it as 'Authorization: Bearer KEY'."
            raise HTTPException(401, message, {"WWW-Authenticate": "Bearer"})

    def _within(self, setting: str, declared: int, receive: Receive) -> Receive:
        """A `receive` that gives up on a body that is too long or has stalled."""
        limit, count, more = getattr(self._settings, setting), 0, True

        def check(size: int) -> None:
            if size > limit:
                raise past_limit("The request has too many bytes", limit, setting, "Send it in parts.")

        async def limited() -> Message:
            nonlocal count, more
            if not more:
                return await receive()
            try:
                async with asyncio.timeout(self._settings.stall_seconds):
                    message = await receive()
            except TimeoutError:
                raise HTTPException(408, "The request's body stopped arriving.", {"Connection": "close"}) from None
            count, more = count + len(message.get("body", b"")), message.get("more_body", False)
            check(count)
            return message

        check(declared)
        return limited

    def _leave(self) -> None:
        self._in_hand -= 1

    def _record(self, scope: Scope, status: int, seconds: float, request_id: str) -> None:
        path, method = scope["path"], scope["method"] if scope["method"] in _METHODS else "other"
        route = path if path in self._direct else getattr(scope.get("route"), "path", "other")
        self._service.metrics.answered(route, method, status, seconds)
        if path not in PROBES:
            fields = {"request_id": request_id, "method": method, "route": route, "status": status}
            log("info", "request", **fields, ms=round(1000 * seconds, 2), **scope.get("logged", {}))
