"""Reading event files of every kind through `fold` and `inspect`, on files made here."""

import gzip
import json
import math
from random import Random

import pytest
from fits_writer import fits

RA, DEC, F0 = 80.0, 20.0, 300.0
PAR = f"RAJ 05:20:00\nDECJ 20:00:00\nF0 {F0}\nPEPOCH 56000\n"
TIMES = [10.0 + 37.123456 * n for n in range(100)]  # at the geocentre, from MJD 56000 in TT
GEOCENTRED = {"TELESCOP": "GLAST", "TIMESYS": "TT", "TIMEREF": "GEOCENTRIC", "MJDREF": 56000.0}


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
            done.phases = {int(row): float(phase) for row, phase, _ in rows}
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
    matches(fold({"utc.fits": events({"TIME": [t - 66.184 for t in TIMES]}, TIMESYS="UTC")}))
    days = [(t - 66.184) / 86400 + 2000 for t in TIMES]
    matches(fold({"e.fits": events({"TIME": days}, TIMESYS="UTC", TIMEUNIT="d", MJDREF=54000)}))
    matches(fold({"e.fits.gz": gzip.compress(events())}))
    text = {"t.gz": gzip.compress("\n".join(map(repr, TIMES)).encode())}
    matches(fold(text, "t.gz", "--seconds-from", 56000, "--text-frame", "geocentre"))


def test_leap_seconds_within_a_count_of_utc(fold, matches):
    seconds = [t + 2000 * 86400 + 1 - 66.184 for t in TIMES]  # 2008 ended with one
    done = fold({"e.fits": events({"TIME": seconds}, TIMESYS="UTC", MJDREF=54000)})
    matches(done)
    assert "1 s early" in done.stderr


@pytest.mark.parametrize("part", [0.0, 0.5, 1.0])
def test_a_time_moves_to_the_middle_of_its_frame(fold, matches, part):
    stamps = [t + (part - 0.5) * 0.001 for t in TIMES]
    matches(fold({"e.fits": events({"TIME": stamps}, TIMEPIXR=part, TIMEDEL=0.001)}))


def test_the_barycentring_position_however_it_is_named(fold):
    def phases(**cards):
        bary = {"TELESCOP": "NuSTAR", "TIMEREF": "SOLARSYSTEM", "TIMESYS": "TDB"}
        return fold({"e.fits": events(**bary, **cards)}).phases

    moved = phases(RA_BARY=RA + 0.002, DEC_BARY=DEC)
    assert phases(RA_OBJ=RA + 0.002, DEC_OBJ=DEC) != moved
    assert phases(RA_OBJ=RA + 0.002, DEC_OBJ=DEC, TREFDIR="RA_OBJ,DEC_OBJ") == moved
    assert phases(RA_OBJ=RA, DEC_OBJ=DEC, A=RA + 0.002, D=DEC, TREFDIR="A, D") == moved
    assert phases(BARY_RA=RA + 0.002, BARY_DEC=DEC) == moved


def test_photons_outside_start_to_finish(fold):
    assert "START" not in fold({"e.fits": events()}).stderr
    done = fold({"e.fits": events(), "p.par": PAR + "START 55000\nFINISH 56000.01\n"}, "e.fits")
    assert "76 of 100 photons are outside" in done.stderr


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


def test_nor_are_those_of_a_list_with_a_coarse_clock(fold):
    random = Random(1)
    rows = "".join(f"{56000 + random.randrange(300) / 1e5:.5f}\n" for _ in range(200))
    assert fold({"t.txt": rows}).result["photons"] == 200
    assert fold({"t.txt": rows}, "t.txt", "t.txt").result["photons"] == 200
    assert fold({"t.txt": 2 * rows}).result["photons"] == len(set(rows.split()))


def test_equal_times_in_two_detectors_are_two_photons(fold):
    files = {name: events(INSTRUME="GBM", DETNAM=name) for name in ("NAI_00", "NAI_01")}
    assert fold(files).result["photons"] == 200
    assert fold(files, "NAI_00", "NAI_00").result["photons"] == 100
    chips = events({"TIME": [5.0] * 3, "CCDNR": [1.0, 2.0, 2.0]}, TELESCOP="XMM")
    assert fold({"e.fits": chips}).result["photons"] == 2
    assert fold({"t.csv": "time,det\n56000.5,a\n56000.5,b\n"}).result["photons"] == 2


def test_a_score_is_no_weight(fold):
    sky = {"RA": [RA] * 100, "DEC": [DEC + (n - 50) / 25 for n in range(100)]}
    peaked = [1 / (1 + (n - 50) ** 2 / 25) for n in range(100)]
    for name in ("WP8CTAllProb", "CalTrackWeight", "FitQuality"):
        assert "no weights" in fold({"e.fits": events(sky | {name: peaked})}).stderr
    even = fold({"e.fits": events(sky | {"Purity": [n % 7 / 7 for n in range(100)]})}).stderr
    assert "'Purity' is not taken" in even and "no weights" in even
    assert "column 'Calvera'" in fold({"e.fits": events(sky | {"Calvera": peaked})}).stderr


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


def test_event_classes(fold):
    classes = [(0x1FF if n % 4 == 0 else 0xFF if n % 2 == 0 else 0x1F) for n in range(100)]
    for column in (classes, [flags.to_bytes(4, "big") for flags in classes]):
        files = {"e.fits": events({"EVENT_CLASS": column, "ZENITH_ANGLE": list(range(10, 110))})}
        advice = fold(files).stderr
        assert "50 photons below the SOURCE class; --event-class source" in advice
        assert "4 photons from near the Earth's limb; --max-zenith 105" in advice
        done = fold(files, "e.fits", "--event-class", "SOURCE", "--max-zenith", 110)
        assert list(done.phases) == list(range(0, 100, 2))
        assert "SOURCE class" not in done.stderr
        assert fold(files, "e.fits", "--event-class", "clean").result["photons"] == 25
    assert "none of source" in fold({}, "e.fits", "--event-class", "best", status=2).stderr
    old = {"e.fits": events({"EVENT_CLASS": classes}, PASS_VER="P7REP")}
    assert "Pass 8" in fold(old, "e.fits", "--event-class", "source", status=2).stderr


def test_good_times(fold):
    starts = [30.0 * n for n in range(130)]
    columns = {"START": starts, "STOP": [t + 30 for t in starts]}
    columns["SC_POSITION"] = [orbit_metres(t) for t in starts]
    columns["DATA_QUAL"] = [-1 if 300 <= t < 600 else 1 for t in starts]
    columns["LAT_CONFIG"] = [0 if t >= 3000 else 1 for t in starts]
    files = {"e.fits": events(TIMEREF="LOCAL"), "ft2": fits(columns, TIMESYS="TT", MJDREF=56000)}
    good = [n for n, t in enumerate(TIMES) if t < 300 or 600 <= t < 3000]
    advice = fold(files, "e.fits", "--spacecraft", "ft2").stderr
    assert f"{100 - len(good)} photons at times" in advice and "--good-times" in advice
    for frame in ("LOCAL", "GEOCENTRIC"):
        raw = {"e.fits": events(TIMEREF=frame)}
        done = fold(raw, "e.fits", "--spacecraft", "ft2", "--good-times")
        assert list(done.phases) == good
        assert "warning" not in done.stderr
    assert "needs an FT2" in fold({}, "e.fits", "--good-times", status=2).stderr


def test_inspect_describes_what_it_cannot_read(spinseek, tmp_path):
    def described(contents):
        (tmp_path / "f").write_bytes(contents)
        report = json.loads(spinseek("inspect", tmp_path / "f", "--json").stdout)
        assert report["reading"]["problem"].endswith(report["files"][0]["problem"])
        return report["files"][0]

    odd = described(events(TIMESYS="UT1"))
    assert (odd["rows"], odd["columns"], odd["tables"]) == (100, ["TIME"], ["EVENTS (100 rows)"])
    assert "TIMESYS = UT1" in odd["keywords"]
    assert "barycentre it" in odd["problem"]
    assert described(fits({"TIME": [1, 2], "RATE": [3, 4]}))["columns"] == ["TIME", "RATE"]
    assert described(PAR.encode())["rows"] == 4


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
    "TIMESYS = 'UT1'": events(TIMESYS="UT1"),
    "TIMEPIXR, 2,": events(TIMEPIXR=2),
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
