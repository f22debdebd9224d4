"""Words a second, time to the first result and peak memory, for each model and the baseline.

Usage: python benchmarks/speed.py CORPUS [--words 50000] [--only NAME...]

Every row is a process of its own, on the corpus's first documents. Needs Linux and an idle machine.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from itertools import accumulate
from pathlib import Path

import tacitly
from tacitly.text.segmentation import segment

HERE = Path(__file__).parent
MODELS = ("default", "fast", "ctnet")
BASELINES = {"pair, float32": "float32", "pair, int8": "int8"}
SHORT = "The ferry left late. Fog covered the bay."


def measure(command: list[object], text: str = "") -> tuple[float, float, str]:
    """The seconds, the peak megabytes and the output of a process.

    The peak is read as it runs, since the kernel's own figure would count this process too.
    """
    with tempfile.TemporaryFile("w+") as source, tempfile.TemporaryFile("w+") as sink:
        source.write(text)
        source.seek(0)
        started, peak = time.perf_counter(), 0
        process = subprocess.Popen([sys.executable, *map(str, command)], stdin=source, stdout=sink)
        while process.poll() is None:
            status = Path(f"/proc/{process.pid}/status").read_text()
            peak = max([peak, *map(int, re.findall(r"VmHWM:\s*(\d+)", status))])
            time.sleep(0.02)
        seconds = time.perf_counter() - started
        if process.returncode:
            sys.exit(f"{command} failed")
        sink.seek(0)
        return seconds, peak / 1000, sink.read()


def parse(model: str, texts: list[str]) -> tuple[float, float]:
    lines = "".join(json.dumps({"text": text}) + "\n" for text in texts)
    return measure(["-m", "tacitly", "parse", "-", "--model", model], lines)[:2]


def first_words(texts: list[str], words: int) -> list[str]:
    totals = accumulate((len(text.split()) for text in texts), initial=0)
    return [text for text, before in zip(texts, totals, strict=False) if before < words]


def count(texts: list[str]) -> int:
    return sum(len(text.split()) for text in texts)


def compare(texts: list[str], names: list[str]) -> None:
    print(
        "| | Words a second | Against float32 | First result | Peak memory |\n|---|---|---|---|---|"
    )
    documents = "".join(f"{segment(tacitly.Document(text=each)).to_json()}\n" for each in texts)
    baseline = None
    for name in names:
        if name in BASELINES:
            command = [HERE / "baseline.py", BASELINES[name]]
            one = segment(tacitly.Document(text=SHORT)).to_json()
            measure(command, one)
            first, (seconds, peak, _) = measure(command, one)[0], measure(command, documents)
        else:
            parse(name, [SHORT])  # Downloads and exports.
            first, (seconds, peak) = parse(name, [SHORT])[0], parse(name, texts)
        speed = count(texts) / (seconds - first)
        baseline = speed if name == "pair, float32" else baseline
        ratio = f"{speed / baseline:.1f}" if baseline else ""
        print(f"| {name} | {speed:,.0f} | {ratio} | {first:.1f} s | {peak:,.0f} MB |", flush=True)


def scale(model: str, texts: list[str]) -> None:
    print(f"\n{model} on {count(texts):,} words, and on ten times those:")
    for name, join in (("many documents", list), ("one", lambda each: ["\n\n".join(each)])):
        (small, little), (large, much) = (parse(model, join(texts * n)) for n in (1, 10))
        print(f"- as {name}: {small:.1f} s and {large:.1f} s; {little:,.0f} MB and {much:,.0f} MB")


def main() -> None:
    names = [*BASELINES, *MODELS]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--words", type=int, default=50_000)
    parser.add_argument("--only", nargs="+", choices=names, default=names)
    arguments = parser.parse_args()
    corpus = tacitly.read_corpus(arguments.corpus).documents
    # Every fifth document, so that all genres are there.
    everything = [each.text for start in range(5) for each in corpus[start::5]]
    texts = first_words(everything, arguments.words)
    processor = re.findall(r"model name\s*: (.*)", info := Path("/proc/cpuinfo").read_text())
    units = sorted(set(re.findall(r"\b(?:avx2|avx\w*_vnni|avx512_bf16|amx_int8)\b", info)))
    print(f"{len(os.sched_getaffinity(0))} cores of {processor[:1]} with {units}")
    print(f"{count(texts):,} words in {len(texts)} documents\n")
    compare(texts, arguments.only)
    if "fast" in arguments.only:
        scale("fast", first_words(texts, arguments.words // 5))
    sample = json.dumps(first_words(texts, arguments.words // 10))
    for model in sorted({"default", "fast"} & set(arguments.only)):
        print(measure([HERE / "encoder_share.py", model], sample)[2], end="")


if __name__ == "__main__":
    main()
