"""Many clients against a server of our own: latency, statuses, sameness of answers, and memory.

Usage: python benchmarks/serving.py [--model fast] [--clients 32] [--seconds 60]
"""

import argparse
import asyncio
import re
import subprocess
import sys
import time
from collections import Counter
from itertools import cycle, islice
from pathlib import Path

import httpx
import numpy as np
import psutil

TEXT = (Path(__file__).parents[1] / "examples" / "lighthouse.txt").read_text()
TEXTS = [*TEXT.strip().split("\n\n"), TEXT]


async def load(address: str, server: psutil.Process, clients: int, seconds: int) -> None:
    statuses, waits, memory = Counter(), [], []

    async def ask(client: httpx.AsyncClient, text: str) -> httpx.Response:
        started, response = time.perf_counter(), await client.post("/parse", json={"text": text})
        waits.append(time.perf_counter() - started)
        return response

    async def keep_asking(number: int) -> None:
        for text in islice(cycle(TEXTS), number, None):
            if time.monotonic() > end:
                return
            response = await ask(client, text)
            same = response.content == alone[text]
            statuses[response.status_code, "as alone" if same else "different"] += 1
            memory.append(server.memory_info().rss / 1e6)
            await asyncio.sleep(int(response.headers.get("retry-after", 0)))

    def report(title: str) -> None:
        median, slow = 1000 * np.percentile(waits, [50, 99])
        print(f"{title}: median {median:,.0f} ms, 99th percentile {slow:,.0f} ms")
        waits.clear()

    limits = httpx.Limits(max_connections=clients, max_keepalive_connections=clients)
    async with httpx.AsyncClient(
        base_url=address, trust_env=False, timeout=300, limits=limits
    ) as client:
        alone = {text: (await ask(client, text)).content for text in TEXTS * 5}
        report(f"One client, {np.mean([len(text.split()) for text in TEXTS]):.0f} words a request")
        end = time.monotonic() + seconds
        await asyncio.gather(*map(keep_asking, range(clients)))
    report(f"{clients} clients")
    quarters = ", ".join(f"{max(each):,.0f}" for each in np.array_split(memory, 4))
    print(f"Answers: {dict(statuses)}. Most MB in each quarter: {quarters}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="fast")
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--seconds", type=int, default=60)
    arguments = parser.parse_args()
    command = [sys.executable, "-m", "tacitly", "serve", "--port", "0", "--model", arguments.model]
    with psutil.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            news = next(line for line in server.stderr if line.startswith("Serving"))
            address = re.search(r"http://[\d.:]+", news)[0]
            asyncio.run(load(address, server, arguments.clients, arguments.seconds))
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
