import csv
import io
import re
from datetime import datetime
from zipfile import ZipFile

import pytest

from tacitly.corpora.userfiles import table
from tacitly.corpora.userfiles.arguments import read_arguments
from tacitly.errors import TacitlyError

HEADER = ["arg1", "arg2", "context", "sense"]
ROWS = [
    ["The café shut; we left.", "Nobody came, José said.", "It was late. Rain fell.", "reason"],
    ['"Wait," she said.', "The bus\nleft.", "", "Comparison.Concession; temporal"],
]


def written(rows, **dialect):
    csv.writer(stream := io.StringIO(), **dialect).writerows(rows)
    return stream.getvalue()


CLEAN = written([HEADER, *ROWS])
VARIANTS = {
    **{repr(mark): written([HEADER, *ROWS], delimiter=mark) for mark in ";\t|"},
    **{name: CLEAN.encode(name) for name in ("cp1252", "utf-16", "utf-16-be", "utf-8-sig")},
    "all quoted": written([HEADER, *ROWS], quoting=csv.QUOTE_ALL, delimiter="\t"),
    "backslashes": written([HEADER, *ROWS], quoting=csv.QUOTE_ALL)
    .replace('"""W', '"\\"W')
    .replace(',"" s', ',\\" s'),
    "sep line": "sep=^\r\n" + written([HEADER, *ROWS], delimiter="^"),
    "old Mac": CLEAN.replace("\r\n", "\r"),
    "header spelling": written([[" Arg 1", "ARGUMENT_2 ", "Context\n", "Senses"], *ROWS]),
    "title": 'Pairs; "draft, May\n\n' + CLEAN,
    "empty rows": written([[], HEADER, [""] * 4, ROWS[0], [" "], ROWS[1], []]),
    "empty columns": written(["", *row, ""] for row in [HEADER, *ROWS]),
    "trailing delimiter": written([HEADER, *([*row, ""] for row in ROWS)]),
    "other order": written(row[::-1] for row in [HEADER, *ROWS]),
    "joined files": written([HEADER, ROWS[0], HEADER, ROWS[1]]),
    "fenced": f"```csv\n{CLEAN}```\n",
    "Ctrl-Z": CLEAN + "\x1a",
}


def arguments(documents):
    return [
        (document.text_of(relation.arg1), document.text_of(relation.arg2))
        for document in documents
        for relation in document.relations
    ]


def test_a_row_becomes_a_document(save):
    first, second = read_arguments(save("a.csv", CLEAN))
    assert [first.text_of([sentence]) for sentence in first.sentences] == [
        "It was late.",
        "Rain fell.",
        "The café shut; we left.",
        "Nobody came, José said.",
    ]
    assert first.paragraphs == [(0, len(first.text))]
    assert arguments([first, second]) == [tuple(row[:2]) for row in ROWS]
    assert (first.id, first.relations[0].senses) == ("pair-1", ["Contingency.Cause.Reason"])
    assert (second.id, second.relations[0].senses) == (
        "pair-2",
        ["Comparison.Concession", "Temporal"],
    )


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_table_as_people_save_it(save, variant):
    clean = table.read(save("clean.csv", CLEAN))
    corpus = table.read(save("saved.txt", VARIANTS[variant]))
    assert (corpus.documents, corpus.rows_read, corpus.skipped) == (clean.documents, 2, [])
    assert bool(corpus.notes) == (variant in ("cp1252", "title", "joined files"))
    assert arguments(read_arguments("saved.txt")) == arguments(clean.documents)


@pytest.mark.parametrize(
    "rows",
    [
        [('"We left.', 'It rained."')],
        [("He spoke.", '"We left.'), ("It rained.", 'We ran."')],
        [('"No," he said.', '"Why?"')],
        [('A 5" nail.', '"Never closed')],
    ],
)
def test_quotes_in_unquoted_tsv_are_text(save, rows):
    lines = "".join(f"{arg1}\t{arg2}\n" for arg1, arg2 in [("arg1", "arg2"), *rows])
    assert arguments(read_arguments(save("a.tsv", lines))) == rows


def test_spaces_after_commas_and_very_long_cells(save):
    long = "word " * 50_000 + "end."
    save("a.csv", f'arg1, arg2\n{long}, "Yes, it is."\n')
    assert arguments(read_arguments("a.csv")) == [(long, "Yes, it is.")]


def test_a_table_on_standard_input(pipe):
    pipe([CLEAN.encode("cp1252")])
    documents = list(read_arguments("-"))
    assert arguments(documents) == [tuple(row[:2]) for row in ROWS]
    assert "stdin: not UTF-8, so read as Windows-1252" in documents[0].warnings[0]


def test_other_columns_pass_through(save):
    save(
        "a.csv",
        ",ID,arg1,arg2,Source,text,type,confidence,Genre\n0,007,A.,B.,'=x,T,news,high,blog\n",
    )
    [document] = read_arguments("a.csv")
    assert (document.id, document.text, document.genre) == ("007", "A. B.", "blog")
    assert document.model_extra == {
        "column_1": "0",
        "Source": "'=x",
        "input_text": "T",
        "type": "news",
        "confidence": "high",
    }


def test_every_row_is_read_or_skipped_for_a_reason(save):
    rows = [
        "arg1,arg2,sense,type,connective,split",
        "A.,B.,result,explicit,so,Validation",
        "A.,B.,,EntRel,,TRAIN",
        "A.,B.,norel,,,trian",
        "A.,B.,NA,,,",
        " ,B.,result,,,",
        "A.,#NAME?,result,,,",
        "___ __,B.,result,,,",
        "A.,A. ,result,,,",
    ]
    corpus = table.read(save("a.csv", "\n".join(rows)))
    assert corpus.rows_read == 3
    assert [
        (relation.type, relation.sense, relation.connective.text, document.split)
        for document in corpus.documents
        for relation in document.relations
    ] == [
        ("Explicit", "Contingency.Cause.Result", "so", "dev"),
        ("EntRel", None, "", "train"),
        ("NoRel", None, "", "trian"),
    ]
    assert sorted((skipped.place, skipped.reason) for skipped in corpus.skipped) == [
        ("a.csv:5", "no sense"),
        ("a.csv:6", "arg1 is empty"),
        ("a.csv:7", "arg2 is a spreadsheet's error value"),
        ("a.csv:8", "text withheld"),
        ("a.csv:9", "Arg1 equals Arg2"),
    ]
    assert corpus.notes == ["a.csv: 1 row(s) have the split 'trian'. Use train, dev or test."]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("arg1,arg2\nWell, yes.,B.", r":2: this row has 3 cell.*header has 2.*quotes"),
        ("arg1,arg2,context\nA.,B.,\nWell, yes.,B.,", ":3: this row has 4 cell"),
        ("arg1,arg2\nA line\nbreak.,B.", ":2: this row has 1 cell.*line break"),
        ('arg1,arg2\nA.,B.\nA.,"B.\nC.,D.', ":3: a quote that opens a cell is never closed"),
        ('arg1,arg2\nA.,"B.\nC.,"D."', ":2: a cell opens with a quote.*line 3"),
        ("arg1,arg2,arg2\nA.,B.,C.", ":1: columns 2 and 3 are both named 'arg2'"),
        ("arg1,arg2,Arg 2\nA.,B.,C.", ":1: 'arg2' and 'Arg 2' both mean arg2"),
        ("first,second\nA.,B.", ": found no header row with 'arg1' and 'arg2'.*'first,second'"),
        ('arg1,arg2,sense\n"A\nA.",B.,\nA.,B.,resaon', ":4: unknown sense.*mean 'Reason'"),
        ("arg1,arg2,type\nA.,B.,Implict", ":2: unknown type.*mean 'Implicit'"),
        ("arg1,arg2,type,sense\nA.,B.,EntRel,reason", ":2: EntRel takes no sense"),
        ("arg1,arg2,confidence\nA.,B.,50%\nA.,B.,O.5", ":3: confidence is 'O.5'"),
        ("arg1,arg2,arg1_spans\nA.,B.,0-2", ":2: '0-2' is not a span"),
        ("arg1,arg2,tacitly_schema\nA.,B.,2", ":2: this Tacitly reads table format 1, not 2"),
    ],
)
@pytest.mark.parametrize("read", [table.read, read_arguments])
def test_an_ambiguous_table_is_refused_with_the_cause(save, read, content, message):
    with pytest.raises(TacitlyError, match=rf"^a\.csv{message}"):
        list(read(save("a.csv", content)))


@pytest.mark.parametrize(
    ("content", "note"),
    [
        ("arg1,arg2,sense\nA.,B.", "a.csv:2: 1 row(s), from this one on, have fewer cells"),
        ('sense,arg1,arg2\nresult,A.,"B.\nresult,C.,D."', "a.csv:2: a quoted cell runs over 2"),
        ("arg1,arg2,label\nA.,B.,result", "a.csv:1: no column is named 'sense'"),
    ],
)
def test_a_doubtful_table_gets_a_note(save, content, note):
    [found] = table.read(save("a.csv", content)).notes
    assert found.startswith(note)


def test_an_empty_argument_stops_classify_before_the_first_row(save):
    with pytest.raises(TacitlyError, match=r"a\.csv:3: arg2 is empty"):
        next(read_arguments(save("a.csv", "arg1,arg2\nA.,B.\nC., \n")))


@pytest.mark.parametrize("content", ["", "arg1,arg2\n"])
def test_a_table_without_rows(save, caplog, content):
    assert list(read_arguments(save("a.csv", content))) == []
    assert "a.csv: no arguments to label" in caplog.text
    assert table.read("a.csv").documents == []


def test_a_workbook_gives_its_first_sheet_of_arguments(save, workbook):
    data = workbook(About=[["Read me"]], Pairs=[["Title"], [], HEADER, *ROWS], Old=[HEADER])
    corpus = table.read(save("a.xlsx", data))
    assert corpus.documents == table.read(save("clean.csv", CLEAN)).documents
    assert "read the sheet 'Pairs' and left out 'Old'" in corpus.notes[-1]


def test_a_workbook_s_numbers_and_dates_are_spelled_plainly(save, workbook):
    rows = [["id", "arg1", "arg2", "day", "seen"], [7.0, "A.", 1.5, datetime(2024, 3, 1), True]]
    [document] = read_arguments(save("a.xlsx", workbook(Pairs=rows)))
    assert (document.id, document.text) == ("7", "A. 1.5")
    assert document.model_extra == {"day": "2024-03-01", "seen": "TRUE"}


def test_a_workbook_that_cannot_be_read(save, workbook):
    with pytest.raises(TacitlyError, match=r"a\.xlsx: cannot read this workbook"):
        table.read(save("a.xlsx", workbook(Pairs=[HEADER])[:-200]))
    with pytest.raises(TacitlyError, match=r"a\.xlsx: found no header row .* 'left, right'"):
        table.read(save("a.xlsx", workbook(Pairs=[["left", "right"]])))


def test_a_formula_gives_its_saved_result_or_a_note(save, workbook):
    data = workbook(Pairs=[HEADER, ["A.", "=1+1", "", "reason"]])
    corpus = table.read(save("a.xlsx", data))
    assert [skipped.reason for skipped in corpus.skipped] == ["arg2 is empty"]
    assert "a.xlsx: 1 formula(s) have no saved result" in corpus.notes[0]

    with ZipFile(io.BytesIO(data)) as plain, ZipFile("b.xlsx", "w") as calculated:
        for name in plain.namelist():
            calculated.writestr(name, re.sub(rb"<v ?/>|<v></v>", b"<v>2</v>", plain.read(name)))
    corpus = table.read("b.xlsx")
    assert (arguments(corpus.documents), corpus.notes) == ([("A.", "2")], [])
