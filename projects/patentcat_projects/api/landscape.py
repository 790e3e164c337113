"""A project's landscape."""

from fastapi import APIRouter
from starlette.responses import HTMLResponse, StreamingResponse

from patentcat.service.uploads.forms import WORKBOOK, gives_file
from patentcat_projects.api.context import INERT, Folder, Shared
from patentcat_projects.landscape.shapes import Landscape
from patentcat_projects.operations import landscape
from patentcat_projects.schemas.patents import ApplicantMerges, ThemeCategory
from patentcat_projects.schemas.projects import Project

router = APIRouter(prefix="/projects/{name}")


@router.get("/landscape")
async def get_landscape(projects: Shared, folder: Folder) -> Landscape:
    """Who files what, and since when. `GET /projects/{name}/patents?families=true` lists what each figure counts."""
    return (await projects.slow(landscape.analysis_of, folder)).analysis.landscape


@router.get("/landscape/view", response_class=HTMLResponse)
async def landscape_view(projects: Shared, folder: Folder) -> HTMLResponse:
    """The landscape as a part of a page."""
    return HTMLResponse(await projects.slow(landscape.fragment, folder), headers=INERT)


@router.get("/landscape.html", response_class=StreamingResponse, responses=gives_file("text/html"))
async def landscape_document(projects: Shared, folder: Folder) -> StreamingResponse:
    return await projects.download(folder, landscape.write_document, " landscape.html", "text/html")


@router.get("/landscape.xlsx", response_class=StreamingResponse, responses=gives_file(WORKBOOK))
async def landscape_workbook(projects: Shared, folder: Folder) -> StreamingResponse:
    return await projects.download(folder, landscape.write_workbook, " landscape.xlsx", WORKBOOK)


@router.post("/landscape/themes")
async def adopt_theme(projects: Shared, folder: Folder, given: ThemeCategory) -> Project:
    """Make a theme a category."""
    await projects.change(landscape.adopt_theme, folder, given)
    return await projects.describe(folder)


@router.put("/applicants")
async def merge_applicants(projects: Shared, folder: Folder, given: ApplicantMerges) -> ApplicantMerges:
    """Correct how applicants are merged. Earlier corrections stay, and the answer has them all."""
    return await projects.quick(landscape.merge_applicants, folder, given)
