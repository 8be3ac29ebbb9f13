"""Fixtures for the tests that run the built programs."""

import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
SKIPPED = 77


@pytest.fixture(scope="session")
def build():
    """The folder that holds the programs."""
    return Path(os.environ.get("SPINSEEK_BUILD", ROOT / "build")).resolve()


@pytest.fixture(scope="session")
def spinseek(build):
    """Runs spinseek with these arguments, and checks its exit status."""

    def run(*arguments, status=0, **options):
        command = [build / "spinseek", *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
        assert done.returncode == status, done.stderr
        return done

    return run


@pytest.fixture(scope="session")
def data():
    """The folder of real photon files."""
    folder = Path(os.environ.get("SPINSEEK_DATA", ROOT.parent / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip(f"no photon files at {folder}")
    return folder.resolve()


def pytest_sessionfinish(session, exitstatus):
    """A file that skipped anything shows in CTest as skipped, not as passed."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if exitstatus == 0 and reporter.stats.get("skipped"):
        session.exitstatus = SKIPPED
