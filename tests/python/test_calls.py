"""Each call against its command, and what its result shows."""

import html
import json
import logging
import os
import pickle
import re
import typing
import warnings
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from decimal import Decimal

import pytest
from built import BOX, BOX_FLAGS, PULSAR, np, sk

pytestmark = pytest.mark.filterwarnings("error::spinseek.SpinseekWarning")


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    path = tmp_path_factory.mktemp("photons") / "p.fits"
    sk.simulate(out=path, **PULSAR)
    return path


@pytest.fixture(scope="module")
def found(file):
    return sk.search(sk.read(file), **BOX)


def test_a_search_gives_what_the_command_gives(spinseek, file, found, tmp_path):
    printed = spinseek("search", file, *BOX_FLAGS, "--out", tmp_path, "--json").stdout
    assert found.json == json.loads(printed)
    best = found.candidates[0]
    assert found.verdict == "pulsar" and best.f0 == pytest.approx(30.3, abs=1e-7)
    assert best.pb is None
    assert best.par == (tmp_path / "candidate-1.par").read_text()
    assert best.fit.json == json.loads((tmp_path / "candidate-1.json").read_text())
    assert sk.search(file, **BOX, out=tmp_path).json == found.json


def test_a_result_shows_itself(found):
    assert "30.3000" in repr(found) or "30.2999" in repr(found)
    assert found.summary in repr(found)
    (page,) = re.fullmatch(
        '<iframe sandbox [^<>]*srcdoc="([^"<]*)".*', found._repr_html_()
    ).groups()
    assert html.unescape(page) == found.html
    assert "<svg" in found.html and "spinseek.search(" in found.html
    table = found.to_numpy()
    assert table["f0"].tolist() == [each.f0 for each in found.candidates]
    assert table["significant"][0] and np.isnan(table["pb"]).all()
    assert pickle.loads(pickle.dumps(found)).candidates[0].fit.h == found.candidates[0].fit.h


def test_every_key_is_a_typed_attribute(file, found):
    best = found.candidates[0]
    for record in (found, best, best.fit, sk.plan(file, **BOX)):
        assert record.json.keys() - typing.get_type_hints(type(record)).keys() == set()


def test_a_search_by_region_shows_its_regions(file):
    box = {"f0": (25, 35), "by_region": True, "budget": 0.5, "budget_device": "cpu-core"}
    with warnings.catch_warnings(action="ignore"):  # of a budget that is not met
        planned, found = sk.plan(file, **box), sk.search(file, **box)
    best = found.candidates[0]
    region = found.regions[best.region - 1]
    assert found.verdict == "pulsar" and region.state == "done"
    assert [each.f0 for each in planned.regions] == [each.f0 for each in found.regions]
    assert planned.regions[best.region - 1].plan.window == region.window
    assert "regions" in repr(planned)
    for record in (planned, planned.regions[0], found, region, best):
        assert record.json.keys() - typing.get_type_hints(type(record)).keys() == set()


def test_noise_gives_a_limit_and_nothing_is_written(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    noise = sk.simulate(no_pulsar=True, **PULSAR)
    found = sk.search(noise, **BOX)
    assert found.verdict == "nothing" and 0 < found.upper_limit["narrow"] < 1
    assert found.candidates[0].fit is None
    assert os.listdir() == []
    assert sk.refine(noise, par=found.candidates[0].par, free="f0").verdict == "nothing"


def test_fold_gives_what_the_command_gives(spinseek, file, tmp_path):
    par, phases = file.with_suffix(".par"), tmp_path / "phases.csv"
    printed = spinseek("fold", file, "--par", par, "--window", 1e5, "--phases", phases, "--json")
    wanted = json.loads(printed.stdout)
    del wanted["window"]
    folded = sk.fold(sk.read(file), par=par.read_text(), window=1e5, phases=tmp_path / "p.fits")
    assert {key: getattr(folded, key) for key in wanted} == wanted
    rows, turns, _ = np.loadtxt(phases, delimiter=",", skiprows=1, unpack=True)
    assert (folded.rows == rows).all() and np.allclose(folded.phases, turns, rtol=0, atol=1e-9)
    assert b"PULSE_PHASE" in (tmp_path / "p.fits").read_bytes()
    assert "&lt;svg" in pickle.loads(pickle.dumps(folded))._repr_html_()
    with pytest.raises(sk.InputError, match="would be overwritten"):
        sk.fold(sk.read(file), par=par, phases=file)


def test_refine_gives_what_the_command_gives(spinseek, file, tmp_path):
    par = file.with_suffix(".par")
    printed = spinseek("refine", file, "--par", par, "--free", "f0,f1", "--out", tmp_path, "--json")
    refined = sk.refine(file, par=par, free=["f0", "f1"], budget="15s")
    assert refined.json == json.loads(printed.stdout) and refined.verdict == "pulsar"


def test_refine_takes_a_searchs_folder(file, tmp_path):
    sk.search(file, **BOX, out=tmp_path)
    assert sk.refine(file, from_=tmp_path, candidate=1).candidates[0].fit.fitted


def test_simulate_gives_what_the_command_gives(spinseek, tmp_path):
    flags = "--seed 3 --photons 50 --pb 0.2 --a1 0.1 --json".split()
    printed = spinseek("simulate", "--out", tmp_path / "s.fits", *flags).stdout
    made, saved = sk.simulate(seed=3, photons=50, pb=0.2, a1=0.1), sk.read(tmp_path / "s.fits")
    assert made.truth == json.loads(printed)
    assert made.par == (tmp_path / "s.par").read_text()
    assert abs(made.times - saved.times).max() * 86400 < 1e-7
    assert (made.weights == saved.weights).all()


def test_plan_writes_what_the_command_writes(spinseek, file, tmp_path):
    spinseek("plan", file, *BOX_FLAGS, "--units", 2, "--out", tmp_path / "a")
    planned = sk.plan(file, **BOX, units=2, out=tmp_path / "b")
    assert planned.units == 2 and planned.seconds["this"] > 0 and "window 262144" in repr(planned)
    for name in ("plan.json", "unit-00001.wu"):
        assert (tmp_path / "a" / name).read_bytes() == (tmp_path / "b" / name).read_bytes()
    sk.plan(file, **BOX, out=tmp_path / "c", dry_run=True)
    assert not (tmp_path / "c").exists()


@pytest.mark.parametrize(
    ("name", "value", "text"),
    [
        ("f0", np.array([1.5, 2]), "1.5:2.0"),
        ("f1", [-2e-15, 0], "-2e-15:0"),
        ("energy", (300, None), "300:"),
        ("harmonics", range(1, 4), "1,2,3"),
        ("max_pairs", 1e6, "1000000"),
        ("max_pairs", np.int64(2**60 + 1), str(2**60 + 1)),
        ("budget", timedelta(minutes=2), "120.0"),
        ("epoch", Decimal("56000.000000000012345"), "56000.000000000012345"),
        ("epoch", np.longdouble("56000.0000000000123"), "56000.0000000000123"),
        ("good_times", False, None),
    ],
)
def test_a_value_becomes_its_flags_text(name, value, text):
    assert sk._keywords.keywords_of("search")[name].text(value) == text


def test_every_digit_of_a_date_counts():
    assert "56000.000000000012345" in sk.simulate(photons=1, epoch="56000.000000000012345").par


@pytest.mark.parametrize(
    ("keywords", "error", "words"),
    [
        ({"max_pair": 1}, TypeError, "did you mean 'max_pairs'"),
        ({"f0": (1, 2, 3)}, sk.InputError, "`f0`: a range is"),
        ({"f0": (31, 30)}, sk.InputError, "`f0`"),
        ({"f0": float("nan")}, sk.InputError, "`f0`"),
        ({"ra": (7, 30)}, TypeError, "`ra`: it takes one value"),
        ({"window": True}, TypeError, "`window`"),
        ({"good_times": "no"}, TypeError, "`good_times`"),
        ({"max_pairs": 1.5}, sk.InputError, "`max_pairs`"),
        ({"sky_radius": "2 feet"}, sk.InputError, "`sky_radius`"),
        ({"sleepTimeFFT": 10**9}, sk.InputError, "`sleepTimeFFT`"),
        ({"pb": 0.4}, sk.InputError, "`max_companion_mass`"),
        ({"par": "F0 many\n"}, sk.InputError, "^`par`: "),
        ({"par": "a\0b"}, sk.InputError, "null"),
        ({"par": "old --f0.par"}, sk.InputError, "^old --f0.par: "),
        ({"par": os.fsdecode(b"caf\xe9.par")}, sk.InputError, r"^caf\\xe9.par: "),
    ],
)
def test_an_error_names_the_keyword(file, keywords, error, words):
    with pytest.raises(error, match=words):
        sk.search(file, **BOX | keywords)


def test_a_failure_of_the_machine_is_told_apart(file):
    with pytest.raises(sk.MachineError, match="/dev/full"):
        sk.fold(file, par=file.with_suffix(".par"), report="/dev/full")


def test_warnings_and_messages_reach_python_and_nothing_is_printed(file, caplog, capfd):
    with caplog.at_level(logging.INFO, "spinseek"), pytest.warns(sk.SpinseekWarning) as heard:
        sk.read(file, spacecraft="none")
    assert "`spacecraft` is not used" in str(heard[0].message) and heard[0].filename == __file__
    assert "800 photons" in caplog.text
    assert capfd.readouterr() == ("", "")


def test_calls_run_side_by_side(file, found):
    with ThreadPoolExecutor(3) as threads:
        results = list(threads.map(lambda _: sk.search(file, **BOX).json, range(3)))
    assert results == [found.json] * 3
