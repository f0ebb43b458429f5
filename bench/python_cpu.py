"""Times skfft against scipy.fft on one thread, each call allocating its result.

The argument is a suite, by default the CPU's. The exit status is 1 if a result is wrong.
"""

import sys
from collections.abc import Callable
from pathlib import Path
from statistics import geometric_mean
from timeit import timeit
from typing import Any

import numpy
import scipy.fft
from suite import Row, read_rows

import skfft

TARGET = 2.0
ROUNDS, ROUND_SECONDS = 7, 0.01
TOLERANCE_IN_EPSILONS = 10  # two results, each with a Bluestein transform's error


def calls_for(row: Row) -> list[Callable[[], Any]]:
    """Our call and SciPy's, on a dense array."""
    parts = numpy.random.default_rng(0).standard_normal((2, *row.shape), numpy.float32)
    x = (parts[0] if "float" in row.dtype else parts[0] + 1j * parts[1]).astype(row.dtype)
    return [row.call(library, x) for library in (skfft, scipy.fft)]


def best_times(calls: list[Callable[[], Any]]) -> list[float]:
    """Microseconds, from rounds that alternate."""
    counts = [int(ROUND_SECONDS / timeit(call, number=1)) + 1 for call in calls]
    rounds = [[timeit(c, number=n) / n for c, n in zip(calls, counts, strict=True)] for _ in range(ROUNDS)]
    return [min(times) * 1e6 for times in zip(*rounds, strict=True)]


def main() -> None:
    print(f"{'problem':<32}    skfft us    SciPy us  speed-up")
    ratios, all_right = [], True
    suite = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent / "cpu-suite.txt"
    for row in read_rows(suite.read_text().splitlines()):
        calls = calls_for(row)
        got, expected = (call() for call in calls)
        error = numpy.linalg.norm(got - expected) / numpy.linalg.norm(expected)
        right = bool(error <= TOLERANCE_IN_EPSILONS * numpy.finfo(got.dtype).eps)
        ours, theirs = best_times(calls)
        ratios.append(theirs / ours)
        all_right &= right
        print(
            f"{row.text:<32}{ours:12.2f}{theirs:12.2f}{ratios[-1]:10.2f}{'' if right else '  WRONG'}",
            flush=True,
        )
    print(f"geometric mean {geometric_mean(ratios):.2f}x SciPy {scipy.__version__}, target {TARGET}x")
    sys.exit(not all_right)


if __name__ == "__main__":
    main()
