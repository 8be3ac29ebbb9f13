"""For mypy alone: what it must accept, and, by each `ignore` being needed, what it must refuse."""

from pathlib import Path
from typing import assert_type

import numpy as np
import spinseek
from numpy.typing import NDArray

photons = spinseek.read([Path("a.fits"), "b.fits"], energy=(300, None))
found = spinseek.search(photons, ra="00:30:27", dec=4.86, f0=(205, 206), f1=0, budget="2min")
assert_type(found.candidates[0].f0, float)
assert_type(found.candidates[0].pb, float | None)
folded = spinseek.fold(spinseek.Photons(np.arange(3.0)), par=found.candidates[0].par)
assert_type(folded.phases, NDArray[np.float64])

spinseek.search(photons, f0=205, f_1=0)  # type: ignore[call-arg]
spinseek.search(photons, f0=205, backend="gpu")  # type: ignore[arg-type]
spinseek.fold(photons)  # type: ignore[call-arg]
_ = found.verdikt  # type: ignore[attr-defined]
