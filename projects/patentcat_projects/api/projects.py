"""Projects as wholes."""

from pathlib import Path

from fastapi import APIRouter
from starlette.responses import StreamingResponse

from patentcat.service.schemas import ModelVersion
from patentcat.service.uploads.forms import gives_file, receive_file, takes_file
from patentcat_projects.api.context import Folder, Shared
from patentcat_projects.operations import publishing, status
from patentcat_projects.schemas.projects import Project, ProjectList, ProjectName, Publish, RestoreForm
from patentcat_projects.store import archive
from patentcat_projects.store.snapshot import forget

router = APIRouter()
_ARCHIVE = takes_file(RestoreForm, "A project's archive.") | {"x-limit": "max_project_bytes"}


@router.get("/projects")
async def list_projects(projects: Shared) -> ProjectList:
    """List the projects. With projects off, this and the routes under it answer 404."""
    return await projects.quick(status.list_projects, projects.shelf)


@router.post("/projects", status_code=201)
async def create_project(projects: Shared, given: ProjectName) -> Project:
    return await projects.describe(await projects.quick(projects.shelf.create, given.name))


@router.post("/projects/restore", status_code=201, openapi_extra=_ARCHIVE)
async def restore_project(projects: Shared) -> Project:
    """Make a new project from an archive. No project is ever replaced."""

    def restore(path: Path, form: RestoreForm) -> Path:
        return archive.restore(projects.shelf, path, form.name)

    return await projects.describe(await receive_file(projects.request, RestoreForm, restore))


@router.get("/projects/{name}")
async def get_project(projects: Shared, folder: Folder) -> Project:
    return await projects.describe(folder)


@router.patch("/projects/{name}")
async def rename_project(projects: Shared, folder: Folder, given: ProjectName) -> Project:
    await projects.quick(projects.shelf.rename, folder, given.name)
    return await projects.describe(folder)


@router.delete("/projects/{name}", status_code=204)
async def delete_project(projects: Shared, folder: Folder) -> None:
    """Delete its exports, labels and drafts for good. The models that it published stay."""
    await projects.quick(projects.shelf.delete, folder)
    forget(folder)


@router.get("/projects/{name}/archive", response_class=StreamingResponse, responses=gives_file("application/zip"))
async def download_project(projects: Shared, folder: Folder) -> StreamingResponse:
    """The exports, the categories, and the labels with their history, as one file."""
    return await projects.download(folder, archive.write_archive, ".patentcat.zip", "application/zip")


@router.delete("/projects/{name}/training")
async def cancel_training(projects: Shared, folder: Folder) -> Project:
    """Cancel the training, and start none until it is resumed. Labels are still saved."""
    await projects.quick(publishing.set_paused, folder, True)
    return await projects.describe(folder)


@router.post("/projects/{name}/training")
async def resume_training(projects: Shared, folder: Folder) -> Project:
    await projects.change(publishing.set_paused, folder, False)
    return await projects.describe(folder)


@router.post("/projects/{name}/publish")
async def publish_model(projects: Shared, folder: Folder, given: Publish | None = None) -> ModelVersion:
    """Train on every label, and store the model as the next version of its name, which `/classify` then serves."""
    catalog = projects.context.service.catalog
    name = await projects.quick(publishing.model_name, folder, catalog.store, given.model if given else None)
    version = await projects.apart(folder, "publish", folder, name, catalog.store.root)
    await projects.quick(catalog.refresh)
    return ModelVersion(name=name, version=version)
