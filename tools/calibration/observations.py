"""Photon times as instruments give them, made with none of spinseek's code."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Random = np.random.Generator
# A pulse maps phases in turns to a density whose largest value is at most 1.
Pulse = Callable[[Floats], Floats]

DAY = 86400.0
ORIGIN = 3e8  # seconds of Fermi's clock


def log_uniform(random: Random, low: float, high: float) -> float:
    return float(np.exp(random.uniform(np.log(low), np.log(high))))


@dataclass
class Observation:
    """A light curve of steps, and the clock that records it."""

    edges: Floats  # seconds from ORIGIN
    rates: Floats  # between them, in any unit
    photons: int
    shortest: float  # of its exposures, in seconds
    clock_step: float = 0
    geocentred: bool = False

    @property
    def span(self) -> float:
        return float(self.edges[-1] - self.edges[0])

    def arrivals(self, random: Random, count: int) -> Floats:
        shares = np.append(0, np.cumsum(self.rates * np.diff(self.edges)))
        return np.interp(random.uniform(0, shares[-1], count), shares, self.edges)

    def times(self, random: Random, f0: float = 0, pulse: Pulse | None = None) -> Floats:
        kept = np.empty(0)
        while len(kept) < self.photons:
            more = self.arrivals(random, self.photons)
            if pulse:
                more = more[random.random(len(more)) < pulse(more * f0 % 1)]
            kept = np.append(kept, more)
        times = np.sort(kept[: self.photons])
        return np.floor(times / self.clock_step) * self.clock_step if self.clock_step else times

    def save(self, times: Floats, path: Path) -> list[str]:
        """Returns the arguments that read the file."""
        path.write_text("".join(f"{time:.7f}\n" for time in ORIGIN + times))
        frame = "geocentre --ra 83.6 --dec 22" if self.geocentred else "barycentre"
        return [str(path), *f"--seconds-from fermi --text-frame {frame}".split()]


def some_photons(random: Random) -> int:
    return round(log_uniform(random, 40, 4000))


def exposure(random: Random) -> Observation:
    seconds = log_uniform(random, 5, 2e4)
    return Observation(np.array([0, seconds]), np.ones(1), some_photons(random), seconds)


def gapped(random: Random) -> Observation:
    """Draws exposures of unlike lengths and rates: at random times, or once an orbit."""
    count = int(random.integers(2, 13))
    lengths = log_uniform(random, 1, 1000) * random.uniform(0.5, 1.5, count)
    spacing = lengths.max() * log_uniform(random, 1.5, 25)
    if random.random() < 0.3:
        gaps = spacing * random.choice([1, 1, 1, 2, 3], count) - lengths
    else:
        gaps = random.exponential(spacing, count)
    edges = np.append(0, np.cumsum(np.column_stack([lengths, gaps]).ravel()))[:-1]
    rates = np.column_stack([random.uniform(0.7, 1.3, count), np.zeros(count)]).ravel()[:-1]
    return Observation(edges, rates, some_photons(random), float(lengths.min()))


def survey(random: Random) -> Observation:
    """Draws months of a source that is in view for a part of each orbit, as that precesses."""
    orbit = 5730.0
    starts = orbit * np.arange(log_uniform(random, 30, 1000) * DAY // orbit)
    lengths = orbit * (0.3 + 0.15 * np.sin(2 * np.pi * starts / (53 * DAY)))
    edges = np.column_stack([starts, starts + lengths]).ravel()
    rates = np.arange(1.0, len(edges)) % 2
    return Observation(edges, rates, some_photons(random), float(lengths.min()), geocentred=True)


def times_curve(plain: Observation, grid: Floats, curve: Callable[[Floats], Floats]) -> Observation:
    edges = np.union1d(plain.edges, grid[(grid > plain.edges[0]) & (grid < plain.edges[-1])])
    middles = (edges[1:] + edges[:-1]) / 2
    rates = plain.rates[np.searchsorted(plain.edges, middles) - 1] * curve(middles)
    return Observation(edges, rates, plain.photons, plain.shortest)


def either(random: Random) -> Observation:
    return exposure(random) if random.random() < 0.5 else gapped(random)


def flares(random: Random) -> Observation:
    """Draws up to 30 sudden, decaying flares, with 3% to thrice the steady source's photons."""
    plain = either(random)
    count = round(log_uniform(random, 1, 30))
    starts = plain.arrivals(random, count)
    decays = plain.shortest * log_uniform(random, 1e-4, 0.1) * random.uniform(0.5, 2, count)
    exposed = np.diff(plain.edges) @ plain.rates
    heights = exposed * log_uniform(random, 0.03, 3) * random.dirichlet(np.ones(count)) / decays

    def curve(times: Floats) -> Floats:
        since = (times[:, None] - starts) / decays
        return np.asarray(1 + ((since > 0) * np.exp(-np.abs(since))) @ heights)

    return times_curve(plain, (starts + np.outer(np.linspace(0, 8, 65), decays)).ravel(), curve)


def flicker(random: Random) -> Observation:
    """Draws log-normal red noise, as an accreting source has, which is flat below a knee."""
    plain = exposure(random)
    steps = 1 << 14
    cycles = np.arange(1, steps // 2 + 1)
    amplitudes = (cycles + log_uniform(random, 1, 1000)) ** -random.uniform(0.5, 1)
    spectrum = amplitudes * (random.normal(size=len(cycles)) + 1j * random.normal(size=len(cycles)))
    noise = np.fft.irfft(np.append(0, spectrum))
    rates = np.exp(noise / noise.std() * random.uniform(0.1, 1))
    return Observation(np.linspace(0, plain.span, steps + 1), rates, plain.photons, plain.span)


def frames(random: Random) -> Observation:
    """Rounds times to a CCD's frames or a list's digits, at the spacecraft or at the barycentre."""
    plain = either(random)
    step = float(np.clip(plain.shortest / log_uniform(random, 20, 2e4), 1e-3, 15))
    plain.clock_step = 10 ** np.floor(np.log10(step)) if random.random() < 0.3 else step
    plain.geocentred = random.random() < 0.5
    return plain


KINDS = {kind.__name__: kind for kind in (survey, exposure, gapped, frames, flares, flicker)}
VARIABLE = ("flares", "flicker")
