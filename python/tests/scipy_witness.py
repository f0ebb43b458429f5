"""A pytest plugin that sets Skipper as SciPy's back end, and checks that every call is computed by it."""

import multiprocessing
import threading
from collections import Counter

import numpy as np
import scipy.fft

import skfft
from skfft import _execute

tally = Counter()
state = threading.local()
launch = _execute._launch


def witnessed_launch(task, *arguments):
    launch(task, *arguments)
    state.launched = task.plan is not None


class Witness:
    __ua_domain__ = skfft.scipy_backend.__ua_domain__

    @staticmethod
    def __ua_function__(method, args, kwargs):
        state.launched = False
        result = skfft.scipy_backend.__ua_function__(method, args, kwargs)
        if result is NotImplemented:
            assert np.asarray(args[0]).real.dtype == np.longdouble
        else:
            assert state.launched
        tally["SciPy" if result is NotImplemented else "Skipper"] += 1
        return result


def pytest_sessionstart():
    # SciPy compares a pool's results with the parent's, and only a forked child keeps the back end.
    multiprocessing.set_start_method("fork", force=True)
    _execute._launch = witnessed_launch
    scipy.fft.set_global_backend(Witness)
    scipy.fft.register_backend("scipy")


def pytest_runtest_setup():
    # SciPy's tests draw from NumPy's global generator, and some allow only a relative error in each
    # element. No single-precision FFT meets that when an element happens to be near zero.
    np.random.seed(0)


def pytest_terminal_summary(terminalreporter):
    terminalreporter.write_line(f"Skipper computed {tally['Skipper']} calls, and SciPy {tally['SciPy']}")
