"""The OpenCL back end from the command line: on PoCL, under Oclgrind, and with no driver."""

import glob
import json
import os
import signal
import subprocess
import time

import pytest

BOX = "--f0 29.9:29.95 --f1=-1e-14 --window 65536 --harmonics 1 --follow-up 0".split()


@pytest.fixture(scope="module")
def unit(spinseek, tmp_path_factory):
    folder = tmp_path_factory.mktemp("unit")
    spinseek("simulate", "--out", folder / "photons.fits", "--photons", 40, "--days", 5)
    spinseek("plan", folder / "photons.fits", *BOX, "--units", 1, "--out", folder / "plan")
    return min((folder / "plan").glob("*.wu"))


@pytest.fixture(scope="module")
def expected(spinseek, unit):
    spinseek("crunch", unit, "--backend", "cpu", "--out", unit.with_suffix(".cpu"))
    return unit.with_suffix(".cpu").read_bytes()


def test_a_machine_with_no_driver_still_runs(spinseek, unit, expected, tmp_path):
    (tmp_path / "none").mkdir()
    bare = {**os.environ, "OCL_ICD_VENDORS": str(tmp_path / "none"), "CUDA_VISIBLE_DEVICES": ""}
    listed = json.loads(spinseek("devices", "--json", env=bare).stdout)
    assert [device["backend"] for device in listed["devices"]] == ["cpu"]

    done = spinseek("crunch", unit, "--out", tmp_path / "auto", env=bare)
    assert "Not using OpenCL" in done.stderr and "Not using CUDA" in done.stderr
    assert (tmp_path / "auto").read_bytes() == expected

    arguments = ("crunch", unit, "--backend", "opencl", "--out", tmp_path / "named")
    assert "cannot use OpenCL" in spinseek(*arguments, env=bare, status=3).stderr


def test_follow_ups_beside_the_next_unit_change_nothing_and_survive_a_stop(
    spinseek, build, tmp_path
):
    photons = tmp_path / "photons.fits"
    spinseek("simulate", "--out", photons, "--photons", 3000, "--days", 200, "--f0", 29.92)
    box = ["--f0=29.9:29.95", "--f1=-1e-12:0", "--sky-radius=0", "--window=131072", "--units=12"]
    spinseek("search", photons, *box, "--backend=cpu", "--nthreads=1", "--out", tmp_path / "cpu")

    out = tmp_path / "opencl"
    command = ["search", photons, *box, "--backend=opencl", "--nthreads=4", "--out", out]
    with subprocess.Popen([build / "spinseek", *command]) as stopped:
        while stopped.poll() is None and not list(out.glob("*.result")):
            time.sleep(0.005)
        stopped.send_signal(signal.SIGINT)
    spinseek(*command)

    def results(folder):
        return {path.name: path.read_bytes() for path in folder.glob("*.result")}

    assert len(results(out)) == 12
    assert results(out) == results(tmp_path / "cpu")
    assert not list(out.glob("*.checkpoint*"))


def test_compiled_kernels_are_cached_and_a_damaged_cache_is_replaced(
    spinseek, unit, expected, tmp_path
):
    devices = json.loads(spinseek("devices", "--json").stdout)["devices"]
    if not any(device["backend"] == "opencl" for device in devices):
        pytest.skip("there is no OpenCL device")
    # PoCL's own cache stays where it is.
    pocl = os.environ.get("POCL_CACHE_DIR", os.path.expanduser("~/.cache/pocl/kcache"))
    env = {**os.environ, "XDG_CACHE_HOME": str(tmp_path), "POCL_CACHE_DIR": pocl}

    def crunch(name):
        spinseek("crunch", unit, "--backend", "opencl", "--out", tmp_path / name, env=env)
        assert (tmp_path / name).read_bytes() == expected
        return min((tmp_path / "spinseek").glob("kernels-*"))

    cached = crunch("cold")
    written = cached.stat().st_mtime_ns
    assert crunch("warm").stat().st_mtime_ns == written
    cached.write_bytes(cached.read_bytes()[:1000])
    assert crunch("damaged").stat().st_size > 1000


@pytest.fixture
def oclgrind():
    """Its driver, which calls itself a GPU."""
    drivers = glob.glob("/usr/lib/*/oclgrind/liboclgrind-rt-icd.so")
    drivers += glob.glob("/usr/lib/oclgrind/liboclgrind-rt-icd.so")
    if not drivers:
        pytest.skip("Oclgrind is not installed")
    return drivers[0]


def test_useless_gpus_give_way_to_a_good_one(spinseek, build, oclgrind, tmp_path):
    (tmp_path / "a.icd").write_text(str(build / "tests/kernels/libold_gpu.so"))
    (tmp_path / "b.icd").write_text(oclgrind)
    env = {**os.environ, "OCL_ICD_VENDORS": str(tmp_path), "CUDA_VISIBLE_DEVICES": ""}
    env["OCLGRIND_BUILD_OPTIONS"] = "-O0 -disable-llvm-passes"
    # Refused only once a device is open, which spares the simulator a task.
    arguments = ("bench", "--variant", "tensor-byte", "--log2-cells", 10, "--photons", 100)
    said = spinseek(*arguments, env=env, status=2).stderr
    assert "leaving out device 0" in said and "leaving out device 1" in said
    assert "Device: OpenCL 2: Oclgrind" in said
    assert "1.2 is needed" in spinseek(*arguments, "--device", 0, env=env, status=3).stderr


@pytest.mark.parametrize(("path", "group_size"), [("fused", 16), ("fused", 256), ("library", 64)])
def test_oclgrind_finds_no_race_or_stray_access(build, oclgrind, path, group_size, tmp_path):
    (tmp_path / "oclgrind.icd").write_text(oclgrind)
    log = tmp_path / "oclgrind.log"
    env = {
        **os.environ,
        "OCL_ICD_VENDORS": str(tmp_path),
        "OCLGRIND_DATA_RACES": "1",
        "OCLGRIND_MAX_WGSIZE": str(group_size),
        "OCLGRIND_LOG": str(log),
        # It cannot interpret all that LLVM's optimiser emits.
        "OCLGRIND_BUILD_OPTIONS": "-O0 -disable-llvm-passes",
    }
    command = [
        build / "tests" / "kernels_tests",
        "--no-skip",
        f"-tc=*{path} path under a simulator",
    ]
    done = subprocess.run(command, capture_output=True, text=True, check=False, env=env)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "Oclgrind" in done.stderr
    assert log.read_text() == ""
