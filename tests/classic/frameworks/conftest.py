"""Unmodified frameworks on the drop-in. Run with `skfft run python -m pytest`."""

import pytest


@pytest.fixture(autouse=True)
def planned_by_skipper(monkeypatch, capfd):
    """Fails a test in which Skipper planned nothing, or refused something."""
    monkeypatch.setenv("SKFFT_LOG", "1")
    yield
    log = capfd.readouterr().err
    assert "skfft: plan" in log, "no plan reached Skipper: was this started with `skfft run`?"
    assert "skfft: refused" not in log, log
