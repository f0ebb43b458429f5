"""Fused steps in random combinations, against the same steps taken one at a time."""

import pickle

import numpy as np
import pytest
import scipy.fft
from arrays import assert_close, draw_shape, noise, pick, rms, widen

import skfft
from skfft._plan import BASES


def along(y, axis, basis, inverse, norm, real_length=None):
    if basis != "fourier":
        return getattr(scipy.fft, "i" * inverse + basis[:3])(y, int(basis[3]), axis=axis, norm=norm)
    if real_length is None:
        return (scipy.fft.ifft if inverse else scipy.fft.fft)(y, axis=axis, norm=norm)
    if np.iscomplexobj(y):
        return (scipy.fft.irfft if inverse else scipy.fft.hfft)(y, real_length, axis, norm)
    return (scipy.fft.ihfft if inverse else scipy.fft.rfft)(y, axis=axis, norm=norm)


class Pipeline:
    """A random plan, and a model of it."""

    def __init__(self, rng):
        self.rng = rng
        self.kind = pick(rng, ["c2c", "r2c", "c2r", "r2r"])
        self.filtered = self.kind in ("c2c", "r2r") and self.chance(0.5)
        rank = int(rng.integers(1, 5))
        self.shape = draw_shape(rng, rank, least=2)
        self.axes = [int(axis) for axis in rng.permutation(rank)[: rng.integers(1, min(rank, 3) + 1)]]
        trigonometric = 1 if self.kind == "r2r" and not self.filtered else 0.2
        self.bases = [pick(rng, BASES[1:]) if self.chance(trigonometric) else "fourier" for _ in self.axes]
        if self.kind in ("r2c", "c2r"):
            self.bases[rng.integers(len(self.axes))] = "fourier"
        fourier = [axis for axis, basis in zip(self.axes, self.bases, strict=True) if basis == "fourier"]
        self.real_axis = fourier[-1] if fourier and self.kind != "c2c" else None
        self.spectrum = tuple(n // 2 + 1 if i == self.real_axis else n for i, n in enumerate(self.shape))
        self.in_extent, self.in_shape, centre_in = self.draw_side(self.kind == "c2r")
        _, self.out_shape, centre_out = self.draw_side(self.kind == "r2c")
        self.complex_in, self.complex_out = self.kind in ("c2c", "c2r"), self.kind in ("c2c", "r2c")
        self.options = {
            "inverse": not self.filtered and self.chance(0.5),
            "norm": pick(rng, [None, "ortho", "forward"]) if not self.filtered else None,
            "scale": pick(rng, [1.0, 1.0, -0.3]),
            "basis": tuple(self.bases),
            "centre_in": centre_in,
            "centre_out": centre_out,
            "crop": [self.out_shape[axis] for axis in self.axes],
            "result": pick(rng, ["value", "value", "magnitude", "power"]) if self.complex_out else "value",
            "correlate": self.filtered and self.chance(0.3),
            "dtype": pick(rng, [None, None, "f4", np.float64]),
        }

    def chance(self, probability=0.3):
        return bool(self.rng.random() < probability)

    def draw_side(self, halved):
        extent = self.spectrum if halved else self.shape
        held = [int(self.rng.integers(1, n + 1)) if self.chance() else n for n in extent]
        shape = tuple(held[i] if i in self.axes else n for i, n in enumerate(extent))
        return extent, shape, [i for i in self.axes if self.chance() and not (halved and i == self.real_axis)]

    def draw_operand(self, shape, is_complex):
        shape = [1 if self.chance() else n for n in shape][int(self.chance()) :]
        return noise(self.rng, shape, pick(self.rng, ["complex64"] if is_complex else ["float32", "float64"]))

    def draw_arrays(self):
        types = ["float32", "float64", "float16", "int8", "int16"] + [
            "complex64",
            "complex128",
        ] * 8 * self.complex_in
        x = noise(self.rng, self.in_shape, pick(self.rng, types))
        operands = {}
        if self.chance():
            operands["in_multiplier"] = self.draw_operand(self.in_shape, self.complex_in and self.chance(0.5))
        if self.chance():
            operands["out_multiplier"] = self.draw_operand(
                self.out_shape, self.complex_out and self.chance(0.5)
            )
        if self.filtered:
            is_complex = self.kind == "c2c" or self.real_axis is not None
            operands["filter"] = self.draw_operand(self.spectrum, is_complex and self.chance(0.8))
        return x, operands

    def transform(self, y, inverse, to_real):
        steps = sorted(
            zip(self.axes, self.bases, strict=True), key=lambda s: (s[0] == self.real_axis) == to_real
        )
        for axis, basis in steps:
            real_length = self.shape[axis] if axis == self.real_axis else None
            y = along(y, axis, basis, inverse, self.options["norm"], real_length)
        return y

    def model(self, x, in_multiplier=1, out_multiplier=1, filter=None):
        """The result, and a typical magnitude before cropping."""
        options = self.options
        y = widen(x) * in_multiplier * (1 + 0j if self.complex_in else 1)
        y = np.pad(y, [(0, n - m) for n, m in zip(self.in_extent, self.in_shape, strict=True)])
        for axis in options["centre_in"]:
            y = np.roll(y, -(self.in_shape[axis] // 2), axis)
        y = self.transform(y, options["inverse"], to_real=self.kind == "c2r")
        if filter is not None:
            y = self.transform(y * (filter.conj() if options["correlate"] else filter), True, to_real=True)
        size = rms(y) * abs(options["scale"]) * rms(np.asarray(out_multiplier))
        for axis in options["centre_out"]:
            y = np.roll(y, self.out_shape[axis] // 2, axis)
        y = y[tuple(slice(n) for n in self.out_shape)] * options["scale"] * out_multiplier
        power = {"value": 0, "magnitude": 1, "power": 2}[options["result"]]
        return (np.abs(y) ** power, power * size**power) if power else (y, size)


def test_random_pipelines(kind, rng, draws):
    for _ in draws:
        pipeline = Pipeline(rng)
        x, operands = pipeline.draw_arrays()
        lengths = [pipeline.shape[axis] for axis in pipeline.axes]
        plan = skfft.Plan(pipeline.kind, lengths, pipeline.axes, **pipeline.options)
        got = plan(kind.scatter(x, rng), **{name: kind.scatter(a, rng) for name, a in operands.items()})
        expected, size = pipeline.model(x, **operands)
        assert_close(kind.get(got), expected, size=size * (2 if operands else 1))


def test_integer_pairs_to_half_magnitudes(kind):
    samples = noise(np.random.default_rng(0), (5, 256, 2), "int16")
    plan = skfft.Plan(axes=-1, pairs=True, norm="ortho", result="magnitude", centre_out=True, dtype="float16")
    got = kind.get(plan(kind.put(samples)))
    assert got.dtype == np.float16
    assert_close(got, np.fft.fftshift(np.abs(scipy.fft.fft(samples @ [1, 1j], norm="ortho")), -1))


def test_a_plan_compiles_once_for_each_layout(planned):
    plan = skfft.Plan("c2r", axes=-1)
    x = np.ones((3, 9), complex)
    for _ in range(3):
        assert plan(x).shape == (3, 16)
        skfft.cache_clear()
    assert len(planned) == 1
    assert "z2d 16 3" in plan.describe(x)
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(plan))(x), plan(x))


@pytest.mark.parametrize(
    ("options", "operands", "error", "words"),
    [
        ({"kind": "c2c inplace"}, {}, ValueError, "kind"),
        ({"basis": "dct5"}, {}, ValueError, "basis"),
        ({"basis": ("dct2",) * 3}, {}, ValueError, "each of the 2"),
        ({"scale": 0}, {}, ValueError, "scale"),
        ({"crop": (4, 0)}, {}, ValueError, "number of data points"),
        ({"crop": (4, 7)}, {}, ValueError, "out.shape"),
        ({"s": (4, 4), "centre_in": True}, {}, ValueError, "slice it"),
        ({"kind": "c2r", "result": "power"}, {}, ValueError, "power"),
        ({"kind": "r2c"}, {"filter": np.ones(4)}, ValueError, "filter"),
        ({"inverse": True}, {"filter": np.ones(6)}, ValueError, "filter"),
        ({"correlate": True}, {}, ValueError, "needs a filter"),
        ({"pairs": True}, {}, ValueError, "pairs"),
        ({"dtype": "int16"}, {}, TypeError, "dtype"),
        ({"dtype": np.float16}, {}, TypeError, "no complex dtype"),
        ({}, {"in_multiplier": np.ones(4)}, ValueError, "broadcast"),
        ({}, {"filter": np.ones((1, 4, 6))}, ValueError, "broadcast"),
        ({"kind": "r2r", "basis": "dct2"}, {"filter": np.ones(6) * 1j}, TypeError, "must be real"),
    ],
)
def test_meaningless_plans_are_refused_by_name(options, operands, error, words):
    with pytest.raises(error, match=words):
        skfft.Plan(**options)(np.ones((4, 6)), **operands)
