"""Small searches of each kind, for the tests of folders."""

import shutil

import pytest

PHOTONS = "--photons 800 --days 60 --source-fraction 0.5 --f0 29.95 --f1=-5e-14".split()
BOX = "--f0 29.9:30 --f1=-1e-13:0 --window 262144 --units 2 --backend cpu".split()
REGIONS = "--budget 2s --budget-device cpu-core --backend cpu".split()
COMMANDS = {
    "box": ["search", "pulsar.fits", *BOX],
    "regions": ["search", "pulsar.fits", *REGIONS],
    "survey": ["survey", "table.csv", *BOX],
    "noise": ["search", "noise.fits", *BOX],
}


@pytest.fixture(scope="session")
def commands():
    """The command that makes each folder, without its --out."""
    return COMMANDS


@pytest.fixture(scope="session")
def searched(spinseek, tmp_path_factory):
    folder = tmp_path_factory.mktemp("searched")
    spinseek("simulate", "--out", "pulsar.fits", *PHOTONS, cwd=folder)
    spinseek("simulate", "--out", "noise.fits", *PHOTONS, "--no-pulsar", "--seed", 2, cwd=folder)
    (folder / "table.csv").write_text("name,photons\nA,noise.fits\nB,pulsar.fits\n")
    for name, command in COMMANDS.items():
        spinseek(*command, "--out", name, cwd=folder)
    return folder


@pytest.fixture
def run(spinseek, searched, tmp_path):
    """Runs spinseek in tmp_path, which has the photons and a finished search of each kind."""
    shutil.copytree(searched, tmp_path, dirs_exist_ok=True)
    return lambda *words, **options: spinseek(*words, cwd=tmp_path, **options)


@pytest.fixture
def snapshot(tmp_path):
    """Gives every name in tmp_path, with the bytes of each file."""
    return lambda: {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")}
