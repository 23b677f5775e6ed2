"""The tests take the package as it is installed, and `wavesmith` from this clone's `dist`."""

import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

import wavesmith_triton

TESTS = Path(__file__).parent
PROGRAM = TESTS.parents[2] / "dist/wavesmith.js"


@pytest.fixture(scope="session", autouse=True)
def _command(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bin")
    (folder / "wavesmith").symlink_to(PROGRAM)
    os.environ["PATH"] = f"{folder}{os.pathsep}{os.environ['PATH']}"


@pytest.fixture(autouse=True)
def _fresh_triton(tmp_path, monkeypatch):
    monkeypatch.setenv("TRITON_CACHE_DIR", str(tmp_path / "cache"))
    yield
    wavesmith_triton.disable()


@pytest.fixture
def strict():
    wavesmith_triton.enable(fallback=False)


@pytest.fixture
def python(tmp_path):
    """Runs a script in a new process, which must succeed and leave nobody holding its output."""

    def run(script, **variables):
        path = tmp_path / "script.py"
        path.write_text(textwrap.dedent(script))
        environment = os.environ | {"PYTHONPATH": str(TESTS)} | variables
        line = [sys.executable, "-W", "error::ResourceWarning", path]
        done = subprocess.run(line, env=environment, capture_output=True, text=True, timeout=300)
        assert done.returncode == 0, done.stderr
        return done

    return run


@pytest.fixture
def wrap_command(tmp_path, monkeypatch):
    """Puts a shell script in the command's place, for a new server. `$WAVESMITH` is the real one."""

    def wrap(script):
        path = tmp_path / "wavesmith"
        path.write_text(f"#!/bin/sh\nWAVESMITH='{PROGRAM}'\n{script}\n")
        path.chmod(0o755)
        monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
        monkeypatch.setattr(wavesmith_triton.server, "_connection", None)

    return wrap
