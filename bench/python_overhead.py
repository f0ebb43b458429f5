"""Times calls with a cached plan on a tiny array: what the skfft package adds to the C library.

A call is compared with the extension's bare execute of the same plan on the same memory. On a GPU
these are host times, the launch included.
"""

import importlib
import importlib.util
from collections.abc import Callable
from functools import partial
from timeit import repeat
from typing import Any

import numpy

import skfft
from skfft._execute import shared_planner
from skfft._libraries import libraries

TARGETS = {"cpu": 3, "gpu": 10}  # microseconds
CALLS, ROUNDS = 500, 40  # few enough calls that a GPU's launch queue never fills


def best(call: Callable[[], Any], drain: Callable[[], Any]) -> float:
    return min(repeat(call, drain, repeat=ROUNDS, number=CALLS)) / CALLS * 1e6


def report(name: str, x: Any, peer: Callable[[Any], Any], drain: Callable[[], Any] = lambda: None) -> None:
    plan, out = skfft.Plan(), skfft.fft(x)
    library = libraries[type(x)]
    (_, source, layout), (_, target, _) = library.read(x), library.read(out)
    native = shared_planner((plan._problem,), layout, ()).plan
    assert native and not native.work_size
    bare = best(partial(native.execute, source, target, 0, 0, ()), drain)
    calls = (partial(skfft.fft, x), partial(skfft.fft, x, out=out), partial(plan, x))
    added = "".join(f"{best(call, drain) - bare:+11.2f}" for call in calls)
    goal = TARGETS[library.device_name(layout[1])[:3]]
    print(f"{name:<14}{bare:8.2f}{added}{goal:8}{best(partial(peer, x), drain):17.2f}")


def main() -> None:
    print("us, C2C 64        bare     fft(x)  with out=    plan(x)  target  library's own fft")
    x = numpy.ones(64, numpy.complex64)
    report("NumPy", x, numpy.fft.fft)
    if importlib.util.find_spec("torch"):
        torch = importlib.import_module("torch")
        if torch.cuda.is_available():
            report("PyTorch, GPU", torch.tensor(x, device="cuda"), torch.fft.fft, torch.cuda.synchronize)
    if importlib.util.find_spec("cupy"):
        cupy = importlib.import_module("cupy")
        report("CuPy", cupy.array(x), cupy.fft.fft, cupy.cuda.runtime.deviceSynchronize)


if __name__ == "__main__":
    main()
