"""``tacitly features``."""

from typing import TYPE_CHECKING, Annotated, Literal

import typer

from tacitly.cli import options
from tacitly.cli.batch import batch
from tacitly.errors import TacitlyError, surviving

if TYPE_CHECKING:
    from tacitly.document import Document


def features(
    inputs: options.Inputs,
    format: Annotated[
        Literal["csv", "jsonl"] | None,
        typer.Option("--format", help="By default: jsonl for *.jsonl, else csv."),
    ] = None,
    output: options.Output = None,
    given: Annotated[
        bool,
        typer.Option("--given", help="Count the relations that documents bring; run no model."),
    ] = False,
    model: options.Model = None,
    device: options.Device = None,
    precision: options.Precision = "auto",
    encoding: options.Encoding = None,
    text_column: options.TextColumn = "text",
    markup: options.Markup = "auto",
    paragraphs: options.Paragraphs = "auto",
    skip_non_english: options.SkipNonEnglish = False,
) -> None:
    """Write one row of coherence measures for each document, beside its other columns."""
    from tacitly.corpora.userfiles import measures
    from tacitly.corpora.userfiles.texts import TextReader
    from tacitly.corpora.writing import format_for, writing
    from tacitly.parser import load

    if format is None:
        named = output and format_for(output) == "jsonl" and "json" in output.suffix.lower()
        format = "jsonl" if named else "csv"
    with batch(inputs, output) as run:
        reader = TextReader(encoding=encoding, column=text_column, on_error=run.fault)
        documents = run.started(reader.read(inputs))
        if given:
            documents = surviving(_parsed_before, documents, reader.blame)
        else:
            documents = load(model, device=device, precision=precision).pipe(
                documents,
                paragraphs=paragraphs,
                markup=markup,
                skip_non_english=skip_non_english,
                on_error=reader.blame,
                resume=run.journal,
                progress=run.progress,
            )
        write = measures.write_csv if format == "csv" else measures.write_jsonl
        with writing(output) as stream:
            write(run.watched(documents), stream)


def _parsed_before(document: "Document") -> "Document":
    from tacitly.text.segmentation import segment

    if "relations" not in document.model_fields_set:
        raise TacitlyError("this has no relations to count. Leave --given out to have it parsed.")
    return segment(document)
