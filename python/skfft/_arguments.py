"""SciPy's rules for the arguments that all transforms share."""

import os
from collections.abc import Iterable
from numbers import Number
from operator import index
from typing import Any, SupportsIndex

Integers = SupportsIndex | Iterable[SupportsIndex] | None


def integers(values: Any, name: str) -> tuple[int, ...] | None:
    """One integer or several, as a tuple."""
    if values is None:
        return None
    try:
        if type(values) is not tuple and isinstance(values, Number):
            values = (values,)
        return tuple(map(index, values))
    except TypeError as error:
        raise ValueError(f"{name} must be a scalar or iterable of integers") from error


def resolve_axes(axes: tuple[int, ...], rank: int) -> tuple[int, ...]:
    if not all(-rank <= axis < rank for axis in axes):
        raise ValueError("axes exceeds dimensionality of input")
    axes = tuple(axis % rank for axis in axes)
    if len(set(axes)) != len(axes):
        raise ValueError("all axes must be unique")
    return axes


def axes_and_lengths(
    shape: tuple[int, ...], s: tuple[int, ...] | None, axes: tuple[int, ...] | None
) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """Fills in what the caller left out. A length of -1 is the input's."""
    if axes is None:
        if s is not None and len(s) > len(shape):
            raise ValueError("shape requires more axes than are present")
        axes = tuple(range(-len(shape if s is None else s), 0))
    axes = resolve_axes(axes, len(shape))
    if s is None:
        s = (-1,) * len(axes)
    if len(s) != len(axes):
        raise ValueError("when given, axes and shape arguments have to be of the same length")
    return axes, tuple(shape[axis] if n == -1 else n for axis, n in zip(axes, s, strict=True))


def choice(value: Any, name: str, choices: tuple[str, ...]) -> str:
    if value not in choices:
        raise ValueError(f"Invalid {name} value {value!r}, should be one of {', '.join(map(repr, choices))}")
    return str(value)


def resolve_norm(norm: str | None) -> str:
    return "backward" if norm is None else choice(norm, "norm", ("backward", "ortho", "forward"))


def resolve_workers(workers: int | None) -> int:
    """One thread by default. A negative count wraps around from the number of processors."""
    if workers is None:
        return 1
    workers, processors = index(workers), os.cpu_count() or 1
    if workers == 0:
        raise ValueError("workers must not be zero")
    if workers < -processors:
        raise ValueError(f"workers value out of range; got {workers}, must not be less than {-processors}")
    return min(workers, processors) if workers > 0 else workers + 1 + processors
