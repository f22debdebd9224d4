import os
import shutil
from dataclasses import dataclass
from types import SimpleNamespace

import fixtures
import pytest
from hypothesis import settings

import tacitly
from tacitly.cli import main

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True, scope="session")
def _private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TACITLY_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@dataclass
class Outcome:
    code: int
    out: str
    err: str


@pytest.fixture
def run(capsys):
    """Run the command line in this process: ``run("corpus", "check", path)``."""

    def run(*arguments):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return Outcome(stop.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def files(tmp_path_factory):
    """Tiny pre-trained files: ``encoder``, ``glove`` and ``elmo``."""
    import tiny

    folder = tmp_path_factory.mktemp("pretrained")
    return SimpleNamespace(
        encoder=tiny.encoder(folder / "encoder"),
        glove=tiny.glove(folder / "glove.txt"),
        elmo=tiny.elmo(folder / "elmo"),
    )


@pytest.fixture(scope="session")
def tiny_corpus(tmp_path_factory):
    """Ten short stories laid out as GDTB, as ``KIND=PATH``."""
    folder = tmp_path_factory.mktemp("gum")
    fixtures.gdtb_folder(folder)
    return f"gdtb={folder}"


@pytest.fixture(scope="session")
def tiny_model(files, tiny_corpus, tmp_path_factory):
    """The folder of a small CT-Net, briefly trained."""
    import tiny

    folder = tmp_path_factory.mktemp("model")
    return tacitly.train("ctnet", tiny_corpus, folder, settings=tiny.settings("ctnet", files))


@pytest.fixture(scope="session")
def tiny_joint(files, tiny_corpus, tmp_path_factory):
    """The folder of a small whole parser that knows ``tiny.TEXT`` by heart."""
    import tiny

    settings = tiny.settings("default", files, training=tiny.UNTIL_LEARNT)
    return tacitly.train(
        "default", tiny_corpus, tmp_path_factory.mktemp("joint"), settings=settings
    )


@pytest.fixture(scope="session")
def parser(tiny_joint):
    return tacitly.load(tiny_joint)


@pytest.fixture(scope="module")
def browser():
    """The system's Chromium, or else the one that `playwright install chromium` fetches."""
    from playwright.sync_api import Error, sync_playwright

    with sync_playwright() as playwright:
        try:
            yield playwright.chromium.launch(executable_path=shutil.which("chromium"))
        except Error:
            if os.environ.get("CI"):
                raise
            pytest.skip("needs Chromium: install it, or run `playwright install chromium`")
