"""A reusable transform with fused steps."""

from functools import cached_property, lru_cache
from math import isfinite
from typing import Any

from ._arguments import (
    Integers,
    axes_and_lengths,
    choice,
    integers,
    resolve_axes,
    resolve_norm,
    resolve_workers,
)
from ._execute import Planner, describe, execute, make_task
from ._libraries import Array, stored_type
from ._problem import RESULTS, Buffer, Problem

BASES = ("fourier", *(f"{family}{i}" for family in ("dct", "dst") for i in (1, 2, 3, 4)))
LAYOUTS_PER_PLAN = 16  # a few batch sizes on each of a few devices


class Plan:
    """A transform with the steps around it, all in one trip through memory.

    Calling it computes, in this order: in_multiplier, centre_in, zero padding to `s`, the transform
    and its norm, scale, centre_out, crop, out_multiplier and result. It compiles on the first call
    with each shape, layout, dtype and device, and may be called from many threads.

    kind        "c2c", "r2c", "c2r" or "r2r"
    s, axes     as in scipy.fft.fftn. Real transforms halve the last Fourier axis in `axes`
    inverse     by default only for "c2r"
    norm        "backward" (default), "ortho" or "forward"
    scale       a further factor
    basis       "fourier", "dct1" to "dct4" or "dst1" to "dst4": one for all axes, or one for each
    centre_in   axes to ifftshift, or True for all transformed ones
    centre_out  axes to fftshift, likewise
    crop        the number of outputs to keep on each of the axes
    result      "value", "magnitude" or "power"
    correlate   use the conjugate of the filter
    pairs       the input is real, and its last axis holds a real and an imaginary part
    dtype       the output's precision, such as "float32" or torch.float16
    workers     CPU threads, as in scipy.fft
    """

    def __init__(
        self,
        kind: str = "c2c",
        s: Integers = None,
        axes: Integers = None,
        *,
        inverse: bool | None = None,
        norm: str | None = None,
        scale: float = 1.0,
        basis: str | tuple[str, ...] = "fourier",
        centre_in: Integers = False,
        centre_out: Integers = False,
        crop: Integers = None,
        result: str = "value",
        correlate: bool = False,
        pairs: bool = False,
        dtype: Any = None,
        workers: int | None = None,
    ) -> None:
        if scale == 0 or not isfinite(scale):
            raise ValueError(f"scale must be finite and not zero, not {scale}")
        self._s, self._axes, self._crop = integers(s, "s"), integers(axes, "axes"), integers(crop, "crop")
        self._bases = tuple(
            choice(b, "basis", BASES) for b in ((basis,) if isinstance(basis, str) else basis)
        )
        self._centred = {
            name: given if isinstance(given, bool) else integers(given, name)
            for name, given in (("centre_in", centre_in), ("centre_out", centre_out))
        }
        self._pairs = pairs
        self._fields: dict[str, Any] = {
            "kind": choice(kind, "kind", ("c2c", "r2c", "c2r", "r2r")),
            "inverse": kind == "c2r" if inverse is None else bool(inverse),
            "norm": resolve_norm(norm),
            "scale": float(scale),
            "result": choice(result, "result", RESULTS),
            "correlate": bool(correlate),
            "out_type": None if dtype is None else stored_type(dtype),
            "threads": resolve_workers(workers),
        }

    @cached_property
    def _planner(self) -> Planner:
        return lru_cache(LAYOUTS_PER_PLAN)(make_task)

    def __getstate__(self) -> dict[str, Any]:
        """A copy, such as a data loader's worker gets, compiles for itself."""
        return {name: value for name, value in vars(self).items() if name != "_planner"}

    def __call__(
        self,
        x: Array,
        *,
        in_multiplier: Array = None,
        out_multiplier: Array = None,
        filter: Array = None,
        out: Array = None,
    ) -> Array:
        """Transforms x. Multipliers broadcast against the input and the output.

        With a filter, a "c2c" or "r2r" plan transforms, multiplies by it and transforms back. The
        filter is a spectrum, as fftn or rfftn returns it, and broadcasts against the signal's.
        """
        plain = in_multiplier is None and out_multiplier is None and filter is None
        operands = () if plain else (in_multiplier, out_multiplier, filter)
        return execute((self._problem,), x, out, operands, self._planner)

    def describe(
        self, x: Array, *, in_multiplier: Array = None, out_multiplier: Array = None, filter: Array = None
    ) -> str:
        """The schedule of that call, in words."""
        return describe((self._problem,), x, (in_multiplier, out_multiplier, filter), self._planner)

    def _problem(self, source: Buffer) -> Problem:
        if self._pairs:
            source = _as_complex(source)
        axes, lengths = axes_and_lengths(source.shape, self._s, self._axes)
        if not axes:
            raise ValueError("at least 1 axis must be transformed")
        bases = self._bases * len(axes) if len(self._bases) == 1 else self._bases
        if len(bases) != len(axes) or len(self._crop or axes) != len(axes):
            raise ValueError(f"basis and crop need an entry for each of the {len(axes)} transformed axes")
        if self._fields["kind"] == "c2r" and self._s is None and "fourier" in bases:
            last = max(i for i, basis in enumerate(bases) if basis == "fourier")
            lengths = (*lengths[:last], 2 * (lengths[last] - 1), *lengths[last + 1 :])
        fields: dict[str, Any] = self._fields | {
            name: axes if given is True else resolve_axes(given or (), len(source.shape))
            for name, given in self._centred.items()
        }
        return Problem(
            source=source, axes=axes, lengths=lengths, bases=bases, crop=self._crop or (), **fields
        )


def _as_complex(source: Buffer) -> Buffer:
    element, shape, strides = source
    odd = any(stride % 2 and n > 1 for n, stride in zip(shape[:-1], strides, strict=False))
    if element.is_complex or shape[-1:] != (2,) or strides[-1] != 1 or odd:
        raise ValueError("pairs needs a real array with a packed last axis of 2, and even strides elsewhere")
    return Buffer(
        element._replace(is_complex=True), shape[:-1], tuple(stride // 2 for stride in strides[:-1])
    )
