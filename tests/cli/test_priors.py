"""Catalogue names, ellipses, sigmas and ages, as a user gives them."""

import json
import math

import pytest
from fits_writer import fits

NAN = math.nan
SPIN = ["--f0", "300.29:300.31", "--window", 262144, "--backend", "cpu", "--follow-up", 4]
ORBIT = ["--pb", "0.4+-2e-7", "--a1", "0.02+-4e-4", "--tasc", "55200+-1e-3"]
# The pulsar is at 150, 20: 470 arcseconds along the major axis of the first source's 95% ellipse,
# which reaches to 432. The second has the same ellipse, mirrored.
CENTRE = (150 - 235 / 3600 / math.cos(math.radians(20)), 20 - 407 / 3600)
SOURCES = [
    ("4FGL J0959.7+1953", *CENTRE, 0.12, 0.02, 30.0, "PSR J1000+2000", ""),
    ("4FGL J0959.8+1953c", *CENTRE, 0.12, 0.02, -30.0, "Twin", ""),
    ("4FGL J1001.0-2000e", 150.25, 21.0, NAN, NAN, NAN, "Twin", "Big Shell"),
    ("4FGL J1100.0+0500", 151.0, 19.0, NAN, NAN, NAN, "<b>\xe9", ""),
]
COLUMNS = "Source_Name RAJ2000 DEJ2000 Conf_95_SemiMajor Conf_95_SemiMinor Conf_95_PosAng"


@pytest.fixture(scope="module")
def run(spinseek, tmp_path_factory):
    folder = tmp_path_factory.mktemp("priors")
    names = [*COLUMNS.split(), "ASSOC1", "Extended_Source_Name"]
    columns = dict(zip(names, zip(*SOURCES, strict=True), strict=True))
    (folder / "cat.fits").write_bytes(fits(columns))

    def in_folder(*arguments, **options):
        return spinseek(*arguments, cwd=folder, **options)

    photons = ["--photons", 1000, "--days", 600, "--source-fraction", 0.6, "--ra", 150, "--dec", 20]
    in_folder("simulate", "--out", "p.fits", *photons, "--f0", 300.3, "--f1", 0)
    in_folder("simulate", "--out", "noise.fits", *photons, "--no-pulsar")
    in_folder.folder = folder
    return in_folder


def plan(run, *flags, status=0):
    return run("plan", "noise.fits", *SPIN, *flags, "--dry-run", "--json", status=status)


def planned(run, *flags):
    return json.loads(plan(run, *flags).stdout)


def named(name):
    return ["--catalogue", "cat.fits", "--source", name]


def test_a_pulsar_outside_the_95_percent_ellipse_is_found(run):
    done = run("search", "p.fits", *SPIN, *named("PSR J1000+2000"), "--out", "found", "--json")
    result = json.loads(done.stdout)
    best = result["candidates"][0]
    assert result["verdict"] == "pulsar"
    assert (best["ra"], best["dec"]) == pytest.approx((150, 20), abs=1e-3)
    assert result["priors"]["source"] == "4FGL J0959.7+1953"
    scale = math.sqrt(math.log(0.01) / math.log(0.05))
    assert result["priors"]["sky_ellipse"] == pytest.approx([432 * scale, 72 * scale, 30], 1e-3)
    assert "99% of the position's probability" in done.stderr
    assert "--catalogue" not in done.stderr


def test_names_as_people_type_them(run):
    names = ["4FGL J0959.8+1953c", "4fgl_j0959.8+1953", "J0959.8+1953", " 0959.8+1953C"]
    assert len({planned(run, *named(name))["search_id"] for name in names}) == 1
    assert "J0959.7" in plan(run, *named("j1000+2000")).stderr


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (named("4FGL J0959.6+1953"), "the nearest to that place is '4FGL J0959.7+1953'"),
        (named("3FGL J0959.7+1953"), "the nearest to that place is '4FGL J0959.7+1953'"),
        (named("Big Shel"), "did you mean 'Big Shell'?"),
        (named("twin"), "several sources: 4FGL J0959.8+1953c, 4FGL J1001.0-2000e"),
        (named("59.7+1953"), "cat.fits: it has no source named"),
        (named("J1001.0\N{MINUS SIGN}2000"), "is extended, and has no error ellipse; give --sky-"),
        (named("J1100.0+0500"), "no error ellipse in this catalogue"),
        (["--source", "x"], "--source: it needs a --catalogue"),
        (["--catalogue", "p.fits", "--source", "x"], "p.fits: it is not a source catalogue"),
        ([*named("J0959.7+1953"), "--ra", 1], "takes the place of --ra"),
        (["--sky-ellipse", "10,20,0"], "the minor semi-axis comes second"),
        (["--sky-ellipse", "20,10"], "is not MAJOR,MINOR,ANGLE"),
        (["--sky-ellipse", "20,10,0", "--sky-radius", 5], "takes the place of --sky-radius"),
        (["--ra", "150+-0.01"], "give a position's error by --sky-ellipse"),
        (["--f1", "0+--1"], "is not a value with its sigma"),
        (["--pb", 1, "--a1=-1+-0.1"], "--a1: -1 is under 0"),
        (["--coverage", 99], "is not a probability"),
        (["--min-age", "3 eons"], "is not an age"),
        (["--min-age", "1Gyr", "--f1=-2e-12:-1e-12"], "and so none of --f1"),
    ],
)
def test_what_is_refused(run, flags, words):
    assert words in plan(run, *flags, status=2).stderr


def test_a_source_with_no_ellipse_takes_a_radius(run):
    assert "4FGL J1001.0-2000e" in plan(run, *named("big shell"), "--sky-radius", 30).stderr


def test_spellings_of_a_sigma_are_one_search(run):
    spellings = ["-2.5e-15+-3e-16", "-2.5e-15 +/- 3e-16", "-2.5e-15±3e-16", "-2.5(3)e-15"]
    assert len({planned(run, f"--f1={text}")["search_id"] for text in spellings}) == 1


def test_a_range_is_clipped_at_zero(run):
    done = plan(run, "--pb", 0.4, "--tasc", 55200, "--a1", "0.001+-0.001")
    assert "warning: --a1: 2.576 sigma below 0.001 is under 0" in done.stderr


def test_every_prior_is_in_the_id(run):
    cases = [
        ["--sky-radius", 90],
        ["--sky-ellipse", "90,60,35"],
        ["--sky-ellipse", "90,50,35"],
        ["--sky-ellipse", "90,60,36"],
        ["--sky-ellipse", "90,60,35,95%"],
        ["--sky-ellipse", "90,60,35,95%", "--coverage", "90%"],
        ["--f1=-1e-14+-1e-15"],
        ["--f1=-1e-14+-2e-15"],
        ["--f1=-1e-14:0"],
        ["--f1=-1e-14:0", "--min-age", "1Gyr"],
    ]
    assert len({planned(run, *flags)["search_id"] for flags in cases}) == len(cases)


def test_a_limit_says_what_it_assumes_wherever_it_is_merged(run):
    priors = [*ORBIT, "--sky-ellipse", "20,10,35,95%", "--min-age", "5Gyr"]
    flags = ["noise.fits", *SPIN, *priors, "--units", 2]
    run("plan", *flags, "--lazy", "--out", "lazy")
    run("units", "lazy", "--range", "0:1", "--out", "units")
    for unit in ("units/unit-00000", "units/unit-00001"):
        run("crunch", f"{unit}.wu", "--out", f"{unit}.result", "--backend", "cpu")
    merged = run("merge", "units", "--out", "merged", "--json")
    assert merged.stdout == run("search", *flags, "--out", "lazy", "--json").stdout
    result = json.loads(merged.stdout)
    assert result["upper_limit"]
    assert (result["priors"]["coverage"], result["priors"]["min_age"]) == (0.99, 5e9)
    page = (run.folder / "merged/report.html").read_text()
    for words in ("ellipse", "ellipsoid", "at least 5 Gyr", "covered 99%"):
        assert words in merged.stderr
        assert words in page
    other = run("search", *flags, "--coverage", "98%", "--out", "lazy", status=2)
    assert "it holds another search" in other.stderr


def test_the_real_catalogue(spinseek, data, tmp_path):
    catalogue = ["--catalogue", data / "catalogues/3fgl_part.fits", "--source", "PSR J0030+0451"]
    box = ["--f0", "205.53:205.531", "--min-age", "1Gyr", "--window", 131072, "--backend", "cpu"]
    photons = data / "j0030/photons_geo.fits"
    done = spinseek("search", photons, *catalogue, *box, "--out", tmp_path, "--json")
    best = json.loads(done.stdout)["candidates"][0]
    assert (best["ra"], best["dec"]) == pytest.approx((7.6143, 4.8610), abs=2e-3)
