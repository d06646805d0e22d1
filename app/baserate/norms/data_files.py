"""Checked values from plain data, for the built-in TOML files and for users' files alike."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any, TypeVar

from baserate.errors import InputError

T = TypeVar("T")


@cache
def built_in_names(kind: str) -> tuple[str, ...]:
    """The files of `baserate_norms/<kind>`, without their extension."""
    names = (file.name for file in (files("baserate_norms") / kind).iterdir())
    return tuple(sorted(name.removesuffix(".toml") for name in names if name.endswith(".toml")))


def built_in_data(kind: str, name: str) -> dict[str, Any]:
    return tomllib.loads((files("baserate_norms") / kind / f"{name}.toml").read_text("utf-8"))


def from_plain_data(dataclass_type: type[T], data: object, source: str) -> T:
    """Build a dataclass from dicts and lists, or say where `source` is damaged."""
    from pydantic import TypeAdapter, ValidationError

    try:
        return TypeAdapter(dataclass_type).validate_python(data)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        reason = first["msg"].removeprefix("Value error, ").rstrip(".")
        raise InputError(f"{source} is damaged{place and ' at ' + place}: {reason}.") from None
