import io
import zipfile
from datetime import date
from email.message import EmailMessage

import pyarrow
import pyarrow.parquet
import pytest

from tacitly import TacitlyError, limits
from tacitly.corpora.userfiles import delimited
from tacitly.corpora.userfiles.texts import TextReader


def read(name, **options):
    return list(TextReader(**options).read([name]))


def docx(body, prolog=""):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        xml = f'{prolog}<w:document xmlns:w="w" xmlns:mc="mc"><w:body>{body}</w:body></w:document>'
        archive.writestr("word/document.xml", xml)
    return data.getvalue()


def test_a_word_document_is_read_as_its_accepted_text(save):
    body = """<w:p><w:pPr><w:tabs><w:tab/></w:tabs></w:pPr><w:r><w:t>Fog </w:t></w:r>
    <w:r><w:rPr><w:vanish/></w:rPr><w:t>never </w:t></w:r>
    <w:del><w:r><w:delText>rose</w:delText></w:r></w:del><w:ins><w:r><w:t>fell.</w:t></w:r></w:ins>
    <w:r><w:footnoteReference/><w:br/><w:t>Tea &amp; cake.</w:t></w:r></w:p><w:p/>
    <w:tbl><w:tr><w:tc><w:p><w:r><w:t>A cell</w:t></w:r></w:p></w:tc></w:tr></w:tbl>
    <mc:Fallback><w:p><w:r><w:t>A copy</w:t></w:r></w:p></mc:Fallback>"""
    [document] = read(save("a.docx", docx(body)))
    assert document.text == "Fog fell.\nTea & cake.\n\nA cell"
    assert "footnotes" in document.warnings[0]


def test_a_page_is_read_as_what_it_shows(save):
    html = """<!DOCTYPE html><title>T</title><style>p {}</style><nav>Home</nav><h1>Late</h1>
    <div style="display: none"><div>A</div>B</div><p hidden>C
    <p>The ferry\n left <b>late</b>.<script>"<p>x"</script> Fog &amp; rain<br>fell.<ul><li>A<li>B"""
    assert (
        read(save("a.txt", html))[0].text
        == "Late\n\nThe ferry left late. Fog & rain\nfell.\n\nA\n\nB"
    )


def test_an_encoded_email_is_read_as_its_body(save):
    message = EmailMessage()
    message.set_content("The café closed. We left.", cte="quoted-printable")
    message.add_attachment(b"x", maintype="image", subtype="png")
    [document] = read(save("a.eml", bytes(message)))
    assert (document.text, document.markup) == ("The café closed. We left.\n", "email")
    assert "attachments" in document.warnings[0]
    assert read(save("b.eml", "Subject: Hi\r\n\r\nFog."))[0].text == "Subject: Hi\r\n\r\nFog."


def test_parquet_gives_its_rows_as_plain_data(tmp_path):
    rows = {"body": ["Fog.", "Tea."], "text": [1, 2], "day": [date(2025, 5, 5), None]}
    pyarrow.parquet.write_table(pyarrow.table(rows), tmp_path / "a.parquet", row_group_size=1)
    first, second = read(str(tmp_path / "a.parquet"), column="body")
    assert (first.text, first.input_text, first.day) == ("Fog.", 1, "2025-05-05")
    assert second.id.endswith("a.parquet:2")


def test_a_long_table_is_read_in_parts_as_it_would_be_whole(save, monkeypatch):
    rows = "".join(
        f'{n},"Line {n}.\nMore, ""said"" he.",5{"" if n % 7 else chr(34)}\n' for n in range(60)
    )
    name = save("a.csv", f"Title\nid,Essay,size\n{rows}")
    whole = read(name, column="essay")
    monkeypatch.setattr(delimited, "_CHARACTERS_PER_PART", 100)
    assert read(name, column="essay") == whole and len(whole) == 60
    assert (whole[59].id, whole[59].text) == ("59", 'Line 59.\nMore, "said" he.')


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.pdf", b"%PDF-1.7\n", "a PDF.*pdftotext"),
        ("a.docx", docx("<w:p>")[:60], "cannot read this Word document"),
        ("a.docx", docx("", '<!DOCTYPE d [<!ENTITY a "b">]>'), "declares entities"),
        ("a.docx", docx(" " * 2_000_000), "unpacks to more than the limit of 1 MB"),
        ("a.xlsx", docx(" " * 2_000_000).replace(b"word/", b"xl/a/"), "unpacks to more than"),
        ("a.txt", "Fog fell.\n" * 101, "longer than the limit of 1,000 characters"),
        ("a.jsonl", '{"text": "' + "a" * 3000 + '"}', ":1: this line is longer than the limit"),
        (
            "a.jsonl",
            '{"text": "", "a": ' + "[" * 100 + "]" * 100 + "}",
            ":1: .*limit is 100 levels",
        ),
        ("a.parquet", b"PAR1\x15\x00\x00", "cannot read this Parquet file"),
    ],
    ids=lambda each: str(each)[:12],
)
def test_what_is_damaged_or_too_large_is_refused(save, monkeypatch, name, content, message):
    for limit, value in {"DOCUMENT": 1000, "LINE": 2000, "UNPACKED": 1_000_000}.items():
        monkeypatch.setattr(limits, limit, value)
    with pytest.raises(TacitlyError, match=f"{name}.*{message}"):
        read(save(name, content))


def test_what_a_page_never_closes_is_kept_as_text(save):
    assert read(save("a.html", "<![if x]><p>Fog <!--a> fell <b"))[0].text == "Fog <!--a> fell <b"
