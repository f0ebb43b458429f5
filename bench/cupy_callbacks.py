"""Checks and times CuPy's JIT callbacks. Run it alone for cuFFT, and under `skfft run` for the drop-in."""

import statistics
import time
from collections.abc import Callable
from typing import Any

import cupy

ROUNDS = 5
CALLS_PER_ROUND = 10  # enough to hide the cost of synchronising
FACTOR = 0.25
TOLERANCE = 1e-5

# Each multiplies by the factor that its caller info points to.
LOAD = """
__device__ float2 scale_in(void *data, unsigned long long offset, void *info, void *) {
    float2 value = static_cast<float2 *>(data)[offset];
    float factor = *static_cast<float *>(info);
    return {value.x * factor, value.y * factor};
}"""
STORE = """
__device__ void scale_out(void *data, unsigned long long offset, float2 value, void *info, void *) {
    float factor = *static_cast<float *>(info);
    static_cast<float2 *>(data)[offset] = {value.x * factor, value.y * factor};
}"""

# The function, the array's shape, and the side that is scaled.
CASES = [
    ("fft", (32768, 1024), "load"),
    ("fft", (32768, 1024), "store"),
    ("fft", (32768, 1000), "load"),
    ("fft", (8192, 4096), "store"),
    ("fft", (32768, 1009), "load"),
    ("fft", (512, 65536), "store"),
    ("rfft", (16384, 4096), "store"),
    ("irfft", (16384, 2049), "load"),
    ("fft2", (512, 256, 256), "load"),
    ("fft2", (512, 256, 256), "store"),
    ("fft2", (32, 1024, 1024), "load"),
    ("fft2", (32, 1024, 1024), "store"),
]


def microseconds_per_call(call: Callable[[], Any]) -> float:
    times = []
    for _ in range(ROUNDS):
        cupy.cuda.Device().synchronize()
        start = time.perf_counter()
        for _ in range(CALLS_PER_ROUND):
            call()
        cupy.cuda.Device().synchronize()
        times.append((time.perf_counter() - start) / CALLS_PER_ROUND * 1e6)
    return statistics.median(times)


def measure(function: str, shape: tuple[int, ...], side: str) -> tuple[float, float]:
    x = cupy.random.standard_normal(shape, dtype=cupy.float32)
    if function != "rfft":
        x = x + 1j * cupy.random.standard_normal(shape, dtype=cupy.float32)
    if function == "irfft":  # cuFFT is defined only for the spectrum of a real signal
        x.imag[..., 0] = x.imag[..., -1] = 0
    norm = "forward" if function == "irfft" else "backward"  # whichever adds no scaling kernel

    def call() -> Any:
        return getattr(cupy.fft, function)(x, norm=norm)

    expected = call() * FACTOR
    plain = microseconds_per_call(call)
    factor = cupy.array([FACTOR], dtype=cupy.float32)
    code, name = (LOAD, "scale_in") if side == "load" else (STORE, "scale_out")
    callback = {f"cb_{side}": code, f"cb_{side}_name": name, f"cb_{side}_data": factor.data}
    with cupy.fft.config.set_cufft_callbacks(cb_ver="jit", **callback):
        if not abs(call() - expected).max() < TOLERANCE * abs(expected).max():
            raise SystemExit(f"{function} {shape} with a {side} callback is wrong")
        scaled = microseconds_per_call(call)
    cupy.fft.config.get_plan_cache().clear()
    return plain, scaled


def main() -> None:
    print("function\tshape\tcallback\tmicroseconds without\tmicroseconds with")
    for function, shape, side in CASES:
        plain, scaled = measure(function, shape, side)
        print(f"{function}\t{'x'.join(map(str, shape))}\t{side}\t{plain:.1f}\t{scaled:.1f}", flush=True)


if __name__ == "__main__":
    main()
