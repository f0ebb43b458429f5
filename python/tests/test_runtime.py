"""Caching, threads, processes, gradients, streams and graphs."""

import gc
import multiprocessing
import sys
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import scipy.fft
from arrays import ArrayKind, assert_close, noise, widen

import skfft

SIGNAL = noise(np.random.default_rng(0), (8, 256), "complex64")
SPECTRUM = scipy.fft.fft(widen(SIGNAL))


def test_the_cache_is_used_and_bounded(planned):
    skfft.cache_clear()
    skfft.fft(SIGNAL)
    skfft.fft(SIGNAL.copy())
    assert len(planned) == 1
    bound = skfft.cache_info().maxsize
    for batch in range(1, bound + 10):
        skfft.fft(np.ones((batch, 2)))
    assert skfft.cache_info().currsize == bound


@pytest.mark.parametrize("dtype", ["int16", "float16", "float32", "complex64"])
def test_strided_input_is_not_copied(dtype):
    x = np.ones((4096, 128), dtype)[::-2, ::2]
    out = skfft.fft(x)
    tracemalloc.start()
    skfft.fft(x, out=out)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < x.nbytes


def test_the_work_area_is_kept_until_the_cache_is_cleared():
    x = np.ones(100003, np.complex64)  # a prime, whose work area is larger than its data
    out = np.empty_like(x)
    skfft.cache_clear()
    tracemalloc.start()
    skfft.fft(x, out=out)
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.reset_peak()
    skfft.fft(x, out=out)
    _, peak = tracemalloc.get_traced_memory()
    skfft.cache_clear()
    left, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak - held < x.nbytes < held - left


def test_the_gil_is_released():
    x = np.ones((64, 4096), np.complex64)
    out = skfft.fft(x)
    started, seen = threading.Event(), []
    thread = threading.Thread(target=lambda: started.wait() and seen.append(True))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)  # only a voluntary release lets the other thread run
    try:
        thread.start()
        started.set()
        ran_meanwhile = any(skfft.fft(x, out=out) is out and seen for _ in range(2000))
    finally:
        sys.setswitchinterval(interval)
        thread.join()
    assert ran_meanwhile


def test_threads_share_plans_while_the_cache_is_cleared(kind):
    x = noise(np.random.default_rng(0), (3, 10007), "complex64")  # long enough to need a work area
    source = kind.put(x)

    def work(i):
        if i % 16 == 0:
            skfft.cache_clear()
        return kind.get(skfft.fft(source))

    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(work, range(64)))
    assert_close(results[0], scipy.fft.fft(widen(x)))
    assert all(np.array_equal(result, results[0]) for result in results)


def threaded_transform():
    return skfft.fft2(np.ones((1024, 1024), np.complex64), workers=2)[0, 0]


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_child_can_ask_for_threads():
    expected = threaded_transform()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(threaded_transform).get(timeout=30) == expected


@pytest.fixture(params=["torch-cpu", "torch-cuda"])
def tensors(request):
    return ArrayKind(request.param)


@pytest.mark.filterwarnings("ignore:.*torch.jit.script")
def test_gradients_are_never_dropped(tensors):
    torch = tensors.module
    x, needy = tensors.put(SIGNAL), torch.nn.Parameter(tensors.put(SIGNAL))
    for call in (
        lambda: skfft.fft(needy),
        lambda: skfft.fft(x, out=needy),
        lambda: skfft.convolve(x, needy),
        lambda: skfft.spectrogram(x, needy[0].real, 4),
        lambda: skfft.Plan()(x, filter=needy),
    ):
        with pytest.raises(RuntimeError, match="gradient"):
            call()
    with torch.autograd.forward_ad.dual_level(), pytest.raises(RuntimeError, match="gradient"):
        skfft.fft(torch.autograd.forward_ad.make_dual(x, x))
    with torch.no_grad():
        assert_close(tensors.get(skfft.fft(needy)), SPECTRUM)
    with torch.inference_mode():
        assert_close(tensors.get(skfft.fft(needy, out=torch.empty_like(x))), SPECTRUM)


def test_autograd_notices_that_out_changed(tensors):
    saved = tensors.put(SIGNAL)
    loss = (tensors.put(SIGNAL).requires_grad_() * saved).abs().sum()
    skfft.fft(saved, out=saved)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()


def test_lazy_conjugates_and_negatives(tensors):
    x = tensors.put(SIGNAL)
    assert_close(tensors.get(skfft.fft(x.conj())), scipy.fft.fft(widen(SIGNAL).conj()))
    assert x.conj().imag.is_neg()
    assert_close(tensors.get(skfft.rfft(x.conj().imag)), scipy.fft.rfft(-widen(SIGNAL).imag))
    memory = tensors.put(np.zeros_like(SIGNAL))
    skfft.fft(x, out=memory.conj())
    assert_close(tensors.get(memory), SPECTRUM.conj())


def test_a_tensor_aligned_only_to_its_parts():
    torch = pytest.importorskip("torch")
    memory = np.zeros(2 * SIGNAL.size + 1, np.float32)[1:].view(np.complex64).reshape(SIGNAL.shape)
    memory[...] = SIGNAL
    assert_close(skfft.fft(torch.from_numpy(memory)).numpy(), SPECTRUM)


@pytest.mark.filterwarnings("ignore:ComplexHalf")
def test_half_precision_tensors(tensors):
    torch = tensors.module
    for x in (tensors.put(SIGNAL).to(torch.complex32), tensors.put(SIGNAL.real).bfloat16()):
        exact = scipy.fft.fft(widen(tensors.get(x.to(torch.complex64))))
        assert_close(tensors.get(skfft.fft(x)), exact)
        half = skfft.Plan(axes=-1, dtype=torch.float16)(x)
        assert half.dtype == torch.complex32
        assert_close(tensors.get(half.to(torch.complex64)), exact, np.float16)


def test_foreign_tensors_are_refused(tensors):
    x = tensors.put(SIGNAL)
    with pytest.raises(TypeError, match="same library and device"):
        skfft.fft(x, out=SIGNAL.copy())
    with pytest.raises(TypeError, match="same library and device"):
        skfft.convolve(SIGNAL, x)
    with pytest.raises(ValueError, match="meta"):
        skfft.fft(x.to("meta"))
    with pytest.raises(RuntimeError):
        skfft.fft(x.to_sparse())


def test_work_is_ordered_on_the_current_stream(gpu_kind):
    module = gpu_kind.module
    x = noise(np.random.default_rng(0), (4, 2**18), "complex64")
    source, late, ballast = gpu_kind.put(x), gpu_kind.put(0 * x), gpu_kind.put(np.ones(2**26, np.float32))
    gpu_kind.get(skfft.fft(late))
    stream = module.cuda.Stream() if gpu_kind.is_torch else module.cuda.Stream(non_blocking=True)
    with stream:
        for _ in range(50):  # on any other stream, the transform would see zeros
            ballast += 1
        late += source
        got = skfft.fft(late)
    stream.synchronize()
    assert_close(gpu_kind.get(got), scipy.fft.fft(widen(x)))


def test_a_captured_graph_outlives_the_cache():
    tensors = ArrayKind("torch-cuda")
    torch = tensors.module
    x = noise(np.random.default_rng(0), (2, 100003), "complex64")
    source, graph = tensors.put(0 * x), torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        got = skfft.fft(source)
    skfft.cache_clear()
    gc.collect()
    skfft.fft(source[:, 1:-1])  # would reuse the freed tables
    source += tensors.put(x)
    graph.replay()
    assert_close(tensors.get(got), scipy.fft.fft(widen(x)))
