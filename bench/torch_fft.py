"""Times torch.fft. Run it alone, and again under `skfft run`, to compare cuFFT with the drop-in."""

import functools
import statistics
import time
from collections.abc import Callable

import torch

ROUNDS = 7
CALLS_PER_ROUND = 20  # enough to hide the cost of synchronising

# The function, the tensor's shape and its type. fft and rfft take the last axis, and so on.
CASES = [
    ("fft", (1, 256), torch.complex64),
    ("fft", (16, 1024), torch.complex64),
    ("rfft", (16, 400), torch.float32),
    ("fft2", (1, 64, 64), torch.complex64),
    ("rfft2", (1, 256, 256), torch.float32),
    ("fft", (32768, 1024), torch.complex64),
    ("fft", (32768, 1009), torch.complex64),
    ("fft", (512, 65536), torch.complex64),
    ("rfft", (131072, 400), torch.float32),
    ("rfft", (16384, 4096), torch.float32),
    ("fft2", (8192, 64, 64), torch.complex64),
    ("fft2", (512, 256, 256), torch.complex64),
    ("fft2", (256, 256, 256), torch.complex128),
    ("rfft2", (32, 1080, 1920), torch.float32),
    ("irfft2", (1024, 256, 129), torch.complex64),
    ("fftn", (256, 256, 256), torch.complex64),
]


def microseconds_per_call(call: Callable[[], torch.Tensor]) -> float:
    start = time.perf_counter()
    for _ in range(CALLS_PER_ROUND):
        call()
    torch.cuda.synchronize()
    return (time.perf_counter() - start) / CALLS_PER_ROUND * 1e6


def main() -> None:
    print("function\tshape\ttype\tmicroseconds")
    for function, shape, dtype in CASES:
        x = torch.randn(shape, dtype=dtype, device="cuda")
        call = functools.partial(getattr(torch.fft, function), x)
        microseconds_per_call(call)  # plans, and fills the allocator's cache
        median = statistics.median(microseconds_per_call(call) for _ in range(ROUNDS))
        print(f"{function}\t{'x'.join(map(str, shape))}\t{dtype}\t{median:.1f}", flush=True)


if __name__ == "__main__":
    main()
