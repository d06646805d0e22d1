"""The built-in batteries and scales: every TOML file in `baserate_norms`, by its file name."""

from functools import cache
from typing import Any

from baserate.norms.battery_draft import BatteryDraft
from baserate.norms.data_files import built_in_data, built_in_names, from_plain_data
from baserate.norms.scale import Scale
from baserate.text import number_text


def battery_names() -> tuple[str, ...]:
    return built_in_names("batteries")


def scale_names() -> tuple[str, ...]:
    return built_in_names("scales")


def _as_typed(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _as_typed(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_as_typed(item) for item in value]
    return number_text(value) if type(value) in (int, float) else value


@cache
def built_in_battery(name: str) -> BatteryDraft:
    return from_plain_data(BatteryDraft, _as_typed(built_in_data("batteries", name)), name)


@cache
def built_in_scale(name: str) -> Scale:
    return from_plain_data(Scale, built_in_data("scales", name), name)
