"""A project goes on from the files that a release's scripts kept. tests/write_samples.py tells how
the sample was made: its search is paused, its first unit came back, and its second failed."""

import json
import shutil

import pytest
from harness import ROOT
from mock_project import Project
from released import key_paths

SAMPLE = ROOT / "tests/folder/samples/0.3.0/project"


@pytest.fixture
def project(tmp_path, build):
    project = Project(tmp_path / "project").install(build / "spinseek")
    shutil.copytree(SAMPLE, project.folder, symlinks=True, dirs_exist_ok=True)
    return project


def test_the_status_is_as_the_release_gave_it(project):
    (before,) = json.loads((SAMPLE / "status.json").read_text())
    (now,) = json.loads(project.run("status", "--json").stdout)
    assert (now["name"], now["state"], now["done"]) == ("autumn", "paused", 1)
    assert all(now[key] == before[key] for key in ("search_id", "units", "issued", "failed_units"))
    assert key_paths(before) <= key_paths(now)


def test_the_generator_goes_on_where_it_stopped_and_on_the_same_terms(project):
    project.run("generator", "run", "--once")
    assert project.jobs() == []
    project.run("generator", "resume", "autumn")
    project.run("generator", "run", "--once")
    (status,) = json.loads(project.run("status", "--json").stdout)
    units = [job["wu_name"].split("_", 2)[2] for job in project.jobs()]
    assert set(units) == {"1_try2", *map(str, range(2, status["units"]))}
    assert {float(job["delay_bound"]) for job in project.jobs()} == {5 * 86400}
