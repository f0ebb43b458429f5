"""Test data for every array library, in awkward layouts."""

import numpy as np
import pytest

# Twice the promised error of a Bluestein transform leaves room for short vectors and for the reference.
TOLERANCE = {2: 2e-3, 4: 1.6e-6, 8: 4e-15}
LENGTHS = [1, 2, 3, 4, 5, 6, 7, 8, 9, 12, 15, 16, 17, 30, 31, 32, 49, 64, 67, 100, 128, 211, 360, 1024]


class ArrayKind:
    def __init__(self, name):
        library, _, self.device = name.partition("-")
        self.module = pytest.importorskip(library)
        self.is_torch = library == "torch"
        self.on_gpu = self.device == "cuda"
        if self.on_gpu and not self.module.cuda.is_available():
            pytest.skip("no GPU")

    def put(self, array):
        if self.is_torch:
            return self.module.tensor(np.array(array), device=self.device)
        return self.module.array(array)

    def get(self, array):
        assert type(array) is type(self.put([0.0]))
        if self.is_torch:
            assert array.device.type == self.device
            return array.cpu().numpy()
        return array.get() if self.on_gpu else array

    def scatter(self, array, rng):
        """The same values, often transposed, with gaps, or reversed in memory."""
        if rng.random() < 0.4 or array.ndim == 0:
            return self.put(array)
        order = rng.permutation(array.ndim)
        steps = rng.choice([1, 1, 2] if self.is_torch else [1, 1, 2, -1], array.ndim)
        view = tuple(slice(1, None, int(step)) if step > 0 else slice(None, 0, -1) for step in steps)
        moved = array.transpose(order)
        whole = np.full(
            [n * abs(step) + 1 for n, step in zip(moved.shape, steps, strict=True)], 99, array.dtype
        )
        whole[view] = moved
        back = [int(axis) for axis in np.argsort(order)]
        scattered = self.put(whole)[view]
        return scattered.permute(back) if self.is_torch else scattered.transpose(back)


def noise(rng, shape, dtype):
    dtype = np.dtype(dtype)
    if dtype.kind in "iub":
        return rng.integers(0 if dtype.kind in "ub" else -100, 100, shape).astype(dtype)
    values = rng.standard_normal(shape)
    return np.asarray(values + 1j * rng.standard_normal(shape) if dtype.kind == "c" else values, dtype)


def widen(array):
    return array.astype(np.complex128 if array.dtype.kind == "c" else np.float64)


def pick(rng, options):
    return options[rng.integers(len(options))]


def draw_shape(rng, rank, least=1):
    while True:
        shape = tuple(max(pick(rng, LENGTHS), least) for _ in range(rank))
        if np.prod(shape) <= 20000:
            return shape


def assert_close(got, expected, precision=None, size=0.0):
    """Compares in the L2 norm. `size` is a typical magnitude, for results that are too few to show one."""
    assert got.shape == expected.shape
    error = np.linalg.norm((widen(got) - expected).ravel())
    bound = max(np.linalg.norm(expected.ravel()), size * np.sqrt(expected.size))
    assert error <= TOLERANCE[np.finfo(precision or got.dtype).dtype.itemsize] * bound


def rms(array):
    return np.sqrt(np.mean(np.abs(widen(array)) ** 2))
