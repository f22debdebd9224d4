"""The routes. Bodies are read as strictly as files are, so FastAPI only describes them."""

from collections.abc import Callable
from io import StringIO
from typing import Annotated, Any

from fastapi import Depends, FastAPI, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse
from fastapi.security import HTTPBearer
from pydantic import BaseModel, Field

from tacitly.corpora.userfiles.arguments import asked_by
from tacitly.corpora.userfiles.measures import row_of
from tacitly.corpora.userfiles.records import Record
from tacitly.document import Document
from tacitly.errors import TacitlyError
from tacitly.integrations.server.guards import Gate, Rules
from tacitly.parser import Parser
from tacitly.text.markup import MarkupMode
from tacitly.text.segmentation import ParagraphMode
from tacitly.version import __version__
from tacitly.views.page import page_data, write_page


class Reading(BaseModel, extra="forbid"):
    paragraphs: ParagraphMode = "auto"
    markup: MarkupMode = "auto"
    skip_non_english: bool = False


class Parsing(Reading):
    cross_paragraphs: bool = False
    types: list[str] = Field([], alias="type", description="Keep only such as Implicit.")
    senses: list[str] = Field([], alias="sense", description="Keep only such as Cause.")
    min_confidence: float = Field(0, ge=0, le=1)


class Pair(BaseModel):
    arg1: str
    arg2: str
    context: str | list[str] = ""


class Fault(BaseModel):
    detail: str


_FAULTS: dict[int | str, dict[str, Any]] = {
    status: {"model": Fault, "description": description}
    for status, description in {
        401: "The token is missing or wrong",
        403: "A server without a token was called under another name than localhost",
        408: "The body took too long to arrive",
        413: "The body is too large",
        422: "The body or an option is wrong",
        503: "The queue is full; Retry-After says when to try again",
    }.items()
}
_DOCUMENT = {"$ref": "#/components/schemas/Document"}
_TEXT = {"text": "The ferry left late. Fog covered the bay."}
_PAIR = {"arg1": "The ferry left late.", "arg2": "Fog covered the bay."}


def make_app(parser: Parser, rules: Rules) -> FastAPI:
    app, gate = FastAPI(title="Tacitly", version=__version__, redoc_url=None), Gate(rules)
    write_page([], page := StringIO(), form=True)

    def post(path: str, schema: object, example: object, **described: Any) -> Callable[[Any], Any]:
        content = {"application/json": {"schema": schema, "example": example}}
        return app.post(
            path,
            responses=_FAULTS,
            openapi_extra={"requestBody": {"required": True, "content": content}},
            dependencies=[Depends(HTTPBearer(auto_error=False))] if rules.token else [],
            **described,
        )

    @app.get("/", include_in_schema=False)
    async def index() -> HTMLResponse:
        return HTMLResponse(page.getvalue())

    @app.get("/health")
    async def health() -> dict[str, str | int]:
        """Answers without a token, and however busy the model is."""
        return {"status": "ok", "version": __version__, "requests": gate.under_way}

    @post("/parse", _DOCUMENT, _TEXT, response_model=Document)
    async def parse(request: Request, options: Annotated[Parsing, Query()]) -> Response:
        """Find the relations in a document's text."""
        return await gate.answer(
            request, lambda body: parser(_document(body), **dict(options)).to_dict()
        )

    @post(
        "/classify",
        {"anyOf": [Pair.model_json_schema(), _DOCUMENT]},
        _PAIR,
        response_model=Document,
    )
    async def classify(request: Request) -> Response:
        """Label a pair of arguments, or the relations that a document brings."""
        return await gate.answer(request, lambda body: next(parser.label([_asked(body)])).to_dict())

    @post("/features", _DOCUMENT, _TEXT, response_model=dict[str, Any])
    async def features(request: Request, options: Annotated[Reading, Query()]) -> Response:
        """A document's measures of coherence, after its other fields."""
        return await gate.answer(
            request, lambda body: row_of(parser(_document(body), **dict(options)))
        )

    @app.post("/view", include_in_schema=False)
    async def view(request: Request) -> Response:
        return await gate.answer(
            request, lambda body: page_data(parser.explain(parser(_document(body))))
        )

    @app.exception_handler(RequestValidationError)
    async def explain_options(_: Request, error: RequestValidationError) -> JSONResponse:
        faults = (f"{each['loc'][-1]}: {each['msg']}." for each in error.errors())
        return JSONResponse({"detail": " ".join(faults)}, 422)

    return app


def _document(body: dict[str, Any]) -> dict[str, Any]:
    if "text" not in body:
        raise TacitlyError('there is no text. Send it as {"text": "..."}.')
    return body


def _asked(body: dict[str, Any]) -> Document:
    if not (document := asked_by(Record("request", body))).relations:
        raise TacitlyError("there is nothing to label. Give arg1 and arg2, or send text to /parse.")
    return document
