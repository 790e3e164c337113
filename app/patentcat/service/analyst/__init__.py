"""What the analyst's web page needs: its files, uploads, and code trees."""

from fastapi import APIRouter

from patentcat.service.analyst import code_tree, pages, uploads

router = APIRouter()
for _part in uploads, code_tree, pages:
    router.include_router(_part.router)
