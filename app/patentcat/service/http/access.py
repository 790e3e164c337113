"""Who may call: the checks of `Host`, `Origin` and the key."""

import hmac
import re

from starlette.exceptions import HTTPException

from patentcat.settings import ServiceSettings

_LOCAL_OR_ADDRESS = re.compile(rb"([\w.-]+\.)?localhost|\d+(\.\d+){3}|\[[\da-f:.]+\]|")
"""Hosts that no other site can make its own by DNS rebinding. No browser sends an empty one."""


class AccessPolicy:
    def __init__(self, settings: ServiceSettings) -> None:
        self._key = settings.api_key.get_secret_value().strip().encode() if settings.api_key else None
        names = [name.rpartition("://")[2].rstrip("/").lower().encode() for name in settings.allowed_hosts]
        self._hosts = {_without_port(name) for name in [*names, settings.host.lower().encode()]}
        self._origins, self._last_host = set(names), b""

    def check(self, headers: dict[bytes, bytes], needs_key: bool) -> None:
        host = headers.get(b"host", b"").lower()
        # A page that rebinds its name to this address does not get the key with it.
        if self._key is None and host != self._last_host:
            self._check_host(_without_port(host))
            self._last_host = host
        if (origin := headers.get(b"origin")) is not None:
            self._check_origin(origin.lower().partition(b"://")[2], host, headers.get(b"sec-fetch-site"))
        if self._key is not None and needs_key:
            scheme, _, given = headers.get(b"authorization", b"").partition(b" ")
            if not (scheme.lower() == b"bearer" and given.strip() and hmac.compare_digest(given.strip(), self._key)):
                message = "The key is missing or wrong. Send it as 'Authorization: Bearer KEY'."
                raise HTTPException(401, message, {"WWW-Authenticate": "Bearer"})

    def _check_host(self, name: bytes) -> None:
        if name not in self._hosts and not _LOCAL_OR_ADDRESS.fullmatch(name):
            raise HTTPException(403, "This host name is not allowed. Add it to PATENTCAT_ALLOWED_HOSTS, or set a key.")

    def _check_origin(self, origin: bytes, host: bytes, fetch_site: bytes | None) -> None:
        """Behind a proxy that rewrites `Host`, the browser's `Sec-Fetch-Site` still tells the service's pages."""
        if not origin or not (origin == host or fetch_site == b"same-origin" or origin in self._origins):
            remedy = "If it is a proxy for this service, add its name to PATENTCAT_ALLOWED_HOSTS."
            raise HTTPException(403, f"Pages of another site may not call this service. {remedy}")


def _without_port(host: bytes) -> bytes:
    name, colon, port = host.rpartition(b":")
    return name if colon and port.isdigit() else host
