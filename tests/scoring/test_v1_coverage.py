"""Version 1's samples reach what their names say. These tests read the files and run nothing."""

import pytest
from pinned import SAMPLES, checkpoints_of
from v1_files import PARAMETERS, read_checkpoint, read_solutions, read_unit

V1 = SAMPLES / "v1"
FERMI_ORBIT_HERTZ = 1 / (95.5 * 60)


def unit(name):
    return read_unit(V1 / f"{name}.wu")


def best(name):
    return read_solutions(V1 / f"{name}.result")[0]


@pytest.mark.parametrize(
    ("name", "free"),
    [
        ("isolated", {"f0", "f1"}),
        ("fixed-spin", {"east", "north"}),
        ("sky", {"f0", "f1", "east", "north"}),
        ("orbit", {"f0", "f1", "a1", "fb", "tasc"}),
        ("sky-orbit", set(PARAMETERS)),
    ],
)
def test_each_kind_of_box_finds_its_pulsar(name, free):
    assert unit(name).free == free
    assert best(name).h > 90


@pytest.mark.parametrize(
    ("name", "harmonic"), [("isolated", 1), ("harmonic-2", 2), ("harmonic-3", 3)]
)
def test_a_peak_at_each_harmonic_leads_to_the_spin(name, harmonic):
    assert best(name).f0 == pytest.approx(30.3, abs=1e-7)
    assert best(name).peak == pytest.approx(harmonic * 30.3, abs=2e-6)


@pytest.mark.parametrize(
    ("name", "f0", "hop"),
    [("spacecraft-sideband", 30.3, FERMI_ORBIT_HERTZ), ("orbit-sideband", 100.3, 1 / 34560)],
)
def test_the_follow_up_hops_from_a_sideband(name, f0, hop):
    assert best(name).f0 == pytest.approx(f0, abs=1e-7)
    assert best(name).peak - f0 == pytest.approx(hop, abs=1e-6)


def test_the_other_units_hold_what_they_are_named_for():
    assert "EPS1" in unit("eccentric").par and best("eccentric").h > 1000
    assert unit("faint-photons").faint_photons > 0
    assert len(unit("bands").band_trials) > 50
    assert read_checkpoint(V1 / "many-tracks.1.checkpoint").tracks == 64
    assert len(read_solutions(V1 / "bright-tracks.result")) > 3
    assert best("noise").h < 50


def test_checkpoints_lie_within_the_screen_after_it_and_within_the_follow_up():
    places = {
        (checkpoint.trials < sum(read_unit(path).band_trials), checkpoint.stages > 0)
        for path in V1.glob("*.wu")
        for checkpoint in map(read_checkpoint, checkpoints_of(path))
        if checkpoint.trials > 0
    }
    assert places == {(True, False), (False, False), (False, True)}
