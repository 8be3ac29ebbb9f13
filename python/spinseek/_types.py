"""The type of each keyword. Its name, default, help and meaning are those of its flag.

A new flag works as a keyword at once. Its line here gives it a type, and perhaps a `Form`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from decimal import Decimal
from os import PathLike
from typing import Annotated, Any, Literal, Protocol, Required, TypeAlias, TypedDict

import numpy as np


@dataclass(frozen=True)
class Form:
    """What a keyword takes beside a number, a path or its flag's own text."""

    # What a quantity is converted to, as astropy spells it, or "mjd". A list has one for each part.
    unit: str = ""
    parts: Literal["one", "range", "list"] = "one"
    is_par: bool = False  # the text of a par file may stand for its path


class Quantity(Protocol):
    """Such as astropy's quantities, angles and times."""

    def to_value(self, unit: Any, /) -> Any: ...


Number: TypeAlias = float | np.floating[Any] | np.integer[Any] | Decimal
Path: TypeAlias = str | PathLike[str]
_Value: TypeAlias = Number | str | Quantity
_Range: TypeAlias = _Value | Sequence[_Value] | np.ndarray[Any, Any] | None
_Cut: TypeAlias = _Range | Sequence[_Value | None]
_Count: TypeAlias = Number | None

_Par: TypeAlias = Annotated[Path | None, Form(is_par=True)]
_Degrees: TypeAlias = Annotated[_Value | None, Form("deg")]
_Date: TypeAlias = Annotated[_Value | None, Form("mjd")]
_Duration: TypeAlias = Annotated[_Value | timedelta | None, Form("s")]
_Seconds: TypeAlias = Annotated[Number | Quantity | timedelta | None, Form("s")]
_Terms: TypeAlias = Annotated[str | Sequence[str] | None, Form(parts="list")]
_Device: TypeAlias = Literal["h100", "cpu-core", "this"] | None
Frame: TypeAlias = Literal["barycentre", "geocentre", "spacecraft"]


class PhotonKeywords(TypedDict, total=False):
    spacecraft: Path | Sequence[Path] | None
    weights: str | None
    psf_mu: Number | None
    catalogue: Path | None
    energy: Annotated[_Cut, Form("MeV", "range")]
    time: Annotated[_Cut, Form("mjd", "range")]
    radius: _Degrees
    max_zenith: _Degrees
    min_weight: Number | None
    event_class: str | None
    good_times: bool | None
    seconds_from: Number | str | None
    text_frame: Frame | None


class PlaceKeywords(TypedDict, total=False):
    ra: _Degrees
    dec: _Degrees
    par: _Par


class ReadKeywords(PhotonKeywords, PlaceKeywords, total=False):
    pass


class DeviceKeywords(TypedDict, total=False):
    backend: Literal["auto", "cuda", "opencl", "cpu"] | None
    device: _Count
    nthreads: _Count
    fft: Literal["fused", "library"] | None
    gpu_memory: _Count


class BoxKeywords(ReadKeywords, DeviceKeywords, total=False):
    out: Path | None
    f0: Annotated[_Range, Form("Hz", "range")]
    f1: Annotated[_Range, Form("Hz/s", "range")]
    f2: Annotated[_Range, Form("Hz/s2", "range")]
    braking_index: Annotated[_Range, Form(parts="range")]
    steady: bool | None
    epoch: _Date
    sky_radius: Annotated[_Value | None, Form("arcsec")]
    source: str | None
    sky_ellipse: Annotated[_Range, Form("arcsec,arcsec,deg", "list")]
    coverage: Number | str | None
    min_age: Annotated[_Value | None, Form("yr")]
    pb: Annotated[_Range, Form("d", "range")]
    a1: Annotated[_Range, Form("lsec", "range")]
    ecc: Annotated[_Range, Form(parts="range")]
    tasc: Annotated[_Range, Form("mjd", "range")]
    om: Annotated[_Range, Form("deg", "range")]
    t0: Annotated[_Range, Form("mjd", "range")]
    max_companion_mass: Annotated[Number | Quantity | None, Form("solMass")]
    bank: Path | None
    harmonics: Annotated[int | str | Sequence[int] | None, Form(parts="list")]
    veto_below: Annotated[Number | Quantity | None, Form("Hz")]

    window: _Seconds
    max_photons: _Count
    max_pairs: _Count
    comb: Number | None
    cascade: Number | None
    mismatch: Number | None
    oversample: Number | None
    band_fraction: Number | None
    taps: _Count
    eras: _Count
    follow_up: _Count
    transform_size: _Count
    budget: _Duration
    budget_device: _Device
    by_region: bool | None
    population: Path | None

    units: _Count
    unit_time: _Duration
    unit_device: _Device


class SearchKeywords(BoxKeywords, total=False):
    checkpoint_interval: _Seconds
    sleepTimeFFT: _Count
    sleepTimeKern: _Count
    gpu_duty: _Count
    gpu_max_temp: _Count
    hang_timeout: _Seconds


class PlanKeywords(BoxKeywords, total=False):
    lazy: bool | None
    dry_run: bool | None


class FoldKeywords(PhotonKeywords, total=False):
    par: Required[Annotated[Path, Form(is_par=True)]]
    phases: Path | None
    report: Path | None
    window: _Seconds


class RefineKeywords(PhotonKeywords, total=False):
    out: Path | None
    par: _Par
    from_: Path | None
    candidate: _Count
    free: _Terms
    fix: _Terms
    budget: _Duration


class SimulateKeywords(TypedDict, total=False):
    out: Path | None
    seed: _Count
    photons: _Count
    start: _Date
    days: Annotated[Number | Quantity | None, Form("d")]
    ra: _Degrees
    dec: _Degrees
    source_fraction: Number | None
    visible_fraction: Number | None
    no_pulsar: bool | None
    f0: Annotated[Number | Quantity | None, Form("Hz")]
    f1: Annotated[Number | Quantity | None, Form("Hz/s")]
    epoch: _Date
    pb: Annotated[Number | Quantity | None, Form("d")]
    a1: Annotated[Number | Quantity | None, Form("lsec")]
    tasc: _Date
    profile: Literal["narrow", "sinusoid", "double"] | None
    pulsed_fraction: Number | None


KEYWORDS: dict[str, type] = {
    "read": ReadKeywords,
    "search": SearchKeywords,
    "plan": PlanKeywords,
    "fold": FoldKeywords,
    "refine": RefineKeywords,
    "simulate": SimulateKeywords,
}
