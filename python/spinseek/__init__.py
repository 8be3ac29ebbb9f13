"""Searches gamma-ray photons for isolated and binary pulsars, on CUDA, OpenCL or the CPU.

    photons = spinseek.read("j0030.fits")
    found = spinseek.search(photons, ra=7.614298, dec=4.86103, f0=(205, 206), f1=(-2e-15, 0))
    spinseek.fold(photons, par=found.candidates[0].par).h

Keywords are the flags of the command of the same name. What the command says as it works goes to
the logger "spinseek", at the level INFO.
"""

from . import _core
from ._calls import fold, plan, read, refine, search, simulate
from ._errors import Error, InputError, MachineError, SpinseekWarning
from ._photons import Photons, Simulated
from ._results import Candidate, Fit, Fold, Plan, Region, Result

__version__: str = _core.version
build_info: str = _core.build
"""What `spinseek --version` prints, with the back ends that were built."""

__all__ = [
    "Candidate",
    "Error",
    "Fit",
    "Fold",
    "InputError",
    "MachineError",
    "Photons",
    "Plan",
    "Region",
    "Result",
    "Simulated",
    "SpinseekWarning",
    "build_info",
    "fold",
    "plan",
    "read",
    "refine",
    "search",
    "simulate",
]
