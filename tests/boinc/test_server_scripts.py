"""The project's scripts, with stand-ins for BOINC's server, and the files in config/."""

import json
import struct
import subprocess
import sys
import xml.etree.ElementTree as ET
import zlib

import pytest
from harness import ROOT, flip_bit, truncate
from mock_project import Project


@pytest.fixture
def project(tmp_path, build, unit):
    project = Project(tmp_path / "a project").install(build / "spinseek")
    project.run("stage", unit.path.parent)
    return project


def upload(project, data, replica=0):
    return project.receive(project.jobs()[0], data, replica)


def forged(result, s):
    """The best candidate's S is raised, with checksums to match."""
    header, contents = result[:27], result[27:-8]
    claimed = next(
        contents[i : i + 8]
        for i in range(len(contents) - 7)
        if abs(struct.unpack_from("<d", contents, i)[0] - s) < 0.006
    )
    contents = contents.replace(claimed, struct.pack("<d", 99))
    body = header + contents + struct.pack(">I", zlib.adler32(contents))
    return body + struct.pack("<I", zlib.crc32(body))


def test_jobs_are_created_once_with_figures_from_their_cost(project, spinseek, unit, make_unit):
    larger = make_unit(3000, seed=2)
    assert "1 new jobs; 1 were" in project.run("stage", unit.path, larger.path).stderr
    first, second = project.jobs()
    assert project.staged()[first["input"]].read_bytes() == unit.path.read_bytes()
    (cost,) = json.loads(spinseek("cost", unit.path, "--json").stdout)
    assert cost["trials"] == 1000
    assert float(first["rsc_fpops_est"]) == pytest.approx(cost["flops"], rel=1e-3)
    assert float(first["credit"]) == pytest.approx(cost["flops"] / 4.32e11, rel=1e-3)
    assert float(second["credit"]) == pytest.approx(3 * float(first["credit"]), rel=0.1)
    assert float(first["rsc_fpops_bound"]) > 100 * cost["flops"]
    assert int(first["rsc_memory_bound"]) == cost["least_host_bytes"] < 512 << 20


def test_staging_goes_on_after_an_interruption_and_sends_a_failed_job_again(project, unit):
    (project.folder / "spinseek_staged.txt").unlink()
    assert "0 new jobs" in project.run("stage", unit.path).stderr
    (first,) = project.jobs()
    project.run("assimilator", "--error", 2, first["wu_name"], 1, 0)
    assert "1 new jobs" in project.run("stage", unit.path).stderr
    project.run("validator", project.receive(project.jobs()[1], unit.answer))


def test_inputs_are_where_boinc_looks_for_them(project):
    """The folder is the one that BOINC's dir_hier_path printed for this name."""
    code = "from spinseek_project import *; print(download_path('spinseek_input').parent.name)"
    (project.folder / "bin/where.py").write_text(code)
    command = [sys.executable, project.folder / "bin/where.py"]
    assert subprocess.check_output(command, text=True) == "389\n"


def test_nothing_is_staged_if_a_unit_is_damaged(project, make_unit):
    good, bad = make_unit(10, seed=3).path, make_unit(10, seed=4).path
    flip_bit(bad)
    assert f"{bad}: it is damaged" in project.run("stage", good, bad, status=1).stderr
    assert len(project.jobs()) == 1


def test_the_validator_accepts_only_true_answers_to_the_job(project, spinseek, unit, make_unit):
    honest = upload(project, unit.answer)
    project.run("validator", honest)
    project.run("validator", honest, upload(project, unit.answer, 1))

    said = spinseek("crunch", unit.path, "--out", project.folder / "again").stderr
    invented = upload(project, forged(unit.answer, float(said.split()[-1])), 2)
    spinseek("validate", invented)
    assert "misstates" in project.run("validator", invented, status=1).stderr
    project.run("validator", honest, invented, status=1)

    project.run("validator", upload(project, make_unit(10, seed=2).answer, 3), status=1)
    truncate(honest)
    project.run("validator", honest, status=1)
    honest.unlink()
    project.run("validator", honest, status=1)


def test_equal_copies_are_scored_once(project, unit):
    first, second, late = (upload(project, unit.answer, replica) for replica in range(3))
    assert "true to its work unit" in project.run("validator", first).stderr
    (project.folder / "bin/spinseek").unlink()
    script = project.folder / "bin/spinseek_validator.py"
    aside = script.rename(project.folder / "aside")
    project.run("validator", second)
    project.run("validator", first, second)
    aside.rename(script)
    project.run("assimilator", 1, first)
    assert not list(project.folder.glob("spinseek_checked/*"))
    project.run("validator", late)


@pytest.mark.parametrize("lost", ["download/*/*", "bin/spinseek", "config.xml"])
def test_the_validator_waits_for_the_servers_own_faults_to_be_mended(lost, project, unit, start):
    path = next(project.folder.glob(lost))
    aside = path.rename(project.folder / "aside")
    validator = start(*project.command("validator", upload(project, unit.answer)))
    assert any("waiting for that to be mended" in line for line in validator.stderr)
    aside.rename(path)
    assert validator.wait(timeout=60) == 0


def test_a_validator_that_has_to_stop_gives_no_verdict(project, unit, start):
    (project.folder / "bin/spinseek").unlink()
    result = upload(project, unit.answer)
    validator = start(*project.command("validator", result))
    assert "waiting" in validator.stderr.readline()
    validator.terminate()
    assert validator.wait(timeout=60) == 3
    (project.folder / "stop_daemons").touch()
    project.run("validator", result, status=3)


def test_the_assimilator_keeps_results_and_survives_failed_jobs(project, unit):
    for _ in range(2):
        project.run("assimilator", 7, upload(project, unit.answer))
    project.run("assimilator", "--error", 4, "spinseek_0_1", 8, 0)
    kept = project.folder / "spinseek_results"
    assert [path.read_bytes() for path in kept.glob("*/*.result")] == [unit.answer]
    assert (kept / "failed.txt").read_text() == "4 spinseek_0_1 8 0\n"
    project.run("assimilator", 7, project.upload / "spinseek_0000000000000001_5_0", status=1)


@pytest.mark.parametrize("folder, tasks", [("1-task", 1), ("2-tasks", 2), ("3-tasks", 3)])
def test_each_app_config_fits_its_number_of_tasks(folder, tasks):
    config = ET.parse(ROOT / "config" / folder / "app_config.xml")
    assert int(1 / float(config.findtext("app/gpu_versions/gpu_usage"))) == tasks


def test_plan_classes_have_names_that_the_server_types_rightly():
    words = {"nvidia": ("cuda", "nvidia"), "amd": ("ati", "amd"), "intel": ("intel_gpu",)}
    words["apple_gpu"] = ("apple_gpu",)
    for plan_class in ET.parse(ROOT / "config/plan_class_spec.xml").iter("plan_class"):
        name = plan_class.findtext("name")
        implied = [kind for kind in words if any(word in name for word in words[kind])]
        assert implied == [kind.text for kind in plan_class.iter("gpu_type")]
