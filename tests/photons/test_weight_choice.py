"""When weights are fitted, as a user meets it. fitted_weights_test.cpp measures how well."""

import json
import math
import random

import pytest
from fits_writer import fits

RA, DEC = 80.0, 0.0
CARDS = {"EXTNAME": "EVENTS", "TELESCOP": "GLAST", "TIMESYS": "TT", "TIMEREF": "GEOCENTRIC"}
CARDS |= {"MJDREF": 56000.0, "RA_NOM": RA, "DEC_NOM": DEC}


def field(keep=lambda energy, offset: True):
    """Rows of 600 photons from the source, 900 from a neighbour, and 3,000 of background."""
    draw = random.Random(1)
    rows = []
    for n in range(4500):
        energy = 500 * draw.paretovariate(1.3)
        sigma = math.hypot(0.28 * (energy / 1000) ** -0.8, 0.03)
        if n < 1500:
            angle = 2 * sigma * math.sqrt(1 / draw.random() - 1)
        else:
            angle = 3 * math.sqrt(draw.random())
        bearing = draw.uniform(0, math.tau)
        east, north = angle * math.cos(bearing) + (600 <= n < 1500), angle * math.sin(bearing)
        if math.hypot(east, north) < 3 and keep(energy, math.hypot(east, north)):
            rows.append((draw.uniform(0, 1e7), energy, RA + east, DEC + north))
    return rows


def event_file(rows):
    columns = zip(("TIME", "ENERGY", "RA", "DEC"), zip(*rows, strict=True), strict=True)
    return fits(dict(columns), **CARDS)


@pytest.fixture
def reading(spinseek, tmp_path):
    def run(files, *flags):
        for name, rows in files.items():
            (tmp_path / name).write_bytes(event_file(rows))
        return json.loads(spinseek("inspect", *files, *flags, "--json", cwd=tmp_path).stdout)[
            "reading"
        ]

    return run


def test_the_default_is_one_fit_over_all_files(reading):
    rows = field()
    whole = reading({"e": rows})
    assert whole["weights"].startswith("fitted") and whole["weights"].endswith("1 neighbour found")
    assert int(whole["weights"].split(": ")[1].split()[0]) == pytest.approx(590, rel=0.1)
    assert reading({"a": rows[::2], "b": rows[1::2], "c": rows[:50]}) == whole
    assert reading({"e": rows}, "--weights", "fit") == whole


def test_the_fit_sees_what_radius_and_weight_cut_away(reading):
    whole = reading({"e": field()})
    for cut in (["--radius", 0.5], ["--min-weight", 0.3]):
        part = reading({"e": field()}, *cut)
        assert part["weights"] == whole["weights"]
        assert part["photons"] < whole["photons"] / 4


def test_psf_weights_are_there_when_asked_for(reading):
    assert reading({"e": field()}, "--weights", "psf")["weights"] == "psf weights with mu = 3.6"
    assert reading({"e": field()}, "--psf-mu", 3)["weights"] == "psf weights with mu = 3"


def test_a_file_that_was_cut_gets_psf_weights(reading):
    cut = {"e": field(lambda energy, offset: offset < 0.9 * (energy / 1000) ** -0.8)}
    assert reading(cut)["weights"].startswith("psf")
    assert "cut by weight" in reading(cut, "--weights", "fit")["problem"]


def test_a_catalogue_gives_neighbours(reading, tmp_path):
    sources = {"RAJ2000": [RA + 0.02, RA + 1, RA + 90], "DEJ2000": [DEC] * 3, "Flux1000": [1] * 3}
    (tmp_path / "cat").write_bytes(fits(sources))
    words = reading({"e": field()}, "--catalogue", "cat")["weights"]
    assert words.endswith("1 neighbour from the catalogue")
    assert reading({"e": field()}, "--catalogue", "e")["problem"].startswith(
        "e: it is not a source"
    )


def test_geminga_beats_every_psf_mu(spinseek, data):
    def s(*flags):
        photons, par = data / "geminga/photons_raw.fits", data / "geminga/solution.par"
        done = spinseek("fold", photons, "--par", par, "--window", 524288, "--json", *flags)
        return json.loads(done.stdout)

    fitted = s()
    for other in [s("--weights", "none"), *(s("--psf-mu", mu / 10) for mu in range(24, 40, 3))]:
        assert fitted["s1"] > other["s1"] and fitted["s2"] > other["s2"]
