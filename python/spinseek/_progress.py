"""The progress bar."""

import sys
from collections.abc import Callable
from typing import TypeAlias

from tqdm import tqdm

Progress: TypeAlias = bool | Callable[[float], object] | None
_DELAY_SECONDS = 0.5
_REDRAW_SECONDS = 0.2


def _is_watched() -> bool:
    return sys.stderr is not None and (sys.stderr.isatty() or "ipykernel" in sys.modules)


class Bar:
    """Shows a call's progress on stderr, or hands it to the caller's function."""

    def __init__(self, name: str, progress: Progress) -> None:
        self._tell = progress if callable(progress) else None
        self._told: float | None = None
        self._bar = None
        if not callable(progress) and (_is_watched() if progress is None else progress):
            self._bar = tqdm(
                desc=name,
                total=1.0,
                delay=_DELAY_SECONDS,
                mininterval=_REDRAW_SECONDS,
                miniters=0,
                smoothing=0,
                leave=False,
                bar_format="{desc}: {elapsed}",
            )

    def show(self, done: float | None, skipped: float) -> None:
        """`done` is None while nothing is counted. `skipped` of it was done by an earlier run."""
        if self._tell is not None and done is not None and done != self._told:
            self._told = done
            self._tell(done)
        if self._bar is None:
            return
        if done is not None:
            self._bar.bar_format = "{l_bar}{bar}| {elapsed}, {remaining} left"
            self._bar.initial = skipped
            self._bar.n = done
        self._bar.update(0)

    def clear(self) -> None:
        """Makes room for a line of other text."""
        if self._bar is not None and self._bar.format_dict["elapsed"] > _DELAY_SECONDS:
            self._bar.clear()

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
