"""The routes that take a file. It lies in a private temporary folder until the answer is ready, and no longer."""

import os
import re
import shutil
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

from fastapi import APIRouter, Request, Response
from starlette.datastructures import UploadFile
from starlette.exceptions import HTTPException

from patentcat.errors import InputError, Option
from patentcat.service.api.openapi import error_responses
from patentcat.service.http.context import context_of
from patentcat.service.http.errors import NO_ROOM
from patentcat.service.uploads.shapes import ModelName, Uploaded, UploadForm, WorkbookForm, checked
from patentcat.system.scratch import scratch_folder

if TYPE_CHECKING:
    from patentcat.service.uploads.review import Review

router = APIRouter()
F = TypeVar("F", bound=UploadForm)
_WORKBOOK = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
_ERRORS = error_responses(404, 408, 409, 413, 422, 507)
_HOW_TO_SEND = "Send one export, as the field 'file' of a multipart form: curl -F file=@export.csv"
_NOT_IN_NAME = re.compile(r'[\x00-\x1f<>:"|?*\ud800-\udfff]')
_BINARY = {"schema": {"type": "string", "format": "binary"}}
"""Client generators skip a response unless they know its media type, so the workbook is also declared as bytes."""
_FILE = {
    "type": "string",
    "format": "binary",
    "description": "An export in any format that `patentcat classify` reads. The end of its name tells which.",
}


def _takes(form: type[UploadForm]) -> dict[str, Any]:
    """The routes read their forms themselves, so that they can refuse before the file is sent."""
    schema = form.model_json_schema()
    schema |= {"properties": {"file": _FILE, **schema["properties"]}, "required": ["file"]}
    return {"requestBody": {"required": True, "content": {"multipart/form-data": {"schema": schema}}}}


@router.post("/upload", response_model=Uploaded, responses=_ERRORS, openapi_extra=_takes(UploadForm))
async def upload(request: Request, model: ModelName = "") -> Response:
    """Classify the patents in an export file. Nothing is kept.

    `PATENTCAT_MAX_UPLOAD_BYTES` limits the file both as sent and as unpacked, and `PATENTCAT_MAX_UPLOAD_ROWS` its rows.
    """
    answer = await _answer(request, model, UploadForm, lambda review, _: review.listing())
    return Response(answer, media_type="application/json", headers={"Cache-Control": "no-store"})


@router.post(
    "/upload/workbook",
    response_class=Response,
    responses={200: {"content": dict.fromkeys([_WORKBOOK, "application/octet-stream"], _BINARY)}, **_ERRORS},
    openapi_extra=_takes(WorkbookForm),
)
async def workbook(request: Request, model: ModelName = "") -> Response:
    """Give an export back as a workbook for `patentcat train`, with the model's categories and your corrections."""
    answer = await _answer(
        request, model, WorkbookForm, lambda review, form: review.workbook(form.corrections, form.only_checked)
    )
    headers = {"Content-Disposition": 'attachment; filename="labelled.xlsx"', "Cache-Control": "no-store"}
    return Response(answer, media_type=_WORKBOOK, headers=headers)


async def _answer(request: Request, reference: str, shape: type[F], work: Callable[["Review", F], bytes]) -> bytes:
    context = context_of(request)
    service, model = context.service, (await context.load(reference)).model
    settings = service.settings

    def job(file: UploadFile, form: F) -> bytes:
        from patentcat.files.tables.limits import Limits
        from patentcat.service.uploads.review import Review

        limits = Limits(settings.max_upload_bytes, settings.max_upload_rows)
        with scratch_folder() as folder:
            path = folder / _plain_name(file.filename or "")
            with path.open("wb") as copy:
                shutil.copyfileobj(file.file, copy)
            try:
                return work(Review(path, form.columns(), limits, model, context.report), form)
            except InputError as error:
                cause = error.cause.replace(f"{folder}{os.sep}", "")
                raise type(error)(cause, error.remedy, *(_FormField(*option) for option in error.options)) from None

    service.bulk.check_capacity()
    try:
        async with request.form(max_files=1, max_fields=20, max_part_size=settings.max_body_bytes) as given:
            fields = {name: value for name, value in given.items() if value != ""}  # Forms send blanks too.
            if not isinstance(file := fields.pop("file", None), UploadFile):
                raise InputError(_HOW_TO_SEND)
            return await context.run(service.bulk, lambda: job(file, checked(shape, fields)))
    except HTTPException as error:
        if error.status_code == 400:  # The form could not be parsed.
            raise InputError(f"{error.detail} {_HOW_TO_SEND}") from None
        raise
    except OSError:  # On a disk that is already full, `tempfile` reports that it finds no folder.
        raise HTTPException(507, NO_ROOM) from None


class _FormField(Option):
    def __str__(self) -> str:
        return f"the field {self.key}_column"


def _plain_name(name: str) -> str:
    """The end of the client's name for the file, as any file system takes it."""
    return _NOT_IN_NAME.sub("_", re.split(r"[/\\]", name)[-1])[-60:].strip(". ") or "upload"
