"""Reads files of format 1 as docs/formats.md gives them, without spinseek's own code.

As a program, it prints the screened trials and the follow-up stages that a checkpoint holds.
"""

import struct
import sys
import zlib
from pathlib import Path
from types import SimpleNamespace

PHOTON = "q3iI"
TEMPLATE = "qqI3i"
CELL = "4I2q"
PEAK = f"{CELL}2q{TEMPLATE}2d"
TRACK = "I8d"
PARAMETERS = ("f0", "f1", "east", "north", "a1", "fb", "tasc")


class Contents:
    def __init__(self, path):
        self.bytes = zlib.decompress(Path(path).read_bytes()[20:-4])
        self.at = 0

    def take(self, layout):
        values = struct.unpack_from(f"<{layout}", self.bytes, self.at)
        self.at += struct.calcsize(f"<{layout}")
        return values[0] if len(values) == 1 else values

    def list(self, layout):
        return [self.take(layout) for _ in range(self.take("I"))]

    def search(self):
        self.take("QIiq2d")
        box = {name: self.take("2d") for name in PARAMETERS}
        harmonics = self.list("I")
        self.take("2I7d")
        self.list("d")
        self.take("3d")
        free = {name for name, (low, high) in box.items() if low < high}
        return SimpleNamespace(free=free, harmonics=harmonics, par=bytes(self.list("B")).decode())

    def band_trials(self):
        return self.take("q2I2qI")[-1] * len(self.list(TEMPLATE))


def read_unit(path):
    contents = Contents(path)
    contents.take("I")
    unit = contents.search()
    contents.take("I")
    contents.list(PHOTON)
    contents.take("2q3I")
    unit.band_trials = [contents.band_trials() for _ in range(contents.take("I"))]
    unit.followed = contents.take("I")
    unit.faint_photons = len(contents.list(PHOTON))
    return unit


def read_solutions(path):
    """A result's solutions, best first, each with the frequency of the peak that led to it."""
    contents = Contents(path)
    contents.take("I")
    contents.search()
    contents.take("IQ")
    frequencies = [peak[6] / 2**32 for peak in contents.list(PEAK)]
    return [
        SimpleNamespace(**dict(zip(PARAMETERS, at, strict=True)), h=h, peak=frequencies[peak])
        for peak, *at, h in contents.list(TRACK)
    ]


def read_checkpoint(path):
    contents = Contents(path)
    trials = contents.take("2Q")[1]
    contents.list(CELL)
    stages = contents.take("I")
    return SimpleNamespace(trials=trials, stages=stages, tracks=len(contents.list(TRACK)))


if __name__ == "__main__":
    checkpoint = read_checkpoint(sys.argv[1])
    print(checkpoint.trials, checkpoint.stages)
