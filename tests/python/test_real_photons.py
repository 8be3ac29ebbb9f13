"""J0030+0451, against PINT's phases."""

import pytest
from built import np, sk


def test_j0030_is_found_and_folded(data):
    photons = sk.read(data / "j0030/photons_geo.fits")
    found = sk.search(
        photons, ra=7.614298, dec=4.861030, f0=(205, 206), f1=(-2e-15, 0), epoch=56000
    )
    assert found.verdict == "pulsar"
    assert found.candidates[0].f0 == pytest.approx(205.530699, abs=1e-6)
    assert sk.fold(photons, par=found.candidates[0].par).h > 8000

    folded = sk.fold(photons, par=data / "j0030/solution.par")
    pint = np.loadtxt(data / "j0030/phases.csv", delimiter=",", skiprows=3, usecols=4)
    assert abs(np.exp(2j * np.pi * (folded.phases - pint)).mean()) > 0.9999


def test_a_spacecrafts_times_go_out_and_in_again(data):
    spacecraft = data / "j0030/week_spacecraft.fits"
    read = sk.read(data / "j0030/week_raw.fits", spacecraft=spacecraft, weights="none")
    again = sk.Photons(read.times, frame="spacecraft", spacecraft=[spacecraft])
    apart = again.barycentred(7.6, 4.9) - read.barycentred(7.6, 4.9)
    assert abs(apart).max() * 86400 < 1e-8
