"""A task keeps within the memory that the scheduler was told of, on the host and on a card."""

import json
import os
import re
import xml.etree.ElementTree as ET

import pytest
from harness import ROOT, wait_for
from slot import Slot

CLASSES = ET.parse(ROOT / "config/plan_class_spec.xml")
ON_CARD = "<gpu_type>NVIDIA</gpu_type>\n<gpu_device_num>1</gpu_device_num>"


@pytest.fixture(scope="module")
def large_unit(make_unit):
    """It has 12.08 million pairs, and enough slices for 16 threads."""
    return make_unit(1, flags=["--photons=28000", "--log2-cells=22", "--list=1"])


def peak_megabytes(slot):
    """Waits for the task's end, and gives the system's own figure."""

    def ending():
        slot.beat()
        process, status, usage = os.wait4(slot.process.pid, os.WNOHANG)
        return process and (status, usage)

    status, usage = wait_for(ending, "the task's end", 120)
    slot.process.returncode = os.waitstatus_to_exitcode(status)
    return usage.ru_maxrss / 1024


@pytest.mark.parametrize("threads", [1, 16])
def test_the_memory_of_the_plan_class_holds(volunteer, large_unit, threads, tmp_path, start):
    base, each = (int(CLASSES.findtext(f".//mem_usage_{part}_mb")) for part in ("base", "per_cpu"))
    told = base + threads * each
    slot = Slot(tmp_path, large_unit, start)
    slot.run(volunteer, "--memory_size_mb", told, init=f"<ncpus>{threads}</ncpus>")
    assert peak_megabytes(slot) < told
    log = slot.wait()
    assert "warning" not in log and (threads == 1 or re.search(r"Using 1\d of the 16 threads", log))
    assert slot.result.read_bytes() == large_unit.answer


def test_the_jobs_own_bound_holds_without_the_flag(
    volunteer, spinseek, large_unit, tmp_path, start
):
    (cost,) = json.loads(spinseek("cost", large_unit.path, "--json").stdout)
    bound = cost["least_host_bytes"]
    slot = Slot(tmp_path, large_unit, start)
    slot.run(volunteer, "--nthreads=16", init=f"<rsc_memory_bound>{bound}</rsc_memory_bound>")
    assert peak_megabytes(slot) < bound / 2**20
    assert "Using 2 of the 16 threads" in slot.wait()
    assert slot.result.read_bytes() == large_unit.answer


@pytest.mark.parametrize("driver", ["cuda"], indirect=True)
def test_the_smallest_card_that_gets_work_holds_the_reference_task(driver, spinseek):
    """A card of 768 MB reports a little less."""
    asked = [int(tag.text) for tag in CLASSES.iter() if "gpu_ram" in tag.tag]
    assert asked and max(asked) <= 720
    task = "bench --templates=1 --f1-steps=1 --baseline=none --skip-defaults --skip-searches --json"
    timed = spinseek(*task.split(), *driver.flags, env=driver.env(megabytes=min(asked)))
    assert 0 < json.loads(timed.stdout)["fused"]["gpu_memory_bytes"] < min(asked) << 20


@pytest.mark.parametrize("driver", ["cuda"], indirect=True)
def test_a_card_that_can_never_hold_a_unit_does_not_wait(driver, volunteer, unit, tmp_path, start):
    slot = Slot(tmp_path, unit, start)
    slot.run(volunteer, init=ON_CARD, env=driver.env(megabytes=1))
    assert "fake card 1 has too little free memory" in slot.wait(3)
