"""Steps in F2 and eccentricity, eras, and limits for pulsars whose clocks are not perfect."""

import json

import pytest

NAMED = ["--budget-device", "cpu-core", "--backend", "cpu"]
PLAIN = ["--harmonics", "1", "--sky-radius", "0"]
YOUNG = ["--f0", "11:11.02", "--f1=-2.5e-11:-1e-11", *PLAIN]
MSP = ["--f0", "300:300.02", "--f1=-1e-14:0", *PLAIN]
CIRCLE = ["--pb", "0.25:0.2500005", "--a1", "0.9:0.91", "--tasc", "57000:57000.0005"]
ELLIPSE = """PSR J1000+2000
RAJ 10:00:00
DECJ 20:00:00
F0 300.01
PEPOCH 57000
BINARY DD
PB 0.25
A1 0.9
T0 57000.0625
OM 90
ECC {}
"""


@pytest.fixture(scope="module")
def noise(spinseek, tmp_path_factory):
    path = tmp_path_factory.mktemp("noise") / "noise.fits"
    spinseek("simulate", "--out", path, "--no-pulsar", "--days", 4000, "--source-fraction", 0.5)
    return path


@pytest.fixture
def plan(spinseek, noise):
    def run(*flags, budget="5s", status=0):
        command = ["plan", noise, *flags, "--budget", budget, *NAMED, "--dry-run", "--json"]
        done = spinseek(*command, status=status)
        return json.loads(done.stdout) if status == 0 else done.stderr

    return run


@pytest.fixture
def search(spinseek, noise, tmp_path):
    def run(*flags):
        command = ["search", noise, *flags, "--budget", "1s", *NAMED, "--out", tmp_path / "out"]
        return json.loads(spinseek(*command, "--json").stdout)

    return run


def test_a_young_box_gets_eras_and_a_weaker_figure_than_a_perfect_clock(plan):
    usual, steady = plan(*YOUNG), plan(*YOUNG, "--steady")
    assert usual["eras"] > 1 and usual["units"] % usual["eras"] == 0
    assert usual["amplitude"] > usual["steady_amplitude"] > steady["amplitude"]
    assert steady["eras"] == 1
    assert steady["sensitivity"] == steady["steady_sensitivity"]


def test_a_millisecond_pulsar_loses_nothing(plan):
    assert plan(*MSP)["amplitude"] == pytest.approx(plan(*MSP, "--steady")["amplitude"], rel=0.02)


def test_a_redbacks_wander_costs_more_than_a_black_widows(plan):
    def loss(a1):
        chosen = plan(*MSP, *CIRCLE[:2], "--a1", a1, *CIRCLE[4:], budget="60s")
        return chosen["amplitude"] / chosen["steady_amplitude"]

    assert loss("0.9:0.91") > 1.1 > loss("0.03:0.04")


@pytest.mark.parametrize("box", [YOUNG, [*MSP, *CIRCLE]])
def test_more_time_does_not_weaken_the_figure(plan, box):
    figures = [plan(*box, budget=budget)["amplitude"] for budget in ("3s", "100s", "1h")]
    assert figures[0] > figures[1] > 0.95 * figures[2]


def test_an_exact_f2_costs_nothing_and_a_range_gets_steps(plan):
    def trials(*flags):
        depth = "--window 500000 --mismatch 0.5 --oversample 1.5 --transform-size 32768 --taps 1"
        return plan(*YOUNG, "--steady", *depth.split(), *flags)["trials"]

    assert trials("--f2", "1e-20") == trials("--f2", "0") < trials("--f2", "0:1e-20") / 10
    assert trials("--braking-index", "2.9:3") < trials("--braking-index", "0:300") / 3


def test_a_result_has_both_limits_and_its_ranges(search):
    result = search(*YOUNG, "--braking-index", "2:3")
    assert result["verdict"] == "nothing"
    assert result["upper_limit"]["narrow"] > result["steady_upper_limit"]["narrow"]
    assert "For a perfect clock" in result["summary"]
    assert result["box"]["braking_index"] == [2, 3] and not result["box"]["steady"]
    assert result["box"]["f2"] == pytest.approx(
        [2e-22 / 11.02, 3 * 2.5e-11**2 / 11], rel=1e-6, abs=0
    )


def test_a_periastrons_date_and_angle_give_the_node(search):
    orbit = "--pb 0.25 --a1 0.01 --ecc 0.03:0.05 --om 80:100 --t0 57000.0625".split()
    box = search(*MSP, *orbit)["box"]
    assert box["tasc"] == pytest.approx([57000 - 0.25 / 36, 57000 + 0.25 / 36], abs=1e-8, rel=0)
    assert (box["ecc"], box["om"]) == ([0.03, 0.05], [80, 100])


def test_a_par_files_ellipse_stays_when_a_flag_changes_its_axis(search, tmp_path):
    (tmp_path / "p.par").write_text(ELLIPSE.format(0.05))
    box = search(*MSP, "--par", tmp_path / "p.par", "--a1", "0.9:0.901")["box"]
    assert (box["ecc"], box["om"]) == ([0.05, 0.05], [90, 90])


def test_an_ellipse_beyond_the_screen_is_refused(plan, tmp_path):
    (tmp_path / "p.par").write_text(ELLIPSE.format(0.4))
    message = plan(*MSP, "--par", tmp_path / "p.par", "--a1", "0.9:0.901", status=2)
    assert "p.par" in message and "eccentricity of 0.4" in message


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--ecc", "0:0.05"], "--ecc: it needs an orbit"),
        (["--t0", "57000"], "--t0: it needs an orbit"),
        (["--om", "10", *CIRCLE], "--om: it needs an --ecc"),
        (["--om", "10", "--t0", "57000", "--ecc", "0.01", *CIRCLE], "leave one out"),
        (["--f2", "0", "--braking-index", "3"], "takes the place of --f2"),
        (["--eras", "3", *CIRCLE], "period to be known exactly"),
        (["--eras", "0"], "--eras"),
    ],
)
def test_flags_that_cannot_hold_are_refused(plan, flags, cause):
    assert cause in plan(*MSP, *flags, status=2)
