"""Inputs and expected results that the frameworks' tests share."""

import numpy as np

NUMPY_FUNCTIONS = ["hfft", "ihfft"] + [
    name + rank for name in ("fft", "ifft", "rfft", "irfft") for rank in ("", "2", "n")
]
PRECISIONS = [np.float32, np.float64]
NORMS = ["backward", "ortho", "forward"]
SHAPE = (6, 17, 20)

# Views of a three-dimensional array, written so that they work in every framework.
LAYOUTS = {
    "contiguous": lambda x: x,
    "transposed": lambda x: x.swapaxes(0, 2),
    "every other": lambda x: x[:, :, ::2],
    "offset": lambda x: x[1:, 1:, 1:],
    "unit axis": lambda x: x[:, :1, :],
}

# Between them, these take several passes, a work area and a convolution.
LARGE_SHAPES = [(1 << 20,), (65537,), (1024, 1024), (270, 480), (64, 64, 64)]


def signal(shape, precision, is_complex, seed=0):
    real, imaginary = np.random.default_rng(seed).standard_normal((2, *shape)).astype(precision)
    return real + 1j * imaginary if is_complex else real


def input_for(function, precision, shape=SHAPE):
    return signal(shape, precision, is_complex=not function.startswith(("rfft", "ihfft")))


def axis_choices(function):
    """The positional arguments (lengths, axes) to try: inner and outer axes, padded and cropped."""
    if function.endswith("fft"):
        return [(None, -1), (None, 0), (24, 1)]
    if function.endswith("2"):
        return [(None, (-2, -1)), ((8, 4), (2, 0))]
    return [(None, None)]


def widen(x):
    return x.astype(np.result_type(x, np.float64))


def assert_close(actual, expected, precision):
    assert actual.shape == expected.shape
    error = np.linalg.norm(widen(actual) - expected) / np.linalg.norm(expected)
    assert error < 10 * np.finfo(precision).eps


def check_against(reference, module, function, precision, upload, download):
    """Compares one function of a framework's FFT module in every layout, choice of axes and norm."""
    host = input_for(function, precision)
    device = upload(host)
    for view in LAYOUTS.values():
        for lengths, axes in axis_choices(function):
            for norm in NORMS:
                expected = getattr(reference, function)(widen(view(host)), lengths, axes, norm)
                actual = getattr(module, function)(view(device), lengths, axes, norm=norm)
                assert_close(download(actual), expected, precision)
    assert np.array_equal(download(device), host)


def check_large(module, shape, precision, upload, download):
    """Compares a real transform, its inverse and a complex transform."""
    host = signal(shape, precision, is_complex=False)
    axes = tuple(range(len(shape)))
    spectrum = module.rfftn(upload(host))
    assert_close(download(spectrum), np.fft.rfftn(widen(host)), precision)
    assert_close(download(module.irfftn(spectrum, shape, axes)), host, precision)
    host = signal(shape, precision, is_complex=True)
    assert_close(download(module.ifftn(upload(host))), np.fft.ifftn(widen(host)), precision)
