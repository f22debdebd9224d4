import socket
import subprocess
import sys

import tiny
from safetensors.torch import load_file

import tacitly


def test_two_processes_learn_what_one_would(files, tiny_corpus, tmp_path):
    """With one task and no dropout, the mean of two halves' gradients is the whole batch's."""
    tasks = {"explicit": 0, "connective": 0}
    settings = tiny.settings("ctnet", files, training__tasks=tasks, training__batch_size=7)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    launch = [sys.executable, "-m", "accelerate.commands.launch", "--multi_gpu"]
    launch += ["--num_processes", "2", "--main_process_port", str(port), "-m", "tacitly"]
    train = ["train", "ctnet", "--corpus", tiny_corpus, "--output", tmp_path / "two"]
    done = subprocess.run([*launch, *train, *tiny.flags(settings)], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert done.stderr.count("on cpu:0 and 1 more") + done.stderr.count("on cpu and 1 more") == 1
    one = tacitly.train("ctnet", tiny_corpus, tmp_path / "one", settings=settings)
    alone, shared = (load_file(each / "model.safetensors") for each in (one, tmp_path / "two"))
    assert all(alone[name].allclose(shared[name], atol=2e-3) for name in alone)
    assert not (tmp_path / "two" / "checkpoints").exists()
