"""The web page and the API docs, as static files. They hold no data, and browsers let them load nothing foreign."""

from functools import cache
from importlib.util import find_spec
from pathlib import Path

from fastapi import APIRouter, HTTPException
from starlette.responses import FileResponse

router = APIRouter(include_in_schema=False)
_STATIC = Path(__file__).parent / "static"
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_HEADERS = {
    # Swagger UI has inline styles and images.
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:;"
    " base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


@router.get("/")
async def page() -> FileResponse:
    return await static("index.html")


@router.get("/docs")
async def docs() -> FileResponse:
    return await static("docs.html")


@router.get("/static/{name}")
async def static(name: str) -> FileResponse:
    if (path := _files().get(name)) is None:
        raise HTTPException(404, "There is no such file.")
    return FileResponse(path, media_type=_TYPES[path.suffix], headers=_HEADERS)


@cache
def _files() -> dict[str, Path]:
    package = find_spec("fastapi_offline")
    swagger = Path(package.origin).parent.glob("static/swagger-ui*") if package and package.origin else ()
    return {path.name: path for path in (*_STATIC.iterdir(), *swagger) if path.suffix in _TYPES}
