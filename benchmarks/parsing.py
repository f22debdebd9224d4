"""Time `tacitly --help`, and `tacitly parse` on ever more text, with its peak memory. Linux only.

Usage: python benchmarks/parsing.py CORPUS [--model NAME]
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import regex

import tacitly


def measure(*arguments: str) -> tuple[float, float]:
    """The seconds and the megabytes of one command."""
    started = time.perf_counter()
    command = [sys.executable, "-m", "tacitly", *arguments]
    _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    if status:
        sys.exit(f"{command} failed")
    return time.perf_counter() - started, usage.ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--model", default="ctnet")
    arguments = parser.parse_args()
    documents = tacitly.read_corpus(arguments.corpus).documents
    words = regex.findall(r"\S+\s*", "\n\n".join(d.text for d in documents if d.split == "dev"))
    texts = {f"{size:,} words": "".join(words[:size]) for size in (0, 2_000, 20_000)}
    endless = " ".join(regex.findall(r"\p{L}+", "".join(words))[:5000])
    texts["A 5,000-word sentence"] = f"It began. The {endless}. It ended. We left."
    print(f"--help: {min(measure('--help')[0] for _ in range(5)):.2f} s")
    with tempfile.TemporaryDirectory() as folder:
        for name, text in texts.items():
            (path := Path(folder, "text.txt")).write_text(text, encoding="utf-8")
            seconds, megabytes = measure("parse", str(path), "--model", arguments.model)
            print(f"{name}: {seconds:.1f} s, {megabytes:,.0f} MB")


if __name__ == "__main__":
    main()
