"""Reads the plain Fourier transforms of a suite file, or of `skfft draw`, as calls of an array library."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from types import ModuleType
from typing import Any

INPUT_TYPES = {
    "c2c": "complex64",
    "z2z": "complex128",
    "r2c": "float32",
    "d2z": "float64",
    "c2r": "complex64",
    "z2d": "complex128",
}


@dataclass(frozen=True)
class Row:
    text: str
    dtype: str
    shape: tuple[int, ...]  # of the input
    strides: tuple[int, ...] | None
    function: str  # the one-dimensional form
    axes: tuple[int, ...]
    lengths: tuple[int, ...]

    def call(self, library: ModuleType, x: Any) -> Callable[[], Any]:
        """SciPy, PyTorch and Skipper all take the lengths and then the axes. Each allocates its result."""
        if len(self.axes) == 1:
            return partial(getattr(library, self.function), x, self.lengths[0], self.axes[0])
        return partial(getattr(library, self.function + "n"), x, self.lengths, self.axes)


def numbers(text: str, separator: str = ",") -> tuple[int, ...]:
    return tuple(map(int, text.split(separator)))


def parse_row(text: str) -> Row:
    kind, size, *words = text.split()
    options = {name: value for name, _, value in (word.partition("=") for word in words)}
    shape = numbers(size, "x")
    if "axes" in options:
        axes = numbers(options["axes"])
    else:
        batch = int(words[0]) if words and words[0].isdigit() else 1
        first = 0 if "columns" in options else 1
        axes = tuple(range(first, first + len(shape)))
        shape = (batch, *shape) if first else (*shape, batch)
    lengths = tuple(shape[axis] for axis in axes)
    if kind in ("c2r", "z2d"):
        function = "irfft"
        shape = tuple(n // 2 + 1 if axis == axes[-1] else n for axis, n in enumerate(shape))
    else:
        function = "rfft" if kind in ("r2c", "d2z") else "ifft" if "inverse" in options else "fft"
    strides = numbers(options["in.strides"]) if "in.strides" in options else None
    return Row(text, INPUT_TYPES[kind], shape, strides, function, axes, lengths)


def read_rows(lines: Iterable[str]) -> list[Row]:
    """Each line is a class and a problem."""
    fields = (line.partition("#")[0].split(maxsplit=1) for line in lines)
    return [parse_row(field[1].strip()) for field in fields if field]
