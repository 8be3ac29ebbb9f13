"""What a call raises, and how it warns."""

import inspect
import warnings


class Error(Exception):
    """Anything that spinseek raises of its own."""

    __module__ = "spinseek"


class InputError(Error, ValueError):
    """A bad keyword, array or file. The message names it and the cause."""

    __module__ = "spinseek"


class MachineError(Error, RuntimeError):
    """A disk, a driver or a device failed."""

    __module__ = "spinseek"


class SpinseekWarning(UserWarning):
    """Something in the photons or the request that may bear on the result."""

    __module__ = "spinseek"


def warn(text: str) -> None:
    """Warns at the line that called into this package."""
    frame, level = inspect.currentframe(), 1
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(text, SpinseekWarning, stacklevel=level)
