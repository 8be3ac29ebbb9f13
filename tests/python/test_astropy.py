"""astropy's quantities and times, which are converted and never stripped of their units."""

from decimal import Decimal

import pytest
from built import PULSAR, sk

u = pytest.importorskip("astropy.units")
Time = pytest.importorskip("astropy.time").Time
pytest.importorskip("astropy.utils.iers").conf.auto_download = False


def text(name, value):
    return sk._keywords.keywords_of("search")[name].text(value)


def test_quantities_are_converted():
    assert text("f0", [0.25, 0.5] * u.kHz) == "250.0:500.0"
    assert text("energy", (1 * u.GeV, None)) == "1000.0:"
    assert text("budget", 2 * u.min) == "120.0"
    assert float(text("ra", 1 * u.hourangle)) == pytest.approx(15)
    for name, value in [("ra", 1 * u.s), ("mismatch", 1 * u.deg)]:
        with pytest.raises(sk.InputError, match=f"`{name}`"):
            text(name, value)


def test_every_unit_is_one_that_astropy_knows():
    calls = map(sk._keywords.keywords_of, sk._types.KEYWORDS)
    units = {unit for call in calls for each in call.values() for unit in each.form.unit.split(",")}
    assert len({u.Unit(unit) for unit in units - {"mjd"}}) > 8


def test_a_date_keeps_its_digits_and_changes_its_scale():
    days = Decimal(text("epoch", Time(56000, 1e-13, format="mjd", scale="tdb")))
    assert float(days - 56000) == pytest.approx(1e-13, abs=1e-15)
    in_tai = Time(56000, format="mjd", scale="tai")
    assert (float(text("epoch", in_tai)) - 56000) * 86400 == pytest.approx(32.184, abs=0.002)
    after = sk.Photons([0, 1], seconds_from=in_tai, frame="geocentre").times[0]
    assert float(after - 56000) * 86400 == pytest.approx(32.184, abs=1e-6)


def test_times_are_taken_on_their_own_scale():
    made = sk.simulate(**PULSAR)
    times = Time(made.times, format="mjd", scale="tt").tai
    photons = sk.Photons(times, frame="geocentre")
    assert abs(photons.times - made.times).max() * 86400 < 2e-9
    with pytest.raises(sk.InputError, match="give their `frame`"):
        sk.Photons(times)
