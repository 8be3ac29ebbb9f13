"""A disk that really fills: a tiny file system in a mount namespace of the test's own."""

import subprocess

import pytest
from harness import can_run

SCRIPT = """
mount -t tmpfs -o size=64k tmpfs "$DISK" && cd "$DISK" || exit
head -c 100000 /dev/zero > filler 2> /dev/null
"$@" --out result --checkpoint-interval 0
echo "$?" *
rm filler
"$@" --out result && cp result "$DISK.result"
"""


def test_a_full_disk_gets_a_message_and_no_wrong_result(build, unit, tmp_path):
    disk = tmp_path / "disk"
    disk.mkdir()
    if not can_run("unshare", "-rm", "mount", "-t", "tmpfs", "tmpfs", disk):
        pytest.skip("cannot mount a file system in a namespace")
    crunch = [build / "spinseek", "crunch", unit.path, "--backend=cpu"]
    command = ["env", f"DISK={disk}", "unshare", "-rm", "sh", "-c", SCRIPT, "sh", *crunch]
    done = subprocess.run(command, capture_output=True, text=True, check=True)

    assert done.stdout == "3 filler\n"
    assert done.stderr.count("No space left on device; progress is not being saved") == 1
    assert "spinseek: result: cannot write it: No space left on device" in done.stderr
    assert disk.with_suffix(".result").read_bytes() == unit.answer
