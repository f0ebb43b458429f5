"""The functions of scipy.fft. Each is an instance of the class that has its signature."""

from math import prod
from operator import index
from typing import Any

from . import _native
from ._arguments import Integers, axes_and_lengths, integers, resolve_norm, resolve_workers
from ._execute import execute, store
from ._libraries import Array, libraries
from ._problem import Buffer, Problem, TooManyAxes

__all__ = [
    "dct", "dctn", "dst", "dstn", "fft", "fft2", "fftn", "hfft", "hfft2", "hfftn", "idct", "idctn", "idst",
    "idstn", "ifft", "ifft2", "ifftn", "ihfft", "ihfft2", "ihfftn", "irfft", "irfft2", "irfftn",
    "next_fast_len", "rfft", "rfft2", "rfftn",
]  # fmt: skip

Ints = tuple[int, ...] | None


class _NoAxes(ValueError):
    """No axis is transformed."""


def _problem(
    source: Buffer,
    kind: str,
    s: int | Ints,
    axes: int | Ints,
    inverse: bool,
    norm: str | None,
    workers: int | None,
    basis_type: int = 0,
    orthogonalize: bool | None = None,
) -> Problem:
    """What a call asks for. The one-dimensional functions give a bare axis and length."""
    several = not isinstance(axes, int)
    if isinstance(axes, int):
        if not -len(source.shape) <= axes < len(source.shape):
            raise IndexError(f"axis {axes} is out of range for an array of {len(source.shape)} dimensions")
        axes = (axes,)
    if isinstance(s, int):
        s = (max(s, 0),)  # only among several lengths does -1 mean the input's
    axes, lengths = axes_and_lengths(source.shape, s, axes)
    if not axes:
        raise _NoAxes("at least 1 axis must be transformed")
    if kind == "c2r" and s is None:
        # From one bin, SciPy's irfftn makes one point, though its irfft refuses.
        lengths = (*lengths[:-1], 1 if several and lengths[-1] == 1 else 2 * (lengths[-1] - 1))
    common: dict[str, Any] = {"source": source, "axes": axes, "lengths": lengths, "inverse": inverse}
    norm, threads = resolve_norm(norm), resolve_workers(workers)
    if kind not in ("dct", "dst"):
        return Problem(kind=kind, norm=norm, threads=threads, **common)

    if index(basis_type) not in (1, 2, 3, 4):
        raise ValueError(f"invalid {kind.upper()} type {basis_type}, should be 1, 2, 3 or 4")
    basis = f"{kind}{index(basis_type)}"
    # The library orthogonalises under the ortho norm alone. The other pairings differ by a factor.
    period = prod(2 * (n + {"dct1": -1, "dst1": 1}.get(basis, 0)) for n in lengths)
    scale = 1.0
    if orthogonalize is not None and bool(orthogonalize) != (norm == "ortho") and period > 0:
        scale = period ** (0.5 if norm == ("forward" if inverse else "backward") else -0.5)
        norm = "ortho" if orthogonalize else None
    kind = "c2c" if source.element.is_complex else "r2r"
    return Problem(kind=kind, norm=norm, scale=scale, bases=(basis,) * len(axes), threads=threads, **common)


def _axis_by_axis(x: Array, kind: str, s: int | Ints, axes: int | Ints, *options: Any) -> Array:
    """Beyond the library's rank, each axis in turn is the middle one of three."""
    library = libraries[type(x)]
    x, _, layout = library.read(x)
    whole = _problem(library.buffer(layout), kind, s, axes, *options)
    steps = list(zip(whole.axes, whole.lengths, strict=True))
    for axis, length in steps if kind == "c2r" else reversed(steps):
        before, after = tuple(x.shape[:axis]), tuple(x.shape[axis + 1 :])
        request = (_problem, kind if whole.real_axis in (None, axis) else "c2c", length, 1, *options)
        x = execute(request, x.reshape(prod(before), x.shape[axis], prod(after)))
        x = x.reshape((*before, x.shape[1], *after))
    return x


class _Function:
    def __init__(self, name: str, kind: str, inverse: bool) -> None:
        self.__name__ = name
        self.__doc__ = f"scipy.fft.{name} for NumPy, PyTorch and CuPy arrays, with an optional `out`."
        self.kind = kind  # c2c, r2c, c2r, dct or dst
        self.inverse = inverse

    def __repr__(self) -> str:
        return f"<skfft.{self.__name__}>"

    def __reduce__(self) -> str:
        return self.__name__

    def _run(self, request: tuple[Any, ...], x: Array, out: Array, plan: None = None) -> Array:
        if plan is not None:
            raise NotImplementedError("these functions take no plan: call the skfft.Plan itself")
        try:
            return execute(request, x, out)
        except TooManyAxes:
            return store(_axis_by_axis(x, *request[1:]), out)
        except _NoAxes as error:
            if self.kind in ("r2c", "c2r"):
                raise ValueError(*error.args) from None
            return store(x, out)


class Fourier1(_Function):
    def __call__(
        self,
        x: Array,
        n: int | None = None,
        axis: int = -1,
        norm: str | None = None,
        overwrite_x: bool = False,
        workers: int | None = None,
        *,
        plan: None = None,
        out: Array = None,
    ) -> Array:
        n = n if n is None else index(n)
        return self._run((_problem, self.kind, n, index(axis), self.inverse, norm, workers), x, out, plan)


class FourierN(_Function):
    def __call__(
        self,
        x: Array,
        s: Integers = None,
        axes: Integers = None,
        norm: str | None = None,
        overwrite_x: bool = False,
        workers: int | None = None,
        *,
        plan: None = None,
        out: Array = None,
    ) -> Array:
        s, axes = integers(s, "shape"), integers(axes, "axes")
        return self._run((_problem, self.kind, s, axes, self.inverse, norm, workers), x, out, plan)


class Fourier2(FourierN):
    def __call__(
        self,
        x: Array,
        s: Integers = None,
        axes: Integers = (-2, -1),
        norm: str | None = None,
        overwrite_x: bool = False,
        workers: int | None = None,
        *,
        plan: None = None,
        out: Array = None,
    ) -> Array:
        return FourierN.__call__(self, x, s, axes, norm, overwrite_x, workers, plan=plan, out=out)


class Trigonometric1(_Function):
    def __call__(
        self,
        x: Array,
        type: int = 2,
        n: int | None = None,
        axis: int = -1,
        norm: str | None = None,
        overwrite_x: bool = False,
        workers: int | None = None,
        orthogonalize: bool | None = None,
        *,
        out: Array = None,
    ) -> Array:
        n = n if n is None else index(n)
        request = (_problem, self.kind, n, index(axis), self.inverse, norm, workers, type, orthogonalize)
        return self._run(request, x, out)


class TrigonometricN(_Function):
    def __call__(
        self,
        x: Array,
        type: int = 2,
        s: Integers = None,
        axes: Integers = None,
        norm: str | None = None,
        overwrite_x: bool = False,
        workers: int | None = None,
        orthogonalize: bool | None = None,
        *,
        out: Array = None,
    ) -> Array:
        s, axes = integers(s, "shape"), integers(axes, "axes")
        request = (_problem, self.kind, s, axes, self.inverse, norm, workers, type, orthogonalize)
        return self._run(request, x, out)


def _fourier(name: str, kind: str, inverse: bool) -> tuple[Fourier1, Fourier2, FourierN]:
    return (
        Fourier1(name, kind, inverse),
        Fourier2(f"{name}2", kind, inverse),
        FourierN(f"{name}n", kind, inverse),
    )


def _trigonometric(name: str, kind: str, inverse: bool) -> tuple[Trigonometric1, TrigonometricN]:
    return Trigonometric1(name, kind, inverse), TrigonometricN(f"{name}n", kind, inverse)


fft, fft2, fftn = _fourier("fft", "c2c", inverse=False)
ifft, ifft2, ifftn = _fourier("ifft", "c2c", inverse=True)
rfft, rfft2, rfftn = _fourier("rfft", "r2c", inverse=False)
irfft, irfft2, irfftn = _fourier("irfft", "c2r", inverse=True)
hfft, hfft2, hfftn = _fourier("hfft", "c2r", inverse=False)
ihfft, ihfft2, ihfftn = _fourier("ihfft", "r2c", inverse=True)
dct, dctn = _trigonometric("dct", "dct", inverse=False)
idct, idctn = _trigonometric("idct", "dct", inverse=True)
dst, dstn = _trigonometric("dst", "dst", inverse=False)
idst, idstn = _trigonometric("idst", "dst", inverse=True)


def next_fast_len(target: int, real: bool = False) -> int:
    """The length of at least `target` that Skipper transforms fastest."""
    target = index(target)
    if target < 0:
        raise ValueError("Target length must be positive")
    length = _native.next_fast_length(target, real) if target < 2**63 else 0
    if target and not length:
        raise ValueError(f"Target length is too large to perform an FFT: {target}")
    return length
