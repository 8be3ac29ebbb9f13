"""Timing for a paper: PINT's absolute phases, a radio solution kept whole, and arrival times."""

import json
import math
import re
from random import Random
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest
from fits_writer import fits

F0 = 100.123456789
DATES = [50500.125, 53333.75, 55000.5, 56789.25, 58000.875, 60600.375]
ELL1H = "BINARY ELL1H; PB 8.686; A1 11.29; TASC 57003.12; EPS1 1e-7; EPS2 -1.3e-6; H3 2.3e-6"
DD = "PB 5.3; A1 14.2; T0 57002.1; ECC 0.12; OM 120"
DDK = "BINARY DDK; M2 0.9; KIN 137; KOM 207; PX 3; POSEPOCH 56000"
# PINT 1.1.8 gave these phases for those dates, in TT at the geocentre, with no clock corrections.
PINT = {
    "DE405": ("EPHEM DE405", [0.804470, 0.231208, 0.198038, 0.041113, 0.134640, 0.097946]),
    "DE421": ("", [0.804665, 0.230997, 0.198240, 0.041268, 0.134248, 0.097555]),
    "DE440": ("EPHEM DE440", [0.777489, 0.204470, 0.172050, 0.015412, 0.108711, 0.072540]),
    "Arecibo": (
        "EPHEM DE405; DM 71.3; NE_SW 4; TZRMJD 53000.37; TZRSITE ao; TZRFRQ 430",
        [0.437295, 0.864032, 0.830863, 0.673938, 0.767465, 0.730771],
    ),
    "Green Bank": (
        "DM 71.3; TZRMJD 55123.81; TZRSITE 1; TZRFRQ 820",
        [0.124950, 0.551283, 0.518525, 0.361553, 0.454534, 0.417841],
    ),
    "MeerKAT": (
        "EPHEM DE440; DM 9; TZRMJD 59000.1; TZRSITE meerkat; TZRFRQ 1284",
        [0.154738, 0.581718, 0.549298, 0.392660, 0.485960, 0.449788],
    ),
    "ELL1H": (
        f"{ELL1H}; STIGMA 0.985",
        [0.427215, 0.054078, 0.519266, 0.604322, 0.251680, 0.777636],
    ),
    "ELL1H by H4": (
        f"{ELL1H}; H4 2e-6; NHARMS 9",
        [0.428958, 0.054057, 0.519961, 0.605590, 0.251676, 0.779145],
    ),
    "ELL1H by H3": (f"{ELL1H}", [0.428602, 0.054042, 0.520113, 0.605488, 0.251587, 0.778872]),
    "DDH": (
        f"{DD}; BINARY DDH; H3 2.3e-6; STIGMA 0.8",
        [0.102041, 0.730965, 0.138526, 0.250060, 0.986864, 0.232590],
    ),
    "DDS": (
        f"{DD}; BINARY DDS; M2 1.1; SHAPMAX 6",
        [0.102864, 0.731252, 0.139416, 0.250471, 0.987762, 0.231268],
    ),
    "DDK": (
        f"{DD}; {DDK}; PMRA 121; PMDEC -71",
        [0.741638, 0.827279, 0.136434, 0.292076, 0.832653, 0.903400],
    ),
    "ecliptic DDK": (
        f"{DD}; {DDK}; ELONG 150.4; ELAT -47.8; PMELONG 86; PMELAT -111",
        [0.285661, 0.518729, 0.312126, 0.385229, 0.090786, 0.718864],
    ),
}
PLACE = "RAJ 10:00:00; DECJ +20:00:00"
SPIN = f"F0 {F0}; F1 -1e-15; PEPOCH 56000; UNITS TDB"


@pytest.fixture
def run(spinseek, tmp_path):
    def in_folder(command, par=None, **options):
        if par:
            (tmp_path / "in.par").write_text(par.replace("; ", "\n") + "\n")
        return spinseek(*command.split(), cwd=tmp_path, **options)

    return in_folder


@pytest.fixture
def phases(run, tmp_path):
    def of(photons, par=None, name="in.par"):
        run(f"fold {photons} --par {name} --phases phases.csv", par)
        rows = (tmp_path / "phases.csv").read_text().splitlines()[1:]
        return [float(row.split(",")[1]) for row in rows]

    return of


@pytest.fixture
def refine(run, tmp_path):
    """Refines on simulated photons, and gives the written file's fields by their keys."""

    def on(simulated, par, flags=""):
        run(
            f"simulate --out p.fits --source-fraction 0.5 --f0 {F0} --f1=-1e-15 --epoch 56000 "
            + simulated
        )
        assert (
            json.loads(run(f"refine p.fits --par in.par --out o --json {flags}", par).stdout)[
                "verdict"
            ]
            == "pulsar"
        )
        lines = (tmp_path / "o/candidate-1.par").read_text().splitlines()
        return {key: fields for key, *fields in map(str.split, lines)}

    return on


def farthest(some, others):
    return max(abs(math.remainder(a - b, 1)) for a, b in zip(some, others, strict=True))


def whole_par(terms):
    place = "" if "ELONG" in terms else "RAJ 04:37:15.9; DECJ -17:15:09"
    zero = "" if "TZR" in terms else "TZRMJD 56000.3; TZRSITE @; TZRFRQ 0"
    return "; ".join([SPIN, terms, place, zero])


@pytest.mark.parametrize("name", PINT)
def test_absolute_phases_are_pints_to_a_microsecond(phases, tmp_path, name):
    terms, wanted = PINT[name]
    (tmp_path / "t").write_text("".join(f"{date}\n" for date in DATES))
    assert farthest(phases("t --text-frame geocentre", whole_par(terms)), wanted) < 1e-6 * F0


@pytest.mark.parametrize("name", PINT)
def test_a_fitted_file_gives_the_phases_of_the_fit(run, phases, tmp_path, name):
    random = Random(1)
    dates = sorted(random.uniform(55000, 57000) for _ in range(300))
    (tmp_path / "t").write_text("".join(f"{date:.12f}\n" for date in dates))
    photons = "t --text-frame geocentre"
    moved = zip(dates, phases(photons, whole_par(PINT[name][0])), strict=True)
    dates = [date + (random.gauss(0.25, 0.01) - phase) / F0 / 86400 for date, phase in moved]
    (tmp_path / "t").write_text("".join(f"{date:.12f}\n" for date in dates))
    free = "position,a1" if "BINARY" in PINT[name][0] else "position"
    run(f"refine {photons} --par in.par --free {free} --out o")
    assert farthest(phases(photons, name="o/candidate-1.par"), phases(photons)) < 0.02
    written = {line.split()[0] for line in (tmp_path / "o/candidate-1.par").open()}
    kept = {"H3", "H4", "STIGMA", "SHAPMAX", "KIN", "KOM", "M2", "DM", "NE_SW"}
    assert kept & set(re.findall(r"\w+", PINT[name][0])) <= written


def test_another_ephemeris_takes_the_nearest_and_a_barycentred_file_names_its_own(
    run, phases, tmp_path
):
    (tmp_path / "t").write_text("56000\n")
    said = run("fold t --par in.par", f"{SPIN}; {PLACE}; EPHEM DE441").stderr
    assert "EPHEM 'DE441' is taken as DE440" in said
    cards = {"EXTNAME": "EVENTS", "TIMESYS": "TDB", "TIMEREF": "SOLARSYSTEM", "MJDREF": 56000.0}
    cards |= {"RA_BARY": 150.0, "DEC_BARY": 20.0}
    found = {}
    for name in None, "JPL-DE421", "JPL-DE440":
        (tmp_path / "b.fits").write_bytes(fits({"TIME": [1.0, 9e6]}, **cards, PLEPHEM=name))
        found[name] = phases("b.fits", f"{SPIN}; {PLACE}; EPHEM DE421")
    assert farthest(found[None], found["JPL-DE421"]) < 1e-6
    assert 5e-5 < farthest(found[None], found["JPL-DE440"]) / F0 < 4e-4


@pytest.mark.parametrize("terms", ["BINARY DDGR; MTOT 2.8; M2 1.3", "BINARY T2; A1_2 3"])
def test_an_orbit_that_is_not_modelled_is_refused_by_name(run, tmp_path, terms):
    (tmp_path / "t").write_text("56000\n")
    said = run("fold t --par in.par", f"{SPIN}; {DD}; {terms}", status=2).stderr
    assert re.search("(BINARY 'DDGR'|A1_2 '3') is.* not modelled", said)


def test_refine_keeps_a_radio_solution_that_it_cannot_improve(refine, tmp_path):
    radio = "DM 21.4 1 0.002; JUMP -fe L-wide 1e-5 1 2e-7; NTOA 77; CLK TT(BIPM2019); "
    radio += "TZRMJD 56000; TZRSITE @; TZRFRQ 0"
    written = refine(
        "--photons 300 --start 58000 --days 2",
        f"{PLACE}; {SPIN.replace(';', ' 1 6e-12;', 1)}; {radio}",
    )
    assert written["F0"] == [str(F0), "0", "6e-12"]
    assert written["JUMP"] == ["-fe", "L-wide", "1e-5", "0", "2e-7"]
    assert (written["DM"], written["NTOA"]) == (["21.4", "0", "0.002"], ["77"])
    assert (written["CLK"], written["TZRMJD"]) == (["TT(BIPM2019)"], ["56000"])
    peak = json.loads((tmp_path / "o/candidate-1.json").read_text())["peaks"][0]
    assert abs(math.remainder(peak["phase"], 1)) < 0.02


@pytest.mark.parametrize("site", ["gbt", "nowhere"])
def test_the_radio_reference_is_written_as_it_was(refine, site):
    zero = f"TZRMJD 56001.2345678901234; TZRSITE {site}; TZRFRQ 1400; DM 20"
    written = refine("--photons 300", f"{PLACE}; {SPIN}; {zero}", "--free position")
    assert [written[key][0] for key in ("TZRMJD", "TZRSITE", "TZRFRQ")] == [
        "56001.2345678901234",
        site,
        "1400",
    ]


def test_uncertainties_are_priors_until_the_photons_call_for_more(refine, run, tmp_path):
    faint = "--photons 300 --start 55500 --pulsed-fraction 0.6"
    written = refine(faint, f"{PLACE}; F0 {F0} 1 1.5e-10; F1 -1e-15; PEPOCH 56000")
    assert written["F0"][1] == "1" and float(written["F0"][2]) < 1.5e-10
    fit = json.loads((tmp_path / "o/candidate-1.json").read_text())
    at = fit["covariance"]["terms"].index("F0")
    assert math.sqrt(fit["covariance"]["matrix"][at][at]) == pytest.approx(
        fit["terms"]["F0"]["sigma"], abs=0
    )
    run(
        "refine p.fits --par in.par --out off",
        f"{PLACE}; F0 {F0 + 3e-9} 1 1.5e-10; F1 -1e-15; PEPOCH 56000",
    )
    fit = json.loads((tmp_path / "off/candidate-1.json").read_text())
    assert abs(fit["f0"] - F0) < 4 * fit["terms"]["F0"]["sigma"] < 1.5e-9


def test_om_and_t0_are_searched_as_one(refine):
    orbit = "BINARY DD; PB 5.3; A1 4.2 1 2e-6; ECC 1e-9; OM 120 1 3; T0 56001.76666666667 1 0.04417"
    written = refine("--photons 400 --pb 5.3 --a1 4.2 --tasc 56000", f"{PLACE}; {SPIN}; {orbit}")
    assert (written["OM"], written["T0"][2]) == (["120", "0", "3"], "0.04417")


def test_psrcats_errors_are_in_the_last_digit(refine):
    entry = "RAJ 10:00:00.00000 7 ab+20; DECJ +20:00:00.000 2 ab+20; F0 100.123456787 2 ab+20; "
    entry += "F1 -1.000000E-15 3 ab+20; PEPOCH 56000.00 ab+20; @---------"
    written = refine("--photons 400 --start 55500", entry)
    assert abs(float(written["F0"][0]) - F0) < 5e-10
    assert (float(written["F1"][2]), float(written["RAJ"][2])) == pytest.approx(
        (3e-21, 7e-5), abs=0
    )


def save_pulses(path, random, count, peaks, drift=lambda day: 0):
    """Writes barycentred photons of a 10 Hz pulsar, of which 40% are in the peaks."""
    lines = []
    for _ in range(count):
        turn = random.randrange(10**9)
        phase = (
            random.gauss(random.choice(peaks), 0.02) if random.random() < 0.4 else random.random()
        )
        lines.append(f"{(turn + phase + drift(turn / 864000)) / 10:.7f}\n")
    path.write_text("".join(lines))


def residuals_in(path):
    rows = [line.split() for line in path.open() if line.startswith("spinseek")]
    days = [float(row[2]) - 56000 for row in rows]
    turns = [math.remainder(float("0." + row[2].split(".")[1]) * 864000, 1) for row in rows]
    return days, turns, [float(row[3]) * 1e-5 for row in rows]


TOAS = "toas t --seconds-from 56000 --par in.par --out a.tim"


@pytest.mark.parametrize("wander", [0, 0.07])
def test_of_1000_arrival_times_of_two_like_peaks_none_is_5_sigma_out(run, tmp_path, wander):
    def drift(day):
        return wander * math.sin(day / 150)

    save_pulses(tmp_path / "t", Random(2), 90_000, [0.2, 0.7], drift)
    peaks = "".join(
        f"phas{n} = {at}\nfwhm{n} = 0.047\nampl{n} = 0.2\n" for n, at in [(1, 0.2), (2, 0.7)]
    )
    (tmp_path / "pulse").write_text(peaks)
    run(f"{TOAS} --count 1050 --template pulse", "F0 10; PEPOCH 56000")
    days, turns, sigmas = residuals_in(tmp_path / "a.tim")
    assert len(days) >= 1000
    assert (
        max(
            abs(turn - drift(day)) / sigma
            for day, turn, sigma in zip(days, turns, sigmas, strict=True)
        )
        < 5
    )


def test_noise_gives_no_arrival_times_whatever_the_template(run, tmp_path):
    random = Random(3)
    (tmp_path / "t").write_text("".join(f"{random.uniform(0, 1e7):.7f}\n" for _ in range(5000)))
    (tmp_path / "pulse").write_text("phas1 = 0\nfwhm1 = 0.07\nampl1 = 0.9\n")
    said = run(f"{TOAS} --count 500 --template pulse", "F0 10; PEPOCH 56000", status=2).stderr
    assert "too faint a pulse" in said


def height(x):
    return 0.6 + 0.4 * math.exp(-(math.remainder(x - 0.2, 1) ** 2) / 0.0008) / 0.0501


def harmonic(k):
    size = 0.4 * math.exp(-2 * (math.pi * 0.02 * k) ** 2)
    return f"{size * math.cos(0.4 * math.pi * k)}\t{size * math.sin(0.4 * math.pi * k)}\n"


TEMPLATES = {
    "pygaussfit": "-----\nMulti-Gaussian Fit by pygaussfit.py of 'a.bestprof'\nchi-sq: 56.2\n"
    " const = 24.0 +/- 0.9\n phas1 = 0.2 +/- 0.001\n"
    " fwhm1 = 0.047 +/- 0.002\n ampl1 = 16.0 +/- 0.4\n",
    "fourier": "# fourier\n" + "".join(map(harmonic, range(1, 25))),
    "kernel": "# kernel\n" + "".join(f"{n / 200}\t{height(n / 200)}\n" for n in range(201)),
    "profile": "".join(f"{n / 64:.6f} {height(n / 64):.6f}\n" for n in range(64)),
}


@pytest.mark.parametrize("kind", TEMPLATES)
def test_the_templates_of_pygaussfit_and_pint_are_read(run, tmp_path, kind):
    save_pulses(tmp_path / "t", Random(4), 2000, [0.2])
    (tmp_path / "pulse").write_text(TEMPLATES[kind])
    run(f"{TOAS} --count 8 --template pulse --save-template saved", "F0 10; PEPOCH 56000")
    _, turns, sigmas = residuals_in(tmp_path / "a.tim")
    assert len(turns) == 8 and max(map(abs, turns)) < 0.01 and 0.0015 < max(sigmas) < 0.0035
    saved = (tmp_path / "saved").read_text()
    assert sum(map(float, re.findall(r"ampl\d+ = (\S+)", saved))) <= 1


def test_fold_writes_the_weights_too(run, tmp_path):
    run("simulate --out p.fits --photons 300")
    run("fold p.fits --par p.par --phases p.csv")
    heading, *rows = (tmp_path / "p.csv").read_text().splitlines()
    assert heading == "row,phase,weight"
    squares = json.loads(run("inspect p.fits --json").stdout)["reading"]["sum_of_squared_weights"]
    assert sum(float(row.split(",")[2]) ** 2 for row in rows) == pytest.approx(squares, rel=1e-5)
    run("fold p.fits --par p.par --weights psf --phases copy.fits")
    h = {
        command: json.loads(run(f"fold {command} --par p.par --json").stdout)["h"]
        for command in [
            "p.fits",
            "copy.fits",
            "p.fits --weights psf",
            "copy.fits --weights SPINSEEK_WEIGHT",
        ]
    }
    assert h["copy.fits"] == h["p.fits"]
    assert h["copy.fits --weights SPINSEEK_WEIGHT"] == pytest.approx(h["p.fits --weights psf"])


@pytest.mark.parametrize("pulsar", ["--pulsed-fraction 0.8", "--no-pulsar"])
def test_the_report_has_energies_a_flux_and_plots_to_save(run, tmp_path, pulsar):
    run(f"simulate --out p.fits --photons 2000 --days 100 --source-fraction 0.6 {pulsar}")
    (tmp_path / "cat.csv").write_text(
        "Source_Name,RAJ2000,DEJ2000,Energy_Flux100\nA,150,20,4e-11\n"
    )
    run(
        "search p.fits --catalogue cat.csv --source A --sky-radius 0 --f0 29.9:30 "
        "--f1=-1e-13:0 --window 262144 --out o"
    )
    page = (tmp_path / "o/report.html").read_text()
    flux = float(re.search(r"(?:level, or|holds under) (\S+) erg", page)[1])
    assert (3e-12 < flux < 2e-11) if "no" in pulsar else (2.9e-11 < flux < 3.5e-11)
    assert ("Pulse 0.3 to 1 GeV" in page and "background is dashed" in page) or "no" in pulsar
    links = re.findall(r'download="[^"]+" href="data:image/svg\+xml;charset=utf-8,([^"]+)"', page)
    assert len(links) == page.count("<figure>") > 0
    for link in links:
        assert ElementTree.fromstring(unquote(link)).tag == "{http://www.w3.org/2000/svg}svg"
