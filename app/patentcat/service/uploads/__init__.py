"""Routes for what a user brings to the web page, an export or some codes. Nothing is kept."""

from fastapi import APIRouter

from patentcat.service.uploads import code_tree, routes

router = APIRouter()
for _part in routes, code_tree:
    router.include_router(_part.router)
