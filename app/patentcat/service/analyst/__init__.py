"""The web page and the upload endpoint."""

from fastapi import APIRouter

router = APIRouter()
