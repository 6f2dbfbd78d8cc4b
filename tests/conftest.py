import json
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings

from kmeans_tui.cli.main import main

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    """Each test works in an empty folder, with no stored preferences and a known terminal."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / ".config"))
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    monkeypatch.setenv("TERM", "xterm-256color")
    for name in "NO_COLOR", "COLORTERM", "FORCE_COLOR":
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def cli(capfd):
    """Runs the command in this process."""

    def run(*words, status=0):
        code = main([str(word) for word in words])
        out, err = capfd.readouterr()
        assert code == status, err
        return SimpleNamespace(
            out=out, err=err, json=json.loads(out) if "--json" in words and not code else None
        )

    return run
