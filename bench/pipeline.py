"""Times fused pipelines through skfft against PyTorch on cuFFT, and DCTs against Skipper's own R2C.

Both sides run in one process, in alternation, allocate their results from PyTorch's allocator and
get filters as ready spectra. The floor is a device copy that moves the input's and output's bytes.
The exit status is 1 if a result is wrong.
"""

import argparse
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from statistics import geometric_mean, median
from typing import Any, NamedTuple

import scipy.fft
import torch

import skfft

MEAN_TARGET, ROW_TARGET, DCT_TARGET = 4.0, 1.8, 1.2
TOLERANCE = 1e-6  # relative L2, between two f32 computations of up to two transforms each
ROUNDS, CALLS_PER_ROUND = 7, 10

Call = Callable[[], Any]


class Row(NamedTuple):
    name: str
    x: Any
    ours: Callable[[Any], Any]
    peer: Callable[[Any], Any]


def signal(batch: int, *shape: int, dtype: Any = torch.float32) -> Any:
    """On the CPU the batch is 2: such a run checks the results and the script."""
    return torch.randn(batch if on_gpu() else 2, *shape, dtype=dtype)


def on_gpu() -> bool:
    return bool(torch.get_default_device().type == "cuda")


def filtering(name: str, x: Any, spectrum_shape: tuple[int, ...], lengths: tuple[int, ...]) -> Row:
    axes = tuple(range(-len(lengths), 0))
    spectrum = torch.randn(spectrum_shape, dtype=torch.complex64)
    forward, inverse = (
        (torch.fft.fftn, torch.fft.ifftn) if x.is_complex() else (torch.fft.rfftn, torch.fft.irfftn)
    )
    spectrum = forward(inverse(spectrum, lengths, axes), lengths, axes).contiguous()
    scaled = spectrum / torch.Size(lengths).numel()  # spares PyTorch a kernel
    plan = skfft.Plan("c2c" if x.is_complex() else "r2r", lengths, axes, crop=x.shape[axes[0] :])

    def peer(x: Any) -> Any:
        return inverse(forward(x, lengths, axes).mul_(scaled), lengths, axes, "forward")[..., : x.shape[-1]]

    return Row(name, x, partial(plan, filter=spectrum), peer)


def pipelines() -> Iterator[Row]:
    x = signal(65536, 1024, dtype=torch.complex64)
    yield Row("normalised inverse C2C 1024, batch 65536", x, skfft.ifft, torch.fft.ifft)
    yield filtering("circular convolution C2C 1024, batch 65536", x, (1024,), (1024,))
    yield filtering("causal real convolution 16x768x8192", signal(16, 768, 8192), (768, 8193), (16384,))
    hann = torch.hann_window(400)
    yield Row(
        "power spectrogram 400/160, 128x480000",
        signal(128, 480000),
        lambda x: skfft.spectrogram(x, hann, 160),
        lambda x: torch.stft(x, 400, 160, window=hann, center=False, return_complex=True).abs().square_().mT,
    )
    plane = (-2, -1)
    yield Row(
        "centred orthonormal inverse 320x320, batch 640",
        signal(640, 320, 320, dtype=torch.complex64),
        skfft.Plan(axes=plane, inverse=True, norm="ortho", centre_in=True, centre_out=True),
        lambda x: torch.fft.fftshift(torch.fft.ifft2(torch.fft.ifftshift(x, plane), norm="ortho"), plane),
    )
    yield filtering("real 256x256 filter, batch 2048", signal(2048, 256, 256), (256, 129), (256, 256))
    yield Row(
        "orthonormal R2C, middle of 32x45x90x768",
        signal(32, 45, 90, 768),
        lambda x: skfft.rfft2(x, axes=(1, 2), norm="ortho"),
        lambda x: torch.fft.rfft2(x, dim=(1, 2), norm="ortho"),
    )


def time_round(call: Call) -> float:
    """Microseconds a call. The first one keeps the device busy while the others are queued."""
    call()
    if not on_gpu():
        began = time.perf_counter()
        call()
        return (time.perf_counter() - began) * 1e6
    start, stop = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
    start.record()
    for _ in range(CALLS_PER_ROUND):
        call()
    stop.record()
    stop.synchronize()
    return float(start.elapsed_time(stop)) * 1e3 / CALLS_PER_ROUND


def measure(row: Row) -> tuple[float, ...]:
    """Median times of ours, the peer and the floor."""
    source = torch.empty((row.x.nbytes + row.ours(row.x).nbytes) // 2, dtype=torch.uint8)
    calls = (
        partial(row.ours, row.x),
        partial(row.peer, row.x),
        partial(torch.empty_like(source).copy_, source),
    )
    rounds = [[time_round(call) for call in calls] for _ in range(ROUNDS)]
    return tuple(median(times) for times in zip(*rounds, strict=True))


def error(got: Any, expected: Any) -> float:
    return float(torch.linalg.vector_norm(got - expected) / torch.linalg.vector_norm(expected))


def report(name: str, times: tuple[float, ...], ratio: float, met: bool, deviation: float) -> bool:
    right = deviation <= TOLERANCE
    verdict = "WRONG" if not right else "right" if not on_gpu() else "met" if met else "missed"
    print(
        f"{name:<48}{''.join(f'{t:10.0f}' for t in times)}{ratio:9.2f}{deviation:10.1e}  {verdict}",
        flush=True,
    )
    return right


def run_pipelines() -> bool:
    print(f"{'pipeline (f32)':<48}  skfft us  torch us  floor us speed-up     error  target {ROW_TARGET}x")
    all_right, ratios = True, []
    for row in pipelines():
        deviation = error(row.ours(row.x), row.peer(row.x))
        times = measure(row)
        ratios.append(times[1] / times[0])
        all_right &= report(row.name, times, ratios[-1], ratios[-1] >= ROW_TARGET, deviation)
    print(f"geometric mean {geometric_mean(ratios):.2f}x, target {MEAN_TARGET}x\n")
    return all_right


def run_cosines() -> bool:
    print(f"{'DCT (f32)':<48}    DCT us    R2C us  floor us  DCT/R2C     error  target {DCT_TARGET}")
    all_right = True
    for batch, *shape in ((131072, 1024), (32768, 4096), (2097152, 8, 8), (32768, 64, 64), (2048, 256, 256)):
        x, axes = signal(batch, *shape), tuple(range(1, 1 + len(shape)))
        for number, numeral in ((2, "II"), (3, "III")):
            name = f"DCT-{numeral} {'x'.join(map(str, shape))}, batch {batch}"
            row = Row(name, x, partial(skfft.dctn, type=number, axes=axes), partial(skfft.rfftn, axes=axes))
            sample = [0, len(x) // 2, -1]
            expected = scipy.fft.dctn(x[sample].double().cpu().numpy(), number, axes=axes)
            deviation = error(row.ours(x)[sample], torch.tensor(expected))
            times = measure(row)
            all_right &= report(
                name, times, times[0] / times[1], times[0] <= DCT_TARGET * times[1], deviation
            )
    return all_right


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cpu", action="store_true", help="check small batches on the CPU instead")
    device = "cpu" if parser.parse_args().cpu else "cuda"
    if device == "cuda" and not torch.cuda.is_available():
        parser.error("PyTorch sees no GPU; --cpu checks the results without one")
    torch.set_default_device(device)
    torch.manual_seed(0)
    print(
        torch.cuda.get_device_name() if on_gpu() else "CPU, batches of 2", "with PyTorch", torch.__version__
    )
    sys.exit(not all([run_pipelines(), run_cosines()]))


if __name__ == "__main__":
    main()
