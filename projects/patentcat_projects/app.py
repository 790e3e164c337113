"""The service as `patentcat serve` runs it: the stateless routes, and the web page."""

from pathlib import Path

from fastapi import FastAPI

from patentcat.service import app as service
from patentcat.settings import ServiceSettings
from patentcat_projects.web import pages


def create_app(settings: ServiceSettings, shared: Path | None = None) -> FastAPI:
    return service.create_app(settings, shared, [pages.router])
