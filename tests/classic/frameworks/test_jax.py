import cases
import numpy as np
import pytest

jax = pytest.importorskip("jax")
jax.config.update("jax_enable_x64", True)
pytestmark = pytest.mark.skipif(jax.default_backend() != "gpu", reason="needs a GPU")


@pytest.fixture(autouse=True)
def no_cached_plans():
    jax.clear_caches()


@pytest.mark.parametrize("precision", cases.PRECISIONS)
@pytest.mark.parametrize("function", cases.NUMPY_FUNCTIONS)
def test_function(function, precision):
    """JAX's arrays are always contiguous, so there are no layouts to try."""
    host = cases.input_for(function, precision)
    choices = [(*choice, norm) for choice in cases.axis_choices(function) for norm in cases.NORMS]
    transform = getattr(jax.numpy.fft, function)
    results = jax.jit(lambda x: [transform(x, *choice) for choice in choices])(host)
    for choice, result in zip(choices, results, strict=True):
        expected = getattr(np.fft, function)(cases.widen(host), *choice)
        cases.assert_close(np.asarray(result), expected, precision)


@pytest.mark.parametrize("precision", cases.PRECISIONS)
@pytest.mark.parametrize("shape", cases.LARGE_SHAPES, ids=str)
def test_large(shape, precision):
    cases.check_large(jax.numpy.fft, shape, precision, jax.numpy.asarray, np.asarray)


def test_gradient_of_a_mapped_transform():
    """By Parseval's theorem the spectrum's energy is n times the signal's."""
    host = cases.signal((7, 48), np.float64, is_complex=False)
    gradient = jax.grad(lambda x: (abs(jax.vmap(jax.numpy.fft.fft)(x)) ** 2).sum())(host)
    cases.assert_close(np.asarray(gradient), 2 * 48 * host, np.float64)
