import hashlib
import io
import tarfile
import threading
from dataclasses import replace
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
from fixtures import gdtb_folder, write

from tacitly.corpora import read_corpus
from tacitly.corpora.releases import RELEASES
from tacitly.errors import TacitlyError


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


@pytest.fixture
def get(run, tmp_path, monkeypatch):
    """Run ``corpus get`` against a server of our own, which serves ``tmp_path/served``."""
    monkeypatch.setenv("TACITLY_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), partial(Quiet, directory=tmp_path / "served")) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        mirror = f"http://127.0.0.1:{server.server_port}"
        yield lambda name: run("corpus", "get", name, "--mirror", mirror)
        server.shutdown()


@pytest.fixture
def gum(tmp_path, monkeypatch):
    """A small checkout, pinned in place of the real one."""
    folder = gdtb_folder(tmp_path / "gum")
    files = [folder / "splits.md", *folder.glob("dep/GUM_*"), *folder.glob("rst/*/*/gold/00/GUM_*")]
    listing = "".join(
        f"{hashlib.sha256(file.read_bytes()).hexdigest()}  {file.relative_to(folder).as_posix()}\n"
        for file in sorted(files, key=str)
    )
    digest = hashlib.sha256(listing.encode()).hexdigest()
    monkeypatch.setitem(RELEASES, "gdtb", replace(RELEASES["gdtb"], digest=digest, rows=66))
    return folder


def publish(folder, name="gdtb", extra=()):
    release = RELEASES[name]
    path = write(folder.parent / "served" / release.repository / "tar.gz" / release.revision, "")
    with tarfile.open(path, "w:gz") as archive:
        archive.add(folder, "top")
        for member in extra:
            archive.addfile(member, io.BytesIO())
    return path


def kept(tmp_path):
    return [path for path in (tmp_path / "cache").rglob("*") if not path.is_dir()]


def test_the_name_works_after_the_download(get, gum):
    with pytest.raises(TacitlyError, match="Run `tacitly corpus get gdtb`"):
        read_corpus("gdtb")
    archive = publish(gum)
    outcome = get("gdtb")
    assert (outcome.code, "CC BY 4.0" in outcome.out) == (0, True)
    assert read_corpus("gdtb").documents == read_corpus(gum).documents
    archive.unlink()
    assert get("gdtb").out == outcome.out


def test_a_damaged_copy_is_fetched_again(get, gum):
    publish(gum)
    get("gdtb")
    write(RELEASES["gdtb"].folder / "splits.md", "")
    assert get("gdtb").code == 0
    assert read_corpus("gdtb").notes == []


def test_other_content_is_refused(get, gum, tmp_path):
    write(gum / "rst/gdtb/pdtb/gold/00/GUM_news_day0", "")
    publish(gum)
    outcome = get("gdtb")
    assert (outcome.code, "SHA-256 digest" in outcome.err, kept(tmp_path)) == (1, True, [])


def test_a_change_in_the_files_without_a_digest_is_reported(get, gum):
    write(gum / "rst/gdtb/pdtb/gold/00/GENTLE_poetry_day10", "")
    publish(gum)
    outcome = get("gdtb")
    assert (outcome.code, "60 rows, not 66" in outcome.err) == (0, True)


@pytest.mark.parametrize("damage", [lambda data: data[: len(data) // 2], lambda _: b"<html>", None])
def test_a_failed_download_leaves_nothing(get, gum, tmp_path, damage):
    archive = publish(gum)
    archive.write_bytes(damage(archive.read_bytes())) if damage else archive.unlink()
    outcome = get("gdtb")
    assert (outcome.code, "gdtb=PATH" in outcome.err, kept(tmp_path)) == (1, True, [])


def test_links_and_paths_that_leave_the_folder_are_not_unpacked(get, gum, tmp_path):
    link = tarfile.TarInfo("top/dep/GENTLE_link.conllu")
    link.type, link.linkname = tarfile.SYMTYPE, str(gum / "splits.md")
    publish(gum, extra=[link, tarfile.TarInfo("top/dep/GENTLE_/../../../../out.conllu")])
    assert get("gdtb").code == 0
    assert len(kept(tmp_path)) == 1 + 2 * 11


def test_ted_mdb_is_said_to_be_unpinned(get, tmp_path):
    row = "EntRel" + "|" * 14 + "0..3" + "|" * 6 + "4..8" + "|" * 13 + "\r\n"
    write(tmp_path / "ted/English/ann/01/talk_1_en.txt", row * 679)
    write(tmp_path / "ted/English/raw/01/talk_1_en.txt", "Fog came")
    publish(tmp_path / "ted", "ted-mdb")
    assert "679 rows, not 680" in get("ted-mdb").err
    write(tmp_path / "ted/English/ann/01/talk_1_en.txt", row * 680)
    publish(tmp_path / "ted", "ted-mdb")
    assert "Not pinned" in get("ted-mdb").out
    assert read_corpus("ted-mdb").rows_read == 680


def test_an_unknown_name(get):
    assert "Did you mean 'discogem'?" in get("discogen").err
