"""The rows of the web preferences, and the plan classes that they choose."""

import json
import re
import shutil
import subprocess
import tarfile
import xml.etree.ElementTree as ET

import pytest
from harness import ROOT
from mock_project import Project


def submitted(**form):
    """The tags that the form stores, and its errors."""
    if not shutil.which("php"):
        pytest.skip("php is not installed")
    code = """require $argv[1];
        $_GET = json_decode($argv[2], true);
        $error = false;
        echo json_encode([spinseek_prefs_parse_form($error), $error]);"""
    fields = json.dumps({f"spinseek_{name}": str(value) for name, value in form.items()})
    command = ["php", "-r", code, ROOT / "boinc/server/spinseek_prefs.inc", fields]
    xml, errors = json.loads(subprocess.check_output(command))
    return {entry.tag: entry.text for entry in ET.fromstring(f"<all>{xml}</all>")}, errors


@pytest.fixture(scope="module")
def classes(build, volunteer, tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("project")).install(build / "spinseek")
    with tarfile.open(project.package(volunteer, "project")) as archive:
        return ET.parse(archive.extractfile("spinseek_plan_classes.xml")).getroot()


def cores_for_a_task(classes, gpu_class, preferences):
    """This chooses as BOINC's scheduler does, and there must be one choice."""

    def is_chosen(plan_class):
        value = preferences.get(plan_class.findtext("project_prefs_tag"))
        if value is None:
            return plan_class.find("project_prefs_default_true") is not None
        return re.search(plan_class.findtext("project_prefs_regex"), value)

    family = (each for each in classes if each.findtext("name").startswith(gpu_class))
    (chosen,) = filter(is_chosen, family)
    return float(chosen.findtext("avg_ncpus"))


def test_the_web_form_keeps_only_numbers_in_range(classes):
    kept, errors = submitted(
        gpu_share=0.5, gpu_duty="5</a>", gpu_max_temp=79.6, reserve_core_every=-1
    )
    assert kept == {
        "spinseek_gpu_share": "0.5",
        "spinseek_gpu_max_temp": "80",
        "spinseek_cpu_percent": "0",
    }
    assert errors == {"spinseek_gpu_duty": True, "spinseek_reserve_core_every": True}
    assert {tag.text for tag in classes.iter("gpu_utilization_tag")} == {"spinseek_gpu_share"}


@pytest.mark.parametrize(("gpu", "cores"), [("nvidia", 0.05), ("amd", 1), ("intel_gpu", 1)])
def test_an_unmeasured_driver_gets_a_core_to_spin_on(classes, gpu, cores):
    for preferences in {}, submitted(gpu_share=0.5)[0]:
        assert cores_for_a_task(classes, f"spinseek_opencl_{gpu}", preferences) == cores


@pytest.mark.parametrize("further", [1, 2, 3, 9])
def test_a_core_is_reserved_for_every_so_many_further_tasks(classes, further):
    for tasks, share in (1, 1), (2, 0.5), (3, 0.33), (4, 0.25), (5, 0.2), (10, 0.1):
        preferences, errors = submitted(gpu_share=share, reserve_core_every=further)
        wanted = 1 + (tasks - 1) // further
        for gpu in "spinseek_opencl_nvidia", "spinseek_opencl_amd":
            reserved = int(tasks * cores_for_a_task(classes, gpu, preferences))
            assert not errors and (reserved == wanted if tasks <= 4 else reserved >= wanted)
