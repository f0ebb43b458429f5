"""Times torch.fft. Run it alone, and again under `skfft run`, to compare cuFFT with the drop-in."""

import argparse
import importlib
import math
import statistics
import time
from collections.abc import Callable
from pathlib import Path

import torch
from suite import Row, parse_row, read_rows

ROUNDS = 7
# Either hides the cost of synchronising.
CALLS_PER_ROUND = 20
MICROSECONDS_PER_ROUND = 4000

CASES = [
    "c2c 256 1",
    "c2c 1024 16",
    "r2c 400 16",
    "c2c 64x64 1",
    "r2c 256x256 1",
    "c2c 1024 32768",
    "c2c 1009 32768",
    "c2c 65536 512",
    "r2c 400 131072",
    "r2c 4096 16384",
    "c2c 64x64 8192",
    "c2c 256x256 512",
    "z2z 256x256 256",
    "r2c 1080x1920 32",
    "c2r 256x256 1024",
    "c2c 256x256x256 1",
]


def random_input(row: Row, device: str) -> torch.Tensor:
    dtype = getattr(torch, row.dtype)
    x = torch.randn(row.shape, dtype=dtype, device=device)
    return (
        torch.empty_strided(row.shape, row.strides, dtype=dtype, device=device).copy_(x) if row.strides else x
    )


def microseconds_per_call(call: Callable[[], torch.Tensor], device: str, calls: int) -> float:
    start = time.perf_counter()
    for _ in range(calls):
        call()
    getattr(torch, device).synchronize()
    return (time.perf_counter() - start) / calls * 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", nargs="?", type=Path, help="problems from `skfft draw`")
    parser.add_argument("--library", choices=["torch.fft", "skfft"], default="torch.fft")
    parser.add_argument("--device", choices=["cuda", "cpu"], default="cuda")
    parser.add_argument("--against", type=Path, help="an earlier run's output, to give speed-ups over")
    options = parser.parse_args()
    library = importlib.import_module(options.library)
    rows = read_rows(options.suite.read_text().splitlines()) if options.suite else map(parse_row, CASES)
    lines = options.against.read_text().splitlines() if options.against else []
    earlier = dict(line.split("\t")[:2] for line in lines)
    ratios = []
    for row in rows:
        call = row.call(library, random_input(row, options.device))
        microseconds_per_call(call, options.device, 2)  # plans, and fills the allocator's cache
        once = microseconds_per_call(call, options.device, 1)
        calls = min(CALLS_PER_ROUND, math.ceil(MICROSECONDS_PER_ROUND / once))
        median = statistics.median(microseconds_per_call(call, options.device, calls) for _ in range(ROUNDS))
        columns = [row.text, f"{median:.1f}"]
        if row.text in earlier:
            ratios.append(float(earlier[row.text]) / median)
            columns.append(f"{ratios[-1]:.2f}")
        print(*columns, sep="\t", flush=True)
    if ratios:
        print(f"geometric mean\t\t{statistics.geometric_mean(ratios):.2f}")


if __name__ == "__main__":
    main()
