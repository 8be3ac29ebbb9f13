"""Fixtures for the tests that run the built programs."""

import os
import shutil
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


@pytest.fixture(scope="session")
def wine(tmp_path_factory):
    """The environment of a Wine that is ready, and the test's own."""
    program = ROOT / "build-windows/spinseek.exe"
    if not (program.exists() and shutil.which("wine")):
        pytest.skip("this needs wine, and the build of `tools/setup --windows`")
    prefix = tmp_path_factory.mktemp("wine")
    env = os.environ | {"WINEPREFIX": str(prefix), "WINEDEBUG": "-all", "LC_ALL": "C.UTF-8"}
    env["WINEDLLOVERRIDES"] = "mscoree,mshtml="  # or Wine offers to download them
    # Started here, Wine's own processes hold none of a test's pipes open.
    quiet = {"env": env, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    subprocess.run(["wineserver", "--persistent"], check=True, **quiet)
    subprocess.run(["wine", program, "--version"], check=True, **quiet)
    yield env
    subprocess.run(["wineserver", "--kill"], **quiet)


def pytest_sessionfinish(session, exitstatus):
    """A file that skipped anything shows in CTest as skipped, not as passed."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if exitstatus in (0, pytest.ExitCode.NO_TESTS_COLLECTED) and reporter.stats.get("skipped"):
        session.exitstatus = SKIPPED
