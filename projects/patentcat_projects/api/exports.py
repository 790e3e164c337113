"""Files in and out of a project."""

from pathlib import Path

from fastapi import APIRouter
from starlette.responses import StreamingResponse

from patentcat.files.tables.limits import Limits
from patentcat.service.uploads.forms import WORKBOOK, gives_file, receive_file, takes_file
from patentcat_projects.api.context import Folder, Number, Shared
from patentcat_projects.operations import exports, landscape, reading, workbook
from patentcat_projects.schemas.projects import Export, ExportForm, ExportPreview, News, Project

router = APIRouter(prefix="/projects/{name}")


@router.post("/exports/preview", openapi_extra=takes_file(ExportForm))
async def preview_export(projects: Shared, folder: Folder) -> ExportPreview:
    """Show which columns would be read. Nothing is kept."""
    limits = Limits(projects.shelf.settings.max_upload_bytes, projects.shelf.settings.max_upload_rows)
    projects.runner.warm_up(folder)
    return await receive_file(
        projects.request, ExportForm, lambda path, form: reading.preview(folder, path, form.choices(), limits)
    )


@router.post("/exports", status_code=201, openapi_extra=takes_file(ExportForm))
async def add_export(projects: Shared, folder: Folder) -> Export:
    """Add an export with its labels, a list of numbers and labels, or the project's workbook with corrections."""

    def add(path: Path, form: ExportForm) -> Export:
        return exports.add_export(projects.shelf, folder, path, form.choices(), lambda: projects.runner.wake(folder))

    projects.runner.warm_up(folder)
    return await receive_file(projects.request, ExportForm, add)


@router.delete("/exports/{number}")
async def remove_export(projects: Shared, folder: Folder, number: Number) -> Project:
    """Remove it, with the patents that no other export has. It is refused if any of those was labelled here."""
    await projects.change(exports.remove_export, folder, number)
    return await projects.describe(folder)


@router.get("/exports/{number}/news")
async def export_news(projects: Shared, folder: Folder, number: Number) -> News:
    """Count the families that were new in an export, by category."""
    return await projects.slow(landscape.news, folder, number)


@router.get("/workbook", response_class=StreamingResponse, responses=gives_file(WORKBOOK))
async def sorted_workbook(projects: Shared, folder: Folder) -> StreamingResponse:
    """The exports' rows with their categories. Edit it, and send it back as an export."""
    return await projects.download(folder, workbook.write_workbook, ".xlsx", WORKBOOK)
