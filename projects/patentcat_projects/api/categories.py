"""A project's categories."""

from fastapi import APIRouter

from patentcat_projects.api.context import Folder, Shared
from patentcat_projects.operations import categories, splitting
from patentcat_projects.schemas.projects import CategoryList, Merge, Project, Split

router = APIRouter(prefix="/projects/{name}/categories")


@router.put("")
async def set_categories(projects: Shared, folder: Folder, given: CategoryList) -> Project:
    await projects.change(categories.set_categories, folder, given)
    return await projects.describe(folder)


@router.post("/merge")
async def merge_categories(projects: Shared, folder: Folder, given: Merge) -> Project:
    """Merge or rename."""
    await projects.change(categories.merge, folder, given)
    return await projects.describe(folder)


@router.post("/split")
async def split_category(projects: Shared, folder: Folder, given: Split) -> Project:
    parts, patents = await projects.quick(splitting.prepare, folder, given)
    guesses = await projects.apart(folder, "assign", list(patents.values()), parts) if patents else []
    await projects.change(splitting.split, folder, given.name, parts, dict(zip(patents, guesses, strict=True)))
    return await projects.describe(folder)
