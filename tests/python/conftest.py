"""The package is imported from the build folder."""

import os
import signal
import sys

import pytest
from support import BUILD, SANITIZER_FLAGS

# An extension that was built with a sanitizer loads only after that sanitizer's own library.
if SANITIZER_FLAGS and "LD_PRELOAD" not in os.environ:
    raise pytest.UsageError("preload the sanitizer's runtime, as `make sanitize` does")
sys.path.insert(0, str(BUILD / "python"))


@pytest.fixture(autouse=True)
def no_plugins(monkeypatch):
    from vetbox import _plugins

    monkeypatch.setattr(_plugins, "_registered", _plugins.Registered())
    monkeypatch.setattr(sys, "path", sys.path.copy())
    monkeypatch.setenv("PYTHONPATH", str(BUILD / "python"))
    yield
    for name in ("payments", "mine"):
        sys.modules.pop(name, None)


@pytest.fixture
def ctrl_c():
    """A job in the background starts with that signal ignored."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.fixture
def project(can_confine, tmp_path):
    for name in ("backend/app.py", "frontend/index.html", "shared/data.txt"):
        path = tmp_path / "project" / name
        path.parent.mkdir(parents=True)
        path.write_text(f"print({path.name!r})")
    (tmp_path / "secret.txt").write_text("SECRET")
    return tmp_path / "project"
