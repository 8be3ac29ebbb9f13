#!/usr/bin/env python3
"""Hands whole work units to a BOINC project, all at once. Large plans go to spinseek_generator.py.

Run again with the same units, it goes on where it stopped, and sends failed jobs again.
"""

from __future__ import annotations

import argparse
import subprocess
import sys
from collections.abc import Container
from pathlib import Path

from spinseek_database import existing
from spinseek_jobs import as_flags, declare_terms, job_terms, read_units
from spinseek_project import BIN, PROJECT, Job, append_line, download_path, failures, write_whole

STAGED = PROJECT / "spinseek_staged.txt"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("units", nargs="+", type=Path, help="a plan's folder, or .wu files")
    declare_terms(parser)
    parser.add_argument("--dry-run", action="store_true", help="only print the jobs")
    return parser.parse_args()


def unit_files(named: Path) -> list[Path]:
    paths = sorted(named.glob("*.wu")) if named.is_dir() else [named]
    if not paths:
        raise ValueError(f"{named}: it holds no .wu files")
    return paths


def first_unfailed(job: Job, failed: Container[Job]) -> Job:
    while job in failed:
        job = job.successor
    return job


def stage_all(arguments: argparse.Namespace) -> None:
    paths = [path for named in arguments.units for path in unit_files(named)]
    units = [(path, *read_units([path])[0]) for path in paths]
    known = set(STAGED.read_text().split()) if STAGED.exists() else set()
    failed = failures()
    new = 0
    for path, first, cost in units:
        job = first_unfailed(first, failed)
        if job.name in known or existing([job]) or job.kept_result.exists():
            continue
        known.add(job.name)
        new += 1
        terms = {"wu_name": job.name, "wu_template": "templates/spinseek_in"}
        words = [*as_flags(terms | job_terms(cost, arguments)), f"{job.name}.wu"]
        if arguments.dry_run:
            print("create_work", *words)
            continue
        write_whole(download_path(f"{job.name}.wu"), path.read_bytes())
        subprocess.run([str(BIN / "create_work"), *words], cwd=PROJECT, check=True)
        append_line(STAGED, job.name)
    print(f"{new} new jobs; {len(units) - new} were staged before", file=sys.stderr)


def main() -> int:
    try:
        stage_all(parse_arguments())
    except (OSError, ValueError, subprocess.CalledProcessError) as error:
        print(f"spinseek_stage: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
