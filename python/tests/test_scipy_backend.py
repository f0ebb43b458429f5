import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import scipy.fft
import scipy.signal

import skfft


@pytest.mark.parametrize("suite", ["test_basic", "test_real_transforms"])
def test_scipys_own_tests_pass(suite):
    pytest.importorskip("hypothesis")
    root = Path(scipy.__file__).parent
    command = [sys.executable, "-m", "pytest", "-q", "-p", "scipy_witness", "-p", "no:cacheprovider"]
    command += [f"--confcutdir={root}", root / "fft" / "tests" / f"{suite}.py"]
    run = subprocess.run(command, cwd=Path(__file__).parent, capture_output=True, text=True, check=False)
    print(run.stdout[-4000:], run.stderr[-4000:])
    assert run.returncode == 0
    assert int(re.search(r"Skipper computed (\d+)", run.stdout)[1]) > 2000


def test_scipys_workers_and_other_modules_reach_skipper(planned, monkeypatch):
    monkeypatch.setattr("os.cpu_count", lambda: 4)
    skfft.cache_clear()
    x = np.arange(12.0)
    with scipy.fft.set_backend(skfft.scipy_backend), scipy.fft.set_workers(2):
        np.testing.assert_allclose(scipy.signal.fftconvolve(x, x), np.convolve(x, x), atol=1e-10)
        scipy.fft.dct(x, 2, None, -1, None, False, None)
        scipy.fft.fft(x=x, workers=3)
        assert scipy.fft.fft(x.astype(np.longdouble)).dtype == np.clongdouble
    assert [re.search(r"threads=(\d)", text)[1] for text in planned] == ["2", "2", "2", "3"]
