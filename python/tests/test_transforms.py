"""The scipy.fft function set, against SciPy."""

import inspect
import pickle

import numpy as np
import pytest
import scipy.fft
from arrays import assert_close, draw_shape, noise, pick, widen

import skfft

NAMES = [name for name in skfft.__all__ if any(part in name for part in ("fft", "dct", "dst"))]
REAL_TYPES = [
    "float32",
    "float64",
    "float32",
    "float64",
    "float16",
    "int8",
    "int16",
    "int32",
    "uint8",
    "bool",
]


def takes_complex(name):
    return not name.startswith(("rfft", "ihfft"))


def draw_call(rng):
    name = pick(rng, NAMES)
    rank = int(rng.integers(2 if name.endswith("2") else 1, 5))
    shape = draw_shape(rng, rank, least=2 if name in ("irfft", "hfft") or "dct" in name else 1)
    dtype = pick(
        rng, ["complex64", "complex128"] if takes_complex(name) and rng.random() < 0.5 else REAL_TYPES
    )
    count = 2 if name.endswith("2") else int(rng.integers(1, rank + 1)) if name.endswith("n") else 1
    axes = [int(axis) - pick(rng, [0, rank]) for axis in rng.permutation(rank)[:count]]
    lengths = [max(2, shape[axis] + int(rng.integers(-4, 9))) for axis in axes]
    arguments = {"axes": axes, "s": lengths} if name[-1] in "2n" else {"axis": axes[0], "n": lengths[0]}
    if rng.random() < 0.5:
        arguments.popitem()
    arguments["norm"] = pick(rng, [None, "backward", "ortho", "forward"])
    arguments["workers"] = pick(rng, [None, None, 2, -1])
    if "fft" not in name:
        arguments["type"] = int(rng.integers(1, 5))
        if "complex" not in dtype:  # SciPy ignores the flag for complex input
            arguments["orthogonalize"] = pick(rng, [None, False, True])
    return name, noise(rng, shape, dtype), arguments


def test_random_calls_match_scipy(kind, rng, draws):
    for _ in draws:
        name, x, arguments = draw_call(rng)
        source = kind.scatter(x, rng)
        reference = getattr(scipy.fft, name)
        expected = reference(widen(x), **arguments)
        dtype = reference(x, **arguments).dtype
        out = kind.scatter(np.zeros(expected.shape, dtype), rng) if rng.random() < 0.3 else None
        got = getattr(skfft, name)(source, **arguments, out=out)
        assert out is None or got is out
        assert kind.get(got).dtype == dtype
        assert_close(kind.get(got), expected, size=1.0 if expected.size < 8 else 0.0)
        np.testing.assert_array_equal(kind.get(source), x)


@pytest.mark.parametrize("name", NAMES)
def test_signature_is_scipys_plus_out(name):
    ours = inspect.signature(getattr(skfft, name)).parameters
    theirs = inspect.signature(getattr(scipy.fft, name)).parameters
    assert [(p.name, p.default) for p in ours.values()] == [
        *((p.name, p.default) for p in theirs.values()),
        ("out", None),
    ]
    assert pickle.loads(pickle.dumps(getattr(skfft, name))) is getattr(skfft, name)


MATRIX = np.ones((4, 6))


@pytest.mark.parametrize(
    ("name", "x", "arguments"),
    [
        ("fft", MATRIX, {"n": 0}),
        ("fft", MATRIX, {"n": -1}),
        ("fft", MATRIX, {"n": 6.0}),
        ("fft", MATRIX, {"axis": 2}),
        ("fft", MATRIX, {"axis": 1.0}),
        ("fft", MATRIX, {"norm": "ortho power"}),
        ("fft", MATRIX, {"workers": 0}),
        ("fft", MATRIX, {"workers": -10000}),
        ("fft", MATRIX, {"plan": object()}),
        ("fft", np.ones((3, 0)), {}),
        ("fft", np.float64(1), {}),
        ("fft", ["a", "b"], {}),
        ("rfft", MATRIX * 1j, {}),
        ("ihfftn", MATRIX * 1j, {}),
        ("irfft", np.ones(1), {}),
        ("fft2", np.ones(4), {}),
        ("fftn", MATRIX, {"axes": (0, -2)}),
        ("fftn", MATRIX, {"axes": (0, 2)}),
        ("fftn", MATRIX, {"axes": (0.5,)}),
        ("fftn", MATRIX, {"s": (4, 6, 2)}),
        ("fftn", MATRIX, {"s": (4, -2)}),
        ("fftn", MATRIX, {"s": (4,), "axes": (0, 1)}),
        ("rfftn", MATRIX, {"axes": ()}),
        ("irfftn", MATRIX, {"axes": ()}),
        ("dct", MATRIX, {"type": 5}),
        ("dstn", MATRIX, {"type": 0}),
        ("idct", MATRIX, {"n": 0}),
    ],
)
def test_errors_are_scipys(name, x, arguments):
    getattr(skfft, name)(MATRIX)  # a cached plan must not hide the error
    with pytest.raises(Exception) as theirs:
        getattr(scipy.fft, name)(x, **arguments)
    with pytest.raises(Exception) as ours:
        getattr(skfft, name)(x, **arguments)
    assert ours.type is theirs.type


def test_library_errors_keep_their_sentence():
    with pytest.raises(ValueError, match="DCT-I needs a length of at least 2"):
        skfft.dct(np.ones(1), type=1)
    with pytest.raises(ValueError, match="at most 2"):
        skfft.fft(np.ones(4), n=2**40)
    with pytest.raises(TypeError, match="long double"):
        skfft.fft(np.ones(4, np.longdouble))


def misaligned(x):
    copy = np.zeros(x.nbytes + 1, np.uint8)[1:].view(x.dtype).reshape(x.shape)
    copy[...] = x
    return copy


def field_of_records(x):
    records = np.zeros(x.shape, [("value", x.dtype), ("flag", np.float32)])
    records["value"] = x
    return records["value"]


@pytest.mark.parametrize("dtype", ["float32", "complex64", "complex128", "int16"])
@pytest.mark.parametrize(
    "disguise",
    [
        lambda x: x.astype(x.dtype.newbyteorder()),
        lambda x: np.broadcast_to(x[0], x.shape),
        lambda x: np.broadcast_to(x[:, :1], x.shape),
        lambda x: np.broadcast_to(x[0, 0], x.shape),
        lambda x: np.lib.stride_tricks.sliding_window_view(x.ravel(), 8)[::3],
        lambda x: np.frombuffer(x.tobytes(), x.dtype).reshape(x.shape),
        lambda x: x.tolist(),
        np.ma.array,
        misaligned,
        field_of_records,
    ],
)
def test_unusual_numpy_arrays(disguise, dtype):
    x = disguise(noise(np.random.default_rng(0), (6, 10), dtype))
    got = skfft.fft2(x)
    assert got.dtype == scipy.fft.fft2(np.array(x)).dtype
    assert_close(got, scipy.fft.fft2(widen(np.asarray(x))))


@pytest.mark.parametrize("name", ["fftn", "rfftn", "irfftn", "hfftn", "dctn", "idstn"])
@pytest.mark.parametrize("axes", [None, (9, 2), (4,)])
def test_more_dimensions_than_the_library_takes(kind, name, axes):
    x = noise(np.random.default_rng(0), (2, 1, 3, 2, 5, 2, 1, 2, 2, 3), "float64")
    got = getattr(skfft, name)(kind.put(x), axes=axes, norm="ortho")
    assert_close(kind.get(got), getattr(scipy.fft, name)(x, axes=axes, norm="ortho"))


def test_empty_arrays(kind):
    assert kind.get(skfft.rfft(kind.put(np.ones((0, 8))))).shape == (0, 5)
    np.testing.assert_array_equal(kind.get(skfft.fft(kind.put(np.ones((2, 0))), n=3)), np.zeros((2, 3)))
    np.testing.assert_array_equal(kind.get(skfft.fftn(kind.put(MATRIX), axes=())), MATRIX)


def test_out_may_overlap_the_input(kind):
    x = noise(np.random.default_rng(0), (9, 64), "complex64")
    both = kind.put(x)
    skfft.fft2(both, out=both)
    assert_close(kind.get(both), scipy.fft.fft2(widen(x)))
    both = kind.put(x)
    skfft.fft(both[:-1], out=both[1:])
    assert_close(kind.get(both)[1:], scipy.fft.fft(widen(x[:-1])))
    both = kind.put(x)
    skfft.rfft(both.real, out=both[:, :33])
    assert_close(kind.get(both)[:, :33], scipy.fft.rfft(widen(x.real)))


def test_misaligned_out_is_filled():
    out = misaligned(np.zeros((4, 6), complex))
    assert skfft.fft(MATRIX, out=out) is out
    assert_close(out, scipy.fft.fft(MATRIX))


@pytest.mark.parametrize(
    ("out", "error"),
    [
        (np.zeros((4, 5), complex), ValueError),
        (np.zeros((1, 4, 6), complex), ValueError),
        (np.zeros((4, 6)), TypeError),
        (np.zeros((4, 6), np.complex64), TypeError),
        (np.zeros((4, 6), np.dtype(complex).newbyteorder()), TypeError),
        (np.zeros((4, 6), complex).tolist(), TypeError),
        (np.frombuffer(bytes(384), complex).reshape(4, 6), ValueError),
        (np.lib.stride_tricks.as_strided(np.zeros(24, complex), (4, 6), (0, 0)), ValueError),
    ],
)
def test_unfit_out_is_refused_untouched(out, error):
    with pytest.raises(error, match="out"):
        skfft.fft(MATRIX, out=out)
    assert not np.any(out)


def test_next_fast_len():
    assert [skfft.next_fast_len(n) for n in (0, 1, 1024)] == [0, 1, 1024]
    for n in (17, 1009, 100003):
        assert n < skfft.next_fast_len(n) < 2 * n
        assert n < skfft.next_fast_len(np.int32(n), real=True) < 2 * n
    for n in (-1, 2**62, 2**70):
        with pytest.raises(ValueError, match="Target length"):
            skfft.next_fast_len(n)
