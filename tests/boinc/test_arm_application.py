"""The BOINC application of `tools/setup --aarch64`, as a project sends it, under qemu-user."""

import shutil
import subprocess
import sys
import xml.etree.ElementTree as ET
from types import SimpleNamespace

import pytest
from harness import ROOT
from slot import Slot

PROGRAM = ROOT / "build-aarch64/spinseek_boinc"
QEMU = ["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"]
pytestmark = pytest.mark.skipif(
    not (PROGRAM.exists() and shutil.which(QEMU[0])), reason=f"this needs {PROGRAM} and qemu-user"
)


@pytest.fixture(scope="module")
def project(volunteer, tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    script = [sys.executable, "-B", ROOT / "packaging/make_boinc.py"]
    subprocess.run([*script, volunteer, folder, "--arm", PROGRAM], check=True)
    subprocess.run(["tar", "-xf", *folder.glob("*project.tar.gz")], cwd=folder, check=True)
    return folder


def test_there_are_app_versions_and_a_bundle(project):
    versions = {
        path.name.split("__")[1]: path
        for path in project.glob("apps/*/*/aarch64-unknown-linux-gnu__*")
    }
    assert {"spinseek_mt", "spinseek_opencl_amd", "spinseek_opencl_nvidia"} <= set(versions)
    assert "spinseek_cuda" not in versions
    for folder in versions.values():
        listed = {entry.text for entry in ET.parse(folder / "version.xml").iter("physical_name")}
        assert listed | {"version.xml"} == {path.name for path in folder.iterdir()}
    (licenses,) = versions["spinseek_mt"].glob("*LICENSES.txt")
    assert "source package boinc" in licenses.read_text()
    assert list(project.glob("*-volunteer-aarch64.tar.gz"))


def test_it_gives_the_same_bytes_through_a_quit_and_a_restart(
    project, plan, spinseek, tmp_path, start
):
    (program,) = project.glob("apps/*/*/aarch64-*__spinseek_mt/*_boinc")
    (unit,) = plan("--f0=30.2:30.4", "--f1=-5e-12:0", "--harmonics=1", "--follow-up=2")
    spinseek("crunch", unit, "--out", tmp_path / "answer", "--backend=cpu")
    slot = Slot(tmp_path, SimpleNamespace(path=unit), start)

    slot.run(*QEMU, program, init="<ncpus>1</ncpus>")
    while slot.next_fraction() < 0.1:
        slot.beat()
    slot.send("<quit/>")
    assert "progress is saved" in slot.wait()
    assert not slot.text("boinc_finish_called") and not slot.result.exists()

    slot.run(*QEMU, program, init="<ncpus>2</ncpus>")
    log = slot.wait()
    assert "NEON" in log and "resuming from" in log
    assert slot.text("boinc_finish_called").startswith("0")
    assert slot.result.read_bytes() == (tmp_path / "answer").read_bytes()
