"""What `search --par` does with the terms that a box has no range for."""

import json

import numpy as np
import pytest

DAY = 86400
F0, F1, F2, F3 = 11.19, -1.5e-11, 1e-21, -3e-29
PAR = f"""F0 {F0}
F1 {F1}
F2 {F2}
F3 {F3}
PEPOCH 56000
GLEP_1 55700
GLPH_1 0.3
GLF0_1 2e-5
GLF1_1 -1e-13
GLF0D_1 3e-7
GLTD_1 40
WAVEEPOCH 56000
WAVE_OM 0.01
WAVE1 0.1 -0.05
DM 67.97 1 0.02
"""
ORBIT = "BINARY ELL1\nPB 2\nA1 1.5\nTASC 56000\n"
BOX = "--f0 11.185:11.195 --f1=-1.51e-11:-1.49e-11"
DEPTH = "--window 262144 --max-pairs 20000 --backend cpu"


def turns(t):
    since = np.maximum(t + 300 * DAY, 0)
    glitch = 0.3 * (since > 0) + 2e-5 * since - 1e-13 * since**2 / 2
    glitch -= 3e-7 * 40 * DAY * np.expm1(-since / (40 * DAY))
    wave = 0.1 * np.sin(0.01 * t / DAY) - 0.05 * np.cos(0.01 * t / DAY)
    return t * (F0 + t * (F1 / 2 + t * (F2 / 6 + t * F3 / 24))) + glitch + F0 * wave


@pytest.fixture
def search(spinseek, tmp_path):
    def run(flags, share=0.5, orbit=""):
        random = np.random.default_rng(1)
        t = np.sort(random.uniform(-1e8, 1e8, 3000))
        pulsed = random.random(len(t)) < share
        t += pulsed * (random.normal(0, 0.05, len(t)) - turns(t) % 1) / (F0 + t * F1)
        powers = [2 * abs(np.exp(2j * np.pi * k * turns(t)).sum()) ** 2 for k in range(1, 21)]
        h = max(np.cumsum(np.array(powers) / len(t) - 4)) + 4
        t += bool(orbit) * 1.5 * np.sin(2 * np.pi * t / (2 * DAY))
        np.savetxt(tmp_path / "times", 56000 + t / DAY, "%.11f")
        (tmp_path / "par").write_text(PAR + orbit)
        command = f"search times --par par {flags} {DEPTH} --out out --json"
        done = spinseek(*command.split(), cwd=tmp_path)
        return json.loads(done.stdout), done.stderr, h

    return run


@pytest.mark.parametrize(
    ("flags", "orbit"),
    [
        ("--epoch 56000", ""),
        ("--epoch 56300", ORBIT),
        ("--epoch 56000 --a1 1.49:1.51", ORBIT),
    ],
    ids=["isolated", "at another epoch", "in a box of orbits"],
)
def test_they_are_applied_and_kept(search, spinseek, tmp_path, flags, orbit):
    result, messages, h = search(f"{BOX} {flags}", orbit=orbit)
    assert "applying its F2, F3, glitches, WAVE terms" in messages
    (found,) = (c for c in result["candidates"] if c["significant"])
    since = (found["epoch"] - 56000) * DAY
    assert found["f0"] == pytest.approx(
        F0 + since * (F1 + since * (F2 / 2 + since * F3 / 6)), abs=1e-9
    )
    assert found["h"] == pytest.approx(h, rel=0.02)

    spinseek("merge", "out", "--out", "merged", cwd=tmp_path)
    par = (tmp_path / "merged/candidate-1.par").read_text()
    assert par == (tmp_path / "out/candidate-1.par").read_text()
    assert ["DM", "67.97", "0", "0.02"] in map(str.split, par.splitlines())
    folded = spinseek("fold", "times", "--par", "merged/candidate-1.par", "--json", cwd=tmp_path)
    assert json.loads(folded.stdout)["h"] == pytest.approx(h, rel=0.02)


def test_a_limit_is_then_only_for_that_pulsar(search):
    result, messages, _ = search(f"{BOX} --epoch 56000", share=0)
    limit = result["upper_limit"]
    assert limit["narrow"] is None
    assert limit["part"]["narrow"] < 0.5
    assert limit["part"]["f0"] == pytest.approx([F0 * 0.9999, F0 * 1.0001])
    assert "They assume the par file's F2, F3, glitches, WAVE terms" in messages


def test_a_box_for_another_pulsar_takes_none_of_them(search):
    result, messages, _ = search("--f0 30:30.01", orbit=ORBIT)
    assert "does not apply its F2, F3, glitches, WAVE terms" in messages
    assert result["upper_limit"]["narrow"] < 0.5
    assert "part" not in result["upper_limit"]


def test_a_box_that_just_misses_the_pulsar_gets_a_warning(search):
    messages = search("--f0 11.19001:11.19003 --f1=-1.5e-11 --epoch 56000", share=0)[1]
    assert "F0 = 11.19 and F1 = -1.5e-11 without the glitches' steps" in messages
