"""Known pulsars in real photons."""

import json
import math

import pytest


def search(spinseek, out, *flags):
    return json.loads(spinseek("search", *flags, "--out", out, "--json").stdout)


def significant(spinseek, out, *flags):
    result = search(spinseek, out, *flags)
    return [candidate for candidate in result["candidates"] if candidate["significant"]]


J0030 = ["--f1=-2e-15:0", "--epoch", 56000, "--window", 524288]


def test_j0030_in_32_hertz(spinseek, data, tmp_path):
    box = ["--ra", 7.614298, "--dec", 4.861030, "--f0", "192:224", *J0030]
    (found,) = significant(spinseek, tmp_path, data / "j0030/photons_geo.fits", *box)
    assert abs(found["f0"] - 205.5306991) < 1e-7
    assert math.hypot(found["ra"] - 7.614280, found["dec"] - 4.861029) < 0.1 / 3600


def test_j0030_in_a_circle_of_sky(spinseek, data, tmp_path):
    photons = data / "j0030/photons_geo.fits"
    box = ["--ra", 7.62, "--dec", 4.865, "--sky-radius", 40, "--f0", "205:206", *J0030]
    (found,) = significant(spinseek, tmp_path, photons, *box)
    assert math.hypot(found["ra"] - 7.614280, found["dec"] - 4.861029) < 1 / 3600
    assert found["h"] > 7500
    folded = spinseek("fold", photons, "--par", tmp_path / "candidate-1.par", "--json")
    assert json.loads(folded.stdout)["h"] > 8100


def test_b1957_at_its_spin_and_not_its_second_harmonic(spinseek, data, tmp_path):
    spin = ["--f0", "622:623", "--f1=-1e-14:0", "--epoch", 57000, "--window", 524288]
    orbit = "--pb 0.38196672:0.38196680 --a1 0.0890:0.0896 --tasc 56572.9750:56572.9754".split()
    files = [data / "b1957/photons_geo.fits", "--par", data / "b1957/position.par"]
    (found,) = significant(spinseek, tmp_path, *files, *spin, *orbit)
    assert abs(found["f0"] - 622.1220256) < 1e-7
    assert abs(found["a1"] - 0.089226) < 2e-5
    assert found["h"] > 700
    assert json.loads((tmp_path / "candidate-1.json").read_text())["h"] > 1400


def test_geminga_from_raw_photons_with_the_default_window(spinseek, data, tmp_path):
    box = ["--f0", "1:16", "--f1=-1e-12:0", "--epoch", 54800]
    (found,) = significant(spinseek, tmp_path, data / "geminga/photons_raw.fits", *box)
    assert abs(found["f0"] - 4.217567) < 1e-6


CATALOGUE_PLACE = ["--ra", 7.6162, "--dec", 4.8656]
ON_A_CORE = ["--budget-device", "cpu-core"]


@pytest.mark.parametrize(
    "box", [["--f0", "200:210", "--f1=-2e-15:0", "--budget", "10s"], ["--budget", "30s"]]
)
def test_j0030_at_its_catalogue_position(spinseek, data, tmp_path, box):
    photons = data / "j0030/photons_geo.fits"
    best = search(spinseek, tmp_path, photons, *CATALOGUE_PLACE, *box, *ON_A_CORE)["candidates"][0]
    assert best["known_pulsar"] == "J0030+0451"
    assert best["h"] > 8100
    assert best["f1"] == pytest.approx(-4.295e-16, rel=0.01, abs=0)


def test_b1957_from_raw_photons_is_not_twice_as_fast(spinseek, data, tmp_path):
    files = [data / "b1957/photons_raw.fits", "--par", data / "b1957/solution.par"]
    result = search(spinseek, tmp_path, *files, "--f0", "622:622.3", "--f1=-1e-14:0")
    assert result["summary"].startswith("A pulsar at 622.12202")
    assert "cannot tell" not in result["summary"]


def test_geminga_is_the_neighbour_of_a_place_nearby(spinseek, data, tmp_path):
    box = "--ra 99.3 --dec 17.77 --f0 1:10 --f1=-1e-12:0 --budget 5s".split()
    result = search(spinseek, tmp_path, data / "geminga/photons_raw.fits", *box)
    assert result["verdict"] == "neighbour"
    assert result["candidates"][0]["known_pulsar"] == "J0633+1746"


def test_a_right_ascension_in_hours_is_refused(spinseek, data, tmp_path):
    box = "--ra 19.9933 --dec 20.8 --f0 622:622.3 --f1 0 --window 262144".split()
    done = spinseek("search", data / "b1957/photons_raw.fits", *box, "--out", tmp_path, status=2)
    assert "it has no photons at RA 19.9933" in done.stderr


@pytest.mark.parametrize("sky", [[], ["--sky-radius", 0]])
def test_the_planners_own_window_is_never_refused(spinseek, data, sky):
    box = "--f0 1:70 --f1=-1e-9:0 --budget 1h --budget-device h100 --dry-run --json".split()
    plan = json.loads(spinseek("plan", data / "b1957/photons_geo.fits", *box, *sky).stdout)
    assert plan["seconds"]["h100"] < 4500
