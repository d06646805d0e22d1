"""Charts as plain, hashable data. Writers number them and print `title` and `note` as text."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Series:
    """One value for each position of a chart, or None for a gap."""

    name: str
    values: tuple[float | None, ...]
    lower: tuple[float | None, ...] = ()  # an interval round each value
    upper: tuple[float | None, ...] = ()


@dataclass(frozen=True)
class BarChart:
    """Upright bars, side by side where there are several series."""

    title: str
    x_label: str
    y_label: str
    categories: tuple[str, ...]
    series: tuple[Series, ...]
    bar_labels: tuple[str, ...] = ()  # above the first series' bars, where they fit
    marked: int | None = None  # the category that stands out in the first series
    marked_label: str = ""
    note: str = ""


@dataclass(frozen=True)
class ProfileChart:
    """A row for each test, with its score against a shaded range below the cut-off."""

    title: str
    axis_label: str
    names: tuple[str, ...]
    scores: Series
    cutoff: float
    cutoff_label: str
    centre: float
    unit: float  # one standard deviation; the axis shows at least 3 on each side
    marked: frozenset[int] = frozenset()  # the abnormal scores
    marked_label: str = ""
    comparison: Series | None = None  # such as the expected scores
    note: str = ""


@dataclass(frozen=True)
class LineChart:
    title: str
    x_label: str
    y_label: str
    x: tuple[float, ...]
    series: tuple[Series, ...]
    x_ticks: tuple[str, ...] = ()  # a label for each x, such as dates; points then get markers
    y_range: tuple[float, float] | None = None
    marked_x: float | None = None  # drawn as an upright line
    marked_label: str = ""
    note: str = ""


@dataclass(frozen=True)
class IconGroup:
    label: str
    count: int
    dark: bool
    filled: bool


@dataclass(frozen=True)
class IconArray:
    """One mark for each person, group after group."""

    title: str
    groups: tuple[IconGroup, ...]
    note: str = ""


Chart = BarChart | ProfileChart | LineChart | IconArray

WIDTH_INCHES = 6.3


def height_inches(chart: Chart) -> float:
    """Known before drawing, so that text can be laid out while the chart is on its way."""
    if isinstance(chart, ProfileChart):
        return min(0.95 + max(0.24 * len(chart.names), 1.1), 8.0)
    return 2.4 if isinstance(chart, BarChart) else 2.9
