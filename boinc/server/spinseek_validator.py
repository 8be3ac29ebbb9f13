#!/usr/bin/env python3
"""Both scripts of BOINC's script_validator.

With one file it scores the result's candidates again, against the unit that its job was sent,
unless an equal copy has passed. With two it compares them. It exits with 0 for valid or equal, and
1 for not.

A volunteer must never lose credit through a fault of the server's, so it then waits until that is
mended. BOINC's own "try again" sends out another copy each time, until the job fails unpaid. That
is used only when the wait has to end.
"""

from __future__ import annotations

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

from spinseek_project import (
    CHECKED,
    PROJECT,
    SPINSEEK,
    STOP_TRIGGER,
    Job,
    download_path,
    job_of,
    write_whole,
)

VALID = 0
INVALID = 1
TRY_AGAIN = 3

LONGEST_WAIT = 10  # seconds between tries


def uploaded(output: Path) -> bytes | None:
    try:
        return output.read_bytes()
    except FileNotFoundError:
        if not output.parent.is_dir():
            raise  # not a missing upload, but a missing upload folder
        print(f"spinseek_validator: {output}: it was not uploaded", file=sys.stderr)
        return None


def score(output: Path, job: Job) -> int:
    """Any status but VALID and INVALID is the server's fault."""
    whole, part = (download_path(f"{job.name}.{suffix}") for suffix in ("wu", "job"))
    command = [SPINSEEK, "validate", str(output), f"--unit={part if part.exists() else whole}"]
    if part.exists():
        command.append(f"--shared={download_path(job.shared_name)}")
    return subprocess.run(command, cwd=PROJECT, check=False).returncode


def make_inputs_again(job: Job) -> None:
    from spinseek_plans import find_plan  # seldom needed, and slow to import

    # A job of an earlier scoring may have had another unit than would be made now, and its
    # honest results would then fail.
    if (plan := find_plan(job.search)) and plan.shares_photons:
        plan.stage_inputs([job])


def holds(path: Path, contents: bytes) -> bool:
    return path.exists() and path.read_bytes() == contents


def check(output: Path) -> int:
    job, contents = job_of(output), uploaded(output)
    if contents is None:
        return INVALID
    if holds(CHECKED / job.name, contents) or holds(job.kept_result, contents):
        return VALID
    status = score(output, job)
    if status not in (VALID, INVALID):
        make_inputs_again(job)
        status = score(output, job)
    if status not in (VALID, INVALID):
        raise OSError(f"{output}: spinseek could not check it, and ended with status {status}")
    if status == VALID:
        write_whole(CHECKED / job.name, contents)
    return status


def compare(one: Path, other: Path) -> int:
    """BOINC has had each of them checked."""
    contents = uploaded(one)
    return VALID if contents is not None and contents == uploaded(other) else INVALID


def judge(outputs: list[Path]) -> int:
    daemon, wait = os.getppid(), 0.1
    while True:
        try:
            return check(*outputs) if len(outputs) == 1 else compare(*outputs)
        except (OSError, ValueError) as error:
            print(f"spinseek_validator: {error}; waiting for that to be mended", file=sys.stderr)
        if STOP_TRIGGER.exists() or os.getppid() != daemon:
            return TRY_AGAIN
        time.sleep(wait)
        wait = min(2 * wait, LONGEST_WAIT)


def main() -> int:
    # BOINC takes a script that a signal ended for a verdict of invalid.
    for number in signal.SIGHUP, signal.SIGINT, signal.SIGTERM:
        signal.signal(number, lambda *_: sys.exit(TRY_AGAIN))
    outputs = [Path(name).absolute() for name in sys.argv[1:]]
    try:
        if len(outputs) not in (1, 2):
            raise ValueError("usage: spinseek_validator.py RESULT [OTHER]")
        job_of(outputs[0])
        return judge(outputs)
    except Exception as error:  # Python's own status for one would mean invalid
        print(f"spinseek_validator: {error}", file=sys.stderr)
        return TRY_AGAIN


if __name__ == "__main__":
    sys.exit(main())
