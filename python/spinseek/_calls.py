"""The calls. Each one's keywords are its command's flags."""

import json
import os
from collections.abc import Callable, Mapping
from typing import Unpack

from . import _core, _types
from ._errors import warn
from ._job import Job
from ._keywords import in_keywords, with_keywords
from ._photons import Files, Photons, Simulated, job_on, list_of
from ._progress import Progress
from ._results import Fold, Plan, Result


def _shown(value: object) -> str:
    if isinstance(value, os.PathLike):
        value = os.fspath(value)
    is_long = isinstance(value, Photons) or (isinstance(value, str) and "\n" in value)
    return "..." if is_long else repr(value)


def _report(
    name: str,
    work: Callable[[_core.Call], _core.Report],
    photons: Photons | Files,
    keywords: Mapping[str, object],
    progress: Progress,
) -> Result:
    job = job_on(name, photons, keywords, progress)
    words = [_shown(photons), *(f"{key}={_shown(value)}" for key, value in keywords.items())]
    job.call.command = f"spinseek.{name}({', '.join(words)})"
    result = Result(job.run(work))
    if keywords.get("out") is None:  # or the library has warned, as it wrote each par file
        for number, candidate in enumerate(result.candidates, 1):
            for text in candidate.fit.warnings if candidate.fit else []:
                warn(f"candidate {number}: {in_keywords(text)}")
    return result


@with_keywords
def read(
    files: Files, *, progress: Progress = None, **keywords: Unpack[_types.ReadKeywords]
) -> Photons:
    """Reads photons once, for any number of calls.

    `files` is one or several FT1 or other event files, or text lists of times. Fitted weights and
    the `radius` cut depend on the source's position, so a later call that gives another position
    reads such files again, as the command would.
    """
    names = list_of(files)
    photons = job_on("read", names, keywords, progress).run(_core.Call.read)
    return Photons._of(photons, names, keywords)


@with_keywords
def search(
    photons: Photons | Files,
    *,
    progress: Progress = None,
    **keywords: Unpack[_types.SearchKeywords],
) -> Result:
    """Searches photons or their files for pulsars, on this machine's GPUs or else its CPU.

    A range is (low, high) or the flag's text. A duration is seconds, or text such as "2min".
    `progress` is True or False for a bar, or a function that takes the fraction done. With `out`,
    a search that was interrupted resumes.

        found = search("j0030.fits", ra=7.614298, dec=4.86103, f0=(205, 206), f1=(-2e-15, 0))
        found.verdict, found.candidates[0].f0
    """
    return _report("search", _core.Call.search, photons, keywords, progress)


@with_keywords
def plan(
    photons: Photons | Files, *, progress: Progress = None, **keywords: Unpack[_types.PlanKeywords]
) -> Plan:
    """Gives the cost and the sensitivity of a `search`. With `out`, it writes the work units."""
    return Plan(json.loads(job_on("plan", photons, keywords, progress).run(_core.Call.plan)))


@with_keywords
def fold(
    photons: Photons | Files, *, progress: Progress = None, **keywords: Unpack[_types.FoldKeywords]
) -> Fold:
    """Gives the phases and H for a known solution. `par` is a par file's path, or its text."""
    folded = job_on("fold", photons, keywords, progress).run(_core.Call.fold)
    return Fold(folded, keywords.get("window") is not None)


@with_keywords
def refine(
    photons: Photons | Files,
    *,
    progress: Progress = None,
    **keywords: Unpack[_types.RefineKeywords],
) -> Result:
    """Searches about a known solution, in a box from its uncertainties, and fits.

    `par` is a par file's path, or its text. If spinseek wrote it, the verdict also counts the
    trials of the search that it came from.
    """
    return _report("refine", _core.Call.refine, photons, keywords, progress)


@with_keywords
def simulate(
    *, progress: Progress = None, **keywords: Unpack[_types.SimulateKeywords]
) -> Simulated:
    """Makes seeded photons, with or without a pulsar. `out` is a FITS file to write them to."""
    made = Job("simulate", keywords, progress).run(_core.Call.simulate)
    out = keywords.get("out")
    files = [] if out is None else [out]
    photons = made.take_photons() or read(files, progress=progress)._list
    simulated = Simulated._of(photons, files, {})
    simulated.par, simulated.truth = made.par, json.loads(made.truth)
    return simulated
