import cases
import numpy as np
import pytest

cupy = pytest.importorskip("cupy")
scipy_fft = pytest.importorskip("cupyx.scipy.fft")
pytestmark = pytest.mark.skipif(not cupy.is_available(), reason="needs a GPU")


@pytest.fixture(autouse=True)
def no_cached_plans():
    cupy.fft.config.get_plan_cache().clear()


@pytest.mark.parametrize("precision", cases.PRECISIONS)
@pytest.mark.parametrize("function", cases.NUMPY_FUNCTIONS)
def test_function(function, precision):
    cases.check_against(np.fft, cupy.fft, function, precision, cupy.asarray, cupy.asnumpy)


@pytest.mark.parametrize("precision", cases.PRECISIONS)
@pytest.mark.parametrize("shape", cases.LARGE_SHAPES, ids=str)
def test_large(shape, precision):
    cases.check_large(cupy.fft, shape, precision, cupy.asarray, cupy.asnumpy)


@pytest.mark.parametrize("order", ["C", "F"])
def test_in_place(order):
    host = cases.input_for("fftn", np.float32)
    actual = scipy_fft.fftn(cupy.asarray(host, order=order), overwrite_x=True)
    cases.assert_close(actual.get(), np.fft.fftn(cases.widen(host)), np.float32)


def test_half():
    batch, n = 3, 64
    parts = cases.signal((batch, 2 * n), np.float16, is_complex=False)
    plan = cupy.cuda.cufft.XtPlanNd(
        (n,), (n,), 1, n, "E", (n,), 1, n, "E", batch, "E", order="C", last_axis=-1, last_size=None
    )
    actual = cupy.empty(parts.shape, np.float16)
    plan.fft(cupy.asarray(parts), actual, cupy.cuda.cufft.CUFFT_FORWARD)
    expected = np.fft.fft(cases.widen(parts).view(np.complex128))
    cases.assert_close(cases.widen(actual.get()).view(np.complex128), expected, np.float16)


@pytest.mark.parametrize("shape", cases.LARGE_SHAPES, ids=str)
def test_graph_capture(shape):
    with cupy.cuda.Stream(non_blocking=True) as stream:
        x = cupy.zeros(shape, np.complex64)
        plan = scipy_fft.get_fft_plan(x)
        y = cupy.empty_like(x)
        stream.begin_capture()
        plan.fft(x, y, cupy.cuda.cufft.CUFFT_FORWARD)
        graph = stream.end_capture()
        host = cases.signal(shape, np.float32, is_complex=True)
        x.set(host)
        graph.launch()
        cases.assert_close(y.get(), np.fft.fftn(cases.widen(host)), np.float32)


def test_several_streams():
    hosts = [cases.signal(shape, np.float32, is_complex=True) for shape in cases.LARGE_SHAPES]
    streams = [cupy.cuda.Stream(non_blocking=True) for _ in hosts]
    results = []
    for host, stream in zip(hosts, streams, strict=True):
        with stream:
            results.append(cupy.fft.fftn(cupy.asarray(host)))
    cupy.cuda.Device().synchronize()
    for host, result in zip(hosts, results, strict=True):
        cases.assert_close(result.get(), np.fft.fftn(cases.widen(host)), np.float32)
