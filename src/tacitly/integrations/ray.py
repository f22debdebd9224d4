"""Parsing a corpus on many cores or machines, with Ray Data.

Ray runs a lost task again. Each shard's result has one name and appears whole, so a shard that is
parsed twice still comes out once.
"""

import json
import logging
import os
import shutil
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

from tacitly.corpora.userfiles.texts import TextReader
from tacitly.corpora.writing import write_documents
from tacitly.document import Document
from tacitly.errors import OnError, TacitlyError, refuse
from tacitly.extras import require
from tacitly.files import stamp, write_text
from tacitly.integrations.shards import Shard, cut, find_inputs
from tacitly.models.config import CONFIG
from tacitly.models.locating import DEFAULT, locate
from tacitly.parser import load
from tacitly.text.language import NOT_ENGLISH
from tacitly.version import __version__
from tacitly.views.progress import progress_bar

logger = logging.getLogger("tacitly")

_FORMAT = 1


def distribute(
    inputs: str | Path | Sequence[str | Path],
    output: str | Path,
    *,
    model: str | Path | None = None,
    address: str | None = None,
    workers: int | None = None,
    text_column: str = "text",
    on_error: OnError = refuse,
    **options: Any,
) -> dict[str, int]:
    """Parse JSON Lines or Parquet into a new folder of JSON Lines, resuming an unfinished run.

    Args:
        inputs: Files or folders. Like ``output``, every machine must see them at the same path.
        output: The folder, which appears when all is done. Its files sort into input order.
        model: As for :func:`load`.
        address: A Ray cluster's. By default, the one that is connected, or else this machine.
        workers: Each takes one core and loads one model. By default, one for each core.
        text_column: The field that holds the text.
        on_error: Is given each bad item's error, once the good ones are written.
        options: Those of calling a parser, such as ``markup`` and ``min_confidence``.

    Returns:
        How many ``documents`` were written, and how many of them are ``not_english``.
    """
    ray, _ = (require(each, extra="ray", purpose="distributing") for each in ("ray", "ray.data"))
    files = find_inputs(list(map(str, [inputs] if isinstance(inputs, str | Path) else inputs)))
    if (target := Path(output).expanduser().resolve()).exists() and (
        not target.is_dir() or any(target.iterdir())
    ):
        raise TacitlyError(f"{output}: this exists already. Name a new folder, or remove it.")
    name = str(Path(model).resolve() if model and Path(model).is_dir() else model or DEFAULT)
    load(name, device="cpu", threads=1)("", **options)  # A fault is told here, and only once.
    shards, scratch = list(cut(files)), target.with_name(f".{target.name}.unfinished")
    run = [_FORMAT, __version__, text_column, repr(options), stamp(locate(name) / CONFIG)]
    with _claimed(scratch, [*run, *map(stamp, files)]):
        todo = [at for at in range(len(shards)) if not _tally(scratch, at).exists()]
        if len(todo) < len(shards):
            logger.info("Resuming with %s of %s shards left.", len(todo), len(shards))
        tasks = [{"number": at, "shard": json.dumps(asdict(shards[at]))} for at in todo]
        if tasks:
            with _connected(ray, address):
                _run(ray, tasks, workers, (name, str(scratch), text_column, options))
        tallies = [json.loads(_tally(scratch, at).read_bytes()) for at in range(len(shards))]
        for left in (scratch / "parts").glob(".*"):  # What a killed worker was writing.
            left.unlink()
        (scratch / "parts").replace(target)
    shutil.rmtree(scratch)
    for message in (each for tally in tallies for each in tally["faults"]):
        on_error(TacitlyError(message))
    return {key: sum(each.get(key, 0) for each in tallies) for key in ("documents", "not_english")}


class Worker:
    """One model, which parses shard after shard."""

    def __init__(self, model: str, scratch: str, column: str, options: dict[str, Any]) -> None:
        self._parser = load(model, device="cpu", threads=1)
        self._scratch, self._column, self._options = Path(scratch), column, options

    def __call__(self, task: dict[str, Any]) -> dict[str, Any]:
        faults: list[TacitlyError] = []
        counts: Counter[str] = Counter()
        reader = TextReader(column=self._column, on_error=faults.append)
        texts = reader.documents(Shard(**json.loads(task["shard"])).records(faults.append))

        def counted() -> Iterator[Document]:
            for document in self._parser.pipe(texts, on_error=reader.blame, **self._options):
                counts["documents"] += 1
                counts["not_english"] += any(NOT_ENGLISH in each for each in document.warnings)
                yield document

        try:
            write_documents(counted(), self._scratch / "parts" / f"part-{task['number']:07}.jsonl")
        except TacitlyError as error:
            return {"fault": str(error)}
        tally = {**counts, "faults": list(map(str, faults))}
        write_text(_tally(self._scratch, task["number"]), json.dumps(tally))
        return {"fault": ""}


def _run(ray: Any, tasks: list[dict[str, Any]], workers: int | None, setup: object) -> None:
    size = min(workers or max(1, int(ray.cluster_resources().get("CPU", 1))), len(tasks))
    dataset = ray.data.from_items(tasks, override_num_blocks=len(tasks))
    dataset.context.enable_progress_bars = dataset.context.print_on_execution_start = False
    pool = ray.data.ActorPoolStrategy(min_size=1, max_size=size, initial_size=size)
    results = dataset.map(Worker, fn_constructor_args=setup, compute=pool, num_cpus=1)
    try:
        with progress_bar("Parsing") as report:
            for done, result in enumerate(results.iter_rows(), 1):
                if result["fault"]:
                    raise TacitlyError(result["fault"])
                report(done, len(tasks))
    except ray.exceptions.RayError as error:
        cause = str(error).strip().rpartition("\n")[2]
        raise TacitlyError(
            f"a worker failed ({cause}). Check that every machine has Tacitly and sees the inputs, "
            "the output and the model, and run again to resume."
        ) from error


@contextmanager
def _connected(ray: Any, address: str | None) -> Iterator[None]:
    if ray.is_initialized():
        yield
        return
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    local = {} if address else {"include_dashboard": False}
    try:
        ray.init(address or "local", logging_level=logging.ERROR, log_to_driver=False, **local)
    except (OSError, ValueError, RuntimeError) as error:
        raise TacitlyError(
            f"cannot reach Ray at {address or 'this machine'} ({error}). Check the address."
        ) from error
    logging.getLogger("ray.data").setLevel(logging.ERROR)
    try:
        yield
    finally:
        ray.shutdown()


@contextmanager
def _claimed(scratch: Path, run: object) -> Iterator[None]:
    """Keep what the same run has finished before, and nothing of another's."""
    from filelock import FileLock, Timeout

    scratch.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(scratch / "lock").acquire(blocking=False)
    except Timeout:
        raise TacitlyError(
            f"{scratch}: another run is writing here. Name another folder."
        ) from None
    with lock:
        record, parts = scratch / "run.json", scratch / "parts"
        if not (record.exists() and parts.exists() and record.read_text() == json.dumps(run)):
            for stale in (scratch / "tallies", parts):
                shutil.rmtree(stale, ignore_errors=True)
                stale.mkdir()
            write_text(record, json.dumps(run))
        yield


def _tally(scratch: Path, number: int) -> Path:
    """Written after its shard's result, so it also says that the shard is done."""
    return scratch / "tallies" / f"{number}.json"
