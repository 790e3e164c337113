"""Receiving a file. It lies in a private temporary folder until the answer is ready, and no longer."""

import os
import re
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from fastapi import Request
from starlette.datastructures import UploadFile
from starlette.exceptions import HTTPException

from patentcat.errors import InputError, Option
from patentcat.service.http.context import context_of
from patentcat.service.http.errors import NO_ROOM
from patentcat.service.schemas import Shape
from patentcat.service.uploads.shapes import checked
from patentcat.system.scratch import scratch_folder

S = TypeVar("S", bound=Shape)
T = TypeVar("T")
WORKBOOK = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
_EXPORT = "An export in any format that `patentcat classify` reads. The end of its name tells which."
_HOW_TO_SEND = "Send one file, as the field 'file' of a multipart form: curl -F file=@export.csv"
_NOT_IN_NAME = re.compile(r'[\x00-\x1f<>:"|?*\ud800-\udfff]')
_BINARY = {"type": "string", "format": "binary"}


def takes_file(form: type[Shape], description: str = _EXPORT) -> dict[str, Any]:
    """For `openapi_extra`. The routes read their forms themselves, so that they can refuse before the file is sent."""
    schema, file = form.model_json_schema(), _BINARY | {"description": description}
    schema |= {"properties": {"file": file, **schema["properties"]}, "required": ["file"]}
    return {"requestBody": {"required": True, "content": {"multipart/form-data": {"schema": schema}}}}


def gives_file(media_type: str) -> dict[int | str, dict[str, Any]]:
    """For `responses`. Client generators skip a media type that they do not know, so bytes are declared too."""
    return {200: {"content": {kind: {"schema": _BINARY} for kind in (media_type, "application/octet-stream")}}}


async def receive_file(
    request: Request, shape: type[S], work: Callable[[Path, S], T], spelling: type[Option] = Option
) -> T:
    """Do `work` on the form's file, in a thread. `spelling` words the options that an error names."""
    context = context_of(request)
    service = context.service

    def job(file: UploadFile, form: S) -> T:
        with scratch_folder() as folder:
            path = folder / _plain_name(file.filename or "")
            with path.open("wb") as copy:
                shutil.copyfileobj(file.file, copy)
            try:
                return work(path, form)
            except InputError as error:
                cause = error.cause.replace(f"{folder}{os.sep}", "")
                raise type(error)(cause, error.remedy, *(spelling(*option) for option in error.options)) from None

    service.bulk.check_capacity()
    try:
        async with request.form(max_files=1, max_fields=20, max_part_size=service.settings.max_body_bytes) as given:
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


def _plain_name(name: str) -> str:
    """The end of the client's name for the file, as any file system takes it."""
    return _NOT_IN_NAME.sub("_", re.split(r"[/\\]", name)[-1])[-60:].strip(". ") or "upload"
