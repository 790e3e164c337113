"""A project's patents and their labels."""

from typing import Annotated

from fastapi import APIRouter, Query

from patentcat_projects.api.context import Folder, Number, Shared
from patentcat_projects.operations import labelling, showing
from patentcat_projects.schemas import patents as shapes

router = APIRouter(prefix="/projects/{name}")


@router.get("/patents")
async def list_patents(
    projects: Shared, folder: Folder, query: Annotated[shapes.PatentQuery, Query()]
) -> shapes.PatentList:
    """Search and filter the patents, a page at a time."""
    return await projects.quick(showing.list_patents, folder, query)


@router.get("/patents/{id:path}")
async def get_patent(projects: Shared, folder: Folder, id: str) -> shapes.PatentDetails:
    """One patent in full, with the model's reasons and the history of its labels."""
    return await projects.quick(showing.show_patent, folder, id)


@router.get("/next")
async def next_patents(
    projects: Shared,
    folder: Folder,
    count: Annotated[int, Query(ge=1, le=20)] = 1,
    by: Annotated[str, Query(max_length=100)] = "",
) -> shapes.NextPatents:
    """The patents to label next."""
    return await projects.quick(showing.next_patents, folder, count, by)


@router.put("/labels")
async def set_labels(projects: Shared, folder: Folder, given: shapes.LabelList) -> shapes.Change:
    """Label some patents. The answer comes once the labels are on disk."""
    return await projects.change(labelling.set_labels, folder, given)


@router.post("/labels/bulk")
async def label_matches(projects: Shared, folder: Folder, given: shapes.BulkLabels) -> shapes.Change:
    return await projects.change(labelling.set_all, folder, given)


@router.post("/skips")
async def skip_patent(projects: Shared, folder: Folder, given: shapes.Skip) -> shapes.Change:
    return await projects.change(labelling.skip, folder, given)


@router.delete("/changes/{change}")
async def undo_change(projects: Shared, folder: Folder, change: Number) -> shapes.Change:
    """Undo labels or a skip. Undoing a change twice does no more than once."""
    return await projects.change(labelling.undo, folder, change)
