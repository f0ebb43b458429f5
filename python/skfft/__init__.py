"""Skipper's FFTs for NumPy, PyTorch and CuPy arrays, on CPUs and NVIDIA GPUs."""

from . import _execute, _transforms, scipy_backend
from ._plan import Plan
from ._signal import convolve, spectrogram
from ._transforms import *  # noqa: F403

cache_info = _execute.shared_planner.cache_info
cache_clear = _execute.cache_clear

__all__ = ["Plan", "cache_clear", "cache_info", "convolve", "scipy_backend", "spectrogram"]
__all__ += _transforms.__all__
