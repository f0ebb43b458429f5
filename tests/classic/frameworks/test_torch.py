import cases
import numpy as np
import pytest

torch = pytest.importorskip("torch")
pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")


@pytest.fixture(autouse=True)
def no_cached_plans():
    torch.backends.cuda.cufft_plan_cache.clear()


def upload(x):
    return torch.from_numpy(x).cuda()


def download(x):
    return x.numpy(force=True)


@pytest.mark.parametrize("precision", cases.PRECISIONS)
@pytest.mark.parametrize("function", cases.NUMPY_FUNCTIONS)
def test_function(function, precision):
    cases.check_against(np.fft, torch.fft, function, precision, upload, download)


@pytest.mark.parametrize("precision", cases.PRECISIONS)
@pytest.mark.parametrize("function", ["hfft2", "ihfft2", "hfftn", "ihfftn"])
def test_function_that_numpy_lacks(function, precision):
    cases.check_against(pytest.importorskip("scipy.fft"), torch.fft, function, precision, upload, download)


@pytest.mark.parametrize("precision", cases.PRECISIONS)
@pytest.mark.parametrize("shape", cases.LARGE_SHAPES, ids=str)
def test_large(shape, precision):
    cases.check_large(torch.fft, shape, precision, upload, download)


@pytest.mark.filterwarnings("ignore:ComplexHalf")
@pytest.mark.parametrize("shape", [(256,), (32, 64), (8, 16, 32)], ids=str)
def test_half(shape):
    host = cases.signal(shape, np.float16, is_complex=False)
    spectrum = torch.fft.rfftn(upload(host))
    assert spectrum.dtype == torch.complex32
    assert_half_close(spectrum, np.fft.rfftn(cases.widen(host)))
    assert_half_close(torch.fft.irfftn(spectrum), host)
    assert_half_close(torch.fft.ifftn(torch.fft.fftn(upload(host))), host)


def assert_half_close(actual, expected):
    cases.assert_close(download(actual.to(torch.complex64)), cases.widen(expected), np.float16)


def test_overlapping_frames():
    host = cases.signal((4000,), np.float32, is_complex=False)
    frames = np.lib.stride_tricks.sliding_window_view(cases.widen(host), 400)[::75]
    actual = torch.fft.rfft(upload(host).unfold(0, 400, 75))
    cases.assert_close(download(actual), np.fft.rfft(frames), np.float32)


def test_gradient():
    x = upload(cases.signal((5, 12), np.float64, is_complex=False)).requires_grad_()
    assert torch.autograd.gradcheck(torch.fft.rfft2, x)


@pytest.mark.parametrize("shape", cases.LARGE_SHAPES, ids=str)
def test_planned_and_run_in_graph_capture(shape):
    x = upload(cases.signal(shape, np.float32, is_complex=True))
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        y = torch.fft.fftn(x)
    for seed in (1, 2):
        host = cases.signal(shape, np.float32, is_complex=True, seed=seed)
        x.copy_(upload(host))
        graph.replay()
        cases.assert_close(download(y), np.fft.fftn(cases.widen(host)), np.float32)


@pytest.mark.parametrize("shape", cases.LARGE_SHAPES, ids=str)
def test_one_plan_on_several_streams(shape):
    inputs = [upload(cases.signal(shape, np.float32, is_complex=True, seed=seed)) for seed in range(4)]
    expected = [torch.fft.fftn(x) for x in inputs]
    streams = [torch.cuda.Stream() for _ in inputs]
    torch.cuda.synchronize()
    results = []
    for _ in range(10):
        for x, alone, stream in zip(inputs, expected, streams, strict=True):
            with torch.cuda.stream(stream):
                results.append((torch.fft.fftn(x), alone))
    torch.cuda.synchronize()
    assert all(torch.equal(together, alone) for together, alone in results)
