"""How a reader stops: with the cause and, where an argument settles it, a call to paste."""

import functools
import inspect
import os
from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
# The arguments to add to a call. Under the key "reader", it may name another function.
Cure = dict[str, Any]


class TableError(ValueError):
    """A file that cannot be read, or could be read in two ways. The message gives the cure."""

    def __init__(self, problem: str, *cures: Cure) -> None:
        super().__init__(problem)
        self.cures = cures


def with_ready_calls(reader: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """End each question with the caller's own call, once for each way to settle it."""

    def call(given: dict[str, Any], cure: Cure) -> str:
        given = given | given.pop("options", {}) | cure
        path, name = given.pop("path"), given.pop("reader", reader.__name__)
        path = list(map(os.fspath, path)) if isinstance(path, list | tuple) else os.fspath(path)
        tables = [each for each in ("data", "ratings") if given.pop(each, None) is not None]
        options = [f"{key}={value!r}" for key, value in given.items() if value is not None]
        remark = "" if name == reader.__name__ else "  # if each row is a purchase, play or click"
        return f"    {name}({', '.join([repr(path), *tables, *options])}){remark}"

    @functools.wraps(reader)
    def read(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        try:
            return reader(*args, **kwargs)
        except TableError as error:
            given = inspect.signature(reader).bind(*args, **kwargs).arguments
            calls = [call(dict(given), cure) for cure in error.cures]
            lead = ["To read it that way, call:" if len(calls) == 1 else "Call one of:"]
            message = "\n".join([str(error), *(calls and lead), *calls])
            raise TableError(message, *error.cures) from None

    return read
