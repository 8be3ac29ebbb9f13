"""What the calls return. Attributes have the names of the commands' JSON keys."""

import functools
import html
import json
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from . import _core


def _framed(page: str) -> str:
    """A whole page for a notebook's cell, where its styles must not reach the notebook's own."""
    return (
        f'<iframe sandbox title="spinseek" srcdoc="{html.escape(page)}" '
        'style="width: 100%; height: 720px; border: 0; resize: vertical"></iframe>'
    )


class _Record:
    json: dict[str, Any]
    """All of it as the command's JSON has it."""

    def __init__(self, values: dict[str, Any]) -> None:
        vars(self).update(values)
        self.json = values

    def _fields(self, *names: str) -> str:
        shown = (f"{name}={self.json[name]!r}" for name in names if self.json.get(name) is not None)
        return f"{type(self).__name__}({', '.join(shown)})"


class Fit(_Record):
    """The last fit of a significant candidate, as in candidate-N.json."""

    fitted: bool
    h: float
    log_likelihood: float
    connected: Literal["throughout", "in part", "unknown"]
    start: float | None
    finish: float | None
    f0: float
    f1: float
    epoch: float
    ra: float | None
    dec: float | None
    terms: dict[str, dict[str, Any]]
    """By the par file's names: each one's 'value', and its 'sigma' if it was free."""
    covariance: dict[str, list[Any]]
    """The free 'terms', and their 'matrix' in that order."""
    glitches: int
    glitch_sigma_days: list[float]
    """The uncertainty of each one's date."""
    spin_noise: dict[str, float] | None
    orbit_noise: dict[str, float] | None
    likelier_spin_ratio: float
    peaks: list[dict[str, float]]
    period: float
    period_rate: float
    age_years: float | None
    power_erg_per_second: float | None
    field_gauss: float | None
    least_companion_mass: float | None
    warnings: list[str]

    def __repr__(self) -> str:
        return self._fields("f0", "f1", "epoch", "ra", "dec", "h", "connected")


class Candidate(_Record):
    """One candidate, with its one solution, in its keywords' units. What it lacks is None."""

    f0: float
    f1: float
    epoch: float
    ra: float | None
    dec: float | None
    pb: float | None = None
    a1: float | None = None
    tasc: float | None = None
    s: float
    signal_frequency: float
    h: float | None = None
    false_alarm_probability: float | None = None
    log10_false_alarm_probability: float | None = None
    significant: bool
    known_pulsar: str | None
    """The name of the catalogued pulsar that has its spin and place."""
    neighbour: bool
    """Whether it lies outside the source's error region."""
    coherence: float | None = None
    f2: float | None = None
    ecc: float | None = None
    unit: int
    units: list[int]
    region: int | None = None
    """Of the result's regions, from 1."""

    par: str
    """The text of its par file: the last fit's, if it has one."""
    fit: Fit | None
    """Its last fit, if it is significant."""

    def __init__(self, values: dict[str, Any], par: str, fit: Fit | None) -> None:
        super().__init__(values)
        self.par = par
        self.fit = fit

    def __repr__(self) -> str:
        return self._fields("f0", "f1", "epoch", "pb", "a1", "tasc", "s", "h", "significant")


class Region(_Record):
    """A rectangle of f0 and f1 that has a depth of its own."""

    f0: list[float]
    f1: list[float]
    harmonic: int
    prior: float
    """The share of pulsars that is expected in it."""
    state: Literal["done", "waiting", "left out"] | None = None
    """This and the next six are a search's."""
    first_unit: int | None = None
    window: float | None = None
    sensitivity: dict[str, float | None] | None = None
    upper_limit: dict[str, float | None] | None = None
    steady_upper_limit: dict[str, float | None] | None = None
    eras: int | None = None
    plan: "Plan | None" = None
    """In a plan, unless the region is left out."""

    def __init__(self, values: dict[str, Any]) -> None:
        super().__init__(values)
        if values.get("plan"):
            self.plan = Plan(values["plan"])

    def __repr__(self) -> str:
        return self._fields("f0", "f1", "harmonic", "prior", "state", "window")


class Result(_Record):
    """What `search` or `refine` found, as in result.json. A notebook shows its report."""

    verdict: Literal["pulsar", "neighbour", "waiting", "unexplained", "nothing"]
    candidates: list[Candidate]
    """The best first."""
    upper_limit: dict[str, float | None] | None
    """Pulsed fractions by the pulse's shape, if the verdict is 'nothing'."""
    steady_upper_limit: dict[str, float | None] | None
    """The same for a perfect clock in a fixed orbit."""
    box: dict[str, Any]
    """Every range that was searched, defaults included."""
    search_id: str
    units: int
    missing_units: list[list[int]]
    photons: int
    screened_photons: int
    window: float
    eras: int
    harmonics: list[int]
    mismatch: float
    trials: float
    cells: float
    significant_h: float
    regions: list[Region]
    """Empty unless the search was by region."""
    priors: dict[str, Any] | None = None
    """The catalogue's source, the ellipse, the probability covered and the least age, if any."""

    summary: str
    """The verdict in words."""
    html: str
    """The report, as a whole web page."""

    def __init__(self, report: _core.Report) -> None:
        super().__init__(json.loads(report.json))
        self.regions = [Region(values) for values in self.json.get("regions", [])]
        self.candidates = []
        for index, values in enumerate(self.json["candidates"]):
            fit = report.fit(index)
            self.candidates.append(
                Candidate(values, report.par(index), Fit(json.loads(fit)) if fit else None)
            )
        self.html, self._table = report.page, report.table

    def to_numpy(self) -> NDArray[np.void]:
        """The candidates' numbers, as a structured array with NaN for what one lacks."""
        kinds = {float: float, float | None: float, bool: bool, int: int}
        fields = [(key, kinds[t]) for key, t in Candidate.__annotations__.items() if t in kinds]
        rows = [tuple(getattr(each, key) for key, _ in fields) for each in self.candidates]
        return np.array(rows, dtype=fields)

    def __repr__(self) -> str:
        return self._table + self.summary

    def _repr_html_(self) -> str:
        return _framed(self.html)


class Plan(_Record):
    """A search's cost and depth, as in plan.json. By region, each region's plan has the depth."""

    search_id: str
    scoring: int
    units: int
    window: float | None = None
    photons: int | None = None
    screened_photons: int | None = None
    pairs: int | None = None
    max_pairs: int | None = None
    comb: float | None = None
    cascade: float | None = None
    mismatch: float | None = None
    oversample: float | None = None
    band_fraction: float | None = None
    taps: int | None = None
    eras: int | None = None
    transform_size: int | None = None
    default_sky_radius: float | None = None
    """The error circle in arcseconds, if the planner chose it."""
    bands: int | None = None
    trials: float | None = None
    cells: float | None = None
    amplitude: float | None = None
    seconds: dict[str, float]
    """On 'this' device, an 'h100' and a 'cpu-core'."""
    sensitivity: dict[str, float] | None = None
    """The pulsed fraction that is found 9 times in 10, by the pulse's shape."""
    steady_amplitude: float | None = None
    steady_sensitivity: dict[str, float] | None = None
    """The same for a perfect clock in a fixed orbit."""
    regions: list[Region]

    def __init__(self, values: dict[str, Any]) -> None:
        super().__init__(values)
        self.regions = [Region(each) for each in values.get("regions", [])]

    def __repr__(self) -> str:
        def formatted(values: dict[str, float]) -> str:
            return ", ".join(f"{name} {value:.3g}" for name, value in values.items())

        if self.sensitivity is None:
            searched = sum(region.plan is not None for region in self.regions)
            depth = f"{searched} of {len(self.regions)} regions"
        else:
            depth = (
                f"window {self.window:.0f} s; pulsed fraction found: {formatted(self.sensitivity)}"
            )
        return f"<Plan: {depth}; work units: {self.units}; seconds: {formatted(self.seconds)}>"


class Fold:
    """Photons under a timing solution, in the order of their rows. A notebook shows the pulse."""

    h: float
    """The weighted H test."""
    harmonics: int
    """The number that gave H."""
    photons: int
    phases: NDArray[np.float64]
    """In turns, from 0 to 1."""
    weights: NDArray[np.float64]
    rows: NDArray[np.uint32]
    """Each photon's index in its file or array."""
    s1: float | None = None
    """With a `window`, S at the first harmonic."""
    s2: float | None = None
    pairs: int | None = None

    def __init__(self, fold: _core.Fold, has_window: bool) -> None:
        self._fold = fold
        self.h, self.harmonics = fold.h, fold.harmonics
        rows = fold.rows()
        order = np.argsort(rows)
        self.photons = len(rows)
        self.rows = rows[order]
        self.phases = fold.phases()[order]
        self.weights = fold.weights()[order]
        if has_window:
            self.s1, self.pairs = fold.semicoherent(0)
            self.s2, _ = fold.semicoherent(1)

    @functools.cached_property
    def html(self) -> str:
        """The pulse profile, as a whole web page."""
        return self._fold.page()

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"html": self.html, "_fold": None}

    def __repr__(self) -> str:
        s = "" if self.s1 is None else f"; S = {self.s1:.2f} and {self.s2:.2f}"
        return (
            f"<Fold of {self.photons} photons: H = {self.h:.1f}, "
            f"with harmonics up to {self.harmonics}{s}>"
        )

    def _repr_html_(self) -> str:
        return _framed(self.html)
