import json
from pathlib import Path

import pytest

from tacitly.corpora.userfiles.texts import TextReader
from tacitly.errors import TacitlyError

RECORDS = [
    {"id": 0, "text": "The café shut.", "stars": [4]},
    {"id": "b", "text": "Rain\u2028fell."},
]
LINES = "".join(f"{json.dumps(record, ensure_ascii=False)}\n" for record in RECORDS)


def read_texts(inputs, **options):
    return TextReader(**options).read(inputs)


def texts(*inputs, **options):
    return [(document.id, document.text) for document in read_texts(inputs, **options)]


def test_files_come_in_the_order_given_and_untouched(save):
    inputs = (
        save("b.txt", " Two.\r\n"),
        save("sub/a.txt", ""),
        save("c", "[Applause] {sic} Thanks."),
    )
    assert texts(*inputs) == [
        ("b.txt", " Two.\r\n"),
        ("sub/a.txt", ""),
        ("c", "[Applause] {sic} Thanks."),
    ]


def test_a_folder_is_read_in_order_and_says_what_it_left_out(save, caplog):
    for name in ("b.TXT", "a/z.md", "wsj_0001", ".hidden.txt", ".git/HEAD", "scan.pdf"):
        save(f"notes/{name}", "Text.")
    save("notes/c.jsonl", [{"text": "Text."}])
    save("notes/photo", b"\x89PNG\r\n")
    Path("notes/again").symlink_to(".")
    found = [name for name, _ in texts("notes")]
    assert found == ["notes/a/z.md", "notes/b.TXT", "notes/c.jsonl:1", "notes/wsj_0001"]
    assert "notes: left out again, scan.pdf." in caplog.text
    assert "Left out notes/photo: this seems to be an image" in caplog.text
    assert "hidden" not in caplog.text


def test_bad_paths_are_reported_before_any_document(save):
    with pytest.raises(TacitlyError, match=r"absent\.txt: no such file"):
        read_texts([save("a.txt", "Text."), "absent.txt"])
    save("scans/a.pdf", "%PDF-1.7")
    with pytest.raises(TacitlyError, match="scans: this folder holds no"):
        read_texts(["a.txt", "scans"])
    with pytest.raises(TacitlyError, match="name is empty"):
        read_texts([""])


def test_a_guessed_encoding_is_a_warning_on_the_document(save):
    [document] = read_texts([save("a.txt", "The café.".encode("cp1252"))])
    assert document.text == "The café."
    assert "Windows-1252" in document.warnings[0]
    assert next(read_texts(["a.txt"], encoding="latin-1")).warnings == []
    plain, guessed = read_texts([save("a.jsonl", b'{"text": "Tea."}\n{"text": "Caf\xe9."}')])
    assert (plain.warnings, guessed.text, len(guessed.warnings)) == ([], "Café.", 1)


@pytest.mark.parametrize(
    "content",
    [
        LINES,
        "\n\n" + LINES.replace("\n", "\r\n\r\n"),
        LINES.replace("\n", "\r"),
        LINES.encode("utf-16"),
        "".join(f"\ufeff{line}\n" for line in LINES.split("\n")),
        json.dumps(RECORDS),
        json.dumps(RECORDS, indent=2),
        "\n".join(json.dumps(record, indent=2) for record in RECORDS),
    ],
    ids=range(8),
)
@pytest.mark.parametrize("name", ["a.jsonl", "a.txt"])
def test_json_is_known_by_content_in_any_layout(save, name, content):
    first, second = read_texts([save(name, content)])
    assert (first.id, first.text, first.to_dict()["stars"]) == (0, "The café shut.", [4])
    assert (second.id, second.text) == ("b", "Rain\u2028fell.")


def test_records_without_ids_get_distinct_ones(save):
    save("a.jsonl", '{"text": "A"}\n\n{"text": "B", "id": null, "sentences": null}')
    save("b.json", '[{"text": "C"}, {"text": "D"},\n{"text": "E"}]')
    found = [name for name, _ in texts("a.jsonl", "b.json")]
    assert found == ["a.jsonl:1", "a.jsonl:3", "b.json:1", "b.json:1#2", "b.json:2"]


def test_standard_input_may_trickle(pipe):
    pipe([b"Rain ", b"fell."])
    assert texts("-") == [("stdin", "Rain fell.")]
    pipe(bytes([byte]) for byte in b"\n" + LINES.encode())
    assert texts("-") == [(0, "The café shut."), ("b", "Rain\u2028fell.")]


def test_json_lines_is_streamed(pipe):
    chunks = iter([b'{"text": "One."}\n', b'{"text": "Two."}\n'])
    pipe(chunks)
    assert next(read_texts(["-"])).text == "One."
    assert list(chunks) == [b'{"text": "Two."}\n']


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"text": "Cut', "the record ends too soon"),
        ("{'text': 'A'}", "double quotes at line 2, column 2"),
        ('{"text": "\\ud83d"}', "lone surrogate"),
        ('{"text": "A", "score": NaN}', "NaN is not a number"),
        ('{"text": "A", "score": 1e999}', "1e999 is not a number"),
        ('{"text": "A", "text": "B"}', "'text' is given twice"),
        ('{"body": "A"}', r"no 'text' field among \['body'\]"),
        ('{"text": null}', "text: input should be a valid string"),
        ('"A"', "is not a record"),
        ('[{"text": "A"},', "never ends"),
        ('{"text": "A", "sentences": [[0, 9]]}', "sentences: .* is not a stretch of the text"),
        ('{"text": "A", "schema": 2}', "document format 1, not 2"),
    ],
)
def test_a_bad_record_is_named_by_its_line(save, line, message):
    with pytest.raises(TacitlyError, match=rf"^a\.jsonl:2: .*{message}"):
        texts(save("a.jsonl", f'{{"text": "\\ud83d\\ude42"}}\n{line}\n{{"text": "Fine."}}\n'))


def test_a_table_gives_its_text_column(save, workbook):
    save("a.txt", 'ID,Text,Stars\nr1,"Cold, and late.",2\n')
    save("b.xlsx", workbook(Reviews=[["id", "text", "Stars"], ["r1", "Cold, and late.", 2]]))
    for document in read_texts(["a.txt", "b.xlsx"]):
        assert (document.id, document.text) == ("r1", "Cold, and late.")
        assert document.to_dict()["Stars"] == "2"
    assert texts(save("c.csv", "text\nCold, and late.\n")) == [("c.csv:2", "Cold, and late.")]


@pytest.mark.parametrize("name", ["a.csv", "a.txt"])
def test_a_table_of_arguments_is_not_prose(save, name):
    with pytest.raises(TacitlyError, match=r"no header row with 'text'.*tacitly classify"):
        texts(save(name, "My pairs\n\nArg 1\tArg 2\nIt rained.\tWe left.\n"))


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("id\treview\n1\tCold, and late.\n2\tFine.\n", "If it is a table"),
        ("<?xml version='1.0'?><p>Rain fell.</p>", "XML"),
        ("Sound, text, and image\n\tIt rained, so\n\twe left, and\n\tslept, too.", None),
    ],
)
def test_doubtful_prose_gets_a_warning(save, text, warning):
    [document] = read_texts([save("a.txt", text)])
    assert document.text == text
    assert [warning in found for found in document.warnings] == ([True] if warning else [])
