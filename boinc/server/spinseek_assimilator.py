#!/usr/bin/env python3
"""The script of BOINC's script_assimilator.

It keeps each job's canonical result as spinseek_results/SEARCH/NUMBER.result in the project's
folder, and lists failed jobs in spinseek_results/failed.txt. The daemon stops for good on any
status but 0, so that is kept for when going on would lose a result.
"""

import os
import sys
from pathlib import Path

from spinseek_project import PROJECT, job_of

RESULTS = PROJECT / "spinseek_results"


def keep(output: Path) -> None:
    """The server deletes its own copy afterwards, so this one must be whole and on the disk."""
    job = job_of(output)
    folder = RESULTS / job.search
    folder.mkdir(parents=True, exist_ok=True)
    draft = folder / f"{job.number}.part"
    with draft.open("wb") as file:
        file.write(output.read_bytes())
        file.flush()
        os.fsync(file.fileno())
    draft.replace(draft.with_suffix(".result"))
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def note_failure(words: list[str]) -> None:
    """The words are the error mask, then the job's name and ids."""
    RESULTS.mkdir(exist_ok=True)
    with (RESULTS / "failed.txt").open("a") as file:
        print(*words, file=file)


def main() -> int:
    arguments = sys.argv[1:]
    try:
        if not arguments:
            raise ValueError("usage: spinseek_assimilator.py [WU_ID] RESULT | --error MASK ...")
        if arguments[0] == "--error":
            note_failure(arguments[1:])
        else:
            keep(Path(arguments[-1]))
    except (OSError, ValueError) as error:
        print(f"spinseek_assimilator: {error}", file=sys.stderr)
        return 0 if arguments[:1] == ["--error"] else 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
