"""Charts drawn with matplotlib's `Figure`, in tones that survive a greyscale printer."""

import io
import threading
import warnings
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

import matplotlib
import numpy as np
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from baserate.report.charts import (
    WIDTH_INCHES,
    BarChart,
    Chart,
    IconArray,
    LineChart,
    ProfileChart,
    Series,
    height_inches,
)
from baserate.report.palette import LIGHT, Palette
from baserate.text import one_line

PRINT_DPI = 300

_FONT_POINTS = 8.5
_LETTER_INCHES = 0.075
_WIDER_FONTS = (
    *("Microsoft YaHei", "Malgun Gothic", "Nirmala UI", "Segoe UI", "PingFang SC"),
    *("Arial Unicode MS", "Noto Sans CJK JP", "Noto Sans CJK SC", "WenQuanYi Zen Hei"),
)
_lock = threading.Lock()  # matplotlib's settings and font cache are global


@cache
def _font_families() -> list[str]:
    installed = set(font_manager.get_font_names())
    return ["DejaVu Sans", *(font for font in _WIDER_FONTS if font in installed)]


def _settings(palette: Palette) -> dict[Any, Any]:
    inked = ("text.color", "axes.labelcolor", "xtick.labelcolor", "ytick.labelcolor")
    return {
        **dict.fromkeys(inked, palette.ink),
        **dict.fromkeys(("axes.edgecolor", "xtick.color", "ytick.color"), palette.faint_ink),
        **dict.fromkeys(("figure.facecolor", "axes.facecolor", "savefig.facecolor"), palette.paper),
        **dict.fromkeys(("axes.spines.top", "axes.spines.right", "legend.frameon"), False),
        "font.family": _font_families(),
        "font.size": _FONT_POINTS,
        "text.parse_math": False,
        "text.usetex": False,
        "svg.hashsalt": "baserate",
    }


@lru_cache(maxsize=48)
def draw(
    chart: Chart, kind: str = "png", dpi: float = PRINT_DPI, palette: Palette = LIGHT
) -> bytes:
    """The chart as "png" or "svg"."""
    with _lock, matplotlib.rc_context(_settings(palette)), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # it would print part of a name
        canvas = _Canvas(Figure((WIDTH_INCHES, height_inches(chart))), palette)
        match chart:
            case BarChart():
                _bars(chart, canvas)
            case ProfileChart():
                _profile(chart, canvas)
            case LineChart():
                _lines(chart, canvas)
            case IconArray():
                _icons(chart, canvas)
        content = io.BytesIO()
        options: dict[str, Any] = {"metadata": {"Date": None}}
        if kind == "png":
            options = {"pil_kwargs": {"compress_level": 6 if dpi == PRINT_DPI else 1}}
        canvas.figure.savefig(content, format=kind, dpi=dpi, **options)
        return content.getvalue()


def warm_up() -> None:
    """Load the fonts and the renderer before the first real chart needs them."""
    draw(BarChart("", "x", "y", ("1+",), (Series("", (1.0,)),)), dpi=50)


@dataclass(frozen=True)
class _Canvas:
    figure: Figure
    palette: Palette

    def axes(self, left: float = 0.6, bottom: float = 0.48, right: float = 0.15) -> Axes:
        """Margins in inches: an automatic layout would draw everything twice."""
        width, height = self.figure.get_size_inches()
        box = (left, bottom, width - left - right, height - bottom - 0.32)
        return self.figure.add_axes(
            (box[0] / width, box[1] / height, box[2] / width, box[3] / height)
        )

    def legend(self, entries: list[tuple[Any, str]]) -> None:
        if entries:
            handles, labels = [h for h, _ in entries], [_label(text, 44) for _, text in entries]
            self.figure.legend(
                handles,
                labels,
                loc="upper center",
                ncols=len(entries),
                borderaxespad=0.1,
                columnspacing=1.2,
                handletextpad=0.5,
                fontsize=_FONT_POINTS - 0.5,
            )


def _label(text: str, longest: int) -> str:
    text = one_line(text)
    return text if len(text) <= longest else text[: longest - 1] + "…"


def _values(values: tuple[float | None, ...]) -> np.ndarray:
    return np.array(values, dtype=float)


def _bars(chart: BarChart, canvas: _Canvas) -> None:
    axes, palette = canvas.axes(), canvas.palette
    places, width = np.arange(len(chart.categories)), 0.8 / len(chart.series)
    first = places - 0.4 + width / 2
    entries: list[tuple[Any, str]] = []
    for at, series in enumerate(chart.series):
        strong = at == 0 and len(chart.series) > 1
        bars = axes.bar(
            first + at * width,
            _values(series.values),
            width,
            color=palette.accent if strong else palette.soft,
        )
        if len(chart.series) > 1:
            entries.append((bars, series.name))
        if at == 0 and chart.marked is not None:
            bars[chart.marked].set_facecolor(palette.accent)
    heights = np.nan_to_num([_values(series.values) for series in chart.series])
    top = max(heights.max(), 1e-3)
    room = (WIDTH_INCHES - 0.75) / len(places)
    labels_fit = 0.82 * _LETTER_INCHES * max(map(len, chart.bar_labels), default=0) <= room
    for at, text in enumerate(chart.bar_labels):
        if labels_fit or at == chart.marked:
            clear = (
                heights[0, at]
                if len(text) * _LETTER_INCHES < room * width
                else heights[:, at].max()
            )
            axes.text(first[at], clear + top * 0.02, text, ha="center", fontsize=_FONT_POINTS - 1.5)
    if chart.marked is not None:
        spot = heights[0, chart.marked] + top * (0.17 if chart.bar_labels else 0.08)
        (pointer,) = axes.plot(first[chart.marked], spot, "v", color=palette.accent, markersize=7)
        entries.append((pointer, chart.marked_label))
    longest = max(map(len, chart.categories))
    every = max(1, int(np.ceil((longest + 0.5) * _LETTER_INCHES / room)))
    every = next(step for step in (1, 2, 5, 10, 20, 50, 100, 200, every) if step >= every)
    axes.set_xticks(places[::every], chart.categories[::every])
    axes.yaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
    axes.set(xlim=(-0.6, len(places) - 0.4), ylim=(0, top * 1.26))
    axes.set_yticks([tick for tick in axes.get_yticks() if tick <= min(top * 1.26, 100)])
    axes.set(xlabel=_label(chart.x_label, 80), ylabel=chart.y_label)
    canvas.legend(entries)


def _profile(chart: ProfileChart, canvas: _Canvas) -> None:
    palette, names = canvas.palette, [_label(name, 32) for name in chart.names]
    points = min(_FONT_POINTS, 62 * (height_inches(chart) - 0.8) / len(names))
    letters = max(sum(2 if ord(c) > 0x2E7F else 1 for c in name) for name in names)
    axes = canvas.axes(left=0.3 + min(letters, 36) * _LETTER_INCHES * points / _FONT_POINTS)
    rows, scores = np.arange(len(names)), _values(chart.scores.values)
    furthest = max(np.abs(scores - chart.centre).max() / chart.unit, 3) + 0.4
    low, high = chart.centre - furthest * chart.unit, chart.centre + furthest * chart.unit
    shade = axes.axvspan(low, max(low, chart.cutoff), color=palette.shade, linewidth=0)
    axes.axvline(chart.cutoff, color=palette.faint_ink, linestyle="--", linewidth=0.9)
    axes.axvline(chart.centre, color=palette.soft, linewidth=0.8)
    axes.hlines(rows, low, high, color=palette.soft, linewidth=0.3)
    if chart.scores.lower:
        ends = _values(chart.scores.lower), _values(chart.scores.upper)
        axes.hlines(rows, *ends, color=palette.accent, linewidth=1.2)
    entries: list[tuple[Any, str]] = [(shade, chart.cutoff_label)]
    marked = np.isin(rows, list(chart.marked))
    for chosen, shape, fill, label in (
        (~marked, "o", palette.paper, chart.scores.name),
        (marked, "D", palette.accent, chart.marked_label),
    ):
        if chosen.any():
            (dots,) = axes.plot(scores[chosen], rows[chosen], shape, color=palette.accent, zorder=4)
            dots.set(markerfacecolor=fill, markersize=points * 0.72, markeredgewidth=1.3)
            entries.append((dots, label))
    if chart.comparison:
        (crosses,) = axes.plot(_values(chart.comparison.values), rows, "x", color=palette.faint_ink)
        entries.append((crosses, chart.comparison.name))
    # Plain text costs a fraction of what a tick with a label does.
    for row, name in enumerate(names):
        spot = low - 0.015 * (high - low)
        axes.text(spot, row, name, ha="right", va="center", fontsize=points)
    steps = np.arange(-int(furthest), int(furthest) + 1)
    axes.set(xticks=chart.centre + chart.unit * steps, yticks=[], xlabel=chart.axis_label)
    axes.set(xlim=(low, high), ylim=(len(names) - 0.4, -0.6))
    canvas.legend(entries)


def _lines(chart: LineChart, canvas: _Canvas) -> None:
    slanted = sum(map(len, chart.x_ticks)) * _LETTER_INCHES > 4.6
    axes, palette = canvas.axes(0.7, 0.85 if slanted else 0.48, 0.4), canvas.palette
    colours = (palette.accent, palette.second_accent, palette.faint_ink, palette.ink)
    entries: list[tuple[Any, str]] = []
    for at, series in enumerate(chart.series):
        line = _line(axes, chart, series, colours[at % 4], ("-", "--", ":", "-.")[at % 4])
        line.set_marker("os^D"[at % 4] if chart.x_ticks else "")
        entries.append((line, series.name))
    if chart.marked_x is not None:
        upright = axes.axvline(chart.marked_x, color=palette.ink, linewidth=0.9)
        entries.append((upright, chart.marked_label))
    if chart.x_ticks:
        span, kept = chart.x[-1] - chart.x[0], [0]
        for at, place in enumerate(chart.x):
            if place - chart.x[kept[-1]] > span * (0.05 if slanted else 0.17):
                kept.append(at)
        slant: dict[str, Any] = {"rotation": 30, "ha": "right"} if slanted else {}
        axes.set_xticks([chart.x[at] for at in kept], [chart.x_ticks[at] for at in kept], **slant)
    else:
        axes.set_xlim(chart.x[0], chart.x[-1])
    if chart.y_range:
        axes.set_ylim(*chart.y_range)
    axes.yaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10], integer=True))
    axes.grid(axis="y", color=palette.shade)
    axes.set(xlabel=chart.x_label, ylabel=chart.y_label)
    canvas.legend(entries)


def _line(axes: Axes, chart: LineChart, series: Series, colour: str, style: str) -> Any:
    known = ~np.isnan(values := _values(series.values))
    x = np.array(chart.x)[known]
    return axes.plot(x, values[known], color=colour, linestyle=style, markersize=5, clip_on=False)[
        0
    ]


def _icons(chart: IconArray, canvas: _Canvas) -> None:
    axes, palette = canvas.figure.add_axes((0.02, 0.17, 0.96, 0.82)), canvas.palette
    across, start, handles = 50, 0, []
    for group in chart.groups:
        places = np.arange(start, start := start + group.count)
        colour = palette.accent if group.dark else palette.middle
        (dots,) = axes.plot(places % across, places // across, "s" if group.dark else "o")
        dots.set(color=colour, markersize=5.4, markeredgewidth=0.8)
        dots.set_markerfacecolor(colour if group.filled else palette.paper)
        handles.append(dots)
    axes.set(xlim=(-0.6, across - 0.4), ylim=(start / across - 0.4, -0.6))
    axes.set_axis_off()
    labels = [group.label for group in chart.groups]
    canvas.figure.legend(handles, labels, loc="lower center", ncols=2, borderaxespad=0.1)
