"""Photons from arrays, and photons that were read once, against the files that hold the same."""

from decimal import Decimal

import pytest
from built import BOX, PULSAR, np, sk

pytestmark = pytest.mark.filterwarnings("error::spinseek.SpinseekWarning")
PLACE = {"ra": 150, "dec": 20}


@pytest.fixture(scope="module")
def made():
    return sk.simulate(**PULSAR, **PLACE)


def turns_apart(a, b):
    return abs((a - b + 0.5) % 1 - 0.5).max()


@pytest.mark.parametrize("seed", range(3))
def test_arrays_in_any_order_come_back_in_that_order(made, seed):
    order = np.random.default_rng(seed).permutation(len(made))
    wanted = sk.fold(made, par=made.par).phases[order]
    times, weights, arrivals = made.times[order], made.weights[order], made.barycentred()[order]
    for given, photons in [
        (times, sk.Photons(times, weights, frame="geocentre")),
        (arrivals, sk.Photons(arrivals, weights)),
        (arrivals, sk.Photons(arrivals, weights, **PLACE)),
    ]:
        assert abs(photons.times - given).max() * 86400 < 2e-9
        assert (photons.weights == weights).all()
        assert turns_apart(sk.fold(photons, par=made.par).phases, wanted) < 1e-6


def test_phases_are_those_of_plain_arithmetic():
    seconds = np.random.default_rng(1).uniform(0, 1e7, 200)
    folded = sk.fold(sk.Photons(seconds, seconds_from=56000), par="F0 700.25\nPEPOCH 56000\n")
    assert turns_apart(folded.phases, seconds.astype(np.longdouble) * 700.25) < 1e-6


@pytest.mark.parametrize("kind", [str, Decimal, np.longdouble])
def test_every_digit_of_a_time_counts(kind):
    photons = sk.Photons([kind("56000.0000000000001"), kind("56001")])
    assert float(photons.times[0] - 56000) == pytest.approx(1e-13, abs=5e-15)


def test_barycentred_arrays_are_searched_over_the_sky_as_a_text_list_is(made, tmp_path):
    arrivals = made.barycentred()
    lines = (f"{time!s} {weight!s}\n" for time, weight in zip(arrivals, made.weights, strict=True))
    (tmp_path / "list.txt").write_text("".join(lines))
    box = BOX | PLACE | {"sky_radius": 100}
    ours = sk.search(sk.Photons(arrivals, made.weights), **box)
    theirs = sk.search(tmp_path / "list.txt", **box)
    assert ours.verdict == "pulsar" and ours.trials == theirs.trials
    assert ours.candidates[0].s == pytest.approx(theirs.candidates[0].s, rel=1e-3)


def test_missing_and_repeated_rows_are_dropped_with_a_warning():
    times = np.ma.array([56003, np.nan, 56001, 56001, 56002, 56004], mask=[0, 0, 0, 0, 1, 0])
    with pytest.warns(sk.SpinseekWarning) as heard:
        photons = sk.Photons(times, [1, 1, 1, 1, 1, np.nan])
    assert photons.rows.tolist() == [0, 2] and len(heard) == 3
    with pytest.raises(ValueError, match="read-only"):
        photons.weights[0] = 0


@pytest.mark.parametrize(
    ("times", "keywords", "words"),
    [
        ([], {}, "no usable photons"),
        ([[56000.0]], {}, "shape"),
        ([3e8], {}, "`seconds_from`"),
        ([np.inf], {}, "not an MJD"),
        (["soon"], {}, "`times`"),
        (np.float32([56000]), {}, "single precision"),
        ([56000], {"weights": []}, "there are 0, for 1"),
        ([56000], {"weights": [2]}, "not from 0 to 1"),
        ([56000], {"weights": [np.inf]}, "infinite"),
        ([56000], {"frame": "earth"}, "`frame`"),
        ([56000], {"frame": "spacecraft"}, "`spacecraft`"),
        ([56000], {"ra": 1}, "both"),
    ],
)
def test_bad_arrays_are_refused(times, keywords, words):
    with pytest.raises(sk.InputError, match=words):
        sk.Photons(times, **keywords)


def test_a_cut_is_never_passed_over(made, tmp_path):
    with pytest.raises(sk.InputError, match="`energy`"):
        sk.fold(made, par=made.par, energy=(300, None))
    sk.simulate(**PULSAR, out=tmp_path / "p.fits")
    photons = sk.read(tmp_path / "p.fits", min_weight=0.5)
    both = sk.read(tmp_path / "p.fits", min_weight=0.5, energy="1000:")
    assert sk.fold(photons, par=made.par, energy=(1000, None)).photons == len(both) < len(photons)


def test_photons_are_weighed_for_the_position_of_each_call(tmp_path):
    file = tmp_path / "p.fits"
    sk.simulate(**PULSAR, **PLACE, out=file)
    par = "RAJ 10:00:01\nDECJ 20:00:00\nF0 30.3\nPEPOCH 55000\n"
    photons = sk.read(file, weights="psf")
    wanted = sk.fold(file, weights="psf", par=par).weights
    assert (sk.fold(photons, par=par).weights == wanted).all()
    assert (photons.weights != wanted).any()

    elsewhere = sk.read(file, weights="psf", par=par)
    wanted = sk.plan(file, weights="psf", par=par, **BOX).sensitivity
    assert sk.plan(elsewhere, **BOX).sensitivity == wanted

    spin_alone = "F0 30.3\nPEPOCH 55000\n"
    assert (sk.fold(elsewhere, par=spin_alone).weights == photons.weights).all()

    sk.simulate(**PULSAR, seed=9, out=file)
    with pytest.raises(sk.InputError, match="changed since it was read"):
        sk.fold(photons, par=par)
