"""Moving max depth in the real app: a large upload against Iris."""

import asyncio
from collections.abc import Iterator
from statistics import median

import pandas as pd

from benchmarks.engine import workload
from benchmarks.server import Client, Server, serve, visit
from benchmarks.timing import Row

DEPTHS = [depth for depth in range(1, 21) if depth != 3]  # the app opens at 3


def table_csv(n_rows: int, seed: int = 0) -> bytes:
    X, y = workload(n_rows, seed=seed)
    return pd.DataFrame(X).round(4).add_prefix("x").assign(label=y).to_csv(index=False).encode()


def run() -> Iterator[Row]:
    with serve() as server:
        yield from asyncio.run(_drag(server))


async def _move(client: Client, depth: int) -> float:
    await asyncio.sleep(0.2)  # or one client would wait for the server to tidy up after the other
    return await client.slide("knob_max_depth", str(depth))


async def _drag(server: Server) -> list[Row]:
    rows = []
    async with visit(server) as large, visit(server) as iris:
        await large.upload(table_csv(100_000))
        for when in ("to a new depth", "back to a depth"):
            times = [[await _move(client, depth) for client in (large, iris)] for depth in DEPTHS]
            ours, theirs = map(median, zip(*times, strict=True))
            rows.append(Row(f"Max depth {when}, 100,000 rows", "Iris", ours, theirs, at_most=2))
        if errors := large.errors + iris.errors:
            raise RuntimeError(errors[0])
    return rows
