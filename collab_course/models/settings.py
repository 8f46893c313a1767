"""Checking `fit`'s settings against a kind's defaults."""

import math
from collections.abc import Mapping
from numbers import Real
from typing import Any

MAY_BE_ZERO = ("directions", "links")


def whole_number(name: str, value: Any, least: int = 1) -> int:
    """`8.0` is taken as 8, since that is what a row of a frame of settings gives."""
    if not isinstance(value, Real) or not float(value).is_integer():
        raise ValueError(f"{name} must be a whole number, not {value!r}.")
    if float(value) < least:
        raise ValueError(f"{name} must be at least {least}, not {value}.")
    return int(float(value))


def checked_settings(
    kind: str, defaults: Mapping[str, Any], given: Mapping[str, Any]
) -> dict[str, Any]:
    """Every setting. One whose default is a count, or a size, must be one too."""
    settings = dict(defaults)
    for name, value in given.items():
        if name not in defaults:
            raise TypeError(f"{kind} has no setting {name!r}. It has {', '.join(defaults)}.")
        default = defaults[name]
        if (type(default) is int and default > 0) or (name == "batch_size" and value is not None):
            value = whole_number(name, value, least=0 if name in MAY_BE_ZERO else 1)
        elif type(default) is float and default > 0:
            if not isinstance(value, Real) or not 0 <= float(value) < math.inf:
                raise ValueError(f"{name} must be a number of at least 0, not {value!r}.")
            value = float(value)
        settings[name] = value
    return settings
