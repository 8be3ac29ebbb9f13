#!/usr/bin/env python3
"""The script of BOINC's script_assimilator.

It keeps each job's canonical result as spinseek_results/SEARCH/NUMBER.result in the project's
folder, with who returned it in volunteers.jsonl there, and lists failed jobs in
spinseek_results/failed.txt. The daemon stops for good on any status but 0, so that is kept for when
going on would lose something.
"""

import json
import sys
from pathlib import Path

from spinseek_database import returners
from spinseek_project import CHECKED, FAILED, append_line, job_of, parse_job, write_whole


def keep(output: Path) -> None:
    """The server deletes its own copy afterwards, so this one must be whole and on the disk."""
    job, contents = job_of(output), output.read_bytes()
    record = {"unit": job.number, "volunteers": returners(job)}
    append_line(job.kept_result.with_name("volunteers.jsonl"), json.dumps(record))
    write_whole(job.kept_result, contents)
    (CHECKED / job.name).unlink(missing_ok=True)


def note_failure(words: list[str]) -> None:
    """The words are the error mask, then the job's name and ids. The generator reads them."""
    append_line(FAILED, " ".join(words))
    for job in filter(None, map(parse_job, words)):
        (CHECKED / job.name).unlink(missing_ok=True)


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
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
