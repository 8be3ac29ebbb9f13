"""A static page of a project's progress and pulsars, from what spinseek_status.py gathers."""

from __future__ import annotations

import html
import math
import time
from collections.abc import Sequence
from typing import Any

Json = dict[str, Any]

PAGE = """<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Gamma-ray pulsar search</title>
<style>
:root {{ color-scheme: light dark }}
body {{ font: 16px/1.5 sans-serif; max-width: 60em; margin: auto; padding: 1em }}
div {{ overflow-x: auto }}
table {{ border-collapse: collapse }}
td, th {{ border-bottom: 1px solid #8886; padding: 0.3em 1em 0.3em 0; text-align: left }}
</style>
<h1>Gamma-ray pulsar search</h1>
<h2>Pulsars</h2>
{pulsars}
<h2>Progress</h2>
{searches}
<p>This page was written on {now} UTC.</p>
</html>
"""

VERDICTS = {
    "pulsar": "A pulsar was found.",
    "marginal": "A signal needs confirming.",
    "unexplained": "A signal needs a closer look.",
    "neighbour": "A pulsar was found nearby.",
    "failed": "It could not be searched.",
    "waiting": "The search is not finished.",
    "nothing": "No pulsar was found.",
}


def progress_of(status: Json) -> str:
    done, units = status["done"], status["units"]
    return f"{done} of {units} units done ({done / max(units, 1):.1%})"


def name_of(candidate: Json) -> str:
    """Its catalogued name, or one from its position, which is cut and not rounded."""
    if candidate["known_pulsar"] or candidate["ra"] is None:
        return str(candidate["known_pulsar"] or candidate["source"])
    hours, minutes = divmod(int(candidate["ra"] % 360 * 4), 60)
    degrees, arcminutes = divmod(int(abs(candidate["dec"]) * 60), 60)
    sign = "-" if candidate["dec"] < 0 else "+"
    return f"J{hours:02}{minutes:02}{sign}{degrees:02}{arcminutes:02}"


def pulsars_of(statuses: Sequence[Json]) -> list[Json]:
    """Each is listed once, however many sources and searches found it."""
    pulsars: list[Json] = []
    for status in statuses:
        verdicts = {source["name"]: source["verdict"] for source in status["sources"]}
        for candidate in status["candidates"]:
            if not candidate["significant"]:
                continue
            news = "already known" if candidate["known_pulsar"] else "not in our catalogue"
            if verdicts[candidate["source"]] == "marginal":
                news = "needs confirming"
            pulsar = candidate | {"name": name_of(candidate), "news": news}
            for other in pulsars:
                is_alike = math.isclose(other["f0"], pulsar["f0"], rel_tol=1e-3)
                if is_alike and other["name"] == pulsar["name"]:
                    known = {each["user"] for each in other["volunteers"]}
                    more = [each for each in pulsar["volunteers"] if each["user"] not in known]
                    other["volunteers"] = other["volunteers"] + more
                    break
            else:
                pulsars.append(pulsar)
    return pulsars


def table(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    def row(tag: str, cells: Sequence[str]) -> str:
        return f"<tr>{''.join(f'<{tag}>{html.escape(cell)}</{tag}>' for cell in cells)}</tr>\n"

    body = "".join(row("td", cells) for cells in rows)
    return f"<div><table>\n{row('th', headings)}{body}</table></div>"


def pulsar_row(pulsar: Json) -> list[str]:
    names = ", ".join(each["name"] or "a deleted account" for each in pulsar["volunteers"])
    return [
        pulsar["name"],
        f"{1000 / pulsar['f0']:.6g} ms",
        pulsar["source"],
        pulsar["news"],
        names,
    ]


def search_section(status: Json) -> str:
    rows = [
        [each["name"], progress_of(each), VERDICTS[each["verdict"]]] for each in status["sources"]
    ]
    paused = ", paused" if status["state"] == "paused" else ""
    return (
        f"<h3>{html.escape(status['name'])}</h3>\n"
        f'<p><progress value="{status["done"]}" max="{status["units"]}"></progress> '
        f"{progress_of(status)}{paused}</p>\n{table(['Source', 'Progress', 'Outcome'], rows)}"
    )


def page(statuses: Sequence[Json]) -> str:
    rows = [pulsar_row(pulsar) for pulsar in pulsars_of(statuses)]
    headings = "Pulsar", "Period", "Source", "Standing", "Found by"
    return PAGE.format(
        pulsars=table(headings, rows) if rows else "<p>None has been found yet.</p>",
        searches="\n".join(
            search_section(status) for status in statuses if status["state"] != "removed"
        ),
        now=time.strftime("%Y-%m-%d at %H:%M", time.gmtime()),
    )
