"""A patent's codes as the tree that a model sees, with the scheme's titles; and its number as a search needs it."""

from typing import Annotated

from fastapi import APIRouter, Query, Request
from pydantic import Field

from patentcat.errors import LimitError
from patentcat.model.model import Model
from patentcat.patent import Patent
from patentcat.publications import Number
from patentcat.service.api.openapi import error_responses
from patentcat.service.http.context import context_of
from patentcat.service.schemas import Shape
from patentcat.service.uploads.shapes import ModelName, checked
from patentcat.taxonomy.scheme import installed_scheme

router = APIRouter()
_MOST_BYTES = 100_000


class Codes(Shape, json_schema_extra={"examples": [{"cpc": "A61B 5/055; G01R 33/34"}]}):
    """Lists, or delimited strings, in any common spelling."""

    cpc: list[str] | str | None = None
    ipc: list[str] | str | None = None


class CodeNode(Shape):
    symbol: str
    parent: str | None
    title: str | None = Field(description="Null unless the CPC scheme is installed or in the model.")
    given: bool = Field(description="Whether this is one of the codes, and not only above one.")


class CodeTree(Shape):
    nodes: list[CodeNode] = Field(description="Each comes after its parent.")


_BODY = {"required": True, "content": {"application/json": {"schema": Codes.model_json_schema()}}}


@router.post("/code-tree", responses=error_responses(404, 408, 409, 413, 422), openapi_extra={"requestBody": _BODY})
async def code_tree(request: Request, model: ModelName = "") -> CodeTree:
    """Read some codes, and give them with all that stands above them."""
    context, body = context_of(request), b""
    async for part in request.stream():
        if len(body := body + part) > _MOST_BYTES:
            raise LimitError(f"The codes are past the limit of {_MOST_BYTES:,} bytes.")
    return await context.run(context.service.light, _tree, (await context.load(model)).model, checked(Codes, body))


class PublicationNumber(Shape):
    country: str = Field(description="Empty if it is not written.")
    serial: str = Field(description="The same for every spelling and stage of one number.")


@router.get("/publication-number", responses=error_responses(422))
async def publication_number(written: Annotated[str, Query(max_length=200)]) -> PublicationNumber:
    """Read a publication number in any common spelling, to look for it among the `serial`s of `/upload`."""
    number = Number.of(written)
    return PublicationNumber(country=number.country, serial=number.serial)


def _tree(model: Model, codes: Codes) -> CodeTree:
    patent, scheme = Patent.from_fields(dict(codes)).settled(model), model.trees.scheme
    given, titled = {*patent.cpc, *patent.ipc}, installed_scheme() or scheme
    lines = sorted(map(scheme.lineage, given), key=lambda line: list(map(_order, line)))
    parents = {symbol: parent for line in lines for parent, symbol in zip([None, *line], line, strict=False)}
    return CodeTree(
        nodes=[
            CodeNode(symbol=symbol, parent=parent, title=titled.title(symbol) or None, given=symbol in given)
            for symbol, parent in parents.items()
        ]
    )


def _order(symbol: str) -> tuple[str, int, str]:
    """Main groups sort as numbers, and subgroups as strings of digits."""
    group, _, subgroup = symbol[4:].partition("/")
    return symbol[:4], len(group), f"{group}/{subgroup}"
