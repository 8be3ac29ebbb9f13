"""A young pulsar's photons over ten years, with F2, glitches and timing noise."""

from dataclasses import dataclass

import numpy as np
from observations import DAY, ORIGIN, Floats, Observation, Random, log_uniform

YEAR = 365.25 * DAY
SPAN = 10 * YEAR
GLITCH_HERTZ = 22e-6
GLITCH_SHARE_OF_F1 = 0.006
FERMI_ZERO = 51910.00074  # as an MJD


@dataclass
class YoungBox:
    f0: tuple[float, float]
    f1: tuple[float, float]

    @staticmethod
    def drawn(random: Random) -> "YoungBox":
        f0, f1 = log_uniform(random, 3, 30), -log_uniform(random, 1e-12, 4e-11)
        return YoungBox((round(f0, 3), round(f0 + 0.003, 3)), (1.1 * f1, 0.9 * f1))

    def flags(self) -> str:
        epoch = FERMI_ZERO + (ORIGIN + SPAN / 2) / DAY
        ranges = "--f0 {}:{} --f1={:.4g}:{:.4g}".format(*self.f0, *self.f1)
        return f"{ranges} --epoch {epoch:.5f} --harmonics 1"


def observation() -> Observation:
    return Observation(np.array([0, SPAN]), np.ones(1), 4000, SPAN)


def timing_noise(since: Floats, rms: float, random: Random) -> Floats:
    """Its power falls as the sixth power of frequency, and a cubic is taken out."""
    cycles = np.arange(1, 30)
    angles = np.pi * np.outer(since / SPAN, cycles) + random.uniform(0, 2 * np.pi, len(cycles))
    noise = np.cos(angles) @ (random.rayleigh(size=len(cycles)) / cycles**3)
    noise -= np.polynomial.Polynomial.fit(since, noise, 3)(since)
    return np.asarray(rms * noise / noise.std())


def turns(since: Floats, f0: float, f1: float, random: Random) -> Floats:
    """Glitches undo a hundredth of the spin-down, unless the pulsar is under 5,000 years old."""
    rate = 0.01 * -f1 / GLITCH_HERTZ if f0 / -f1 > 10000 * YEAR else 0
    f2 = random.uniform(1.5, 3.2) * f1**2 / f0 - rate * GLITCH_SHARE_OF_F1 * f1
    phase = since * (f0 + since * (f1 / 2 + since * f2 / 6))
    for date in random.uniform(-SPAN / 2, SPAN / 2, random.poisson(rate * SPAN)):
        after = np.maximum(since - date, 0)
        step = GLITCH_HERTZ * random.lognormal(0, 0.5)
        phase += after * (step + after * GLITCH_SHARE_OF_F1 * f1 / 2)
    rms = 1.5e9 * f0**0.1 * -f1 * (SPAN / YEAR) ** 1.9 * random.lognormal()
    return np.asarray(phase + timing_noise(since, rms, random))


def pulsed_times(f0: float, f1: float, fraction: float, random: Random) -> Floats:
    """The pulse is a sinusoid."""
    photons = observation().photons
    times = random.uniform(0, SPAN, 3 * photons)
    phases = turns(times - SPAN / 2, f0, f1, random) % 1
    is_kept = 2 * random.random(len(times)) < 1 + fraction * np.cos(2 * np.pi * phases)
    return np.sort(times[is_kept][:photons])
