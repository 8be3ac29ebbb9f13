"""crunch, validate and selftest, when files, disks and devices let them down."""

import re
import resource
import shutil
import signal
import time

import pytest
from harness import fake_gpu, flip_bit, truncate, wait_for


@pytest.fixture
def out(tmp_path):
    return tmp_path / "result"


@pytest.fixture
def crunch_on_gpu(start, fake_spinseek, unit, out):
    def crunch(*flags, **gpu):
        command = [fake_spinseek, "crunch", unit.path, "--out", out, *flags]
        return start(*command, env=fake_gpu(**gpu))

    return crunch


def finish(process, status=0):
    messages = process.communicate(timeout=120)[1]
    assert process.returncode == status, messages
    return messages


@pytest.fixture
def half_done(crunch_on_gpu, out):
    """Leaves two checkpoints."""
    process = crunch_on_gpu("--checkpoint-interval=0", trial_seconds=0.0025, vanish_after=900)
    assert "fake CUDA GPU 0 is gone" in finish(process, 3)
    return out.with_suffix(".checkpoint")


@pytest.mark.parametrize("interrupt", [signal.SIGINT, signal.SIGTERM])
def test_ctrl_c_saves_and_another_back_end_resumes(interrupt, crunch_on_gpu, spinseek, unit, out):
    process = crunch_on_gpu("--checkpoint-interval=1", trial_seconds=0.01)
    wait_for(out.with_suffix(".checkpoint").exists, "a checkpoint")
    process.send_signal(interrupt)
    assert "progress is saved" in finish(process, -interrupt)
    assert not out.exists()

    assert "resuming from" in spinseek("crunch", unit.path, "--out", out).stderr
    assert out.read_bytes() == unit.answer
    assert list(out.parent.iterdir()) == [out]
    assert "already answers" in spinseek("crunch", unit.path, "--out", out).stderr


def test_ctrl_c_saves_even_while_the_gpu_hangs(crunch_on_gpu, out):
    process = crunch_on_gpu(hang_after=1)
    process.stderr.readline()
    time.sleep(0.5)
    process.send_signal(signal.SIGINT)
    assert "progress is saved" in finish(process, -signal.SIGINT)
    assert out.with_suffix(".checkpoint").exists()


def test_a_hang_restarts_the_command_from_its_progress(crunch_on_gpu, unit, out):
    messages = finish(crunch_on_gpu("--hang-timeout=0.3", trial_seconds=0.0025, hang_after=950))
    assert "fake CUDA GPU 0 hung" in messages
    assert "resuming from" in messages
    assert out.read_bytes() == unit.answer
    assert list(out.parent.iterdir()) == [out]


def test_repeated_hangs_end_in_an_error(crunch_on_gpu, out):
    messages = finish(crunch_on_gpu("--hang-timeout=0.03", hang_after=1), 3)
    assert messages.count("restarting") == 3
    assert re.search("fake CUDA GPU 0 hung.* failed 4 times", messages.splitlines()[-1])
    assert not out.exists()


def test_resets_are_forgiven_while_the_task_gets_further(start, fake_spinseek, make_unit, out):
    unit = make_unit(4000)
    command = [fake_spinseek, "crunch", unit.path, "--out", out]
    messages = finish(start(*command, env=fake_gpu(trial_seconds=0.0025, reset_after=1150)))
    assert messages.count("lost its context") > 3
    assert out.read_bytes() == unit.answer


def test_a_stopped_process_is_no_hang(crunch_on_gpu, unit, out):
    process = crunch_on_gpu("--hang-timeout=1", "--checkpoint-interval=0", trial_seconds=0.0005)
    wait_for(out.with_suffix(".checkpoint").exists, "a checkpoint")
    process.send_signal(signal.SIGSTOP)
    time.sleep(5)  # longer than 50 jobs
    process.send_signal(signal.SIGCONT)
    assert "hung" not in finish(process)
    assert out.read_bytes() == unit.answer


def test_a_lying_gpu_is_named_and_leaves_no_result(crunch_on_gpu, spinseek, unit, out):
    messages = finish(crunch_on_gpu("--checkpoint-interval=0", lie_after=100), 3)
    assert "fake CUDA GPU 0" in messages.splitlines()[-1]
    assert not out.exists()
    spinseek("crunch", unit.path, "--out", out)
    assert out.read_bytes() == unit.answer


@pytest.mark.parametrize("damage", [truncate, flip_bit])
def test_a_damaged_checkpoint_yields_to_the_one_before(damage, half_done, spinseek, unit, out):
    damage(half_done)
    messages = spinseek("crunch", unit.path, "--out", out).stderr
    assert f"{half_done}: it is" in messages
    assert f"resuming from {half_done}.old" in messages
    assert out.read_bytes() == unit.answer


def test_another_units_files_are_not_used(half_done, make_unit, spinseek, unit, out):
    other = make_unit(1000, seed=2)
    messages = spinseek("crunch", other.path, "--out", out).stderr
    assert messages.count("another work unit") == 2
    assert out.read_bytes() == other.answer


@pytest.mark.parametrize("damage", [truncate, flip_bit])
def test_damaged_units_and_results_get_one_line(damage, spinseek, unit, out, tmp_path):
    bad = shutil.copy(unit.path, tmp_path / "bad.wu")
    damage(bad)
    (line,) = spinseek("crunch", bad, "--out", out, status=2).stderr.splitlines()
    assert line.startswith(f"spinseek: {bad}: it is") and "damaged" in line
    assert not out.exists()

    out.write_bytes(unit.answer)
    spinseek("validate", out, "--unit", bad, status=2)
    damage(out)
    (line,) = spinseek("validate", out, status=1).stderr.splitlines()
    assert str(out) in line and "damaged" in line
    assert "counts as missing" in spinseek("crunch", unit.path, "--out", out).stderr
    assert out.read_bytes() == unit.answer


def test_the_unit_itself_is_never_the_output(spinseek, unit, tmp_path):
    for out in unit.path, tmp_path, unit.path / "below":
        spinseek("crunch", unit.path, "--out", out, status=2)


def test_a_limit_on_file_sizes_is_reported(spinseek, unit, out):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    done = spinseek("crunch", unit.path, "--out", out, status=3, preexec_fn=limit)
    assert f"{out}: cannot write it: File too large" in done.stderr
    assert not list(out.parent.iterdir())


def test_validate_compares_and_rescores(spinseek, make_unit, unit, out, tmp_path):
    other = make_unit(1000, seed=2)
    honest, stranger = unit.path.with_name("result"), other.path.with_name("result")
    out.write_bytes(unit.answer)
    spinseek("validate", out, honest, "--unit", unit.path)
    assert "different work units" in spinseek("validate", out, stranger, status=1).stderr
    assert "another work unit" in spinseek("validate", out, "--unit", other.path, status=1).stderr
    assert "not a result" in spinseek("validate", unit.path, status=1).stderr
    spinseek("validate", out, tmp_path / "missing", status=1)


def test_selftest_passes_the_cpu_and_fails_a_lying_gpu(spinseek, start, fake_spinseek):
    assert "passed" in spinseek("selftest", "--backend=cpu").stderr
    assert (
        "fake CUDA GPU 0"
        in finish(start(fake_spinseek, "selftest", env=fake_gpu(lie_after=1)), 3).splitlines()[-1]
    )
