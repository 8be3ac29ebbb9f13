#!/usr/bin/env python3
"""Compares a search by regions with the best single rectangle, on pulsars that its prior never saw.

The prior is fitted to a random half of a catalogue. Each pulsar of the other half keeps its spin
and its harmonics' amplitudes, in a faint source, and counts as found if a harmonic reaches the
amplitude that a plan states there. The rectangle is chosen on those same pulsars, which favours it.
The catalogue is a CSV file with f0, f1, sum_w2 and power1 to power4.
"""

import argparse
import csv
import itertools
import json
import math
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any

SPAN = 12 * 3.156e7
EPOCH_MJD = 57000
HARMONICS = (1, 2, 3, 4)
SPINS = [(2, 8), (2, 16), (1, 32), (1, 450), (1, 700), (170, 350), (150, 450), (150, 700)]
SPIN_DOWNS = [-3e-15, -1e-14, -1e-13, -1e-12, -4e-12, -2e-11]


@dataclass
class Pulsar:
    f0: float
    f1: float
    amplitudes: dict[int, float]


@dataclass
class Reach:
    """A rectangle of signals, and the amplitude that is found in it."""

    f0: tuple[float, float]
    f1: tuple[float, float]
    amplitude: float

    def finds(self, pulsar: Pulsar, harmonic: int) -> bool:
        return (
            self.f0[0] <= harmonic * pulsar.f0 <= self.f0[1]
            and self.f1[0] <= harmonic * pulsar.f1 <= self.f1[1]
            and pulsar.amplitudes[harmonic] >= self.amplitude
        )


def read_pulsars(path: Path) -> list[Pulsar]:
    with path.open(newline="") as file:
        rows = [row for row in csv.DictReader(file) if float(row["f1"]) < 0]
    return [
        Pulsar(
            float(row["f0"]),
            float(row["f1"]),
            {h: math.sqrt(float(row[f"power{h}"]) / float(row["sum_w2"])) for h in HARMONICS},
        )
        for row in rows
    ]


def write_photons(path: Path, sum_w2: float, random: Random, signal: tuple[float, ...]) -> None:
    """Writes a source with one Gaussian peak. `signal` is its frequency, f1 and amplitude."""
    hertz, f1, amplitude = signal
    sigma = math.sqrt(-2 * math.log(min(max(amplitude, 1e-9), 0.95))) / (2 * math.pi)
    rows = []
    while sum_w2 > 0:
        weight = 0.05 + 0.9 * random.random() ** 3
        sum_w2 -= weight**2
        time = random.uniform(-SPAN / 2, SPAN / 2)
        if random.random() < weight:
            time += (random.gauss(0, sigma) - (hertz + f1 * time / 2) * time % 1) / hertz
        rows.append((time, weight))
    lines = (f"{time + SPAN:.7f} {weight:.4f}\n" for time, weight in sorted(rows))
    path.write_text("".join(lines))


class Program:
    def __init__(self, options: argparse.Namespace, folder: Path) -> None:
        self.options = options
        self.photons = folder / "photons.txt"

    def run(self, command: str, seconds: float, *flags: str) -> Any:
        origin = EPOCH_MJD - SPAN / 86400
        line = [self.options.program, command, self.photons, "--json", *flags]
        line += f"--text-frame barycentre --seconds-from {origin:.12f} --epoch {EPOCH_MJD}".split()
        line += f"--ra 100 --dec 20 --sky-radius {self.options.sky_radius}".split()
        line += f"--budget {seconds}s --budget-device {self.options.device}".split()
        done = subprocess.run(line, capture_output=True, text=True, check=False)
        if done.returncode != 0 and "--budget:" not in done.stderr:
            raise SystemExit(done.stderr)
        return json.loads(done.stdout or "null")


def reach_of(f0: Any, f1: Any, harmonic: int, plan: Any) -> Reach:
    return Reach(
        (harmonic * f0[0], harmonic * f0[1]),
        (harmonic * f1[0], harmonic * f1[1]),
        plan["amplitude"],
    )


def found_by(reaches: list[Reach], pulsars: list[Pulsar]) -> list[tuple[Pulsar, int]]:
    """Returns the pulsars that are found, each with its strongest harmonic that is."""
    found = []
    for pulsar in pulsars:
        seen = [h for h in HARMONICS if any(reach.finds(pulsar, h) for reach in reaches)]
        if seen:
            found.append((pulsar, max(seen, key=pulsar.amplitudes.__getitem__)))
    return found


def best_rectangle(program: Program, seconds: float, pulsars: list[Pulsar]) -> tuple[int, str]:
    best = (0, "none")
    for f0, f1, harmonics in itertools.product(SPINS, SPIN_DOWNS, [(1,), (1, 2)]):
        hoped = [reach_of(f0, (f1, 0), h, {"amplitude": 0}) for h in harmonics]
        if len(found_by(hoped, pulsars)) <= best[0]:
            continue
        box = f"--f0 {f0[0]}:{f0[1]} --f1={f1}:0 --harmonics {','.join(map(str, harmonics))}"
        plan = program.run("plan", seconds, "--dry-run", *box.split())
        if plan and plan["seconds"][program.options.device] < 1.25 * seconds:
            reaches = [reach_of(f0, (f1, 0), h, plan) for h in harmonics]
            best = max(best, (len(found_by(reaches, pulsars)), box))
    return best


def compare(options: argparse.Namespace, folder: Path) -> None:
    random = Random(options.seed)
    pulsars = read_pulsars(options.catalogue)
    random.shuffle(pulsars)
    known, unseen = pulsars[::2], pulsars[1::2]
    table = folder / "known.csv"
    table.write_text("f0,f1\n" + "".join(f"{some.f0},{some.f1}\n" for some in known))
    program = Program(options, folder)
    write_photons(program.photons, options.sum_w2, random, (100, 0, 0))

    plan = program.run("plan", options.budget, "--dry-run", "--population", str(table))
    reaches = [
        reach_of(region["f0"], region["f1"], region["harmonic"], region["plan"])
        for region in plan["regions"]
        if region["plan"]
    ]
    found = found_by(reaches, unseen)
    seconds = plan["seconds"][options.device]
    print(f"{len(reaches)} regions in {seconds:.3g} s find {len(found)} of {len(unseen)}")
    for factor in options.factors:
        count, box = best_rectangle(program, factor * seconds, unseen)
        print(f"the best rectangle in {factor:g} times that finds {count}: {box}", flush=True)

    for run, (pulsar, h) in enumerate(random.sample(found, min(options.inject, len(found)))):
        signal = (h * pulsar.f0, h * pulsar.f1, pulsar.amplitudes[h])
        write_photons(program.photons, options.sum_w2, random, signal)
        out = ["--out", str(folder / str(run)), "--population", str(table)]
        candidates = program.run("search", options.budget, *out)["candidates"]
        spins = [some["f0"] for some in candidates if some["significant"]]
        print(f"injected {signal[0]:.6f} Hz at amplitude {signal[2]:.2f}: {spins}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("catalogue", type=Path)
    parser.add_argument("--program", default="build/spinseek")
    parser.add_argument("--sum-w2", type=float, default=400, help="of the source's weights")
    parser.add_argument("--sky-radius", default="2arcmin")
    parser.add_argument("--budget", type=float, default=60, help="seconds, for the regions")
    parser.add_argument("--device", default="h100", choices=["h100", "cpu-core"])
    parser.add_argument("--factors", type=float, nargs="*", default=[3], help="for the rectangle")
    parser.add_argument("--inject", type=int, default=0, help="search for so many of those found")
    parser.add_argument("--seed", type=int, default=1)
    with tempfile.TemporaryDirectory() as folder:
        compare(parser.parse_args(), Path(folder))


if __name__ == "__main__":
    main()
