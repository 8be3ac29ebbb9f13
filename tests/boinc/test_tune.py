"""tune, and what it does to a volunteer's app_config.xml."""

import subprocess
import xml.etree.ElementTree as ET

import pytest
from harness import ROOT, fake_gpu

THEIRS = """<?xml version="1.0"?>
<!-- tuned by hand & kept: <app><name>spinseek</name></app> -->
<app_config>
\t<app><name>other</name><gpu_versions><gpu_usage>.25</gpu_usage></gpu_versions></app>
\t<app>
\t\t<name> spinseek </name>
\t\t<max_concurrent>4</max_concurrent>
\t\t<gpu_versions><gpu_usage>1.0</gpu_usage><cpu_usage>0.9</cpu_usage></gpu_versions>
\t</app>
\t<app_version>
\t\t<app_name>spinseek</app_name><plan_class>spinseek_cuda</plan_class><ngpus>1.0</ngpus>
\t\t<cmdline>-sleeptimefft -5 --gpu-max-temp 70</cmdline>
\t</app_version>
\t<app_version>
\t\t<app_name>spinseek</app_name><plan_class>spinseek_mt</plan_class><cmdline>a&b</cmdline>
\t</app_version>
\t<project_max_concurrent>6</project_max_concurrent>
</app_config>
"""


@pytest.fixture
def out(tmp_path):
    return tmp_path / "app_config.xml"


def tune(program, unit, *flags):
    command = [program, "tune", f"--unit={unit.path}", "--seconds=0.5", *flags]
    table = subprocess.check_output(command, env=fake_gpu(trial_seconds=0.002), text=True)
    return [[cell.strip() for cell in row.split("|")[1:-1]] for row in table.splitlines()[2:]]


def test_tune_writes_the_best_count_and_keeps_the_old_file(fake_spinseek, unit, out):
    out.write_text("mine")
    flags = [f"--out={out}", "--reserve-core-every=2", "--sleepTimeFFT=-20", "--app-name=a<b&c"]
    rows = tune(fake_spinseek, unit, *flags)
    assert [(row[0], row[4]) for row in rows] == [("1", "100"), ("2", "100"), ("3", "100")]

    # Fake GPUs do not compete, so the most tasks win; three of them reserve two cores.
    config = ET.parse(out)
    assert config.findtext("app/name") == "a<b&c"
    assert config.findtext("app/gpu_versions/gpu_usage") == "0.33"
    assert config.findtext("app/gpu_versions/cpu_usage") == "0.67"
    assert config.findtext("app_version/plan_class") == "spinseek_cuda"
    assert config.findtext("app_version/cmdline") == "--sleepTimeFFT -20"
    assert out.with_suffix(".xml.old").read_text() == "mine"


def test_tune_on_the_cpu_sets_threads(build, unit, out):
    tune(build / "spinseek", unit, f"--out={out}", "--backend=cpu", "--nthreads=1")
    assert ET.parse(out).findtext("app_version/cmdline") == "--nthreads 1"


def test_tune_compares_the_ways_of_waiting(fake_spinseek, unit):
    rows = tune(fake_spinseek, unit, "--waiting")
    assert [row[0] for row in rows] == ["0", "-100", "-20", "1000", "10000"]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_tune_changes_only_our_entries_and_keeps_every_backup(fake_volunteer, unit, out, line_end):
    def saved(text):
        return text.replace("\n", line_end).encode()

    out.write_bytes(saved(THEIRS))
    flags = [f"--out={out}", "--reserve-core-every=2", "--sleepTimeFFT=-20"]
    tune(fake_volunteer, unit, *flags, "--max-tasks=2")
    first = THEIRS.replace(">1.0<", ">0.5<").replace(">0.9<", ">0.5<")
    first = first.replace(
        "-sleeptimefft -5 --gpu-max-temp 70", "--gpu-max-temp 70 --sleepTimeFFT -20"
    )
    first = first.replace("\n\t</app>", "\n    <fraction_done_exact/>\n\t</app>")
    assert out.read_bytes() == saved(first)

    for _ in range(2):
        tune(fake_volunteer, unit, *flags, "--max-tasks=1")
    assert {path.name: path.read_bytes() for path in out.parent.iterdir()} == {
        "app_config.xml": saved(first.replace(">0.5<", ">1<")),
        "app_config.xml.old": saved(THEIRS),
        "app_config.xml.old2": saved(first),
    }


def test_tune_leaves_a_broken_file_alone(spinseek, out):
    broken = THEIRS.replace("\t</app>\n", "")
    out.write_text(broken)
    (line,) = spinseek("tune", "--out", out, status=2).stderr.splitlines()
    assert f"{out}: line 17: '</app_config>' comes while '<app>' is open" in line
    assert [path.read_text() for path in out.parent.iterdir()] == [broken]


def test_no_sample_file_turns_off_the_exact_progress():
    apps = [ET.parse(path).find("app") for path in ROOT.glob("config/*/app_config.xml")]
    assert apps and all(app.find("fraction_done_exact") is not None for app in apps)
