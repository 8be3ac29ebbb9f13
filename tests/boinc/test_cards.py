"""The real programs on volunteers' cards and drivers, as stand-ins play them."""

import json
import re
import shutil

import pytest
from harness import oclgrind_driver
from stand_in import losses_file

on_cuda = pytest.mark.parametrize("driver", ["cuda"], indirect=True)
on_opencl = pytest.mark.parametrize("driver", ["opencl"], indirect=True)


@pytest.mark.parametrize(
    ("driver", "fault"),
    [
        *(("cuda", {"error": error}) for error in (702, 719, 999)),
        ("opencl", {"error": -5}),
        ("opencl", {"error": -9999, "quiet_loss": 1}),
    ],
    indirect=["driver"],
)
def test_crunch_outlives_lost_contexts(driver, fault, spinseek, build, short_unit, tmp_path):
    calls = driver.random_losses(build / "spinseek", short_unit.path, tmp_path, 3)
    env = driver.env(losses=losses_file(tmp_path, calls), **fault)
    out = tmp_path / "result"
    said = spinseek("crunch", short_unit.path, "--out", out, *driver.flags, env=env).stderr
    losses = re.findall(rf"lost its context \(.*error {fault['error']}\); restarting", said)
    assert losses and re.findall(r"Launches are 1/(\d+)", said) == ["4", "16", "16"][: len(losses)]
    assert "resuming from" in said
    assert out.read_bytes() == short_unit.answer


@pytest.mark.parametrize("driver", ["cuda", "opencl"], indirect=True)
def test_a_card_that_always_fails_is_named_after_four_tries(driver, spinseek, short_unit, tmp_path):
    env = driver.env(losses=losses_file(tmp_path, [1] * 5))
    command = ["crunch", short_unit.path, "--out", tmp_path / "result", *driver.flags]
    said = spinseek(*command, env=env, status=3).stderr
    assert re.search(f"{driver.card}.* failed 4 times", said.splitlines()[-1])
    assert (tmp_path / "losses").read_text().split() == ["1"]
    assert not (tmp_path / "result").exists()


@on_cuda
@pytest.mark.parametrize(
    ("name", "has_tensor_cores"),
    [
        ("NVIDIA GeForce GTX 1660 SUPER", False),
        ("NVIDIA GeForce MX450", False),
        ("NVIDIA GeForce RTX 2060", True),
        ("Tesla T4", True),
    ],
)
def test_only_real_tensor_cores_run_unraced(driver, name, has_tensor_cores, spinseek):
    task = "--log2-cells=16 --photons=100 --f1-steps=1 --templates=1 --baseline=none --json"
    command = ["bench", *task.split(), "--skip-defaults", "--skip-searches", *driver.flags]
    timed = json.loads(spinseek(*command, env=driver.env(name=name, capability=75)).stdout)
    assert timed["fused"]["variant"].startswith("tensor") == has_tensor_cores


@on_opencl
@pytest.mark.parametrize(
    ("buses", "same_cards"), [("33", {1: 0}), ("03", {0: 1}), ("00", {1: 0}), ("34", {})]
)
def test_a_card_with_two_drivers_is_opened_once(driver, buses, same_cards, spinseek, tmp_path):
    if not oclgrind_driver():
        pytest.skip("Oclgrind is not installed")
    vendors = tmp_path / "vendors"
    vendors.mkdir()
    shutil.copy("/etc/OpenCL/vendors/pocl.icd", vendors)
    (vendors / "second.icd").write_text(str(oclgrind_driver()))
    env = driver.env(buses=buses) | {"OCL_ICD_VENDORS": str(vendors)}
    env["OCLGRIND_BUILD_OPTIONS"] = "-O0 -disable-llvm-passes"
    listed = json.loads(spinseek("devices", "--json", env=env).stdout)["devices"]
    twins = {
        each["device"]: each["same_card_as"] for each in listed if each["same_card_as"] is not None
    }
    assert twins == same_cards

    # This is refused only once the devices are open, which spares the simulator a task.
    command = (
        "bench --backend=opencl --all-gpus --variant=tensor-byte --log2-cells=10 --photons=100"
    )
    said = spinseek(*command.split(), env=env, status=2).stderr
    opened = re.findall(r"OpenCL (\d)", re.search("Device: .*", said)[0])
    assert set(map(int, opened)) == {0, 1} - set(same_cards)


@on_opencl
def test_the_temperature_limit_holds_on_nvidias_opencl(driver, build, short_unit, start, tmp_path):
    sensor, out = tmp_path / "sensor", tmp_path / "result"
    sensor.write_text("85")
    env = driver.env(name="fake CUDA GPU 2")
    env |= {"LD_LIBRARY_PATH": str(build / "tests/nvml"), "FAKE_GPU_TEMPERATURE": str(sensor)}
    command = ["crunch", short_unit.path, "--out", out, "--gpu-max-temp=80", *driver.flags]
    process = start(build / "spinseek", *command, env=env)
    assert any("the GPU is at 85 C" in line for line in process.stderr)
    assert not out.exists()
    sensor.write_text("70")
    assert process.wait(timeout=120) == 0
    assert out.read_bytes() == short_unit.answer
