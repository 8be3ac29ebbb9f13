"""Between keywords and the flags that they stand for: names, values, help and messages."""

import difflib
import functools
import inspect
import keyword
import numbers
import os
import re
import textwrap
import typing
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta
from decimal import Decimal
from itertools import chain, repeat
from typing import Any, TypeVar

import numpy as np

from . import _core
from ._errors import InputError
from ._types import KEYWORDS, Form

_Function = TypeVar("_Function", bound=Callable[..., Any])
_JD_OF_MJD_0 = Decimal("2400000.5")


@dataclass(frozen=True)
class Keyword:
    name: str
    flag: _core.Flag
    form: Form

    def text(self, value: object) -> str | None:
        """The value as its flag would have it, or None to leave the flag out."""
        if not self.flag.value:
            if not isinstance(value, bool | np.bool_):
                raise TypeError(f"`{self.name}`: {value!r} is not True or False")
            return "true" if value else None
        parts = _parts_of(value)
        if parts is None:
            return self._one(value, self.form.unit)
        if self.form.parts == "list":
            return ",".join(map(self._one, parts, chain(self.form.unit.split(","), repeat(""))))
        if self.form.parts == "one":
            raise TypeError(f"`{self.name}`: it takes one value, not {value!r}")
        if len(parts) != 2:
            raise InputError(f"`{self.name}`: a range is (low, high), not {value!r}")
        return ":".join("" if end is None else self._one(end, self.form.unit) for end in parts)

    def _one(self, value: Any, unit: str) -> str:
        if isinstance(value, str | bytes | os.PathLike):
            return os.fsdecode(value)
        if isinstance(value, timedelta) and unit == "s":
            value = value.total_seconds()
        elif is_time(value):
            if unit != "mjd":
                raise TypeError(f"`{self.name}`: it does not take a Time")
            value = mjd_of(value.tt if self.name in ("time", "start") else value.tdb)
        elif hasattr(value, "to_value"):
            try:
                value = value.to_value("d" if unit == "mjd" else unit)
            except (TypeError, ValueError) as error:
                raise InputError(f"`{self.name}`: {error}") from None
        if isinstance(value, np.ndarray) and value.ndim == 0:
            value = value[()]
        if isinstance(value, bool) or not isinstance(value, numbers.Real | Decimal):
            raise TypeError(f"`{self.name}`: {value!r} is not a number, a text or a path")
        if self.flag.value == "N" and float(value).is_integer():
            return str(int(float(value)) if isinstance(value, float) else round(value))
        return str(value)  # which has every digit of a float, a long double or a Decimal


def is_time(value: object) -> bool:
    """Whether it is astropy's Time, and not its TimeDelta."""
    return hasattr(value, "jd1") and not hasattr(value, "sec")


def mjd_of(time: Any) -> Decimal:
    return Decimal(float(time.jd1)) - _JD_OF_MJD_0 + Decimal(float(time.jd2))


def _parts_of(value: Any) -> list[Any] | None:
    if isinstance(value, str | bytes):
        return None
    return list(value) if isinstance(value, Sequence) or getattr(value, "ndim", 0) > 0 else None


def _name_of(flag: str) -> str:
    name = flag.removeprefix("--").replace("-", "_")
    return name + "_" if keyword.iskeyword(name) else name


@functools.cache
def keywords_of(call: str) -> dict[str, Keyword]:
    hints = typing.get_type_hints(KEYWORDS[call], include_extras=True)
    found = {}
    for flag in _core.flags_of(call):
        if flag.name.startswith("--"):
            name = _name_of(flag.name)
            hint = hints.get(name)
            if typing.get_origin(hint) is typing.Required:
                (hint,) = typing.get_args(hint)
            found[name] = Keyword(name, flag, getattr(hint, "__metadata__", [Form()])[0])
    return found


def check_names(call: str, given: Mapping[str, object]) -> None:
    known = keywords_of(call)
    for name in sorted(given.keys() - known.keys()):
        near = difflib.get_close_matches(name, known, 1)
        hint = f"; did you mean '{near[0]}'?" if near else ""
        raise TypeError(f"{call}() got an unexpected keyword argument '{name}'{hint}")
    for name, each in known.items():
        if each.flag.required and given.get(name) is None:
            raise TypeError(f"{call}() needs the keyword argument '{name}'")


def in_keywords(text: str) -> str:
    """A message or help, with keywords in place of the flags and fields that it names."""

    def letters(name: str) -> str:
        return re.sub("[-_`]", "", name).lower()

    names = {letters(name): name for call in KEYWORDS for name in keywords_of(call)}

    def replace(match: re.Match[str]) -> str:
        name = names.get(letters(match[0]))
        return f"`{name}`" if name else match[0]

    return re.sub(r"(?<![^\s(])--[a-zA-Z][\w-]*(?![\w./-]\w)|`\w+`", replace, text)


def _help(call: str) -> str:
    groups: dict[str, list[str]] = {}
    for name, each in keywords_of(call).items():
        flag = each.flag
        text = in_keywords(flag.help)
        if "|" in flag.value:
            text += "; one of " + ", ".join(map(repr, flag.value.split("|")))
        if flag.default:
            text += f" (default: {flag.default})"
        lines = textwrap.wrap(f"{name}: {text}", 88, initial_indent="  ", subsequent_indent=" " * 6)
        groups.setdefault(flag.group, []).extend(lines)
    return "".join(f"\n\n{group}:\n" + "\n".join(lines) for group, lines in groups.items())


def with_keywords(function: _Function) -> _Function:
    """Spells out a call's **keywords, for help() and a notebook's completion."""
    call = function.__name__
    Parameter = inspect.Parameter
    own = inspect.signature(function).parameters.values()
    parameters = [
        parameter.replace(annotation=Parameter.empty)
        for parameter in own
        if parameter.kind != Parameter.VAR_KEYWORD
    ]
    for name, each in keywords_of(call).items():
        default = Parameter.empty if each.flag.required else None
        parameters.append(Parameter(name, Parameter.KEYWORD_ONLY, default=default))
    function.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    function.__doc__ = inspect.cleandoc(function.__doc__ or "") + _help(call)
    return function
