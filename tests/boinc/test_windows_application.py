"""The BOINC application for Windows, under Wine. It exists only if the builder brought BOINC's
library: `tools/setup --windows -DSPINSEEK_BOINC_DIR=FOLDER`."""

import re
import subprocess
import sys
import tarfile
import time
import xml.etree.ElementTree as ET
import zipfile
from pathlib import Path
from types import SimpleNamespace

import pytest
from harness import ROOT
from slot import STATUS, Slot

BUILD = ROOT / "build-windows"
PROGRAM, FAKE = BUILD / "spinseek_boinc.exe", BUILD / "tests/fake_gpu_spinseek_boinc.exe"
pytestmark = pytest.mark.skipif(not PROGRAM.exists(), reason=f"there is no {PROGRAM}")


class WindowsSlot(Slot):
    shared_memory = "<comm_obj_name>boinc_0</comm_obj_name>"

    def __init__(self, wine, *others):
        super().__init__(*others)
        self.wine = wine

    def launch(self, program, flags, env):
        line = subprocess.list2cmdline([f"Z:{program}", *flags])
        command = ["wine", BUILD / "tests/share_file.exe", "boinc_mmap_file", "shm_boinc_0", line]
        return self.start(*command, cwd=self.folder, env=env | self.wine)


@pytest.fixture
def slot(wine, tmp_path, unit, start):
    return WindowsSlot(wine, tmp_path, unit, start)


def test_a_job_gives_linuxs_bytes_through_suspend_quit_and_restart(
    wine, spinseek, plan, tmp_path, start
):
    (whole,) = plan("--f0=30:40", "--f1=-4e-12:0")
    spinseek("units", whole.parent, "--range=0", "--jobs", "--out", tmp_path)
    spinseek("crunch", whole, "--out", tmp_path / "answer", "--backend=cpu")
    slot = WindowsSlot(wine, tmp_path, SimpleNamespace(path=tmp_path / "unit-00000.job"), start)
    (slot.folder / "shared.wu").write_text("<soft_link>../shared.wu</soft_link>\n")

    slot.run(PROGRAM, init="<ncpus>1</ncpus>")
    while slot.next_fraction() < 0.02:
        pass
    slot.send("<suspend/>")
    time.sleep(1)
    saved = slot.text("checkpoint")
    time.sleep(3)  # three checkpoints' time
    assert slot.text("checkpoint") == saved and slot.process.poll() is None
    slot.shared[STATUS] = 0
    slot.send("<resume/>")
    assert slot.next_fraction() < slot.next_fraction()
    slot.send("<quit/>")
    assert "progress is saved" in slot.wait()
    assert not slot.text("boinc_finish_called") and not slot.result.exists()

    slot.run(PROGRAM, init="<ncpus>2</ncpus>")
    assert "resuming from" in slot.wait()
    assert slot.text("boinc_finish_called").startswith("0")
    assert slot.result.read_bytes() == (tmp_path / "answer").read_bytes()


def test_a_hang_is_a_temporary_exit_and_an_abort_is_obeyed(slot):
    slot.run(FAKE, "--hang-timeout=0.03", hang_after=1)
    slot.wait()
    assert "fake CUDA GPU 2 hung" in slot.text("boinc_temporary_exit")
    slot.run(FAKE, trial_seconds=0.1)
    slot.next_fraction()
    slot.send("<abort/>")
    slot.wait(194)


def test_a_gpu_that_opencl_lacks_is_waited_for(slot):
    slot.run(
        PROGRAM, init="<gpu_type>ATI</gpu_type>\n<gpu_opencl_dev_index>0</gpu_opencl_dev_index>"
    )
    slot.wait()
    assert "OpenCL does not have the assigned GPU" in slot.text("boinc_temporary_exit")


def test_a_project_folder_in_the_systems_code_page(slot, unit):
    slot.run(FAKE, init="<project_dir>C:\\Donn&#233;es</project_dir>")
    slot.wait()
    assert slot.result.read_bytes() == unit.answer


def test_the_archives_have_a_whole_app_version_for_each_class(volunteer, tmp_path):
    script = [sys.executable, "-B", ROOT / "packaging/make_boinc.py"]
    subprocess.run([*script, volunteer, tmp_path, "--windows", PROGRAM], check=True)
    with tarfile.open(*tmp_path.glob("*project.tar.gz")) as project:
        names = [name for name in project.getnames() if "/windows_x86_64__" in name]
        assert {"mt", "opencl_amd"} <= set(re.findall(r"__spinseek_(\w+)/", " ".join(names)))
        for version in (Path(name) for name in names if name.endswith("version.xml")):
            for file in ET.parse(project.extractfile(str(version))).iter("physical_name"):
                assert str(version.with_name(file.text)) in names
    with zipfile.ZipFile(*tmp_path.glob("*windows.zip")) as bundle:
        (program,) = {each.text for each in ET.parse(bundle.open("app_info.xml")).iter("file_name")}
        assert program.endswith(".exe") and bundle.read(program).startswith(b"MZ")
    imports = subprocess.check_output(["objdump", "-p", PROGRAM], text=True).lower()
    assert not re.search(r"dll name: (opencl|nvcuda|lib)", imports)
