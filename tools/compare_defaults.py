#!/usr/bin/env python3
"""Compares search settings by the injected pulsars that they find at equal cost.

Each setting gets the longest window that needs no more transform cells than the first setting.
"""

import argparse
import json
import os
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

OBSERVATION = "--photons 4000 --days 2000 --source-fraction 0.6 --visible-fraction 0.4"
# Small transforms make many bands, so that pulsars fall all over a band.
BOX = "--f0 300:300.1 --f1=-1e-13:0 --sky-radius 100 --harmonics 1 --transform-size 4096"
DEVICE = "--backend cpu --nthreads 1"
WINDOW = 262144.0
PULSARS = "--profiles sinusoid --pulsed-fractions 0.55"
SETTINGS = [
    "--mismatch 0.4 --oversample 1 --band-fraction 0.8 --follow-up 16",
    "--mismatch 0.2 --oversample 1 --band-fraction 0.8 --follow-up 16",
    "--mismatch 0.7 --oversample 1 --band-fraction 0.8 --follow-up 16",
    "--mismatch 1.1 --oversample 1 --band-fraction 0.8 --follow-up 16",
    "--mismatch 0.4 --oversample 1.5 --band-fraction 0.8 --follow-up 16",
    "--mismatch 0.7 --oversample 1.5 --band-fraction 0.8 --follow-up 16",
    "--mismatch 0.7 --oversample 2 --band-fraction 0.8 --follow-up 16",
    "--mismatch 0.7 --oversample 1.5 --band-fraction 0.6 --follow-up 16",
    "--mismatch 0.7 --oversample 1.5 --band-fraction 1 --follow-up 16",
    "--mismatch 0.7 --oversample 1.5 --band-fraction 0.8 --follow-up 4",
    "--mismatch 0.7 --oversample 1.5 --band-fraction 0.8 --follow-up 32",
    "--mismatch 0.7 --oversample 1.5 --band-fraction 0.8 --follow-up 64",
]


def spinseek(program: Path, flags: str, *paths: Path) -> Any:
    command = [str(program), *flags.split(), *map(str, paths), "--json"]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


def cost(program: Path, photons: Path, setting: str, window: float) -> float:
    plan = spinseek(
        program, f"plan --scoring 1 {BOX} {DEVICE} {setting} --window {window} --dry-run", photons
    )
    return float(plan["trials"] * plan["transform_size"])


def longest_window(program: Path, photons: Path, setting: str, allowed: float) -> float:
    short, long = WINDOW / 2, WINDOW * 2
    for _ in range(8):
        middle = round((short * long) ** 0.5)
        if cost(program, photons, setting, middle) <= allowed:
            short = middle
        else:
            long = middle
    return short


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=Path("build/spinseek"))
    parser.add_argument("--runs", type=int, default=250, help="pulsars for each setting")
    arguments = parser.parse_args()
    program = arguments.program.resolve()

    with tempfile.TemporaryDirectory() as folder:
        photons = Path(folder) / "noise.fits"
        spinseek(program, f"simulate {OBSERVATION} --ra 150 --dec 20 --no-pulsar --out", photons)
        allowed = cost(program, photons, SETTINGS[0], WINDOW)

        def measure(setting: str) -> str:
            window = longest_window(program, photons, setting, allowed)
            search = f"{BOX} {DEVICE} {setting} --window {window}"
            flags = f"inject --scoring 1 {OBSERVATION} {search} {PULSARS} --runs {arguments.runs}"
            (row,) = spinseek(program, flags)
            share = cost(program, photons, setting, window) / allowed
            found = f"{row['found']} of {row['runs']}"
            return f"{setting:68} window {window:7.0f}  cost {share:.2f}  found {found}"

        with ThreadPoolExecutor(os.cpu_count()) as pool:
            for line in pool.map(measure, SETTINGS):
                print(line, flush=True)


if __name__ == "__main__":
    main()
