"""Runs one call of the library, which works on a thread of its own without the GIL.

The caller's thread waits in Python. So it hears Ctrl-C at once, whatever the library is doing, and
warnings and the progress bar come from the thread and the notebook's cell that they belong to.
"""

import logging
import os
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any, TypeVar

from . import _core
from ._errors import InputError, MachineError, warn
from ._keywords import check_names, in_keywords, keywords_of
from ._progress import Bar, Progress
from ._types import Path

_Value = TypeVar("_Value")
_LOOK_SECONDS = 0.05
# A cancelled call that has nothing to save is given so long to end, and then left to end unseen.
_GRACE_SECONDS = 0.5

_log = logging.getLogger("spinseek")
_ending: set[Future[Any]] = set()


def _bytes_of(name: str, text: Path) -> bytes:
    encoded = os.fsencode(text)
    if b"\0" in encoded:
        raise InputError(f"`{name}`: it holds a null character")
    return encoded


class Job:
    def __init__(self, name: str, keywords: Mapping[str, object], progress: Progress) -> None:
        check_names(name, keywords)
        self.call = _core.Call()
        self._name = name
        self._progress = progress
        self._par_file: Any = None
        for key, value in keywords.items():
            if key == "spacecraft" and isinstance(value, list | tuple):
                if not value:
                    raise InputError("`spacecraft`: name at least one file")
                for file in value:
                    self.call.add_spacecraft(_bytes_of(key, file))
                continue
            keyword = keywords_of(name)[key]
            text = None if value is None else keyword.text(value)
            if keyword.form.is_par and isinstance(value, str) and "\n" in value:
                text = self._par_file_of(value)
            if text is not None:
                self.call.set_flag(keyword.flag.name, _bytes_of(key, text))

    def add_files(self, files: Sequence[Path]) -> None:
        for file in files:
            self.call.add_file(_bytes_of("photons", file))

    def run(self, work: Callable[[_core.Call], _Value]) -> _Value:
        # One that was interrupted may still hold the device, or write to the same folder.
        while wait(_ending.copy(), _LOOK_SECONDS).not_done:
            pass
        bar = Bar(self._name, self._progress)
        thread = ThreadPoolExecutor(1, "spinseek")
        future = None
        try:
            future = thread.submit(work, self.call)
            self._follow(future, bar)
        except BaseException:
            self._cancel(future)
            raise
        finally:
            thread.shutdown(wait=False)
            bar.close()
            if self._par_file is not None:
                self._par_file.close()
        try:
            return future.result()
        except ValueError as error:
            raise InputError(self._worded(str(error))) from None
        except RuntimeError as error:
            raise MachineError(self._worded(str(error))) from None

    def _par_file_of(self, text: str) -> str:
        self._par_file = tempfile.NamedTemporaryFile(suffix=".par")
        self._par_file.write(text.encode(errors="replace"))
        self._par_file.flush()
        return str(self._par_file.name)

    def _worded(self, text: str) -> str:
        if self._par_file is not None:
            text = text.replace(self._par_file.name, "`par`")
        return in_keywords(text)

    def _follow(self, future: Future[Any], bar: Bar) -> None:
        is_over = False
        while not is_over:
            is_over = bool(wait([future], _LOOK_SECONDS).done)
            news = self.call.collect()
            for is_warning, text in news.messages:
                if is_warning:
                    bar.clear()
                    warn(self._worded(text))
                elif _log.isEnabledFor(logging.INFO):
                    bar.clear()
                    _log.info("%s", self._worded(text))
            if news.stuck is not None:
                raise MachineError(self._worded(news.stuck))
            bar.show(news.done, news.skipped)

    def _cancel(self, future: Future[Any] | None) -> None:
        """Waits until the checkpoint is written, unless the device is stuck."""
        self.call.cancel()
        if future is None:
            return
        _ending.add(future)
        future.add_done_callback(_ending.discard)
        deadline = time.monotonic() + _GRACE_SECONDS
        while not wait([future], _LOOK_SECONDS).done:
            news = self.call.collect()
            if news.stuck is not None:
                _ending.discard(future)
                return
            if not news.has_unsaved_work and time.monotonic() > deadline:
                return
