"""Sinusoids as strong as a search's own upper limit: how often does that limit still stand?"""

import numpy as np
import young
from noise import short_box
from observations import KINDS, Random
from program import Program, Record, within

SHORT_KINDS = [kind for kind in KINDS if kind != "survey"]


def limits_of(result: Record, box: list[float]) -> list[tuple[list[float], float]]:
    """Returns each range of spins that has a limit for a sinusoid, with that limit."""
    whole = result.get("upper_limit") or {}
    both = [(box, whole), *([(whole["part"]["f0"], whole["part"])] if "part" in whole else [])]
    return [(spins, limit["sinusoid"]) for spins, limit in both if limit.get("sinusoid")]


def outcome(result: Record, box: list[float], f0: float, fraction: float) -> Record:
    if "error" in result:
        return result
    limits = limits_of(result, box)
    return {
        "flags": result["flags"],
        "pulsar": {"f0": f0, "fraction": fraction},
        "missed": result["verdict"] != "pulsar",
        "false limit": any(low <= f0 <= high and most <= fraction for (low, high), most in limits),
    }


def run_short(program: Program, kind: str, random: Random) -> Record:
    path = program.folder / "photons.txt"
    limits: list[tuple[list[float], float]] = []
    while not limits:
        seen = KINDS[kind](random)
        seen.photons = max(seen.photons, 1000)
        seen.geocentred = False
        flags = f"{short_box(random, seen).split(' --f1')[0]} {within(0.3)}"
        box = [float(edge) for edge in flags.split()[1].split(":")]
        result = program.search(seen.save(seen.times(random), path), flags)
        if "error" in result:
            return result
        limits = limits_of(result, box)
    spins, stated = limits[random.integers(len(limits))]
    # The spin is drawn evenly in the logarithm, since the slowest spins are the hardest.
    f0 = float(np.exp(random.uniform(*np.log(spins))))
    fraction, phase = min(1.03 * stated, 1), random.random()
    times = seen.times(
        random, f0, lambda turns: (1 + fraction * np.cos(2 * np.pi * (turns - phase))) / 2
    )
    return outcome(program.search(seen.save(times, path), flags), box, f0, fraction)


def run_young(program: Program, random: Random) -> Record:
    path = program.folder / "photons.txt"
    seen = young.observation()
    limits: list[tuple[list[float], float]] = []
    while not limits:
        box = young.YoungBox.drawn(random)
        flags = f"{box.flags()} {within(0.5)}"
        result = program.search(seen.save(seen.times(random), path), flags)
        if "error" in result:
            return result
        limits = limits_of(result, list(box.f0))
    f0, f1 = random.uniform(*box.f0), random.uniform(*box.f1)
    fraction = min(1.03 * limits[0][1], 1)
    times = young.pulsed_times(f0, f1, fraction, random)
    return outcome(program.search(seen.save(times, path), flags), list(box.f0), f0, fraction)


def run(program: Program, seed: int, random: Random) -> Record:
    kinds = [*SHORT_KINDS, "young"]
    kind = kinds[seed % len(kinds)]
    found = run_young(program, random) if kind == "young" else run_short(program, kind, random)
    return {"kind": kind, **found}


COLUMNS = ("missed", "false limit")


def passes(records: list[Record]) -> bool:
    return bool(sum(record["false limit"] for record in records) <= 0.1 * len(records))
