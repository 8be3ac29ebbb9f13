#!/usr/bin/env python3
"""Shows each search's progress and pulsars, with who found them.

It merges the results so far into spinseek_results/, where the reports then are.
"""

from __future__ import annotations

import argparse
import json
import sys
from collections.abc import Collection
from pathlib import Path
from typing import Any

from spinseek_database import user_names
from spinseek_page import page, progress_of, pulsars_of
from spinseek_plans import run_spinseek
from spinseek_project import RESULTS, Job, failures, write_whole
from spinseek_searches import Part, Search, Source, all_searches, find_search, lone_plan

Json = dict[str, Any]


def has_results(plan_id: str) -> bool:
    return next((RESULTS / plan_id).glob("*.result"), None) is not None


def merge(search: Search) -> Json:
    """Gives the search's result.json or survey.json, which is empty if no result has come."""
    if not any(has_results(part.plan_id) for part in search.parts):
        return {}
    given = [str(RESULTS), f"--plan={search.folder}"]
    if not search.folder.exists():  # Its units were staged whole.
        given = [str(RESULTS / search.name)]
    return dict(json.loads(run_spinseek("merge", *given, f"--out={search.found}", "--json")))


def returns_of(plan_id: str, numbers: Collection[int]) -> list[Json]:
    path = RESULTS / plan_id / "volunteers.jsonl"
    returns: list[Json] = []
    if numbers and path.exists():
        starts = {f'{{"unit": {number}' for number in numbers}
        with path.open(errors="replace") as file:
            for line in file:
                if line.partition(",")[0] in starts and line.endswith("]}\n"):
                    record = json.loads(line)
                    returns += [each | {"unit": record["unit"]} for each in record["volunteers"]]
    return returns


def volunteers_of(parts: list[Part], units: Collection[int]) -> list[Json]:
    """Each user who returned one of these units of a source, the earliest first."""
    returns = []
    for part in sorted(parts, key=lambda part: -part.first_unit):
        first = part.first_unit
        own = returns_of(part.plan_id, [unit - first for unit in units if unit >= first])
        returns += [each | {"unit": first + each["unit"]} for each in own]
        units = [unit for unit in units if unit < first]
    firsts: dict[int, Json] = {}
    for each in sorted(returns, key=lambda each: each["time"]):
        firsts.setdefault(each["user"], each)
    names = user_names(firsts)
    return [each | {"name": names.get(user)} for user, each in firsts.items()]


def source_status(search: Search, source: Source, merged: Json, sizes: dict[str, int]) -> Json:
    parts = [part for part in search.parts if part.source == source.name]
    path = search.found / source.folder / "result.json"
    result = json.loads(path.read_text()) if merged and path.exists() else {}
    # A survey's verdict on a source counts the trials of all its sources.
    said = next((row for row in merged.get("sources", []) if row["name"] == source.name), result)
    units = result.get("units", sum(sizes.get(part.plan_id, 0) for part in parts))
    missing = sum(last - first + 1 for first, last in result.get("missing_units", [(1, units)]))
    name = source.name or search.name
    candidates = [candidate | {"source": name} for candidate in result.get("candidates", [])]
    for candidate in candidates:
        if candidate["significant"]:
            candidate["volunteers"] = volunteers_of(parts, candidate["units"])
    return {
        "name": name,
        "verdict": said.get("verdict", "waiting" if parts else "failed"),
        "units": units,
        "done": units - missing,
        "candidates": candidates,
    }


def failed_units(search: Search, sizes: dict[str, int], failed: Collection[Job]) -> list[int]:
    """They are numbered as 'spinseek units' numbers them."""
    places = {source.name: place for place, source in enumerate(search.sources)}
    firsts, count = {}, 0
    for part in sorted(search.parts, key=lambda part: (places[part.source], part.first_unit)):
        firsts[part.plan_id] = count
        count += sizes.get(part.plan_id, 0)
    own = [job for job in failed if job.search in firsts and not job.kept_result.exists()]
    return sorted({firsts[job.search] + job.number for job in own})


def status_of(search: Search, most_candidates: int) -> Json:
    """Every significant candidate is listed, and others up to that many in all."""
    plans, merged = search.plans(), merge(search)
    sizes = {plan.id: plan.units for plan in plans}
    sources = [source_status(search, source, merged, sizes) for source in search.sources]
    candidates = [candidate for source in sources for candidate in source.pop("candidates")]
    if len(sources) > 1:
        candidates.sort(key=lambda each: each.get("log10_false_alarm_probability", 1))
    significant = [candidate for candidate in candidates if candidate["significant"]]
    others = [candidate for candidate in candidates if not candidate["significant"]]
    return {
        "name": search.name,
        "search_id": search.id,
        "state": search.state,
        "units": sum(source["units"] for source in sources),
        "issued": sum(plan.issued for plan in plans) if plans else None,
        "done": sum(source["done"] for source in sources),
        "failed_units": failed_units(search, sizes, failures()),
        "sources": sources,
        "candidates": significant + others[: max(most_candidates - len(significant), 0)],
    }


def printable(text: str) -> str:
    return "".join(letter if letter.isprintable() else "?" for letter in text)


def show(status: Json) -> None:
    line = f"search {status['name']}: {progress_of(status)}"
    if status["issued"] is not None:
        line += f", {status['issued']} issued"
    print(f"{line}, {len(status['failed_units'])} failed so far; {status['state']}")
    for source in status["sources"] if status["search_id"] is None else []:
        print(f"  {printable(source['name'])}: {source['verdict']}, {progress_of(source)}")
    for candidate in status["candidates"]:
        if not candidate["significant"]:
            score = f"H {candidate['h']:.1f}" if "h" in candidate else f"S {candidate['s']:.1f}"
            spin = f"f0 {candidate['f0']:.9f} Hz, f1 {candidate['f1']:.4g} Hz/s"
            print(f"  not significant: {spin}, {score}, in {printable(candidate['source'])}")


def show_pulsar(pulsar: Json) -> None:
    spin = f"f0 {pulsar['f0']:.9f} Hz, f1 {pulsar['f1']:.4g} Hz/s"
    print(printable(f"pulsar {pulsar['name']}: {spin}, in {pulsar['source']}; {pulsar['news']}"))
    for each in pulsar["volunteers"]:
        name = printable(each["name"] or "a deleted account")
        print(f"  returned by {name} (user {each['user']}, host {each['host']})")


def chosen(names: list[str]) -> list[Search]:
    searches = all_searches()
    known = {search.id for search in searches}
    known |= {part.plan_id for search in searches for part in search.parts}
    staged = sorted({path.name for path in RESULTS.glob("[0-9a-f]" * 16)} - known)
    searches += [lone_plan(plan_id) for plan_id in staged if has_results(plan_id)]
    return [find_search(name, searches) for name in names] or searches


def report(arguments: argparse.Namespace) -> int:
    statuses, status = [], 0
    for search in chosen(arguments.searches):
        try:
            statuses.append(status_of(search, arguments.candidates))
        except (OSError, ValueError) as error:
            print(f"spinseek_status: {error}", file=sys.stderr)
            status = 1
    if arguments.page and status == 0:  # The last page is better than one that lacks a pulsar.
        write_whole(arguments.page, page(statuses).encode())
    if arguments.json:
        print(json.dumps(statuses, indent=2))
    else:
        for each in statuses:
            if each["state"] != "removed" or arguments.searches:
                show(each)
        for pulsar in pulsars_of(statuses):
            show_pulsar(pulsar)
    return status


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("searches", nargs="*", metavar="SEARCH", help="a name or id; default: all")
    parser.add_argument("--candidates", type=int, default=5, help="how many to show for each")
    parser.add_argument("--json", action="store_true", help="print a JSON list")
    parser.add_argument("--page", type=Path, help="also write a web page to this file")
    try:
        return report(parser.parse_args())
    except (OSError, ValueError) as error:
        print(f"spinseek_status: {error}", file=sys.stderr)
        return 1


if __name__ == "__main__":
    sys.exit(main())
