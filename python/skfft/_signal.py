"""Convolution and spectrograms, as fused problems."""

from dataclasses import replace
from functools import lru_cache
from operator import index
from typing import Any

from numpy import broadcast_shapes

from ._arguments import Integers, choice, integers, resolve_axes, resolve_norm, resolve_workers
from ._execute import CACHED_PLANS, execute, read_beside, store
from ._libraries import Array, Layout, libraries, stored_type
from ._problem import RESULTS, Buffer, Problem
from ._transforms import next_fast_len

MODES = ("full", "same", "valid", "causal", "circular")


def convolve(
    x: Array,
    kernel: Array,
    mode: str = "full",
    axes: Integers = None,
    *,
    workers: int | None = None,
    out: Array = None,
) -> Array:
    """Convolves along `axes`, by default the kernel's, and broadcasts along the others.

    "full", "same" and "valid" are those of scipy.signal.fftconvolve. "causal" keeps the start of the
    full result and "circular" wraps it around; both keep the length of x.
    """
    x, _, signal = libraries[type(x)].read(x)
    kernel, _, taps = read_beside(signal, kernel, "kernel")
    to_spectrum, filtering, kept = _convolution(signal, taps, mode, integers(axes, "axes"), workers)
    operands = (None, None, execute((_given, to_spectrum), kernel))
    if kept is None:
        return execute((_given, filtering), x, out, operands)
    return store(execute((_given, filtering), x, None, operands)[kept], out)


def _given(_source: Buffer, problem: Problem) -> Problem:
    return problem


def _kept(mode: str, n: int, m: int) -> range:
    """The part of the full convolution of n and m points that a mode returns."""
    if mode == "full":
        return range(n + m - 1)
    if mode == "valid":
        return range(min(n, m) - 1, max(n, m))
    if mode == "circular" and m > n:
        raise ValueError(f"a circular convolution of {n} points cannot take a kernel of {m}")
    start = (m - 1) // 2 if mode == "same" else 0
    return range(start, start + n)


@lru_cache(CACHED_PLANS)
def _convolution(
    signal_layout: Layout, kernel_layout: Layout, mode: str, axes: tuple[int, ...] | None, workers: int | None
) -> tuple[Problem, Problem, tuple[slice, ...] | None]:
    """The kernel's transform, the filtering of the signal, and any slice that is left to take."""
    mode = choice(mode, "mode", MODES)
    signal, kernel = (layout[0].buffer(layout) for layout in (signal_layout, kernel_layout))
    rank = max(len(signal.shape), len(kernel.shape))
    axes = resolve_axes(tuple(range(-len(kernel.shape), 0)) if axes is None else axes, rank)
    signal, kernel = (b.broadcast((1,) * (rank - len(b.shape)) + b.shape, "") for b in (signal, kernel))
    if not axes or any(0 in (signal.shape[axis], kernel.shape[axis]) for axis in axes):
        raise ValueError("x and kernel need at least one point along at least one axis to convolve")
    stretched = tuple(1 if axis in axes else m for axis, m in enumerate(kernel.shape))
    signal = signal.broadcast(broadcast_shapes(signal.shape, stretched), "x")

    real = not (signal.element.is_complex or kernel.element.is_complex)
    kept = {axis: _kept(mode, signal.shape[axis], kernel.shape[axis]) for axis in axes}
    lengths = [signal.shape[axis] for axis in axes]
    if mode != "circular":
        # What wraps around may fall on the part that is not kept.
        full = {axis: signal.shape[axis] + kernel.shape[axis] - 1 for axis in axes}
        lengths = [next_fast_len(max(kept[a].stop, full[a] - kept[a].start), real) for a in axes]
    to_spectrum = Problem(
        source=kernel,
        kind="r2c" if real else "c2c",
        axes=axes,
        lengths=tuple(lengths),
        threads=resolve_workers(workers),
        out_type=max(signal.element.result_type, kernel.element.result_type),
    )
    crop = tuple(part.stop for part in kept.values())
    filtering = replace(to_spectrum, source=signal, kind="r2r" if real else "c2c", crop=crop)
    starts = [kept[axis].start if axis in kept else 0 for axis in range(rank)]
    return to_spectrum, filtering, tuple(slice(start, None) for start in starts) if any(starts) else None


def spectrogram(
    x: Array,
    window: Array,
    hop: int,
    n: int | None = None,
    *,
    result: str = "power",
    norm: str | None = None,
    dtype: Any = None,
    workers: int | None = None,
    out: Array = None,
) -> Array:
    """Spectra of the windowed frames along the last axis, with shape (..., frames, bins).

    Frames are as long as the window, start every `hop` samples and are zero padded to `n`. A real
    signal has n // 2 + 1 bins and a complex one n. `result` is "power", "magnitude" or "value".
    """
    window, _, layout = libraries[type(window)].read(window)
    stored = None if dtype is None else stored_type(dtype)
    request = (_frames, layout[3], index(hop), n if n is None else index(n), result, norm, stored, workers)
    return execute(request, x, out, (window,))


def _frames(
    signal: Buffer,
    window_shape: tuple[int, ...],
    hop: int,
    n: int | None,
    result: str,
    norm: str | None,
    out_type: str | None,
    workers: int | None,
) -> Problem:
    if len(window_shape) != 1 or window_shape[0] < 1 or not signal.shape:
        raise ValueError("x must have an axis of samples, and window must be a vector of at least one")
    width, samples, stride = window_shape[0], signal.shape[-1], signal.strides[-1]
    if hop < 1 or (n is not None and n < width):
        raise ValueError(f"hop must be at least 1, and n at least the window's {width} samples")
    shape = (*signal.shape[:-1], max((samples - width) // hop + 1, 0), width)
    return Problem(
        source=Buffer(signal.element, shape, (*signal.strides[:-1], hop * stride, stride)),
        kind="c2c" if signal.element.is_complex else "r2c",
        axes=(len(shape) - 1,),
        lengths=(n or width,),
        norm=resolve_norm(norm),
        result=choice(result, "result", RESULTS),
        out_type=out_type,
        threads=resolve_workers(workers),
    )
