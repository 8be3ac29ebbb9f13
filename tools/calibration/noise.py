"""Searches with no pulsar: how often is one claimed?"""

from observations import KINDS, VARIABLE, Observation, Random, log_uniform
from program import Program, Record, within

ALL_KINDS = ("lat", *KINDS)
LAT_SPAN = 4e8


def long_box(random: Random, span: float) -> str:
    """Draws a box of one cell or more, perhaps with a circle of sky or a range of orbits."""
    f0 = log_uniform(random, 0.02, 300)
    width = 0 if random.random() < 0.1 else log_uniform(random, 0.1 / span, min(f0, 0.05))
    f1 = random.choice([0, log_uniform(random, 0.1, 1000) / span**2])
    box = f"--f0 {f0!r}:{f0 + width!r} --f1={-f1}:0"
    beside = random.random()
    if beside < 0.2:
        return f"{box} --sky-radius {min(log_uniform(random, 10, 1000) / f0, 600)}"
    if beside < 0.35:
        pb, a1 = log_uniform(random, 0.06, 1), min(log_uniform(random, 0.3, 10) / f0, 0.5)
        return f"{box} --pb {pb}:{pb * (1 + 1e-7)} --a1 {a1}:{1.2 * a1} --tasc 55400:55400.002"
    return box


def short_box(random: Random, seen: Observation) -> str:
    """Draws a box of one cell or more, often among the frequencies of the light curve itself."""
    highest = 0.45 / seen.clock_step if seen.clock_step else max(3000 / seen.shortest, 1)
    low = log_uniform(random, max(0.0101, 0.3 / seen.shortest), max(min(highest, 500), 0.02))
    width = 0 if random.random() < 0.05 else log_uniform(random, 0.3, 3e4) / seen.span
    f1 = log_uniform(random, 1, 30) / seen.span**2 if random.random() < 0.2 else 0
    return f"--f0 {low!r}:{low + min(width, 400)!r} --f1={-min(f1, 3e-9)}:0"


def run(program: Program, seed: int, random: Random) -> Record | None:
    kind = ALL_KINDS[seed % len(ALL_KINDS)]
    if kind == "lat":
        if not program.lat:
            return None
        ra, dec = (middle + random.uniform(-0.1, 0.1) for middle in program.lat_centre)
        place = f"--ra {ra} --dec {dec}"
        photons = [str(program.lat), "--min-weight", str(log_uniform(random, 0.02, 0.5))]
        box = f"{place} {long_box(random, LAT_SPAN)}"
    else:
        seen = KINDS[kind](random)
        photons = seen.save(seen.times(random), program.folder / "photons.txt")
        box = long_box(random, seen.span) if kind == "survey" else short_box(random, seen)
    if random.random() < 0.3:
        box = " ".join(word for word in box.split() if not word.startswith("--f1="))
    result = program.search(photons, f"{box} {within(0.3)}")
    if "error" in result:
        return {"kind": kind, **result}
    chances = [found.get("false_alarm_probability", 1) for found in result["candidates"]]
    return {
        "kind": kind,
        "flags": result["flags"],
        "significant": result["verdict"] == "pulsar",
        "under 1%": min(chances, default=1) < 0.01,
        "under 10%": min(chances, default=1) < 0.1,
        "unexplained": result["verdict"] == "unexplained",
    }


COLUMNS = ("significant", "under 1%", "under 10%", "unexplained")


def passes(records: list[Record]) -> bool:
    def share(column: str, among: list[Record]) -> float:
        return float(sum(record[column] for record in among) / max(len(among), 1))

    steady = [record for record in records if record["kind"] not in VARIABLE]
    return (
        share("significant", records) <= 0.002
        and share("under 1%", records) <= 0.015
        and share("unexplained", steady) <= 0.01
    )
