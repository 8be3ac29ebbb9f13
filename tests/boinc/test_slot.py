"""The volunteer's executable in a slot."""

import re
import subprocess
import time

import pytest
from harness import fake_gpu, flip_bit, wait_for
from slot import GPU, STATUS, Slot


@pytest.fixture
def slot(tmp_path, unit, start):
    return Slot(tmp_path, unit, start)


def test_a_task_obeys_the_client_over_the_volunteers_mistakes(slot, fake_volunteer, unit):
    flags = "--device 0 --f0 3 --unit x --fft library --sleepTimeFFT -20 --gpu-duty"
    slot.run(fake_volunteer, *flags.split())
    log = slot.wait()
    assert "Device: fake CUDA GPU 2" in log
    ignored = set(re.findall(r"warning: ignoring '(--[\w-]+)", log))
    assert ignored == {"--device", "--f0", "--unit", "--fft", "--gpu-duty"}
    assert "transforms (--sleepTimeFFT -20)" in log
    assert slot.text("boinc_finish_called").startswith("0")
    assert slot.result.read_bytes() == unit.answer
    assert not list(slot.folder.glob("checkpoint*"))


def test_quit_saves_and_the_cpu_resumes(slot, fake_volunteer, volunteer, unit):
    slot.run(fake_volunteer, trial_seconds=0.02)
    fractions = [slot.next_fraction() for _ in range(3)]
    assert 0 < fractions[0] < fractions[1] < fractions[2] < 1
    slot.send("<quit/>")
    slot.wait()
    assert not slot.text("boinc_finish_called") and not slot.result.exists()

    slot.run(volunteer, init="<ncpus>3</ncpus>")
    log = slot.wait()
    assert "resuming from" in log and "3 threads" in log
    assert slot.result.read_bytes() == unit.answer


def test_a_suspended_task_stands_still_and_can_be_aborted(slot, fake_volunteer):
    slot.run(fake_volunteer, trial_seconds=0.005)
    before = slot.next_fraction()
    slot.send("<suspend/>")
    time.sleep(5)  # long enough to have finished
    slot.shared[STATUS] = 0
    slot.send("<resume/>")
    assert before <= slot.next_fraction() < 0.9
    slot.send("<suspend/>")
    slot.send("<abort/>")
    slot.wait(194)
    assert not slot.result.exists()


def web_preferences(**values):
    rows = "".join(f"<spinseek_{tag}>{value}</spinseek_{tag}>\n" for tag, value in values.items())
    return f"{GPU}\n<project_preferences>\n{rows}</project_preferences>"


@pytest.mark.parametrize("flags, duty", [([], 70), (["--gpu-duty=90"], 90)])
def test_web_preferences_hold_unless_a_flag_overrules_them(slot, fake_volunteer, flags, duty):
    init = web_preferences(gpu_duty=70, gpu_max_temp="warm")
    slot.run(fake_volunteer, "--memory_size_mb", 768, *flags, init=init)
    log = slot.wait()
    assert f"--gpu-duty {duty}\n" in log
    assert re.findall("ignoring '(.*?)'", log) == ["--gpu-max-temp=warm"]


def test_a_hot_gpu_pauses_the_task_until_it_cools(slot, fake_volunteer, build, unit, monkeypatch):
    monkeypatch.setenv("LD_LIBRARY_PATH", str(build / "tests/nvml"))
    sensor = slot.folder / "sensor"
    sensor.write_text("85")
    init = web_preferences(gpu_max_temp=80)
    slot.run(fake_volunteer, init=init, temperature=sensor, trial_seconds=0.001)
    wait_for(lambda: "the GPU is at 85 C" in slot.text("stderr.txt"), "a pause")
    assert max(slot.next_fraction() for _ in range(3)) < 0.5
    sensor.write_text("70")
    slot.wait()
    assert slot.result.read_bytes() == unit.answer


def test_the_log_says_what_was_searched_and_found(volunteer, plan, tmp_path):
    (unit,) = plan("--f0=30.2:30.4", "--harmonics=1")
    subprocess.run([volunteer, "--unit", unit, "--backend=cpu"], cwd=tmp_path, check=True)
    log = (tmp_path / "stderr.txt").read_text()
    searched = re.search(r"the source .*at RA [\d.]+, Dec \S+ for pulses of (\S+) to (\S+) Hz", log)
    assert tuple(map(float, searched.groups())) == pytest.approx((30.2, 30.4), abs=0.01)
    assert re.search(r"best score: S = [\d.]+ at .* H = [\d.]+ at 30\.300000 Hz", log)


def test_quit_is_obeyed_while_the_gpu_hangs(slot, fake_volunteer):
    slot.run(fake_volunteer, hang_after=100)
    slot.next_fraction()
    slot.send("<quit/>")
    assert "progress is saved" in slot.wait()


def test_a_task_whose_client_died_saves_and_leaves(slot, fake_volunteer, start):
    client = start("sleep", "100")
    slot.run(
        fake_volunteer, init=f"{GPU}\n<client_pid>{client.pid}</client_pid>", trial_seconds=0.1
    )
    client.kill()
    client.wait()
    assert "progress is saved" in slot.wait()
    assert not slot.text("boinc_finish_called")


def test_a_missing_gpu_is_a_temporary_exit(slot, fake_volunteer):
    slot.run(fake_volunteer, vanish_after=100)
    slot.wait()
    assert slot.text("boinc_temporary_exit") == "300\nfake CUDA GPU 2 is gone\n"
    assert slot.text("checkpoint") and not slot.text("boinc_finish_called")


def test_hangs_are_temporary_exits_until_there_are_too_many(slot, fake_volunteer):
    for _ in range(3):
        slot.run(fake_volunteer, "--hang-timeout=0.03", hang_after=1)
        slot.wait()
        assert "fake CUDA GPU 2 hung" in slot.text("boinc_temporary_exit")
        (slot.folder / "boinc_temporary_exit").unlink()
    slot.run(fake_volunteer, "--hang-timeout=0.03", hang_after=1)
    slot.wait(3)
    assert "failed 4 times" in slot.text("boinc_finish_called")


def test_a_result_that_cannot_be_written_is_a_temporary_exit(slot, volunteer):
    (slot.folder / "result").write_text("<soft_link>../missing/output</soft_link>\n")
    slot.run(volunteer, init="")
    slot.wait()
    assert "output: cannot write it" in slot.text("boinc_temporary_exit")


def test_a_damaged_unit_fails_the_task(slot, volunteer):
    flip_bit(slot.unit)
    slot.run(volunteer, init="")
    assert "../input: it is damaged" in slot.wait(2)
    assert not slot.result.exists()


def test_standalone(volunteer, unit, tmp_path):
    assert "--sleepTimeFFT" in subprocess.check_output(
        [volunteer, "--help"], text=True, cwd=tmp_path
    )
    command = [volunteer, "--unit", unit.path, "--out", "answer", "--backend", "cpu"]
    subprocess.run(command, cwd=tmp_path, check=True)
    assert (tmp_path / "answer").read_bytes() == unit.answer


def test_the_program_checks_and_times_a_machine(volunteer, spinseek, tmp_path):
    def run(*words, status=0):
        done = subprocess.run([volunteer, *words], cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == status, done.stderr
        return done.stdout + done.stderr

    assert spinseek("devices").stdout in run("devices")
    assert "passed" in run("selftest", "--backend=cpu")
    task = "--backend=cpu --log2-cells=12 --templates=1 --photons=500 --skip-searches"
    assert "us a trial" in run("bench", *task.split())
    assert "spinseek_boinc tune" in run("tune", "--help")
    assert "selftset" in run("selftset", status=2)
    assert not list(tmp_path.iterdir())


def test_bench_does_without_a_library_that_is_not_installed(fake_volunteer):
    task = "bench --log2-cells=12 --templates=1 --photons=500 --skip-defaults --skip-searches"
    done = subprocess.run([fake_volunteer, *task.split()], capture_output=True, text=True)
    assert done.returncode == 0 and "us a trial" in done.stdout
    assert "there is no fake FFT library" in done.stderr


def test_a_commands_name_in_a_slot_is_only_a_mistake(slot, fake_volunteer, unit):
    slot.run(fake_volunteer, "selftest")
    log = slot.wait()
    assert "ignoring 'selftest'" in log
    assert re.search(r"using [\d.]+% of a core, where BOINC reserved 5%", log)
    assert slot.result.read_bytes() == unit.answer


def test_standalone_restarts_itself_after_a_hang(fake_volunteer, unit, tmp_path):
    command = [fake_volunteer, "--unit", unit.path, "--hang-timeout=0.03"]
    assert subprocess.run(command, cwd=tmp_path, env=fake_gpu(hang_after=1)).returncode == 3
    assert (tmp_path / "stderr.txt").read_text().count("restarting") == 3


def test_the_executable_links_no_astronomy_library(volunteer):
    assert not re.search("fits|erfa|fftw", subprocess.check_output(["ldd", volunteer], text=True))
