"""Tasks that are killed at random moments. SPINSEEK_KILLED_RUNS sets how many."""

import os
import random
import signal
import subprocess
import time

RUNS = int(os.environ.get("SPINSEEK_KILLED_RUNS", 15))


def test_killed_runs_all_finish_with_the_same_bytes(plan, start, build, tmp_path):
    (unit,) = plan("--f0=30.2:30.4", "--f1=-1e-11:0", "--harmonics=1", "--transform-size=65536")
    out = tmp_path / "result"
    command = [build / "spinseek", "crunch", unit, "--out", out, "--checkpoint-interval=0"]
    command += ["--backend=cpu"]
    began = time.monotonic()
    subprocess.run(command, check=True, capture_output=True)
    whole_run = time.monotonic() - began
    answer = out.read_bytes()

    chance = random.Random(1)
    kills = resumes = 0
    for _ in range(RUNS):
        out.unlink()
        status, patience, kills_before = None, whole_run, kills
        while status != 0 or kills == kills_before:
            if status == 0:  # before the kill came, so this run does not count
                out.unlink()
                patience /= 2
            process = start(*command, f"--nthreads={chance.randint(1, 2)}")
            time.sleep(chance.uniform(0, patience))
            process.kill()
            messages, status = process.communicate()[1], process.returncode
            assert status in (0, -signal.SIGKILL) and "warning" not in messages, messages
            assert not out.exists() or out.read_bytes() == answer
            kills += status != 0
            resumes += "resuming from" in messages
            patience *= 1.1  # in case the machine has become busier
        assert list(tmp_path.iterdir()) == [out]
    print(f"{RUNS} runs, {kills} kills, {resumes} resumed from a checkpoint")
    assert resumes > 0
