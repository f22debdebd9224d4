"""Fuzz every reader, guided by coverage, and list each kind of crash or slow input once.

Usage: python scripts/fuzz.py FOLDER [--seconds 600] [--only NAME]

Needs `pip install atheris` and the tests' fixtures. FOLDER keeps the inputs that were found, and
below `faults/` those that failed. A TacitlyError is a right answer.
"""

import argparse
import io
import logging
import sys
import tempfile
import time
import traceback
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import atheris
import openpyxl

with atheris.instrument_imports(include=["tacitly"]):
    from tacitly import TacitlyError, read_corpus
    from tacitly.corpora.userfiles.arguments import read_arguments
    from tacitly.corpora.userfiles.texts import TextReader
    from tacitly.embeddings.vector_formats import read_vectors
    from tacitly.models.config import ModelConfig
    from tacitly.passages.preparing import Preparer
    from tacitly.training.recipe import read_recipe
    from tacitly.views.page import write_page

ROOT = Path(__file__).parents[1]
sys.path.insert(0, str(ROOT / "tests"))
import fixtures  # noqa: E402
from corpora.test_discogem import ITEMS, SPLITS  # noqa: E402

Target = tuple[str, bytes, Callable[[bytes], object]]
"""A name, a sample, and what reads such bytes."""

_SLOW_SECONDS = 2
_TEXTS = {
    "a.txt": 'Dr. Lee left (at 5 p.m.). "Why?" Ann asked.\r\n\r\n1. Fog\nfell… It did. 😀',
    "a.md": "---\na: b\n---\n# A\n\n**So,** [b](c) `d` <i>e\n> - f\n\n```\ng\n```\n|a|b|\n|-|-|\n",
    "b.txt": "From: a\nTo: b\n\nHi Al,\nIt fell.\nOn 5 May, 9:00, a@b wrote:\n> c\nBest,\nA\n-- \n",
    "a.eml": "Content-Type: multipart/mixed; boundary=b\n\n--b\nContent-Type: text/html; "
    "charset=utf-8\nContent-Transfer-Encoding: quoted-printable\n\n<p>A=C3=A9.\n--b--\n",
    "a.html": "<!DOCTYPE html><p a='b'>A &amp; &#65;<br><![CDATA[b]]><!-- c --><script>d</script>",
    "a.jsonl": '{"id": 1, "text": "A b. *C* d.", "sentences": [[0, 4]], "markup": "markdown", '
    '"paragraphs": [[0, 9]], "relations": [{"arg1": [[0, 1]], "arg2": [[5, 6]]}]}\n{"text": "e"}\n',
    "a.csv": 'sep=;\nid;text;x\n1;"A b.\n""C"" d.";2\n',
}
_PAIRS = {
    "p.csv": "id,arg1,arg2,sense,type,arg1_spans,arg2_spans\n1,A b.,C.,reason,Implicit,0..4,5..7\n",
    "p.jsonl": '{"arg1": "A.", "arg2": "B.", "context": ["C."], "sense": ["reason"]}\n',
}
_WORD = '<w:document xmlns:w="w"><w:p><w:r><w:t>A.</w:t><w:br/></w:r><w:del/></w:p></w:document>'


def parse(path: Path) -> None:
    prepare = Preparer("auto", "auto", skip_non_english=False)
    documents = [prepare(each).document for each in TextReader().read([str(path)])]
    write_page([each.model_copy(update={"sentences": []}) for each in documents], io.StringIO())


def zipped(parts: dict[str, bytes]) -> bytes:
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return data.getvalue()


def targets(folder: Path) -> Iterator[Target]:
    def file(path: Path, read: Callable[[], object], wrap: Callable = bytes) -> Callable:
        original = path.read_bytes() if path.exists() else b""

        def run(data: bytes) -> None:
            path.write_bytes(wrap(data))
            try:
                read()
            finally:
                path.write_bytes(original)

        return run

    for name, sample in _TEXTS.items():
        yield name, sample.encode(), file(folder / name, partial(parse, folder / name))
    for name, sample in _PAIRS.items():
        path = folder / name
        yield name, sample.encode(), file(path, lambda path=path: list(read_arguments(str(path))))
        yield f"corpus {name}", sample.encode(), file(path, partial(read_corpus, path))

    (book := openpyxl.Workbook()).active.append(["id", "text"])
    book.active.append([1, "Fog fell."])
    book.save(saved := io.BytesIO())
    sheets = {name: zipfile.ZipFile(saved).read(name) for name in zipfile.ZipFile(saved).namelist()}
    for name, parts, inner in (
        ("a.docx", {"word/document.xml": _WORD.encode()}, "word/document.xml"),
        ("a.xlsx", sheets, "xl/worksheets/sheet1.xml"),
    ):
        read = partial(parse, folder / name)
        yield name, zipped(parts), file(folder / name, read)
        within = file(folder / name, read, lambda data, p=parts, i=inner: zipped(p | {i: data}))
        yield f"{name} XML", parts[inner], within

    vectors = file(folder / "a.vec", lambda: list(read_vectors(folder / "a.vec")))
    yield "GloVe", b"fog 0.1 0.2\nbay -1 2e-3\n", vectors
    yield "word2vec", b"2 1\nfog \0\0\x80?\nbay \0\0\0@\n", vectors
    recipe = (ROOT / "src/tacitly/training/recipes/pair.toml").read_bytes()
    yield "recipe", recipe, file(folder / "a.toml", partial(read_recipe, folder / "a.toml"))
    config = (ROOT / "tests/formats/1/joint/config.json").read_bytes()
    yield "config", config, file(folder / "config.json", partial(ModelConfig.read, folder))

    for kind, place in corpora(folder):
        for path in sorted(filter(Path.is_file, place.rglob("*"))):
            read = partial(read_corpus, f"{kind}={place}")
            yield f"{place.name} {path.name}", path.read_bytes(), file(path, read)


def corpora(folder: Path) -> Iterator[tuple[str, Path]]:
    old, new = fixtures.story("wsj_0201"), fixtures.story("wsj_0201", version=3)
    for layout in ("pdtb", "pipe", "csv"):
        fixtures.pdtb2_folder(folder / layout, [old], format=layout)
        yield "pdtb2", folder / layout
    fixtures.pdtb3_folder(folder / "pdtb3", [new])
    fixtures.conll16_folder(folder / "conll16", [old])
    gum = fixtures.story("GUM_bio_a", version=3, header="")
    fixtures.gdtb_folder(folder / "gdtb", {"train": [gum]})
    fixtures.write(folder / "disrpt" / "a_dev.rels", fixtures.rels(gum))
    fixtures.write(folder / "disrpt" / "a_dev.conllu", fixtures.conllu(gum))
    fixtures.write(folder / "discogem" / "items.csv", ITEMS)
    fixtures.write(folder / "discogem" / "splits.csv", SPLITS)
    yield from (
        (kind, folder / kind) for kind in ("pdtb3", "conll16", "gdtb", "disrpt", "discogem")
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seconds", type=int, default=600)
    parser.add_argument("--only", default="")
    arguments = parser.parse_args()
    logging.disable()
    (faults := arguments.folder / "faults").mkdir(parents=True, exist_ok=True)
    (inputs := arguments.folder / "inputs").mkdir(exist_ok=True)
    known = [each for each in targets(Path(tempfile.mkdtemp())) if arguments.only in each[0]]
    for number, (_, sample, read) in enumerate(known):
        read(sample)  # A reader's first imports would count as a slow input.
        (inputs / f"sample-{number}").write_bytes(bytes([number]) + sample)
    print(f"{len(known)} targets", flush=True)

    def attempt(data: bytes) -> None:
        name, _, read = known[data[0] % len(known) if data else 0]
        started, kind, story = time.process_time(), "", ""
        try:
            read(data[1:])
        except TacitlyError:
            pass
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            last = [each for each in frames if "tacitly" in each.filename][-1]
            kind = f"{type(error).__name__}-{Path(last.filename).stem}-{last.lineno}"
            story = f"{error!r:.200}"
        if time.process_time() - started > _SLOW_SECONDS:
            kind = f"slow-{name}"
        if kind and not (faults / kind).exists():
            (faults / kind).write_bytes(data[1:])
            print(f"FAULT {name}: {kind} {story}", flush=True)

    limits = [f"-max_total_time={arguments.seconds}", "-max_len=8000", "-timeout=30"]
    atheris.Setup([sys.argv[0], str(inputs), *limits, f"-artifact_prefix={faults}/"], attempt)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
