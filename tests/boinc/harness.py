"""Small helpers of the tests in this folder."""

import os
import subprocess
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def fake_gpu(**settings):
    """The environment that gives the fake GPU its speed and faults."""
    return os.environ | {f"FAKE_GPU_{name.upper()}": str(value) for name, value in settings.items()}


def wait_for(condition, what, seconds=60):
    """The condition's first true value. The limit is for a busy machine, and measures nothing."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"waited in vain for {what}"
        time.sleep(0.01)
    return value


def flip_bit(path):
    data = bytearray(path.read_bytes())
    data[len(data) // 2] ^= 0x10
    path.write_bytes(data)


def truncate(path):
    path.write_bytes(path.read_bytes()[:-9])


def oclgrind_driver():
    return next(Path("/usr/lib").glob("**/liboclgrind-rt-icd.so"), None)


def can_run(*command):
    try:
        return subprocess.run(command, capture_output=True, check=False).returncode == 0
    except FileNotFoundError:
        return False
