#!/usr/bin/env python3
"""Checks spinseek's verdicts on seeded photons whose truth is known.

It prints a table, and exits with 1 if a search failed or a promise of the manual is broken.
Flags after -- go to every search.
"""

import argparse
import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import aliases
import limits
import noise
import numpy as np
from program import Program, Record

CHECKS = {"noise": noise, "aliases": aliases, "limits": limits}


def parse(words: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    kinds = " ".join(f"{name}: {check.__doc__}" for name, check in CHECKS.items())
    parser.add_argument("check", choices=CHECKS, help=kinds)
    parser.add_argument("--program", type=Path, default=Path("build/spinseek"))
    parser.add_argument("--runs", type=int, default=100)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--lat", type=Path, help="real LAT photons, with no isolated pulsar")
    parser.add_argument("--log", type=Path, help="a line for each run; those in it are not rerun")
    return parser.parse_args(words)


def logged(path: Path | None, check: str) -> dict[int, Record]:
    lines = path.read_text().splitlines() if path and path.exists() else []
    return {record["seed"]: record for record in map(json.loads, lines) if record["check"] == check}


def print_table(records: list[Record], columns: tuple[str, ...]) -> None:
    print(f"{'':12}", *(f"{name:>14}" for name in ("runs", *columns)))
    for kind in [*sorted({record["kind"] for record in records}), "all"]:
        some = [record for record in records if kind in ("all", record["kind"])]
        counts = [len(some), *(sum(record[name] for record in some) for name in columns)]
        print(f"{kind:12}", *(f"{count:14}" for count in counts))


def main() -> int:
    cut = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    asked = parse(sys.argv[1:cut])
    check = CHECKS[asked.check]
    done = logged(asked.log, asked.check)
    seeds = range(asked.first_seed, asked.first_seed + asked.runs)
    with TemporaryDirectory() as folder:
        program = Program(asked.program.resolve(), sys.argv[cut + 1 :], Path(folder), asked.lat)
        for seed in seeds:
            if seed in done or not (
                record := check.run(program, seed, np.random.default_rng(seed))
            ):
                continue
            done[seed] = {"check": asked.check, "seed": seed, **record}
            if asked.log:
                with asked.log.open("a") as log:
                    print(json.dumps(done[seed]), file=log)

    records = [done[seed] for seed in seeds if seed in done]
    failed = [record for record in records if "error" in record]
    for record in failed:
        print(f"seed {record['seed']}: {record['flags']}: {record['error']}", file=sys.stderr)
    finished = [record for record in records if "error" not in record]
    print_table(finished, check.COLUMNS)
    return 0 if finished and not failed and check.passes(finished) else 1


if __name__ == "__main__":
    sys.exit(main())
