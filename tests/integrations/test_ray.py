import json
import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor

import fixtures
import psutil
import pyarrow
import pyarrow.parquet
import pytest
import ray
from tiny import TEXT

import tacitly

RECORDS = [{"id": number, "text": f"{TEXT} {number}"} for number in range(300)]


@pytest.fixture(scope="module", autouse=True)
def _cluster():
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    ray.init("local", num_cpus=2, include_dashboard=False, object_store_memory=100_000_000)
    yield
    ray.shutdown()


def lines(folder):
    return [line for part in sorted(folder.iterdir()) for line in part.read_text().splitlines()]


def test_every_document_comes_out_once_though_a_worker_is_killed(tiny_joint, parser, tmp_path):
    source = fixtures.write(tmp_path / "in.jsonl", "\n".join(map(json.dumps, RECORDS)))
    with ThreadPoolExecutor() as pool:
        job = pool.submit(tacitly.distribute, source, tmp_path / "out", model=tiny_joint, workers=2)
        while not (job.done() or list(tmp_path.glob(".out*/parts/part-*"))):
            time.sleep(0.01)
        ours = psutil.Process().children(recursive=True)
        victim = next(each for each in ours if "Worker)" in " ".join(each.cmdline()))
        victim.send_signal(signal.SIGKILL)
        assert not (tmp_path / "out").exists()
    assert job.result() == {"documents": 300, "not_english": 0}
    assert lines(tmp_path / "out") == [each.to_json() for each in parser.pipe(RECORDS)]
    assert sorted(each.name for each in tmp_path.iterdir()) == ["in.jsonl", "out"]


def test_the_command_takes_parquet_and_names_bad_items(run, tiny_joint, tmp_path):
    fixtures.write(tmp_path / "in" / "b.jsonl", '{"text": "Fog."}\n' * 99 + "{oops\n")
    table = pyarrow.Table.from_pylist([*RECORDS[:20], {"id": 20, "text": None}])
    pyarrow.parquet.write_table(table, tmp_path / "in" / "a.parquet", row_group_size=8)
    command = "distribute", tmp_path / "in", "--output", tmp_path / "out", "--model", tiny_joint
    outcome = run(*command, "--workers", 1)
    assert outcome.code == 1 and "a.parquet:21: " in outcome.err and "b.jsonl:100: " in outcome.err
    ids = [json.loads(line)["id"] for line in lines(tmp_path / "out")]
    assert ids == [*range(20), *(f"{tmp_path}/in/b.jsonl:{line}" for line in range(1, 100))]
    assert "exists already" in run(*command).err
