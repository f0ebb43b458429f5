"""Times skfft against scipy.fft on the CPU suite: one thread, each call allocating its result.

The exit status is 1 if a result is wrong.
"""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import geometric_mean
from timeit import timeit
from typing import Any

import numpy
import scipy.fft

import skfft

TARGET = 2.0
ROUNDS, ROUND_SECONDS = 7, 0.01
DTYPES = {"c2c": "complex64", "z2z": "complex128", "r2c": "float32", "d2z": "float64"}
TOLERANCE_IN_EPSILONS = 10  # two results, each with a Bluestein transform's error


def calls_for(kind: str, lengths: str, batch: str, *words: str) -> list[Callable[[], Any]]:
    """Our call and SciPy's for one line of the suite."""
    shape, columns = tuple(map(int, lengths.split("x"))), "columns" in words
    whole = (*shape, int(batch)) if columns else (int(batch), *shape)
    parts = numpy.random.default_rng(0).standard_normal((2, *whole), numpy.float32)
    real = "float" in DTYPES[kind]
    x = (parts[0] if real else parts[0] + 1j * parts[1]).astype(DTYPES[kind])
    axes = tuple(range(not columns, len(shape) + (not columns)))
    name, arguments = ("fft", {"axis": axes[0]}) if len(axes) == 1 else ("fftn", {"axes": axes})
    return [partial(getattr(module, "r" * real + name), x, **arguments) for module in (skfft, scipy.fft)]


def best_times(calls: list[Callable[[], Any]]) -> list[float]:
    """Microseconds, from rounds that alternate."""
    counts = [int(ROUND_SECONDS / timeit(call, number=1)) + 1 for call in calls]
    rounds = [[timeit(c, number=n) / n for c, n in zip(calls, counts, strict=True)] for _ in range(ROUNDS)]
    return [min(times) * 1e6 for times in zip(*rounds, strict=True)]


def main() -> None:
    print(f"{'problem':<32}    skfft us    SciPy us  speed-up")
    ratios, all_right = [], True
    for line in (Path(__file__).parent / "cpu-suite.txt").read_text().splitlines():
        if not (words := line.partition("#")[0].split()):
            continue
        calls = calls_for(*words[1:])
        got, expected = (call() for call in calls)
        error = numpy.linalg.norm(got - expected) / numpy.linalg.norm(expected)
        right = bool(error <= TOLERANCE_IN_EPSILONS * numpy.finfo(got.dtype).eps)
        ours, theirs = best_times(calls)
        ratios.append(theirs / ours)
        all_right &= right
        print(
            f"{line:<32}{ours:12.2f}{theirs:12.2f}{ratios[-1]:10.2f}{'' if right else '  WRONG'}", flush=True
        )
    print(f"geometric mean {geometric_mean(ratios):.2f}x SciPy {scipy.__version__}, target {TARGET}x")
    sys.exit(not all_right)


if __name__ == "__main__":
    main()
