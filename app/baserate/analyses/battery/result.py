"""What every Result about a battery says of its norms and method."""

from dataclasses import dataclass
from typing import Any

from baserate.analyses.battery.setup import Setup
from baserate.analyses.battery.wording import low_rule


@dataclass(frozen=True, kw_only=True)
class BatteryResult:
    """Every base rate is within `error` percentage points of the model's exact value."""

    battery: str
    source: str
    status: str
    tests: tuple[str, ...]
    criterion: float
    rule: str
    method: str
    cases: int | None
    seed: int | None
    norm_size: int | None
    whole_number_tests: tuple[str, ...]
    assumed_correlation: float | None
    repair: str
    redundant_tests: tuple[str, ...]
    contrary_tests: tuple[str, ...]
    error: float


def shared_fields(setup: Setup) -> dict[str, Any]:
    """The fields of `BatteryResult`, but for `error`."""
    battery, simulation = setup.battery, setup.simulation
    return {
        "battery": battery.name,
        "source": battery.source,
        "status": battery.status,
        "tests": battery.names,
        "criterion": setup.criterion.percent,
        "rule": low_rule(setup),
        "method": "simulate" if simulation else "integrate",
        "cases": simulation and simulation.cases,
        "seed": simulation and simulation.seed,
        "norm_size": setup.norm_size,
        "whole_number_tests": tuple(
            m.name for m in battery.measures if setup.models_whole_scores(m)
        ),
        "assumed_correlation": battery.assumed_value if battery.assumed.any() else None,
        "repair": battery.repair,
        "redundant_tests": battery.redundant_tests(),
        "contrary_tests": battery.contrary_tests(),
    }
