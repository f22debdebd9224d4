import gzip

import numpy as np
import pytest

from tacitly import TacitlyError
from tacitly.embeddings.vectors import VectorSettings

VECTORS = {"the": [0.5, -1.0, 2.0], "Fog": [1.5, 0.0, 10.0], "fog": [3.0, 4.0, 5.0]}
VECTORS |= {"café": [6.0, 7.0, 8.0], "n't": [0.25, 0.0, 1.0]}
GLOVE = "".join(f"{word} {' '.join(map(str, row))}\n" for word, row in VECTORS.items()).encode()
BINARY = [word.encode() + b" " + np.array(row, "<f4").tobytes() for word, row in VECTORS.items()]
FILES = {
    "glove": GLOVE,
    "glove from Windows": b"\xef\xbb\xbf" + GLOVE.replace(b"\n", b"\r\n") + b"\r\n",
    "glove with spaces in a word": GLOVE + b". . . 9 9 9\n",
    "word2vec text": b"5 3\n" + GLOVE.replace(b"\n", b" \n"),
    "word2vec binary": b"5 3\n" + b"\n".join(BINARY) + b"\n",
    "word2vec binary without line ends": b"5 3\n" + b"".join(BINARY),
}


def check(path):
    words = ["Fog", "fog", "THE", "café", "n’t", "absent", "Fog"]
    expected = [
        VECTORS.get(word, [0, 0, 0]) for word in ("Fog", "fog", "the", "café", "n't", "", "Fog")
    ]
    assert VectorSettings(path=str(path)).build().embed(words).tolist() == expected


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_vectors(name, pack, tmp_path):
    (tmp_path / "file").write_bytes(pack(FILES[name]))
    check(tmp_path / "file")


def test_a_spacy_package_is_read_by_folder_or_by_name(tmp_path, monkeypatch):
    from spacy.vocab import Vocab

    vocabulary = Vocab()
    for word, row in VECTORS.items():
        vocabulary.set_vector(word, np.array(row, "f4"))
    (tmp_path / "en_tiny" / "en_tiny-1.0").mkdir(parents=True)
    (tmp_path / "en_tiny" / "__init__.py").touch()
    vocabulary.to_disk(tmp_path / "en_tiny" / "en_tiny-1.0" / "vocab")
    check(tmp_path / "en_tiny")
    monkeypatch.syspath_prepend(tmp_path)
    check("en_tiny")


def test_a_file_is_converted_once_and_again_when_it_changes(tmp_path, caplog):
    path = tmp_path / "glove.txt"
    caplog.set_level("INFO", "tacitly")
    for content, conversions in ((GLOVE, 1), (None, 1), (GLOVE + b"more 1 2 3\n", 2)):
        if content:
            path.write_bytes(content)
        check(path)
        assert caplog.text.count("Converting") == conversions


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "holds no vectors"),
        (GLOVE + b"short 1 2\n", ":6: expected a word and 3 numbers"),
        (b"This is prose.\n", ":1: expected a word"),
        (b"prose\n", ":1: expected a word"),
        (b"6 3\n" + GLOVE, "promises 6 words, but it has 5"),
        (FILES["word2vec binary"][:-5], "ends in the middle"),
        (gzip.compress(GLOVE)[:-12], "damaged"),
        (b"PK\x03\x04", "zip archive"),
        (None, "no word vectors here"),
    ],
)
def test_a_bad_file_is_explained(content, message, tmp_path):
    if content is not None:
        (tmp_path / "file").write_bytes(content)
    with pytest.raises(TacitlyError, match=message):
        check(tmp_path / "file")
