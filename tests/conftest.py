"""Fixtures for the tests that run the built programs."""

import os
import shutil
import subprocess
from collections import Counter
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
SKIPPED = 77


def pytest_addoption(parser):
    parser.addoption("--record", action="store_true", help="add new names to the released lists")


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
    """Tells CTest what was skipped, as tests/CMakeLists.txt describes."""
    outcomes = session.config.pluginmanager.get_plugin("terminalreporter").stats
    if exitstatus not in (0, pytest.ExitCode.NO_TESTS_COLLECTED) or "skipped" not in outcomes:
        return
    if "passed" not in outcomes:
        session.exitstatus = SKIPPED
    elif listing := os.environ.get("SPINSEEK_SKIPPED_CASES"):
        causes = Counter((case.fspath, case.longrepr[2]) for case in outcomes["skipped"])
        with open(listing, "a") as lines:
            for (file, reason), count in causes.items():
                cases = "1 case" if count == 1 else f"{count} cases"
                lines.write(f"{file}: {cases}: {reason.removeprefix('Skipped: ')}\n")
