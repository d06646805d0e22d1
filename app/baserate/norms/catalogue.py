"""The built-in batteries and scales: every TOML file in `baserate_norms`, by its file name.

They are built directly, since importing pydantic would slow every start. The tests check them
with it, as users' files are checked.
"""

import tomllib
from collections.abc import Callable
from functools import cache
from importlib.resources import files
from typing import Any

from baserate.norms.battery_draft import BatteryDraft, MeasureDraft
from baserate.norms.scale import Band, Norm, Scale, Subscale
from baserate.text import number_text

_PARTS: dict[str, type] = {
    "tests": MeasureDraft,
    "subscales": Subscale,
    "norms": Norm,
    "bands": Band,
}


@cache
def _names(folder: str) -> tuple[str, ...]:
    names = (file.name for file in (files("baserate_norms") / folder).iterdir())
    return tuple(sorted(name.removesuffix(".toml") for name in names if name.endswith(".toml")))


def _fields(folder: str, name: str, number: Callable[[float], object]) -> dict[str, Any]:
    def built(key: str, value: Any) -> Any:
        if isinstance(value, list):
            return tuple(built(key, item) for item in value)
        if isinstance(value, dict):
            return _PARTS.get(key, dict)(**{k: built(k, item) for k, item in value.items()})
        return number(value) if type(value) in (int, float) else value

    text = (files("baserate_norms") / folder / f"{name}.toml").read_text("utf-8")
    return dict(built("", tomllib.loads(text)))


def battery_names() -> tuple[str, ...]:
    return _names("batteries")


def scale_names() -> tuple[str, ...]:
    return _names("scales")


@cache
def built_in_battery(name: str) -> BatteryDraft:
    return BatteryDraft(**_fields("batteries", name, number_text))


@cache
def built_in_scale(name: str) -> Scale:
    return Scale(**_fields("scales", name, lambda value: value))
