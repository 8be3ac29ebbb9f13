"""The searches that an administrator has added, each a named list of plans.

spinseek_searches/named/NAME/ has the list, and a copy of the search's folder for merging. A plan
that no list names, as earlier releases left them, is a search whose name is its id.
"""

from __future__ import annotations

import json
import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from spinseek_plans import SEARCHES, Plan, find_plan, plan_ids, run_spinseek
from spinseek_project import RESULTS, write_whole

NAMED = SEARCHES / "named"
# It is written last, so a folder without it is no search yet.
LIST = "search.json"
NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9._+-]{0,63}")


class Source(NamedTuple):
    name: str
    folder: str  # from the search's; empty unless that is a survey
    search_id: str | None  # none if it could not be planned


class Part(NamedTuple):
    """Where one plan lies in its search."""

    plan_id: str
    folder: str
    source: str
    first_unit: int  # as its source's result.json numbers the units


@dataclass(frozen=True)
class Search:
    name: str
    folder: Path
    sources: list[Source]
    parts: list[Part]  # the likeliest first

    @property
    def id(self) -> str | None:
        """A survey has none, since sources may be added to it."""
        return None if self.sources[0].folder else self.sources[0].search_id

    @property
    def found(self) -> Path:
        """The folder that its results are merged into."""
        return RESULTS / (self.id or f"survey-{self.name}") / "found"

    @property
    def state(self) -> str:
        path = self.folder / "state.txt"
        state = path.read_text(errors="replace").strip() if path.exists() else "running"
        if state not in ("running", "paused", "removed"):
            raise ValueError(f"{path}: it is damaged; resume or pause the search again")
        return state

    def set_state(self, state: str) -> None:
        write_whole(self.folder / "state.txt", f"{state}\n".encode())

    def plans(self) -> list[Plan]:
        return [plan for part in self.parts if (plan := find_plan(part.plan_id))]

    def copy_as(self, name: str) -> Search:
        """Its plans must already be in the project."""
        copy = Search(name, NAMED / name, self.sources, self.parts)
        lists = [Path("survey.json"), *(Path(each.folder, "regions.json") for each in self.sources)]
        for file in (*lists, *(Path(part.folder, "plan.json") for part in self.parts)):
            if (self.folder / file).exists():
                write_whole(copy.folder / file, (self.folder / file).read_bytes())
        for part in self.parts:
            link = copy.folder / part.folder / "plan.bin"
            link.unlink(missing_ok=True)
            link.symlink_to(os.path.relpath(SEARCHES / part.plan_id / "plan.bin", link.parent))
        record = {"sources": self.sources, "parts": self.parts}
        write_whole(copy.folder / LIST, json.dumps(record).encode())
        return copy


def read_folder(folder: Path) -> Search:
    """The search that 'spinseek plan' or 'spinseek survey' wrote there, under the folder's name."""
    folder = folder.resolve()
    status: dict[str, Any] = json.loads(run_spinseek("status", str(folder), "--json"))
    if not status["plans"]:
        raise ValueError(f"{folder}: none of its sources is planned")
    sources = [Source(row["name"], row["folder"], row["search_id"]) for row in status["sources"]]
    keys = "search_id", "folder", "source", "first_unit"
    parts = [Part(*(row[key] for key in keys)) for row in status["plans"]]
    return Search(folder.name, folder, sources, parts)


def lone_plan(plan_id: str) -> Search:
    sources, parts = [Source("", "", plan_id)], [Part(plan_id, "", "", 0)]
    return Search(plan_id, SEARCHES / plan_id, sources, parts)


def read_named(path: Path) -> Search:
    try:
        record = json.loads(path.read_text())
        sources = [Source(*row) for row in record["sources"]]
        parts = [Part(*row) for row in record["parts"]]
    except (ValueError, KeyError, TypeError) as error:
        raise ValueError(f"{path}: it is damaged; remove it, and add the search again") from error
    return Search(path.parent.name, path.parent, sources, parts)


def all_searches() -> list[Search]:
    named = [read_named(path) for path in sorted(NAMED.glob(f"*/{LIST}"))]
    listed = {part.plan_id for search in named for part in search.parts}
    return named + [lone_plan(plan_id) for plan_id in plan_ids() if plan_id not in listed]


def find_search(name: str, searches: list[Search]) -> Search:
    """By its name or its id."""
    for search in searches:
        if name in (search.name, search.id):
            return search
    raise ValueError(f"{name}: the project has no such search")


def name_for(new: Search, asked: str | None) -> str:
    """A search that is added again keeps its name, and no plan belongs to two."""
    ids = {part.plan_id for part in new.parts}
    named = [search for search in all_searches() if search.folder.parent == NAMED]
    for search in named:
        own = {part.plan_id for part in search.parts}
        if own & ids:
            if asked in (None, search.name) and own <= ids and search.id == new.id:
                return search.name
            raise ValueError(f"{new.folder}: its plans are in the project, in '{search.name}'")
    taken = {search.name for search in named}
    if asked is None:
        is_free = NAME.fullmatch(new.name) and new.name not in taken
        return new.name if is_free else new.id or new.parts[0].plan_id
    if not NAME.fullmatch(asked):
        raise ValueError(f"--name: {asked!r} must be up to 64 letters, digits and ._+-")
    if asked in taken:
        raise ValueError(f"--name: the project has another search called '{asked}'")
    return asked
