"""Bright pulsars among gaps, with the box on a harmonic: does each come out once, at its spin?"""

import numpy as np
from observations import Floats, Observation, Pulse, Random, gapped, log_uniform
from program import Program, Record, spins_found, within

HARMONICS = np.arange(1, 21)
LEAST_POWER = 100  # Z² of the harmonic in the box


def h_of(powers: Floats) -> Floats:
    """Returns H, given the Z² of each harmonic along the first axis."""
    return np.asarray((np.cumsum(powers - 4, axis=0) + 4).max(axis=0))


def powers_at(times: Floats, f0: float) -> Floats:
    sums = np.exp(2j * np.pi * np.outer(HARMONICS, times * f0 % 1)).sum(axis=1)
    return np.asarray(2 * np.abs(sums) ** 2 / len(times))


def scan(times: Floats, f0: float, seen: Observation) -> tuple[float, float]:
    """Returns the highest H over all the aliases of a spin, and its frequency."""
    step = 1 / (40 * seen.span)
    reach = int(0.5 / seen.shortest / step)
    offsets = np.arange(-reach, reach + 1)
    size = 1 << (8 * reach).bit_length()
    powers = []
    for harmonic in HARMONICS:
        series = np.zeros(size, complex)
        bins = np.rint(harmonic * step * times * size).astype(int) % size
        np.add.at(series, bins, np.exp(-2j * np.pi * harmonic * f0 * times))
        powers.append(2 * np.abs(np.fft.fft(series)[offsets]) ** 2 / len(times))
    h = h_of(np.array(powers))
    peaks = 1 + np.flatnonzero((h[1:-1] >= h[:-2]) & (h[1:-1] > h[2:]))
    best = f0 + step * offsets[peaks[np.argsort(-h[peaks])[:4]]]
    finer = (best[:, None] + step * np.linspace(-0.6, 0.6, 7)).ravel()
    return max((float(h_of(powers_at(times, spin))), float(spin)) for spin in finer)


def some_pulse(random: Random) -> Pulse:
    """Draws one narrow peak or two unequal ones, on a steady floor."""
    sigma, floor = random.uniform(0.015, 0.05), log_uniform(random, 0.02, 0.2)
    second, apart = random.choice([0, random.uniform(0.2, 0.8)]), random.uniform(0.2, 0.5)

    def pulse(turns: Floats) -> Floats:
        one, other = (np.exp(-(((turns - at) / sigma) ** 2) / 2) for at in (0.25, 0.25 + apart))
        return np.asarray((floor + one + second * other) / (1.1 + floor))

    return pulse


def run(program: Program, seed: int, random: Random) -> Record:
    harmonic = 1 + seed % 5
    while True:
        seen = gapped(random)
        seen.photons = round(log_uniform(random, 400, 2500))
        f0 = log_uniform(random, max(2, 40 / seen.shortest), 150)
        times = seen.times(random, f0, some_pulse(random))
        if powers_at(times, f0)[harmonic - 1] > LEAST_POWER:
            break
    width = min(log_uniform(random, 4, 40) / seen.shortest, f0 / 2)
    low = harmonic * f0 - width * random.uniform(0.1, 0.9)
    photons = seen.save(times, program.folder / "photons.txt")
    result = program.search(photons, f"--f0 {low!r}:{low + width!r} {within(0.5)}")
    kind = f"harmonic {harmonic}"
    if "error" in result:
        return {"kind": kind, **result}
    best_h, best = scan(times, f0, seen)
    found = spins_found(result)
    at_best = bool(found) and (
        abs(found[0] - best) < 0.1 / seen.span or bool(h_of(powers_at(times, found[0])) > best_h)
    )
    return {
        "kind": kind,
        "flags": result["flags"],
        "spins": {"scan": best, "found": found},
        "missed": not found,
        "wrong spin": bool(found) and not at_best,
        "counted twice": len(found) > 1,
    }


COLUMNS = ("missed", "wrong spin", "counted twice")


def passes(records: list[Record]) -> bool:
    failed = sum(any(record[column] for column in COLUMNS) for record in records)
    return failed <= 0.02 * len(records)
