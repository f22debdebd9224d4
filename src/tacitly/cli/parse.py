"""``tacitly parse``."""

from tacitly.cli import options, results
from tacitly.cli.batch import batch

_UNSEEN = "Not shown: lone sentences, and pairs that a connective like “however” joins."


def parse(
    inputs: options.Inputs,
    format: results.FormatOption = None,
    output: options.Output = None,
    model: options.Model = None,
    device: options.Device = None,
    precision: options.Precision = "auto",
    encoding: options.Encoding = None,
    text_column: options.TextColumn = "text",
    markup: options.Markup = "auto",
    paragraphs: options.Paragraphs = "auto",
    cross_paragraphs: options.CrossParagraphs = False,
    skip_non_english: options.SkipNonEnglish = False,
    type_: options.Types = None,
    sense: options.Senses = None,
    min_confidence: options.MinConfidence = 0,
) -> None:
    """Find the relations in raw text, and give their senses. Run again, it resumes an --output."""
    from tacitly.corpora.userfiles.texts import TextReader
    from tacitly.parser import load

    with batch(inputs, output) as run:
        reader = TextReader(encoding=encoding, column=text_column, on_error=run.fault)
        texts = run.started(reader.read(inputs))
        parser = load(model, device=device, precision=precision)
        documents = parser.pipe(
            texts,
            paragraphs=paragraphs,
            cross_paragraphs=cross_paragraphs,
            markup=markup,
            skip_non_english=skip_non_english,
            types=type_ or (),
            senses=sense or (),
            min_confidence=min_confidence,
            on_error=reader.blame,
            resume=run.journal,
            progress=run.progress,
        )
        footnote = "" if "Explicit" in parser.types else _UNSEEN
        results.emit(run.watched(documents), format, output, parser, footnote=footnote)
