"""What every request passes: an id, access, capacity and the limits on its body; then the metrics and the log."""

import asyncio
import re
import time
from random import getrandbits

from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from patentcat.service.http.access import AccessPolicy
from patentcat.service.http.body import BodyReader
from patentcat.service.http.context import CONTEXT, RequestContext, Service
from patentcat.service.http.errors import busy, error_response, json_response
from patentcat.service.logs import describe, log

PROBES = ("/health", "/ready")
_PAGES = ("/", "/docs")
"""With `/static/`, these hold no data. They load without the key, so that a user can type it in."""
_METHODS = frozenset(("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"))
_REQUEST_ID = re.compile(rb"[\w.:-]{1,64}")
_CLIENT_LEFT = 499


class RequestMiddleware:
    def __init__(self, app: ASGIApp, service: Service) -> None:
        self._app, self._service, self._access = app, service, AccessPolicy(service.settings)
        self._in_flight = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        start, status, headers = time.perf_counter(), 0, dict(scope["headers"])
        request_id = headers.get(b"x-request-id")
        if not (request_id and _REQUEST_ID.fullmatch(request_id)):
            request_id = b"%016x" % getrandbits(64)

        async def respond(message: Message) -> None:
            nonlocal status
            if not status:
                status = message["status"]
                message["headers"] = [*message["headers"], (b"x-request-id", request_id)]
            await send(message)

        body = BodyReader(scope, receive, int(headers.get(b"content-length", 0)), self._service)
        context = scope[CONTEXT] = RequestContext(self._service, body.receive)
        self._in_flight += 1
        try:
            self._admit(scope["method"], scope["path"], headers)
            await self._app(scope, body.receive, respond)
        except ClientDisconnect:
            status = _CLIENT_LEFT
        except Exception as error:
            if not (response := error_response(error)):
                log("error", "fault", request_id=request_id.decode(), **describe(error))
                response = json_response({"error": f"A fault in patentcat: see {request_id.decode()} in the log."}, 500)
            if not status:
                await response(scope, receive, respond)
        finally:
            body.close()
            # Small requests run one by one. Leaving on the loop's next turn counts those that waited in this turn.
            asyncio.get_running_loop().call_soon(self._leave)
            self._record(scope, context, status or _CLIENT_LEFT, time.perf_counter() - start, request_id.decode())
            scope.pop(CONTEXT)  # Or the two would hold each other, and the body, until a garbage collection.

    def _admit(self, method: str, path: str, headers: dict[bytes, bytes]) -> None:
        public = method in ("GET", "HEAD") and (path in PROBES or path in _PAGES or path.startswith("/static/"))
        self._access.check(headers, needs_key=not public)
        if self._in_flight > self._service.settings.max_requests and path not in PROBES:
            raise busy()

    def _leave(self) -> None:
        self._in_flight -= 1

    def _record(self, scope: Scope, context: RequestContext, status: int, seconds: float, request_id: str) -> None:
        """The route is named by its template, so its path parameters stay out of the metrics and the log."""
        method = scope["method"] if scope["method"] in _METHODS else "other"
        route = getattr(scope.get("route"), "path", "other")
        self._service.metrics.answered(route, method, status, seconds)
        if scope["path"] not in PROBES:
            fields = {"request_id": request_id, "method": method, "route": route, "status": status}
            log("info", "request", **fields, ms=round(1000 * seconds, 2), **context.log_fields)
