import numpy as np
import pytest
import scipy.fft
import scipy.signal
from arrays import assert_close, noise, pick, rms, widen

import skfft

TYPES = ["float32", "float32", "float64", "complex64", "int16"]


def convolved(x, kernel, mode, axes):
    full = scipy.signal.fftconvolve(x, kernel, "full", axes)
    for axis in axes:
        n, m = x.shape[axis], kernel.shape[axis]
        full = np.moveaxis(full, axis, 0)
        if mode == "circular":
            full[: m - 1] += full[n:]
        start = {"valid": min(n, m) - 1, "same": (m - 1) // 2}.get(mode, 0)
        stop = {"full": None, "valid": max(n, m)}.get(mode, start + n)
        full = np.moveaxis(full[start:stop], 0, axis)
    return full


def test_random_convolutions(kind, rng, draws):
    for _ in draws[::2]:
        rank = int(rng.integers(1, 4))
        mode = pick(rng, ["full", "same", "valid", "causal", "circular"])
        axes = [int(axis) for axis in rng.permutation(rank)[: rng.integers(1, rank + 1)]]
        shape = rng.integers(1, [400, 40, 16][rank - 1], rank)
        taps = [rng.integers(1, n + (1 if mode == "circular" else 9)) for n in shape]
        taps = [taps[axis] if axis in axes else pick(rng, [1, n]) for axis, n in enumerate(shape)]
        shape = [1 if axis not in axes and rng.random() < 0.2 else n for axis, n in enumerate(shape)]
        x, kernel = noise(rng, shape, pick(rng, TYPES)), noise(rng, taps, pick(rng, TYPES))
        expected = convolved(widen(x), widen(kernel), mode, axes)
        dtype = np.result_type(*(np.float64 if a.dtype.kind == "i" else a.dtype for a in (x, kernel)))
        out = kind.put(np.zeros(expected.shape, dtype)) if rng.random() < 0.3 else None
        got = skfft.convolve(kind.scatter(x, rng), kind.scatter(kernel, rng), mode, axes, out=out)
        assert out is None or got is out
        assert kind.get(got).dtype == dtype
        assert_close(
            kind.get(got), expected, size=rms(x) * rms(kernel) * np.prod([taps[a] for a in axes]) ** 0.5
        )


@pytest.mark.parametrize("mode", ["full", "same", "valid"])
@pytest.mark.parametrize("taps", [(4, 5), (30, 41)])
def test_modes_are_scipys_and_axes_default_to_the_kernels(mode, taps):
    rng = np.random.default_rng(0)
    images, kernel = noise(rng, (3, 20, 27), "float64"), noise(rng, taps, "float64")
    expected = np.stack([scipy.signal.fftconvolve(image, kernel, mode) for image in images])
    assert_close(skfft.convolve(images, kernel, mode), expected)


@pytest.mark.parametrize("result", ["power", "magnitude", "value"])
@pytest.mark.parametrize(("dtype", "n"), [("float32", None), ("int16", 512), ("complex64", None)])
def test_spectrogram(kind, dtype, n, result):
    rng = np.random.default_rng(0)
    clips, window = noise(rng, (3, 4001), dtype), np.hanning(400)
    frames = np.lib.stride_tricks.sliding_window_view(widen(clips), 400, -1)[:, ::160] * window
    spectra = (scipy.fft.fft if dtype == "complex64" else scipy.fft.rfft)(frames, n)
    expected = {"power": np.abs(spectra) ** 2, "magnitude": np.abs(spectra), "value": spectra}[result]
    got = skfft.spectrogram(
        kind.scatter(clips, rng), kind.put(window), 160, n, result=result, dtype="float32"
    )
    assert kind.get(got).real.dtype == np.float32
    assert_close(kind.get(got), expected)


def test_a_clip_shorter_than_the_window_has_no_frames():
    assert skfft.spectrogram(np.ones((2, 5)), np.ones(8), 2).shape == (2, 0, 5)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: skfft.convolve(np.ones(4), np.ones(2), "middle"), "mode"),
        (lambda: skfft.convolve(np.ones(4), np.ones(5), "circular"), "kernel of 5"),
        (lambda: skfft.convolve(np.ones(4), np.ones(0)), "at least one point"),
        (lambda: skfft.convolve(np.ones((3, 4)), np.ones((2, 4)), axes=-1), "broadcast"),
        (lambda: skfft.spectrogram(np.ones(16), np.ones(4), 0), "hop"),
        (lambda: skfft.spectrogram(np.ones(16), np.ones(4), 2, n=3), "window"),
        (lambda: skfft.spectrogram(np.ones(16), np.ones((2, 4)), 2), "vector"),
    ],
)
def test_bad_arguments_are_named(call, words):
    with pytest.raises(ValueError, match=words):
        call()
