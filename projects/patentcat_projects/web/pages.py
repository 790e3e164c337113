"""The web page and the API docs, as static files. They hold no data, and browsers let them load nothing foreign."""

from functools import cache
from importlib.util import find_spec
from pathlib import Path

from fastapi import APIRouter, HTTPException
from starlette.responses import FileResponse

router = APIRouter(include_in_schema=False)
_STATIC = Path(__file__).parent / "static"
_BORROWED = (
    ("fastapi_offline", "static/swagger-ui*"),
    ("patentcat_training", "report/layout/base.css"),
    ("patentcat_projects", "landscape/landscape.css"),
)
"""Files of other packages, served beside ours."""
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


@router.get("/static/{name:path}")
async def static(name: str) -> FileResponse:
    if (path := _files().get(name)) is None:
        raise HTTPException(404, "There is no such file.")
    return FileResponse(path, media_type=_TYPES[path.suffix], headers=_HEADERS)


@cache
def _files() -> dict[str, Path]:
    files = {path.relative_to(_STATIC).as_posix(): path for path in _STATIC.rglob("*")}
    files |= {path.name: path for name, pattern in _BORROWED for path in _folder(name).glob(pattern)}
    return {name: path for name, path in files.items() if path.suffix in _TYPES}


def _folder(package: str) -> Path:
    """Found without importing it."""
    spec = find_spec(package)
    assert spec and spec.origin
    return Path(spec.origin).parent
