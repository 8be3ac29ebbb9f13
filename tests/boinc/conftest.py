"""Fixtures for the tests of how tasks run: small units, and programs with a fake GPU."""

import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest
from stand_in import is_usable, stand_in


@dataclass
class Unit:
    path: Path
    answer: bytes


@pytest.fixture(scope="session")
def fake_spinseek(build):
    return build / "tests" / "fake_gpu_spinseek"


@pytest.fixture(scope="session")
def volunteer(build):
    if not (build / "spinseek_boinc").exists():
        pytest.skip("this build has no spinseek_boinc")
    return build / "spinseek_boinc"


@pytest.fixture(scope="session")
def fake_volunteer(build, volunteer):
    return build / "tests" / "fake_gpu_spinseek_boinc"


@pytest.fixture(scope="session")
def make_unit(tmp_path_factory, spinseek, fake_spinseek):
    """A unit of so many trials, which cost next to nothing, with the CPU's result."""

    def make(trials, seed=1, flags=()):
        folder = tmp_path_factory.mktemp("unit")
        path = folder / "unit.wu"
        flags = [f"--out={path}", f"--trials={trials}", f"--seed={seed}", *flags]
        subprocess.run([fake_spinseek, "synthesize", *flags], check=True)
        spinseek("crunch", path, "--out", folder / "result", "--backend=cpu")
        return Unit(path, (folder / "result").read_bytes())

    return make


@pytest.fixture(scope="session")
def unit(make_unit):
    return make_unit(1000)


@pytest.fixture(scope="session")
def short_unit(make_unit):
    """It is short enough for an emulated card."""
    return make_unit(40, flags=["--photons=100", "--list=8"])


@pytest.fixture
def driver(request, build, tmp_path):
    """The stand-in for the back end that the test names. Its resets go into a cache of its own."""
    chosen = stand_in(request.param, build)
    if not is_usable(chosen, build):
        pytest.skip(f"this machine cannot run the stand-in for {request.param}")
    chosen.keep_cache_in(tmp_path / "cache")
    return chosen


@pytest.fixture(scope="session")
def plan(tmp_path_factory, spinseek):
    """The units of a search of simulated photons, from a pulsar at 30.3 Hz."""

    def make(*box):
        folder = tmp_path_factory.mktemp("plan")
        photons = folder / "photons.fits"
        source = ["--photons=1500", "--days=400", "--source-fraction=0.5", "--f0=30.3"]
        spinseek("simulate", "--out", photons, *source)
        spinseek("plan", photons, *box, "--window=1048576", "--backend=cpu", "--out", folder)
        return sorted(folder.glob("*.wu"))

    return make


@pytest.fixture
def start():
    """Starts a process, which does not outlive the test."""
    processes = []

    def start_process(*command, **options):
        options.setdefault("stderr", subprocess.PIPE)
        processes.append(subprocess.Popen([*map(str, command)], text=True, **options))
        return processes[-1]

    yield start_process
    for process in processes:
        process.kill()
        process.wait()
