"""This module is a back end for scipy.fft: `scipy.fft.set_backend(skfft.scipy_backend)`."""

from inspect import signature
from typing import Any

from . import _transforms
from ._libraries import LongDouble

__ua_domain__ = "numpy.scipy.fft"


def __ua_function__(method: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    function = getattr(_transforms, method.__name__, None)
    if function is None:
        return NotImplemented
    from scipy.fft import get_workers  # SciPy is loaded by now, but is no dependency

    if get_workers() != 1:
        call = signature(function).bind(*args, **kwargs)
        call.arguments["workers"] = call.arguments.get("workers") or get_workers()
        args, kwargs = call.args, call.kwargs
    try:
        return function(*args, **kwargs)
    except LongDouble:
        return NotImplemented
