#!/usr/bin/env python3
"""Shows each search's progress and best candidates, with who found them.

It merges the results so far into spinseek_results/SEARCH/found, where the report then is.
"""

from __future__ import annotations

import argparse
import json
import subprocess
import sys
from collections.abc import Collection
from typing import Any

from spinseek_database import user_names
from spinseek_project import RESULTS, SPINSEEK, failures
from spinseek_searches import SEARCHES, find_search, search_ids

Json = dict[str, Any]


def merged(search: str) -> Json | None:
    """The search's result.json, unless no result has come."""
    folder = RESULTS / search
    if next(folder.glob("*.result"), None) is None:
        return None
    command = [SPINSEEK, "merge", str(folder), f"--out={folder / 'found'}", "--json"]
    if find_search(search):
        command.append(f"--plan={SEARCHES / search}")
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise ValueError(done.stderr.strip() or f"spinseek ended with status {done.returncode}")
    return dict(json.loads(done.stdout))


def volunteers_of(search: str, units: Collection[int]) -> list[Json]:
    """Each user who returned one of these units, the earliest first."""
    path = RESULTS / search / "volunteers.jsonl"
    returns = []
    if path.exists():
        starts = {f'{{"unit": {unit}' for unit in units}
        with path.open(errors="replace") as file:
            for line in file:
                if line.partition(",")[0] in starts and line.endswith("]}\n"):
                    record = json.loads(line)
                    returns += [each | {"unit": record["unit"]} for each in record["volunteers"]]
    firsts: dict[int, Json] = {}
    for each in sorted(returns, key=lambda each: each["time"]):
        firsts.setdefault(each["user"], each)
    names = user_names(firsts)
    return [each | {"name": names.get(user)} for user, each in firsts.items()]


def status_of(name: str, most_candidates: int) -> Json:
    search, found = find_search(name), merged(name)
    if search:
        units = search.units
    elif found:
        units = found["units"]
    else:
        raise ValueError(f"{name}: the project has no such search")
    missing = sum(last - first + 1 for first, last in found["missing_units"]) if found else units
    failed = [job for job in failures() if job.search == name and not job.kept_result.exists()]
    candidates = found["candidates"][:most_candidates] if found else []
    for candidate in candidates:
        if candidate["significant"]:
            candidate["volunteers"] = volunteers_of(name, candidate["units"])
    return {
        "search_id": name,
        "units": units,
        "issued": search.issued if search else None,
        "done": units - missing,
        "failed_units": sorted({job.number for job in failed}),
        "candidates": candidates,
    }


def printable(text: str) -> str:
    return "".join(letter if letter.isprintable() else "?" for letter in text)


def show(status: Json) -> None:
    done, units, issued = status["done"], status["units"], status["issued"]
    line = f"search {status['search_id']}: {done} of {units} units done ({done / units:.1%})"
    if issued is not None:
        line += f", {issued} issued"
    print(f"{line}, {len(status['failed_units'])} failed so far")
    for candidate in status["candidates"]:
        score = f"H {candidate['h']:.1f}" if "h" in candidate else f"S {candidate['s']:.1f}"
        verdict = "SIGNIFICANT" if candidate["significant"] else "not significant"
        spin = f"f0 {candidate['f0']:.9f} Hz, f1 {candidate['f1']:.4g} Hz/s"
        print(f"  {spin}, {score}, unit {candidate['unit']}: {verdict}")
        for each in candidate.get("volunteers", []):
            name = printable(each["name"] or "a deleted account")
            print(f"    returned by {name} (user {each['user']}, host {each['host']})")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("searches", nargs="*", metavar="SEARCH", help="an id; default: all")
    parser.add_argument("--candidates", type=int, default=5, help="how many to show for each")
    parser.add_argument("--json", action="store_true", help="print a JSON list")
    arguments = parser.parse_args()
    with_results = [path.name for path in RESULTS.glob("[0-9a-f]" * 16)]
    statuses, status = [], 0
    for name in arguments.searches or sorted({*search_ids(), *with_results}):
        try:
            statuses.append(status_of(name, max(arguments.candidates, 0)))
        except (OSError, ValueError) as error:
            print(f"spinseek_status: {error}", file=sys.stderr)
            status = 1
    if arguments.json:
        print(json.dumps(statuses, indent=2))
    else:
        for each in statuses:
            show(each)
    return status


if __name__ == "__main__":
    sys.exit(main())
