"""The service as `patentcat serve` runs it. Run as a program, it prints the OpenAPI description."""

import json
from pathlib import Path

from fastapi import FastAPI

from patentcat.service import app as service
from patentcat_projects.settings import ProjectSettings
from patentcat_projects.web import pages


def create_app(settings: ProjectSettings, shared: Path | None = None) -> FastAPI:
    """The stateless routes and the web page, and the projects' routes unless projects are off."""
    routers = [pages.router]
    if folder := settings.projects_folder:
        from patentcat_projects.api.mounting import projects_router

        routers.append(projects_router(folder, settings))
    return service.create_app(settings, shared, routers)


def describe_api() -> dict[str, object]:
    """With the default settings, whatever the environment says."""
    return create_app(ProjectSettings.model_construct()).openapi()


if __name__ == "__main__":
    print(json.dumps(describe_api(), indent=2))
