"""Reading event files of every kind through `fold` and `inspect`, on files made here."""

import gzip
import json
import math
import struct

import pytest

RA, DEC, F0 = 80.0, 20.0, 300.0
PAR = f"RAJ 05:20:00\nDECJ 20:00:00\nF0 {F0}\nPEPOCH 56000\n"
TIMES = [10.0 + 37.123456 * n for n in range(100)]  # at the geocentre, from MJD 56000 in TT
GEOCENTRED = {"TELESCOP": "GLAST", "TIMESYS": "TT", "TIMEREF": "GEOCENTRIC", "MJDREF": 56000.0}


def header(cards):
    def spelled(value):
        if isinstance(value, str):
            return f"'{value:<8}'"
        return f"{'T' if value is True else str(value).upper():>20}"

    lines = [f"{key:<8}= {spelled(value)}" for key, value in cards.items() if value is not None]
    text = "".join(line.ljust(80) for line in [*lines, "END"])
    return text.encode() + b" " * (-len(text) % 2880)


def fits(columns, **cards):
    """One table of doubles. A column's values may be tuples, and its name may end in ':unit'."""
    cells = [[v if isinstance(v, tuple) else (v,) for v in c] for c in columns.values()]
    rows = [sum(row, ()) for row in zip(*cells, strict=True)]
    table = {"XTENSION": "BINTABLE", "BITPIX": 8, "NAXIS": 2, "NAXIS1": 8 * len(rows[0])}
    table |= {"NAXIS2": len(rows), "PCOUNT": 0, "GCOUNT": 1, "TFIELDS": len(cells)}
    for n, (label, column) in enumerate(zip(columns, cells, strict=True), 1):
        name, _, unit = label.partition(":")
        table |= {f"TTYPE{n}": name, f"TFORM{n}": f"{len(column[0])}D", f"TUNIT{n}": unit or None}
    body = b"".join(struct.pack(f">{len(row)}d", *row) for row in rows)
    primary = header({"SIMPLE": True, "BITPIX": 8, "NAXIS": 0, "EXTEND": True})
    return primary + header(table | cards) + body + bytes(-len(body) % 2880)


def events(columns=None, **cards):
    return fits({"TIME": TIMES} | (columns or {}), **(GEOCENTRED | {"EXTNAME": "EVENTS"} | cards))


def orbit_metres(seconds):
    radius = 6.9e6
    angle = math.sqrt(3.986004418e14 / radius**3) * seconds
    return (
        radius * math.cos(angle),
        0.8 * radius * math.sin(angle),
        0.6 * radius * math.sin(angle),
    )


def on_board(seconds):
    """When a photon that passes the geocentre at this time meets the spacecraft."""
    ra, dec = math.radians(RA), math.radians(DEC)
    toward = (math.cos(dec) * math.cos(ra), math.cos(dec) * math.sin(ra), math.sin(dec))
    ahead = sum(r * n for r, n in zip(orbit_metres(seconds), toward, strict=True))
    return seconds - ahead / 299792458


@pytest.fixture
def fold(spinseek, tmp_path):
    """Writes the files, folds with these arguments, and adds `phases` and `result` to the run."""

    def run(files, *arguments, status=0):
        for name, contents in ({"p.par": PAR} | files).items():
            (tmp_path / name).write_bytes(
                contents if isinstance(contents, bytes) else contents.encode()
            )
        flags = ["--par", "p.par", "--phases", "phases.csv", "--json"]
        done = spinseek("fold", *(arguments or files), *flags, status=status, cwd=tmp_path)
        if status == 0:
            rows = [line.split(",") for line in (tmp_path / "phases.csv").read_text().split()[1:]]
            done.phases = {int(row): float(phase) for row, phase in rows}
            done.result = json.loads(done.stdout)
        else:
            assert done.stderr.count("\n") == 1
        return done

    return run


@pytest.fixture
def matches(fold):
    """Checks phases against those of the plain geocentred file, to 3 µs."""
    expected = fold({"plain.fits": events()}).phases

    def check(done):
        assert list(done.phases) == list(expected)
        assert (
            max(abs(math.remainder(done.phases[r] - expected[r], 1)) for r in expected) < 3e-6 * F0
        )

    return check


@pytest.mark.parametrize(
    ("mission", "layout", "unit", "zero"),
    [
        ("NICER", "xyz", "m", -1.0),
        ("XTE", "xyz", "m", 3.378),
        ("CHANDRA", "xyz", "", None),
        ("NuSTAR", "POSITION", "km", 0.0),
        ("GLAST", "SC_POSITION", "m", 0.0),
    ],
)
def test_missions_with_orbit_files(fold, matches, mission, layout, unit, zero):
    times = [30.0 * n for n in range(130)]
    places = [tuple(r / (1000 if unit == "km" else 1) for r in orbit_metres(t)) for t in times]
    columns = {"START" if mission == "GLAST" else "Time": [t + 86400 for t in times]}
    if layout == "xyz":
        columns |= {f"{axis}:{unit}": [p[n] for p in places] for n, axis in enumerate("XYZ")}
    else:
        columns[f"{layout}:{unit}"] = places
    orbit = fits(columns, TELESCOP=mission, TIMESYS="TT", MJDREFI=55999, MJDREFF="0.0D0")
    raw = {"TIME": [on_board(t) - (zero or 0) for t in TIMES]}
    files = {"e.evt": events(raw, TELESCOP=mission, TIMEREF="LOCAL", TIMEZERO=zero), "o.orb": orbit}
    matches(fold(files, "e.evt", "--spacecraft", "o.orb"))

    assert "--spacecraft" in fold({}, "e.evt", status=2).stderr
    assert "not photons" in fold({}, "o.orb", status=2).stderr
    assert "not a spacecraft file" in fold({}, "e.evt", "--spacecraft", "e.evt", status=2).stderr
    late = {"late.evt": events({"TIME": [9000.0]}, TELESCOP=mission, TIMEREF="LOCAL")}
    assert "outside the" in fold(late, "late.evt", "--spacecraft", "o.orb", status=2).stderr


def test_other_clocks_and_containers(fold, matches):
    matches(fold({"d.fits": events({"TIME": [t / 86400 for t in TIMES]}, TIMEUNIT="d")}))
    matches(fold({"tai.fits": events({"TIME": [t - 32.184 for t in TIMES]}, TIMESYS="tai")}))
    matches(fold({"e.fits.gz": gzip.compress(events())}))
    text = {"t.gz": gzip.compress("\n".join(map(repr, TIMES)).encode())}
    matches(fold(text, "t.gz", "--seconds-from", 56000, "--text-frame", "geocentre"))


@pytest.mark.parametrize(
    "name", ["e.fits[1][TIME>99]", "e(1).fits+1", "!e.fits", " e", "~e", "mem:"]
)
def test_a_name_is_only_a_name(fold, matches, name):
    matches(fold({name: events()}))


def test_a_filter_is_not_applied(fold):
    assert "cannot read it" in fold({"e.fits": events()}, "e.fits[1]", status=2).stderr


def test_several_files_count_each_photon_once(fold, matches):
    files = {
        "a.fits": events({"TIME": TIMES[:60]}),
        "b.fits": events({"TIME": TIMES[60:] + TIMES[:7]}),
    }
    files["list"] = "\ufeff# weeks\r\na.fits\r\n\r\nb.fits\r\n"
    for arguments in (["@list"], ["a.fits", "b.fits"]):
        done = fold(files, *arguments)
        matches(done)
        assert "7 duplicate rows" in done.stderr
    other = {"c.fits": events(TIMEREF="SOLARSYSTEM", TIMESYS="TDB")}
    assert "at the barycentre, but" in fold(other, "a.fits", "c.fits", status=2).stderr


def test_photons_of_one_frame_are_not_duplicates(fold):
    frame = events({"TIME": [5.0] * 4, "pi": [1.0, 2.0, 3.0, 3.0]}, TELESCOP="CHANDRA")
    assert fold({"c.fits": frame}).result["photons"] == 3


def test_weight_columns(fold, spinseek, tmp_path):
    ramp = [n / 99 for n in range(100)]
    one = fold({"e.fits": events({"PULSE_PHASE": ramp[::-1], "4FGL J0520.0+2000": ramp})})
    assert "column '4FGL J0520.0+2000'" in one.stderr
    two = {"e.fits": events({"Src A": ramp, "Src B": ramp[::-1]})}
    assert "Src A, Src B" in fold(two, status=2).stderr
    assert fold(two, "e.fits", "--weights", "src a").result["h"] == one.result["h"]
    assert "TIME, Src A, Src B" in fold(two, "e.fits", "--weights", "C", status=2).stderr

    report = json.loads(spinseek("inspect", tmp_path / "e.fits", "--json").stdout)
    assert report["files"][0]["weight_columns"] == ["Src A", "Src B"]
    assert "--weights" in report["reading"]["problem"]


def test_psf_weights_and_cuts(fold):
    energies = [100 * 1.05**n for n in range(100)]
    offsets = [n % 10 * 0.2 for n in range(100)]
    columns = {"ENERGY": energies, "RA": [RA] * 100, "DEC": [DEC + o for o in offsets]}
    files = {"e.fits": events(columns | {"ZENITH_ANGLE": list(range(100))})}

    def weight(energy, offset):
        sigma = math.sqrt(5.445**2 * (100 / energy) ** 1.696 + 0.084**2) / 3
        return (1 + offset**2 / (4 * sigma**2)) ** -2 * math.exp(
            -((math.log10(energy) - 3) ** 2) / 0.5
        )

    def kept(*flags):
        return list(fold(files, "e.fits", *flags).phases)

    heavy = [n for n in range(100) if weight(energies[n], offsets[n]) >= 0.2]
    assert kept("--psf-mu", 3, "--min-weight", 0.2) == heavy
    assert kept("--energy", "200:") == list(range(15, 100))
    assert kept("--max-zenith", 49.5) == list(range(50))
    assert kept("--radius", 0.1) == list(range(0, 100, 10))
    assert kept("--time", ":56000.01") == list(range(24))
    assert "no photon passes" in fold(files, "e.fits", "--energy", "1:2", status=2).stderr
    assert "is empty" in fold(files, "e.fits", "--energy", "2:1", status=2).stderr
    assert "ENERGY" in fold({"e.fits": events()}, "e.fits", "--weights", "psf", status=2).stderr


def test_nan_rows_are_counted(fold):
    nan = float("nan")
    done = fold({"e.fits": events({"TIME": [nan, nan, *TIMES[2:]], "WEIGHT": [0.5] * 99 + [nan]})})
    assert list(done.phases) == list(range(2, 99))
    assert "2 rows whose time is NaN" in done.stderr
    assert "1 row whose weight is NaN" in done.stderr


@pytest.mark.parametrize(("offset", "warns"), [(0, False), (0.001, False), (0.1, True)])
def test_a_barycentred_file_far_from_the_source(fold, offset, warns):
    cards = {"TIMEREF": "SOLARSYSTEM", "TIMESYS": "TDB", "RA_NOM": RA, "DEC_NOM": DEC + offset}
    done = fold({"e.fits": events(**cards)})
    assert ("warning" in done.stderr) == warns
    if offset == 0:
        assert done.phases[1] == pytest.approx(TIMES[1] * F0 % 1, abs=1e-6)


BAD_FILES = {
    "TIMESYS = 'UTC'": events(TIMESYS="UTC"),
    "no TIMESYS": events(TIMESYS=None),
    "no MJDREF": events(MJDREF=None),
    "TIMEREF, 'HELIOCENTRIC'": events(TIMEREF="HELIOCENTRIC"),
    "does not go with": events(TIMEREF="SOLARSYSTEM"),
    "outside the years": events({"TIME": [1e10]}),
    "not from 0 to 1": events({"WEIGHT": [-1.0] * 100}),
    "every weight is 0": events({"WEIGHT": [0.0] * 100}),
    "it is truncated: ": events()[:6000],
    "truncated in its first header": events()[:100],
    "truncated or damaged in the header": events()[:3000],
    "gzip data is truncated": gzip.compress(events())[:-20],
    "headers promise": events(NAXIS2=10**12),
    "neither a FITS file": b"\x89PNG\0\0",
}


@pytest.mark.parametrize("cause", BAD_FILES)
def test_bad_files(fold, cause):
    message = fold({"bad.fits": BAD_FILES[cause]}, status=2).stderr
    assert message.startswith("spinseek: bad.fits: ")
    assert cause in message


def test_an_input_is_never_overwritten(fold):
    assert "overwritten" in fold({"phases.csv": "56000.5\n"}, status=2).stderr
