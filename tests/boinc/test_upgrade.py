"""A project upgrades with jobs of an earlier scoring in flight, by the steps of its manual."""

import json
import re
import shutil

import pytest
from harness import ROOT
from mock_project import Project

# Release 0.2 wrote this plan of three units with scoring 1, its first unit, and that one's result.
OLD = ROOT / "tests/folder/samples/0.2.0/lazy-scoring-1/out"
OLD_RESULT = (OLD / "unit-00000.result").read_bytes()
SEARCH = json.loads((OLD / "plan.json").read_text())["search_id"]


@pytest.fixture
def project(tmp_path, build):
    """The search is as the earlier generator left it, with the first unit's job in flight."""
    project = Project(tmp_path / "project").install(build / "spinseek")
    project.run("stage", OLD / "unit-00000.wu")
    folder = project.folder / "spinseek_searches" / SEARCH
    folder.mkdir(parents=True)
    for name in "plan.json", "plan.bin":
        shutil.copy(OLD / name, folder)
    (folder / "terms.json").write_text(json.dumps({"appname": "spinseek", "credit": "1"}))
    (folder / "issued.txt").write_text("1\n")
    project.sql("INSERT INTO app (id, name) VALUES (2, 'spinseek3')")
    return project


def move_to_new_application(project):
    project.run(
        "generator", "add", project.folder / "spinseek_searches" / SEARCH, "--app=spinseek3"
    )
    project.run("generator", "run", "--once")


def crunch(project, spinseek, job, replica=0):
    out = project.folder / f"{job['wu_name']}.result"
    spinseek("crunch", project.staged()[job["input"]], "--backend=cpu", "--out", out)
    return project.receive(job, out.read_bytes(), replica)


def test_the_scripts_know_the_programs_scoring(spinseek):
    script = (ROOT / "boinc/server/spinseek_plans.py").read_text()
    (scoring,) = re.findall(r"^SCORING = (\d+)$", script, re.MULTILINE)
    assert spinseek("--version").stdout.endswith(f"scoring {scoring}\n")


def test_the_old_application_gets_no_unit_that_it_cannot_read(project):
    assert "--app NAME" in project.run("generator", "run", "--once", status=1).stderr
    project.run("assimilator", "--error", 2, project.jobs()[0]["wu_name"], 1, 0)
    project.run("generator", "run", "--once", status=1)
    assert len(project.jobs()) == 1

    move_to_new_application(project)
    new = {job["wu_name"].split("_", 2)[2]: job for job in project.jobs()[1:]}
    assert sorted(new) == ["0_try2", "1", "2"]
    assert all(job["appname"] == "spinseek3" and "scoring" not in job for job in new.values())


def test_old_copies_are_paid_and_merge_with_the_new_jobs(project, spinseek):
    move_to_new_application(project)
    old, *new = project.jobs()
    copies = [project.receive(old, OLD_RESULT, replica) for replica in range(2)]
    for copy in copies:
        project.run("validator", copy)
    project.run("validator", *copies)
    project.run("assimilator", 1, copies[0])
    for job in new:
        result = crunch(project, spinseek, job)
        project.run("validator", result)
        project.run("assimilator", 2, result)

    (status,) = json.loads(project.run("status", "--json").stdout)
    assert status["done"] == status["units"] == 3
    assert (project.folder / "spinseek_results" / SEARCH / "0.result").read_bytes() == OLD_RESULT


def test_true_results_of_two_scorings_do_not_confirm_each_other(project, spinseek):
    (job,) = project.jobs()
    old, new = project.receive(job, OLD_RESULT), crunch(project, spinseek, job, replica=1)
    for result in old, new:
        project.run("validator", result)
    project.run("validator", old, new, status=1)
    assert "different scorings" in spinseek("validate", old, new, status=1).stderr


def test_a_lost_old_input_is_waited_for_and_not_replaced_by_another(project):
    move_to_new_application(project)
    job = project.jobs()[0]
    lost = project.staged()[job["input"]]
    lost.unlink()
    (project.folder / "stop_daemons").touch()
    project.run("validator", project.receive(job, OLD_RESULT), status=3)
    assert not lost.exists()
