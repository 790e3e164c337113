"""The routes that classify a file, and keep nothing."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from fastapi import APIRouter, Request, Response

from patentcat.errors import Option
from patentcat.service.api.openapi import error_responses
from patentcat.service.http.context import context_of
from patentcat.service.uploads.forms import WORKBOOK, gives_file, receive_file, takes_file
from patentcat.service.uploads.shapes import ModelName, Uploaded, UploadForm, WorkbookForm

if TYPE_CHECKING:
    from patentcat.service.uploads.review import ReviewedUpload

router = APIRouter()
F = TypeVar("F", bound=UploadForm)
_ERRORS = error_responses(404, 408, 409, 413, 422, 507)


@router.post("/upload", response_model=Uploaded, responses=_ERRORS, openapi_extra=takes_file(UploadForm))
async def upload(request: Request, model: ModelName = "") -> Response:
    """Classify the patents in an export file. Nothing is kept.

    `PATENTCAT_MAX_UPLOAD_BYTES` limits the file both as sent and as unpacked, and `PATENTCAT_MAX_UPLOAD_ROWS` its rows.
    """
    answer = await _answer(request, model, UploadForm, lambda review, _: review.listing())
    return Response(answer, media_type="application/json", headers={"Cache-Control": "no-store"})


@router.post(
    "/upload/workbook",
    response_class=Response,
    responses=gives_file(WORKBOOK) | _ERRORS,
    openapi_extra=takes_file(WorkbookForm),
)
async def workbook(request: Request, model: ModelName = "") -> Response:
    """Give an export back as a workbook for `patentcat train`, with the model's categories and your corrections."""
    answer = await _answer(
        request, model, WorkbookForm, lambda review, form: review.workbook(form.corrections, form.only_checked)
    )
    headers = {"Content-Disposition": 'attachment; filename="labelled.xlsx"', "Cache-Control": "no-store"}
    return Response(answer, media_type=WORKBOOK, headers=headers)


async def _answer(
    request: Request, reference: str, shape: type[F], work: Callable[["ReviewedUpload", F], bytes]
) -> bytes:
    context = context_of(request)
    settings, model = context.service.settings, (await context.load(reference)).model

    def job(path: Path, form: F) -> bytes:
        from patentcat.files.tables.limits import Limits
        from patentcat.service.uploads.review import ReviewedUpload

        limits = Limits(settings.max_upload_bytes, settings.max_upload_rows)
        return work(ReviewedUpload(path, form.columns(), limits, model, context.report), form)

    return await receive_file(request, shape, job, _FormField)


class _FormField(Option):
    def __str__(self) -> str:
        return f"the field {self.key}_column"
