import numpy as np
import pytest
from arrays import ArrayKind

import skfft._problem


def pytest_addoption(parser):
    parser.addoption("--draws", type=int, help="random problems in each seeded test")


@pytest.fixture(params=["numpy", "torch-cpu", "torch-cuda", "cupy-cuda"])
def kind(request):
    return ArrayKind(request.param)


@pytest.fixture(params=["torch-cuda", "cupy-cuda"])
def gpu_kind(request):
    return ArrayKind(request.param)


@pytest.fixture
def draws(request, kind):
    # On a GPU every draw compiles a kernel.
    return range(request.config.getoption("--draws") or (6 if kind.on_gpu else 150))


@pytest.fixture(params=range(4))
def rng(request):
    return np.random.default_rng(request.param)


@pytest.fixture(autouse=True)
def planned(monkeypatch):
    """The text of every problem planned in a test. A failure shows the last, for `skfft verify`."""
    texts = []
    text = skfft._problem.Problem.text

    def record(*arguments):
        texts.append(text(*arguments))
        return texts[-1]

    monkeypatch.setattr(skfft._problem.Problem, "text", record)
    yield texts
    print(*texts[-1:])
