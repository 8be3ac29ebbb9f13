"""spinseek_setup.py on a mock project."""

import xml.etree.ElementTree as ET

import pytest
from mock_project import Project

THEIRS = "<plan_class>\n<name> mt </name>\n<max_threads>64</max_threads>\n</plan_class>"


@pytest.fixture
def project(tmp_path, build):
    project = Project(tmp_path).install(build / "spinseek")
    for name in "spinseek_mt", "spinseek_cuda", "spinseek_opencl_nvidia":
        project.sql("INSERT INTO app_version (plan_class) VALUES (?)", name)
    return project


def classes(project):
    spec = ET.parse(project.folder / "plan_class_spec.xml")
    return {entry.findtext("name").strip(): entry for entry in spec.iter("plan_class")}


def test_a_user_gets_one_copy_of_a_job_and_the_daemons_are_added_once(project):
    before = (project.folder / "config.xml").read_text()
    project.run("setup")
    assert project.run("setup").stdout == ""
    config = ET.parse(project.folder / "config.xml")
    assert [tag.text for tag in config.iter("one_result_per_user_per_wu")] == ["1"]
    programs = [command.text.split()[0] for command in config.iter("cmd")]
    assert programs == ["feeder", "spinseek_generator.py", "script_validator", "script_assimilator"]
    assert (project.folder / "config.xml.old").read_text() == before
    assert project.sql("SELECT fraction_done_exact FROM app") == [(1,)]


def test_only_unmeasured_gpu_versions_get_a_first_speed(project):
    project.sql(
        "INSERT INTO app_version (plan_class, pfc_n, pfc_avg) VALUES ('spinseek_cuda', 5, 7)"
    )
    project.run("setup")
    cpu, cuda, opencl, measured = project.sql("SELECT pfc_n, pfc_avg FROM app_version")
    assert (cpu, measured) == ((0, 0), (5, 7))
    assert cuda[0] > 100 and opencl[1] == pytest.approx(3 * cuda[1])


def test_chance_cannot_give_a_new_cuda_host_opencl(project):
    """The scheduler multiplies each class's speed by 1 + N(0, 1), but by at least 0.1."""
    project.run("setup")

    def speed(name, core=1e10, card=2.5e12):
        entry = classes(project)[name]
        on_cpu = float(entry.findtext("cpu_frac", "0.1"))
        scale = float(entry.findtext("projected_flops_scale", "1"))
        return scale / (on_cpu / core + (1 - on_cpu) / card)

    assert 0.1 * speed("spinseek_cuda") > 6 * speed("spinseek_opencl_nvidia")


def test_other_classes_stay_and_ours_are_renewed(project):
    stale = "<plan_class><name>spinseek_mt</name></plan_class>"
    spec = f"<plan_classes>\n{THEIRS}\n{stale}\n</plan_classes>\n"
    (project.folder / "plan_class_spec.xml").write_text(spec)
    project.run("setup")
    found = classes(project)
    assert found["mt"].findtext("max_threads") == "64"
    assert found["spinseek_mt"].findtext("max_threads") == "16" and len(found) == 7


def test_built_in_classes_that_are_in_use_are_not_turned_off(project):
    project.sql("INSERT INTO app_version (plan_class) VALUES ('mt')")
    assert "built-in plan classes mt," in project.run("setup", status=1).stderr
    assert not list(project.folder.glob("plan_class_spec.xml")) + list(project.folder.glob("*.old"))
    (project.folder / "sample").write_text(f"<plan_classes>{THEIRS}</plan_classes>")
    project.run("setup", "--classes", project.folder / "sample")
    assert {"mt", "spinseek_mt"} <= set(classes(project))


def test_an_unknown_application_changes_nothing(project):
    assert "no application 'spinsek'" in project.run("setup", "--app", "spinsek", status=1).stderr
    assert not list(project.folder.glob("*.old"))


def test_a_second_application_gets_its_own_daemons_beside_those_of_release_0_1(project):
    validator = "script_validator --app spinseek --init_script spinseek_validator.py"
    path = project.folder / "config.xml"
    path.write_text(path.read_text().replace("feeder -d 3", validator))
    project.sql("INSERT INTO app (id, name) VALUES (2, 'spinseek3')")
    for app in "spinseek", "spinseek3":
        project.run("setup", "--app", app)
        assert project.run("setup", "--app", app).stdout == ""
    config = ET.parse(path)
    assert [" ".join(command.text.split()[:3]) for command in config.iter("cmd")] == [
        "script_validator --app spinseek",
        "spinseek_generator.py run",
        "script_assimilator --app spinseek",
        "script_validator --app spinseek3",
        "script_assimilator --app spinseek3",
    ]
    pid_files = [tag.text for tag in config.iter("pid_file")]
    assert len(set(pid_files)) == len(pid_files) == 4
