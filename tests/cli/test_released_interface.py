"""What scripts may rely on. released_interface.txt only ever grows."""

import json
import re
from pathlib import Path

import pytest
from released import check_recorded, key_paths, read_names

RELEASED = Path(__file__).with_name("released_interface.txt")
BOX = "--f0 30.29:30.31 --window 262144 --backend cpu"
REGIONS = "--f0 30:30.1 --by-region --budget 1s --budget-device cpu-core --backend cpu"
ORBIT = "--pb 0.4 --a1 0.02 --tasc 55200"
GPU_BENCH = "bench --photons 2000 --log2-cells 14 --f1-steps 3 --templates 5 --skip-defaults"
RUNS = [
    f"simulate --out p.fits --photons 1500 --source-fraction 0.6 --f0 30.3 --f1 0 {ORBIT}",
    "simulate --out noise.fits --no-pulsar",
    "inspect p.fits",
    "inspect p.fits --energy 1e7:",
    "inspect p.fits --weights absent",
    "fold p.fits --par p.par --window 262144",
    "refine p.fits --par p.par --out refined",
    "refine noise.fits --par p.par --out unrefined",
    "toas p.fits --par p.par --out p.tim",
    f"plan p.fits {BOX} --dry-run",
    f"search p.fits {BOX} {ORBIT} --out found",
    f"search p.fits {BOX} {ORBIT} --ra 150.02 --dec 20 --out askew",
    f"search noise.fits {BOX} --sky-ellipse 2,1,0 --out limit",
    f"plan noise.fits {REGIONS} --dry-run",
    f"search noise.fits {REGIONS} --out regions",
    "merge regions --out merged-regions",
    "search noise.fits --f0 0.009:0.011 --window 262144 --backend cpu --out part",
    "merge part --out merged-part",
    "merge found --out merged",
    "merge limit --out merged-limit",
    f"survey sources.csv {BOX} --out survey",
    "status found",
    "cost found/unit-00000.wu",
    f"inject {BOX} --runs 1 --levels 0",
    "bench --backend cpu --log2-cells 12 --templates 1 --photons 500",
    "devices",
]


@pytest.fixture(scope="module")
def baseline(spinseek):
    """A back end that has the library recipe, without which `bench` prints no figures for it."""
    devices = json.loads(spinseek("devices", "--json").stdout)["devices"]
    return next((device["backend"] for device in devices if device["backend"] != "cpu"), None)


@pytest.fixture(scope="module")
def interface(spinseek, baseline, tmp_path_factory):
    """Pairs of a command and one of its flags or JSON keys."""
    folder = tmp_path_factory.mktemp("interface")
    (folder / "sources.csv").write_text("photons\nnoise.fits\n")
    found = set()
    for command in re.findall(r"^  ([a-z]+) ", spinseek("--help").stdout, re.MULTILINE):
        flags = re.findall(r"^  (--[\w-]+)", spinseek(command, "--help").stdout, re.MULTILINE)
        found |= {(command, flag) for flag in flags}
    for run in RUNS + ([f"{GPU_BENCH} --backend {baseline}"] if baseline else []):
        printed = json.loads(spinseek(*run.split(), "--json", cwd=folder).stdout)
        found |= {(run.split()[0], path) for path in key_paths(printed)}
    return found


def test_every_released_flag_and_key_is_still_there(interface, baseline):
    released = read_names(RELEASED)
    assert ("search", ".candidates.f0") in released
    if not baseline:
        released = {(command, name) for command, name in released if ".library." not in name}
    assert released - interface == set()


def test_every_flag_and_key_is_recorded(interface, pytestconfig):
    check_recorded(RELEASED, interface, pytestconfig)
