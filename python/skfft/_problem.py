"""A transform of given arrays, and its text form, which is how the C library is asked for a plan."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import prod
from typing import NamedTuple, TypeVar

from ._native import MAX_RANK

T = TypeVar("T")

OPERANDS = ("in_multiplier", "out_multiplier", "filter")
RESULTS = ("value", "magnitude", "power")
_TYPE_SIZES = {"i8": 1, "i16": 2, "f16": 2, "bf16": 2, "f32": 4, "f64": 8}


class TooManyAxes(ValueError):
    """The problem has more dimensions than the C library takes."""


class Element(NamedTuple):
    type: str
    is_complex: bool

    @property
    def size(self) -> int:
        return _TYPE_SIZES[self.type] * (2 if self.is_complex else 1)

    @property
    def result_type(self) -> str:
        """SciPy's rule: integers give double precision, and half gives single."""
        return "f32" if self.type in ("f16", "bf16", "f32") else "f64"


class Buffer(NamedTuple):
    element: Element
    shape: tuple[int, ...]
    strides: tuple[int, ...]  # in elements

    @staticmethod
    def packed(element: Element, shape: tuple[int, ...]) -> "Buffer":
        return Buffer(element, shape, tuple(prod(shape[i + 1 :]) for i in range(len(shape))))

    def broadcast(self, shape: tuple[int, ...], name: str) -> "Buffer":
        missing = len(shape) - len(self.shape)
        if missing < 0 or any(n not in (1, m) for n, m in zip(self.shape, shape[missing:], strict=True)):
            raise ValueError(f"{name} has shape {self.shape}, which does not broadcast to {shape}")
        strides = (0 if n == 1 else stride for n, stride in zip(self.shape, self.strides, strict=True))
        return Buffer(self.element, shape, (0,) * missing + tuple(strides))


@dataclass(frozen=True, kw_only=True)
class Problem:
    """The fields of skfft_problem. Lengths, bases and crop have an entry for each of the axes."""

    source: Buffer
    kind: str
    axes: tuple[int, ...]
    lengths: tuple[int, ...]
    threads: int
    inverse: bool = False
    norm: str | None = None
    scale: float = 1.0
    bases: tuple[str, ...] = ()
    crop: tuple[int, ...] = ()
    centre_in: tuple[int, ...] = ()
    centre_out: tuple[int, ...] = ()
    result: str = "value"
    correlate: bool = False
    out_type: str | None = None

    def __post_init__(self) -> None:
        if self.source.element.is_complex and self.kind in ("r2c", "r2r"):
            raise TypeError("x must be a real sequence")
        if min(self.lengths + self.crop, default=1) < 1:
            raise ValueError(f"invalid number of data points ({min(self.lengths + self.crop)}) specified")
        if any(self.source.shape[axis] > self.input_extent[axis] for axis in self.centre_in):
            raise ValueError("a centred input cannot be longer than the transform: slice it first")

    @property
    def real_axis(self) -> int | None:
        """The axis that a half spectrum halves."""
        bases = self.bases or ("fourier",) * len(self.axes)
        fourier = [axis for axis, basis in zip(self.axes, bases, strict=True) if basis == "fourier"]
        return fourier[-1] if fourier and self.kind != "c2c" else None

    @property
    def signal_shape(self) -> tuple[int, ...]:
        return _replace(self.source.shape, self.axes, self.lengths)

    @property
    def spectrum_shape(self) -> tuple[int, ...]:
        return tuple(n // 2 + 1 if axis == self.real_axis else n for axis, n in enumerate(self.signal_shape))

    @property
    def input_extent(self) -> tuple[int, ...]:
        return self.spectrum_shape if self.kind == "c2r" else self.signal_shape

    @property
    def target(self) -> Buffer:
        """The packed output."""
        shape = self.spectrum_shape if self.kind == "r2c" else self.signal_shape
        is_complex = self.kind in ("c2c", "r2c") and self.result == "value"
        element = Element(self.out_type or self.source.element.result_type, is_complex)
        return Buffer.packed(element, _replace(shape, self.axes, self.crop) if self.crop else shape)

    def operand_element(self, name: str, given: Element) -> Element:
        """How the library wants a multiplier or the filter stored."""
        precision = "f64" if "f64" in (self.source.element.type, self.target.element.type) else "f32"
        if name != "filter":
            return Element(precision, given.is_complex)
        is_complex = self.kind == "c2c" or self.real_axis is not None
        if given.is_complex and not is_complex:
            raise TypeError("the filter of a real transform with no Fourier axis must be real")
        return Element(precision, is_complex)

    def text(self, target: Buffer, operands: dict[str, Buffer], device: str, in_place: bool) -> str:
        """The whole problem in the text form."""
        lists = self._lists(target, operands)
        # To the library, strides that are all zero mean packed. A unit axis with a stride says otherwise.
        if not all(
            any(lists[key]) for key in ("in.strides", "out.strides", "filter_strides") if key in lists
        ):
            lists = {key: (*values, "fourier" if key == "basis" else 1) for key, values in lists.items()}
        shape = lists.pop("shape")
        if len(shape) > MAX_RANK:
            raise TooManyAxes(f"a plan takes at most {MAX_RANK} dimensions: merge some with reshape")
        words = [self.kind, "x".join(map(str, shape)), f"in.type={self.source.element.type}"]
        words += [f"out.type={target.element.type}", *self._words(operands)]
        lists |= {"axes": sorted(self.axes), "in.centred": self.centre_in, "out.centred": self.centre_out}
        words += [f"{key}={','.join(map(str, values))}" for key, values in lists.items() if values]
        words += [f"device={device}", f"threads={self.threads}", "caller_work_area"]
        return " ".join([*words, "inplace"] if in_place else words)

    def _lists(self, target: Buffer, operands: dict[str, Buffer]) -> dict[str, Sequence[int | str]]:
        """The fields that have an entry for every dimension."""
        lists: dict[str, Sequence[int | str]] = {
            "shape": self.signal_shape,
            "in.shape": tuple(map(min, self.source.shape, self.input_extent)),
            "in.strides": self.source.strides,
            "out.shape": target.shape,
            "out.strides": target.strides,
        }
        if self.bases:
            lists["basis"] = _replace(("fourier",) * len(target.shape), self.axes, self.bases)
        shapes = dict(zip(OPERANDS, (self.source.shape, target.shape, self.spectrum_shape), strict=True))
        for name, operand in operands.items():
            lists[f"{name.replace('_', '.')}_strides"] = operand.broadcast(shapes[name], name).strides
        return lists

    def _words(self, operands: dict[str, Buffer]) -> Iterable[str]:
        if self.kind in ("c2c", "c2r") and not self.source.element.is_complex:
            yield "real_input"
        if self.real_axis is not None:
            yield f"real_axis={self.real_axis}"
        if "filter" in operands:
            yield "correlate" if self.correlate else "convolve"
        elif self.correlate:
            raise ValueError("a correlation needs a filter")
        if self.inverse or "filter" not in operands:
            yield "inverse" if self.inverse else "forward"
        for name, operand in operands.items():
            if name != "filter":
                yield f"{name.replace('_', '.')}={'complex' if operand.element.is_complex else 'real'}"
        if self.norm:
            yield f"norm={self.norm}"
        if self.scale != 1:
            yield f"scale={self.scale!r}"
        if self.result != "value":
            yield self.result


def _replace(values: tuple[T, ...], axes: tuple[int, ...], entries: tuple[T, ...]) -> tuple[T, ...]:
    changes = dict(zip(axes, entries, strict=True))
    return tuple(changes.get(axis, value) for axis, value in enumerate(values))
