"""Photons in memory: from files, from arrays, or simulated."""

import functools
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Self, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._errors import InputError
from ._job import Job
from ._keywords import is_time, keywords_of, mjd_of
from ._types import Frame, Number, Path, PlaceKeywords, Quantity

Files: TypeAlias = Path | Iterable[Path]
_Value: TypeAlias = Number | str | Quantity
_Doubles: TypeAlias = NDArray[np.float64]
_Scalar = TypeVar("_Scalar", bound=np.generic)


def list_of(files: Files) -> list[Path]:
    names = [files] if isinstance(files, str | bytes | os.PathLike) else files
    if isinstance(names, Iterable):
        listed = list(names)
        if not listed:
            raise InputError("`photons`: name at least one file")
        if all(isinstance(name, str | bytes | os.PathLike) for name in listed):
            return listed
    raise TypeError("`photons`: give one file or several; Photons(times) takes an array")


def _by_row(values: NDArray[_Scalar], order: NDArray[np.intp]) -> NDArray[_Scalar]:
    """A copy in that order, which cannot be changed, since no later call would see the change."""
    ordered = values[order]
    ordered.flags.writeable = False
    return ordered


def _column(name: str, values: Any) -> NDArray[Any]:
    column: NDArray[Any] = np.asarray(values)
    if column.ndim != 1:
        raise InputError(f"`{name}`: it has the shape {column.shape}, not one value a photon")
    if column.dtype.kind not in "fiubOUS":
        raise TypeError(f"`{name}`: {column.dtype} is not a type of real numbers")
    try:
        # Through text, so that every digit of a Decimal counts.
        column = (column.astype(str) if column.dtype == object else column).astype(np.longdouble)
    except ValueError as error:
        raise InputError(f"`{name}`: {error}") from None
    column[np.ma.getmask(values)] = np.nan
    return column


def _on_scale_of(frame: Frame | None, time: Any) -> Any:
    return time.tdb if frame in (None, "barycentre") else time.tt


def _split_times(times: Any, frame: Frame | None, in_seconds: bool) -> tuple[_Doubles, _Doubles]:
    if is_time(times):
        if in_seconds:
            raise InputError("`seconds_from`: these times are dates already")
        if frame is None and times.scale not in ("tdb", "tcb"):
            raise InputError(f"`times`: they are in {times.scale.upper()}, so give their `frame`")
        dates = _on_scale_of(frame, times)
        column = _column("times", dates.jd1 - 2400000.5) + _column("times", dates.jd2)
    else:
        if getattr(times, "dtype", np.dtype(float)).str[1:] in ("f2", "f4"):
            raise InputError("`times`: single precision cannot hold them; use float64")
        if hasattr(times, "to_value"):
            times = times.to_value("s" if in_seconds else "d")
        column = _column("times", times)
    fraction, whole = np.modf(column)
    return whole.astype(np.float64), fraction.astype(np.float64)


class Photons:
    """Photons in memory, for any number of calls. `read` gives those of files.

    Their arrays are in the order of the rows that they came from, less any that were cut, were NaN
    or came twice.
    """

    _list: _core.Photons
    _files: list[Path]
    _keywords: Mapping[str, Any]

    def __init__(
        self,
        times: ArrayLike,
        weights: ArrayLike | None = None,
        *,
        frame: Frame | None = None,
        seconds_from: _Value | None = None,
        ra: _Value | None = None,
        dec: _Value | None = None,
        spacecraft: Path | Sequence[Path] | None = None,
    ) -> None:
        """Photons from arrays, which are copied.

        times: MJDs, in any order: TDB at the barycentre, and TT elsewhere. float64 holds them to
            0.6 microseconds. Long doubles, strings and astropy's Time keep more.
        weights: From 0 to 1 (default: 1).
        frame: Where the times are: 'barycentre' (the default), 'geocentre' or 'spacecraft'.
        seconds_from: The times are seconds from this MJD, or from 'fermi' time 0.
        ra, dec: The source, in degrees. Barycentred times are taken to be corrected for it, or
            else for the position of each call.
        spacecraft: The FT2 or orbit file, for times in that frame.
        """
        if frame not in (None, "barycentre", "geocentre", "spacecraft"):
            raise InputError(f"`frame`: {frame!r} is not barycentre, geocentre or spacecraft")
        whole, fraction = _split_times(times, frame, seconds_from is not None)
        shares = np.empty(0) if weights is None else _column("weights", weights).astype(np.float64)
        if weights is not None and len(shares) != len(whole):
            raise InputError(f"`weights`: there are {len(shares)}, for {len(whole)} times")
        if is_time(seconds_from):
            seconds_from = mjd_of(_on_scale_of(frame, seconds_from))
        keywords = {
            "text_frame": frame,
            "seconds_from": seconds_from,
            "ra": ra,
            "dec": dec,
            "spacecraft": spacecraft,
        }
        job = Job("read", keywords, progress=False)
        self._list = job.run(lambda call: call.read_arrays(whole, fraction, shares))
        self._files, self._keywords = [], {}

    @classmethod
    def _of(cls, photons: _core.Photons, files: list[Path], keywords: Mapping[str, Any]) -> Self:
        made = cls.__new__(cls)
        made._list, made._files, made._keywords = photons, files, keywords
        return made

    @functools.cached_property
    def _order(self) -> NDArray[np.intp]:
        return np.argsort(self._list.rows())

    def _dates(self, days: NDArray[np.int32], seconds: _Doubles) -> NDArray[np.longdouble]:
        return _by_row(days + seconds.astype(np.longdouble) / 86400, self._order)

    @functools.cached_property
    def times(self) -> NDArray[np.longdouble]:
        """MJDs in their own `frame`: TDB at the barycentre, and TT elsewhere."""
        return self._dates(*self._list.times())

    @functools.cached_property
    def weights(self) -> _Doubles:
        """From 0 to 1."""
        return _by_row(self._list.weights(), self._order)

    @functools.cached_property
    def rows(self) -> NDArray[np.uint32]:
        """Each photon's index in its file or array. Rows count on through further files."""
        return _by_row(self._list.rows(), self._order)

    @property
    def frame(self) -> str:
        """'barycentre', 'geocentre' or 'spacecraft'."""
        return self._list.frame

    @property
    def position(self) -> tuple[float, float] | None:
        """The source's right ascension and declination in degrees, if they are known."""
        return self._list.position

    def barycentred(
        self, ra: float | None = None, dec: float | None = None
    ) -> NDArray[np.longdouble]:
        """Arrivals at the barycentre, as MJDs in TDB, from that place or else from `position`."""
        place = self.position if ra is None and dec is None else (ra, dec)
        if place is None and self.frame == "barycentre":
            return self.times
        if place is None or place[0] is None or place[1] is None:
            raise InputError("give both `ra` and `dec`")
        try:
            return self._dates(*self._list.barycentred(place[0], place[1]))
        except ValueError as error:
            raise InputError(str(error)) from None

    def __len__(self) -> int:
        return self._list.count

    def __repr__(self) -> str:
        first, last = self._list.span
        return (
            f"<{type(self).__name__} {self._list.name}: {len(self)} photons, "
            f"MJD {first:.2f} to {last:.2f}; {self._list.weighting}; {self._list.timing}>"
        )


class Simulated(Photons):
    """Simulated photons, with what is in them."""

    par: str
    """The text of their pulsar's par file."""
    truth: dict[str, Any]
    """What `spinseek simulate --json` prints."""


def job_on(name: str, photons: Photons | Files, given: Mapping[str, Any], progress: Any) -> Job:
    """A call on files, or on photons in memory."""
    if not isinstance(photons, Photons):
        job = Job(name, given, progress)
        job.add_files(list_of(photons))
        return job

    keywords = {key: value for key, value in given.items() if value is not None}
    read_with = {key: value for key, value in photons._keywords.items() if value is not None}
    of_place = PlaceKeywords.__annotations__.keys()
    if name in ("search", "plan") and not keywords.keys() & of_place:
        if "source" in read_with:
            keywords["source"] = read_with["source"]
        elif read_with.keys() & of_place and photons.position is not None:
            keywords["ra"], keywords["dec"] = photons.position

    of_reading = keywords_of("read").keys() - of_place
    changes = keywords.keys() & of_reading
    if "source" in keywords:  # for which the catalogue is needed, even if nothing is read
        catalogue = read_with.get("catalogue")
        if keywords.setdefault("catalogue", catalogue) == catalogue or not photons._files:
            changes -= {"catalogue"}
    if not changes:
        job = Job(name, keywords, progress)
        job.call.set_photons(photons._list)
        return job
    if not photons._files:
        raise InputError(f"`{min(changes)}`: it is for reading files, and these photons have none")
    earlier = {key: value for key, value in read_with.items() if key in of_reading}
    return job_on(name, photons._files, earlier | keywords, progress)
